; RUN: %{pass}=nvidia_lower_atomics | FileCheck %s

; CHECK: [[NEGATED:%.*]] = fneg float %x
; CHECK-NEXT: fence syncscope("device") seq_cst
; CHECK-NEXT: atomicrmw fadd ptr %p, float [[NEGATED]] syncscope("device") monotonic
; CHECK-NEXT: fence syncscope("device") acq_rel
; CHECK-NEXT: call void asm sideeffect "", "~{memory}"()
define void @subtract(ptr %p, float %x) {
  atomicrmw fsub ptr %p, float %x syncscope("device") seq_cst
  fence syncscope("singlethread") seq_cst
  ret void
}

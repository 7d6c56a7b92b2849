; RUN: %{pass}=nvidia_separate_atomic_loops | FileCheck %s

; CHECK-LABEL: @loops(
; CHECK-NEXT: pmevent
; CHECK-NEXT: atomicrmw fadd
; CHECK-NEXT: pmevent
; CHECK-NEXT: atomicrmw max
; CHECK-NEXT: pmevent
; CHECK-NEXT: cmpxchg
define void @loops(ptr addrspace(3) %shared, ptr %anywhere, ptr addrspace(1) %global) {
  %a = atomicrmw fadd ptr addrspace(3) %shared, float 1.0 monotonic
  %b = atomicrmw max ptr %anywhere, i64 1 monotonic
  %c = cmpxchg ptr addrspace(1) %global, i16 0, i16 1 monotonic monotonic
  ret void
}

; CHECK-LABEL: @single_instructions(
; CHECK-NOT: pmevent
define void @single_instructions(ptr addrspace(3) %shared, ptr addrspace(1) %global) {
  %a = atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
  %b = atomicrmw fadd ptr addrspace(1) %global, float 1.0 monotonic
  ret void
}

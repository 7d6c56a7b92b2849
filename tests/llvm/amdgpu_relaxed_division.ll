; AMDGPU's approximate division of doubles lacks the fix-up for special operands, so x / 0 and
; x / infinity give NaN. The flag `afn` allows no such thing.
; RUN: %{amdgcn} < %s | FileCheck %s --implicit-check-not=v_div_fixup

; CHECK: v_rcp_f64
define double @divide(double %x, double %y) {
  %quotient = fdiv afn double %x, %y
  ret double %quotient
}

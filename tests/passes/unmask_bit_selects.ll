; RUN: %{pass}=unmask_bit_selects --targets=cpu:x86-64-v4 | FileCheck %s

; CHECK-LABEL: @merged(
; CHECK: [[HIDDEN:%.*]] = xor <16 x i32> %old,
; CHECK: select <16 x i1> %mask, <16 x i32> %both, <16 x i32> [[HIDDEN]]
define <16 x i32> @merged(<16 x i32> %old, <16 x i32> %new, <16 x i1> %mask) {
  %high = and <16 x i32> %old, splat (i32 -8192)
  %low = and <16 x i32> %new, splat (i32 8191)
  %both = or <16 x i32> %high, %low
  %result = select <16 x i1> %mask, <16 x i32> %both, <16 x i32> %old
  ret <16 x i32> %result
}

; CHECK-LABEL: @only_set(
; CHECK: select <16 x i1> %mask, <16 x i32> %both, <16 x i32> %old
define <16 x i32> @only_set(<16 x i32> %old, <16 x i32> %new, <16 x i1> %mask) {
  %low = and <16 x i32> %new, splat (i32 8191)
  %both = or <16 x i32> %old, %low
  %result = select <16 x i1> %mask, <16 x i32> %both, <16 x i32> %old
  ret <16 x i32> %result
}

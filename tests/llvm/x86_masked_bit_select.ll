; The constant should choose between the bits of the two registers, as the table 228 does. With
; 184 a register chooses instead.
; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v4 < %s | FileCheck %s

; CHECK: vpternlogd $184, {{.*}}{1to16}, %zmm1, %zmm0 {%k1}
define <16 x i32> @set_low_bits(<16 x i32> %old, <16 x i32> %new, i16 %lanes) {
  %mask = bitcast i16 %lanes to <16 x i1>
  %high = and <16 x i32> %old, splat (i32 -8192)
  %low = and <16 x i32> %new, splat (i32 8191)
  %both = or disjoint <16 x i32> %high, %low
  %result = select <16 x i1> %mask, <16 x i32> %both, <16 x i32> %old
  ret <16 x i32> %result
}

; The high half of a 16-bit product is shifted as if it were unsigned. For a negative product the
; result should be all ones, but it is 7.
; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3 < %s | FileCheck %s

; CHECK: vpmulhw
; CHECK-NEXT: vpsrlw $13
define <8 x i16> @high_bits(<8 x i16> %a, <8 x i16> %b) {
  %wide_a = sext <8 x i16> %a to <8 x i64>
  %wide_b = sext <8 x i16> %b to <8 x i64>
  %product = mul <8 x i64> %wide_a, %wide_b
  %shifted = lshr <8 x i64> %product, splat (i64 29)
  %result = trunc <8 x i64> %shifted to <8 x i16>
  ret <8 x i16> %result
}

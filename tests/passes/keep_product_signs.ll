; RUN: %{pass}=keep_product_signs --targets=cpu | FileCheck %s

; CHECK: [[PRODUCT:%.*]] = mul
; CHECK-NOT: lshr <8 x i64> [[PRODUCT]],
define <8 x i16> @high_part(<8 x i64> %a, <8 x i64> %b) {
  %product = mul <8 x i64> %a, %b
  %shifted = lshr <8 x i64> %product, splat (i64 29)
  %result = trunc <8 x i64> %shifted to <8 x i16>
  ret <8 x i16> %result
}

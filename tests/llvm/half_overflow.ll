; InstCombine takes a conversion for exact if the integer has few significant bits, however large
; it is. Each value of %large but 0 overflows `half`, so the result should be infinite.
; RUN: opt -S -passes=instcombine %s | FileCheck %s

; CHECK: itofp {{.*}}i32 %large to float
define float @through_half(i32 %x) {
  %large = and i32 %x, u0x1f0000
  %half = sitofp i32 %large to half
  %float = fpext half %half to float
  ret float %float
}

; The integer is rounded to a float, and that to a bfloat. So 2^24 + 2^16 + 1 rounds down.
; RUN: llc -mtriple=x86_64-linux-gnu < %s | FileCheck %s

; CHECK: cvtsi2ss %edi, %xmm0
; CHECK-NEXT: callq __truncsfbf2
define bfloat @convert(i32 %x) nounwind {
  %rounded = sitofp i32 %x to bfloat
  ret bfloat %rounded
}

; RUN: %{pass}=expand_wide_conversions > %t
; RUN: FileCheck %s --check-prefix=WIDE < %t
; RUN: opt -S -passes=always-inline,instsimplify %t | FileCheck %s

; WIDE-NOT: {{[su]itofp i128|fpto[su]i .* to i128}}

define double @to_double(i128 %x) alwaysinline {
  %y = sitofp i128 %x to double
  ret double %y
}

define i128 @from_float(float %x) alwaysinline {
  %y = fptosi float %x to i128
  ret i128 %y
}

; -(2^100 + 2^47) lies halfway between two doubles, and goes to the even one.
; CHECK-LABEL: @a_tie(
; CHECK-NEXT: ret double 0xC630000000000000
define double @a_tie() {
  %y = call double @to_double(i128 -1267650600228229542234191560704)
  ret double %y
}

; CHECK-LABEL: @just_past_a_tie(
; CHECK-NEXT: ret double 0x4630000000000001
define double @just_past_a_tie() {
  %y = call double @to_double(i128 1267650600228229542234191560705)
  ret double %y
}

; CHECK-LABEL: @a_large_number(
; CHECK-NEXT: ret i128 -1267650600228229401496703205376
define i128 @a_large_number() {
  %y = call i128 @from_float(float 0xC630000000000000)
  ret i128 %y
}

; CHECK-LABEL: @a_fraction(
; CHECK-NEXT: ret i128 -2
define i128 @a_fraction() {
  %y = call i128 @from_float(float -2.75)
  ret i128 %y
}

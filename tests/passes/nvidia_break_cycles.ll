; RUN: %{pass}=nvidia_break_cycles | FileCheck %s

; CHECK: @first = global ptr @second
; CHECK: @second = global ptr @"first$ahead$"
; CHECK: @"first$ahead$" = external global ptr
@first = global ptr @second
@second = global ptr @first

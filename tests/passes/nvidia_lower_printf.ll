; RUN: %{pass}=nvidia_lower_printf | FileCheck %s --implicit-check-not='call i32 (ptr, ...)'

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @warpc.printf(ptr, ...)

; CHECK: store i32 %x, ptr
; CHECK: call i32 @vprintf(ptr @format, ptr
define void @print(i32 %x) {
  call i32 (ptr, ...) @warpc.printf(ptr @format, i32 %x)
  ret void
}

; With 32-bit local pointers, NVPTX cannot address a `byval` parameter that a function writes.
; RUN: not --crash %{nvptx} -nvptx-short-ptr -disable-symbolication < %s 2>&1 | FileCheck %s

; CHECK: Copy one register into another with a different width
define i32 @change(ptr byval([16 x i32]) %array, i64 %i) {
  %element = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %element
  %first = load i32, ptr %array
  ret i32 %first
}

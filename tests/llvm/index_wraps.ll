; SeparateConstOffsetFromGEP moves the constant out of a sum that may wrap before it is widened.
; For i = 100 the index is -56, but the code reads element 200.
; RUN: %{nvptx} < %s | FileCheck %s

; CHECK: ld.b32 {{.*}}+400]
define i32 @look_up(ptr %table, i8 %i) {
  %sum = add i8 %i, 100
  %index = sext i8 %sum to i64
  %address = getelementptr inbounds i32, ptr %table, i64 %index
  %value = load i32, ptr %address
  ret i32 %value
}

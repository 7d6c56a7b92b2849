; RUN: %{pass}=keep_index_wraps | FileCheck %s

; CHECK-LABEL: @may_wrap(
; CHECK: [[HIDDEN:%.*]] = freeze i8 %sum
; CHECK-NEXT: sext i8 [[HIDDEN]]
define i64 @may_wrap(i8 %i) {
  %sum = add i8 %i, 107
  %index = sext i8 %sum to i64
  ret i64 %index
}

; CHECK-LABEL: @wraps_when_truncated(
; CHECK: freeze i8 %low
define i64 @wraps_when_truncated(i32 %i) {
  %sum = add nuw nsw i32 %i, 5
  %low = trunc i32 %sum to i8
  %index = zext i8 %low to i64
  ret i64 %index
}

; CHECK-LABEL: @cannot_wrap(
; CHECK-NOT: freeze
define i64 @cannot_wrap(i32 %i) {
  %sum = add nsw i32 %i, 1
  %index = sext i32 %sum to i64
  ret i64 %index
}

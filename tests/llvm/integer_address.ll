; The store through the integer may reach @second, whose address the caller can know. Yet the load
; is given the value from before it.
; RUN: llc -mtriple=x86_64-linux-gnu -relocation-model=pic < %s | FileCheck %s

@first = dso_local global i32 0
@second = dso_local global i32 0

; CHECK: movl $42,
; CHECK-NEXT: movl $2, %eax
define i32 @store_at_distance(i64 %distance) {
  store i32 2, ptr @second
  %sum = add i64 ptrtoint (ptr @first to i64), %distance
  %pointer = inttoptr i64 %sum to ptr
  store i32 42, ptr %pointer
  %value = load i32, ptr @second
  ret i32 %value
}

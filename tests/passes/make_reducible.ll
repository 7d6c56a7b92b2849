; RUN: %{pass}=make_reducible | opt -disable-output -passes='print<cycles>' 2>&1 | FileCheck %s

; CHECK: entries({{[^ ]+}})
; CHECK-NOT: entries({{[^)]* }}
define void @two_entries(i1 %start, i1 %again, ptr %out) {
  br i1 %start, label %first, label %second
first:
  store volatile i32 1, ptr %out
  br label %second
second:
  store volatile i32 2, ptr %out
  br i1 %again, label %first, label %end
end:
  ret void
}

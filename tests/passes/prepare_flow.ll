; RUN: %{pass}=prepare_flow --targets=cpu | FileCheck %s

; The loop gets one entry, and the value 3 still reaches %first.
; CHECK-DAG: irr.guard:
; CHECK-DAG: [ 3,
define i32 @tangle(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %first, label %second
first:
  %x = phi i32 [ 1, %entry ], [ 3, %third ]
  br i1 %b, label %second, label %end
second:
  br label %third
third:
  br i1 %c, label %first, label %second
end:
  ret i32 %x
}

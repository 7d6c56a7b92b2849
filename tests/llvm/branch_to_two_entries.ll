; %third leads to both entries of the loop. fix-irreducible redirects only its edge to %second, but
; moves the phi of %first too, so that the value 3 no longer arrives there.
; RUN: opt -passes=fix-irreducible -S %s | FileCheck %s
; CHECK: first: {{.*}} preds = %irr.guard, %third
; CHECK-NOT: phi
; CHECK: second:

define i32 @tangle(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %first, label %second
first:
  %x = phi i32 [ 1, %entry ], [ 3, %third ]
  br i1 %b, label %second, label %end
second:
  %y = phi i32 [ 2, %entry ], [ %x, %first ], [ 4, %third ]
  br label %third
third:
  br i1 %c, label %first, label %second
end:
  ret i32 %x
}

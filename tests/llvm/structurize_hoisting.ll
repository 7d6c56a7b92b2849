; On the path from %right to %default the result should be %low, but it becomes 2.
; RUN: opt -mtriple=amdgcn-amd-amdhsa -S -passes=structurizecfg %s | FileCheck %s

; CHECK: [[WRONG:%[0-9]+]] = phi i32 [ %low, %left ], [ 2, %Flow ]
; CHECK: %v = phi i32 [ [[WRONG]], %Flow{{[0-9]+}} ], [ 1, %one ]
define i32 @pick(i64 %x, i1 %a, i1 %b, ptr %p) {
entry:
  br i1 %a, label %left, label %right
left:
  br i1 %b, label %one, label %default
right:
  br i1 %b, label %default, label %two
one:
  store i32 1, ptr %p
  br label %end
two:
  store i32 2, ptr %p
  br label %end
default:
  %low = trunc i64 %x to i32
  store i32 3, ptr %p
  br label %end
end:
  %v = phi i32 [1, %one], [2, %two], [%low, %default]
  ret i32 %v
}

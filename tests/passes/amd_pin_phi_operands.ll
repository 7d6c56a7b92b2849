; RUN: %{pass}=amd_pin_phi_operands > %t
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -stop-after=structurizecfg < %t | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %t | not grep v_cndmask

; CHECK: default:
; CHECK: select i1 {{.*}}, i32 %low, i32 0
; CHECK-NOT: phi i32 [ %low
; CHECK: ret i32 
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

; x + y joins the addition of the carry, whose own carry is then also set when x + y wraps.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s | FileCheck %s

; CHECK-NOT: v_add_u32
; CHECK: v_addc_co_u32{{.*}} v{{[01]}}, v{{[01]}}, vcc
define { i32, i1 } @add(i32 %x, i32 %y, i32 %a, i32 %b, ptr addrspace(1) %low) {
  %first = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %value = extractvalue { i32, i1 } %first, 0
  store i32 %value, ptr addrspace(1) %low
  %bit = extractvalue { i32, i1 } %first, 1
  %carry = zext i1 %bit to i32
  %sum = add i32 %x, %y
  %second = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %carry)
  ret { i32, i1 } %second
}

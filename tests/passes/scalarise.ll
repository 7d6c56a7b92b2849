; RUN: %{pass}=expand_block_copies,expand_vector_casts,drop_hints --targets=cpu | FileCheck %s

; CHECK-LABEL: define void @copy(
; CHECK-COUNT-2: load i32
; CHECK-COUNT-2: store i32
; CHECK-NEXT: ret void
define void @copy(ptr %to, ptr %from, i1 %fact) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 8, i1 false)
  call void @llvm.assume(i1 %fact)
  ret void
}

; CHECK-LABEL: define i32 @pack(
; CHECK-NOT: bitcast
; CHECK: shl i32 {{.*}}, 16
define i32 @pack(<2 x i16> %pair) {
  %word = bitcast <2 x i16> %pair to i32
  ret i32 %word
}

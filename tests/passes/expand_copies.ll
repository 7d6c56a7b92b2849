; RUN: %{pass}=expand_copies | FileCheck %s

; CHECK-LABEL: @widest_words_then_the_rest(
; CHECK-COUNT-2: load <4 x i32>, ptr {{.*}}, align 16
; CHECK-COUNT-2: store <4 x i32>
; CHECK: load i16
; CHECK: store i16
; CHECK: load i8
; CHECK: store i8
; CHECK-NEXT: ret void
define void @widest_words_then_the_rest(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %to, ptr align 16 %from, i64 35, i1 false)
  ret void
}

; CHECK-LABEL: @a_fill_repeats_its_byte(
; CHECK-NEXT: store i32 16843009, ptr %to, align 4
; CHECK-NEXT: ret void
define void @a_fill_repeats_its_byte(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 4 %to, i8 1, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: @unknown_and_volatile_copies_stay(
; CHECK-COUNT-2: call void @llvm.memcpy
define void @unknown_and_volatile_copies_stay(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 true)
  ret void
}

; CHECK-LABEL: @a_large_copy_loops(
; CHECK-NEXT: call void @warpc.inline(ptr %to, ptr %from)
; CHECK-NEXT: getelementptr i8, ptr %from, i64 6400
; CHECK-LABEL: define internal void @warpc.inline(
; CHECK-COUNT-8: load i64
; CHECK: icmp ult i64 {{.*}}, 6400
define void @a_large_copy_loops(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 6408, i1 false)
  ret void
}

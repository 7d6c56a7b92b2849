; RUN: %{pass}=narrow_element_stores | FileCheck %s

; CHECK-LABEL: @by_index(
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr inbounds i32, ptr %p, i64 %i
; CHECK-NEXT: store volatile i32 7, ptr [[ADDRESS]], align 4
; CHECK-NEXT: ret
define void @by_index(ptr %p, i64 %i) {
  %old = load volatile <4 x i32>, ptr %p
  %new = insertelement <4 x i32> %old, i32 7, i64 %i
  store volatile <4 x i32> %new, ptr %p
  ret void
}

; CHECK-LABEL: @two_of_four(
; CHECK-NOT: load
; CHECK: store i32 6, ptr {{.*}}, align 16
; CHECK: store i32 5, ptr {{.*}}, align 8
; CHECK-NEXT: ret
define void @two_of_four(ptr %p) {
  %old = load <4 x i32>, ptr %p
  %new = shufflevector <4 x i32> %old, <4 x i32> <i32 5, i32 6, i32 0, i32 0>,
                       <4 x i32> <i32 5, i32 1, i32 4, i32 3>
  store <4 x i32> %new, ptr %p
  ret void
}

; This one restores what the call may have changed.
; CHECK-LABEL: @saved_earlier(
; CHECK: store <4 x i32>
define void @saved_earlier(ptr %p) {
  %old = load <4 x i32>, ptr %p
  call void @two_of_four(ptr %p)
  %new = insertelement <4 x i32> %old, i32 7, i64 1
  store <4 x i32> %new, ptr %p
  ret void
}

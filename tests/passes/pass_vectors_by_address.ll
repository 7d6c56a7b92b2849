; RUN: %{pass}=pass_vectors_by_address | FileCheck %s

; CHECK: define <4 x float> @caller(ptr %callee, <4 x float> %narrow)
; CHECK: store <4 x double> zeroinitializer, ptr [[ARGUMENT:%[0-9]+]]
; CHECK-NEXT: call void %callee(ptr [[ARGUMENT]], i8 signext 1, ptr [[RESULT:%[0-9]+]])
; CHECK-NEXT: load <4 x double>, ptr [[RESULT]]
define <4 x float> @caller(ptr %callee, <4 x float> %narrow) {
  call <4 x double> %callee(<4 x double> zeroinitializer, i8 signext 1)
  ret <4 x float> %narrow
}

; CHECK: define void @same(ptr %0, i8 signext %1, ptr %2)
; CHECK-NEXT: [[VALUE:%.*]] = load <4 x double>, ptr %0
; CHECK-NEXT: store <4 x double> [[VALUE]], ptr %2
define <4 x double> @same(<4 x double> %wide, i8 signext %unused) {
  ret <4 x double> %wide
}

; CHECK: define void @masks(ptr %0, ptr %1)
define range(i32 -1, 1) <8 x i32> @masks(<8 x i32> returned range(i32 -1, 1) %wide) {
  ret <8 x i32> %wide
}

; RUN: %{pass}=nvidia_lower_streaming | FileCheck %s

; CHECK: asm sideeffect "ld.global.cs.v2.b64 {$0, $1}, [$2];"
; CHECK: asm sideeffect "st.cs.v2.b64 [$0], {$1, $2};"
; CHECK: store <4 x float> {{.*}}, align 4
define void @stream(ptr addrspace(1) %from, ptr %to, ptr %misaligned) {
  %value = load <4 x float>, ptr addrspace(1) %from, align 16, !nontemporal !{i32 1}
  store <4 x float> %value, ptr %to, align 16, !nontemporal !{i32 1}
  store <4 x float> %value, ptr %misaligned, align 4, !nontemporal !{i32 1}
  ret void
}

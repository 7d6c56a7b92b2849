; DEFINE: %{passes} = answer_machine_questions,lower_estimates,choose_cpu_machine
; RUN: %{pass}=%{passes} --targets=cpu:x86-64 | FileCheck %s --check-prefixes=CHECK,SSE
; RUN: %{pass}=%{passes} --targets=cpu:x86-64-v4 | FileCheck %s --check-prefixes=CHECK,AVX512
; RUN: %{pass}=route_maths,link_cpu_maths,link_cpu_operations --targets=cpu \
; RUN:   | FileCheck %s --check-prefix=LINKED
; RUN: %{pass}=choose_cpu_machine,apply_sanitizers,optimise_lightly --targets=cpu \
; RUN:   | FileCheck %s --check-prefix=SANITIZED

; CHECK: target triple = "x86_64
; SSE: call <4 x float> @llvm.x86.sse.rsqrt.ps(
; SSE: select i1 false
; AVX512: call <16 x float> @llvm.x86.avx512.rsqrt14.ps.512(
; AVX512: select i1 true
; SSE: "prefer-vector-width"="128"
; AVX512: "prefer-vector-width"="512"

; LINKED-DAG: define {{.*}} @warpc.barrier(
; LINKED-DAG: define {{.*}} @warpc.maths.expf(

; SANITIZED: call void @__asan_report_load4(
define float @function(ptr %in) sanitize_address {
  %x = load float, ptr %in
  call void @warpc.barrier()
  %estimate = call float @warpc.cpu.rsqrt.estimate(float %x)
  %power = call float @llvm.exp.f32(float %x)
  %has_fma = call i1 @warpc.cpu.has.fma()
  %result = select i1 %has_fma, float %estimate, float %power
  ret float %result
}

declare void @warpc.barrier()
declare float @warpc.cpu.rsqrt.estimate(float)
declare i1 @warpc.cpu.has.fma()

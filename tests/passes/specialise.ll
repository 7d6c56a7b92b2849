; RUN: %{pass}=specialise --targets=cpu | FileCheck %s --check-prefixes=CHECK,CPU --implicit-check-not=rand
; RUN: %{pass}=specialise --targets=sm_90 | FileCheck %s --check-prefixes=CHECK,GPU --implicit-check-not=rand

declare i32 @warpc.target()
declare i32 @warpc.arch()
declare void @warpc.host.rand()
declare void @warpc.sanitizer.report()

define internal i1 @on_host() {
  %target = call i32 @warpc.target()
  %is = icmp eq i32 %target, 0
  ret i1 %is
}

; CHECK-LABEL: define void @kernel(
; CPU: call void @warpc.sanitizer.report()
; CPU: store i32 0, ptr %out
; GPU-NOT: sanitizer
; GPU: store i32 90, ptr %out
define void @kernel(ptr %out) "warpc.kernel" {
  %is = call i1 @on_host()
  br i1 %is, label %host, label %device
host:
  call void @warpc.host.rand()
  ret void
device:
  call void @warpc.sanitizer.report()
  %arch = call i32 @warpc.arch()
  store i32 %arch, ptr %out
  ret void
}

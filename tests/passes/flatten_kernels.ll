; RUN: %{pass}=flatten_kernels --targets=cpu | FileCheck %s --implicit-check-not=@twice

; CHECK-LABEL: define void @plain(
; CHECK: add i32 %x, %x
define void @plain(ptr %out, i32 %x) "warpc.kernel" {
  %y = call i32 @twice(i32 %x)
  store i32 %y, ptr %out
  ret void
}

define internal i32 @twice(i32 %x) noinline {
  %y = add i32 %x, %x
  ret i32 %y
}

; A barrier that cannot be inlined leaves the kernel to the reference tier.
; CHECK-NOT: @refused
define void @refused() "warpc.kernel" {
  call void @recurse()
  ret void
}

define internal void @recurse() {
  call void @warpc.barrier()
  call void @recurse()
  ret void
}

declare void @warpc.barrier()

; RUN: not %{pass}=check_program 2>&1 | FileCheck %s

; CHECK: error: device code cannot call the host-only function 'fopen'
; CHECK: error: with 'tile', kernel 'greedy' has 50000 bytes of shared memory
@tile = internal global [50000 x i8] undef, section "warpc.shared"
declare void @warpc.host.fopen(ptr)

define void @greedy() "warpc.kernel" {
  call void @warpc.host.fopen(ptr @tile)
  ret void
}

; NVPTX emits `atom` for an address that may be a local variable's, where PTX has no atomics.
; RUN: %{nvptx} < %s | FileCheck %s --implicit-check-not=isspacep

; CHECK: cvta.local
; CHECK: atom.add.u32
define i32 @count(ptr %counter, i1 %is_own) {
  %own = alloca i32
  store i32 0, ptr %own
  %chosen = select i1 %is_own, ptr %own, ptr %counter
  %old = atomicrmw add ptr %chosen, i32 1 monotonic
  ret i32 %old
}

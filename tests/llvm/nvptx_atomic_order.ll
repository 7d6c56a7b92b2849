; NVPTX drops the ordering of a read-modify-write: there is neither a fence nor .acq_rel.
; RUN: %{nvptx} < %s | FileCheck %s --implicit-check-not=fence --implicit-check-not=membar

; CHECK: atom.add.u32
define i32 @count(ptr %counter) {
  %old = atomicrmw add ptr %counter, i32 1 seq_cst
  ret i32 %old
}

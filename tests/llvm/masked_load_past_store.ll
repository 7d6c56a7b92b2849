; InstCombine merges a masked load with a later select, and puts the new load after the store.
; RUN: opt -passes=instcombine -S %s | FileCheck %s
; CHECK: call void @llvm.masked.store
; CHECK-NEXT: call <4 x float> @llvm.masked.load

define <4 x float> @exchange(ptr %cell, <4 x i1> %mask, <4 x float> %own) {
  %old = call <4 x float> @llvm.masked.load(ptr align 4 %cell, <4 x i1> %mask, <4 x float> zeroinitializer)
  call void @llvm.masked.store(<4 x float> %own, ptr align 4 %cell, <4 x i1> %mask)
  %result = select <4 x i1> %mask, <4 x float> %old, <4 x float> %own
  ret <4 x float> %result
}

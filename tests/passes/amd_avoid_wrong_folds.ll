; tests/amd/wrong_folds.test has a case for each fold.
; RUN: %{pass}=amd_choose_machine,amd_avoid_wrong_folds --targets=gfx950 | FileCheck %s

; CHECK: "target-features"="{{.*}}-bitop3-insts,-fma-mix-bf16-insts,-dot7-insts"
define i32 @plain(i32 %x) {
  ret i32 %x
}

; RUN: %{pass}=keep_in_step,reset_attributes | opt -S -passes=simplifycfg | FileCheck %s
; RUN: %{pass}=keep_in_step,drop_step_marks --targets=cpu | not grep 'call void'
; RUN: opt -S -passes=simplifycfg %s | grep -c 'load volatile' | grep -x 2

; Left alone, LLVM gives each side of the branch its own load.
; CHECK: load volatile
; CHECK-NOT: load volatile
define void @tell(i1 %leads, ptr %news, ptr %own) {
  br i1 %leads, label %write, label %read
write:
  store volatile i32 1, ptr %news
  br label %read
read:
  %value = load volatile i32, ptr %news
  store i32 %value, ptr %own
  br i1 %leads, label %clear, label %end
clear:
  store volatile i32 0, ptr %news
  br label %end
end:
  ret void
}

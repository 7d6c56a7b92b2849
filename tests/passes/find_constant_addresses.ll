; RUN: %{pass}=find_constant_addresses | FileCheck %s

@table = global [12 x i8] zeroinitializer, section "warpc.constant"
@other = global [8 x i8] zeroinitializer, section "warpc.device"

; CHECK-LABEL: define i1 @ask
; CHECK: [[OFFSET:%.*]] = sub i64 {{.*}}@table
; CHECK: icmp ult i64 [[OFFSET]], 12
; CHECK-NOT: @other
; CHECK: ret
define i1 @ask(ptr %p) {
  %answer = call i1 @warpc.is.constant(ptr %p)
  ret i1 %answer
}

declare i1 @warpc.is.constant(ptr)

; RUN: %{pass}=keep_only_entries | FileCheck %s --implicit-check-not=@unused

; CHECK: @counter = {{(dso_local )?}}global i32 0
@counter = hidden global i32 0, section "warpc.device"

; CHECK: define internal void @called()
define void @called() {
  ret void
}

define void @unused() {
  ret void
}

; CHECK: define {{(dso_local )?}}void @kernel()
define hidden void @kernel() "warpc.kernel" {
  call void @called()
  ret void
}

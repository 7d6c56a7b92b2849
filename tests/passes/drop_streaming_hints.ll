; RUN: %{pass}=drop_streaming_hints | FileCheck %s

; CHECK: store i32 1, ptr %p, align 4{{$}}
define void @stream(ptr %p) {
  store i32 1, ptr %p, !nontemporal !{i32 1}
  ret void
}

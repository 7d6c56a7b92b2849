; NVPTX has no run-time library, but asks one to convert a 128-bit integer.
; RUN: not --crash %{nvptx} -disable-symbolication < %s 2>&1 | FileCheck %s

; CHECK: unsupported library call operation
define double @convert(i128 %x) {
  %real = sitofp i128 %x to double
  ret double %real
}

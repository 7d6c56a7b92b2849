; NVPTX refuses variables whose values point to each other, though PTX can declare one ahead.
; RUN: not --crash %{nvptx} -disable-symbolication < %s 2>&1 | FileCheck %s

; CHECK: Circular dependency found in global variable set
@first = addrspace(1) global ptr addrspace(1) @second
@second = addrspace(1) global ptr addrspace(1) @first

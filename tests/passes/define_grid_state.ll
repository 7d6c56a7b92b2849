; RUN: %{pass}=define_grid_state | FileCheck %s

; CHECK: @__warpc_grid = protected externally_initialized global { i32, i32 } zeroinitializer
@__warpc_grid = external global { i32, i32 }

; Lanes leave the inner loop on different trips, yet after it each reads the scalar register that
; holds the last trip's value.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s | FileCheck %s

; CHECK: s_xor_b32 [[STATE:s[0-9]+]], {{s[0-9]+}}, 0x11171
; CHECK: s_or_b64 exec, exec
; CHECK: v_mov_b32_e32 {{v[0-9]+}}, [[STATE]]
define i32 @loops(i32 %start, i32 %rounds) {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next_round, %after ]
  %first = phi i32 [ %start, %entry ], [ %new_state, %after ]
  %trips = and i32 %first, 3
  br label %inner
inner:
  %trip = phi i32 [ 0, %outer ], [ %next_trip, %inner ]
  %state = phi i32 [ %first, %outer ], [ %new_state, %inner ]
  %high = shl i32 %state, 30
  %zero = and i32 %high, 255
  %constant = or i32 %zero, 70001
  %new_state = xor i32 %constant, %trip
  %next_trip = add i32 %trip, 1
  %is_last_trip = icmp eq i32 %trip, %trips
  br i1 %is_last_trip, label %after, label %inner
after:
  %next_round = add i32 %round, 1
  %is_last_round = icmp eq i32 %round, %rounds
  br i1 %is_last_round, label %end, label %outer
end:
  ret i32 %new_state
}

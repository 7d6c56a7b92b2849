"""Prints the seconds that one small PyTorch operation takes, and the loop's result.

With the argument `profiler`, it runs under PyTorch's own profiler.
"""

import contextlib
import os
import sys
import time

import torch

PAIRS = 25_000


def loop(x: torch.Tensor, pairs: int) -> torch.Tensor:
    for _ in range(pairs):
        x = torch.relu(x + 1)
    torch.cuda.synchronize()
    return x


start_value = torch.zeros(256, device="cuda")
loop(start_value, 2_000)
with torch.profiler.profile() if sys.argv[1:] == ["profiler"] else contextlib.nullcontext():
    start = time.perf_counter()
    result = loop(start_value, PAIRS)
    seconds = time.perf_counter() - start
    print(f"measured {seconds / (2 * PAIRS)} {result.sum().item()}", flush=True)
    os._exit(0)  # the profiler would now take long to sort its events

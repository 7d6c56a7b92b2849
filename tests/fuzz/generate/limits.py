"""The numbers that all parts of the generator share.

A level is the size of the aligned groups of threads that agree on a value, or that reach a
statement together. THREAD promises nothing, 2 to 32 are groups of lanes, WARP is a whole warp of 32
or 64 lanes, and BLOCK is the whole block.
"""

THREAD, WARP, BLOCK = 1, 64, 1024

# As in harness/memory.h
MOST_THREADS = 2048
REACH = 1 << 16

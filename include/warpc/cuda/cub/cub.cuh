/* Since version 2, CUB brings libcu++'s function objects with it, and programs rely on that. */
#include_next <cub/cub.cuh>

#if __has_include(<cuda/std/functional>)
#include <cuda/functional>
#endif

/* The C++ form of these barriers is in <cuda/barrier>. */
#include "cuda_awbarrier_primitives.h"

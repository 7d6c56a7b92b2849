/* cuda_runtime.h has all that programs want of this header. */
#include "cuda_runtime.h"

/* HIP's half is CUDA's. */
#include "../cuda_fp16.h"

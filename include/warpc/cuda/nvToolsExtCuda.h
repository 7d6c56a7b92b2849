/* The place of this header before CUDA 10. */
#include "nvtx3/nvToolsExtCuda.h"

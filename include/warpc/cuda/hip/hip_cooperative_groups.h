/* HIP's cooperative groups are CUDA's. */
#include "../cooperative_groups/scan.h"

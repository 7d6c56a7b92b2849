/* Every type of CUDA's runtime API, without its functions. */
#include "driver_types.h"

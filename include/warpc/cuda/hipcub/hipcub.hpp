/* hipCUB has CUB's interface. Its other headers are generated, and include this one. */
#ifndef WARPC_HIPCUB_HPP
#define WARPC_HIPCUB_HPP

#include <cub/cub.cuh>
#include <hip/hip_runtime.h>

namespace hipcub {
using namespace cub;
}

#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32
#define HIPCUB_WARP_THREADS 32

#endif

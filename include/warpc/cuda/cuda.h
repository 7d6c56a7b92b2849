/* Most programs include this without calling the driver API, and get what they expect of it here.
 * The driver API itself is not declared, so a call of it is an error that names the function. */
#ifndef WARPC_CUDA_H
#define WARPC_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION 12080
#endif

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

#endif

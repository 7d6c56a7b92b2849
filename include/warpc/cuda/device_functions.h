/* Everything that CUDA source may use without including a header. */
#ifndef WARPC_CUDA_DEVICE_FUNCTIONS_H
#define WARPC_CUDA_DEVICE_FUNCTIONS_H

#include "vector_functions.h"

#ifdef __CUDA__

#include "device/libc.h"
#include "device/maths.h"

/* nvcc includes these unasked, and programs rely on it. */
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "device/atomics.h"
#include "device/barriers.h"
#include "device/min_max.h"
#include "device/warps.h"
#include "device_launch_parameters.h"

#endif

#endif

/* Everything that CUDA source may use without including a header. */
#ifndef WARPC_CUDA_DEVICE_FUNCTIONS_H
#define WARPC_CUDA_DEVICE_FUNCTIONS_H

#include "vector_functions.h"

#ifdef __CUDA__

#include "device/bessel.h"
#include "device/libc.h"
#include "device/maths.h"

/* nvcc includes these unasked, and programs rely on it. */
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>

#include "device/aligned_new.h"
#include "device/atomics.h"
#include "device/barriers.h"
#include "device/extra_maths.h"
#include "device/floats.h"
#include "device/integers.h"
#include "device/launches.h"
#include "device/leniency.h"
#include "device/memory.h"
#include "device/min_max.h"
#include "device/packed_integers.h"
#include "device/surfaces.h"
#include "device/textures.h"
#include "device/warps.h"
#include "device_launch_parameters.h"

#endif

#endif

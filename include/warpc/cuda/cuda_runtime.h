/* CUDA's runtime API and, in CUDA source, what kernels can call. Every CUDA and HIP file starts
 * with this, and any C or C++ compiler can include it. See docs/cuda.md. */
#ifndef __CUDA_RUNTIME_H__ /* programs test for this name */
#define __CUDA_RUNTIME_H__

#include "host_defines.h"
#include "vector_types.h"

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "cudart/overloads.h"
#endif

#ifdef __CUDACC__
#include "device_functions.h"
#endif

#ifdef WARPC_TEXTURE_REFERENCES
#include "cudart/references.h"
#endif

#endif

/* Declares an implementation for each function of NVIDIA's header, with that function's type and
 * its normalised name: cuMemAlloc_v2 is wc_cu_memory_alloc_v2. Defining one is all that binds it.
 * The others are weak and so null. */
#ifndef WC_DROPIN_API_H
#define WC_DROPIN_API_H

#include "cuda_api.h"
#include "dropin/common/identity.h"

#define WC_IMPLEMENTATION(module, name, version) WC_VERSIONED_##version(wc_cu_##module##_##name)

#define CUDA_DEF_NAME(function, module, name, base, version, variant)                   \
    __attribute__((weak, visibility("hidden"))) __typeof__(function) WC_IMPLEMENTATION( \
        module, name, version);
#include "cuda.def"

#endif

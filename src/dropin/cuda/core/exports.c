/* Exports every function of NVIDIA's header, and serves cuGetProcAddress from the same table. */
#include "dropin/cuda/core/driver.h"

struct binding {
    void (*implementation)(void);
    bool needs_init, is_per_thread_variant;
};

#define CUDA_DEF_NAME(function, module, name, base, version, variant) \
    static const struct binding binding_of_##function = {             \
        (void (*)(void))WC_IMPLEMENTATION(module, name, version),     \
        __builtin_strcmp(#module, "driver") != 0, sizeof #variant > 1};
#include "cuda.def"

/* The functions that work before cuInit() use no object and take no lock, so callbacks may call
 * them. */
static CUresult begin(const struct binding *binding, const char *name, _Atomic bool *has_said,
                      struct wc_visit *visit)
{
    if (binding->implementation)
        return binding->needs_init ? wc_begin_call(binding->is_per_thread_variant, visit)
                                   : CUDA_SUCCESS;
    wc_say_unsupported(name, has_said);
    return CUDA_ERROR_NOT_SUPPORTED;
}

static bool is_forwarded(const struct binding *binding)
{
    if (wc_linked && binding->needs_init && !wc_exec_device && wc_api_device)
        wc_linked->start();
    return binding->needs_init && wc_forwards;
}

static CUresult pass_as_it_is(const char *name, void *argument)
{
    (void)name, (void)argument;
    return CUDA_SUCCESS;
}

/* clang-format off */
#define PASS(argument)                                      \
    CU_TRY(_Generic(argument,                               \
        CUstream: wc_linked->pass_stream,                   \
        CUevent: wc_linked->pass_event,                     \
        const CUlaunchConfig *: wc_linked->pass_config,     \
        CUgraph: wc_linked->pass_other_handle,              \
        CUgraphNode: wc_linked->pass_other_handle,          \
        CUgraphExec: wc_linked->pass_other_handle,          \
        CUarray: wc_linked->pass_other_handle,              \
        CUmemoryPool: wc_linked->pass_other_handle,         \
        default: pass_as_it_is)(__func__, (void *)&(argument)));
/* clang-format on */
/* No function has a handle after its twelfth parameter. */
#define PASS_1(argument, ...) PASS(argument)
#define PASS_2(argument, ...) PASS(argument) __VA_OPT__(PASS_1(__VA_ARGS__))
#define PASS_3(argument, ...) PASS(argument) __VA_OPT__(PASS_2(__VA_ARGS__))
#define PASS_4(argument, ...) PASS(argument) __VA_OPT__(PASS_3(__VA_ARGS__))
#define PASS_5(argument, ...) PASS(argument) __VA_OPT__(PASS_4(__VA_ARGS__))
#define PASS_6(argument, ...) PASS(argument) __VA_OPT__(PASS_5(__VA_ARGS__))
#define PASS_7(argument, ...) PASS(argument) __VA_OPT__(PASS_6(__VA_ARGS__))
#define PASS_8(argument, ...) PASS(argument) __VA_OPT__(PASS_7(__VA_ARGS__))
#define PASS_9(argument, ...) PASS(argument) __VA_OPT__(PASS_8(__VA_ARGS__))
#define PASS_10(argument, ...) PASS(argument) __VA_OPT__(PASS_9(__VA_ARGS__))
#define PASS_11(argument, ...) PASS(argument) __VA_OPT__(PASS_10(__VA_ARGS__))
#define PASS_12(argument, ...) PASS(argument) __VA_OPT__(PASS_11(__VA_ARGS__))
#define PASS_ALL(...) __VA_OPT__(PASS_12(__VA_ARGS__))

#define CUDA_DEF_FUNCTION(type, name, parameters, arguments)                             \
    type(name) parameters                                                                \
    {                                                                                    \
        static _Atomic bool has_said;                                                    \
        if (is_forwarded(&binding_of_##name)) {                                          \
            static __typeof__(name) *_Atomic vendors;                                    \
            if (!vendors)                                                                \
                vendors = (__typeof__(name) *)wc_linked->vendors_function(#name);        \
            CU_REQUIRE_ELSE(vendors, CUDA_ERROR_NOT_SUPPORTED);                          \
            PASS_ALL arguments;                                                          \
            return vendors arguments;                                                    \
        }                                                                                \
        struct wc_visit visit;                                                           \
        CU_TRY(begin(&binding_of_##name, #name, &has_said, &visit));                     \
        type returned = ((__typeof__(name) *)binding_of_##name.implementation)arguments; \
        if (binding_of_##name.needs_init)                                                \
            wc_end_call(&visit);                                                         \
        return returned;                                                                 \
    }
#include "cuda.def"

static const struct entry_point {
    const char *base;
    int version;
    bool is_per_thread_variant;
    void *function;
} entry_points[] = {
#define CUDA_DEF_ENTRY_POINT(base, version, is_variant, function) \
    {#base, version, is_variant, (void *)function},
#include "cuda.def"
};

/* A per-thread variant beats any plain version, and otherwise the newer wins. */
static bool beats(const struct entry_point *entry, const struct entry_point *best)
{
    if (!best || entry->is_per_thread_variant == best->is_per_thread_variant)
        return !best || entry->version > best->version;
    return entry->is_per_thread_variant;
}

CUresult wc_cu_driver_get_proc_address_v2(const char *symbol, void **function, int version,
                                          cuuint64_t flags, CUdriverProcAddressQueryResult *outcome)
{
    CU_REQUIRE(symbol && function && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    CU_REQUIRE(version <= CUDA_VERSION);
    const bool wants_variant = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    const struct entry_point *best = NULL;
    CUdriverProcAddressQueryResult failure = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    for (size_t i = 0; i < sizeof entry_points / sizeof *entry_points; i++) {
        const struct entry_point *entry = &entry_points[i];
        if (strcmp(entry->base, symbol) != 0)
            continue;
        failure = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
        if (entry->version <= version && (wants_variant || !entry->is_per_thread_variant) &&
            beats(entry, best))
            best = entry;
    }
    CU_OFFER(outcome, best ? CU_GET_PROC_ADDRESS_SUCCESS : failure);
    return CU_GIVE(function, best ? best->function : NULL);
}

CUresult wc_cu_driver_get_proc_address(const char *symbol, void **function, int version,
                                       cuuint64_t flags)
{
    CU_TRY(wc_cu_driver_get_proc_address_v2(symbol, function, version, flags, NULL));
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

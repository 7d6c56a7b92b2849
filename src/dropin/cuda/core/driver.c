/* Starts the driver, begins each call, and names errors. */
#include "dropin/cuda/core/driver.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>

const warpc_device *wc_exec_device;
const struct wc_linked_driver *wc_linked;
_Atomic bool wc_forwards;
CUresult wc_fault;
_Atomic bool wc_has_had_context;

static atomic_bool last_asked_for_table;

CUresult wc_begin_call(bool is_per_thread_variant, struct wc_visit *visit)
{
    CU_REQUIRE_ELSE(!wc_caller.is_in_callback, CUDA_ERROR_NOT_PERMITTED);
    CU_REQUIRE_ELSE(!wc_api_is_inherited, CUDA_ERROR_NOT_INITIALIZED);
    wc_lock_objects();
    atomic_store_explicit(&last_asked_for_table, false, memory_order_relaxed);
    wc_caller.is_per_thread_variant = is_per_thread_variant;
    *visit = wc_begin_visit(wc_api_device);
    CUresult result = wc_exec_device ? wc_result_of(wc_meet_caller()) : CUDA_ERROR_NOT_INITIALIZED;
    if (result)
        wc_end_call(visit);
    return result;
}

void wc_end_call(const struct wc_visit *visit)
{
    wc_end_visit(visit);
    wc_unlock_objects();
}

bool wc_is_on_cpu(void)
{
    return strcmp(wc_exec_device->kind, "cpu") == 0;
}

#define X(cause, number, name) _Static_assert((number) == CUDA_ERROR_##name, #name);
WC_CAUSES(X)
#undef X

CUresult wc_result_of(warpc_status status)
{
    static const CUresult results[] = {
        [WARPC_SUCCESS] = CUDA_SUCCESS,
        [WARPC_ERROR_INVALID] = CUDA_ERROR_INVALID_VALUE,
        [WARPC_ERROR_LIMIT] = CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
        [WARPC_ERROR_OUT_OF_MEMORY] = CUDA_ERROR_OUT_OF_MEMORY,
        [WARPC_ERROR_NO_DEVICE] = CUDA_ERROR_NO_DEVICE,
        [WARPC_ERROR_NO_CODE] = CUDA_ERROR_NO_BINARY_FOR_GPU,
        [WARPC_ERROR_NOT_FOUND] = CUDA_ERROR_NOT_FOUND,
        [WARPC_ERROR_BAD_BUNDLE] = CUDA_ERROR_INVALID_IMAGE,
        [WARPC_ERROR_DRIVER] = CUDA_ERROR_UNKNOWN,
        [WARPC_ERROR_KERNEL] = CUDA_ERROR_LAUNCH_FAILED,
        [WARPC_NOT_READY] = CUDA_ERROR_NOT_READY,
    };
    CUresult result = status < WC_COUNT(results) ? results[status] : CUDA_ERROR_UNKNOWN;
    if (!status || status == WARPC_NOT_READY)
        return result;
    if (status == WARPC_ERROR_KERNEL && wc_fault)
        return wc_fault;
    /* A code says enough of a broken rule, and programs often try what may fail. */
    if (status != WARPC_ERROR_INVALID || !wc_last_cause())
        wc_say("%s", warpc_last_error());
    if (wc_last_cause())
        result = (CUresult)wc_last_cause();
    if (status == WARPC_ERROR_KERNEL)
        wc_api_device->fault = (enum wc_cause)(wc_fault = result);
    return result;
}

CUresult wc_cu_driver_init(unsigned flags)
{
    static bool has_tried;
    CU_REQUIRE(flags == 0);
    CU_REQUIRE_ELSE(!wc_api_is_inherited, CUDA_ERROR_NOT_INITIALIZED);
    if (wc_linked)
        return wc_caller.is_in_callback ? CUDA_ERROR_NOT_PERMITTED : wc_linked->start();
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool is_hidden = visible && (!*visible || *visible == '-');
    CU_REQUIRE_ELSE(!wc_caller.is_in_callback, CUDA_ERROR_NOT_PERMITTED);
    wc_lock_objects();
    if (!has_tried && !is_hidden && !wc_api_device)
        wc_api_device = wc_open_exec_device();
    if (wc_api_device && !wc_exec_device)
        wc_exec_device = &wc_api_device->info;
    has_tried = wc_driver_is_ours = true;
    wc_unlock_objects();
    return wc_exec_device ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult wc_cu_driver_get_version(int *version)
{
    return CU_GIVE(version, CUDA_VERSION);
}

/* Some libraries ask for a table and do without it. cudart makes no further call. */
static void explain_export_tables(int exit_status, void *unused)
{
    (void)unused;
    if (last_asked_for_table && !wc_api_is_inherited && (exit_status || !wc_has_had_context))
        wc_say("cuGetExportTable cannot work: its tables are private to NVIDIA. cudart needs them, "
               "as do cuBLAS and PyTorch, so only programs on the driver API run here");
}

CUresult wc_cu_driver_get_export_table(const void **table, const CUuuid *id)
{
    static atomic_bool has_asked;
    CU_REQUIRE(table && id);
    *table = NULL;
    last_asked_for_table = true;
    if (!atomic_exchange(&has_asked, true))
        on_exit(explain_export_tables, NULL);
    return CUDA_ERROR_NOT_SUPPORTED;
}

static const struct {
    const char *error_name; /* NULL if it is of another type */
    long long value;
} enumerators[] = {
#define CUDA_DEF_ENUMERATOR(type, name, value) \
    {__builtin_strcmp(#type, "enum_cudaError_enum") ? NULL : #name, value},
#include "cuda.def"
};

CUresult wc_cu_driver_get_error_name(CUresult error, const char **name)
{
    CU_REQUIRE(name);
    *name = NULL;
    for (size_t i = 0; i < WC_COUNT(enumerators) && !*name; i++)
        if (enumerators[i].error_name && enumerators[i].value == error)
            *name = enumerators[i].error_name;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static char *descriptions[CUDA_ERROR_UNKNOWN + 1];

/* A description is the name in words: "out of memory". */
static void describe_errors(void)
{
    for (size_t i = 0; i < WC_COUNT(enumerators); i++) {
        const long long error = enumerators[i].value;
        if (!enumerators[i].error_name || error <= CUDA_SUCCESS || error > CUDA_ERROR_UNKNOWN)
            continue;
        const char *words = enumerators[i].error_name + strlen("CUDA_ERROR_");
        descriptions[error] = wc_duplicate(words, strlen(words) + 1);
        for (char *letter = descriptions[error]; *letter; letter++)
            *letter = *letter == '_' ? ' ' : (char)tolower(*letter);
    }
    descriptions[CUDA_SUCCESS] = "no error";
}

CUresult wc_cu_driver_get_error_string(CUresult error, const char **text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_errors);
    CU_TRY(wc_cu_driver_get_error_name(error, text));
    return CU_GIVE(text, error < WC_COUNT(descriptions) ? descriptions[error] : *text);
}

#if __has_include(<cudaProfiler.h>) /* NVIDIA packages it apart */
/* There is no profiler to start, as under NVIDIA's driver when none is attached. */
CUresult wc_cu_profiler_start(void)
{
    CU_CURRENT(context);
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_profiler_stop, wc_cu_profiler_start);
#endif

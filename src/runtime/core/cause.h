/* Why a call failed, more finely than warpc_status says, for the vendors' APIs that are built on
 * the runtime. CUDA's driver, cudart and HIP agree on a number for each of these causes, so that
 * number is its value. */
#ifndef WC_RUNTIME_CAUSE_H
#define WC_RUNTIME_CAUSE_H

/* clang-format off */
/*    cause                number  the driver's name, after CUDA_ERROR_ */
#define WC_CAUSES(X)                                             \
    X(INVALID_VALUE,            1, INVALID_VALUE)                \
    X(OUT_OF_MEMORY,            2, OUT_OF_MEMORY)                \
    X(NOT_INITIALISED,          3, NOT_INITIALIZED)              \
    X(SHUTTING_DOWN,            4, DEINITIALIZED)                \
    X(NO_DEVICE,              100, NO_DEVICE)                    \
    X(INVALID_DEVICE,         101, INVALID_DEVICE)               \
    X(INVALID_CODE,           200, INVALID_IMAGE)                \
    X(INVALID_CONTEXT,        201, INVALID_CONTEXT)              \
    X(NO_CODE,                209, NO_BINARY_FOR_GPU)            \
    X(BAD_MEMORY,             214, ECC_UNCORRECTABLE)            \
    X(SYSTEM,                 304, OPERATING_SYSTEM)             \
    X(INVALID_HANDLE,         400, INVALID_HANDLE)               \
    X(WRONG_STATE,            401, ILLEGAL_STATE)                \
    X(NOT_FOUND,              500, NOT_FOUND)                    \
    X(ILLEGAL_ADDRESS,        700, ILLEGAL_ADDRESS)              \
    X(TIMEOUT,                702, LAUNCH_TIMEOUT)               \
    X(CONTEXT_DESTROYED,      709, CONTEXT_IS_DESTROYED)         \
    X(ASSERTION,              710, ASSERT)                       \
    X(ALREADY_REGISTERED,     712, HOST_MEMORY_ALREADY_REGISTERED) \
    X(NOT_REGISTERED,         713, HOST_MEMORY_NOT_REGISTERED)   \
    X(KERNEL_FAILED,          719, LAUNCH_FAILED)                \
    X(GRID_TOO_LARGE,         720, COOPERATIVE_LAUNCH_TOO_LARGE) \
    X(NOT_SUPPORTED,          801, NOT_SUPPORTED)                \
    X(CAPTURE_FORBIDS,        900, STREAM_CAPTURE_UNSUPPORTED)   \
    X(CAPTURE_SPOILT,         901, STREAM_CAPTURE_INVALIDATED)   \
    X(CAPTURE_MERGE,          902, STREAM_CAPTURE_MERGE)         \
    X(CAPTURE_UNMATCHED,      903, STREAM_CAPTURE_UNMATCHED)     \
    X(CAPTURE_UNJOINED,       904, STREAM_CAPTURE_UNJOINED)      \
    X(CAPTURE_ISOLATION,      905, STREAM_CAPTURE_ISOLATION)     \
    X(CAPTURE_MEETS_LEGACY,   906, STREAM_CAPTURE_IMPLICIT)      \
    X(CAPTURED_EVENT,         907, CAPTURED_EVENT)               \
    X(CAPTURE_WRONG_THREAD,   908, STREAM_CAPTURE_WRONG_THREAD)  \
    X(UPDATE_REFUSED,         910, GRAPH_EXEC_UPDATE_FAILURE)
/* clang-format on */

#define X(cause, number, name) WC_CAUSE_##cause = (number),
enum wc_cause { WC_CAUSE_NONE = 0 /* the status says all that is known */, WC_CAUSES(X) };
#undef X

#endif

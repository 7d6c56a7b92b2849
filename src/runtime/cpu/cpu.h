/* The CPU back end's calls, by the file that defines them. backend.h says what each must do.
 * The checker's back end wraps this one and supplies `enter` and `unload`. It also uses the steps
 * of which some calls are made. */
#ifndef WC_RUNTIME_CPU_CPU_H
#define WC_RUNTIME_CPU_CPU_H

#include "runtime/core/backend.h"
#include "runtime/cpu/heap.h"
#include "runtime/cpu/runner.h"

extern const struct wc_backend wc_cpu_backend;

/* backend.c: the newest variant of the fast tier to use, or -1 for the reference tier. */
extern int wc_cpu_variant;

/* code.c */
warpc_status wc_cpu_load(struct wc_image *image);
warpc_status wc_cpu_find_function(struct wc_function *function);
warpc_status wc_cpu_find_variable(struct wc_image *image, uint32_t index, void **address);
warpc_status wc_cpu_launch(struct wc_context *context, const struct wc_launch *launch);
const struct wc_cpu_code *wc_cpu_code_of(const struct wc_image *image);
/* Waits for the image's launches, and returns whether its code may then be closed. */
bool wc_cpu_finish_with(const struct wc_image *image);
void wc_cpu_close_code(struct wc_image *image);
/* Gives a command for up to `threads` of the pool's, which the caller submits. */
warpc_status wc_cpu_prepare_launch(const struct wc_launch *launch, unsigned threads,
                                   struct wc_cpu_launch **command);

/* memory.c */
warpc_status wc_cpu_alloc(struct wc_context *context, enum wc_memory_kind kind, size_t bytes,
                          void **pointer);
bool wc_cpu_free(void *pointer);
warpc_status wc_cpu_pin(struct wc_context *context, void *start, size_t bytes, void **address);
warpc_status wc_cpu_unpin(struct wc_context *context, void *start);
warpc_status wc_cpu_available(struct wc_context *context, size_t *bytes);
bool wc_cpu_find_allocation(const void *pointer, void **start, size_t *bytes,
                            enum wc_memory_kind *kind);
bool wc_cpu_is_ordinary(struct wc_context *context, const void *pointer);
warpc_status wc_cpu_transfer(struct wc_context *context, const struct wc_transfer *transfer);
/* Lists a block as an allocation. The caller keeps it until it has had it back, by its start. */
bool wc_cpu_remember(struct wc_heap_block *allocation);
struct wc_heap_block *wc_cpu_forget(const void *start);
/* Checks a transfer against the allocations, and says whether the host must wait for it. */
warpc_status wc_cpu_admit_transfer(const struct wc_transfer *transfer, bool *waits);

/* streams.c */
warpc_status wc_cpu_check_stream(warpc_stream stream);
warpc_status wc_cpu_stream_create(struct wc_context *context, warpc_stream *stream);
warpc_status wc_cpu_stream_destroy(struct wc_context *context, warpc_stream stream);
warpc_status wc_cpu_stream_sync(struct wc_context *context, warpc_stream stream);
warpc_status wc_cpu_stream_query(struct wc_context *context, warpc_stream stream);
warpc_status wc_cpu_stream_wait(struct wc_context *context, warpc_stream stream, warpc_event event);
warpc_status wc_cpu_stream_call(struct wc_context *context, warpc_stream stream,
                                void (*function)(void *), void *data);
warpc_status wc_cpu_event_create(struct wc_context *context, warpc_event *event);
warpc_status wc_cpu_event_destroy(struct wc_context *context, warpc_event event);
warpc_status wc_cpu_event_record(struct wc_context *context, warpc_event event,
                                 warpc_stream stream);
warpc_status wc_cpu_event_sync(struct wc_context *context, warpc_event event);
warpc_status wc_cpu_event_query(struct wc_context *context, warpc_event event);
warpc_status wc_cpu_event_elapsed(struct wc_context *context, warpc_event start, warpc_event stop,
                                  double *milliseconds);

#endif

/* Contexts, each thread's stack of them, and the primary one. */
#include "dropin/cuda/streams/stream.h"

static unsigned primary_references;

static void activate(struct wc_api_context *context)
{
    wc_activate_context(context);
    wc_has_had_context = true;
}

static CUcontext current_handle(void)
{
    const struct wc_list *stack = &wc_caller.contexts;
    return stack->count ? stack->items[stack->count - 1] : NULL;
}

static CUresult find_active(CUcontext handle, struct wc_api_context **context)
{
    *context = wc_object_find(handle ? handle : current_handle(), WC_KIND_context);
    if (*context && (*context)->is_active)
        return CUDA_SUCCESS;
    bool was_one = *context || (!handle && current_handle());
    return was_one ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult wc_use_context(CUcontext handle, struct wc_api_context **context)
{
    CU_TRY(find_active(handle, context));
    return wc_fault;
}

static CUresult check_flags(unsigned flags)
{
    const unsigned schedule = flags & CU_CTX_SCHED_MASK;
    CU_REQUIRE(!(flags & ~CU_CTX_FLAGS_MASK) && !(schedule & (schedule - 1)));
    return CUDA_SUCCESS;
}

/* The primary context */

CUresult wc_cu_device_primary_ctx_retain(CUcontext *handle, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE(handle);
    CU_TRY(wc_fault);
    struct wc_api_context *primary = wc_primary_context();
    if (!primary->is_active)
        activate(primary);
    primary_references++;
    return CU_GIVE(handle, primary->object.handle);
}

CUresult wc_cu_device_primary_ctx_reset_v2(CUdevice device)
{
    CU_TRY(wc_check_device(device));
    wc_wait_for_device();
    wc_deactivate_context(wc_primary_context());
    wc_primary_context()->flags = 0;
    wc_wait_for_device();
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_device_primary_ctx_reset, wc_cu_device_primary_ctx_reset_v2);

CUresult wc_cu_device_primary_ctx_release_v2(CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_REQUIRE_ELSE(primary_references, CUDA_ERROR_INVALID_CONTEXT);
    if (primary_references == 1)
        wc_wait_for_device();
    /* Another thread may have retained or released it during the wait. */
    primary_references -= primary_references > 0;
    if (primary_references == 0 && !wc_primary_context()->is_held_by_cudart) {
        wc_deactivate_context(wc_primary_context());
        wc_wait_for_device();
    }
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_device_primary_ctx_release, wc_cu_device_primary_ctx_release_v2);

CUresult wc_cu_device_primary_ctx_set_flags_v2(CUdevice device, unsigned flags)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(check_flags(flags));
    wc_primary_context()->flags = flags;
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_device_primary_ctx_set_flags, wc_cu_device_primary_ctx_set_flags_v2);

CUresult wc_cu_device_primary_ctx_get_state(CUdevice device, unsigned *flags, int *is_active)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(CU_GIVE(flags, wc_primary_context()->flags));
    return CU_GIVE(is_active, wc_primary_context()->is_active);
}

/* Other contexts */

CUresult wc_cu_context_create_v2(CUcontext *handle, unsigned flags, CUdevice device)
{
    CU_TRY(wc_check_device(device));
    CU_TRY(check_flags(flags));
    CU_REQUIRE(handle);
    CU_TRY(wc_fault);
    struct wc_api_context *context = wc_context_new();
    activate(context);
    context->flags = flags;
    wc_list_add(&wc_caller.contexts, context->object.handle);
    return CU_GIVE(handle, context->object.handle);
}
WC_SAME_AS(wc_cu_context_create, wc_cu_context_create_v2);

CUresult wc_cu_context_create_v3(CUcontext *handle, CUexecAffinityParam *affinities, int count,
                                 unsigned flags, CUdevice device)
{
    CU_REQUIRE_ELSE(!affinities || !count, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
    return wc_cu_context_create_v2(handle, flags, device);
}

CUresult wc_cu_context_create_v4(CUcontext *handle, CUctxCreateParams *options, unsigned flags,
                                 CUdevice device)
{
    if (!options)
        return wc_cu_context_create_v2(handle, flags, device);
    CU_REQUIRE_ELSE(!options->cigParams, CUDA_ERROR_NOT_SUPPORTED);
    return wc_cu_context_create_v3(handle, options->execAffinityParams,
                                   options->numExecAffinityParams, flags, device);
}

CUresult wc_cu_context_destroy_v2(CUcontext handle)
{
    CU_REQUIRE(handle);
    wc_wait_for_device();
    CU_FIND(context, context, handle);
    CU_REQUIRE_ELSE(context != wc_primary_context(), CUDA_ERROR_INVALID_CONTEXT);
    wc_caller.contexts.count -= current_handle() == handle;
    wc_object_destroy(context);
    wc_wait_for_device();
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_context_destroy, wc_cu_context_destroy_v2);

CUresult wc_cu_context_attach(CUcontext *handle, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(handle && flags == 0);
    context->attachments++;
    return CU_GIVE(handle, context->object.handle);
}

CUresult wc_cu_context_detach(CUcontext handle)
{
    CU_REQUIRE_ELSE(handle == current_handle(), CUDA_ERROR_INVALID_CONTEXT);
    CU_FIND(context, context, handle);
    if (!context->attachments)
        return wc_cu_context_destroy_v2(handle);
    context->attachments--;
    return CUDA_SUCCESS;
}

/* The thread's stack */

CUresult wc_cu_context_push_current_v2(CUcontext handle)
{
    CU_REQUIRE(handle);
    CU_FIND(context, context, handle);
    wc_list_add(&wc_caller.contexts, handle);
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_context_push_current, wc_cu_context_push_current_v2);

CUresult wc_cu_context_pop_current_v2(CUcontext *handle)
{
    CU_REQUIRE_ELSE(current_handle(), CUDA_ERROR_INVALID_CONTEXT);
    CU_OFFER(handle, current_handle());
    wc_caller.contexts.count--;
    return CUDA_SUCCESS;
}
WC_SAME_AS(wc_cu_context_pop_current, wc_cu_context_pop_current_v2);

CUresult wc_cu_context_set_current(CUcontext handle)
{
    CU_REQUIRE_ELSE(!handle || wc_object_find(handle, WC_KIND_context), CUDA_ERROR_INVALID_CONTEXT);
    wc_caller.contexts.count -= current_handle() != NULL;
    if (handle)
        wc_list_add(&wc_caller.contexts, handle);
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_get_current(CUcontext *handle)
{
    return CU_GIVE(handle, current_handle());
}

/* Queries and settings */

CUresult wc_cu_context_get_device_v2(CUdevice *device, CUcontext handle)
{
    struct wc_api_context *context;
    CU_TRY(find_active(handle, &context));
    return CU_GIVE(device, 0);
}

CUresult wc_cu_context_get_device(CUdevice *device)
{
    return wc_cu_context_get_device_v2(device, NULL);
}

CUresult wc_cu_context_get_id(CUcontext handle, unsigned long long *id)
{
    struct wc_api_context *context;
    CU_TRY(find_active(handle, &context));
    return CU_GIVE(id, context->id);
}

CUresult wc_cu_context_get_api_version(CUcontext handle, unsigned *version)
{
    enum { VERSION_OF_64_BIT_API = 3020 };
    struct wc_api_context *context;
    CU_TRY(find_active(handle, &context));
    return CU_GIVE(version, VERSION_OF_64_BIT_API);
}

CUresult wc_cu_context_get_flags(unsigned *flags)
{
    CU_CURRENT(context);
    return CU_GIVE(flags, context->flags);
}

CUresult wc_cu_context_set_flags(unsigned flags)
{
    CU_CURRENT(context);
    CU_TRY(check_flags(flags));
    context->flags = flags;
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_get_limit(size_t *value, CUlimit limit)
{
    CU_CURRENT(context);
    CU_REQUIRE(limit < CU_LIMIT_MAX);
    CU_REQUIRE_ELSE(limit <= CU_LIMIT_PERSISTING_L2_CACHE_SIZE, CUDA_ERROR_UNSUPPORTED_LIMIT);
    return CU_GIVE(value, context->limits[limit]);
}

CUresult wc_cu_context_set_limit(CUlimit limit, size_t value)
{
    enum { MAX_STACK_BYTES = 512 << 10 };
    size_t earlier;
    CU_TRY(wc_cu_context_get_limit(&earlier, limit));
    CU_CURRENT(context);
    CU_REQUIRE(limit != CU_LIMIT_STACK_SIZE || value <= MAX_STACK_BYTES);
    if (limit == CU_LIMIT_MALLOC_HEAP_SIZE)
        CU_CALL(wc_set_api_heap_size(value));
    context->limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_get_cache_config(CUfunc_cache *config)
{
    CU_CURRENT(context);
    return CU_GIVE(config, context->cache_config);
}

CUresult wc_cu_context_set_cache_config(CUfunc_cache config)
{
    CU_CURRENT(context);
    CU_REQUIRE(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    context->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_get_shared_mem_config(CUsharedconfig *config)
{
    CU_CURRENT(context);
    return CU_GIVE(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

/* Banks have a fixed size, as on every GPU since Kepler. */
CUresult wc_cu_context_set_shared_mem_config(CUsharedconfig config)
{
    CU_CURRENT(context);
    CU_REQUIRE(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_get_stream_priority_range(int *least, int *greatest)
{
    CU_CURRENT(context);
    CU_OFFER(least, WC_LEAST_PRIORITY);
    CU_OFFER(greatest, WC_GREATEST_PRIORITY);
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_reset_persisting_l2_cache(void)
{
    CU_CURRENT(context);
    return CUDA_SUCCESS;
}

CUresult wc_cu_context_synchronize_v2(CUcontext handle)
{
    struct wc_api_context *context;
    CU_TRY(wc_use_context(handle, &context));
    CU_CALL(wc_refuse_context_use(context));
    CU_CALL(wc_synchronize());
    /* Another thread's wait may have been the one that was told of a fault. */
    return wc_use_context(handle, &context);
}

CUresult wc_cu_context_synchronize(void)
{
    return wc_cu_context_synchronize_v2(NULL);
}

static CUresult meet_streams(CUcontext handle, CUevent event, bool records)
{
    struct wc_api_context *context;
    CU_REQUIRE_ELSE(handle, CUDA_ERROR_INVALID_CONTEXT);
    CU_TRY(wc_use_context(handle, &context));
    CU_FIND(event, found, event);
    CU_REQUIRE_ELSE(!records || found->object.context == context, CUDA_ERROR_INVALID_HANDLE);
    CU_CALL(wc_refuse_context_use(context));
    if (!records)
        CU_CALL(wc_refuse_captured_event(found));
    /* The runtime's default stream follows all work, and all later work follows it. */
    return wc_result_of(wc_run_work(
        &(struct wc_work){records ? WC_WORK_RECORD : WC_WORK_WAIT, .event = event}, NULL));
}

CUresult wc_cu_context_record_event(CUcontext handle, CUevent event)
{
    return meet_streams(handle, event, true);
}

CUresult wc_cu_context_wait_event(CUcontext handle, CUevent event)
{
    return meet_streams(handle, event, false);
}

/* Every context is on the one device, which is not its own peer. */
CUresult wc_cu_context_enable_peer_access(CUcontext handle, unsigned flags)
{
    CU_CURRENT(context);
    CU_REQUIRE(flags == 0);
    CU_FIND(context, peer, handle);
    return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
}

CUresult wc_cu_context_disable_peer_access(CUcontext handle)
{
    CU_CURRENT(context);
    CU_FIND(context, peer, handle);
    return CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}

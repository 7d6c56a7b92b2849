#include "compiler/back/cpu/vector/analyse/analyse.h"

#include "compiler/back/cpu/vector/analyse/strides.h"

static const struct wc_shape uniform = {WC_UNIFORM, 0}, varying = {WC_VARYING, 0};

static bool is_lane(LLVMValueRef value)
{
    return g_str_equal(wc_callee_name(value), WC_LANE);
}

struct wc_shape wc_shape_in_vector(const wc_shapes *shapes, LLVMValueRef value)
{
    bool is_uniform = shapes->options.lanes == 1 || LLVMIsAArgument(value) ||
                      wc_is_uniform_vote(shapes, value) ||
                      (!is_lane(value) && wc_keeps_uniformity(shapes, value));
    return is_uniform ? uniform : wc_expected_shape(shapes, value);
}

static bool is_written_through(LLVMValueRef pointer)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) || (LLVMIsAGetElementPtrInst(user) && is_written_through(user)))
            return true;
    }
    return false;
}

/* Some programs have all threads update the same device memory, which on a GPU does no harm. Each
 * thread must then keep what it read itself. */
static bool may_race(LLVMValueRef region, LLVMValueRef value)
{
    LLVMValueRef pointer = LLVMIsALoadInst(value) ? wc_accessed_pointer(value) : NULL;
    return pointer && !wc_is_invariant(value) && wc_is_device_memory(region, pointer) &&
           is_written_through(wc_base_object(pointer));
}

struct wc_shape wc_shape_in_block(const wc_shapes *shapes, LLVMValueRef value)
{
    for (unsigned i = WC_REGION_X; i <= WC_REGION_SLOT; i++)
        if (value == LLVMGetParam(shapes->function, i))
            return varying;
    bool is_uniform = LLVMIsAArgument(value) ||
                      (!is_lane(value) && !wc_may_poll(value) &&
                       wc_keeps_uniformity(shapes, value) && !may_race(shapes->function, value));
    return is_uniform ? uniform : varying;
}

struct wc_shape wc_shape_in_racing_block(const wc_shapes *shapes, LLVMValueRef value)
{
    return LLVMIsALoadInst(value) && !wc_is_invariant(value) ? varying
                                                             : wc_shape_in_block(shapes, value);
}

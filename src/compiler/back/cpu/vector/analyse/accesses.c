/* Sorts loads and stores by their memory, and by how far apart neighbouring lanes' addresses are.
 */
#include "compiler/back/cpu/vector/analyse/analyse.h"

int64_t wc_element_bytes(LLVMValueRef access)
{
    return wc_size_bytes(LLVMGetGlobalParent(wc_function_of(access)), wc_accessed_type(access));
}

enum wc_access_form wc_access_of(const wc_shapes *shapes, LLVMValueRef access)
{
    LLVMTypeRef type = wc_accessed_type(access);
    int64_t size_bytes = wc_element_bytes(access);
    if (!wc_is_scalar(type) || size_bytes > 8 ||
        (wc_int_bits(type) && wc_int_bits(type) != 8 * size_bytes) ||
        (LLVMIsAtomic(access) && LLVMGetOrdering(access) > LLVMAtomicOrderingMonotonic))
        return WC_ACCESS_BY_LANE;
    struct wc_shape shape = wc_shape_of(shapes, wc_accessed_pointer(access));
    if (LLVMIsAtomic(access) || (LLVMGetVolatile(access) && shape.kind == WC_VARYING))
        return WC_ACCESS_BY_LANE;
    if (shape.kind == WC_VARYING)
        return WC_ACCESS_SCATTERED;
    if (!shape.stride)
        return WC_ACCESS_SINGLE;
    if (llabs(shape.stride) == size_bytes)
        return WC_ACCESS_RUN;
    bool is_spaced =
        shape.stride % size_bytes == 0 && llabs(shape.stride) <= WC_MAX_SPACING * size_bytes;
    return is_spaced ? WC_ACCESS_SPACED : WC_ACCESS_FAR_APART;
}

const char *wc_memory_kind_of(LLVMValueRef region, LLVMValueRef pointer)
{
    LLVMValueRef object = wc_base_object(pointer);
    if (object == LLVMGetParam(region, WC_REGION_GROUP))
        return "state";
    if (LLVMIsAArgument(object))
        return "barrier";
    if (!wc_is_invariant(object))
        return NULL;
    LLVMValueRef holder = wc_base_object(LLVMGetOperand(object, 0));
    return holder == LLVMGetParam(region, WC_REGION_BLOCK) ? "shared" : "device";
}

bool wc_is_device_memory(LLVMValueRef region, LLVMValueRef pointer)
{
    return g_strcmp0(wc_memory_kind_of(region, pointer), "device") == 0;
}

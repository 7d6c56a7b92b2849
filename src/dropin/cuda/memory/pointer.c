/* What the driver knows of an address. */
#include "dropin/cuda/memory/memory.h"

#define ATTRIBUTE(name) CU_POINTER_ATTRIBUTE_##name

/* Memory that the driver does not know has no allocation, and answers with nulls. */
static CUresult read_attribute(const struct wc_allocation *allocation, CUdeviceptr pointer,
                               CUpointer_attribute attribute, void *value)
{
    static const struct wc_allocation nothing;
    const struct wc_allocation *known = allocation ? allocation : &nothing;
    const struct wc_api_context *context = known->object.context;
    const bool is_managed = known->is_managed, is_host = wc_is_host_memory(known);
    const CUmemorytype type = is_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    switch (attribute) {
    case ATTRIBUTE(CONTEXT):
        return CU_GIVE((void **)value, context ? context->object.handle : NULL);
    case ATTRIBUTE(MEMORY_TYPE):
        return CU_GIVE((unsigned *)value, allocation ? type : 0);
    case ATTRIBUTE(DEVICE_POINTER):
        return CU_GIVE((CUdeviceptr *)value, allocation ? pointer : 0);
    case ATTRIBUTE(HOST_POINTER):
        return CU_GIVE((CUdeviceptr *)value, !allocation || is_host || is_managed ? pointer : 0);
    case ATTRIBUTE(SYNC_MEMOPS):
        return CU_GIVE((unsigned *)value, known->syncs_copies);
    case ATTRIBUTE(BUFFER_ID):
    case ATTRIBUTE(MEMORY_BLOCK_ID):
        return CU_GIVE((unsigned long long *)value, allocation ? wc_object_id(allocation) : 0);
    case ATTRIBUTE(IS_MANAGED):
        return CU_GIVE((unsigned *)value, is_managed);
    case ATTRIBUTE(DEVICE_ORDINAL):
        return CU_GIVE((int *)value, allocation ? 0 : CU_DEVICE_INVALID);
    case ATTRIBUTE(RANGE_START_ADDR):
    case ATTRIBUTE(MAPPING_BASE_ADDR):
        return CU_GIVE((CUdeviceptr *)value, known->start);
    case ATTRIBUTE(RANGE_SIZE):
    case ATTRIBUTE(MAPPING_SIZE):
        return CU_GIVE((size_t *)value, known->size_bytes);
    case ATTRIBUTE(MAPPED):
        return CU_GIVE((unsigned *)value, allocation != NULL);
    case ATTRIBUTE(ACCESS_FLAGS):
        return CU_GIVE((unsigned *)value, allocation ? ATTRIBUTE(ACCESS_FLAG_READWRITE) : 0);
    case ATTRIBUTE(MEMPOOL_HANDLE):
        return CU_GIVE((CUmemoryPool *)value, known->pool);
    case ATTRIBUTE(IS_LEGACY_CUDA_IPC_CAPABLE):
    case ATTRIBUTE(IS_HW_DECOMPRESS_CAPABLE):
    case ATTRIBUTE(ALLOWED_HANDLE_TYPES):
    case ATTRIBUTE(IS_GPU_DIRECT_RDMA_CAPABLE):
        return CU_GIVE((unsigned *)value, false);
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult wc_cu_pointer_get_attribute(void *value, CUpointer_attribute attribute,
                                     CUdeviceptr pointer)
{
    const struct wc_allocation *allocation = wc_allocation_of(pointer, 1);
    CU_REQUIRE(allocation);
    CU_TRY(read_attribute(allocation, pointer, attribute, value));
    CU_REQUIRE(attribute != ATTRIBUTE(HOST_POINTER) || *(void **)value);
    return CUDA_SUCCESS;
}

CUresult wc_cu_pointer_get_attributes(unsigned count, CUpointer_attribute *attributes,
                                      void **values, CUdeviceptr pointer)
{
    CU_REQUIRE(count && attributes && values);
    const struct wc_allocation *allocation = wc_allocation_of(pointer, 1);
    for (unsigned i = 0; i < count; i++)
        CU_TRY(read_attribute(allocation, pointer, attributes[i], values[i]));
    return CUDA_SUCCESS;
}

/* Every synchronous copy and fill waits here, so the setting is only kept. */
CUresult wc_cu_pointer_set_attribute(const void *value, CUpointer_attribute attribute,
                                     CUdeviceptr pointer)
{
    struct wc_allocation *allocation = wc_allocation_of(pointer, 1);
    CU_REQUIRE(allocation && value && attribute == ATTRIBUTE(SYNC_MEMOPS));
    allocation->syncs_copies = *(const unsigned *)value != 0;
    return CUDA_SUCCESS;
}

/* User objects: counted references to something of the program's, which graphs can hold. */
#include "dropin/cuda/streams/stream.h"

#include <limits.h>

static bool is_count(unsigned count)
{
    return count > 0 && count <= INT_MAX;
}

CUresult wc_cu_graph_user_object_create(CUuserObject *handle, void *data, CUhostFn destructor,
                                        unsigned count, unsigned flags)
{
    CU_REQUIRE(handle && destructor && is_count(count));
    CU_REQUIRE(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    return wc_result_of(wc_user_object_new(destructor, data, count, (void **)handle));
}

CUresult wc_cu_graph_user_object_retain(CUuserObject handle, unsigned count)
{
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count));
    object->program_count += count;
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_user_object_release(CUuserObject handle, unsigned count)
{
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count));
    return wc_result_of(wc_release_user_object(NULL, object, count));
}

CUresult wc_cu_graph_retain_user_object(CUgraph graph_handle, CUuserObject handle, unsigned count,
                                        unsigned flags)
{
    CU_FIND(graph, graph, graph_handle);
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count) && flags <= CU_GRAPH_USER_OBJECT_MOVE);
    const unsigned moved = flags ? count : 0;
    CU_REQUIRE(moved <= object->program_count);
    object->program_count -= moved;
    wc_hold_user_object(graph, object, count);
    return CUDA_SUCCESS;
}

CUresult wc_cu_graph_release_user_object(CUgraph graph_handle, CUuserObject handle, unsigned count)
{
    CU_FIND(graph, graph, graph_handle);
    CU_FIND(user_object, object, handle);
    CU_REQUIRE(is_count(count));
    return wc_result_of(wc_release_user_object(graph, object, count));
}

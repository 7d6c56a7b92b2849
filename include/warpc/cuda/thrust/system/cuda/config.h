/* With -rdc, Thrust would launch kernels from kernels. Without the macro, it runs an algorithm that
 * a kernel calls in the calling thread. */
#pragma push_macro("__CUDACC_RDC__")
#undef __CUDACC_RDC__
#include_next <thrust/system/cuda/config.h>
#pragma pop_macro("__CUDACC_RDC__")

/* rocThrust says thrust::hip::par. */
#if defined(__HIPCC__) && !defined(WARPC_THRUST_HIP)
#define WARPC_THRUST_HIP
THRUST_NAMESPACE_BEGIN
namespace cuda
{
}
namespace hip = cuda;
THRUST_NAMESPACE_END
#endif

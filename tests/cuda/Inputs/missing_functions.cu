#include <cooperative_groups.h>
#include <mma.h>

namespace cg = cooperative_groups;

__global__ void kernel()
{
    cg::grid_group grid = cg::this_grid();
    cg::thread_group any = grid;
    cg::this_cluster();
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 8, 16, float> sums;
}

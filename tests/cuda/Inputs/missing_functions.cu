#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void kernel(double *x)
{
    cg::grid_group grid = cg::this_grid();
    grid.sync();
    cg::thread_group any = grid;
    cg::tiled_partition<64>(cg::this_thread_block());
    *x = j0(*x);
}

// CUB's algorithms for a warp, a block and a device give what plain loops give on the host.
#ifdef __HIPCC__
#include <hipcub/block/block_scan.hpp>
#include <hipcub/hipcub.hpp>
namespace library = hipcub;
#else
#include <cub/cub.cuh>
namespace library = cub;
#endif

#include <algorithm>
#include <numeric>
#include <vector>

enum { THREADS = 64, ITEMS = 8, TILE = THREADS * ITEMS, COUNT = 9001 };
static int failures, *input, *output;

static void check(const char *name, const std::vector<int> &expected)
{
    const cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess && std::equal(expected.begin(), expected.end(), output))
        return;
    printf("%s differs: %s\n", name, cudaGetErrorName(status));
    failures++;
}

// Groups of 8 lanes, so that the shuffles' masks differ within a warp.
__global__ void scan_groups(const int *in, int *out)
{
    using Scan = library::WarpScan<int, 8>;
    __shared__ Scan::TempStorage storage[THREADS / 8];
    Scan(storage[threadIdx.x / 8]).InclusiveSum(in[threadIdx.x], out[threadIdx.x]);
}

__global__ void reduce_block(const int *in, int *out)
{
    using Reduce = library::BlockReduce<double, THREADS>;
    __shared__ Reduce::TempStorage storage;
    const double sum = Reduce(storage).Sum(in[threadIdx.x]);
    if (threadIdx.x == 0)
        *out = sum;
}

__global__ void sort_block(const int *in, int *out)
{
    using Load = library::BlockLoad<int, THREADS, ITEMS, library::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = library::BlockRadixSort<int, THREADS, ITEMS>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
    } storage;
    int keys[ITEMS];
    Load(storage.load).Load(in, keys);
    __syncthreads();
    Sort(storage.sort).SortBlockedToStriped(keys);
    library::StoreDirectStriped<THREADS>(threadIdx.x, out, keys);
}

template <class Algorithm> static void with_storage(Algorithm run)
{
    void *storage = nullptr;
    size_t bytes = 0;
    failures += run(storage, bytes) || cudaMalloc(&storage, bytes) || run(storage, bytes) ||
                cudaFree(storage);
}

int main()
{
    cudaMallocManaged(&input, COUNT * sizeof(int));
    cudaMallocManaged(&output, COUNT * sizeof(int));
    for (unsigned i = 0; i < COUNT; i++)
        input[i] = (i * 2654435761u >> 20) - 2000;

    std::vector<int> expected(THREADS);
    for (int i = 0; i < THREADS; i += 8)
        std::partial_sum(input + i, input + i + 8, &expected[i]);
    scan_groups<<<1, THREADS>>>(input, output);
    check("WarpScan", expected);

    reduce_block<<<1, THREADS>>>(input, output);
    check("BlockReduce", {std::accumulate(input, input + THREADS, 0)});

    expected.assign(input, input + TILE);
    std::sort(expected.begin(), expected.end());
    sort_block<<<1, THREADS>>>(input, output);
    check("BlockRadixSort", expected);

    // Each block waits for the sums of those before it.
    expected.resize(COUNT);
    std::exclusive_scan(input, input + COUNT, expected.begin(), 0);
    with_storage([](void *storage, size_t &bytes) {
        return library::DeviceScan::ExclusiveSum(storage, bytes, input, output, int(COUNT));
    });
    check("DeviceScan", expected);

    // It reads vectors into a local array of numbers.
    expected.assign(10, 0);
    for (int i = 0; i < COUNT; i++)
        expected[(input[i] + 2000) / 500]++;
    with_storage([](void *storage, size_t &bytes) {
        return library::DeviceHistogram::HistogramEven(storage, bytes, input, output, 11, -2000,
                                                       3000, int(COUNT));
    });
    check("DeviceHistogram", expected);
    return failures;
}

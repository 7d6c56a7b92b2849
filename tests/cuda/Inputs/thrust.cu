// Thrust's algorithms on a device give what the standard library's give on the host.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>
#include <vector>

// Enough for several blocks of each algorithm, and no multiple of any block's share.
enum { COUNT = 20011 };
static int failures;

static void check(const char *name, bool holds)
{
    if (!holds)
        printf("%s differs\n", name);
    failures += !holds;
}

static bool same(const thrust::device_vector<int> &on_device, const std::vector<int> &expected)
{
    std::vector<int> got(on_device.size());
    thrust::copy(on_device.begin(), on_device.end(), got.begin());
    return got == expected;
}

struct IsOdd {
    __host__ __device__ bool operator()(int x) const
    {
        return x & 1;
    }
};

int main()
{
    std::vector<int> host(COUNT);
    for (unsigned i = 0; i < COUNT; i++)
        host[i] = i * 2654435761u >> 20;
    thrust::device_vector<int> device = host;

    const int shift = 1000;
    thrust::transform(device.begin(), device.end(), device.begin(),
                      [=] __device__(int x) { return x - shift; });
    for (int &x : host)
        x -= shift;
    check("transform", same(device, host));

    check("reduce", thrust::reduce(device.begin(), device.end()) ==
                        std::accumulate(host.begin(), host.end(), 0));

    thrust::device_vector<int> results(COUNT);
    std::vector<int> expected(COUNT);
    thrust::inclusive_scan(device.begin(), device.end(), results.begin());
    std::partial_sum(host.begin(), host.end(), expected.begin());
    check("inclusive_scan", same(results, expected));

    results.erase(thrust::copy_if(device.begin(), device.end(), results.begin(), IsOdd()),
                  results.end());
    expected.erase(std::copy_if(host.begin(), host.end(), expected.begin(), IsOdd()),
                   expected.end());
    check("copy_if", same(results, expected));

    thrust::sort(device.begin(), device.end());
    std::sort(host.begin(), host.end());
    check("sort", same(device, host));

    device.erase(thrust::unique(device.begin(), device.end()), device.end());
    host.erase(std::unique(host.begin(), host.end()), host.end());
    check("unique", same(device, host));

    thrust::sort(device.begin(), device.end(), [] __device__(int a, int b) { return a > b; });
    std::reverse(host.begin(), host.end());
    check("sort with a lambda", same(device, host));
    check("an element", device[7] == host[7]);
    return failures;
}

// __managed__ variables, and new and delete in kernels. It also builds with nvcc -rdc=true.
#include <cstdio>

#define CHECK(condition) (failures += !(condition) && printf("line %d fails\n", __LINE__))
static int failures;

// storage_other.cu
extern __managed__ int total;
void add_elsewhere(int amount);

struct Point {
    float x, y;
};
__device__ __managed__ Point points[64] = {{1, 2}, {3, 4}};
static __managed__ int left = 10, right = 20;

__global__ void use_managed()
{
    int *sides[] = {&left, &right};
    points[threadIdx.x].y += points[threadIdx.x].x + *sides[threadIdx.x % 2];
    atomicAdd(&total, 1);
}

__global__ void set(int *place, int value)
{
    *place = value;
}

static void try_managed()
{
    CHECK(total == 1000 && points[1].x == 3);
    points[63].x = 5;
    use_managed<<<1, 64>>>();
    add_elsewhere(7);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(total == 1071 && points[0].y == 13 && points[1].y == 27 && points[63].y == 25);

    int copy = 8;
    set<<<1, 1>>>(&left, 30);
    CHECK(cudaMemcpyToSymbol(right, &copy, sizeof copy) == cudaSuccess);
    CHECK(cudaMemcpy(&copy, &left, sizeof copy, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(copy == 30 && right == 8);
    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, &points[3]) == cudaSuccess);
    CHECK(attributes.type == cudaMemoryTypeManaged);
}

struct Node {
    __device__ virtual ~Node()
    {
    }
    __device__ virtual int value() const = 0;
};
struct Run : Node {
    int count, *numbers;
    __device__ explicit Run(int count) : count(count), numbers(new int[count]())
    {
        numbers[count - 1] = count;
    }
    __device__ ~Run() override
    {
        delete[] numbers;
        atomicAdd(&total, 1);
    }
    __device__ int value() const override
    {
        return numbers[0] + numbers[count - 1];
    }
};
__device__ Node *nodes[64];

__global__ void create()
{
    nodes[threadIdx.x] = new Run(threadIdx.x + 2);
}

__global__ void destroy()
{
    atomicAdd(&left, nodes[threadIdx.x]->value());
    delete nodes[threadIdx.x];
}

__global__ void ask_for(size_t bytes)
{
    char *memory = new char[bytes];
    nodes[0] = (Node *)memory;
    right = memory != nullptr;
    delete[] memory;
}

struct alignas(128) Line {
    int first = 3;
};

__global__ void align_lines()
{
    Line *one = new Line, *many = new Line[3];
    right = ((size_t)one | (size_t)many) % alignof(Line) == 0 && one->first + many[2].first == 6;
    delete one;
    delete[] many;
}

static void try_heap()
{
    align_lines<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize() == cudaSuccess && right);
    total = left = 0;
    create<<<1, 64>>>();
    destroy<<<1, 64>>>();
    ask_for<<<1, 1>>>(10 << 20);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(total == 64 && left == 65 * 66 / 2 - 1 && right);
    ask_for<<<1, 1>>>(40 << 20);
    CHECK(cudaDeviceSynchronize() == cudaSuccess && !right);
}

int main()
{
    size_t heap_bytes;
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20) == cudaSuccess);
    CHECK(cudaDeviceGetLimit(&heap_bytes, cudaLimitMallocHeapSize) == cudaSuccess);
    CHECK(heap_bytes == 16 << 20);
    try_managed();
    try_heap();
    return failures;
}

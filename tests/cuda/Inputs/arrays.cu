/* CUDA arrays, their copies, surfaces, typed reads and the errors of all these. arrays.expected is
 * what an NVIDIA GPU printed under nvcc. An argument picks a fault instead. */
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())
#define DO(call) \
    (void)((call) && printf("line %d: %s\n", __LINE__, cudaGetErrorName(cudaGetLastError())))

static const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
static const cudaChannelFormatKind is_float = cudaChannelFormatKindFloat,
                                   is_unsigned = cudaChannelFormatKindUnsigned;
static uint32_t counting[4096], seen[4096], *results;

static void print(const char *what, size_t count)
{
    printf("%s:", what);
    for (size_t i = 0; i < count; i++)
        printf(" %x", seen[i]);
    printf("\n");
}

static void print_results(const char *what, size_t count)
{
    DO(cudaMemcpy(seen, results, 4 * count, down));
    print(what, count);
}

static cudaError_t try_array(cudaChannelFormatDesc format, size_t width, size_t height,
                             size_t depth, unsigned flags = 0)
{
    cudaArray_t array = NULL;
    const cudaError_t error = cudaMalloc3DArray(&array, &format, {width, height, depth}, flags);
    DO(cudaFreeArray(array));
    return error;
}

template <class T> static void describe(const char *name)
{
    const cudaChannelFormatDesc d = cudaCreateChannelDesc<T>();
    printf("%s: %d %d %d %d %d\n", name, d.x, d.y, d.z, d.w, d.f);
}

static void describe(const char *what, cudaArray_t array)
{
    cudaChannelFormatDesc d = {};
    cudaExtent size = {};
    unsigned flags = 0;
    DO(cudaArrayGetInfo(NULL, &size, &flags, array));
    DO(cudaGetChannelDesc(&d, array));
    printf("%s: %zu %zu %zu, flags %u, %d %d %d %d %d\n", what, size.width, size.height, size.depth,
           flags, d.x, d.y, d.z, d.w, d.f);
}

/* Its bytes count up. */
template <class T>
static cudaArray_t make(size_t width, size_t height = 0, size_t depth = 0, unsigned flags = 0)
{
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaMemcpy3DParms copy = {};
    DO(cudaMalloc3DArray(&copy.dstArray, &format, {width, height, depth}, flags));
    copy.extent = {width, height + !height, depth + !depth};
    copy.srcPtr = {counting, width * sizeof(T), width, copy.extent.height};
    copy.kind = up;
    DO(cudaMemcpy3D(&copy));
    return copy.dstArray;
}

static cudaResourceDesc resource_of(cudaArray_t array)
{
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    return resource;
}

static void test_arrays()
{
    describe<char>("char"), describe<uchar2>("uchar2"), describe<short4>("short4");
    describe<unsigned>("unsigned"), describe<float1>("float1"), describe<float3>("float3");
    describe<double>("double"), describe<long>("long");
    const cudaChannelFormatDesc word = cudaCreateChannelDesc<int>();
    SHOW(try_array(cudaCreateChannelDescHalf2(), 4, 4, 0));
    SHOW(try_array({32, 32, 32, 0, is_float}, 4, 4, 0));
    SHOW(try_array({8, 0, 0, 0, is_float}, 4, 4, 0));
    SHOW(try_array({8, 16, 0, 0, is_unsigned}, 4, 4, 0));
    SHOW(try_array({64, 0, 0, 0, is_unsigned}, 4, 4, 0));
    SHOW(try_array({32, 0, 0, 0, cudaChannelFormatKindNone}, 4, 4, 0));
    SHOW(try_array(word, 0, 0, 0));
    SHOW(try_array(word, 0, 4, 0));
    SHOW(try_array(word, 4, 0, 4));
    SHOW(try_array(word, 131072, 0, 0));
    SHOW(try_array(word, 131073, 0, 0));
    SHOW(try_array(word, 1, 65537, 0));
    SHOW(try_array(word, 1, 1, 1 << 20));
    SHOW(try_array(word, 4, 4, 0, cudaArrayLayered));
    SHOW(try_array(word, 4, 4, 2049, cudaArrayLayered));
    SHOW(try_array(word, 4, 5, 6, cudaArrayCubemap));
    SHOW(try_array(word, 4, 4, 12, cudaArrayCubemap));
    SHOW(try_array(word, 4, 4, 13, cudaArrayCubemap | cudaArrayLayered));
    SHOW(try_array(word, 4, 4, 4, cudaArrayTextureGather));
    SHOW(try_array(word, 4, 4, 0, 1 << 20));
    cudaArray_t array, again;
    SHOW(cudaMallocArray(NULL, &word, 4));
    SHOW(cudaMallocArray(&array, NULL, 4));
    SHOW(cudaMallocArray(&array, &word, 4, 4, cudaArrayLayered));
    SHOW(cudaGetChannelDesc((cudaChannelFormatDesc *)seen, NULL));
    describe("1d", make<uchar2>(5));
    describe("layers", make<float>(5, 0, 2, cudaArrayLayered | cudaArraySurfaceLoadStore));
    cudaMipmappedArray_t mipmap;
    SHOW(cudaMallocMipmappedArray(&mipmap, &word, {9, 2, 3}, 99, cudaArrayLayered));
    SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 4));
    SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 3));
    DO(cudaGetMipmappedArrayLevel(&again, mipmap, 3));
    describe(array == again ? "the same level" : "another level", array);
    SHOW(cudaFreeMipmappedArray(mipmap));
    SHOW(cudaFreeMipmappedArray(NULL));
    SHOW(cudaMallocMipmappedArray(&mipmap, &word, {9, 2, 0}, 0));
}

static void test_copies()
{
    cudaArray_t a = make<unsigned>(4, 3), b = make<ushort2>(5, 4), box = make<unsigned>(3, 3, 3);
    const cudaMemcpyKind across = cudaMemcpyDeviceToDevice;
    SHOW(cudaMemcpy2DToArray(a, 4, 1, counting + 100, 16, 8, 2, up));
    SHOW(cudaMemcpy2DFromArray(seen, 16, a, 0, 0, 16, 3, down));
    print("rectangle", 12);
    SHOW(cudaMemcpyToArray(a, 8, 0, counting + 200, 36, up));
    SHOW(cudaMemcpyFromArray(seen, a, 4, 0, 44, down));
    print("run", 11);
    SHOW(cudaMemcpy2DArrayToArray(b, 4, 1, a, 8, 0, 8, 3));
    SHOW(cudaMemcpyArrayToArray(b, 12, 2, a, 4, 0, 24));
    SHOW(cudaMemcpy2DFromArrayAsync(results, 20, b, 0, 0, 20, 4, across, 0));
    print_results("between arrays", 20);
    SHOW(cudaMemcpy2DToArray(a, 4, 0, counting, 16, 16, 1, up));
    SHOW(cudaMemcpy2DToArray(a, 0, 1, counting, 16, 16, 3, up));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, counting, 8, 16, 2, up));
    SHOW(cudaMemcpy2DToArray(a, 2, 0, counting, 16, 4, 1, up));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, counting, 16, 6, 1, up));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, counting, 16, 16, 1, down));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, counting, 16, 0, 0, up));
    SHOW(cudaMemcpy2DToArray(NULL, 0, 0, counting, 16, 16, 1, up));
    SHOW(cudaMemcpyToArray(a, 0, 0, counting, 52, up));
    cudaMemcpy3DParms copy = {};
    copy.srcArray = box, copy.srcPos = {1, 1, 1}, copy.extent = {2, 2, 2};
    copy.dstPtr = {seen, 12, 0, 2}, copy.dstPos = {4, 0, 0}, copy.kind = down;
    memset(seen, 0, sizeof seen);
    SHOW(cudaMemcpy3D(&copy));
    copy.dstPos.x = 1;
    SHOW(cudaMemcpy3D(&copy));
    print("box", 12);
    copy.srcPos.z = 2;
    SHOW(cudaMemcpy3D(&copy));
    copy.srcPos.z = 0, copy.srcPtr = copy.dstPtr;
    SHOW(cudaMemcpy3D(&copy));
    copy.srcPtr = copy.dstPtr = {}, copy.dstPos = {}, copy.kind = across;
    copy.dstArray = make<unsigned char>(9, 9, 9);
    SHOW(cudaMemcpy3D(&copy));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    DO(cudaStreamCreate(&stream));
    DO(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    DO(cudaMemcpy2DToArrayAsync(a, 0, 0, results + 4, 16, 16, 3, across, stream));
    DO(cudaMemcpy2DFromArrayAsync(results, 8, a, 8, 1, 8, 2, across, stream));
    DO(cudaStreamEndCapture(stream, &graph));
    DO(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    DO(cudaGraphLaunch(executable, stream));
    print_results("captured", 4);
}

static cudaError_t try_texture(cudaResourceDesc resource, int filter = 0, int read = 0)
{
    cudaTextureDesc how = {};
    cudaTextureObject_t texture = 0;
    how.filterMode = (cudaTextureFilterMode)filter, how.readMode = (cudaTextureReadMode)read;
    const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, NULL);
    if (!error)
        DO(cudaDestroyTextureObject(texture));
    return error;
}

static cudaResourceDesc linear(size_t offset, size_t bytes)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {(char *)results + offset, cudaCreateChannelDesc<float>(), bytes};
    return resource;
}

static cudaResourceDesc pitched(size_t offset, size_t width, size_t height, size_t pitch)
{
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {(char *)results + offset, cudaCreateChannelDesc<float>(), width, height,
                            pitch};
    return resource;
}

__global__ void read_types(cudaTextureObject_t t, uint32_t *out)
{
    const char2 pair = tex2D<char2>(t, 1, 2);
    const ushort4 gathered = tex2Dgather<ushort4>(t, 1, 1);
    short one;
    tex2D(&one, t, 3, 2);
    out[0] = pair.x, out[1] = pair.y, out[2] = one, out[3] = tex2D<unsigned char>(t, 2, 2);
    out[4] = gathered.x, out[5] = gathered.y, out[6] = gathered.z, out[7] = gathered.w;
    out[8] = tex2D<int4>(t, 1, 2).w;
    out[9] = tex1D<int>(t, 2.5f);
}

static void test_textures()
{
    const cudaResourceDesc words = resource_of(make<int>(4, 4)),
                           floats = resource_of(make<float>(4));
    const cudaResourceDesc shorts = resource_of(make<short2>(20, 4));
    SHOW(try_texture(words, cudaFilterModeLinear));
    SHOW(try_texture(words, 0, cudaReadModeNormalizedFloat));
    SHOW(try_texture(floats, 0, cudaReadModeNormalizedFloat));
    SHOW(try_texture(shorts, cudaFilterModeLinear));
    SHOW(try_texture(resource_of(NULL)));
    SHOW(try_texture(linear(0, 64), cudaFilterModeLinear));
    SHOW(try_texture(linear(4, 64)));
    SHOW(try_texture(linear(16, 64)));
    SHOW(try_texture(linear(0, 0)));
    SHOW(try_texture(linear(0, 6)));
    SHOW(try_texture(linear(0, 1 << 20)));
    SHOW(try_texture(pitched(0, 8, 2, 32)));
    SHOW(try_texture(pitched(32, 8, 2, 32)));
    SHOW(try_texture(pitched(0, 4, 2, 16)));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaResourceDesc resource;
    how.addressMode[1] = cudaAddressModeBorder;
    DO(cudaCreateTextureObject(&texture, &shorts, &how, NULL));
    DO(cudaGetTextureObjectResourceDesc(&resource, texture));
    DO(cudaGetTextureObjectTextureDesc(&how, texture));
    printf("described: %d %d %d %d\n", resource.res.array.array == shorts.res.array.array,
           how.addressMode[0], how.addressMode[1], how.readMode);
    read_types<<<1, 1>>>(texture, results);
    print_results("types", 10);
    cudaSurfaceObject_t surface;
    SHOW(cudaCreateSurfaceObject(&surface, &words));
    resource = linear(0, 64);
    SHOW(cudaCreateSurfaceObject(&surface, &resource));
}

static cudaSurfaceObject_t surface_of(cudaArray_t array)
{
    const cudaResourceDesc resource = resource_of(array);
    cudaSurfaceObject_t surface = 0;
    DO(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

/* Thread i is at column i - 2, in units of T. */
template <class T, cudaSurfaceBoundaryMode mode>
__global__ void read_row(cudaSurfaceObject_t surface, int y, uint32_t *out)
{
    const T value = surf2Dread<T>(surface, ((int)threadIdx.x - 2) * (int)sizeof(T), y, mode);
    out[threadIdx.x] = 0;
    memcpy(out + threadIdx.x, &value, sizeof(T) < 4 ? sizeof(T) : 4);
}

__global__ void write_outside(cudaSurfaceObject_t surface)
{
    surf2Dwrite(0xaaaau, surface, -4, 1, cudaBoundaryModeClamp);
    surf2Dwrite(0xbbbbu, surface, 400, 9, cudaBoundaryModeClamp);
    surf2Dwrite(0xccccu, surface, 20, 0, cudaBoundaryModeZero);
    surf2Dwrite(make_uchar2(0xdd, 0xee), surface, 6, 0);
    surf2Dwrite(make_float2(1, 2), surface, 8, 1);
}

struct Surfaces {
    cudaSurfaceObject_t line, box, lines, planes, cube, cubes;
};

__global__ void write_shapes(Surfaces s)
{
    surf1Dwrite(make_uint4(1, 2, 3, 4), s.line, 16);
    surf3Dwrite(5, s.box, 4, 1, 2);
    surf1DLayeredwrite(6, s.lines, 4, 1);
    surf2DLayeredwrite(7, s.planes, 4, 1, 2);
    surfCubemapwrite(8, s.cube, 4, 1, 5);
    surfCubemapLayeredwrite(9, s.cubes, 4, 1, 11);
}

__global__ void read_shapes(Surfaces s, uint32_t *out)
{
    const int i = threadIdx.x;
    const cudaSurfaceBoundaryMode zero = cudaBoundaryModeZero, clamp = cudaBoundaryModeClamp;
    out += 8 * i;
    out[0] = surf1Dread<uint4>(s.line, 16 * i, zero).z;
    out[1] = surf3Dread<int>(s.box, 4, 1, i, clamp);
    out[2] = surf1DLayeredread<int>(s.lines, 4, i, zero);
    out[3] = surf2DLayeredread<int>(s.planes, 4, 1, i, zero);
    out[4] = surf2DLayeredread<int>(s.planes, 4, 1, i - 1, clamp);
    out[5] = surfCubemapread<int>(s.cube, 4, 1, i + 2);
    surfCubemapLayeredread(out + 6, s.cubes, 4, 1, i + 8);
    out[7] = surf3Dread<int>(s.box, 4, 1, i - 1, zero);
}

static void test_surfaces()
{
    const unsigned flags = cudaArraySurfaceLoadStore, layers = flags | cudaArrayLayered;
    cudaArray_t array = make<unsigned>(5, 3, 0, flags);
    const cudaSurfaceObject_t surface = surface_of(array);
    read_row<int, cudaBoundaryModeClamp><<<1, 9>>>(surface, 7, results);
    print_results("clamp", 9);
    read_row<int, cudaBoundaryModeZero><<<1, 9>>>(surface, 1, results);
    print_results("zero", 9);
    read_row<unsigned char, cudaBoundaryModeClamp><<<1, 24>>>(surface, -1, results);
    print_results("clamp bytes", 24);
    read_row<int2, cudaBoundaryModeClamp><<<1, 7>>>(surface, 1, results);
    print_results("clamp pairs", 7);
    read_row<int2, cudaBoundaryModeZero><<<1, 7>>>(surface, 1, results);
    print_results("zero pairs", 7);
    write_outside<<<1, 1>>>(surface);
    DO(cudaMemcpy2DFromArray(seen, 20, array, 0, 0, 20, 3, down));
    print("written", 15);
    const Surfaces all = {surface_of(make<uint4>(3, 0, 0, flags)),
                          surface_of(make<int>(2, 2, 3, flags)),
                          surface_of(make<int>(2, 0, 3, layers)),
                          surface_of(make<int>(2, 2, 3, layers)),
                          surface_of(make<int>(2, 2, 6, flags | cudaArrayCubemap)),
                          surface_of(make<int>(2, 2, 12, layers | cudaArrayCubemap))};
    write_shapes<<<1, 1>>>(all);
    read_shapes<<<1, 4>>>(all, results);
    print_results("shapes", 32);
    SHOW(cudaDestroySurfaceObject(surface));
}

__global__ void read_at(cudaSurfaceObject_t surface, int x, uint32_t *out)
{
    *out = surf2Dread<int>(surface, x, 0);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof counting; i++)
        ((unsigned char *)counting)[i] = (unsigned char)i;
    DO(cudaMalloc(&results, sizeof seen));
    if (argc > 1) {
        read_at<<<1, 1>>>(surface_of(make<int>(4, 4, 0, cudaArraySurfaceLoadStore)), atoi(argv[1]),
                          results);
        SHOW(cudaDeviceSynchronize());
        return 0;
    }
    test_arrays();
    test_copies();
    test_textures();
    test_surfaces();
}

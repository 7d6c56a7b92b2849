/* Reads textures of every shape, format and mode at many places, and prints a hash of the bits for
 * each. textures.expected is what an NVIDIA GPU's texture unit gave.
 *
 * With a file's name and a count as arguments it writes the texels, places and results there
 * instead, for comparing two devices read by read. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

enum Shape { LINEAR, PITCHED, D1, D2, D3, LAYERS1, LAYERS2, CUBE, CUBES };
enum Format { U8, S8, U16, S16, U32, S32, F16, F32 };
enum Read { PLAIN, LEVEL, GRADIENT, GATHER };
/* ORDINARY floats are of one magnitude, SPREAD ones of many, and ODD ones may be anything. RAMP
 * holds a texel's place. EVEN and UNEVEN give the filter's weights in the slices and levels of one
 * parity. */
enum Texels { ORDINARY, SPREAD, ODD, RAMP, EVEN, UNEVEN };
/* Places lie in and round the texture, or next to where the answer changes, or are extreme. */
enum Places { AROUND, EDGES, EXTREME };

struct Case {
    int shape, width, height, depth, levels = 1, format = F32, channels = 4;
    int as_float = 0, linear = 0, address = cudaAddressModeClamp, normalised = 0;
    int read = PLAIN, between_levels = 0, texels = ORDINARY, places = AROUND, srgb = 0;
    float bias = 0, least = 0, most = 99;
};

struct Place {
    float x, y, z, level, dx[3], dy[3];
    int index;
};

#define CHECK(call)                                                     \
    do {                                                                \
        if (cudaError_t error = (call)) {                               \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(error)); \
            cudaGetLastError();                                         \
            return;                                                     \
        }                                                               \
    } while (0)

template <int shape, int read> __device__ float4 sample(cudaTextureObject_t t, const Place &p)
{
    const float2 dx2 = {p.dx[0], p.dx[1]}, dy2 = {p.dy[0], p.dy[1]};
    const float4 dx4 = {p.dx[0], p.dx[1], p.dx[2], 0}, dy4 = {p.dy[0], p.dy[1], p.dy[2], 0};
#define BY_READ(name, dx, dy, ...)                                \
    (read == PLAIN   ? name<float4>(t, __VA_ARGS__)               \
     : read == LEVEL ? name##Lod<float4>(t, __VA_ARGS__, p.level) \
                     : name##Grad<float4>(t, __VA_ARGS__, dx, dy))
    if (read == GATHER)
        return tex2Dgather<float4>(t, p.x, p.y, 1);
    switch (shape) {
    case LINEAR:
        return tex1Dfetch<float4>(t, p.index);
    case D1:
        return BY_READ(tex1D, p.dx[0], p.dy[0], p.x);
    case D2:
        return BY_READ(tex2D, dx2, dy2, p.x, p.y);
    case D3:
        return BY_READ(tex3D, dx4, dy4, p.x, p.y, p.z);
    case LAYERS1:
        return BY_READ(tex1DLayered, p.dx[0], p.dy[0], p.x, p.index);
    case LAYERS2:
        return BY_READ(tex2DLayered, dx2, dy2, p.x, p.y, p.index);
    case CUBE:
        return read == PLAIN ? texCubemap<float4>(t, p.x, p.y, p.z)
                             : texCubemapLod<float4>(t, p.x, p.y, p.z, p.level);
    default:
        return read == PLAIN ? texCubemapLayered<float4>(t, p.x, p.y, p.z, p.index)
                             : texCubemapLayeredLod<float4>(t, p.x, p.y, p.z, p.index, p.level);
    }
}

template <int shape, int read>
__global__ void run(cudaTextureObject_t texture, const Place *places, float4 *results)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    results[i] = sample<shape, read>(texture, places[i]);
}

typedef void Kernel(cudaTextureObject_t, const Place *, float4 *);
static Kernel *const kernels[][4] = {
    {run<LINEAR, PLAIN>},
    {run<D2, PLAIN>},
    {run<D1, PLAIN>, run<D1, LEVEL>, run<D1, GRADIENT>},
    {run<D2, PLAIN>, run<D2, LEVEL>, run<D2, GRADIENT>, run<D2, GATHER>},
    {run<D3, PLAIN>, run<D3, LEVEL>, run<D3, GRADIENT>},
    {run<LAYERS1, PLAIN>},
    {run<LAYERS2, PLAIN>, run<LAYERS2, LEVEL>},
    {run<CUBE, PLAIN>, run<CUBE, LEVEL>},
    {run<CUBES, PLAIN>}};

static uint64_t state;
static uint32_t random_bits()
{
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(state >> 32);
}

/* Every step is exact but the last, so all compilers agree. */
static float between(double low, double high)
{
    return (float)(low + (high - low) * (random_bits() / 4294967296.0));
}

template <class To, class From> static To bits_as(From from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

static const int channel_bytes[] = {1, 1, 2, 2, 4, 4, 2, 4};

static uint32_t make_channel(const Case &c, int x, int y, int z, int level, int channel)
{
    static const uint32_t odd_floats[] = {0,          0x80000000, 1,          0x807fffff,
                                          0x7f800000, 0xff800000, 0x7fc12345, 0x7f7fffff};
    static const uint32_t odd_halves[] = {0, 0x8000, 1, 0x83ff, 0x7c00, 0xfc00, 0x7e45, 0x7bff};
    const uint32_t bits = random_bits(), pick = random_bits() >> 27;
    const int place[] = {x, y, z, level};
    if (c.texels == RAMP)
        return bits_as<uint32_t>((float)place[channel]);
    if (c.texels >= EVEN)
        return bits_as<uint32_t>(
            (float)((x & 1) + 2 * (y & 1) == channel && ((z ^ level) & 1) == c.texels - EVEN));
    if (c.format == F32)
        return c.texels == ODD && pick < 8 ? odd_floats[pick]
               : c.texels == ORDINARY      ? (bits & 0x7fffff) | 0x3f800000
                                           : (bits & 0x87ffffff) | 0x38000000;
    if (c.format == F16)
        return c.texels == ODD && pick < 8 ? odd_halves[pick]
               : c.texels == ORDINARY      ? (bits & 0x3ff) | 0x3c00
                                           : bits & 0xbfff;
    const uint32_t sign = 1u << (8 * channel_bytes[c.format] - 1);
    return pick == 0 ? sign : pick == 1 ? sign - 1 : pick == 2 ? ~0u : bits;
}

static float make_coordinate(const Case &c, int size)
{
    static const float extremes[] = {0.0f,     -0.0f,     1e-40f,   -1e-40f,   1e-20f, -1e-20f,
                                     1e9f,     -1e9f,     3e38f,    -3e38f,    1.0f,   -1.0f,
                                     70000.3f, -70000.3f, INFINITY, -INFINITY, NAN};
    const int unit = c.normalised ? size : 1;
    if (c.places == EXTREME && random_bits() >> 31)
        return extremes[random_bits() % (sizeof extremes / sizeof *extremes)];
    if (c.places != EDGES) {
        const double reach = random_bits() >> 30 ? 0 : 1.5;
        return between(-reach * size / unit, (1 + reach) * size / unit);
    }
    const int steps = c.linear ? 512 : 1;
    const int step = (int)(random_bits() % (3 * size * steps)) - size * steps;
    const float edge = (float)((double)step / steps / unit);
    const int nudge = (int)(random_bits() % 9) - 4, scale = random_bits() % 4 * 2;
    return step ? bits_as<float>(bits_as<int>(edge) + nudge * (1 << scale)) : nudge * 1e-8f;
}

static Place make_place(const Case &c)
{
    Place p;
    const int sizes[] = {c.width, c.height ? c.height : 1, c.depth ? c.depth : 1};
    float *const axes[] = {&p.x, &p.y, &p.z};
    for (int i = 0; i < 3; i++)
        *axes[i] = c.shape < CUBE      ? make_coordinate(c, sizes[i])
                   : c.places == EDGES ? (float)((int)(random_bits() % 9) - 4)
                                       : between(-2, 2);
    p.level = c.places == EDGES ? (float)((int)(random_bits() % 4096) - 512) / 1024
                                : between(-1, c.levels + 1);
    const double reach = 1.0 / (1 << random_bits() % 6);
    for (int i = 0; i < 3; i++) {
        p.dx[i] = between(-reach, reach);
        p.dy[i] = between(-reach, reach);
        if (c.places == EDGES) /* along one axis */
            p.dx[i] *= i == 0, p.dy[i] = 0;
    }
    const int count = c.shape == LINEAR ? c.width : c.shape == CUBES ? c.depth / 6 : c.depth;
    p.index = (int)(random_bits() % (count + 4)) - 2;
    if (c.places == EXTREME)
        p.index += (int)(random_bits() % 3 << 16);
    return p;
}

static FILE *dump;
static int place_count = 256;

static void record(const void *bytes, size_t size)
{
    if (dump && (!fwrite(&size, sizeof size, 1, dump) || fwrite(bytes, 1, size, dump) != size))
        exit(1);
}

static std::vector<char> make_level(const Case &c, int level, cudaExtent &size)
{
    const auto shrunk = [=](int full) { return (size_t)(full >> level ? full >> level : 1); };
    size = {shrunk(c.width), shrunk(c.height), c.shape >= LAYERS1 ? c.depth : shrunk(c.depth)};
    std::vector<char> texels;
    for (size_t i = 0; i < size.width * size.height * size.depth * c.channels; i++) {
        const size_t texel = i / c.channels, row = texel / size.width;
        const uint32_t bits = make_channel(c, texel % size.width, row % size.height,
                                           row / size.height, level, i % c.channels);
        texels.insert(texels.end(), (char *)&bits, (char *)&bits + channel_bytes[c.format]);
    }
    return texels;
}

static void test(const char *group, const Case &c)
{
    static const char *const shapes[] = {"linear",    "pitched",   "1d",   "2d",   "3d",
                                         "1d-layers", "2d-layers", "cube", "cubes"};
    static const char *const formats[] = {"u8", "s8", "u16", "s16", "u32", "s32", "f16", "f32"};
    static const char *const modes[] = {"wrap", "clamp", "mirror", "border"};
    static int number;
    printf("%s %d %s %sx%d %s %s: ", group, number, shapes[c.shape], formats[c.format], c.channels,
           c.linear ? "linear" : "point", modes[c.address]);
    state = ++number;
    const int bits = 8 * channel_bytes[c.format];
    const cudaChannelFormatDesc format = cudaCreateChannelDesc(
        bits, c.channels > 1 ? bits : 0, c.channels > 2 ? bits : 0, c.channels > 2 ? bits : 0,
        c.format >= F16 ? cudaChannelFormatKindFloat
        : c.format & 1  ? cudaChannelFormatKindSigned
                        : cudaChannelFormatKindUnsigned);
    const unsigned flags = (c.shape >= LAYERS1 && c.shape != CUBE ? cudaArrayLayered : 0) |
                           (c.shape >= CUBE ? cudaArrayCubemap : 0) |
                           (c.read == GATHER ? cudaArrayTextureGather : 0);
    const cudaExtent extent = make_cudaExtent(c.width, c.height, c.depth);
    const size_t texel_bytes = c.channels * bits / 8;
    cudaResourceDesc resource = {};
    cudaMipmappedArray_t mipmap = NULL;
    cudaArray_t array = NULL;
    void *memory = NULL;
    size_t pitch = 0;
    if (c.shape <= PITCHED)
        CHECK(cudaMallocPitch(&memory, &pitch, c.width * texel_bytes, c.height + 1));
    else if (c.levels > 1)
        CHECK(cudaMallocMipmappedArray(&mipmap, &format, extent, c.levels, flags));
    else
        CHECK(cudaMalloc3DArray(&array, &format, extent, flags));
    std::vector<char> all;
    for (int level = 0; level < c.levels; level++) {
        cudaMemcpy3DParms copy = {};
        std::vector<char> texels = make_level(c, level, copy.extent);
        const size_t row_bytes = copy.extent.width * texel_bytes;
        all.insert(all.end(), texels.begin(), texels.end());
        copy.srcPtr = make_cudaPitchedPtr(texels.data(), row_bytes, 0, copy.extent.height);
        copy.kind = cudaMemcpyHostToDevice;
        if (mipmap)
            CHECK(cudaGetMipmappedArrayLevel(&array, mipmap, level));
        copy.dstArray = array;
        if (array)
            CHECK(cudaMemcpy3D(&copy));
        else
            CHECK(cudaMemcpy2D(memory, pitch, texels.data(), row_bytes, row_bytes,
                               copy.extent.height, copy.kind));
    }
    if (c.shape == LINEAR) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {memory, format, c.width * texel_bytes};
    } else if (c.shape == PITCHED) {
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {memory, format, (size_t)c.width, (size_t)c.height, pitch};
    } else if (mipmap) {
        resource.resType = cudaResourceTypeMipmappedArray;
        resource.res.mipmap.mipmap = mipmap;
    } else {
        resource.res.array.array = array;
    }

    cudaTextureDesc how = {};
    for (int i = 0; i < 3; i++)
        how.addressMode[i] = (cudaTextureAddressMode)c.address;
    how.filterMode = (cudaTextureFilterMode)c.linear;
    how.readMode = (cudaTextureReadMode)c.as_float;
    how.normalizedCoords = c.normalised;
    how.sRGB = c.srgb;
    how.mipmapFilterMode = (cudaTextureFilterMode)c.between_levels;
    how.mipmapLevelBias = c.bias;
    how.minMipmapLevelClamp = c.least;
    how.maxMipmapLevelClamp = c.most;
    const float border[] = {0.3f, -0.7f, 300.123f, 0.5f};
    if (c.texels < RAMP)
        memcpy(how.borderColor, border, sizeof border);
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, NULL));

    static Place *device_places;
    static float4 *device_results;
    std::vector<Place> places(place_count);
    std::vector<uint32_t> results(4 * place_count);
    for (Place &place : places)
        place = make_place(c);
    if (!device_places) {
        CHECK(cudaMalloc(&device_places, place_count * sizeof(Place)));
        CHECK(cudaMalloc(&device_results, place_count * sizeof(float4)));
    }
    CHECK(cudaMemcpy(device_places, places.data(), place_count * sizeof(Place), cudaMemcpyDefault));
    kernels[c.shape][c.read]<<<place_count / 64, 64>>>(texture, device_places, device_results);
    CHECK(cudaMemcpy(results.data(), device_results, 4 * results.size(), cudaMemcpyDefault));
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(mipmap  ? cudaFreeMipmappedArray(mipmap)
          : array ? cudaFreeArray(array)
                  : cudaFree(memory));

    record(&number, sizeof number);
    record(&c, sizeof c);
    record(all.data(), all.size());
    record(places.data(), place_count * sizeof(Place));
    record(results.data(), 4 * results.size());
    uint32_t hash = 0;
    for (uint32_t word : results)
        hash = ((hash << 5 | hash >> 27) ^ word) * 0x9e3779b1;
    printf("%08x\n", hash);
}

/* Runs what follows with each value from `first` to `last` in that member of `c`. */
#define EACH_VALUE(member, first, last) for (c.member = (first); c.member <= (last); c.member++)

static Case of_shape(int shape)
{
    static const int sizes[][3] = {{100, 0, 0}, {13, 7, 0}, {37, 0, 0}, {13, 7, 0}, {7, 6, 5},
                                   {11, 0, 3},  {9, 6, 3},  {6, 6, 6},  {5, 5, 18}};
    Case c;
    c.shape = shape, c.width = sizes[shape][0], c.height = sizes[shape][1];
    c.depth = sizes[shape][2];
    return c;
}

static void test_formats()
{
    for (int shape : {LINEAR, D2}) {
        Case c = of_shape(shape);
        c.texels = ODD, c.address = cudaAddressModeBorder;
        EACH_VALUE(format, U8, F32)
            EACH_VALUE(as_float, 0, c.format <= S16)
                for (int channels : {1, 2, 4})
                    c.channels = channels, test("format", c);
    }
    for (int shape : {D1, D2, D3}) {
        Case c = of_shape(shape);
        c.linear = 1;
        for (int format : {U8, S8, U16, S16, F16, F32})
            EACH_VALUE(texels, ORDINARY, format >= F16 ? ODD : ORDINARY)
                c.format = format, c.as_float = format <= S16, test("filter", c);
    }
    Case c = of_shape(D2);
    c.address = cudaAddressModeBorder, c.linear = 1, c.channels = 2;
    for (int format : {U8, S8, U16, S16, F16, F32})
        c.format = format, c.as_float = format <= S16, test("border", c);
    c = of_shape(D2);
    c.format = U8, c.as_float = c.srgb = 1, c.width = c.height = 32;
    EACH_VALUE(linear, 0, 1)
        test("srgb", c);
}

static void test_places()
{
    for (int width : {37, 64, 3001}) {
        Case c = of_shape(D1);
        c.width = width, c.texels = RAMP, c.channels = 1;
        EACH_VALUE(linear, 0, 1)
            EACH_VALUE(normalised, 0, 1)
                EACH_VALUE(address, 0, 3)
                    EACH_VALUE(places, width == 37 ? AROUND : EDGES, width == 37 ? EXTREME : EDGES)
                        test("place", c);
    }
    for (int shape = PITCHED; shape <= CUBES; shape++) {
        Case c = of_shape(shape);
        c.texels = RAMP, c.normalised = 1;
        EACH_VALUE(linear, 0, 1)
            EACH_VALUE(address, 0, 3)
                test("shape", c);
        c.address = cudaAddressModeClamp, c.normalised = 0;
        EACH_VALUE(linear, 0, 1)
            EACH_VALUE(places, EDGES, EXTREME)
                test("shape", c);
    }
    for (int shape : {D2, D3}) {
        Case c = of_shape(shape);
        c.linear = 1;
        EACH_VALUE(texels, EVEN, shape == D3 ? UNEVEN : EVEN)
            EACH_VALUE(places, AROUND, EDGES)
                for (int address : {cudaAddressModeClamp, cudaAddressModeBorder})
                    c.address = address, test("weights", c);
    }
    Case c = of_shape(D2);
    c.read = GATHER;
    EACH_VALUE(normalised, 0, 1)
        EACH_VALUE(address, 0, 3)
            EACH_VALUE(linear, 0, 1)
                c.places = c.linear ? EDGES : AROUND, test("gather", c);
    c = of_shape(D2), c.read = GATHER;
    for (int format : {U8, S16, F16})
        EACH_VALUE(as_float, 0, format != F16)
            for (int channels : {1, 2})
                c.format = format, c.channels = channels, test("gather", c);
}

static void test_levels()
{
    for (int shape : {D1, D2, D3, LAYERS2, CUBE}) {
        Case c = of_shape(shape);
        c.levels = 3, c.normalised = 1, c.read = LEVEL, c.texels = RAMP;
        EACH_VALUE(linear, 0, 1)
            EACH_VALUE(between_levels, 0, 1)
                EACH_VALUE(places, AROUND, EDGES)
                    test("level", c);
    }
    Case c = of_shape(D2);
    c.width = 32, c.height = 20, c.levels = 6, c.read = LEVEL, c.linear = c.between_levels = 1;
    EACH_VALUE(normalised, 0, 1)
        for (int texels : {ORDINARY, SPREAD, EVEN, UNEVEN})
            c.texels = texels, test("level", c);
    c.normalised = 1, c.texels = ORDINARY, c.format = U8, c.as_float = 1;
    test("level", c);
    c.format = F32, c.as_float = 0, c.texels = RAMP, c.bias = 0.7f;
    EACH_VALUE(between_levels, 0, 1)
        EACH_VALUE(read, PLAIN, LEVEL)
            for (float least : {0.0f, 1.3f})
                c.least = least, c.most = 3.6f, test("bias", c);
    for (int shape : {D1, D2, D3}) {
        c = of_shape(shape);
        c.width = 32, c.levels = 6, c.read = GRADIENT, c.texels = RAMP;
        c.normalised = c.linear = c.between_levels = 1;
        EACH_VALUE(places, AROUND, EDGES)
            test("gradient", c);
    }
}

int main(int argc, char **argv)
{
    if (argc == 3)
        dump = fopen(argv[1], "wb"), place_count = atoi(argv[2]);
    test_formats();
    test_places();
    test_levels();
    return dump && fclose(dump);
}

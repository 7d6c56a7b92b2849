/* A part of mma.h: the types, and which lane has which element. CUDA does not document the places,
 * but programs count on them, so they are those that a test recorded on an NVIDIA GPU. */

namespace nvcuda
{
namespace wmma
{
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision
{
struct tf32;
}
} // namespace wmma
} // namespace nvcuda

namespace __warpc
{

enum : unsigned { tf32_bits = ~0x1fffU };

/* `arch` is the first chip that has the type, and `depth` is K, or 0 if the type is no factor. */
template <class Type> struct matrix_type;
#define WARPC_MATRIX_TYPE_(Type, Stored, Sum, first_arch, k, text) \
    template <> struct matrix_type<Type> {                         \
        typedef Stored stored;                                     \
        typedef Sum sum;                                           \
        enum { arch = first_arch, depth = k };                     \
        static constexpr const char *name()                        \
        {                                                          \
            return text;                                           \
        }                                                          \
    };
WARPC_MATRIX_TYPE_(__half, __half, float, 70, 16, ".f16")
WARPC_MATRIX_TYPE_(__nv_bfloat16, __nv_bfloat16, float, 80, 16, ".bf16")
WARPC_MATRIX_TYPE_(nvcuda::wmma::precision::tf32, float, float, 80, 8, ".tf32")
WARPC_MATRIX_TYPE_(double, double, double, 80, 4, ".f64")
WARPC_MATRIX_TYPE_(signed char, signed char, int, 72, 16, ".s8")
WARPC_MATRIX_TYPE_(unsigned char, unsigned char, int, 72, 16, ".u8")
WARPC_MATRIX_TYPE_(float, float, float, 70, 0, ".f32")
WARPC_MATRIX_TYPE_(int, int, int, 72, 0, ".s32")
#undef WARPC_MATRIX_TYPE_

template <class Factor, class Sum> constexpr bool may_sum()
{
    return __is_same(Sum, typename matrix_type<Factor>::sum) ||
           (__is_same(Factor, __half) && __is_same(Sum, __half));
}

constexpr bool is_matrix_shape(int m, int n, int k)
{
    return k == 4 ? m == 8 && n == 8
                  : (m == 16 && n == 16 && (k == 8 || k == 16)) ||
                        (k == 16 && m * n == 256 && (m == 8 || n == 8));
}

} // namespace __warpc

namespace nvcuda
{
namespace wmma
{

/* A product is the left factor times the right one, which are A and B. For 8 by 32 they change
 * places, and the result is transposed. Four lanes in a row share a line of a factor, which runs
 * along k, or a row of the result. Eight such lines are a tile. */
template <class Use, int M, int N, int K, class Type, class Layout = void> struct fragment {
    typedef Type __type;
    typedef __warpc::matrix_type<Type> __traits;
    typedef Type element_type;
    typedef typename __traits::stored storage_element_type;

    static constexpr int __m = M, __n = N, __k = K;
    static constexpr bool __is_a = __is_same(Use, matrix_a), __is_b = __is_same(Use, matrix_b);
    static constexpr bool __is_sum = __is_same(Use, accumulator), __is_turned = M < N;
    static constexpr bool __is_left = __is_a != __is_turned;
    static constexpr bool __is_row_major = __is_same(Layout, row_major);
    static constexpr int __tiles = (__is_a ? M : N) / 8, __depth = K / 4;
    /* Of a factor: the elements in a word, and the words that a lane has of a line. */
    static constexpr int __run = (3 + sizeof(storage_element_type)) / sizeof(storage_element_type);
    static constexpr int __runs = __is_sum ? 1 : __depth / __run;
    static constexpr int __distinct = __is_sum ? M * N / 32 : __tiles * __depth;
    static constexpr int __arch = K < 16 ? 80 : __traits::arch;

    static_assert(__warpc::is_matrix_shape(M, N, K) &&
                      (__is_sum ? __is_same(Type, typename __traits::sum) || __is_same(Type, __half)
                                : __traits::depth == K),
                  "wmma has no fragment of this shape and type");
    static_assert(__is_sum ? __is_same(Layout, void)
                           : __is_same(Layout, row_major) || __is_same(Layout, col_major),
                  "a factor has a layout, and an accumulator has none");

    /* Factors of halves repeat their elements. */
    enum {
        num_elements = !__is_sum && __is_same(Type, __half) ? 16 : __distinct,
        num_storage_elements = num_elements
    };
    alignas(sizeof(storage_element_type) < 4
                ? 4
                : sizeof(storage_element_type)) storage_element_type x[num_elements];

    /* The index of a lane's element number `step` along a line of a factor. */
    static constexpr int __index(int tile, int step)
    {
        return (step % __run) +
               (__run * (__is_left ? (tile % 2) + (2 * ((step / __run) + (tile / 2 * __runs)))
                                   : (step / __run) + (tile * __runs)));
    }

    /* And its k, where `quarter` is the lane's place among the four. */
    static constexpr unsigned __k_of(int step, unsigned quarter)
    {
        return (step % __run) + (__run * (quarter + (4 * (step / __run))));
    }

    /* The tiles of the two factors that an element of the result comes from. */
    static constexpr int __left_tile(int index)
    {
        return M == N ? index / 2 % 2 : index / 2;
    }

    static constexpr int __right_tile(int index)
    {
        return M == N ? index / 4 : 0;
    }
};

} // namespace wmma
} // namespace nvcuda

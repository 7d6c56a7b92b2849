/* A part of mma.h: the operations as plain accesses and shuffles. */

namespace __warpc
{

template <class Type, class Stored>
WARPC_ON_DEVICE_ typename matrix_type<Type>::sum widen(const Stored &x)
{
    return x;
}

template <class Type> WARPC_ON_DEVICE_ float widen(const __half &x)
{
    return x.__value();
}

template <class Type> WARPC_ON_DEVICE_ float widen(const __nv_bfloat16 &x)
{
    return x.__value();
}

template <class Type> WARPC_ON_DEVICE_ float widen(const float &x)
{
    const unsigned kept = __is_same(Type, float) ? ~0U : tf32_bits;
    return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, x) & kept);
}

template <class Sum> WARPC_ON_DEVICE_ void narrow_to(Sum &to, Sum x)
{
    to = x;
}

WARPC_ON_DEVICE_ void narrow_to(__half &to, float x)
{
    to = __float2half(x);
}

template <class Sum> WARPC_ON_DEVICE_ Sum plus_product(Sum sum, Sum a, Sum b)
{
    return sum + (a * b);
}

WARPC_ON_DEVICE_ double plus_product(double sum, double a, double b)
{
    return __builtin_fma(a, b, sum);
}

/* Integers get the addend last, since only the whole sum saturates. */
template <class Sum> WARPC_ON_DEVICE_ Sum finish_sum(Sum sum, Sum, bool)
{
    return sum;
}

WARPC_ON_DEVICE_ int finish_sum(int sum, int addend, bool saturates)
{
    return saturates ? __builtin_elementwise_add_sat(sum, addend) : (int)((unsigned)sum + addend);
}

/* Where an element of an accumulator lies in memory. */
template <bool IsRowMajor, class Fragment>
WARPC_ON_DEVICE_ unsigned long place_of_sum(int index, unsigned stride)
{
    const unsigned lane = __warpc_lane_id(), left = (8 * Fragment::__left_tile(index)) + (lane / 4);
    const unsigned right = (8 * Fragment::__right_tile(index)) + (lane % 4 * 2) + (index % 2);
    return IsRowMajor != Fragment::__is_turned ? (left * stride) + right : (right * stride) + left;
}

template <bool IsRowMajor, class Fragment, class Stored>
WARPC_ON_DEVICE_ void load_factor(Fragment &to, const Stored *from, unsigned stride)
{
    const unsigned lane = __warpc_lane_id();
    const bool is_along_k = IsRowMajor == Fragment::__is_a;
    const int run = is_along_k ? Fragment::__run : 1;
#pragma unroll
    for (int i = 0; i < Fragment::__distinct; i += run) {
        const int tile = i / Fragment::__depth, step = i % Fragment::__depth;
        const unsigned line = (8 * tile) + (lane / 4), k = Fragment::__k_of(step, lane % 4);
        __builtin_memcpy((void *)&to.x[Fragment::__index(tile, step)],
                         from + (is_along_k ? (line * stride) + k : (k * stride) + line),
                         run * sizeof *from);
    }
#pragma unroll
    for (int i = Fragment::__distinct; i < Fragment::num_elements; i++)
        to.x[i] = to.x[i % Fragment::__distinct];
}

/* The warp acts as one, so what any lane did before is done, and what any does next comes after.
 * For a factor, the product's shuffles see to the latter. */
template <bool IsRowMajor, class Fragment, class Stored>
WARPC_ON_DEVICE_ void load_by_lanes(Fragment &to, const Stored *from, unsigned stride)
{
    __warpc_warp_barrier();
    if (!Fragment::__is_sum)
        return load_factor<IsRowMajor>(to, from, stride);
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; i++)
        to.x[i] = from[place_of_sum<IsRowMajor, Fragment>(i, stride)];
    __warpc_warp_barrier();
}

template <bool IsRowMajor, class Fragment, class Stored>
WARPC_ON_DEVICE_ void store_by_lanes(Stored *to, const Fragment &from, unsigned stride)
{
    __warpc_warp_barrier();
#pragma unroll
    for (int i = 0; i < Fragment::num_elements; i++)
        to[place_of_sum<IsRowMajor, Fragment>(i, stride)] = from.x[i];
    __warpc_warp_barrier();
}

/* A lane's share of a factor, in the type of the sums. */
template <class Fragment> struct widened_factor {
    typename Fragment::__traits::sum values[Fragment::__tiles][Fragment::__depth];

    __device__ WARPC_INLINE_ widened_factor(const Fragment &from)
    {
#pragma unroll
        for (int i = 0; i < Fragment::__distinct; i++) {
            const int tile = i / Fragment::__depth, step = i % Fragment::__depth;
            values[tile][step] =
                widen<typename Fragment::__type>(from.x[Fragment::__index(tile, step)]);
        }
    }

    /* Moves each line's next value to the front, as an index that varies would need memory. */
    __device__ WARPC_INLINE_ void advance()
    {
#pragma unroll
        for (int i = 0; i < Fragment::__distinct; i++) {
            const int tile = i / Fragment::__depth, step = i % Fragment::__depth;
            if (step)
                values[tile][step - 1] = values[tile][step];
        }
    }
};

/* An inner trip takes a value from one of the four lanes that share each line. Both loops stay
 * loops, since kernels have dozens of products and the time to compile grows faster than the code.
 */
template <class Result, class Sum, class Left, class Right>
WARPC_ON_DEVICE_ void add_products(Sum *sums, const Left &left_fragment,
                                   const Right &right_fragment)
{
    widened_factor<Left> left = left_fragment;
    widened_factor<Right> right = right_fragment;
    const unsigned lane = __warpc_lane_id();
#pragma nounroll
    for (int step = 0; step < Left::__depth; step++, left.advance(), right.advance()) {
#pragma nounroll
        for (unsigned quarter = 0; quarter < 4; quarter++) {
            Sum rows[Left::__tiles], columns[2 * Right::__tiles];
#pragma unroll
            for (int i = 0; i < Left::__tiles; i++)
                rows[i] = from_lane(~0U, left.values[i][0], (lane & ~3U) + quarter);
#pragma unroll
            for (int i = 0; i < 2 * Right::__tiles; i++)
                columns[i] =
                    from_lane(~0U, right.values[i / 2][0], (lane % 4 * 8) + (i % 2 * 4) + quarter);
#pragma unroll
            for (int i = 0; i < Result::num_elements; i++)
                sums[i] = plus_product(sums[i], rows[Result::__left_tile(i)],
                                       columns[(2 * Result::__right_tile(i)) + (i % 2)]);
        }
    }
}

template <class A, class B> WARPC_ON_DEVICE_ const A &pick(std::true_type, const A &a, const B &)
{
    return a;
}

template <class A, class B> WARPC_ON_DEVICE_ const B &pick(std::false_type, const A &, const B &b)
{
    return b;
}

template <class D, class A, class B, class C>
WARPC_ON_DEVICE_ void multiply_with_shuffles(D &d, const A &a, const B &b, const C &c,
                                             bool saturates)
{
    typedef typename A::__traits::sum Sum;
    Sum sums[D::num_elements];
#pragma unroll
    for (int i = 0; i < D::num_elements; i++)
        sums[i] = __is_same(Sum, int) ? 0 : widen<typename C::__type>(c.x[i]);
    add_products<D>(sums, pick(std::integral_constant<bool, A::__is_left>(), a, b),
                    pick(std::integral_constant<bool, B::__is_left>(), a, b));
#pragma unroll
    for (int i = 0; i < D::num_elements; i++)
        narrow_to(d.x[i], finish_sum(sums[i], widen<typename C::__type>(c.x[i]), saturates));
}

} // namespace __warpc

/* CUDA's vector types, with the operators that HIP gives them. An operand may be a number, which
 * stands for every element. They are templates, so a program's own operators are preferred. */
#ifndef WARPC_HIP_VECTOR_TYPES_H
#define WARPC_HIP_VECTOR_TYPES_H

#include "../vector_functions.h"

#ifdef __cplusplus

#include <type_traits>

namespace __warpc
{

template <class Vector> struct vector_traits {
};
template <class Element, unsigned count> struct vector_of;

#define WARPC_TRAITS_(Vector, Element)                                                            \
    template <> struct vector_traits<Vector> {                                                    \
        typedef Vector vector;                                                                    \
        typedef Element element;                                                                  \
        static constexpr int count = sizeof(Vector) / sizeof(Element);                            \
        struct elements {                                                                         \
            element at[count];                                                                    \
        };                                                                                        \
    };                                                                                            \
    template <> struct vector_of<Element, vector_traits<Vector>::count> : vector_traits<Vector> { \
    };
#define WARPC_EACH_LENGTH_(name, Element) \
    WARPC_TRAITS_(name##1, Element)       \
    WARPC_TRAITS_(name##2, Element)       \
    WARPC_TRAITS_(name##3, Element)       \
    WARPC_TRAITS_(name##4, Element)
WARPC_EACH_VECTOR_(WARPC_EACH_LENGTH_)
#undef WARPC_EACH_LENGTH_
#undef WARPC_TRAITS_
template <unsigned count> struct vector_of<char, count> : vector_of<signed char, count> {
};

/* Has a vector's traits if two such operands can be combined. */
template <class Left, class Right>
struct operands
    : vector_traits<
          typename std::conditional<std::is_arithmetic<Left>::value, Right,
                                    typename std::conditional<std::is_arithmetic<Right>::value ||
                                                                  std::is_same<Left, Right>::value,
                                                              Left, void>::type>::type> {
};

template <class Traits>
WARPC_ANYWHERE_ typename Traits::element element_of(typename Traits::vector v, int i)
{
    return __builtin_bit_cast(typename Traits::elements, v).at[i];
}

template <class Traits>
WARPC_ANYWHERE_ typename Traits::element element_of(typename Traits::element number, int)
{
    return number;
}

} // namespace __warpc

template <class Element, unsigned count>
using HIP_vector_type = typename __warpc::vector_of<Element, count>::vector;

#define WARPC_ON_OPERANDS_                                                            \
    template <class Left, class Right, class Traits = __warpc::operands<Left, Right>, \
              class Vector = typename Traits::vector>                                 \
    WARPC_ANYWHERE_
#define WARPC_ON_VECTOR_                                                   \
    template <class Vector, class Traits = __warpc::vector_traits<Vector>, \
              class = typename Traits::vector>                             \
    WARPC_ANYWHERE_
#define WARPC_RETURN_ELEMENTS_(value)                     \
    typename Traits::elements result;                     \
    for (int i = 0; i < Traits::count; i++)               \
        result.at[i] = (typename Traits::element)(value); \
    return __builtin_bit_cast(Vector, result)

#define WARPC_BINARY_(symbol)                                                 \
    WARPC_ON_OPERANDS_ Vector operator symbol(const Left &a, const Right &b)  \
    {                                                                         \
        WARPC_RETURN_ELEMENTS_(__warpc::element_of<Traits>(a, i)              \
                                   symbol __warpc::element_of<Traits>(b, i)); \
    }                                                                         \
    WARPC_ON_OPERANDS_ Vector &operator symbol## = (Left & a, const Right &b) \
    {                                                                         \
        return a = operator symbol<Left, Right>(a, b);                        \
    }
/* clang-format off */
WARPC_BINARY_(+) WARPC_BINARY_(-) WARPC_BINARY_(*) WARPC_BINARY_(/) WARPC_BINARY_(%)
WARPC_BINARY_(&) WARPC_BINARY_(|) WARPC_BINARY_(^) WARPC_BINARY_(<<) WARPC_BINARY_(>>)

#define WARPC_UNARY_(symbol)                                              \
    WARPC_ON_VECTOR_ Vector operator symbol(const Vector &v)              \
    {                                                                     \
        WARPC_RETURN_ELEMENTS_(symbol __warpc::element_of<Traits>(v, i)); \
    }
WARPC_UNARY_(-) WARPC_UNARY_(~)

WARPC_ON_OPERANDS_ bool operator==(const Left &a, const Right &b)
/* clang-format on */
{
    bool all_equal = true;
    for (int i = 0; i < Traits::count; i++)
        all_equal &= __warpc::element_of<Traits>(a, i) == __warpc::element_of<Traits>(b, i);
    return all_equal;
}

WARPC_ON_OPERANDS_ bool operator!=(const Left &a, const Right &b)
{
    return !(a == b);
}

#undef WARPC_UNARY_
#undef WARPC_BINARY_
#undef WARPC_RETURN_ELEMENTS_
#undef WARPC_ON_VECTOR_
#undef WARPC_ON_OPERANDS_

#endif

#endif

/* A part of mma.h: PTX's wmma instructions, and the choice between them and the portable form.
 * Every fragment is eight operands, of which an instruction's text names as many as it needs. */

namespace __warpc
{

/* Spaces follow the text, since clang would keep a tail of zeros apart from the rest. */
constexpr char letter_at(unsigned)
{
    return ' ';
}

template <class... Rest> constexpr char letter_at(unsigned i, const char *first, Rest... rest)
{
    return i < __builtin_strlen(first) ? first[i] : letter_at(i - __builtin_strlen(first), rest...);
}

/* The constant text that Form::at() spells. */
template <class Form> struct spelt {
    template <class, unsigned... Indices> struct with {
        WARPC_ON_DEVICE_ const char *text()
        {
            static constexpr char letters[] = {Form::at(Indices)..., 0};
            static_assert(letters[sizeof letters - 2] == ' ', "the instruction is too long");
            return letters;
        }
    };
    typedef __make_integer_seq<with, unsigned, Form::most_letters> type;
};

template <class Fragment> struct matrix_registers {
    static constexpr bool is_wide = sizeof(typename Fragment::storage_element_type) == 8;
    typedef typename std::conditional<is_wide, unsigned long, unsigned>::type word;
    static constexpr int count = sizeof(Fragment) / sizeof(word);
    word words[8];

    __device__ WARPC_INLINE_ matrix_registers() : words()
    {
    }

    __device__ WARPC_INLINE_ matrix_registers(const Fragment &from) : words()
    {
        __builtin_memcpy(words, from.x, sizeof from);
    }

    __device__ WARPC_INLINE_ void unpack(Fragment &to) const
    {
        __builtin_memcpy((void *)to.x, words, sizeof to);
    }

#define WARPC_LIST_(a, b, c, d, e, f, g, h)             \
    (count == 1   ? "{%" #a "}"                         \
     : count == 2 ? "{%" #a ",%" #b "}"                 \
     : count == 4 ? "{%" #a ",%" #b ",%" #c ",%" #d "}" \
                  : "{%" #a ",%" #b ",%" #c ",%" #d ",%" #e ",%" #f ",%" #g ",%" #h "}")
    /* For the instruction's fragment of this number. */
    static constexpr const char *list(int number)
    {
        return number == 0   ? WARPC_LIST_(0, 1, 2, 3, 4, 5, 6, 7)
               : number == 1 ? WARPC_LIST_(8, 9, 10, 11, 12, 13, 14, 15)
               : number == 2 ? WARPC_LIST_(16, 17, 18, 19, 20, 21, 22, 23)
                             : WARPC_LIST_(24, 25, 26, 27, 28, 29, 30, 31);
    }
#undef WARPC_LIST_
};

#define WARPC_WORD_(how, r, i) r.is_wide ? how "l" : how "r", &r.words[i], sizeof r.words[i]
#define WARPC_WORDS_(how, r)                                                    \
    WARPC_WORD_(how, r, 0), WARPC_WORD_(how, r, 1), WARPC_WORD_(how, r, 2),     \
        WARPC_WORD_(how, r, 3), WARPC_WORD_(how, r, 4), WARPC_WORD_(how, r, 5), \
        WARPC_WORD_(how, r, 6), WARPC_WORD_(how, r, 7)

template <class Fragment> constexpr const char *shape_name()
{
    return Fragment::__k == 4    ? ".m8n8k4"
           : Fragment::__k == 8  ? ".m16n16k8"
           : Fragment::__m == 16 ? ".m16n16k16"
           : Fragment::__m == 8  ? ".m8n32k16"
                                 : ".m32n8k16";
}

template <class Fragment, bool IsStore, bool IsRowMajor, bool IsShared> struct transfer_form {
    enum { most_letters = 96 };
    static constexpr char at(unsigned i)
    {
        return letter_at(i,
                         IsStore            ? "wmma.store.d"
                         : Fragment::__is_a ? "wmma.load.a"
                         : Fragment::__is_b ? "wmma.load.b"
                                            : "wmma.load.c",
                         ".sync.aligned", IsRowMajor ? ".row" : ".col", shape_name<Fragment>(),
                         IsShared ? ".shared" : "", Fragment::__traits::name(),
                         IsStore ? " [%8], " : " ", matrix_registers<Fragment>::list(0),
                         IsStore ? ", %9;" : ", [%8], %9;");
    }
};

template <bool IsStore, bool IsRowMajor, bool IsShared, class Fragment>
WARPC_ON_DEVICE_ void transfer(matrix_registers<Fragment> &r, unsigned long address,
                               unsigned stride)
{
    typedef typename spelt<transfer_form<Fragment, IsStore, IsRowMajor, IsShared>>::type Text;
    unsigned short_address = address;
#define WARPC_PLACE_                                                      \
    IsShared ? "<r" : "<l", IsShared ? (void *)&short_address : &address, \
        IsShared ? sizeof short_address : sizeof address, "<r", &stride, sizeof stride
    if (IsStore)
        __warpc_asm(Text::text(), WARPC_WORDS_("<", r), WARPC_PLACE_);
    else
        __warpc_asm(Text::text(), WARPC_WORDS_(">=", r), WARPC_PLACE_);
#undef WARPC_PLACE_
}

/* Only an instruction that names shared memory loads whole tiles from it. The test usually folds.
 */
template <bool IsStore, bool IsRowMajor, class Fragment>
WARPC_ON_DEVICE_ void transfer(matrix_registers<Fragment> &r, const void *pointer, unsigned stride)
{
    if (__isShared(pointer))
        transfer<IsStore, IsRowMajor, true>(r, __cvta_generic_to_shared(pointer), stride);
    else
        transfer<IsStore, IsRowMajor, false>(r, (unsigned long)pointer, stride);
}

template <bool IsRowMajor, class Fragment, class Stored>
WARPC_ON_DEVICE_ void load_fragment(Fragment &to, const Stored *from, unsigned stride)
{
    if (!WARPC_HAS_SM_(Fragment::__arch))
        return load_by_lanes<IsRowMajor>(to, from, stride);
    matrix_registers<Fragment> r;
    transfer<false, IsRowMajor>(r, (const void *)from, stride);
    r.unpack(to);
}

template <bool IsRowMajor, class Fragment, class Stored>
WARPC_ON_DEVICE_ void store_fragment(Stored *to, const Fragment &from, unsigned stride)
{
    if (!WARPC_HAS_SM_(Fragment::__arch))
        return store_by_lanes<IsRowMajor>(to, from, stride);
    matrix_registers<Fragment> r = from;
    transfer<true, IsRowMajor>(r, (const void *)to, stride);
}

template <class D, class A, class B, class C, bool Saturates> struct product_form {
    enum { most_letters = 208 };
    static constexpr bool names_factors = !__is_same(typename A::__type, __half);
    static constexpr char at(unsigned i)
    {
        return letter_at(i, "wmma.mma.sync.aligned", A::__is_row_major ? ".row" : ".col",
                         B::__is_row_major ? ".row" : ".col", shape_name<D>(), D::__traits::name(),
                         names_factors ? A::__traits::name() : "",
                         names_factors ? B::__traits::name() : "", C::__traits::name(),
                         Saturates ? ".satfinite " : " ", matrix_registers<D>::list(0), ",",
                         matrix_registers<A>::list(1), ",", matrix_registers<B>::list(2), ",",
                         matrix_registers<C>::list(3), ";");
    }
};

template <bool Saturates, class D, class A, class B, class C>
WARPC_ON_DEVICE_ void multiply_on_tensor_cores(D &d, const A &a, const B &b, const C &c)
{
    matrix_registers<D> result;
    matrix_registers<A> first = a;
    matrix_registers<B> second = b;
    matrix_registers<C> addend = c;
    __warpc_asm(spelt<product_form<D, A, B, C, Saturates>>::type::text(),
                WARPC_WORDS_(">=", result), WARPC_WORDS_("<", first), WARPC_WORDS_("<", second),
                WARPC_WORDS_("<", addend));
    result.unpack(d);
}

#undef WARPC_WORDS_
#undef WARPC_WORD_

} // namespace __warpc

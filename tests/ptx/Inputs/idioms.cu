// CUDA C++ that needs none of NVIDIA's files. Each idiom is a kernel, whose thread i stores a
// number, and a function of the host's that says what the number should be.
typedef unsigned long long u64;
typedef unsigned u32;

#ifdef __CUDA__
#define DEVICE __attribute__((device))
#define CONSTANT __attribute__((constant))
#define SHARED __attribute__((shared))
#define ON_DEVICE(name)                                                              \
    DEVICE u64 name##_of(u32 i, u64 x);                                              \
    extern "C" __attribute__((global)) void name(void *, u64 *out)                   \
    {                                                                                \
        u32 i = __nvvm_read_ptx_sreg_ctaid_x() * 256 + __nvvm_read_ptx_sreg_tid_x(); \
        out[i] = name##_of(i, scramble(i));                                          \
    }                                                                                \
    DEVICE u64 name##_of(u32 i, u64 x)
#define IDIOM ON_DEVICE
#else
#define DEVICE
#define CONSTANT
#define EXPECTED(name)                    \
    static u64 name##_of(u32 i, u64 x);   \
    extern "C" u64 name(u32 i)            \
    {                                     \
        return name##_of(i, scramble(i)); \
    }                                     \
    static u64 name##_of(u32 i, u64 x)
#define IDIOM EXPECTED
#endif
#define APART DEVICE __attribute__((noinline))
#define BITS(type, value) __builtin_bit_cast(type, value)

DEVICE static u64 scramble(u64 x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15;
    return (x ^ x >> 29) * 0xbf58476d1ce4e5b9 ^ x >> 32;
}

struct Shape {
    int size;
    DEVICE virtual int area() const
    {
        return 0;
    }
};
struct Square : Shape {
    DEVICE int area() const override
    {
        return size * size;
    }
};
struct Named {
    const char *name = "a named shape";
    DEVICE virtual char letter(int i)
    {
        return name[i];
    }
};
struct Line : Named, Shape {
    DEVICE int area() const override
    {
        return name[size % 8];
    }
};
APART int measure(const Shape *shape)
{
    return shape->area();
}

IDIOM(virtual_calls)
{
    Square square;
    Line line;
    square.size = line.size = x % 1000;
    char (Named::*member)(int) = &Named::letter;
    return measure(x & 1024 ? static_cast<Shape *>(&square) : &line) + (line.*member)(i % 13);
}

struct __attribute__((packed)) Packed {
    char tag;
    double value;
    short parts[3];
    int small : 5;
    unsigned wide : 19;
};
APART Packed twist(Packed p, bool negate, signed char step)
{
    p.value = negate ? -p.value : p.value;
    p.parts[p.tag % 3] += step;
    p.small -= step;
    p.wide *= 3;
    return p;
}

IDIOM(structs_by_value)
{
    Packed p = {char(i % 100), double(x), {short(x), 2, 3}, int(x % 16), u32(x >> 45)};
    p = twist(twist(p, x & 1, x >> 8), false, -3);
    return BITS(u64, p.value) + p.parts[0] + p.parts[1] * p.parts[2] + p.small + p.wide;
}

APART __int128 square(__int128 x)
{
    return x * x;
}

IDIOM(wide_integers)
{
    unsigned __int128 product = (unsigned __int128)x * scramble(x);
    product = (product << i % 100) + square((long long)x >> 3) - (product >> i % 128);
    u64 sum;
    long long signed_product;
    bool overflows = __builtin_add_overflow(x, u64(product), &sum);
    overflows ^= __builtin_mul_overflow((long long)x, (long long)(i % 5), &signed_product);
    return u64(product / (x | 1)) ^ u64(product >> 64) ^ (sum + overflows + signed_product);
}

IDIOM(narrow_integers)
{
    signed char a = x;
    unsigned char b = x >> 8;
    short c = x >> 16;
    unsigned short d = x >> 32;
    return u64(a / (b | 1)) + c % (a | 1) + (d >> b % 16) + short(c * d) + (a < b) +
           __builtin_elementwise_add_sat(c, short(d)) +
           __builtin_elementwise_sub_sat(d, (unsigned short)c) + (long long)x / 7 + x % 1000003 +
           int(x) / -5;
}

IDIOM(bits)
{
    return __builtin_rotateleft64(x, i) ^ __builtin_rotateright32(x, i) ^ __builtin_bswap64(x) ^
           (__builtin_bswap16(x) + __builtin_bitreverse32(x) + __builtin_popcountll(x) +
            __builtin_clzll(x | 1) * __builtin_ctz(x | 256) + __builtin_ffsll(x & i) +
            __builtin_parity(x) + __builtin_bitreverse8(x) + (int(x << 7) >> 21));
}

IDIOM(floats)
{
    float f = float(int(x)) / 4096, g = float(x >> 40) + 0.5f;
    double d = double((long long)x) / 3e9;
    f = __builtin_fmaf(__builtin_floorf(f), __builtin_sqrtf(g), __builtin_copysignf(g, f));
    d = __builtin_fmax(__builtin_rint(d), __builtin_round(d / 3)) + __builtin_trunc(d / g);
    return BITS(u32, f) + BITS(u64, d) + (long long)d + u32(g) + __builtin_isinf(f * 1e30f) +
           __builtin_isnan(f / 0 * (i % 2)) + BITS(u32, float(d)) + BITS(u32, __builtin_roundf(g));
}

typedef _Float16 half2 __attribute__((ext_vector_type(2)));

IDIOM(halves)
{
    half2 a = {_Float16(int(x % 200) - 100), _Float16(float(x >> 54) / 7)}, b = a.yx;
    half2 c = a * b;
    c = c - a;
    __bf16 p = float(x >> 44) / 3, q = p * __bf16(1.5f);
    _Float16 quotient = a.x / _Float16(3);
    return u64(BITS(u32, c)) << 32 |
           (BITS(unsigned short, q) + int(quotient) + (a.x < a.y) + int(float(p)));
}

typedef int int4 __attribute__((ext_vector_type(4)));
typedef unsigned char uchar4 __attribute__((ext_vector_type(4)));
typedef short short8 __attribute__((ext_vector_type(8)));
APART int4 rotate(int4 v, uchar4 bytes)
{
    return v.yzwx + __builtin_convertvector(bytes.wzyx + bytes, int4);
}

IDIOM(vectors)
{
    int4 v = rotate(int4{int(x >> 40), int(i), 3, -4}, BITS(uchar4, u32(x)));
    short8 s = BITS(short8, v);
    s = __builtin_elementwise_max(s, s.s76543210) + s;
    return v[i % 4] * 65537ULL + s[x % 8];
}

CONSTANT short primes[] = {2, 3, 5, 7, 11, 13};
DEVICE const char *const words[] = {"zero", "one", "two"};
struct Node {
    const Node *next;
    int value;
};
DEVICE Node last = {nullptr, 1}, nodes[2] = {{&last, -20}, {&last, 300}};
struct __attribute__((packed)) Odd {
    char tag;
    const Node *node;
};
DEVICE Odd odd = {5, &nodes[1]};

IDIOM(tables)
{
    const Node *node = odd.node - (x >> 9) % 2;
    for (u32 step = 0; step < i % 2; step++)
        node = node->next;
    static const double weights[2][3] = {{0.5}, {1.5, 2.5, 3.5}};
    return primes[x % 6] * node->value + words[i % 3][x % 3] + int(weights[i % 2][x % 3] * 2);
}

APART u32 ackermann(u32 m, u32 n)
{
    return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}
template <typename F> APART u64 twice(F f, u64 x)
{
    return f(f(x));
}

IDIOM(control_flow)
{
    u64 sum = twice([&](u64 y) { return y * i + x; }, 3) + ackermann(i % 3, x % 4);
    for (int step = 0; step < 9; step++, x >>= 4) {
        switch (x & 15) {
        case 0:
            sum += 5;
            [[fallthrough]];
        case 1:
            sum *= 3;
            break;
        case 2:
            continue;
        case 3:
            sum ^= x;
            break;
        case 4:
            sum -= i;
            break;
        case 5:
            sum >>= 1;
            break;
        case 6:
            goto done;
        case 7:
            return sum;
        }
        sum++;
    }
done:
    return ~sum;
}

APART double add_all(int count, ...)
{
    __builtin_va_list list;
    __builtin_va_start(list, count);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += i % 2 ? __builtin_va_arg(list, double) : __builtin_va_arg(list, int);
    __builtin_va_end(list);
    return sum;
}

IDIOM(local_arrays)
{
    unsigned char bytes[70] = {1, 2, 3}, copy[70];
    __builtin_memset(bytes + 3, x, i % 60);
    __builtin_memcpy(bytes + i % 50, &x, sizeof x);
    __builtin_memmove(bytes + 1, bytes, x % 69);
    __builtin_memcpy(copy, bytes, sizeof copy);
    for (int a = 1; a < 12; a++)
        for (unsigned char *p = copy + a; p > copy && p[-1] > *p; p--)
            p[-1] ^= *p, *p ^= p[-1], p[-1] ^= *p;
    return copy[i % 70] + 256 * copy[5] + u64(add_all(i % 4, 7, 2.5, int(i)) * 2) + add_all(0);
}

#ifdef __CUDA__
extern SHARED u32 dynamic[];
APART void put(u32 *anywhere, u32 value)
{
    *anywhere = value;
}

ON_DEVICE(block_sums)
{
    SHARED u64 total;
    SHARED int least;
    u32 t = i % 256, own;
    put(dynamic + t, x);
    put(&own, x >> 32);
    if (!t)
        total = least = 0;
    __syncthreads();
    __nvvm_atom_add_gen_ll((long long *)&total, dynamic[255 - t]);
    __scoped_atomic_fetch_min(&least, int(own), __ATOMIC_SEQ_CST, __MEMORY_SCOPE_WRKGRP);
    u32 odd = __nvvm_bar0_popc(x & 1);
    return total + least + odd + __nvvm_isspacep_shared(i & 1 ? &own : dynamic);
}

// The first three warps fill a buffer that the others read, each side with barriers of its own.
ON_DEVICE(roles)
{
    SHARED u32 buffer[96];
    u32 t = i % 256;
    u64 sum = 0;
    if (t < 96) {
        for (u32 round = 0; round < 3; round++) {
            buffer[t] = x >> round;
            asm volatile("bar.sync 1;" ::: "memory");
            asm volatile("bar.sync 2;" ::: "memory");
        }
        return x;
    }
    for (u32 round = 0; round < 3; round++) {
        asm volatile("barrier.sync 1;" ::: "memory");
        sum = sum * 5 + buffer[(t + round) % 96];
        asm volatile("barrier.sync 2;" ::: "memory");
    }
    return sum;
}

ON_DEVICE(warps)
{
    u32 sum = x;
    for (int step = 16; step; step /= 2)
        sum += __nvvm_shfl_sync_bfly_i32(~0U, sum, step, 31);
    u32 alike = __nvvm_match_any_sync_i32(~0U, x % 3), odd = __nvvm_vote_ballot_sync(~0U, x & 1);
    if (x & 1)
        sum += __nvvm_redux_sync_umax(x >> 40, odd);
    return u64(alike & __nvvm_read_ptx_sreg_lanemask_le()) << 32 | sum;
}

DEVICE unsigned char counts[2048];
DEVICE float levels[2048];

ON_DEVICE(narrow_atomics)
{
    __atomic_store_n(&counts[i], x, __ATOMIC_RELEASE);
    u32 old = __atomic_fetch_add(&counts[i], 77, __ATOMIC_ACQ_REL);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    __nvvm_atom_add_gen_f(&levels[i], i);
    __atomic_fetch_max(&levels[i], 100.0f, __ATOMIC_RELAXED);
    return old + 256 * __atomic_exchange_n(&counts[i], 0, __ATOMIC_SEQ_CST) + u64(levels[i]);
}

ON_DEVICE(assembly)
{
    u32 low, high;
    asm("{\n\t.reg .pred p;\n\t.reg .b32 t;\n\tmov.b64 {%0, %1}, %2;\n\tmov.u32 t, 3;\n"
        "AGAIN:\n\tadd.cc.u32 %0, %0, %0;\n\taddc.u32 %1, %1, %1;\n"
        "\tsub.u32 t, t, 1;\n\tsetp.ne.u32 p, t, 0;\n\t@p bra AGAIN;\n}"
        : "=&r"(low), "=&r"(high)
        : "l"(x));
    return u64(high) << 32 | low;
}
#else
EXPECTED(block_sums)
{
    u64 total = 0;
    int least = 0;
    for (u32 other = i & ~255; other <= (i | 255); other++) {
        total += u32(scramble(other)) + scramble(other) % 2;
        least = __builtin_elementwise_min(least, int(scramble(other) >> 32));
    }
    return total + least + !(i & 1);
}

EXPECTED(roles)
{
    u64 sum = 0;
    for (u32 round = 0; round < 3; round++)
        sum = sum * 5 + u32(scramble((i & ~255) + (i % 256 + round) % 96) >> round);
    return i % 256 < 96 ? x : sum;
}

EXPECTED(warps)
{
    u32 sum = 0, alike = 0, most = 0;
    for (u32 other = i & ~31; other <= (i | 31); other++) {
        u64 y = scramble(other);
        sum += y;
        alike |= u32(other <= i && y % 3 == x % 3) << other % 32;
        most = y & x & 1 && y >> 40 > most ? y >> 40 : most;
    }
    return u64(alike) << 32 | (sum + most);
}

EXPECTED(narrow_atomics)
{
    return x % 256 + (x + 77) % 256 * 256 + (i < 100 ? 100 : i);
}
EXPECTED(assembly)
{
    return x << 3;
}
#endif

/* Calls within a kernel: results of every shape, variadic functions, recursion and pointers. */
#include "check.h"

struct small {
    char c;
    short s;
};
struct split {
    double d;
    int i;
};
struct floats {
    float x, y, z;
};
struct large {
    uint64_t words[9];
};

NOINLINE static struct small make_small(uint64_t x)
{
    return (struct small){(char)x, (short)(x >> 8)};
}

NOINLINE static struct split make_split(uint64_t x)
{
    return (struct split){(double)(x >> 20), (int)x};
}

NOINLINE static struct floats make_floats(uint64_t x)
{
    return (struct floats){(float)(x & 255), (float)(x >> 50), -1};
}

NOINLINE static struct large make_large(uint64_t x)
{
    struct large large;
    for (unsigned i = 0; i < 9; i++)
        large.words[i] = x * i;
    return large;
}

SAME_AS_HOST(structs_are_returned)
{
    return FOLD(make_small(x).c, make_small(x).s, BITS(make_split(x).d), make_split(x).i,
                BITS(make_floats(x).y), BITS(make_floats(x).z), make_large(x).words[x % 9]);
}

NOINLINE static struct large reversed(struct large in)
{
    struct large out;
    for (unsigned i = 0; i < 9; i++) {
        out.words[i] = in.words[8 - i];
        in.words[8 - i] = 0;
    }
    return out;
}

SAME_AS_HOST(a_callee_changes_only_its_copy)
{
    struct large a = make_large(x), b = reversed(a);
    b = reversed(b);
    return FOLD(a.words[x % 9], b.words[x % 7]);
}

NOINLINE static signed char narrow(signed char a, unsigned short b, bool c)
{
    return (signed char)(c ? a + b : a - b);
}

SAME_AS_HOST(narrow_values_are_extended)
{
    return (uint64_t)narrow((signed char)x, (unsigned short)(x >> 3), x & 4);
}

/* Variadic functions */

static uint64_t digest_list(const char *kinds, va_list list)
{
    uint64_t digest = 0;
    for (; *kinds; kinds++) {
        switch (*kinds) {
        case 'i':
            digest = fold(digest, (uint64_t)va_arg(list, int));
            break;
        case 'l':
            digest = fold(digest, va_arg(list, uint64_t));
            break;
        case 'd':
            digest = fold(digest, BITS(va_arg(list, double)));
            break;
        case 'p':
            digest = fold(digest, *va_arg(list, const uint64_t *));
            break;
        case 'w':
            digest = fold(digest, (uint64_t)(va_arg(list, unsigned __int128) >> 40));
            break;
        case 's': {
            const struct split split = va_arg(list, struct split);
            digest = FOLD(digest, BITS(split.d), split.i);
            break;
        }
        case 'f':
            digest = fold(digest, BITS(va_arg(list, struct floats).z));
            break;
        default:
            digest = fold(digest, va_arg(list, struct large).words[5]);
        }
    }
    return digest;
}

static uint64_t digest_twice(const char *kinds, ...)
{
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    const uint64_t first = digest_list(kinds, list), second = digest_list(kinds, copy);
    va_end(copy);
    va_end(list);
    return fold(first, second + 1);
}

SAME_AS_HOST(variadic_scalars)
{
    return fold(digest_twice(""),
                digest_twice("idlpid", (char)x, (float)(x & 1023), x, &x, -1, 0.5));
}

SAME_AS_HOST(more_variadic_arguments_than_registers)
{
    const double d = (double)(x >> 12);
    return digest_twice("ldldldldldldldldldld", x, d, x + 1, d + 1, x + 2, d + 2, x + 3, d + 3,
                        x + 4, d + 4, x + 5, d + 5, x + 6, d + 6, x + 7, d + 7, x + 8, d + 8, x + 9,
                        d + 9);
}

SAME_AS_HOST(variadic_structs)
{
    const unsigned __int128 wide = (unsigned __int128)x << 50;
    return digest_twice("sLfwiwsi", make_split(x), make_large(x), make_floats(x), wide, 1, wide + x,
                        make_split(~x), 2);
}

/* Recursion */

static unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

SAME_AS_HOST(recursion)
{
    return fibonacci(x % 12);
}

static uint64_t descend_odd(uint64_t x, unsigned depth);

NOINLINE static uint64_t descend_even(uint64_t x, unsigned depth)
{
    return depth ? fold(descend_odd(x / 3, depth - 1), x) : x;
}

NOINLINE static uint64_t descend_odd(uint64_t x, unsigned depth)
{
    return depth ? fold(x, descend_even(x * 5, depth - 1)) ^ depth : ~x;
}

SAME_AS_HOST(mutual_recursion)
{
    return descend_even(x, x % 9);
}

struct frame {
    const struct frame *caller;
    uint64_t value;
};

static uint64_t walk_frames(const struct frame *caller, uint64_t x, unsigned depth)
{
    const struct frame frame = {caller, x};
    if (depth)
        return walk_frames(&frame, x * 3 + 1, depth - 1) + 1;
    uint64_t digest = 0;
    for (const struct frame *f = &frame; f; f = f->caller)
        digest = fold(digest, f->value);
    return digest;
}

SAME_AS_HOST(each_call_has_its_own_locals)
{
    return walk_frames(NULL, x, x % 7);
}

static uint64_t descend_far(uint64_t x, unsigned depth)
{
    volatile uint64_t kept[4] = {x, x + 1, x + 2, x + 3};
    return depth ? fold(descend_far(x + depth, depth - 1), kept[depth % 4]) : x;
}

SAME_AS_HOST(recursion_a_hundred_calls_deep)
{
    return descend_far(x, x % 101);
}

/* Function pointers */

typedef uint64_t operation(uint64_t);

static uint64_t twice(uint64_t x)
{
    return 2 * x;
}

static uint64_t squared(uint64_t x)
{
    return x * x;
}

static uint64_t inverted(uint64_t x)
{
    return ~x;
}

NOINLINE static operation *choose(uint64_t x)
{
    if (x % 4 == 0)
        return NULL;
    return x % 4 == 1 ? twice : squared;
}

SAME_AS_HOST(function_pointers_are_values)
{
    operation *chosen = choose(x);
    return FOLD(chosen ? chosen(x) : 7, chosen == twice, chosen == choose(x >> 2));
}

SAME_AS_HOST(a_table_of_functions)
{
    static operation *const OPERATIONS[] = {twice, squared, inverted};
    for (uint64_t program = x % 6561; program; program /= 3)
        x = OPERATIONS[program % 3](x) + 1;
    return x;
}

static struct large make_shifted(uint64_t x)
{
    return make_large(x >> 1);
}

static const struct maker {
    const char *name;
    struct large (*make)(uint64_t);
    struct large (*then)(struct large);
} MAKERS[] = {{"plain", make_large, NULL}, {"shifted", make_shifted, reversed}};

SAME_AS_HOST(structs_pass_through_function_pointers)
{
    const struct maker *maker = &MAKERS[x % 2];
    const struct large made = maker->make(x);
    return FOLD(maker->name[1], (maker->then ? maker->then(made) : made).words[x % 9]);
}

/* C's own `inline` gives no definition to link against unless one file asks for it. */
inline uint64_t inline_only(uint64_t x)
{
    return x * 77;
}
extern uint64_t inline_only(uint64_t x);

__attribute__((always_inline)) static inline uint64_t sum_of_shifts(uint64_t x, int count)
{
    uint64_t sum = 0;
#pragma unroll
    for (int i = 0; i < count; i++)
        sum += x >> i;
    return sum;
}

WARPC_DEVICE uint64_t marked(uint64_t x)
{
    return x ^ 0x55;
}

static void add_one(uint64_t **counter)
{
    ++**counter;
}

SAME_AS_HOST(inline_marked_and_cleanup_functions)
{
    uint64_t cleanups = 0;
    for (unsigned i = 0; i < x % 5; i++) {
        __attribute__((cleanup(add_one), unused)) uint64_t *guard = &cleanups;
        if (i == 2)
            break;
    }
    return FOLD(inline_only(x), sum_of_shifts(x, 3), sum_of_shifts(x, 8), marked(x), cleanups);
}

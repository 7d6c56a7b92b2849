/* Host and device agree on where every member of every type lies. */
#include "check.h"

/* A GPU's own C would lay several of these out otherwise. */
struct record {
    char tag;
    __int128 wide;
    short s;
    long double unused;
    bool flag;
    _Float16 half;
    int field : 5;
    unsigned long long_field : 43;
    struct __attribute__((packed)) {
        char c;
        int i;
        double d;
    } packed;
    float vector __attribute__((vector_size(16)));
    _Alignas(64) char aligned;
    union {
        uint32_t word;
        uint8_t bytes[4];
    };
    double _Complex pair;
};

static void update(struct record *r, unsigned i)
{
    r->tag += 1;
    r->wide = r->wide * 3 + i;
    r->s = (short)(r->s - r->field);
    r->flag = !r->flag;
    r->half += 1;
    r->field = -r->field;
    r->long_field += 1UL << 40;
    r->packed.i ^= r->packed.c;
    r->packed.d *= 2;
    r->vector[i % 4] = 9;
    r->aligned = (char)r->bytes[i % 4];
    r->word += 0x01020304;
    r->pair += 1;
}

static uint64_t digest_record(const struct record *r)
{
    return FOLD(r->tag, (uint64_t)r->wide, (uint64_t)(r->wide >> 64), r->s, r->flag, BITS(r->half),
                r->field, r->long_field, r->packed.c, r->packed.i, BITS(r->packed.d),
                BITS(r->vector[0] + 2 * r->vector[3]), r->aligned, r->word, BITS(__real__ r->pair),
                BITS(__imag__ r->pair));
}

WARPC_KERNEL static void update_records(struct record *records)
{
    const unsigned i = warpc_thread_id(0);
    if (i % 2) {
        update(&records[i], i);
    } else {
        struct record copy = records[i];
        update(&copy, i);
        records[i] = copy;
    }
}

TEST(an_array_of_structs)
{
    enum { COUNT = 45 };
    static struct record want[COUNT], got[COUNT];
    for (int i = 0; i < COUNT; i++)
        want[i] = (struct record){.tag = (char)i,
                                  .wide = (__int128)i << 70,
                                  .s = 5,
                                  .flag = i & 1,
                                  .half = (_Float16)i,
                                  .field = i % 15,
                                  .long_field = 77UL * i,
                                  .packed = {3, i, i * 0.5},
                                  .word = 0x11223344U * i,
                                  .pair = i};
    struct record *records = to_device(want, sizeof want);
    LAUNCH(update_records, WARPC_CONFIG(.grid = {1}, .block = {COUNT}), records);
    MUST(warpc_copy(got, records, sizeof got));
    for (unsigned i = 0; i < COUNT; i++)
        update(&want[i], i);
    CHECK_EACH(i, COUNT, digest_record(&got[i]), digest_record(&want[i]));
}

/* GPUs fault on a misaligned access, so these must be taken apart. */
#pragma pack(push, 1)
struct wire {
    uint8_t kind;
    uint16_t port;
    uint32_t address;
    uint64_t stamp;
    double weight;
    __int128 key;
    uint32_t low : 13, high : 19;
};
#pragma pack(pop)

static void advance(struct wire *w)
{
    w->port += w->kind;
    w->address = w->address * 3 + w->port;
    w->stamp -= w->address;
    w->weight = (double)w->port;
    w->key += (__int128)w->stamp << 30;
    w->high += w->low;
}

WARPC_KERNEL static void advance_wires(struct wire *wires)
{
    WARPC_SHARED struct wire staged[37];
    const unsigned t = warpc_thread_id(0);
    advance(&wires[t]);
    staged[t] = wires[t];
    warpc_barrier();
    advance(&staged[36 - t]);
    warpc_barrier();
    wires[t] = staged[t];
}

TEST(packed_members_at_odd_addresses)
{
    struct wire want[37];
    unsigned char *bytes = (unsigned char *)want;
    for (size_t i = 0; i < 37 * sizeof(struct wire); i++)
        bytes[i] = (unsigned char)fold(1, i);
    struct wire *wires = to_device(want, sizeof want);
    LAUNCH(advance_wires, WARPC_CONFIG(.grid = {1}, .block = {37}), wires);
    for (size_t i = 0; i < 2 * COUNT_OF(want); i++)
        advance(&want[i / 2]);
    const unsigned char *got = to_host(wires, sizeof want);
    CHECK_EACH(i, sizeof want, got[i], bytes[i]);
}

SAME_AS_HOST(a_misaligned_private_word)
{
    typedef uint64_t loose_word __attribute__((aligned(1), may_alias));
    unsigned char bytes[24] = {0};
    *(loose_word *)&bytes[x % 16] = x;
    return *(loose_word *)&bytes[x / 16 % 16];
}

SAME_AS_HOST(bit_fields_wrap_and_extend)
{
    struct {
        signed a : 1, b : 7;
        unsigned c : 9;
        bool d : 1;
        long e : 33;
        unsigned long f : 64;
        unsigned __int128 g : 100;
    } s = {(int)x, (int)x >> 1, (unsigned)x, x & 8, (long)x, x, (unsigned __int128)x << 45};
    s.c += 300;
    s.b = s.b / 2;
    s.g += s.g >> 3;
    return FOLD(s.a, s.b, s.c, s.d, s.e, s.f, (uint64_t)(s.g >> 40));
}

SAME_AS_HOST(unions_reinterpret)
{
    union {
        uint64_t word;
        uint16_t parts[4];
        uint8_t bytes[8];
        float floats[2];
    } u = {x};
    u.bytes[x % 8] ^= 0xa5;
    u.parts[x / 8 % 4] += 3;
    u.floats[x / 32 % 2] = (float)u.bytes[1];
    return u.word;
}

NOINLINE static uint64_t misalignment(const void *pointer, size_t alignment)
{
    const void *volatile opaque = pointer;
    return (uintptr_t)opaque % alignment;
}

SAME_AS_HOST(over_aligned_objects)
{
    static _Alignas(256) const char TABLE[3] = {1, 2, 3};
    char before = (char)x;
    _Alignas(32) char a[3] = {before};
    _Alignas(128) int b = (int)x;
    return FOLD(misalignment(&before, 1), misalignment(a, 32), misalignment(&b, 128),
                misalignment(TABLE, 256), a[x % 3], b, TABLE[x % 3]);
}

struct item {
    char tag;
    __int128 key;
    int grid[3][5];
};

SAME_AS_HOST(pointer_arithmetic_uses_the_host_sizes)
{
    struct item items[4] = {{0}};
    int *cell = &items[x % 4].grid[x % 3][x % 5];
    __int128 *key = &items[x % 4].key;
    struct item *owner = (struct item *)((char *)key - offsetof(struct item, key));
    *cell = 5;
    /* NOLINTNEXTLINE(clang-analyzer-security.*): it cannot follow a member back to its struct */
    return FOLD((char *)cell - (char *)items, owner - items, owner->grid[x % 3][x % 5]);
}

SAME_AS_HOST(initialisers_zero_the_rest)
{
    const struct item item = {.grid = {[1] = {[2] = (int)x, 8}, [2][4] = 3}};
    return FOLD(item.tag, (uint64_t)item.key, item.grid[x % 3][x % 5],
                ((int[7]){1, (int)x})[x % 7]);
}

struct list {
    short count;
    double values[];
};

WARPC_KERNEL static void fill_list(struct list *list)
{
    if ((int)warpc_thread_id(0) < list->count)
        list->values[warpc_thread_id(0)] = warpc_thread_id(0) + 1;
}

TEST(a_flexible_array_member)
{
    const size_t bytes = sizeof(struct list) + sizeof(double[12]);
    struct list *list = on_host(bytes);
    list->count = 10;
    list = to_device(list, bytes);
    LAUNCH(fill_list, WARPC_CONFIG(.grid = {1}, .block = {32}), list);
    list = to_host(list, bytes);
    CHECK_EACH(i, 12, list->values[i], i < 10 ? i + 1 : 0);
}

/* The services that checked kernels call to touch memory. Each finds the object that a pointer is
 * meant for, and checks the access against its bounds, its life and its history. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"
#include "runtime/cpu/machine.h"
#include "runtime/cpu/system.h"

#include <printf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MAX_PRIVATE_VARIABLES = WC_CHECK_PRIVATE_TAG,
    VARIABLE_SLACK_BYTES = 64,
    MAX_IDLE_POLLS = 1 << 24,
    MAX_WRAPPED_ELEMENT_BYTES = 64,
    MAX_WRAPPED_BYTES = 1 << 20,
};

/* Of the last read that copies. */
static struct {
    const struct wc_checked_object *object;
    size_t offset;
} copied;

static uintptr_t tag_of(const void *address)
{
    return (uintptr_t)address >> WC_CHECK_TAG_SHIFT;
}

static char *with_tag(const void *address, uintptr_t tag)
{
    return (char *)((uintptr_t)address % (UINT64_C(1) << WC_CHECK_TAG_SHIFT) |
                    tag << WC_CHECK_TAG_SHIFT);
}

static struct wc_checked_access describe(const void *address, size_t size_bytes, uint32_t how)
{
    return (struct wc_checked_access){.address = address,
                                      .size_bytes = size_bytes,
                                      .kind = how & WC_CHECK_WRITES ? WC_WRITE : WC_READ,
                                      .record = wc_record_now(how)};
}

/* Finding objects */

/* Shared memory comes into being, unwritten, when a block first touches it. */
static void renew_shared(struct wc_checked_object *object)
{
    if (!object->data)
        object->data = aligned_alloc(WC_CPU_SHARED_ALIGNMENT,
                                     wc_round_up(object->size_bytes + 1, WC_CPU_SHARED_ALIGNMENT));
    if (!object->data)
        wc_abort("--check is out of memory");
    object->block_time = wc_checker.block_time;
    wc_set_unwritten(object);
}

/* The result lasts until the next call. */
static struct wc_checked_object *private_object(char *start,
                                                const struct wc_check_variable *variable)
{
    static struct wc_checked_object object = {.space = WC_SPACE_PRIVATE};
    object.start = start;
    object.data = with_tag(start, 0);
    object.size_bytes = variable->size_bytes;
    object.name = variable->name;
    return &object;
}

/* PTX's variables descend from the dynamic memory, and each has half of the gaps beside it. */
static struct wc_checked_object *shared_near(const char *address)
{
    struct wc_checked_object *object = wc_checker.shared,
                             *last = object + wc_checker.shared_count - 1;
    while (object < last && tag_of(object[1].start) == WC_CHECK_SHARED_TAG &&
           object->start - address > address - (object[1].start + object[1].size_bytes))
        object++;
    return object;
}

static inline struct wc_checked_object *object_for(const void *address)
{
    const uintptr_t tag = tag_of(address);
    if (tag - WC_CHECK_SHARED_TAG < wc_checker.shared_count) {
        struct wc_checked_object *object = tag == WC_CHECK_SHARED_TAG
                                               ? shared_near(address)
                                               : &wc_checker.shared[tag - WC_CHECK_SHARED_TAG];
        if (object->block_time != wc_checker.block_time)
            renew_shared(object);
        return object;
    }
    if (tag - WC_CHECK_PRIVATE_TAG < wc_checker.thread->variable_count) {
        const struct wc_private_variable *entry =
            &wc_checker.thread->variables[tag - WC_CHECK_PRIVATE_TAG];
        return private_object(entry->start, entry->variable);
    }
    struct wc_checked_object *object = wc_allocation_at(address);
    return object ? object : wc_variable_at(address, 0);
}

static size_t offset_of(const struct wc_checked_access *access)
{
    return (uintptr_t)access->address - (uintptr_t)access->object->start;
}

static bool is_within(const struct wc_checked_access *access)
{
    const size_t capacity = access->object->size_bytes, offset = offset_of(access);
    return offset < capacity && access->size_bytes <= capacity - offset;
}

static const char *name_stray_fault(const void *address)
{
    if ((uintptr_t)address < 16UL * WC_PAGE_BYTES)
        return "null pointer used in a kernel";
    if (tag_of(address) >= WC_CHECK_PRIVATE_TAG && tag_of(address) != UINT16_MAX)
        return "use of a local variable after its function returned, or by another thread";
    /* msync() fails only where nothing is mapped. */
    void *page = (void *)((uintptr_t)address & -(uintptr_t)WC_PAGE_BYTES);
    return !wc_is_in_arena(address) && msync(page, 1, MS_ASYNC) == 0
               ? "host memory used in a kernel"
               : "out-of-bounds access, far from any allocation";
}

/* The allocation that the address would lie just before, had an unsigned index not wrapped. */
static const struct wc_checked_object *allocation_wrapped_around(const char *address)
{
    for (uintptr_t element_bytes = 1; element_bytes <= MAX_WRAPPED_ELEMENT_BYTES; element_bytes++) {
        const uintptr_t meant = (uintptr_t)address - (element_bytes << 32);
        const struct wc_checked_object *object = wc_allocation_at((void *)meant);
        if (object && (uintptr_t)object->start - meant <= MAX_WRAPPED_BYTES)
            return object;
    }
    return NULL;
}

__attribute__((cold)) static _Noreturn void refuse_access(struct wc_checked_access *access)
{
    const struct wc_checked_object *wrapped = allocation_wrapped_around(access->address);
    if (wrapped && (!access->object || offset_of(access) + MAX_WRAPPED_BYTES >
                                           access->object->size_bytes + (2UL * MAX_WRAPPED_BYTES)))
        access->object = wrapped;
    if (!access->object)
        access->object = wc_variable_at(access->address, VARIABLE_SLACK_BYTES);
    const struct wc_checked_object *object = access->object;
    const char *fault = "misaligned access";
    if (!object)
        fault = name_stray_fault(access->address);
    else if (object->is_freed)
        fault = "use after free";
    else if (!is_within(access))
        fault = "out-of-bounds access";
    else if (object->space == WC_SPACE_CONSTANT && access->kind == WC_WRITE)
        fault = "write to a constant";
    wc_report_access(fault, access);
}

/* Returns only if the access is sound. */
__attribute__((always_inline)) static inline struct wc_checked_object *
admit(struct wc_checked_access *access, uint32_t how)
{
    struct wc_checked_object *object = object_for(access->address);
    access->object = object;
    if (!object || object->is_freed || !is_within(access) ||
        (uintptr_t)access->address & (wc_check_alignment(how) - 1) ||
        (object->space == WC_SPACE_CONSTANT && (how & WC_CHECK_WRITES)))
        refuse_access(access);
    return object;
}

/* History */

/* Unless all of its bytes are needed, only some must be written: a struct is read with its padding.
 */
static bool is_unwritten(const struct wc_checked_access *access, uint32_t how)
{
    return how & WC_CHECK_NEEDS_ALL
               ? wc_gaps(access->object, offset_of(access), access->size_bytes) != 0
               : !wc_is_any_written(access->object, offset_of(access), access->size_bytes);
}

static bool is_padding(const struct wc_checked_access *access, uint32_t how)
{
    return (how & WC_CHECK_MOVES_WORD) && access->object->alignment && is_unwritten(access, how) &&
           wc_may_be_padding(access->object, offset_of(access));
}

__attribute__((always_inline)) static inline void track(struct wc_checked_object *object,
                                                        const struct wc_checked_access *access,
                                                        uint32_t how, unsigned harmless_kinds)
{
    if (object->space == WC_SPACE_PRIVATE || object->space == WC_SPACE_CONSTANT)
        return;
    if (object->written && (how & WC_CHECK_READS) && is_unwritten(access, how) &&
        !is_padding(access, how))
        wc_suspect_unwritten(access, 0);
    wc_check_races(object, access, harmless_kinds);
    if (!(how & WC_CHECK_WRITES))
        return;
    if (object->written)
        wc_copy_written(object, offset_of(access), how & WC_CHECK_COPIES ? copied.object : NULL,
                        copied.offset, access->size_bytes);
    wc_checker.thread->has_fenced_all &=
        object->space == WC_SPACE_SHARED || access->kind != WC_WRITE;
    wc_checker.thread->write_site = how % WC_CHECK_MAX_SITES;
}

/* Services */

static void *check_read(void *address, uint64_t size_bytes, uint32_t how)
{
    if (!size_bytes)
        return address;
    struct wc_checked_access access = describe(address, size_bytes, how);
    struct wc_checked_object *object = admit(&access, how);
    track(object, &access, how, 0);
    if (how & WC_CHECK_COPIES) {
        copied.object = object;
        copied.offset = offset_of(&access);
        wc_checker.services->gaps =
            is_padding(&access, how) ? 0 : wc_gaps(object, copied.offset, size_bytes);
    }
    return object->data + offset_of(&access);
}

/* Up to eight bytes, as an integer of the little-endian host. */
static uint64_t bits_at(const char *data, size_t size_bytes)
{
    uint32_t word;
    if (size_bytes == sizeof word)
        return *(uint32_t *)memcpy(&word, data, sizeof word);
    uint64_t bits = 0;
    return *(uint64_t *)memcpy(&bits, data, size_bytes < sizeof bits ? size_bytes : sizeof bits);
}

static bool holds_value(const char *data, size_t size_bytes, uint64_t value)
{
    for (; size_bytes > sizeof value; size_bytes -= sizeof value, data += sizeof value)
        if (bits_at(data, sizeof value) != value)
            return false;
    return (bits_at(data, size_bytes) ^ value) << (64 - (8 * size_bytes)) == 0;
}

/* Bytes that are unwritten at the source, such as padding, may differ. */
static bool holds_copy(const char *data, size_t size_bytes, const char *source, uint32_t how)
{
    for (size_t i = 0; i < size_bytes; i++)
        if (data[i] != source[i] &&
            (!(how & WC_CHECK_COPIES) || wc_is_any_written(copied.object, copied.offset + i, 1)))
            return false;
    return true;
}

/* It counts as a write of all the bytes, so every other thread's use must come before it. */
static void *check_free(void *address, uint32_t how)
{
    struct wc_checked_access access = describe(address, 0, how);
    struct wc_checked_object *object = object_for(address);
    access.object = object;
    if (!object || object->space != WC_SPACE_HEAP || object->start != address)
        wc_report_free("free of a pointer that a kernel's malloc did not give", &access);
    if (object->is_freed)
        wc_report_free("use after free", &access);
    access.size_bytes = object->size_bytes;
    if (object->kinds)
        wc_check_races(object, &access, 0);
    wc_check_kernel_free(object);
    return address;
}

static void *check_write(void *address, uint64_t size_bytes, uint32_t how, uint64_t value)
{
    if (!size_bytes)
        return how & WC_CHECK_FREES ? check_free(address, how) : address;
    struct wc_checked_access access = describe(address, size_bytes, how);
    struct wc_checked_object *object = admit(&access, how);
    char *data = object->data + offset_of(&access);
    /* Threads may all store the same value. */
    const bool changes_nothing =
        how & WC_CHECK_VALUE_AT
            ? holds_copy(data, size_bytes, (const char *)value, how)
            : (how & WC_CHECK_HAS_VALUE) && holds_value(data, size_bytes, value);
    access.repeats_bit_field = changes_nothing && (how & WC_CHECK_SETS_BIT_FIELD);
    track(object, &access, how, changes_nothing && !access.repeats_bit_field ? 1U << WC_WRITE : 0);
    if ((how & WC_CHECK_SETS_MEMBER) && object->alignment < wc_check_alignment(how))
        object->alignment = (uint16_t)wc_check_alignment(how);
    if (!changes_nothing)
        wc_checker.idle_polls = 0;
    return data;
}

static void *locate(void *address, uint64_t size_bytes, uint32_t how)
{
    struct wc_checked_access access = describe(address, size_bytes, how);
    const struct wc_checked_object *object = admit(&access, how);
    return object->data + offset_of(&access);
}

static enum wc_access_kind atomic_kind(const struct wc_checked_access *access, uint32_t how)
{
    if (!(how & WC_CHECK_WRITES))
        return how & WC_CHECK_VOLATILE ? WC_VOLATILE_READ : WC_ATOMIC_READ;
    if (!(how & WC_CHECK_READS) && is_unwritten(access, how))
        return WC_FIRST_WRITE;
    return how & WC_CHECK_VOLATILE ? WC_VOLATILE_WRITE : WC_ATOMIC_WRITE;
}

/* Nothing else runs until the block ends, so only the host could end a wait that changes nothing.
 */
static void watch_polling(const struct wc_checked_access *access, uint32_t how)
{
    const struct wc_checked_object *object = access->object;
    struct wc_checked_thread *thread = wc_checker.thread;
    const uint64_t bits = bits_at(object->data + offset_of(access), access->size_bytes);
    if (!(how & WC_CHECK_SPINS) || thread->polled != access->address ||
        thread->polled_bits != bits || object->space == WC_SPACE_PINNED ||
        object->space == WC_SPACE_MANAGED)
        wc_checker.idle_polls = 0;
    else if (++wc_checker.idle_polls > MAX_IDLE_POLLS)
        wc_report_endless_wait(access);
    thread->polled = access->address;
    thread->polled_bits = bits;
}

static void record_atomic(void *address, uint64_t size_bytes, uint32_t how)
{
    struct wc_checked_access access = describe(address, size_bytes, how);
    struct wc_checked_object *object = admit(&access, how);
    if (object->space == WC_SPACE_PRIVATE)
        return;
    access.kind = atomic_kind(&access, how);
    /* It might have run earlier, so what it acquires does not order the operation itself. */
    track(object, &access, how, how & WC_CHECK_READS ? 0 : 1U << WC_FIRST_WRITE);
    if (how & WC_CHECK_POLLS)
        watch_polling(&access, how);
    if (wc_checker.release_count && (how & WC_CHECK_POLLS))
        wc_acquire(&access, how & WC_CHECK_ACQUIRES);
    if (how & WC_CHECK_WRITES)
        wc_release(&access, how & WC_CHECK_RELEASES);
}

/* A lane's garbage may steer it, or go to its own memory: many sums leave some in most lanes. */
static void use(void *address, uint32_t site, uint64_t place, uint64_t site_and_size)
{
    const struct wc_check_origin origin = {place, (uint32_t)site_and_size, site_and_size >> 32};
    if (site & ~origin.site & WC_CHECK_DEFERRED)
        return;
    if (origin.size_bytes) {
        struct wc_checked_access access = describe((void *)place, origin.size_bytes, origin.site);
        access.object = object_for(access.address);
        wc_suspect_unwritten(&access, site % WC_CHECK_MAX_SITES);
    } else if (address && tag_of(address) < WC_CHECK_PRIVATE_TAG) {
        wc_report_absent_lane(origin.site, (uint32_t)place, site);
    }
}

/* PTX's printf() passes the values of the host's registers, integers first, and then the rest. */
static bool is_text_in_ptx(const char *format, uint32_t index)
{
    enum { INTEGER_REGISTERS = WC_HOST_INTEGER_ARGUMENTS - 1, MAX_VALUES = 32 };
    int types[MAX_VALUES];
    const size_t count = parse_printf_format(format, MAX_VALUES, types);
    uint32_t integers = 0, floats = 0, others = INTEGER_REGISTERS + WC_HOST_FLOAT_ARGUMENTS;
    for (size_t i = 0; i < count && i < MAX_VALUES; i++) {
        if (types[i] == PA_DOUBLE && floats++ < WC_HOST_FLOAT_ARGUMENTS)
            continue;
        const bool has_register = types[i] != PA_DOUBLE && integers < INTEGER_REGISTERS;
        if ((has_register ? ++integers : ++others) == index)
            return types[i] == PA_STRING;
    }
    return false;
}

static bool is_text(const char *format, uint32_t index)
{
    if (wc_checker.command->module->tables->is_from_ptx)
        return is_text_in_ptx(format, index);
    int *types = wc_check_calloc(index, sizeof *types);
    const bool result =
        parse_printf_format(format, index, types) >= index && types[index - 1] == PA_STRING;
    free(types);
    return result;
}

/* A precision may end a string early, so only its first byte is sure to be read. */
static void *print(void *address, const char *format, uint32_t index, uint32_t how)
{
    return index == 0 || (address && is_text(format, index)) ? locate(address, 1, how) : address;
}

static void refuse(void *address, uint64_t size_bytes, uint32_t how, void *start,
                   const struct wc_check_variable *variable)
{
    struct wc_checked_access access = describe(address, size_bytes, how);
    struct wc_checked_object *object = private_object(start, variable);
    if (variable->address)
        object->space = variable->is_constant ? WC_SPACE_CONSTANT : WC_SPACE_VARIABLE;
    access.object = object;
    refuse_access(&access);
}

static void *enter_private(void *start, const struct wc_check_variable *variable)
{
    struct wc_checked_thread *thread = wc_checker.thread;
    if (thread->variable_count == MAX_PRIVATE_VARIABLES)
        wc_cpu_fail(NULL, "it has more live local variables than --check can follow");
    thread->variables = wc_check_grow(thread->variables, thread->variable_count,
                                      &thread->variable_capacity, sizeof *thread->variables);
    char *tagged = with_tag(start, WC_CHECK_PRIVATE_TAG + thread->variable_count);
    thread->variables[thread->variable_count++] = (struct wc_private_variable){tagged, variable};
    return tagged;
}

static void leave_private(void *tagged)
{
    wc_checker.thread->variable_count = tag_of(tagged) - WC_CHECK_PRIVATE_TAG;
}

const struct wc_check_services wc_check_services = {.read = check_read,
                                                    .write = check_write,
                                                    .locate = locate,
                                                    .record_atomic = record_atomic,
                                                    .print = print,
                                                    .refuse = refuse,
                                                    .enter_private = enter_private,
                                                    .leave_private = leave_private,
                                                    .arrive = wc_check_arrive,
                                                    .fence = wc_check_fence,
                                                    .use = use};

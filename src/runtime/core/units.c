/* Registering a unit only links it into a list. The first use after any change sorts all stubs and
 * shadows into an index. An index never changes and each thread holds a reference to one, so a
 * launch reads it with no lock. */
#include "runtime/core/units.h"

#include "runtime/core/devices.h"
#include "runtime/core/exit.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

#include <stdlib.h>

/* The uses of wc_unit.runtime. */
enum { PREVIOUS, NEXT, BINDING };

struct shadow {
    uintptr_t start; /* first, so that shadows sort like stubs */
    size_t size_bytes;
    struct wc_unit *unit;
    uint32_t index;
};

struct wc_index {
    unsigned references;
    size_t stub_count, shadow_count;
    uintptr_t *stubs; /* after the shadows */
    struct shadow shadows[];
};

atomic_uint wc_units_lost;
static struct wc_unit *units;
static _Atomic(struct wc_index *) current_index; /* holds a reference; NULL after a change */

WC_DEFINE_LOCK(units_lock, (void)0)

static void release_index(struct wc_index *index)
{
    if (index && --index->references == 0)
        free(index);
}

void warpc_register_unit_(struct wc_unit *unit)
{
    if (unit->version != WC_UNIT_VERSION)
        wc_abort("this program has objects of format %u, and its libwarpc " WC_VERSION
                 " reads format %d: install a newer warpc",
                 unit->version, WC_UNIT_VERSION);
    for (size_t i = 0; i < WC_BACKEND_COUNT; i++)
        if (wc_backends[i]->notice)
            wc_backends[i]->notice(unit->code);
    WC_HOLD(&units_lock);
    unit->runtime[PREVIOUS] = NULL;
    unit->runtime[NEXT] = units;
    if (units)
        units->runtime[PREVIOUS] = unit;
    units = unit;
    release_index(atomic_exchange(&current_index, NULL));
}

static void unlink_unit(struct wc_unit *unit)
{
    WC_HOLD(&units_lock);
    struct wc_unit *previous = unit->runtime[PREVIOUS], *next = unit->runtime[NEXT];
    if (previous)
        previous->runtime[NEXT] = next;
    else
        units = next;
    if (next)
        next->runtime[PREVIOUS] = previous;
    release_index(atomic_exchange(&current_index, NULL));
    wc_units_lost++;
}

struct wc_unit *wc_units_find(bool (*matches)(const struct wc_unit *unit, void *data), void *data)
{
    WC_HOLD(&units_lock);
    struct wc_unit *unit = units;
    while (unit && !matches(unit, data))
        unit = unit->runtime[NEXT];
    return unit;
}

static void release_binding(struct wc_binding *binding)
{
    if (binding)
        wc_program_release(binding->program);
    free(binding);
}

void warpc_unregister_unit_(struct wc_unit *unit)
{
    unlink_unit(unit);
    struct wc_binding *binding = __atomic_load_n(&unit->runtime[BINDING], __ATOMIC_ACQUIRE);
    if (binding && wc_exiting()) {
        /* Another thread may be reading the binding, as exit() does not stop it. */
        wc_program_release(binding->program);
    } else {
        release_binding(binding);
        unit->runtime[BINDING] = NULL;
    }
}

static warpc_status locate_in_manifest(const struct wc_unit *unit, struct wc_binding *binding)
{
    const struct wc_manifest *manifest = &binding->program->manifest;
    for (uint32_t i = 0; i < manifest->header.unit_count; i++) {
        struct wc_manifest_unit listed = wc_manifest_unit_at(manifest, i);
        if (listed.id == unit->id &&
            unit->kernel_count <= manifest->header.kernel_count - listed.first_kernel &&
            unit->variable_count <= manifest->header.variable_count - listed.first_variable) {
            binding->first_kernel = listed.first_kernel;
            binding->first_variable = listed.first_variable;
            return WARPC_SUCCESS;
        }
    }
    return wc_error(WARPC_ERROR_BAD_BUNDLE, "an object's device code does not match its host code");
}

static warpc_status bind(struct wc_unit *unit)
{
    struct wc_binding *binding = calloc(1, sizeof *binding);
    if (!binding)
        return wc_out_of_host_memory();
    warpc_status status = wc_program_share(unit->code, &binding->program);
    if (!status)
        status = locate_in_manifest(unit, binding);
    void *none = NULL;
    if (status || !__atomic_compare_exchange_n(&unit->runtime[BINDING], &none, binding, false,
                                               __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        release_binding(binding);
    return status;
}

warpc_status wc_unit_binding(struct wc_unit *unit, const struct wc_binding **binding)
{
    if (!__atomic_load_n(&unit->runtime[BINDING], __ATOMIC_ACQUIRE))
        WC_TRY(bind(unit));
    *binding = __atomic_load_n(&unit->runtime[BINDING], __ATOMIC_ACQUIRE);
    return WARPC_SUCCESS;
}

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

static struct wc_index *build_index(void)
{
    size_t stubs = 0, shadows = 0;
    for (const struct wc_unit *unit = units; unit; unit = unit->runtime[NEXT]) {
        stubs += unit->kernel_count;
        shadows += unit->variable_count;
    }
    struct wc_index *index =
        malloc(sizeof *index + (shadows * sizeof *index->shadows) + (stubs * sizeof *index->stubs));
    if (!index)
        return NULL;
    *index = (struct wc_index){.references = 1, .stubs = (uintptr_t *)(index->shadows + shadows)};

    for (struct wc_unit *unit = units; unit; unit = unit->runtime[NEXT]) {
        for (uint32_t i = 0; i < unit->kernel_count; i++)
            index->stubs[index->stub_count++] = (uintptr_t)unit->stubs[i];
        for (uint32_t i = 0; i < unit->variable_count; i++)
            index->shadows[index->shadow_count++] = (struct shadow){
                (uintptr_t)unit->shadows[i].address, unit->shadows[i].size_bytes, unit, i};
    }
    qsort(index->stubs, stubs, sizeof *index->stubs, compare_addresses);
    qsort(index->shadows, shadows, sizeof *index->shadows, compare_addresses);
    return index;
}

static warpc_status take_current_index(void)
{
    wc_thread_release_at_exit();
    WC_HOLD(&units_lock);
    if (!current_index)
        current_index = build_index();
    struct wc_index *index = current_index;
    if (!index)
        return wc_out_of_host_memory();
    index->references++;
    release_index(wc_self.index);
    wc_self.index = index;
    return WARPC_SUCCESS;
}

warpc_status wc_units_refresh(void)
{
    if (wc_self.index && wc_self.index == current_index)
        return WARPC_SUCCESS;
    return take_current_index();
}

void wc_units_release_thread(void)
{
    WC_HOLD(&units_lock);
    release_index(wc_self.index);
    wc_self.index = NULL;
}

bool wc_units_have_kernel(void (*stub)(void))
{
    const struct wc_index *index = wc_self.index;
    uintptr_t address = (uintptr_t)stub;
    return bsearch(&address, index->stubs, index->stub_count, sizeof address, compare_addresses);
}

bool wc_units_have_variables(void)
{
    return wc_self.index->shadow_count != 0;
}

/* The last shadow that starts at or before the address. */
static const struct shadow *shadow_before(uintptr_t address)
{
    const struct wc_index *index = wc_self.index;
    size_t low = 0, high = index->shadow_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (index->shadows[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &index->shadows[low - 1] : NULL;
}

/* The dynamic linker gives libraries' variables of one name one address, but each library's
 * kernels keep a variable of their own. */
static bool is_ambiguous(const struct shadow *shadow)
{
    if (shadow == wc_self.index->shadows)
        return false;
    const struct shadow *other = shadow - 1;
    return other->start == shadow->start && other->size_bytes &&
           other->unit->code != shadow->unit->code;
}

warpc_status wc_units_translate(struct wc_context *context, void **pointer, size_t bytes,
                                enum wc_access access, enum wc_place *place)
{
    const struct shadow *shadow = shadow_before((uintptr_t)*pointer);
    size_t offset = shadow ? (uintptr_t)*pointer - shadow->start : 0;
    *place = WC_NO_VARIABLE;
    if (!shadow || offset >= shadow->size_bytes + (access == WC_ACCESS_ADDRESS))
        return WARPC_SUCCESS;

    const struct wc_binding *binding;
    WC_TRY(wc_unit_binding(shadow->unit, &binding));
    const struct wc_manifest *manifest = &binding->program->manifest;
    uint32_t index = binding->first_variable + shadow->index;
    struct wc_manifest_variable variable = wc_manifest_variable_at(manifest, index);
    if (is_ambiguous(shadow) && !(variable.flags & WC_VARIABLE_READ_ONLY))
        return wc_error(WARPC_ERROR_INVALID,
                        "'%s' is defined in two of the program's libraries, or in one and the "
                        "program: make it static, or compile with -fvisibility=hidden",
                        manifest->strings + variable.name);
    if (bytes > shadow->size_bytes - offset)
        return wc_error(WARPC_ERROR_INVALID,
                        "%zu bytes at offset %zu run past the end of '%s', which has %zu", bytes,
                        offset, manifest->strings + variable.name, shadow->size_bytes);
    if (access == WC_ACCESS_WRITE && (variable.flags & WC_VARIABLE_READ_ONLY))
        return wc_error(WARPC_ERROR_INVALID, "'%s' is const, so it cannot be written",
                        manifest->strings + variable.name);

    void *address;
    WC_TRY(wc_program_variable(binding->program, index, context, &address));
    *pointer = (char *)address + offset;
    *place = variable.flags & WC_VARIABLE_CONSTANT ? WC_CONSTANT_VARIABLE : WC_DEVICE_VARIABLE;
    return WARPC_SUCCESS;
}

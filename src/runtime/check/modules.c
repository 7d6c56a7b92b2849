/* Knows the variables of all checked code that is loaded. */
#include "runtime/check/state.h"
#include "runtime/core/thread.h"
#include "runtime/os/lock.h"

#include <stdlib.h>

/* Only grows, so that readers take no lock. */
static _Atomic(struct wc_checked_module *) modules;

WC_DEFINE_LOCK(checked_modules_lock, (void)0)

static bool is_checked(const struct wc_cpu_code *code)
{
    return code && code->version == WC_CPU_CHECKED_VERSION;
}

void wc_check_notice_code(const struct wc_code *code)
{
    if (is_checked(code->cpu))
        wc_check_start();
}

static const struct wc_check_tables *tables_of(const struct wc_cpu_code *code)
{
    return ((const struct wc_checked_code *)code)->tables;
}

static int compare_starts(const void *left, const void *right)
{
    const struct wc_checked_object *a = left, *b = right;
    if (a->start == b->start)
        return (a->size_bytes > b->size_bytes) - (a->size_bytes < b->size_bytes);
    return (uintptr_t)a->start < (uintptr_t)b->start ? -1 : 1;
}

static void list_variables(struct wc_checked_module *module, const struct wc_check_tables *tables)
{
    module->variable_count = tables->variable_count;
    module->variables = wc_check_calloc(module->variable_count, sizeof *module->variables);
    for (size_t i = 0; i < module->variable_count; i++) {
        const struct wc_check_variable *variable = &tables->variables[i];
        module->variables[i] = (struct wc_checked_object){
            .start = variable->address,
            .data = variable->address,
            .size_bytes = variable->size_bytes,
            .space = variable->is_constant ? WC_SPACE_CONSTANT : WC_SPACE_VARIABLE,
            .name = variable->name};
    }
    qsort(module->variables, module->variable_count, sizeof *module->variables, compare_starts);

    module->shared_count = tables->shared_count + 1;
    module->shared = wc_check_calloc(module->shared_count, sizeof *module->shared);
    for (size_t i = 0; i < module->shared_count; i++)
        module->shared[i] = (struct wc_checked_object){
            .start = i ? tables->shared[i - 1].address : (char *)wc_check_shared_address(0),
            .size_bytes = i ? tables->shared[i - 1].size_bytes : 0,
            .space = WC_SPACE_SHARED,
            .name = i ? tables->shared[i - 1].name : NULL};
}

static warpc_status add_module(const struct wc_cpu_code *code)
{
    if (wc_checking && !is_checked(code))
        return wc_error(WARPC_ERROR_NO_CODE, "this process checks its kernels, so all of them must "
                                             "be compiled with --check");
    if (!is_checked(code))
        return WARPC_SUCCESS;
    if (!wc_check_start())
        return wc_error(WARPC_ERROR_INVALID, "code that was compiled with --check came after the "
                                             "first allocation: set WARPC_CHECK=1");
    const struct wc_check_tables *tables = tables_of(code);
    struct wc_checked_module *module = wc_check_calloc(1, sizeof *module);
    *tables->services = wc_check_services;
    list_variables(module, tables);
    module->tables = tables;
    WC_HOLD(&checked_modules_lock);
    module->next = modules;
    modules = module;
    return WARPC_SUCCESS;
}

warpc_status wc_check_load(struct wc_image *image)
{
    WC_TRY(wc_cpu_backend.load(image));
    warpc_status status = add_module(wc_cpu_code_of(image));
    if (status)
        wc_cpu_close_code(image);
    return status;
}

struct wc_checked_module *wc_checked_module_of(const struct wc_cpu_code *code)
{
    struct wc_checked_module *module = modules;
    while (module && module->tables != tables_of(code))
        module = module->next;
    return module;
}

void wc_check_unload(struct wc_image *image)
{
    if (!wc_cpu_finish_with(image))
        return;
    const struct wc_cpu_code *code = wc_cpu_code_of(image);
    struct wc_checked_module *module = is_checked(code) ? wc_checked_module_of(code) : NULL;
    if (module) {
        wc_check_order(NULL, NULL);
        module->tables = NULL;
        for (size_t i = 0; i < module->variable_count; i++)
            wc_drop_records(&module->variables[i]);
    }
    wc_cpu_close_code(image);
}

/* The last that starts at or before the address. */
static struct wc_checked_object *search(const struct wc_checked_module *module, const void *address)
{
    size_t low = 0, high = module->tables ? module->variable_count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)module->variables[middle].start <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &module->variables[low - 1] : NULL;
}

struct wc_checked_object *wc_variable_at(const void *address, size_t slack_bytes)
{
    for (const struct wc_checked_module *module = modules; module; module = module->next) {
        struct wc_checked_object *object = search(module, address);
        if (object &&
            (uintptr_t)address - (uintptr_t)object->start < object->size_bytes + slack_bytes)
            return object;
    }
    return wc_registered_at(address, slack_bytes);
}

/* A __managed__ variable is a device variable that the runtime may move to managed memory, so both
 * sides find its address when they run. Kernels read it from a device variable of its own, which
 * starts out pointing at the original. The host asks the runtime, once in each file. */
#include "compiler/front/cuda/steps.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* The section is the mark, since that alone reaches the IR from a declaration too. */
static bool is_managed(LLVMValueRef global)
{
    return wc_in_section(global, "warpc.managed");
}

/* A local array's first value is a private table, which will be computed instead. */
static wc_status refuse_in_first_values(LLVMValueRef constant, LLVMValueRef variable)
{
    WC_EACH_USE(use, constant) {
        LLVMValueRef user = LLVMIsAConstant(LLVMGetUser(use));
        if (LLVMIsAGlobalVariable(user) && (!LLVMIsGlobalConstant(user) || !wc_is_local(user)))
            return wc_error_at(wc_location_of(user),
                               "'%s' cannot start as the address of __managed__ '%s', which is not "
                               "a constant",
                               wc_source_name(user), wc_source_name(variable));
        if (user)
            WC_TRY(refuse_in_first_values(user, variable));
    }
    return WC_OK;
}

/* Gives each variable to `prepare`, whose result `place` finds in the table that is its data. */
static wc_status place_all(LLVMModuleRef module, LLVMValueRef (*prepare)(LLVMValueRef variable),
                           wc_shared_placer *place, GHashTable *pointers)
{
    WC_EACH_GLOBAL(global, module)
        if (is_managed(global)) {
            WC_TRY(refuse_in_first_values(global, global));
            g_hash_table_insert(pointers, global, prepare(global));
        }
    wc_compute_addresses(module, is_managed, place, pointers);
    return WC_OK;
}

static LLVMValueRef declare_pointer(LLVMValueRef variable)
{
    g_autofree char *name = g_strconcat(wc_name(variable), ".managed", NULL);
    LLVMValueRef pointer = LLVMAddGlobal(LLVMGetGlobalParent(variable), wc_pointer_type(), name);
    LLVMSetAlignment(pointer, sizeof(void *));
    return pointer;
}

/* The device's side */

static LLVMValueRef build_load(LLVMBuilderRef builder, LLVMValueRef variable, void *pointers)
{
    LLVMValueRef address = wc_build_load(builder, wc_pointer_type(),
                                         g_hash_table_lookup(pointers, variable), sizeof(void *));
    wc_mark_invariant(address);
    return address;
}

wc_status wc_reach_managed_on_device(wc_source *source)
{
    g_autoptr(GHashTable) pointers = g_hash_table_new(NULL, NULL);
    WC_TRY(place_all(source->host, declare_pointer, build_load, pointers));
    WC_EACH_GLOBAL(variable, source->host) {
        LLVMValueRef pointer = g_hash_table_lookup(pointers, variable);
        if (!pointer)
            continue;
        if (!LLVMIsDeclaration(variable))
            LLVMSetInitializer(pointer, variable);
        LLVMSetLinkage(pointer, LLVMGetLinkage(variable));
        struct wc_mark *own = wc_mark_named(source, wc_name(variable)),
                       *mark = wc_mark_named(source, wc_name(pointer));
        own->variable_flags = WC_VARIABLE_MANAGED;
        mark->variable_flags = WC_VARIABLE_POINTS_AT_MANAGED;
        mark->kind = WC_MARK_DEVICE;
        mark->location = own->location;
    }
    return WC_OK;
}

/* The host's side */

static LLVMValueRef add_cache(LLVMValueRef shadow)
{
    LLVMValueRef cache = declare_pointer(shadow);
    LLVMSetInitializer(cache, LLVMConstNull(wc_pointer_type()));
    wc_make_local(cache);
    return cache;
}

static LLVMValueRef build_request(LLVMBuilderRef builder, LLVMValueRef shadow, void *caches)
{
    return wc_build_named_call(builder, "warpc_cuda_managed_address_", wc_pointer_type(),
                               WC_VALUES(shadow, g_hash_table_lookup(caches, shadow)));
}

wc_status wc_reach_managed_on_host(LLVMModuleRef host)
{
    g_autoptr(GHashTable) caches = g_hash_table_new(NULL, NULL);
    WC_TRY(place_all(host, add_cache, build_request, caches));
    WC_EACH_GLOBAL(shadow, host)
        if (is_managed(shadow))
            LLVMSetSection(shadow, "");
    return WC_OK;
}

/* In: device IR before any optimiser has merged, split or dropped an access. Out: IR for the CPU
 * with its checks, its tables, and no shared variable: those are the checker's to hold. */
#include "compiler/back/cpu/cpu.h"
#include "compiler/check/check.h"
#include "compiler/check/steps.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/module.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

/* Unlike sroa, mem2reg leaves the copy of a struct whole: its padding alone is never read. */
static void simplify(LLVMModuleRef module)
{
    wc_fold_op(module, WC_OP_TARGET, WARPC_TARGET_CPU);
    wc_fold_op(module, WC_OP_ARCH, 0);
    wc_find_constant_addresses(module);
    wc_keep_only_entries(module);
    /* Or a variable that is only ever given one value would be taken to hold it from the start. */
    WC_EACH_GLOBAL(global, module)
        if (wc_is_shared(global))
            LLVMSetExternallyInitialized(global, true);
    WC_EACH_FUNCTION(function, module)
        if (!wc_meaning_of(module).is_from_ptx && !LLVMIsDeclaration(function))
            wc_expose_elements(function);
    wc_optimise(module, NULL, "function(mem2reg),ipsccp<no-func-spec>,globaldce");
    /* A barrier in a helper is another barrier at each call, as it is on a GPU. */
    wc_inline_cooperation(module);
    wc_optimise(module, NULL,
                "always-inline,function(mem2reg,lower-constant-intrinsics,sccp,"
                "unreachableblockelim,dce),globaldce");
}

static LLVMValueRef as_pointer(uint64_t address)
{
    return LLVMConstIntToPtr(wc_int(64, address), wc_pointer_type());
}

static LLVMValueRef look_up(LLVMBuilderRef builder G_GNUC_UNUSED, LLVMValueRef variable,
                            void *addresses)
{
    return g_hash_table_lookup(addresses, variable);
}

static uint64_t size_of(const struct wc_instrumenter *in, LLVMValueRef global)
{
    return wc_size_bytes(in->module, LLVMGlobalGetValueType(global));
}

/* PTX reaches a byte atomically through the word that holds it. */
static uint64_t alignment_of(LLVMValueRef global)
{
    return MAX(LLVMGetAlignment(global), sizeof(uint32_t));
}

/* What each of PTX's shared variables can have after it, so that an index too large meets none. */
static uint64_t gap_bytes(const struct wc_instrumenter *in, const GPtrArray *globals)
{
    uint64_t room = WC_CHECK_PTX_SHARED_BYTES, count = 1;
    WC_EACH_ITEM(LLVMValueRef, global, globals)
        if (wc_is_shared(global)) {
            room -= MIN(room, size_of(in, global) + alignment_of(global));
            count++;
        }
    return room / count;
}

/* Fills the lists with descriptions. */
static void place_variables(struct wc_instrumenter *in, GPtrArray *shared, GPtrArray *variables)
{
    wc_unfold_shared_tables(in->module);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) globals = g_ptr_array_new();
    WC_EACH_GLOBAL(global, in->module)
        if (!LLVMIsDeclaration(global))
            g_ptr_array_add(globals, global);
    /* CUDA source makes them for its inline PTX. They have no room for a variable's number. */
    const bool has_short_addresses =
        in->is_from_ptx || LLVMGetNamedFunction(in->module, wc_op_name(WC_OP_SHARED_START));
    uint64_t gap = gap_bytes(in, globals), lowest = wc_check_shared_address(0);
    WC_EACH_ITEM(LLVMValueRef, global, globals) {
        LLVMValueRef address = global;
        if (wc_is_shared(global)) {
            lowest = (lowest - gap - size_of(in, global)) & -alignment_of(global);
            address =
                as_pointer(has_short_addresses ? lowest : wc_check_shared_address(shared->len + 1));
            g_hash_table_insert(addresses, global, address);
        } else { /* or the linker might lay one string within another */
            LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
        }
        g_ptr_array_add(
            address == global ? variables : shared,
            wc_describe_variable(in, address, size_of(in, global), wc_checked_name(global)));
    }
    wc_place_shared(in->module, look_up, addresses);
    g_autoptr(GPtrArray) calls = wc_calls_of(in->module, wc_op_name(WC_OP_DYNAMIC_SHARED));
    WC_EACH_ITEM(LLVMValueRef, call, calls)
        wc_replace(call, as_pointer(wc_check_shared_address(0)));
    g_autoptr(GPtrArray) starts = wc_calls_of(in->module, wc_op_name(WC_OP_SHARED_START));
    WC_EACH_ITEM(LLVMValueRef, call, starts)
        wc_replace(call, as_pointer(lowest & -(uint64_t)WC_CPU_SHARED_ALIGNMENT));
}

static void instrument_function(struct wc_instrumenter *in, LLVMValueRef function)
{
    /* An index out of bounds must give an address to report, not poison. */
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMIsAGetElementPtrInst(instruction))
            LLVMGEPSetNoWrapFlags(instruction, 0);
    wc_remove_attribute(function, WC_FUNCTION_INDEX, "memory");
    wc_tag_private_variables(in, function);
    struct wc_followers followers = wc_instrument_waits(in, function);
    wc_instrument_accesses(in, function, &followers);
    g_hash_table_unref(followers.operations);
}

static LLVMValueRef add_list(LLVMModuleRef module, const GPtrArray *rows)
{
    return wc_add_array(module, "warpc.check.list", rows->len ? LLVMTypeOf(rows->pdata[0]) : NULL,
                        rows);
}

static wc_status instrument(struct wc_instrumenter *in)
{
    LLVMModuleRef module = in->module;
    g_autoptr(GPtrArray) shared = g_ptr_array_new(), variables = g_ptr_array_new();
    wc_add_site(in, (struct wc_site){.file = ""});
    place_variables(in, shared, variables);
    LLVMTypeRef services = wc_bytes_type(sizeof(struct wc_check_services));
    in->services = LLVMAddGlobal(module, services, "warpc.check.services");
    LLVMSetInitializer(in->services, LLVMConstNull(services));
    LLVMSetAlignment(in->services, sizeof(void *));
    LLVMSetVisibility(in->services, LLVMHiddenVisibility);
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function) && function != in->check_bounds)
            instrument_function(in, function);
    /* A shuffle of more than a word is a loop, which packs the words into one integer. */
    wc_optimise(module, NULL,
                "always-inline,function(instsimplify,simplifycfg,loop(loop-rotate,"
                "loop-unroll-full),instsimplify,simplifycfg,sroa,instcombine<no-verify-fixpoint>)");
    WC_EACH_FUNCTION(function, module)
        if (!LLVMIsDeclaration(function))
            wc_follow_undefined_values(in, function);

    if (in->sites->len > WC_CHECK_MAX_SITES || shared->len > WC_CHECK_MAX_SHARED_VARIABLES)
        return wc_fail("--check takes device code with up to %d lines that touch memory or wait, "
                       "and %d shared variables",
                       WC_CHECK_MAX_SITES - 1, WC_CHECK_MAX_SHARED_VARIABLES);
    LLVMValueRef tables = wc_add_constant(
        module, "warpc.check.tables",
        wc_struct(WC_VALUES(in->services, wc_build_site_table(in), add_list(module, shared),
                            add_list(module, variables), wc_int(64, shared->len),
                            wc_int(64, variables->len), wc_int(64, in->is_from_ptx))));
    wc_extend_cpu_code(module, WC_CPU_CHECKED_VERSION, tables);
    return WC_OK;
}

wc_status wc_instrument(struct wc_compilation *compilation)
{
    LLVMDisposeModule(compilation->module);
    LLVMModuleRef module = compilation->module = LLVMCloneModule(compilation->program->module);
    simplify(module);
    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(struct wc_site));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) descriptions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    struct wc_instrumenter in = {.module = module,
                                 .sites = sites,
                                 .site_numbers = numbers,
                                 .descriptions = descriptions,
                                 .texts = texts,
                                 .is_from_ptx = wc_meaning_of(module).is_from_ptx};
    WC_TRY(instrument(&in));
    wc_optimise(module, NULL, "always-inline");
    wc_specialise(module, WARPC_TARGET_CPU, 0);
    return wc_verify(module, "checked");
}

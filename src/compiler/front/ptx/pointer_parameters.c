/* In: a kernel whose pointers come as integers, by themselves or in structs. Out: those that its
 * accesses show to be pointers have that type, and the accesses are offsets from them. The back
 * ends then know that they are to global memory, which they can prefetch and which aliases no
 * other. */
#include "compiler/front/ptx/bases.h"

static bool reads_parameter(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && !LLVMIsAtomic(instruction) &&
           !LLVMGetVolatile(instruction) &&
           LLVMIsAArgument(wc_base_object(LLVMGetOperand(instruction, 0)));
}

/* Puts a root, with no pointer yet, in the place of the value. */
static void try_as_root(GHashTable *values, LLVMValueRef value, LLVMValueRef next)
{
    if (LLVMTypeOf(value) != wc_int_type(64))
        return;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(next);
    LLVMValueRef root = wc_ptx_build_root(builder, LLVMGetPoison(wc_pointer_type()));
    LLVMReplaceAllUsesWith(value, root);
    g_hash_table_insert(values, root, value);
}

static LLVMValueRef load_as_pointer(LLVMValueRef load)
{
    g_auto(LLVMBuilderRef) builder = wc_builder_before(load);
    return wc_build_load(builder, wc_pointer_type(), LLVMGetOperand(load, 0),
                         LLVMGetAlignment(load));
}

/* `roots` maps each parameter that is to be a pointer to its root, which is its only use. */
static LLVMValueRef retype(LLVMValueRef old, GHashTable *roots)
{
    unsigned count = LLVMCountParams(old);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = g_hash_table_contains(roots, LLVMGetParam(old, i))
                       ? wc_pointer_type()
                       : LLVMTypeOf(LLVMGetParam(old, i));
    LLVMValueRef kernel =
        wc_add_successor(old, LLVMFunctionType(wc_void_type(), types, count, false));
    WC_EACH_BLOCK(block, old) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(kernel, block);
    }
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef from = LLVMGetParam(old, i), to = LLVMGetParam(kernel, i);
        LLVMValueRef root = g_hash_table_lookup(roots, from);
        wc_rename(to, "%s", wc_name(from));
        if (root)
            LLVMSetOperand(root, 0, to);
        else
            LLVMReplaceAllUsesWith(from, to);
    }
    LLVMSetSubprogram(kernel, LLVMGetSubprogram(old));
    LLVMDeleteFunction(old);
    return kernel;
}

/* The roots that must be pointers, since some address has nothing else in it that could be one. */
static GHashTable *find_pointers(LLVMValueRef kernel)
{
    g_autoptr(ptx_bases) bases = wc_ptx_bases_new(PTX_ROOTS_MAY_BE_POINTERS);
    wc_ptx_find_bases(bases, kernel);
    GHashTable *roots = g_hash_table_new(NULL, NULL);
    WC_EACH_INSTRUCTION(cast, kernel)
        if (LLVMIsAIntToPtrInst(cast))
            g_hash_table_add(roots, wc_ptx_root_of_address(bases, LLVMGetOperand(cast, 0)));
    return roots;
}

void wc_ptx_recover_pointer_parameters(LLVMValueRef kernel)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    WC_EACH_INSTRUCTION(load, kernel)
        if (reads_parameter(load))
            try_as_root(values, load, LLVMGetNextInstruction(load));
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        try_as_root(values, LLVMGetParam(kernel, i), wc_first_instruction(kernel));

    g_autoptr(GHashTable) pointers = find_pointers(kernel);
    g_autoptr(GHashTable) parameters = g_hash_table_new(NULL, NULL);
    WC_EACH_INSTRUCTION(root, kernel) {
        LLVMValueRef value = g_hash_table_lookup(values, root);
        if (value && !g_hash_table_remove(pointers, root)) {
            g_hash_table_remove(values, root);
            wc_replace(root, value);
        } else if (LLVMIsALoadInst(value)) {
            LLVMSetOperand(root, 0, load_as_pointer(value));
        } else if (value) {
            g_hash_table_insert(parameters, value, root);
        }
    }
    wc_ptx_recover_pointers(retype(kernel, parameters));
}

/* In: functions that turn integers into pointers at each access. Out: where such an integer is
 * one object's address plus offsets, a pointer into that object. LLVM can then keep local arrays
 * and parameters in registers, and the back ends know which accesses are to shared memory.
 *
 * The offset is the address computed again, with 0 in the place of the object's. */
#include "compiler/front/ptx/bases.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

struct ptx_recovery {
    const ptx_bases *bases;
    GHashTable *offsets;
    GPtrArray *rebuilt;
};

LLVMValueRef wc_ptx_build_root(LLVMBuilderRef builder, LLVMValueRef variable)
{
    return wc_build_named_call(builder, PTX_ROOT, wc_int_type(64), WC_VALUES(variable));
}

static bool calls(LLVMValueRef value, const char *name)
{
    return strcmp(wc_callee_name(value), name) == 0;
}

/* Shared, local and constant addresses have 32 bits, however wide their registers are. */
static LLVMValueRef build_wrap(LLVMBuilderRef builder, LLVMValueRef offset)
{
    return LLVMBuildSExt(builder, LLVMBuildTrunc(builder, offset, wc_int_type(32), ""),
                         wc_int_type(64), "");
}

/* A copy's operands are replaced later, so that long chains need no deep recursion. */
static LLVMValueRef offset_of(struct ptx_recovery *r, LLVMValueRef value)
{
    while (calls(value, PTX_TO_SHARED) && wc_ptx_root_in(r->bases, value))
        value = LLVMGetOperand(value, 0);
    LLVMValueRef root = wc_ptx_root_in(r->bases, value);
    if (!root || root == value)
        return root ? wc_int(64, 0) : value;
    LLVMValueRef offset = g_hash_table_lookup(r->offsets, value);
    if (offset)
        return offset;
    g_auto(LLVMBuilderRef) builder = wc_builder_before(value);
    if (wc_ptx_is_conversion(value)) {
        offset = build_wrap(builder, LLVMGetOperand(value, 0));
        g_ptr_array_add(r->rebuilt, LLVMGetOperand(offset, 0));
    } else {
        offset = LLVMInstructionClone(value);
        LLVMInsertIntoBuilder(builder, offset);
        g_ptr_array_add(r->rebuilt, offset);
    }
    g_hash_table_insert(r->offsets, value, offset);
    return offset;
}

static LLVMValueRef build_pointer(LLVMBuilderRef builder, LLVMValueRef object, LLVMValueRef offset)
{
    return LLVMBuildGEP2(builder, wc_int_type(8), object, &offset, 1, "");
}

/* A shared address of no one variable is still an offset in the block's memory. Else NULL. */
static LLVMValueRef build_shared_pointer(LLVMBuilderRef builder, LLVMValueRef address)
{
    LLVMValueRef displacement = wc_int(64, 0);
    if (LLVMGetInstructionOpcode(address) == LLVMAdd &&
        LLVMIsAConstantInt(LLVMGetOperand(address, 1))) {
        displacement = LLVMGetOperand(address, 1);
        address = LLVMGetOperand(address, 0);
    }
    if (!calls(address, PTX_FROM_SHARED))
        return NULL;
    displacement = LLVMBuildSub(builder, displacement, LLVMGetOperand(address, 1), "");
    LLVMValueRef start =
        wc_build_named_call(builder, wc_op_name(WC_OP_SHARED_START), wc_pointer_type(), NULL, 0);
    wc_mark_pure(wc_callee(start));
    return build_pointer(
        builder, build_pointer(builder, start, build_wrap(builder, LLVMGetOperand(address, 0))),
        displacement);
}

static enum ptx_flag space_of(LLVMValueRef root)
{
    if (!root)
        return PTX_FLAG_COUNT;
    LLVMValueRef variable = LLVMGetOperand(root, 0);
    if (LLVMIsAGlobalVariable(variable))
        return wc_is_shared(variable)                         ? PTX_FLAG_SHARED
               : wc_in_section(variable, WC_SECTION_CONSTANT) ? PTX_FLAG_CONST
                                                              : PTX_FLAG_GLOBAL;
    return wc_ptx_is_kernel_parameter(variable) ? PTX_FLAG_GLOBAL
           : LLVMIsACallInst(variable)          ? PTX_FLAG_SHARED
                                                : PTX_FLAG_LOCAL;
}

/* What takes the place of an instruction that turns or asks about an address, or NULL. */
static LLVMValueRef recover(struct ptx_recovery *r, LLVMValueRef instruction)
{
    bool asks = calls(instruction, PTX_SPACE_QUERY);
    if (!asks && !LLVMIsAIntToPtrInst(instruction))
        return NULL;
    LLVMValueRef address = LLVMGetOperand(instruction, 0);
    LLVMValueRef root = wc_ptx_root_of_address(r->bases, address);
    if (asks)
        return wc_int(32, space_of(root));
    g_auto(LLVMBuilderRef) builder = wc_builder_before(instruction);
    return root ? build_pointer(builder, LLVMGetOperand(root, 0), offset_of(r, address))
                : build_shared_pointer(builder, address);
}

/* Nothing is erased here: a new instruction could take the place of one that `bases` knows. */
static void rebuild_pointers(const ptx_bases *bases, LLVMValueRef function, GPtrArray *replaced)
{
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) rebuilt = g_ptr_array_new();
    struct ptx_recovery r = {bases, offsets, rebuilt};
    WC_EACH_INSTRUCTION(instruction, function) {
        LLVMValueRef value = recover(&r, instruction);
        if (value) {
            LLVMReplaceAllUsesWith(instruction, value);
            g_ptr_array_add(replaced, instruction);
        }
    }
    WC_EACH_ITEM(LLVMValueRef, copy, rebuilt)
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, offset_of(&r, LLVMGetOperand(copy, i)));
}

/* LLVM's code generators take a variable's address plus any integer to lie in that variable, even
 * after `inttoptr`. A mask of the top bit, which no address has, hides the variable from them. */
static bool needs_hiding(LLVMValueRef object)
{
    return LLVMIsAAllocaInst(object) || LLVMIsAArgument(object) ||
           (LLVMIsAGlobalVariable(object) && wc_is_device_variable(object));
}

static void recover_all(const ptx_bases *bases, const GPtrArray *functions, bool hides)
{
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    WC_EACH_ITEM(LLVMValueRef, function, functions)
        rebuild_pointers(bases, function, replaced);
    WC_EACH_ITEM(LLVMValueRef, instruction, replaced)
        LLVMInstructionEraseFromParent(instruction);
    WC_EACH_ITEM(LLVMValueRef, function, functions)
        WC_EACH_INSTRUCTION(root, function) {
            if (!calls(root, PTX_ROOT))
                continue;
            g_auto(LLVMBuilderRef) builder = wc_builder_before(root);
            LLVMValueRef object = LLVMGetOperand(root, 0);
            LLVMValueRef address = LLVMBuildPtrToInt(builder, object, wc_int_type(64), "");
            wc_replace(root, hides && needs_hiding(object)
                                 ? LLVMBuildAnd(builder, address, wc_int(64, INT64_MAX), "")
                                 : address);
        }
}

void wc_ptx_recover_variables(LLVMModuleRef module, bool is_checked)
{
    g_autoptr(ptx_bases) bases = wc_ptx_bases_new(PTX_ROOTS_ARE_VARIABLES);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module) {
        wc_ptx_find_bases(bases, function);
        g_ptr_array_add(functions, function);
    }
    /* The checker's addresses have the top bit, and its calls hide them anyway. */
    recover_all(bases, functions, !is_checked);
}

void wc_ptx_recover_pointers(LLVMValueRef kernel)
{
    g_autoptr(ptx_bases) bases = wc_ptx_bases_new(PTX_ROOTS_ARE_POINTERS);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    wc_ptx_find_bases(bases, kernel);
    g_ptr_array_add(functions, kernel);
    recover_all(bases, functions, false);
}

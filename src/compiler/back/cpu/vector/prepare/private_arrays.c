/* In: a kernel with local arrays that did not fit in registers. Out: they are in the state, on the
 * heap. Where all accesses can be seen, element i of every lane is side by side, so that a uniform
 * index makes a plain vector access; the array's pointers then hold only offsets. */
#include "compiler/back/cpu/vector/prepare/kernel.h"

struct array {
    GPtrArray *pointers; /* the array, and all that is derived from it */
    GHashTable *is_pointer;
    GPtrArray *accesses;
    uint64_t unit_bytes; /* divides the size and the offset of every access */
};

static bool add_access(struct array *array, LLVMValueRef access)
{
    LLVMModuleRef module = LLVMGetGlobalParent(wc_function_of(access));
    LLVMTypeRef type = wc_accessed_type(access);
    uint64_t size_bytes = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type);
    array->unit_bytes =
        MIN(MIN(array->unit_bytes, size_bytes & -size_bytes), LLVMGetAlignment(access));
    g_ptr_array_add(array->accesses, access);
    return !LLVMIsAtomic(access) && wc_int_bits(type) % 8 == 0 && wc_is_scalar(type);
}

/* Returns false if the pointer escapes. */
static bool follow(struct array *array, LLVMValueRef pointer)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user) ||
            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer)) {
            if (!add_access(array, user))
                return false;
        } else if (!LLVMIsAGetElementPtrInst(user) && !LLVMIsAPHINode(user) &&
                   !LLVMIsASelectInst(user) && !LLVMIsAICmpInst(user)) {
            return false;
        } else if (g_hash_table_add(array->is_pointer, user)) {
            g_ptr_array_add(array->pointers, user);
        }
    }
    return true;
}

static bool can_interleave(struct array *array)
{
    WC_EACH_ITEM(LLVMValueRef, pointer, array->pointers)
        if (!LLVMIsAICmpInst(pointer) && !follow(array, pointer))
            return false;
    WC_EACH_ITEM(LLVMValueRef, user, array->pointers)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef operand = LLVMGetOperand(user, i);
            if (wc_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) && !LLVMIsUndef(operand) &&
                !g_hash_table_contains(array->is_pointer, operand))
                return false;
        }
    return true;
}

static LLVMValueRef cast_bits(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    bool has_pointer =
        wc_is_kind(type, LLVMPointerTypeKind) || wc_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
    return LLVMBuildCast(builder,
                         has_pointer ? LLVMGetCastOpcode(value, false, type, false) : LLVMBitCast,
                         value, type, "");
}

/* An access that is wider than the unit becomes several. */
static void access_in_pieces(LLVMBuilderRef builder, LLVMValueRef access, LLVMValueRef address,
                             unsigned unit_bytes, unsigned size_bytes, uint64_t pitch_bytes)
{
    LLVMTypeRef whole = wc_int_type(8 * size_bytes), unit = wc_int_type(8 * unit_bytes);
    bool stores = LLVMIsAStoreInst(access);
    LLVMValueRef bits =
        stores ? cast_bits(builder, LLVMGetOperand(access, 0), whole) : LLVMConstNull(whole);
    for (unsigned i = 0; i < size_bytes / unit_bytes; i++) {
        LLVMValueRef at = wc_build_offset(builder, address, i * pitch_bytes);
        LLVMValueRef shift = LLVMConstInt(whole, 8UL * unit_bytes * i, false);
        if (stores) {
            wc_build_store(
                builder, LLVMBuildTrunc(builder, LLVMBuildLShr(builder, bits, shift, ""), unit, ""),
                at, unit_bytes);
            continue;
        }
        LLVMValueRef piece =
            LLVMBuildZExt(builder, wc_build_load(builder, unit, at, unit_bytes), whole, "");
        bits = LLVMBuildOr(builder, bits, LLVMBuildShl(builder, piece, shift, ""), "");
    }
    wc_replace(access, stores ? NULL : cast_bits(builder, bits, LLVMTypeOf(access)));
}

/* Through the indices where they are in sight, which keeps a varying one narrow enough to gather
 * by. */
static LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef offset,
                                  unsigned lanes)
{
    if (LLVMIsAAllocaInst(offset))
        return start;
    LLVMValueRef index;
    uint64_t step_bytes = 1;
    if (LLVMIsAGetElementPtrInst(offset) && LLVMGetNumOperands(offset) == 2) {
        start = build_address(builder, start, LLVMGetOperand(offset, 0), lanes);
        index = LLVMGetOperand(offset, 1);
        step_bytes = wc_size_bytes(wc_builder_module(builder), LLVMGetGEPSourceElementType(offset));
    } else {
        index = LLVMBuildPtrToInt(builder, offset, wc_int_type(64), "");
    }
    return LLVMBuildGEP2(builder, wc_bytes_type(step_bytes * lanes), start, &index, 1, "");
}

static void interleave(struct wc_vector_kernel *kernel, const struct array *array,
                       uint64_t size_bytes)
{
    unsigned unit_bytes = array->unit_bytes;
    uint64_t offset = wc_reserve_state(kernel, wc_align_up(size_bytes, unit_bytes), unit_bytes);
    WC_EACH_ITEM(LLVMValueRef, access, array->accesses) {
        g_auto(LLVMBuilderRef) builder = wc_builder_before(access);
        LLVMValueRef address =
            build_address(builder, wc_build_state_address(builder, offset, unit_bytes),
                          wc_accessed_pointer(access), kernel->group_lanes);
        unsigned access_bytes = LLVMStoreSizeOfType(
            LLVMGetModuleDataLayout(wc_builder_module(builder)), wc_accessed_type(access));
        if (access_bytes > unit_bytes) {
            access_in_pieces(builder, access, address, unit_bytes, access_bytes,
                             (uint64_t)unit_bytes * kernel->group_lanes);
        } else {
            LLVMSetOperand(access, !!LLVMIsAStoreInst(access), address);
            LLVMSetAlignment(access, unit_bytes);
            LLVMSetVolatile(access, false);
            wc_mark_interleaved(access);
        }
    }
    WC_EACH_ITEM(LLVMValueRef, pointer, array->pointers)
        if (LLVMIsAGetElementPtrInst(pointer))
            LLVMGEPSetNoWrapFlags(pointer, 0);
    wc_replace(array->pointers->pdata[0], LLVMConstNull(wc_pointer_type()));
}

static void lay_out(struct wc_vector_kernel *kernel, LLVMValueRef alloca)
{
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GHashTable) is_pointer = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(pointers, alloca);
    g_hash_table_add(is_pointer, alloca);
    unsigned alignment = LLVMGetAlignment(alloca);
    struct array array = {pointers, is_pointer, accesses, MIN(alignment, 8)};
    uint64_t size_bytes = wc_size_bytes(kernel->compilation->module, LLVMGetAllocatedType(alloca)) *
                          LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
    if (can_interleave(&array)) {
        interleave(kernel, &array, size_bytes);
        return;
    }
    size_bytes = wc_align_up(size_bytes, alignment);
    g_auto(LLVMBuilderRef) builder = wc_builder_before(alloca);
    wc_replace(alloca, wc_build_state_address(
                           builder, wc_reserve_state(kernel, size_bytes, alignment), size_bytes));
}

void wc_move_arrays_to_state(struct wc_vector_kernel *kernel, LLVMValueRef function)
{
    g_autoptr(GPtrArray) allocas = g_ptr_array_new();
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            g_ptr_array_add(allocas, instruction);
    WC_EACH_ITEM(LLVMValueRef, alloca, allocas)
        lay_out(kernel, alloca);
}

static void lay_out_arrays(struct wc_vector_kernel *kernel)
{
    wc_move_arrays_to_state(kernel, kernel->function);
}

wc_status wc_lay_out_private_arrays(struct wc_compilation *compilation)
{
    return wc_change_kernels(compilation, lay_out_arrays);
}

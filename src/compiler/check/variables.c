/* The bounds of variables. Where an access is plainly into one, the kernel checks it itself, which
 * the optimiser can often fold. Other local variables get a tag, and the runtime checks them. */
#include "compiler/check/steps.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

/* The type of an argument that is passed in memory, else NULL. */
static LLVMTypeRef type_in_memory(LLVMValueRef argument)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != argument)
        index++;
    return wc_byval_type(function, index);
}

static bool is_private_variable(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) || (LLVMIsAArgument(value) && type_in_memory(value));
}

bool wc_is_known_variable(LLVMValueRef value)
{
    return is_private_variable(value) ||
           (LLVMIsAGlobalVariable(value) && !LLVMIsDeclaration(value));
}

bool wc_is_read_only(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) &&
           (LLVMIsGlobalConstant(value) || wc_in_section(value, WC_SECTION_CONSTANT));
}

static uint64_t size_of(const struct wc_instrumenter *in, LLVMValueRef variable)
{
    if (LLVMIsAGlobalVariable(variable))
        return wc_size_bytes(in->module, LLVMGlobalGetValueType(variable));
    if (LLVMIsAArgument(variable))
        return wc_size_bytes(in->module, type_in_memory(variable));
    int64_t count = 0;
    wc_is_int(LLVMGetOperand(variable, 0), &count);
    return wc_size_bytes(in->module, LLVMGetAllocatedType(variable)) * (uint64_t)count;
}

static LLVMValueRef description_of(struct wc_instrumenter *in, LLVMValueRef variable)
{
    LLVMValueRef description = g_hash_table_lookup(in->descriptions, variable);
    if (!description) {
        description = wc_add_constant(
            in->module, "warpc.check.variable",
            wc_describe_variable(in, LLVMIsAGlobalVariable(variable) ? variable : NULL,
                                 size_of(in, variable), wc_checked_name(variable)));
        g_hash_table_insert(in->descriptions, variable, description);
    }
    return description;
}

/* Clang's own variables, such as strings, have names that start with a dot or two underscores. */
const char *wc_checked_name(LLVMValueRef variable)
{
    const char *name = wc_name(variable);
    if (*name == '.' || g_str_has_prefix(name, "__"))
        return "";
    if (LLVMIsAGlobalVariable(variable))
        return wc_source_name(variable);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    return g_intern_string(stem);
}

/* Tags */

static bool escapes(LLVMValueRef pointer)
{
    WC_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_address = wc_accessed_pointer(user) &&
                          LLVMGetOperandUse(user, LLVMIsAStoreInst(user) ? 1 : 0) == use;
        if (LLVMIsAGetElementPtrInst(user) ? escapes(user)
                                           : !is_address && !LLVMIsAMemIntrinsic(user))
            return true;
    }
    return false;
}

static LLVMValueRef tag(struct wc_instrumenter *in, LLVMBuilderRef builder, LLVMValueRef variable)
{
    LLVMValueRef tagged =
        WC_CALL_CHECKER(in, builder, enter_private, wc_pointer_type(),
                        LLVMGetPoison(wc_pointer_type()), description_of(in, variable));
    LLVMReplaceAllUsesWith(variable, tagged);
    LLVMSetOperand(tagged, 0, variable);
    return tagged;
}

/* Moves the allocas to the front, and returns what follows them. */
static LLVMValueRef gather_allocas(LLVMValueRef function, GPtrArray *variables)
{
    LLVMValueRef start = wc_skip_allocas(wc_first_instruction(function));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(wc_context());
    LLVMPositionBuilderBefore(builder, start);
    WC_EACH_INSTRUCTION(instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            g_ptr_array_add(variables, instruction);
    WC_EACH_ITEM(LLVMValueRef, variable, variables) {
        g_autofree char *name = g_strdup(wc_name(variable));
        LLVMInstructionRemoveFromParent(variable);
        LLVMInsertIntoBuilderWithName(builder, variable, name);
    }
    return start;
}

/* So that threads that build the same struct store the same bytes, in its padding too. */
static void fill(struct wc_instrumenter *in, LLVMBuilderRef builder, LLVMValueRef variable)
{
    enum { MAX_FILLED_BYTES = 4096, FILLER = 0xAA };
    if (LLVMIsAAllocaInst(variable) && size_of(in, variable) <= MAX_FILLED_BYTES)
        LLVMBuildMemSet(builder, variable, wc_int(8, FILLER), wc_int(64, size_of(in, variable)), 1);
}

void wc_tag_private_variables(struct wc_instrumenter *in, LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(instruction, function)
        if (wc_calls_intrinsic(instruction, "llvm.lifetime"))
            LLVMInstructionEraseFromParent(instruction);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_auto(LLVMBuilderRef) builder = wc_builder_before(gather_allocas(function, variables));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (wc_byval_type(function, i))
            g_ptr_array_add(variables, LLVMGetParam(function, i));

    LLVMValueRef first = NULL;
    WC_EACH_ITEM(LLVMValueRef, variable, variables) {
        LLVMValueRef tagged = escapes(variable) ? tag(in, builder, variable) : NULL;
        first = first ? first : tagged;
        fill(in, builder, variable);
    }
    WC_EACH_BLOCK(block, function)
        if (first && LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            g_auto(LLVMBuilderRef) leaving = wc_builder_before(LLVMGetBasicBlockTerminator(block));
            WC_CALL_CHECKER(in, leaving, leave_private, wc_void_type(), first);
        }
}

/* Checks in line */

enum { ADDRESS, SIZE, HOW, START, VARIABLE, OFFSET, CAPACITY, ALIGNMENT_MASK, PARAMETER_COUNT };

static LLVMValueRef define_check(struct wc_instrumenter *in, LLVMValueRef *arguments)
{
    LLVMValueRef function =
        wc_add_inline_function(in->module, wc_void_type(), arguments, PARAMETER_COUNT);
    LLVMValueRef p[PARAMETER_COUNT];
    LLVMGetParams(function, p);
    g_auto(LLVMBuilderRef) b = wc_builder_at_end(wc_add_block(function, ""));
    LLVMBasicBlockRef sound = wc_add_block(function, ""), faulty = wc_add_block(function, "");
    LLVMValueRef room = LLVMBuildSub(b, p[CAPACITY], p[SIZE], "");
    LLVMValueRef outside = LLVMBuildOr(b, LLVMBuildICmp(b, LLVMIntUGT, p[SIZE], p[CAPACITY], ""),
                                       LLVMBuildICmp(b, LLVMIntUGT, p[OFFSET], room, ""), "");
    LLVMValueRef misaligned =
        LLVMBuildIsNotNull(b, LLVMBuildAnd(b, p[OFFSET], p[ALIGNMENT_MASK], ""), "");
    LLVMValueRef is_fault = LLVMBuildAnd(b, LLVMBuildOr(b, outside, misaligned, ""),
                                         LLVMBuildIsNotNull(b, p[SIZE], ""), "");
    LLVMBuildCondBr(b, is_fault, faulty, sound);
    LLVMPositionBuilderAtEnd(b, sound);
    LLVMBuildRetVoid(b);
    LLVMPositionBuilderAtEnd(b, faulty);
    WC_CALL_CHECKER(in, b, refuse, wc_void_type(), p[ADDRESS], p[SIZE], p[HOW], p[START],
                    p[VARIABLE]);
    LLVMBuildUnreachable(b);
    return function;
}

void wc_check_bounds(struct wc_instrumenter *in, LLVMBuilderRef builder, LLVMValueRef pointer,
                     LLVMValueRef size, uint32_t how)
{
    LLVMValueRef start = wc_base_object(pointer);
    uint64_t capacity = size_of(in, start);
    int64_t size_bytes;
    if (pointer == start && wc_is_int(size, &size_bytes) && (uint64_t)size_bytes <= capacity)
        return;
    LLVMValueRef arguments[PARAMETER_COUNT] = {
        [ADDRESS] = pointer,
        [SIZE] = size,
        [HOW] = wc_int(32, how),
        [START] = start,
        [VARIABLE] = description_of(in, start),
        [OFFSET] = LLVMBuildPtrDiff2(builder, wc_int_type(8), pointer, start, ""),
        [CAPACITY] = wc_int(64, capacity),
        [ALIGNMENT_MASK] = wc_int(64, wc_check_alignment(how) - 1),
    };
    if (!in->check_bounds)
        in->check_bounds = define_check(in, arguments);
    wc_build_call(builder, in->check_bounds, arguments, PARAMETER_COUNT);
}

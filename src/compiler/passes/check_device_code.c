/* In: specialised device IR, not yet inlined. Reports each thing that a device cannot do, with the
 * calls that lead to it. What passes is safe to hand to any back end. */
#include "abi/cpu.h"
#include "compiler/ir/assembly.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/vocabulary.h"
#include "compiler/passes/passes.h"

#include <string.h>

/* Each stands for all its overloads and for longer names, as "sadd" for "sadd.sat". */
static const char device_intrinsics[] =
    " abs acos allow annotation arithmetic asin assume atan atan2 bitreverse bswap canonicalize "
    "ceil copysign cos cosh ctlz ctpop cttz debugtrap exp exp10 exp2 expect experimental.noalias "
    "fabs fake.use floor fma fmuladd fptosi fptoui frexp fshl fshr invariant is ldexp lifetime "
    "llrint llround log log10 log2 lrint lround maximum maximumnum maxnum memcpy memmove memset "
    "minimum minimumnum minnum modf nearbyint objectsize pow powi ptr.annotation ptrmask "
    "readcyclecounter rint round roundeven sadd scmp sin sincos sinh smax smin smul sqrt ssub tan "
    "tanh trap trunc uadd ubsantrap ucmp umax umin umul usub var.annotation vector.reduce "
    /* The variable-length array or thread-local variable that goes with these is reported. */
    "stacksave stackrestore threadlocal ";

static bool is_device_intrinsic(LLVMValueRef function)
{
    g_autofree char *name = g_strconcat(wc_name(function) + strlen("llvm."), ".", NULL);
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *word = g_strdup_printf(" %.*s ", (int)(dot - name), name);
        if (strstr(device_intrinsics, word))
            return true;
    }
    return false;
}

/* Host functions that the user never named. */
static const struct {
    const char *prefix, *written;
} disguised[] = {
    {"__errno_location", "'errno'"},
    {"__ctype_", "the host-only functions of <ctype.h>"},
    {"__atomic_", "an atomic object that is misaligned or has more than 8 bytes"},
};

static wc_status check_host_use(const wc_reach *reach, LLVMValueRef user, LLVMValueRef global)
{
    const char *name = wc_source_name(global);
    if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
        return wc_error_reached(reach, user,
                                "device code cannot use the weak definition of '%s', which another "
                                "file may override for the host alone",
                                name);
    if (!LLVMIsAFunction(global) && LLVMIsThreadLocal(global))
        return wc_error_reached(reach, user,
                                "device code cannot use the thread-local variable '%s'", name);
    if (!LLVMIsAFunction(global))
        return wc_error_reached(
            reach, user,
            LLVMIsGlobalConstant(global)
                ? "device code cannot use '%s', which is defined in another file: mark it "
                  "WARPC_DEVICE or WARPC_CONSTANT"
                : "device code cannot use the mutable global '%s': mark it WARPC_DEVICE or "
                  "WARPC_CONSTANT, or make it const",
            name);
    if (g_str_has_prefix(name, "warpc_launch_"))
        return !g_str_has_prefix(name, "warpc_launch_begin_")
                   ? WC_FAILED
                   : wc_error_reached(reach, user, "device code cannot use 'warpc_launch'");
    for (size_t i = 0; i < G_N_ELEMENTS(disguised); i++)
        if (g_str_has_prefix(name, disguised[i].prefix))
            return wc_error_reached(reach, user, "device code cannot use %s", disguised[i].written);
    if (g_str_has_prefix(name, "_mm"))
        return wc_error_reached(reach, user, "device code cannot use the host intrinsic '%s'",
                                name);
    return wc_error_reached(
        reach, user,
        "device code cannot call the host-only function '%s': it is not defined "
        "in this file, nor declared WARPC_DEVICE",
        name);
}

/* `user` is an instruction or a variable. */
static wc_status check_constant(const wc_reach *reach, LLVMValueRef user, LLVMValueRef value)
{
    if (!LLVMIsAConstant(value))
        return WC_OK;
    if (LLVMIsABlockAddress(value))
        return wc_error_reached(reach, user, "device code cannot take the address of a label");
    if (LLVMIsAGlobalValue(value)) {
        if (g_str_has_prefix(wc_name(value), WC_HOST_PREFIX))
            return check_host_use(reach, user, value);
        if (wc_is_shared(value) && LLVMGetAlignment(value) > WC_CPU_SHARED_ALIGNMENT)
            return wc_error_reached(reach, user, "shared '%s' cannot be aligned to more than %d",
                                    wc_source_name(value), WC_CPU_SHARED_ALIGNMENT);
        if (wc_is_shared(value) && wc_is_device_variable(user))
            return wc_error_reached(reach, user, "'%s' cannot start as the address of shared '%s'",
                                    wc_source_name(user), wc_source_name(value));
        if (wc_op_of(value) && wc_callee(user) != value)
            return wc_error_reached(reach, user, "device code cannot take the address of '%s'",
                                    wc_op_of(value) == WC_OP_PRINTF ? "printf" : "warpc_asm");
        return WC_OK;
    }
    wc_status status = WC_OK;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        status |= check_constant(reach, user, LLVMGetOperand(value, i));
    return status;
}

static const char *unsupported_type(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMX86_FP80TypeKind:
        return "long double";
    case LLVMFP128TypeKind:
        return "__float128";
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) ? "address_space" : NULL;
    case LLVMVectorTypeKind:
        return unsupported_type(LLVMGetElementType(type));
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type)
                   ? unsupported_type(LLVMStructGetTypeAtIndex(type, 0))
                   : NULL;
    default:
        return NULL;
    }
}

static const char *unsupported_type_in(LLVMValueRef instruction)
{
    const char *name = unsupported_type(LLVMTypeOf(instruction));
    for (int i = 0; !name && i < LLVMGetNumOperands(instruction); i++)
        name = unsupported_type(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    return name;
}

static wc_status check_call(const wc_reach *reach, LLVMValueRef call)
{
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return wc_error_reached(
            reach, call,
            "device code cannot hold host assembly ('asm'); a GPU's goes in warpc_asm()");
    LLVMValueRef callee = wc_callee(call);
    if (!callee || g_str_has_prefix(wc_name(callee), WC_HOST_PREFIX))
        return WC_OK;
    if (wc_calls_intrinsic(call, "llvm.experimental.constrained"))
        return wc_error_reached(reach, call,
                                "device code has no floating-point environment, which FENV_ACCESS, "
                                "-frounding-math and -ftrapping-math ask for");
    int64_t width;
    if (g_str_has_prefix(wc_name(callee), WC_LIBRARY_PREFIX "warpc_width_") &&
        wc_is_int(LLVMGetOperand(call, 0), &width) && width & (width - 1))
        return wc_error_reached(reach, call,
                                "the width of a group of lanes must be a power of two, not %d",
                                (int)width);
    if (LLVMGetIntrinsicID(callee) && !is_device_intrinsic(callee))
        return wc_error_reached(reach, call, "device code cannot use the host intrinsic '%s'",
                                wc_name(callee) + strlen("llvm."));
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return wc_error_reached(reach, call, "this call does not match the definition of '%s'",
                                wc_source_name(callee));
    return WC_OK;
}

static wc_status check_memory_access(const wc_reach *reach, LLVMValueRef instruction)
{
    LLVMValueRef written = wc_written_pointer(instruction);
    if (written && wc_in_section(wc_base_object(written), WC_SECTION_CONSTANT))
        return wc_error_reached(reach, instruction,
                                "device code cannot write to '%s', which is WARPC_CONSTANT",
                                wc_source_name(wc_base_object(written)));
    if (!wc_accessed_pointer(instruction) || !LLVMIsAtomic(instruction))
        return WC_OK;
    LLVMValueRef value = LLVMIsALoadInst(instruction)
                             ? instruction
                             : LLVMGetOperand(instruction, !LLVMIsAStoreInst(instruction));
    uint64_t size_bytes =
        wc_size_bytes(LLVMGetGlobalParent(wc_function_of(instruction)), LLVMTypeOf(value));
    if (size_bytes > 8 || LLVMGetAlignment(instruction) < size_bytes)
        return wc_error_reached(reach, instruction,
                                "an atomic operation on the device takes an aligned object of at "
                                "most 8 bytes");
    return WC_OK;
}

static wc_status check_instruction(const wc_reach *reach, LLVMValueRef instruction)
{
    wc_status status = check_memory_access(reach, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        status |= check_constant(reach, instruction, LLVMGetOperand(instruction, i));
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        return status | check_call(reach, instruction);
    case LLVMAlloca:
        if (LLVMGetInstructionParent(instruction) ==
                LLVMGetEntryBasicBlock(wc_function_of(instruction)) &&
            LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            return status;
        return wc_error_reached(reach, instruction,
                                "device code cannot have a variable-length array or use alloca()");
    case LLVMCallBr:
        return wc_error_reached(reach, instruction,
                                "device code cannot hold host assembly ('asm')");
    case LLVMIndirectBr:
        return wc_error_reached(reach, instruction, "device code cannot use a computed goto");
    default:
        return status;
    }
}

static wc_status check_function(const wc_reach *reach, LLVMValueRef function,
                                warpc_target_kind target)
{
    wc_status status = WC_OK;
    LLVMValueRef wide_float = NULL; /* one error a function is enough */
    WC_EACH_INSTRUCTION(instruction, function) {
        status |= check_instruction(reach, instruction);
        if (wc_op_of(instruction) == WC_OP_ASSEMBLY)
            status |= wc_check_assembly(reach, instruction, target);
        if (unsupported_type_in(instruction) && (!wide_float || !LLVMGetDebugLocLine(wide_float)))
            wide_float = instruction;
    }
    /* A kernel's entry only passes the value on, and has no lines. */
    if (wide_float)
        status |= wc_error_reached(reach, wc_is_kernel(function) ? function : wide_float,
                                   "device code cannot compute with '%s'",
                                   unsupported_type_in(wide_float));
    return status;
}

wc_status wc_check_device_code(LLVMModuleRef module, unsigned target)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    WC_EACH_FUNCTION(function, module)
        if (wc_is_kernel(function))
            g_ptr_array_add(roots, function);
    g_autoptr(wc_graph) graph = wc_graph_new(module);
    g_autoptr(wc_reach) from_kernels =
        wc_reach_from(graph, (LLVMValueRef *)roots->pdata, roots->len);
    WC_EACH_FUNCTION(function, module)
        if (wc_is_export(function) && !wc_reaches(from_kernels, function))
            g_ptr_array_add(roots, function);
    WC_EACH_GLOBAL(global, module)
        if (wc_is_device_variable(global) && !wc_reaches(from_kernels, global))
            g_ptr_array_add(roots, global);
    g_autoptr(wc_reach) reach = wc_reach_from(graph, (LLVMValueRef *)roots->pdata, roots->len);

    wc_status status = WC_OK;
    WC_EACH_ITEM(LLVMValueRef, global, reach->globals)
        if (LLVMIsAFunction(global))
            status |= check_function(reach, global, target);
        else if (!LLVMIsDeclaration(global))
            status |= check_constant(reach, global, LLVMGetInitializer(global));
    return status;
}

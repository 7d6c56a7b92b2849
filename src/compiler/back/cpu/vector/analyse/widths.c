/* How many threads a region's whole version takes at once. More of them share the work of the
 * sweep, and fill the gaps in a chain of operations that wait for each other. */
#include "compiler/back/cpu/vector/analyse/analyse.h"

enum { MAX_DEPTH = 8, USUAL_LANES = 16 };

/* How much a sum of products grows with a parameter. What is not understood counts as fixed. */
static int64_t slope(LLVMValueRef value, LLVMValueRef parameter, unsigned depth)
{
    if (value == parameter || !depth || !LLVMIsAInstruction(value))
        return value == parameter;
    LLVMOpcode opcode = wc_is_disjoint_or(value) ? LLVMAdd : LLVMGetInstructionOpcode(value);
    if (LLVMIsACastInst(value))
        return slope(LLVMGetOperand(value, 0), parameter, depth - 1);
    if (LLVMGetNumOperands(value) != 2)
        return 0;
    LLVMValueRef first = LLVMGetOperand(value, 0), second = LLVMGetOperand(value, 1);
    int64_t factor;
    if (opcode == LLVMAdd || opcode == LLVMGetElementPtr) {
        uint64_t scale = opcode == LLVMAdd
                             ? 1
                             : wc_size_bytes(LLVMGetGlobalParent(wc_function_of(value)),
                                             LLVMGetGEPSourceElementType(value));
        return (int64_t)(slope(first, parameter, depth - 1) +
                         (scale * slope(second, parameter, depth - 1)));
    }
    if ((opcode != LLVMMul && opcode != LLVMShl) || !wc_is_int(second, &factor))
        return 0;
    return (int64_t)((opcode == LLVMMul ? (uint64_t)factor : 1ULL << (factor & 63)) *
                     slope(first, parameter, depth - 1));
}

bool wc_has_narrow_rows(LLVMValueRef function)
{
    WC_EACH_INSTRUCTION(store, function) {
        if (!LLVMIsAStoreInst(store))
            continue;
        int64_t across =
            slope(wc_accessed_pointer(store), LLVMGetParam(function, WC_REGION_X), MAX_DEPTH);
        int64_t down =
            slope(wc_accessed_pointer(store), LLVMGetParam(function, WC_REGION_Y), MAX_DEPTH);
        if (across > 0 && down / across >= WC_NARROW_LANES && down / across < USUAL_LANES)
            return true;
    }
    return false;
}

/* A large region would only spill, and so would one that takes its accesses apart. */
static bool suits_whole_warp(LLVMValueRef region)
{
    enum { MAX_INSTRUCTIONS = 300, MAX_FAR_APART = 3 };
    g_autoptr(wc_shapes) shapes =
        wc_shapes_new(region, wc_shape_in_vector,
                      (struct wc_shape_options){
                          .lanes = WC_CPU_WARP_LANES, .is_full = true, .may_retreat = true});
    unsigned in_loops = 0, in_all = 0, far_apart = 0;
    WC_EACH_ITEM(struct wc_node *, node, shapes->flow->nodes)
        WC_EACH_IN_BLOCK(instruction, node->block) {
            in_loops += node->loop != NULL;
            in_all++;
            far_apart += (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
                         wc_access_of(shapes, instruction) == WC_ACCESS_FAR_APART;
        }
    return (in_loops ? in_loops : in_all) <= MAX_INSTRUCTIONS && far_apart <= MAX_FAR_APART;
}

unsigned wc_choose_lanes(LLVMValueRef region, unsigned most, const struct wc_cpu_traits *traits)
{
    most = MIN(most, traits->register_bits / 16); /* two registers */
    return most > USUAL_LANES && suits_whole_warp(region) ? WC_CPU_WARP_LANES
                                                          : MIN(most, USUAL_LANES);
}

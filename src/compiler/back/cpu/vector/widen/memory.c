/* Loads and stores. An idle lane's address is never touched, and where lanes store to one address
 * the last one wins. */
#include "compiler/back/cpu/vector/widen/widen.h"

static bool has_masked_form(const struct wc_widener *w, LLVMValueRef access)
{
    return wc_element_bytes(access) >= w->traits->least_masked_bytes;
}

static bool has_gather(const struct wc_widener *w, LLVMValueRef access)
{
    return wc_element_bytes(access) >= 4 && LLVMIsALoadInst(access) && w->traits->gathers;
}

static LLVMValueRef like(LLVMValueRef access, LLVMValueRef wide)
{
    unsigned tbaa = wc_metadata_kind("tbaa");
    LLVMSetMetadata(wide, tbaa, LLVMGetMetadata(access, tbaa));
    if (!LLVMIsACallInst(wide))
        LLVMSetVolatile(wide, LLVMGetVolatile(access));
    return wide;
}

/* Stores `stored`, or loads if that is NULL. */
static LLVMValueRef build_masked(const struct wc_widener *w, LLVMValueRef access, bool is_scattered,
                                 LLVMValueRef address, LLVMValueRef mask, LLVMValueRef stored)
{
    LLVMTypeRef type = LLVMVectorType(wc_accessed_type(access), wc_lane_count(mask));
    LLVMValueRef call =
        stored ? wc_build_intrinsic(
                     w->builder, is_scattered ? "llvm.masked.scatter" : "llvm.masked.store",
                     WC_TYPES(type, LLVMTypeOf(address)), WC_VALUES(stored, address, mask))
               : wc_build_intrinsic(w->builder,
                                    is_scattered ? "llvm.masked.gather" : "llvm.masked.load",
                                    WC_TYPES(type, LLVMTypeOf(address)),
                                    WC_VALUES(address, mask, LLVMConstNull(type)));
    wc_add_attribute(call, stored ? 2 : 1, "align",
                     MIN(LLVMGetAlignment(access), wc_element_bytes(access)));
    like(access, call);
    /* InstCombine would merge the load with a later select, past any store. See docs/llvm.md. */
    return stored ? NULL : is_scattered ? call : LLVMBuildFreeze(w->builder, call, "");
}

static LLVMValueRef stored_vector(const struct wc_widener *w, LLVMValueRef access)
{
    return LLVMIsAStoreInst(access) ? wc_vector_of(w, LLVMGetOperand(access, 0)) : NULL;
}

/* Without the machine's help, a full mask still needs no branches. */
static LLVMValueRef build_scattered(const struct wc_widener *w, LLVMValueRef access)
{
    if (LLVMGetVolatile(access) || (!has_gather(w, access) && !w->is_full))
        return wc_build_each_lane(w, access);
    return build_masked(w, access, true, wc_vector_of(w, wc_accessed_pointer(access)), w->mask,
                        stored_vector(w, access));
}

/* For when a guard fails. With no gather, all such accesses of one type share a function, since
 * inline they would be most of the code. */
static LLVMValueRef build_rare(const struct wc_widener *w, LLVMValueRef access)
{
    if (LLVMGetVolatile(access) || has_gather(w, access))
        return build_scattered(w, access);
    LLVMValueRef stored = stored_vector(w, access);
    LLVMValueRef arguments[] = {wc_vector_of(w, wc_accessed_pointer(access)),
                                wc_build_mask_bits(w, w->mask), stored};
    LLVMTypeRef type = wc_accessed_type(access);
    g_autofree char *name = g_strdup_printf("warpc.%s.%u.%d.%u", stored ? "scatter" : "gather",
                                            w->lanes, LLVMGetTypeKind(type), wc_int_bits(type));
    LLVMValueRef call =
        wc_build_named_call(w->builder, name, stored ? wc_void_type() : wc_wide_type(w, type),
                            arguments, stored ? 3 : 2);
    LLVMValueRef function = wc_callee(call);
    if (LLVMIsDeclaration(function)) {
        wc_make_local(function);
        wc_add_attribute(function, WC_FUNCTION_INDEX, "noinline", 0);
        g_auto(LLVMBuilderRef) builder = wc_builder_at_end(wc_add_block(function, ""));
        struct wc_widener inner = *w;
        inner.builder = builder;
        LLVMValueRef mask =
            LLVMBuildBitCast(builder, LLVMGetParam(function, 1), LLVMTypeOf(w->mask), "");
        LLVMValueRef result = build_masked(&inner, access, true, LLVMGetParam(function, 0), mask,
                                           stored ? LLVMGetParam(function, 2) : NULL);
        LLVMValueRef masked = LLVMGetLastInstruction(LLVMGetInsertBlock(builder));
        LLVMSetMetadata(masked, wc_metadata_kind("tbaa"), NULL);
        wc_remove_attribute(masked, stored ? 2 : 1, "align");
        LLVMBuildRet(builder, result);
    }
    return stored ? NULL : call;
}

static LLVMValueRef build_single(const struct wc_widener *w, LLVMValueRef access)
{
    LLVMValueRef address = wc_scalar_of(w, wc_accessed_pointer(access));
    if (LLVMIsALoadInst(access))
        return wc_build_splat(w->builder, wc_build_copy(w, access, &address), w->lanes);
    LLVMValueRef bits = wc_build_mask_bits(w, w->mask);
    LLVMValueRef above = wc_build_intrinsic(w->builder, "llvm.ctlz", WC_TYPES(LLVMTypeOf(bits)),
                                            WC_VALUES(bits, wc_int(1, true)));
    LLVMValueRef last = LLVMBuildSub(w->builder, wc_int(w->lanes, w->lanes - 1), above, "");
    wc_build_copy(
        w, access,
        (LLVMValueRef[]){LLVMBuildExtractElement(w->builder, stored_vector(w, access), last, ""),
                         address});
    return NULL;
}

/* For a full mask: the addresses are constants apart, so they need no vector. */
static LLVMValueRef build_one_by_one(const struct wc_widener *w, LLVMValueRef access)
{
    LLVMValueRef pointer = wc_accessed_pointer(access), stored = stored_vector(w, access);
    LLVMValueRef loaded = stored ? NULL : LLVMGetPoison(wc_wide_type(w, LLVMTypeOf(access)));
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef address = wc_build_offset(w->builder, wc_scalar_of(w, pointer),
                                               wc_shape_of(w->shapes, pointer).stride * lane);
        if (stored)
            wc_build_copy(w, access,
                          (LLVMValueRef[]){wc_build_part(w->builder, stored, lane), address});
        else
            loaded = LLVMBuildInsertElement(w->builder, loaded, wc_build_copy(w, access, &address),
                                            wc_int(32, lane), "");
    }
    return loaded;
}

/* One access of all the memory that the lanes span. `lane_at` and `place_of` are inverse maps. */
static LLVMValueRef build_span(const struct wc_widener *w, LLVMValueRef access, bool all_run)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef pointer = wc_accessed_pointer(access);
    int64_t stride = wc_shape_of(w->shapes, pointer).stride;
    unsigned spacing = llabs(stride) / wc_element_bytes(access), length = spacing * w->lanes;
    int lane_at[WC_MAX_SPACING * WC_CPU_WARP_LANES], place_of[WC_CPU_WARP_LANES];
    for (unsigned i = 0; i < length; i++)
        lane_at[i] = (int)w->lanes;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        place_of[lane] = (int)(spacing * (stride > 0 ? lane : w->lanes - 1 - lane));
        lane_at[place_of[lane]] = (int)lane;
    }
    LLVMValueRef start =
        wc_build_offset(builder, wc_scalar_of(w, pointer), MIN(stride, 0) * (w->lanes - 1));
    LLVMValueRef value = stored_vector(w, access);
    if (value)
        value = wc_build_shuffle(builder, value, NULL, lane_at, length);
    unsigned alignment = MIN(LLVMGetAlignment(access), wc_element_bytes(access));
    if (all_run && value && spacing == 1) {
        like(access, wc_build_store(builder, value, start, alignment));
        return NULL;
    }
    if (all_run && !value) {
        /* The gaps between lanes are in the same pages as they are. The gap after the last may not
         * be, so the last register's worth is read that much earlier. */
        LLVMTypeRef part = wc_wide_type(w, wc_accessed_type(access));
        LLVMValueRef result = LLVMGetPoison(part);
        for (unsigned first = 0; first < length; first += w->lanes) {
            unsigned from = first + w->lanes == length ? first - (spacing - 1) : first;
            LLVMValueRef loaded = wc_build_load(
                builder, part, wc_build_offset(builder, start, from * wc_element_bytes(access)),
                alignment);
            like(access, loaded);
            int sources[WC_CPU_WARP_LANES];
            for (unsigned lane = 0; lane < w->lanes; lane++)
                sources[lane] = place_of[lane] / w->lanes == first / w->lanes
                                    ? (int)(w->lanes + place_of[lane] - from)
                                    : (int)lane;
            result = wc_build_shuffle(builder, result, loaded, sources, w->lanes);
        }
        return result;
    }
    LLVMValueRef mask =
        wc_build_shuffle(builder, w->mask, LLVMConstNull(LLVMTypeOf(w->mask)), lane_at, length);
    value = build_masked(w, access, false, start, mask, value);
    return value ? wc_build_shuffle(builder, value, NULL, place_of, w->lanes) : NULL;
}

/* A masked store does not forward to a later load, and the oldest variant has none. */
static LLVMValueRef build_unmasked(const struct wc_widener *w, LLVMValueRef access)
{
    LLVMValueRef address = wc_scalar_of(w, wc_accessed_pointer(access));
    unsigned alignment = LLVMGetAlignment(access);
    LLVMValueRef old =
        like(access, wc_build_load(w->builder, wc_wide_type(w, wc_accessed_type(access)), address,
                                   alignment));
    if (LLVMIsALoadInst(access))
        return old;
    LLVMValueRef blend = wc_build_blend(w, w->mask, stored_vector(w, access), old);
    /* Or LLVM would make it a masked store again. */
    LLVMSetVolatile(like(access, wc_build_store(w->builder, blend, address, alignment)), true);
    return NULL;
}

static LLVMValueRef build_guarded(const struct wc_widener *w, LLVMValueRef access,
                                  enum wc_access_form kind)
{
    LLVMValueRef guard = wc_wide_of(w, wc_accessed_pointer(access)).guard;
    if (g_hash_table_contains(w->checked, guard))
        guard = wc_int(1, true);
    bool all_run = w->is_full;
    if (!all_run && kind == WC_ACCESS_RUN && guard == wc_int(1, true) && wc_is_interleaved(access))
        return build_unmasked(w, access);
    if (kind != WC_ACCESS_SINGLE && !all_run &&
        (kind == WC_ACCESS_FAR_APART || !has_masked_form(w, access) || LLVMGetVolatile(access))) {
        guard = wc_build_both(w, guard, wc_build_is_full(w));
        all_run = true;
    }
    LLVMBasicBlockRef otherwise = NULL;
    if (guard != wc_int(1, true)) {
        otherwise = w->retreat && all_run == w->is_full ? w->retreat : wc_new_block(w, "unguarded");
        wc_build_expectation(w, guard, otherwise);
    }
    LLVMValueRef fast = kind == WC_ACCESS_SINGLE      ? build_single(w, access)
                        : kind == WC_ACCESS_FAR_APART ? build_one_by_one(w, access)
                                                      : build_span(w, access, all_run);
    if (!otherwise || otherwise == w->retreat)
        return fast;

    LLVMBasicBlockRef fast_end = LLVMGetInsertBlock(w->builder), join = wc_new_block(w, "");
    LLVMBuildBr(w->builder, join);
    LLVMPositionBuilderAtEnd(w->builder, otherwise);
    LLVMValueRef slow = build_rare(w, access);
    LLVMBasicBlockRef slow_end = LLVMGetInsertBlock(w->builder);
    LLVMBuildBr(w->builder, join);
    LLVMPositionBuilderAtEnd(w->builder, join);
    if (!fast || !slow)
        return fast ? LLVMGetPoison(LLVMTypeOf(fast)) : NULL;
    LLVMValueRef phi = LLVMBuildPhi(w->builder, LLVMTypeOf(fast), "");
    wc_add_incoming(phi, fast, fast_end);
    wc_add_incoming(phi, slow, slow_end);
    return phi;
}

void wc_widen_prefetch(const struct wc_widener *w, LLVMValueRef call)
{
    enum { MAX_LINES = 8 };
    LLVMValueRef pointer = LLVMGetOperand(call, 0);
    int64_t span_bytes = wc_shape_of(w->shapes, pointer).stride * w->lanes;
    if (!w->shapes->options.is_full || span_bytes > (int64_t)MAX_LINES * WC_CACHE_LINE_BYTES)
        return;
    for (int64_t offset = 0; offset < span_bytes; offset += WC_CACHE_LINE_BYTES) {
        LLVMValueRef operands[] = {wc_build_offset(w->builder, wc_scalar_of(w, pointer), offset),
                                   LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
                                   LLVMGetOperand(call, 3), wc_callee(call)};
        wc_build_copy(w, call, operands);
    }
}

struct wc_wide wc_widen_access(const struct wc_widener *w, LLVMValueRef access)
{
    bool loads = LLVMIsALoadInst(access);
    enum wc_access_form kind = wc_access_of(w->shapes, access);
    if (kind == WC_ACCESS_SPACED && !loads &&
        (!has_masked_form(w, access) || LLVMGetVolatile(access)))
        kind = WC_ACCESS_FAR_APART;
    if (kind == WC_ACCESS_SCATTERED || kind == WC_ACCESS_FAR_APART) {
        g_autofree char *text =
            g_strdup_printf("this %s: neighbouring threads' addresses are %s",
                            loads ? "load gathers" : "store scatters",
                            kind == WC_ACCESS_SCATTERED ? "not a constant apart" : "too far apart");
        wc_remark(w, access, text);
    }
    struct wc_wide wide = {0};
    if (kind == WC_ACCESS_BY_LANE) {
        wc_remark(w, access,
                  "this access runs lane by lane: it is atomic, volatile or of an odd size");
        wide.vector = wc_build_each_lane(w, access);
    } else if (kind == WC_ACCESS_SCATTERED ||
               (kind == WC_ACCESS_FAR_APART && !w->shapes->options.is_full)) {
        wide.vector = build_scattered(w, access);
    } else {
        wide.vector = build_guarded(w, access, kind);
    }
    if (loads && wide.vector && wc_shape_of(w->shapes, access).kind == WC_STRIDED) {
        wide.scalar = LLVMBuildExtractElement(w->builder, wide.vector, wc_int(32, 0), "");
        wide.guard = kind == WC_ACCESS_SINGLE ? wc_wide_of(w, wc_accessed_pointer(access)).guard
                                              : wc_int(1, false);
    }
    return wide;
}

/* The words of a PTX opcode that change its meaning, as the front end hands them to the library.
 * A word of the opcode table that is not here is a hint, and has no effect. */
#ifndef WC_DEVICELIB_PTX_MODIFIERS_H
#define WC_DEVICELIB_PTX_MODIFIERS_H

#include <stdint.h>

/* clang-format off */
/*    id, word, bits */
#define PTX_TYPES(X)                                                                    \
    X(PRED, "pred", 1)                                                                  \
    X(B8, "b8", 8)  X(B16, "b16", 16)  X(B32, "b32", 32)  X(B64, "b64", 64)             \
    X(U2, "u2", 2)  X(U4, "u4", 4)                                                      \
    X(U8, "u8", 8)  X(U16, "u16", 16)  X(U32, "u32", 32)  X(U64, "u64", 64)             \
    X(S2, "s2", 2)  X(S4, "s4", 4)                                                      \
    X(S8, "s8", 8)  X(S16, "s16", 16)  X(S32, "s32", 32)  X(S64, "s64", 64)             \
    X(F16, "f16", 16)  X(BF16, "bf16", 16)  X(TF32, "tf32", 32)  X(F32, "f32", 32)      \
    X(F64, "f64", 64)  X(F16X2, "f16x2", 32)  X(BF16X2, "bf16x2", 32)                   \
    X(U16X2, "u16x2", 32)  X(S16X2, "s16x2", 32)                                        \
    X(E4M3X2, "e4m3x2", 16)  X(E5M2X2, "e5m2x2", 16)                                    \
    X(E4M3, "e4m3", 8)  X(E5M2, "e5m2", 8)

/* An opcode has any number of these. */
#define PTX_FLAGS(X)                                                                    \
    X(RN, "rn") X(RZ, "rz") X(RM, "rm") X(RP, "rp") X(RNA, "rna")                       \
    X(RNI, "rni") X(RZI, "rzi") X(RMI, "rmi") X(RPI, "rpi") X(APPROX, "approx")         \
    X(FTZ, "ftz") X(SAT, "sat") X(SATFINITE, "satfinite") X(RELU, "relu")               \
    X(NAN, "NaN") X(XORSIGN, "xorsign") X(CC, "cc") X(SHIFTAMT, "shiftamt")             \
    X(CLAMP, "clamp") X(AND, "and") X(OR, "or") X(XOR, "xor")                           \
    X(V2, "v2") X(V4, "v4") X(X2, "x2") X(X4, "x4") X(TRANS, "trans")                   \
    X(VOLATILE, "volatile") X(RELAXED, "relaxed") X(ACQUIRE, "acquire")                 \
    X(RELEASE, "release") X(ACQ_REL, "acq_rel") X(CTA, "cta") X(SYS, "sys")             \
    X(TO, "to") X(GLOBAL, "global") X(SHARED, "shared") X(LOCAL, "local")               \
    X(CONST, "const") X(CV, "cv") X(LEVEL, "level") X(GRAD, "grad") X(ZERO, "zero")     \
    X(GREEN, "g") X(BLUE, "b") X(ALPHA, "a")

/* And at most one of these. */
#define PTX_VARIANTS(X)                                                                 \
    X(LO, "lo") X(HI, "hi") X(WIDE, "wide") X(LEFT, "l")                                \
    X(EQ, "eq") X(NE, "ne") X(LT, "lt") X(LE, "le") X(GT, "gt") X(GE, "ge")             \
    X(LS, "ls") X(HS, "hs") X(EQU, "equ") X(NEU, "neu") X(LTU, "ltu") X(LEU, "leu")     \
    X(GTU, "gtu") X(GEU, "geu") X(NUM, "num") X(UNORDERED, "nan")                       \
    X(FINITE, "finite") X(INFINITE, "infinite") X(NUMBER, "number")                     \
    X(NOTANUMBER, "notanumber") X(NORMAL, "normal") X(SUBNORMAL, "subnormal")           \
    X(F4E, "f4e") X(B4E, "b4e") X(RC8, "rc8") X(ECL, "ecl") X(ECR, "ecr")               \
    X(RC16, "rc16") X(ADD, "add") X(MIN, "min") X(MAX, "max") X(INC, "inc")             \
    X(DEC, "dec") X(EXCH, "exch") X(CAS, "cas") X(POPC, "popc")                         \
    X(UP, "up") X(DOWN, "down") X(BFLY, "bfly") X(IDX, "idx")                           \
    X(ALL, "all") X(ANY, "any") X(UNI, "uni") X(BALLOT, "ballot")                       \
    X(1D, "1d") X(2D, "2d") X(3D, "3d") X(CUBE, "cube")                                 \
    X(A1D, "a1d") X(A2D, "a2d") X(ACUBE, "acube")                                       \
    X(K4, "m16n8k4") X(K8, "m16n8k8") X(K16, "m16n8k16") X(K32, "m16n8k32")

/*    id in the library, name in PTX, type */
#define PTX_SPECIAL_REGISTERS(X)                                                        \
    X(tid_x, "%tid.x", U32) X(tid_y, "%tid.y", U32) X(tid_z, "%tid.z", U32)             \
    X(ntid_x, "%ntid.x", U32) X(ntid_y, "%ntid.y", U32) X(ntid_z, "%ntid.z", U32)       \
    X(ctaid_x, "%ctaid.x", U32) X(ctaid_y, "%ctaid.y", U32) X(ctaid_z, "%ctaid.z", U32) \
    X(nctaid_x, "%nctaid.x", U32) X(nctaid_y, "%nctaid.y", U32)                         \
    X(nctaid_z, "%nctaid.z", U32) X(laneid, "%laneid", U32) X(warpid, "%warpid", U32)   \
    X(nwarpid, "%nwarpid", U32) X(zero, "%smid", U32) X(one, "%nsmid", U32)             \
    X(lanemask_eq, "%lanemask_eq", U32) X(lanemask_le, "%lanemask_le", U32)             \
    X(lanemask_lt, "%lanemask_lt", U32) X(lanemask_ge, "%lanemask_ge", U32)             \
    X(lanemask_gt, "%lanemask_gt", U32) X(clock, "%clock", U32)                         \
    X(clock_hi, "%clock_hi", U32) X(clock64, "%clock64", U64)                           \
    X(ctaid_x, "%clusterid.x", U32) X(ctaid_y, "%clusterid.y", U32)                     \
    X(ctaid_z, "%clusterid.z", U32) X(nctaid_x, "%nclusterid.x", U32)                   \
    X(nctaid_y, "%nclusterid.y", U32) X(nctaid_z, "%nclusterid.z", U32)                 \
    X(zero, "%cluster_ctaid.x", U32) X(zero, "%cluster_ctaid.y", U32)                   \
    X(zero, "%cluster_ctaid.z", U32) X(one, "%cluster_nctaid.x", U32)                   \
    X(one, "%cluster_nctaid.y", U32) X(one, "%cluster_nctaid.z", U32)                   \
    X(zero, "%cluster_ctarank", U32) X(one, "%cluster_nctarank", U32)                   \
    X(never, "%is_explicit_cluster", PRED)                                              \
    X(globaltimer, "%globaltimer", U64) X(globaltimer_lo, "%globaltimer_lo", U32)       \
    X(globaltimer_hi, "%globaltimer_hi", U32)                                           \
    X(dynamic_smem_size, "%dynamic_smem_size", U32)                                     \
    X(total_smem_size, "%total_smem_size", U32)
/* clang-format on */

#define X(id, ...) PTX_##id,
enum ptx_type { PTX_NO_TYPE, PTX_TYPES(X) PTX_TYPE_COUNT };
enum ptx_variant { PTX_NO_VARIANT, PTX_VARIANTS(X) PTX_VARIANT_COUNT };
#undef X
#define X(id, ...) PTX_FLAG_##id,
enum ptx_flag { PTX_FLAGS(X) PTX_FLAG_COUNT };
#undef X

struct ptx_modifiers {
    uint64_t flags;
    enum ptx_variant variant;
    enum ptx_type types[3]; /* in the opcode's order */
};

#define PTX_HAS(modifiers, flag) ((modifiers).flags >> PTX_FLAG_##flag & 1)

/* The value of an operand that may be left out, and was. */
#define PTX_ABSENT UINT32_MAX

enum { PTX_LISTED_VARIABLE_BYTES = 32 };

#define PTX_INLINE static inline __attribute__((always_inline, unused))

PTX_INLINE unsigned ptx_bits(enum ptx_type type)
{
#define X(id, word, bits) +((type == PTX_##id) * (bits))
    return 0 PTX_TYPES(X);
#undef X
}

PTX_INLINE _Bool ptx_is_signed(enum ptx_type type)
{
    return (type >= PTX_S2 && type <= PTX_S64) || type == PTX_S16X2;
}

PTX_INLINE _Bool ptx_is_float(enum ptx_type type)
{
    return type >= PTX_F16 && type <= PTX_BF16X2;
}

PTX_INLINE unsigned ptx_vector_length(uint64_t flags)
{
    const struct ptx_modifiers how = {.flags = flags};
    return PTX_HAS(how, V4) || PTX_HAS(how, X4) ? 4 : PTX_HAS(how, V2) || PTX_HAS(how, X2) ? 2 : 1;
}

#endif

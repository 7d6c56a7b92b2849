/* The entries of a bundle, and the one among them that describes its kernels and variables.
 *
 * A bundle is an uncompressed clang offload bundle. The manifest is little-endian, and is the
 * header followed by its units, kernels, parameters, variables, strings and pointers, with no gaps.
 * A `name`, `symbol` or `type` is the offset of a NUL-terminated text among the strings. */
#ifndef WC_ABI_MANIFEST_H
#define WC_ABI_MANIFEST_H

#include "abi/host.h"

#include <stdint.h>

/* Always present. Empty in an object file, whose CPU code is native; else a shared library. */
#define WC_ENTRY_HOST "host-" WC_HOST_TRIPLE "-"
#define WC_ENTRY_MANIFEST "warpc-unknown-unknown-unknown--manifest"
/* Device IR as LLVM bitcode, before any target is chosen. */
#define WC_ENTRY_IR "warpc-unknown-unknown-unknown--ir"
/* Followed by "sm_NN": a cubin, or PTX if there was no ptxas. Beside a cubin, "compute_NN" has its
 * PTX. PTX ends in a NUL, which the entry's size counts. */
#define WC_ENTRY_NVIDIA "hip-nvptx64-nvidia-cuda--"
/* Followed by "gfxNNN" and its features: a code object. */
#define WC_ENTRY_AMD "hipv4-amdgcn-amd-amdhsa--"

#define WC_MANIFEST_MAGIC "WARPCMF"
enum { WC_MANIFEST_VERSION = 1 };

enum wc_manifest_flag {
    WC_MANIFEST_HAS_CPU = 1 << 0,
    WC_MANIFEST_IMPORTS = 1 << 1,     /* it has only IR, which uses other files' device code */
    WC_MANIFEST_EXPORTS = 1 << 2,     /* other files may use its device code */
    WC_MANIFEST_WARPS_OF_32 = 1 << 3, /* even on a device whose own have 64 lanes */
};

struct wc_manifest_header {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint32_t unit_count;
    uint32_t kernel_count;
    uint32_t parameter_count;
    uint32_t variable_count;
    uint32_t string_bytes;
    uint32_t pointer_count; /* always 0 from warpc 0.1 */
};

struct wc_manifest_unit {
    uint64_t id;
    uint32_t first_kernel;
    uint32_t first_variable;
};

enum wc_kernel_flag {
    /* Recursion or an indirect call is left in its GPU code, so no tool knows its stack's size. */
    WC_KERNEL_UNBOUNDED_STACK = 1 << 0,
    /* It has a grid barrier, or asks whether it may have one. */
    WC_KERNEL_GRID_BARRIER = 1 << 1,
    /* It may have all of the device's shared memory without asking, as on AMD's platform. */
    WC_KERNEL_FROM_HIP = 1 << 3,
};

struct wc_manifest_kernel {
    uint32_t name;   /* as in the source */
    uint32_t symbol; /* as in the GPUs' code */
    uint32_t first_parameter;
    uint32_t parameter_count;
    uint32_t argument_bytes;     /* to the end of the last parameter, without tail padding */
    uint32_t argument_alignment; /* of a C struct of the parameters */
    uint32_t shared_bytes;       /* of WARPC_SHARED variables: the most on any target */
    uint32_t max_threads;        /* a block; 0 if not stated */
    uint32_t min_blocks;         /* a multiprocessor; 0 if not stated */
    uint8_t flags;
    /* Unless these are 0, a block must have this extent along z and y, and max_threads in all. */
    uint8_t required_z;
    uint16_t required_y;
};

enum wc_parameter_kind {
    WC_PARAMETER_BYTES, /* a struct, union, vector or anything else not below */
    WC_PARAMETER_SIGNED,
    WC_PARAMETER_UNSIGNED,
    WC_PARAMETER_FLOAT, /* float or double */
    WC_PARAMETER_POINTER,
    WC_PARAMETER_FUNCTION,
};

struct wc_manifest_parameter {
    uint32_t name;
    uint32_t type; /* as C spells it */
    uint32_t kind;
    uint32_t offset_bytes;
    uint32_t size_bytes;
    uint32_t alignment;
};

enum wc_pointer_flag {
    WC_POINTER_OVERLAID = 1 << 0, /* in a union, on bytes that may hold something else */
};

/* A pointer to data within a WC_PARAMETER_BYTES. They are in the order of their parameters. */
struct wc_manifest_pointer {
    uint32_t parameter;
    uint32_t offset_bytes; /* within the parameter */
    uint32_t flags;
};

enum wc_variable_flag {
    WC_VARIABLE_CONSTANT = 1 << 0,  /* WARPC_CONSTANT */
    WC_VARIABLE_READ_ONLY = 1 << 1, /* const: not even the host may write it */
    WC_VARIABLE_MANAGED = 1 << 2,   /* CUDA's __managed__, or PTX's .managed */
    /* Its first value holds addresses of managed variables, which a loader may change. */
    WC_VARIABLE_POINTS_AT_MANAGED = 1 << 3,
};

struct wc_manifest_variable {
    uint32_t name;
    uint32_t symbol;
    uint64_t size_bytes;
    uint32_t flags;
    uint32_t reserved;
};

/* Limits that hold on every device. */
enum {
    WC_MAX_BLOCK_THREADS = 1024,
    WC_MAX_STATIC_SHARED_BYTES = 48 * 1024,
    WC_MAX_CONSTANT_BYTES = 64 * 1024,
    WC_MAX_ARGUMENT_BYTES = 32764,
};

#endif

/* A loaded code object. Its formats are those of LLVM's "User Guide for AMDGPU Backend". */
#ifndef AMD_INTERPRETER_MACHINE_CODE_OBJECT_H
#define AMD_INTERPRETER_MACHINE_CODE_OBJECT_H

#include <elf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct kernel_descriptor {
    uint32_t lds_bytes, scratch_bytes, argument_bytes, reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5], rsrc3, rsrc1, rsrc2;
    uint16_t properties, preloaded_arguments;
};

struct kernel_argument {
    char kind[40];
    unsigned offset, size_bytes;
};

struct kernel {
    char *name;
    struct code_object *code;
    const struct kernel_descriptor *descriptor;
    GArray *arguments; /* of struct kernel_argument, hidden ones included */
    unsigned max_threads;
};

struct code_object {
    char *image;
    size_t image_bytes;
    GPtrArray *segments; /* the starts of its regions */
    GHashTable *symbols; /* from name to Elf64_Sym */
    GHashTable *kernels; /* from name to struct kernel */
    uint64_t text, text_bytes;
    struct instruction **decoded; /* for each word of the text, once it has run; from g_malloc() */
};

/* Trusts the file to be well formed. Returns NULL if it is not for this chip. */
struct code_object *load_code_object(const void *file);
void unload_code_object(struct code_object *code);

#endif

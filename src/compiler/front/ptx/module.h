/* A PTX module as the parser leaves it: every name is resolved and every operand checked, so that
 * translating it cannot fail. Sections named in comments are those of the PTX ISA. */
#ifndef WC_COMPILER_PTX_MODULE_H
#define WC_COMPILER_PTX_MODULE_H

#include "compiler/front/ptx/opcodes.h"

enum ptx_space {
    PTX_SPACE_REGISTER,
    PTX_SPACE_GLOBAL,
    PTX_SPACE_CONST,
    PTX_SPACE_SHARED,
    PTX_SPACE_LOCAL,
    PTX_SPACE_PARAM,
    /* What a name can be besides a variable. */
    PTX_SPACE_VECTOR,
    PTX_SPACE_SPECIAL,
    PTX_SPACE_FUNCTION,
    PTX_SPACE_LABEL,
    PTX_SPACE_BRANCH_TARGETS,
    PTX_SPACE_PROTOTYPE,
};

struct ptx_position {
    unsigned line, column, offset_bytes;
};

/* An address in a variable's first value. */
struct ptx_relocation {
    uint64_t offset_bytes;
    struct ptx_symbol *target;
    int64_t addend;
};

struct ptx_symbol {
    const char *name;
    const char *library_name; /* of a special register */
    struct ptx_position position;
    enum ptx_space space;
    enum ptx_type type;
    uint32_t alignment;
    uint32_t range; /* N, if it stands for the registers name<N> */
    uint64_t size_bytes;
    bool is_array, is_pointer, is_defined, is_managed;
    bool is_address_taken;            /* of a variable, by an instruction */
    unsigned vector_length;           /* of a vector of registers */
    struct ptx_symbol *elements;      /* its registers, once it is used */
    struct ptx_variable_value *value; /* NULL if it starts as zeros */
    struct ptx_function *function;    /* of a function or a prototype */
    GPtrArray *targets;               /* of branch targets: struct ptx_operand */
    GPtrArray *uses;                  /* the variables and functions that a definition names */
};

struct ptx_variable_value {
    GArray *bytes;       /* zeros follow */
    GArray *relocations; /* in rising order */
};

struct ptx_function {
    GPtrArray *parameters; /* symbols, the results first */
    unsigned result_count;
    GPtrArray *statements;
    uint32_t max_threads, min_blocks;
    uint32_t required_block[3];  /* of .reqntid, or zeros */
    unsigned builtin_parameters; /* that devicelib/ptx reads, if it is a system call */
    bool is_kernel, is_address_taken, calls_indirectly;
    bool asks_spaces, counts_arrivals; /* it has isspacep; a barrier with a number of threads */
};

/* A symbol's value or address, plus `number`. With no symbol, a constant or a discarded result. */
struct ptx_operand {
    struct ptx_symbol *symbol;
    uint64_t number;
    struct ptx_symbol *index; /* a register that counts the elements of an array, or NULL */
    bool is_negated;
    enum ptx_type real_type; /* of a floating-point constant that is a call's argument */
};

/* Where a statement is in the PTX, and where the last .loc says that it came from, or 0. */
struct ptx_line {
    unsigned own, file, source;
};

/* Operands are in the text's order, with lists flattened, and those left out filled in.
 * A call has its callee and then what matches the callee's parameters. */
struct ptx_statement {
    const struct ptx_opcode *opcode; /* NULL if it defines the label in operands[0] */
    struct ptx_line line;
    struct ptx_operand guard;
    unsigned result_count, operand_count;
    struct ptx_operand operands[];
};

/* A declaration or directive outside all functions. It ends where the next one starts. */
struct ptx_piece {
    struct ptx_position start;
    bool names_file;
};

enum ptx_linkage { PTX_NO_DECLARATOR, PTX_PRIVATE, PTX_EXTERN, PTX_WEAK, PTX_VISIBLE };

/* A use of a global's name, or a declarator of one outside all functions. */
struct ptx_mention {
    const struct ptx_symbol *symbol;
    unsigned offset_bytes;
    enum ptx_linkage linkage;
};

typedef struct ptx_module {
    const char *text; /* the caller's */
    size_t size_bytes;
    unsigned target;           /* the number in its first .target, such as 75 */
    GArray *pieces, *mentions; /* in the text's order; a mention of no symbol ends those */
    GPtrArray *globals; /* functions, and variables that outlive a call, in the text's order */
    /* These own all that the module points to. */
    GPtrArray *blocks, *lists, *arrays;
    GStringChunk *texts;
    GHashTable *files; /* the paths of .file, by number */
} ptx_module;

struct ptx_error {
    struct ptx_position position;
    char message[256];
};

enum {
    PTX_MAX_NESTING = 256,
    PTX_MAX_WORD_BYTES = 65536,
    PTX_MAX_PARAMETERS = 32768,
    PTX_MAX_LOCAL_BYTES = 512 * 1024,
    PTX_MAX_VARIABLE_BYTES = 1 << 30,
};

/* Returns NULL at the first error. The text ends at `size_bytes` or at a NUL. */
ptx_module *wc_ptx_parse(const char *text, size_t size_bytes, struct ptx_error *error);
/* The same for an input of a link, which may use what it does not define. */
ptx_module *wc_ptx_parse_part(const char *text, size_t size_bytes, struct ptx_error *error);
void wc_ptx_module_free(ptx_module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ptx_module, wc_ptx_module_free)

#endif

/* A decoded instruction. Each family has a decoder, which returns false for what is not its own or
 * is beyond it, and otherwise fills in `execute` and its member of the union. */
#ifndef AMD_INTERPRETER_ISA_INSTRUCTION_H
#define AMD_INTERPRETER_ISA_INSTRUCTION_H

#include "isa/operation.h"
#include "isa/syntax.h"

/* Arithmetic */

/* What becomes of a register's bits outside the field that is written. */
enum remainder { CLEARED, PRESERVED, SIGN_FILLED };

/* The bits of an operand that an operation reads or writes. Constants are bits by now. */
struct field {
    struct operand operand;
    unsigned type;
    uint8_t shift, width;
    enum remainder remainder;
};

struct calculation {
    const struct operation *operation;
    struct field result, sources[MAX_SOURCES];
    struct operand flag; /* for a carry, or for SCC */
    unsigned source_count, parameter;
    bool clamps;
    double factor; /* the output modifier */
};

/* For DPP: the lane that each lane takes its first source from. */
enum { NO_LANE = 0xff };
struct lane_exchange {
    bool is_used, reads_zero, reads_inactive;
    uint64_t enabled;
    uint8_t from[MAX_LANES];
};

struct arithmetic {
    /* A packed or dual instruction has two, which both read before either writes. */
    struct calculation calculations[2];
    unsigned count;
    bool is_scalar, sets_exec;
    struct lane_exchange exchange;
};

/* Memory */

enum space { CONSTANT_SPACE, GLOBAL_SPACE, FLAT_SPACE, SCRATCH_SPACE, BUFFER_SPACE, LDS_SPACE };

struct access {
    enum space space;
    struct operand result, data[2];
    struct operand address, base, resource; /* the parts of the address */
    int64_t offsets[2];
    unsigned count; /* of addresses: two for ds_read2 and its like */
    unsigned size_bytes;
    bool is_signed, is_half, is_high_half; /* the last two are for d16 */
    const struct atomic *atomic;
    unsigned type; /* of an atomic's values */
};

struct instruction {
    void (*execute)(struct wave *wave, const struct instruction *instruction);
    unsigned size_bytes;
    unsigned vectors, accumulators; /* how many registers a wave must have for it */
    union {
        struct arithmetic arithmetic;
        struct access access;
        struct { /* the other families */
            struct operand operands[4];
            unsigned parameter;
        };
    };
    char text[];
};

/* Returns what g_free() frees. If it is unknown, executing it stops the kernel. */
struct instruction *decode(uint64_t address, size_t available_bytes);

bool decode_control(const struct statement *statement, struct instruction *instruction);
bool decode_cross_lane(const struct statement *statement, struct instruction *instruction);
bool decode_access(const struct statement *statement, struct instruction *instruction);
/* Adds to instruction->arithmetic, so it is called for each half of a dual instruction. */
bool decode_arithmetic(const struct statement *statement, struct instruction *instruction);
void decode_lane_exchange(const struct statement *statement, struct lane_exchange *exchange);

void execute_arithmetic(struct wave *wave, const struct instruction *instruction);

/* atomics.c. A name is what follows global_atomic_ or ds_, without rtn_. Returns NULL if unknown.
 */
const struct atomic *find_atomic(const char *name, unsigned *type);
uint64_t apply_atomic(const struct atomic *atomic, unsigned type, uint64_t old, uint64_t data,
                      uint64_t other);

#endif

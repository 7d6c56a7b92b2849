/* Branches, barriers, the EXEC mask and the hardware's registers. Every instruction has finished
 * before the next one starts and there are no caches, so waits and cache controls do nothing. */
#include "isa/instruction.h"

#include <stdio.h>
#include <string.h>

static void nothing(struct wave *wave, const struct instruction *instruction)
{
    (void)wave, (void)instruction;
}

static void end_program(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave->has_ended = true;
}

static void trap(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    stop(wave, TRAP, "the kernel has trapped");
}

/* Branches */

enum { ALWAYS, IF_SCC, IF_VCC, IF_EXEC };
enum { TESTED = 3, IS_ZERO = 4 };

static void branch(struct wave *wave, const struct instruction *instruction)
{
    const uint64_t tested[] = {1, wave->scalars[SCC], scalar_pair(wave, VCC) & low_bits(chip.lanes),
                               active_lanes(wave)};
    if (!tested[instruction->parameter & TESTED] == !!(instruction->parameter & IS_ZERO))
        wave->pc += 4 * sign_extend(instruction->operands[0].value, 16);
}

static void get_pc(struct wave *wave, const struct instruction *instruction)
{
    set_operand(wave, &instruction->operands[0], 0, wave->pc);
}

static void set_pc(struct wave *wave, const struct instruction *instruction)
{
    wave->pc = operand_bits(wave, &instruction->operands[0], 0);
}

static void swap_pc(struct wave *wave, const struct instruction *instruction)
{
    const uint64_t target = operand_bits(wave, &instruction->operands[1], 0);
    get_pc(wave, instruction);
    wave->pc = target;
}

enum { ARRIVES = 1, WAITS = 2 };

static void barrier(struct wave *wave, const struct instruction *instruction)
{
    if (instruction->parameter & ARRIVES)
        arrive_at_barrier(wave);
    wave->is_waiting = instruction->parameter & WAITS;
}

/* The parameter is a truth table, made by applying the operation to these. */
enum { SOURCE = 0xc, OLD = 0xa };

static void save_exec(struct wave *wave, const struct instruction *instruction)
{
    const struct operand exec = {SCALAR, EXEC, .count = instruction->operands[0].count};
    const uint64_t old = operand_bits(wave, &exec, 0);
    const uint64_t source = operand_bits(wave, &instruction->operands[1], 0);
    uint64_t mask = 0;
    for (unsigned row = 0; row < 4; row++)
        if (instruction->parameter >> row & 1)
            mask |= (row & 2 ? source : ~source) & (row & 1 ? old : ~old);
    set_operand(wave, &instruction->operands[0], 0, old);
    set_operand(wave, &exec, 0, mask);
    wave->scalars[SCC] = operand_bits(wave, &exec, 0) != 0;
}

/* Registers of the hardware. The parameter has the first bit, the count of bits and the register.
 */

enum { MODE, SCRATCH_LOW, SCRATCH_HIGH };
#define BITS_OF(which, first, count) ((first) | (count) << 8 | (which) << 16)

static uint32_t *hardware_register(struct wave *wave, unsigned parameter)
{
    const unsigned which = parameter >> 16;
    return which == MODE ? &wave->mode : &wave->scalars[FLAT_SCRATCH + which - SCRATCH_LOW];
}

static void get_register(struct wave *wave, const struct instruction *instruction)
{
    const unsigned first = instruction->parameter & 0xff,
                   count = instruction->parameter >> 8 & 0xff;
    set_operand(wave, &instruction->operands[0], 0,
                *hardware_register(wave, instruction->parameter) >> first & low_bits(count));
}

static void set_register(struct wave *wave, const struct instruction *instruction)
{
    enum { ROUNDING_MODES = 0xf };
    const unsigned first = instruction->parameter & 0xff,
                   count = instruction->parameter >> 8 & 0xff;
    const struct operand *value =
        &instruction->operands[instruction->operands[0].place == SYMBOLIC];
    const uint32_t mask = low_bits(count) << first;
    uint32_t *bits = hardware_register(wave, instruction->parameter);
    *bits = (*bits & ~mask) | (operand_bits(wave, value, 0) << first & mask);
    if (wave->mode & ROUNDING_MODES)
        stop(wave, BAD_INSTRUCTION, "the interpreter only rounds to nearest");
}

/* As in hwreg(HW_REG_MODE, 4, 2). */
static bool parse_hardware_register(const char *text, unsigned *parameter)
{
    static const char *const names[] = {"MODE WAVE_MODE", "FLAT_SCR_LO", "FLAT_SCR_HI"};
    g_auto(GStrv) parts = g_strsplit_set(text, "(,)", -1);
    const unsigned count = g_strv_length(parts);
    const char *name = count > 1 ? after(parts[1], "HW_REG_") : NULL;
    for (unsigned i = 0; name && i < G_N_ELEMENTS(names); i++)
        if (is_listed(name, names[i])) {
            *parameter = count < 5 ? BITS_OF(i, 0, 32)
                                   : BITS_OF(i, g_ascii_strtoull(parts[2], NULL, 0),
                                             g_ascii_strtoull(parts[3], NULL, 0));
            return true;
        }
    return false;
}

/* At 100 MHz. */
static void read_clock(struct wave *wave, const struct instruction *instruction)
{
    set_operand(wave, &instruction->operands[0], 0, g_get_monotonic_time() * 100);
}

static void start_indexing(struct wave *wave, const struct instruction *instruction)
{
    wave->indexed_operands = instruction->parameter;
    wave->scalars[M0] = (wave->scalars[M0] & ~0xf0ffU) | instruction->parameter << 12 |
                        (operand_bits(wave, &instruction->operands[0], 0) & 0xff);
}

static void end_indexing(struct wave *wave, const struct instruction *instruction)
{
    (void)instruction;
    wave->indexed_operands = 0;
}

/* As in gpr_idx(SRC0,DST). */
static unsigned parse_indexed_operands(const char *text)
{
    static const char *const names[] = {"SRC0", "SRC1", "SRC2", "DST"};
    unsigned operands = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        operands |= (strstr(text, names[i]) != NULL) << i;
    return operands;
}

/* clang-format off */
static const struct {
    const char *names;
    void (*execute)(struct wave *, const struct instruction *);
    int parameter;
} controls[] = {
    {"s_nop v_nop s_clause s_delay_alu s_sleep s_setprio s_inst_prefetch s_set_inst_prefetch_distance "
     "s_dcache_inv s_dcache_wb s_gl1_inv s_icache_inv buffer_gl0_inv buffer_gl1_inv buffer_inv "
     "buffer_invl2 buffer_wbinvl1 buffer_wbinvl1_vol buffer_wbl2 global_inv global_wb global_wbinv "
     "s_prefetch_data s_prefetch_inst",  nothing, 0},
    {"s_endpgm",                         end_program, 0},
    {"s_trap",                           trap, 0},
    {"s_branch",                         branch, ALWAYS},
    {"s_cbranch_scc0",                   branch, IF_SCC | IS_ZERO},
    {"s_cbranch_scc1",                   branch, IF_SCC},
    {"s_cbranch_vccz",                   branch, IF_VCC | IS_ZERO},
    {"s_cbranch_vccnz",                  branch, IF_VCC},
    {"s_cbranch_execz",                  branch, IF_EXEC | IS_ZERO},
    {"s_cbranch_execnz",                 branch, IF_EXEC},
    {"s_getpc_b64",                      get_pc, 0},
    {"s_setpc_b64",                      set_pc, 0},
    {"s_swappc_b64",                     swap_pc, 0},
    {"s_barrier",                        barrier, ARRIVES | WAITS},
    {"s_barrier_signal",                 barrier, ARRIVES},
    {"s_barrier_wait",                   barrier, WAITS},
    {"s_and_saveexec",                   save_exec, SOURCE & OLD},
    {"s_or_saveexec",                    save_exec, SOURCE | OLD},
    {"s_xor_saveexec",                   save_exec, SOURCE ^ OLD},
    {"s_nand_saveexec",                  save_exec, ~(SOURCE & OLD)},
    {"s_nor_saveexec",                   save_exec, ~(SOURCE | OLD)},
    {"s_xnor_saveexec",                  save_exec, ~(SOURCE ^ OLD)},
    {"s_andn1_saveexec s_and_not0_saveexec", save_exec, ~SOURCE & OLD},
    {"s_andn2_saveexec s_and_not1_saveexec", save_exec, SOURCE & ~OLD},
    {"s_orn1_saveexec s_or_not0_saveexec",   save_exec, ~SOURCE | OLD},
    {"s_orn2_saveexec s_or_not1_saveexec",   save_exec, SOURCE | ~OLD},
    {"s_getreg_b32",                     get_register, 0},
    {"s_setreg_b32 s_setreg_imm32_b32",  set_register, 0},
    {"s_round_mode",                     set_register, BITS_OF(MODE, 0, 4)},
    {"s_denorm_mode",                    set_register, BITS_OF(MODE, 4, 4)},
    {"s_memrealtime s_memtime",          read_clock, 0},
    {"s_set_gpr_idx_on",                 start_indexing, 0},
    {"s_set_gpr_idx_off",                end_indexing, 0},
};
/* clang-format on */

static bool decode_symbols(const struct statement *statement, struct instruction *instruction)
{
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const char *text = statement->operand_texts[i];
        if (after(text, "gpr_idx("))
            instruction->parameter = parse_indexed_operands(text);
        else if (statement->operands[i].place == SYMBOLIC &&
                 !parse_hardware_register(text, &instruction->parameter))
            return false;
    }
    return true;
}

bool decode_control(const struct statement *statement, struct instruction *instruction)
{
    g_autofree char *name = g_strdup(statement->mnemonic);
    const char *last =
        statement->operand_count ? statement->operand_texts[statement->operand_count - 1] : "";
    memcpy(instruction->operands, statement->operands, sizeof instruction->operands);
    if (after(name, "s_wait") || g_str_equal(last, "sendmsg(MSG_DEALLOC_VGPRS)"))
        instruction->execute = nothing;
    else if (g_str_equal(last, "sendmsg(MSG_RTN_GET_REALTIME)"))
        instruction->execute = read_clock;
    if (instruction->execute)
        return true;

    if (strstr(name, "saveexec"))
        *strrchr(name, '_') = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++)
        if (is_listed(name, controls[i].names)) {
            instruction->execute = controls[i].execute;
            instruction->parameter = controls[i].parameter;
            return instruction->execute == nothing || decode_symbols(statement, instruction);
        }
    return false;
}

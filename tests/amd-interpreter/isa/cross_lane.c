/* The instructions that move values between lanes, and the DPP modifiers, which do so too. */
#include "isa/instruction.h"

#include <string.h>

static void read_lane(struct wave *wave, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    const unsigned lane = operand_bits(wave, &operands[2], 0) % chip.lanes;
    set_operand(wave, &operands[0], 0, operand_bits(wave, &operands[1], lane));
}

static void read_first_lane(struct wave *wave, const struct instruction *instruction)
{
    const uint64_t active = active_lanes(wave);
    set_operand(
        wave, &instruction->operands[0], 0,
        operand_bits(wave, &instruction->operands[1], active ? __builtin_ctzll(active) : 0));
}

static void write_lane(struct wave *wave, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    set_operand(wave, &operands[0], operand_bits(wave, &operands[2], 0) % chip.lanes,
                operand_bits(wave, &operands[1], 0));
}

/* The parameter is a mask of the bits that are swapped. */
static void swap(struct wave *wave, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    const unsigned shifts[] = {16 * operands[0].is_high_half, 16 * operands[1].is_high_half};
    uint32_t *first = wave->vectors[operands[0].index], *second = wave->vectors[operands[1].index];
    EACH_LANE(lane, active_lanes(wave)) {
        const uint32_t difference =
            (first[lane] >> shifts[0] ^ second[lane] >> shifts[1]) & instruction->parameter;
        first[lane] ^= difference << shifts[0];
        second[lane] ^= difference << shifts[1];
    }
}

static void write_active(struct wave *wave, const struct operand *result, const uint32_t *values)
{
    EACH_LANE(lane, active_lanes(wave))
        set_operand(wave, result, lane, values[lane]);
}

static unsigned addressed_lane(const struct wave *wave, const struct instruction *instruction,
                               unsigned lane)
{
    return (operand_bits(wave, &instruction->operands[1], lane) + instruction->parameter) / 4 %
           chip.lanes;
}

/* An inactive lane gives 0. */
static void gather(struct wave *wave, const struct instruction *instruction)
{
    const uint64_t active = active_lanes(wave);
    uint32_t values[MAX_LANES] = {0};
    EACH_LANE(lane, active) {
        const unsigned from = addressed_lane(wave, instruction, lane);
        if (active >> from & 1)
            values[lane] = operand_bits(wave, &instruction->operands[2], from);
    }
    write_active(wave, &instruction->operands[0], values);
}

static void scatter(struct wave *wave, const struct instruction *instruction)
{
    uint32_t values[MAX_LANES] = {0};
    EACH_LANE(lane, active_lanes(wave))
        values[addressed_lane(wave, instruction, lane)] =
            operand_bits(wave, &instruction->operands[2], lane);
    write_active(wave, &instruction->operands[0], values);
}

enum { READS_INACTIVE = 1, READS_ZERO = 2, OTHER_ROW = 16 };

static void permute_rows(struct wave *wave, const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    const uint64_t active = active_lanes(wave);
    const uint64_t selectors =
        (uint32_t)operand_bits(wave, &operands[2], 0) | operand_bits(wave, &operands[3], 0) << 32;
    uint32_t values[MAX_LANES] = {0};
    EACH_LANE(lane, active) {
        const unsigned row = (lane & ~15U) ^ (instruction->parameter & OTHER_ROW);
        const unsigned from = row + (selectors >> 4 * (lane % 16) & 15);
        if (active >> from & 1 || instruction->parameter & READS_INACTIVE)
            values[lane] = operand_bits(wave, &operands[1], from);
        else if (!(instruction->parameter & READS_ZERO))
            values[lane] = operand_bits(wave, &operands[0], lane);
    }
    write_active(wave, &operands[0], values);
}

bool decode_cross_lane(const struct statement *statement, struct instruction *instruction)
{
    static const struct {
        const char *names;
        void (*execute)(struct wave *, const struct instruction *);
        unsigned parameter;
    } moves[] = {
        {"v_readlane_b32", read_lane, 0},
        {"v_readfirstlane_b32", read_first_lane, 0},
        {"v_writelane_b32", write_lane, 0},
        {"v_swap_b32", swap, UINT32_MAX},
        {"v_swap_b16", swap, UINT16_MAX},
        {"ds_bpermute_b32", gather, 0},
        {"ds_permute_b32", scatter, 0},
        {"v_permlane16_b32", permute_rows, 0},
        {"v_permlanex16_b32", permute_rows, OTHER_ROW},
    };
    uint8_t controls[MAX_ITEMS] = {0};
    list_modifier(statement, "op_sel", controls);
    memcpy(instruction->operands, statement->operands, sizeof instruction->operands);
    for (size_t i = 0; i < G_N_ELEMENTS(instruction->operands); i++) {
        struct operand *operand = &instruction->operands[i];
        if (operand->place == REAL)
            operand->value = narrow((union value){operand->value}.f, 32);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        if (is_listed(statement->mnemonic, moves[i].names)) {
            instruction->execute = moves[i].execute;
            instruction->parameter = moves[i].parameter | number_modifier(statement, "offset", 0) |
                                     controls[0] * READS_INACTIVE | controls[1] * READS_ZERO;
            return !has_symbolic_operand(statement) &&
                   has_only_modifiers(statement, "offset op_sel");
        }
    return false;
}

/* DPP. A row is 16 lanes, and a bank is 4 lanes of each row. */

static unsigned source_in_row(const struct statement *statement, unsigned own)
{
    int64_t n;
    if ((n = number_modifier(statement, "row_shl", 0)))
        return own + n < 16 ? own + n : NO_LANE;
    if ((n = number_modifier(statement, "row_shr", 0)))
        return own >= n ? own - n : NO_LANE;
    if ((n = number_modifier(statement, "row_ror", 0)))
        return (own - n) & 15;
    if (modifier(statement, "row_mirror"))
        return own ^ 15;
    if (modifier(statement, "row_half_mirror"))
        return own ^ 7;
    if (modifier(statement, "row_xmask"))
        return own ^ number_modifier(statement, "row_xmask", 0);
    return number_modifier(statement, "row_share", number_modifier(statement, "row_newbcast", 0));
}

static unsigned source_lane(const struct statement *statement, unsigned lane)
{
    uint8_t items[MAX_ITEMS];
    if (list_modifier(statement, "quad_perm", items))
        return (lane & ~3U) + items[lane % 4];
    if (list_modifier(statement, "dpp8", items))
        return (lane & ~7U) + items[lane % 8];
    if (modifier(statement, "wave_shl"))
        return lane + 1 < chip.lanes ? lane + 1 : NO_LANE;
    if (modifier(statement, "wave_shr"))
        return lane ? lane - 1 : NO_LANE;
    if (modifier(statement, "wave_rol"))
        return (lane + 1) % chip.lanes;
    if (modifier(statement, "wave_ror"))
        return (lane - 1) % chip.lanes;
    if (number_modifier(statement, "row_bcast", 0) == 15)
        return lane >= 16 ? (lane & ~15U) - 1 : NO_LANE;
    if (modifier(statement, "row_bcast"))
        return lane >= 32 ? 31 : NO_LANE;
    const unsigned from = source_in_row(statement, lane % 16);
    return from == NO_LANE ? NO_LANE : (lane & ~15U) + from;
}

void decode_lane_exchange(const struct statement *statement, struct lane_exchange *exchange)
{
    const uint64_t rows = number_modifier(statement, "row_mask", 0xf);
    const uint64_t banks = number_modifier(statement, "bank_mask", 0xf);
    exchange->is_used = true;
    exchange->reads_zero = modifier(statement, "bound_ctrl") || modifier(statement, "dpp8");
    exchange->reads_inactive = number_modifier(statement, "fi", 0);
    for (unsigned lane = 0; lane < chip.lanes; lane++) {
        exchange->from[lane] = source_lane(statement, lane);
        exchange->enabled |= (rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
    }
}

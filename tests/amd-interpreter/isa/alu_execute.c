/* Executes an arithmetic instruction: reads fields of registers as values, has the operation
 * compute on them, and rounds, clamps and writes the results. Each step is a loop over the lanes
 * from the first active one to the last. */
#include "isa/instruction.h"

#define FOR_LANES(lane, lanes) \
    for (size_t lane = (lanes)->first, end_ = MIN((lanes)->end, MAX_LANES); lane < end_; lane++)

/* Bits of the mode register, for float. Those for the other widths are two places higher. */
enum { READS_SUBNORMALS = 1 << 4, WRITES_SUBNORMALS = 1 << 5 };

static bool flushes(const struct wave *wave, unsigned traits, unsigned width, unsigned mode_bit)
{
    if (traits & NEVER_FLUSHES)
        return false;
    if (width == 32)
        return traits & FLUSHES || !(wave->mode & mode_bit);
    return !(wave->mode & mode_bit << 2);
}

/* Reading */

static void fetch(const struct wave *wave, const struct operand *operand, const struct lanes *lanes,
                  union value *restrict values)
{
    if (operand->place != VECTOR) {
        const uint64_t bits = operand_bits(wave, operand, 0);
        FOR_LANES(lane, lanes)
            values[lane].u = bits;
        return;
    }
    const uint32_t *low = wave->vectors[operand->index];
    if (operand->count == 1) {
        FOR_LANES(lane, lanes)
            values[lane].u = low[lane];
        return;
    }
    const uint32_t *high = wave->vectors[operand->index + 1];
    FOR_LANES(lane, lanes)
        values[lane].u = low[lane] | (uint64_t)high[lane] << 32;
}

/* Returns the lanes that stay enabled. */
static uint64_t fetch_exchanged(const struct wave *wave, const struct operand *operand,
                                const struct lane_exchange *exchange, union value *values)
{
    const uint64_t active = active_lanes(wave);
    uint64_t enabled = active & exchange->enabled;
    EACH_LANE(lane, active) {
        const unsigned from = exchange->from[lane];
        const bool exists = from != NO_LANE && (exchange->reads_inactive || active >> from & 1);
        values[lane].u = exists ? operand_bits(wave, operand, from) : 0;
        if (!exists && !exchange->reads_zero)
            enabled &= ~(UINT64_C(1) << lane);
    }
    return enabled;
}

static void interpret(const struct field *field, bool is_flushed, const struct lanes *lanes,
                      union value *restrict values)
{
    const struct operand *operand = &field->operand;
    const unsigned kind = field->type & KIND, width = field->type & WIDTH, shift = field->shift;
    if (kind == MASK) {
        FOR_LANES(lane, lanes)
            values[lane].u = values[lane].u >> lane & 1;
        return;
    }
    const uint64_t sign = UINT64_C(1) << (width - 1), selected = low_bits(field->width);
    const uint64_t field_sign = operand->extends_sign ? UINT64_C(1) << (field->width - 1) : 0;
    const uint64_t kept = low_bits(width - operand->is_absolute);
    const uint64_t flipped = operand->is_negated ? sign : 0, extended = kind == I ? sign : 0;
    if (kind == I || width != 32U * operand->count || field->width != width || shift ||
        operand->is_absolute || flipped)
        FOR_LANES(lane, lanes) {
            const uint64_t bits = ((values[lane].u >> shift & selected) ^ field_sign) - field_sign;
            values[lane].u = ((bits & kept) ^ flipped ^ extended) - extended;
        }
    if (kind != F)
        return;
    if (width != 64)
        FOR_LANES(lane, lanes)
            values[lane].f = widen(values[lane].u, width);
    if (is_flushed)
        FOR_LANES(lane, lanes)
            values[lane].f = flush(values[lane].f, width);
}

/* Writing */

static bool flag_of(const struct lanes *lanes, unsigned traits, size_t lane)
{
    const union value result = lanes->results[lane];
    if (traits & CARRY)
        return result.u >> 32;
    if (traits & NONZERO)
        return result.u & low_bits(lanes->width);
    if (traits & OVERFLOW)
        return result.i != sign_extend(result.u, 32);
    if (traits & FIRST_CHOSEN)
        return result.u != lanes->sources[1][lane].u;
    return lanes->flags[lane];
}

static void round_results(const struct calculation *calculation, bool is_flushed,
                          struct lanes *lanes)
{
    const unsigned width = lanes->width;
    union value *results = lanes->results;
    if (calculation->factor != 1 || calculation->clamps || is_flushed)
        FOR_LANES(lane, lanes) {
            double x = round_to(results[lane].f * calculation->factor, width);
            if (calculation->clamps)
                x = x > 0 ? MIN(x, 1) : 0;
            results[lane].f = is_flushed ? flush(x, width) : x;
        }
    if (width != 64)
        FOR_LANES(lane, lanes)
            results[lane].u = narrow(results[lane].f, width);
}

static void saturate_results(bool is_signed, struct lanes *lanes)
{
    const int64_t most = (int64_t)low_bits(lanes->width - is_signed);
    const int64_t least = is_signed ? -most - 1 : 0;
    FOR_LANES(lane, lanes)
        lanes->results[lane].i = CLAMP(lanes->results[lane].i, least, most);
}

static void store_part(struct wave *wave, const struct field *field, const struct lanes *lanes,
                       uint64_t enabled)
{
    const uint64_t mask = low_bits(field->width) << field->shift;
    EACH_LANE(lane, enabled) {
        uint64_t bits = lanes->results[lane].u << field->shift & mask;
        if (field->remainder == PRESERVED)
            bits |= operand_bits(wave, &field->operand, lane) & ~mask;
        else if (field->remainder == SIGN_FILLED)
            bits = sign_extend(bits, field->shift + field->width);
        set_operand(wave, &field->operand, lane, bits);
    }
}

static void store(struct wave *wave, const struct field *field, const struct lanes *lanes,
                  uint64_t enabled)
{
    if (field->operand.place != VECTOR || field->width < 32) {
        store_part(wave, field, lanes, enabled);
        return;
    }
    const bool has_gaps = enabled != (low_bits(lanes->end) & ~low_bits(lanes->first));
    for (unsigned word = 0; word < field->operand.count; word++) {
        uint32_t *restrict row = wave->vectors[field->operand.index + word];
        if (has_gaps)
            EACH_LANE(lane, enabled)
                row[lane] = lanes->results[lane].u >> 32 * word;
        else
            FOR_LANES(lane, lanes)
                row[lane] = lanes->results[lane].u >> 32 * word;
    }
}

/* A mask gets a 0 for each lane that is not enabled. */
static void write_results(struct wave *wave, const struct arithmetic *arithmetic,
                          const struct calculation *calculation, struct lanes *lanes,
                          uint64_t enabled)
{
    const struct field *result = &calculation->result;
    const unsigned traits = calculation->operation->traits, kind = result->type & KIND;
    uint64_t mask = 0;
    if (kind == MASK) {
        FOR_LANES(lane, lanes)
            mask |= (lanes->results[lane].u & 1) << lane;
        set_operand(wave, &result->operand, 0, mask & enabled);
        if (arithmetic->sets_exec)
            set_operand(wave, &(struct operand){SCALAR, EXEC, .count = chip.lanes / 32}, 0,
                        mask & enabled);
        return;
    }
    if (calculation->flag.place == SCALAR) {
        FOR_LANES(lane, lanes)
            mask |= (uint64_t)flag_of(lanes, traits, lane) << lane;
        set_operand(wave, &calculation->flag, 0, mask & enabled);
    }
    if (kind == F)
        round_results(calculation, flushes(wave, traits, lanes->width, WRITES_SUBNORMALS), lanes);
    else if (calculation->clamps)
        saturate_results(kind == I, lanes);
    store(wave, result, lanes, enabled);
}

/* Indexed registers */

/* Past a wave's registers, a source is the first register and a result is dropped. */
static void add_index(const struct wave *wave, struct operand *operand, uint64_t index,
                      bool is_result)
{
    const unsigned limit = operand->place == VECTOR ? wave->dispatch->vectors : VCC;
    if (operand->index + index + operand->count <= limit)
        operand->index += index;
    else if (is_result)
        operand->count = 0;
    else
        operand->index = 0;
}

static struct calculation with_indices(const struct wave *wave, struct calculation calculation)
{
    enum { INDEXED_RESULT_BIT = 3 };
    const unsigned traits = calculation.operation->traits;
    const uint32_t m0 = wave->scalars[M0];
    if (traits & INDEXED_SOURCE)
        add_index(wave, &calculation.sources[0].operand, m0, false);
    if (traits & INDEXED_RESULT)
        add_index(wave, &calculation.result.operand, m0, true);
    for (unsigned i = 0; i <= INDEXED_RESULT_BIT; i++) {
        struct field *field =
            i == INDEXED_RESULT_BIT ? &calculation.result : &calculation.sources[i];
        if (wave->indexed_operands >> i & 1 && field->operand.place == VECTOR)
            add_index(wave, &field->operand, m0 & 0xff, i == INDEXED_RESULT_BIT);
    }
    return calculation;
}

void execute_arithmetic(struct wave *wave, const struct instruction *instruction)
{
    static struct lanes work[2];
    const struct arithmetic *arithmetic = &instruction->arithmetic;
    const struct calculation *calculations = arithmetic->calculations;
    struct calculation indexed;
    if (wave->indexed_operands ||
        calculations->operation->traits & (INDEXED_SOURCE | INDEXED_RESULT)) {
        if (arithmetic->count > 1)
            stop(wave, BAD_INSTRUCTION, "the interpreter lacks indexed packed instructions");
        indexed = with_indices(wave, *calculations);
        calculations = &indexed;
    }

    const uint64_t active = arithmetic->is_scalar ? 1 : active_lanes(wave);
    uint64_t enabled = active;
    for (unsigned n = 0; n < arithmetic->count; n++) {
        const struct calculation *calculation = &calculations[n];
        struct lanes *lanes = &work[n];
        lanes->first = active ? __builtin_ctzll(active) : 0;
        lanes->end = active ? 64 - __builtin_clzll(active) : 0;
        lanes->width = calculation->result.type & WIDTH;
        lanes->source_width = calculation->sources[0].type & WIDTH;
        lanes->parameter = calculation->parameter;
        for (unsigned i = 0; i < calculation->source_count; i++) {
            const struct field *source = &calculation->sources[i];
            if (i == 0 && arithmetic->exchange.is_used)
                enabled = fetch_exchanged(wave, &source->operand, &arithmetic->exchange,
                                          lanes->sources[i]);
            else
                fetch(wave, &source->operand, lanes, lanes->sources[i]);
            interpret(source,
                      flushes(wave, calculation->operation->traits, source->type & WIDTH,
                              READS_SUBNORMALS),
                      lanes, lanes->sources[i]);
        }
        calculation->operation->compute(lanes);
    }
    for (unsigned n = 0; n < arithmetic->count; n++)
        write_results(wave, arithmetic, &calculations[n], &work[n], enabled);
}

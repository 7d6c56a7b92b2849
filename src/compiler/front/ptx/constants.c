/* Literals and constant expressions (4.5). */
#include "compiler/front/ptx/parser.h"

#include <errno.h>
#include <string.h>

struct constant {
    uint64_t bits;
    enum ptx_type type; /* PTX_S64, PTX_U64, PTX_F32 or PTX_F64 */
};

union ptx_real {
    uint64_t bits;
    uint32_t word;
    double f64;
    float f32;
};

static struct constant read_real(struct ptx_parser *p, char prefix)
{
    const char *text = p->text->str;
    char *end;
    struct constant constant = {.type = prefix == 'f' ? PTX_F32 : PTX_F64};
    bool is_exact = prefix == 'f' || prefix == 'd';
    constant.bits = is_exact ? g_ascii_strtoull(text + 2, &end, 16)
                             : (union ptx_real){.f64 = g_ascii_strtod(text, &end)}.bits;
    if (*end || (is_exact && p->text->len != 2 + (ptx_bits(constant.type) / 4)))
        wc_ptx_fail(p, p->position, "'%s' is not a number", text);
    return constant;
}

static struct constant read_literal(struct ptx_parser *p)
{
    const char *text = p->text->str;
    char prefix = *text == '0' ? g_ascii_tolower(text[1]) : '\0', *end;
    if (prefix == 'f' || prefix == 'd' || (prefix != 'x' && strpbrk(text, ".eE")))
        return read_real(p, prefix);
    errno = 0;
    uint64_t bits =
        prefix == 'b' ? g_ascii_strtoull(text + 2, &end, 2) : g_ascii_strtoull(text, &end, 0);
    if (errno || (*end && strcmp(end, "U")))
        wc_ptx_fail(p, p->position, "'%s' is not a number of 64 bits", text);
    return (struct constant){bits, *end || bits > INT64_MAX ? PTX_U64 : PTX_S64};
}

static struct constant read_choice(struct ptx_parser *p);

static void require_integer(struct ptx_parser *p, struct constant constant)
{
    if (ptx_is_float(constant.type))
        wc_ptx_fail(p, p->position, "expected an integer, not a floating-point constant");
}

static void descend(struct ptx_parser *p)
{
    if (++p->expression_depth > PTX_MAX_NESTING)
        wc_ptx_fail(p, p->position, "expressions nest more than %d deep", PTX_MAX_NESTING);
}

static struct constant read_term(struct ptx_parser *p)
{
    descend(p);
    struct constant value = {32, PTX_S64};
    if (p->kind == PTX_TOKEN_NUMBER) {
        value = read_literal(p);
        wc_ptx_advance(p);
    } else if (wc_ptx_accept(p, "(")) {
        enum ptx_type cast = wc_ptx_accept(p, ".s64")   ? PTX_S64
                             : wc_ptx_accept(p, ".u64") ? PTX_U64
                                                        : PTX_NO_TYPE;
        value = cast ? value : read_choice(p);
        wc_ptx_expect(p, ")");
        if (cast) {
            require_integer(p, value = read_term(p));
            value.type = cast;
        }
    } else if (wc_ptx_accept(p, "+")) {
        value = read_term(p);
    } else if (wc_ptx_accept(p, "-")) {
        value = read_term(p);
        value.bits = ptx_is_float(value.type)
                         ? value.bits ^ (UINT64_C(1) << (value.type == PTX_F32 ? 31 : 63))
                         : -value.bits;
    } else if (wc_ptx_is(p, "~") || wc_ptx_is(p, "!")) {
        bool is_logical = wc_ptx_is(p, "!");
        wc_ptx_advance(p);
        require_integer(p, value = read_term(p));
        value = is_logical ? (struct constant){!value.bits, PTX_S64}
                           : (struct constant){~value.bits, PTX_U64};
    } else if (!wc_ptx_accept(p, "WARP_SZ")) {
        wc_ptx_expected(p, "a constant");
    }
    p->expression_depth--;
    return value;
}

/* From the loosest. A comparison holds for some of the orders of its operands. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
static const struct ptx_operator {
    char text[3];
    int precedence, orders;
} operators[] = {
    {"||", 1, 0},
    {"&&", 2, 0},
    {"|", 3, 0},
    {"^", 4, 0},
    {"&", 5, 0},
    {"==", 6, EQUAL},
    {"!=", 6, ~EQUAL},
    {"<", 7, LESS},
    {">", 7, GREATER},
    {"<=", 7, LESS | EQUAL},
    {">=", 7, GREATER | EQUAL},
    {"<<", 8, 0},
    {">>", 8, 0},
    {"+", 9, 0},
    {"-", 9, 0},
    {"*", 10, 0},
    {"/", 10, 0},
    {"%", 10, 0},
};

static const struct ptx_operator *find_operator(const struct ptx_parser *p)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (wc_ptx_is(p, operators[i].text))
            return &operators[i];
    return NULL;
}

static uint64_t apply(char operation, uint64_t a, uint64_t b, bool is_signed)
{
    switch (operation) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return b < 64 ? a << b : 0;
    case '>':
        return is_signed ? (uint64_t)((int64_t)a >> MIN(b, 63)) : b < 64 ? a >> b : 0;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '%':
        return a % b;
    default:
        return !is_signed ? a / b : b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    }
}

#define ORDER(a, b) ((a) < (b) ? LESS : (a) > (b) ? GREATER : (a) == (b) ? EQUAL : UNORDERED)

static struct constant truth(bool holds)
{
    return (struct constant){holds, PTX_S64};
}

static struct constant combine_reals(const struct ptx_operator *operation, double a, double b)
{
    char sign = *operation->text;
    if (operation->orders)
        return truth(operation->orders & ORDER(a, b));
    double result = sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
    return (struct constant){(union ptx_real){.f64 = result}.bits, PTX_F64};
}

static struct constant combine(struct ptx_parser *p, const struct ptx_operator *operation,
                               struct constant a, struct constant b)
{
    char sign = *operation->text;
    if (a.type == PTX_F64 && b.type == PTX_F64 && (operation->orders || strchr("+-*/", sign)))
        return combine_reals(operation, (union ptx_real){a.bits}.f64, (union ptx_real){b.bits}.f64);
    require_integer(p, a);
    require_integer(p, b);
    bool is_signed = a.type == PTX_S64 && b.type == PTX_S64;
    if (operation->orders)
        return truth(operation->orders &
                     (is_signed ? ORDER((int64_t)a.bits, (int64_t)b.bits) : ORDER(a.bits, b.bits)));
    if (strchr("<>", sign))
        is_signed = a.type == PTX_S64;
    else if (operation->text[1])
        return truth(sign == '|' ? a.bits || b.bits : a.bits && b.bits);
    if (strchr("/%", sign) && !b.bits)
        wc_ptx_fail(p, p->position, "this constant divides by zero");
    return (struct constant){apply(sign, a.bits, b.bits, is_signed), is_signed ? PTX_S64 : PTX_U64};
}

static struct constant read_expression(struct ptx_parser *p, int least_precedence)
{
    struct constant left = read_term(p);
    for (const struct ptx_operator *next;
         (next = find_operator(p)) && next->precedence >= least_precedence;) {
        wc_ptx_advance(p);
        left = combine(p, next, left, read_expression(p, next->precedence + 1));
    }
    return left;
}

static struct constant read_choice(struct ptx_parser *p)
{
    struct constant condition = read_expression(p, 1);
    if (!wc_ptx_accept(p, "?"))
        return condition;
    require_integer(p, condition);
    descend(p);
    struct constant first = read_choice(p);
    wc_ptx_expect(p, ":");
    struct constant second = read_choice(p);
    p->expression_depth--;
    return condition.bits ? first : second;
}

uint64_t wc_ptx_untyped_constant(struct ptx_parser *p, enum ptx_type *real_type)
{
    struct constant constant = read_choice(p);
    *real_type = ptx_is_float(constant.type) ? constant.type : PTX_NO_TYPE;
    return constant.bits;
}

bool wc_ptx_convert_real(uint64_t *bits, enum ptx_type from, enum ptx_type to)
{
    union ptx_real real = {*bits};
    bool to_single = to == PTX_F32 || to == PTX_B32, to_double = to == PTX_F64 || to == PTX_B64;
    if (to_single && from == PTX_F64)
        *bits = (union ptx_real){.f32 = (float)real.f64}.word;
    if (to_double && from == PTX_F32)
        *bits = (union ptx_real){.f64 = real.f32}.bits;
    return to_single || to_double;
}

uint64_t wc_ptx_constant(struct ptx_parser *p, enum ptx_type type)
{
    struct ptx_position position = p->position;
    struct constant constant = read_choice(p);
    if (!ptx_is_float(constant.type)) {
        if (ptx_is_float(type) && constant.bits)
            wc_ptx_fail(p, position, "expected a floating-point constant, not an integer");
        return type == PTX_PRED ? constant.bits != 0 : constant.bits;
    }
    if (!wc_ptx_convert_real(&constant.bits, constant.type, type))
        wc_ptx_fail(p, position, "a floating-point constant cannot have this operand's type");
    return constant.bits;
}

uint64_t wc_ptx_count(struct ptx_parser *p, uint64_t limit, const char *what)
{
    struct ptx_position position = p->position;
    struct constant constant = read_term(p);
    require_integer(p, constant);
    if (constant.bits > limit)
        wc_ptx_fail(p, position, "%s is at most %" G_GUINT64_FORMAT, what, limit);
    return constant.bits;
}

bool wc_ptx_at_name(const struct ptx_parser *p)
{
    return p->kind == PTX_TOKEN_WORD && !wc_ptx_is(p, "WARP_SZ");
}

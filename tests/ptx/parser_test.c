/* Properties of the parser, over seeded changes to the module that the command line names. */
#include "compiler/front/ptx/module.h"
#include "invariants.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static char *sample;

/* From a copy with no NUL after it, so that reading past the end shows. */
static unsigned parse(const char *text, size_t size_bytes)
{
    g_autofree char *copy = g_malloc(MAX(size_bytes, 1));
    memcpy(copy, text, size_bytes);
    return line_of_error(copy, size_bytes);
}

static void counts_lines_alike_with_crlf_and_a_byte_order_mark(void **state)
{
    (void)state;
    g_autoptr(GString) text = g_string_new("\xef\xbb\xbf");
    g_string_append(text, sample);
    unsigned lines = g_string_replace(text, "\n", "\r\n", 0);
    assert_int_equal(parse(text->str, text->len), 0);
    g_string_append(text, "\r\nwrong");
    assert_int_equal(parse(text->str, text->len), lines + 2);
}

static void refuses_a_module_that_ends_within_a_function(void **state)
{
    (void)state;
    const char *start = strstr(sample, ".func"), *end = strstr(start, "\n}");
    for (const char *cut = start + 1; cut <= end; cut++)
        assert_int_not_equal(parse(sample, cut - sample), 0);
}

static unsigned parse_nested(const char *before, char open, const char *middle, char close,
                             const char *after, size_t depth)
{
    g_autofree char *opening = g_strnfill(depth, open), *closing = g_strnfill(depth, close);
    g_autofree char *text = g_strconcat(HEADER, before, opening, middle, closing, after, NULL);
    return parse(text, strlen(text));
}

static void refuses_nesting_only_past_the_limit(void **state)
{
    (void)state;
    static const struct {
        size_t depth;
        unsigned line;
    } cases[] = {{PTX_MAX_NESTING - 1, 0}, {PTX_MAX_NESTING, 4}, {1000000, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        size_t depth = cases[i].depth;
        assert_int_equal(parse_nested(".entry k", '{', "ret;", '}', "", depth), cases[i].line);
        assert_int_equal(parse_nested(".global .u32 x = ", '(', "1", ')', ";", depth),
                         cases[i].line);
        assert_int_equal(parse_nested(".global .u32 x = ", '~', "1", ' ', ";", depth),
                         cases[i].line);
    }
}

/* Removes a few bytes, and may put a few from elsewhere in their place. */
static void mutate(GString *text, GRand *random)
{
    int size_bytes = (int)text->len - 16, place = g_rand_int_range(random, 0, size_bytes);
    g_autofree char *other = g_strndup(text->str + g_rand_int_range(random, 0, size_bytes),
                                       g_rand_int_range(random, 0, 12));
    g_string_erase(text, place, g_rand_int_range(random, 0, 4));
    if (g_rand_int_range(random, 0, 8))
        g_string_insert(text, place, other);
    else
        g_string_insert_c(text, place, (char)g_rand_int(random));
}

static void keeps_its_invariants_under_mutation(void **state)
{
    (void)state;
    enum { ROUNDS = 1500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned taken = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = g_string_new(sample);
        mutate(text, random);
        taken += !parse(text->str, text->len);
    }
    assert_in_range(taken, ROUNDS / 50, ROUNDS / 2);
}

int main(int count, char **arguments)
{
    if (!g_file_get_contents(arguments[count - 1], &sample, NULL, NULL))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_lines_alike_with_crlf_and_a_byte_order_mark),
        cmocka_unit_test(refuses_a_module_that_ends_within_a_function),
        cmocka_unit_test(refuses_nesting_only_past_the_limit),
        cmocka_unit_test(keeps_its_invariants_under_mutation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Turns -e and --inject into a rule for each function. Either may name a function by its base name,
 * which stands for all its versions and variants. */
#include "trace/collector/collector.h"

#include <errno.h>

static bool matches(const GPtrArray *globs, const char *name, const char *base)
{
    for (unsigned i = 0; i < globs->len; i++)
        if (g_pattern_spec_match_string(globs->pdata[i], name) ||
            g_pattern_spec_match_string(globs->pdata[i], base))
            return true;
    return false;
}

bool wc_passes_filters(const struct wc_trace *trace, const char *name, const char *base)
{
    return (!trace->wanted->len || matches(trace->wanted, name, base)) &&
           !matches(trace->unwanted, name, base);
}

static void read_filters(struct wc_trace *trace)
{
    trace->wanted = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    trace->unwanted = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (char **filter = trace->options->filters; filter && *filter; filter++) {
        g_auto(GStrv) globs = g_strsplit(*filter, ",", -1);
        for (char **glob = globs; *glob; glob++) {
            bool is_negated = **glob == '!';
            g_ptr_array_add(is_negated ? trace->unwanted : trace->wanted,
                            g_pattern_spec_new(*glob + is_negated));
        }
    }
}

static bool find_constant(const struct wc_api *api, uint32_t first, uint32_t end, const char *name,
                          uint64_t *value)
{
    for (uint32_t i = first; i < end; i++) {
        if (g_str_equal(wc_api_strings(api) + wc_api_constants(api)[i].name, name)) {
            *value = wc_api_constants(api)[i].value;
            return true;
        }
    }
    return false;
}

static bool parse_integer(const struct wc_api *api, const struct wc_api_type *type,
                          const char *text, uint64_t *value)
{
    if (type->shape == WC_SHAPE_ENUM || type->shape == WC_SHAPE_FLAGS) {
        if (find_constant(api, type->first, type->first + type->count, text, value))
            return true;
    } else if (find_constant(api, 0, api->constants.count, text, value)) {
        return true;
    }
    if (find_constant(api, api->first_macro, api->constants.count, text, value))
        return true;
    *value = g_str_equal(text, "true");
    if (g_strv_contains((const char *[]){"NULL", "true", "false", NULL}, text))
        return true;
    char *end;
    errno = 0;
    *value = g_ascii_strtoull(text, &end, 0);
    return end > text && !*end && !errno &&
           wc_extend(*value, type->size_bytes * 8, *text == '-') == *value;
}

static bool parse_float(const struct wc_api_type *type, const char *text, uint64_t *bits)
{
    char *end;
    double twice = g_ascii_strtod(text, &end);
    float single = (float)twice;
    *bits = 0;
    memcpy(bits, type->size_bytes == 4 ? (void *)&single : (void *)&twice, type->size_bytes);
    return end > text && !*end;
}

static wc_status parse_result(const struct wc_api *api, const struct wc_api_function *function,
                              const char *text, uint64_t *result)
{
    const char *name = wc_api_strings(api) + function->name;
    const struct wc_api_field *field = wc_result_field(api, function);
    const struct wc_api_type *type = &wc_api_types(api)[field->type];
    if (type->shape == WC_SHAPE_VOID)
        return g_str_equal(text, "void") ? WC_OK : wc_fail("%s returns void, not '%s'", name, text);
    bool is_float = type->shape == WC_SHAPE_FLOAT && type->size_bytes >= 4;
    if (!is_float &&
        (field->places[0] != 0 || type->size_bytes > 8 || type->shape >= WC_SHAPE_ARRAY))
        return wc_fail(
            "--inject needs a result that is a number or a pointer, and that of %s is not", name);
    if (is_float ? parse_float(type, text, result) : parse_integer(api, type, text, result))
        return WC_OK;
    return wc_fail("'%s' is not a result that %s can return", text, name);
}

static wc_status add_injection(struct wc_trace *trace, unsigned index, const char *request)
{
    if (index == WC_MAX_INJECTIONS)
        return wc_fail("--inject may be given at most %d times", WC_MAX_INJECTIONS);
    struct wc_injection *injection = &trace->injections[index];
    g_auto(GStrv) parts = g_strsplit(request, ":", 3);
    guint64 nth = 0;
    if (g_strv_length(parts) < 2 ||
        (parts[2] && !g_ascii_string_to_unsigned(parts[2], 10, 1, G_MAXUINT64, &nth, NULL)))
        return wc_fail("--inject takes FUNCTION:RESULT[:NTH], where NTH counts from 1, not '%s'",
                       request);
    injection->nth = nth;
    bool is_found = false;
    for (struct wc_trace_api *api = trace->apis; api < trace->apis + trace->api_count; api++) {
        const char *strings = wc_api_strings(api->tables);
        if (is_found && !api->is_users)
            break;
        for (uint32_t i = 0; i < api->tables->functions.count; i++) {
            const struct wc_api_function *function = &wc_api_functions(api->tables)[i];
            if (!g_str_equal(parts[0], strings + function->name) &&
                !g_str_equal(parts[0], strings + function->base))
                continue;
            WC_TRY(parse_result(api->tables, function, parts[1], &injection->result));
            api->rules[i].injections |= (uint64_t)1 << index;
            is_found = true;
        }
    }
    return is_found ? WC_OK : wc_fail("--inject: no traced library declares '%s'", parts[0]);
}

wc_status wc_make_trace_rules(struct wc_trace *trace)
{
    read_filters(trace);
    for (struct wc_trace_api *api = trace->apis; api < trace->apis + trace->api_count; api++) {
        api->rules = g_new0(struct wc_rule, api->tables->functions.count + 1);
        api->is_shown = g_new0(bool, api->tables->functions.count);
    }
    for (unsigned i = 0; trace->options->injections && trace->options->injections[i]; i++)
        WC_TRY(add_injection(trace, i, trace->options->injections[i]));
    for (struct wc_trace_api *api = trace->apis; api < trace->apis + trace->api_count; api++) {
        const char *strings = wc_api_strings(api->tables);
        for (uint32_t i = 0; i < api->tables->functions.count; i++) {
            const struct wc_api_function *function = &wc_api_functions(api->tables)[i];
            api->is_shown[i] =
                wc_passes_filters(trace, strings + function->name, strings + function->base);
            /* The agent may ignore it only if nothing else depends on it. */
            api->rules[i].is_hidden =
                !api->is_shown[i] && !function->roles && !api->rules[i].injections;
        }
    }
    return WC_OK;
}

/* The processors from gfx9 on that LLVM knows, and the features that a target may ask of each. */
#include "compiler/back/amd/amd.h"

#include <string.h>

/* In the order of a canonical name. Code that names neither sign of one runs with both. */
static const char *const feature_names[] = {"sramecc", "xnack"};
enum {
    SRAMECC = 1 << 0,
    XNACK = 1 << 1,
    /* HIP names the features, but LLVM has one kind of code for all their settings. */
    ONLY_NAMED = 1 << 2,
};

static const struct chip {
    const char *name;
    unsigned features;
} chips[] = {
    {"gfx900", XNACK},
    {"gfx902", XNACK},
    {"gfx904", XNACK},
    {"gfx906", SRAMECC | XNACK},
    {"gfx908", SRAMECC | XNACK},
    {"gfx909", XNACK},
    {"gfx90a", SRAMECC | XNACK},
    {"gfx90c", XNACK},
    {"gfx942", SRAMECC | XNACK},
    {"gfx950", SRAMECC | XNACK},
    {"gfx1010", XNACK},
    {"gfx1011", XNACK},
    {"gfx1012", XNACK},
    {"gfx1013", XNACK},
    {"gfx1030", 0},
    {"gfx1031", 0},
    {"gfx1032", 0},
    {"gfx1033", 0},
    {"gfx1034", 0},
    {"gfx1035", 0},
    {"gfx1036", 0},
    {"gfx1100", 0},
    {"gfx1101", 0},
    {"gfx1102", 0},
    {"gfx1103", 0},
    {"gfx1150", 0},
    {"gfx1151", 0},
    {"gfx1152", 0},
    {"gfx1153", 0},
    {"gfx1200", 0},
    {"gfx1201", 0},
    {"gfx1250", SRAMECC | XNACK | ONLY_NAMED},
    {"gfx1251", SRAMECC | XNACK | ONLY_NAMED},
};

void wc_amd_list(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        g_ptr_array_add(names, (char *)chips[i].name);
}

static const struct chip *chip_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++)
        if (g_strcmp0(name, chips[i].name) == 0)
            return &chips[i];
    return NULL;
}

/* The first of `settings` that turns the feature on or off, else NULL. */
static const char *setting_of(char *const *settings, const char *feature)
{
    size_t length = strlen(feature);
    for (; *settings; settings++)
        if (g_str_has_prefix(*settings, feature) &&
            (g_str_equal(*settings + length, "+") || g_str_equal(*settings + length, "-")))
            return *settings;
    return NULL;
}

bool wc_amd_recognise(struct wc_target *target)
{
    g_auto(GStrv) parts = g_strsplit(target->name, ":", -1);
    const struct chip *chip = chip_named(parts[0]);
    if (!chip)
        return false;
    g_autoptr(GString) name = g_string_new(chip->name);
    for (size_t i = 0; i < G_N_ELEMENTS(feature_names); i++) {
        const char *setting = setting_of(parts + 1, feature_names[i]);
        if (setting && chip->features & (1U << i))
            g_string_append_printf(name, ":%s", setting);
    }
    /* What is left over is unknown, repeated, or not this processor's. */
    if (name->len != strlen(target->name))
        return false;
    target->name = g_intern_string(chip->features & ONLY_NAMED ? chip->name : name->str);
    target->arch = g_ascii_strtoull(chip->name + strlen("gfx"), NULL, 16);
    return true;
}

/* HIP runs gfx10 and later with 32 lanes only. */
unsigned wc_amd_wave_lanes(const struct wc_target *target)
{
    return target->arch < 0x1000 ? 64 : 32;
}

bool wc_amd_has_dot_products(const struct wc_target *target)
{
    static const unsigned without[] = {0x900, 0x902, 0x904, 0x909, 0x90c, 0x1010, 0x1013};
    for (size_t i = 0; i < G_N_ELEMENTS(without); i++)
        if (target->arch == without[i])
            return false;
    return true;
}

void wc_amd_split_name(const struct wc_target *target, char **processor, char **features)
{
    g_auto(GStrv) parts = g_strsplit(target->name, ":", -1);
    GString *list = g_string_new(NULL);
    g_string_printf(list, "+wavefrontsize%u", wc_amd_wave_lanes(target));
    for (char **setting = parts + 1; *setting; setting++) {
        int length = (int)strlen(*setting) - 1;
        g_string_append_printf(list, ",%c%.*s", (*setting)[length], length, *setting);
    }
    *processor = g_strdup(parts[0]);
    *features = g_string_free(list, false);
}

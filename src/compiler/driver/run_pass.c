/* Runs one pass on textual IR, for its tests. */
#include "compiler/driver/actions.h"
#include "compiler/ir/module.h"
#include "compiler/passes/passes.h"
#include "compiler/target.h"

#include <string.h>

static const struct wc_options *options;

static void specialise(LLVMModuleRef module)
{
    const struct wc_target *target = options->targets->pdata[0];
    wc_specialise(module, target->backend->kind, target->arch);
}

static void route_maths(LLVMModuleRef module)
{
    wc_route_maths(module, options->math);
}

static void make_parameters_global(LLVMModuleRef module)
{
    wc_make_parameters_global(module, 0);
}

static void place_shared(LLVMModuleRef module)
{
    wc_place_shared(module, NULL, NULL);
}

static const struct {
    const char *name;
    void (*run)(LLVMModuleRef module);
} passes[] = {
    {"expose_ordering", wc_expose_ordering},
    {"guard_half_conversions", wc_guard_half_conversions},
    {"narrow_element_stores", wc_narrow_element_stores},
    {"pass_vectors_by_address", wc_pass_vectors_by_address},
    {"pin_phi_operands", wc_pin_phi_operands},
    {"copy_arguments", wc_copy_arguments},
    {"expand_copies", wc_expand_copies},
    {"expand_wide_conversions", wc_expand_wide_conversions},
    {"freeze_layout", wc_freeze_layout},
    {"keep_index_wraps", wc_keep_index_wraps},
    {"keep_only_entries", wc_keep_only_entries},
    {"keep_zero_signs", wc_keep_zero_signs},
    {"limit_restrict", wc_limit_restrict},
    {"lower_variadics", wc_lower_variadics},
    {"make_parameters_global", make_parameters_global},
    {"place_shared", place_shared},
    {"place_variables", wc_place_variables},
    {"reset_attributes", wc_reset_attributes},
    {"route_maths", route_maths},
    {"specialise", specialise},
};

wc_status wc_run_pass(const struct wc_options *given)
{
    options = given;
    g_auto(LLVMModuleRef) module = NULL;
    WC_TRY(wc_read_module(options->sources[0], &module));
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (g_strcmp0(options->pass, passes[i].name) == 0) {
            passes[i].run(module);
            WC_TRY(wc_verify(module, passes[i].name));
            return wc_write_module_text(module, options->output);
        }
    return wc_fail("--pass names no pass");
}

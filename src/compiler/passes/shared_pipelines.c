/* What every program goes through, whichever front end or bundle it came from. */
#include "compiler/ir/assembly.h"
#include "compiler/passes/passes.h"

/* These are here, and not in a front end, so that they also mend the IR in stored bundles. Each
 * leaves alone what it has already done. */
static const struct wc_pass neutral_passes[] = {
    WC_PASS(wc_reset_attributes),
    WC_PASS(wc_verify_operations),
    /* Before anything optimises, while an assignment is still as clang wrote it. */
    WC_PASS(wc_narrow_element_stores),
    WC_PASS(wc_guard_half_conversions),
};
const struct wc_pipeline wc_neutral_pipeline = WC_PIPELINE("for-all-targets", neutral_passes);

static wc_status specialise(struct wc_compilation *compilation)
{
    wc_specialise(compilation->module, compilation->target->backend->kind,
                  compilation->target->arch);
    return WC_OK;
}

/* One run reports the faults of both kinds. */
static wc_status check_program(struct wc_compilation *compilation)
{
    wc_status status =
        wc_check_device_code(compilation->module, compilation->target->backend->kind);
    return status | wc_measure_memory(compilation);
}

static wc_status lower_assembly(struct wc_compilation *compilation)
{
    wc_lower_assembly(compilation->module, compilation->target->backend->kind);
    return WC_OK;
}

static const struct wc_pass target_passes[] = {
    /* Branches for other targets go first, so that they raise no errors. */
    WC_PASS(specialise),
    /* Before any inlining, so that an error can name each call. */
    WC_PASS(check_program),
    /* It follows pointers through the registers that specialising made, and must see warpc.asm. */
    WC_PASS(wc_limit_restrict),
    WC_PASS(lower_assembly),
    WC_PASS(wc_find_constant_addresses),
    WC_PASS(wc_keep_in_step),
};
const struct wc_pipeline wc_target_pipeline = WC_PIPELINE("for-one-target", target_passes);

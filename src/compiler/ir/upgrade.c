/* Users keep bundles and objects. All that differs in the device IR of an earlier release is mended
 * here, as it is read, so that no other step knows of releases. */
#include "compiler/ir/meaning.h"
#include "compiler/ir/program.h"
#include "compiler/ir/vocabulary.h"

#include <string.h>

/* In 0.1.0 the operations on lane masks were functions with portable bodies. */
static void upgrade_operations(LLVMModuleRef module)
{
    static const char *const former_names[WC_OP_COUNT] = {
        [WC_OP_SHUFFLE_AMONG] = "warpc.default.shuffle_among",
        [WC_OP_BALLOT_AMONG] = "warpc.default.ballot_among",
        [WC_OP_ACTIVE_LANES] = "warpc.default.active_lanes"};
    WC_EACH_FUNCTION(function, module)
        for (enum wc_op op = 0; op < WC_OP_COUNT; op++)
            if (former_names[op] && g_str_has_prefix(wc_name(function), former_names[op])) {
                const char *name = wc_op_name(op);
                LLVMReplaceAllUsesWith(function,
                                       LLVMGetOrInsertFunction(module, name, strlen(name),
                                                               LLVMGlobalGetValueType(function)));
                LLVMDeleteFunction(function);
                break;
            }
}

/* 0.1.0 had the maths among its options, in the same words. It numbered a PTX module's units from
 * 0, where the id of a C file is a hash. */
static void upgrade_meaning(const wc_program *program)
{
    const char *options = wc_last_record(program->module, WC_OPTIONS_RECORD);
    struct wc_meaning meaning = wc_read_meaning(options ? options : "");
    meaning.is_from_ptx =
        !program->units->len || g_array_index(program->units, struct wc_manifest_unit, 0).id == 0;
    meaning.lanes = meaning.is_from_ptx ? 32 : 0;
    wc_record_meaning(program->module, meaning);
}

wc_status wc_upgrade_program(const wc_program *program, const char *name)
{
    const char *record = wc_last_record(program->module, WC_MEANING_RECORD);
    if (record && record != wc_meaning_text(wc_read_meaning(record)))
        return wc_fail("cannot read %s: its device IR is from a newer warpc", name);
    if (!record) {
        upgrade_operations(program->module);
        upgrade_meaning(program);
    }
    return WC_OK;
}

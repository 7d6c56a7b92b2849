#include "compiler/driver/native.h"

#include "abi/cpu.h"
#include "abi/unit.h"
#include "compiler/back/cpu/machine.h"
#include "compiler/ir/module.h"
#include "support/files.h"
#include "support/process.h"

static LLVMValueRef add_bundle(LLVMModuleRef module, const wc_build *build)
{
    g_autoptr(GBytes) bytes = wc_build_bundle(build, NULL);
    LLVMValueRef bundle =
        wc_add_constant(module, "bundle",
                        LLVMConstStringInContext2(wc_context(), g_bytes_get_data(bytes, NULL),
                                                  g_bytes_get_size(bytes), true));
    LLVMSetSection(bundle, WC_BUNDLE_SECTION);
    LLVMSetAlignment(bundle, WC_BUNDLE_ALIGNMENT);
    return bundle;
}

static LLVMValueRef declare_hidden(LLVMModuleRef module, const char *name)
{
    LLVMValueRef global = LLVMAddGlobal(module, wc_int_type(8), name);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

static void add_code(LLVMModuleRef module, const wc_build *build, enum wc_code_linkage linkage)
{
    LLVMValueRef bundle = add_bundle(module, build);
    LLVMValueRef size = wc_int(64, LLVMGetArrayLength2(LLVMGlobalGetValueType(bundle)));
    LLVMValueRef cpu = build->outputs.cpu_objects->len
                           ? declare_hidden(module, WC_CPU_CODE_LOCAL_SYMBOL)
                           : LLVMConstNull(wc_pointer_type());
    LLVMValueRef fields = wc_struct(WC_VALUES(bundle, size, cpu));
    /* Beside the fields, --gc-sections keeps the reference for just as long as it keeps them. */
    if (linkage == WC_CODE_MISSING)
        fields = wc_struct(WC_VALUES(fields, declare_hidden(module, WC_LINK_MARK_SYMBOL)));
    LLVMValueRef code = wc_add_constant(module, "code", fields);

    const GArray *units = build->program->units;
    for (guint i = 0; i < units->len; i++) {
        g_autofree char *name = wc_code_symbol(g_array_index(units, struct wc_manifest_unit, i).id);
        LLVMValueRef alias = LLVMAddAlias2(module, LLVMGlobalGetValueType(code), 0, code, name);
        if (linkage == WC_CODE_DEFAULT || linkage == WC_CODE_MISSING)
            LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
        LLVMSetVisibility(alias, LLVMHiddenVisibility);
    }
}

static wc_status generate(LLVMModuleRef module, const char *path)
{
    g_auto(LLVMTargetMachineRef) machine = wc_cpu_machine(WC_CPU_BASELINE, LLVMCodeGenLevelNone);
    wc_set_target(module, machine);
    return wc_generate_code(module, machine, LLVMObjectFile, path);
}

static void add_cpu_objects(GPtrArray *command, const wc_build *build)
{
    WC_EACH_ITEM(const char *, object, build->outputs.cpu_objects)
        wc_command_add(command, object, NULL);
}

wc_status wc_write_object(const wc_build *build, enum wc_code_linkage linkage,
                          const char *host_object, const char *output)
{
    g_autofree char *code_object = wc_scratch_path(build->options, "code.o");
    g_autofree char *whole = wc_scratch_path(build->options, "whole.o");
    g_auto(LLVMModuleRef) module = LLVMModuleCreateWithNameInContext("warpc", wc_context());
    add_code(module, build, linkage);
    WC_TRY(generate(module, code_object));

    g_autoptr(GPtrArray) link = wc_command("ld", "-r", "-o", whole, host_object, NULL);
    wc_command_add(link, code_object, NULL);
    add_cpu_objects(link, build);
    g_autoptr(GPtrArray) hide =
        wc_command("objcopy", "--wildcard", "--localize-symbol=" WC_LOCAL_PREFIX "*",
                   /* ld -r leaves this table of symbol numbers stale. */
                   "--remove-section=.llvm_addrsig", whole, NULL);
    if (linkage == WC_CODE_LOCAL)
        wc_command_add(hide, "--localize-symbol=" WC_CODE_PREFIX "*", NULL);
    g_autoptr(GBytes) bytes = NULL;
    WC_TRY(wc_run(link) || wc_run(hide) || wc_read_file(whole, &bytes));
    return wc_write_bytes(output, bytes);
}

wc_status wc_link_cpu_library(const wc_build *build, GBytes **library)
{
    if (!build->outputs.cpu_objects->len)
        return WC_OK;
    g_autofree char *path = wc_scratch_path(build->options, "cpu.so");
    g_autoptr(GPtrArray) link = wc_command(
        WC_LLVM_BIN "/clang", "-shared", "-nostartfiles", "--rtlib=compiler-rt", "--unwindlib=none",
        "-o", path, "-Wl,--defsym=" WC_CPU_CODE_SYMBOL "=" WC_CPU_CODE_LOCAL_SYMBOL, NULL);
    add_cpu_objects(link, build);
    wc_command_add(link, "-Wl,--as-needed", "-lm", NULL);
    WC_TRY(wc_run(link));
    return wc_read_file(path, library);
}

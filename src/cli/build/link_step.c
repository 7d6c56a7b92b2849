#include "cli/build/link_step.h"

#include "cli/build/cuda_line.h"
#include "cli/build/device_link.h"
#include "cli/build/jobs.h"
#include "cli/build/response_files.h"
#include "support/process.h"

static bool has_any(const wc_cc_line *line, const char *const *names)
{
    for (; *names; names++)
        if (wc_cc_line_has(line, *names))
            return true;
    return false;
}

static bool is_static(const wc_cc_line *line)
{
    return has_any(line, (const char *[]){"-static", "-static-pie", NULL});
}

static void add_cuda_runtime(GPtrArray *command)
{
    g_autofree char *runtime = wc_installed_path(WC_CUDA_RUNTIME);
    g_autofree char *folder = wc_installed_path(WC_CUDA_LIBRARIES);
    g_autofree char *driver = wc_installed_path(WC_CUDA_DRIVER);
    wc_command_add(command, "-Wl,--push-state,--as-needed,-Bdynamic", runtime, NULL);
    if (g_file_test(driver, G_FILE_TEST_EXISTS))
        wc_command_add(command, driver, NULL);
    wc_command_add(command, "-Wl,--pop-state", "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

/* A program depends on the runtime and libm only if it uses them. It finds the runtime where it is
 * now, or beside itself on another machine. */
static void add_libraries(const wc_cc_line *line, GPtrArray *command)
{
    g_autofree char *folder = wc_installed_path("lib");
    wc_command_add(command, "-L", folder, NULL);
    if (has_any(line, (const char *[]){"-r", "-nostdlib", "-nodefaultlibs", "-nolibc", NULL}))
        return;
    if (is_static(line)) {
        wc_command_add(command, "-lm", NULL);
    } else {
        if (wc_uses_cuda(line))
            add_cuda_runtime(command);
        g_autofree char *runtime = wc_installed_path(WC_RUNTIME);
        wc_command_add(command, "-Wl,--push-state,--as-needed,-Bdynamic", runtime, "-lm",
                       "-Wl,--pop-state", "-Xlinker", "-rpath", "-Xlinker", folder,
                       "-Wl,-rpath,$ORIGIN,-rpath,$ORIGIN/../lib", NULL);
    }
    wc_command_add(command, WC_BUILTINS_LIBRARY, NULL);
}

const char *wc_linked_output(const wc_cc_line *line)
{
    const char *output = wc_cc_line_value(line, "-o");
    return output ? output : "a.out";
}

wc_status wc_run_linker(const struct wc_cc_build *build, GPtrArray *command, const char *output)
{
    guint libraries_index = command->len;
    add_libraries(build->line, command);
    /* A partial link leaves the device code to the final one. */
    wc_status status = wc_cc_line_has(build->line, "-r")
                           ? wc_run_job(command, build->log)
                           : wc_link_with_device_code(build, command, libraries_index, output);
    if (status && is_static(build->line))
        wc_warn("a program that uses warpc's runtime cannot be linked statically");
    return status;
}

wc_status wc_link(const struct wc_cc_build *build, const char *output)
{
    /* The compile step has judged the flags, and many mean nothing to a link. */
    g_autoptr(GPtrArray) command = wc_command(WC_CLANG, "-o", output, "-Qunused-arguments", NULL);
    if (wc_uses_cuda(build->line)) {
        /* First, for a -lcudart that reaches the linker unseen, as through -Wl. */
        wc_command_add(command, "--driver-mode=g++", "-L", NULL);
        g_ptr_array_add(command, wc_installed_path(WC_CUDA_LIBRARIES));
    }
    WC_EACH_ARGUMENT(argument, build->line) {
        if (argument->role & WC_ROLE_SOURCE)
            wc_command_add(command, argument->object, NULL);
        else if (g_strcmp0(argument->name, "-flto") == 0) /* clang refuses gcc's -flto=4 */
            wc_command_add(command, "-flto", NULL);
        else if (argument->role & (WC_ROLE_FLAG | WC_ROLE_LINK_FLAG | WC_ROLE_LINK_INPUT))
            wc_argument_copy(argument, command);
    }
    g_autofree char *response_path = g_build_filename(build->scratch, "link.rsp", NULL);
    WC_TRY(wc_shorten_command(command, response_path));
    return wc_run_linker(build, command, output);
}

/* warpc devices: lists what the runtime finds, and says why any device is unusable. */
#include "cli/build/targets.h"
#include "cli/commands/commands.h"
#include "cli/inspect/json.h"

#include <stdio.h>

static json_t *describe(const warpc_device *device, const warpc_device *current)
{
    if (device->problem)
        return json_pack("{ss ss so so}", "id", device->id, "kind", device->kind, "name",
                         wc_json_text(device->name), "problem", wc_json_text(device->problem));
    return json_pack("{ss ss so ss ss sb sI sI si si si}", "id", device->id, "kind", device->kind,
                     "name", wc_json_text(device->name), "arch", device->arch, "target",
                     wc_device_target(device), "default", device == current, "memory_bytes",
                     (json_int_t)device->memory_bytes, "max_shared_bytes",
                     (json_int_t)device->max_shared_bytes, "max_block_threads",
                     device->max_block_threads, "multiprocessors", device->multiprocessors,
                     "warp_size", device->warp_size);
}

static void print_json(const warpc_device *current)
{
    json_auto_t *usable = json_array();
    json_auto_t *unusable = json_array();
    for (int i = 0; warpc_device_at(i); i++)
        json_array_append_new(usable, describe(warpc_device_at(i), current));
    for (int i = 0; warpc_unusable_device_at(i); i++)
        json_array_append_new(unusable, describe(warpc_unusable_device_at(i), current));
    json_auto_t *report =
        json_pack("{si sO sO}", "version", 1, "devices", usable, "unusable", unusable);
    wc_json_print(report);
}

static void print_text(const warpc_device *current)
{
    const warpc_device *device;
    for (int i = 0; (device = warpc_device_at(i)); i++) {
        g_autofree char *memory = g_format_size_full(device->memory_bytes, G_FORMAT_SIZE_IEC_UNITS);
        printf("%c %-9s %s (%s), %u %s, %s\n", device == current ? '*' : ' ', device->id,
               device->name, device->arch, device->multiprocessors,
               g_str_equal(device->kind, "cpu") ? "threads" : "multiprocessors", memory);
    }
    for (int i = 0; (device = warpc_unusable_device_at(i)); i++)
        printf("  %-9s unusable: %s\n", device->id, device->problem);
}

int wc_devices_main(int argc, char **argv)
{
    gboolean json = FALSE, target = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Write JSON", NULL},
        {"target", 0, 0, G_OPTION_ARG_NONE, &target, "Print only the default device's target",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    WC_TRY(wc_parse_options(options, &argc, &argv));
    if (argc > 1)
        return wc_fail_usage("unexpected argument '%s'", argv[1]);

    const warpc_device *current = warpc_current_device();
    g_autofree char *problem = g_strdup(warpc_last_error());
    if (target && current)
        puts(wc_device_target(current));
    else if (!target)
        (json ? print_json : print_text)(current);
    return current ? WC_OK : wc_fail("%s", problem);
}

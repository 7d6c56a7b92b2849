#include "cli/build/targets.h"

#include "cli/cache/store.h"
#include "support/status.h"

#include <stdio.h>
#include <string.h>

const char *wc_device_target(const warpc_device *device)
{
    return g_str_equal(device->kind, "cpu") ? "cpu" : device->arch;
}

static void add_target(GPtrArray *targets, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(targets, name, g_str_equal, NULL))
        g_ptr_array_add(targets, (char *)name);
}

char *wc_expand_targets(const char *list)
{
    g_auto(GStrv) names = g_strsplit(list ? list : WC_DEFAULT_TARGETS, ",", 0);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    for (char **name = names; *name; name++) {
        if (g_str_equal(g_strstrip(*name), "native"))
            for (int i = 0; i < warpc_device_count(); i++)
                add_target(targets, wc_device_target(warpc_device_at(i)));
        else
            add_target(targets, *name);
    }
    g_ptr_array_add(targets, NULL);
    return g_strjoinv(",", (char **)targets->pdata);
}

/* What decides the default device, short of asking the drivers. */
static struct wc_cache_key device_key(void)
{
    static const char *const variables[] = {"WARPC_ON",
                                            "CUDA_VISIBLE_DEVICES",
                                            "CUDA_DEVICE_ORDER",
                                            "HIP_VISIBLE_DEVICES",
                                            "ROCR_VISIBLE_DEVICES",
                                            "HSA_OVERRIDE_GFX_VERSION",
                                            "LD_LIBRARY_PATH",
                                            "LD_PRELOAD"};
    struct wc_cache_key key = wc_cache_key("device", WC_THIS_WARPC);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        wc_cache_key_text(&key, g_getenv(variables[i]));
    wc_cache_key_machine(&key);
    wc_cache_key_file(&key, "/etc/ld.so.cache");
    g_autoptr(GDir) nodes = g_dir_open("/dev", 0, NULL);
    for (const char *name; nodes && (name = g_dir_read_name(nodes));)
        if (g_str_has_prefix(name, "nvidia") || g_str_equal(name, "kfd"))
            wc_cache_key_text(&key, name);
    return key;
}

/* In another process, so that no driver's threads or signal handlers precede the user's program,
 * which will itself give any warning. */
static char *ask_drivers(void)
{
    char *words[] = {"/proc/self/exe", "devices", "--target", NULL};
    g_autofree char *target = NULL;
    g_autofree char *messages = NULL;
    int status;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &target, &messages, &status,
                      &error) ||
        !g_spawn_check_wait_status(status, &error)) {
        if (messages && *messages)
            fputs(messages, stderr);
        else
            wc_fail("cannot list the devices: %s", error->message);
        return NULL;
    }
    return g_strchomp(g_steal_pointer(&target));
}

/* A GPU's driver takes far longer to start than a cached program, so its answer is cached too. If
 * the program then finds another GPU, the runtime has its IR compiled for that one. */
char *wc_current_target(void)
{
    if (g_strcmp0(g_getenv("WARPC_ON"), "cpu") == 0)
        return g_strdup("cpu");
    const struct wc_cache_key key = device_key();
    g_autoptr(GBytes) known = wc_cached_product(&key);
    if (known)
        return g_strndup(g_bytes_get_data(known, NULL), g_bytes_get_size(known));
    char *target = ask_drivers();
    if (target) {
        known = g_bytes_new(target, strlen(target));
        wc_cache_store(&key, known, "", NULL);
    }
    return target;
}

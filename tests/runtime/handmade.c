#include "handmade.h"

#include <stdlib.h>

int counter[4];

static int counter_on_cpu[4];
static struct handmade current;
static struct wc_code code;
static struct wc_unit unit;

void handmade(void *data, int value)
{
    warpc_launch_submit_(&unit, 0, &(struct handmade_arguments){data, value});
}

__attribute__((destructor)) static void unregister(void)
{
    if (unit.version)
        warpc_unregister_unit_(&unit);
    free((void *)code.bundle);
}

void register_handmade(struct handmade wanted)
{
    static void (*const stubs[])(void) = {(void (*)(void))handmade};
    static const struct wc_shadow shadows[] = {{counter, sizeof counter}};
    static void *const variables[] = {counter_on_cpu};
    static const struct wc_cpu_code cpu = {
        WC_CPU_VERSION,
        &current.kernel,
        variables,
        {&current.variants[0], &current.variants[1], &current.variants[2]}};

    unregister();
    current = wanted;
    current.listed.name = "handmade";
    current.listed.parameters = "pi";
    struct built bundle = build_bundle(
        (struct built_kernel[]){current.listed, {0}},
        (struct built_variable[]){{"counter", sizeof counter, 0}, {0}}, current.entries);
    code =
        (struct wc_code){bundle.bytes, bundle.size_bytes, current.kernel.run_thread ? &cpu : NULL};
    unit = (struct wc_unit){.version = WC_UNIT_VERSION,
                            .kernel_count = 1,
                            .variable_count = 1,
                            .id = BUILT_UNIT_ID,
                            .code = &code,
                            .stubs = stubs,
                            .shadows = shadows};
    warpc_register_unit_(&unit);
}

/* Runs the kernels of a bundle on the device that WARPC_ON names. */
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpc.h>

static warpc_module *module;

static void exit_if(bool failed, int status)
{
    if (failed) {
        fprintf(stderr, "%s\n", warpc_last_error());
        exit(status);
    }
}

bool machine_open(unsigned lanes)
{
    const warpc_device *device = warpc_current_device();
    exit_if(!device, NO_VERDICT);
    if (device->warp_size != lanes) {
        fprintf(stderr, "%s has %u lanes, not %u\n", device->name, device->warp_size, lanes);
        exit(EXIT_FAILURE);
    }
    return strcmp(device->kind, "cpu") == 0;
}

void machine_load(const char *path)
{
    exit_if(warpc_module_load(&module, path), REFUSED);
}

void *machine_allocate(size_t bytes)
{
    void *memory = warpc_alloc(bytes);
    exit_if(!memory, EXIT_FAILURE);
    return memory;
}

void machine_copy(void *to, const void *from, size_t bytes)
{
    exit_if(warpc_copy(to, from, bytes), EXIT_FAILURE);
}

void machine_launch(const struct launch *launch)
{
    const size_t *block = launch->block;
    warpc_config config = {.shared = DYNAMIC_SHARED_BYTES * block[0] * block[1] * block[2]};
    memcpy(config.grid, launch->grid, sizeof config.grid);
    memcpy(config.block, block, sizeof config.block);
    exit_if(warpc_module_launch_packed(module, launch->kernel, config, &launch->arguments,
                                       sizeof launch->arguments),
            REFUSED);
}

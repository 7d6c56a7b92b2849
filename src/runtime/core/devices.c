/* Lists devices and chooses among them. A driver is opened only when the choice needs it, so
 * WARPC_ON=cpu opens none. */
#include "runtime/core/devices.h"

#include "runtime/core/exit.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In order of preference. */
const struct wc_backend *const wc_backends[WC_BACKEND_COUNT] = {&wc_nvidia_backend, &wc_amd_backend,
                                                                &wc_checking_backend};

bool wc_checking, wc_checking_for_libcuda;

struct choice {
    struct wc_device *device;
    bool by_ordinal; /* so it overrides the vendor's current device */
};

static struct {
    pthread_once_t once;
    struct choice choice;
    warpc_status status;
    char error[1024];
} fallback = {.once = PTHREAD_ONCE_INIT};

void wc_device_init(struct wc_device *device, const struct wc_backend *backend, int ordinal)
{
    device->backend = backend;
    device->ordinal = ordinal;
    device->info = (warpc_device){
        .id = device->id, .kind = backend->kind, .name = device->name, .arch = device->arch};
    if (ordinal < 0)
        snprintf(device->id, sizeof device->id, "%s", backend->kind);
    else
        snprintf(device->id, sizeof device->id, "%s:%d", backend->kind, ordinal);
}

void wc_device_set_problem(struct wc_device *device, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->problem, sizeof device->problem, format, arguments);
    va_end(arguments);
    device->info = (warpc_device){.id = device->id,
                                  .kind = device->backend->kind,
                                  .name = device->name,
                                  .arch = device->arch,
                                  .problem = device->problem};
}

warpc_status wc_device_refuse(const struct wc_device *device)
{
    return wc_error(WARPC_ERROR_NO_DEVICE, "%s is unusable: %s", device->id, device->problem);
}

static const struct wc_backend *parse_id(const char *id, int *ordinal)
{
    size_t kind_length = strcspn(id, ":");
    *ordinal = -1;
    if (id[kind_length]) {
        const char *number = id + kind_length + 1;
        char *end;
        unsigned long value = strtoul(number, &end, 10);
        if (!isdigit((unsigned char)*number) || *end || value > INT32_MAX)
            return NULL;
        *ordinal = (int)value;
    }
    for (size_t i = 0; i < WC_BACKEND_COUNT; i++)
        if (strlen(wc_backends[i]->kind) == kind_length &&
            strncmp(wc_backends[i]->kind, id, kind_length) == 0)
            return wc_backends[i];
    return NULL;
}

static bool is_allowed(const struct wc_backend *backend)
{
    return !wc_checking || backend->is_host ||
           (wc_checking_for_libcuda && backend == &wc_nvidia_backend);
}

/* A failure leaves the thread on the device that it had. */
static warpc_status use(struct choice choice)
{
    struct wc_device *device = choice.device;
    struct wc_context *context = NULL;
    if (device->info.problem)
        return wc_device_refuse(device);
    if (!is_allowed(device->backend))
        return wc_error(WARPC_ERROR_NO_DEVICE, "--check runs kernels on the CPU, not on %s",
                        device->id);
    if (choice.by_ordinal)
        WC_TRY(device->backend->select(device));
    WC_TRY(device->backend->enter(device, &context));
    wc_watch_for_exit(device->backend);
    wc_self.device = device;
    wc_self.context = context;
    return WARPC_SUCCESS;
}

static warpc_status use_first_of(const struct wc_backend *backend, struct choice *choice)
{
    warpc_status status = WARPC_ERROR_NO_DEVICE;
    for (struct wc_device *device = backend->devices(); device && status; device = device->next) {
        *choice = (struct choice){.device = device};
        status = use(*choice);
    }
    return status;
}

static warpc_status use_named(const char *id, struct choice *choice)
{
    int ordinal;
    const struct wc_backend *backend = parse_id(id, &ordinal);
    if (!backend)
        return wc_error(WARPC_ERROR_INVALID,
                        "'%s' is not a device: write cpu, nvidia or amd, and :N for the Nth", id);
    if (ordinal < 0 || backend->devices()->ordinal < 0)
        return use_first_of(backend, choice);

    int count = 0;
    for (struct wc_device *device = backend->devices(); device; device = device->next, count++) {
        *choice = (struct choice){.device = device, .by_ordinal = true};
        if (device->ordinal == ordinal)
            return use(*choice);
    }
    return wc_error(WARPC_ERROR_NO_DEVICE, "there is no device %s: the last is %s:%d", id,
                    backend->kind, count - 1);
}

static warpc_status use_best(struct choice *choice)
{
    char passed_over[sizeof fallback.error] = "";
    warpc_status status = WARPC_ERROR_NO_DEVICE;
    for (size_t i = 0; i < WC_BACKEND_COUNT && status; i++) {
        if (!is_allowed(wc_backends[i]) || wc_backends[i]->devices()->absent)
            continue;
        status = use_first_of(wc_backends[i], choice);
        if (status && !*passed_over)
            snprintf(passed_over, sizeof passed_over, "%s", warpc_last_error());
    }
    if (!status && *passed_over && choice->device->backend->is_host)
        fprintf(stderr, "warpc: warning: running on the CPU, as %s\n", passed_over);
    return status;
}

static void choose_fallback(void)
{
    const char *id = getenv("WARPC_ON");
    bool named = id && *id;
    fallback.status = named ? use_named(id, &fallback.choice) : use_best(&fallback.choice);
    if (fallback.status)
        snprintf(fallback.error, sizeof fallback.error, "%s%s", named ? "WARPC_ON: " : "",
                 warpc_last_error());
}

warpc_status wc_use_default_device(void)
{
    pthread_once(&fallback.once, choose_fallback);
    if (fallback.status)
        return wc_error(fallback.status, "%s", fallback.error);
    return use(fallback.choice);
}

warpc_status warpc_select_device(const char *id)
{
    struct choice choice;
    if (id)
        return use_named(id, &choice);
    WC_TRY(wc_use_default_device());
    return use((struct choice){.device = fallback.choice.device, .by_ordinal = true});
}

const warpc_device *warpc_current_device(void)
{
    struct wc_context *context;
    /* A driver answers nothing after a kernel's fault, when a report most needs the name. */
    if (wc_enter(&context))
        context = wc_self.context;
    return context ? &context->device->info : NULL;
}

const char *warpc_device_name(void)
{
    const warpc_device *device = warpc_current_device();
    return device ? device->name : "no device";
}

static const warpc_device *device_at(int index, bool usable)
{
    for (size_t i = 0; i < WC_BACKEND_COUNT && index >= 0; i++)
        for (struct wc_device *device = wc_backends[i]->devices(); device; device = device->next)
            if ((device->info.problem == NULL) == usable && index-- == 0)
                return &device->info;
    return NULL;
}

const warpc_device *warpc_device_at(int index)
{
    return device_at(index, true);
}

const warpc_device *warpc_unusable_device_at(int index)
{
    return device_at(index, false);
}

int warpc_device_count(void)
{
    int count = 0;
    while (warpc_device_at(count))
        count++;
    return count;
}

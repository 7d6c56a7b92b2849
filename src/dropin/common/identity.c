/* Picks the device behind both libraries. WARPC_ON plays no part: it is the program's. */
#include "dropin/common/identity.h"

#include "runtime/check/check.h"
#include "runtime/core/devices.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const unsigned char wc_uuid[16] = {0x77, 0x61, 0x72, 0x70, 0x63, 0x00, 0x40, 0x00, 0x80, [15] = 1};

const char *wc_speaker = "warpc exec";

void wc_say(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", wc_speaker, message);
}

void wc_say_unsupported(const char *function, _Atomic bool *has_said)
{
    if (!atomic_exchange(has_said, true))
        wc_say("%s is not supported", function);
}

static void choose_checking(void)
{
    if (getenv(WC_EXEC_CHECK_VARIABLE) && !wc_checking)
        wc_checking_for_libcuda = wc_check_start();
}

static struct wc_device *select_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_checking);
    if (getenv(WC_EXEC_CHECK_VARIABLE) && !wc_checking) {
        wc_say("--check comes too late, as the program has allocated memory on the CPU: set "
               "WARPC_CHECK=1");
        return NULL;
    }
    const char *id = getenv(WC_EXEC_VARIABLE);
    if (!id || !*id)
        id = "cpu";
    if (strcmp(id, "cpu") != 0 && strncmp(id, "amd", 3) != 0) {
        wc_say("%s is '%s', not cpu or amd[:N]", WC_EXEC_VARIABLE, id);
        return NULL;
    }
    if (warpc_select_device(id)) {
        wc_say("%s", warpc_last_error());
        return NULL;
    }
    return (struct wc_device *)warpc_current_device(); /* which starts with it */
}

struct wc_device *wc_open_exec_device(void)
{
    const struct wc_visit visit = wc_begin_visit(NULL);
    struct wc_device *device = select_device();
    wc_end_visit(&visit);
    return device;
}

/* The domain and the function may be left out, and the domain has any number of digits. */
bool wc_read_bus_id(const char *text, struct wc_bus_id *id)
{
    unsigned long fields[3] = {0};
    int count = 0;
    char *end;
    do {
        fields[count++] = strtoul(text, &end, 16);
        text = end + 1;
    } while (count < 3 && *end == ':');
    if (count < 2 || (*end && strcmp(end, ".0") != 0))
        return false;
    *id = (struct wc_bus_id){count == 3 ? fields[0] : 0, fields[count - 2], fields[count - 1]};
    return true;
}

bool wc_is_our_bus_id(const char *text)
{
    struct wc_bus_id id;
    return wc_read_bus_id(text, &id) && !id.domain && id.bus == WC_PCI_BUS && !id.device;
}

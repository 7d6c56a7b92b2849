/* The trace's clock. Agents read the time-stamp counter if the kernel trusts it for its own clock,
 * and so has found it steady and the same on every processor. Its rate is measured over the whole
 * session, so a time is as exact as one reading of the two clocks together. */
#include "trace/collector/collector.h"
#include "trace/protocol/life.h"

static struct wc_instant read_both(bool uses_tsc)
{
    struct wc_instant best = {0, 0};
    uint64_t best_ticks = UINT64_MAX;
    for (int i = 0; i < 3; i++) { /* in case one reading is interrupted */
        uint64_t before = wc_ticks(uses_tsc), ns = wc_now_ns(), after = wc_ticks(uses_tsc);
        if (after - before < best_ticks) {
            best_ticks = after - before;
            best = (struct wc_instant){uses_tsc ? before + best_ticks / 2 : ns, ns};
        }
    }
    return best;
}

void wc_start_clock(struct wc_trace_clock *clock)
{
    g_autofree char *source = NULL;
    g_file_get_contents("/sys/devices/system/clocksource/clocksource0/current_clocksource", &source,
                        NULL, NULL);
    clock->uses_tsc = !g_strcmp0(source, WC_HOST_TICKS_SOURCE "\n");
    clock->origin = read_both(clock->uses_tsc);
}

void wc_read_clock(struct wc_trace_clock *clock)
{
    clock->now = read_both(clock->uses_tsc);
    clock->ns_per_tick = (double)(clock->now.ns - clock->origin.ns) /
                         (double)MAX(clock->now.ticks - clock->origin.ticks, 1);
}

/* Finds the tables of the libraries that `warpc trace` shows. */
#ifndef WC_CLI_TRACE_APIS_H
#define WC_CLI_TRACE_APIS_H

#include "trace/collector/collector.h"

/* The user's libraries come first, then the installed ones. */
wc_status wc_load_trace_apis(struct wc_trace *trace);

#endif

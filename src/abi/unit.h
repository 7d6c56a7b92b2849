/* What the compiler leaves in an object file for the runtime. Users keep objects, so a change of
 * layout needs a new version, and the runtime goes on reading the old ones. */
#ifndef WC_ABI_UNIT_H
#define WC_ABI_UNIT_H

#include <stdint.h>

enum { WC_UNIT_VERSION = 1 };

/* Holds an object's bundle. A linked program has several in a row, each aligned as below. */
#define WC_BUNDLE_SECTION ".warpc.bundle"
enum { WC_BUNDLE_ALIGNMENT = 16 };

/* A unit that imports device code refers to this symbol, which only warpc's link step supplies: its
 * name is the error that any other link gives. Its section tells the step that there is work. */
#define WC_LINK_MARK_SYMBOL "warpc_cc_must_link_this_device_code"
#define WC_LINK_MARK_SECTION ".warpc.link"

/* The device code of one unit, or of several that were linked. Its address is its identity. */
struct wc_code {
    const void *bundle; /* has the manifest and the GPUs' code: see abi/manifest.h */
    uint64_t bundle_bytes;
    const struct wc_cpu_code *cpu; /* native code, linked into the program; NULL if not built */
};

/* The host's copy of a device variable. Only its address is used, to name the device's. */
struct wc_shadow {
    void *address;
    uint64_t size_bytes;
};

/* One C file. Stubs and shadows are in the order of the manifest's entries for `id`. */
struct wc_unit {
    uint32_t version;
    uint32_t kernel_count;
    uint32_t variable_count;
    uint32_t reserved;
    uint64_t id;
    const struct wc_code *code;
    void (*const *stubs)(void);
    const struct wc_shadow *shadows;
    void *runtime[4]; /* zero at first; the runtime's own */
};

/* Called by a constructor that precedes the program's own, and a destructor that follows them. */
void warpc_register_unit_(struct wc_unit *unit);
void warpc_unregister_unit_(struct wc_unit *unit);

/* The body of a stub. `arguments` lie as the manifest says, and the runtime may overwrite them.
 * Completes the innermost warpc_launch() of this thread, or aborts if that is not for this kernel.
 */
void warpc_launch_submit_(struct wc_unit *unit, uint32_t kernel_index, void *arguments);

#endif

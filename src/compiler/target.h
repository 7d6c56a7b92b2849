/* Targets, and the contract of the back ends that compile for them. */
#ifndef WC_COMPILER_TARGET_H
#define WC_COMPILER_TARGET_H

#include "compiler/ir/program.h"
#include "compiler/options.h"

#include <llvm-c/TargetMachine.h>
#include <warpc/kernel.h>

struct wc_target {
    const struct wc_code_generator *backend;
    const char *name; /* interned */
    unsigned arch;    /* what warpc_arch() gives */
};

/* One program on its way to one target. */
struct wc_compilation {
    const struct wc_options *options;
    const wc_program *program;
    const struct wc_target *target;
    LLVMModuleRef module;         /* specialised and checked; a job may change it */
    LLVMTargetMachineRef machine; /* NULL until a back end's pipeline chooses it */
};

struct wc_entry {
    char *id;
    GBytes *bytes;
};

typedef struct wc_outputs {
    GPtrArray *entries;     /* struct wc_entry, for the bundle */
    GPtrArray *cpu_objects; /* paths; together they define WC_CPU_CODE_LOCAL_SYMBOL */
} wc_outputs;

/* The objects that make up one output share symbols with this prefix. They end up local. */
#define WC_LOCAL_PREFIX "warpc.local."
#define WC_CPU_CODE_LOCAL_SYMBOL WC_LOCAL_PREFIX "cpu_code"

struct wc_code_generator {
    warpc_target_kind kind;
    /* Adds its targets' names, for listing and for suggestions. */
    void (*list)(GPtrArray *names);
    /* Whether target->name is one of its targets. If so, sets target->arch. */
    bool (*recognise)(struct wc_target *target);
    /* Refuses what only this back end cannot take. It may be NULL. */
    wc_status (*check)(const struct wc_compilation *compilation);
    /* Starts jobs that leave their results in the scratch folder. */
    void (*start)(struct wc_compilation *compilation);
    /* Called once the jobs have all succeeded. */
    wc_status (*collect)(const struct wc_compilation *compilation, wc_outputs *outputs);
};

extern const struct wc_code_generator wc_amd_backend, wc_cpu_backend, wc_nvidia_backend;

/* Takes `bytes`. */
void wc_add_entry(wc_outputs *outputs, GBytes *bytes, const char *id_prefix, const char *id_suffix);

/* The caller owns the arrays. */
GPtrArray *wc_target_names(void);
wc_status wc_parse_targets(const char *list, GPtrArray **targets);

#endif

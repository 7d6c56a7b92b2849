/* What a module of device IR means beyond its instructions. A front end records it in the module,
 * and every later step reads it from there, so it survives bundles, links and `warpc retarget`. */
#ifndef WC_COMPILER_IR_MEANING_H
#define WC_COMPILER_IR_MEANING_H

#include "compiler/ir/llvm.h"

enum wc_math { WC_MATH_DEFAULT, WC_MATH_FAST, WC_MATH_PORTABLE };
/* The words of --math, in that order and then NULL. */
extern const char *const wc_math_names[];

struct wc_meaning {
    /* Addresses are plain numbers, and lanes may meet from different instructions. */
    bool is_from_ptx;
    unsigned lanes; /* that a warp must have, or 0 for any number */
    enum wc_math math;
    bool no_libdevice;
};

/* It replaces the records that the module, or any that were linked into it, had before. */
void wc_record_meaning(LLVMModuleRef module, struct wc_meaning meaning);
/* A module with no record is C with the default maths. */
struct wc_meaning wc_meaning_of(LLVMModuleRef module);
/* The words of its record, interned, and back. Words that are not known are passed over. */
const char *wc_meaning_text(struct wc_meaning meaning);
struct wc_meaning wc_read_meaning(const char *text);

/* A record is a line of words, in named metadata. Linking appends, so the last one counts. */
void wc_add_record(LLVMModuleRef module, const char *name, const char *text);
/* Interned, or NULL. */
const char *wc_last_record(LLVMModuleRef module, const char *name);

#define WC_MEANING_RECORD "warpc.meaning"
#define WC_OPTIONS_RECORD "warpc.options"

#endif

/* For libFuzzer: whatever the parser takes must become valid device IR. */
#include "compiler/front/ptx/translate.h"
#include "compiler/front/ptx/units.h"
#include "invariants.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    /* Translating takes a thousand times as long as parsing, so only some modules go on. */
    if (line_of_error((const char *)bytes, size_bytes) || size_bytes % 5)
        return 0;
    struct ptx_error error;
    g_autoptr(ptx_module) module = wc_ptx_parse((const char *)bytes, size_bytes, &error);
    g_autoptr(wc_program) program = wc_program_new();
    g_autoptr(GPtrArray) units = wc_ptx_units(module), symbols = g_ptr_array_new();
    WC_EACH_ITEM(GPtrArray *, unit, units) {
        if (wc_ptx_describe(program, unit, "fuzz.ptx"))
            return 0;
        g_ptr_array_extend(symbols, unit, NULL, NULL);
    }
    if (wc_ptx_translate(symbols, "fuzz.ptx", size_bytes % 2 ? module : NULL, &program->module))
        abort();
    return 0;
}

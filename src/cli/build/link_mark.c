/* The one member of an archive that ends each link. See abi/unit.h. */
#include "abi/unit.h"

const char wc_link_mark __asm__(WC_LINK_MARK_SYMBOL)
    __attribute__((section(WC_LINK_MARK_SECTION), visibility("hidden"))) = 1;

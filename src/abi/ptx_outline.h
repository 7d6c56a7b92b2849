/* The outline of a PTX module, which `warpc ptx --describe` adds to its bundle. It tells which
 * pieces of the text each unit of the manifest needs, so that a unit is compiled from a short text
 * of its own. Only the warpc that wrote an outline reads it.
 *
 * It is the header, the nodes, and then the nodes' needs, which are 32-bit numbers of other nodes.
 * The first nodes are the units, which have no text. The others are the module's top-level
 * declarations, in the text's order. */
#ifndef WC_ABI_PTX_OUTLINE_H
#define WC_ABI_PTX_OUTLINE_H

#include <stdint.h>

#define WC_ENTRY_PTX_OUTLINE "warpc-unknown-unknown-unknown--outline"
/* Goes before each piece, so that messages give the lines of the whole text. */
#define WC_PTX_LINE_MARK "\n#line %u\n"

struct wc_outline_header {
    uint32_t target; /* the number in its .target, such as 75 */
    uint32_t node_count;
};

struct wc_outline_node {
    uint32_t offset_bytes, size_bytes, line;
    uint32_t first_need, need_count;
};

#endif

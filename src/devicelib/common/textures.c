/* The functions of <warpc/sampling.h>. */
#include "devicelib/common/library.h"
#include "devicelib/common/surfaces.h"

WC_DEFINE(warpc_texel *, warpc_sample_, warpc_texel *result, warpc_texture texture, unsigned shape,
          unsigned how, const warpc_place *place)
{
    sample(result, texture, shape, how, place);
    return result;
}

WC_DEFINE(void, warpc_surface_, void *value, unsigned bytes, warpc_surface surface, unsigned shape,
          unsigned how, const warpc_cell *cell, const char *file, unsigned line)
{
    /* An index too large to count in bytes stays outside. */
    enum { FAR = INT32_MAX / 16 };
    warpc_cell at = *cell;
    if (!(how & WARPC_X_IN_BYTES_))
        at.x = clamp_int(at.x, -FAR, FAR) * (int)bytes;
    access_surface(value, bytes, surface, shape, how & WARPC_WRITE_, at, file, line);
}

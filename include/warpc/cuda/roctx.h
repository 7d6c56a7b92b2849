/* An older place of this header. */
#include "roctracer/roctx.h"

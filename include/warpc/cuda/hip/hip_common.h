/* The qualifiers, such as __device__. */
#include "../host_defines.h"

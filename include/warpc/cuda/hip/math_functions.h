/* Its functions come with the runtime's header. */
#include "hip_runtime.h"

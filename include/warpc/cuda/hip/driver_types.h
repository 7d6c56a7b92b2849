/* Its types come with the API's header. */
#include "hip_runtime_api.h"

/* CUDA source has these functions without asking, but some programs include this. */
#include "device_functions.h"

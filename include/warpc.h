/* warpc: GPU programming in plain C. This is the one header that programs include. */
#ifndef WARPC_H
#define WARPC_H

#include <warpc/kernel.h>
#include <warpc/runtime.h>
#include <warpc/textures.h>

#endif

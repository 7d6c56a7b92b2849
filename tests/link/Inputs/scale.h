#ifndef SCALE_H
#define SCALE_H

#include <warpc.h>

extern WARPC_CONSTANT int factor;
extern WARPC_DEVICE int calls;

/* Counts its calls. */
WARPC_DEVICE int scale(int x);
WARPC_KERNEL void fill(int *out);

/* Prints what fill() gives with a factor of 3: "0 3 6 9, 4 calls". */
int report(void);

#endif

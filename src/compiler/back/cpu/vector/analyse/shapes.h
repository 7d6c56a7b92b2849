/* The rules by which values differ between the threads of a region, for ir/divergence.h. */
#ifndef WC_COMPILER_CPU_VECTOR_SHAPES_H
#define WC_COMPILER_CPU_VECTOR_SHAPES_H

#include "compiler/ir/divergence.h"

/* Between the lanes of one vector. */
wc_shape_rule wc_shape_in_vector;
/* Between all threads of a block, however they are grouped. The second also allows for a load that
 * gives each thread something else. */
wc_shape_rule wc_shape_in_block, wc_shape_in_racing_block;

#endif

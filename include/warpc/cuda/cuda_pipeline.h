/* The C++ form of pipelines is in <cuda/pipeline>. */
#include "cuda_pipeline_primitives.h"

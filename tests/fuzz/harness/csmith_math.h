/* Csmith's guarded arithmetic, without the rest of its runtime. */
#ifndef FUZZ_CSMITH_MATH_H
#define FUZZ_CSMITH_MATH_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

#define STATIC static inline
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <csmith/safe_math.h>

#endif

#ifndef WC_TESTS_PTX_INVARIANTS_H
#define WC_TESTS_PTX_INVARIANTS_H

#include <stddef.h>

/* Parses any bytes, and asserts what the translator relies on. Returns 0 if they are a module. */
unsigned line_of_error(const char *text, size_t size_bytes);

#endif

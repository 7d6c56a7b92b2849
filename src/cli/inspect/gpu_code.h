/* Reads what a GPU's code records of its kernels. The bytes may be anything.
 *
 * Each reader fills `kernels`, a JSON object, with an object for each kernel's symbol. That has
 * "parameters" (each an "offset_bytes" and a "size_bytes") and whichever of the numbers in
 * docs/commands.md the code records. It returns false if the code is corrupt. */
#ifndef WC_CLI_GPU_CODE_H
#define WC_CLI_GPU_CODE_H

#include "cli/inspect/elf_file.h"

#include <jansson.h>
#include <stdbool.h>

bool wc_read_cubin(Elf *elf, json_t *kernels);
bool wc_read_ptx(const char *text, json_t *kernels);
bool wc_read_code_object(Elf *elf, json_t *kernels);

#endif

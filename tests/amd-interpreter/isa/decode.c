/* Has LLVM's disassembler print an instruction, and offers the text to each family. */
#include "isa/instruction.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

static LLVMDisasmContextRef disassembler(void)
{
    static LLVMDisasmContextRef context;
    if (!context) {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
        context = LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", chip.name, NULL, 0, NULL, NULL);
    }
    return context;
}

static void refuse(struct wave *wave, const struct instruction *instruction)
{
    stop(wave, BAD_INSTRUCTION, "%s",
         instruction->size_bytes ? "the interpreter lacks this instruction"
                                 : "these bytes are no instruction");
}

static void count_registers(const struct statement *statement, struct instruction *instruction)
{
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const struct operand *operand = &statement->operands[i];
        const unsigned end = operand->index + operand->count;
        if (operand->place != VECTOR)
            continue;
        if (operand->index < FIRST_ACCUMULATOR)
            instruction->vectors = MAX(instruction->vectors, end);
        else
            instruction->accumulators = MAX(instruction->accumulators, end - FIRST_ACCUMULATOR);
    }
}

static bool decode_statement(char *text, struct instruction *instruction)
{
    struct statement statement;
    parse_statement(text, &statement);
    count_registers(&statement, instruction);
    return decode_arithmetic(&statement, instruction) || decode_access(&statement, instruction) ||
           decode_control(&statement, instruction) || decode_cross_lane(&statement, instruction);
}

struct instruction *decode(uint64_t address, size_t available_bytes)
{
    char buffer[256] = "";
    const size_t size_bytes = LLVMDisasmInstruction(disassembler(), (uint8_t *)address,
                                                    available_bytes, 0, buffer, sizeof buffer);
    char *text = g_strstrip(buffer);
    const size_t text_bytes = strlen(text) + 1;
    struct instruction *instruction = g_malloc0(sizeof *instruction + text_bytes);
    instruction->size_bytes = size_bytes;
    memcpy(instruction->text, text, text_bytes);

    char *second = strstr(text, " :: ");
    if (second)
        *second = '\0';
    if (!size_bytes || !decode_statement(text, instruction) ||
        (second && !decode_statement(second + strlen(" :: "), instruction)))
        instruction->execute = refuse;
    return instruction;
}

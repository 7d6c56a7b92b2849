#include "invariants.h"

#include "compiler/front/ptx/module.h"

#include <assert.h>
#include <string.h>

static void check_statement(const struct ptx_statement *statement)
{
    const struct ptx_opcode *opcode = statement->opcode;
    const struct ptx_operand *operands = statement->operands;
    assert(!statement->guard.symbol || statement->guard.symbol->type == PTX_PRED);
    if (!opcode || opcode->rule == PTX_BRA) {
        assert(operands[0].symbol->space == PTX_SPACE_LABEL);
    } else if (opcode->rule != PTX_CALL) {
        assert(statement->operand_count <= PTX_MAX_VALUES);
        for (unsigned i = 0; i < statement->result_count; i++)
            assert(!operands[i].symbol || operands[i].symbol->space == PTX_SPACE_REGISTER);
    }
}

static void check_global(const struct ptx_symbol *symbol)
{
    const GPtrArray *statements = symbol->function ? symbol->function->statements : NULL;
    for (guint i = 0; statements && i < statements->len; i++)
        check_statement(statements->pdata[i]);
    assert(!symbol->value || symbol->value->bytes->len <= symbol->size_bytes);
    for (guint i = 0; i < symbol->uses->len; i++) {
        const struct ptx_symbol *used = symbol->uses->pdata[i];
        assert(used->is_defined || used->space == PTX_SPACE_SHARED ||
               used->function->builtin_parameters);
    }
}

unsigned line_of_error(const char *text, size_t size_bytes)
{
    struct ptx_error error;
    g_autoptr(ptx_module) module = wc_ptx_parse(text, size_bytes, &error);
    for (guint i = 0; module && i < module->globals->len; i++)
        check_global(module->globals->pdata[i]);
    if (module)
        return 0;
    unsigned lines = 1;
    for (size_t i = 0; i < size_bytes; i++)
        lines += text[i] == '\n';
    assert(strlen(error.message) && error.position.line >= 1 && error.position.line <= lines);
    return error.position.line;
}

/* One function's statements. Each register is a local variable, until LLVM promotes it. */
#include "compiler/front/ptx/translate.h"
#include "compiler/front/ptx/units.h"
#include "compiler/ir/idioms.h"
#include "compiler/ir/vocabulary.h"

struct body {
    struct ptx_translator *translator;
    const struct ptx_function *source;
    LLVMValueRef function;
    LLVMBuilderRef builder, prologue;
    GHashTable *homes; /* symbol -> its storage, or a label's block */
    GHashTable *roots; /* symbol -> its generic address */
    LLVMValueRef carry, some_local;
    LLVMValueRef variables; /* holds the head of the list that isspacep searches */
};

LLVMTypeRef wc_ptx_function_type(unsigned parameter_count)
{
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, parameter_count + 1);
    for (unsigned i = 0; i <= parameter_count; i++)
        types[i] = wc_pointer_type();
    return LLVMFunctionType(wc_int_type(1), types, parameter_count + 1, false);
}

static LLVMTypeRef integer_of(enum ptx_type type)
{
    return wc_int_type(ptx_bits(type));
}

static LLVMValueRef resize(const struct body *b, LLVMValueRef value, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(b->builder, value, wc_int_type(bits), is_signed, "");
}

static LLVMValueRef add_local(const struct body *b, LLVMTypeRef type, unsigned alignment)
{
    return wc_build_alloca(b->prologue, type, alignment);
}

/* Until it is written it holds some value, the same at each read, which `undef` would not. */
static LLVMValueRef add_register(const struct body *b, LLVMTypeRef type, unsigned alignment)
{
    LLVMValueRef home = add_local(b, type, alignment);
    wc_build_store(b->prologue, LLVMBuildFreeze(b->prologue, LLVMGetPoison(type), ""), home,
                   alignment);
    return home;
}

static LLVMValueRef home_of(struct body *b, struct ptx_symbol *symbol)
{
    if (symbol->space == PTX_SPACE_SHARED && !symbol->is_defined)
        return wc_build_named_call(b->prologue, wc_op_name(WC_OP_DYNAMIC_SHARED), wc_pointer_type(),
                                   NULL, 0);
    if (symbol->is_managed) {
        g_autofree char *name = g_strconcat(symbol->name, PTX_MANAGED_POINTER_SUFFIX, NULL);
        return LLVMBuildLoad2(b->prologue, wc_pointer_type(),
                              LLVMGetNamedGlobal(b->translator->module, name), "");
    }
    LLVMValueRef home =
        g_hash_table_lookup(symbol->uses ? b->translator->globals : b->homes, symbol);
    if (home)
        return home;
    home = symbol->space == PTX_SPACE_REGISTER
               ? add_register(b, integer_of(symbol->type), symbol->alignment)
               : add_local(b, wc_bytes_type(symbol->size_bytes), symbol->alignment);
    g_hash_table_insert(b->homes, symbol, home);
    if (symbol->space == PTX_SPACE_LOCAL)
        b->some_local = home;
    return home;
}

static LLVMBasicBlockRef block_of(struct body *b, struct ptx_symbol *label)
{
    if (!g_hash_table_contains(b->homes, label))
        g_hash_table_insert(b->homes, label, wc_add_block(b->function, ""));
    return g_hash_table_lookup(b->homes, label);
}

/* Blocks keep the text's order. */
static void move_to(struct body *b, LLVMBasicBlockRef block)
{
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(b->builder));
    LLVMPositionBuilderAtEnd(b->builder, block);
}

static void fall_into(struct body *b, LLVMBasicBlockRef block)
{
    if (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b->builder)))
        LLVMBuildBr(b->builder, block);
    move_to(b, block);
}

/* Addresses */

static void list_variable(struct body *b, struct ptx_symbol *symbol, enum ptx_flag space)
{
    LLVMValueRef entry = add_local(b, wc_bytes_type(PTX_LISTED_VARIABLE_BYTES), sizeof(uint64_t));
    wc_build_named_call(b->prologue, PTX_LIBRARY_PREFIX "list_variable", wc_void_type(),
                        WC_VALUES(b->variables, entry, home_of(b, symbol),
                                  wc_int(64, symbol->size_bytes), wc_int(32, space)));
}

static LLVMValueRef read_variable_list(const struct body *b)
{
    return LLVMBuildLoad2(b->builder, wc_pointer_type(), b->variables, "");
}

static LLVMValueRef generic_address(struct body *b, struct ptx_symbol *symbol)
{
    if (g_hash_table_contains(b->roots, symbol))
        return g_hash_table_lookup(b->roots, symbol);
    LLVMValueRef root = wc_ptx_build_root(b->prologue, home_of(b, symbol));
    g_hash_table_insert(b->roots, symbol, root);
    if (b->translator->asks_spaces && symbol->is_address_taken &&
        (symbol->space == PTX_SPACE_LOCAL ||
         (symbol->space == PTX_SPACE_PARAM && !b->source->is_kernel)))
        list_variable(b, symbol, PTX_FLAG_LOCAL);
    return root;
}

static LLVMValueRef convert(const struct body *b, const char *name, LLVMValueRef *arguments,
                            size_t count)
{
    LLVMValueRef call = wc_build_named_call(b->builder, name, wc_int_type(64), arguments, count);
    if (!wc_touches_no_memory(wc_callee(call)))
        wc_mark_pure(wc_callee(call));
    return call;
}

static LLVMValueRef convert_shared(const struct body *b, const char *name, LLVMValueRef address)
{
    return convert(b, name, WC_VALUES(address, wc_int(64, b->translator->first_shared_address)));
}

/* Local and constant addresses are generic ones, of which only the lower 32 bits count. */
static LLVMValueRef to_generic(struct body *b, LLVMValueRef address,
                               const struct ptx_modifiers *how)
{
    address = resize(b, address, 64, false);
    if (PTX_HAS(*how, SHARED))
        return convert_shared(b, PTX_FROM_SHARED, address);
    if (PTX_HAS(*how, CONST))
        return convert(b, PTX_CONVERSION_PREFIX "from_const", WC_VALUES(address));
    if (!PTX_HAS(*how, LOCAL))
        return address;
    if (!b->some_local)
        b->some_local = add_local(b, wc_int_type(8), 1);
    /* The checker keeps a variable's number in the upper bits. */
    return convert(b,
                   b->translator->lines ? PTX_CONVERSION_PREFIX "from_checked_local"
                                        : PTX_CONVERSION_PREFIX "from_local",
                   WC_VALUES(address, b->some_local));
}

/* Operands */

static LLVMValueRef read_special(const struct body *b, const struct ptx_symbol *symbol)
{
    g_autofree char *name = g_strconcat(PTX_LIBRARY_PREFIX "%", symbol->library_name, NULL);
    return wc_build_named_call(b->builder, name, integer_of(symbol->type), NULL, 0);
}

static LLVMValueRef read_register(struct body *b, struct ptx_symbol *symbol)
{
    return LLVMBuildLoad2(b->builder, integer_of(symbol->type), home_of(b, symbol), "");
}

static LLVMValueRef add_offset(struct body *b, LLVMValueRef base, struct ptx_operand operand)
{
    if (operand.index) {
        LLVMValueRef index = resize(b, read_register(b, operand.index), 64, true);
        LLVMValueRef step_bytes = wc_int(64, ptx_bits(operand.symbol->type) / 8);
        base = LLVMBuildAdd(b->builder, base, LLVMBuildMul(b->builder, index, step_bytes, ""), "");
    }
    LLVMValueRef number =
        resize(b, wc_int(64, operand.number), wc_int_bits(LLVMTypeOf(base)), false);
    return operand.number ? LLVMBuildAdd(b->builder, base, number, "") : base;
}

static LLVMValueRef read_symbol(struct body *b, struct ptx_operand operand)
{
    struct ptx_symbol *symbol = operand.symbol;
    if (symbol->space == PTX_SPACE_SPECIAL)
        return read_special(b, symbol);
    if (symbol->space == PTX_SPACE_REGISTER)
        return add_offset(b, read_register(b, symbol), operand);
    LLVMValueRef address = add_offset(b, generic_address(b, symbol), operand);
    return symbol->space == PTX_SPACE_SHARED ? convert_shared(b, PTX_TO_SHARED, address) : address;
}

static LLVMValueRef read_value(struct body *b, struct ptx_operand operand, unsigned bits)
{
    LLVMValueRef value = operand.symbol ? read_symbol(b, operand) : wc_int(64, operand.number);
    value = resize(b, value, bits, false);
    return operand.is_negated ? LLVMBuildNot(b->builder, value, "") : value;
}

static LLVMValueRef read_address(struct body *b, struct ptx_operand operand,
                                 const struct ptx_modifiers *how)
{
    LLVMValueRef base = !operand.symbol ? wc_int(64, 0)
                        : operand.symbol->space == PTX_SPACE_REGISTER
                            ? read_register(b, operand.symbol)
                            : generic_address(b, operand.symbol);
    if (PTX_HAS(*how, SHARED) || PTX_HAS(*how, LOCAL) || PTX_HAS(*how, CONST))
        operand.number = (int32_t)operand.number;
    bool is_generic = operand.symbol && operand.symbol->space != PTX_SPACE_REGISTER;
    return add_offset(b, is_generic ? base : to_generic(b, base, how), operand);
}

static void write_value(struct body *b, struct ptx_operand operand, LLVMValueRef value,
                        bool is_signed)
{
    if (operand.symbol)
        LLVMBuildStore(b->builder, resize(b, value, ptx_bits(operand.symbol->type), is_signed),
                       home_of(b, operand.symbol));
}

/* Instructions */

static LLVMValueRef read_source(struct body *b, const struct ptx_opcode *opcode,
                                const struct ptx_slot *slot, struct ptx_operand operand)
{
    /* cp.async names two state spaces, and its second address is global. */
    static const struct ptx_modifiers generic;
    if (slot->kind == PTX_SLOT_ADDRESS)
        return read_address(b, operand,
                            slot > opcode->slots && slot[-1].kind == PTX_SLOT_ADDRESS
                                ? &generic
                                : &opcode->modifiers);
    if (slot->kind == PTX_SLOT_CARRY)
        return LLVMBuildLoad2(b->builder, wc_int_type(1), b->carry, "");
    if (slot->kind == PTX_SLOT_VARIABLE_LIST)
        return LLVMBuildPtrToInt(b->builder, read_variable_list(b), wc_int_type(64), "");
    if (slot->kind == PTX_SLOT_SIZE_OR_PREDICATE && operand.symbol &&
        operand.symbol->type == PTX_PRED)
        return LLVMBuildSelect(b->builder, read_value(b, operand, 1), wc_int(32, 0),
                               wc_int(32, PTX_ABSENT), "");
    return read_value(b, operand, ptx_bits(slot->type));
}

static void translate_library_call(struct body *b, const struct ptx_statement *statement)
{
    const struct ptx_opcode *opcode = statement->opcode;
    const struct ptx_slot *slots[PTX_MAX_VALUES] = {0};
    LLVMValueRef sources[PTX_MAX_VALUES];
    unsigned count = 0, first_source = statement->result_count;
    for (const struct ptx_slot *slot = opcode->slots; slot < opcode->slots + opcode->slot_count;
         slot++)
        for (unsigned i = 0; i < MAX(slot->length, 1); i++, count++) {
            slots[count] = slot;
            if (!slot->is_result)
                sources[count] = read_source(b, opcode, slot, statement->operands[count]);
        }
    LLVMValueRef results = wc_ptx_build_opcode(b->builder, b->translator->opcodes, opcode,
                                               sources + first_source, count - first_source);
    for (unsigned i = 0; i < MIN(count, first_source); i++) {
        LLVMValueRef value = LLVMBuildExtractValue(b->builder, results, i, "");
        if (slots[i]->kind == PTX_SLOT_CARRY)
            LLVMBuildStore(b->builder, value, b->carry);
        else
            write_value(b, statement->operands[i], value, ptx_is_signed(slots[i]->type));
    }
}

static void translate_move(struct body *b, const struct ptx_statement *statement)
{
    unsigned bits = ptx_bits(statement->opcode->modifiers.types[0]);
    unsigned results = statement->result_count, sources = statement->operand_count - results;
    LLVMValueRef whole = NULL;
    for (unsigned i = 0; i < sources; i++) {
        LLVMValueRef part = read_value(b, statement->operands[results + i], bits / sources);
        part = resize(b, part, bits, false);
        whole = i ? LLVMBuildOr(
                        b->builder, whole,
                        LLVMBuildShl(b->builder, part, wc_int(bits, i * bits / sources), ""), "")
                  : part;
    }
    for (unsigned i = 0; i < results; i++)
        write_value(b, statement->operands[i],
                    i ? LLVMBuildLShr(b->builder, whole, wc_int(bits, i * bits / results), "")
                      : whole,
                    false);
}

static void translate_cvta(struct body *b, const struct ptx_statement *statement)
{
    const struct ptx_modifiers *how = &statement->opcode->modifiers;
    LLVMValueRef address = read_value(b, statement->operands[1], 64);
    write_value(b, statement->operands[0],
                !PTX_HAS(*how, TO)      ? to_generic(b, address, how)
                : PTX_HAS(*how, SHARED) ? convert_shared(b, PTX_TO_SHARED, address)
                                        : address,
                false);
}

/* Arguments and results travel in memory. These copy a register, or a vector of them. */

static bool is_in_registers(const struct ptx_symbol *symbol)
{
    return symbol && (symbol->space == PTX_SPACE_REGISTER || symbol->space == PTX_SPACE_VECTOR);
}

/* A vector that nothing names has no elements. */
static struct ptx_symbol *register_at(struct ptx_symbol *symbol, unsigned index)
{
    if (symbol->space == PTX_SPACE_REGISTER)
        return index ? NULL : symbol;
    return symbol->elements && index < symbol->vector_length ? &symbol->elements[index] : NULL;
}

static void store_registers(struct body *b, struct ptx_symbol *symbol, LLVMValueRef to)
{
    struct ptx_symbol *each;
    for (unsigned i = 0; (each = register_at(symbol, i)); i++)
        wc_build_store(b->builder, read_register(b, each),
                       wc_build_offset(b->builder, to, i * each->size_bytes), 1);
}

static void load_registers(struct body *b, struct ptx_symbol *symbol, LLVMValueRef from)
{
    struct ptx_symbol *each;
    for (unsigned i = 0; (each = register_at(symbol, i)); i++) {
        LLVMValueRef place = wc_build_offset(b->builder, from, i * each->size_bytes);
        LLVMBuildStore(b->builder, wc_build_load(b->builder, integer_of(each->type), place, 1),
                       home_of(b, each));
    }
}

static void build_return(struct body *b, bool exits)
{
    if (b->source->is_kernel) {
        LLVMBuildRetVoid(b->builder);
        return;
    }
    for (unsigned i = 0; i < b->source->result_count; i++) {
        struct ptx_symbol *result = b->source->parameters->pdata[i];
        if (is_in_registers(result))
            store_registers(b, result, LLVMGetParam(b->function, i));
    }
    LLVMBuildRet(b->builder, wc_int(1, exits));
}

/* A register or a constant travels in a copy. */
static LLVMValueRef pass_argument(struct body *b, struct ptx_operand operand)
{
    if (operand.symbol && operand.symbol->space == PTX_SPACE_PARAM)
        return home_of(b, operand.symbol);
    uint64_t size_bytes = operand.symbol ? operand.symbol->size_bytes : sizeof operand.number;
    LLVMValueRef copy = add_local(b, wc_bytes_type(size_bytes), sizeof(uint64_t));
    if (operand.symbol)
        store_registers(b, operand.symbol, copy);
    else
        LLVMBuildStore(b->builder, wc_int(64, operand.number), copy);
    return copy;
}

static void translate_call(struct body *b, const struct ptx_statement *statement)
{
    const struct ptx_operand *callee = statement->operands, *operands = callee + 1;
    unsigned count = statement->operand_count - 1;
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = pass_argument(b, operands[i]);
    arguments[count] = read_variable_list(b);
    LLVMValueRef target =
        callee->symbol->space == PTX_SPACE_FUNCTION
            ? home_of(b, callee->symbol)
            : LLVMBuildIntToPtr(b->builder, read_symbol(b, *callee), wc_pointer_type(), "");
    LLVMValueRef exits =
        LLVMBuildCall2(b->builder, wc_ptx_function_type(count), target, arguments, count + 1, "");
    LLVMBasicBlockRef leave = wc_add_block(b->function, ""), next = wc_add_block(b->function, "");
    LLVMBuildCondBr(b->builder, exits, leave, next);
    move_to(b, leave);
    build_return(b, true);
    move_to(b, next);
    for (unsigned i = 0; i < MIN(count, statement->result_count); i++)
        if (is_in_registers(operands[i].symbol))
            load_registers(b, operands[i].symbol, arguments[i]);
}

static void translate_indexed_branch(struct body *b, const struct ptx_statement *statement)
{
    const GPtrArray *targets = statement->operands[1].symbol->targets;
    const struct ptx_operand *last = targets->pdata[targets->len - 1];
    LLVMValueRef choice = LLVMBuildSwitch(b->builder, read_value(b, statement->operands[0], 32),
                                          block_of(b, last->symbol), targets->len);
    WC_EACH_ITEM(struct ptx_operand *, target, targets)
        LLVMAddCase(choice, wc_int(32, target_index), block_of(b, target->symbol));
}

static void translate_instruction(struct body *b, const struct ptx_statement *statement)
{
    switch (statement->opcode->rule) {
    case PTX_LIBRARY:
        translate_library_call(b, statement);
        break;
    case PTX_MOV:
        translate_move(b, statement);
        break;
    case PTX_CVTA:
        translate_cvta(b, statement);
        break;
    case PTX_BRA:
        LLVMBuildBr(b->builder, block_of(b, statement->operands[0].symbol));
        break;
    case PTX_BRX:
        translate_indexed_branch(b, statement);
        break;
    case PTX_CALL:
        translate_call(b, statement);
        break;
    case PTX_RET:
    case PTX_EXIT:
        build_return(b, statement->opcode->rule == PTX_EXIT);
        break;
    }
}

static void translate_statement(struct body *b, const struct ptx_statement *statement)
{
    if (!statement->opcode) {
        fall_into(b, block_of(b, statement->operands[0].symbol));
        return;
    }
    if (LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b->builder)))
        move_to(b, wc_add_block(b->function, ""));
    wc_ptx_set_line(b->translator->lines, b->builder, statement->line);
    if (!statement->guard.symbol) {
        translate_instruction(b, statement);
        return;
    }
    LLVMBasicBlockRef guarded = wc_add_block(b->function, ""), next = wc_add_block(b->function, "");
    LLVMBuildCondBr(b->builder, read_value(b, statement->guard, 1), guarded, next);
    move_to(b, guarded);
    translate_instruction(b, statement);
    fall_into(b, next);
}

static void take_parameters(struct body *b)
{
    WC_EACH_ITEM(struct ptx_symbol *, parameter, b->source->parameters) {
        LLVMValueRef value = LLVMGetParam(b->function, parameter_index);
        wc_rename(value, "%s", parameter->name);
        if (is_in_registers(parameter)) {
            load_registers(b, parameter, value);
        } else if (wc_int_bits(LLVMTypeOf(value))) {
            wc_build_store(b->builder, value, home_of(b, parameter), parameter->alignment);
            wc_set_metadata(home_of(b, parameter), PTX_PARAMETER_COPY, NULL, 0);
        } else {
            g_hash_table_insert(b->homes, parameter, value);
        }
    }
}

static void start_kernel(struct body *b, struct ptx_symbol *kernel)
{
    /* An opcode, since only those share the library's variables. */
    static const struct ptx_opcode start_counting = {.text = "start", .function = "start_counting"};
    bool counts_arrivals = false;
    g_autoptr(GPtrArray) reached = wc_ptx_reach(&kernel, 1);
    WC_EACH_ITEM(struct ptx_symbol *, symbol, reached) {
        counts_arrivals |= symbol->function && symbol->function->counts_arrivals;
        if (b->translator->asks_spaces && symbol->space == PTX_SPACE_CONST)
            list_variable(b, symbol, PTX_FLAG_CONST);
    }
    if (counts_arrivals)
        wc_ptx_build_opcode(b->builder, b->translator->opcodes, &start_counting, NULL, 0);
}

void wc_ptx_translate_body(struct ptx_translator *translator, struct ptx_symbol *symbol)
{
    LLVMValueRef function = g_hash_table_lookup(translator->globals, symbol);
    LLVMBasicBlockRef entry = wc_add_block(function, ""), start = wc_add_block(function, "");
    g_auto(LLVMBuilderRef) prologue = wc_builder_at_end(entry);
    g_auto(LLVMBuilderRef) builder = wc_builder_at_end(start);
    LLVMPositionBuilderBefore(prologue, LLVMBuildBr(prologue, start));
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
    struct body b = {translator, symbol->function, function, builder, prologue,
                     homes,      .roots = roots};
    wc_ptx_set_line(translator->lines, prologue, (struct ptx_line){.own = symbol->position.line});
    wc_ptx_set_line(translator->lines, builder, (struct ptx_line){.own = symbol->position.line});
    /* An access at address 0 is a fault to report, not a path that cannot be taken. */
    wc_add_attribute(function, WC_FUNCTION_INDEX, "null_pointer_is_valid", 0);
    b.carry = add_register(&b, wc_int_type(1), 1);
    b.variables = add_local(&b, wc_pointer_type(), sizeof(uint64_t));
    LLVMBuildStore(prologue,
                   b.source->is_kernel ? LLVMConstNull(wc_pointer_type())
                                       : LLVMGetLastParam(function),
                   b.variables);
    if (b.source->is_kernel)
        start_kernel(&b, symbol);
    take_parameters(&b);
    WC_EACH_ITEM(struct ptx_statement *, statement, b.source->statements)
        translate_statement(&b, statement);
    if (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(builder)))
        build_return(&b, false);
}

#include "bytecode/disassembler.h"

#include <stdio.h>

enum { NUMBER_WIDTH = 6, INDENT = 2 };

typedef struct {
    text *out;
    const bc_module *module;
    const bc_function *function;
    bc_listing listing;
    uint32_t depth; /* of loops */
} disassembler;

static void write_register(disassembler *self, uint32_t index) {
    text_add(self->out, kind_word(bc_register_kind(self->module, self->function, index)));
    text_add_number(self->out, index);
}

static void write_constant(disassembler *self, uint32_t index) {
    const bc_constant *constant = &self->module->constants.items[index];
    const char *spelling = bc_constant_text(self->module, index);
    if (constant->kind == KIND_NAME)
        text_add_quoted(self->out, spelling, constant->text_size);
    else
        text_add_bytes(self->out, spelling, constant->text_size);
}

static void write_field(disassembler *self, field_role role, uint32_t word) {
    if (role == FIELD_IN)
        write_register(self, word);
    else if (role == FIELD_CONSTANT || role == FIELD_NATIVE)
        write_constant(self, word);
    else if (role == FIELD_RULE)
        write_constant(self, self->module->rules.items[word].name);
    else if (role == FIELD_FUNCTION)
        write_constant(self, self->module->functions.items[word].procedure_name - 1);
    else
        text_add_format(self->out, role == FIELD_TARGET ? "@%u" : "%u", word);
}

static void start_line(disassembler *self, const char *number, uint32_t more_depth) {
    text_add_format(self->out, "%*s%*s", NUMBER_WIDTH, number,
                    (int)(1 + self->depth + more_depth) * INDENT, "");
}

/* Lists go in parentheses, but a switch's cases get a line each. */
static void write_list(disassembler *self, const field_spec *list, const uint32_t *words) {
    bool is_cases = list->role == FIELD_PAIRS && list[2].role == FIELD_TARGET;
    text_add(self->out, is_cases ? "" : "(");
    for (size_t i = 0; i < words[0]; i++) {
        const uint32_t *item = words + 1 + i * list_width(list);
        text_add(self->out, is_cases ? "\n" : i ? ", " : "");
        if (is_cases)
            start_line(self, "", 2);
        write_field(self, list[1].role, item[0]);
        if (list->role == FIELD_PAIRS) {
            text_add(self->out, ": ");
            write_field(self, list[2].role, item[1]);
        }
    }
    text_add(self->out, is_cases ? "" : ")");
}

static void write_outputs(disassembler *self, const uint32_t *words) {
    const char *separator = "";
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role != FIELD_OUT)
            continue;
        text_add(self->out, separator);
        write_register(self, words[cursor.at]);
        separator = ", ";
    }
    text_add(self->out, *separator ? " = " : "");
}

static void write_inputs(disassembler *self, const uint32_t *words) {
    const char *separator = " ";
    FOR_EACH_FIELD (cursor, words) {
        const field_spec *spec = cursor.spec;
        bool is_list = spec->role >= FIELD_LIST;
        if (cursor.list || spec[is_list].role == FIELD_OUT)
            continue;
        if (spec->role == FIELD_TARGET && words[0] != BC_JUMP)
            separator = " else ";
        else if (spec->role == FIELD_PAIRS && spec[2].role == FIELD_TARGET)
            separator = "";
        text_add(self->out, separator);
        if (is_list)
            write_list(self, spec, words + cursor.at);
        else
            write_field(self, spec->role, words[cursor.at]);
        separator = ", ";
    }
}

static void write_function(disassembler *self, uint32_t function) {
    self->function = &self->module->functions.items[function];
    if (!bc_decode(self->out->job, self->module, self->function, &self->listing))
        return;
    text_add_char(self->out, '(');
    for (uint32_t i = 0; i < self->function->parameter_count; i++) {
        text_add(self->out, i ? ", " : "");
        write_register(self, i);
    }
    text_add_format(self->out, "): %u bytes\n", self->function->code_size);
    for (uint32_t index = 0; index < self->listing.starts.count; index++) {
        const uint32_t *words = bc_instruction(&self->listing, index);
        char number[16];
        snprintf(number, sizeof number, "%u", index);
        start_line(self, number, 0);
        write_outputs(self, words);
        text_add(self->out, bc_opcodes[words[0]].mnemonic);
        write_inputs(self, words);
        text_add_char(self->out, '\n');
        self->depth += opcode_is(words[0], BC_OPENS_LOOP);
        self->depth -= opcode_is(words[0], BC_CLOSES_LOOP);
    }
}

void bc_disassemble(text *out, const bc_module *module) {
    disassembler self = {.out = out, .module = module};
    text_add_format(out, "; %u rule%s, %u constant%s, %u bytes of code\n\nmatcher",
                    module->rules.count, PLURAL(module->rules.count), module->constants.count,
                    PLURAL(module->constants.count), module->code.count);
    write_function(&self, module->matcher);
    for (uint32_t i = 0; i < module->rules.count; i++) {
        text_add(out, "\nrewriter ");
        write_constant(&self, module->rules.items[i].name);
        write_function(&self, module->rules.items[i].rewriter);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (!module->functions.items[i].procedure_name)
            continue;
        text_add(out, "\nprocedure ");
        write_field(&self, FIELD_FUNCTION, i);
        write_function(&self, i);
    }
    bc_listing_free(out->job, &self.listing);
}

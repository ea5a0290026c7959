#include "bytecode/disassembler.h"

enum {
    NUMBER_WIDTH = 6,
    INDENT = 2,
    SOURCE_COLUMN = 68,
    SOURCE_WIDTH = 100,
    LONGEST_CONSTANT = 256
};

/* Where words are spelt. */
typedef struct {
    text *out;
    const bc_module *module;
    const bc_function *function;
} speller;

typedef struct {
    text *out;
    text line;
    speller speller; /* into `line` */
    bc_listing listing;
    uint32_t depth; /* of loops */
    pdlvm_place shown;
} disassembler;

static void write_register(const speller *self, uint32_t index) {
    text_add(self->out, kind_word(bc_register_kind(self->module, self->function, index)));
    text_add_number(self->out, index);
}

static void write_constant(const speller *self, uint32_t index) {
    const bc_constant *constant = &self->module->constants.items[index];
    const char *spelling = bc_constant_text(self->module, index);
    /* A constant is spelt at each use, so a long one would multiply the listing's size. */
    uint32_t size = constant->text_size < LONGEST_CONSTANT ? constant->text_size : LONGEST_CONSTANT;
    while (size && size < constant->text_size && (spelling[size] & 0xC0) == 0x80)
        size--;
    if (constant->kind == KIND_NAME)
        text_add_quoted(self->out, spelling, size);
    else
        text_add_bytes(self->out, spelling, size);
    if (size < constant->text_size)
        text_add_format(self->out, "...(constant %u, %u bytes)", index, constant->text_size);
}

static void write_field(const speller *self, field_role role, uint32_t word) {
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

static void write_list(const speller *self, const field_spec *list, const uint32_t *words) {
    text_add_char(self->out, '(');
    for (size_t i = 0; i < words[0]; i++) {
        const uint32_t *item = words + 1 + i * list_width(list);
        text_add(self->out, i ? ", " : "");
        write_field(self, list[1].role, item[0]);
        if (list->role == FIELD_PAIRS) {
            text_add(self->out, ": ");
            write_field(self, list[2].role, item[1]);
        }
    }
    text_add_char(self->out, ')');
}

static void write_outputs(const speller *self, const uint32_t *words) {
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

static void write_inputs(const speller *self, const uint32_t *words) {
    const char *separator = " ";
    FOR_EACH_FIELD (cursor, words) {
        const field_spec *spec = cursor.spec;
        bool is_list = spec->role >= FIELD_LIST;
        if (spec->role == FIELD_TARGET)
            break;
        if (cursor.list || spec[is_list].role == FIELD_OUT)
            continue;
        text_add(self->out, separator);
        if (is_list)
            write_list(self, spec, words + cursor.at);
        else
            write_field(self, spec->role, words[cursor.at]);
        separator = ", ";
    }
}

void bc_spell_instruction(text *out, const bc_module *module, const bc_function *function,
                          const uint32_t *words) {
    speller self = {out, module, function};
    write_outputs(&self, words);
    text_add(out, bc_opcodes[words[0]].mnemonic);
    write_inputs(&self, words);
}

void bc_spell_case(text *out, const bc_module *module, const bc_branch *branch, uint32_t index) {
    uint32_t key = bc_case_key(branch, index);
    if (branch->key_role == FIELD_CONSTANT)
        write_constant(&(speller){out, module, NULL}, key);
    else
        text_add_number(out, key);
}

/* A line of source is shown where it starts to apply, and a file's name where that does. */
static void add_source(disassembler *self, pdlvm_place place) {
    text *line = &self->line;
    if (!place.file || (place.file == self->shown.file && place.line == self->shown.line))
        return;
    text_add_format(line, "%*s; ", line->size < SOURCE_COLUMN ? SOURCE_COLUMN - (int)line->size : 1,
                    "");
    if (place.file != self->shown.file) {
        text_add_excerpt(line, place.file, strlen(place.file), SIZE_MAX);
        text_add_char(line, ':');
    }
    text_add_format(line, "%u: ", place.line);
    text_add_excerpt(line, place.line_text, place.line_size, SOURCE_WIDTH);
    self->shown = place;
}

static void end_line(disassembler *self) {
    text_add_char(&self->line, '\n');
    text_add_bytes(self->out, text_string(&self->line),
                   job_ok(self->out->job) ? self->line.size : 0);
    self->line.size = 0;
}

static const char *word_for_target(uint32_t opcode) {
    return opcode == BC_JUMP ? "" : opcode == BC_SELECT ? " always" : " else";
}

static void write_instruction(disassembler *self, uint32_t index) {
    const bc_module *module = self->speller.module;
    const bc_function *function = self->speller.function;
    const uint32_t *words = bc_instruction(&self->listing, index);
    bc_branch branch = bc_branch_of(words);
    int indent = (int)(1 + self->depth) * INDENT;
    text_add_format(&self->line, "%*u%*s", NUMBER_WIDTH, index, indent, "");
    bc_spell_instruction(&self->line, module, function, words);
    if (branch.target)
        text_add_format(&self->line, "%s @%u", word_for_target(words[0]), branch.target);
    if (words[0] != BC_FINALIZE && words[0] != BC_JUMP && words[0] != BC_SELECT)
        add_source(self, bc_place(module, bc_origin_of(module, function, index)));
    end_line(self);
    for (uint32_t i = 0; i < branch.case_count; i++) {
        text_add_format(&self->line, "%*s", NUMBER_WIDTH + indent + 2 * INDENT, "");
        bc_spell_case(&self->line, module, &branch, i);
        text_add_format(&self->line, ": @%u", bc_case_target(&branch, i));
        end_line(self);
    }
    self->depth += opcode_is(words[0], BC_OPENS_LOOP);
    self->depth -= opcode_is(words[0], BC_CLOSES_LOOP);
}

/* The line holds the function's name. */
static void write_function(disassembler *self, uint32_t index) {
    const bc_function *function = &self->speller.module->functions.items[index];
    self->speller.function = function;
    self->shown = NOWHERE;
    if (!bc_decode(self->out->job, self->speller.module, function, &self->listing))
        return;
    text_add_char(&self->line, '(');
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        text_add(&self->line, i ? ", " : "");
        write_register(&self->speller, i);
    }
    text_add_format(&self->line, "): %u bytes", function->code_size);
    end_line(self);
    for (uint32_t i = 0; i < self->listing.starts.count; i++)
        write_instruction(self, i);
}

static void write_phase_name(text *out, const bc_module *module, uint32_t phase) {
    if (module->phases.items[phase].name)
        write_constant(&(speller){out, module, NULL}, module->phases.items[phase].name - 1);
    else
        text_add_format(out, "#%u", phase);
}

static void write_schedule(disassembler *self) {
    const bc_module *module = self->speller.module;
    text_add(&self->line, "schedule:");
    for (uint32_t i = 0; i < module->schedule.count; i++) {
        uint32_t step = module->schedule.items[i];
        text_add(&self->line, step == STEP_REPEAT ? " repeat {" : step == STEP_END ? " }" : " ");
        if (step >= STEP_RUN)
            write_phase_name(&self->line, module, step - STEP_RUN);
    }
    end_line(self);
}

static void write_phase(disassembler *self, uint32_t index) {
    static const char *const drivers[] = {" greedy", " top_down", " single_walk", ""};
    static const char *const purposes[] = {[FOR_CONVERSION] = "  conversion ",
                                           [FOR_ILLEGAL_TYPE] = "  illegal type ",
                                           [FOR_ILLEGAL_OP] = "  illegal op "};
    const bc_module *module = self->speller.module;
    phase_settings settings = module->phases.items[index].settings;
    text_add(self->out, "\nphase ");
    write_phase_name(&self->line, module, index);
    text_add(&self->line, drivers[settings.driver]);
    for (uint32_t step = 1; step <= settings.clean_up; step *= 2)
        if (settings.clean_up & step)
            text_add_format(&self->line, " %s", pdlvm_clean_up_name(step));
    end_line(self);
    id_span procedures = bc_phase_procedures(module, index);
    for (uint32_t i = 0; i < procedures.count; i++) {
        text_add(&self->line, purposes[bc_purpose_of(module, procedures.items[i])]);
        write_field(&self->speller, FIELD_FUNCTION, procedures.items[i]);
        end_line(self);
    }
}

void bc_disassemble(text *out, const bc_module *module) {
    disassembler self = {.out = out, .line.job = out->job};
    self.speller = (speller){&self.line, module, NULL};
    text_add_format(out, "; %u rule%s, %u constant%s, %u bytes of code\n", module->rules.count,
                    PLURAL(module->rules.count), module->constants.count,
                    PLURAL(module->constants.count), module->code.count);
    for (uint32_t i = 0; i < module->parameters.count; i++) {
        const parameter *each = &module->parameters.items[i];
        text_add_format(&self.line, "parameter %s%s%s", each->name, each->value ? " = " : "",
                        each->value ? each->value : "");
        end_line(&self);
    }
    if (bc_has_phases(module))
        write_schedule(&self);
    for (uint32_t phase = 0; phase < module->phases.count; phase++) {
        if (bc_has_phases(module))
            write_phase(&self, phase);
        text_add(out, "\nmatcher");
        write_function(&self, module->matcher + phase);
    }
    for (uint32_t i = 0; i < module->rules.count; i++) {
        text_add(out, "\nrewriter ");
        write_constant(&self.speller, module->rules.items[i].name);
        write_function(&self, module->rules.items[i].rewriter);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (!module->functions.items[i].procedure_name)
            continue;
        text_add(out, module->functions.items[i].is_constraint ? "\nconstraint " : "\nprocedure ");
        write_field(&self.speller, FIELD_FUNCTION, i);
        write_function(&self, i);
    }
    bc_listing_free(out->job, &self.listing);
    text_finish(&self.line);
}

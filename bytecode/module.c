#include "bytecode/module.h"

#include "bytecode/image_places.h"

void bc_module_free(const job *job, bc_module *module) {
    if (module->image.text) {
        VEC_FREE(job, &module->sources);
        VEC_FREE(job, &module->definitions);
    } else {
        VEC_FREE(job, &module->code);
        VEC_FREE(job, &module->registers);
        VEC_FREE(job, &module->texts);
    }
    VEC_FREE(job, &module->origins);
    VEC_FREE(job, &module->functions);
    VEC_FREE(job, &module->guards);
    VEC_FREE(job, &module->phases);
    VEC_FREE(job, &module->phase_procedures);
    VEC_FREE(job, &module->schedule);
    VEC_FREE(job, &module->parameters);
    VEC_FREE(job, &module->rules);
    VEC_FREE(job, &module->constants);
    VEC_FREE(job, &module->defined_ops);
    image_places_close(job, module->places);
    source_free(job, &module->image);
}

void bc_listing_free(const job *job, bc_listing *listing) {
    VEC_FREE(job, &listing->words);
    VEC_FREE(job, &listing->starts);
}

uint32_t bc_source_of(const bc_module *module, origin origin) {
    if (module->image.text)
        image_place(module, origin.offset, &origin.file);
    return origin.file;
}

pdlvm_place bc_place(const bc_module *module, origin origin) {
    return module->image.text ? image_place(module, origin.offset, &origin.file)
                              : sources_place(&module->sources, origin);
}

static id_span part_of(const id_vec *all, uint32_t start, uint32_t end) {
    return start < end ? (id_span){all->items + start, end - start} : (id_span){0};
}

id_span bc_phase_guards(const bc_module *module, uint32_t phase) {
    const bc_phase *at = &module->phases.items[phase];
    return part_of(&module->guards, phase ? at[-1].guards_end : 0, at->guards_end);
}

id_span bc_phase_procedures(const bc_module *module, uint32_t phase) {
    const bc_phase *at = &module->phases.items[phase];
    return part_of(&module->phase_procedures, phase ? at[-1].procedures_end : 0,
                   at->procedures_end);
}

const char *bc_phase_name(const bc_module *module, uint32_t phase) {
    uint32_t name = module->phases.items[phase].name;
    return name ? bc_constant_text(module, name - 1) : "";
}

bool bc_has_phases(const bc_module *module) {
    return module->schedule.count > 1 || module->phases.items[0].name ||
           module->phase_procedures.count;
}

bc_purpose bc_purpose_of(const bc_module *module, uint32_t function) {
    const bc_function *callee = &module->functions.items[function];
    if (!callee->is_constraint || callee->parameter_count != 1 || callee->result_count > 1)
        return FOR_NOTHING;
    item_kind taken = bc_register_kind(module, callee, 0);
    if (!callee->result_count)
        return taken == PDLVM_KIND_TYPE ? FOR_ILLEGAL_TYPE
               : taken == PDLVM_KIND_OP ? FOR_ILLEGAL_OP
                                        : FOR_NOTHING;
    return taken == PDLVM_KIND_TYPE &&
                   bc_register_kind(module, callee, callee->register_count) == PDLVM_KIND_TYPES
               ? FOR_CONVERSION
               : FOR_NOTHING;
}

static inline bool encode_word(job *job, bc_module *module, uint32_t word) {
    if (!VEC_RESERVE(job, &module->code, LEB_LONGEST))
        return false;
    module->code.count += leb_write(module->code.items + module->code.count, word);
    return true;
}

bool bc_encode(job *job, bc_module *module, const uint32_t *words, uint32_t index, origin origin) {
    if (!VEC_PUSH(job, &module->origins, origin) || !encode_word(job, module, words[0]))
        return false;
    FOR_EACH_FIELD (cursor, words) {
        uint32_t skipped = cursor.spec->role == FIELD_TARGET ? index + 1 : 0;
        if (!encode_word(job, module, words[cursor.at] - skipped))
            return false;
    }
    return true;
}

/* Gives the instruction's size in words, or 0. */
static uint32_t decode_instruction(byte_reader *bytes, uint32_t *words, uint32_t index,
                                   uint32_t instruction_count) {
    if (!leb_read(bytes, words) || words[0] >= BC_OPCODE_LIMIT || !bc_opcodes[words[0]].mnemonic)
        return 0;
    field cursor = first_field(words);
    for (; cursor.spec->role; next_field(&cursor, words)) {
        uint32_t *word = &words[cursor.at];
        if (!leb_read(bytes, word))
            return 0;
        if (cursor.spec->role == FIELD_TARGET) {
            if (*word >= instruction_count - index - 1)
                return 0;
            *word += index + 1;
        }
    }
    return cursor.at;
}

bool bc_decode(job *job, const bc_module *module, const bc_function *function,
               bc_listing *listing) {
    listing->words.count = listing->starts.count = 0;
    if ((uint64_t)function->code_start + function->code_size > module->code.count ||
        function->instruction_count > function->code_size || !function->instruction_count)
        return BC_MALFORMED(job, "a function lies outside the code, or is empty");
    /* No word takes less than a byte. */
    if (!VEC_RESERVE(job, &listing->words, function->code_size) ||
        !VEC_RESERVE(job, &listing->starts, function->instruction_count))
        return false;
    byte_reader bytes = {module->code.items + function->code_start, NULL};
    bytes.end = bytes.at + function->code_size;
    for (uint32_t index = 0; index < function->instruction_count; index++) {
        uint32_t size = decode_instruction(&bytes, listing->words.items + listing->words.count,
                                           index, function->instruction_count);
        if (!size)
            return BC_MALFORMED(job, "instruction %u is unknown, cut short or jumps past the end",
                                index);
        listing->starts.items[listing->starts.count++] = listing->words.count;
        listing->words.count += size;
    }
    return bytes.at == bytes.end || BC_MALFORMED(job, "bytes follow a function's last instruction");
}

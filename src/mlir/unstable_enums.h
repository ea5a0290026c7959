/* Where releases of a dialect number an enum's cases differently, only the text's own MLIR knows
 * which word a number stands for. So a case is printed the way that the text wrote it. */
#ifndef PDLVM_MLIR_UNSTABLE_ENUMS_H
#define PDLVM_MLIR_UNSTABLE_ENUMS_H

#include "ir/definition.h"

enum { SPELLED_AS_WORD = 1, SPELLED_AS_NUMBER = 2 };

/* An enum goes by its first word. */
static inline uint64_t enum_case_key(const attribute_form *form, term_id value) {
    return map_key(form->cases.items[0], value);
}

static inline bool note_enum_spelling(job *job, pdlvm_ir *ir, const attribute_form *form,
                                      term_id value, bool is_word) {
    uint32_t *spellings = map_cell(job, &ir->observed.enum_spellings, enum_case_key(form, value));
    if (spellings)
        *spellings |= is_word ? SPELLED_AS_WORD : SPELLED_AS_NUMBER;
    return spellings != NULL;
}

static inline bool may_print_enum_word(const pdlvm_ir *ir, const attribute_form *form,
                                       term_id value) {
    for (uint32_t i = 0; i < form->stable_count && i < form->cases.count / 2; i++)
        if (form->cases.items[2 * i + 1] == value)
            return true;
    return !form->is_unstable || map_get(&ir_whole(ir)->observed.enum_spellings,
                                         enum_case_key(form, value)) == SPELLED_AS_WORD;
}

#endif

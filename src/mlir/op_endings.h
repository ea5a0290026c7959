/* Recognises the ending of an op in generic syntax: its attributes and its types.
 *
 * A module has few different endings, and each takes up the rest of its line. So the reader looks
 * that text up before it parses any of it. It is remembered only if parsing stops where it does. */
#ifndef PDLVM_MLIR_OP_ENDINGS_H
#define PDLVM_MLIR_OP_ENDINGS_H

#include "mlir/op_reader.h"

enum { KNOWN_ENDINGS = 1024, LONGEST_ENDING = 512, TYPES_PER_ENDING = 8 };

typedef struct known_ending {
    uint32_t hash, offset, size;
    uint32_t epoch; /* of the reader; 0 if this is empty */
    term_id properties, attributes;
    term_id name; /* of an op that has a definition, which then had a say in those two */
    uint16_t operand_count, result_count;
    term_id types[TYPES_PER_ENDING];
} known_ending;

typedef struct {
    slice text; /* empty if there is no guess */
    uint32_t hash;
    term_id name;
} ending_guess;

/* The end of the line, or the start of a simple location there. NULL if it opens a region. */
static inline const char *guess_end_of_op(const scanner *in) {
    size_t rest = in->source->size - scan_offset(in, in->at);
    const char *end = memchr(in->at, '\n', rest < LONGEST_ENDING ? rest : LONGEST_ENDING);
    if (UNLIKELY(!end || end == in->at))
        return NULL;
    const char *last = end - 1 - (end[-1] == '\r');
    if (LIKELY(*last != ')'))
        return *last == '{' ? NULL : end;
    while (last > in->at && *last != '(')
        last--;
    return last - in->at > 3 && memcmp(last - 3, "loc", 3) == 0 ? last - 3 : end;
}

static inline ending_guess guess_ending(const op_reader *reader, const op_state *state) {
    const char *start = reader->in->at, *end = reader->endings ? guess_end_of_op(reader->in) : NULL;
    size_t size = end ? (size_t)(end - start) : 0;
    term_id name = state->definition ? state->name : 0;
    return (ending_guess){{start, size}, hash_key_bytes(start, size, name), name};
}

/* NULL unless it is known. */
static inline const known_ending *recall_ending(const op_reader *reader, ending_guess guess) {
    if (!guess.text.size)
        return NULL;
    const known_ending *known = &reader->endings[guess.hash % KNOWN_ENDINGS];
    bool is_alike = (known->hash == guess.hash) & (known->size == guess.text.size) &
                    (known->name == guess.name) & (known->epoch == reader->terms.epoch);
    return is_alike && bytes_equal(reader->in->source->text + known->offset, guess.text.data,
                                   guess.text.size)
               ? known
               : NULL;
}

/* For an op that has just been read from the guess on. */
void remember_ending(op_reader *reader, const op_state *state, ending_guess guess);

#endif

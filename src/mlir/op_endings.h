/* Recognises the ending of an op in generic syntax: its attributes and its types.
 *
 * A module has few different endings, and each takes up the rest of its line, or all of that but a
 * location. So the reader looks that text up before it parses any of it. The text includes the line
 * break or the `loc(` that follows, since the same bytes may otherwise end within a token or a
 * comment. It is remembered only if parsing stopped just there. */
#ifndef PDLVM_MLIR_OP_ENDINGS_H
#define PDLVM_MLIR_OP_ENDINGS_H

#include "mlir/op_reader.h"

enum { LONGEST_ENDING = 512, TYPES_PER_ENDING = 8 };

typedef struct known_ending {
    uint32_t hash, offset, size;
    uint32_t epoch; /* of the reader; 0 if this is empty */
    term_id properties, attributes;
    term_id name; /* of an op that has a definition, which then had a say in those two */
    uint16_t operand_count, result_count;
    term_id types[TYPES_PER_ENDING];
} known_ending;

typedef struct {
    slice text;       /* empty if there is no guess */
    const char *rest; /* where reading goes on */
    uint32_t hash;
    term_id name;
} ending_guess;

/* Makes the reader's table, which is small for a short text. */
bool endings_open(op_reader *reader);

/* There is none for a line that is long, or that opens a region. */
static inline ending_guess guess_extent(const scanner *in) {
    enum { KEYWORD_SIZE = sizeof "loc" - 1 };
    const char *start = in->at;
    size_t left = in->source->size - scan_offset(in, start);
    const char *end = memchr(start, '\n', left < LONGEST_ENDING ? left : LONGEST_ENDING);
    const char *last = end && end != start ? end - 1 - (end[-1] == '\r') : NULL;
    if (UNLIKELY(!last || *last == '{'))
        return (ending_guess){{start, 0}, .rest = start};
    if (*last == ')') {
        while (last > start && *last != '(')
            last--;
        if (last - start > KEYWORD_SIZE && memcmp(last - KEYWORD_SIZE, "loc", KEYWORD_SIZE) == 0)
            return (ending_guess){{start, (size_t)(last + 1 - start)}, .rest = last - KEYWORD_SIZE};
    }
    return (ending_guess){{start, (size_t)(end + 1 - start)}, .rest = end + 1};
}

static inline ending_guess guess_ending(const op_reader *reader, const op_state *state) {
    ending_guess guess = guess_extent(reader->in);
    guess.name = state->definition ? state->name : 0;
    guess.hash = hash_key_bytes(guess.text.data, guess.text.size, guess.name);
    return guess;
}

/* NULL unless it is known. */
static inline const known_ending *recall_ending(const op_reader *reader, ending_guess guess) {
    const known_ending *known = &reader->endings[guess.hash & reader->ending_mask];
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

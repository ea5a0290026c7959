#include "mlir/op_endings.h"

void remember_ending(op_reader *reader, const op_state *state, ending_guess guess) {
    uint32_t operands = state->types.count, results = state->result_types.count;
    scanner after = *reader->in;
    scan_resume(&after, guess.text.data + guess.text.size);
    if (after.at != reader->in->at || state->regions.count || state->successors.count ||
        operands + results > TYPES_PER_ENDING)
        return;
    known_ending *known = &reader->endings[guess.hash % KNOWN_ENDINGS];
    *known = (known_ending){guess.hash,
                            scan_offset(reader->in, guess.text.data),
                            (uint32_t)guess.text.size,
                            reader->terms.epoch,
                            state->properties,
                            state->attributes,
                            guess.name,
                            (uint16_t)operands,
                            (uint16_t)results,
                            {0}};
    for (uint32_t i = 0; i < operands + results; i++)
        known->types[i] =
            i < operands ? state->types.items[i] : state->result_types.items[i - operands];
}

#include "mlir/op_endings.h"

bool endings_open(op_reader *reader) {
    enum { MOST_ENDINGS = 4096, TEXT_PER_ENDING = 64 };
    uint32_t count = 1;
    while (count < MOST_ENDINGS && count < reader->ir->source.size / TEXT_PER_ENDING)
        count *= 2;
    reader->ending_mask = count - 1;
    reader->endings = job_alloc_zeroed(reader->job, count, sizeof *reader->endings);
    return reader->endings != NULL;
}

void remember_ending(op_reader *reader, const op_state *state, ending_guess guess) {
    uint32_t operands = state->types.count, results = state->result_types.count;
    if (!guess.text.size || state->regions.count || state->successors.count ||
        operands + results > TYPES_PER_ENDING)
        return;
    scanner after = *reader->in;
    scan_resume(&after, guess.rest);
    if (after.at != reader->in->at)
        return;
    known_ending *known = &reader->endings[guess.hash & reader->ending_mask];
    *known = (known_ending){.hash = guess.hash,
                            .offset = scan_offset(reader->in, guess.text.data),
                            .size = (uint32_t)guess.text.size,
                            .epoch = reader->terms.epoch,
                            .properties = state->properties,
                            .attributes = state->attributes,
                            .name = guess.name,
                            .operand_count = (uint16_t)operands,
                            .result_count = (uint16_t)results};
    for (uint32_t i = 0; i < operands + results; i++)
        known->types[i] =
            i < operands ? state->types.items[i] : state->result_types.items[i - operands];
}

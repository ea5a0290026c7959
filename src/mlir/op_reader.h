/* Reads ops, blocks and regions. It recurses once for each level of regions, with small frames:
 * what is known of an op so far lies in an op_state on the heap. */
#ifndef PDLVM_MLIR_OP_READER_H
#define PDLVM_MLIR_OP_READER_H

#include "ir/definition.h"
#include "mlir/literals.h"
#include "mlir/scope.h"
#include "mlir/term_reader.h"

typedef struct {
    uint32_t first, count;
} index_range;

/* What custom syntax has given for one part of the definition. */
typedef struct {
    index_range items; /* in the state's `uses` for operands, in `nodes` for regions and blocks */
    index_range types; /* in the state's `types` */
    const char *types_at;
    term_id attribute;
} part_state;

typedef struct {
    value_name name;
    term_id type;
    ir_location location;
    uint32_t part; /* until `type` is known: it stands for an item of this part */
} argument_state;

/* The one op of a body that is built once the op's types are known. */
typedef struct {
    const struct format_step *step; /* NULL if there is none */
    term_id name, attributes;
} payload_state;

/* What has been read of an op, like MLIR's OperationState. One serves all the ops at a depth in
 * turn, so its lists soon stop growing.
 */
typedef struct op_state {
    const char *at; /* the op's name */
    term_id name;
    const op_definition *definition;
    term_id default_dialect; /* for the ops in its regions */
    term_id properties, attributes;
    VEC(value_name) result_names; /* with how many results each takes as its `number` */
    VEC(value_name) uses;
    id_vec types, operands, result_types, successors, regions;

    /* Custom syntax only. */
    VEC(part_state) parts;
    part_set parts_read;
    id_vec nodes;
    part_set counted_parts;        /* those that must have an item for each of their arguments */
    bool declares_entry;           /* the next region has an entry block, even if it is `{}` */
    VEC(argument_state) arguments; /* of that block, named ahead of the region */
    uint32_t last_named;           /* how many `arguments` the region before had */

    payload_state payload;

    struct op_state *inner;
} op_state;

typedef struct {
    term_id name, default_dialect; /* what a word stood for, and under which default */
} known_op_name;

typedef struct {
    ir_location location;
    slice alias;
} later_location;

typedef VEC(later_location) later_location_vec;

typedef struct {
    term_reader terms;
    scanner *in;
    job *job;
    pdlvm_ir *ir;
    scopes names;
    word_table op_words;
    VEC(known_op_name) op_names; /* by word */
    later_location_vec later_locations;
    struct known_ending *endings; /* see op_endings.h */
    uint32_t ending_mask;
    id_map attribute_of_fields; /* by its name and the dictionary that was read for it */
    id_map implied_bodies;
    op_state file; /* stands for what holds the top-level ops */
    uint32_t depth;
    term_id none_type; /* that of plain strings and flags */
    term_id i32_type;  /* that of segment sizes */
    uint64_t jobs;
    struct read_ahead *ahead; /* NULL until other threads have read */

    /* Scratch space, which no step keeps while it reads a region. */
    id_vec ids[2];
    attr_entry_vec entries;
    text spelling;
} op_reader;

/* Reads the text of `ir`. The reader must stay where it is until it is closed. */
void op_reader_open(op_reader *reader, job *job, pdlvm_ir *ir);
void op_reader_close(op_reader *reader);

/* Reads an op that lies in one of the regions of `owner`, and adds it to the end of `block`. */
bool read_op(op_reader *reader, op_state *owner, ir_node *block);

/* Reads `{ ... }` into a detached region; 0 on failure. */
ir_id read_region(op_reader *reader, op_state *owner);

/* Reads one or more uses with commas between them, into the state's `uses`. */
bool read_uses(op_reader *reader, op_state *state);

/* For a comma that follows those, where the syntax has none of its own. Gives false. */
COLD bool report_missing_use(op_reader *reader);

/* Reads the `loc(...)` that may follow the op or argument that starts at `start`. */
bool read_location(op_reader *reader, const char *start, ir_location *location);

/* As read_signature, but it also takes an alias of a function type. */
bool read_op_signature(op_reader *reader, id_vec *inputs, id_vec *results);

/* Reads `{a = 1}`. An empty one gives 0. */
bool read_op_attributes(op_reader *reader, term_id *attributes);

/* Takes a comma only if `mark` starts the token after it, so that syntax may go on with its own. */
static inline bool take_comma_before(scanner *in, char mark) {
    const char *comma = in->at;
    if (!scan_take(in, ','))
        return false;
    if (LIKELY(*in->at == mark))
        return true;
    in->at = comma;
    return false;
}

/* In op_names.c. These set the state's name and definition. */
bool read_quoted_op_name(op_reader *reader, op_state *state);
bool read_bare_op_name(op_reader *reader, op_state *state, term_id default_dialect);

/* In op_properties.c. Gives a known op its inherent attributes and their defaults as properties.
 * `state->parts` is empty, or holds those that custom syntax has read. */
bool collect_properties(op_reader *reader, op_state *state);

/* In format_reader.c. Reads what follows the op's name, and completes the state. */
bool read_custom_op(op_reader *reader, op_state *state);

/* Gives the op that was built from the state the bodies that its text has left out. */
bool complete_custom_op(op_reader *reader, const op_state *state, const ir_node *op);

#endif

/* What the names of values and blocks stand for while a file is read.
 *
 * A value's name holds to the end of its region, nested regions included, and is never shadowed.
 * A block's name holds in its own region only. Either may be used before it is defined. */
#ifndef PDLVM_MLIR_SCOPE_H
#define PDLVM_MLIR_SCOPE_H

#include "ir/arena.h"
#include "mlir/word_table.h"

/* `%name`, or `%name#number`, where it stands in the text. */
typedef struct {
    const char *at;
    uint32_t key; /* twice the number of `%12`; for other names, twice their word's plus one */
    uint32_t number;
} value_name;

typedef struct {
    ir_id first;    /* 0 while the name is undefined */
    uint32_t count; /* over 1 for results named as `%r:2` */
    uint32_t defined_at;
    uint32_t last_forward; /* the newest of its unresolved forward uses, counted from 1 */
} value_binding;

typedef struct {
    uint32_t value_count, block_count;
} scope_mark;

typedef struct {
    scanner *in;
    pdlvm_ir *ir;

    word_table value_words;
    VEC(value_binding) values[2]; /* by key: the numbered names, and the others */
    id_vec defined_keys;
    VEC(struct forward_use) forward_uses;
    id_map forward_use_by_name;
    uint32_t unresolved_count; /* of those */

    word_table block_words;
    id_vec newest_block; /* by word: its place in `blocks`, counted from 1 */
    VEC(struct block_binding) blocks;
    uint32_t outer_block_count; /* how many of those belong to outer regions */
} scopes;

void scopes_free(scopes *names);

/* Around each region. Leaving reports any block that was used there but not defined. */
scope_mark scope_enter(scopes *names);
bool scope_leave(scopes *names, scope_mark mark);

/* At the end of the file: reports any value that was used but not defined. */
bool scopes_check_resolved(scopes *names);

/* Reads `%name`, and for a use also any `#number`. */
bool scope_read_value_name(scopes *names, value_name *name);
bool scope_read_value_use(scopes *names, value_name *use);

/* The name stands for `count` results of one op, from `first` on, or for one argument. */
bool scope_define_value(scopes *names, const value_name *name, ir_id first, uint32_t count);

ir_id scope_resolve_uncommon(scopes *names, const value_name *use, term_id type);

static inline value_binding *scope_binding(const scopes *names, uint32_t key) {
    return &names->values[key & 1].items[key >> 1];
}

/* The value, which must have that type, or a placeholder for it. Gives 0 on failure. */
static inline ir_id scope_resolve(scopes *names, const value_name *use, term_id type) {
    ir_id value = scope_binding(names, use->key)->first;
    if (LIKELY(!use->number && ir_get(names->ir, value)->type == type))
        return value;
    return scope_resolve_uncommon(names, use, type);
}

/* These read `^name` and give its block, still detached if it is new, or 0 on failure. */
ir_id scope_read_successor(scopes *names);
ir_id scope_read_block_label(scopes *names);

#endif

/* Finds the ops that refer to a symbol, through an index that the edits keep up to date.
 *
 * A table's scope is all that it holds, but for what lies in another known table. An unknown op may
 * be a table or not, so a reference within one counts both there and further out. A table is
 * indexed when it is first asked about. */
#ifndef PDLVM_IR_SYMBOL_USERS_H
#define PDLVM_IR_SYMBOL_USERS_H

#include "ir/arena.h"

/* Appends each op once that refers to `symbol`, or to a symbol within it. Those in the scope of its
 * own table come first, in the order of the text and then as edits added them. Those further out,
 * which say `@table::@symbol`, follow. It fails for a view. The work is counted in the journal's
 * steps. Tables around `outermost` are not searched, unless that is NULL. */
bool ir_list_symbol_users_within(job *job, pdlvm_ir *ir, const ir_node *symbol,
                                 const ir_node *outermost, id_vec *users);

static inline bool ir_list_symbol_users(job *job, pdlvm_ir *ir, const ir_node *symbol,
                                        id_vec *users) {
    return ir_list_symbol_users_within(job, ir, symbol, NULL, users);
}

COLD bool symbol_users_enter(job *job, pdlvm_ir *ir, const ir_node *node, const ir_node *origin);

/* For an op that is new, or that has other attributes. */
static inline bool symbol_users_note_op(job *job, pdlvm_ir *ir, const ir_node *op) {
    return LIKELY(!ir->symbol_users.lists.count) || symbol_users_enter(job, ir, op, NULL);
}

/* For an op or a block that has just moved out of `origin`. */
static inline bool symbol_users_note_move(job *job, pdlvm_ir *ir, const ir_node *node,
                                          const ir_node *origin) {
    return LIKELY(!ir->symbol_users.lists.count) || symbol_users_enter(job, ir, node, origin);
}

/* Empties the index, which is made again as it is needed. */
void symbol_users_forget(const job *job, pdlvm_ir *ir);

#ifdef PDLVM_ASSERTIONS
/* Whether each list of the index holds all the ops that belong there. */
bool symbol_users_are_complete(job *job, pdlvm_ir *ir);
#endif

#endif

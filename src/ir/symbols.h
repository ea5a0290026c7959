/* Finds ops by their `sym_name`, through a table that is filled on first use. */
#ifndef PDLVM_IR_SYMBOLS_H
#define PDLVM_IR_SYMBOLS_H

#include "ir/arena.h"

/* The name in an op's `sym_name`, or 0. */
term_id ir_symbol_name(const pdlvm_ir *ir, const ir_node *op);

bool ir_symbol_is_private(const pdlvm_ir *ir, const ir_node *symbol);

/* As in MLIR, an op of one region and no definition may be one. */
bool ir_may_be_symbol_table(const pdlvm_ir *ir, const ir_node *op);

/* Resolves a symbol reference in the nearest symbol table around `from`, or the nearest op that
 * may be one. Gives the null node if there is no such symbol, and also on failure. */
ir_node *ir_symbol_find(job *job, pdlvm_ir *ir, const ir_node *from, term_id reference);

/* The same for one name, among the ops that `table` holds, whatever its traits. Not for a view. */
ir_node *ir_symbol_find_in(job *job, pdlvm_ir *ir, const ir_node *table, term_id name);

/* Enters an op that came into a block with IR_INDEXED, or changed its name there. */
bool ir_symbol_enter(job *job, pdlvm_ir *ir, const ir_node *op);

/* The same when an edit is undone or made again. It needs no memory. */
void ir_symbol_restore(pdlvm_ir *ir, const ir_node *op);

/* Fills `outer_symbols` from the root's ops, given in order. The caller frees it. */
bool ir_symbols_list_outer(job *job, pdlvm_ir *ir, id_span ops);

#endif

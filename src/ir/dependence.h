/* What ops and regions need from elsewhere. The work is counted in the journal's steps. */
#ifndef PDLVM_IR_DEPENDENCE_H
#define PDLVM_IR_DEPENDENCE_H

#include "ir/arena.h"

/* Appends the values that are used within the region but defined outside it: each once, in the
 * order of their first uses. */
bool ir_list_captures(job *job, pdlvm_ir *ir, const ir_node *region, id_vec *values);

/* A value depends on itself and on its op. An op depends on its operands and on what its regions
 * capture. Both depend on all that those depend on. Check the job if it gives false. */
bool ir_depends_on(job *job, pdlvm_ir *ir, ir_item item, ir_item source);

/* Appends the ops, and all that they depend on: each once, and but for cycles after those that it
 * depends on. */
bool ir_list_backward_slice(job *job, pdlvm_ir *ir, id_span ops, id_vec *slice);

#endif

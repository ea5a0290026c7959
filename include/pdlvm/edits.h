/* The edits of a change, in order, for a host that replays them on its own IR.
 *
 * A host that starts from a copy of the IR and makes each edit in turn ends with the same IR, down
 * to the order of uses. It need not read the pdlvm_ir, which shows only the final state. The
 * handles in an edit serve as names, and some of them are already stale. Within one list, no two
 * ops, values, blocks or regions share an `id`, and ids are small enough to index an array. A later
 * list may reuse the id of an erased part.
 *
 * The IR need not be valid between two edits. A value or a block may be erased while it is still
 * used. Those uses are then none until later edits change or erase them, and an op that is copied
 * in the meantime has none in their place. */
#ifndef PDLVM_EDITS_H
#define PDLVM_EDITS_H

#include "ir.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of edit. Each comment names the fields of pdlvm_edit that the kind sets, and the others
 * are none or 0. */
typedef int32_t pdlvm_edit_kind;
enum {
    /* `op` is new at `position`, with `name`, `operands`, `results` of `result_types`,
     * `successors`, empty `regions`, `properties` and `attributes`. It has the location of
     * `original.op` if it is a copy of that, and otherwise the location of the match. */
    PDLVM_EDIT_CREATE_OP = 0,
    /* `op` is erased with all it holds. `ops` are those that were nested in it. */
    PDLVM_EDIT_ERASE_OP = 1,
    /* `op` moves to `position`. Splitting or merging a block moves each of its ops so. */
    PDLVM_EDIT_MOVE_OP = 2,
    /* All uses of `value` become uses of `replacement`, newest first. */
    PDLVM_EDIT_REPLACE_USES = 3,
    /* Operand `index` of `op` becomes `value`. */
    PDLVM_EDIT_SET_OPERAND = 4,
    /* `op` gets `operands` in place of all that it had. */
    PDLVM_EDIT_SET_OPERANDS = 5,
    /* Successor `index` of `op` becomes `block`. */
    PDLVM_EDIT_SET_SUCCESSOR = 6,
    /* `op` gets `properties` and `attributes` in place of `old_properties` and `old_attributes`. */
    PDLVM_EDIT_SET_ATTRIBUTES = 7,
    /* `value` gets `type`. */
    PDLVM_EDIT_SET_TYPE = 8,
    /* `op` gets `location`; or if that is none, the fusion of the locations of `ops`. */
    PDLVM_EDIT_SET_LOCATION = 9,
    /* `block` is new and empty, at `block_position`. */
    PDLVM_EDIT_CREATE_BLOCK = 10,
    /* `block`, which has no ops left, is erased with its arguments. */
    PDLVM_EDIT_ERASE_BLOCK = 11,
    /* `block` moves to `block_position`. */
    PDLVM_EDIT_MOVE_BLOCK = 12,
    /* `value` is a new argument of `block` at `index`, of `type`. It has the location of
     * `original.value` if it is a copy of that or converted from it, and otherwise the location of
     * the match. */
    PDLVM_EDIT_CREATE_ARGUMENT = 13,
    /* `value`, which is argument `index` of `block`, is erased. */
    PDLVM_EDIT_ERASE_ARGUMENT = 14,
    /* `region` is new and empty, and belongs to no op. A rule builds blocks there. */
    PDLVM_EDIT_CREATE_REGION = 15,
    /* Such a `region` is erased with its remaining `ops`. That happens to each one in the end. */
    PDLVM_EDIT_ERASE_REGION = 16
};

/* One edit. Later releases may add kinds, and fields at the end. */
typedef struct pdlvm_edit pdlvm_edit;
struct pdlvm_edit {
    const pdlvm_edit *next; /* NULL for the last */
    pdlvm_edit_kind kind;
    pdlvm_type type;
    pdlvm_op op;
    pdlvm_value value, replacement;
    pdlvm_block block;
    pdlvm_region region;
    size_t index;
    pdlvm_position position;             /* it always names the block */
    pdlvm_block_position block_position; /* it always names the region */
    pdlvm_item original;
    const char *name; /* one name is always at one address, which lasts as long as the context */
    const pdlvm_value *operands, *results;
    const pdlvm_type *result_types;
    const pdlvm_block *successors;
    const pdlvm_region *regions;
    const pdlvm_op *ops;
    uint32_t operand_count, result_count, successor_count, region_count, op_count;
    pdlvm_attr properties, attributes, old_properties, old_attributes; /* none when empty */
    pdlvm_attr location;
};

/* The edits of one rewrite, or of one change that the driver makes. The list and everything that it
 * points to are valid during the callback only. Later releases may add fields at the end. */
typedef struct {
    const pdlvm_ir *ir;           /* with the change made for good */
    const pdlvm_program *program; /* which `rule` is of */
    size_t rule;                  /* PDLVM_NO_RULE unless it is a rewrite */
    pdlvm_op root;
    /* The location of the match is the fusion of those that these had before the first edit. */
    const pdlvm_op *matched;
    size_t matched_count;
    const pdlvm_edit *first; /* may be NULL */
    /* Whether the host has taken earlier edits of this rewrite: see pdlvm_ir_take_edits. A list
     * that it takes so has no `program` or `rule`, and its `ir` may yet be undone. */
    bool continues;
} pdlvm_edit_list;

/* Receives the edits of a change, and must not change the IR. Any status but PDLVM_OK ends the run
 * with that status and no diagnostic. */
typedef pdlvm_status (*pdlvm_edit_handler)(const pdlvm_edit_list *list, void *user);

#ifdef __cplusplus
}
#endif
#endif

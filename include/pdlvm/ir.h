/* Building, walking, inspecting and changing IR.
 *
 * A handle refers to a part of one IR and is passed by value. Once that part is erased, the handle
 * is stale. A query treats a stale handle as none, and returns none, 0 or "". A change refuses it
 * with PDLVM_ERR_ARGUMENT. A change that fails leaves the IR as it was. */
#ifndef PDLVM_IR_H
#define PDLVM_IR_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A handle to an op. */
typedef struct {
    uint32_t id, generation;
} pdlvm_op;

/* A handle to a value, which is a result of an op or an argument of a block. */
typedef struct {
    uint32_t id, generation;
} pdlvm_value;

/* A handle to a block. */
typedef struct {
    uint32_t id, generation;
} pdlvm_block;

/* A handle to a region. */
typedef struct {
    uint32_t id, generation;
} pdlvm_region;

/* A use of a value: the operand at index `operand` of the op `user`. */
typedef struct {
    pdlvm_op user;
    size_t operand;
} pdlvm_use;

/* A control-flow edge: the successor at index `successor` of the op `branch`. */
typedef struct {
    pdlvm_op branch;
    size_t successor;
} pdlvm_edge;

/* An op or a value. It means `op`, or `value` if `op` is none. */
typedef struct {
    pdlvm_op op;
    pdlvm_value value;
} pdlvm_item;

/* A pair of values, in which `to` takes the place of `from`. */
typedef struct {
    pdlvm_value from, to;
} pdlvm_replacement;

/* An insertion point for ops: just before the op `before`, or at the end of `block` if `before` is
 * none. */
typedef struct {
    pdlvm_block block;
    pdlvm_op before;
} pdlvm_position;

/* An insertion point for blocks: just before the block `before`, or at the end of `region` if
 * `before` is none. */
typedef struct {
    pdlvm_region region;
    pdlvm_block before;
} pdlvm_block_position;

/* Creates IR that holds an empty `builtin.module`. The caller owns it. */
PDLVM_API pdlvm_status pdlvm_ir_create(pdlvm_context *context, pdlvm_ir **created);

/* Makes an exact copy of the IR in the same context. The caller owns it. Each handle refers to the
 * corresponding part in both. Copying is refused during a run on the IR, and for the mirror of a
 * host's IR. */
PDLVM_API pdlvm_status pdlvm_ir_copy(pdlvm_ir *ir, pdlvm_ir **created);

/* Frees the IR, which invalidates all handles into it. NULL is ignored. During a run on that IR, it
 * fails the run and frees nothing. */
PDLVM_API void pdlvm_ir_destroy(pdlvm_ir *ir);

/* Returns the context that the IR was created in. */
PDLVM_API pdlvm_context *pdlvm_ir_context(const pdlvm_ir *ir);

/* Returns the outermost op, a `builtin.module`. */
PDLVM_API pdlvm_op pdlvm_ir_root(const pdlvm_ir *ir);

/* Returns the block of the outermost op. */
PDLVM_API pdlvm_block pdlvm_ir_body(const pdlvm_ir *ir);

/* Checks SSA form, dominance, terminators and that each known op fits its definition. */
PDLVM_API pdlvm_status pdlvm_ir_verify(pdlvm_ir *ir);

/* Ops. An index past the end gives none. */

/* Returns whether the handle refers to an op, that is, whether it is neither none nor stale. */
PDLVM_API bool pdlvm_op_is_live(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the op's name, such as "arith.addi". The string lives as long as the context. */
PDLVM_API const char *pdlvm_op_name(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the number of the op's operands. */
PDLVM_API size_t pdlvm_op_operand_count(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the number of the op's results. */
PDLVM_API size_t pdlvm_op_result_count(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the number of the op's regions. */
PDLVM_API size_t pdlvm_op_region_count(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the number of the op's successors. */
PDLVM_API size_t pdlvm_op_successor_count(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the op's operand at that index. */
PDLVM_API pdlvm_value pdlvm_op_operand(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* Returns the op's result at that index. */
PDLVM_API pdlvm_value pdlvm_op_result(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* Returns the op's region at that index. */
PDLVM_API pdlvm_region pdlvm_op_region(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* Returns the op's successor block at that index. */
PDLVM_API pdlvm_block pdlvm_op_successor(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* Returns the op's property of that name, or else its attribute of that name, or none. */
PDLVM_API pdlvm_attr pdlvm_op_attribute(const pdlvm_ir *ir, pdlvm_op op, const char *name);

/* Returns the op's properties, which generic syntax writes as `<{...}>`; or none if it has none. */
PDLVM_API pdlvm_attr pdlvm_op_properties(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the op's dictionary of attributes, which generic syntax writes as `{...}`; or none if
 * that is empty. */
PDLVM_API pdlvm_attr pdlvm_op_attributes(const pdlvm_ir *ir, pdlvm_op op);

/* Builds the op's location as an attribute, which the context owns. */
PDLVM_API pdlvm_status pdlvm_op_location(const pdlvm_ir *ir, pdlvm_op op, pdlvm_attr *location);

/* Returns where a diagnostic about the op would point. The strings live as long as the IR. */
PDLVM_API pdlvm_place pdlvm_op_place(const pdlvm_ir *ir, pdlvm_op op);

/* Reports a warning at the op to the context's diagnostic callback, with notes for the places in
 * its `loc(...)`. */
PDLVM_API void pdlvm_op_warn(const pdlvm_ir *ir, pdlvm_op op, const char *message);

/* Returns the block that contains the op, or none for the outermost op. */
PDLVM_API pdlvm_block pdlvm_op_block(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the op that contains this op, or none for the outermost op. */
PDLVM_API pdlvm_op pdlvm_op_parent(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the next op in the same block, or none. */
PDLVM_API pdlvm_op pdlvm_op_next(const pdlvm_ir *ir, pdlvm_op op);

/* Returns the previous op in the same block, or none. */
PDLVM_API pdlvm_op pdlvm_op_previous(const pdlvm_ir *ir, pdlvm_op op);

/* Returns whether both ops are in one block and `op` comes first. It takes constant time. */
PDLVM_API bool pdlvm_op_is_before(const pdlvm_ir *ir, pdlvm_op op, pdlvm_op other);

/* Finds the op in `block` that is `op` or contains it, or gives none. It is fast even for deeply
 * nested ops. */
PDLVM_API pdlvm_status pdlvm_op_ancestor_in(pdlvm_ir *ir, pdlvm_op op, pdlvm_block block,
                                            pdlvm_op *found);

/* Returns whether the op's definition shows that it has no effects. For some ops that depends on
 * the ops in their regions. */
PDLVM_API bool pdlvm_op_is_pure(const pdlvm_ir *ir, pdlvm_op op);

/* Returns whether the greedy drivers would remove the op: it is unused, is not a terminator, and
 * has no effects beyond reading memory and allocating its own results. */
PDLVM_API bool pdlvm_op_is_dead(const pdlvm_ir *ir, pdlvm_op op);

/* Infers the type of a result from the op's definition and its current operands and attributes. If
 * the definition does not determine the type, it gives none and does not fail. */
PDLVM_API pdlvm_status pdlvm_op_inferred_type(pdlvm_ir *ir, pdlvm_op op, size_t result,
                                              pdlvm_type *type);

/* Finds the op that `symbol`, such as `@f` or `@m::@f`, refers to in the nearest symbol table
 * around `from`. For an unknown symbol it gives none and does not fail. A PDLVM_NATIVE_PARALLEL
 * native needs PDLVM_NATIVE_READS_OUTER_OPS to call it. */
PDLVM_API pdlvm_status pdlvm_lookup_symbol(pdlvm_ir *ir, pdlvm_op from, pdlvm_attr symbol,
                                           pdlvm_op *found);

/* Values. */

/* Returns the value's type. */
PDLVM_API pdlvm_type pdlvm_value_type(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the op whose result the value is, or none for a block argument. */
PDLVM_API pdlvm_op pdlvm_value_defining_op(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the attribute that the value equals if its op is a constant, and otherwise none. An op
 * without a definition counts as a constant if its name ends in `.constant` or `.const`, and then
 * gives its attribute `value`. */
PDLVM_API pdlvm_attr pdlvm_value_constant(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the block whose argument the value is, or that contains its defining op. */
PDLVM_API pdlvm_block pdlvm_value_block(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the value's index among its op's results or its block's arguments. */
PDLVM_API size_t pdlvm_value_index(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the value's most recently added use. If it is unused, `user` is none. */
PDLVM_API pdlvm_use pdlvm_value_first_use(const pdlvm_ir *ir, pdlvm_value value);

/* Returns the next older use of the same value. After the last one, `user` is none. */
PDLVM_API pdlvm_use pdlvm_use_next(const pdlvm_ir *ir, pdlvm_use use);

/* Returns whether the value has exactly one use. It takes constant time. */
PDLVM_API bool pdlvm_value_has_one_use(const pdlvm_ir *ir, pdlvm_value value);

/* Counts the value's uses. The IR keeps a large count up to date, so asking again takes constant
 * time. */
PDLVM_API pdlvm_status pdlvm_value_use_count(pdlvm_ir *ir, pdlvm_value value, size_t *count);

/* Blocks and regions. */

/* Returns the number of the block's arguments. */
PDLVM_API size_t pdlvm_block_argument_count(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the block's argument at that index, or none. */
PDLVM_API pdlvm_value pdlvm_block_argument(const pdlvm_ir *ir, pdlvm_block block, size_t index);

/* Returns the block's first op, or none if it is empty. */
PDLVM_API pdlvm_op pdlvm_block_first_op(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the block's last op, which is its terminator if it has one. */
PDLVM_API pdlvm_op pdlvm_block_last_op(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the next block in the same region, or none. */
PDLVM_API pdlvm_block pdlvm_block_next(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the previous block in the same region, or none for the entry block. */
PDLVM_API pdlvm_block pdlvm_block_previous(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the most recently added edge into the block. The block that contains its `branch` is a
 * predecessor. If there is no edge, `branch` is none. */
PDLVM_API pdlvm_edge pdlvm_block_first_edge(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the next older edge into the same block. After the last one, `branch` is none. */
PDLVM_API pdlvm_edge pdlvm_edge_next(const pdlvm_ir *ir, pdlvm_edge edge);

/* Returns the region that contains the block. */
PDLVM_API pdlvm_region pdlvm_block_region(const pdlvm_ir *ir, pdlvm_block block);

/* Returns the region's entry block, or none if it is empty. */
PDLVM_API pdlvm_block pdlvm_region_first_block(const pdlvm_ir *ir, pdlvm_region region);

/* Returns the region's last block, or none if it is empty. */
PDLVM_API pdlvm_block pdlvm_region_last_block(const pdlvm_ir *ir, pdlvm_region region);

/* Returns the op that contains the region. */
PDLVM_API pdlvm_op pdlvm_region_op(const pdlvm_ir *ir, pdlvm_region region);

/* Searches. When a native searches, the work counts against the run's budget of steps. A search
 * that gives a list writes at most `capacity` items, and stores the full length in `count`. */

/* Tests whether the item properly dominates the op, as in MLIR. An op dominates the ops nested in
 * it, but its results do not. Order does not matter in a graph region, and isolation is ignored. */
PDLVM_API pdlvm_status pdlvm_dominates(pdlvm_ir *ir, pdlvm_item item, pdlvm_op op, bool *answer);

/* Tests whether `item` is computed from `source`, in any number of steps. A value depends on itself
 * and on its defining op. An op depends on its operands and on the values that its regions capture.
 * Branches are not followed. */
PDLVM_API pdlvm_status pdlvm_depends_on(pdlvm_ir *ir, pdlvm_item item, pdlvm_item source,
                                        bool *answer);

/* Lists the values that are used within the region but defined outside it: each once, in the order
 * of their first uses. */
PDLVM_API pdlvm_status pdlvm_region_captures(pdlvm_ir *ir, pdlvm_region region, pdlvm_value *values,
                                             size_t capacity, size_t *count);

/* Lists the ops `from` and all ops that they depend on. Each appears once, and after the ops that
 * it depends on unless they form a cycle. */
PDLVM_API pdlvm_status pdlvm_backward_slice(pdlvm_ir *ir, const pdlvm_op *from, size_t from_count,
                                            pdlvm_op *ops, size_t capacity, size_t *count);

/* Lists the ops whose attributes refer, at any depth, to `symbol` or to a symbol nested in it. Each
 * appears once. The first call walks the symbol table, and later calls take time in proportion to
 * what they find. A PDLVM_NATIVE_PARALLEL native must not call it. */
PDLVM_API pdlvm_status pdlvm_symbol_users(pdlvm_ir *ir, pdlvm_op symbol, pdlvm_op *users,
                                          size_t capacity, size_t *count);

/* Walking. Each step gives none when `top` is done. To erase ops on the way, walk in post-order
 * and step first:
 *
 *     for (pdlvm_op op = top; op.id; op = pdlvm_walk_preorder(ir, top, op))
 *         ...
 *     for (pdlvm_op op = pdlvm_walk_postorder_first(ir, top); op.id; op = next) {
 *         next = pdlvm_walk_postorder(ir, top, op);
 *         ...
 *     }
 */

/* Returns the op after `op` in a pre-order walk of `top`, which visits an op before the ops nested
 * in it. The walk starts at `top`. */
PDLVM_API pdlvm_op pdlvm_walk_preorder(const pdlvm_ir *ir, pdlvm_op top, pdlvm_op op);

/* Returns the first op of a post-order walk of `top`, which visits an op after the ops nested in
 * it. The walk ends at `top`. */
PDLVM_API pdlvm_op pdlvm_walk_postorder_first(const pdlvm_ir *ir, pdlvm_op top);

/* Returns the op after `op` in a post-order walk of `top`. */
PDLVM_API pdlvm_op pdlvm_walk_postorder(const pdlvm_ir *ir, pdlvm_op top, pdlvm_op op);

/* Changes. The IR may be invalid between two changes, and is verified before rules next run on it.
 * Changes that a native rewrite makes are part of the rule's rewrite, and are verified and undone
 * with it. The IR owns what these functions create, and `created` may be NULL. */

/* Describes the op that pdlvm_op_create makes. */
typedef struct {
    size_t struct_size;
    const char *name;
    const pdlvm_value *operands;
    size_t operand_count;
    const pdlvm_type *result_types;
    size_t result_count;
    const pdlvm_named_attr *attributes; /* a known op's inherent ones become its properties */
    size_t attribute_count;
    const pdlvm_block *successors;
    size_t successor_count;
    size_t region_count;   /* they start with no blocks */
    pdlvm_attr properties; /* of an op without a definition */
    pdlvm_attr location;   /* none: that of the match in a rewrite, and otherwise unknown */
} pdlvm_op_spec;

/* Creates an op at the position. */
PDLVM_API pdlvm_status pdlvm_op_create(pdlvm_ir *ir, pdlvm_position position,
                                       const pdlvm_op_spec *spec, pdlvm_op *created);

/* Copies the op and its regions to a position that is not within it. Where the op uses a `from` of
 * the mapping that is defined outside it, the copy uses the `to`. Locations are copied too. */
PDLVM_API pdlvm_status pdlvm_op_clone(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position,
                                      const pdlvm_replacement *mapping, size_t count,
                                      pdlvm_op *created);

/* Erases the op and its regions. Its results must be unused, which in a rewrite need only hold when
 * the rewrite ends. */
PDLVM_API pdlvm_status pdlvm_op_erase(pdlvm_ir *ir, pdlvm_op op);

/* Redirects the uses of each result to a value, then erases the op. */
PDLVM_API pdlvm_status pdlvm_op_replace(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values,
                                        size_t count);

/* Moves the op and its regions to a position that is not within it. */
PDLVM_API pdlvm_status pdlvm_op_move(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position);

/* Sets the op's operand at that index. */
PDLVM_API pdlvm_status pdlvm_op_set_operand(pdlvm_ir *ir, pdlvm_op op, size_t index,
                                            pdlvm_value value);

/* Gives the op a new list of operands, of any length. If it has `operandSegmentSizes`, set that
 * too. */
PDLVM_API pdlvm_status pdlvm_op_set_operands(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values,
                                             size_t count);

/* Sets the op's successor at that index. */
PDLVM_API pdlvm_status pdlvm_op_set_successor(pdlvm_ir *ir, pdlvm_op op, size_t index,
                                              pdlvm_block block);

/* Adds or changes an attribute. A value of none removes it. */
PDLVM_API pdlvm_status pdlvm_op_set_attribute(pdlvm_ir *ir, pdlvm_op op, const char *name,
                                              pdlvm_attr value);

/* Gives the op a location, which is an attribute such as `loc("a.py":1:2)`. */
PDLVM_API pdlvm_status pdlvm_op_set_location(pdlvm_ir *ir, pdlvm_op op, pdlvm_attr location);

/* Sets the op's location to the fused locations of `sources`. Diagnostics cite that of the
 * first. */
PDLVM_API pdlvm_status pdlvm_op_fuse_locations(pdlvm_ir *ir, pdlvm_op op, const pdlvm_op *sources,
                                               size_t count);

/* Changes the type of a result or a block argument. */
PDLVM_API pdlvm_status pdlvm_value_set_type(pdlvm_ir *ir, pdlvm_value value, pdlvm_type type);

/* Makes all the users of `value` use `replacement`. */
PDLVM_API pdlvm_status pdlvm_value_replace_uses(pdlvm_ir *ir, pdlvm_value value,
                                                pdlvm_value replacement);

/* Creates an empty block at the position. */
PDLVM_API pdlvm_status pdlvm_block_create(pdlvm_ir *ir, pdlvm_block_position position,
                                          pdlvm_block *created);

/* Creates an empty block at the end of the region. */
PDLVM_API pdlvm_status pdlvm_region_add_block(pdlvm_ir *ir, pdlvm_region region,
                                              pdlvm_block *created);

/* Moves the ops from the position on to a new block, which follows theirs. The old block keeps its
 * arguments and predecessors, and needs a new terminator. */
PDLVM_API pdlvm_status pdlvm_block_split(pdlvm_ir *ir, pdlvm_position position,
                                         pdlvm_block *created);

/* Replaces the block's arguments with the values, moves its ops to a position that is not within
 * it, and erases it. No branch may target it, which in a rewrite need only hold when the rewrite
 * ends. */
PDLVM_API pdlvm_status pdlvm_block_merge(pdlvm_ir *ir, pdlvm_block block, pdlvm_position position,
                                         const pdlvm_value *values, size_t count);

/* Erases the block and its ops. Nothing else may branch to it or use its values, which in a rewrite
 * need only hold when the rewrite ends. */
PDLVM_API pdlvm_status pdlvm_block_erase(pdlvm_ir *ir, pdlvm_block block);

/* Moves the block and its ops to a position that is not within it. */
PDLVM_API pdlvm_status pdlvm_block_move(pdlvm_ir *ir, pdlvm_block block,
                                        pdlvm_block_position position);

/* Appends an argument to the block. Branches to the block are not changed. */
PDLVM_API pdlvm_status pdlvm_block_add_argument(pdlvm_ir *ir, pdlvm_block block, pdlvm_type type,
                                                pdlvm_value *created);

/* Inserts an argument at that index. Branches to the block are not changed. */
PDLVM_API pdlvm_status pdlvm_block_insert_argument(pdlvm_ir *ir, pdlvm_block block, size_t index,
                                                   pdlvm_type type, pdlvm_value *created);

/* Erases the argument at that index. Branches to the block are not changed. The argument must be
 * unused, which in a rewrite need only hold when the rewrite ends. */
PDLVM_API pdlvm_status pdlvm_block_erase_argument(pdlvm_ir *ir, pdlvm_block block, size_t index);

/* Moves all blocks of `from` to a position that is not nested in them. A position in `from` itself
 * changes nothing. */
PDLVM_API pdlvm_status pdlvm_region_move_blocks(pdlvm_ir *ir, pdlvm_region from,
                                                pdlvm_block_position position);

/* Moves all blocks of `from` to the end of `region`, which must not lie in `from`. */
PDLVM_API pdlvm_status pdlvm_region_take_blocks(pdlvm_ir *ir, pdlvm_region region,
                                                pdlvm_region from);

/* Copies all blocks of `from` to the end of `region`, which must not lie in `from`. */
PDLVM_API pdlvm_status pdlvm_region_clone_blocks(pdlvm_ir *ir, pdlvm_region region,
                                                 pdlvm_region from);

#ifdef __cplusplus
}
#endif
#endif

/* Building, walking, inspecting and changing IR.
 *
 * A handle names part of one IR and is passed by value; its id is 0 for "none". Once the part is
 * erased the handle is stale. A query treats a stale handle as none and answers none, 0 or "".
 * A change refuses it with PDLVM_ERR_ARGUMENT. A change that fails leaves the IR as it was. */
#ifndef PDLVM_IR_H
#define PDLVM_IR_H

#include "core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t id, generation;
} pdlvm_op;

typedef struct {
    uint32_t id, generation;
} pdlvm_value;

typedef struct {
    uint32_t id, generation;
} pdlvm_block;

typedef struct {
    uint32_t id, generation;
} pdlvm_region;

/* An operand slot that holds a value. */
typedef struct {
    pdlvm_op user;
    size_t operand;
} pdlvm_use;

/* A successor slot, which is an edge from the block of `branch` to another. */
typedef struct {
    pdlvm_op branch;
    size_t successor;
} pdlvm_edge;

/* The op `op`; or, when that is none, `value`. */
typedef struct {
    pdlvm_op op;
    pdlvm_value value;
} pdlvm_item;

/* `to` takes the place of `from`. */
typedef struct {
    pdlvm_value from, to;
} pdlvm_replacement;

/* Just before the op `before`; or, when that is none, at the end of `block`. */
typedef struct {
    pdlvm_block block;
    pdlvm_op before;
} pdlvm_position;

/* Just before the block `before`; or, when that is none, at the end of `region`. */
typedef struct {
    pdlvm_region region;
    pdlvm_block before;
} pdlvm_block_position;

/* Creates IR that holds an empty `builtin.module`. The caller owns it. */
PDLVM_API pdlvm_status pdlvm_ir_create(pdlvm_context *context, pdlvm_ir **created);

/* Makes an exact copy in the same context, which the caller owns. Each handle names the same part
 * in both. It is refused during a run on the IR, and for the mirror of a host's IR. */
PDLVM_API pdlvm_status pdlvm_ir_copy(pdlvm_ir *ir, pdlvm_ir **created);

/* Ends all handles into the IR. NULL is ignored. During a run on it, this fails the run instead. */
PDLVM_API void pdlvm_ir_destroy(pdlvm_ir *ir);

/* The context that the IR was made in. */
PDLVM_API pdlvm_context *pdlvm_ir_context(const pdlvm_ir *ir);

/* The outermost op, a `builtin.module`. */
PDLVM_API pdlvm_op pdlvm_ir_root(const pdlvm_ir *ir);

/* The block of the outermost op. */
PDLVM_API pdlvm_block pdlvm_ir_body(const pdlvm_ir *ir);

/* Checks SSA form, dominance, terminators and that each known op fits its definition. */
PDLVM_API pdlvm_status pdlvm_ir_verify(pdlvm_ir *ir);

/* Ops. Indices past the end give none. */

/* Whether the handle names an op: it is neither none nor stale. */
PDLVM_API bool pdlvm_op_is_live(const pdlvm_ir *ir, pdlvm_op op);

/* Its name, such as "arith.addi". The string lives as long as the context. */
PDLVM_API const char *pdlvm_op_name(const pdlvm_ir *ir, pdlvm_op op);

/* How many operands it has. */
PDLVM_API size_t pdlvm_op_operand_count(const pdlvm_ir *ir, pdlvm_op op);

/* How many results it has. */
PDLVM_API size_t pdlvm_op_result_count(const pdlvm_ir *ir, pdlvm_op op);

/* How many regions it has. */
PDLVM_API size_t pdlvm_op_region_count(const pdlvm_ir *ir, pdlvm_op op);

/* How many successors it has. */
PDLVM_API size_t pdlvm_op_successor_count(const pdlvm_ir *ir, pdlvm_op op);

/* The value that it uses at that index. */
PDLVM_API pdlvm_value pdlvm_op_operand(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* The value that it defines at that index. */
PDLVM_API pdlvm_value pdlvm_op_result(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* The region that it holds at that index. */
PDLVM_API pdlvm_region pdlvm_op_region(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* The block that it branches to at that index. */
PDLVM_API pdlvm_block pdlvm_op_successor(const pdlvm_ir *ir, pdlvm_op op, size_t index);

/* Its attribute of that name, sought among the properties first; or none. */
PDLVM_API pdlvm_attr pdlvm_op_attribute(const pdlvm_ir *ir, pdlvm_op op, const char *name);

/* What generic syntax writes as `<{...}>`; none when that is empty. */
PDLVM_API pdlvm_attr pdlvm_op_properties(const pdlvm_ir *ir, pdlvm_op op);

/* What generic syntax writes as `{...}`; none when that is empty. */
PDLVM_API pdlvm_attr pdlvm_op_attributes(const pdlvm_ir *ir, pdlvm_op op);

/* Builds the op's location as an attribute, which the context owns. */
PDLVM_API pdlvm_status pdlvm_op_location(const pdlvm_ir *ir, pdlvm_op op, pdlvm_attr *location);

/* Where a diagnostic would point for the op. Its strings live as long as the IR. */
PDLVM_API pdlvm_place pdlvm_op_place(const pdlvm_ir *ir, pdlvm_op op);

/* Sends the context's handler a warning at the op, and notes on the places of its `loc(...)`. */
PDLVM_API void pdlvm_op_warn(const pdlvm_ir *ir, pdlvm_op op, const char *message);

/* The block that it lies in; none for the outermost op. */
PDLVM_API pdlvm_block pdlvm_op_block(const pdlvm_ir *ir, pdlvm_op op);

/* The op that holds that block. */
PDLVM_API pdlvm_op pdlvm_op_parent(const pdlvm_ir *ir, pdlvm_op op);

/* The op after it in its block, or none. */
PDLVM_API pdlvm_op pdlvm_op_next(const pdlvm_ir *ir, pdlvm_op op);

/* The op before it in its block, or none. */
PDLVM_API pdlvm_op pdlvm_op_previous(const pdlvm_ir *ir, pdlvm_op op);

/* Whether both lie in one block, and `op` comes first. It takes constant time. */
PDLVM_API bool pdlvm_op_is_before(const pdlvm_ir *ir, pdlvm_op op, pdlvm_op other);

/* Finds the op of `block` that is `op` or holds it, or gives none. Deep nesting costs little. */
PDLVM_API pdlvm_status pdlvm_op_ancestor_in(pdlvm_ir *ir, pdlvm_op op, pdlvm_block block,
                                            pdlvm_op *found);

/* Whether definitions show that it has no effects. For some ops that depends on what they hold. */
PDLVM_API bool pdlvm_op_is_pure(const pdlvm_ir *ir, pdlvm_op op);

/* Whether the greedy drivers would remove it: it is unused and no terminator, and at most it reads
 * memory or allocates its own results. */
PDLVM_API bool pdlvm_op_is_dead(const pdlvm_ir *ir, pdlvm_op op);

/* The type that its definition gives a result, from the operands and attributes that the op has
 * now. It is no failure if the definition does not say, and gives none. */
PDLVM_API pdlvm_status pdlvm_op_inferred_type(pdlvm_ir *ir, pdlvm_op op, size_t result,
                                              pdlvm_type *type);

/* Finds the op that `symbol`, such as `@f` or `@m::@f`, names in the nearest symbol table around
 * `from`. An unknown symbol is no failure, and gives none. A PDLVM_NATIVE_PARALLEL native needs
 * PDLVM_NATIVE_READS_OUTER_OPS to call it. */
PDLVM_API pdlvm_status pdlvm_lookup_symbol(pdlvm_ir *ir, pdlvm_op from, pdlvm_attr symbol,
                                           pdlvm_op *found);

/* Values. */

/* Its type, which is none only if the handle names no value. */
PDLVM_API pdlvm_type pdlvm_value_type(const pdlvm_ir *ir, pdlvm_value value);

/* The op of which it is a result; none for a block argument. */
PDLVM_API pdlvm_op pdlvm_value_defining_op(const pdlvm_ir *ir, pdlvm_value value);

/* The attribute that the value equals, if its op is a constant; otherwise none. An op without a
 * definition counts if its name ends in `.constant` or `.const`, and then gives its `value`. */
PDLVM_API pdlvm_attr pdlvm_value_constant(const pdlvm_ir *ir, pdlvm_value value);

/* The block of which it is an argument, or in which its op lies. */
PDLVM_API pdlvm_block pdlvm_value_block(const pdlvm_ir *ir, pdlvm_value value);

/* Its index among its op's results or its block's arguments. */
PDLVM_API size_t pdlvm_value_index(const pdlvm_ir *ir, pdlvm_value value);

/* Its newest use. If it has none, `user` is none. */
PDLVM_API pdlvm_use pdlvm_value_first_use(const pdlvm_ir *ir, pdlvm_value value);

/* The next older use of the same value. Past the last one, `user` is none. */
PDLVM_API pdlvm_use pdlvm_use_next(const pdlvm_ir *ir, pdlvm_use use);

/* Whether exactly one operand holds it. It takes constant time. */
PDLVM_API bool pdlvm_value_has_one_use(const pdlvm_ir *ir, pdlvm_value value);

/* Counts the uses. The IR keeps a large count up to date, so asking again takes constant time. */
PDLVM_API pdlvm_status pdlvm_value_use_count(pdlvm_ir *ir, pdlvm_value value, size_t *count);

/* Blocks and regions. */

/* How many arguments the block has. */
PDLVM_API size_t pdlvm_block_argument_count(const pdlvm_ir *ir, pdlvm_block block);

/* Its argument at that index, or none. */
PDLVM_API pdlvm_value pdlvm_block_argument(const pdlvm_ir *ir, pdlvm_block block, size_t index);

/* Its first op; none if it is empty. */
PDLVM_API pdlvm_op pdlvm_block_first_op(const pdlvm_ir *ir, pdlvm_block block);

/* Its last op, which is its terminator if it has one. */
PDLVM_API pdlvm_op pdlvm_block_last_op(const pdlvm_ir *ir, pdlvm_block block);

/* The block after it in its region, or none. */
PDLVM_API pdlvm_block pdlvm_block_next(const pdlvm_ir *ir, pdlvm_block block);

/* The block before it in its region; none for the entry block. */
PDLVM_API pdlvm_block pdlvm_block_previous(const pdlvm_ir *ir, pdlvm_block block);

/* The newest edge into the block. The block of its `branch` is a predecessor. If there is no edge,
 * `branch` is none. */
PDLVM_API pdlvm_edge pdlvm_block_first_edge(const pdlvm_ir *ir, pdlvm_block block);

/* The next older edge into the same block. Past the last one, `branch` is none. */
PDLVM_API pdlvm_edge pdlvm_edge_next(const pdlvm_ir *ir, pdlvm_edge edge);

/* The region that it lies in. */
PDLVM_API pdlvm_region pdlvm_block_region(const pdlvm_ir *ir, pdlvm_block block);

/* The region's entry block; none if it is empty. */
PDLVM_API pdlvm_block pdlvm_region_first_block(const pdlvm_ir *ir, pdlvm_region region);

/* Its last block; none if it is empty. */
PDLVM_API pdlvm_block pdlvm_region_last_block(const pdlvm_ir *ir, pdlvm_region region);

/* The op that holds the region. */
PDLVM_API pdlvm_op pdlvm_region_op(const pdlvm_ir *ir, pdlvm_region region);

/* Searches. When a native makes one, its work counts against the run's budget of steps. Those that
 * give a list write its first `capacity` items, and its whole length to `count`. */

/* Whether the item properly dominates the op, as in MLIR. An op dominates those that it holds, but
 * its results do not. Order does not count in a graph region, and isolation is ignored. */
PDLVM_API pdlvm_status pdlvm_dominates(pdlvm_ir *ir, pdlvm_item item, pdlvm_op op, bool *answer);

/* Whether `item` is computed from `source`, in any number of steps. A value depends on itself and
 * on its op; an op on its operands and on what its regions capture. Branches are not followed. */
PDLVM_API pdlvm_status pdlvm_depends_on(pdlvm_ir *ir, pdlvm_item item, pdlvm_item source,
                                        bool *answer);

/* Lists the values that are used within the region but defined outside it: each once, in the order
 * of their first uses. */
PDLVM_API pdlvm_status pdlvm_region_captures(pdlvm_ir *ir, pdlvm_region region, pdlvm_value *values,
                                             size_t capacity, size_t *count);

/* Likewise lists the ops `from`, and all ops that they are computed from: each once, and but for
 * cycles after those that it depends on. */
PDLVM_API pdlvm_status pdlvm_backward_slice(pdlvm_ir *ir, const pdlvm_op *from, size_t from_count,
                                            pdlvm_op *ops, size_t capacity, size_t *count);

/* Lists each op once whose attributes refer to `symbol` or to a symbol within it, however deep in
 * them. The first call walks the symbol's table, and later ones cost what they find. A
 * PDLVM_NATIVE_PARALLEL native must not call it. */
PDLVM_API pdlvm_status pdlvm_symbol_users(pdlvm_ir *ir, pdlvm_op symbol, pdlvm_op *users,
                                          size_t capacity, size_t *count);

/* Walking. Each step gives none at the end of `top`. To erase ops on the way, walk in post-order
 * and step first:
 *
 *     for (pdlvm_op op = top; op.id; op = pdlvm_walk_preorder(ir, top, op))
 *     for (pdlvm_op op = pdlvm_walk_postorder_first(ir, top); op.id; op = next) {
 *         next = pdlvm_walk_postorder(ir, top, op);
 */

/* The op after `op` in a walk that visits an op before those that it holds. It starts at `top`. */
PDLVM_API pdlvm_op pdlvm_walk_preorder(const pdlvm_ir *ir, pdlvm_op top, pdlvm_op op);

/* The first op of a walk that visits an op after those that it holds. It ends at `top`. */
PDLVM_API pdlvm_op pdlvm_walk_postorder_first(const pdlvm_ir *ir, pdlvm_op top);

/* The op after `op` in that walk. */
PDLVM_API pdlvm_op pdlvm_walk_postorder(const pdlvm_ir *ir, pdlvm_op top, pdlvm_op op);

/* Changes. A host may pass through invalid IR, which is verified before rules next run on it.
 * In a native rewrite they join that rewrite, and are verified and undone with it. The IR owns
 * what they create, and `created` may be NULL. */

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

/* Copies the op, with all it holds, to a position that is not within it. Where the op uses a `from`
 * of the mapping that is defined outside it, the copy uses the `to`. Locations are copied too. */
PDLVM_API pdlvm_status pdlvm_op_clone(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position,
                                      const pdlvm_replacement *mapping, size_t count,
                                      pdlvm_op *created);

/* Erases the op with all it holds. Its results must be unused; in a rewrite, by the end of it. */
PDLVM_API pdlvm_status pdlvm_op_erase(pdlvm_ir *ir, pdlvm_op op);

/* Redirects the uses of each result to a value, then erases the op. */
PDLVM_API pdlvm_status pdlvm_op_replace(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values,
                                        size_t count);

/* Moves the op, with all it holds, to a position that is not within it. */
PDLVM_API pdlvm_status pdlvm_op_move(pdlvm_ir *ir, pdlvm_op op, pdlvm_position position);

/* Makes the op use another value at that index. */
PDLVM_API pdlvm_status pdlvm_op_set_operand(pdlvm_ir *ir, pdlvm_op op, size_t index,
                                            pdlvm_value value);

/* Gives the op a new list of operands, of any length. If it has `operandSegmentSizes`, set that
 * too. */
PDLVM_API pdlvm_status pdlvm_op_set_operands(pdlvm_ir *ir, pdlvm_op op, const pdlvm_value *values,
                                             size_t count);

/* Makes the op branch to another block at that index. */
PDLVM_API pdlvm_status pdlvm_op_set_successor(pdlvm_ir *ir, pdlvm_op op, size_t index,
                                              pdlvm_block block);

/* Adds or changes an attribute. A value of none removes it. */
PDLVM_API pdlvm_status pdlvm_op_set_attribute(pdlvm_ir *ir, pdlvm_op op, const char *name,
                                              pdlvm_attr value);

/* Gives the op a location, which is an attribute such as `loc("a.py":1:2)`. */
PDLVM_API pdlvm_status pdlvm_op_set_location(pdlvm_ir *ir, pdlvm_op op, pdlvm_attr location);

/* Gives the op the fusion of the locations of `sources`. Diagnostics cite that of the first. */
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

/* Redirects the uses of each argument to a value, moves the block's ops to a position that is not
 * within it, and erases it. No branch may lead to it; in a rewrite, by the end of it. */
PDLVM_API pdlvm_status pdlvm_block_merge(pdlvm_ir *ir, pdlvm_block block, pdlvm_position position,
                                         const pdlvm_value *values, size_t count);

/* Erases the block with its ops. Nothing else may branch to it or use its values; in a rewrite, by
 * the end of it. */
PDLVM_API pdlvm_status pdlvm_block_erase(pdlvm_ir *ir, pdlvm_block block);

/* Moves the block, with all it holds, to a position that is not within it. */
PDLVM_API pdlvm_status pdlvm_block_move(pdlvm_ir *ir, pdlvm_block block,
                                        pdlvm_block_position position);

/* Gives the block a last argument. Branches to it are left as they are, here and below. */
PDLVM_API pdlvm_status pdlvm_block_add_argument(pdlvm_ir *ir, pdlvm_block block, pdlvm_type type,
                                                pdlvm_value *created);

/* Gives the block an argument at that index. The later ones move up. */
PDLVM_API pdlvm_status pdlvm_block_insert_argument(pdlvm_ir *ir, pdlvm_block block, size_t index,
                                                   pdlvm_type type, pdlvm_value *created);

/* Erases the argument at that index. It must be unused; in a rewrite, by the end of it. */
PDLVM_API pdlvm_status pdlvm_block_erase_argument(pdlvm_ir *ir, pdlvm_block block, size_t index);

/* Moves all blocks of `from` to a position that is not within them. One in `from` itself changes
 * nothing. */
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

/* Natives, which are C functions that rules call by name. docs/guides/natives.md is the guide. */
#ifndef PDLVM_NATIVES_H
#define PDLVM_NATIVES_H

#include "ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The kind of an argument or a result. Adding PDLVM_KIND_RANGE to a kind gives a range of that
 * kind. */
typedef int32_t pdlvm_kind;
enum {
    PDLVM_KIND_NONE = 0,
    PDLVM_KIND_OP = 1,
    PDLVM_KIND_VALUE = 2,
    PDLVM_KIND_TYPE = 3,
    PDLVM_KIND_ATTR = 4,
    PDLVM_KIND_REGION = 5, /* there is no range of these */
    PDLVM_KIND_BLOCK = 6,
    PDLVM_KIND_RANGE = 8,
    PDLVM_KIND_OPS = 9,
    PDLVM_KIND_VALUES = 10,
    PDLVM_KIND_TYPES = 11,
    PDLVM_KIND_ATTRS = 12,
    PDLVM_KIND_BLOCKS = 14
};

/* One call of a native. It is valid until the native returns. */
typedef struct pdlvm_call pdlvm_call;

/* A native. It sets every result and returns PDLVM_OK; a constraint may also return PDLVM_NO_MATCH.
 * Any other status ends the run with an error, and undoes the current rewrite. So does any misuse
 * of `call`, whatever the native returns. Only a rewrite may change the IR. */
typedef pdlvm_status (*pdlvm_native)(pdlvm_call *call, void *user);

/* The flags of pdlvm_native_options. */
enum {
    /* Several threads may call the native at once, and it neither reads nor changes IR outside the
     * function that holds its root. It must reach the IR through pdlvm_call_ir. One native without
     * this keeps a program to one thread. */
    PDLVM_NATIVE_PARALLEL = 1 << 0,
    /* Where a single argument is null, the answer is PDLVM_NO_MATCH, with no call. */
    PDLVM_NATIVE_NO_NULLS = 1 << 1,
    /* For a parallel native: it may also read the names, attributes and parents of the module and
     * of the ops directly in it, give those ops as results, and look up symbols. */
    PDLVM_NATIVE_READS_OUTER_OPS = 1 << 2,
    /* For a host that does not know a native's results. Though its signature leaves them open, PDLL
     * may call it with no declaration, and it then has none. */
    PDLVM_NATIVE_NO_RESULTS_UNLESS_DECLARED = 1 << 3
};

/* The options of pdlvm_register_constraint and pdlvm_register_rewrite. */
typedef struct {
    size_t struct_size;
    /* If given, rules that call the native with other kinds are refused at load. An example:
     * "op, type|types... -> attr". The kinds are op, value, type, attr and block, their plurals for
     * ranges, region, and any. `|` joins alternatives, and `...` makes the last one repeat. */
    const char *signature;
    uint64_t flags; /* PDLVM_NATIVE_* */
} pdlvm_native_options;

/* Registering natives. */

/* Registers a constraint for the programs that are loaded from now on. It replaces a built-in of
 * that name, and an earlier constraint of that name. Rules may also call it in a rewrite, where it
 * must hold. `user` must outlive those programs. */
PDLVM_API pdlvm_status pdlvm_register_constraint(pdlvm_context *context, const char *name,
                                                 pdlvm_native function, void *user,
                                                 const pdlvm_native_options *options);

/* Registers a rewrite, which may change the IR, for the programs that are loaded from now on. It
 * replaces a built-in of that name, and an earlier rewrite of that name. `user` must outlive those
 * programs. */
PDLVM_API pdlvm_status pdlvm_register_rewrite(pdlvm_context *context, const char *name,
                                              pdlvm_native function, void *user,
                                              const pdlvm_native_options *options);

/* Removes all registered natives, for the programs that are loaded from now on. Built-ins that they
 * replaced are restored. */
PDLVM_API void pdlvm_unregister_natives(pdlvm_context *context);

/* A plugin of the pdlvm command defines this function, to register natives and load dialects. The
 * command owns the context, and keeps the plugin loaded until that is destroyed. */
PDLVM_API pdlvm_status pdlvm_plugin_init(pdlvm_context *context);

/* The current call. */

/* Returns the IR that the rules are running on. The pointer is valid until the native returns. On
 * several threads it is a view of the caller's IR and not the same pointer, but handles are the
 * same in both. */
PDLVM_API pdlvm_ir *pdlvm_call_ir(const pdlvm_call *call);

/* Returns the context of the run. */
PDLVM_API pdlvm_context *pdlvm_call_context(const pdlvm_call *call);

/* Returns the root, which is the op that is being matched. A rewrite may have erased it already. */
PDLVM_API pdlvm_op pdlvm_call_root(const pdlvm_call *call);

/* Returns where the rewrite's new ops go: before the root or where that stood, unless the rule has
 * chosen another place. It is none during a match. */
PDLVM_API pdlvm_position pdlvm_call_position(const pdlvm_call *call);

/* Returns whether all other rules have reached a fixed point. If a native has asked and got false,
 * a greedy driver makes one more sweep before it ends, in which the answer is true. The run
 * continues if that sweep changes the IR. Under other drivers the answer is always false. */
PDLVM_API bool pdlvm_call_has_settled(pdlvm_call *call);

/* Gets the types that the current phase converts a type to: see docs/guides/conversion.md. A type
 * that no conversion applies to gives itself. The list is valid until the native returns. */
PDLVM_API pdlvm_status pdlvm_call_convert_type(pdlvm_call *call, pdlvm_type type,
                                               const pdlvm_type **types, size_t *count);

/* Gets the converted values that stand for a value. If they do not exist yet, a rewrite creates
 * them with a cast, and a match or a condition gets PDLVM_NO_MATCH. The list is valid until the
 * native returns. */
PDLVM_API pdlvm_status pdlvm_call_convert_value(pdlvm_call *call, pdlvm_value value,
                                                const pdlvm_value **values, size_t *count);

/* Reading arguments. Reading an argument as the wrong kind fails the run. A single argument may be
 * none, as when a `pdl_interp` matcher passes null. The functions for ranges read a single argument
 * as a range of one. */

/* Returns the number of arguments that the rule passes. */
PDLVM_API size_t pdlvm_call_argument_count(const pdlvm_call *call);

/* Returns the number of results that the rule expects. */
PDLVM_API size_t pdlvm_call_result_count(const pdlvm_call *call);

/* Returns the kind of an argument, or PDLVM_KIND_NONE for an index past the end. */
PDLVM_API pdlvm_kind pdlvm_call_argument_kind(const pdlvm_call *call, size_t argument);

/* Returns the kind that the rule expects of a result, or PDLVM_KIND_NONE for an index past the
 * end. */
PDLVM_API pdlvm_kind pdlvm_call_result_kind(const pdlvm_call *call, size_t result);

/* Returns an argument that is an op. */
PDLVM_API pdlvm_op pdlvm_call_op(pdlvm_call *call, size_t argument);

/* Returns an argument that is a value. */
PDLVM_API pdlvm_value pdlvm_call_value(pdlvm_call *call, size_t argument);

/* Returns an argument that is a type. */
PDLVM_API pdlvm_type pdlvm_call_type(pdlvm_call *call, size_t argument);

/* Returns an argument that is an attribute. */
PDLVM_API pdlvm_attr pdlvm_call_attr(pdlvm_call *call, size_t argument);

/* Returns an argument that is a region. */
PDLVM_API pdlvm_region pdlvm_call_region(pdlvm_call *call, size_t argument);

/* Returns an argument that is a block. */
PDLVM_API pdlvm_block pdlvm_call_block(pdlvm_call *call, size_t argument);

/* Returns the length of an argument that is a range. */
PDLVM_API size_t pdlvm_call_length(pdlvm_call *call, size_t argument);

/* Returns one element of an argument that is a range of ops. */
PDLVM_API pdlvm_op pdlvm_call_op_at(pdlvm_call *call, size_t argument, size_t index);

/* Returns one element of an argument that is a range of values. */
PDLVM_API pdlvm_value pdlvm_call_value_at(pdlvm_call *call, size_t argument, size_t index);

/* Returns one element of an argument that is a range of types. */
PDLVM_API pdlvm_type pdlvm_call_type_at(pdlvm_call *call, size_t argument, size_t index);

/* Returns one element of an argument that is a range of attributes. */
PDLVM_API pdlvm_attr pdlvm_call_attr_at(pdlvm_call *call, size_t argument, size_t index);

/* Returns one element of an argument that is a range of blocks. */
PDLVM_API pdlvm_block pdlvm_call_block_at(pdlvm_call *call, size_t argument, size_t index);

/* Setting results. Each function checks the result's kind and the handles, and copies them, so an
 * array may be on the stack. */

/* Sets a result to an op. */
PDLVM_API pdlvm_status pdlvm_call_set_op(pdlvm_call *call, size_t result, pdlvm_op op);

/* Sets a result to a value. */
PDLVM_API pdlvm_status pdlvm_call_set_value(pdlvm_call *call, size_t result, pdlvm_value value);

/* Sets a result to a type. */
PDLVM_API pdlvm_status pdlvm_call_set_type(pdlvm_call *call, size_t result, pdlvm_type type);

/* Sets a result to an attribute. */
PDLVM_API pdlvm_status pdlvm_call_set_attr(pdlvm_call *call, size_t result, pdlvm_attr attr);

/* Sets a result to a region. */
PDLVM_API pdlvm_status pdlvm_call_set_region(pdlvm_call *call, size_t result, pdlvm_region region);

/* Sets a result to a block. */
PDLVM_API pdlvm_status pdlvm_call_set_block(pdlvm_call *call, size_t result, pdlvm_block block);

/* Sets a result to a range of blocks. */
PDLVM_API pdlvm_status pdlvm_call_set_blocks(pdlvm_call *call, size_t result,
                                             const pdlvm_block *blocks, size_t count);

/* Sets a result to a range of ops. */
PDLVM_API pdlvm_status pdlvm_call_set_ops(pdlvm_call *call, size_t result, const pdlvm_op *ops,
                                          size_t count);

/* Sets a result to a range of values. */
PDLVM_API pdlvm_status pdlvm_call_set_values(pdlvm_call *call, size_t result,
                                             const pdlvm_value *values, size_t count);

/* Sets a result to a range of types. */
PDLVM_API pdlvm_status pdlvm_call_set_types(pdlvm_call *call, size_t result,
                                            const pdlvm_type *types, size_t count);

/* Sets a result to a range of attributes. */
PDLVM_API pdlvm_status pdlvm_call_set_attrs(pdlvm_call *call, size_t result,
                                            const pdlvm_attr *attrs, size_t count);

/* Memory, budgets and messages. */

/* Allocates memory for `count` items, aligned to 8 bytes, which is freed when the native returns.
 * If it returns NULL the run has failed, and the native may return any status. */
PDLVM_API void *pdlvm_call_scratch(pdlvm_call *call, size_t count, size_t item_size);

/* Charges work to the run's budget of steps, and gives the host a chance to cancel. Scratch memory
 * is charged automatically, at one step for four bytes. Any status but PDLVM_OK means that the run
 * has failed. */
PDLVM_API pdlvm_status pdlvm_call_spend(pdlvm_call *call, uint64_t steps);

/* Returns PDLVM_NO_MATCH, and records the reason. `explain` shows it, and so does the error if the
 * call is in a rewrite. The reason is not copied, so pass a literal. NULL withdraws an earlier
 * reason. */
PDLVM_API pdlvm_status pdlvm_call_decline(pdlvm_call *call, const char *reason);

/* Fails the run with a message, which is reported at the root. The native should return the status
 * that this gives. */
PDLVM_API pdlvm_status pdlvm_call_fail(pdlvm_call *call, const char *message);

/* Works as pdlvm_call_fail does, but reports the message at `op`, unless that is none or erased. */
PDLVM_API pdlvm_status pdlvm_call_fail_at(pdlvm_call *call, pdlvm_op op, const char *message);

/* Reports a warning at the root. Within a run, each call in the rules warns about an op only
 * once. */
PDLVM_API pdlvm_status pdlvm_call_warn(pdlvm_call *call, const char *message);

#ifdef __cplusplus
}
#endif
#endif

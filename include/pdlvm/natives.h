/* Natives: C functions that rules call by name. */
#ifndef PDLVM_NATIVES_H
#define PDLVM_NATIVES_H

#include "ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What an argument or result is. PDLVM_KIND_RANGE added to a kind gives a range of those. */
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

/* Returns PDLVM_OK with every result set, or from a constraint PDLVM_NO_MATCH. Any other status
 * ends the run with an error, and undoes the rewrite under way. So does a misuse of `call`,
 * whatever is returned. Only a rewrite may change the IR. */
typedef pdlvm_status (*pdlvm_native)(pdlvm_call *call, void *user);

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

typedef struct {
    size_t struct_size;
    /* If given, rules that call the native with other kinds are refused at load. An example:
     * "op, type|types... -> attr". The kinds are op, value, type, attr and block, their plurals for
     * ranges, region, and any. `|` joins alternatives, and `...` makes the last one repeat. */
    const char *signature;
    uint64_t flags; /* PDLVM_NATIVE_* */
} pdlvm_native_options;

/* Binds a name for the programs that are loaded from now on. It replaces a built-in of that name,
 * and an earlier registration in the same role. A rewrite may also call a constraint, which must
 * then hold. `user` must outlive those programs. */
PDLVM_API pdlvm_status pdlvm_register_constraint(pdlvm_context *context, const char *name,
                                                 pdlvm_native function, void *user,
                                                 const pdlvm_native_options *options);
PDLVM_API pdlvm_status pdlvm_register_rewrite(pdlvm_context *context, const char *name,
                                              pdlvm_native function, void *user,
                                              const pdlvm_native_options *options);

/* Undoes every registration, for the programs that are loaded from now on. Built-ins that were
 * replaced come back. */
PDLVM_API void pdlvm_unregister_natives(pdlvm_context *context);

/* What a plugin of the pdlvm command defines: it registers natives and loads dialects. The
 * command owns the context, and keeps the plugin loaded until that is destroyed. */
PDLVM_API pdlvm_status pdlvm_plugin_init(pdlvm_context *context);

/* It lasts until the native returns: on several threads it is not the host's pointer, but a view of
 * that IR. Handles are the same in both. */
PDLVM_API pdlvm_ir *pdlvm_call_ir(const pdlvm_call *call);
PDLVM_API pdlvm_context *pdlvm_call_context(const pdlvm_call *call);

/* The op that is being matched. A rewrite may have erased it. */
PDLVM_API pdlvm_op pdlvm_call_root(const pdlvm_call *call);

/* Where a rewrite's new ops go: before the root or where it stood, unless the rule has chosen
 * another place. None while matching. */
PDLVM_API pdlvm_position pdlvm_call_position(const pdlvm_call *call);

/* Whether no other rule has anything left to do. If a native asks and is told no, a greedy driver
 * that would end makes one more sweep, in which the answer is yes. It goes on if that changes the
 * IR. Other drivers never say yes. */
PDLVM_API bool pdlvm_call_has_settled(pdlvm_call *call);

/* What the running phase converts a type to: see docs/guides/conversion.md. A type that no
 * conversion is for gives itself. The list lasts until the native returns. */
PDLVM_API pdlvm_status pdlvm_call_convert_type(pdlvm_call *call, pdlvm_type type,
                                               const pdlvm_type **types, size_t *count);

/* Likewise the values that stand for a value. If they do not exist yet, a new cast makes them; but
 * in a match or a condition the answer is then PDLVM_NO_MATCH. */
PDLVM_API pdlvm_status pdlvm_call_convert_value(pdlvm_call *call, pdlvm_value value,
                                                const pdlvm_value **values, size_t *count);

/* The arguments and results as the rule declares them. An index past the end has no kind. */
PDLVM_API size_t pdlvm_call_argument_count(const pdlvm_call *call);
PDLVM_API size_t pdlvm_call_result_count(const pdlvm_call *call);
PDLVM_API pdlvm_kind pdlvm_call_argument_kind(const pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_kind pdlvm_call_result_kind(const pdlvm_call *call, size_t result);

/* A single argument. A `pdl_interp` matcher may pass none. */
PDLVM_API pdlvm_op pdlvm_call_op(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_value pdlvm_call_value(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_type pdlvm_call_type(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_attr pdlvm_call_attr(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_region pdlvm_call_region(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_block pdlvm_call_block(pdlvm_call *call, size_t argument);

/* A range argument, read in place. A single argument reads as a range of one. */
PDLVM_API size_t pdlvm_call_length(pdlvm_call *call, size_t argument);
PDLVM_API pdlvm_op pdlvm_call_op_at(pdlvm_call *call, size_t argument, size_t index);
PDLVM_API pdlvm_value pdlvm_call_value_at(pdlvm_call *call, size_t argument, size_t index);
PDLVM_API pdlvm_type pdlvm_call_type_at(pdlvm_call *call, size_t argument, size_t index);
PDLVM_API pdlvm_attr pdlvm_call_attr_at(pdlvm_call *call, size_t argument, size_t index);
PDLVM_API pdlvm_block pdlvm_call_block_at(pdlvm_call *call, size_t argument, size_t index);

/* Each checks the result's kind and the handles, and copies them. */
PDLVM_API pdlvm_status pdlvm_call_set_op(pdlvm_call *call, size_t result, pdlvm_op op);
PDLVM_API pdlvm_status pdlvm_call_set_value(pdlvm_call *call, size_t result, pdlvm_value value);
PDLVM_API pdlvm_status pdlvm_call_set_type(pdlvm_call *call, size_t result, pdlvm_type type);
PDLVM_API pdlvm_status pdlvm_call_set_attr(pdlvm_call *call, size_t result, pdlvm_attr attr);
PDLVM_API pdlvm_status pdlvm_call_set_region(pdlvm_call *call, size_t result, pdlvm_region region);
PDLVM_API pdlvm_status pdlvm_call_set_block(pdlvm_call *call, size_t result, pdlvm_block block);
PDLVM_API pdlvm_status pdlvm_call_set_blocks(pdlvm_call *call, size_t result,
                                             const pdlvm_block *blocks, size_t count);
PDLVM_API pdlvm_status pdlvm_call_set_ops(pdlvm_call *call, size_t result, const pdlvm_op *ops,
                                          size_t count);
PDLVM_API pdlvm_status pdlvm_call_set_values(pdlvm_call *call, size_t result,
                                             const pdlvm_value *values, size_t count);
PDLVM_API pdlvm_status pdlvm_call_set_types(pdlvm_call *call, size_t result,
                                            const pdlvm_type *types, size_t count);
PDLVM_API pdlvm_status pdlvm_call_set_attrs(pdlvm_call *call, size_t result,
                                            const pdlvm_attr *attrs, size_t count);

/* Memory for `count` items, aligned to 8 bytes, that lasts until the native returns. NULL means
 * that the run has failed: return any status. */
PDLVM_API void *pdlvm_call_scratch(pdlvm_call *call, size_t count, size_t item_size);

/* Charges that much work to the run's budget of steps, and lets the host cancel. Scratch is charged
 * already, a step for four bytes. Unless this gives PDLVM_OK, the run has failed. */
PDLVM_API pdlvm_status pdlvm_call_spend(pdlvm_call *call, uint64_t steps);

/* Gives PDLVM_NO_MATCH, and notes why there is no answer, for `explain` and for the error that this
 * is in a rewrite. The reason is not copied, so pass a literal. NULL withdraws an earlier one. */
PDLVM_API pdlvm_status pdlvm_call_decline(pdlvm_call *call, const char *reason);

/* Fails the run with a message, which is reported at the root. Return what this returns. */
PDLVM_API pdlvm_status pdlvm_call_fail(pdlvm_call *call, const char *message);

/* The same, but reported at `op`, unless that is none or erased. */
PDLVM_API pdlvm_status pdlvm_call_fail_at(pdlvm_call *call, pdlvm_op op, const char *message);

/* Reports a warning at the root. In one run, a call in the rules warns about each op only once. */
PDLVM_API pdlvm_status pdlvm_call_warn(pdlvm_call *call, const char *message);

#ifdef __cplusplus
}
#endif
#endif

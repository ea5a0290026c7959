/* Running rules on a host's own IR, such as MLIR's. The host mirrors its IR into a pdlvm_ir, runs
 * the rules there, and replays their edits (see `edits.h`). Facts that only the host knows stay
 * with it, and the engine asks for them through callbacks. docs/guides/hosts.md is the guide. */
#ifndef PDLVM_HOST_H
#define PDLVM_HOST_H

#include "attributes.h"
#include "edits.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The callbacks through which a context asks the host about types, attributes and dialects. Any
 * thread that uses the context may call them. */
typedef struct {
    size_t struct_size;
    /* The text of a foreign type or attribute, after its `!` or `#` and without an attribute's
     * type. It must last as long as the context. It is asked for only when something looks inside.
     */
    pdlvm_string (*spell)(const void *identity, bool is_type, void *user);
    /* The engine has made a dialect's type or attribute from text, or dense elements that are not
     * small. If the host has given the engine that value before, it puts that handle here. */
    pdlvm_status (*identify_type)(pdlvm_type *type, void *user);
    pdlvm_status (*identify_attr)(pdlvm_attr *attr, void *user);
    /* Rules that are being loaded name this op. The host may define it, and others, now. The name
     * is NULL for an op whose name they compute. */
    pdlvm_status (*meet_op)(const char *name, void *user);
    /* The bytes that a foreign resource has now, laid out as for pdlvm_attr_data; or none. They
     * must last until the run ends. */
    pdlvm_string (*read_resource)(const void *identity, void *user);
    void *user;
} pdlvm_context_host;

/* Installs the host's callbacks. Call it once, before rules are loaded. `meet_op` and
 * `read_resource` may be NULL. The types and attributes that the context already has are passed to
 * the `identify` callbacks at once, and must keep their handles. */
PDLVM_API pdlvm_status pdlvm_context_set_host(pdlvm_context *context,
                                              const pdlvm_context_host *host);

/* Builds an opaque type that stands for one of the host's. Equal identities give equal handles. */
PDLVM_API pdlvm_status pdlvm_type_foreign(pdlvm_context *context, const void *identity,
                                          pdlvm_type *out);

/* Builds an opaque attribute that stands for one of the host's. Equal identities give equal
 * handles. `type` may be none. */
PDLVM_API pdlvm_status pdlvm_attr_foreign(pdlvm_context *context, const void *identity,
                                          pdlvm_type type, pdlvm_attr *out);

/* Dense elements count as small if they have at most this many bytes. */
enum { PDLVM_SMALL_DATA_SIZE = 256 };

/* Builds dense elements whose bytes stay with the host. They must be neither small nor a splat. The
 * bytes are laid out as for pdlvm_attr_data, and must stay valid as long as the context. */
PDLVM_API pdlvm_status pdlvm_attr_borrow_data(pdlvm_context *context, pdlvm_type type,
                                              const void *data, size_t size, pdlvm_attr *out);

/* Builds a `dense_resource` whose bytes the host supplies each time that a rule reads them. */
PDLVM_API pdlvm_status pdlvm_attr_foreign_resource(pdlvm_context *context, const void *identity,
                                                   pdlvm_type type, const char *key,
                                                   pdlvm_attr *out);

/* The traits of pdlvm_dialect_define_op. docs/reference/dialects.md describes the first six. */
enum {
    PDLVM_OP_COMMUTATIVE = 1 << 0,
    PDLVM_OP_TERMINATOR = 1 << 1,
    PDLVM_OP_ISOLATED = 1 << 2,
    PDLVM_OP_GRAPH_REGION = 1 << 3,
    PDLVM_OP_NO_TERMINATOR = 1 << 4,
    PDLVM_OP_SYMBOL_TABLE = 1 << 5,
    PDLVM_OP_NO_RESULTS = 1 << 6,
    PDLVM_OP_ONE_RESULT = 1 << 7,
    PDLVM_OP_ONE_REGION = 1 << 8,
    /* The engine asks the pdlvm_ir_host about each op. With no host, the op counts as having
     * effects, no constant value and no inferred result types. */
    PDLVM_OP_ASK_EFFECTS = 1 << 9,
    PDLVM_OP_ASK_CONSTANT = 1 << 10,
    PDLVM_OP_ASK_RESULT_TYPES = 1 << 11
};

/* Defines an op by its traits alone, with no dialect file. The op may have any operands, successors
 * and attributes. `defaults` is none, or a dictionary of the attributes that a new op gets unless
 * it is given them. In that dictionary, only the lengths of `operandSegmentSizes` and
 * `resultSegmentSizes` matter: they say how many groups the op has. A definition from a dialect
 * file, whether earlier or later, takes precedence, and the host is then asked only for what that
 * leaves open. */
PDLVM_API pdlvm_status pdlvm_dialect_define_op(pdlvm_context *context, const char *name,
                                               uint64_t traits, pdlvm_attr defaults);

/* Mirroring. */

/* An op's name and attributes, as the engine holds them. Any number of ops may share one. */
typedef struct {
    uint32_t name;
    pdlvm_attr properties, attributes; /* none when empty */
    uint32_t summary;                  /* of those, for the engine's own use */
} pdlvm_op_header;

/* Builds the header for ops with that name and those attributes. Either dictionary may be none. For
 * an op with a definition, it does not matter which of the two holds an attribute. */
PDLVM_API pdlvm_status pdlvm_op_header_make(pdlvm_context *context, const char *name,
                                            pdlvm_attr properties, pdlvm_attr attributes,
                                            pdlvm_op_header *out);

/* One op of a pdlvm_op_run. */
typedef struct {
    pdlvm_op_header header;
    uint32_t operand_count, result_count, successor_count;
    uint32_t region_count; /* they start with no blocks */
} pdlvm_mirrored_op;

/* A sequence of ops to add to a block. Each op takes its operands, result types and successors from
 * these lists in turn. */
typedef struct {
    size_t struct_size;
    const pdlvm_mirrored_op *ops;
    size_t op_count;
    const uint32_t *operands; /* places in `values` */
    const pdlvm_type *result_types;
    const pdlvm_block *successors;
    /* The results are written after the first `value_count`, so later ops of the run may use them.
     */
    pdlvm_value *values;
    size_t value_count;
    pdlvm_op *created; /* one is written for each op */
} pdlvm_op_run;

/* Appends ops to the block, many times as fast as pdlvm_op_create would. Call it before
 * pdlvm_ir_set_host. After a failure, destroy the IR. */
PDLVM_API pdlvm_status pdlvm_block_mirror_ops(pdlvm_ir *ir, pdlvm_block block,
                                              const pdlvm_op_run *run);

/* A host's answer about the effects of an op. */
typedef int32_t pdlvm_effects;
enum {
    PDLVM_HAS_EFFECTS = 0,
    PDLVM_REMOVABLE = 1, /* it may go if it is unused, as a load may */
    PDLVM_PURE = 2       /* it has no effects, and nor has anything within it */
};

/* The callbacks through which the engine asks the host about the ops of one mirror. Within a
 * rewrite, an op may be so new that the host must call pdlvm_ir_take_edits before it can answer. */
typedef struct {
    size_t struct_size;
    pdlvm_effects (*effects)(pdlvm_op op, void *user);
    pdlvm_attr (*constant)(pdlvm_op op, void *user); /* its value, or none */
    /* Gives the result types of an op that is about to be made, in a list that lasts until the next
     * call; or returns PDLVM_NO_MATCH if it cannot. */
    pdlvm_status (*infer)(const char *name, const pdlvm_value *operands, size_t operand_count,
                          pdlvm_attr properties, pdlvm_attr attributes, const pdlvm_type **types,
                          size_t *count, void *user);
    /* Where diagnostics about the op point. It may be one that the rewrite has made or erased. */
    pdlvm_place (*place)(pdlvm_op op, void *user);
    pdlvm_attr (*location)(pdlvm_op op, void *user);
    /* The rewrite from which the host has taken edits is undone. */
    void (*undo)(void *user);
    void *user;
    /* If this is set, the ops around it lack the rest of what they hold. A search for a symbol or
     * for its users that would need that is an error. */
    pdlvm_op whole;
} pdlvm_ir_host;

/* Ends the mirroring, and installs the host's callbacks, any of which may be NULL. The host
 * guarantees that the IR is valid, so runs do not verify it first. */
PDLVM_API pdlvm_status pdlvm_ir_set_host(pdlvm_ir *ir, const pdlvm_ir_host *host);

/* Passes the handler the edits that the current rewrite has made since the last call, so that the
 * host can bring its IR up to date. No listener receives those edits again. If `handler` is NULL
 * they are dropped, which is right for edits that only repeat the host's own changes. Outside a
 * rewrite it does nothing. */
PDLVM_API pdlvm_status pdlvm_ir_take_edits(pdlvm_ir *ir, pdlvm_edit_handler handler, void *user);

/* Sets where the current rewrite puts its new ops from now on. */
PDLVM_API pdlvm_status pdlvm_ir_set_position(pdlvm_ir *ir, pdlvm_position position);

/* Returns whether the program can neither change an op of that name that has no results, such as a
 * function, nor look outside one. If so, the host can mirror and rewrite such ops one at a time. */
PDLVM_API bool pdlvm_program_stays_within(const pdlvm_program *program, const char *name);

#ifdef __cplusplus
}
#endif
#endif

/* For a host that has IR of its own, such as MLIR. It mirrors that IR into a pdlvm_ir, runs rules
 * there, and replays their edits: see edits.h. What the host knows best stays with it, and the
 * engine asks for it here. docs/guides/hosts.md shows the whole round. */
#ifndef PDLVM_HOST_H
#define PDLVM_HOST_H

#include "attributes.h"
#include "edits.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Types, attributes and dialects. Any thread that uses the context may call these. */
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

/* Call it once, before rules are loaded. The last two callbacks may be NULL. The types and
 * attributes that the context has already are identified at once, and must keep their handles. */
PDLVM_API pdlvm_status pdlvm_context_set_host(pdlvm_context *context,
                                              const pdlvm_context_host *host);

/* An opaque type or attribute that stands for one of the host's. Equal identities give equal
 * handles. `type` may be none. */
PDLVM_API pdlvm_status pdlvm_type_foreign(pdlvm_context *context, const void *identity,
                                          pdlvm_type *out);
PDLVM_API pdlvm_status pdlvm_attr_foreign(pdlvm_context *context, const void *identity,
                                          pdlvm_type type, pdlvm_attr *out);

/* Dense elements are small up to this many bytes. */
enum { PDLVM_SMALL_DATA_SIZE = 256 };

/* Dense elements that are neither small nor a splat. The bytes are laid out as for pdlvm_attr_data,
 * and are not copied: they must last as long as the context. */
PDLVM_API pdlvm_status pdlvm_attr_borrow_data(pdlvm_context *context, pdlvm_type type,
                                              const void *data, size_t size, pdlvm_attr *out);

/* A `dense_resource` whose bytes the host gives each time that a rule reads them. */
PDLVM_API pdlvm_status pdlvm_attr_foreign_resource(pdlvm_context *context, const void *identity,
                                                   pdlvm_type type, const char *key,
                                                   pdlvm_attr *out);

/* What holds for every op of a name. docs/reference/dialects.md describes the first six. */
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
    /* The IR's host is asked about each such op. Without one, it has effects and so on. */
    PDLVM_OP_ASK_EFFECTS = 1 << 9,
    PDLVM_OP_ASK_CONSTANT = 1 << 10,
    PDLVM_OP_ASK_RESULT_TYPES = 1 << 11
};

/* Defines an op by its traits, as pdlvm_dialect_load would. It may have any operands, successors
 * and attributes. `defaults` is none, or a dictionary of the attributes that a new op gets if it is
 * not given them. There, `operandSegmentSizes` and `resultSegmentSizes` only say by their lengths
 * how many groups the op has. If the op has a definition already, or gets one from a file later,
 * that counts instead. The host is then asked only for what it leaves open. */
PDLVM_API pdlvm_status pdlvm_dialect_define_op(pdlvm_context *context, const char *name,
                                               uint64_t traits, pdlvm_attr defaults);

/* Mirroring. */

/* An op's name and attributes, as the engine holds them. Any number of ops may share one. */
typedef struct {
    uint32_t name;
    pdlvm_attr properties, attributes; /* none when empty */
    uint32_t summary;                  /* of those, for the engine's own use */
} pdlvm_op_header;

/* The dictionaries may be none. For a defined op it does not matter which has an attribute. */
PDLVM_API pdlvm_status pdlvm_op_header_make(pdlvm_context *context, const char *name,
                                            pdlvm_attr properties, pdlvm_attr attributes,
                                            pdlvm_op_header *out);

typedef struct {
    pdlvm_op_header header;
    uint32_t operand_count, result_count, successor_count;
    uint32_t region_count; /* they start with no blocks */
} pdlvm_mirrored_op;

/* A run of ops. Each takes its operands, result types and successors from these lists in turn. */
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

/* Adds the ops at the end of the block, many times as fast as pdlvm_op_create would. It must come
 * before pdlvm_ir_set_host. After a failure, destroy the IR. */
PDLVM_API pdlvm_status pdlvm_block_mirror_ops(pdlvm_ir *ir, pdlvm_block block,
                                              const pdlvm_op_run *run);

typedef int32_t pdlvm_effects;
enum {
    PDLVM_HAS_EFFECTS = 0,
    PDLVM_REMOVABLE = 1, /* it may go if it is unused, as a load may */
    PDLVM_PURE = 2       /* it has no effects, and nor has anything within it */
};

/* What the engine asks about one mirror. Within a rewrite, an op may be so new that the host must
 * call pdlvm_ir_take_edits first. */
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

/* Ends the mirroring. The host vouches that the IR is valid, so no run verifies it first. Any
 * callback may be NULL. */
PDLVM_API pdlvm_status pdlvm_ir_set_host(pdlvm_ir *ir, const pdlvm_ir_host *host);

/* Within a rewrite, hands over the edits that it has made since the last call, so that the host's
 * IR is current before the host works on it. No listener gets those again. With no handler they are
 * dropped, as is right for edits that only repeat the host's own. Elsewhere it does nothing. */
PDLVM_API pdlvm_status pdlvm_ir_take_edits(pdlvm_ir *ir, pdlvm_edit_handler handler, void *user);

/* Within a rewrite, makes this the place where the rule puts its new ops from now on. */
PDLVM_API pdlvm_status pdlvm_ir_set_position(pdlvm_ir *ir, pdlvm_position position);

/* Whether the phases can neither change an op of that name without results, nor reach out of one.
 * What such ops hold can then be mirrored and rewritten an op at a time. */
PDLVM_API bool pdlvm_program_stays_within(const pdlvm_program *program, const char *name);

#ifdef __cplusplus
}
#endif
#endif

/* The IR in memory, and how to read it.
 *
 * Ops, values, blocks and regions are nodes of one cache line each, named by 32-bit ids and kept
 * in chunks that never move. An op's node is also its first result, so the step from an operand to
 * the op that defines it is a single load. Node 0 is null: all its fields are 0, so a chain of
 * reads needs no test along the way. Lists of any length lie in a second store, of words. */
#ifndef PDLVM_IR_ARENA_H
#define PDLVM_IR_ARENA_H

#include "base/source.h"
#include "ir/context.h"
#include "ir/observations.h"

typedef uint32_t ir_id;       /* a node */
typedef uint32_t ir_words_id; /* a place in the word store; 0 is none */
typedef uint32_t ir_location; /* see location.h; 0 is unknown */

/* A later result has a bit to itself, since each step from a value to its op tests for one. */
enum { IR_FREE, IR_OP, IR_ARGUMENT, IR_BLOCK, IR_REGION, IR_RESULT = 8 };

/* A node's state: its kind, these flags, and in the remaining bits its generation. */
enum {
    IR_KIND_MASK = 15,
    IR_ERASED = 1 << 4,        /* by edits that are not yet committed */
    IR_HAS_REGIONS = 1 << 5,   /* of an op */
    IR_QUEUED = 1 << 6,        /* of an op: on the greedy driver's worklist */
    IR_IDLE = 1 << 7,          /* of an op: a visit would find nothing; see driver/idle_ops.h */
    IR_ANALYSED = 1 << 8,      /* of a region: its dominator tree is current */
    IR_SEEN = IR_ANALYSED,     /* of an op: met already by the pass under way */
    IR_INDEXED = 1 << 9,       /* of a block: its symbols are in the IR's table */
    IR_WAITING = IR_INDEXED,   /* of an op: queued behind what it depends on; see driver/order.h */
    IR_USED_AGAIN = 1 << 10,   /* of a value or a block: it has more than one use or edge */
    IR_CERTIFIED = 1 << 11,    /* of a region: it has a certificate; see flow.h */
    IR_COUNTED = IR_CERTIFIED, /* of a value: the IR keeps a count of its uses; see use_count.h */
    IR_GENERATION_SHIFT = 12
};

enum { IR_HEAD_OPERANDS = 3, IR_CHUNK_SHIFT = 10, IR_WORD_CHUNK_SHIFT = 14 };
enum { IR_CHUNK_NODES = 1 << IR_CHUNK_SHIFT, IR_WORD_CHUNK_SIZE = 1 << IR_WORD_CHUNK_SHIFT };

/* An op in brief, so that most rules can be ruled out without a look at another node. */
typedef struct {
    uint8_t producers[IR_HEAD_OPERANDS]; /* the digests of their names */
    uint8_t attribute; /* the digest of the value of its only one; 0 for none; or one of these: */
} ir_shape;

enum { SHAPE_SEVERAL_ATTRIBUTES = 254, SHAPE_SEGMENT_SIZES = 255 };

static inline uint8_t term_digest(term_id term) {
    return (uint8_t)term;
}

static inline uint8_t attribute_digest(term_id attribute) {
    return (uint8_t)(1 + attribute % (SHAPE_SEVERAL_ATTRIBUTES - 1));
}

typedef struct {
    term_id name;          /* 0 unless this is an op */
    term_id type;          /* of a value; 0 for an op without results */
    ir_words_id first_use; /* of a value; for a block, the first edge into it */
    ir_id id;
    uint32_t state;
    ir_id parent;     /* a result's or region's op, an op's or argument's block, a block's region */
    ir_id prev, next; /* among the ops of a block or the blocks of a region; a region has `next` */
    union {
        struct { /* an op */
            uint32_t operand_count, result_count;
            ir_id head_operands[IR_HEAD_OPERANDS]; /* 0 past the count */
            term_id properties, attributes;        /* 0 when empty */
            ir_shape shape;
        };
        struct { /* a block of ops, or a region of blocks */
            ir_id first_child, last_child;
            uint32_t argument_count;
            ir_words_id arguments;
            /* The block's span in the dominator tree; both 0 if it is unreachable. */
            uint32_t tree_entry, tree_exit;
            ir_id dominator; /* its parent in that tree */
            union {
                uint32_t vertex;     /* of a block: its place in its region's certificate, or 0 */
                uint32_t emptied_at; /* of a region: its place, if any, in `emptied_regions` */
            };
        };
        uint32_t number; /* of a later result or an argument */
    };
} ir_node;

/* What matching seldom reads. It is packed, since there is one for each node. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t order; /* grows along the block */
    ir_location location;
    ir_words_id extras; /* region count, successor count, regions, successors, results, edges */
    union {
        ir_words_id uses; /* an ir_use for each operand; then, past the head, all operands */
        uint32_t argument_capacity; /* of a block; it never shrinks, so that undoing finds room */
    };
} ir_cold;

typedef struct {
    ir_node nodes[IR_CHUNK_NODES];
    ir_cold cold[IR_CHUNK_NODES];
} ir_chunk;

/* A link in a value's list of uses, or in a block's list of the edges into it. Each list starts
 * with the newest. */
typedef struct {
    ir_words_id next, prev;
    ir_id user;
} ir_use;

enum { IR_USE_WORDS = sizeof(ir_use) / sizeof(uint32_t), IR_WORD_CLASSES = 64 };

/* Where an op goes: before `before`, or at the end of the block when that is 0. */
typedef struct {
    ir_id block, before;
} ir_position;

/* An op's node is also its first result, so this says which of the two is meant. */
typedef struct {
    const ir_node *node;
    bool is_value;
} ir_item;

/* The edits since the last commit. See journal.h. */
typedef struct {
    VEC(struct ir_edit) edits;
    job *rewrite;                   /* the job of the rewrite under way, or NULL */
    ir_position cursor;             /* where that rewrite puts new ops */
    VEC(ir_position) outer_cursors; /* where it put them before */
    id_vec emptied_regions;         /* whose ops it has given to a new op, or inlined */
    id_span matched;                /* the ops whose locations they inherit */
    ir_id root;                     /* the op at which diagnostics cite them */
    ir_location location;           /* the fusion of those, once an op has needed it */
    id_vec suspects;                /* uses that are yet to be verified: see suspects.h */
    ir_id self_replaced;            /* an op that was replaced with its own result, or 0 */
    uint32_t taken_count;           /* of the edits, by pdlvm_ir_take_edits */
    bool is_shared;                 /* that was called, so the host must hear of an undo */
    bool has_changed_flow;          /* blocks or branches have changed */
    bool has_changed_type;          /* of some value */
    bool is_flow_admitted;          /* by the verifier, so certificates hold for them too */
    bool is_rewound;                /* the IR is shown as it was before the edits */
    uint64_t steps;                 /* the work of checks and queries, for a run's budget */
    job *frozen_by;                 /* the job of a run that is matching, when nothing may change */
} ir_journal;

/* See touches.h. */
typedef struct {
    VEC(struct touch) entries;
    uint32_t count_before_last; /* call of touches_record */
    size_t compacts_above;
    VEC(struct touch_author) authors;
    pool strings; /* of the authors */
} touch_log;

/* See forest.h. */
typedef VEC(struct forest_vertex) ir_forest;

/* See nesting.c. */
typedef struct {
    ir_forest forest;
    id_map vertex_of;
} ir_nesting;

/* See flow.h. */
typedef struct {
    ir_forest forest;
    id_vec regions; /* all that have IR_CERTIFIED, and some that had */
} ir_certificates;

/* See symbol_references.h. Start it zeroed. */
typedef struct {
    id_vec found, met;
    id_map last_search_of; /* by term */
    uint32_t search_count;
} ir_reference_finder;

/* See symbol_users.c. */
typedef struct {
    id_map list_of;
    VEC(struct symbol_user_list) lists;
    VEC(struct symbol_user) entries;
    uint32_t first_entry_count; /* those that came when their tables were indexed */
    ir_reference_finder finder;
} ir_symbol_users;

/* See use_count.h. */
typedef struct {
    VEC(struct use_count) entries;
    id_map entry_of; /* by value: its index, plus 1 */
} ir_use_counts;

/* The origin of each chunk: where item 0 would lie if the chunk went back that far. An id is then
 * added to it as it is, which saves two instructions of each look-up. */
typedef VEC(uintptr_t) chunk_table;

/* Knowing the last lets a view hand its list back without walking it. */
typedef struct {
    uint32_t first, last; /* the latter means nothing while the former is 0 */
} free_list;

enum { IR_NOTED_HEADERS = 64 };

struct pdlvm_ir {
    chunk_table chunks, cold_chunks, word_chunks;
    pdlvm_context *context;
    ir_id root;
    source source;     /* the text it was read from, if any */
    term_id resources; /* a name that holds the text of the `{-# ... #-}` trailer, or 0 */
    term_id aliases;   /* those that the text's dialect types and attributes use, or 0 */
    bool is_verified;  /* and unchanged since, but by rewrites */
    uint32_t definitions_version; /* of the context, when its ops were last made to fit */
    ir_journal journal;
    touch_log touches;

    id_map symbols;
    ir_symbol_users symbol_users;
    ir_nesting nesting;
    ir_certificates certificates;
    ir_use_counts use_counts;

    ir_observations observed; /* a view that rewrites reads the maps of its whole */

    ir_id next_node;
    ir_words_id next_word, word_limit;
    free_list free_nodes, free_words[IR_WORD_CLASSES];
    /* The ends of chunks that views left. Each starts with the next and with its own limit. */
    ir_words_id spare_words;
    VEC(void *) allocations;
    char *slab; /* what is left of the last one, for further chunks */
    size_t slab_room;

    /* Set by the reader of a notation other than MLIR's: gives its name for a value, or 0. */
    term_id (*notation_name)(const pdlvm_ir *ir, const ir_node *value);

    pdlvm_ir_host host;                          /* zeros unless this mirrors a host's IR */
    uint32_t noted_headers[IR_NOTED_HEADERS][2]; /* names and properties of mirrored ops, by hash */

    /* While rules are confined to one op of the root: see confinement.h. */
    ir_id confined_to;
    bool has_escaped;
    id_map outer_symbols; /* the root's ops by name, which the views share */

#ifdef PDLVM_ASSERTIONS
    struct {
        uint64_t change_count, count_at_last; /* commits and undos; at the last audit */
    } audits;
#endif

    pdlvm_ir *whole; /* NULL unless this is a view: see view.h */
    pthread_mutex_t *whole_lock;
};

static inline const pdlvm_ir *ir_whole(const pdlvm_ir *ir) {
    return ir->whole ? ir->whole : ir;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): an origin lies outside its chunk, so it is no pointer. */
static inline ir_node *ir_get(const pdlvm_ir *ir, ir_id id) {
    return (ir_node *)(ir->chunks.items[id >> IR_CHUNK_SHIFT] + id * sizeof(ir_node));
}

static inline ir_cold *ir_get_cold(const pdlvm_ir *ir, ir_id id) {
    return (ir_cold *)(ir->cold_chunks.items[id >> IR_CHUNK_SHIFT] + id * sizeof(ir_cold));
}

static inline uint32_t *ir_words(const pdlvm_ir *ir, ir_words_id id) {
    return (uint32_t *)(ir->word_chunks.items[id >> IR_WORD_CHUNK_SHIFT] + id * sizeof(uint32_t));
}
/* NOLINTEND(performance-no-int-to-ptr) */

static inline ir_use *ir_get_use(const pdlvm_ir *ir, ir_words_id id) {
    return (ir_use *)ir_words(ir, id);
}

static inline uint32_t ir_kind(const ir_node *node) {
    return node->state & IR_KIND_MASK;
}

static inline ir_node *ir_parent(const pdlvm_ir *ir, const ir_node *node) {
    return ir_get(ir, node->parent);
}

static inline bool ir_has_at_most_one_block(const ir_node *region) {
    return region->first_child == region->last_child;
}

/* A successor may lie in another region until it is verified. */
static inline bool ir_is_block_of(const ir_node *node, const ir_node *region) {
    return node->parent == region->id && !(node->state & IR_ERASED);
}

/* For two ops of one block. An argument comes before every op. */
static inline bool ir_comes_before(const pdlvm_ir *ir, const ir_node *op, const ir_node *other) {
    return ir_get_cold(ir, op->id)->order < ir_get_cold(ir, other->id)->order;
}

/* The op that holds an op; null for the root. */
static inline ir_node *ir_parent_op(const pdlvm_ir *ir, const ir_node *op) {
    return ir_parent(ir, ir_parent(ir, ir_parent(ir, op)));
}

static inline const char *ir_op_name(const pdlvm_ir *ir, const ir_node *op) {
    return name_text(ir->context, op->name);
}

/* The spans below stay readable until the next commit, but for a block's arguments, which last
 * until it gets another. An edit may change their items. */

static inline id_span ir_operands(const pdlvm_ir *ir, const ir_node *op) {
    uint32_t count = op->operand_count;
    if (LIKELY(count <= IR_HEAD_OPERANDS))
        return (id_span){op->head_operands, count};
    return (id_span){ir_words(ir, ir_get_cold(ir, op->id)->uses + count * IR_USE_WORDS), count};
}

/* Reads as "no regions, no successors" for an op without extras, since word 0 starts zeros. */
static inline uint32_t *ir_extras(const pdlvm_ir *ir, const ir_node *op) {
    return ir_words(ir, ir_get_cold(ir, op->id)->extras);
}

static inline id_span ir_regions(const pdlvm_ir *ir, const ir_node *op) {
    const uint32_t *extras = ir_extras(ir, op);
    return (id_span){extras + 2, extras[0]};
}

static inline id_span ir_successors(const pdlvm_ir *ir, const ir_node *op) {
    const uint32_t *extras = ir_extras(ir, op);
    return (id_span){extras + 2 + extras[0], extras[1]};
}

static inline id_span ir_block_successors(const pdlvm_ir *ir, const ir_node *block) {
    return ir_successors(ir, ir_get(ir, block->last_child));
}

static inline id_span ir_results(const pdlvm_ir *ir, const ir_node *op) {
    if (LIKELY(op->result_count <= 1))
        return (id_span){&op->id, op->result_count};
    id_span successors = ir_successors(ir, op);
    return (id_span){successors.items + successors.count, op->result_count};
}

static inline id_span ir_arguments(const pdlvm_ir *ir, const ir_node *block) {
    return (id_span){ir_words(ir, block->arguments), block->argument_count};
}

/* 0 past the end. */
static inline ir_id id_span_at(id_span span, uint32_t index) {
    return index < span.count ? span.items[index] : 0;
}

static inline ir_id ir_operand(const pdlvm_ir *ir, const ir_node *op, uint32_t index) {
    return LIKELY(index < IR_HEAD_OPERANDS) ? op->head_operands[index]
                                            : id_span_at(ir_operands(ir, op), index);
}

/* The op that defines a value; or a block argument itself, whose name, head operands and shape
 * are zeros. */
static ALWAYS_INLINE const ir_node *ir_value_owner(const pdlvm_ir *ir, const ir_node *value) {
    return UNLIKELY(value->state & IR_RESULT) ? ir_parent(ir, value) : value;
}

/* Null for a block argument. */
static inline ir_node *ir_defining_op(const pdlvm_ir *ir, const ir_node *value) {
    ir_id id = value->name ? value->id : 0;
    return ir_get(ir, UNLIKELY(value->state & IR_RESULT) ? value->parent : id);
}

/* A value's number among its op's results or its block's arguments. */
static inline uint32_t ir_value_number(const ir_node *value) {
    return value->name ? 0 : value->number;
}

static inline ir_words_id ir_use_of_operand(const pdlvm_ir *ir, const ir_node *op, uint32_t index) {
    return ir_get_cold(ir, op->id)->uses + index * IR_USE_WORDS;
}

/* It is past the operand count if the op has been given a new list of operands since. */
static inline uint32_t ir_operand_of_use(const pdlvm_ir *ir, const ir_node *user, ir_words_id use) {
    return (use - ir_get_cold(ir, user->id)->uses) / IR_USE_WORDS;
}

static inline ir_words_id ir_edge_of_successor(const pdlvm_ir *ir, const ir_node *op,
                                               uint32_t index) {
    const uint32_t *extras = ir_extras(ir, op);
    return ir_get_cold(ir, op->id)->extras + 2 + extras[0] + extras[1] +
           (op->result_count > 1 ? op->result_count : 0) + index * IR_USE_WORDS;
}

static inline uint32_t ir_successor_of_edge(const pdlvm_ir *ir, const ir_node *op,
                                            ir_words_id edge) {
    return (edge - ir_edge_of_successor(ir, op, 0)) / IR_USE_WORDS;
}

/* The block that an edge comes from. A block's predecessors are those of its list of edges. */
static inline ir_node *ir_edge_source(const pdlvm_ir *ir, ir_words_id edge) {
    return ir_parent(ir, ir_get(ir, ir_get_use(ir, edge)->user));
}

#endif

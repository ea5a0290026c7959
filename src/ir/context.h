/* The context's insides, and access to the terms it interns. */
#ifndef PDLVM_IR_CONTEXT_H
#define PDLVM_IR_CONTEXT_H

#include "base/intern.h"
#include "base/map.h"
#include "base/memory_cap.h"
#include "ir/muting.h"
#include "pdlvm/host.h"

#include <string.h>

/* Term kinds. A type's is TERM_TYPE plus its public kind, and likewise for attributes. */
enum {
    TERM_NAME = 1,    /* bytes only: the name of an op, attribute, symbol or native */
    TERM_PART = 0x10, /* inner parts of types and attributes, such as affine expressions */
    TERM_REFERENCE,   /* a part of a dialect's term that stands for another term */
    TERM_TYPE = 0x40,
    TERM_ATTR = 0x80
};

/* Names that the engine itself looks for. */
typedef struct {
    term_id module, sym_name, value, operand_segment_sizes, result_segment_sizes, loose_holder,
        pure, cast;
    term_id opaque_properties; /* the entry of a `...rest` for properties that are no dictionary */
} known_names;

/* The flags, types and attributes that dialect files declare. The first of a name counts. */
typedef struct {
    struct flag_set *_Atomic flag_sets;
    struct term_definition *_Atomic term_definitions;
} declared_terms;

/* A shipped dialect is loaded when its name is first met, which may be on any thread. So all of
 * this changes only under the lock, and only grows. */
typedef struct {
    bool (*load)(job *job, const char *dialect, size_t size); /* NULL in a bare context */
    pthread_mutex_t lock;    /* recursive, since one dialect may name another */
    _Atomic uint64_t loaded; /* a bit for each shipped file */
    _Atomic uint64_t loading;
    uint64_t digests[32]; /* of the files' names, by their first letter */
    pool storage;
    declared_terms terms;
} shipped_state;

struct pdlvm_context {
    job prototype; /* each call into the library starts from a copy */
    host_reporter reporter;
    interner terms;
    known_names names;
    pool storage;                                  /* what definitions and natives point to */
    VEC(const struct op_definition *) definitions; /* under the lock of `shipped` */
    uint32_t definitions_version;                  /* counts the changes that IR may have missed */
    /* By the low bits of a name: whether one like it has a definition. Asking the name itself would
     * miss the cache where ops have thousands of names. */
    _Atomic bool may_be_defined[1 << 13];
    VEC(const struct dialect_constraint *) constraints;
    declared_terms declared; /* these come before the shipped ones */
    shipped_state shipped;
    id_map constraint_by_name;              /* counted from 1 */
    id_map complete_dialects;               /* by name, under the lock of `shipped` */
    VEC(struct dialect_file) dialect_files; /* those that were loaded, but for the shipped */
    id_map dialect_file_by_key;             /* counted from 1 */
    VEC(struct native) natives;
    pdlvm_context_host host; /* zeros if there is none */
    limit_set limits;
    memory_cap cap; /* its inner allocator is the host's, which gave the context itself */
};

/* The allocator of a context that is given none. */
void *resize_with_libc(void *block, size_t size, void *user);

/* A context with no definitions and no natives. */
pdlvm_status context_create_bare(const pdlvm_context_options *options, pdlvm_context **created);

static inline job context_job(const pdlvm_context *context) {
    return context->prototype;
}

static inline uint64_t limit_of(const job *job, limit_kind kind) {
    return job->context->limits.of[kind];
}

/* Gives false. `what` runs up to the words "the limit of". */
#define JOB_PAST_LIMIT(job, kind, place, what) \
    FAIL_AT_LIMIT((job), &(job)->context->limits, (kind), (place), (what))

static inline const term *term_get(const pdlvm_context *context, term_id id) {
    return interner_get(&context->terms, id);
}

/* For ids that come from a host: one that is out of range reads as the null term. */
static inline const term *term_get_checked(const pdlvm_context *context, term_id id) {
    uint32_t count = atomic_load_explicit(&context->terms.count, memory_order_acquire);
    return term_get(context, id < count ? id : 0);
}

static inline bool term_is_type(const term *term) {
    return term->kind & TERM_TYPE;
}

static inline bool term_is_attr(const term *term) {
    return term->kind & TERM_ATTR;
}

static inline term_id term_intern(job *job, term_key key) {
    return interner_add(job, &job->context->terms, &key);
}

static inline term_id name_intern(job *job, const char *data, size_t size) {
    return term_intern(job, (term_key){.kind = TERM_NAME, .data = data, .data_size = size});
}

static inline term_id name_of(job *job, const char *string) {
    return name_intern(job, string, strlen(string));
}

/* Loads what is shipped for the dialect, or with no name for all. It must come before any question
 * about the definition of one of its ops, types or attributes. */
static inline bool meet_dialect_named(job *job, const char *dialect, size_t size) {
    return !job->context->shipped.load || job->context->shipped.load(job, dialect, size);
}

/* The same for the dialect that a name starts with. */
static inline bool meet_dialect_of(job *job, const char *name, size_t size) {
    const char *dot = size ? memchr(name, '.', size) : NULL;
    return !dot || meet_dialect_named(job, name, (size_t)(dot - name));
}

static inline term_id op_name_intern(job *job, const char *data, size_t size) {
    return meet_dialect_of(job, data, size) ? name_intern(job, data, size) : 0;
}

static inline term_id op_name_of(job *job, const char *string) {
    return op_name_intern(job, string, strlen(string));
}

/* 0 if nothing has that name yet. */
static inline term_id name_find(pdlvm_context *context, const char *string) {
    term_key key = {.kind = TERM_NAME, .data = string, .data_size = strlen(string)};
    return interner_find(&context->terms, &key);
}

static inline pdlvm_string name_string(const pdlvm_context *context, term_id name) {
    const term *found = term_get(context, name);
    return (pdlvm_string){term_data(found), found->data_size};
}

static inline const char *name_text(const pdlvm_context *context, term_id name) {
    return name_string(context, name).data;
}

/* Gives the name, or 0 on failure. */
static inline term_id meet_dialect(job *job, term_id name) {
    pdlvm_string text = name_string(job->context, name);
    return meet_dialect_of(job, text.data, text.size) ? name : 0;
}

#endif

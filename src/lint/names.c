/* Any op and any attribute is legal, so a name is suspect only with evidence: a dialect that says
 * that it is complete, or a known name that is close to it. */
#include "lint/names.h"

#include "base/hash.h"
#include "base/spelling.h"
#include "ir/definition.h"

/* Each search for a near op goes through all definitions. */
enum { MOST_SEARCHES = 1000 };

typedef struct {
    job *job;
    const rule_set *rules;
    id_map nearest;  /* by the name of an op without a definition: the nearest, or 0, plus 1 */
    id_map dialects; /* those that have a definition, by the hash of their name */
    id_map reported; /* places, since several inputs may include one file */
} name_linter;

static size_t dialect_size(const char *op) {
    return strcspn(op, ".");
}

static uint64_t dialect_key(const char *op) {
    return hash_bytes(op, dialect_size(op), 0) | 1;
}

/* A short word is often two edits from another, as `done` is from `mode`. So it must differ by
 * one letter, by a swap of two, or only at its end. */
static bool is_likely_slip(const char *written, const char *known) {
    enum { LONGEST_SHORT_WORD = 6 };
    if (strlen(written) > LONGEST_SHORT_WORD)
        return true;
    for (; *written && *written == *known; known++)
        written++;
    if (!*written || !*known)
        return true;
    return strcmp(written + 1, known + 1) == 0 || strcmp(written + 1, known) == 0 ||
           strcmp(written, known + 1) == 0 ||
           (written[0] == known[1] && written[1] == known[0] &&
            strcmp(written + 2, known + 2) == 0);
}

/* Gives NOWHERE if the use was reported before. */
static pdlvm_place claim_place(name_linter *self, const name_use *use) {
    pdlvm_place place = sources_place(&self->rules->sources, use->origin);
    if (!place.file)
        return NOWHERE;
    uint64_t key = hash_bytes(place.file, strlen(place.file),
                              map_key(use->origin.offset, use->attribute ^ use->ops.items[0]));
    uint32_t *times = map_cell(self->job, &self->reported, key | 1);
    return times && ++*times == 1 ? place : NOWHERE;
}

/* The dialect's own name would make all of its ops look alike, so it is left out. */
static term_id find_nearest_op(const pdlvm_context *context, const char *op) {
    size_t prefix = dialect_size(op) + 1;
    spelling search = {.written = op + prefix};
    term_id nearest = 0;
    for (uint32_t i = 0; i < context->definitions.count; i++) {
        term_id name = context->definitions.items[i]->name;
        const char *known = name_text(context, name);
        if (strncmp(known, op, prefix) != 0)
            continue;
        spelling_consider(&search, known + prefix);
        nearest = search.nearest == known + prefix ? name : nearest;
    }
    return nearest;
}

static void lint_op(name_linter *self, const name_use *use) {
    pdlvm_context *context = self->job->context;
    term_id name = use->ops.items[0];
    const char *op = name_text(context, name);
    int size = (int)dialect_size(op);
    if (definition_of(context, name) || !op[size] || !map_get(&self->dialects, dialect_key(op)))
        return;
    term_id dialect = name_intern(self->job, op, (size_t)size);
    uint32_t *known = dialect ? map_cell(self->job, &self->nearest, name) : NULL;
    if (!known)
        return;
    pthread_mutex_lock(&context->shipped.lock);
    if (!*known)
        *known = 1 + (self->nearest.count <= MOST_SEARCHES ? find_nearest_op(context, op) : 0);
    bool is_complete = map_get(&context->complete_dialects, dialect);
    pthread_mutex_unlock(&context->shipped.lock);
    spelling found = {.nearest = *known > 1 ? name_text(context, *known - 1) : NULL};
    bool is_suspect =
        is_complete || (found.nearest && is_likely_slip(op + size + 1, found.nearest + size + 1));
    pdlvm_place place = is_suspect ? claim_place(self, use) : NOWHERE;
    if (place.file)
        job_report(self->job, PDLVM_WARNING, PDLVM_OK, place, "dialect '%.*s' has no op '%s'%s%s%s",
                   size, op, op, SPELLING_HINT(found));
}

static bool has_attribute(const pdlvm_context *context, const op_definition *op, term_id name) {
    part_range range = op->roles[ROLE_ATTRIBUTE];
    for (uint32_t i = range.first; i < part_range_end(range); i++)
        if (op->parts[i].name == name)
            return true;
    return name == op->cache_attribute || name == context->names.operand_segment_sizes ||
           name == context->names.result_segment_sizes;
}

/* A name may also be cut short, as custom syntax writes `overflow` for `overflowFlags`. */
static void consider_attributes(const pdlvm_context *context, const op_definition *op, term_id name,
                                spelling *search) {
    enum { SHORTEST_STEM = 5 };
    size_t size = strlen(search->written);
    part_range range = op->roles[ROLE_ATTRIBUTE];
    for (uint32_t i = range.first; i < part_range_end(range); i++) {
        const char *known = name_text(context, op->parts[i].name);
        if (op->parts[i].alias == name || (!search->nearest && size >= SHORTEST_STEM &&
                                           strncmp(known, search->written, size) == 0))
            *search = (spelling){search->written, known, size};
        if (is_likely_slip(search->written, known))
            spelling_consider(search, known);
    }
}

/* A name with a dot belongs to a dialect, and not to the op. */
static void lint_attribute(name_linter *self, const name_use *use) {
    const pdlvm_context *context = self->job->context;
    spelling search = {.written = name_text(context, use->attribute)};
    term_id owner = 0;
    for (uint32_t i = 0; i < use->ops.count; i++) {
        const op_definition *op = definition_of(context, use->ops.items[i]);
        if (!op || strchr(search.written, '.') || has_attribute(context, op, use->attribute))
            return;
        const char *before = search.nearest;
        consider_attributes(context, op, use->attribute, &search);
        owner = search.nearest == before ? owner : op->name;
    }
    pdlvm_place place = owner ? claim_place(self, use) : NOWHERE;
    if (place.file)
        job_report(self->job, PDLVM_WARNING, PDLVM_OK, place, "'%s' has no attribute '%s'%s%s%s",
                   name_text(context, owner), search.written, SPELLING_HINT(search));
}

static void list_dialects(name_linter *self) {
    pdlvm_context *context = self->job->context;
    pthread_mutex_lock(&context->shipped.lock);
    for (uint32_t i = 0; i < context->definitions.count && job_ok(self->job); i++)
        map_put(self->job, &self->dialects,
                dialect_key(name_text(context, context->definitions.items[i]->name)), 1);
    pthread_mutex_unlock(&context->shipped.lock);
}

bool lint_names(job *job, const rule_set *rules) {
    name_linter self = {job, rules, .nearest = {0}};
    list_dialects(&self);
    for (uint32_t i = 0; i < rules->name_uses.count && job_ok(job); i++) {
        const name_use *use = &rules->name_uses.items[i];
        (use->attribute ? lint_attribute : lint_op)(&self, use);
    }
    map_free(job, &self.nearest);
    map_free(job, &self.dialects);
    map_free(job, &self.reported);
    return job_ok(job);
}

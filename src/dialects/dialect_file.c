#include "dialects/dialect_file.h"

#include "base/hash.h"
#include "dialects/dialect_reader.h"
#include "pdlvm/dialects.h"

/* What a text declares depends on nothing else but what decides how terms are spelled: the sets of
 * flags, and the definitions of types and attributes.
 */
typedef struct dialect_file {
    const char *text;
    uint32_t size;
    const dialect_contents *contents;
} dialect_file;

/* A set takes the place of the one that it replaces, so the list keeps its order. */
static void install_flag_set(pdlvm_context *context, flag_set *added) {
    flag_set *_Atomic *link = &context->declared.flag_sets;
    while (*link && (*link)->name != added->name)
        link = &(*link)->next;
    added->next = *link ? (*link)->next : NULL;
    *link = added;
}

static void install_term_definition(pdlvm_context *context, term_definition *added) {
    term_definition *_Atomic *link = &context->declared.term_definitions;
    while (*link && ((*link)->name != added->name || (*link)->is_type != added->is_type))
        link = &(*link)->next;
    added->next = *link ? (*link)->next : NULL;
    *link = added;
}

static bool install_ops_and_constraints(job *job, const dialect_contents *file) {
    id_map *complete = &job->context->complete_dialects;
    for (uint32_t i = 0; i < file->complete_dialects.count; i++)
        if (!map_cell(job, complete, file->complete_dialects.items[i]))
            return false;
    if (!constraints_reserve(job, file->constraints, file->constraint_count) ||
        !definitions_install(job, file->definitions, file->definition_count))
        return false;
    constraints_install(job, file->constraints, file->constraint_count);
    for (uint32_t i = 0; i < file->complete_dialects.count; i++)
        *map_known_cell(complete, file->complete_dialects.items[i]) = true;
    return true;
}

static bool install(job *job, const dialect_contents *file) {
    if (!install_ops_and_constraints(job, file))
        return false;
    for (uint32_t i = 0; i < file->flag_set_count; i++)
        install_flag_set(job->context, file->flag_sets[i]);
    for (uint32_t i = 0; i < file->term_definition_count; i++)
        install_term_definition(job->context, file->term_definitions[i]);
    return true;
}

static uint64_t key_of(const pdlvm_context *context, const source *file) {
    uint64_t hash = 0;
    for (const flag_set *set = context->declared.flag_sets; set; set = set->next)
        hash = hash_bytes(set->cases.items, set->cases.count * sizeof(term_id),
                          hash ^ map_key(set->name, set->separator));
    for (const term_definition *each = context->declared.term_definitions; each; each = each->next)
        hash = hash_bytes(&each->digest, sizeof each->digest, hash);
    return hash_bytes(file->text, file->size, hash) | 1;
}

/* NULL unless the text was loaded before. */
static const dialect_contents *recall(const pdlvm_context *context, const source *file,
                                      uint64_t key) {
    uint32_t position = map_get(&context->dialect_file_by_key, key);
    const dialect_file *known = position ? &context->dialect_files.items[position - 1] : NULL;
    return known && known->size == file->size && memcmp(known->text, file->text, file->size) == 0
               ? known->contents
               : NULL;
}

static bool load_and_remember(job *job, const source *file, uint64_t key) {
    pdlvm_context *context = job->context;
    dialect_file added = {.size = file->size,
                          .contents = read_dialect_file(job, file, ORIGIN_USER)};
    if (added.contents && added.contents->extends_others)
        return install(job, added.contents);
    added.text = added.contents ? pool_copy(job, &context->storage, file->text, file->size) : NULL;
    uint32_t *position = added.text ? map_cell(job, &context->dialect_file_by_key, key) : NULL;
    if (!position || !VEC_RESERVE(job, &context->dialect_files, 1) || !install(job, added.contents))
        return false;
    context->dialect_files.items[context->dialect_files.count++] = added;
    *position = context->dialect_files.count;
    return true;
}

bool dialect_load(job *job, const pdlvm_input *input) {
    source file;
    if (!source_load(job, input, &file))
        return false;
    pool before = job->context->storage;
    uint64_t key = key_of(job->context, &file);
    const dialect_contents *known = recall(job->context, &file, key);
    bool is_loaded = known ? install(job, known) : load_and_remember(job, &file, key);
    if (!is_loaded)
        pool_rewind(job, &job->context->storage, &before);
    source_free(job, &file);
    return is_loaded;
}

/* Other threads may already use the types and flags of a load that fails, so its memory stays. */
bool dialect_load_shipped(job *job, const pdlvm_input *input, definition_origin origin) {
    source file;
    if (!source_load(job, input, &file))
        return false;
    const dialect_contents *contents = read_dialect_file(job, &file, origin);
    source_free(job, &file);
    return contents && install_ops_and_constraints(job, contents);
}

pdlvm_status pdlvm_dialect_load(pdlvm_context *context, const pdlvm_input *input) {
    job job = context_job(context);
    dialect_load(&job, input);
    return job.status;
}

bool pdlvm_dialect_defines_op(pdlvm_context *context, const char *name) {
    job job = context_job(context);
    return name && meet_dialect_of(&job, name, strlen(name)) &&
           definition_of(context, name_find(context, name));
}

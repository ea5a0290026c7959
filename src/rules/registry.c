#include "rules/registry.h"

void natives_mark_built_in(pdlvm_context *context) {
    for (uint32_t i = 0; i < context->natives.count; i++)
        context->natives.items[i].is_built_in = true;
}

const native *native_find(const native *natives, uint32_t count, term_id name, bool is_rewrite) {
    const native *found = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const native *known = &natives[i];
        if (known->name != name)
            continue;
        if (found && found->is_built_in && !known->is_built_in)
            found = NULL;
        if (known->is_rewrite ? is_rewrite : !found)
            found = known;
    }
    return found;
}

static bool take(const char **at, const char *token) {
    while (**at == ' ')
        ++*at;
    if (**at != *token)
        return false;
    size_t size = strlen(token);
    if (strncmp(*at, token, size) != 0 || (*token >= 'a' && *token <= 'z' && (*at)[size] == 's'))
        return false;
    *at += size;
    return true;
}

/* Gives 0 unless words for kinds, joined by `|`, come next. */
static kind_set take_kinds(const char **at) {
    kind_set kinds = 0;
    do {
        kind_set word = take(at, "any") ? KINDS_ANY : 0;
        for (uint32_t kind = 0; !word && kind <= KIND_MASK; kind++)
            word = kind_word(kind) && take(at, kind_word(kind)) ? 1U << kind : 0;
        if (!word)
            return 0;
        kinds |= word;
    } while (take(at, "|"));
    return kinds;
}

static bool take_side(const char **at, kind_set *storage, native_side *side) {
    *side = (native_side){.kinds.items = storage};
    *at += strspn(*at, " ");
    if (!**at || **at == '-')
        return true;
    do {
        storage[side->kinds.count] = take_kinds(at);
        if (!storage[side->kinds.count++])
            return false;
    } while (take(at, ","));
    side->last_repeats = take(at, "...");
    return true;
}

static bool read_signature(job *job, const char *signature, native *added) {
    kind_set *storage =
        pool_alloc(job, &job->context->storage, (strlen(signature) + 2) * sizeof *storage);
    if (!storage)
        return false;
    const char *at = signature;
    added->results = (native_side){0};
    if (take_side(&at, storage, &added->arguments) &&
        (!take(&at, "->") ||
         take_side(&at, storage + added->arguments.kinds.count, &added->results)) &&
        !at[strspn(at, " ")])
        return true;
    return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                    "the signature \"%s\" of native '%s' makes no sense from \"%s\" on", signature,
                    name_text(job->context, added->name), at);
}

/* Programs point to the kinds of the native that they were linked with, so none are freed. */
static bool intern_kinds(job *job, id_span *kinds) {
    term_key key = {
        .kind = TERM_PART, .data = kinds->items, .data_size = kinds->count * sizeof(kind_set)};
    term_id interned = term_intern(job, key);
    kinds->items = term_data(term_get(job->context, interned));
    return interned != 0;
}

static pdlvm_status add_native(pdlvm_context *context, const char *name, native added,
                               const pdlvm_native_options *options) {
    job job = context_job(context);
    pdlvm_native_options chosen;
    if (!name || !*name || !added.function)
        (void)JOB_FAIL(&job, PDLVM_ERR_ARGUMENT, NOWHERE, "a native needs a name and a function");
    else
        added.name = name_of(&job, name);
    pool before = context->storage;
    if (!added.name || !job_read_options(&job, options, &chosen, sizeof chosen) ||
        !job_check_flags(&job, chosen.flags,
                         PDLVM_NATIVE_PARALLEL | PDLVM_NATIVE_NO_NULLS |
                             PDLVM_NATIVE_READS_OUTER_OPS |
                             PDLVM_NATIVE_NO_RESULTS_UNLESS_DECLARED) ||
        !read_signature(&job, chosen.signature ? chosen.signature : "any... -> any...", &added) ||
        !VEC_RESERVE(&job, &context->natives, 1)) {
        pool_rewind(&job, &context->storage, &before);
        return job.status;
    }
    added.reads_outer_ops = chosen.flags & PDLVM_NATIVE_READS_OUTER_OPS;
    added.is_parallel = chosen.flags & PDLVM_NATIVE_PARALLEL;
    added.takes_no_nulls = chosen.flags & PDLVM_NATIVE_NO_NULLS;
    added.has_results_only_if_declared = chosen.flags & PDLVM_NATIVE_NO_RESULTS_UNLESS_DECLARED;
    native *slot = context->natives.items;
    const native *end = slot + context->natives.count;
    bool is_of_host = slot < end && slot->is_built_in;
    while (slot < end &&
           (slot->name != added.name || slot->is_built_in || slot->is_rewrite != added.is_rewrite))
        slot++;
    /* A host may register a native anew each time that it reloads its rules. */
    if (is_of_host) {
        bool is_interned =
            intern_kinds(&job, &added.arguments.kinds) && intern_kinds(&job, &added.results.kinds);
        pool_rewind(&job, &context->storage, &before);
        if (!is_interned)
            return job.status;
    }
    context->natives.count += slot == end;
    *slot = added;
    return PDLVM_OK;
}

void pdlvm_unregister_natives(pdlvm_context *context) {
    while (context->natives.count && !VEC_LAST(&context->natives).is_built_in)
        context->natives.count--;
}

pdlvm_status pdlvm_register_constraint(pdlvm_context *context, const char *name,
                                       pdlvm_native function, void *user,
                                       const pdlvm_native_options *options) {
    return add_native(context, name, (native){.function = function, .user = user}, options);
}

pdlvm_status pdlvm_register_rewrite(pdlvm_context *context, const char *name, pdlvm_native function,
                                    void *user, const pdlvm_native_options *options) {
    return add_native(context, name,
                      (native){.is_rewrite = true, .function = function, .user = user}, options);
}

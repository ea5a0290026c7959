#include "compile/paths.h"

enum { TERM_PATH = PATH_GIVEN };

path_id path_step(job *job, interner *table, uint32_t opcode, bc_kind kind, path_id parent,
                  id_span numbers) {
    path step = {opcode, kind, parent, numbers.count, {0}};
    for (uint32_t i = 0; i < numbers.count; i++)
        step.numbers[i] = numbers.items[i];
    return interner_add(job, table,
                        &(term_key){TERM_PATH, .data = &step, .data_size = sizeof step});
}

path_id path_given(job *job, interner *table, bc_kind kind, question_id question, uint32_t index) {
    return path_step(job, table, PATH_GIVEN, kind, 0, WORDS(question, index));
}

const path *path_get(const interner *table, path_id id) {
    static const path nowhere = {0};
    return id ? term_data(interner_get(table, id)) : &nowhere;
}

question_id question_of(job *job, interner *table, bc_opcode opcode, id_span words) {
    term_key key = {opcode, .data = words.items, .data_size = words.count * sizeof(uint32_t)};
    return interner_add(job, table, &key);
}

draft_register path_register(const path_cache *cache, path_id id) {
    return id < cache->registers.count ? cache->registers.items[id] : 0;
}

void path_provide(job *job, path_cache *cache, path_id id, draft_register holder) {
    while (cache->registers.count <= id)
        if (!VEC_PUSH(job, &cache->registers, 0))
            return;
    if (id_vec_append(job, &cache->trail, WORDS(id, cache->registers.items[id])))
        cache->registers.items[id] = holder;
}

draft_register path_load(draft *code, const interner *table, path_cache *cache, path_id id) {
    cache->pending.count = 0;
    for (; id && !path_register(cache, id); id = path_get(table, id)->parent)
        if (!VEC_PUSH(code->job, &cache->pending, id))
            return 0;
    draft_register loaded = id ? path_register(cache, id) : 0;
    while (cache->pending.count) {
        id = cache->pending.items[--cache->pending.count];
        const path *step = path_get(table, id);
        id_span parent = {&loaded, step->parent != 0};
        loaded = draft_compute(code, (bc_opcode)step->opcode, (bc_kind)step->kind, parent);
        for (uint32_t i = 0; i < step->number_count; i++)
            draft_add_field(code, step->numbers[i]);
        path_provide(code->job, cache, id, loaded);
    }
    return loaded;
}

void path_cache_rewind(path_cache *cache, uint32_t mark) {
    for (id_vec *trail = &cache->trail; trail->count > mark; trail->count -= 2)
        cache->registers.items[trail->items[trail->count - 2]] = VEC_LAST(trail);
}

void path_cache_free(const job *job, path_cache *cache) {
    VEC_FREE(job, &cache->registers);
    VEC_FREE(job, &cache->trail);
    VEC_FREE(job, &cache->pending);
}

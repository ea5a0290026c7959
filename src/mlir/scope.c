#include "mlir/scope.h"

#include "ir/build.h"
#include "mlir/terms.h"

/* A numbered name indexes a table directly, if that keeps the table in proportion to the text. */
enum { TEXT_BYTES_PER_NUMBER = 16, NUMBERS_ALWAYS_DIRECT = 1024, MOST_DIRECT_DIGITS = 9 };

struct forward_use {
    value_name use;
    ir_id placeholder; /* 0 once it is resolved */
    uint32_t earlier;  /* of the same name, counted from 1 */
};

struct block_binding {
    const char *first_seen, *defined_at;
    ir_id block;
    uint32_t word, shadowed;
};

void scopes_free(scopes *names) {
    const job *job = names->in->job;
    word_table_free(job, &names->value_words);
    VEC_FREE(job, &names->values[0]);
    VEC_FREE(job, &names->values[1]);
    VEC_FREE(job, &names->defined_keys);
    VEC_FREE(job, &names->forward_uses);
    map_free(job, &names->forward_use_by_name);
    word_table_free(job, &names->block_words);
    VEC_FREE(job, &names->newest_block);
    VEC_FREE(job, &names->blocks);
}

/* The sigil at `at` and the name after it: digits only, or else what starts with no digit. */
static inline slice name_at(const char *at) {
    unsigned classes = char_is(at[1], CHAR_DIGIT) ? CHAR_DIGIT : CHAR_SUFFIX;
    size_t size = 1;
    while (char_is(at[size], classes))
        size++;
    return (slice){at, size};
}

static NOINLINE bool add_bindings(scopes *names, uint32_t key) {
    uint32_t more = (key >> 1) + 1 - names->values[key & 1].count;
    if (!VEC_RESERVE(names->in->job, &names->values[key & 1], more))
        return false;
    while (more--)
        names->values[key & 1].items[names->values[key & 1].count++] = (value_binding){0};
    return true;
}

static ALWAYS_INLINE bool read_worded_key(scopes *names, uint32_t *key) {
    scanner *in = names->in;
    slice word = name_at(in->at);
    if (word.size == 1)
        return SCAN_FAIL(in, in->at, "expected the name of a value right after '%%'");
    if (!word_table_number(in->job, &names->value_words, word, key))
        return false;
    *key = *key << 1 | 1;
    scan_resume(in, word.data + word.size);
    return true;
}

static ALWAYS_INLINE bool read_value_name(scopes *names, value_name *name) {
    scanner *in = names->in;
    if (UNLIKELY(*in->at != '%'))
        return SCAN_EXPECTED(in, "a value such as '%0'");
    const char *digits = in->at + 1;
    size_t size = 0;
    uint32_t number = 0;
    for (; char_is(digits[size], CHAR_DIGIT); size++)
        number = number * 10 + (uint32_t)(digits[size] - '0');
    *name = (value_name){.at = in->at, .key = number << 1};
    if (size && size <= MOST_DIRECT_DIGITS && (*digits != '0' || size == 1) &&
        number < NUMBERS_ALWAYS_DIRECT + in->source->size / TEXT_BYTES_PER_NUMBER)
        scan_resume(in, digits + size);
    else if (!read_worded_key(names, &name->key))
        return false;
    return LIKELY(name->key >> 1 < names->values[name->key & 1].count) ||
           add_bindings(names, name->key);
}

bool scope_read_value_name(scopes *names, value_name *name) {
    return read_value_name(names, name);
}

bool scope_read_value_use(scopes *names, value_name *use) {
    scanner *in = names->in;
    if (!read_value_name(names, use))
        return false;
    if (LIKELY(in->at[0] != '#' || !char_is(in->at[1], CHAR_DIGIT)))
        return true;
    in->at++;
    uint64_t number;
    if (!scan_expect_number(in, UINT32_MAX, &number))
        return false;
    use->number = (uint32_t)number;
    return true;
}

static pdlvm_place definition_place(const scopes *names, const value_binding *binding) {
    return source_place(names->in->source, binding->defined_at);
}

static COLD bool report_other_type(scopes *names, const value_name *use, term_id used,
                                   term_id known, pdlvm_place known_at, const char *known_how) {
    scanner *in = names->in;
    text message = {.job = in->job};
    mlir_write_term(&message, used);
    text_add_format(&message, ", but is %s as ", known_how);
    mlir_write_term(&message, known);
    const char *types = text_string(&message);
    (void)SCAN_FAIL(in, use->at, "'%.*s' is used as %s", SLICE_ARGS(name_at(use->at)), types);
    text_finish(&message);
    return JOB_NOTE(in->job, known_at, "it is %s here", known_how);
}

/* The value that a use of a defined name stands for, or NULL on failure. */
static ir_node *defined_value(scopes *names, const value_name *use, term_id type) {
    const pdlvm_ir *ir = names->ir;
    const value_binding *binding = scope_binding(names, use->key);
    ir_node *value = ir_get(ir, binding->first);
    if (use->number >= binding->count) {
        (void)SCAN_FAIL(names->in, use->at, "'%.*s' names %u value%s, so it has no #%u",
                        SLICE_ARGS(name_at(use->at)), binding->count, PLURAL(binding->count),
                        use->number);
        (void)JOB_NOTE(names->in->job, definition_place(names, binding), "it is defined here");
        return NULL;
    }
    if (use->number) {
        id_span results = ir_results(ir, ir_defining_op(ir, value));
        value = ir_get(ir, results.items[ir_value_number(value) + use->number]);
    }
    if (value->type == type)
        return value;
    report_other_type(names, use, type, value->type, definition_place(names, binding), "defined");
    return NULL;
}

static ir_id placeholder_for(scopes *names, const value_name *use, term_id type) {
    job *job = names->in->job;
    uint32_t *cell = map_cell(job, &names->forward_use_by_name, map_key(use->key + 1, use->number));
    if (!cell)
        return 0;
    struct forward_use known =
        *cell ? names->forward_uses.items[*cell - 1] : (struct forward_use){0};
    if (known.placeholder) {
        term_id known_type = ir_get(names->ir, known.placeholder)->type;
        if (known_type == type)
            return known.placeholder;
        return report_other_type(names, use, type, known_type, SCAN_PLACE(names->in, known.use.at),
                                 "first used");
    }
    value_binding *binding = scope_binding(names, use->key);
    const ir_node *placeholder = ir_placeholder_build(job, names->ir, type);
    if (!placeholder ||
        !VEC_PUSH(job, &names->forward_uses,
                  (struct forward_use){*use, placeholder->id, binding->last_forward}))
        return 0;
    *cell = binding->last_forward = names->forward_uses.count;
    names->unresolved_count++;
    return placeholder->id;
}

ir_id scope_resolve_uncommon(scopes *names, const value_name *use, term_id type) {
    if (!scope_binding(names, use->key)->first)
        return placeholder_for(names, use, type);
    const ir_node *value = defined_value(names, use, type);
    return value ? value->id : 0;
}

static NOINLINE bool resolve_forward_uses(scopes *names, value_binding *binding) {
    while (binding->last_forward) {
        struct forward_use *forward = &names->forward_uses.items[binding->last_forward - 1];
        ir_node *placeholder = ir_get(names->ir, forward->placeholder);
        ir_node *value = defined_value(names, &forward->use, placeholder->type);
        if (!value)
            return false;
        ir_placeholder_resolve(names->ir, placeholder, value);
        forward->placeholder = 0;
        names->unresolved_count--;
        binding->last_forward = forward->earlier;
    }
    return true;
}

static COLD bool report_redefinition(scanner *in, const char *at, pdlvm_place first) {
    (void)SCAN_FAIL(in, at, "'%.*s' is already defined", SLICE_ARGS(name_at(at)));
    return JOB_NOTE(in->job, first, "it is first defined here");
}

bool scope_define_value(scopes *names, const value_name *name, ir_id first, uint32_t count) {
    value_binding *binding = scope_binding(names, name->key);
    if (UNLIKELY(binding->first))
        return report_redefinition(names->in, name->at, definition_place(names, binding));
    binding->first = first;
    binding->count = count;
    binding->defined_at = scan_offset(names->in, name->at);
    return VEC_PUSH(names->in->job, &names->defined_keys, name->key) &&
           (LIKELY(!binding->last_forward) || resolve_forward_uses(names, binding));
}

bool scopes_check_resolved(scopes *names) {
    for (uint32_t i = 0; i < names->forward_uses.count; i++) {
        const struct forward_use *forward = &names->forward_uses.items[i];
        if (forward->placeholder)
            return SCAN_FAIL(names->in, forward->use.at,
                             "'%.*s' is not defined in this region or in one around it",
                             SLICE_ARGS(name_at(forward->use.at)));
    }
    return true;
}

/* Reads `^name`, and gives its binding in the current region, or NULL on failure. */
static struct block_binding *read_block_name(scopes *names) {
    scanner *in = names->in;
    slice name = *in->at == '^' ? name_at(in->at) : (slice){0};
    if (name.size < 2) {
        scan_report_expected(in, "a block such as '^bb1'");
        return NULL;
    }
    uint32_t word;
    if (!word_table_number(in->job, &names->block_words, name, &word) ||
        (word == names->newest_block.count && !VEC_PUSH(in->job, &names->newest_block, 0)))
        return NULL;
    uint32_t *newest = &names->newest_block.items[word];
    if (*newest <= names->outer_block_count) {
        const ir_node *block = ir_block_build(in->job, names->ir);
        if (!block || !VEC_PUSH(in->job, &names->blocks,
                                (struct block_binding){name.data, NULL, block->id, word, *newest}))
            return NULL;
        *newest = names->blocks.count;
    }
    scan_resume(in, name.data + name.size);
    return &names->blocks.items[*newest - 1];
}

ir_id scope_read_successor(scopes *names) {
    const struct block_binding *binding = read_block_name(names);
    return binding ? binding->block : 0;
}

ir_id scope_read_block_label(scopes *names) {
    const char *at = names->in->at;
    struct block_binding *binding = read_block_name(names);
    if (!binding)
        return 0;
    if (binding->defined_at)
        return report_redefinition(names->in, at, SCAN_PLACE(names->in, binding->defined_at));
    binding->defined_at = at;
    return binding->block;
}

scope_mark scope_enter(scopes *names) {
    scope_mark mark = {names->defined_keys.count, names->outer_block_count};
    names->outer_block_count = names->blocks.count;
    return mark;
}

bool scope_leave(scopes *names, scope_mark mark) {
    for (uint32_t i = names->outer_block_count; i < names->blocks.count; i++) {
        const struct block_binding *binding = &names->blocks.items[i];
        if (!binding->defined_at)
            return SCAN_FAIL(names->in, binding->first_seen, "this region has no block '%.*s'",
                             SLICE_ARGS(name_at(binding->first_seen)));
        names->newest_block.items[binding->word] = binding->shadowed;
    }
    names->blocks.count = names->outer_block_count;
    names->outer_block_count = mark.block_count;
    for (uint32_t i = mark.value_count; i < names->defined_keys.count; i++)
        scope_binding(names, names->defined_keys.items[i])->first = 0;
    names->defined_keys.count = mark.value_count;
    return true;
}

#include "mlir/numbering.h"

#include "ir/definition.h"
#include "ir/scalar.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "mlir/scanner.h"
#include "mlir/term_writing.h"
#include "mlir/terms.h"

/* How many are taken of `%0`, of `%arg0`, of the words in scope, and of the suffixes `_0`. */
typedef struct {
    uint32_t values, arguments, words, suffixes;
} counters;

typedef struct {
    ir_id region;
    counters taken; /* by the regions around it */
} waiting_region;

typedef struct {
    job *job;
    const pdlvm_ir *ir;
    numbering *numbers;
    counters taken;
    VEC(waiting_region) waiting;

    bool uses_names;
    id_vec words;         /* those below `taken.words` are in scope */
    id_map place_of_word; /* where in `words` it was last put */
    id_map word_of_constant;
    text spelling;
} numberer;

static inline bool set_entry(numberer *work, ir_id node, uint32_t entry) {
    uint32_t **chunk = &work->numbers->chunks[node >> IR_CHUNK_SHIFT];
    if (UNLIKELY(!*chunk))
        *chunk = job_alloc_zeroed(work->job, IR_CHUNK_NODES, sizeof **chunk);
    if (UNLIKELY(!*chunk))
        return false;
    (*chunk)[node & (IR_CHUNK_NODES - 1)] = entry;
    return true;
}

/* `c1` for an index, `c1_i32`, `true`, and `cst` for all that is no integer. */
static term_id spell_constant(numberer *work, term_id constant, term_id prefix) {
    const pdlvm_context *context = work->ir->context;
    if (attr_kind(context, constant) != PDLVM_ATTR_INTEGER)
        return name_of(work->job, "cst");
    scalar_type scalar = type_as_scalar(context, attr_type(context, constant));
    text *out = &work->spelling;
    out->size = 0;
    text_add(out, scalar_is_bool(&scalar) ? "" : prefix ? name_text(context, prefix) : "c");
    write_scalar(out, &scalar, term_data(term_get(context, constant)));
    if (!scalar_is_bool(&scalar) && type_kind(context, scalar.type) != PDLVM_TYPE_INDEX) {
        text_add_char(out, '_');
        mlir_write_term(out, scalar.type);
    }
    return name_of(work->job, text_string(out));
}

static term_id word_of_constant(numberer *work, term_id constant, term_id prefix) {
    uint32_t *word = map_cell(work->job, &work->word_of_constant, map_key(prefix, constant));
    if (word && !*word)
        *word = spell_constant(work, constant, prefix);
    return word ? *word : 0;
}

/* `prefix_case`, or 0 if the attribute is none of the enum's cases. */
static term_id word_of_enum(numberer *work, const attribute_form *form, term_id value,
                            term_id prefix) {
    const pdlvm_context *context = work->ir->context;
    for (uint32_t i = 0; i < form->cases.count; i += 2) {
        const char *word = name_text(context, form->cases.items[i]);
        size_t size = 0;
        while (char_is(word[size], CHAR_WORD))
            size++;
        /* A number at its end could be taken for the one that makes a name unique. */
        if (form->cases.items[i + 1] != value || !size || word[size] ||
            char_is(word[size - 1], CHAR_DIGIT))
            continue;
        work->spelling.size = 0;
        text_add_format(&work->spelling, "%s_%s", name_text(context, prefix), word);
        return name_of(work->job, text_string(&work->spelling));
    }
    return 0;
}

static term_id word_of_attribute(numberer *work, const op_definition *definition, term_id value) {
    term_id prefix = definition->naming_prefix;
    const attribute_form *form =
        prefix ? &definition_find_attribute(definition, definition->naming_attribute)->form : NULL;
    return form && form->kind == FORM_ENUM ? word_of_enum(work, form, value, prefix)
                                           : word_of_constant(work, value, prefix);
}

static bool add_name(numberer *work, term_id word, uint32_t group_size) {
    uint32_t *place = word ? map_cell(work->job, &work->place_of_word, word) : NULL;
    if (!place)
        return false;
    result_name name = {word, .group_size = group_size};
    if (*place < work->taken.words && work->words.items[*place] == word) {
        name.suffix = ++work->taken.suffixes;
    } else {
        *place = work->words.count = work->taken.words;
        if (!VEC_PUSH(work->job, &work->words, word))
            return false;
        work->taken.words++;
    }
    for (; name.place < group_size; name.place++)
        if (!VEC_PUSH(work->job, &work->numbers->names, name))
            return false;
    return true;
}

static uint32_t result_group_size(const pdlvm_ir *ir, const ir_node *op,
                                  const op_definition *definition, uint32_t group) {
    part_range results = definition->roles[ROLE_RESULT];
    return results.flexible_count
               ? op_group(ir, op, definition, &definition->parts[results.first + group]).count
               : 1;
}

/* `c4_vscale`, for an index constant times the op that is named so; or 0. */
static NOINLINE term_id word_of_multiple(numberer *work, const ir_node *op, term_id factor) {
    const pdlvm_ir *ir = work->ir;
    id_span operands = ir_operands(ir, op);
    for (uint32_t i = 0; i < 2 && operands.count == 2; i++) {
        if (ir_value_owner(ir, ir_get(ir, operands.items[i]))->name != factor)
            continue;
        const ir_node *other = ir_value_owner(ir, ir_get(ir, operands.items[1 - i]));
        const op_definition *named = definition_of(ir->context, factor);
        term_id constant = other->name ? op_constant_value(ir, other) : 0;
        if (attr_kind(ir->context, constant) != PDLVM_ATTR_INTEGER || !named ||
            !named->result_names.count)
            continue;
        term_id word = word_of_constant(work, constant, 0);
        work->spelling.size = 0;
        text_add_format(&work->spelling, "%s_%s", name_text(ir->context, word),
                        name_text(ir->context, named->result_names.items[0]));
        return name_of(work->job, text_string(&work->spelling));
    }
    return 0;
}

static NOINLINE uint32_t name_or_number_results(numberer *work, const ir_node *op) {
    const pdlvm_context *context = work->ir->context;
    const op_definition *definition = definition_of(context, op->name);
    id_span words = definition ? definition->result_names : (id_span){0};
    term_id word = 0;
    if (definition && definition->naming_attribute) {
        term_id constant = op_attribute(context, op, definition->naming_attribute);
        word = constant ? word_of_attribute(work, definition, constant) : 0;
        words = (id_span){&word, word != 0};
    } else if (definition && definition->integer_name &&
               type_kind(context, type_as_shaped(context, op->type).element) ==
                   PDLVM_TYPE_INTEGER) {
        words.items = &definition->integer_name;
    } else if (definition && definition->naming_factor &&
               definition->roles[ROLE_RESULT].count == 1) {
        word = word_of_multiple(work, op, definition->naming_factor);
        words = (id_span){&word, word != 0};
    }
    uint32_t named = 0;
    for (uint32_t i = 0; i < words.count; i++)
        named += result_group_size(work->ir, op, definition, i);
    if (named != op->result_count)
        return ++work->taken.values;
    uint32_t entry = ENTRY_HAS_NAMES + work->numbers->names.count;
    for (uint32_t i = 0; i < words.count; i++) {
        uint32_t size = result_group_size(work->ir, op, definition, i);
        if (size && !add_name(work, words.items[i], size))
            return 0;
    }
    return entry;
}

static inline bool number_op(numberer *work, const ir_node *op) {
    if (op->result_count &&
        !set_entry(work, op->id,
                   work->uses_names ? name_or_number_results(work, op) : ++work->taken.values))
        return false;
    if (LIKELY(!(op->state & IR_HAS_REGIONS)))
        return true;
    ir_fetch_for_later_regions(work->ir, op);
    id_span regions = ir_regions(work->ir, op);
    for (uint32_t i = 0; i < regions.count; i++)
        if (!VEC_PUSH(work->job, &work->waiting, (waiting_region){.region = regions.items[i]}))
            return false;
    return true;
}

/* Gives how many of an entry block's arguments it has named. */
static NOINLINE uint32_t name_arguments(numberer *work, const ir_node *block) {
    const pdlvm_ir *ir = work->ir;
    const ir_node *op = ir_parent(ir, ir_parent(ir, block));
    const op_definition *definition = definition_of(ir->context, op->name);
    id_span pairs = definition ? definition->argument_names : (id_span){0};
    id_span arguments = ir_arguments(ir, block);
    uint32_t named = 0;
    for (uint32_t i = 0; i < pairs.count; i += 2)
        for (uint32_t left =
                 op_group(ir, op, definition, definition_find_part(definition, pairs.items[i + 1]))
                     .count;
             left && named < arguments.count; left--)
            if (!set_entry(work, arguments.items[named++],
                           ENTRY_HAS_NAMES + work->numbers->names.count) ||
                !add_name(work, pairs.items[i], 1))
                return arguments.count;
    return named;
}

static bool number_block(numberer *work, const ir_node *block, uint32_t number) {
    const pdlvm_ir *ir = work->ir;
    if (!VEC_PUSH(work->job, &work->numbers->labels, (block_label){.number = number}) ||
        !set_entry(work, block->id, work->numbers->labels.count))
        return false;
    uint32_t *taken = number ? &work->taken.values : &work->taken.arguments;
    id_span arguments = ir_arguments(ir, block);
    uint32_t named =
        work->uses_names && !number && arguments.count ? name_arguments(work, block) : 0;
    for (uint32_t i = named; i < arguments.count; i++)
        if (!set_entry(work, arguments.items[i], ++*taken))
            return false;
    for (const ir_node *op = ir_get(ir, block->first_child); op->id; op = ir_next_in_block(ir, op))
        if (!number_op(work, op))
            return false;
    return job_ok(work->job);
}

static bool link_edges(numberer *work, const ir_node *block, const ir_node *op) {
    numbering *numbers = work->numbers;
    uint32_t source_number = numbering_label(numbers, block->id)->number;
    id_span successors = ir_successors(work->ir, op);
    for (uint32_t i = 0; i < successors.count; i++) {
        if (ir_get(work->ir, successors.items[i])->parent != block->parent ||
            !numbering_entry(numbers, successors.items[i]))
            continue;
        block_label *target = numbering_label(numbers, successors.items[i]);
        if (!VEC_PUSH(work->job, &numbers->edges, (block_edge){source_number, target->first_edge}))
            return false;
        target->first_edge = numbers->edges.count - 1;
        target->predecessor_count++;
    }
    return true;
}

static bool number_region(numberer *work, const ir_node *region) {
    const pdlvm_ir *ir = work->ir;
    uint32_t number = 0;
    for (ir_id block = region->first_child; block; block = ir_get(ir, block)->next)
        if (!number_block(work, ir_get(ir, block), number++))
            return false;
    if (number == 1 && ir_is_known_valid(ir))
        return true;
    /* Backwards, since each edge goes to the front. In valid IR only a last op has successors. */
    for (ir_id id = region->last_child; id; id = ir_get(ir, id)->prev) {
        const ir_node *block = ir_get(ir, id);
        for (ir_id op = block->last_child; op;
             op = ir_is_known_valid(ir) ? 0 : ir_get(ir, op)->prev)
            if (!link_edges(work, block, ir_get(ir, op)))
                return false;
    }
    return true;
}

static bool is_in_scope(const pdlvm_ir *ir, const ir_node *value, const ir_node *user) {
    const ir_node *definer = ir_value_owner(ir, value);
    ir_id region = ir_parent(ir, definer)->parent;
    while (user->id && ir_parent(ir, user)->parent != region)
        user = ir_parent_op(ir, user);
    return user->id != 0;
}

/* In invalid IR an op may use a value of a region beside its own, which a reused number hides. */
static bool may_reuse_numbers(const pdlvm_ir *ir, const ir_node *top) {
    if (ir_is_known_valid(ir))
        return true;
    for (const ir_node *op = top; op->id; op = ir_next_preorder(ir, op, top)) {
        id_span operands = ir_operands(ir, op);
        for (uint32_t i = 0; i < operands.count; i++)
            if (!is_in_scope(ir, ir_get(ir, operands.items[i]), op))
                return false;
    }
    return true;
}

bool numbering_build(job *job, numbering *numbers, const pdlvm_ir *ir, const ir_node *top,
                     bool is_generic) {
    *numbers = (numbering){.chunks = job_alloc_zeroed(job, ir->chunks.count, sizeof(uint32_t *))};
    if (!numbers->chunks)
        return false;
    numbers->chunk_count = ir->chunks.count;
    bool reuses = !is_generic && may_reuse_numbers(ir, top);
    numberer work = {
        .job = job, .ir = ir, .numbers = numbers, .uses_names = !is_generic, .spelling.job = job};
    uint32_t first_new = 0;
    for (bool is_done = number_op(&work, top); is_done && work.waiting.count;) {
        for (uint32_t i = first_new; i < work.waiting.count; i++)
            work.waiting.items[i].taken = work.taken;
        first_new = --work.waiting.count;
        waiting_region next = work.waiting.items[first_new];
        work.taken = reuses ? next.taken : work.taken;
        is_done = number_region(&work, ir_get(ir, next.region));
    }
    VEC_FREE(job, &work.waiting);
    VEC_FREE(job, &work.words);
    map_free(job, &work.place_of_word);
    map_free(job, &work.word_of_constant);
    return text_finish(&work.spelling);
}

void numbering_free(const job *job, numbering *numbers) {
    for (uint32_t i = 0; i < numbers->chunk_count; i++)
        job_free(job, numbers->chunks[i]);
    job_free(job, (void *)numbers->chunks);
    VEC_FREE(job, &numbers->labels);
    VEC_FREE(job, &numbers->edges);
    VEC_FREE(job, &numbers->names);
}

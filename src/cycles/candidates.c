#include "cycles/candidates.h"

#include "base/bytes.h"
#include "cycles/example.h"
#include "mlir/terms.h"

static const char *const common_types[] = {"i32",
                                           "f32",
                                           "index",
                                           "i1",
                                           "i64",
                                           "i8",
                                           "tensor<4x4xf32>",
                                           "tensor<4xi32>",
                                           "f64",
                                           "f16",
                                           "tensor<4xf32>",
                                           "tensor<4xi1>",
                                           "vector<4xf32>",
                                           "vector<4xi32>",
                                           "memref<4xf32>",
                                           "memref<4xi32>",
                                           "tensor<?xf32>",
                                           "tensor<f32>",
                                           "complex<f32>",
                                           "tuple<i32, i32>",
                                           "ui32",
                                           "si32",
                                           "tensor<4xf64>",
                                           "i16"};

static const char *const common_attributes[] = {"\"a\"",
                                                "unit",
                                                "true",
                                                "false",
                                                "2.0 : f32",
                                                "array<i64: 0>",
                                                "array<i64: 1, 0>",
                                                "[]",
                                                "[0]",
                                                "array<i64>",
                                                "array<i64: 0, 1>",
                                                "dense<2> : tensor<4xi32>",
                                                "@f",
                                                "i32",
                                                "{}",
                                                "affine_map<(d0) -> (d0)>"};

/* 0 and 1 come late, as they are what other rules most often look for. */
static const int64_t small_numbers[] = {2, 3, 4, 5, 8, 1, 0, -1, -2, 16, 100};

void candidates_add(candidate_list *list, term_id term) {
    for (uint32_t i = 0; i < list->count; i++)
        term = list->items[i] == term ? 0 : term;
    if (term && list->count < MOST_CANDIDATES)
        list->items[list->count++] = term;
}

/* Gives 0 for text that is no such term. */
static term_id read_term(job *job, item_kind kind, const char *spelling) {
    struct job attempt = *job;
    term_id term = (kind == PDLVM_KIND_TYPE ? mlir_read_type : mlir_read_attribute)(
        &attempt, spelling, strlen(spelling), (term_setting){0});
    if (attempt.status == PDLVM_ERR_NO_MEMORY)
        job_heed(job, attempt.status);
    return term;
}

/* The cache holds each term plus 1. */
static term_id remember(job *job, term_cache *cache, uint64_t key, term_id term) {
    return map_put(job, cache, key, term + 1) ? term : 0;
}

static term_id common_term(job *job, term_cache *cache, item_kind kind, const char *spelling) {
    uint64_t key = (uint64_t)(uintptr_t)spelling * 2 + (kind == PDLVM_KIND_TYPE);
    uint32_t known = map_get(cache, key);
    return known ? known - 1 : remember(job, cache, key, read_term(job, kind, spelling));
}

static term_id element_of(const pdlvm_context *context, term_id type) {
    term_id element = type_as_shaped(context, type).element;
    return element ? element : type;
}

/* A number of any type, or elements that all are that number. */
static term_id number_of_type(job *job, term_cache *cache, term_id type, int64_t number) {
    uint64_t key = hash_step(hash_step(1, type), (uint64_t)number) | (uint64_t)1 << 63;
    uint32_t known = map_get(cache, key);
    if (known)
        return known - 1;
    term_id element = element_of(job->context, type);
    text spelling = {.job = job};
    text_add_format(&spelling, "%s%lld%s%s : ", element == type ? "" : "dense<", (long long)number,
                    type_as_scalar(job->context, element).format ? ".0" : "",
                    element == type ? "" : ">");
    mlir_write_within(&spelling, type);
    term_id made = read_term(job, PDLVM_KIND_ATTR, text_string(&spelling));
    return text_finish(&spelling) ? remember(job, cache, key, made) : 0;
}

void candidates_add_kin(job *job, candidate_list *list, term_id type) {
    candidates_add(list, type);
    candidates_add(list, type_boolean_like(job, type));
    candidates_add(list, element_of(job->context, type));
    candidates_add(list, type_index(job));
}

static term_id given_term(const sketch *from, cell_id id, item_kind kind) {
    const cell *found = sketch_own(from, id, kind);
    return found && found->is_fixed ? found->term : 0;
}

void candidates_add_types(sketch *from, term_cache *cache, candidate_list *list) {
    for (cell_id id = 1; id < from->cells.count; id++)
        candidates_add(list, given_term(from, id, PDLVM_KIND_TYPE));
    for (size_t i = 0; i < COUNT_OF(common_types); i++)
        candidates_add(list, common_term(from->job, cache, PDLVM_KIND_TYPE, common_types[i]));
}

static void add_numbers(sketch *from, term_cache *cache, term_id type, uint32_t ordinal,
                        candidate_list *list) {
    for (size_t i = 0; i < COUNT_OF(small_numbers); i++)
        candidates_add(list,
                       number_of_type(from->job, cache, type,
                                      small_numbers[(i + ordinal) % COUNT_OF(small_numbers)]));
    /* The lowest integer is its own negation, which rules that flip a sign tend to forget. */
    scalar_type element = type_as_scalar(from->job->context, element_of(from->job->context, type));
    if (!element.format && element.width > 1 && element.width <= 64)
        candidates_add(
            list, number_of_type(from->job, cache, type, -(INT64_MAX >> (64 - element.width)) - 1));
    for (cell_id id = 1; id < from->cells.count && list->count < MOST_CANDIDATES / 2; id++) {
        int64_t given;
        if (!attr_integer_value(from->job->context, given_term(from, id, PDLVM_KIND_ATTR),
                                &given) ||
            given <= INT64_MIN / 4 || given >= INT64_MAX / 4)
            continue;
        int64_t power = 1;
        while (power <= given)
            power *= 2;
        const int64_t near[] = {given, given + 1, given - 1, given + 2, 2 * given, power};
        for (size_t i = 0; i < COUNT_OF(near); i++)
            candidates_add(list, number_of_type(from->job, cache, type, near[i]));
    }
}

static void add_if_of_type(const sketch *from, term_id attribute, term_id type,
                           candidate_list *list) {
    if (!type || attr_type(from->job->context, attribute) == type)
        candidates_add(list, attribute);
}

void candidates_add_attributes(sketch *from, term_cache *cache, attribute_need need,
                               candidate_list *list) {
    job *job = from->job;
    attribute_form form = need.form ? *need.form : (attribute_form){0};
    for (uint32_t i = 1; form.kind == FORM_ENUM && i < form.cases.count; i += 2)
        candidates_add(list, form.cases.items[i]);
    if (form.kind == FORM_UNIT)
        candidates_add(list, attr_unit(job));
    if (form.kind == FORM_SYMBOL)
        candidates_add(list, common_term(job, cache, PDLVM_KIND_ATTR, "@" EXAMPLE_NAME));
    if (form.kind == FORM_ENUM || form.kind == FORM_UNIT)
        return;
    term_id type = need.type                 ? need.type
                   : form.kind == FORM_TYPED ? form.detail
                                             : type_integer(job, 64, PDLVM_SIGNLESS);
    if (type && (form.kind == FORM_ANY || form.kind == FORM_TYPED))
        add_numbers(from, cache, type, need.ordinal, list);
    for (cell_id id = 1; id < from->cells.count; id++)
        add_if_of_type(from, given_term(from, id, PDLVM_KIND_ATTR), need.type, list);
    for (size_t i = 0; i < COUNT_OF(common_attributes); i++)
        add_if_of_type(from, common_term(job, cache, PDLVM_KIND_ATTR, common_attributes[i]),
                       need.type, list);
}

/* The interner, and the reader's cache of spellings in front of it. */
#include "modules.h"

#include "base/bytes.h"
#include "ir/attribute.h"

enum { NAME_COUNT = 5000, THREAD_COUNT = 4, TERMS_PER_NAME = 4 };

static void keys_differ_by_any_one_byte(void **state) {
    (void)state;
    unsigned char one[2 * LONGEST_SHORT_KEY] = {0};
    unsigned char other[sizeof one] = {0};
    for (size_t size = 0; size < sizeof one; size++)
        for (size_t at = 0; at < sizeof one; at++) {
            other[at] = 0x80;
            assert_int_equal(bytes_equal(one, other, size), at >= size);
            assert_int_equal(hash_key_bytes(one, size, 0) == hash_key_bytes(other, size, 0),
                             at >= size);
            other[at] = 0;
        }
}

typedef struct {
    job job;
    term_id ids[NAME_COUNT][TERMS_PER_NAME];
} worker;

/* The string has two parents, of which only the first can hang on it. */
static void *intern_chains(void *state) {
    worker *self = state;
    for (uint32_t i = 0; i < NAME_COUNT; i++) {
        term_id *ids = self->ids[i];
        ids[0] = name_intern(&self->job, (const char *)&i, sizeof i);
        ids[1] = attr_string(&self->job, ids[0]);
        ids[2] = attr_array(&self->job, WORDS(ids[1]));
        ids[3] = attr_array(&self->job, WORDS(ids[1], ids[1]));
    }
    return NULL;
}

static void threads_agree_on_every_id(void **state) {
    (void)state;
    pdlvm_context *context;
    assert_int_equal(context_create_bare(NULL, &context), PDLVM_OK);
    static worker workers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    uint32_t count_before = context->terms.count;
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        workers[i].job = context_job(context);
        assert_int_equal(pthread_create(&threads[i], NULL, intern_chains, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_memory_equal(workers[i].ids, workers[0].ids, sizeof workers[0].ids);
    }
    /* The one more is the type of strings. */
    uint32_t added = 0;
    for (term_id id = count_before; id < context->terms.count; id++) {
        bool is_term = term_get(context, id)->kind;
        assert_true(is_term == (id % 256 != 0));
        added += is_term;
    }
    assert_int_equal(added, NAME_COUNT * TERMS_PER_NAME + 1);
    pdlvm_context_destroy(context);
}

static void a_known_spelling_does_not_hide_a_longer_one(void **state) {
    const char *printed = module_reprinted(*state,
                                           "\"t.a\"() {k = [1]} : () -> i1\n"
                                           "\"t.b\"() {k = [1], s = \"}\"} : () -> i16\n"
                                           "\"t.c\"() {k = [1], s = \"}}\"} : () -> i160\n"
                                           "\"t.d\"() {k = [1]} : () -> i1\n",
                                           0);
    assert_contains(printed, "\"t.b\"() {k = [1], s = \"}\"} : () -> i16\n");
    assert_contains(printed, "\"t.c\"() {k = [1], s = \"}}\"} : () -> i160\n");
    assert_contains(printed, "\"t.d\"() {k = [1]} : () -> i1\n");
}

static void one_spelling_of_a_number_serves_several_types(void **state) {
    const char *printed = module_reprinted(
        *state, "pdl.pattern : benefit(1) { %op = operation %r = result 1 of %op rewrite %op {} }",
        PDLVM_PRINT_GENERIC);
    assert_contains(printed, "benefit = 1 : i16");
    assert_contains(printed, "index = 1 : i32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_differ_by_any_one_byte),
        cmocka_unit_test(threads_agree_on_every_id),
        FIXTURE_TEST(a_known_spelling_does_not_hide_a_longer_one),
        FIXTURE_TEST(one_spelling_of_a_number_serves_several_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

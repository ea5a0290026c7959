/* Runs the fuzz targets on the inputs that once made them fail, and on the seeds. */
#include "seeds.h"

static size_t runs[FUZZ_COUNT];

static void replay(fuzz_target target, const buffer *input) {
    runs[target]++;
    fuzz_run(target, input->data, input->size);
}

static void the_regressions_pass(void **state) {
    (void)state;
    size_t total = 0;
    for (fuzz_target target = 0; target < FUZZ_COUNT; target++) {
        buffer pattern = {0};
        buffer_add(&pattern, "tests/fuzz/regressions/%s/*", fuzz_target_names[target]);
        runs[target] = 0;
        gather_files(target, pattern.data, replay);
        total += runs[target];
        buffer_clear(&pattern);
    }
    assert_int_not_equal(total, 0);
}

static void the_seeds_pass(void **state) {
    (void)state;
    for (fuzz_target target = 0; target < FUZZ_COUNT; target++)
        runs[target] = 0;
    gather_seeds(replay);
    for (fuzz_target target = 0; target < FUZZ_COUNT; target++)
        assert_true(runs[target] > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_regressions_pass),
                                       cmocka_unit_test(the_seeds_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

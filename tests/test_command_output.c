/* Where the command's output goes, and what a failure leaves behind. */
#include "support/shell.h"

#define EMPTY_MODULE "module {\n}\n"
#define LARGE_INPUT "yes '\"t.a\"() : () -> ()' | head -n 5000 >large; "

static void a_file_is_created_or_replaced(void **state) {
    assert_prints(*state, "umask 027; pdlvm apply -o new; stat -c %a new; cat new",
                  "640\n" EMPTY_MODULE);
    assert_prints(*state,
                  "echo old >old; chmod 604 old; pdlvm apply -o old; stat -c %a old; cat old",
                  "604\n" EMPTY_MODULE);
    assert_prints(*state, "ls -A", "new\nold\n");
}

static void the_output_may_be_the_input(void **state) {
    assert_prints(*state, "echo 'module{}' >file; pdlvm apply file -o file; cat file",
                  EMPTY_MODULE);
}

static void the_name_may_be_as_long_as_any(void **state) {
    assert_prints(*state, "name=$(printf %0255d 0); pdlvm apply -o $name; cat $name", EMPTY_MODULE);
}

static void bad_input_touches_no_file(void **state) {
    shell_write("old", "old\n");
    assert_refused(*state, 1, "echo '?' | pdlvm apply -o old", "error");
    assert_refused(*state, 1, "echo '?' | pdlvm apply -o new", "error");
    assert_prints(*state, "ls -A; cat old", "old\nold\n");
}

static void a_write_that_fails_halfway_touches_no_file(void **state) {
    assert_runs(*state, LARGE_INPUT "echo old >old; ln -s old link");
    assert_refused(*state, 1, "ulimit -f 8; pdlvm apply large -o old",
                   "old: error: cannot write the output: File too large");
    assert_refused(*state, 1, "ulimit -f 8; pdlvm apply large -o link", "File too large");
    assert_refused(*state, 1, "ulimit -f 8; pdlvm apply large -o new", "File too large");
    assert_prints(*state, "ls -A; cat old", "large\nlink\nold\nold\n");
}

static void a_link_keeps_pointing_where_it_did(void **state) {
    assert_runs(*state, "mkdir sub; ln -s ../target sub/link; ln -s \"$PWD/sub/link\" link");
    assert_prints(*state, "pdlvm apply -o link; cat target", EMPTY_MODULE);
    assert_prints(*state, "echo old >target; pdlvm apply -o link; cat target", EMPTY_MODULE);
    assert_runs(*state, "test -L link; test -L sub/link");
    assert_refused(*state, 1, "ln -s loop loop; pdlvm apply -o loop", "symbolic links");
}

/* The pipe comes first, so that a command which replaces what it is given reaches no device. */
static void pipes_and_devices_are_written_in_place(void **state) {
    assert_prints(*state,
                  "mkfifo pipe; exec 3<>pipe; pdlvm apply -o pipe; test -p pipe; head -n 2 <&3",
                  EMPTY_MODULE);
    assert_prints(*state, "pdlvm apply -o /dev/null; test -c /dev/null", "");
    assert_refused(*state, 1, "pdlvm apply -o /dev/full", "No space left on device");
}

static void standard_output_by_name_is_appended_to(void **state) {
    assert_prints(*state, "echo old >log; pdlvm apply -o /dev/fd/1 >>log; cat log",
                  "old\n" EMPTY_MODULE);
}

static void a_full_standard_output_is_an_error(void **state) {
    assert_refused(*state, 1, "pdlvm apply >/dev/full", "No space left on device");
    assert_refused(*state, 1, LARGE_INPUT "pdlvm apply large >/dev/full",
                   "No space left on device");
    assert_refused(*state, 1, "pdlvm --version >/dev/full", "No space left on device");
}

static void a_bad_path_is_an_error(void **state) {
    assert_refused(*state, 1, "pdlvm apply -o none/out",
                   "none/out: error: cannot write the output");
    assert_refused(*state, 1, "pdlvm apply -o .", "Is a directory");
    assert_refused(*state, 1, "pdlvm apply -o ''", "cannot write the output");
    assert_prints(*state, "ls -A", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_file_is_created_or_replaced),
        SHELL_TEST(the_output_may_be_the_input),
        SHELL_TEST(the_name_may_be_as_long_as_any),
        SHELL_TEST(bad_input_touches_no_file),
        SHELL_TEST(a_write_that_fails_halfway_touches_no_file),
        SHELL_TEST(a_link_keeps_pointing_where_it_did),
        SHELL_TEST(pipes_and_devices_are_written_in_place),
        SHELL_TEST(standard_output_by_name_is_appended_to),
        SHELL_TEST(a_full_standard_output_is_an_error),
        SHELL_TEST(a_bad_path_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

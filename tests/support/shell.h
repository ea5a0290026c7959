/* Runs command lines as a user would: in an empty folder, with the built pdlvm on the PATH.
 * In them, $BUILD and $SOURCE name the build's folder and the project's. */
#ifndef PDLVM_TESTS_SHELL_H
#define PDLVM_TESTS_SHELL_H

#include "support.h"

typedef struct {
    buffer folder;
    buffer out, err; /* of the last command line */
} shell;

/* For SHELL_TEST, which passes the test a shell in `*state`. */
int shell_set_up(void **state);
int shell_tear_down(void **state);
#define SHELL_TEST(function) \
    cmocka_unit_test_setup_teardown(function, shell_set_up, shell_tear_down)

void shell_write(const char *name, const char *content);

/* Runs a line under `set -e`, asserts its exit status, and gives its standard output. */
#define assert_exits(sh, status, line) check_exit((sh), (status), (line), __FILE__, __LINE__)
#define assert_runs(sh, line) assert_exits((sh), 0, (line))
#define assert_prints(sh, line, output) assert_string_equal(assert_runs((sh), (line)), (output))

/* Asserts the status, that standard error holds `cause` and that standard output is empty. */
#define assert_refused(sh, status, line, cause) \
    check_refusal((sh), (status), (line), (cause), __FILE__, __LINE__)

const char *check_exit(shell *sh, int status, const char *command, const char *file, int line);
void check_refusal(shell *sh, int status, const char *command, const char *cause, const char *file,
                   int line);

#endif

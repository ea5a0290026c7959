/* What the command shows on a pseudo-terminal. */
#include "support/shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE "\r\033[K"
#define BROKEN "echo '?' | pdlvm apply"

/* Gives all that reached the terminal, which must fit its buffer, in place of `sh->out`. */
static const char *shown_by(shell *sh, int status, const char *command) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    buffer line = {0};
    buffer_add(&line, "unset NO_COLOR; export TERM=xterm; exec >%s 2>&1; %s", ptsname(master),
               command);
    assert_exits(sh, status, line.data);
    char chunk[4096];
    for (ssize_t size; (size = read(master, chunk, sizeof chunk)) > 0;)
        buffer_write(chunk, (size_t)size, &sh->out);
    close(master);
    buffer_clear(&line);
    return buffer_text(&sh->out);
}

static void colour_follows_the_terminal_the_environment_and_the_option(void **state) {
    shell *sh = *state;
    static const char colored[] = "\033[1m<stdin>:1:1: \033[31merror:\033[0m ";
    assert_contains(shown_by(sh, 1, BROKEN), colored);
    assert_contains(shown_by(sh, 1, "export NO_COLOR=; " BROKEN), colored);
    assert_null(strchr(shown_by(sh, 1, "export NO_COLOR=1; " BROKEN), '\033'));
    assert_null(strchr(shown_by(sh, 1, "TERM=dumb; " BROKEN), '\033'));
    assert_null(strchr(shown_by(sh, 1, BROKEN " --color=never"), '\033'));
    assert_refused(sh, 1, "export TERM=xterm; " BROKEN, "<stdin>:1:1: error: ");
    assert_refused(sh, 1, "export NO_COLOR=1; " BROKEN " --color always", colored);
    assert_refused(sh, 2, "pdlvm apply --color=red", "takes auto, always or never");
    shell_write("drop.pdll", "Pattern => erase op<t.a>;");
    assert_contains(
        shown_by(sh, 0, "echo '\"t.a\"() : () -> ()' | pdlvm apply --trace -p drop.pdll"),
        "\033[31m- \"t.a\"() : () -> ()\033[0m\r\n");
}

static void control_characters_of_the_input_never_reach_it(void **state) {
    static const char *const lines[] = {"pdlvm apply --trace --stats -p r* i*",
                                        "pdlvm match -p r* i*", "! pdlvm apply b*"};
    shell_write("r\033.mlir", "pdl.pattern @\"n\\1B\\C2\\9B\" : benefit(1) { %op = operation "
                              "\"t.\\1B\" rewrite %op { erase %op } }");
    shell_write("i\033.mlir", "\"t.\\1B\"() {a = #t<\"\033\">} : () -> ()\n"
                              "\"t.kept\"() {a = #t<\"\033\xC2\x9B\">} : () -> ()");
    shell_write("b\033.mlir", "? \033 \xC2\x9B");
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        buffer line = {0};
        buffer_add(&line, "export NO_COLOR=1; %s", lines[i]);
        const char *shown = shown_by(*state, 0, line.data);
        assert_contains(shown, "?.mlir:1:1");
        assert_null(strpbrk(shown, "\033\x9B"));
        buffer_clear(&line);
    }
}

/* The comment overfills the pipe, so the command has started before the pause does. */
#define SLOW_INPUT "{ yes // | head -100000; sleep 1.5; echo '\"t.a\"() : () -> ()'; } | "
#define SPIN "pdlvm apply -p spin.pdll --max-rewrites 30000"

static void progress_shows_after_a_second_and_is_erased(void **state) {
    shell_write("spin.pdll", "Pattern with recursion => replace op<t.a> with op<t.a>;");
    const char *shown = shown_by(*state, 1, "export NO_COLOR=1; " SLOW_INPUT SPIN);
    assert_memory_equal(shown, ERASE "pdlvm: ", strlen(ERASE "pdlvm: "));
    assert_contains(shown, " s, reading the IR" ERASE);
    assert_contains(shown, " s, ops: 1, rewrites: ");
    assert_contains(shown, ERASE "<stdin>:100001:1: error: ");
    assert_null(strchr(strstr(shown, "error: "), '\033'));
}

static void an_image_is_not_written_to_a_terminal(void **state) {
    const char *shown = shown_by(*state, 1, "pdlvm compile arith");
    assert_contains(shown, "name a file with -o");
    assert_null(strstr(shown, "PDLBC"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(colour_follows_the_terminal_the_environment_and_the_option),
        SHELL_TEST(control_characters_of_the_input_never_reach_it),
        SHELL_TEST(progress_shows_after_a_second_and_is_erased),
        SHELL_TEST(an_image_is_not_written_to_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

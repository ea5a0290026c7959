/* Folders include one another only as docs/internals/architecture.md lays out. */
#include "support/shell.h"

#define CHECK_INCLUDES "sh \"$SOURCE/tests/check_includes.sh\""
#define WITH_INCLUDE(folder, header)                                               \
    "rm -rf src; mkdir -p src/" folder "; echo '#include " header "' >src/" folder \
    "/a.c; " CHECK_INCLUDES

static void the_sources_keep_to_the_table(void **state) {
    assert_runs(*state, "cd \"$SOURCE\"; " CHECK_INCLUDES);
}

static void an_include_against_the_table_is_found(void **state) {
    assert_runs(*state, "ln -s \"$SOURCE/docs\" \"$SOURCE/include\" \"$SOURCE/bytecode\" .");
    assert_runs(*state, WITH_INCLUDE("vm", "\"ir/arena.h\""));
    assert_refused(*state, 1, WITH_INCLUDE("ir", "\"vm/vm.h\""),
                   "src/ir/a.c:1: ir may not include from vm");
    assert_refused(*state, 1, WITH_INCLUDE("ir", "<vm/vm.h>"), "ir may not include from vm");
    assert_refused(*state, 1, WITH_INCLUDE("ir", "\"../vm/vm.h\""), "ir may not include from ..");
    assert_refused(*state, 1, WITH_INCLUDE("cli", "\"base/job.h\""),
                   "cli may not include from base");
    assert_refused(*state, 1, WITH_INCLUDE("new", "<stdio.h>"), "its folder is not in the table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(the_sources_keep_to_the_table),
        SHELL_TEST(an_include_against_the_table_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* How the command finds rules: the user's files first, and then the libraries that come with it. */
#include "support/shell.h"

#define TUPLES " \"$SOURCE/patterns/examples/tuple_maps.gtir\""
#define UNROLLED "{n[0][0] + n[0][1], n[1][0] + n[1][1]}\n"
#define OWN_RULE "Pattern Own => erase op<demo.own>;\n"

static void a_library_is_found_by_name(void **state) {
    assert_contains(assert_runs(*state, "pdlvm apply -p unroll_tuple_maps" TUPLES), UNROLLED);
    assert_contains(assert_runs(*state, "pdlvm apply -p unroll_tuple_maps.pdll" TUPLES), UNROLLED);
    assert_runs(*state, "pdlvm check arith; pdlvm check tuple/maps; "
                        "pdlvm check --prelude tuple/common arith");
}

static void a_link_to_the_command_finds_them_too(void **state) {
    assert_contains(assert_runs(*state, "ln -s \"$BUILD/pdlvm\" link; "
                                        "./link apply -p unroll_tuple_maps" TUPLES),
                    UNROLLED);
}

static void rules_may_include_a_library(void **state) {
    shell_write("mine.pdll", "#include \"unroll_tuple_maps.pdll\"\n");
    assert_contains(assert_runs(*state, "pdlvm apply -p mine" TUPLES), UNROLLED);
}

static void the_users_file_wins(void **state) {
    assert_runs(*state, "mkdir rules other");
    shell_write("in", "\"demo.own\"() : () -> ()\n");
    shell_write("rules/arith.pdll", OWN_RULE);
    shell_write("other/mine.pdll", "#include \"arith.pdll\"\n");
    assert_prints(*state, "pdlvm match -p arith in; pdlvm match -p other/mine.pdll in", "");
    assert_contains(assert_runs(*state, "pdlvm match -I rules -p arith in"), "'Own'");
    assert_contains(assert_runs(*state, "pdlvm match -I rules -p other/mine.pdll in"), "'Own'");
    assert_runs(*state, "mv rules/arith.pdll .");
    assert_contains(assert_runs(*state, "pdlvm match -p arith in"), "'Own'");
    assert_contains(assert_runs(*state, "pdlvm match -p other/mine.pdll in"), "'Own'");
}

static void the_users_files_do_not_disturb_a_library(void **state) {
    assert_runs(*state,
                "mkdir tuple unroll_tuple_maps; echo junk | tee common.pdll >tuple/maps.pdll");
    assert_contains(assert_runs(*state, "pdlvm apply -I . -p unroll_tuple_maps" TUPLES), UNROLLED);
}

static void a_path_names_no_library(void **state) {
    assert_refused(*state, 1, "pdlvm check ./arith.pdll", "./arith.pdll: error: cannot read");
    assert_refused(*state, 1, "pdlvm check /arith.pdll", "/arith.pdll: error: cannot read");
    assert_refused(*state, 1, "mkdir rules; pdlvm check rules", "rules: error: cannot read");
}

static void an_unknown_name_lists_the_libraries(void **state) {
    assert_refused(
        *state, 1, "pdlvm check arith unroll",
        "unroll: error: no such file or rule library; the libraries are align_intrinsics, arith, ");
    assert_refused(*state, 1, "pdlvm check unroll.pdll", ", unroll_tuple_maps");
}

static void a_command_without_its_libraries_says_so(void **state) {
    shell_write("own.pdll", OWN_RULE);
    assert_runs(*state, "cp \"$BUILD/pdlvm\" alone; ./alone check own");
    assert_refused(*state, 1, "./alone check arith", "no rule libraries are installed in ../");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_library_is_found_by_name),
        SHELL_TEST(a_link_to_the_command_finds_them_too),
        SHELL_TEST(rules_may_include_a_library),
        SHELL_TEST(the_users_file_wins),
        SHELL_TEST(the_users_files_do_not_disturb_a_library),
        SHELL_TEST(a_path_names_no_library),
        SHELL_TEST(an_unknown_name_lists_the_libraries),
        SHELL_TEST(a_command_without_its_libraries_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* pdlvm check: loads and compiles rules, and says nothing if they are sound. */
#include "cli/expectations.h"
#include "cli/splitter.h"

enum { LOAD_FLAGS = PDLVM_LOAD_ALLOW_UNBOUND | PDLVM_LOAD_LINT };

static bool check_pieces(workspace *work, const char *file) {
    splitter rules;
    if (!splitter_open(&rules, file, work->options))
        return false;
    bool ok = true;
    for (pdlvm_input piece; splitter_next(&rules, &piece);) {
        expectations_begin_piece(work, &piece);
        ok = open_program_with(work, &(word_list){0}, &piece, LOAD_FLAGS) && ok;
        expectations_end_piece(work);
    }
    splitter_close(&rules);
    return ok;
}

bool run_check(workspace *work) {
    const cli_options *options = work->options;
    work->is_under_test = true;
    if (!options->marker || !options->rules.count)
        return open_program(work, LOAD_FLAGS);
    bool ok = true;
    for (size_t i = 0; i < options->rules.count; i++)
        ok = check_pieces(work, options->rules.items[i]) && ok;
    return ok;
}

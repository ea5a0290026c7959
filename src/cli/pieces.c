/* Runs a subcommand on each piece of its input, with the rules of the options or of the piece. */
#include "cli/expectations.h"
#include "cli/expressions.h"
#include "cli/splitter.h"

#include <string.h>
#include <unistd.h>

/* None if the root holds no module of that name. */
static pdlvm_op find_module(pdlvm_ir *ir, const char *reference) {
    pdlvm_attr symbol;
    pdlvm_op found = {0};
    if (pdlvm_attr_parse(pdlvm_ir_context(ir), reference, &symbol) == PDLVM_OK)
        pdlvm_lookup_symbol(ir, pdlvm_ir_root(ir), symbol, &found);
    return strcmp(pdlvm_op_name(ir, found), "builtin.module") == 0 ? found : (pdlvm_op){0};
}

/* As MLIR's tests do, `module @patterns` is applied to `module @ir` and then dropped. As in xDSL,
 * rules that stand anywhere else stay. */
static bool set_rules_aside(pdlvm_ir *ir, pdlvm_run_options *run) {
    pdlvm_op patterns = find_module(ir, "@patterns");
    run->flags |= PDLVM_RUN_SKIP_RULE_OPS;
    run->scope = patterns.id ? find_module(ir, "@ir") : (pdlvm_op){0};
    return !run->scope.id || pdlvm_op_erase(ir, patterns) == PDLVM_OK;
}

static void warn_if_no_rules(const workspace *work, const char *file) {
    if (!pdlvm_program_rule_count(work->program) && !has_phases(work->program))
        warn_at((pdlvm_place){.file = file}, "this file holds no patterns, so nothing can match");
}

/* A line that is being typed must not be drawn over. */
static void show_reading(const cli_options *options) {
    terminal_show_activity(options->input || !isatty(STDIN_FILENO) ? "reading the IR" : NULL);
}

static bool use_piece(workspace *work, uint64_t load_flags, piece_user *use, void *user) {
    const cli_options *options = work->options;
    pdlvm_run_options run = options->run;
    terminal_watch(&run, options->trace);
    pdlvm_ir_destroy(work->ir);
    work->ir = NULL;
    show_reading(options);
    bool is_open = options->embedded_rules
                       ? open_program_with(work, &options->rules, &work->piece, load_flags) &&
                             open_ir(work, 0) && set_rules_aside(work->ir, &run)
                       : open_ir(work, 0);
    terminal_show_activity(NULL);
    if (is_open && options->embedded_rules && !options->marker)
        warn_if_no_rules(work, work->piece.name);
    bool ok = use(work, is_open ? &run : NULL, user);
    terminal_erase_progress();
    return ok;
}

static bool open_given_rules(workspace *work, uint64_t load_flags) {
    terminal_show_activity("loading the rules");
    bool ok = open_program(work, load_flags);
    terminal_show_activity(NULL);
    const cli_options *options = work->options;
    if (ok && names_rules(options))
        warn_if_no_rules(work, options->rules.count ? options->rules.items[0] : EXPRESSIONS_FILE);
    return ok;
}

bool for_each_piece(workspace *work, uint64_t load_flags, piece_user *use, void *user) {
    const cli_options *options = work->options;
    bool has_rules = options->embedded_rules || open_given_rules(work, load_flags);
    /* If the rules were expected to fail, what the input expects is still missing. */
    if (!has_rules && (!options->verifies || terminal_has_had_error()))
        return false;
    work->is_under_test = true;
    if (!options->embedded_rules && !options->marker && !options->verifies)
        return use_piece(work, load_flags, use, user);
    splitter input;
    show_reading(options);
    bool ok = splitter_open(&input, options->input, options);
    terminal_show_activity(NULL);
    if (!ok)
        return false;
    while (splitter_next(&input, &work->piece)) {
        if (splitter_is_before(&input, options->line))
            continue;
        expectations_begin_piece(work, &work->piece);
        ok = has_rules && use_piece(work, load_flags, use, user) && ok;
        expectations_end_piece(work);
        if (options->line)
            break;
    }
    splitter_close(&input);
    work->piece = (pdlvm_input){0};
    return ok;
}

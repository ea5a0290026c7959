/* Runs a subcommand on each piece of its input, with the rules of the options or of the piece. */
#include "cli/splitter.h"

#include <stdlib.h>
#include <string.h>

/* Replaces the workspace's program. */
static bool open_program_of_piece(workspace *work, uint64_t load_flags) {
    const cli_options *options = work->options;
    pdlvm_vm_destroy(work->vm);
    pdlvm_program_destroy(work->program);
    work->vm = NULL;
    work->program = NULL;
    pdlvm_input *preludes = calloc(options->preludes.count + 1, sizeof *preludes);
    if (!preludes)
        return complain(NULL, "out of memory");
    for (size_t i = 0; i < options->preludes.count; i++)
        preludes[i].name = options->preludes.items[i];
    pdlvm_load_options chosen = {.struct_size = sizeof chosen,
                                 .flags = load_flags,
                                 .include_dirs = options->include_dirs.items,
                                 .include_dir_count = options->include_dirs.count,
                                 .preludes = preludes,
                                 .prelude_count = options->preludes.count};
    pdlvm_status status =
        pdlvm_program_load(work->context, &work->piece, 1, &chosen, &work->program);
    free(preludes);
    return status == PDLVM_OK && pdlvm_vm_create(work->program, &work->vm) == PDLVM_OK;
}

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

static bool use_piece(workspace *work, piece_user *use, void *user) {
    const cli_options *options = work->options;
    pdlvm_run_options run = options->run;
    terminal_watch(&run, options->trace);
    pdlvm_ir_destroy(work->ir);
    work->ir = NULL;
    bool is_open = options->embedded_rules ? open_program_of_piece(work, 0) && open_ir(work, 0) &&
                                                 set_rules_aside(work->ir, &run)
                                           : open_ir(work, 0);
    bool ok = use(work, is_open ? &run : NULL, user);
    terminal_erase_progress();
    return ok;
}

bool for_each_piece(workspace *work, piece_user *use, void *user) {
    const cli_options *options = work->options;
    if (!options->embedded_rules && !open_program(work, 0))
        return false;
    if (!options->embedded_rules && !options->marker)
        return use_piece(work, use, user);
    splitter input;
    if (!splitter_open(&input, options->input, options->marker))
        return false;
    bool ok = true;
    while (splitter_next(&input, &work->piece))
        ok = use_piece(work, use, user) && ok;
    splitter_close(&input);
    work->piece = (pdlvm_input){0};
    return ok;
}

bool run_check_on_pieces(workspace *work) {
    const cli_options *options = work->options;
    if (!options->marker)
        return run_check(work);
    bool ok = true;
    for (size_t i = 0; i < options->rules.count; i++) {
        splitter rules;
        bool is_open = splitter_open(&rules, options->rules.items[i], options->marker);
        ok = is_open && ok;
        while (is_open && splitter_next(&rules, &work->piece))
            ok = open_program_of_piece(work, PDLVM_LOAD_ALLOW_UNBOUND) && ok;
        splitter_close(&rules);
    }
    work->piece = (pdlvm_input){0};
    return ok;
}

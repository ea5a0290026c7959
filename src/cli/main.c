/* Finds the subcommand, and runs it. */
#include "cli/expectations.h"
#include "cli/json_diagnostics.h"
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *arguments, *summary;
    unsigned bit;
    bool (*run)(workspace *work);
} command;

static const command commands[] = {
    {"apply", "[-p RULES]... [IR]", "rewrite the IR and print it", APPLY, run_apply},
    {"match", "-p RULES... [IR]", "list the matches, and change nothing", MATCH, run_match},
    {"explain", "-p RULES... [IR]", "say why each rule does or does not match the op at --line",
     EXPLAIN, run_explain},
    {"check", "RULES...", "compile rules, and warn of those that look wrong", CHECK, run_check},
    {"prove", "RULES...", "prove that rules keep the meaning of arithmetic, with Z3", PROVE,
     run_prove},
    {"compile", "RULES... -o OUT", "save the bytecode as a .pdlbc image, which loads faster",
     COMPILE, run_compile},
    {"disasm", "RULES...", "print the bytecode", DISASM, run_disasm},
    {"bench", "-p RULES... [IR]", "time loading, parsing, matching, rewriting and printing", BENCH,
     run_bench},
    {"import-ods", "FILE.td", "print a TableGen file's ops as a dialect file", IMPORT,
     run_import_ods},
    {"lsp", "", "serve an editor, over the Language Server Protocol", LSP, run_lsp},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static bool print_version(workspace *work, FILE *file, void *user) {
    (void)work, (void)user;
    fprintf(file, "pdlvm %s\n", pdlvm_version());
    return true;
}

/* `user` is the command to describe, or NULL for all. */
static bool print_help(workspace *work, FILE *file, void *user) {
    (void)work;
    const command *chosen = user;
    fputs("pdlvm applies MLIR rewrite rules (PDLL, pdl and pdl_interp) to MLIR or GTIR "
          "text.\n\nUsage:\n",
          file);
    for (const command *each = commands; each < commands + COMMAND_COUNT; each++)
        if (!chosen || each == chosen)
            fprintf(file, "  pdlvm %-10s %-19s %s\n", each->name, each->arguments, each->summary);
    fputs("\nOptions, in any order:\n", file);
    print_flags(file, chosen ? chosen->bit : EVERY);
    fputs("\nThe IR is read from standard input if it is - or left out.\n"
          "Exit status: 0 done, 1 bad input or a failed rewrite, 2 bad usage.\n",
          file);
    return true;
}

static bool choose_notations(cli_options *options) {
    const char *input = options->input;
    if (!options->from && (ends_in(input, ".pdll") || ends_in(input, ".pdlbc")))
        return complain(NULL, "'%s' holds rules, not IR; give it with -p", input);
    if (!options->from)
        options->from = ends_in(input, ".gtir") ? NOTATION_GTIR : NOTATION_MLIR;
    if (!options->to)
        options->to = options->from;
    return !options->embedded_rules || options->from == NOTATION_MLIR ||
           complain(NULL, "--embedded-rules needs MLIR text, as GTIR cannot hold rules");
}

/* Leaves `found` NULL if none is named. */
static bool find_command(const command_line *line, const command **found) {
    for (size_t i = 0; line->words.count && i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, line->words.items[0]) == 0)
            *found = &commands[i];
    return *found || !line->words.count ||
           complain(NULL, "unknown command '%s'", line->words.items[0]);
}

static bool assign_words(command_line *line, const command *chosen) {
    cli_options *options = &line->options;
    if (!check_flags(line, chosen->name, chosen->bit))
        return false;
    if (chosen->bit == LSP)
        return line->words.count == 1 || complain(NULL, "lsp takes no file: the editor opens them");
    if (chosen->bit == IMPORT) {
        options->input = line->words.count == 2 ? line->words.items[1] : NULL;
        return options->input || complain(NULL, "import-ods takes one TableGen file");
    }
    if (!(chosen->bit & RUNS_RULES))
        for (size_t i = 1; i < line->words.count; i++)
            add_word(&options->rules, line->words.items[i]);
    else if (line->words.count > 2)
        return complain(NULL, "%s takes one IR file; give rule files with -p%s", chosen->name,
                        options->run.clean_up || options->marker || options->verifies
                            ? ", and join an optional value with =, as in --clean-up=cse"
                            : "");
    else if (line->words.count == 2 && strcmp(line->words.items[1], "-") != 0)
        options->input = line->words.items[1];
    if (!choose_notations(options))
        return false;
    return names_rules(options) || chosen->bit == APPLY ||
           complain(NULL, "%s needs a rule file: pdlvm %s %s%s", chosen->name, chosen->name,
                    chosen->arguments,
                    chosen->bit & (MATCH | EXPLAIN) ? "; or --embedded-rules, if the IR holds them"
                                                    : "");
}

static bool extend_and_run(workspace *work) {
    return expectations_finish(work, open_extensions(work) && work->subcommand(work));
}

static bool run_subcommand(workspace *work) {
    return work->subcommand == run_check && work->options->json
               ? run_with_json_diagnostics(work, extend_and_run)
               : extend_and_run(work);
}

static int run_command_line(command_line *line, int argc, char **argv) {
    workspace work = {.options = &line->options};
    const command *chosen = NULL;
    bool is_understood = read_flags(line, argc, argv) && find_command(line, &chosen);
    if (is_understood && (line->wants_help || line->wants_version)) {
        line->options.output = NULL;
        bool ok =
            write_output(&work, line->wants_help ? print_help : print_version, (void *)chosen);
        return ok ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    if (is_understood && !chosen)
        complain(NULL, "a command is needed: apply, match, explain, check, prove, compile, disasm, "
                       "bench, import-ods or lsp");
    if (!is_understood || !chosen || !assign_words(line, chosen)) {
        fputs("Try 'pdlvm --help'.\n", stderr);
        return EXIT_BAD_USAGE;
    }
    work.subcommand = chosen->run;
    pdlvm_status status = open_context(&work);
    bool ok = status == PDLVM_OK && run_with_enough_stack(&work, run_subcommand);
    close_workspace(&work);
    return ok ? EXIT_DONE : status == PDLVM_ERR_ARGUMENT ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    terminal_open();
    command_line line = {.options = {.print.struct_size = sizeof(pdlvm_print_options),
                                     .run.struct_size = sizeof(pdlvm_run_options)}};
    word_list *lists[] = {&line.words,
                          &line.options.rules,
                          &line.options.include_dirs,
                          &line.options.plugins,
                          &line.options.dialects,
                          &line.options.preludes,
                          &line.options.expressions};
    size_t list_count = sizeof lists / sizeof *lists;
    const char **storage = calloc(list_count * (size_t)argc + 1, sizeof *storage);
    line.options.limits = calloc((size_t)argc + 1, sizeof *line.options.limits);
    line.options.defines = calloc((size_t)argc + 1, sizeof *line.options.defines);
    int status = EXIT_BAD_INPUT;
    if (storage && line.options.limits && line.options.defines) {
        for (size_t i = 0; i < list_count; i++)
            lists[i]->items = storage + i * (size_t)argc;
        status = run_command_line(&line, argc, argv);
    } else {
        complain(NULL, "out of memory");
    }
    free(line.options.limits);
    free(line.options.defines);
    free(storage);
    return status;
}

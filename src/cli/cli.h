/* The pdlvm command: its options, what a subcommand works with, and the subcommands. */
#ifndef PDLVM_CLI_CLI_H
#define PDLVM_CLI_CLI_H

#include "pdlvm/pdlvm.h"

#include <stdio.h>

enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

typedef struct {
    const char **items;
    size_t count;
} word_list;

typedef enum { NOTATION_UNSAID, NOTATION_MLIR, NOTATION_GTIR } notation;

typedef enum { VERIFY_NOTHING, VERIFY_ALL, VERIFY_ONLY_EXPECTED } verification;

typedef struct {
    word_list rules, include_dirs, plugins, dialects, preludes;
    word_list expressions; /* PDLL from -e */
    const char *input;     /* NULL for standard input */
    const char *output;    /* NULL for standard output */
    notation from, to;
    verification verifies;
    const char *marker; /* between the pieces of the input; NULL if it is not split */
    const char *rule;   /* the only one to explain or prove, or NULL */
    const char *types;  /* to prove at, with commas between; or NULL */
    uint64_t timeout_ms;
    uint32_t line, column; /* of the op to explain; a column of 0 is any */
    bool json, dot, model, stats, trace, keep_partial, embedded_rules, explainable;
    bool checks_every_op, profile;
    pdlvm_limit *limits;
    size_t limit_count;
    pdlvm_define *defines;
    size_t define_count;
    pdlvm_print_options print;
    pdlvm_run_options run;
} cli_options;

static inline bool names_rules(const cli_options *options) {
    return options->rules.count || options->expressions.count || options->embedded_rules;
}

/* What a subcommand has opened so far. Each `open` function reports its own failure. */
typedef struct workspace {
    const cli_options *options;
    bool (*subcommand)(struct workspace *work);
    pdlvm_context *context;
    void **plugins;
    pdlvm_program *program;
    pdlvm_vm *vm;
    pdlvm_ir *ir;
    pdlvm_input piece; /* what open_ir reads instead of the whole input, if it has a text */
    struct annotated_file *annotated_files; /* see expectations.h */
    bool is_under_test; /* the command has come to its input, so it may fail as a test expects */
} workspace;

/* Gives PDLVM_ERR_ARGUMENT if the library refuses a limit of the options. */
pdlvm_status open_context(workspace *work);

/* Loads dialect files and plugins into the context. */
bool open_extensions(workspace *work);
bool open_program(workspace *work, uint64_t load_flags);

/* Replaces the program with that of some rule files, and of one more input unless that is NULL. */
bool open_program_with(workspace *work, const word_list *files, const pdlvm_input *more,
                       uint64_t load_flags);

/* Finds those inputs, and calls `read` with them and with the options that a load would have. */
typedef pdlvm_status rule_reader(workspace *work, const pdlvm_input *inputs, size_t count,
                                 pdlvm_load_options options, void *user);
bool read_rules(workspace *work, const word_list *files, const pdlvm_input *more, rule_reader *read,
                void *user);
bool open_ir(workspace *work, uint64_t read_flags);
void close_workspace(workspace *work);

/* Gives what `run` gives. The context must be open. */
bool run_with_enough_stack(workspace *work, bool (*run)(workspace *work));

/* Opens the rules and the IR of each piece of the input in turn, or of all of it if it is not
 * split, and calls `use` with the options for a run. If they cannot be opened, `run` is NULL. Every
 * piece is tried, and the result is whether all succeeded. With --line, only the piece that holds
 * it is. The IR of an unsplit input stays open. */
typedef bool piece_user(workspace *work, pdlvm_run_options *run, void *user);
bool for_each_piece(workspace *work, uint64_t load_flags, piece_user *use, void *user);

/* Prints the IR in the notation that the options ask for. */
bool print_ir(workspace *work, pdlvm_writer writer, void *user);

/* Prints `subject: error: cause`, and gives false. `subject` is a file, or NULL for the command. */
bool complain(const char *subject, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool complain_at(pdlvm_place place, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warn_at(pdlvm_place place, const char *message);

/* "error", "warning", "note", or for the next number "remark". */
const char *severity_word(pdlvm_severity severity);

/* In either case, as the library reads it. `name` may be NULL. */
bool ends_in(const char *name, const char *extension);

/* By a clock that never goes back. */
int64_t now_ms(void);

/* Standard error. On a terminal it has colour, and a progress line once the command has run for a
 * second. Whoever writes to it or to standard output during a run first erases that line. */
void terminal_open(void);
bool terminal_choose_color(const char *when);
bool output_has_color(const cli_options *options);
void terminal_erase_progress(void);

/* Has the progress line name work that reports nothing itself, until a call with NULL. */
void terminal_show_activity(const char *activity);

/* Sets the options that show a run's progress and, if asked, its trace. */
void terminal_watch(pdlvm_run_options *run, bool with_trace);

/* Standard error, for whole lines that are no diagnostics. */
FILE *terminal_lines(void);

/* A pdlvm_diagnostic_handler. */
void terminal_report(const pdlvm_diagnostic *diagnostic, void *user);
bool terminal_has_had_error(void);

/* Has terminal_report pass all on to the handler, until a call with NULL. */
void terminal_divert(pdlvm_diagnostic_handler handler, void *user);

/* Writes text with a stand-in for each control character but tabs and newlines. */
void write_visibly(FILE *file, const char *data, size_t size);

/* Has `produce` write the output. A file is replaced only once all of it is written. */
typedef bool output_producer(workspace *work, FILE *file, void *user);
bool write_output(workspace *work, output_producer *produce, void *user);

/* Whether the file that a producer was given leads to a terminal. */
bool is_terminal_output(const FILE *file);

/* A pdlvm_writer for a producer. It leaves a failure in the FILE, for write_output to report, and
 * keeps control characters from a terminal. */
pdlvm_status write_to_output(const char *data, size_t size, void *file);

/* Output that is held back until the work has succeeded, since a failure must print nothing. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
    bool has_color; /* so it is written as it is, and must be safe for a terminal */
} held_output;

bool hold_output(held_output *held);

/* Writes it as the output if `is_wanted`, and frees it. Gives whether it was written. */
bool release_output(workspace *work, held_output *held, bool is_wanted);

/* Calls ods_import with the command's folders and terminal. */
bool import_ods(const cli_options *options, const char *td_path, char **text, size_t *size);

/* Complains if no rule has that name. */
bool has_rule(const pdlvm_program *program, const char *name);

/* Whether the rules name a phase, so that output should too. */
bool has_phases(const pdlvm_program *program);
void write_phase_name(FILE *file, const pdlvm_program *program, size_t phase);

/* Of the last run, if --jobs asked for more. */
void print_why_one_thread(const workspace *work, FILE *file);

bool run_apply(workspace *work);
bool run_match(workspace *work);
bool run_check(workspace *work);
bool run_prove(workspace *work);
bool run_explain(workspace *work);
bool run_compile(workspace *work);
bool run_disasm(workspace *work);
bool run_bench(workspace *work);
bool run_profile(workspace *work);
bool run_import_ods(workspace *work);
bool run_lsp(workspace *work); /* in src/lsp */

#endif

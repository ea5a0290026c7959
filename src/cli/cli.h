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

typedef struct {
    word_list rules, include_dirs, plugins, dialects, preludes;
    const char *input;  /* NULL for standard input */
    const char *output; /* NULL for standard output */
    notation from, to;
    bool json, stats;
    pdlvm_print_options print;
    pdlvm_run_options run;
} cli_options;

/* What a subcommand has opened so far. Each `open` function reports its own failure. */
typedef struct {
    const cli_options *options;
    pdlvm_context *context;
    void **plugins;
    pdlvm_program *program;
    pdlvm_vm *vm;
    pdlvm_ir *ir;
} workspace;

/* Creates the context, and loads dialect files and plugins into it. */
bool open_context(workspace *work);
bool open_program(workspace *work, uint64_t load_flags);
bool open_ir(workspace *work, uint64_t read_flags);
void close_workspace(workspace *work);

/* Prints the IR in the notation that the options ask for. */
bool print_ir(workspace *work, pdlvm_writer writer, void *user);

/* Prints `subject: error: cause`, and gives false. `subject` is a file, or NULL for the command. */
bool complain(const char *subject, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Has `produce` write the output. A file is replaced only once all of it is written. */
typedef bool output_producer(workspace *work, FILE *file, void *user);
bool write_output(workspace *work, output_producer *produce, void *user);

/* A pdlvm_writer for a producer. It leaves a failure in the FILE, for write_output to report. */
pdlvm_status write_to_output(const char *data, size_t size, void *file);

bool run_apply(workspace *work);
bool run_match(workspace *work);
bool run_check(workspace *work);
bool run_disasm(workspace *work);
bool run_bench(workspace *work);
bool run_import_ods(workspace *work);

#endif

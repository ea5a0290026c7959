/* The options of the command line. */
#ifndef PDLVM_CLI_OPTIONS_H
#define PDLVM_CLI_OPTIONS_H

#include "cli/cli.h"

/* A bit for each subcommand. */
enum {
    APPLY = 1,
    MATCH = 2,
    CHECK = 4,
    DISASM = 8,
    BENCH = 16,
    IMPORT = 32,
    EXPLAIN = 64,
    COMPILE = 128,
    PROVE = 256,
    LSP = 512,
    EVERY = 1023
};
enum { RUNS_RULES = APPLY | MATCH | EXPLAIN | BENCH, LOADS_RULES = EVERY & ~IMPORT };
enum { TAKES_RULES = LOADS_RULES & ~LSP };

typedef struct {
    cli_options options;
    word_list words; /* those that are no options */
    uint64_t given;  /* a bit for each option */
    bool wants_help, wants_version;
} command_line;

bool read_flags(command_line *line, int argc, char **argv);

/* Fails if the subcommand does not take an option that was given, or two do not go together. */
bool check_flags(command_line *line, const char *command_name, unsigned command);

/* The help's lines for the options that any of these subcommands takes. */
void print_flags(FILE *file, unsigned commands);

/* The list must have room. Gives true. */
bool add_word(word_list *list, const char *word);

#endif

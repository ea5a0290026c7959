/* Reads the command line and runs a subcommand. */
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { APPLY = 1, MATCH = 2, CHECK = 4, DISASM = 8, BENCH = 16, IMPORT = 32, EVERY = 63 };
enum { RUNS_RULES = APPLY | MATCH | BENCH, LOADS_RULES = EVERY & ~IMPORT };

typedef struct {
    const char *name, *arguments, *summary;
    unsigned bit;
    bool (*run)(workspace *work);
} command;

static const command commands[] = {
    {"apply", "[-p RULES]... [IR]", "rewrite the IR and print it", APPLY, run_apply},
    {"match", "-p RULES... [IR]", "list the matches, and change nothing", MATCH, run_match},
    {"check", "RULES...", "load and compile rules; unbound natives are warnings", CHECK, run_check},
    {"disasm", "RULES...", "print the bytecode", DISASM, run_disasm},
    {"bench", "-p RULES... [IR]", "time loading, parsing, matching, rewriting and printing", BENCH,
     run_bench},
    {"import-ods", "FILE.td", "print a TableGen file's ops as a dialect file", IMPORT,
     run_import_ods},
};

/* Options that have no letter. */
enum {
    PLUGIN = 256,
    DIALECT,
    PRELUDE,
    FROM,
    TO,
    GENERIC,
    LOCATIONS,
    TOP_DOWN,
    SINGLE_WALK,
    MAX_REWRITES,
    MAX_EDITS,
    MAX_STEPS,
    STATS,
    JSON,
    VERSION
};

typedef struct {
    const char *name, *argument;
    int key;
    unsigned commands;
    const char *help;
} flag;

static const flag flags[] = {
    {"patterns", "RULES", 'p', LOADS_RULES, "a rule file; several form one rule set"},
    {"include-dir", "DIR", 'I', EVERY, "look for rule files and what they include here too"},
    {"output", "FILE", 'o', EVERY & ~CHECK, "write here instead of to standard output"},
    {"plugin", "LIB", PLUGIN, LOADS_RULES, "load natives from a shared object"},
    {"prelude", "FILE", PRELUDE, LOADS_RULES, "PDLL that defines what the rules only declare"},
    {"dialect", "FILE", DIALECT, LOADS_RULES, "load op definitions from a dialect file"},
    {"from", "NOTATION", FROM, RUNS_RULES, "read mlir or gtir, whatever the file's name ends in"},
    {"to", "NOTATION", TO, APPLY | BENCH, "print mlir or gtir, whatever was read"},
    {"generic", NULL, GENERIC, APPLY | BENCH, "print every op in generic syntax"},
    {"locations", NULL, LOCATIONS, APPLY | BENCH, "print source locations"},
    {"top-down", NULL, TOP_DOWN, APPLY | BENCH, "rewrite greedily from the first op, not the last"},
    {"single-walk", NULL, SINGLE_WALK, APPLY | BENCH,
     "try each op once, not until nothing changes"},
    {"max-rewrites", "N", MAX_REWRITES, APPLY | BENCH, "fail if the rules need more rewrites"},
    {"max-edits", "N", MAX_EDITS, APPLY | BENCH,
     "fail if they make or change more ops and operands"},
    {"max-steps", "N", MAX_STEPS, RUNS_RULES, "fail if they visit and loop more"},
    {"stats", NULL, STATS, APPLY, "print the rewrites of each rule to standard error"},
    {"json", NULL, JSON, MATCH | BENCH, "print JSON"},
    {"help", NULL, 'h', EVERY, "print this help"},
    {"version", NULL, VERSION, EVERY, "print the version"},
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof *commands,
    FLAG_COUNT = sizeof flags / sizeof *flags
};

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
    for (const flag *each = flags; each < flags + FLAG_COUNT; each++) {
        char letter[] = {'-', (char)each->key, ',', '\0'};
        if (!chosen || (each->commands & chosen->bit))
            fprintf(file, "  %-3s --%s %-*s %s\n", each->key < PLUGIN ? letter : "", each->name,
                    18 - (int)strlen(each->name), each->argument ? each->argument : "", each->help);
    }
    fputs("\nThe IR is read from standard input if it is - or left out.\n"
          "Exit status: 0 done, 1 bad input or a failed rewrite, 2 bad usage.\n",
          file);
    return true;
}

typedef struct {
    cli_options options;
    word_list words; /* those that are no options */
    const command *command;
    bool given[FLAG_COUNT], wants_help, wants_version;
} command_line;

static bool read_budget(const flag *given, const char *digits, uint64_t *budget) {
    char *end = NULL;
    errno = 0;
    *budget = strtoull(digits, &end, 10);
    return (isdigit((unsigned char)*digits) && !*end && !errno && *budget) ||
           complain(NULL, "--%s takes a positive number, not '%s'", given->name, digits);
}

static bool read_notation(const flag *given, const char *name, notation *chosen) {
    *chosen = strcmp(name, "gtir") == 0 ? NOTATION_GTIR : NOTATION_MLIR;
    return *chosen == NOTATION_GTIR || strcmp(name, "mlir") == 0 ||
           complain(NULL, "--%s takes mlir or gtir, not '%s'", given->name, name);
}

static void choose_notations(cli_options *options) {
    const char *ending = options->input ? strrchr(options->input, '.') : NULL;
    if (!options->from)
        options->from = ending && strcmp(ending, ".gtir") == 0 ? NOTATION_GTIR : NOTATION_MLIR;
    if (!options->to)
        options->to = options->from;
}

static bool choose_driver(pdlvm_run_options *run, pdlvm_driver driver) {
    if (run->driver && run->driver != driver)
        return complain(NULL, "--top-down and --single-walk exclude each other");
    run->driver = driver;
    return true;
}

static bool add_word(word_list *list, const char *word) {
    list->items[list->count++] = word;
    return true;
}

static bool take_flag(command_line *line, const flag *given, const char *argument) {
    cli_options *options = &line->options;
    line->given[given - flags] = true;
    switch (given->key) {
    case 'p':
        return add_word(&options->rules, argument);
    case 'I':
        return add_word(&options->include_dirs, argument);
    case PLUGIN:
        return add_word(&options->plugins, argument);
    case PRELUDE:
        return add_word(&options->preludes, argument);
    case DIALECT:
        return add_word(&options->dialects, argument);
    case FROM:
        return read_notation(given, argument, &options->from);
    case TO:
        return read_notation(given, argument, &options->to);
    case TOP_DOWN:
        return choose_driver(&options->run, PDLVM_GREEDY_TOP_DOWN);
    case SINGLE_WALK:
        return choose_driver(&options->run, PDLVM_SINGLE_WALK);
    case MAX_REWRITES:
        return read_budget(given, argument, &options->run.max_rewrites);
    case MAX_EDITS:
        return read_budget(given, argument, &options->run.max_edits);
    case MAX_STEPS:
        return read_budget(given, argument, &options->run.max_steps);
    case 'o':
        options->output = strcmp(argument, "-") == 0 ? NULL : argument;
        return true;
    default:
        options->print.flags |= given->key == GENERIC ? PDLVM_PRINT_GENERIC : 0;
        options->print.flags |= given->key == LOCATIONS ? PDLVM_PRINT_LOCATIONS : 0;
        options->stats |= given->key == STATS;
        options->json |= given->key == JSON;
        line->wants_help |= given->key == 'h';
        line->wants_version |= given->key == VERSION;
        return true;
    }
}

static const flag *find_flag(int key) {
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (flags[i].key == key)
            return &flags[i];
    return NULL;
}

/* Says why getopt refused `word`. */
static bool reject_flag(const char *word) {
    const flag *known = find_flag(optopt);
    if (known)
        return complain(NULL, "--%s takes no argument", known->name);
    return optopt ? complain(NULL, "unknown option -%c", optopt)
                  : complain(NULL, "unknown option %s", word);
}

static bool read_flags(command_line *line, int argc, char **argv) {
    struct option table[FLAG_COUNT + 1] = {{0}};
    for (size_t i = 0; i < FLAG_COUNT; i++)
        table[i] = (struct option){flags[i].name, flags[i].argument != NULL, NULL, flags[i].key};
    /* The leading `-` has getopt give the other words as key 1, so that rule files keep their
     * order. */
    for (int key; (key = getopt_long(argc, argv, "-:p:I:o:h", table, NULL)) != -1;) {
        if (key == 1)
            add_word(&line->words, optarg);
        else if (key == ':')
            return complain(NULL, "%s needs an argument", argv[optind - 1]);
        else if (key == '?')
            return reject_flag(argv[optind - 1]);
        else if (!take_flag(line, find_flag(key), optarg))
            return false;
    }
    while (optind < argc)
        add_word(&line->words, argv[optind++]);
    return true;
}

static bool find_command(command_line *line) {
    for (size_t i = 0; line->words.count && i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, line->words.items[0]) == 0)
            line->command = &commands[i];
    return line->command || !line->words.count ||
           complain(NULL, "unknown command '%s'", line->words.items[0]);
}

static bool assign_words(command_line *line) {
    const command *chosen = line->command;
    cli_options *options = &line->options;
    if (!chosen)
        return complain(NULL,
                        "a command is needed: apply, match, check, disasm, bench or import-ods");
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (line->given[i] && !(flags[i].commands & chosen->bit))
            return complain(NULL, "%s does not take --%s", chosen->name, flags[i].name);
    if (chosen->bit == IMPORT) {
        options->input = line->words.count == 2 ? line->words.items[1] : NULL;
        return options->input || complain(NULL, "import-ods takes one TableGen file");
    }
    if (!(chosen->bit & RUNS_RULES))
        for (size_t i = 1; i < line->words.count; i++)
            add_word(&options->rules, line->words.items[i]);
    else if (line->words.count > 2)
        return complain(NULL, "%s takes one IR file; give rule files with -p", chosen->name);
    else if (line->words.count == 2 && strcmp(line->words.items[1], "-") != 0)
        options->input = line->words.items[1];
    choose_notations(options);
    return options->rules.count || chosen->bit == APPLY ||
           complain(NULL, "%s needs a rule file: pdlvm %s %s", chosen->name, chosen->name,
                    chosen->arguments);
}

static int run_command_line(command_line *line, int argc, char **argv) {
    workspace work = {.options = &line->options};
    bool is_understood = read_flags(line, argc, argv) && find_command(line);
    if (is_understood && (line->wants_help || line->wants_version)) {
        line->options.output = NULL;
        bool ok = write_output(&work, line->wants_help ? print_help : print_version,
                               (void *)line->command);
        return ok ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    if (!is_understood || !assign_words(line)) {
        fputs("Try 'pdlvm --help'.\n", stderr);
        return EXIT_BAD_USAGE;
    }
    bool ok = open_context(&work) && line->command->run(&work);
    close_workspace(&work);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    setvbuf(stderr, NULL, _IOLBF, 0); /* rules may warn of every op */
    command_line line = {.options = {.print.struct_size = sizeof(pdlvm_print_options),
                                     .run.struct_size = sizeof(pdlvm_run_options)}};
    word_list *lists[] = {&line.words,           &line.options.rules,    &line.options.include_dirs,
                          &line.options.plugins, &line.options.dialects, &line.options.preludes};
    size_t list_count = sizeof lists / sizeof *lists;
    const char **storage = calloc(list_count * (size_t)argc + 1, sizeof *storage);
    if (!storage) {
        complain(NULL, "out of memory");
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < list_count; i++)
        lists[i]->items = storage + i * (size_t)argc;
    int status = run_command_line(&line, argc, argv);
    free(storage);
    return status;
}

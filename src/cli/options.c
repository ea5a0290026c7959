#include "cli/options.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* Options that have no letter. */
enum {
    PLUGIN = 256,
    DIALECT,
    PRELUDE,
    DEFINE,
    CLEAN_UP,
    FROM,
    TO,
    GENERIC,
    LOCATIONS,
    TOP_DOWN,
    SINGLE_WALK,
    MAX_REWRITES,
    MAX_EDITS,
    MAX_STEPS,
    LIMIT,
    JOBS,
    CHECK_TYPES,
    KEEP_PARTIAL,
    TRACE,
    STATS,
    PROFILE,
    SPLIT,
    VERIFY,
    EMBEDDED,
    COLOR,
    JSON,
    LINE,
    RULE,
    DOT,
    MODEL,
    EXPLAINABLE,
    TIMEOUT,
    TYPES,
    STDIO,
    VERSION
};

typedef struct {
    const char *name, *argument; /* which is optional if in brackets */
    int key;
    unsigned commands;
    const char *help;
} flag;

static const flag flags[] = {
    {"patterns", "RULES", 'p', TAKES_RULES,
     "a rule file, library or image; several files form one set"},
    {"eval", "PDLL", 'e', TAKES_RULES, "rules as text, such as 'Pattern => erase op<t.x>'"},
    {"include-dir", "DIR", 'I', EVERY, "look for rule files and what they include here too"},
    {"output", "FILE", 'o', EVERY & ~(CHECK | LSP), "write here instead of to standard output"},
    {"plugin", "LIB", PLUGIN, LOADS_RULES, "load natives from a shared object"},
    {"prelude", "FILE", PRELUDE, LOADS_RULES, "PDLL that defines what the rules only declare"},
    {"define", "NAME=VALUE", DEFINE, TAKES_RULES, "set a parameter of the rules to an attribute"},
    {"dialect", "FILE", DIALECT, LOADS_RULES, "load op definitions from a dialect file"},
    {"embedded-rules", NULL, EMBEDDED, APPLY | MATCH | EXPLAIN,
     "take the pdl and pdl_interp rules from the IR file itself"},
    {"split-input-file", "[=MARKER]", SPLIT, APPLY | MATCH | EXPLAIN | CHECK,
     "cut the input at each // ----- or MARKER"},
    {"verify-diagnostics", "[=WHICH]", VERIFY, APPLY | MATCH | CHECK,
     "hold diagnostics to expected-* comments: all or only-expected"},
    {"from", "NOTATION", FROM, RUNS_RULES, "read mlir or gtir, whatever the file's name ends in"},
    {"to", "NOTATION", TO, APPLY | BENCH, "print mlir or gtir, whatever was read"},
    {"generic", NULL, GENERIC, APPLY | BENCH, "print every op in generic syntax"},
    {"locations", NULL, LOCATIONS, APPLY | BENCH, "print source locations"},
    {"top-down", NULL, TOP_DOWN, APPLY | BENCH, "rewrite greedily from the first op, not the last"},
    {"single-walk", NULL, SINGLE_WALK, APPLY | BENCH,
     "try each op once, not until nothing changes"},
    {"clean-up", "[=STEPS]", CLEAN_UP, APPLY | BENCH,
     "merge equal ops and constants, and remove what is dead"},
    {"max-rewrites", "N", MAX_REWRITES, APPLY | BENCH, "fail if the rules need more rewrites"},
    {"max-edits", "N", MAX_EDITS, APPLY | BENCH,
     "fail if they make or change more ops and operands"},
    {"max-steps", "N", MAX_STEPS, RUNS_RULES, "fail if they visit and loop more"},
    {"limit", "NAME=N", LIMIT, LOADS_RULES, "set a limit, such as memory=2G or region-depth=5000"},
    {"jobs", "N", JOBS, APPLY | BENCH, "work on functions with up to N threads"},
    {"check-types", "OPS", CHECK_TYPES, APPLY,
     "check the types of the touched ops (the default), all or none"},
    {"keep-partial", NULL, KEEP_PARTIAL, APPLY,
     "print the IR as far as the run got, as up to --max-rewrites"},
    {"trace", NULL, TRACE, APPLY, "print each rewrite as a small diff to standard error"},
    {"stats", NULL, STATS, APPLY, "print how often each rule fired to standard error"},
    {"profile", NULL, PROFILE, BENCH, "tell what each rule and each native costs"},
    {"line", "N[:COLUMN]", LINE, EXPLAIN, "explain the ops that start on that line"},
    {"rule", "NAME", RULE, EXPLAIN | PROVE, "explain or prove only that rule"},
    {"timeout", "SECONDS", TIMEOUT, PROVE,
     "give the solver this long for each question; 10 by default"},
    {"types", "LIST", TYPES, PROVE, "try these types, such as i8,i128,bf16, in place of the usual"},
    {"dot", NULL, DOT, DISASM, "draw the matcher's decision tree for Graphviz"},
    {"model", NULL, MODEL, DISASM, "list the rules as the compiler gets them"},
    {"explainable", NULL, EXPLAINABLE, COMPILE, "make a larger image, which explain can use"},
    {"json", NULL, JSON, MATCH | EXPLAIN | CHECK | PROVE | BENCH, "print JSON"},
    {"stdio", NULL, STDIO, LSP, "changes nothing; some editors pass it"},
    {"color", "WHEN", COLOR, EVERY, "colour diagnostics and traces: auto, always or never"},
    {"help", NULL, 'h', EVERY, "print this help"},
    {"version", NULL, VERSION, EVERY, "print the version"},
};

enum { FLAG_COUNT = sizeof flags / sizeof *flags };
static_assert(FLAG_COUNT <= 64, "each option has a bit");

static uint64_t bit_of(const flag *each) {
    return (uint64_t)1 << (each - flags);
}

void print_flags(FILE *file, unsigned commands) {
    enum { WIDTH = 18 };
    for (const flag *each = flags; each < flags + FLAG_COUNT; each++) {
        char letter[] = {'-', (char)each->key, ',', '\0'};
        if (each->commands & commands)
            fprintf(file, "  %-3s --%s %-*s %s\n", each->key < PLUGIN ? letter : "", each->name,
                    WIDTH - (int)strlen(each->name), each->argument ? each->argument : "",
                    each->help);
    }
}

static bool read_budget(const flag *given, const char *digits, uint64_t *budget) {
    char *end = NULL;
    errno = 0;
    *budget = strtoull(digits, &end, 10);
    return (isdigit((unsigned char)*digits) && !*end && !errno &&
            (*budget || given->key == MAX_REWRITES)) ||
           complain(NULL, "--%s takes a positive number, not '%s'", given->name, digits);
}

/* Cuts `setting` at its `=`. The library checks the name. */
static bool read_limit(char *setting, cli_options *options) {
    static const char units[] = "KMG";
    char *equals = strchr(setting, '=');
    if (equals && isdigit((unsigned char)equals[1])) {
        char *end = NULL;
        uint64_t value = strtoull(equals + 1, &end, 10);
        const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
        int shift = unit ? 10 * (int)(unit + 1 - units) : 0;
        if (value && !end[unit != NULL]) {
            *equals = '\0';
            options->limits[options->limit_count++] =
                (pdlvm_limit){setting, value > UINT64_MAX >> shift ? UINT64_MAX : value << shift};
            return true;
        }
    }
    return complain(NULL, "--limit takes a name and a positive number, as in memory=2G, not '%s'",
                    setting);
}

/* Cuts `setting` at its `=`. The library checks both sides. */
static bool read_define(char *setting, cli_options *options) {
    char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return complain(NULL, "--define takes a name and an attribute, as in width=4, not '%s'",
                        setting);
    *equals = '\0';
    options->defines[options->define_count++] = (pdlvm_define){setting, equals + 1};
    return true;
}

/* `steps` is NULL for all. */
static bool read_clean_up(const char *steps, pdlvm_run_options *run) {
    run->clean_up |= steps ? 0 : PDLVM_CLEAN_UP_ALL;
    for (const char *at = steps; at; at = *at ? at + 1 : NULL) {
        size_t size = strcspn(at, ",");
        if (!pdlvm_clean_up_named(at, size))
            return complain(NULL,
                            "--clean-up takes a list of cse, constants, casts, blocks, arguments "
                            "and symbols, not '%.*s'",
                            (int)size, at);
        run->clean_up |= pdlvm_clean_up_named(at, size);
        at += size;
    }
    return true;
}

/* Gives the end of the number; or NULL if it is none, 0 or too large. */
static const char *read_position(const char *digits, uint32_t *position) {
    char *end = NULL;
    unsigned long long number = strtoull(digits, &end, 10);
    *position = (uint32_t)number;
    return isdigit((unsigned char)*digits) && number && number <= UINT32_MAX ? end : NULL;
}

static bool read_place(const char *place, cli_options *options) {
    const char *end = read_position(place, &options->line);
    options->column = 0;
    if (end && *end == ':')
        end = read_position(end + 1, &options->column);
    return (end && !*end) || complain(NULL, "--line takes a line, or line:column, not '%s'", place);
}

static bool read_timeout(const char *digits, cli_options *options) {
    enum { DAY = 24 * 60 * 60 };
    char *end = NULL;
    double seconds = strtod(digits, &end);
    bool is_valid = !*end && seconds >= 0.001 && seconds <= DAY;
    options->timeout_ms = is_valid ? (uint64_t)(seconds * 1000) : 0;
    return is_valid ||
           complain(NULL, "--timeout takes seconds, from 0.001 up to %d, not '%s'", DAY, digits);
}

static bool read_notation(const flag *given, const char *name, notation *chosen) {
    *chosen = strcmp(name, "gtir") == 0 ? NOTATION_GTIR : NOTATION_MLIR;
    return *chosen == NOTATION_GTIR || strcmp(name, "mlir") == 0 ||
           complain(NULL, "--%s takes mlir or gtir, not '%s'", given->name, name);
}

/* The check of all ops takes the place of the run's own. */
static bool choose_checked_ops(cli_options *options, const char *name) {
    bool is_default = strcmp(name, "touched") == 0;
    options->checks_every_op = strcmp(name, "all") == 0;
    options->run.flags &= ~(uint32_t)PDLVM_RUN_DEFER_TYPE_CHECK;
    options->run.flags |= is_default ? 0 : PDLVM_RUN_DEFER_TYPE_CHECK;
    return is_default || options->checks_every_op || strcmp(name, "none") == 0 ||
           complain(NULL, "--check-types takes touched, all or none, not '%s'", name);
}

/* `which` is NULL if it is left out. */
static bool choose_verification(cli_options *options, const char *which) {
    bool is_all = !which || !*which || strcmp(which, "all") == 0;
    options->verifies = is_all ? VERIFY_ALL : VERIFY_ONLY_EXPECTED;
    return is_all || strcmp(which, "only-expected") == 0 ||
           complain(NULL, "--verify-diagnostics takes all or only-expected, not '%s'", which);
}

static bool choose_driver(pdlvm_run_options *run, pdlvm_driver driver) {
    if (run->driver && run->driver != driver)
        return complain(NULL, "--top-down and --single-walk exclude each other");
    run->driver = driver;
    return true;
}

bool add_word(word_list *list, const char *word) {
    list->items[list->count++] = word;
    return true;
}

static bool take_flag(command_line *line, const flag *given, char *argument) {
    cli_options *options = &line->options;
    line->given |= bit_of(given);
    switch (given->key) {
    case 'p':
        return add_word(&options->rules, argument);
    case 'I':
        return add_word(&options->include_dirs, argument);
    case PLUGIN:
        return add_word(&options->plugins, argument);
    case 'e':
        return add_word(&options->expressions, argument);
    case PRELUDE:
        return add_word(&options->preludes, argument);
    case DIALECT:
        return add_word(&options->dialects, argument);
    case DEFINE:
        return read_define(argument, options);
    case CLEAN_UP:
        return read_clean_up(argument, &options->run);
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
    case LIMIT:
        return read_limit(argument, options);
    case JOBS:
        return read_budget(given, argument, &options->run.jobs);
    case CHECK_TYPES:
        return choose_checked_ops(options, argument);
    case LINE:
        return read_place(argument, options);
    case TIMEOUT:
        return read_timeout(argument, options);
    case TYPES:
        options->types = argument;
        return true;
    case RULE:
        options->rule = argument;
        return true;
    case SPLIT:
        options->marker = argument ? argument : "// -----";
        return *options->marker || complain(NULL, "the marker of --split-input-file is empty");
    case VERIFY:
        return choose_verification(options, argument);
    case COLOR:
        return terminal_choose_color(argument) ||
               complain(NULL, "--color takes auto, always or never, not '%s'", argument);
    case 'o':
        options->output = strcmp(argument, "-") == 0 ? NULL : argument;
        return true;
    default:
        options->print.flags |= given->key == GENERIC ? PDLVM_PRINT_GENERIC : 0;
        options->print.flags |= given->key == LOCATIONS ? PDLVM_PRINT_LOCATIONS : 0;
        options->keep_partial |= given->key == KEEP_PARTIAL;
        options->embedded_rules |= given->key == EMBEDDED;
        options->trace |= given->key == TRACE;
        options->stats |= given->key == STATS;
        options->profile |= given->key == PROFILE;
        options->dot |= given->key == DOT;
        options->model |= given->key == MODEL;
        options->explainable |= given->key == EXPLAINABLE;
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
    const char *name = word + strspn(word, "-");
    size_t size = strcspn(name, "=");
    for (const flag *each = flags; size > 1 && each < flags + FLAG_COUNT; each++)
        if (strncmp(each->name, name, size) == 0)
            return complain(NULL, "unknown option %s; did you mean --%s?", word, each->name);
    return complain(NULL, "unknown option %s", word);
}

static int argument_need(const flag *each) {
    return !each->argument          ? no_argument
           : *each->argument == '[' ? optional_argument
                                    : required_argument;
}

/* MLIR's tools take any long option with one dash. Where the word could also be a letter and its
 * argument, as `-pat` could, it must spell the whole name. */
static bool is_long_option(const char *word) {
    if (!word || word[0] != '-' || !word[1])
        return false;
    size_t size = strcspn(word + 1, "=");
    for (const flag *each = flags; each < flags + FLAG_COUNT; each++)
        if (strlen(each->name) == size && strncmp(each->name, word + 1, size) == 0)
            return true;
    return size > 1 && !find_flag(word[1]);
}

/* The leading `-` has getopt give the other words as key 1, so that rule files keep their order. */
static int next_flag(int argc, char **argv, const struct option *table) {
    const char *word = argv[optind];
    int key = (is_long_option(word) ? getopt_long_only : getopt_long)(argc, argv, "-:p:e:I:o:h",
                                                                      table, NULL);
    /* They also take `-o=FILE`. */
    if (word && word[0] == '-' && word[1] == key && optarg == word + 2 && *optarg == '=')
        optarg++;
    return key;
}

bool read_flags(command_line *line, int argc, char **argv) {
    struct option table[FLAG_COUNT + 1] = {{0}};
    for (size_t i = 0; i < FLAG_COUNT; i++)
        table[i] = (struct option){flags[i].name, argument_need(&flags[i]), NULL, flags[i].key};
    for (int key, at = optind; (key = next_flag(argc, argv, table)) != -1; at = optind) {
        if (key == 1)
            add_word(&line->words, optarg);
        else if (key == ':')
            return complain(NULL, "%s needs an argument", argv[at]);
        else if (key == '?')
            return reject_flag(argv[at]);
        else if (!take_flag(line, find_flag(key), optarg))
            return false;
    }
    while (optind < argc)
        add_word(&line->words, argv[optind++]);
    return true;
}

bool check_flags(command_line *line, const char *command_name, unsigned command) {
    cli_options *options = &line->options;
    for (const flag *each = flags; each < flags + FLAG_COUNT; each++)
        if ((line->given & bit_of(each)) && !(each->commands & command))
            return complain(NULL, "%s does not take --%s", command_name, each->name);
    if (command == EXPLAIN && !options->line)
        return complain(NULL, "explain needs --line, to say which op");
    if (!(line->given & bit_of(find_flag(MAX_REWRITES))))
        return true;
    options->run.flags |= options->keep_partial ? PDLVM_RUN_STOP_AT_MAX_REWRITES : 0;
    return options->run.max_rewrites || options->keep_partial ||
           complain(NULL, "--max-rewrites takes a positive number, or 0 with --keep-partial");
}

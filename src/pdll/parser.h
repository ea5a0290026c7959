/* What the parser's files share. Types are checked while parsing, so a declaration that is never
 * used is checked too. A function that gives a pointer gives NULL on failure. */
#ifndef PDLVM_PDLL_PARSER_H
#define PDLVM_PDLL_PARSER_H

#include "base/recovery.h"
#include "base/spelling.h"
#include "mlir/scanner.h"
#include "pdll/pdll.h"
#include "pdll/types.h"
#include "rules/resolver.h"

typedef struct {
    term_id name;
    origin origin;
    variable *variable;
    callable *callable;
    const expr *parameter; /* what reads it */
    bool may_be_hidden;    /* by a later declaration, which is otherwise an error */
    bool is_of_prelude;
    bool is_of_other_side; /* of an `or`, so that a mention declares this side's own */
    bool is_unknown;       /* its declaration had an error, so it stands for none of the above */
    uint32_t hidden;       /* the symbol that this one hides, plus 1 */
} symbol;

/* What may be written at the point that the parser has reached. */
typedef struct {
    callable *owner;
    bool is_rewrite;
    bool is_nested;      /* in an `if`, or in a loop of a rewrite */
    bool binds_nothing;  /* for what follows, as within `not` */
    const char *barrier; /* what no `return`, `yield` or rewrite may leave; or NULL */
    expr *yield_target;
} surroundings;

typedef enum {
    LOG_RULE,  /* `target` was added to the open phase */
    LOG_STEP,  /* `target` was added to the schedule. A phase holds the items of its body. */
    LOG_FILE,  /* holds the items of a file */
    LOG_AGAIN, /* the file whose item is `target`, counted from 1, was included again */
} entry_kind;

/* See phases.c. */
typedef struct {
    entry_kind kind;
    uint32_t target;
    uint32_t end;                 /* the next item that this one does not hold */
    uint32_t phase;               /* the last that it was added to, plus 1 */
    bool has_steps, adds_nothing; /* of a file that has been played again */
} log_item;

/* What recovery knows of the file that is being read. */
typedef struct {
    const char *declaration; /* where the present one starts */
    uint32_t open_groups;    /* each `Phase` and `Repeat` counts */
    uint32_t skips;
    uint32_t looked_ahead_to;
    bool found_closer;
} file_progress;

typedef struct parser {
    job *job;
    rule_set *rules;
    const pdlvm_load_options *options;
    pool storage;
    pool other_storage; /* swapped with it around each pattern, whose tree need not outlast it */
    VEC(void *) stack;  /* the items of the lists being parsed */
    id_vec ids;
    id_map listed; /* by a list's offset and a name, for one declaration at a time */

    scanner *in;
    uint32_t file, include_depth, nesting;
    surroundings here;
    uint32_t rewrite_steps;  /* how many have been read that only a rewrite can take */
    id_map included;         /* by a file's identity: BEING_READ, or its item in the log */
    bool has_op_definitions; /* a .td file was included */
    bool has_conversions, is_past_preludes;
    VEC(log_item) log;
    id_map phase_by_name; /* counted from 1 */

    VEC(symbol) symbols;
    id_map visible;       /* by name: its symbol, plus 1 */
    id_map literals;      /* by file, kind and text */
    callable any_pattern; /* what the name of every pattern stands for */
    struct expander *expander;
    struct survey *survey; /* NULL unless the text is read for an editor */

    /* See recovery.c. */
    uint32_t doubts, earlier_doubts; /* all so far, and those before the present statement */
    bool has_fault;                  /* the present declaration has */
    bool lacks_file, lacks_prelude;  /* one could not be read, and might have declared any name */
    file_progress text;
} parser;

static inline pdlvm_place place_of(const parser *self, origin origin) {
    return sources_place(&self->rules->sources, origin);
}

static inline bool is_in_doubt(const parser *self) {
    return self->doubts != self->earlier_doubts;
}

/* The first is for an error that cannot follow from another. */
#define CERTAIN_ERROR(self, origin, ...) \
    JOB_FAIL((self)->job, PDLVM_ERR_INVALID_RULES, place_of(self, origin), __VA_ARGS__)
#define PDLL_ERROR(self, origin, ...)                            \
    ((void)(is_in_doubt(self) && job_fail_quietly((self)->job)), \
     CERTAIN_ERROR(self, origin, __VA_ARGS__))
#define PDLL_NOTE(self, origin, ...) JOB_NOTE((self)->job, place_of(self, origin), __VA_ARGS__)

/* The same, for a function that gives a pointer. */
#define REJECT(self, origin, ...) ((void)PDLL_ERROR(self, origin, __VA_ARGS__), NULL)
#define REJECT_TOKEN(self, what) (scan_report_expected((self)->in, (what)), NULL)

#define TYPE_TEXT(self, type) (describe_type((self)->job->context, type).text)
#define NAME_TEXT(self, name) name_text((self)->job->context, name)

/* For the linter. With an attribute of 0, it is the op that is named. */
static inline void note_name_use(parser *self, id_span ops, term_id attribute, origin at) {
    if (self->rules->keeps_name_uses)
        rule_set_add_name_use(self->job, self->rules, (name_use){ops, attribute, at});
}

/* tokens.c */

static inline origin origin_here(const parser *self) {
    return (origin){self->file, scan_offset(self->in, self->in->at)};
}

static inline const char *word_end(const char *at) {
    if (char_is(*at, CHAR_WORD_START))
        while (char_is(*at, CHAR_WORD_START | CHAR_DIGIT))
            at++;
    return at;
}

static inline slice word_from(const char *at) {
    return (slice){at, (size_t)(word_end(at) - at)};
}

/* The identifier or keyword that is next; empty if there is none. */
static inline slice peek_word(const parser *self) {
    return word_from(self->in->at);
}

/* The first byte of the token after that word. */
const char *peek_past_word(const parser *self);

bool is_keyword(slice word);

static inline bool take_word(parser *self, const char *word) {
    if (*self->in->at != *word || !slice_is(peek_word(self), word))
        return false;
    scan_resume(self->in, self->in->at + strlen(word));
    return true;
}

/* An extension's keyword, which counts only if nothing has that name and `mark`, unless it is 0,
 * follows. */
bool peek_contextual(const parser *self, const char *word, char mark);
bool take_contextual(parser *self, const char *word, char mark);

/* `=` alone, and not the start of `==` or `=>`. */
bool take_equals(parser *self);

/* In quotes, or as it stands between `[{` and `}]`. The bytes last until the next string. */
bool peek_string(const parser *self);
bool expect_string(parser *self, slice *bytes);

/* A string, or a word that may have dots. Gives 0 on failure. */
term_id expect_name(parser *self, const char *what);

/* These give 0 on failure. Only the second accepts a keyword. */
term_id expect_identifier(parser *self, const char *what);
term_id expect_any_word(parser *self, const char *what);

/* Between these two, the parser may recurse. */
bool nest(parser *self);
static inline void unnest(parser *self) {
    self->nesting--;
}

void *allocate(parser *self, size_t size);
expr *new_expr(parser *self, expr_form form, origin origin, pdll_type type);

/* From `start` to the end of the last token. */
source_range range_since(const parser *self, origin start);

/* Gives the expression that range, and passes it or NULL through. */
expr *written_since(const parser *self, origin start, expr *parsed);

/* A list is what was pushed since `stack.count` was `mark`. Pushing NULL fails. */
bool push_item(parser *self, void *item);
expr_list take_exprs(parser *self, uint32_t mark);
variable_list take_variables(parser *self, uint32_t mark);

/* Notes a name, unless it is 0, as part of the list that starts there. */
bool is_listed_again(parser *self, origin list, term_id name);

/* recovery.c */

/* The parser's state ahead of a statement or a declaration. */
typedef struct {
    const char *at;
    uint32_t stack, ids, nesting, scope;
    surroundings here;
} checkpoint;

/* Starts one, which is not in doubt. */
static inline checkpoint begin_afresh(parser *self) {
    self->earlier_doubts = self->doubts;
    self->job->errors->is_adrift = false;
    return (checkpoint){self->in->at,  self->stack.count,   self->ids.count,
                        self->nesting, self->symbols.count, self->here};
}

/* After an error. These give whether the parser may go on: where it is, past what began at `start`,
 * or at the body of the declaration whose head it is in. */
COLD bool recover(parser *self);
COLD bool skip_after_error(parser *self, const checkpoint *start);
COLD bool skip_to_body(parser *self);

/* After a declaration with a fault, skips what a stray brace may have cut off from it. */
COLD bool skip_remains(parser *self);

/* The end of a word with its dots, of a string, or else of one byte. A quoted string ends with its
 * line. */
const char *token_end(const scanner *in, const char *at);

/* Whether the file ends, or the next declaration begins, while something is still open. */
bool is_cut_off(parser *self);

/* After the error of a missing `{`: goes on as if it were there, if the next line is indented. */
COLD bool assume_brace(parser *self);

/* After a skip: whether the indentation shows that the block of that brace has ended. */
COLD bool has_left_block(const parser *self, const char *brace);

/* Of what began at `start`. If it is only missing at the end of a line, the parser goes on. */
bool expect_semicolon(parser *self, const char *start);

expr *new_unknown(parser *self, origin at);

/* For a type that later statements will see. */
static inline pdll_type unless_in_doubt(const parser *self, pdll_type type) {
    return is_in_doubt(self) ? UNKNOWN : type;
}

/* scope.c */

/* NULL if the name is not declared. The pointer lasts until the next declaration. */
const symbol *find_symbol(const parser *self, term_id name);
bool is_prelude_definition(const symbol *found);
bool declare(parser *self, symbol declared);

/* Forgets what was declared since `symbols.count` was `mark`. */
void close_scope(parser *self, uint32_t mark);

/* Gives the variable its slot, and declares its name unless it has none. */
bool declare_variable(parser *self, variable *declared);

expr *refer_to_callable(parser *self, callable *named, origin origin);

/* A reference to what the file declares; or else to what the resolver finds. */
expr *refer_to_name(parser *self, term_id name, origin origin, const char *what);

/* files.c */

/* Whether the file has more. */
bool peek_top_level(parser *self);

/* Parses a declaration, or skips it after an error. */
bool parse_top_level(parser *self);

/* phases.c. The first three start past their keyword. */

bool parse_phase(parser *self);
bool parse_repeat(parser *self, origin at);
bool parse_parameter(parser *self);

/* The body of a `Phase` or a `Repeat`, with its braces. */
bool parse_declarations(parser *self);

/* Logs a rule that has just been added to the open phase. */
bool note_rule(parser *self, rule_index added);

/* Gives the file's item in the log, counted from 1; or 0 on failure. */
uint32_t begin_logging_file(parser *self);
void end_logging_file(parser *self, uint32_t file);

/* Adds the phases of a file that was read before, and those of its rules that the open phase lacks.
 */
bool include_again(parser *self, uint32_t file, origin at);

/* declarations.c */

callable *parse_pattern(parser *self);

/* Past `Conversion` or `Illegal`, which stands at `at`. */
callable *parse_phase_constraint(parser *self, bool is_conversion, origin at);

/* At `Constraint` or `Rewrite`. */
callable *parse_callable(parser *self, bool is_top_level);

/* The same within a signature, where it has no name, and a body only if `is_defined` says so. */
callable *parse_callable_type(parser *self, bool *is_defined);

/* variables.c */

/* What follows the colon. With `of_signature`, `Value<t>` is refused and a callable allowed. */
bool parse_constraints(parser *self, variable *constrained, bool of_signature);
variable *new_variable(parser *self, term_id name, origin origin);

/* `name: constraints = value`, where either part may be left out. It is not yet declared. */
variable *parse_variable(parser *self, const char *what);

/* statements.c */

expr *parse_statement(parser *self);

/* `{ ... }`, in a scope of its own. */
expr *parse_block(parser *self);

bool all_branches_leave(const expr *choice);
bool holds_return(const expr *statement);
bool ends_in_return(const expr *statement);
bool ends_in_rewrite(const expr *statement);
expr *new_return(parser *self, expr *value, origin origin);

/* logic.c */

expr *parse_expression(parser *self);

/* Gives the surroundings to go back to. */
surroundings enter_condition(parser *self, bool binds_nothing);

/* Whether it only holds or fails, and has no value. Parentheses around it make no tuple. */
bool is_test(const expr *tested);
bool verify_condition(parser *self, const expr *tested);
expr *as_condition(parser *self, expr *tested);

/* The parser's state ahead of an expression, which may turn out to be the left of `and` or `or`. */
typedef struct {
    origin origin;
    uint32_t scope, rewrite_steps;
} expression_start;

expression_start start_expression(const parser *self);
bool peek_connective(parser *self);
expr *parse_connectives(parser *self, expr *first, expression_start start);

/* operators.c */

const char *peek_comparison(parser *self);
expr *parse_comparison(parser *self);
expr *parse_sum(parser *self);

/* `holder.name`, for a dictionary or for what has fields. */
expr *new_field_lookup(parser *self, expr *holder, term_id name, origin at);

/* expressions.c */

/* An operand and its calls, members and indices. */
expr *parse_postfix(parser *self);

/* Up to and including `close`. */
bool parse_expression_list(parser *self, char close, expr_list *list);

/* These pass NULL through. */
expr *convert(parser *self, expr *value, pdll_type type);
expr *convert_to_range(parser *self, expr *value);
expr *ungroup(parser *self, expr *value);
expr *new_primitive(parser *self, primitive_id primitive, item_kind kind, origin origin,
                    expr *first);

/* operands.c */

expr *parse_operand(parser *self);

/* literals.c */

expr *new_constant(parser *self, item_kind kind, term_id constant, origin origin);
expr *new_number(parser *self, int64_t number, origin origin);
expr *new_boolean(parser *self, bool value, origin at);
expr *parse_number(parser *self, origin at);
expr *parse_string(parser *self, origin at);
expr *parse_array(parser *self, origin at);
expr *parse_dictionary(parser *self, origin at);

/* At a brace: whether it opens a dictionary, and not a block. */
bool peek_dictionary(parser *self);

/* Past `attr` or `type`. */
expr *parse_mlir_literal(parser *self, item_kind kind, origin at);

/* calls.c */

/* At the opening parenthesis. */
expr *parse_call(parser *self, expr *callee);

bool is_intrinsic(slice name);
expr *parse_intrinsic(parser *self);

/* Counted from 0, and some more than once. Gives NULL past the last. */
const char *intrinsic_name(size_t index);

/* Adds a line for each of its forms. Gives false if there is none of that name. */
bool describe_intrinsic(text *out, const char *name);

/* members.c. Past the `.` or `[`. */

/* The members of regions and blocks. One without a name ends the list. */
typedef struct {
    const char *name;
    kind_set owners;
    primitive_id primitive;
    item_kind kind;
    const char *complaint;
} body_member;

extern const body_member body_members[];

expr *new_field(parser *self, expr *tuple, uint32_t number, origin at);
expr *parse_member(parser *self, expr *subject);
expr *parse_index(parser *self, expr *subject);

/* operations.c */

/* `a.b | c.d`, up to the closing `>`. */
bool parse_op_names(parser *self, id_span *names);
expr *parse_operation(parser *self);

/* control.c */

/* If an `if`, loop, quantifier, region or placement is next: parses it into `parsed`, which is NULL
 * on failure, and gives true. */
bool parse_control(parser *self, bool is_statement, expr **parsed);
bool is_control_word(slice word);
expr *parse_yield(parser *self, origin at);

/* Whether `target` is an `if` or a collecting loop, and each of its yields converts to `type`. */
bool yields_convert(const pdlvm_context *context, const expr *target, pdll_type type);

#endif

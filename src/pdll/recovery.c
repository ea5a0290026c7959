/* Going on after an error.
 *
 * A statement or declaration that fails is skipped, and the names that it would have declared get
 * the unknown type. That converts to and from any other. Whatever has met it, or holds a statement
 * that failed, is in doubt: its errors of type may be mere consequences, so they are not reported.
 * A rule with a fault is not expanded, nor is one that uses a definition with a fault.
 *
 * Brackets are often unbalanced in text that is half written, so indentation counts as evidence. */
#include "pdll/survey.h"

bool recover(parser *self) {
    self->doubts++;
    self->has_fault = true;
    return job_recover(self->job);
}

expr *new_unknown(parser *self, origin at) {
    return new_expr(self, EXPR_CALL, at, UNKNOWN);
}

static bool is_among(slice word, const char *const *words) {
    while (*words && !slice_is(word, *words))
        words++;
    return *words != NULL;
}

#define IS_ONE_OF(word, ...) is_among((word), (const char *const[]){__VA_ARGS__, NULL})

static bool starts_named_declaration(slice word) {
    return IS_ONE_OF(word, "Pattern", "Constraint", "Rewrite", "Phase", "Parameter");
}

/* A line that starts a declaration is no C++, so it shows that the string was left open. */
static const char *raw_string_end(const char *at, const char *end) {
    for (; at < end && !(*at == '\n' && starts_named_declaration(word_from(at + 1))); at++)
        if (at[0] == '}' && at[1] == ']')
            return at + 2;
    return at;
}

const char *token_end(const scanner *in, const char *at) {
    const char *end = in->source->text + in->source->size;
    if (at[0] == '[' && at[1] == '{')
        return raw_string_end(at + 2, end);
    if (*at == '"') {
        for (at++; at < end && *at != '"' && *at != '\n'; at++)
            at += *at == '\\' && at + 1 < end && at[1] != '\n';
        return at + (*at == '"');
    }
    if (!char_is(*at, CHAR_WORD_START | CHAR_DIGIT))
        return at + 1;
    while (char_is(*at, CHAR_WORD))
        at++;
    return at;
}

static slice take_token(parser *self) {
    const char *start = self->in->at, *end = token_end(self->in, start);
    scan_resume(self->in, end);
    return (slice){start, (size_t)(end - start)};
}

enum { WITHIN_A_LINE = INT32_MAX };

/* Of a token that starts its line; otherwise WITHIN_A_LINE. */
static uint32_t indentation_of(const parser *self, const char *token) {
    const char *text = self->in->source->text, *at = token;
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text || at[-1] == '\n' || at[-1] == '\r' ? (uint32_t)(token - at) : WITHIN_A_LINE;
}

static bool is_at_line_start(const parser *self) {
    return indentation_of(self, self->in->at) != WITHIN_A_LINE;
}

/* Of the line that holds `at`. A very long one counts as not indented. */
static uint32_t indentation_around(const parser *self, const char *at) {
    enum { LONGEST_LINE = 400 };
    const char *text = self->in->source->text, *line = at;
    for (; line > text && line[-1] != '\n' && line[-1] != '\r'; line--)
        if (at - line == LONGEST_LINE)
            return 0;
    return (uint32_t)strspn(line, " \t");
}

/* Whether the next token starts a line that is indented no more than that of `other`. */
static bool is_level_with(const parser *self, const char *other) {
    return is_at_line_start(self) &&
           indentation_of(self, self->in->at) <= indentation_around(self, other);
}

/* The same for a closing brace, which must be indented less. */
static bool closes_outer_block(const parser *self, const char *other) {
    return *self->in->at == '}' &&
           indentation_of(self, self->in->at) < indentation_around(self, other);
}

static bool peek_declaration(const parser *self) {
    slice word = peek_word(self);
    if (!word.size)
        return strncmp(self->in->at, "#include", strlen("#include")) == 0;
    char next = *peek_past_word(self);
    return char_is(next, CHAR_WORD_START) ? starts_named_declaration(word)
           : next == '('                  ? IS_ONE_OF(word, "Conversion", "Illegal")
                                          : IS_ONE_OF(word, "Pattern", "Repeat");
}

static bool peek_next_declaration(const parser *self) {
    return is_level_with(self, self->text.declaration) && peek_declaration(self);
}

/* The word may also name an attribute. */
static bool peek_pattern(const parser *self) {
    if (!slice_is(peek_word(self), "Pattern"))
        return false;
    const char *next = peek_past_word(self);
    return char_is(*next, CHAR_WORD_START) || *next == '{' || (next[0] == '=' && next[1] == '>');
}

/* Whether what is open gets its closing bracket, ahead of the next Pattern. The answer stands for
 * all the text that it took to find it. */
static bool finds_closer(parser *self) {
    const char *start = self->in->at;
    if (scan_offset(self->in, start) < self->text.looked_ahead_to)
        return self->text.found_closer;
    uint32_t depth = 1;
    while (depth && !scan_at_end(self->in) && !peek_pattern(self)) {
        char mark = *take_token(self).data;
        depth = depth + (mark == '{' || mark == '(') - (mark == '}' || mark == ')');
    }
    self->text.looked_ahead_to = scan_offset(self->in, self->in->at);
    self->in->at = start;
    return self->text.found_closer = !depth;
}

bool is_cut_off(parser *self) {
    if (LIKELY(*self->in->at >= 'a'))
        return false;
    return scan_at_end(self->in) || peek_pattern(self) ||
           (peek_next_declaration(self) && !finds_closer(self));
}

/* The brackets that are open in the text being skipped. */
typedef struct {
    uint32_t parentheses, braces, blocks;
    uint64_t are_blocks; /* a bit for each brace, with the innermost lowest */
} open_brackets;

static bool peek_attribute_list(parser *self) {
    const char *brace = self->in->at;
    scan_take(self->in, '{');
    bool is_rest = *self->in->at == '.';
    take_word(self, "not");
    bool has_name = scan_take_word(self->in).size && *self->in->at && strchr("?,}", *self->in->at);
    self->in->at = brace;
    return is_rest || has_name || (peek_dictionary(self) && brace[1] != '}');
}

static void close_brace(open_brackets *open) {
    open->blocks -= open->blocks && (open->are_blocks & 1);
    open->are_blocks = open->are_blocks >> 1 | (uint64_t)1 << 63;
    open->braces--;
}

/* Counts the next token. Gives whether it may be the last of the statement. */
static bool count_brackets(parser *self, open_brackets *open) {
    char mark = *self->in->at;
    bool closes_block = mark == '}' && open->braces && (open->are_blocks & 1);
    if (mark == '{') {
        bool is_block = !peek_attribute_list(self);
        open->are_blocks = open->are_blocks << 1 | is_block;
        open->blocks += is_block;
        open->braces++;
    } else if (mark == '}' && open->braces) {
        close_brace(open);
    }
    /* No list holds a semicolon, so it was left open. */
    while (mark == ';' && open->braces && !(open->are_blocks & 1))
        close_brace(open);
    open->parentheses += mark == '(';
    open->parentheses -= mark == ')' && open->parentheses;
    return !open->blocks && (mark == ';' || (closes_block && !open->parentheses));
}

static bool peek_statement(const parser *self) {
    slice word = peek_word(self);
    return word.size && !IS_ONE_OF(word, "with", "else", "and", "or");
}

bool assume_brace(parser *self) {
    const char *head = scan_previous_end(self->in) - 1;
    return is_at_line_start(self) && !is_level_with(self, head) && peek_statement(self) &&
           recover(self);
}

bool has_left_block(const parser *self, const char *brace) {
    scanner body = *self->in;
    scan_resume(&body, brace + 1);
    uint32_t indentation = indentation_around(self, brace);
    uint32_t inner = indentation_of(self, body.at);
    if (inner == WITHIN_A_LINE ? !indentation : inner <= indentation)
        return false;
    return closes_outer_block(self, brace) || (is_level_with(self, brace) && peek_word(self).size);
}

bool expect_semicolon(parser *self, const char *start) {
    return scan_expect(self->in, ';') ||
           (is_level_with(self, start) && peek_statement(self) && recover(self));
}

/* Whether the next token, a closing brace within a line, is followed by more of a statement. */
static bool is_stray_brace(const parser *self) {
    scanner rest = *self->in;
    scan_resume(&rest, rest.at + 1);
    char next = self->in->at[1];
    return !is_at_line_start(self) &&
           ((next && strchr(";,)", next)) || slice_is(scan_peek_word(&rest), "with") ||
            scan_take_text(&rest, "->"));
}

/* Whether the next token lies beyond what starts at `start`. */
static bool is_past_the_end(parser *self, const char *start, open_brackets open) {
    if (peek_next_declaration(self))
        return true;
    if (*self->in->at == '}' && !open.braces) {
        bool is_stray = indentation_of(self, start) != WITHIN_A_LINE && is_stray_brace(self);
        return !is_stray && (self->here.owner || self->text.open_groups);
    }
    if (!self->here.owner)
        return !open.blocks && !open.parentheses && peek_declaration(self);
    return closes_outer_block(self, start) || ((!open.blocks || indentation_around(self, start)) &&
                                               is_level_with(self, start) && peek_statement(self));
}

/* Whether `word` looks like the name that is being declared. It is token `number`, from 0. */
static bool is_declared_name(const parser *self, slice before, slice word, uint32_t number) {
    const char *next = self->in->at;
    if (word_end(word.data) != word.data + word.size || is_keyword(word) || is_control_word(word))
        return false;
    bool is_assigned = next[0] == '=' && next[1] != '=' && next[1] != '>';
    bool follows_misspelling = number == 1 && word_end(before.data) != before.data &&
                               !is_keyword(before) && (is_assigned || *next == '(');
    if (follows_misspelling || IS_ONE_OF(before, "Constraint", "Rewrite", "Parameter"))
        return true;
    return self->here.owner ? slice_is(before, "let") || *next == ':' || is_assigned ||
                                  slice_is(peek_word(self), "in")
                            : (number == 1 && slice_is(before, "let")) || (!number && *next == '(');
}

static bool declare_as_unknown(parser *self, slice word) {
    term_id name = name_intern(self->job, word.data, word.size);
    const symbol *found = find_symbol(self, name);
    origin at = {self->file, scan_offset(self->in, word.data)};
    return name && ((found && !found->may_be_hidden) ||
                    declare(self, (symbol){name, at, .may_be_hidden = true, .is_unknown = true}));
}

static bool peek_group(parser *self) {
    const char *brace = self->in->at;
    scan_take(self->in, '{');
    bool is_group = peek_declaration(self) && !peek_next_declaration(self);
    self->in->at = brace;
    return is_group;
}

/* Reads a block whose head, from `start` to `before`, has an error. What kind of block it is can
 * only be guessed, so its errors could not be trusted; but an editor wants only its names. */
static void survey_block(parser *self, const char *start, slice before) {
    surroundings outer = self->here;
    const char *declaration = self->text.declaration;
    callable owner = {*start == 'P'   ? CALLABLE_PATTERN
                      : *start == 'R' ? CALLABLE_REWRITE
                                      : CALLABLE_CONSTRAINT,
                      .result_type = NOTHING};
    if (!outer.owner && peek_group(self)) {
        parse_declarations(self);
    } else {
        if (!outer.owner)
            self->here = (surroundings){&owner, .is_rewrite = owner.role == CALLABLE_REWRITE};
        self->here.is_rewrite |= slice_is(before, "with") || slice_is(word_from(start), "rewrite");
        parse_block(self);
    }
    self->here = outer;
    self->text.declaration = declaration;
}

/* Goes back to `start`, and then past the statement or declaration there. The parser may have taken
 * the first word of the next one, but no more is read twice. */
static bool skip_from(parser *self, const char *start) {
    const char *reached = scan_previous_end(self->in);
    open_brackets open = {0};
    slice before = {start, 0};
    self->in->at = start;
    self->text.skips++;
    for (uint32_t number = 0; !scan_at_end(self->in) && job_ok(self->job); number++) {
        bool is_far_enough = token_end(self->in, self->in->at) >= reached;
        if (number && is_far_enough && is_past_the_end(self, start, open))
            break;
        if (self->survey && *self->in->at == '{' && self->in->at >= reached && !open.braces &&
            !peek_attribute_list(self)) {
            survey_block(self, start, before);
            if (!open.parentheses && peek_statement(self))
                break;
            continue;
        }
        bool may_end = count_brackets(self, &open) && is_far_enough;
        slice token = take_token(self);
        if (*token.data == '<' && IS_ONE_OF(before, "op", "Op"))
            SURVEY(self, complete_op(self));
        if (is_declared_name(self, before, token, number))
            declare_as_unknown(self, token);
        bool is_stray = open.parentheses && !is_at_line_start(self) && *self->in->at != '}' &&
                        indentation_around(self, start);
        if (may_end && (*token.data == ';' ? !is_stray : peek_statement(self)))
            break;
        before = token;
    }
    return job_ok(self->job);
}

bool skip_after_error(parser *self, const checkpoint *start) {
    if (!recover(self))
        return false;
    self->stack.count = start->stack;
    self->ids.count = start->ids;
    self->nesting = start->nesting;
    self->here = start->here;
    close_scope(self, start->scope);
    return skip_from(self, start->at);
}

/* A misspelt keyword has its capital too. */
static bool may_be_declaration(const parser *self) {
    char first = *self->in->at;
    return peek_declaration(self) || (is_level_with(self, self->text.declaration) &&
                                      (first == '#' || (first >= 'A' && first <= 'Z')));
}

bool skip_remains(parser *self) {
    while (!scan_at_end(self->in) &&
           (*self->in->at == '}' ? !self->text.open_groups : !may_be_declaration(self)))
        if (!skip_from(self, self->in->at))
            return false;
    return true;
}

bool skip_to_body(parser *self) {
    const char *failed_at = self->in->at;
    while (!scan_at_end(self->in) && !strchr("{};", *self->in->at) && !peek_declaration(self)) {
        if (self->in->at[0] == '=' && self->in->at[1] == '>')
            return recover(self);
        take_token(self);
    }
    if (*self->in->at == '{')
        return recover(self);
    self->in->at = failed_at;
    return false;
}

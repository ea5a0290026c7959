/* PDLL's words, on top of MLIR's scanner; and the parser's memory. */
#include "pdll/parser.h"

const char *peek_past_word(const parser *self) {
    const char *word = self->in->at;
    scan_resume(self->in, word_end(word));
    const char *next = self->in->at;
    self->in->at = word;
    return next;
}

/* `attr`, `op` and `type` are keywords only before `<`. */
bool is_keyword(slice word) {
    static const char *const keywords[] = {
        "_",       "Attr",   "Constraint", "erase",   "let",        "not",
        "Op",      "OpName", "Pattern",    "replace", "return",     "rewrite",
        "Rewrite", "Type",   "TypeRange",  "Value",   "ValueRange", "with"};
    for (size_t i = 0; word.size && i < COUNT_OF(keywords); i++)
        if (*keywords[i] == *word.data && slice_is(word, keywords[i]))
            return true;
    return false;
}

bool peek_contextual(const parser *self, const char *word, char mark) {
    if (*self->in->at != *word || !slice_is(peek_word(self), word))
        return false;
    char next = *peek_past_word(self);
    return (mark ? next == mark : next != ':') &&
           !find_symbol(self, name_find(self->job->context, word));
}

bool take_contextual(parser *self, const char *word, char mark) {
    return peek_contextual(self, word, mark) && take_word(self, word);
}

bool take_equals(parser *self) {
    return self->in->at[1] != '=' && self->in->at[1] != '>' && scan_take(self->in, '=');
}

static bool peek_raw_string(const parser *self) {
    return self->in->at[0] == '[' && self->in->at[1] == '{';
}

bool peek_string(const parser *self) {
    return *self->in->at == '"' || peek_raw_string(self);
}

bool expect_string(parser *self, slice *bytes) {
    if (!peek_raw_string(self))
        return scan_expect_string(self->in, bytes);
    const char *start = self->in->at + 2;
    const char *end = strstr(start, "}]");
    if (!end)
        return SCAN_FAIL(self->in, self->in->at, "this has no closing `}]`");
    *bytes = (slice){start, (size_t)(end - start)};
    scan_resume(self->in, end + 2);
    return true;
}

term_id expect_name(parser *self, const char *what) {
    slice bytes;
    if (!peek_string(self))
        return scan_expect_name(self->in, what);
    return expect_string(self, &bytes) ? name_intern(self->job, bytes.data, bytes.size) : 0;
}

term_id expect_any_word(parser *self, const char *what) {
    slice word = peek_word(self);
    if (!word.size)
        return SCAN_EXPECTED(self->in, what);
    scan_resume(self->in, word.data + word.size);
    return name_intern(self->job, word.data, word.size);
}

term_id expect_identifier(parser *self, const char *what) {
    if (is_keyword(peek_word(self)))
        return SCAN_EXPECTED(self->in, what);
    return expect_any_word(self, what);
}

bool nest(parser *self) {
    return ++self->nesting <= limit_of(self->job, LIMIT_EXPRESSION_DEPTH) ||
           JOB_PAST_LIMIT(self->job, LIMIT_EXPRESSION_DEPTH, NOWHERE, "this nests deeper than");
}

void *allocate(parser *self, size_t size) {
    void *block = pool_alloc(self->job, &self->storage, size);
    return block ? memset(block, 0, size) : NULL;
}

expr *new_expr(parser *self, expr_form form, origin origin, pdll_type type) {
    expr *made = job_ok(self->job) ? allocate(self, sizeof *made) : NULL;
    if (made) {
        made->form = form;
        made->origin = origin;
        made->type = type;
    }
    if (UNLIKELY(type.kind == KIND_UNKNOWN)) {
        self->doubts++;
        self->has_fault = true;
    }
    return made;
}

source_range range_since(const parser *self, origin start) {
    return (source_range){start.offset, scan_offset(self->in, scan_previous_end(self->in))};
}

expr *written_since(const parser *self, origin start, expr *parsed) {
    if (parsed)
        parsed->range = range_since(self, start);
    return parsed;
}

bool push_item(parser *self, void *item) {
    return item && VEC_PUSH(self->job, &self->stack, item);
}

expr_list take_exprs(parser *self, uint32_t mark) {
    expr_list list = {allocate(self, (self->stack.count - mark) * sizeof(expr *)), 0};
    for (; list.items && mark + list.count < self->stack.count; list.count++)
        list.items[list.count] = self->stack.items[mark + list.count];
    self->stack.count = mark;
    return list;
}

variable_list take_variables(parser *self, uint32_t mark) {
    variable_list list = {allocate(self, (self->stack.count - mark) * sizeof(variable *)), 0};
    for (; list.items && mark + list.count < self->stack.count; list.count++)
        list.items[list.count] = self->stack.items[mark + list.count];
    self->stack.count = mark;
    return list;
}

bool is_listed_again(parser *self, origin list, term_id name) {
    uint32_t *times = name ? map_cell(self->job, &self->listed, map_key(list.offset, name)) : NULL;
    return times && ++*times > 1;
}

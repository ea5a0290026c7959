/* Parses an expression with a stack of its own, since a chain of lets nests as deep as it is long.
 * Each step below reads a little and says what comes next. */
#include "gtir/builder.h"
#include "gtir/declarations.h"
#include "pdlvm/gtir.h"

typedef enum {
    IN_PROGRAM,
    IN_OPERATORS,
    IN_UNARY,
    IN_PARENTHESES,
    IN_LIST,
    IN_IF,
    IN_RANGE,
    IN_LAMBDA
} frame_kind;

/* A form whose operands are being read. Those so far are on the value stack, after a spare word. */
typedef struct {
    frame_kind kind;
    int level;                     /* of operators: the loosest that it may take */
    const gtir_function *function; /* that will be called; NULL in a list that calls a value */
    const char *closer;
    uint32_t first_value;
    uint32_t at;
    ir_id outer_block;
} frame;

typedef enum { EXPRESSION, OPERAND, POSTFIX, DELIVER, DONE, FAILED } step;

typedef struct {
    lexer in;
    gtir_builder build;
    VEC(frame) frames;
    id_vec values;
    int level;   /* for the next EXPRESSION */
    ir_id value; /* for the next POSTFIX or DELIVER */
    uint32_t at; /* where that value starts */
    uint32_t open_ranges;
    text spelling;
} reader;

static uint32_t here(const reader *self) {
    return token_offset(&self->in, self->in.next);
}

/* `first` is the function of a call, if that is a value. */
static bool push_frame(reader *self, frame pushed, ir_id first) {
    pushed.first_value = self->values.count;
    return VEC_PUSH(self->in.job, &self->frames, pushed) &&
           VEC_PUSH(self->in.job, &self->values, first);
}

static void pop_frame(reader *self) {
    self->values.count = VEC_LAST(&self->frames).first_value;
    self->frames.count--;
}

static step expression_at(reader *self, int level) {
    self->level = level;
    return job_ok(self->in.job) ? EXPRESSION : FAILED;
}

static step with_value(reader *self, ir_id value, uint32_t at, step next) {
    self->value = value;
    self->at = at;
    return value && job_ok(self->in.job) ? next : FAILED;
}

static ir_id call_top(reader *self) {
    const frame *top = &VEC_LAST(&self->frames);
    uint32_t *operands = self->values.items + top->first_value;
    uint32_t count = self->values.count - top->first_value;
    return top->function ? build_known_call(&self->build, top->function, operands, count, top->at)
                         : build_call(&self->build, (id_span){operands, count}, top->at);
}

static step finish_call(reader *self, step next) {
    ir_id value = call_top(self);
    uint32_t at = VEC_LAST(&self->frames).at;
    pop_frame(self);
    return with_value(self, value, at, next);
}

static step open_list(reader *self, frame list, ir_id callee) {
    list.kind = IN_LIST;
    if (!push_frame(self, list, callee))
        return FAILED;
    return lexer_take(&self->in, list.closer) ? finish_call(self, POSTFIX)
                                              : expression_at(self, LEVEL_LAMBDA);
}

static const gtir_function *function_spelled(token given, spelling_form form) {
    for (const gtir_function *row = gtir_functions; given.kind == TOKEN_MARK && row->name; row++)
        if (row->form == form && token_is(given, row->token))
            return row;
    return NULL;
}

static step read_lambda(reader *self, uint32_t at) {
    lexer *in = &self->in;
    ir_id outer = open_lambda(&self->build);
    if (!outer || !push_frame(self, (frame){IN_LAMBDA, .at = at, .outer_block = outer}, 0) ||
        !lexer_expect(in, "("))
        return FAILED;
    for (bool is_first = true; !lexer_take(in, ")"); is_first = false) {
        if ((!is_first && !lexer_expect(in, ",")) ||
            (in->next.kind != TOKEN_NAME && !lexer_fail_expecting(in, "a name")))
            return FAILED;
        token name = lexer_advance(in);
        if (!add_parameter(&self->build, name_intern(in->job, name.text, name.size),
                           token_offset(in, name)))
            return FAILED;
    }
    return lexer_expect(in, "→") ? expression_at(self, LEVEL_LAMBDA) : FAILED;
}

static step read_expression(reader *self) {
    uint32_t at = here(self);
    if (self->level == LEVEL_LAMBDA && lexer_take(&self->in, "λ"))
        return read_lambda(self, at);
    if (self->level <= LEVEL_IF && lexer_take(&self->in, "if"))
        return push_frame(self, (frame){IN_IF, .function = gtir_function_of_op(GTIR_IF), .at = at},
                          0)
                   ? expression_at(self, LEVEL_IF)
                   : FAILED;
    return push_frame(self, (frame){IN_OPERATORS, self->level, .at = at}, 0) ? OPERAND : FAILED;
}

/* A literal of two tokens, without what lies between them. */
static ir_id joined_literal(reader *self, token first, const char *joint, uint32_t at) {
    token second = lexer_advance(&self->in);
    self->spelling.size = 0;
    text_add_format(&self->spelling, "%.*s%s%.*s", TOKEN_ARGS(first), joint, TOKEN_ARGS(second));
    return build_literal(&self->build, text_string(&self->spelling), self->spelling.size, at);
}

static step read_range(reader *self, token axis, uint32_t at) {
    self->open_ranges++;
    bool ok =
        push_frame(
            self, (frame){IN_RANGE, .function = gtir_function_named("named_range"), .at = at}, 0) &&
        VEC_PUSH(self->in.job, &self->values,
                 build_literal(&self->build, axis.text, axis.size, at)) &&
        lexer_expect(&self->in, "[");
    return ok ? expression_at(self, LEVEL_LAMBDA) : FAILED;
}

static step read_name(reader *self, token written, uint32_t at) {
    term_id name = name_intern(self->in.job, written.text, written.size);
    const gtir_function *known = token_is(self->in.next, "(") && means_function(&self->build, name)
                                     ? gtir_function_named(name_text(self->in.job->context, name))
                                     : NULL;
    if (known && lexer_take(&self->in, "("))
        return open_list(self, (frame){.function = known, .closer = ")", .at = at}, 0);
    return with_value(self, build_name(&self->build, name, at), at, POSTFIX);
}

static step read_word(reader *self, uint32_t at) {
    lexer *in = &self->in;
    token word = lexer_advance(in);
    if (lexer_take(in, ":"))
        return read_range(self, word, at);
    if (word.kind == TOKEN_NAME)
        return read_name(self, word, at);
    if (!token_is_dimension(word) || !lexer_take(in, "→"))
        return with_value(self, build_literal(&self->build, word.text, word.size, at), at, POSTFIX);
    if (in->next.kind == TOKEN_END || in->next.kind == TOKEN_MARK)
        return lexer_fail_expecting(in, "a dimension") ? DONE : FAILED;
    return with_value(self, joined_literal(self, word, "→", at), at, POSTFIX);
}

static step read_operand(reader *self) {
    lexer *in = &self->in;
    uint32_t at = here(self);
    token next = in->next;
    if (next.kind == TOKEN_NAME || next.kind == TOKEN_NUMBER || next.kind == TOKEN_TAGGED)
        return read_word(self, at);
    if (lexer_take(in, "("))
        return push_frame(self, (frame){IN_PARENTHESES, .at = at}, 0)
                   ? expression_at(self, LEVEL_LAMBDA)
                   : FAILED;
    if (token_is(next, "-") && token_after(in, next).kind == TOKEN_NUMBER)
        return with_value(self, joined_literal(self, lexer_advance(in), "", at), at, POSTFIX);
    const gtir_function *unary = function_spelled(next, FORM_UNARY);
    const gtir_function *brackets = function_spelled(next, FORM_BRACKETS);
    if (!unary && !brackets) {
        lexer_fail_expecting(in, "an expression");
        return FAILED;
    }
    lexer_advance(in);
    if (brackets)
        return open_list(self, (frame){.function = brackets, .closer = brackets->closer, .at = at},
                         0);
    return push_frame(self, (frame){IN_UNARY, .function = unary, .at = at}, 0) ? OPERAND : FAILED;
}

/* Within a range, a `[` that is not followed by one token and `]` closes it. */
static step read_postfix(reader *self) {
    lexer *in = &self->in;
    uint32_t at = here(self);
    if (lexer_take(in, "("))
        return open_list(self, (frame){.closer = ")", .at = self->at}, self->value);
    if (!token_is(in->next, "[") ||
        (self->open_ranges && !token_is(token_after(in, token_after(in, in->next)), "]")))
        return DELIVER;
    lexer_advance(in);
    if (in->next.kind != TOKEN_NUMBER) {
        lexer_fail_expecting(in, "an index, which is a whole number");
        return FAILED;
    }
    token index = lexer_advance(in);
    if (!lexer_expect(in, "]"))
        return FAILED;
    uint32_t operands[] = {0, build_literal(&self->build, index.text, index.size, at), self->value};
    ir_id element =
        operands[1] ? build_known_call(&self->build, gtir_function_of_op(GTIR_GET), operands, 3, at)
                    : 0;
    return with_value(self, element, self->at, POSTFIX);
}

static step deliver_to_operators(reader *self, frame *top) {
    if (top->function) {
        self->value = call_top(self);
        self->values.count = top->first_value + 1;
        self->values.items[self->values.count++] = self->value;
    }
    const gtir_function *next = function_spelled(self->in.next, FORM_BINARY);
    if (!next || next->level < top->level) {
        pop_frame(self);
        return with_value(self, self->value, self->at, DELIVER);
    }
    top->function = next;
    top->at = here(self);
    lexer_advance(&self->in);
    return expression_at(self, next->level + 1);
}

/* Hands a finished operand to the innermost form. */
static step deliver(reader *self) {
    lexer *in = &self->in;
    if (!VEC_PUSH(in->job, &self->values, self->value))
        return FAILED;
    frame top = VEC_LAST(&self->frames);
    uint32_t count = self->values.count - top.first_value - 1;
    switch (top.kind) {
    case IN_OPERATORS:
        return deliver_to_operators(self, &VEC_LAST(&self->frames));
    case IN_UNARY:
        return finish_call(self, DELIVER);
    case IN_PARENTHESES:
        pop_frame(self);
        return lexer_expect(in, ")") ? with_value(self, self->value, top.at, POSTFIX) : FAILED;
    case IN_LIST:
        if (lexer_take(in, ","))
            return expression_at(self, LEVEL_LAMBDA);
        return lexer_expect(in, top.closer) ? finish_call(self, POSTFIX) : FAILED;
    case IN_IF:
        if (count == 3)
            return finish_call(self, DELIVER);
        return lexer_expect(in, count == 1 ? "then" : "else") ? expression_at(self, LEVEL_IF)
                                                              : FAILED;
    case IN_RANGE:
        if (!lexer_expect(in, count == 2 ? "," : "["))
            return FAILED;
        if (count == 2)
            return expression_at(self, LEVEL_LAMBDA);
        self->open_ranges--;
        return finish_call(self, POSTFIX);
    case IN_LAMBDA:
        pop_frame(self);
        return with_value(self, close_lambda(&self->build, top.outer_block, self->value, top.at),
                          top.at, DELIVER);
    default:
        return in->next.kind == TOKEN_END || lexer_fail_expecting(in, "the end of the program")
                   ? DONE
                   : FAILED;
    }
}

static pdlvm_place current_place(const void *state) {
    const reader *self = state;
    return source_place(self->in.source, here(self));
}

static bool read_program(reader *self) {
    term_id declarations = read_declarations(&self->in, &self->build.declared);
    uint32_t at = here(self);
    step next =
        declarations && push_frame(self, (frame){.kind = IN_PROGRAM}, 0) ? EXPRESSION : FAILED;
    while (next < DONE)
        next = next == EXPRESSION ? read_expression(self)
               : next == OPERAND  ? read_operand(self)
               : next == POSTFIX  ? read_postfix(self)
                                  : deliver(self);
    return next == DONE && builder_finish(&self->build, declarations, self->value, at);
}

pdlvm_status pdlvm_gtir_read(pdlvm_context *context, const pdlvm_input *input,
                             const pdlvm_read_options *options, pdlvm_ir **ir) {
    *ir = NULL;
    job job = context_job(context);
    pdlvm_read_options chosen;
    if (!job_read_options(&job, options, &chosen, sizeof chosen) ||
        !job_check_flags(&job, chosen.flags, PDLVM_READ_UNVERIFIED))
        return job.status;
    pdlvm_ir *read = ir_create_empty(&job);
    if (read && source_load(&job, input, &read->source)) {
        const source *text = &read->source;
        const char *end = text->text + text->size;
        reader self = {.in = {&job, text, token_at(text->text, end), end}, .spelling.job = &job};
        job.where = (locator){current_place, &self};
        /* Names are resolved by scope as they are read, so the IR is valid by construction. */
        read->is_verified = builder_open(&self.build, &job, read) && read_program(&self);
        job.where = (locator){0};
        builder_free(&self.build);
        VEC_FREE(&job, &self.frames);
        VEC_FREE(&job, &self.values);
        text_finish(&self.spelling);
    }
    *ir = job_ok(&job) ? read : NULL;
    if (!*ir)
        pdlvm_ir_destroy(read);
    return job.status;
}

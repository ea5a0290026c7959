#include "gtir/declarations.h"

#include "gtir/notation.h"
#include "ir/arena.h"
#include "ir/attribute.h"
#include "ir/type.h"

typedef struct {
    lexer *in;
    id_vec stack; /* the items of the lists being read */
    text spelling;
    uint32_t depth;
} type_reader;

static term_id read_type(type_reader *self);

static bool add_name(type_reader *self) {
    if (self->in->next.kind != TOKEN_NAME)
        return lexer_fail_expecting(self->in, "a name");
    token name = lexer_advance(self->in);
    text_add_bytes(&self->spelling, name.text, name.size);
    return true;
}

/* Past `Field`. */
static bool add_field(type_reader *self) {
    lexer *in = self->in;
    for (int bracket = 0; bracket < 2; bracket++)
        if (!lexer_expect(in, "["))
            return false;
    text_add(&self->spelling, "Field[[");
    for (bool is_first = true; !lexer_take(in, "]"); is_first = false) {
        text_add(&self->spelling, is_first ? "" : ", ");
        if ((!is_first && !lexer_expect(in, ",")) || !add_name(self))
            return false;
    }
    text_add(&self->spelling, "], ");
    bool ok = lexer_expect(in, ",") && add_name(self) && lexer_expect(in, "]");
    text_add_char(&self->spelling, ']');
    return ok;
}

static term_id read_leaf(type_reader *self) {
    self->spelling.size = 0;
    text_add(&self->spelling, GTIR_TYPE_OPENING);
    if (!(lexer_take(self->in, "Field") ? add_field(self) : add_name(self)))
        return 0;
    text_add(&self->spelling, GTIR_TYPE_CLOSING);
    return job_ok(self->in->job)
               ? type_opaque(self->in->job, self->spelling.data, self->spelling.size)
               : 0;
}

static bool push_type(type_reader *self) {
    term_id type = read_type(self);
    return type && VEC_PUSH(self->in->job, &self->stack, type);
}

static bool push_types(type_reader *self, const char *closer) {
    for (bool is_first = true; !lexer_take(self->in, closer); is_first = false)
        if ((!is_first && !lexer_expect(self->in, ",")) || !push_type(self))
            return false;
    return true;
}

static id_span pushed_since(const type_reader *self, uint32_t mark) {
    return (id_span){self->stack.count > mark ? self->stack.items + mark : NULL,
                     self->stack.count - mark};
}

static COLD NOINLINE bool fail_at_depth(lexer *in) {
    return GTIR_FAIL(in, PDLVM_ERR_LIMIT, in->next, "this type nests deeper than %s",
                     describe_limit(LIMIT_TYPE_DEPTH, limit_of(in->job, LIMIT_TYPE_DEPTH)).text);
}

static term_id read_type(type_reader *self) {
    lexer *in = self->in;
    uint32_t mark = self->stack.count;
    term_id type = 0;
    if (++self->depth > limit_of(in->job, LIMIT_TYPE_DEPTH))
        return fail_at_depth(in);
    if (lexer_take(in, "(")) {
        term_id result = push_types(self, ")") && lexer_expect(in, "->") ? read_type(self) : 0;
        type = result ? type_function(in->job, pushed_since(self, mark), WORDS(result)) : 0;
    } else if (lexer_take(in, "tuple")) {
        type = lexer_expect(in, "[") && push_types(self, "]")
                   ? type_tuple(in->job, pushed_since(self, mark))
                   : 0;
    } else {
        type = read_leaf(self);
    }
    self->depth--;
    self->stack.count = mark;
    return type;
}

/* A named range starts the same way, but has `[` after its colon. */
static bool is_at_declaration(const lexer *in) {
    token colon = token_after(in, in->next);
    return in->next.kind == TOKEN_NAME && token_is(colon, ":") &&
           !token_is(token_after(in, colon), "[");
}

/* Past the name. A declaration fills one line, so that a slip is not taken for the expression. */
static term_id read_rest_of_line(type_reader *self, token name) {
    lexer *in = self->in;
    const char *end = in->end;
    in->end = name.text;
    while (in->end < end && *in->end != '\n' && *in->end != '\r')
        in->end++;
    in->next = token_after(in, name);
    term_id type = lexer_expect(in, ":") ? read_type(self) : 0;
    if (type && in->next.kind != TOKEN_END && !lexer_fail_expecting(in, "the end of the line"))
        type = 0;
    in->next = token_at(in->end, end);
    in->end = end;
    return type;
}

static bool read_declaration(type_reader *self, id_map *types) {
    job *job = self->in->job;
    token written = self->in->next;
    term_id name = name_intern(job, written.text, written.size);
    if (name && map_get(types, name))
        return GTIR_FAIL(self->in, PDLVM_ERR_SYNTAX, written, "'%.*s' is declared twice",
                         TOKEN_ARGS(written));
    term_id type = name ? read_rest_of_line(self, written) : 0;
    if (!type || !map_put(job, types, name, type))
        return false;
    const term_id pair[] = {attr_string(job, name), attr_of_type(job, type)};
    term_id entry = job_ok(job) ? attr_array(job, (id_span){pair, 2}) : 0;
    return entry && VEC_PUSH(job, &self->stack, entry);
}

term_id read_declarations(lexer *in, id_map *types) {
    type_reader self = {.in = in, .spelling.job = in->job};
    while (is_at_declaration(in) && read_declaration(&self, types))
        ;
    term_id declarations = job_ok(in->job) ? attr_array(in->job, VEC_SPAN(&self.stack)) : 0;
    VEC_FREE(in->job, &self.stack);
    text_finish(&self.spelling);
    return declarations;
}

bool is_gtir_name(pdlvm_string text) {
    token first = token_at(text.data, text.data + text.size);
    return first.kind == TOKEN_NAME && first.size == text.size;
}

static bool take_name(lexer *in) {
    return lexer_advance(in).kind == TOKEN_NAME;
}

/* Whether read_leaf would read all of the text. */
static bool is_leaf(const char *start, const char *end) {
    lexer in = {.next = token_at(start, end), .end = end};
    if (!lexer_take(&in, "Field"))
        return !token_is(in.next, "tuple") && take_name(&in) && in.next.kind == TOKEN_END;
    bool ok = lexer_take(&in, "[");
    ok = ok && lexer_take(&in, "[");
    for (bool is_first = true; ok && !lexer_take(&in, "]"); is_first = false)
        ok = (is_first || lexer_take(&in, ",")) && take_name(&in);
    return ok && lexer_take(&in, ",") && take_name(&in) && lexer_take(&in, "]") &&
           in.next.kind == TOKEN_END;
}

static bool write_type(text *out, term_id type);

static bool write_types(text *out, const char *opener, id_span types, const char *closer) {
    text_add(out, opener);
    for (uint32_t i = 0; i < types.count; i++) {
        text_add(out, i ? ", " : "");
        if (!write_type(out, types.items[i]))
            return false;
    }
    text_add(out, closer);
    return true;
}

static bool write_type(text *out, term_id type) {
    const pdlvm_context *context = out->job->context;
    if (type_kind(context, type) == PDLVM_TYPE_TUPLE)
        return write_types(out, "tuple[", term_children(term_get(context, type)), "]");
    if (type_kind(context, type) == PDLVM_TYPE_FUNCTION) {
        id_span results = type_function_results(context, type);
        return results.count == 1 &&
               write_types(out, "(", type_function_inputs(context, type), ") -> ") &&
               write_type(out, results.items[0]);
    }
    pdlvm_string spelling = type_opaque_spelling(context, type);
    size_t opening = strlen(GTIR_TYPE_OPENING);
    size_t around = opening + strlen(GTIR_TYPE_CLOSING);
    if (spelling.size <= around || memcmp(spelling.data, GTIR_TYPE_OPENING, opening) != 0 ||
        strspn(spelling.data + opening,
               "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_[], ") !=
            spelling.size - around ||
        !is_leaf(spelling.data + opening, spelling.data + opening + (spelling.size - around)))
        return false;
    text_add_bytes(out, spelling.data + opening, spelling.size - around);
    return true;
}

bool write_declarations(text *out, term_id declarations) {
    const pdlvm_context *context = out->job->context;
    id_span entries = attr_array_elements(context, declarations);
    for (uint32_t i = 0; i < entries.count; i++) {
        id_span pair = attr_array_elements(context, entries.items[i]);
        pdlvm_string name = name_string(context, attr_string_name(context, id_span_at(pair, 0)));
        text_add_format(out, "%s : ", name.data);
        if (pair.count != 2 || !is_gtir_name(name) ||
            !write_type(out, attr_type_value(context, pair.items[1])))
            return false;
        text_add_char(out, '\n');
    }
    return !declarations || attr_kind(context, declarations) == PDLVM_ATTR_ARRAY;
}

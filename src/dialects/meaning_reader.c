/* The statements that give an op its meaning. */
#include "base/spelling.h"
#include "dialects/dialect_reader.h"

/* Joined conditions count too, since they nest to the right. */
enum { MEANING_DEPTH_LIMIT = 100 };

typedef struct {
    dialect_reader *file;
    scanner *in;
    uint32_t depth;
} meaning_reader;

static const meaning_expression *keep(const meaning_reader *self, meaning_expression made) {
    job *job = self->file->job;
    return job_ok(job) ? pool_copy(job, self->file->storage, &made, sizeof made) : NULL;
}

static const meaning_expression *read_joined(meaning_reader *self, meaning_expression_kind kind);

static bool descend(meaning_reader *self) {
    return ++self->depth <= MEANING_DEPTH_LIMIT ||
           JOB_FAIL(self->in->job, PDLVM_ERR_LIMIT, SCAN_PLACE(self->in, self->in->at),
                    "this expression nests deeper than the limit of %d", MEANING_DEPTH_LIMIT);
}

static const meaning_expression *read_part(meaning_reader *self) {
    return keep(self, (meaning_expression){MEANING_PART, .term = read_part_name(self->in)});
}

static const meaning_expression *read_string(meaning_reader *self) {
    job *job = self->in->job;
    slice bytes;
    if (!scan_expect_string(self->in, &bytes))
        return NULL;
    term_id name = name_intern(job, bytes.data, bytes.size);
    return keep(self, (meaning_expression){MEANING_CONSTANT, .term = attr_string(job, name)});
}

static const number_function *read_function(scanner *in) {
    slice word = scan_take_word(in);
    const number_function *found = number_function_named(word.data, word.size);
    if (!word.size)
        scan_report_expected(in, "a number, a part such as '$lhs', or a call");
    if (found || !word.size)
        return found;
    spelling search = {.written =
                           name_text(in->job->context, name_intern(in->job, word.data, word.size))};
    for (const number_function *each = number_functions; each->name; each++)
        spelling_consider(&search, each->name);
    (void)SCAN_FAIL(in, word.data, "a meaning has no function '%s'%s%s%s", search.written,
                    SPELLING_HINT(search));
    return NULL;
}

static const meaning_expression *read_call(meaning_reader *self);

static const meaning_expression *read_argument(meaning_reader *self, char parameter) {
    if (parameter == '$')
        return read_part(self);
    if (parameter == 's')
        return read_string(self);
    if (parameter == 'n')
        return read_joined(self, MEANING_OR);
    if (slice_is(scan_peek_word(self->in), "type_of"))
        return read_call(self);
    return keep(self,
                (meaning_expression){MEANING_CONSTANT, .term = read_type(&self->file->terms)});
}

static const meaning_expression *read_call(meaning_reader *self) {
    meaning_expression call = {MEANING_CALL, .function = read_function(self->in)};
    for (uint32_t i = 0; call.function && call.function->parameters[i]; i++)
        if (!scan_expect(self->in, i ? ',' : '(') ||
            !(call.arguments[i] = read_argument(self, call.function->parameters[i])))
            return NULL;
    return call.function && scan_expect(self->in, ')') ? keep(self, call) : NULL;
}

static const meaning_expression *read_primary(meaning_reader *self) {
    scanner *in = self->in;
    if (*in->at == '$')
        return read_part(self);
    if (*in->at == '"')
        return read_string(self);
    if (*in->at == '-' || char_is(*in->at, CHAR_DIGIT))
        return keep(self, (meaning_expression){MEANING_CONSTANT,
                                               .term = read_attribute(&self->file->terms)});
    if (!scan_take(in, '('))
        return read_call(self);
    const meaning_expression *inner = read_joined(self, MEANING_OR);
    return inner && scan_expect(in, ')') ? inner : NULL;
}

static const meaning_expression *negate(const meaning_reader *self,
                                        const meaning_expression *test) {
    return keep(self, (meaning_expression){MEANING_NOT, .arguments = {test}});
}

static const meaning_expression *read_test(meaning_reader *self) {
    if (scan_take_text(self->in, "not")) {
        const meaning_expression *inner = descend(self) ? read_test(self) : NULL;
        self->depth--;
        return negate(self, inner);
    }
    const meaning_expression *left = read_primary(self);
    bool is_negated = left && scan_take_text(self->in, "!=");
    if (!left || !(is_negated || scan_take_text(self->in, "==")))
        return left;
    const meaning_expression *same =
        keep(self, (meaning_expression){MEANING_SAME, .arguments = {left, read_primary(self)}});
    return is_negated ? negate(self, same) : same;
}

static const meaning_expression *read_joined(meaning_reader *self, meaning_expression_kind kind) {
    if (!descend(self))
        return NULL;
    const meaning_expression *made =
        kind == MEANING_OR ? read_joined(self, MEANING_AND) : read_test(self);
    if (made && scan_take_text(self->in, kind == MEANING_OR ? "or" : "and"))
        made = keep(self, (meaning_expression){kind, .arguments = {made, read_joined(self, kind)}});
    self->depth--;
    return made;
}

bool add_meaning(dialect_reader *reader, op_body *body, const meaning_statement *added,
                 uint32_t count, const char *at) {
    if (!count)
        return true;
    if (count > MEANING_STATEMENT_LIMIT - body->meaning_count)
        return JOB_FAIL(reader->job, PDLVM_ERR_LIMIT, SCAN_PLACE(reader->in, at),
                        "an op's meaning may have at most %d statements", MEANING_STATEMENT_LIMIT);
    meaning_statement *all =
        pool_alloc(reader->job, &reader->scratch, (body->meaning_count + count) * sizeof *all);
    if (!all)
        return false;
    if (body->meaning_count)
        memcpy(all, body->meaning, body->meaning_count * sizeof *all);
    memcpy(all + body->meaning_count, added, count * sizeof *all);
    body->meaning = all;
    body->meaning_count += count;
    return true;
}

bool read_meaning(dialect_reader *reader, op_body *body, meaning_statement_kind kind) {
    scanner *in = reader->in;
    meaning_reader self = {.file = reader, .in = in};
    meaning_statement made = {.kind = kind};
    const char *at = in->at;
    bool gives_value = kind == STATES_MEANS || kind == STATES_ALLOWS;
    if (gives_value || kind == STATES_STOPS_POISON)
        made.part = read_part_name(in);
    if (gives_value && made.part && scan_expect(in, '='))
        made.value = read_joined(&self, MEANING_OR);
    if (job_ok(in->job) && kind != STATES_STOPS_POISON && scan_take_text(in, "if"))
        made.condition = read_joined(&self, MEANING_OR);
    made.offset = scan_offset(in, at);
    return job_ok(in->job) && add_meaning(reader, body, &made, 1, at);
}

/* The name of a part that the expression reads and the op lacks, or 0. */
static term_id find_missing_part(const op_definition *definition, const meaning_expression *read) {
    if (!read)
        return 0;
    if (read->kind == MEANING_PART)
        return definition_find_part(definition, read->term) ? 0 : read->term;
    term_id missing = 0;
    for (uint32_t i = 0; i < MOST_MEANING_ARGUMENTS && !missing; i++)
        missing = find_missing_part(definition, read->arguments[i]);
    return missing;
}

static bool check_statement(scanner *in, const op_definition *definition,
                            const meaning_statement *statement) {
    const pdlvm_context *context = in->job->context;
    const char *at = in->source->text + statement->offset;
    const char *op = name_text(context, definition->name);
    const op_part *part = definition_find_part(definition, statement->part);
    part_role role = statement->kind == STATES_STOPS_POISON ? ROLE_OPERAND : ROLE_RESULT;
    if (statement->part && (!part || part->role != role))
        return SCAN_FAIL(in, at, "'%s' has no %s named '%s'", op, role_noun(role),
                         name_text(context, statement->part));
    term_id missing = find_missing_part(definition, statement->value);
    missing = missing ? missing : find_missing_part(definition, statement->condition);
    return !missing ||
           SCAN_FAIL(in, at, "'%s' has nothing named '%s'", op, name_text(context, missing));
}

bool keep_meaning(dialect_reader *reader, op_definition *definition, const op_body *body) {
    if (!body->meaning_count)
        return true;
    for (uint32_t i = body->extended ? body->extended->meaning_count : 0; i < body->meaning_count;
         i++)
        if (!check_statement(reader->in, definition, &body->meaning[i]))
            return false;
    definition->meaning_count = body->meaning_count;
    definition->meaning = pool_copy(reader->job, reader->storage, body->meaning,
                                    body->meaning_count * sizeof *body->meaning);
    return definition->meaning != NULL;
}

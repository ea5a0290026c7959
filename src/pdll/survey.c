/* Runs a survey, and passes on the names that the text has. */
#include "pdll/survey.h"

#include "ir/term_arguments.h"

pdlvm_span survey_span(const parser *self, origin start, size_t size) {
    return (pdlvm_span){place_of(self, start),
                        place_of(self, (origin){start.file, start.offset + (uint32_t)size})};
}

void survey_pass_on(parser *self, pdlvm_name_role role, const char *name) {
    survey *state = self->survey;
    state->next.role = role;
    state->next.name = name;
    state->next.signature = text_string(&state->signature);
    state->next.comment = text_string(&state->comment);
    if (job_ok(self->job))
        state->handler(&state->next, state->user);
    state->next = (pdlvm_name){.span = state->next.span};
    state->signature.size = state->comment.size = 0;
}

static uint32_t end_of_line(const source *text, uint32_t start) {
    const char *end = memchr(text->text + start, '\n', text->size - start);
    return end ? (uint32_t)(end - text->text) : text->size;
}

void survey_begin(parser *self, source *text, uint32_t file) {
    survey *state = self->survey;
    uint32_t start = 0;
    for (uint32_t line = source_place(text, 0).line; line < state->line && start < text->size;
         line++) {
        start = end_of_line(text, start);
        start += start < text->size;
    }
    uint32_t end = state->line ? end_of_line(text, start) : text->size;
    state->file = file;
    state->awaits_cursor = state->column != 0;
    if (!state->column) {
        state->wanted = (source_range){start, end};
        return;
    }
    text->size = state->column - 1 < end - start ? start + state->column - 1 : end;
    memset(text->text + text->size, 0, SOURCE_PADDING);
}

/* Whether a name there is wanted. If so, it becomes the span of the next. */
static bool take_span(parser *self, origin at, size_t size) {
    survey *state = self->survey;
    if (at.file != state->file || at.offset < state->wanted.start ||
        at.offset >= state->wanted.end || !job_ok(self->job))
        return false;
    const char *written = self->in->source->text + at.offset;
    bool is_quoted = *written == '"' || *written == '[';
    state->next.span =
        survey_span(self, at, is_quoted ? (size_t)(token_end(self->in, written) - written) : size);
    return true;
}

static bool take_name(parser *self, origin at, term_id name) {
    return name && take_span(self, at, name_string(self->job->context, name).size);
}

void survey_name(parser *self, term_id name, origin at) {
    pdlvm_name_role role;
    if (take_name(self, at, name) && describe_name(self, name, &role))
        survey_pass_on(self, role, NAME_TEXT(self, name));
}

void survey_op(parser *self, term_id op, origin at) {
    if (self->survey->column && !definition_of(self->job->context, op))
        (void)VEC_PUSH(self->job, &self->survey->ops, op);
    if (!take_name(self, at, op))
        return;
    describe_op(self, op);
    survey_pass_on(self, PDLVM_NAME_OP, NAME_TEXT(self, op));
}

void survey_attribute(parser *self, id_span ops, term_id name, origin at) {
    for (uint32_t i = 0; i < ops.count; i++) {
        const op_definition *op = definition_of(self->job->context, ops.items[i]);
        const op_part *part = op ? definition_find_attribute(op, name) : NULL;
        if (part && take_name(self, at, name)) {
            survey_pass_on(self, describe_part(self, op, part), NAME_TEXT(self, name));
            return;
        }
    }
}

void survey_member(parser *self, pdll_type owner, const expr *member, term_id name, origin at) {
    if (!member || member->type.kind == KIND_UNKNOWN || !take_name(self, at, name))
        return;
    const op_definition *op = definition_of(self->job->context, ungrouped(owner).op_name);
    const op_part *part = op ? definition_find_part(op, name) : NULL;
    if (!part)
        describe_member(self, NAME_TEXT(self, name), member->type);
    survey_pass_on(self, part ? describe_part(self, op, part) : PDLVM_NAME_MEMBER,
                   NAME_TEXT(self, name));
}

void survey_include(parser *self, const char *path, origin at) {
    if (!take_span(self, at, 0))
        return;
    pdlvm_place start = {path, 1, 1, "", 0};
    self->survey->next.definition = (pdlvm_span){start, start};
    text_add(&self->survey->signature, path);
    survey_pass_on(self, PDLVM_NAME_FILE, path);
}

static const struct {
    const char *keyword;
    pdlvm_name_role role;
    bool may_have_name;
} declarations[] = {
    {"Pattern", PDLVM_NAME_PATTERN, true},     {"Constraint", PDLVM_NAME_CONSTRAINT, true},
    {"Rewrite", PDLVM_NAME_REWRITE, true},     {"Phase", PDLVM_NAME_PHASE, true},
    {"Parameter", PDLVM_NAME_PARAMETER, true}, {"Repeat", PDLVM_NAME_PHASE, false},
    {"Conversion", PDLVM_NAME_PATTERN, false}, {"Illegal", PDLVM_NAME_PATTERN, false}};

/* For what has no type, the start of its text says most. */
static void describe_by_text(parser *self, const char *start, const char *end) {
    enum { LONGEST = 100 };
    const char *stop = start;
    while (stop < end && stop - start <= 2 * (ptrdiff_t)LONGEST && !strchr("{;/", *stop))
        stop++;
    text_add_excerpt(&self->survey->signature, start, (size_t)(stop - start), LONGEST);
}

void survey_declaration(parser *self, const char *start) {
    slice keyword = word_from(start);
    size_t row = 0;
    while (row < COUNT_OF(declarations) && !slice_is(keyword, declarations[row].keyword))
        row++;
    const char *end = scan_previous_end(self->in);
    scanner rest = *self->in;
    scan_resume(&rest, word_end(start));
    slice word = word_from(rest.at);
    if (row == COUNT_OF(declarations))
        return;
    if (!declarations[row].may_have_name || !word.size || is_keyword(word) || rest.at >= end)
        word = keyword;
    origin at = {self->file, scan_offset(self->in, word.data)};
    term_id name =
        take_span(self, at, word.size) ? name_intern(self->job, word.data, word.size) : 0;
    if (!name)
        return;
    pdlvm_name_role role = declarations[row].role;
    const symbol *found = role == PDLVM_NAME_PHASE ? NULL : find_symbol(self, name);
    uint32_t phase = role == PDLVM_NAME_PHASE ? map_get(&self->phase_by_name, name) : 0;
    if (found && found->callable && role != PDLVM_NAME_PATTERN && word.data != start) {
        describe_name(self, name, &role);
    } else {
        describe_by_text(self, start, end);
        describe_definition(self, phase ? self->rules->phases.items[phase - 1].origin : at,
                            word.size);
    }
    self->survey->next.extent = survey_span(
        self, (origin){self->file, scan_offset(self->in, start)}, (size_t)(end - start));
    survey_pass_on(self, role, NAME_TEXT(self, name));
}

/* Errors in the text are passed over, so only what ends the survey is reported. */
static void report_failure(const pdlvm_diagnostic *diagnostic, void *user) {
    const job *host = user;
    if (diagnostic->severity == PDLVM_ERROR && !is_fault_of_input(diagnostic->status) &&
        host->report)
        host->report(diagnostic, host->report_user);
}

static pdlvm_status run_survey(pdlvm_context *context, const pdlvm_input *input,
                               const pdlvm_load_options *options, survey state) {
    job host = context_job(context);
    pdlvm_load_options chosen;
    if (!job_read_options(&host, options, &chosen, sizeof chosen) ||
        !pdll_check_options(&host, &chosen) || !require_pointer(&host, input, 1, "input") ||
        !require(&host, state.handler ? NULL : "the handler is NULL"))
        return host.status;
    job job = {context, host.heap, report_failure, &host, .status = PDLVM_OK};
    error_log errors;
    job_begin_recovery(&job, &errors);
    errors.has_no_limit = true;
    state.file = NO_INDEX;
    state.signature.job = state.comment.job = &job;
    rule_set rules = {0};
    pdll_reader *reader = pdll_open(&job, &rules, &chosen, &state);
    if (reader && !pdll_read(reader, input) && job_recover(&job) && state.file == NO_INDEX)
        (void)JOB_FAIL(&host, PDLVM_ERR_IO, (pdlvm_place){.file = input->name},
                       "cannot read the file");
    pdll_close(reader);
    rule_set_free(&job, &rules);
    text_finish(&state.signature);
    text_finish(&state.comment);
    VEC_FREE(&job, &state.ops);
    map_free(&job, &state.offered);
    return job_ok(&job) ? host.status : job.status;
}

pdlvm_status pdlvm_source_names(pdlvm_context *context, const pdlvm_input *input,
                                const pdlvm_load_options *options, uint32_t line,
                                pdlvm_name_handler handler, void *user) {
    return run_survey(context, input, options, (survey){handler, user, .line = line});
}

pdlvm_status pdlvm_source_completions(pdlvm_context *context, const pdlvm_input *input,
                                      const pdlvm_load_options *options, uint32_t line,
                                      uint32_t column, pdlvm_name_handler handler, void *user) {
    job job = context_job(context);
    return require(&job, line && column ? NULL : "lines and columns count from 1")
               ? run_survey(context, input, options,
                            (survey){handler, user, line, .column = column})
               : job.status;
}

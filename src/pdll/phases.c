/* Phases, groups that repeat, and parameters.
 *
 * A file is parsed once, but each `#include` of it counts. So the parser logs what a file adds to
 * the schedule, and plays that again. */
#include "rules/phases.h"
#include "pdll/survey.h"

static bool log_entry(parser *self, entry_kind kind, uint32_t target) {
    return VEC_PUSH(self->job, &self->log, (log_item){kind, target, .end = self->log.count + 1});
}

static bool is_in_named_phase(const parser *self) {
    return self->rules->open_phase && VEC_LAST(&self->rules->phases).name;
}

/* After this error the open phase counts as ended, as its closing brace may be missing. */
static bool verify_outside_phase(parser *self, uint32_t step, origin at) {
    if (!is_in_named_phase(self))
        return true;
    self->rules->open_phase = 0;
    return CERTAIN_ERROR(self, at, "a phase cannot hold %s",
                         step == STEP_REPEAT ? "a `Repeat`" : "another phase") ||
           PDLL_NOTE(self, VEC_LAST(&self->rules->phases).origin, "that phase starts here") ||
           recover(self);
}

static bool add_step(parser *self, uint32_t step, origin at) {
    return verify_outside_phase(self, step, at) && schedule_add(self->job, self->rules, step, at);
}

bool note_rule(parser *self, rule_index added) {
    if (!log_entry(self, LOG_RULE, added))
        return false;
    VEC_LAST(&self->log).phase = self->rules->open_phase;
    return true;
}

uint32_t begin_logging_file(parser *self) {
    return log_entry(self, LOG_FILE, 0) ? self->log.count : 0;
}

void end_logging_file(parser *self, uint32_t file) {
    self->log.items[file - 1].end = self->log.count;
}

/* NOLINTNEXTLINE(misc-no-recursion): it counts the depth of includes. */
static bool replay(parser *self, uint32_t file, origin at, uint32_t depth) {
    rule_set *rules = self->rules;
    log_item *head = &self->log.items[file - 1];
    if (head->adds_nothing || (head->phase && head->phase == rules->open_phase))
        return true;
    if (depth > limit_of(self->job, LIMIT_INCLUDE_DEPTH))
        return JOB_PAST_LIMIT(self->job, LIMIT_INCLUDE_DEPTH, place_of(self, at),
                              "includes nest deeper than");
    bool has_steps = false, has_rules = false;
    for (uint32_t i = file; i < head->end && job_ok(self->job); i = self->log.items[i].end) {
        log_item *item = &self->log.items[i];
        const log_item *inner = item->kind == LOG_AGAIN ? &self->log.items[item->target - 1] : item;
        if (item->kind == LOG_STEP) {
            add_step(self, item->target, at);
        } else if (item->kind != LOG_RULE) {
            replay(self, (uint32_t)(inner - self->log.items) + 1, at, depth + 1);
        } else if (!rules->open_phase || item->phase != rules->open_phase) {
            phase_add_rule(self->job, rules, item->target);
            item->phase = rules->open_phase;
        }
        has_steps |= item->kind == LOG_STEP || inner->has_steps;
        has_rules |= !inner->adds_nothing;
    }
    head->has_steps = has_steps;
    head->adds_nothing = !has_rules;
    head->phase = has_steps ? 0 : rules->open_phase;
    return job_ok(self->job);
}

bool include_again(parser *self, uint32_t file, origin at) {
    return log_entry(self, LOG_AGAIN, file) && replay(self, file, at, 0);
}

/* A group is always ended, so that the schedule stays in order. A brace that is missing after a
 * fault may have been skipped. */
bool parse_declarations(parser *self) {
    uint32_t doubts = self->doubts;
    if (!scan_expect(self->in, '{') && !skip_to_body(self) && !recover(self))
        return false;
    if (self->doubts != doubts)
        scan_take(self->in, '{');
    bool ok = ++self->text.open_groups <= REPEAT_DEPTH_LIMIT + 1 ||
              JOB_FAIL(self->job, PDLVM_ERR_LIMIT, NOWHERE, "phases nest too deeply to read on");
    while (ok && peek_top_level(self) && *self->in->at != '}')
        ok = parse_top_level(self);
    self->text.open_groups--;
    self->has_fault = false;
    return ok && ((self->doubts != doubts && scan_at_end(self->in)) || scan_expect(self->in, '}') ||
                  recover(self));
}

bool parse_repeat(parser *self, origin at) {
    return add_step(self, STEP_REPEAT, at) && log_entry(self, LOG_STEP, STEP_REPEAT) &&
           parse_declarations(self) && add_step(self, STEP_END, at) &&
           log_entry(self, LOG_STEP, STEP_END);
}

static bool parse_clean_up(parser *self, phase_settings *settings) {
    if (!scan_take(self->in, '(')) {
        settings->clean_up = PDLVM_CLEAN_UP_ALL;
        return true;
    }
    do {
        SURVEY(self, complete_keywords(self, "cse constants casts blocks arguments symbols"));
        slice word = peek_word(self);
        uint64_t step = pdlvm_clean_up_named(word.data, word.size);
        if (!step)
            return SCAN_EXPECTED(self->in,
                                 "`cse`, `constants`, `casts`, `blocks`, `arguments` or `symbols`");
        take_word(self, pdlvm_clean_up_name(step));
        settings->clean_up |= (uint32_t)step;
    } while (scan_take(self->in, ','));
    return scan_expect(self->in, ')');
}

static bool parse_setting(parser *self, phase_settings *settings) {
    static const char *const drivers[] = {[PDLVM_GREEDY] = "greedy",
                                          [PDLVM_GREEDY_TOP_DOWN] = "top_down",
                                          [PDLVM_SINGLE_WALK] = "single_walk"};
    origin at = origin_here(self);
    SURVEY(self, complete_keywords(self, "greedy top_down single_walk clean_up"));
    if (take_word(self, "clean_up"))
        return parse_clean_up(self, settings);
    uint32_t driver = 0;
    while (driver < COUNT_OF(drivers) && !take_word(self, drivers[driver]))
        driver++;
    if (driver == COUNT_OF(drivers))
        return SCAN_EXPECTED(self->in, "`greedy`, `top_down`, `single_walk` or `clean_up`");
    if (settings->driver != DRIVER_OF_RUN)
        return PDLL_ERROR(self, at, "a phase has only one driver");
    settings->driver = driver;
    return true;
}

static bool run_again(parser *self, term_id name, origin at) {
    uint32_t known = map_get(&self->phase_by_name, name);
    spelling search = {.written = NAME_TEXT(self, name)};
    for (uint32_t i = 0; !known && !self->survey && i < self->rules->phases.count; i++)
        if (self->rules->phases.items[i].name)
            spelling_consider(&search, NAME_TEXT(self, self->rules->phases.items[i].name));
    if (!known)
        return self->lacks_file || PDLL_ERROR(self, at, "no earlier phase is called '%s'%s%s%s",
                                              search.written, SPELLING_HINT(search));
    return add_step(self, STEP_RUN + known - 1, at) &&
           log_entry(self, LOG_STEP, STEP_RUN + known - 1);
}

bool parse_phase(parser *self) {
    rule_set *rules = self->rules;
    origin at = origin_here(self);
    SURVEY(self, complete_phase(self));
    term_id name = expect_identifier(self, "the name of a phase");
    if (!name || scan_take(self->in, ';'))
        return name && run_again(self, name, at);
    uint32_t earlier = map_get(&self->phase_by_name, name);
    if (earlier &&
        !(PDLL_ERROR(self, at, "phase '%s' is already defined; `Phase %s;` runs it again",
                     NAME_TEXT(self, name), NAME_TEXT(self, name)) ||
          PDLL_NOTE(self, rules->phases.items[earlier - 1].origin,
                    "the first definition is here") ||
          skip_to_body(self)))
        return false;
    phase_settings settings = {.driver = DRIVER_OF_RUN};
    for (bool has_more = take_word(self, "with"); has_more; has_more = scan_take(self->in, ','))
        if (!parse_setting(self, &settings) && !skip_to_body(self))
            return false;
    if (!verify_outside_phase(self, STEP_RUN, at))
        return false;
    uint32_t logged = self->log.count;
    if (!log_entry(self, LOG_STEP, STEP_RUN + rules->phases.count) ||
        !phase_open(self->job, rules, name, at, settings) ||
        !map_put(self->job, &self->phase_by_name, name, rules->phases.count) ||
        !parse_declarations(self))
        return false;
    self->log.items[logged].end = self->log.count;
    rules->open_phase = 0;
    return true;
}

static const expr *parse_default(parser *self) {
    surroundings outer = self->here;
    callable owner = {.role = CALLABLE_PATTERN};
    uint32_t scope = self->symbols.count;
    origin at = origin_here(self);
    self->here = (surroundings){.owner = &owner};
    const expr *value = parse_expression(self);
    self->here = outer;
    close_scope(self, scope);
    if (value && (value->form != EXPR_CONSTANT || value->type.kind != PDLVM_KIND_ATTR))
        return REJECT(self, at,
                      "a default must be a literal attribute, such as 4, \"a\", [1, 2] or "
                      "attr<\"i32\">");
    return value;
}

bool parse_parameter(parser *self) {
    origin at = origin_here(self);
    term_id name = expect_identifier(self, "the name of a parameter");
    expr *read = name ? new_expr(self, EXPR_PRIMITIVE, at, TYPE_OF_KIND(PDLVM_KIND_ATTR)) : NULL;
    const expr *value = read && take_equals(self) ? parse_default(self) : NULL;
    if (!job_ok(self->job) || !read || !scan_expect(self->in, ';'))
        return false;
    read->primitive = PRIMITIVE_GET_PARAMETER;
    read->term = name;
    read->type.number = value ? value->type.number : 0;
    return declare(self, (symbol){name, at, .parameter = read}) &&
           rule_set_add_parameter(self->job, self->rules, name, value ? value->term : 0, at);
}

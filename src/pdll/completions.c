/* What could stand at the cursor, which is where the text of a survey ends. */
#include "base/hash.h"
#include "dialects/constraints.h"
#include "dialects/enums.h"
#include "pdll/survey.h"

#include <dirent.h>
#include <sys/stat.h>

static const char *cursor_of(const parser *self) {
    return self->in->source->text + self->in->source->size;
}

static bool awaits_cursor(const parser *self) {
    return self->survey->awaits_cursor && self->file == self->survey->file && job_ok(self->job);
}

/* The names that are offered from now on replace the text from `start` to the cursor. */
static bool begin_offers(parser *self, const char *start) {
    self->survey->awaits_cursor = false;
    self->survey->next.span = survey_span(self, (origin){self->file, scan_offset(self->in, start)},
                                          (size_t)(cursor_of(self) - start));
    return true;
}

static bool is_cursor_in_comment(const parser *self) {
    const char *at = cursor_of(self);
    for (const char *token = scan_previous_end(self->in); at > token && at[-1] != '\n'; at--)
        if (at[-1] == '/')
            return true;
    return false;
}

/* Whether the next word, which ends at `end` and may be empty, is the one being typed. */
static bool reach_word(parser *self, const char *end) {
    const char *start = self->in->at;
    if (end != cursor_of(self) || !awaits_cursor(self))
        return false;
    bool follows_word =
        start > self->in->source->text && char_is(start[-1], CHAR_WORD_START | CHAR_DIGIT);
    return !follows_word && (start < end || !is_cursor_in_comment(self)) &&
           begin_offers(self, start);
}

static bool reach_identifier(parser *self) {
    return reach_word(self, word_end(self->in->at));
}

/* The same for a string. Only what follows the last `separator` in it is replaced. */
static bool reach_string(parser *self, char separator) {
    if (*self->in->at != '"' || !awaits_cursor(self))
        return false;
    const char *start = self->in->at + 1, *end = start + strcspn(start, "\"\n");
    if (end != cursor_of(self))
        return false;
    const char *last = separator ? strrchr(start, separator) : NULL;
    return begin_offers(self, last ? last + 1 + strspn(last + 1, " ") : start);
}

/* The first offer of a name hides later ones. */
static bool is_new(parser *self, const char *name) {
    uint32_t *times =
        map_cell(self->job, &self->survey->offered, hash_bytes(name, strlen(name), 0) | 1);
    return times && ++*times == 1;
}

static void offer(parser *self, pdlvm_name_role role, const char *name) {
    if (is_new(self, name))
        survey_pass_on(self, role, name);
}

static void offer_keywords(parser *self, const char *words) {
    for (size_t size; (size = strcspn(words, " ")); words += size + (words[size] != '\0'))
        offer(self, PDLVM_NAME_KEYWORD, NAME_TEXT(self, name_intern(self->job, words, size)));
}

static void offer_name(parser *self, term_id name) {
    pdlvm_name_role role;
    if (is_new(self, NAME_TEXT(self, name)) && describe_name(self, name, &role))
        survey_pass_on(self, role, NAME_TEXT(self, name));
}

/* In a variable's list, only a Constraint of one argument may stand. */
static bool fits(const parser *self, const callable *named, bool is_constraint) {
    if (is_constraint)
        return named && named->role == CALLABLE_CONSTRAINT && takes_argument_count(named, 1);
    return !named || named->role == CALLABLE_CONSTRAINT ||
           (named->role == CALLABLE_REWRITE && self->here.is_rewrite);
}

static void offer_symbols(parser *self, bool is_constraint) {
    for (uint32_t i = self->symbols.count; i--;) {
        const symbol *each = &self->symbols.items[i];
        if (fits(self, each->variable ? each->variable->type.signature : each->callable,
                 is_constraint))
            offer_name(self, each->name);
        else
            is_new(self, NAME_TEXT(self, each->name));
    }
}

/* The built-ins behind operators have names that cannot be written. */
static void offer_natives(parser *self, bool is_constraint) {
    const pdlvm_context *context = self->job->context;
    for (uint32_t i = 0; i < context->natives.count; i++) {
        const native *each = &context->natives.items[i];
        callable as_called = {each->is_rewrite ? CALLABLE_REWRITE : CALLABLE_CONSTRAINT,
                              .accepted = each->arguments, .is_undeclared = true};
        if (!*word_end(name_text(context, each->name)) && fits(self, &as_called, is_constraint))
            offer_name(self, each->name);
    }
    for (uint32_t i = 0; i < context->constraints.count; i++)
        offer_name(self, context->constraints.items[i]->name);
}

static void offer_expressions(parser *self) {
    offer_symbols(self, false);
    for (size_t i = 0; intrinsic_name(i); i++)
        offer_name(self, name_of(self->job, intrinsic_name(i)));
    offer_natives(self, false);
    offer_keywords(self, "op attr type not true false if foreach some all Constraint");
    offer_keywords(self, self->here.is_rewrite ? "region Rewrite" : "commutative");
}

void complete_keywords(parser *self, const char *words) {
    if (reach_word(self, word_end(self->in->at + (*self->in->at == '#'))))
        offer_keywords(self, words);
}

/* After an error, the parser may come to the cursor within what it has skipped, as in `let `. */
static bool follows_an_end(const parser *self) {
    const char *end = awaits_cursor(self) ? scan_previous_end(self->in) : NULL;
    return end && (end == self->in->source->text || strchr(";{}>", end[-1]) ||
                   memchr(end, '\n', (size_t)(self->in->at - end)));
}

void complete_declaration(parser *self) {
    if (follows_an_end(self))
        complete_keywords(self, "Pattern Constraint Rewrite #include Phase Repeat Parameter "
                                "Conversion Illegal");
}

void complete_statement(parser *self) {
    if (!follows_an_end(self) || !reach_identifier(self))
        return;
    bool is_pattern = self->here.owner->role == CALLABLE_PATTERN;
    offer_expressions(self);
    offer_keywords(self, is_pattern ? "let else" : "let else return");
    offer_keywords(self, is_pattern || self->here.is_rewrite ? "erase replace rewrite" : "");
    offer_keywords(self, self->here.is_rewrite ? "before after inside at_end" : "");
    offer_keywords(self, self->here.yield_target ? "yield" : "");
}

void complete_constraint(parser *self) {
    if (!reach_identifier(self))
        return;
    offer_symbols(self, true);
    for (item_kind kind = 0; is_register_kind(kind); kind++)
        if (type_word(kind))
            offer(self, PDLVM_NAME_TYPE, type_word(kind));
    offer_natives(self, true);
}

static void offer_parts(parser *self, term_id name, bool are_attributes) {
    const op_definition *op = definition_of(self->job->context, name);
    for (uint32_t i = 0; op && i < op->part_count; i++) {
        const char *part = NAME_TEXT(self, op->parts[i].name);
        if ((!are_attributes || op->parts[i].role == ROLE_ATTRIBUTE) && is_new(self, part))
            survey_pass_on(self, describe_part(self, op, &op->parts[i]), part);
    }
}

static void offer_cases(parser *self, op_attribute_name of, const char *quote) {
    const op_part *part = of.name ? enum_attribute_of(self->job->context, of.op, of.name) : NULL;
    id_span words = part ? enum_words(self->job->context, &part->form) : (id_span){0};
    text written = {.job = self->job};
    for (uint32_t i = 0; i < words.count; i += 2, written.size = 0) {
        text_add_format(&written, "%s%s%s", quote, NAME_TEXT(self, words.items[i]), quote);
        text_add_format(&self->survey->signature, "%s of %s", NAME_TEXT(self, of.name),
                        NAME_TEXT(self, of.op));
        survey_pass_on(self, PDLVM_NAME_CASE, text_string(&written));
    }
    text_finish(&written);
}

void complete_expression(parser *self) {
    const survey *state = self->survey;
    op_attribute_name hint = state->hint_at == self->in->at ? state->hint : (op_attribute_name){0};
    if (reach_identifier(self)) {
        offer_cases(self, hint, "\"");
        offer_expressions(self);
    } else if (reach_string(self, ',')) {
        offer_cases(self, hint, "");
        offer_parts(self, hint.name ? 0 : hint.op, true);
    }
}

void hint_case_of(parser *self, id_span ops, term_id attribute) {
    self->survey->hint_at = self->in->at;
    self->survey->hint = (op_attribute_name){attribute ? id_span_at(ops, 0) : 0, attribute};
}

void hint_case_beside(parser *self, const expr *other) {
    while (other->form == EXPR_VARIABLE && other->variable->initial)
        other = other->variable->initial;
    if (other->form == EXPR_VARIABLE || other->form == EXPR_DEFINITION)
        hint_case_of(self, WORDS(other->variable->holder), other->variable->attribute);
    else if (other->form == EXPR_PRIMITIVE && other->primitive == PRIMITIVE_GET_ATTRIBUTE)
        hint_case_of(self, WORDS(other->list.items[0]->type.op_name), other->term);
}

/* As in `has_flags(root.fastmath, "`, `get_attr(root, "` and `set_attr(root, "predicate", "`. */
void hint_argument(parser *self, uint32_t mark) {
    uint32_t count = self->stack.count - mark;
    if (!count || !awaits_cursor(self))
        return;
    const expr *first = self->stack.items[mark], *last = VEC_LAST(&self->stack);
    term_id op = first->type.op_name;
    if (!op) {
        hint_case_beside(self, first);
    } else if (count == 1) {
        self->survey->hint_at = self->in->at;
        self->survey->hint = (op_attribute_name){op, 0};
    } else if (count == 2 && last->form == EXPR_CONSTANT) {
        hint_case_of(self, WORDS(op), attr_string_name(self->job->context, last->term));
    }
}

static void offer_op(parser *self, term_id op, slice dialect) {
    const char *name = NAME_TEXT(self, op);
    if (strncmp(name, dialect.data, dialect.size) == 0 && is_new(self, name)) {
        describe_op(self, op);
        survey_pass_on(self, PDLVM_NAME_OP, name);
    }
}

/* Until a dot is typed, the ops of every dialect are offered. */
void complete_op(parser *self) {
    pdlvm_context *context = self->job->context;
    slice word = scan_peek_word(self->in);
    if (!reach_word(self, word.data + word.size))
        return;
    const char *dot = memchr(word.data, '.', word.size);
    slice dialect = {word.data, dot ? (size_t)(dot + 1 - word.data) : 0};
    if (!meet_dialect_named(self->job, dot ? word.data : NULL, dialect.size - (dot != NULL)))
        return;
    id_vec *ops = &self->survey->ops;
    pthread_mutex_lock(&context->shipped.lock);
    for (uint32_t i = 0; i < context->definitions.count; i++)
        (void)VEC_PUSH(self->job, ops, context->definitions.items[i]->name);
    pthread_mutex_unlock(&context->shipped.lock);
    for (uint32_t i = 0; i < ops->count; i++)
        offer_op(self, ops->items[i], dialect);
}

void complete_attribute(parser *self, id_span ops, origin list) {
    if (!reach_identifier(self))
        return;
    for (uint32_t i = 0; i < ops.count; i++) {
        const op_definition *op = definition_of(self->job->context, ops.items[i]);
        for (uint32_t k = 0; op && k < op->part_count; k++)
            if (is_listed_again(self, list, op->parts[k].name))
                is_new(self, NAME_TEXT(self, op->parts[k].name));
        offer_parts(self, ops.items[i], true);
    }
}

static void offer_member(parser *self, const char *name, pdll_type type) {
    describe_member(self, name, type);
    survey_pass_on(self, PDLVM_NAME_MEMBER, name);
}

void complete_member(parser *self, pdll_type owner) {
    if (!reach_identifier(self))
        return;
    if (is_group(owner) && !owner.fields[0].label)
        owner = ungrouped(owner);
    for (uint32_t i = 0; i < owner.count; i++)
        if (owner.fields[i].label)
            offer_member(self, NAME_TEXT(self, owner.fields[i].label), owner.fields[i].type);
    offer_parts(self, owner.op_name, false);
    for (const body_member *each = body_members; each->name; each++)
        if (kind_in(owner.kind, each->owners))
            offer_member(self, each->name, TYPE_OF_KIND(each->kind));
}

void complete_phase(parser *self) {
    if (!reach_identifier(self))
        return;
    for (uint32_t i = 0; i < self->rules->phases.count; i++)
        if (self->rules->phases.items[i].name)
            offer(self, PDLVM_NAME_PHASE, NAME_TEXT(self, self->rules->phases.items[i].name));
}

/* `typed` is the part of the path that is complete. */
static void offer_files(parser *self, slice folder, slice typed) {
    text path = {.job = self->job};
    text_add_format(&path, "%.*s%s%.*s", SLICE_ARGS(folder), folder.size ? "/" : "",
                    SLICE_ARGS(typed));
    DIR *listing = opendir(text_string(&path));
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        struct stat facts;
        if (*name == '.' || fstatat(dirfd(listing), name, &facts, 0) != 0)
            continue;
        if (S_ISDIR(facts.st_mode))
            offer(self, PDLVM_NAME_FOLDER, name);
        else if (has_extension(name, ".pdll") || has_extension(name, ".td") ||
                 has_extension(name, ".dialect"))
            offer(self, PDLVM_NAME_FILE, name);
    }
    if (listing)
        closedir(listing);
    text_finish(&path);
}

void complete_include(parser *self) {
    if (!reach_string(self, '/'))
        return;
    const char *start = self->in->at + 1, *slash = strrchr(start, '/');
    slice typed = {start, slash ? (size_t)(slash + 1 - start) : 0};
    const char *includer = self->in->source->name;
    if (*start == '/') {
        offer_files(self, (slice){"", 0}, typed);
        return;
    }
    slash = strrchr(includer, '/');
    if (slash)
        offer_files(self, (slice){includer, (size_t)(slash + 1 - includer)}, typed);
    for (size_t i = 0; i < self->options->include_dir_count; i++) {
        const char *folder = self->options->include_dirs[i];
        offer_files(self, (slice){folder, strlen(folder)}, typed);
    }
    offer_files(self, (slice){".", 1}, typed);
}

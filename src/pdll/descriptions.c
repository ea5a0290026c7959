/* What a survey says of a name: its signature, its comment and where it is defined. */
#include "dialects/dialect_file.h"
#include "dialects/enums.h"
#include "mlir/terms.h"
#include "pdll/survey.h"

static const char *start_of_line(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

/* NULL unless the line is a comment and nothing else. */
static const char *comment_in(const char *line) {
    line += strspn(line, " \t");
    if (line[0] != '/' || line[1] != '/')
        return NULL;
    line += strspn(line, "/");
    return line + (*line == ' ');
}

/* Only a name that leads its line, after a keyword at most, has the comment above for its own. */
static void add_comment_above(text *out, const char *text, const char *name) {
    const char *line = name;
    while (line > text && (line[-1] == ' ' || line[-1] == '\t'))
        line--;
    while (line > text && char_is(line[-1], CHAR_WORD_START))
        line--;
    while (line > text && (line[-1] == ' ' || line[-1] == '\t'))
        line--;
    if (line > text && line[-1] != '\n')
        return;
    const char *first = line;
    while (first > text && comment_in(start_of_line(text, first - 1)))
        first = start_of_line(text, first - 1);
    for (const char *at = first; at < line;
         at = (const char *)memchr(at, '\n', (size_t)(line - at)) + 1) {
        const char *words = comment_in(at);
        text_add(out, at == first ? "" : "\n");
        text_add_bytes(out, words, strcspn(words, "\r\n"));
    }
}

void describe_definition(parser *self, origin at, size_t size) {
    const char *text = self->rules->sources.items[at.file].source.text;
    self->survey->next.definition = survey_span(self, at, size);
    add_comment_above(&self->survey->comment, text, text + at.offset);
}

static void add_signature(parser *self, const callable *named, term_id name);

static void add_type(parser *self, pdll_type type) {
    if (type.kind == KIND_CALLABLE)
        add_signature(self, type.signature, 0);
    else
        text_add(&self->survey->signature, TYPE_TEXT(self, type));
}

static void add_slot(parser *self, const char *name, pdll_type type) {
    text_add_format(&self->survey->signature, "%s%s", name, *name ? ": " : "");
    add_type(self, type);
}

static void add_signature(parser *self, const callable *named, term_id name) {
    text *out = &self->survey->signature;
    text_add_format(out, "%s%s%s(", named->role == CALLABLE_REWRITE ? "Rewrite" : "Constraint",
                    name ? " " : "", NAME_TEXT(self, name));
    for (uint32_t i = 0; i < named->parameters.count; i++) {
        text_add(out, i ? ", " : "");
        add_slot(self, NAME_TEXT(self, named->parameters.items[i]->name),
                 named->parameters.items[i]->type);
    }
    pdll_type result = named->result_type;
    text_add(out, gives_nothing(result) || result.kind == KIND_UNKNOWN ? ")" : ") -> ");
    if (is_register_kind(result.kind))
        add_type(self, result);
    for (uint32_t i = 0; i < result.count; i++) {
        text_add(out, i ? ", " : "(");
        add_slot(self, NAME_TEXT(self, result.fields[i].label), result.fields[i].type);
    }
    text_add(out, result.count ? ")" : "");
}

static void add_kinds(text *out, native_side side) {
    for (uint32_t i = 0; i < side.kinds.count; i++) {
        kind_set kinds = side.kinds.items[i];
        const char *separator = i ? ", " : "";
        if (kinds == KINDS_ANY)
            text_add_format(out, "%sany", separator);
        for (item_kind kind = 0; kinds != KINDS_ANY && is_register_kind(kind); kind++)
            if (kind_in(kind, kinds)) {
                text_add_format(out, "%s%s", separator, type_word(kind));
                separator = " | ";
            }
    }
    text_add(out, side.last_repeats ? "..." : "");
}

static pdlvm_name_role describe_native(parser *self, const resolved_name *resolved) {
    text *out = &self->survey->signature;
    const native *named = &resolved->native;
    text_add_format(out, "%s %s(", named->is_rewrite ? "Rewrite" : "Constraint",
                    NAME_TEXT(self, named->name));
    add_kinds(out, named->arguments);
    bool has_several = named->results.kinds.count > 1;
    text_add(out, has_several ? ") -> (" : named->results.kinds.count ? ") -> " : ")");
    add_kinds(out, named->results);
    text_add(out, has_several ? ")" : "");
    return resolved->provider == BY_BUILT_IN ? PDLVM_NAME_BUILT_IN
           : named->is_rewrite               ? PDLVM_NAME_REWRITE
                                             : PDLVM_NAME_CONSTRAINT;
}

static pdlvm_name_role describe_symbol(parser *self, const symbol *found) {
    const char *name = NAME_TEXT(self, found->name);
    describe_definition(self, found->origin, strlen(name));
    if (found->callable && found->callable->role == CALLABLE_PATTERN) {
        text_add_format(&self->survey->signature, "Pattern %s", name);
        return PDLVM_NAME_PATTERN;
    }
    if (found->callable) {
        add_signature(self, found->callable, found->name);
        return found->callable->role == CALLABLE_REWRITE ? PDLVM_NAME_REWRITE
                                                         : PDLVM_NAME_CONSTRAINT;
    }
    text_add(&self->survey->signature, found->parameter ? "Parameter " : "");
    add_slot(self, name,
             found->parameter  ? found->parameter->type
             : found->variable ? found->variable->type
                               : UNKNOWN);
    return found->parameter ? PDLVM_NAME_PARAMETER : PDLVM_NAME_VARIABLE;
}

bool describe_name(parser *self, term_id name, pdlvm_name_role *role) {
    const symbol *found = find_symbol(self, name);
    if (found) {
        *role = describe_symbol(self, found);
        return true;
    }
    *role = PDLVM_NAME_BUILT_IN;
    if (describe_intrinsic(&self->survey->signature, NAME_TEXT(self, name)))
        return true;
    resolved_name resolved = resolve_name(self->job->context, name, self->here.is_rewrite, false);
    if (resolved.provider == BY_NOTHING)
        resolved = resolve_name(self->job->context, name, true, false);
    if (resolved.provider == BY_NOTHING)
        return false;
    *role = describe_native(self, &resolved);
    return true;
}

void describe_member(parser *self, const char *name, pdll_type type) {
    add_slot(self, name, type);
}

/* Much as a dialect file would declare it. */
static void add_part(parser *self, const op_definition *op, const op_part *part) {
    static const char *const arities[] = {
        [ARITY_ONE] = "", [ARITY_OPTIONAL] = "optional ", [ARITY_VARIADIC] = "variadic "};
    const pdlvm_context *context = self->job->context;
    text *out = &self->survey->signature;
    text_add_format(out, "%s%s %s", part->default_value ? "" : arities[part->arity],
                    role_noun(part->role), name_text(context, part->name));
    bool has_cases =
        part->role == ROLE_ATTRIBUTE && enum_attribute_of(context, op->name, part->name);
    id_span words = has_cases ? enum_words(context, &part->form) : (id_span){0};
    for (uint32_t i = 0; i < words.count; i += 2)
        text_add_format(out, "%s\"%s\"", i ? " | " : ": ", name_text(context, words.items[i]));
    if (part->default_value) {
        text_add(out, " default ");
        mlir_write_constant(out, part->default_value);
    }
}

static void locate_op(parser *self, const op_definition *op) {
    if (!op->written.file)
        return;
    pdlvm_place start = {NAME_TEXT(self, op->written.file), op->written.line, op->written.column,
                         NULL, 0};
    pdlvm_place end = start;
    end.column += (uint32_t)name_string(self->job->context, op->name).size;
    self->survey->next.definition = (pdlvm_span){start, end};
}

pdlvm_name_role describe_part(parser *self, const op_definition *op, const op_part *part) {
    add_part(self, op, part);
    text_add_format(&self->survey->comment, "Of `%s`.", NAME_TEXT(self, op->name));
    return part->role == ROLE_ATTRIBUTE ? PDLVM_NAME_ATTRIBUTE : PDLVM_NAME_MEMBER;
}

void describe_op(parser *self, term_id op) {
    text *out = &self->survey->signature;
    const op_definition *definition = definition_of(self->job->context, op);
    text_add_format(out, "op %s", NAME_TEXT(self, op));
    if (!definition) {
        text_add(&self->survey->comment, "No definition of this op is known.");
        return;
    }
    for (uint32_t i = 0; i < definition->part_count; i++) {
        text_add(out, "\n  ");
        add_part(self, definition, &definition->parts[i]);
    }
    const char *separator = "\n  traits ";
    for (uint32_t bit = 0; trait_word(bit); bit++)
        if (definition->traits >> bit & 1) {
            text_add_format(out, "%s%s", separator, trait_word(bit));
            separator = ", ";
        }
    locate_op(self, definition);
}

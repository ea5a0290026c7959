/* The statements within a shape or an op. */
#include "dialects/dialect_file.h"
#include "dialects/dialect_reader.h"

#include "ir/elements.h"
#include "mlir/format.h"

enum {
    SAYS_OPTIONAL = ROLE_COUNT,
    SAYS_VARIADIC,
    SAYS_USE,
    SAYS_TRAITS,
    SAYS_DIALECT,
    SAYS_NAMES,
    SAYS_ARGUMENT_NAMES,
    SAYS_FACTOR,
    SAYS_CACHE,
    SAYS_COSMETIC,
    SAYS_FORWARDS,
    SAYS_CONSTANT,
    SAYS_PURE_UNLESS,
    SAYS_VERIFY,
    SAYS_FORMAT,
    SAYS_MEANING /* plus the kind of the statement */
};

static const char *const statement_words[] = {[ROLE_OPERAND] = "operand",
                                              [ROLE_RESULT] = "result",
                                              [ROLE_REGION] = "region",
                                              [ROLE_SUCCESSOR] = "successor",
                                              [ROLE_ATTRIBUTE] = "attribute",
                                              [SAYS_OPTIONAL] = "optional",
                                              [SAYS_VARIADIC] = "variadic",
                                              [SAYS_USE] = "use",
                                              [SAYS_TRAITS] = "traits",
                                              [SAYS_DIALECT] = "default_dialect",
                                              [SAYS_NAMES] = "result_names",
                                              [SAYS_CONSTANT] = "constant",
                                              [SAYS_ARGUMENT_NAMES] = "argument_names",
                                              [SAYS_CACHE] = "cache",
                                              [SAYS_COSMETIC] = "cosmetic",
                                              [SAYS_FORWARDS] = "forwards",
                                              [SAYS_PURE_UNLESS] = "pure_unless",
                                              [SAYS_FACTOR] = "names_multiples_of",
                                              [SAYS_VERIFY] = "verify",
                                              [SAYS_FORMAT] = "format",
                                              [SAYS_MEANING + STATES_MEANS] = "means",
                                              [SAYS_MEANING + STATES_POISON] = "poison",
                                              [SAYS_MEANING + STATES_UNDEFINED] = "undefined",
                                              [SAYS_MEANING + STATES_APPROXIMATE] = "approximate",
                                              [SAYS_MEANING + STATES_ALLOWS] = "allows",
                                              [SAYS_MEANING + STATES_STOPS_POISON] =
                                                  "stops_poison"};

/* In the order of their bits. */
static const char *const trait_words[] = {
    "pure",          "commutative",    "terminator",       "isolated",        "graph_region",
    "no_terminator", "symbol_table",   "operand_segments", "result_segments", "recursively_pure",
    "removable",     "pure_if_marked", "pure_on_tensors",  "contextual"};

const char *trait_word(uint32_t bit) {
    return bit < COUNT_OF(trait_words) ? trait_words[bit] : NULL;
}

static const char *const rule_words[] = {
    [RULE_SAME] = "type_of",       [RULE_BOOLEAN_LIKE] = "boolean_like",
    [RULE_ELEMENT] = "element_of", [RULE_INPUTS] = "inputs_of",
    [RULE_RESULTS] = "results_of", [RULE_LOOKUP] = "lookup"};

static const char *const form_words[] = {
    [FORM_STRING] = "string", [FORM_SYMBOL_NAME] = "symbol_name",
    [FORM_SYMBOL] = "symbol", [FORM_TYPE] = "type",
    [FORM_ARRAY] = "array",   [FORM_UNIT] = "unit",
    [FORM_ENUM] = "enum",     [FORM_FLAGS] = "flags",
    [FORM_CASES] = "cases",   [FORM_ARRAY_OF] = "array_of"};

term_id read_usable_name(scanner *in, const char *what) {
    const char *at = in->at;
    term_id name = scan_expect_name(in, what);
    pdlvm_string text = name_string(in->job->context, name);
    if (!text.size || strlen(text.data) != text.size)
        return SCAN_FAIL(in, at, "a name cannot be empty or hold a NUL");
    return name;
}

term_id read_part_name(scanner *in) {
    return scan_expect(in, '$') ? scan_expect_name(in, "a name") : 0;
}

/* A name or alias that both have, or 0. */
static term_id shared_name(const op_part *one, const op_part *other) {
    if (one->name == other->name || one->name == other->alias)
        return one->name;
    return one->alias == other->name || one->alias == other->alias ? one->alias : 0;
}

/* Rules and formats that are already compiled rely on the role and the size of a group. */
static bool redeclare_part(scanner *in, declared_part *earlier, const declared_part *added,
                           const char *at) {
    part_role role = earlier->part.role;
    if (role != added->part.role ||
        (role != ROLE_ATTRIBUTE && earlier->part.arity != added->part.arity))
        return SCAN_FAIL(
            in, at, "'%s' is declared as %s %s, and an extension cannot change that",
            name_text(in->job->context, added->part.name),
            (const char *[]){"a single", "an optional", "a variadic"}[earlier->part.arity],
            role_noun(role));
    attribute_form form = added->part.form.kind ? added->part.form : earlier->part.form;
    *earlier = *added;
    earlier->part.form = form;
    return true;
}

bool add_part(dialect_reader *reader, op_body *body, const declared_part *added, const char *at) {
    scanner *in = reader->in;
    for (uint32_t i = 0; i < body->part_count; i++) {
        declared_part *earlier = &body->parts[i];
        if (earlier->is_inherited && earlier->part.name == added->part.name)
            return redeclare_part(in, earlier, added, at);
        term_id taken = shared_name(&earlier->part, &added->part);
        if (taken) {
            (void)SCAN_FAIL(in, at, "'%s' is already declared", name_text(in->job->context, taken));
            return JOB_NOTE(reader->job, SCAN_PLACE(in, earlier->at), "it is first declared here");
        }
    }
    if (body->part_count == PART_LIMIT)
        return JOB_FAIL(reader->job, PDLVM_ERR_LIMIT, SCAN_PLACE(in, at),
                        "an op may have at most %d groups and attributes", PART_LIMIT);
    body->parts[body->part_count++] = *added;
    return true;
}

/* The rule, if all that is left of the statement is one of `rule_words` with a part; or else 0. */
static rule_kind peek_rule(const scanner *in) {
    scanner ahead = *in;
    rule_kind kind = RULE_LOOKUP;
    while (kind > RULE_FIXED && !scan_take_text(&ahead, rule_words[kind]))
        kind--;
    return kind == RULE_LOOKUP || (kind > RULE_FIXED && scan_take(&ahead, '(') &&
                                   *ahead.at == '$' && ahead.at[strcspn(ahead.at, ",)")] != ',')
               ? kind
               : RULE_NONE;
}

/* `: type`, `= rule($source)`, `= formula` or nothing. A result may have `default` for the `=`. */
static bool read_type_rule(dialect_reader *reader, const op_body *body, declared_part *declared) {
    scanner *in = reader->in;
    type_rule *rule = &declared->part.type;
    if (scan_take(in, ':')) {
        *rule = (type_rule){.kind = RULE_FIXED, .fixed = read_type(&reader->terms)};
        return rule->fixed != 0;
    }
    rule->is_default = declared->part.role == ROLE_RESULT && scan_take_text(in, "default");
    if (!rule->is_default && !scan_take(in, '='))
        return true;
    rule->kind = peek_rule(in);
    if (!rule->kind) {
        rule->kind = RULE_FORMULA;
        rule->formula = read_formula(reader, body, SORT_TYPE);
        return rule->formula != NULL;
    }
    scan_take_word(in);
    if (!scan_expect(in, '('))
        return false;
    if (rule->kind == RULE_LOOKUP) {
        const declaration *table = read_reference(reader, DECLARED_TABLE);
        if (!table || !scan_expect(in, ','))
            return false;
        rule->table = table->pairs;
    }
    declared->source_at = in->at;
    declared->source = read_part_name(in);
    return declared->source && scan_expect(in, ')');
}

static bool read_number_form(dialect_reader *reader, attribute_form *form) {
    const char *at = reader->in->at;
    *form = (attribute_form){.kind = FORM_TYPED, .detail = read_type(&reader->terms)};
    return type_as_scalar(reader->job->context, form->detail).type ||
           SCAN_FAIL(reader->in, at, "an attribute's type must be an integer, index or float type");
}

static bool read_named_form(dialect_reader *reader, attribute_form *form) {
    scanner *in = reader->in;
    int kind = read_choice(reader, form_words, COUNT_OF(form_words), "a form such as 'string'");
    if (kind < 0)
        return false;
    form->kind = (form_kind)kind;
    if (kind < FORM_ENUM)
        return true;
    if (!scan_expect(in, '('))
        return false;
    if (kind == FORM_ENUM || kind == FORM_CASES) {
        const declaration *cases = read_reference(reader, DECLARED_ENUM);
        form->cases = cases ? cases->pairs : (id_span){0};
        form->is_flags = kind == FORM_ENUM && cases && cases->is_flags;
        form->stable_count = cases ? cases->stable_count : 0;
        form->is_unstable = kind == FORM_ENUM && cases && cases->is_unstable;
    } else if (kind == FORM_ARRAY_OF) {
        const char *at = in->at;
        form->detail = read_type(&reader->terms);
        const char *fault = dense_array_type_fault(reader->job->context, form->detail);
        if (fault)
            return SCAN_FAIL(in, at, "%s", fault);
    } else {
        form->detail = read_attribute_name(reader);
    }
    return job_ok(reader->job) && scan_expect(in, ')');
}

static bool read_default(dialect_reader *reader, op_part *part) {
    const char *at = reader->in->at;
    part->arity = ARITY_OPTIONAL;
    part->default_value = part->form.kind == FORM_TYPED
                              ? read_attribute_of_type(&reader->terms, part->form.detail)
                              : read_attribute(&reader->terms);
    return attribute_has_form(reader->job->context, part->default_value, &part->form) ||
           SCAN_FAIL(reader->in, at, "this default does not have the attribute's form%s",
                     part->form.kind == FORM_ENUM ? "; give a case's value, with the enum's type"
                                                  : "");
}

static bool read_attribute_clauses(dialect_reader *reader, const op_body *body, op_part *part) {
    scanner *in = reader->in;
    if (scan_take(in, ':') ? !read_number_form(reader, &part->form)
                           : scan_take_text(in, "as") && !read_named_form(reader, &part->form))
        return false;
    if (scan_take_text(in, "default") && !read_default(reader, part))
        return false;
    if (scan_take_text(in, "implied"))
        part->type =
            (type_rule){RULE_FORMULA, .formula = read_formula(reader, body, SORT_ATTRIBUTE)};
    if (part->arity == ARITY_OPTIONAL && !part->default_value && scan_take_text(in, "unset"))
        part->unset_value = read_attribute(&reader->terms);
    if (part->arity == ARITY_OPTIONAL && !part->default_value && job_ok(reader->job) &&
        scan_take_text(in, "assumed"))
        part->assumed_value = part->form.kind == FORM_TYPED
                                  ? read_attribute_of_type(&reader->terms, part->form.detail)
                                  : read_attribute(&reader->terms);
    if (job_ok(reader->job) && scan_take_text(in, "alias"))
        part->alias = read_usable_name(in, "a name");
    return job_ok(reader->job);
}

static bool read_region_clauses(dialect_reader *reader, const op_body *body, op_part *part) {
    scanner *in = reader->in;
    part->is_single_block = scan_take_text(in, "as");
    if (part->is_single_block && !scan_expect_text(in, "single_block"))
        return false;
    if (!scan_take_text(in, "ends_in"))
        return true;
    part->elides_terminator = scan_take_text(in, "elided");
    part->terminator = meet_dialect(reader->job, read_usable_name(in, "the name of an op"));
    if (part->terminator && part->arity == ARITY_ONE && scan_take_text(in, "implied"))
        part->body = read_implied_body(reader, body);
    return job_ok(reader->job);
}

static bool read_clauses(dialect_reader *reader, const op_body *body, declared_part *declared) {
    switch (declared->part.role) {
    case ROLE_ATTRIBUTE:
        return read_attribute_clauses(reader, body, &declared->part);
    case ROLE_REGION:
        return read_region_clauses(reader, body, &declared->part);
    case ROLE_SUCCESSOR:
        return true;
    default:
        return read_type_rule(reader, body, declared);
    }
}

/* `said` is the statement's first word, which has been read. */
static bool read_part(dialect_reader *reader, op_body *body, int said) {
    scanner *in = reader->in;
    declared_part declared = {0};
    if (said >= ROLE_COUNT) {
        bool is_variadic = said == SAYS_VARIADIC;
        declared.part.arity = is_variadic ? ARITY_VARIADIC : ARITY_OPTIONAL;
        said = read_choice(reader, statement_words, is_variadic ? ROLE_ATTRIBUTE : ROLE_COUNT,
                           is_variadic ? "'operand', 'result', 'region' or 'successor'"
                                       : "'operand', 'attribute' or the like");
        if (said < 0)
            return false;
    }
    declared.part.role = (part_role)said;
    declared.at = in->at;
    declared.part.name = read_usable_name(in, "a name");
    return declared.part.name && read_clauses(reader, body, &declared) &&
           add_part(reader, body, &declared, declared.at);
}

static bool read_used_shape(dialect_reader *reader, op_body *body) {
    const char *at = reader->in->at;
    const declaration *used = read_reference(reader, DECLARED_SHAPE);
    if (!used)
        return false;
    for (uint32_t i = 0; i < used->shape.part_count; i++)
        if (!add_part(reader, body, &used->shape.parts[i], at))
            return false;
    body->traits |= used->shape.traits;
    body->traits_at = used->shape.traits ? at : body->traits_at;
    if (used->shape.default_dialect)
        body->default_dialect = used->shape.default_dialect;
    if (used->shape.names_at) {
        body->names_at = used->shape.names_at;
        body->result_names = used->shape.result_names;
        body->naming_attribute = used->shape.naming_attribute;
        body->naming_prefix = used->shape.naming_prefix;
        body->integer_name = used->shape.integer_name;
    }
    if (used->shape.argument_names_at) {
        body->argument_names_at = used->shape.argument_names_at;
        body->argument_names = used->shape.argument_names;
    }
    if (used->shape.naming_factor)
        body->naming_factor = used->shape.naming_factor;
    if (used->shape.cache_attribute)
        body->cache_attribute = used->shape.cache_attribute;
    if (used->shape.cosmetic_attribute)
        body->cosmetic_attribute = used->shape.cosmetic_attribute;
    if (used->shape.effect_attribute)
        body->effect_attribute = used->shape.effect_attribute;
    if (used->shape.constant_at) {
        body->constant_at = used->shape.constant_at;
        body->constant_attribute = used->shape.constant_attribute;
    }
    if (used->shape.format_at)
        body->format_at = used->shape.format_at;
    return add_forwardings(reader, body, used->shape.forwardings, used->shape.forwarding_count,
                           at) &&
           add_meaning(reader, body, used->shape.meaning, used->shape.meaning_count, at) &&
           add_invariants(reader, body, used->shape.invariants, used->shape.invariant_count, at);
}

static bool read_trait(dialect_reader *reader, op_body *body) {
    body->traits_at = reader->in->at;
    int bit = read_choice(reader, trait_words, COUNT_OF(trait_words), "a trait");
    body->traits |= bit < 0 ? 0 : 1U << bit;
    return bit >= 0;
}

static bool read_list(dialect_reader *reader, op_body *body,
                      bool (*read_item)(dialect_reader *, op_body *)) {
    do {
        if (!read_item(reader, body))
            return false;
    } while (scan_take(reader->in, ','));
    return true;
}

static term_id read_value_word(scanner *in) {
    slice word = scan_take_word(in);
    if (!word.size)
        return SCAN_EXPECTED(in, "a name");
    size_t stem = word.size;
    while (char_is(word.data[stem - 1], CHAR_DIGIT))
        stem--;
    if (stem < word.size &&
        (word.data[stem - 1] == '_' || slice_is((slice){word.data, stem}, "arg")))
        return SCAN_FAIL(in, word.data,
                         "this name could be taken for one that the printer numbers");
    return name_intern(in->job, word.data, word.size);
}

/* `a = $x, b = $y` */
static bool read_argument_names(dialect_reader *reader, op_body *body) {
    scanner *in = reader->in;
    term_id pairs[2 * PART_LIMIT];
    uint32_t count = 0;
    body->argument_names_at = in->at;
    do {
        if (!(pairs[count++] = read_value_word(in)) || !scan_expect(in, '=') ||
            !scan_expect(in, '$') || !(pairs[count++] = scan_expect_name(in, "a name")))
            return false;
    } while (count < COUNT_OF(pairs) && scan_take(in, ','));
    body->argument_names =
        (id_span){pool_copy(reader->job, reader->storage, pairs, count * sizeof *pairs), count};
    return job_ok(reader->job);
}

/* `a, b`, `a or b`, `$attribute` or `a $attribute`. */
static bool read_result_names(dialect_reader *reader, op_body *body) {
    scanner *in = reader->in;
    body->names_at = in->at;
    body->result_names = (id_span){0};
    term_id names[PART_LIMIT] = {0};
    uint32_t count = 0;
    for (bool is_next = *in->at != '$'; is_next;
         is_next = count < PART_LIMIT && scan_take(in, ',')) {
        if (!(names[count++] = read_value_word(in)))
            return false;
    }
    body->integer_name = count == 1 && scan_take_text(in, "or") ? read_value_word(in) : 0;
    body->naming_attribute = count <= 1 && scan_take(in, '$') ? scan_expect_name(in, "a name") : 0;
    body->naming_prefix = names[0];
    if (body->naming_attribute || !job_ok(reader->job))
        return job_ok(reader->job);
    body->result_names =
        (id_span){pool_copy(reader->job, reader->storage, names, count * sizeof *names), count};
    return job_ok(reader->job);
}

static bool read_statement(dialect_reader *reader, op_body *body) {
    int said = read_choice(reader, statement_words, COUNT_OF(statement_words),
                           "a statement such as 'operand', or '}'");
    if (said >= SAYS_MEANING)
        return read_meaning(reader, body, (meaning_statement_kind)(said - SAYS_MEANING));
    switch (said) {
    case SAYS_USE:
        return read_list(reader, body, read_used_shape);
    case SAYS_TRAITS:
        return read_list(reader, body, read_trait);
    case SAYS_DIALECT:
        body->default_dialect = scan_expect_name(reader->in, "the name of a dialect");
        return body->default_dialect != 0;
    case SAYS_FACTOR:
        body->naming_factor = read_usable_name(reader->in, "the name of an op");
        return body->naming_factor != 0;
    case SAYS_NAMES:
        return read_result_names(reader, body);
    case SAYS_ARGUMENT_NAMES:
        return read_argument_names(reader, body);
    case SAYS_CACHE:
        body->cache_attribute = read_usable_name(reader->in, "the name of an attribute");
        return body->cache_attribute != 0;
    case SAYS_COSMETIC:
        body->traits_at = reader->in->at;
        body->cosmetic_attribute = read_part_name(reader->in);
        return body->cosmetic_attribute != 0;
    case SAYS_FORWARDS:
        return read_list(reader, body, read_forwarding);
    case SAYS_CONSTANT:
        body->constant_at = reader->in->at;
        body->constant_attribute = read_part_name(reader->in);
        return body->constant_attribute != 0;
    case SAYS_PURE_UNLESS:
        body->traits_at = reader->in->at;
        body->traits |= TRAIT_PURE_IF_MARKED;
        body->effect_attribute = read_part_name(reader->in);
        return body->effect_attribute != 0;
    case SAYS_VERIFY:
        return read_invariant(reader, body);
    case SAYS_FORMAT:
        body->format_at = reader->in->at;
        return format_skip(reader->in);
    default:
        return said >= 0 && read_part(reader, body, said);
    }
}

bool read_body(dialect_reader *reader, op_body *body) {
    if (!scan_expect(reader->in, '{'))
        return false;
    while (!scan_take(reader->in, '}'))
        if (!read_statement(reader, body) || !scan_expect(reader->in, ';'))
            return false;
    return true;
}

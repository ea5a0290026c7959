#include "prove/graph.h"

#include "mlir/flags.h"
#include "pdlvm/dialects.h"

item *known_producer(item *value) {
    item *producer = resolve(value)->producer;
    return producer && resolve(producer)->definition ? resolve(producer) : NULL;
}

item *producer_of(path *self, item *value) {
    if (value->form != ITEM_VALUE)
        return value;
    if (!value->producer)
        value->producer = new_item(self, (item){ITEM_OP, .asked_by = value});
    return resolve(value->producer);
}

const char *why_no_meaning(path *self, term_id name) {
    const op_definition *definition = definition_of(self->job->context, name);
    if (!definition || !definition->meaning_count)
        return path_words(self, "no dialect file gives the meaning of '%s'", path_name(self, name));
    if (!(definition->traits & TRAIT_PURE) || definition->effect_attribute)
        return path_words(self, "'%s' may have effects, since it lacks the trait 'pure'",
                          path_name(self, name));
    const part_range *roles = definition->roles;
    if (roles[ROLE_OPERAND].flexible_count || roles[ROLE_RESULT].flexible_count ||
        roles[ROLE_REGION].count || roles[ROLE_SUCCESSOR].count)
        return path_words(self, "'%s' has regions, successors, or a varying number of values",
                          path_name(self, name));
    return NULL;
}

outcome add_op(path *self, item *op) {
    if (self->op_count == PATH_OP_LIMIT)
        return path_gap(self, path_words(self, "it has more than %d ops", PATH_OP_LIMIT));
    self->ops[self->op_count++] = op;
    return job_ok(self->job) ? HOLDS : ENDS;
}

static const named_item *find_entry(const named_item *attributes, term_id name) {
    while (attributes && attributes->name != name)
        attributes = attributes->next;
    return attributes;
}

item *find_attribute(path *self, const named_item *attributes, term_id name) {
    const named_item *found = find_entry(attributes, name);
    return found ? resolve(found->value) : &self->null;
}

const named_item *with_attribute(path *self, const named_item *attributes, term_id name,
                                 item *value) {
    named_item added = {name, value, attributes};
    return pool_copy(self->job, &self->storage, &added, sizeof added);
}

static item *unknown_attribute(path *self, term_id name, term_id likely) {
    const char *reason =
        path_words(self, "the attribute '%s' is not modelled", path_name(self, name));
    return new_item(self, (item){ITEM_UNKNOWN, .term = likely, .reason = reason});
}

item *attribute_of(path *self, item *op, term_id name) {
    if (!op->definition)
        return unknown_item(self, op->reason);
    if (op->is_new || definition_is_inherent(op->definition, name) ||
        find_entry(op->now.attributes, name))
        return find_attribute(self, op->now.attributes, name);
    item *made = path_choose(self, 2) ? unknown_attribute(self, name, 0) : &self->null;
    op->before.attributes = with_attribute(self, op->before.attributes, name, made);
    op->now.attributes = with_attribute(self, op->now.attributes, name, made);
    self->facts_learnt++;
    return made;
}

item *type_of_item(path *self, item *typed) {
    typed = resolve(typed);
    if (typed->form == ITEM_VALUE || typed->form == ITEM_NUMBER)
        return term_item(self, typed->number.type);
    if (typed->form == ITEM_TERM || typed->form == ITEM_FLAGS)
        return term_item(self, attr_type(self->job->context, typed->term));
    if (typed->form != ITEM_RANGE)
        return typed->form == ITEM_UNKNOWN ? unknown_item(self, typed->reason) : &self->null;
    item_list types = new_list(self, typed->list.count);
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = type_of_item(self, typed->list.items[i]);
    return range_item(self, types);
}

op_sample sample_of(path *self, const item *op) {
    const op_definition *definition = op->definition;
    op_sample sample = {.definition = definition};
    for (uint32_t i = 0; i < op->now.operands.count; i++)
        sample.terms[i] = op->now.operands.items[i]->number.type;
    for (uint32_t i = 0; i < op->list.count; i++)
        sample.terms[definition->roles[ROLE_RESULT].first + i] = op->list.items[i]->number.type;
    for (uint32_t i = definition->roles[ROLE_ATTRIBUTE].first; i < definition->part_count; i++) {
        const item *value = find_attribute(self, op->now.attributes, definition->parts[i].name);
        sample.terms[i] =
            value->form == ITEM_NUMBER ? zero_of(self->smt, value->number.type) : value->term;
        if (value->form != ITEM_TERM && value->form != ITEM_NULL)
            sample.are_stand_ins |= part_bit(i);
        if (value->form == ITEM_NUMBER)
            sample.are_numbers |= part_bit(i);
    }
    return sample;
}

/* The part whose type this one has by the definition's rules. */
static uint32_t type_source(const op_definition *definition, uint32_t part) {
    for (uint32_t i = 0; i < definition->part_count; i++) {
        const type_rule *rule = &definition->parts[part].type;
        part = rule->kind == RULE_SAME && !rule->is_default ? rule->source : part;
    }
    return part;
}

/* Sets the type of each value, and of each attribute that gives one its type. */
static void choose_types(path *self, const op_definition *definition, term_id *types) {
    for (uint32_t i = 0; i < part_range_end(definition->roles[ROLE_RESULT]); i++) {
        uint32_t source = type_source(definition, i);
        const op_part *part = &definition->parts[source];
        if (part->type.kind == RULE_FIXED)
            types[source] = part->type.fixed;
        else if (part->type.kind == RULE_BOOLEAN_LIKE)
            types[source] = type_integer(self->job, 1, PDLVM_SIGNLESS);
        else if (part->form.kind == FORM_TYPED)
            types[source] = part->form.detail;
        else if (!types[source])
            types[source] = path_choose_type(self);
        types[i] = types[source];
    }
}

static item *make_up_flags(path *self, term_id op, const op_part *part) {
    pdlvm_context *context = self->job->context;
    const flag_set *set = flag_set_named(context, part->form.detail);
    pdlvm_attr like = {0};
    if (!set ||
        !job_heed(self->job,
                  pdlvm_enum_case(context, name_text(context, op), name_text(context, part->name),
                                  name_text(context, set->cases.items[0]), &like)))
        return unknown_attribute(self, part->name, part->default_value);
    uint32_t all = 0;
    for (uint32_t i = 1; i < set->cases.count; i += 2)
        all |= set->cases.items[i];
    smt_term any = smt_variable(self->smt, FLAG_BITS);
    smt_term bits = smt_apply(self->smt, "bvand", any, smt_integer(self->smt, FLAG_BITS, all));
    return new_item(self, (item){ITEM_FLAGS, .term = like.id, .number.bits = bits});
}

/* `type` is 0 unless a value has the attribute's type. */
static item *make_up_attribute(path *self, term_id op, const op_part *part, term_id type) {
    const attribute_form *form = &part->form;
    if (part->arity == ARITY_OPTIONAL && !part->default_value && !path_choose(self, 2))
        return &self->null;
    if (form->kind == FORM_UNIT)
        return term_item(self, attr_unit(self->job));
    if (form->kind == FORM_ENUM && !form->is_flags)
        return term_item(self, form->cases.items[2 * path_choose(self, form->cases.count / 2) + 1]);
    if (form->kind == FORM_FLAGS)
        return make_up_flags(self, op, part);
    type = form->kind == FORM_TYPED ? form->detail : type;
    if (!type_is_modelled(self->job->context, type))
        return unknown_attribute(self, part->name, part->default_value);
    smt_term bits = smt_variable(self->smt, scalar_of(self->smt, type).width);
    return new_item(self, (item){ITEM_NUMBER, .number = {type, .bits = bits}, .is_input = true});
}

outcome name_op(path *self, item *op, term_id name) {
    self->facts_learnt++;
    op->term = name;
    op->reason = why_no_meaning(self, name);
    const op_definition *definition = definition_of(self->job->context, name);
    if (op->reason || !definition)
        return HOLDS;
    op->definition = definition;
    part_range results = definition->roles[ROLE_RESULT];
    item *asked_by = op->asked_by ? resolve(op->asked_by) : NULL;
    uint32_t asked = asked_by ? results.first + path_choose(self, results.count) : 0;
    term_id types[PART_LIMIT + 1] = {0};
    if (asked_by)
        types[type_source(definition, asked)] = asked_by->number.type;
    choose_types(self, definition, types);
    op->now.operands = new_list(self, definition->roles[ROLE_OPERAND].count);
    op->list = new_list(self, results.count);
    if (!job_ok(self->job) ||
        (asked_by && (!results.count || types[asked] != asked_by->number.type)))
        return ENDS;
    for (uint32_t i = 0; i < part_range_end(results); i++) {
        if (!type_is_modelled(self->job->context, types[i]))
            return path_gap(
                self, path_words(self, "a type of '%s' is not modelled", path_name(self, name)));
        if (i < results.first)
            op->now.operands.items[i] = new_value(self, types[i], NULL);
        else
            op->list.items[i - results.first] =
                asked_by && i == asked ? asked_by : new_value(self, types[i], op);
    }
    for (uint32_t i = definition->roles[ROLE_ATTRIBUTE].first; i < definition->part_count; i++) {
        const op_part *part = &definition->parts[i];
        item *value = make_up_attribute(self, name, part, types[i]);
        op->now.attributes = with_attribute(self, op->now.attributes, part->name, value);
    }
    op->before = op->now;
    op_sample sample = sample_of(self, op);
    return job_ok(self->job) && sandbox_accepts(self->sandbox, &sample) ? add_op(self, op) : ENDS;
}

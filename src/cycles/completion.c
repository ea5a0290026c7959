#include "cycles/completion.h"

#include "cycles/example.h"
#include "ir/definition.h"

/* How many of a role's items each of its groups has. */
typedef struct {
    uint32_t sizes[PART_LIMIT];
} group_sizes;

static const op_definition *definition_for(const sketch *self, const cell *op) {
    return definition_of(self->job->context, op->term);
}

static cell_id list_for(const cell *op, part_role role) {
    return role == ROLE_OPERAND ? op->operands : role == ROLE_RESULT ? op->results : op->regions;
}

/* What a branch passes on must agree with its successors, which take nothing. */
static uint32_t usual_count(sketch *self, const op_definition *definition, part_role role) {
    if (!definition)
        return role == ROLE_REGION ? 0 : (1 + sketch_choose(self, 3)) % 3;
    part_range range = definition->roles[role];
    if (definition->has_implied_body && role == ROLE_OPERAND)
        return 3 - sketch_choose(self, 2); /* one or two inputs, and the destination */
    bool is_branch = definition->roles[ROLE_SUCCESSOR].count;
    uint32_t count = 0;
    for (const op_part *part = definition->parts + range.first;
         part < definition->parts + part_range_end(range); part++)
        count += part->arity == ARITY_ONE        ? 1
                 : part->arity == ARITY_OPTIONAL ? sketch_choose(self, 2)
                                                 : (!is_branch + sketch_choose(self, 3)) % 3;
    return count;
}

static void close_role(sketch *self, const cell *op, part_role role) {
    if (sketch_list(self, list_for(op, role)).is_open)
        sketch_close(self, list_for(op, role), usual_count(self, definition_for(self, op), role));
}

/* Each flexible group gets one item while they last, and the first variadic one gets the rest. */
static group_sizes share_out(const op_definition *definition, part_role role, uint32_t count) {
    part_range range = definition->roles[role];
    const op_part *parts = definition->parts + range.first;
    uint32_t singles = range.count - range.flexible_count;
    uint32_t spare = count > singles ? count - singles : 0;
    uint32_t rest = spare > range.flexible_count ? spare - range.flexible_count : 0;
    group_sizes groups = {{0}};
    for (uint32_t i = 0; i < range.count; i++) {
        groups.sizes[i] = parts[i].arity == ARITY_ONE || spare;
        spare -= parts[i].arity != ARITY_ONE && spare;
        groups.sizes[i] += parts[i].arity == ARITY_VARIADIC ? rest : 0;
        rest = parts[i].arity == ARITY_VARIADIC ? 0 : rest;
    }
    return groups;
}

/* The cells of a group of values, or of an attribute. */
static cell_list cells_of_part(sketch *self, cell_id op, const op_part *part) {
    const op_definition *definition = definition_for(self, sketch_at(self, op));
    cell_list group = {.count = 0};
    if (part->role == ROLE_ATTRIBUTE && part->arity == ARITY_ONE)
        group.items[group.count++] = sketch_attribute(self, op, part->name);
    if (part->role > ROLE_RESULT)
        return group;
    cell_list all = sketch_list(self, list_for(sketch_at(self, op), part->role));
    group_sizes groups = share_out(definition, part->role, all.count);
    uint32_t index = (uint32_t)(part - definition->parts) - definition->roles[part->role].first;
    uint32_t at = 0;
    for (uint32_t i = 0; i < index; i++)
        at += groups.sizes[i];
    while (group.count < groups.sizes[index] && at < all.count)
        group.items[group.count++] = all.items[at++];
    return group;
}

/* A type rule is only a default, so it gives way to what the match says. */
static void suggest_type(sketch *self, cell_id typed, cell_id type) {
    cell_id own = sketch_type_of(self, typed);
    if (!sketch_at(self, own)->is_fixed || !sketch_at(self, type)->is_fixed)
        sketch_unify(self, own, type);
}

static void apply_type_rule(sketch *self, cell_id op, const op_part *part) {
    const op_definition *definition = definition_for(self, sketch_at(self, op));
    cell_list group = cells_of_part(self, op, part), source = {.count = 0};
    if (part->type.kind == RULE_SAME)
        source = cells_of_part(self, op, &definition->parts[part->type.source]);
    for (uint32_t i = 0; i < group.count; i++)
        if (source.count)
            suggest_type(self, group.items[i],
                         sketch_type_of(self, source.items[i < source.count ? i : 0]));
        else if (part->type.kind == RULE_FIXED && !sketch_choose(self, 2))
            suggest_type(self, group.items[i],
                         sketch_add_term(self, PDLVM_KIND_TYPE, part->type.fixed));
}

static void add_segment_sizes(sketch *self, cell_id op, part_role role) {
    const op_definition *definition = definition_for(self, sketch_at(self, op));
    term_id name = definition_segments_name(self->job->context, definition, role);
    if (!name)
        return;
    group_sizes groups =
        share_out(definition, role, sketch_list(self, list_for(sketch_at(self, op), role)).count);
    cell *sizes = sketch_at(self, sketch_attribute(self, op, name));
    if (!sizes->is_fixed)
        sizes->term =
            attr_i32_array(self->job, (id_span){groups.sizes, definition->roles[role].count});
    sizes->is_fixed = true;
}

/* Most dialects have one `yield` or `return` for their regions. Gives 0 if this has none. */
static term_id usual_terminator(job *job, term_id op) {
    static const char *const words[] = {"yield", "return"};
    const char *holder = name_text(job->context, op);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char name[100];
        snprintf(name, sizeof name, "%.*s.%s", (int)strcspn(holder, "."), holder, words[i]);
        if (op_has_trait(job->context, name_find(job->context, name), TRAIT_TERMINATOR))
            return name_find(job->context, name);
    }
    return 0;
}

/* The terminator gives values of the op's result types. */
static void complete_region(sketch *self, cell_id op, cell_id region, const op_part *part) {
    const op_definition *definition = definition_for(self, sketch_at(self, op));
    cell_list results = sketch_list(self, sketch_at(self, op)->results);
    sketch_at(self, region)->is_absent = part->body && !sketch_at(self, region)->terminator;
    if (sketch_at(self, region)->is_absent)
        return;
    uint32_t own_arguments = 0;
    for (uint32_t i = 0; i < definition->forwarding_count; i++)
        if (definition->forwardings[i].part == part->name)
            own_arguments = definition->forwardings[i].kept_count;
    sketch_close(self, sketch_at(self, region)->results,
                 own_arguments ? own_arguments + results.count : sketch_choose(self, 3));
    term_id name =
        part->terminator ? part->terminator : usual_terminator(self->job, definition->name);
    if (sketch_at(self, region)->terminator || !name)
        return;
    cell_id terminator = sketch_at(self, region)->terminator = sketch_add(self, PDLVM_KIND_OP);
    cell *added = sketch_at(self, terminator);
    added->term = name;
    added->owner = region;
    sketch_close(self, added->operands, results.count);
    for (uint32_t i = 0; i < results.count; i++)
        suggest_type(self, sketch_item(self, added->operands, i),
                     sketch_type_of(self, results.items[i]));
}

static void apply_definition(sketch *self, cell_id op, const op_definition *definition) {
    cell_list regions = sketch_list(self, sketch_at(self, op)->regions);
    for (uint32_t i = 0, region = 0; i < definition->part_count; i++) {
        const op_part *part = &definition->parts[i];
        if (part->role <= ROLE_RESULT)
            apply_type_rule(self, op, part);
        else if (part->role == ROLE_REGION && region < regions.count)
            complete_region(self, op, regions.items[region++], part);
        else if (part->role == ROLE_ATTRIBUTE && part->arity == ARITY_ONE && !part->default_value)
            sketch_attribute(self, op, part->name);
    }
    add_segment_sizes(self, op, ROLE_OPERAND);
    add_segment_sizes(self, op, ROLE_RESULT);
}

/* The function around the example stands for one that a match asks for. */
static void name_op(sketch *self, cell *op) {
    if (!op->term)
        op->term = op->names.count ? op->names.items[sketch_choose(self, op->names.count)]
                                   : op_name_of(self->job, "some.op");
    op->is_absent = strcmp(name_text(self->job->context, op->term), EXAMPLE_FUNCTION) == 0;
}

/* Results come first, as an op's operands may be the results of another. */
bool sketch_complete(sketch *self) {
    sketch_propagate(self);
    for (cell_id id = 1, end; id < self->cells.count && !self->is_void; id = end) {
        end = self->cells.count;
        cell *op;
        for (cell_id each = id; each < end; each++)
            if ((op = sketch_own(self, each, PDLVM_KIND_OP))) {
                name_op(self, op);
                close_role(self, op, ROLE_RESULT);
            }
        sketch_propagate(self);
        for (cell_id each = id; each < end; each++)
            if ((op = sketch_own(self, each, PDLVM_KIND_OP))) {
                close_role(self, op, ROLE_OPERAND);
                close_role(self, op, ROLE_REGION);
                if (definition_for(self, op))
                    apply_definition(self, each, definition_for(self, op));
            }
        sketch_propagate(self);
    }
    for (cell_id id = 1; id < self->cells.count && self->variant > 1; id++)
        if (sketch_own(self, id, PDLVM_KIND_VALUE))
            sketch_at(self, id)->is_kept |= sketch_choose(self, 3) == 1;
    return !self->is_void && job_ok(self->job);
}

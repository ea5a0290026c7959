#include "ir/definition.h"

#include "ir/handle.h"
#include "ir/location.h"
#include "ir/mirror.h"

const char *role_noun(part_role role) {
    static const char *const nouns[] = {"operand", "result", "region", "successor", "attribute"};
    return nouns[role];
}

static const op_part *find_part_from(const op_definition *definition, uint32_t first,
                                     term_id name) {
    for (uint32_t i = first; i < definition->part_count; i++)
        if (definition->parts[i].name == name)
            return &definition->parts[i];
    return NULL;
}

const op_part *definition_find_part(const op_definition *definition, term_id name) {
    return find_part_from(definition, 0, name);
}

const op_part *definition_find_attribute(const op_definition *definition, term_id name) {
    return find_part_from(definition, definition->roles[ROLE_ATTRIBUTE].first, name);
}

/* ODS leaves some groups without a name, and the importer's start with `_`. */
static bool are_like_groups(const pdlvm_context *context, const op_part *one,
                            const op_part *other) {
    return one->role == other->role && one->arity == other->arity &&
           (one->name == other->name || *name_text(context, other->name) == '_');
}

/* Whether the ops that fit the second definition also fit the first. */
static bool can_stand_for(const pdlvm_context *context, const op_definition *one,
                          const op_definition *other) {
    uint32_t groups = one->roles[ROLE_ATTRIBUTE].first;
    if (groups != other->roles[ROLE_ATTRIBUTE].first)
        return false;
    for (uint32_t i = 0; i < one->part_count; i++) {
        const op_part *part = &one->parts[i];
        if (i < groups ? !are_like_groups(context, part, &other->parts[i])
                       : part->arity == ARITY_ONE && !definition_is_inherent(other, part->name))
            return false;
    }
    return true;
}

bool definition_is_fixed(const pdlvm_context *context, term_id name) {
    const char *text = name_text(context, name);
    return definition_of(context, name) &&
           (name == context->names.module || strncmp(text, "pdl.", strlen("pdl.")) == 0 ||
            strncmp(text, "pdl_interp.", strlen("pdl_interp.")) == 0);
}

static void install(pdlvm_context *context, op_definition *added) {
    const op_definition *earlier = definition_of(context, added->name);
    if (added->is_default && earlier &&
        (definition_is_fixed(context, added->name) || can_stand_for(context, earlier, added)))
        return;
    added->traits |= earlier ? host_traits_wanted(added, earlier->traits) : 0;
    added->position = earlier ? earlier->position : context->definitions.count++;
    context->definitions.items[added->position] = added;
    /* No IR can hold an op whose shipped dialect is only now being loaded. */
    if (added != earlier && added->origin == ORIGIN_USER)
        context->definitions_version++;
    interner_get(&context->terms, added->name)->attachment = added;
    context->may_be_defined[added->name % COUNT_OF(context->may_be_defined)] = true;
}

bool definitions_install(job *job, op_definition *const *definitions, uint32_t count) {
    pdlvm_context *context = job->context;
    pthread_mutex_lock(&context->shipped.lock);
    bool has_room = VEC_RESERVE(job, &context->definitions, count);
    for (uint32_t i = 0; has_room && i < count; i++)
        install(context, definitions[i]);
    pthread_mutex_unlock(&context->shipped.lock);
    return has_room;
}

/* Takes the entry of that name out of the list, and gives its value or 0. */
static term_id take_entry(attr_entry *entries, uint32_t *count, term_id name) {
    for (uint32_t i = 0; i < *count; i++) {
        attr_entry entry = entries[i];
        if (entry.name == name) {
            entries[i] = entries[--*count];
            entries[*count] = entry;
            return entry.value;
        }
    }
    return 0;
}

bool op_divide_attributes(job *job, term_id name, attr_entry *entries, uint32_t count,
                          term_id *properties, term_id *attributes) {
    const op_definition *definition = definition_of(job->context, name);
    part_range range = definition ? definition->roles[ROLE_ATTRIBUTE] : (part_range){0};
    attr_entry inherent[PART_LIMIT];
    uint32_t inherent_count = 0;
    for (uint32_t i = range.first; i < part_range_end(range); i++) {
        const op_part *part = &definition->parts[i];
        term_id held = part_held_value(part, take_entry(entries, &count, part->name));
        if (held)
            inherent[inherent_count++] = (attr_entry){part->name, held};
    }
    *properties = inherent_count ? attr_dictionary(job, inherent, inherent_count) : 0;
    *attributes = count ? attr_dictionary(job, entries, count) : 0;
    return job_ok(job);
}

bool is_named_as_constant(const char *op_name) {
    const char *last_word = strrchr(op_name, '.');
    return last_word && (strcmp(last_word, ".constant") == 0 || strcmp(last_word, ".const") == 0);
}

term_id op_constant_value(const pdlvm_ir *ir, const ir_node *op) {
    const pdlvm_context *context = ir->context;
    if (!op->name || op->operand_count || op->result_count != 1)
        return 0;
    const op_definition *definition = definition_of(context, op->name);
    if (definition && UNLIKELY(definition->traits & TRAIT_HOST_CONSTANT))
        return ir->host.constant ? ir->host.constant(op_handle(op), ir->host.user).id : 0;
    if (definition)
        return definition->constant_attribute
                   ? op_attribute(context, op, definition->constant_attribute)
                   : 0;
    return is_named_as_constant(name_text(context, op->name))
               ? op_attribute(context, op, context->names.value)
               : 0;
}

term_id definition_evident_segments(job *job, const op_definition *definition, part_role role,
                                    uint32_t count) {
    part_range range = definition->roles[role];
    const op_part *groups = definition->parts + range.first;
    uint32_t single_count = range.count - range.flexible_count;
    if (count < single_count)
        return 0;
    uint32_t spare = count - single_count;
    /* An implied body computes one value, for the one destination that comes last. */
    if (definition->has_implied_body && role == ROLE_OPERAND && range.count == 2 && !single_count &&
        count)
        return attr_i32_array(job, WORDS(count - 1, 1));
    bool fills_every_group = spare == range.flexible_count;
    for (uint32_t i = 0; i < range.count; i++)
        fills_every_group &= groups[i].arity != ARITY_VARIADIC;
    if (spare && range.flexible_count != 1 && !fills_every_group)
        return 0;
    uint32_t sizes[PART_LIMIT];
    for (uint32_t i = 0; i < range.count; i++)
        sizes[i] = groups[i].arity == ARITY_ONE || fills_every_group ? 1 : spare;
    return attr_i32_array(job, (id_span){sizes, range.count});
}

static id_span segment_sizes(const pdlvm_context *context, term_id properties, term_id name) {
    return attr_i32_array_values(context, attr_dictionary_get(context, properties, name));
}

id_span definition_group(const pdlvm_context *context, const op_definition *definition,
                         const op_part *part, id_span all, term_id properties) {
    part_range range = definition->roles[part->role];
    uint32_t index = (uint32_t)(part - definition->parts) - range.first;
    term_id segments = definition_segments_name(context, definition, part->role);
    uint64_t start = 0;
    uint32_t count = 0;
    if (segments) {
        id_span sizes = segment_sizes(context, properties, segments);
        for (uint32_t i = 0; i < index; i++)
            start += id_span_at(sizes, i);
        count = id_span_at(sizes, index);
    } else {
        /* Flexible groups share equally what the single ones leave. */
        uint32_t single_count = range.count - range.flexible_count;
        uint32_t share = range.flexible_count && all.count > single_count
                             ? (all.count - single_count) / range.flexible_count
                             : 0;
        start = index - part->flexible_before + (uint64_t)part->flexible_before * share;
        count = part->arity == ARITY_ONE ? 1 : share;
    }
    return count && start + count <= all.count ? (id_span){all.items + start, count} : (id_span){0};
}

static ALWAYS_INLINE id_span all_of_role(const pdlvm_ir *ir, const ir_node *op, part_role role) {
    switch (role) {
    case ROLE_OPERAND:
        return ir_operands(ir, op);
    case ROLE_RESULT:
        return ir_results(ir, op);
    case ROLE_REGION:
        return ir_regions(ir, op);
    default:
        return ir_successors(ir, op);
    }
}

id_span op_group(const pdlvm_ir *ir, const ir_node *op, const op_definition *definition,
                 const op_part *part) {
    return definition_group(ir->context, definition, part, all_of_role(ir, op, part->role),
                            op->properties);
}

id_span op_operand_group(const pdlvm_ir *ir, const ir_node *op, uint32_t group) {
    const pdlvm_context *context = ir->context;
    const op_definition *definition = definition_of(context, op->name);
    id_span all = ir_operands(ir, op);
    if (definition->roles[ROLE_OPERAND].count == 1)
        return all;
    if (!(definition->traits & TRAIT_OPERAND_SEGMENTS))
        return definition_group(context, definition, &definition->parts[group], all, 0);
    /* As the op fits, its sizes need no checks. */
    term_id segments =
        attr_dictionary_get(context, op->properties, context->names.operand_segment_sizes);
    const uint32_t *sizes = term_data(term_get(context, segments));
    for (uint32_t i = 0; i < group; i++)
        all.items += sizes[i];
    return (id_span){all.items, sizes[group]};
}

typedef struct {
    job *job;
    const pdlvm_ir *ir;
    const ir_node *op;
    const op_definition *definition;
} fitting;

#define MISFIT(fit, format, ...)                                                    \
    OP_FAIL((fit)->job, PDLVM_ERR_INVALID_IR, (fit)->ir, (fit)->op, "'%s' " format, \
            ir_op_name((fit)->ir, (fit)->op), __VA_ARGS__)

static NOINLINE bool fits_segments(const fitting *fit, part_role role, term_id name,
                                   uint32_t count) {
    const pdlvm_context *context = fit->ir->context;
    part_range range = fit->definition->roles[role];
    id_span sizes = segment_sizes(context, fit->op->properties, name);
    if (!sizes.items || sizes.count != range.count)
        return MISFIT(fit, "needs '%s' to be an array<i32> of %u size%s", name_text(context, name),
                      range.count, PLURAL(range.count));
    int64_t total = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const op_part *part = &fit->definition->parts[range.first + i];
        int32_t size = (int32_t)sizes.items[i];
        if (size < (part->arity == ARITY_ONE) || (size > 1 && part->arity != ARITY_VARIADIC))
            return MISFIT(fit, "cannot have %d %ss in its group '%s'", size, role_noun(role),
                          name_text(context, part->name));
        total += size;
    }
    return total == count ||
           MISFIT(fit, "has %u %s%s, but '%s' adds up to %lld", count, role_noun(role),
                  PLURAL(count), name_text(context, name), (long long)total);
}

static NOINLINE bool fits_flexible_count(const fitting *fit, part_role role, uint32_t count) {
    part_range range = fit->definition->roles[role];
    uint32_t least = range.count - range.flexible_count;
    if (count < least || !range.flexible_count)
        return MISFIT(fit, "needs %s%u %s%s, but has %u", range.flexible_count ? "at least " : "",
                      least, role_noun(role), PLURAL(least), count);
    for (uint32_t i = range.first; count > range.count && i < part_range_end(range); i++)
        if (fit->definition->parts[i].arity == ARITY_OPTIONAL)
            return MISFIT(fit, "takes at most %u %s%s, but has %u", range.count, role_noun(role),
                          PLURAL(range.count), count);
    return (count - least) % range.flexible_count == 0 ||
           MISFIT(fit, "has %u %s%s, which its %u variadic groups cannot share equally", count,
                  role_noun(role), PLURAL(count), range.flexible_count);
}

static ALWAYS_INLINE bool fits_count(const fitting *fit, part_role role) {
    uint32_t count = all_of_role(fit->ir, fit->op, role).count;
    term_id segments = definition_segments_name(fit->ir->context, fit->definition, role);
    if (segments)
        return fits_segments(fit, role, segments, count);
    part_range range = fit->definition->roles[role];
    return LIKELY(count == range.count - range.flexible_count) ||
           fits_flexible_count(fit, role, count);
}

static bool fits_part(const fitting *fit, const op_part *part) {
    const pdlvm_context *context = fit->ir->context;
    if (part->role == ROLE_ATTRIBUTE && part->arity == ARITY_ONE)
        return op_attribute(context, fit->op, part->name) ||
               MISFIT(fit, "needs the attribute '%s'", name_text(context, part->name));
    if (!part->is_single_block)
        return true;
    id_span regions = op_group(fit->ir, fit->op, fit->definition, part);
    for (uint32_t i = 0; i < regions.count; i++) {
        const ir_node *region = ir_get(fit->ir, regions.items[i]);
        if (!region->first_child || region->first_child != region->last_child)
            return MISFIT(fit, "needs exactly one block in its region '%s'",
                          name_text(context, part->name));
    }
    return true;
}

bool op_fits_definition(job *job, const pdlvm_ir *ir, const ir_node *op,
                        const op_definition *definition) {
    const fitting fit = {job, ir, op, definition};
    if (!fits_count(&fit, ROLE_OPERAND) || !fits_count(&fit, ROLE_RESULT) ||
        !fits_count(&fit, ROLE_REGION) || !fits_count(&fit, ROLE_SUCCESSOR))
        return false;
    for (uint32_t i = definition->roles[ROLE_REGION].first; i < definition->part_count; i++)
        if (!fits_part(&fit, &definition->parts[i]))
            return false;
    return true;
}

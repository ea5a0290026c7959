/* The `forwards` statement. */
#include "dialects/dialect_reader.h"

/* The list may be shared with a shape, so it grows as a copy. */
bool add_forwardings(dialect_reader *reader, op_body *body, const forwarding *added, uint32_t count,
                     const char *at) {
    if (!count)
        return true;
    uint32_t total = body->forwarding_count + count;
    if (total > PART_LIMIT)
        return SCAN_FAIL(reader->in, at, "an op forwards each of its parts at most once");
    forwarding *all = pool_alloc(reader->job, reader->storage, total * sizeof *all);
    for (uint32_t i = 0; all && i < total; i++)
        all[i] = i < body->forwarding_count ? body->forwardings[i] : *added++;
    body->forwardings = all;
    body->forwarding_count = all ? total : 0;
    body->forwardings_at = at;
    return all != NULL;
}

static term_id read_clause(scanner *in, const char *word) {
    return job_ok(in->job) && scan_take_text(in, word) ? read_part_name(in) : 0;
}

bool read_forwarding(dialect_reader *reader, op_body *body) {
    scanner *in = reader->in;
    const char *at = in->at;
    forwarding said = {.part = read_part_name(in)};
    said.successor = read_clause(in, "to");
    said.sizes = said.successor ? read_clause(in, "by") : 0;
    said.lists[0] = read_clause(in, "with");
    said.lists[1] = said.lists[0] ? read_clause(in, "and") : 0;
    uint64_t kept_count = 0;
    if (job_ok(in->job) && scan_take_text(in, "after"))
        scan_expect_number(in, UINT32_MAX, &kept_count);
    said.kept_count = (uint32_t)kept_count;
    return job_ok(in->job) && add_forwardings(reader, body, &said, 1, at);
}

static bool has_role(const op_definition *definition, term_id name, part_role role) {
    const op_part *part = name ? definition_find_part(definition, name) : NULL;
    return !name || (part && part->role == role);
}

static const char *fault_of(const op_definition *definition, const forwarding *said) {
    const op_part *part = definition_find_part(definition, said->part);
    if (!part || part->role == ROLE_SUCCESSOR)
        return "it is no operand, result, region or attribute";
    for (const forwarding *earlier = definition->forwardings; earlier < said; earlier++)
        if (earlier->part == said->part)
            return "it is forwarded already";
    if (said->successor && (part->role != ROLE_OPERAND || part->arity != ARITY_VARIADIC ||
                            !has_role(definition, said->successor, ROLE_SUCCESSOR)))
        return "'to' leads from variadic operands to a successor";
    if (said->successor && !said->sizes &&
        definition_find_part(definition, said->successor)->arity != ARITY_ONE)
        return "for several successors, 'by' must name the attribute that has their sizes";
    if (!has_role(definition, said->sizes, ROLE_ATTRIBUTE) ||
        !has_role(definition, said->lists[0], ROLE_ATTRIBUTE) ||
        !has_role(definition, said->lists[1], ROLE_ATTRIBUTE))
        return "'by', 'with' and 'and' name attributes of the op";
    if (said->kept_count && part->role != ROLE_REGION)
        return "'after' is for a region";
    bool shares_size = part->role <= ROLE_RESULT && part->arity == ARITY_VARIADIC &&
                       definition->roles[part->role].flexible_count > 1 &&
                       !(definition->traits & (part->role == ROLE_OPERAND ? TRAIT_OPERAND_SEGMENTS
                                                                          : TRAIT_RESULT_SEGMENTS));
    return shares_size ? "its size is tied to that of another group" : NULL;
}

bool check_forwardings(dialect_reader *reader, const op_definition *definition, const char *at) {
    const pdlvm_context *context = reader->job->context;
    for (uint32_t i = 0; i < definition->forwarding_count; i++) {
        const char *fault = fault_of(definition, &definition->forwardings[i]);
        if (fault)
            return SCAN_FAIL(reader->in, at, "'%s' cannot forward '%s': %s",
                             name_text(context, definition->name),
                             name_text(context, definition->forwardings[i].part), fault);
    }
    return true;
}

/* The attributes written `loc(...)`. */
#include "ir/attribute.h"

term_id attr_location(job *job, location_facts facts, id_span children) {
    return attr_intern(job, PDLVM_ATTR_LOCATION, children, &facts, sizeof facts);
}

term_id attr_unknown_location(job *job) {
    return attr_location(job, (location_facts){.form = LOCATION_UNKNOWN}, (id_span){0});
}

term_id attr_file_location(job *job, term_id file_name, uint32_t line, uint32_t column) {
    location_facts facts = {LOCATION_FILE, line, column, line, column};
    return file_name ? attr_location(job, facts, (id_span){&file_name, 1}) : 0;
}

static uint32_t form_of(const term *location) {
    return location->kind ? ((const location_facts *)term_data(location))->form : LOCATION_UNKNOWN;
}

typedef struct {
    id_vec children; /* the metadata, then the parts */
    id_map seen;
} fusion;

static bool add_parts(job *job, fusion *fused, id_span parts) {
    for (uint32_t i = 0; i < parts.count && job_ok(job); i++) {
        term_id part = parts.items[i];
        const term *found = attr_term(job->context, part, PDLVM_ATTR_LOCATION);
        if (form_of(found) == LOCATION_UNKNOWN || map_get(&fused->seen, part) ||
            !map_put(job, &fused->seen, part, true))
            continue;
        if (form_of(found) == LOCATION_FUSED && found->children[0] == fused->children.items[0])
            add_parts(job, fused, (id_span){found->children + 1, found->child_count - 1});
        else
            (void)VEC_PUSH(job, &fused->children, part);
    }
    return job_ok(job);
}

static term_id fuse(job *job, fusion *fused, term_id metadata, id_span parts) {
    id_vec *children = &fused->children;
    if (!VEC_PUSH(job, children, metadata) || !add_parts(job, fused, parts))
        return 0;
    if (children->count == 1) {
        term_id unknown = attr_unknown_location(job);
        if (!unknown || !VEC_PUSH(job, children, unknown))
            return 0;
    }
    if (children->count == 2 && !metadata)
        return children->items[1];
    return attr_location(job, (location_facts){.form = LOCATION_FUSED}, VEC_SPAN(children));
}

term_id attr_fused_location_with(job *job, term_id metadata, id_span parts) {
    fusion fused = {0};
    term_id location = fuse(job, &fused, metadata, parts);
    VEC_FREE(job, &fused.children);
    map_free(job, &fused.seen);
    return location;
}

term_id attr_fused_location(job *job, id_span parts) {
    return attr_fused_location_with(job, 0, parts);
}

pdlvm_place attr_location_place(const pdlvm_context *context, term_id location) {
    const term *found = attr_term(context, location, PDLVM_ATTR_LOCATION);
    if (form_of(found) == LOCATION_FILE) {
        const location_facts *facts = term_data(found);
        return (pdlvm_place){.file = name_text(context, found->children[0]),
                             .line = facts->line,
                             .column = facts->column};
    }
    pdlvm_place place = NOWHERE;
    for (uint32_t i = form_of(found) == LOCATION_FUSED; i < found->child_count && !place.file; i++)
        place = attr_location_place(context, found->children[i]);
    return place;
}

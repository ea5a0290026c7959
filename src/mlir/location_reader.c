/* Reads `loc(...)`. */
#include "mlir/term_reading.h"

static term_id read_inner_location(term_reader *reader);

static bool read_position(scanner *in, uint32_t *position) {
    uint64_t number;
    if (!scan_expect_number(in, UINT32_MAX, &number))
        return false;
    *position = (uint32_t)number;
    return true;
}

/* What follows `"file":`, which is `1`, `1:2`, `1:2 to :3` or `1:2 to 3:4`. */
static term_id read_file_range(scanner *in, term_id file) {
    location_facts facts = {.form = LOCATION_FILE};
    if (!read_position(in, &facts.line) ||
        (scan_take(in, ':') && !read_position(in, &facts.column)))
        return 0;
    facts.end_line = facts.line;
    facts.end_column = facts.column;
    if (scan_take_text(in, "to") && !((*in->at == ':' || read_position(in, &facts.end_line)) &&
                                      scan_expect(in, ':') && read_position(in, &facts.end_column)))
        return 0;
    return attr_location(in->job, facts, (id_span){&file, 1});
}

static term_id pair_of(job *job, uint32_t form, term_id first, term_id second) {
    id_span children = {(term_id[]){first, second}, 2};
    return second ? attr_location(job, (location_facts){.form = form}, children) : 0;
}

/* A location and the `)` after it. */
static term_id read_enclosed(term_reader *reader) {
    term_id location = read_inner_location(reader);
    return location && scan_expect(&reader->in, ')') ? location : 0;
}

static term_id read_file_or_name(term_reader *reader) {
    scanner *in = &reader->in;
    term_id name = scan_expect_name(in, "a string");
    if (!name)
        return 0;
    if (scan_take(in, ':'))
        return read_file_range(in, name);
    term_id child = scan_take(in, '(') ? read_enclosed(reader) : attr_unknown_location(in->job);
    return pair_of(in->job, LOCATION_NAMED, name, child);
}

static term_id read_callsite(term_reader *reader) {
    scanner *in = &reader->in;
    term_id callee = scan_expect(in, '(') ? read_inner_location(reader) : 0;
    if (!callee || !scan_expect_text(in, "at"))
        return 0;
    return pair_of(in->job, LOCATION_CALLSITE, callee, read_enclosed(reader));
}

static term_id read_fused(term_reader *reader) {
    scanner *in = &reader->in;
    term_id metadata = 0;
    if (scan_take(in, '<')) {
        metadata = read_attribute(reader);
        if (!metadata || !scan_expect(in, '>'))
            return 0;
    }
    uint32_t first = reader->ids.count;
    if (!scan_expect(in, '[') || !push_list(reader, read_inner_location, ']'))
        return 0;
    return attr_fused_location_with(in->job, metadata, pop_ids(reader, first));
}

term_id resolve_location_alias(term_reader *reader, slice alias) {
    scanner *in = &reader->in;
    term_id location = find_alias(reader, alias).value;
    if (attr_kind(in->job->context, location) == PDLVM_ATTR_LOCATION)
        return location;
    return SCAN_FAIL(in, alias.data, "the alias '%.*s' is not %s", SLICE_ARGS(alias),
                     location ? "a location" : "defined");
}

static term_id read_any_location(term_reader *reader) {
    scanner *in = &reader->in;
    if (*in->at == '"')
        return read_file_or_name(reader);
    if (scan_take_text(in, "unknown"))
        return attr_unknown_location(in->job);
    if (scan_take_text(in, "callsite"))
        return read_callsite(reader);
    if (scan_take_text(in, "fused"))
        return read_fused(reader);
    slice alias = peek_sigil_name(in->at);
    if (*in->at != '#' || !names_alias(alias))
        return SCAN_EXPECTED(in, "a location");
    scan_resume(in, alias.data + alias.size);
    return resolve_location_alias(reader, alias);
}

static term_id read_inner_location(term_reader *reader) {
    return enter_level(reader) ? leave_level(reader, read_any_location(reader)) : 0;
}

term_id read_location_attribute(term_reader *reader) {
    return scan_expect(&reader->in, '(') ? read_enclosed(reader) : 0;
}

bool read_trailing_location(term_reader *reader, term_id *location, slice *later_alias) {
    scanner *in = &reader->in;
    *location = 0;
    *later_alias = (slice){0};
    if (!scan_expect_text(in, "loc") || !scan_expect(in, '('))
        return false;
    slice alias = peek_sigil_name(in->at);
    if (*in->at == '#' && names_alias(alias) && !find_alias(reader, alias).value) {
        *later_alias = alias;
        scan_resume(in, alias.data + alias.size);
        return scan_expect(in, ')') && job_ok(in->job);
    }
    *location = read_enclosed(reader);
    return *location;
}

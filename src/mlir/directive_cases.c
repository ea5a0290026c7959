/* The directives for the cases of switches, and for the lines that they take. */
#include "ir/elements.h"
#include "ir/scalar.h"
#include "mlir/directive.h"
#include "mlir/term_writing.h"

/* `newline` */

bool read_nothing(op_reader *reader, op_state *state, const format_step *step) {
    (void)reader, (void)state, (void)step;
    return true;
}

static void write_line_break(op_view *view, const format_step *step) {
    (void)step;
    write_newline(view->printer);
}

const directive newline_directive = {
    .name = "newline",
    .spaces_itself = true,
    .read = read_nothing,
    .write = write_line_break,
};

/* `space`: one that nothing need follow. */

static void write_space(op_view *view, const format_step *step) {
    (void)step;
    text_add_char(&view->printer->out, ' ');
}

const directive space_directive = {
    .name = "space",
    .spaces_itself = true,
    .read = read_nothing,
    .write = write_space,
};

/* `case-regions($regions, $values)`: a line `case 1 {...}` for each element of an array<i64>. */

static bool read_case_regions(op_reader *reader, op_state *state, const format_step *step) {
    text values = {.job = reader->job}; /* not the reader's scratch, which the regions use */
    uint32_t first = state->nodes.count;
    while (scan_take_text(reader->in, "case") &&
           append_number(reader, read_typed_number(reader, i64_type(reader->job)), &values) &&
           read_region_of_step(reader, state, step))
        continue;
    state_of_part(state, step, 0)->items = range_between(first, state->nodes.count);
    state_of_part(state, step, 1)->attribute = i64_array(reader, &values);
    return text_finish(&values);
}

static bool case_regions_fit(op_view *view, const format_step *step) {
    const pdlvm_context *context = view->printer->context;
    term_id values = view_attribute(view, step, 1);
    return is_array_of(context, values, i64_type(view->printer->job)) &&
           attr_element_count(context, values) == view_group(view, step, 0).count;
}

static void write_case_label(op_view *view, const format_step *step) {
    op_printer *printer = view->printer;
    write_newline(printer);
    text_add(&printer->out, "case ");
    write_int64(&printer->out, i64_array_element(printer->context, view_attribute(view, step, 1),
                                                 view->regions_done));
    text_add_char(&printer->out, ' ');
}

const directive case_regions_directive = {
    .name = "case-regions",
    .parameters = {VARIADIC(ROLE_REGION), SHOWN_ATTRIBUTE},
    .holds_regions = true,
    .read = read_case_regions,
    .fits = case_regions_fit,
    .write = write_case_label,
};

/* `case-successors($blocks, $operands, $sizes, $values, $flag)`: `, 1: ^a(%x : i8)` for each case.
 * The values are a vector of the flag's type, and the sizes share out the operands.
 * `case-table` has commas only between the cases, and prints their values as signed. */

enum { CASE_BLOCKS, CASE_OPERANDS, CASE_SIZES, CASE_VALUES, CASE_FLAG };

static term_id vector_of(job *job, int64_t count, term_id element) {
    return type_shaped(
        job,
        &(shaped_type){.kind = PDLVM_TYPE_VECTOR, .element = element, .rank = 1, .dims = &count});
}

bool read_operands_with_types(op_reader *reader, op_state *state) {
    scanner *in = reader->in;
    if (!scan_expect(in, '('))
        return false;
    if (scan_take(in, ')'))
        return true;
    uint32_t first = state->uses.count;
    if (!read_uses(reader, state))
        return false;
    for (uint32_t i = first; i < state->uses.count; i++)
        if (!scan_expect(in, i == first ? ':' : ',') || !add_type(reader, state))
            return false;
    return scan_expect(in, ')');
}

void write_operands_with_types(op_printer *printer, id_span operands) {
    text_add_char(&printer->out, '(');
    write_values(printer, operands);
    text_add(&printer->out, operands.count ? " : " : "");
    write_value_types(printer, operands);
    text_add_char(&printer->out, ')');
}

bool are_group_sizes(const pdlvm_context *context, term_id sizes, uint32_t group_count,
                     uint32_t total) {
    id_span each = attr_i32_array_values(context, sizes);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < each.count; i++)
        sum += each.items[i];
    return each.items && each.count == group_count && sum == total;
}

/* `^block`, or `^block(%x, %y : i8, i1)`. The number of operands goes to the reader's first list.
 */
static bool read_destination(op_reader *reader, op_state *state) {
    uint32_t first = state->uses.count;
    ir_id block = scope_read_successor(&reader->names);
    return block && VEC_PUSH(reader->job, &state->nodes, block) &&
           (*reader->in->at != '(' || read_operands_with_types(reader, state)) &&
           VEC_PUSH(reader->job, &reader->ids[0], state->uses.count - first);
}

/* Gives the step's parts the destinations that have been read. */
static bool set_destinations(op_reader *reader, op_state *state, const format_step *step,
                             uint32_t first_use, const char *at) {
    id_span sizes = VEC_SPAN(&reader->ids[0]);
    state_of_part(state, step, CASE_BLOCKS)->items =
        range_between(state->nodes.count - sizes.count, state->nodes.count);
    set_typed_operands(state, state_of_part(state, step, CASE_OPERANDS), first_use, at);
    state_of_part(state, step, CASE_SIZES)->attribute = attr_i32_array(reader->job, sizes);
    return job_ok(reader->job);
}

static bool is_case_table(const format_step *step) {
    return step->directive == &case_table_directive;
}

static bool read_case_successors(op_reader *reader, op_state *state, const format_step *step) {
    job *job = reader->job;
    scanner *in = reader->in;
    const char *at = in->at;
    group_types flag_types = types_of_part(reader, state, step->parts[CASE_FLAG]);
    term_id flag = group_types_cover(flag_types, 1) ? group_type_at(flag_types, 0) : 0;
    scalar_type scalar = type_as_scalar(job->context, flag);
    if (!scalar_is_integer(&scalar))
        return SCAN_FAIL(in, state->at, "'%s' needs a flag of an integer type",
                         name_text(job->context, state->name));
    term_id signless = type_integer(job, scalar.width, PDLVM_SIGNLESS);
    uint32_t first_use = state->uses.count;
    text *values = &reader->spelling;
    id_vec *sizes = &reader->ids[0];
    values->size = sizes->count = 0;
    for (bool is_next = is_case_table(step) ? *in->at != ']' : scan_take(in, ','); is_next;
         is_next = scan_take(in, ','))
        if (!append_number(reader, read_typed_number(reader, signless), values) ||
            !scan_expect(in, ':') || !read_destination(reader, state))
            return false;
    if (!set_destinations(reader, state, step, first_use, at))
        return false;
    term_id type = sizes->count ? vector_of(job, sizes->count, flag) : 0;
    if (type)
        state_of_part(state, step, CASE_VALUES)->attribute =
            attr_dense_elements(job, type, values->data, values->size);
    return job_ok(job);
}

static id_span case_sizes(const op_view *view, const format_step *step) {
    return attr_i32_array_values(view->printer->context, view_attribute(view, step, CASE_SIZES));
}

static bool destinations_fit(op_view *view, const format_step *step) {
    return are_group_sizes(view->printer->context, view_attribute(view, step, CASE_SIZES),
                           view_group(view, step, CASE_BLOCKS).count,
                           view_group(view, step, CASE_OPERANDS).count);
}

static bool case_successors_fit(op_view *view, const format_step *step) {
    const op_printer *printer = view->printer;
    term_id flag = ir_get(printer->ir, view_group(view, step, CASE_FLAG).items[0])->type;
    scalar_type scalar = type_as_scalar(printer->context, flag);
    id_span sizes = case_sizes(view, step);
    if (!scalar_is_integer(&scalar) || !destinations_fit(view, step))
        return false;
    term_id values = view_attribute(view, step, CASE_VALUES);
    if (!sizes.count)
        return !values;
    return attr_kind(printer->context, values) == PDLVM_ATTR_DENSE_ELEMENTS &&
           attr_type(printer->context, values) == vector_of(printer->job, sizes.count, flag);
}

/* MLIR writes the bits as unsigned, but reads no more than an int64_t holds. */
static void write_case_value(text *out, const dense_view *values, uint32_t index, bool is_signed) {
    scalar_type scalar = values->layout.scalar;
    scalar.signedness = scalar.width < 64 && !is_signed ? PDLVM_UNSIGNED : PDLVM_SIGNED;
    write_scalar(out, &scalar, dense_element(values, index));
}

/* `*operands` are those of the destination before it, and become its own. */
static void write_destination(op_view *view, const format_step *step, uint32_t index,
                              id_span *operands) {
    write_successors(view->printer, view->op,
                     (id_span){view_group(view, step, CASE_BLOCKS).items + index, 1});
    uint32_t size = case_sizes(view, step).items[index];
    if (!size)
        return;
    *operands = (id_span){operands->items + operands->count, size};
    write_operands_with_types(view->printer, *operands);
}

static void write_case_successors(op_view *view, const format_step *step) {
    op_printer *printer = view->printer;
    text *out = &printer->out;
    id_span sizes = case_sizes(view, step);
    dense_view values = attr_as_dense(printer->context, view_attribute(view, step, CASE_VALUES));
    id_span operands = {view_group(view, step, CASE_OPERANDS).items, 0};
    for (uint32_t i = 0; i < sizes.count; i++) {
        text_add(out, i || !is_case_table(step) ? "," : "");
        write_newline(printer);
        text_add(out, "  ");
        write_case_value(out, &values, i, is_case_table(step));
        text_add(out, ": ");
        write_destination(view, step, i, &operands);
    }
    if (sizes.count || is_case_table(step))
        write_newline(printer);
}

#define CASE_DIRECTIVE(word)                                                              \
    {                                                                                     \
        .name = (word),                                                                   \
        .parameters = {VARIADIC(ROLE_SUCCESSOR), VARIADIC(ROLE_OPERAND) | SHOWS_TYPES,    \
                       SHOWN_ATTRIBUTE, SHOWN_ATTRIBUTE,                                  \
                       ROLE_BIT(ROLE_OPERAND) | TAKES_ONLY_SINGLE},                       \
        .spaces_itself = true, .read = read_case_successors, .fits = case_successors_fit, \
        .write = write_case_successors                                                    \
    }

const directive case_successors_directive = CASE_DIRECTIVE("case-successors");
const directive case_table_directive = CASE_DIRECTIVE("case-table");

/* `successor-list($blocks, $operands, $sizes)`: `^a(%x : i8), ^b`, each on a line. */

static bool read_successor_list(op_reader *reader, op_state *state, const format_step *step) {
    scanner *in = reader->in;
    const char *at = in->at;
    uint32_t first_use = state->uses.count;
    reader->ids[0].count = 0;
    for (bool is_next = *in->at == '^'; is_next; is_next = scan_take(in, ','))
        if (!read_destination(reader, state))
            return false;
    return set_destinations(reader, state, step, first_use, at);
}

static void write_successor_list(op_view *view, const format_step *step) {
    uint32_t count = case_sizes(view, step).count;
    id_span operands = {view_group(view, step, CASE_OPERANDS).items, 0};
    for (uint32_t i = 0; i < count; i++) {
        text_add(&view->printer->out, i ? "," : "");
        write_newline(view->printer);
        write_destination(view, step, i, &operands);
    }
    if (count)
        write_newline(view->printer);
}

const directive successor_list_directive = {
    .name = "successor-list",
    .parameters = {VARIADIC(ROLE_SUCCESSOR), VARIADIC(ROLE_OPERAND) | SHOWS_TYPES, SHOWN_ATTRIBUTE},
    .spaces_itself = true,
    .read = read_successor_list,
    .fits = destinations_fit,
    .write = write_successor_list,
};

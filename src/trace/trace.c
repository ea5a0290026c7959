#include "trace/trace.h"

#include "base/terminal.h"
#include "ir/edit.h"
#include "ir/handle.h"
#include "ir/location.h"
#include "trace/op_sketch.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_OPS_A_SIDE = 16, LONGEST_LINE = 240 };

/* An op is erased or created, or modified, or only matched. */
typedef enum { SHOWN_WHOLE = 1, SHOWN_MODIFIED, SHOWN_AS_CONTEXT } op_role;

typedef struct {
    const ir_node *op;
    uint64_t order;
    op_role role;
} listed_op;

struct tracer {
    job *job;
    const pdlvm_ir *ir;
    const pdlvm_run_options *options;
    text out;
    uint32_t line_count; /* of the diff */
    size_t phase;        /* of the last change that was shown, plus 1 */
    VEC(listed_op) listed;
    op_sketcher sketcher;
};

tracer *tracer_create(job *job, const pdlvm_ir *ir, const pdlvm_run_options *options) {
    tracer *self = job_alloc_zeroed(job, 1, sizeof *self);
    if (self) {
        self->ir = ir;
        self->options = options;
        self->job = self->out.job = job;
        sketcher_open(&self->sketcher, job, ir);
    }
    return self;
}

void tracer_destroy(tracer *self) {
    if (!self)
        return;
    sketcher_close(&self->sketcher);
    text_finish(&self->out);
    VEC_FREE(self->job, &self->listed);
    job_free(self->job, self);
}

static void add_style(tracer *self, const char *style) {
    if (self->options->flags & PDLVM_RUN_TRACE_IN_COLOR)
        text_add(&self->out, style);
}

static void add_visibly(tracer *self, const char *data, size_t size) {
    size_t shown = size < LONGEST_LINE ? size : LONGEST_LINE;
    while (shown && shown < size && continues_character(data[shown]))
        shown--;
    for (size_t i = 0; i < shown; i++)
        text_add_char(&self->out, visible_byte(data[i - (i > 0)], data[i]));
    text_add(&self->out, shown < size ? "..." : "");
}

static void add_subject(tracer *self, const char *name, pdlvm_place place) {
    add_style(self, STYLE_BOLD);
    text_add_char(&self->out, '\'');
    add_visibly(self, name, strlen(name));
    text_add_char(&self->out, '\'');
    add_style(self, STYLE_PLAIN);
    if (!place.file)
        return;
    text_add(&self->out, " (");
    add_visibly(self, place.file, strlen(place.file));
    text_add_format(&self->out, ":%u:%u)", place.line, place.column);
}

static void add_phase(tracer *self, const pdlvm_change *change) {
    const char *name = pdlvm_program_phase_name(change->program, change->phase);
    if (self->phase == change->phase + 1 || (!*name && !self->phase))
        return;
    text_add(&self->out, *name ? "phase " : "outside any phase");
    if (*name)
        add_subject(self, name, NOWHERE);
    text_add(&self->out, ":\n");
}

static void add_heading(tracer *self, const pdlvm_change *change) {
    const pdlvm_program *program = change->program;
    const ir_node *root = node_of_op(change->ir, change->root);
    add_phase(self, change);
    add_style(self, STYLE_CYAN);
    if (change->kind == PDLVM_CHANGE_REWRITE)
        text_add_format(&self->out, "rewrite %" PRIu64 ": ", change->number);
    else if (change->kind == PDLVM_CHANGE_CLEAN_UP)
        text_add_format(&self->out, "clean-up (%s): ", pdlvm_clean_up_name(change->clean_up));
    else
        text_add(&self->out, change->kind == PDLVM_CHANGE_REMOVAL ? "unused: " : "converted: ");
    add_style(self, STYLE_PLAIN);
    if (change->rule != PDLVM_NO_RULE) {
        add_subject(self, pdlvm_program_rule_name(program, change->rule),
                    pdlvm_program_rule_place(program, change->rule));
        text_add(&self->out, " on ");
    }
    add_subject(self, ir_op_name(change->ir, root), ir_place_of(change->ir, root));
    text_add_char(&self->out, '\n');
}

static void add_lines(tracer *self, char sign, const char *lines) {
    while (*lines) {
        size_t size = strcspn(lines, "\n");
        add_style(self, sign == '-' ? STYLE_RED : sign == '+' ? STYLE_GREEN : "");
        text_add_bytes(&self->out, (char[]){sign, ' '}, 2);
        add_visibly(self, lines, size);
        add_style(self, STYLE_PLAIN);
        text_add_char(&self->out, '\n');
        self->line_count++;
        lines += size + (lines[size] != '\0');
    }
}

static int compare_places(const void *left, const void *right) {
    const listed_op *a = left;
    const listed_op *b = right;
    if (a->op->parent != b->op->parent)
        return a->op->parent < b->op->parent ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

/* An op within one that is erased or created is shown as part of that. */
static void list_op(tracer *self, id_map *roles, ir_id id, op_role role) {
    const pdlvm_ir *ir = self->ir;
    const ir_node *op = ir_get(ir, id);
    bool is_held = op->parent && map_get(roles, ir_parent_op(ir, op)->id) == SHOWN_WHOLE;
    if (!is_held && (role == SHOWN_MODIFIED || !sketch_omits(&self->sketcher, op)))
        (void)VEC_PUSH(self->job, &self->listed, (listed_op){op, ir_get_cold(ir, id)->order, role});
}

static bool list_ops(tracer *self, const pdlvm_change *change, const pdlvm_op *whole,
                     size_t whole_count, id_span matched) {
    id_map roles = {0};
    self->listed.count = 0;
    for (size_t i = 0; i < whole_count; i++)
        map_put(self->job, &roles, whole[i].id, SHOWN_WHOLE);
    for (size_t i = 0; i < whole_count; i++)
        list_op(self, &roles, whole[i].id, SHOWN_WHOLE);
    for (size_t i = 0; i < change->modified_count; i++)
        if (map_put(self->job, &roles, change->modified[i].id, SHOWN_MODIFIED))
            list_op(self, &roles, change->modified[i].id, SHOWN_MODIFIED);
    for (uint32_t i = 0; i < matched.count; i++)
        if (matched.items[i] && !map_get(&roles, matched.items[i]) &&
            map_put(self->job, &roles, matched.items[i], SHOWN_AS_CONTEXT))
            list_op(self, &roles, matched.items[i], SHOWN_AS_CONTEXT);
    map_free(self->job, &roles);
    if (self->listed.count)
        qsort(self->listed.items, self->listed.count, sizeof(listed_op), compare_places);
    return job_ok(self->job);
}

static bool add_listed(tracer *self, char sign) {
    uint32_t count = self->listed.count;
    for (uint32_t i = 0; i < count && i < MOST_OPS_A_SIDE; i++) {
        const listed_op *each = &self->listed.items[i];
        add_lines(self, (char)(each->role == SHOWN_AS_CONTEXT ? ' ' : sign),
                  sketch_op(&self->sketcher, each->op, each->role != SHOWN_MODIFIED));
    }
    if (count > MOST_OPS_A_SIDE) {
        char rest[sizeof "... and 4294967295 more"];
        snprintf(rest, sizeof rest, "... and %u more", count - MOST_OPS_A_SIDE);
        add_lines(self, sign, rest);
    }
    return job_ok(self->job);
}

static bool changes_a_type(const ir_journal *journal) {
    for (uint32_t i = 0; i < journal->edits.count; i++)
        if (journal->edits.items[i].kind == EDIT_SET_TYPE)
            return true;
    return false;
}

bool trace_old_ops(tracer *self, const pdlvm_change *change, id_span matched) {
    self->out.size = self->line_count = 0;
    self->sketcher.shows_terse_types =
        !change->erased_count && changes_a_type(&change->ir->journal);
    matched.count = change->rule == PDLVM_NO_RULE ? 0 : matched.count;
    add_heading(self, change);
    return list_ops(self, change, change->erased, change->erased_count, matched) &&
           add_listed(self, '-');
}

bool trace_new_ops(tracer *self, const pdlvm_change *change) {
    for (size_t i = 0; i < change->created_count; i++)
        value_names_note_created(&self->sketcher.names, node_of_op(change->ir, change->created[i]));
    if (!list_ops(self, change, change->created, change->created_count, (id_span){0}) ||
        !add_listed(self, '+'))
        return false;
    if (!self->line_count && change->kind == PDLVM_CHANGE_REMOVAL)
        self->out.size = 0;
    else
        self->phase = change->phase + 1;
    return true;
}

bool trace_send(tracer *self) {
    const pdlvm_run_options *options = self->options;
    return !self->out.size ||
           options->trace(self->out.data, self->out.size, options->user) == PDLVM_OK ||
           JOB_FAIL(self->job, PDLVM_ERR_IO, NOWHERE, "cannot write the trace");
}

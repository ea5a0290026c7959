#include "mlir/read_ahead.h"

#include "base/team.h"
#include "ir/build.h"
#include "ir/view.h"

/* Each reader has a table of the values' numbers, which may be as large as the text. */
enum { MOST_READERS = 16, LEAST_SECTION_SIZE = 1 << 14 };

/* It holds all that reading its text adds to the reader and to the IR. */
typedef struct {
    const char *start, *end; /* the end is a guess until it is read */
    ir_id block;             /* 0 unless it was read */
    later_location_vec later_locations;
    attr_entry_vec body_aliases;
    ir_observations observed;
} section;

typedef struct {
    job job;
    pdlvm_ir view;
    op_reader reader;
} helper;

struct read_ahead {
    VEC(section) sections;
    uint32_t next;
    helper *helpers;

    /* The state in which each section is assumed to start. No value is in scope either. */
    term_id default_dialect;
    uint32_t depth, alias_count;
};

static const char *end_of_line(const scanner *in, const char *at) {
    const char *end = in->source->text + in->source->size;
    const char *found = memchr(at, '\n', (size_t)(end - at));
    return found ? found : end;
}

static bool starts_op_without_results(const char *at) {
    return *at == '"' || char_is(*at, CHAR_WORD_START);
}

/* Whether the line goes on with an op that has no results, and ends by opening a region. */
static bool looks_like_function(const char *at, const char *line_end) {
    if (!starts_op_without_results(at))
        return false;
    while (char_is(line_end[-1], CHAR_SPACE))
        line_end--;
    return line_end[-1] == '{';
}

static slice indentation_of(const scanner *in) {
    const char *start = in->at;
    while (start > in->source->text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return (slice){start, (size_t)(in->at - start)};
}

/* Only an op that starts a line counts, so that no line is searched twice. */
static bool is_at_function(const scanner *in) {
    const char *line = indentation_of(in).data;
    slice name = scan_peek_word(&(scanner){.at = in->at + (*in->at == '"')});
    return (line == in->source->text || line[-1] == '\n') && !slice_is(name, "module") &&
           !slice_is(name, "builtin.module") &&
           looks_like_function(in->at, end_of_line(in, in->at));
}

/* The first function after the line of `at`, or else the end of the text. */
static const char *guess_function(const scanner *in, const char *at, slice indentation) {
    const char *end = in->source->text + in->source->size;
    for (at = end_of_line(in, at); at < end;) {
        const char *line = at + 1;
        at = end_of_line(in, line);
        if (indentation.size < (size_t)(at - line) &&
            looks_like_function(line + indentation.size, at) &&
            memcmp(line, indentation.data, indentation.size) == 0)
            return line + indentation.size;
    }
    return end;
}

static bool cut_sections(op_reader *reader, uint32_t helper_count) {
    const scanner *in = reader->in;
    const char *end = in->source->text + in->source->size;
    slice indentation = indentation_of(in);
    size_t size = (size_t)(end - in->at) / helper_count / TASKS_PER_WORKER;
    size = size > LEAST_SECTION_SIZE ? size : LEAST_SECTION_SIZE;
    for (const char *start = in->at, *next; start < end; start = next) {
        next = size < (size_t)(end - start) ? guess_function(in, start + size, indentation) : end;
        if (!VEC_PUSH(reader->job, &reader->ahead->sections,
                      (section){.start = start, .end = next}))
            return false;
    }
    return true;
}

/* What a distinct attribute or an undefined resource means depends on all the text before it. */
static bool depends_on_earlier_text(const term_reader *terms) {
    return terms->distinct_numbers.count || terms->resources.entries.count;
}

static void hand_over(op_reader *reader, section *to) {
    to->end = reader->in->at;
    to->later_locations = reader->later_locations;
    to->body_aliases = reader->terms.body_aliases;
    to->observed = reader->ir->observed;
    reader->later_locations = (later_location_vec){0};
    reader->terms.body_aliases = (attr_entry_vec){0};
    reader->ir->observed = (ir_observations){0};
    map_clear(reader->job, &reader->terms.body_alias_names);
    reader->terms.epoch++; /* so that the next section notes all that it uses */
}

static bool read_section(void *state, uint32_t worker, uint32_t task) {
    struct read_ahead *ahead = state;
    section *self = &ahead->sections.items[task];
    op_reader *reader = &ahead->helpers[worker].reader;
    scanner *in = reader->in;
    in->at = self->start;
    scope_mark mark = scope_enter(&reader->names);
    ir_node *block = ir_block_build(reader->job, reader->ir);
    bool ok = block != NULL;
    while (ok && in->at < self->end && starts_op_without_results(in->at))
        ok = read_op(reader, &reader->file, block);
    if (!ok || !scope_leave(&reader->names, mark) || reader->names.unresolved_count ||
        depends_on_earlier_text(&reader->terms))
        return false;
    self->block = block->id;
    hand_over(reader, self);
    return true;
}

static bool open_helper(op_reader *leader, helper *self, pthread_mutex_t *lock) {
    self->job = context_job(leader->ir->context);
    self->job.report = NULL;
    if (!ir_view_open(leader->job, &self->view, leader->ir, lock))
        return false;
    op_reader *reader = &self->reader;
    op_reader_open(reader, &self->job, &self->view);
    reader->depth = leader->ahead->depth;
    reader->file.default_dialect = leader->ahead->default_dialect;
    if (leader->terms.resources.entries.count)
        reader->terms.setting.resources = &leader->terms.resources;
    return job_ok(&self->job) &&
           map_copy(leader->job, &reader->terms.aliases, &leader->terms.aliases);
}

static void read_sections(op_reader *reader, uint32_t helper_count) {
    struct read_ahead *ahead = reader->ahead;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    helper *helpers = ahead->helpers = job_alloc_zeroed(reader->job, helper_count, sizeof *helpers);
    bool ok = helpers != NULL;
    for (uint32_t i = 0; ok && i < helper_count; i++)
        ok = open_helper(reader, &helpers[i], &lock);
    if (ok)
        team_run(&(team_plan){helper_count, ahead->sections.count,
                              pdlvm_context_stack_size(reader->ir->context), read_section,
                              .state = ahead});
    for (uint32_t i = 0; helpers && i < helper_count; i++) {
        if (helpers[i].reader.job)
            op_reader_close(&helpers[i].reader);
        ir_view_close(reader->job, &helpers[i].view);
    }
    job_free(reader->job, helpers);
    pthread_mutex_destroy(&lock);
}

static bool begin_reading_ahead(op_reader *reader, const op_state *owner) {
    struct read_ahead *ahead = reader->ahead = job_alloc(reader->job, 1, sizeof *ahead);
    if (!ahead)
        return false;
    *ahead = (struct read_ahead){.default_dialect = owner->default_dialect,
                                 .depth = reader->depth,
                                 .alias_count = reader->terms.aliases.count};
    uint32_t most = team_size(reader->jobs, MOST_READERS);
    if (cut_sections(reader, most) && ahead->sections.count > 1)
        read_sections(reader, team_size(most, ahead->sections.count));
    return job_ok(reader->job);
}

/* NULL if none that was read starts here. */
static const section *find_section(op_reader *reader, const op_state *owner) {
    struct read_ahead *ahead = reader->ahead;
    const section *sections = ahead->sections.items;
    while (ahead->next + 1 < ahead->sections.count && sections[ahead->next].start < reader->in->at)
        ahead->next++;
    const section *found = &sections[ahead->next];
    bool is_as_assumed = owner->default_dialect == ahead->default_dialect &&
                         reader->depth == ahead->depth &&
                         reader->terms.aliases.count == ahead->alias_count;
    return is_as_assumed && found->start == reader->in->at && found->block ? found : NULL;
}

static bool take_section(op_reader *reader, const section *taken, ir_node *block) {
    pdlvm_ir *ir = reader->ir;
    ir_node *holder = ir_get(ir, taken->block);
    while (holder->first_child) {
        ir_node *op = ir_get(ir, holder->first_child);
        ir_unlink(ir, op);
        ir_link(ir, op, block, 0);
    }
    ir_block_release(ir, holder);
    reader->in->at = taken->end;
    for (uint32_t i = 0; i < taken->later_locations.count; i++)
        (void)VEC_PUSH(reader->job, &reader->later_locations, taken->later_locations.items[i]);
    for (uint32_t i = 0; i < taken->body_aliases.count; i++)
        note_body_alias(&reader->terms, taken->body_aliases.items[i]);
    return job_ok(reader->job) && ir_observations_add(reader->job, &ir->observed, &taken->observed);
}

bool read_op_or_section(op_reader *reader, op_state *owner, ir_node *block) {
    const scanner *in = reader->in;
    if (reader->names.defined_keys.count || reader->names.unresolved_count)
        return read_op(reader, owner, block);
    if (!reader->ahead && is_at_function(in) && !begin_reading_ahead(reader, owner))
        return false;
    const section *found = reader->ahead ? find_section(reader, owner) : NULL;
    return found ? take_section(reader, found, block) : read_op(reader, owner, block);
}

void read_ahead_free(op_reader *reader) {
    struct read_ahead *ahead = reader->ahead;
    for (uint32_t i = 0; ahead && i < ahead->sections.count; i++) {
        section *each = &ahead->sections.items[i];
        VEC_FREE(reader->job, &each->later_locations);
        VEC_FREE(reader->job, &each->body_aliases);
        ir_observations_free(reader->job, &each->observed);
    }
    if (ahead)
        VEC_FREE(reader->job, &ahead->sections);
    job_free(reader->job, ahead);
}

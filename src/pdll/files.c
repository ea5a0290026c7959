/* PDLL files: their top level, and what they include. */
#include "base/hash.h"
#include "dialects/dialect_file.h"
#include "dialects/shipped.h"
#include "ir/term_arguments.h"
#include "pdll/expander.h"
#include "pdll/survey.h"

#include <sys/stat.h>
#include <unistd.h>

#define BEING_READ UINT32_MAX

static bool read_file(parser *self, const pdlvm_input *input, const origin *included_at);

static bool try_path(text *path, slice folder, slice name, const char *extension) {
    path->size = 0;
    text_add_format(path, "%.*s%s%.*s%s", SLICE_ARGS(folder),
                    folder.size && folder.data[folder.size - 1] != '/' ? "/" : "", SLICE_ARGS(name),
                    extension);
    return access(text_string(path), F_OK) == 0;
}

/* Looks beside the including file, in the include folders, and in the working folder. */
static bool find_file(parser *self, text *path, slice name, const char *extension) {
    const char *includer = self->in->source->name;
    const char *slash = strrchr(includer, '/');
    if (*name.data != '/') {
        if (slash &&
            try_path(path, (slice){includer, (size_t)(slash + 1 - includer)}, name, extension))
            return true;
        for (size_t i = 0; i < self->options->include_dir_count; i++) {
            const char *folder = self->options->include_dirs[i];
            if (try_path(path, (slice){folder, strlen(folder)}, name, extension))
                return true;
        }
    }
    return try_path(path, (slice){"", 0}, name, extension);
}

/* A .td file stands for a dialect file: the host's, or else one of that name with `.dialect`. */
static bool find_input(parser *self, const char *name, bool is_td, origin at, text *path,
                       pdlvm_input *input) {
    const pdlvm_load_options *options = self->options;
    pdlvm_status answer = options->on_include ? options->on_include(name, self->in->source->name,
                                                                    input, options->include_user)
                                              : PDLVM_NO_MATCH;
    pdlvm_place place = place_of(self, at);
    if (answer != PDLVM_NO_MATCH) {
        input->name = input->name ? input->name : name;
        return answer == PDLVM_OK || JOB_FAIL(self->job, answer, place, "cannot include '%s': %s",
                                              name, pdlvm_status_text(answer));
    }
    slice stem = {name, strlen(name) - (is_td ? strlen(".td") : 0)};
    if (!find_file(self, path, stem, is_td ? ".dialect" : ""))
        return JOB_FAIL(self->job, PDLVM_ERR_IO, place,
                        "cannot find '%.*s%s' beside this file or in an include folder%s",
                        SLICE_ARGS(stem), is_td ? ".dialect" : "",
                        is_td ? "; `pdlvm import-ods` writes it from the .td file" : "");
    *input = (pdlvm_input){.name = text_string(path)};
    SURVEY(self, survey_include(self, input->name, at));
    return job_ok(self->job);
}

/* Gives the input itself, unless it is a file that has an unsaved text. */
static pdlvm_input as_last_edited(const parser *self, const pdlvm_input *input) {
    const pdlvm_load_options *options = self->options;
    struct stat own, other;
    if (!options->unsaved_count || input->text || input->stream || !input->name ||
        stat(input->name, &own) != 0)
        return *input;
    for (const pdlvm_input *each = options->unsaved;
         each < options->unsaved + options->unsaved_count; each++)
        if (stat(each->name, &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino)
            return (pdlvm_input){input->name, each->text, .size = each->size};
    return *input;
}

static bool read_dialect(parser *self, const pdlvm_input *input, origin included_at) {
    source file;
    pdlvm_input edited = as_last_edited(self, input);
    bool ok = source_load(self->job, &edited, &file) &&
              dialect_load(self->job, &(pdlvm_input){file.name, file.text, file.size,
                                                     .lines_before = input->lines_before}) &&
              rule_set_add_definitions(self->job, self->rules, file.name, &file);
    source_free(self->job, &file);
    return ok || rule_set_note_includes(self->job, self->rules, included_at);
}

static bool parse_include(parser *self) {
    origin at = origin_here(self);
    SURVEY(self, complete_include(self));
    if (!peek_string(self))
        return SCAN_EXPECTED(self->in, "a file name in quotes");
    term_id quoted = expect_name(self, "a file name");
    const char *name = NAME_TEXT(self, quoted);
    bool is_td = has_extension(name, ".td");
    bool is_dialect = is_td || has_extension(name, ".dialect");
    bool is_shipped = false;
    if (!quoted || (is_td && !dialects_include_shipped(self->job, name, &is_shipped)))
        return false;
    if (!is_dialect && !has_extension(name, ".pdll"))
        return PDLL_ERROR(self, at, "an included file's name must end in .pdll, .td or .dialect");
    self->has_op_definitions |= is_dialect;
    text path = {.job = self->job};
    pdlvm_input input = {0};
    bool ok = is_shipped
                  ? rule_set_add_definitions(self->job, self->rules, name, NULL)
                  : (find_input(self, name, is_td, at, &path, &input) &&
                     (is_dialect ? read_dialect(self, &input, at) : read_file(self, &input, &at)));
    text_finish(&path);
    return ok;
}

static void swap_storage(parser *self) {
    pool current = self->storage;
    self->storage = self->other_storage;
    self->other_storage = current;
}

static bool read_rule(parser *self, slice word, origin at) {
    swap_storage(self);
    pool_reset(self->job, &self->storage);
    callable *read = slice_is(word, "Pattern")
                         ? parse_pattern(self)
                         : parse_phase_constraint(self, slice_is(word, "Conversion"), at);
    bool ok =
        read && (self->has_fault || self->survey ||
                 (expand_rule(self->expander, read) ? note_rule(self, self->rules->rules.count - 1)
                                                    : job_recover(self->job)));
    swap_storage(self);
    return ok;
}

static bool parse_declaration(parser *self) {
    origin at = origin_here(self);
    slice word = peek_word(self);
    map_free(self->job, &self->listed);
    if (slice_is(word, "Pattern") || take_word(self, "Conversion") || take_word(self, "Illegal"))
        return read_rule(self, word, at);
    if (slice_is(word, "Constraint") || slice_is(word, "Rewrite"))
        return parse_callable(self, true) != NULL;
    if (scan_take_text(self->in, "#include"))
        return parse_include(self);
    if (take_word(self, "Phase"))
        return parse_phase(self);
    if (take_word(self, "Repeat"))
        return parse_repeat(self, at);
    if (take_word(self, "Parameter"))
        return parse_parameter(self);
    return SCAN_EXPECTED(self->in, "`Pattern`, `Constraint`, `Rewrite`, `#include`, `Phase`, "
                                   "`Repeat`, `Parameter`, `Conversion` or `Illegal`");
}

bool peek_top_level(parser *self) {
    SURVEY(self, complete_declaration(self));
    return !scan_at_end(self->in);
}

bool parse_top_level(parser *self) {
    checkpoint start = begin_afresh(self);
    bool is_include = *start.at == '#' || slice_is(peek_word(self), "include");
    self->text.declaration = start.at;
    self->has_fault = false;
    bool ok = parse_declaration(self) && job_ok(self->job);
    if (UNLIKELY(!ok || (self->has_fault && !is_include))) {
        self->text.declaration = start.at;
        self->lacks_file |= is_include;
        ok = (ok || skip_after_error(self, &start)) && skip_remains(self);
    }
    SURVEY(self, survey_declaration(self, start.at));
    return ok;
}

static bool parse_source(parser *self, source_file added) {
    if (!VEC_PUSH(self->job, &self->rules->sources, added)) {
        source_free(self->job, &added.source);
        return false;
    }
    scanner *outer = self->in;
    uint32_t outer_file = self->file;
    file_progress outer_text = self->text;
    scanner in;
    scanner_open(&in, self->job, &added.source);
    self->in = &in;
    self->file = self->rules->sources.count - 1;
    self->include_depth++;
    self->text = (file_progress){0};
    while (peek_top_level(self) && parse_top_level(self))
        ;
    self->include_depth--;
    self->file = outer_file;
    self->text = outer_text;
    self->in = outer;
    scanner_close(&in);
    return job_ok(self->job);
}

/* A file on disk is the same by whatever path it is reached. Text alone is no identity, as the
 * includes of two equal files may lead to different places. */
static uint64_t identity_of(const pdlvm_input *input, const source *loaded) {
    struct stat facts;
    if (input->text || input->stream || stat(input->name, &facts) != 0)
        return hash_bytes(loaded->text, loaded->size,
                          hash_bytes(loaded->name, strlen(loaded->name), 0)) |
               1;
    const uint64_t place[] = {(uint64_t)facts.st_dev, (uint64_t)facts.st_ino};
    return hash_bytes(place, sizeof place, 0) | 1;
}

static bool read_file(parser *self, const pdlvm_input *input, const origin *included_at) {
    source_file added = {.is_included = included_at != NULL,
                         .included_at = included_at ? *included_at : (origin){0}};
    pdlvm_input edited = as_last_edited(self, input);
    if (!source_load(self->job, &edited, &added.source))
        return included_at && rule_set_note_includes(self->job, self->rules, *included_at);
    uint64_t key = identity_of(input, &added.source);
    uint32_t state = map_get(&self->included, key);
    if (state == BEING_READ)
        (void)CERTAIN_ERROR(self, added.included_at, "'%s' includes itself", added.source.name);
    else if (self->include_depth > limit_of(self->job, LIMIT_INCLUDE_DEPTH))
        (void)JOB_PAST_LIMIT(self->job, LIMIT_INCLUDE_DEPTH, place_of(self, added.included_at),
                             "includes nest deeper than");
    uint32_t logged = state || !job_ok(self->job) ? 0 : begin_logging_file(self);
    if (!logged || !map_put(self->job, &self->included, key, BEING_READ)) {
        source_free(self->job, &added.source);
        return job_ok(self->job) && include_again(self, state, added.included_at);
    }
    if (!included_at && self->is_past_preludes)
        SURVEY(self, survey_begin(self, &added.source, self->rules->sources.count));
    if (!parse_source(self, added))
        return false;
    end_logging_file(self, logged);
    return map_put(self->job, &self->included, key, logged);
}

static void end_unit(parser *self) {
    map_free(self->job, &self->included);
    map_free(self->job, &self->phase_by_name);
    self->log.count = 0;
    self->has_op_definitions = self->lacks_file = false;
}

bool pdll_read(pdll_reader *reader, const pdlvm_input *input) {
    uint32_t scope = reader->symbols.count;
    bool ok = read_file(reader, input, NULL);
    close_scope(reader, scope);
    end_unit(reader);
    return ok && job_ok(reader->job);
}

bool pdll_check_options(job *job, const pdlvm_load_options *options) {
    bool ok =
        require_pointer(job, options->preludes, options->prelude_count, "preludes") &&
        require_pointer(job, options->include_dirs, options->include_dir_count, "include_dirs") &&
        require_pointer(job, options->unsaved, options->unsaved_count, "unsaved");
    for (size_t i = 0; ok && i < options->include_dir_count; i++)
        ok = require(job, options->include_dirs[i] ? NULL : "an include folder is NULL");
    for (size_t i = 0; ok && i < options->unsaved_count; i++)
        ok = require(job, options->unsaved[i].name && options->unsaved[i].text
                              ? NULL
                              : "an unsaved file needs a name and a text");
    return ok;
}

pdll_reader *pdll_open(job *job, rule_set *rules, const pdlvm_load_options *options,
                       survey *survey) {
    parser *self = job_alloc_zeroed(job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (parser){.job = job,
                     .rules = rules,
                     .options = options,
                     .survey = survey,
                     .any_pattern.role = CALLABLE_PATTERN};
    self->expander = expander_create(job, rules);
    for (size_t i = 0; i < options->prelude_count && job_ok(job); i++) {
        if (!read_file(self, &options->preludes[i], NULL))
            self->lacks_file = job_recover(job);
        self->lacks_prelude |= self->lacks_file;
        for (uint32_t k = 0; k < self->symbols.count; k++)
            self->symbols.items[k].may_be_hidden = self->symbols.items[k].is_of_prelude = true;
        end_unit(self);
    }
    self->is_past_preludes = true;
    if (job_ok(job))
        return self;
    pdll_close(self);
    return NULL;
}

void pdll_close(pdll_reader *reader) {
    if (!reader)
        return;
    job *job = reader->job;
    expander_destroy(reader->expander);
    pool_free(job, &reader->storage);
    pool_free(job, &reader->other_storage);
    VEC_FREE(job, &reader->stack);
    VEC_FREE(job, &reader->ids);
    VEC_FREE(job, &reader->symbols);
    map_free(job, &reader->listed);
    map_free(job, &reader->included);
    map_free(job, &reader->phase_by_name);
    VEC_FREE(job, &reader->log);
    map_free(job, &reader->visible);
    map_free(job, &reader->literals);
    job_free(job, reader);
}

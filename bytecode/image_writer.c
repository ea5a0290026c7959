/* Everything is numbered in the order of the module's tables, and no folder is named, so the same
 * rules give the same bytes. */
#include "base/hash.h"
#include "base/map.h"
#include "bytecode/guards.h"
#include "bytecode/image.h"
#include "bytecode/numbers.h"

#include <stdio.h>

typedef struct {
    uint32_t source, number;
    const char *text;
    uint32_t size;
} kept_line;

typedef struct {
    job *job;
    const bc_module *module;
    text image;

    text places; /* of includes, rules and instructions; they follow the lines that they cite */
    VEC(kept_line) lines;
    id_map line_numbers; /* by source and line: the index in `lines`, plus 1 */
    uint32_t last_line;
} image_writer;

static void put_number(text *out, uint32_t number) {
    if (text_reserve(out, LEB_LONGEST))
        out->size += leb_write((uint8_t *)out->data + out->size, number);
}

/* The difference from the last, with its sign in the lowest bit. */
static void put_change(text *out, uint32_t *last, uint32_t number) {
    uint32_t change = number - *last;
    put_number(out, change << 1 ^ (0U - (change >> 31)));
    *last = number;
}

static void put_bytes(text *out, const void *data, size_t size) {
    if (data && size)
        text_add_bytes(out, data, size);
}

static void put_string(text *out, const char *data, size_t size) {
    put_number(out, (uint32_t)size);
    put_bytes(out, data, size);
    text_add_char(out, '\0');
}

static const char *without_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_place(image_writer *self, origin at) {
    pdlvm_place place = bc_place(self->module, at);
    if (!place.file) {
        put_number(&self->places, 0);
        return;
    }
    kept_line line = {.source = bc_source_of(self->module, at), .number = place.line};
    uint32_t *number =
        map_cell(self->job, &self->line_numbers, map_key(line.source + 1, line.number));
    if (!number || (!*number && !VEC_PUSH(self->job, &self->lines, line)))
        return;
    *number = *number ? *number : self->lines.count;
    /* A place gives a long line only up to a little past itself. */
    kept_line *kept = &self->lines.items[*number - 1];
    if (!kept->text || place.line_size > kept->size)
        *kept = (kept_line){line.source, line.number, place.line_text, (uint32_t)place.line_size};
    put_number(&self->places, place.column);
    put_change(&self->places, &self->last_line, *number - 1);
}

static void gather_places(image_writer *self) {
    const bc_module *module = self->module;
    for (uint32_t i = 0; i < module->sources.count; i++) {
        const bc_source *file = &module->sources.items[i];
        if (file->is_included)
            add_place(self, file->included_at);
        else
            put_number(&self->places, 0);
    }
    for (uint32_t i = 0; i < module->rules.count; i++)
        add_place(self, module->rules.items[i].origin);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        for (uint32_t k = 0; k < function->instruction_count; k++)
            add_place(self, bc_origin_of(module, function, k));
    }
}

static void put_definitions(image_writer *self) {
    const bc_module *module = self->module;
    put_number(&self->image, module->definitions.count);
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        const bc_definitions *each = &module->definitions.items[i];
        const char *name = each->text ? without_folder(each->name) : each->name;
        put_string(&self->image, name, strlen(name));
        put_string(&self->image, each->text, each->size);
    }
}

/* A rule without a name is called after its place, which is about to lose its folder. */
static uint32_t folder_size_in_name(const bc_module *module, const bc_rule *rule) {
    const char *name = bc_constant_text(module, rule->name);
    pdlvm_place place = strchr(name, '/') ? bc_place(module, rule->origin) : NOWHERE;
    if (!place.file || strncmp(name, place.file, strlen(place.file)) != 0)
        return 0;
    char line[sizeof ":4294967295"];
    snprintf(line, sizeof line, ":%u", place.line);
    return strcmp(name + strlen(place.file), line) == 0
               ? (uint32_t)(without_folder(place.file) - place.file)
               : 0;
}

static void put_constants(image_writer *self) {
    const bc_module *module = self->module;
    uint32_t *skipped = job_alloc_zeroed(self->job, module->constants.count, sizeof *skipped);
    if (!skipped)
        return;
    for (uint32_t i = 0; i < module->rules.count; i++)
        skipped[module->rules.items[i].name] = folder_size_in_name(module, &module->rules.items[i]);
    put_number(&self->image, module->constants.count);
    for (uint32_t i = 0; i < module->constants.count; i++) {
        put_number(&self->image, module->constants.items[i].kind);
        put_string(&self->image, bc_constant_text(module, i) + skipped[i],
                   module->constants.items[i].text_size - skipped[i]);
    }
    job_free(self->job, skipped);
}

static void put_functions(text *out, const bc_module *module) {
    put_number(out, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_number(out, function->procedure_name);
        put_number(out, function->parameter_count);
        put_number(out, function->register_count);
        put_number(out, function->result_count);
        put_number(out, function->instruction_count);
        put_number(out, function->code_size);
    }
    put_number(out, module->matcher);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_bytes(out, module->registers.items + function->first_register,
                  (size_t)function->register_count + function->result_count);
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const bc_function *function = &module->functions.items[i];
        put_bytes(out, module->code.items + function->code_start, function->code_size);
    }
}

/* Features and flags are two numbers, so that either can be added to. */
static void put_guards(text *out, const id_vec *guards) {
    uint32_t count = 0, branch = 0;
    for (size_t at = 0; at < guards->count; at += guard_size(guards->items + at))
        count++;
    put_number(out, count);
    for (size_t at = 0; at < guards->count; at += guard_size(guards->items + at)) {
        const uint32_t *guard = guards->items + at;
        put_change(out, &branch, guard[GUARD_BRANCH]);
        put_number(out, guard[GUARD_FEATURES] & FEATURE_BITS);
        put_number(out, guard[GUARD_FEATURES] >> FEATURE_COUNT);
        for (size_t i = GUARD_CONSTANTS; i < guard_size(guard); i++)
            put_number(out, guard[i]);
    }
}

static void put_rules(text *out, const bc_module *module) {
    uint32_t name = 0, rewriter = 0;
    put_number(out, module->rules.count);
    for (uint32_t i = 0; i < module->rules.count; i++) {
        put_change(out, &name, module->rules.items[i].name);
        put_change(out, &rewriter, module->rules.items[i].rewriter);
    }
}

static void put_sources(text *out, const bc_module *module) {
    put_number(out, module->sources.count);
    for (uint32_t i = 0; i < module->sources.count; i++) {
        const char *name = without_folder(module->sources.items[i].source.name);
        put_string(out, name, strlen(name));
    }
}

/* A line with the text of an earlier one refers to that. */
static void put_lines(image_writer *self) {
    text *out = &self->image;
    id_map first_by_text = {0};
    uint32_t number = 0;
    put_number(out, self->lines.count);
    for (uint32_t i = 0; i < self->lines.count && job_ok(self->job); i++) {
        const kept_line *line = &self->lines.items[i];
        uint64_t key = hash_bytes(line->text, line->size, 0) | 1;
        uint32_t first = map_get(&first_by_text, key);
        const kept_line *earlier = first ? &self->lines.items[first - 1] : NULL;
        bool repeats = earlier && earlier->size == line->size &&
                       memcmp(earlier->text, line->text, line->size) == 0;
        put_number(out, line->source);
        put_change(out, &number, line->number);
        put_number(out, repeats ? first : 0);
        if (!repeats) {
            put_string(out, line->text, line->size);
            map_put(self->job, &first_by_text, key, i + 1);
        }
    }
    map_free(self->job, &first_by_text);
}

static void store_little_endian(char *to, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = (char)(number >> 8 * i);
}

void bc_seal_image(char *image, uint32_t size) {
    store_little_endian(image + IMAGE_AT_SIZE, size, sizeof size);
    store_little_endian(image + IMAGE_AT_CHECKSUM,
                        hash_bytes(image + IMAGE_HEADER_SIZE, size - IMAGE_HEADER_SIZE, 0),
                        sizeof(uint64_t));
}

void bc_write_image(text *out, const bc_module *module) {
    job *job = out->job;
    image_writer self = {job, module, .image.job = job, .places.job = job};
    char header[IMAGE_HEADER_SIZE] = IMAGE_MAGIC;
    store_little_endian(header + IMAGE_AT_VERSION, IMAGE_VERSION, sizeof(uint32_t));
    put_bytes(&self.image, header, sizeof header);
    put_number(&self.image, module->is_explainable ? IMAGE_EXPLAINABLE : 0);
    put_definitions(&self);
    put_constants(&self);
    put_functions(&self.image, module);
    put_guards(&self.image, &module->guards);
    put_rules(&self.image, module);
    put_sources(&self.image, module);
    gather_places(&self);
    put_lines(&self);
    put_bytes(&self.image, self.places.data, self.places.size);
    if (self.image.size > SOURCE_SIZE_LIMIT)
        (void)JOB_FAIL(job, PDLVM_ERR_LIMIT, NOWHERE, "the image would pass the limit of 2 GiB");
    if (job_ok(job)) {
        bc_seal_image(self.image.data, (uint32_t)self.image.size);
        put_bytes(out, self.image.data, self.image.size);
    }
    text_finish(&self.image);
    text_finish(&self.places);
    VEC_FREE(job, &self.lines);
    map_free(job, &self.line_numbers);
}

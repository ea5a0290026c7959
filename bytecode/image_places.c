#include "bytecode/image_places.h"

#include <pthread.h>
#include <string.h>

enum { LEAST_LINE_BYTES = 3, LEAST_EDITED_LINE_BYTES = 6 };

typedef struct {
    uint32_t file, number;
    uint32_t start, size; /* in the text */
} image_line;

typedef struct {
    uint32_t column; /* 0 for no place */
    uint32_t line;   /* an index */
} image_point;

/* The three tables follow in the same block. Memory costs no time until it is touched. */
struct image_places {
    pthread_mutex_t lock;
    enum { PACKED, UNPACKED, MALFORMED } state;
    byte_reader bytes;
    image_place_counts counts;
    uint32_t text_size; /* so far */
    image_line *lines;
    image_point *points;
    char *text;
};

image_places *image_places_open(job *job, byte_reader packed, image_place_counts counts) {
    uint64_t size = (uint64_t)(packed.end - packed.at);
    if ((uint64_t)counts.lines * LEAST_LINE_BYTES + counts.places > size ||
        counts.text_size > size + size / LEAST_EDITED_LINE_BYTES * IMAGE_MOST_SHARED)
        return NULL;
    size_t tables = counts.lines * sizeof(image_line) + counts.places * sizeof(image_point);
    image_places *self = job_alloc(job, sizeof *self + tables + counts.text_size, 1);
    if (!self)
        return NULL;
    *self = (image_places){PTHREAD_MUTEX_INITIALIZER, PACKED, packed, counts,
                           .lines = (image_line *)(self + 1)};
    self->points = (image_point *)(self->lines + counts.lines);
    self->text = (char *)(self->points + counts.places);
    return self;
}

void image_places_close(const job *job, image_places *self) {
    if (self)
        pthread_mutex_destroy(&self->lock);
    job_free(job, self);
}

static void add_text(image_places *self, const void *part, uint32_t size) {
    memcpy(self->text + self->text_size, part, size);
    self->text_size += size;
}

/* The text is the start of `base`, bytes of its own, and the end of `base`. */
static bool unpack_text(image_places *self, image_line base, image_line *line) {
    byte_reader *bytes = &self->bytes;
    uint32_t head, tail, middle;
    if (!leb_read(bytes, &head) || !leb_read(bytes, &tail) || !leb_read(bytes, &middle) ||
        head > base.size || tail > base.size || middle > (size_t)(bytes->end - bytes->at) ||
        (uint64_t)head + middle + tail > self->counts.text_size - self->text_size)
        return false;
    line->start = self->text_size;
    line->size = head + middle + tail;
    add_text(self, self->text + base.start, head);
    add_text(self, bytes->at, middle);
    add_text(self, self->text + base.start + base.size - tail, tail);
    bytes->at += middle;
    return true;
}

static bool unpack_lines(image_places *self, uint32_t source_count) {
    image_line line = {0};
    for (uint32_t i = 0, reference; i < self->counts.lines; self->lines[i++] = line) {
        if (!leb_read(&self->bytes, &line.file) || line.file >= source_count ||
            !leb_read_change(&self->bytes, &line.number) || !leb_read(&self->bytes, &reference) ||
            reference / 2 > i)
            return false;
        image_line base = reference / 2 ? self->lines[i - reference / 2] : (image_line){0};
        line.start = base.start;
        line.size = base.size;
        if (reference % 2 && !unpack_text(self, base, &line))
            return false;
    }
    return true;
}

static bool unpack_points(image_places *self) {
    image_point point = {0};
    for (uint32_t i = 0; i < self->counts.places; self->points[i++] = point)
        if (!leb_read(&self->bytes, &point.column) ||
            (point.column &&
             (!leb_read_change(&self->bytes, &point.line) || point.line >= self->counts.lines)))
            return false;
    return true;
}

static bool unpack_once(image_places *self, uint32_t source_count) {
    pthread_mutex_lock(&self->lock);
    if (self->state == PACKED)
        self->state =
            unpack_lines(self, source_count) && unpack_points(self) ? UNPACKED : MALFORMED;
    bool is_unpacked = self->state == UNPACKED;
    pthread_mutex_unlock(&self->lock);
    return is_unpacked;
}

pdlvm_place image_place(const bc_module *module, uint32_t number, uint32_t *file) {
    image_places *self = module->places;
    *file = UINT32_MAX;
    if (!unpack_once(self, module->sources.count) || !self->points[number].column)
        return NOWHERE;
    image_point point = self->points[number];
    image_line line = self->lines[point.line];
    size_t cut = (size_t)point.column - 1 + SOURCE_SHOWN_PAST_PLACE;
    *file = line.file;
    return (pdlvm_place){module->sources.items[line.file].source.name, line.number, point.column,
                         self->text + line.start, line.size < cut ? line.size : cut};
}

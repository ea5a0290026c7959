#include "bytecode/image_places.h"

enum { BOOKMARK_STRIDE = 16 };

struct bc_bookmark {
    uint32_t offset; /* in the image */
    uint32_t last;   /* what the next change applies to */
};

typedef struct {
    uint32_t file, number;
    uint32_t earlier; /* the line that has its text, plus 1; or 0 */
    uint32_t size;
    const char *text;
} image_line;

typedef struct {
    uint32_t column; /* 0 for no place */
    uint32_t line;   /* an index */
} image_point;

/* These two step from one item to the next. */
static ALWAYS_INLINE bool next_line(byte_reader *bytes, image_line *line) {
    if (!leb_read(bytes, &line->file) || !leb_read_change(bytes, &line->number) ||
        !leb_read(bytes, &line->earlier))
        return false;
    return line->earlier || (line->text = read_sized_string(bytes, &line->size));
}

static ALWAYS_INLINE bool next_point(byte_reader *bytes, image_point *point) {
    return leb_read(bytes, &point->column) &&
           (!point->column || leb_read_change(bytes, &point->line));
}

static struct bc_bookmark bookmark_at(const bc_module *module, byte_reader bytes, uint32_t last) {
    return (struct bc_bookmark){(uint32_t)((const char *)bytes.at - module->image.text), last};
}

static byte_reader resume_at(const bc_module *module, struct bc_bookmark mark) {
    const uint8_t *image = (const uint8_t *)module->image.text;
    return (byte_reader){image + mark.offset, image + module->image.size};
}

bool image_pass_lines(job *job, bc_module *module, byte_reader *bytes, uint32_t count) {
    if (!VEC_RESERVE(job, &module->line_marks, count / BOOKMARK_STRIDE + 1))
        return false;
    byte_reader in = *bytes;
    image_line line = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % BOOKMARK_STRIDE == 0)
            module->line_marks.items[i / BOOKMARK_STRIDE] = bookmark_at(module, in, line.number);
        if (!next_line(&in, &line) || line.file >= module->sources.count || line.earlier > i)
            return false;
    }
    module->line_count = count;
    *bytes = in;
    return true;
}

bool image_pass_places(job *job, bc_module *module, byte_reader *bytes, uint32_t count) {
    if (!VEC_RESERVE(job, &module->place_marks, count / BOOKMARK_STRIDE + 1))
        return false;
    byte_reader in = *bytes;
    image_point point = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i % BOOKMARK_STRIDE == 0)
            module->place_marks.items[i / BOOKMARK_STRIDE] = bookmark_at(module, in, point.line);
        if (!next_point(&in, &point) || (point.column && point.line >= module->line_count))
            return false;
    }
    *bytes = in;
    return true;
}

static image_line find_line(const bc_module *module, uint32_t index) {
    struct bc_bookmark mark = module->line_marks.items[index / BOOKMARK_STRIDE];
    byte_reader in = resume_at(module, mark);
    image_line line = {.number = mark.last};
    for (uint32_t i = 0; i <= index % BOOKMARK_STRIDE; i++)
        next_line(&in, &line);
    return line;
}

pdlvm_place image_place(const bc_module *module, uint32_t number, uint32_t *file) {
    struct bc_bookmark mark = module->place_marks.items[number / BOOKMARK_STRIDE];
    byte_reader in = resume_at(module, mark);
    image_point point = {.line = mark.last};
    for (uint32_t i = 0; i <= number % BOOKMARK_STRIDE; i++)
        next_point(&in, &point);
    *file = UINT32_MAX;
    if (!point.column)
        return NOWHERE;
    image_line line = find_line(module, point.line);
    image_line shown = line.earlier ? find_line(module, line.earlier - 1) : line;
    size_t size = shown.earlier ? 0 : shown.size;
    size_t cut = (size_t)point.column - 1 + SOURCE_SHOWN_PAST_PLACE;
    *file = line.file;
    return (pdlvm_place){module->sources.items[line.file].source.name, line.number, point.column,
                         shown.earlier ? "" : shown.text, size < cut ? size : cut};
}

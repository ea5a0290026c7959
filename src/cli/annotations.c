#include "cli/annotations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Stands for the line of `@below` until that is known. */
#define LINE_BELOW INT64_MAX

/* A regular expression's text is written with its special characters escaped. */
static const char special_characters[] = "\\^$.|?*+()[]{}";

typedef struct {
    const char *at, *end;
} cursor;

static bool take(cursor *in, const char *word) {
    size_t size = strlen(word);
    bool is_there = (size_t)(in->end - in->at) >= size && memcmp(in->at, word, size) == 0;
    in->at += is_there ? size : 0;
    return is_there;
}

static void skip_blanks(cursor *in) {
    while (take(in, " ") || take(in, "\t"))
        ;
}

static bool take_severity(cursor *in, pdlvm_severity *severity) {
    for (*severity = PDLVM_ERROR; *severity <= SEVERITY_REMARK; ++*severity)
        if (take(in, severity_word(*severity)))
            return true;
    return false;
}

static bool take_offset(cursor *in, int64_t *line) {
    int64_t sign = take(in, "+") ? 1 : take(in, "-") ? -1 : 0, offset = 0;
    const char *digits = in->at;
    for (; in->at < in->end && isdigit((unsigned char)*in->at); in->at++)
        offset = offset > UINT32_MAX ? offset : offset * 10 + (*in->at - '0');
    *line += sign * offset;
    return sign && in->at > digits;
}

static bool take_target(cursor *in, int64_t line_above, annotation *self) {
    if (take(in, "above"))
        self->line = line_above;
    else if (take(in, "below"))
        self->line = LINE_BELOW;
    else if (take(in, "unknown"))
        self->has_no_place = true;
    else
        return take_offset(in, &self->line);
    return true;
}

/* Reads from after `expected-`, and leaves the cursor around the text between the braces. */
static bool take_annotation(cursor *in, int64_t line_above, annotation *self, bool *is_regex) {
    if (!take_severity(in, &self->severity))
        return false;
    *is_regex = take(in, "-re");
    skip_blanks(in);
    if (take(in, "@") && !take_target(in, line_above, self))
        return false;
    skip_blanks(in);
    if (!take(in, "{{") || in->end - in->at < 2 || memcmp(in->end - 2, "}}", 2) != 0)
        return false;
    in->end -= 2;
    self->line = self->has_no_place ? 0 : self->line;
    return true;
}

/* What stands in double braces is a regular expression, and the rest stands for itself. `out` has
 * room for twice the text. */
static bool write_regex(const char *text, char *out) {
    while (*text) {
        if (strncmp(text, "{{", 2) != 0) {
            out = strchr(special_characters, *text) ? stpcpy(out, "\\") : out;
            *out++ = *text++;
            continue;
        }
        const char *end = strstr(text + 2, "}}");
        if (!end)
            return false;
        out = stpcpy(stpncpy(stpcpy(out, "("), text + 2, (size_t)(end - text - 2)), ")");
        text = end + 2;
    }
    return true;
}

static bool compile_regex(annotation *self) {
    char *source = calloc(strlen(self->text) + 1, 2);
    regex_t *pattern = malloc(sizeof *pattern);
    int error;
    if (!source || !pattern) {
        complain(NULL, "out of memory");
    } else if (!write_regex(self->text, source)) {
        complain_at(self->place, "found start of regex with no end '}}'");
    } else if ((error = regcomp(pattern, source, REG_EXTENDED | REG_NOSUB))) {
        char cause[100];
        regerror(error, pattern, cause, sizeof cause);
        complain_at(self->place, "invalid regex: %s", cause);
    } else {
        self->pattern = pattern;
        pattern = NULL;
    }
    free(source);
    free(pattern);
    return self->pattern != NULL;
}

static void annotation_free(annotation *self) {
    if (self->pattern)
        regfree(self->pattern);
    free(self->pattern);
    free(self->text);
    free((char *)self->place.line_text);
}

static bool make_room(annotation_list *list) {
    if (list->count < list->capacity)
        return true;
    annotation *items = reallocarray(list->items, 2 * list->count + 1, sizeof *items);
    list->items = items ? items : list->items;
    list->capacity = items ? 2 * list->count + 1 : list->capacity;
    return items != NULL;
}

static void keep(annotation_list *list, annotation self, cursor text, bool is_regex) {
    char *line = strndup(self.place.line_text, self.place.line_size);
    self.place.line_text = line;
    self.place.line_size = line ? strlen(line) : 0;
    self.text = strndup(text.at, (size_t)(text.end - text.at));
    bool ok = (line && self.text && make_room(list)) || complain(NULL, "out of memory");
    if (ok && (!is_regex || compile_regex(&self)))
        list->items[list->count++] = self;
    else
        annotation_free(&self);
}

/* Gives whether the line ends in an annotation. */
static bool read_line(annotation_list *list, pdlvm_place line, int64_t line_above) {
    const char *end = line.line_text + line.line_size;
    for (const char *start = line.line_text; start < end; start++) {
        cursor in = {start, end};
        bool is_regex;
        if (*start != 'e' || !take(&in, "expected-"))
            continue;
        annotation found = {.line = line.line, .place = line};
        found.place.column = (uint32_t)(start - line.line_text) + 1;
        if (take_annotation(&in, line_above, &found, &is_regex)) {
            keep(list, found, in, is_regex);
            return true;
        }
    }
    return false;
}

static int compare_lines(const void *left, const void *right) {
    const annotation *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->place.line > b->place.line) - (a->place.line < b->place.line);
}

/* `@above` and `@below` mean the nearest line that holds no annotation, even a blank one. */
void annotations_read(annotation_list *list, const pdlvm_input *input) {
    cursor in = {input->text, input->text + input->size};
    take(&in, "\xEF\xBB\xBF");
    uint32_t line = (uint32_t)input->lines_before, line_above = line + 1;
    for (size_t resolved = 0; in.at < in.end;) {
        const char *newline = memchr(in.at, '\n', (size_t)(in.end - in.at));
        pdlvm_place place = {input->name, ++line, 0, in.at,
                             (size_t)((newline ? newline : in.end) - in.at)};
        in.at = newline ? newline + 1 : in.end;
        while (place.line_size && isspace((unsigned char)place.line_text[place.line_size - 1]))
            place.line_size--;
        if (read_line(list, place, line_above))
            continue;
        line_above = line;
        for (; resolved < list->count; resolved++)
            if (list->items[resolved].line == LINE_BELOW)
                list->items[resolved].line = line;
    }
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_lines);
}

void annotations_free(annotation_list *list) {
    for (size_t i = 0; i < list->count; i++)
        annotation_free(&list->items[i]);
    free(list->items);
    *list = (annotation_list){0};
}

size_t annotations_from(const annotation_list *list, int64_t line) {
    size_t first = 0;
    for (size_t end = list->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (list->items[middle].line < line)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool annotation_matches(const annotation *self, const char *message) {
    return self->pattern ? regexec(self->pattern, message, 0, NULL, 0) == 0
                         : strstr(message, self->text) != NULL;
}

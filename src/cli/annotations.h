/* Reads the `expected-error {{...}}` comments of MLIR's tests, and their kin. */
#ifndef PDLVM_CLI_ANNOTATIONS_H
#define PDLVM_CLI_ANNOTATIONS_H

#include "cli/cli.h"

#include <regex.h>

/* pdlvm gives no remarks, but a test may ask for one. */
enum { SEVERITY_REMARK = PDLVM_NOTE + 1 };

typedef struct {
    pdlvm_severity severity;
    int64_t line;      /* of the diagnostic */
    bool has_no_place; /* `@unknown` */
    bool is_met;
    char *text;        /* between the braces */
    regex_t *pattern;  /* NULL unless the text is a regular expression */
    pdlvm_place place; /* of the annotation, with its own copy of the line */
} annotation;

typedef struct {
    annotation *items; /* by `line`, and then as they are written */
    size_t count, capacity;
} annotation_list;

/* Fills an empty list, which borrows the input's name. It reports what is malformed. */
void annotations_read(annotation_list *list, const pdlvm_input *input);
void annotations_free(annotation_list *list);

/* The index of the first annotation for that line or a later one. Those with no place are for 0. */
size_t annotations_from(const annotation_list *list, int64_t line);

bool annotation_matches(const annotation *self, const char *message);

#endif

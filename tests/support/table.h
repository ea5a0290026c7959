/* Tables of cases: the files in tests/tables, whose format the README there describes. */
#ifndef PDLVM_TESTS_TABLE_H
#define PDLVM_TESTS_TABLE_H

#include "support.h"

typedef enum {
    SECTION_RULES,
    SECTION_PDLL,
    SECTION_RULES_FILE,
    SECTION_MATCHER,
    SECTION_REWRITER,
    SECTION_INPUT,
    SECTION_MORE_RULES,
    SECTION_DRIVER,
    SECTION_OUTPUT,
    SECTION_MATCHES,
    SECTION_LOAD_ERROR,
    SECTION_LOAD_ERRORS,
    SECTION_ERROR,
    SECTION_WARNINGS,
    SECTION_COUNT
} section;

typedef struct {
    const char *title;
    const char *sections[SECTION_COUNT]; /* NULL if absent */
} table_case;

typedef struct {
    buffer text; /* which the cases point into */
    table_case *cases;
    size_t count;
} table;

/* Ends the program if the file is missing or malformed. */
table table_read(const char *path);
void table_free(table *read);

/* Appends the case's first rule file, with what a matcher or rewriter needs around it. */
void add_rules_of(buffer *to, const table_case *row);

/* What that file is called, which tells its language. */
const char *rules_name_of(const table_case *row);

#endif

/* The limits that a host may set, and the stack that they call for. docs/reference/limits.md lists
 * them. */
#ifndef PDLVM_BASE_LIMITS_H
#define PDLVM_BASE_LIMITS_H

#include "base/job.h"

typedef enum {
    LIMIT_REGION_DEPTH,
    LIMIT_TYPE_DEPTH, /* so that code may recurse on a term's children */
    LIMIT_TYPE_SIZE,  /* so that sharing cannot make a term's text explode */
    LIMIT_EXPRESSION_DEPTH,
    LIMIT_INCLUDE_DEPTH,
    LIMIT_EXPANSION_DEPTH,
    LIMIT_EXPANSION_SIZE,
    LIMIT_CALL_DEPTH,
    LIMIT_MEMORY, /* 0 for none */
    LIMIT_COUNT
} limit_kind;

enum { INCLUDE_DEPTH_CEILING = 1000 }; /* which images keep to as well */

typedef struct {
    uint64_t of[LIMIT_COUNT];
} limit_set;

/* The defaults, but for what the host has chosen. */
bool limits_read(job *job, const pdlvm_limit *chosen, size_t count, limit_set *limits);

size_t limits_stack_size(const limit_set *limits);

typedef struct {
    char text[160];
} limit_phrase;

/* "the limit of 512", and how to raise it: the end of every refusal. */
COLD limit_phrase describe_limit(limit_kind kind, uint64_t value);

/* Reports that `what`, such as "regions nest deeper than", passed a limit. It is a call of its own
 * so that the message takes no room in the frames of code that recurses. */
COLD void report_limit(job *job, const limit_set *limits, limit_kind kind, pdlvm_place place,
                       const char *what);
#define FAIL_AT_LIMIT(...) (report_limit(__VA_ARGS__), false)

#endif

#include "base/limits.h"

#include "base/spelling.h"

#include <inttypes.h>
#include <string.h>

/* What a build without optimisation, or with a sanitizer, takes more than the figures below. */
#if defined(__OPTIMIZE__) && !HAS_SANITIZER
enum { STACK_FACTOR = 1 };
#else
enum { STACK_FACTOR = 4 };
#endif

/* For what has a fixed depth, and for the host's callbacks. */
enum { BASE_STACK = 128 << 10 };

static const struct {
    const char *name;
    uint64_t usual, most;
    uint32_t stack_per_level;
} known[LIMIT_COUNT] = {
    [LIMIT_REGION_DEPTH] = {"region-depth", 512, 100000, 768},
    [LIMIT_TYPE_DEPTH] = {"type-depth", 512, 50000, 512},
    [LIMIT_TYPE_SIZE] = {"type-size", 1 << 26, INT32_MAX, 0},
    [LIMIT_EXPRESSION_DEPTH] = {"expression-depth", 128, 10000, 1536},
    [LIMIT_INCLUDE_DEPTH] = {"include-depth", 64, INCLUDE_DEPTH_CEILING, 1024},
    [LIMIT_EXPANSION_DEPTH] = {"expansion-depth", 512, 50000, 768},
    [LIMIT_EXPANSION_SIZE] = {"expansion-size", 1000000, 100000000, 0},
    [LIMIT_CALL_DEPTH] = {"call-depth", 10000, 100000000, 0},
    [LIMIT_MEMORY] = {"memory", 0, PTRDIFF_MAX, 0},
};

static bool set_limit(job *job, pdlvm_limit chosen, limit_set *limits) {
    spelling search = {.written = chosen.name ? chosen.name : ""};
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        if (strcmp(known[i].name, search.written) == 0) {
            limits->of[i] = chosen.value ? chosen.value : known[i].usual;
            return chosen.value <= known[i].most ||
                   JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                            "the limit '%s' may be at most %" PRIu64, chosen.name, known[i].most);
        }
        spelling_consider(&search, known[i].name);
    }
    return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "no limit is called '%s'%s%s%s",
                    search.written, SPELLING_HINT(search));
}

bool limits_read(job *job, const pdlvm_limit *chosen, size_t count, limit_set *limits) {
    if (count && !chosen)
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE, "'limits' is NULL, but has a count");
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        limits->of[i] = known[i].usual;
    for (size_t i = 0; i < count; i++)
        if (!set_limit(job, chosen[i], limits))
            return false;
    return true;
}

static size_t stack_for(const limit_set *limits, limit_kind kind) {
    return (size_t)limits->of[kind] * known[kind].stack_per_level;
}

/* Types lie within all else. Regions and PDLL are never read one within the other, and a pattern
 * is expanded only once it is parsed. */
size_t limits_stack_size(const limit_set *limits) {
    size_t regions = stack_for(limits, LIMIT_REGION_DEPTH);
    size_t parsing = stack_for(limits, LIMIT_EXPRESSION_DEPTH);
    size_t expanding = stack_for(limits, LIMIT_EXPANSION_DEPTH);
    size_t pdll =
        stack_for(limits, LIMIT_INCLUDE_DEPTH) + (parsing > expanding ? parsing : expanding);
    return STACK_FACTOR *
           (BASE_STACK + (regions > pdll ? regions : pdll) + stack_for(limits, LIMIT_TYPE_DEPTH));
}

limit_phrase describe_limit(limit_kind kind, uint64_t value) {
    limit_phrase said;
    snprintf(said.text, sizeof said.text,
             value < known[kind].most ? "the limit of %" PRIu64
                                        "; raise it with --limit %s=N, or in the context's options"
                                      : "the limit of %" PRIu64 ", which is the highest %s",
             value, known[kind].name);
    return said;
}

void report_limit(job *job, const limit_set *limits, limit_kind kind, pdlvm_place place,
                  const char *what) {
    job_report(job, PDLVM_ERROR, PDLVM_ERR_LIMIT, place, "%s %s", what,
               describe_limit(kind, limits->of[kind]).text);
}

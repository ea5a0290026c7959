/* Measuring where the time of a run goes. */
#ifndef PDLVM_PROFILE_H
#define PDLVM_PROFILE_H

#include "run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a pdlvm_cost is about. */
typedef int32_t pdlvm_cost_kind;
enum {
    PDLVM_COST_OF_RULE = 0,
    PDLVM_COST_OF_NATIVE = 1, /* or of a built-in; the other two kinds include its time */
    PDLVM_COST_OF_DRIVER = 2  /* all that no rule accounts for */
};

/* The cost of one rule, one native or the driver. Its strings live as long as the program. Later
 * releases may add fields at the end. */
typedef struct {
    pdlvm_cost_kind kind;
    size_t rule;      /* PDLVM_NO_RULE for the other kinds */
    const char *name; /* of the rule or the native; "" for the driver */
    /* How often a rule's tests ran, which they do only on ops that the prefilter lets through; or
     * how often a native was called. */
    uint64_t tries;
    uint64_t successes; /* a rule's matches, or a native's calls that gave PDLVM_OK */
    uint64_t rewrites;
    uint64_t nanoseconds;         /* in all */
    uint64_t rewrite_nanoseconds; /* the part of that in which a rule rewrote */
    pdlvm_place fails_most_at;    /* a test, or a call that declined; no place if there is none */
    uint64_t failures_there;
} pdlvm_cost;

/* Receives each cost. Any status but PDLVM_OK ends pdlvm_profile with that status. */
typedef pdlvm_status (*pdlvm_cost_handler)(const pdlvm_cost *cost, void *user);

/* Runs pdlvm_apply twice, on copies of the IR: once to count and once to time. It then calls the
 * handler for each rule, for each native that the rules call, and for the driver, in that order. It
 * uses one thread, and only the first run has diagnostics, listeners and a trace. */
PDLVM_API pdlvm_status pdlvm_profile(const pdlvm_program *program, pdlvm_ir *ir,
                                     const pdlvm_run_options *options, pdlvm_cost_handler on_cost,
                                     void *user);

#ifdef __cplusplus
}
#endif
#endif

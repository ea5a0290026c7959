/* What a rule set and its bytecode both say of phases and parameters. */
#ifndef PDLVM_BASE_SCHEDULE_H
#define PDLVM_BASE_SCHEDULE_H

#include "base/sources.h"
#include "pdlvm/run.h"

/* A schedule is a list of steps. Each opens a group that repeats, closes one, or runs the phase
 * whose number is added to STEP_RUN. */
enum { STEP_REPEAT, STEP_END, STEP_RUN };

enum { SCHEDULE_STEP_LIMIT = 10000, REPEAT_DEPTH_LIMIT = 32 };

/* In place of a driver: the phase takes the one of the run's options. */
enum { DRIVER_OF_RUN = PDLVM_SINGLE_WALK + 1 };

typedef struct {
    uint32_t driver;   /* a pdlvm_driver, or DRIVER_OF_RUN */
    uint32_t clean_up; /* PDLVM_CLEAN_UP_* */
} phase_settings;

/* The texts belong to whoever holds the list. */
typedef struct {
    const char *name;
    const char *value; /* an attribute; NULL if none is known yet */
    origin origin;     /* not in an image */
} parameter;

typedef VEC(parameter) parameter_list;

#endif

/* What a call of a built-in does when its arguments are not all known. */
#ifndef PDLVM_PROVE_CALL_MODELS_H
#define PDLVM_PROVE_CALL_MODELS_H

#include "prove/execute.h"

typedef struct {
    executor *executor;
    path *path;
    node_ref ref;
    const char *name;
    item **arguments;
    uint32_t count;
} call;

typedef struct {
    const char *name;
    outcome (*model)(const call *self);
    bool is_always_modelled; /* even where the engine could run it */
} call_model;

/* NULL for a function on numbers, and for one that is not modelled. */
const call_model *find_model(const char *name);

/* With `gives_bit`, the outcome of a test is its result. */
outcome call_on_numbers(const call *self, const number_function *function, item **arguments,
                        bool gives_bit);

/* It may hold or not, and its results may be anything. */
outcome call_blindly(const call *self);

#endif

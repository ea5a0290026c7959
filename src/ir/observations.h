/* What the ops of an IR have shown that definitions do not tell. */
#ifndef PDLVM_IR_OBSERVATIONS_H
#define PDLVM_IR_OBSERVATIONS_H

#include "base/map.h"

typedef struct {
    bool has_undeclared_properties;
    id_map property_names; /* by op name and attribute name: see properties.h */
    id_map enum_spellings; /* by unstable enum and case: how the text wrote it, as bits */
} ir_observations;

static inline bool ir_observations_add(job *job, ir_observations *all,
                                       const ir_observations *more) {
    all->has_undeclared_properties |= more->has_undeclared_properties;
    return map_merge_bits(job, &all->property_names, &more->property_names) &&
           map_merge_bits(job, &all->enum_spellings, &more->enum_spellings);
}

static inline void ir_observations_free(const job *job, ir_observations *self) {
    map_free(job, &self->property_names);
    map_free(job, &self->enum_spellings);
    self->has_undeclared_properties = false;
}

#endif

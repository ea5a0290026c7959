/* Calls of the public API with seeded arguments: mostly sound, but now and then null, stale,
 * forged, of another kind or out of range. Each failure must come with a diagnostic. */
#ifndef PDLVM_TESTS_RANDOM_CALLS_H
#define PDLVM_TESTS_RANDOM_CALLS_H

#include "engine.h"

enum { REMEMBERED = 64, LONGEST_LIST = 3 };

typedef struct {
    fixture *test;
    pdlvm_ir *ir;
    uint64_t seed;
    uint32_t fault_odds; /* one argument in so many is bad */
    bool starves;        /* memory runs out at each new failure point */
    size_t accepted, refused;
    pdlvm_op old_handles[REMEMBERED]; /* of any kind, and of any IR */
    pdlvm_type types[REMEMBERED];
    pdlvm_attr attrs[REMEMBERED];
} caller;

caller caller_open(fixture *test, uint64_t seed);

uint32_t pick_below(caller *self, size_t bound);
bool picks_fault(caller *self);
size_t pick_index(caller *self);
size_t pick_count(caller *self); /* up to LONGEST_LIST, or absurd */
const char *pick_name(caller *self);
pdlvm_type pick_type(caller *self);
pdlvm_attr pick_attr(caller *self);
pdlvm_op pick_op(caller *self);
pdlvm_value pick_value(caller *self);
pdlvm_block pick_block(caller *self);
pdlvm_region pick_region(caller *self);

/* An array of LONGEST_LIST items, or NULL. It lasts to the end of the enclosing block. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a type */
#define PICK_LIST(self, item, pick) \
    (picks_fault(self) ? NULL : (item[LONGEST_LIST]){pick(self), pick(self), pick(self)})
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes a call that gives a status, and checks what it reports. */
#define ATTEMPT(self, call) (attempt_begin(self), attempt_end((self), (call), __FILE__, __LINE__))
void attempt_begin(caller *self);
pdlvm_status attempt_end(caller *self, pdlvm_status status, const char *file, int line);

/* Each of these calls every function of its topic once. */
void build_random_terms(caller *self);
void query_random_terms(caller *self);
void query_random_ir(caller *self);

pdlvm_status make_random_change(caller *self);

#endif

/* Walks a tree of choices, depth first, by doing the work again for each leaf. The work asks
 * `choose` wherever it could go several ways, and needs to save no state. */
#ifndef PDLVM_PROVE_CHOICES_H
#define PDLVM_PROVE_CHOICES_H

#include "base/vec.h"

typedef struct {
    uint32_t taken, count;
} choice;

/* A zeroed one stands before the first leaf. */
typedef struct {
    VEC(choice) made;
    uint32_t next;
} choices;

/* Gives a number below `count`. */
static inline uint32_t choose(job *job, choices *self, uint32_t count) {
    if (count < 2 ||
        (self->next == self->made.count && !VEC_PUSH(job, &self->made, (choice){0, count})))
        return 0;
    uint32_t taken = self->made.items[self->next++].taken;
    return taken < count ? taken : count - 1;
}

static inline bool choices_remain(const choices *self) {
    for (uint32_t i = 0; i < self->next; i++)
        if (self->made.items[i].taken + 1 < self->made.items[i].count)
            return true;
    return false;
}

/* Goes on to the next leaf. After the last it gives false, and stands before the first again. */
static inline bool choices_advance(choices *self) {
    self->made.count = self->next;
    self->next = 0;
    while (self->made.count && ++VEC_LAST(&self->made).taken >= VEC_LAST(&self->made).count)
        self->made.count--;
    return self->made.count != 0;
}

#endif

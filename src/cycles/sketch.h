/* A sketch is a small piece of IR with unknowns: the least that one or more matches ask for. Its
 * parts are cells, which are joined by unification, as terms are in logic programming.
 *
 * A sketch is a guess. It leaves out what it cannot express, since the engine has the last word on
 * the IR that is built from it. */
#ifndef PDLVM_CYCLES_SKETCH_H
#define PDLVM_CYCLES_SKETCH_H

#include "rules/rule.h"

enum { MOST_CELLS = 1000, MOST_LIST_ITEMS = 32 };

/* The kind of a cell that stands for a call of a native. */
enum { CELL_CALL = KIND_NAME };

/* Cell 0 stands for none, and takes the writes that are meant for it. */
typedef uint32_t cell_id;

/* A list is a chain of cells of a range's kind. It ends in one with no tail, which stands for any
 * further items unless it is fixed. */
typedef struct {
    item_kind kind;
    bool is_fixed;   /* a type or attribute is given; a list ends; an op was seen in a run */
    bool is_absent;  /* an op is not to be built; a region has its implied body */
    bool is_kept;    /* a value is returned, even if it has other uses */
    bool is_negated; /* a call must not hold */
    cell_id same;    /* the cell that it was joined with, or 0 */
    term_id term;    /* a type or attribute; the name of an op, a call or an attribute in a list */
    cell_id type;    /* of a value or attribute; the list of types of a list of values */
    cell_id head, tail;
    cell_id owner;   /* of a value, its op or region; of an op, the region that it ends */
    uint32_t number; /* of a value that has an owner */
    cell_id operands, results, attributes, regions; /* lists; a region's arguments are results */
    cell_id terminator;                             /* of a region */
    cell_id origin; /* of an op that was seen in a run: the op that it is or replaces */
    id_span names;  /* an op has one of them, if there are any */
    ir_id node;     /* in the IR that was last built */
} cell;

typedef struct {
    job *job;
    VEC(cell) cells; /* they do not move between two calls of sketch_begin */
    bool is_void;    /* it contradicts itself, or is too large */
    uint32_t variant;
    uint64_t dice;
    bool has_choices; /* so another variant may differ */
} sketch;

/* Starts as a copy of `from`, or empty if that is NULL. The variant decides each later choice:
 * 0 takes the first option, 1 the second, and others throw dice. */
bool sketch_begin(sketch *self, const sketch *from, uint32_t variant);

/* Makes `copy` one that takes no room for more cells. */
bool sketch_keep(sketch *copy, const sketch *from);
void sketch_free(sketch *self);

/* Gives a number below `count`. */
uint32_t sketch_choose(sketch *self, uint32_t count);

static inline cell_id sketch_find(const sketch *self, cell_id id) {
    while (self->cells.items[id].same)
        id = self->cells.items[id].same;
    return id;
}

static inline cell *sketch_at(const sketch *self, cell_id id) {
    return &self->cells.items[sketch_find(self, id)];
}

/* The cell if it is of that kind, stands for itself and is not absent; or else NULL. */
static inline cell *sketch_own(const sketch *self, cell_id id, item_kind kind) {
    cell *found = &self->cells.items[id];
    return found->kind == kind && !found->same && !found->is_absent ? found : NULL;
}

/* These give 0 once the sketch is void. */
cell_id sketch_add(sketch *self, item_kind kind);
cell_id sketch_add_term(sketch *self, item_kind kind, term_id term);
cell_id sketch_prepend(sketch *self, cell_id head, cell_id tail);
cell_id sketch_empty_list(sketch *self, item_kind kind);

void sketch_unify(sketch *self, cell_id one, cell_id other);

typedef struct {
    cell_id items[MOST_LIST_ITEMS];
    term_id names[MOST_LIST_ITEMS]; /* of attributes */
    uint32_t count;
    bool is_open;
} cell_list;

/* The items that are known so far. A list that is too long makes the sketch void. */
cell_list sketch_list(sketch *self, cell_id list);

/* These add what they ask for, if it may yet be there. */
cell_id sketch_item(sketch *self, cell_id list, uint32_t index);
cell_id sketch_result(sketch *self, cell_id owner, uint32_t index);
cell_id sketch_attribute(sketch *self, cell_id op, term_id name);
cell_id sketch_type_of(sketch *self, cell_id typed);

/* Ends an open list after `count` items, or after those that it has if they are more. */
void sketch_close(sketch *self, cell_id list, uint32_t count);

/* Spells out what follows for single values from what is said of lists. */
void sketch_propagate(sketch *self);

#endif

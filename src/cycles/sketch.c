#include "cycles/sketch.h"

#include "base/bytes.h"

static bool copy_cells(sketch *to, const sketch *from, uint32_t room) {
    to->cells.count = 0;
    to->is_void = !job_ok(to->job) || !VEC_RESERVE(to->job, &to->cells, room);
    if (to->is_void)
        return false;
    to->cells.count = from ? from->cells.count : 1;
    if (from)
        memcpy(to->cells.items, from->cells.items, from->cells.count * sizeof(cell));
    to->cells.items[0] = (cell){0};
    return true;
}

bool sketch_begin(sketch *self, const sketch *from, uint32_t variant) {
    self->dice = self->variant = variant;
    self->has_choices = false;
    return copy_cells(self, from, MOST_CELLS);
}

bool sketch_keep(sketch *copy, const sketch *from) {
    copy->job = from->job;
    return copy_cells(copy, from, from->cells.count);
}

void sketch_free(sketch *self) {
    if (self->job)
        VEC_FREE(self->job, &self->cells);
}

/* The first option is the likeliest, so the dice favour it. */
uint32_t sketch_choose(sketch *self, uint32_t count) {
    if (count < 2)
        return 0;
    self->has_choices = true;
    self->dice = hash_step(self->dice, count);
    uint32_t thrown = (uint32_t)(self->dice >> 32);
    return self->variant < 2 ? self->variant : thrown % 4 ? thrown / 4 % count : 0;
}

static cell_id give_up(sketch *self) {
    self->is_void = true;
    return 0;
}

cell_id sketch_add(sketch *self, item_kind kind) {
    cell added = {.kind = kind};
    if (kind == PDLVM_KIND_OP || kind == PDLVM_KIND_REGION)
        added.results = sketch_add(self, PDLVM_KIND_VALUES);
    if (kind == PDLVM_KIND_OP) {
        added.operands = sketch_add(self, PDLVM_KIND_VALUES);
        added.attributes = sketch_add(self, PDLVM_KIND_ATTRS);
        added.regions = sketch_add(self, kind_range_of(PDLVM_KIND_REGION));
    }
    added.type = kind == PDLVM_KIND_VALUE ? sketch_add(self, PDLVM_KIND_TYPE) : 0;
    if (self->is_void || self->cells.count == MOST_CELLS)
        return give_up(self);
    self->cells.items[self->cells.count] = added;
    return self->cells.count++;
}

cell_id sketch_add_term(sketch *self, item_kind kind, term_id term) {
    cell_id added = sketch_add(self, kind);
    sketch_at(self, added)->term = term;
    sketch_at(self, added)->is_fixed = true;
    return added;
}

cell_id sketch_empty_list(sketch *self, item_kind kind) {
    return sketch_add_term(self, kind, 0);
}

cell_id sketch_prepend(sketch *self, cell_id head, cell_id tail) {
    cell_id added = sketch_add(self, sketch_at(self, tail)->kind);
    if (added) {
        sketch_at(self, added)->head = head;
        sketch_at(self, added)->tail = tail;
    }
    return added;
}

static void join(sketch *self, cell_id *kept, cell_id other) {
    if (*kept)
        sketch_unify(self, *kept, other);
    else
        *kept = other;
}

static bool allows_name(const cell *op, term_id name) {
    bool is_listed = !op->names.count;
    for (uint32_t i = 0; i < op->names.count; i++)
        is_listed |= op->names.items[i] == name;
    return op->term ? op->term == name : is_listed;
}

static void join_names(sketch *self, cell *kept, const cell *other) {
    if (!kept->term && !kept->names.count) {
        kept->term = other->term;
        kept->names = other->names;
    }
    if (!other->term && !other->names.count)
        return;
    id_span names = kept->term ? (id_span){&kept->term, 1} : kept->names;
    uint32_t allowed = 0;
    term_id first = 0;
    for (uint32_t i = names.count; i--;)
        if (allows_name(other, names.items[i])) {
            first = names.items[i];
            allowed++;
        }
    kept->term = allowed < names.count ? first : kept->term;
    self->is_void |= !allowed;
}

static void join_ops(sketch *self, cell_id op, const cell *other) {
    cell *kept = sketch_at(self, op);
    self->is_void |= other->is_fixed; /* two ops of a run are not one */
    kept->is_absent |= other->is_absent;
    join_names(self, kept, other);
    cell_list attributes = sketch_list(self, other->attributes);
    for (uint32_t i = 0; i < attributes.count; i++)
        sketch_unify(self, sketch_attribute(self, op, attributes.names[i]), attributes.items[i]);
    join(self, &kept->operands, other->operands);
    join(self, &kept->regions, other->regions);
}

static bool is_known(const cell *found) {
    return found->is_fixed || found->tail;
}

/* Of two cells that know as much, the older one stays, with the term that it had before. */
void sketch_unify(sketch *self, cell_id one, cell_id other) {
    one = sketch_find(self, one);
    other = sketch_find(self, other);
    if (self->is_void || one == other || !one || !other)
        return;
    int lead = is_known(sketch_at(self, one)) - is_known(sketch_at(self, other));
    cell_id id = lead > 0 || (!lead && one < other) ? one : other;
    cell *kept = sketch_at(self, id), *gone = sketch_at(self, one + other - id);
    gone->same = id;
    self->is_void = kept->kind != gone->kind || (kept->tail && gone->is_fixed) ||
                    (kept->is_fixed && gone->tail) ||
                    (gone->is_fixed && gone->term != kept->term) ||
                    (kept->owner && gone->owner && kept->number != gone->number);
    kept->number = kept->owner ? kept->number : gone->number;
    if (kept->kind == PDLVM_KIND_OP)
        join_ops(self, id, gone);
    join(self, &kept->owner, gone->owner);
    join(self, &kept->type, gone->type);
    join(self, &kept->head, gone->head);
    join(self, &kept->tail, gone->tail);
    join(self, &kept->results, gone->results);
    join(self, &kept->terminator, gone->terminator);
}

/* An item that shrinking has struck out is 0. */
cell_list sketch_list(sketch *self, cell_id list) {
    cell_list found;
    found.count = 0;
    const cell *link = sketch_at(self, list);
    for (uint32_t seen = 0; link->tail && !self->is_void; link = sketch_at(self, link->tail)) {
        found.names[found.count] = link->term;
        found.items[found.count] = sketch_find(self, link->head);
        found.count += link->head != 0;
        self->is_void = ++seen == MOST_LIST_ITEMS;
    }
    found.is_open = !link->is_fixed;
    return found;
}

/* Gives the link at that index, which may be the end. */
static cell *link_at(sketch *self, cell_id list, uint32_t index) {
    cell *link = sketch_at(self, index < MOST_LIST_ITEMS ? list : give_up(self));
    for (; index && !self->is_void; index--, link = sketch_at(self, link->tail)) {
        self->is_void = link->is_fixed;
        if (!link->tail) {
            link->head = sketch_add(self, kind_element(link->kind));
            link->tail = sketch_add(self, link->kind);
        }
    }
    return link;
}

cell_id sketch_item(sketch *self, cell_id list, uint32_t index) {
    link_at(self, list, index + 1);
    cell_id item = link_at(self, list, index)->head;
    return self->is_void ? 0 : item;
}

cell_id sketch_result(sketch *self, cell_id owner, uint32_t index) {
    cell_id result = sketch_item(self, sketch_at(self, owner)->results, index);
    cell *value = sketch_at(self, result);
    self->is_void |= value->owner && value->number != index;
    value->number = index;
    join(self, &value->owner, owner);
    return result;
}

/* An op of a run may have got an attribute from its origin, if that had had it. */
cell_id sketch_attribute(sketch *self, cell_id op, term_id name) {
    cell *holder = sketch_at(self, op);
    cell_list known = sketch_list(self, holder->attributes);
    for (uint32_t i = 0; i < known.count; i++)
        if (known.names[i] == name)
            return known.items[i];
    cell_id value = !holder->is_fixed ? sketch_add(self, PDLVM_KIND_ATTR)
                    : holder->origin  ? sketch_attribute(self, holder->origin, name)
                                      : give_up(self);
    holder->attributes = sketch_prepend(self, value, holder->attributes);
    sketch_at(self, holder->attributes)->term = name;
    return value;
}

cell_id sketch_type_of(sketch *self, cell_id typed) {
    cell *found = sketch_at(self, typed);
    if (!found->type)
        found->type =
            sketch_add(self, kind_is_range(found->kind) ? PDLVM_KIND_TYPES : PDLVM_KIND_TYPE);
    return found->type;
}

void sketch_close(sketch *self, cell_id list, uint32_t count) {
    cell_list known = sketch_list(self, list);
    if (known.is_open)
        link_at(self, list, known.count > count ? known.count : count)->is_fixed = true;
}

static void tie_types(sketch *self, cell_id values, cell_id types) {
    cell_list typed = sketch_list(self, values), given = sketch_list(self, types);
    uint32_t count = typed.count > given.count ? typed.count : given.count;
    for (uint32_t i = 0; i < count; i++) {
        cell_id value = sketch_item(self, values, i);
        sketch_unify(self, sketch_type_of(self, value), sketch_item(self, types, i));
    }
    if (!typed.is_open || !given.is_open) {
        sketch_close(self, values, count);
        sketch_close(self, types, count);
    }
}

/* Users come after what they use, and pass on what they know, so the walk goes backwards. */
void sketch_propagate(sketch *self) {
    for (cell_id id = self->cells.count; --id && !self->is_void;) {
        const cell *each = &self->cells.items[id];
        if (each->same)
            continue;
        if (each->kind == PDLVM_KIND_VALUES && each->type)
            tie_types(self, id, each->type);
        if (each->kind == PDLVM_KIND_OP || each->kind == PDLVM_KIND_REGION)
            for (uint32_t i = sketch_list(self, each->results).count; i--;)
                sketch_result(self, id, i);
    }
}

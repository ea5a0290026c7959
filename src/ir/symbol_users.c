/* The index is a trie. A table leads to a root, and each name of a reference one step on, to the
 * list of the ops that have a reference which starts so. The lists hold each op that belongs there
 * now, or would if the journal were undone, and may hold more. An entry is checked when it is read,
 * so that erasing an op and undoing an edit need not touch the index. */
#include "ir/symbol_users.h"

#include "ir/definition.h"
#include "ir/forest.h"
#include "ir/journal.h"
#include "ir/mirror.h"
#include "ir/symbol_references.h"
#include "ir/symbols.h"
#include "ir/walk.h"

/* Entries and lists are counted from 1. */
typedef struct symbol_user {
    ir_id op;
    uint32_t generation;
    term_id properties, attributes; /* which held the reference */
    uint32_t next;
} symbol_user;

typedef struct symbol_user_list {
    uint32_t first, last;
} symbol_user_list;

static uint64_t root_key(const ir_node *table) {
    return map_key(1U << 31 | table->state >> IR_GENERATION_SHIFT, table->id);
}

/* Adds the list if there is none. Gives 0 on failure. */
static uint32_t list_at(job *job, ir_symbol_users *index, uint64_t key) {
    uint32_t *cell =
        VEC_RESERVE(job, &index->lists, 1) ? map_cell(job, &index->list_of, key) : NULL;
    if (cell && !*cell) {
        index->lists.items[index->lists.count++] = (symbol_user_list){0};
        *cell = index->lists.count;
    }
    return cell ? *cell : 0;
}

static bool append(job *job, ir_symbol_users *index, symbol_user_list *list, const ir_node *op) {
    if (!VEC_PUSH(job, &index->entries,
                  (symbol_user){op->id, op->state >> IR_GENERATION_SHIFT, op->properties,
                                op->attributes, 0}))
        return false;
    *(list->last ? &index->entries.items[list->last - 1].next : &list->first) =
        index->entries.count;
    list->last = index->entries.count;
    return true;
}

static bool find_references(job *job, pdlvm_ir *ir, const ir_node *op) {
    ir->symbol_users.finder.found.count = 0;
    return find_symbol_references(job, ir, &ir->symbol_users.finder, op);
}

/* Enters the op for each reference that was just found in it. */
static bool enter_references(job *job, pdlvm_ir *ir, uint32_t root, const ir_node *op) {
    ir_symbol_users *index = &ir->symbol_users;
    for (uint32_t i = 0; i < index->finder.found.count; i++) {
        id_span names = attr_symbol_names(ir->context, index->finder.found.items[i]);
        for (uint32_t k = 0, list = root; k < names.count; k++, ir->journal.steps++) {
            list = list_at(job, index, map_key(list, names.items[k]));
            if (!list || !append(job, index, &index->lists.items[list - 1], op))
                return false;
        }
    }
    return true;
}

static bool is_known_table(const pdlvm_ir *ir, const ir_node *op) {
    return op_has_trait(ir->context, op->name, TRAIT_SYMBOL_TABLE);
}

/* Enters `top` and what it holds in the scope of the table whose root this is. */
static bool enter_tree(job *job, pdlvm_ir *ir, uint32_t root, const ir_node *top) {
    for (const ir_node *op = top; op->id; ir->journal.steps++) {
        if (!find_references(job, ir, op) || !enter_references(job, ir, root, op))
            return false;
        op = is_known_table(ir, op) ? ir_skip_preorder(ir, op, top) : ir_next_preorder(ir, op, top);
    }
    return true;
}

static bool enter_block(job *job, pdlvm_ir *ir, uint32_t root, const ir_node *block) {
    for (ir_id op = block->first_child; op; op = ir_get(ir, op)->next)
        if (!enter_tree(job, ir, root, ir_get(ir, op)))
            return false;
    return true;
}

/* The op that holds an op, a block or a region. The outermost op counts as holding itself, since
 * its attributes can only mean its own symbols. */
static const ir_node *holder_of(const pdlvm_ir *ir, const ir_node *node) {
    if (node->id == ir->root)
        return node;
    do
        node = ir_parent(ir, node);
    while (node->id && !node->name);
    return node;
}

/* The next op outwards in whose scope all that `holder` holds may lie; or the null node. */
static const ir_node *next_scope(pdlvm_ir *ir, const ir_node *holder) {
    ir->journal.steps += STEPS_PER_LINK;
    return is_known_table(ir, holder) ? ir_get(ir, 0) : ir_parent_op(ir, holder);
}

static bool is_in_scope(pdlvm_ir *ir, const ir_node *node, const ir_node *table) {
    const ir_node *holder = holder_of(ir, node);
    while (holder->id && holder != table)
        holder = next_scope(ir, holder);
    return holder->id != 0;
}

bool symbol_users_enter(job *job, pdlvm_ir *ir, const ir_node *node, const ir_node *origin) {
    ir_symbol_users *index = &ir->symbol_users;
    /* By then most entries are stale, and making the index again costs no more than they did. */
    if (index->entries.count > 2 * (index->first_entry_count + (uint64_t)ir->next_node)) {
        symbol_users_forget(job, ir);
        return true;
    }
    bool is_alone = !origin || (node->name && !(node->state & IR_HAS_REGIONS));
    if (is_alone && (!find_references(job, ir, node) || !index->finder.found.count))
        return job_ok(job);
    for (const ir_node *table = holder_of(ir, node); table->id; table = next_scope(ir, table)) {
        uint32_t root = map_get(&index->list_of, root_key(table));
        if (root && !(origin && is_in_scope(ir, origin, table)) &&
            !(is_alone     ? enter_references(job, ir, root, node)
              : node->name ? enter_tree(job, ir, root, node)
                           : enter_block(job, ir, root, node)))
            return false;
    }
    return true;
}

static bool enter_scope(job *job, pdlvm_ir *ir, uint32_t root, const ir_node *table) {
    bool ok = table->id != ir->root ||
              (find_references(job, ir, table) && enter_references(job, ir, root, table));
    for (const ir_node *op = ir_first_nested(ir, table); ok && op->id; op = ir_next_sibling(ir, op))
        ok = enter_tree(job, ir, root, op);
    return ok;
}

static void turn_journal(pdlvm_ir *ir) {
    ir->journal.steps += ir->journal.edits.count;
    if (ir->journal.is_rewound)
        edits_replay(ir);
    else
        edits_rewind(ir);
}

/* Gives the table's root; 0 on failure. */
static uint32_t index_table(job *job, pdlvm_ir *ir, const ir_node *table) {
    ir_symbol_users *index = &ir->symbol_users;
    uint32_t root = map_get(&index->list_of, root_key(table)), count_before = index->entries.count;
    if (root)
        return root;
    root = list_at(job, index, root_key(table));
    bool ok = root && enter_scope(job, ir, root, table);
    if (ok && ir->journal.edits.count) {
        turn_journal(ir);
        ok = enter_scope(job, ir, root, table);
        turn_journal(ir);
    }
    index->first_entry_count += index->entries.count - count_before;
    if (!ok)
        symbol_users_forget(job, ir);
    return ok ? root : 0;
}

static bool is_same_op(const ir_node *op, const symbol_user *entry) {
    return op->state >> IR_GENERATION_SHIFT == entry->generation;
}

static bool is_current(const pdlvm_ir *ir, const symbol_user *entry) {
    const ir_node *op = ir_get(ir, entry->op);
    return is_same_op(op, entry) && !(op->state & IR_ERASED) &&
           op->properties == entry->properties && op->attributes == entry->attributes;
}

/* Appends the users that are not marked IR_SEEN, and marks them. It drops the entries that cannot
 * become true again by an undo. */
static bool read_list(job *job, pdlvm_ir *ir, symbol_user_list *list, const ir_node *table,
                      id_vec *users) {
    uint32_t kept = 0;
    for (uint32_t *link = &list->first; *link; ir->journal.steps++) {
        symbol_user *entry = &ir->symbol_users.entries.items[*link - 1];
        ir_node *op = ir_get(ir, entry->op);
        bool is_user =
            is_current(ir, entry) && !(op->state & IR_SEEN) && is_in_scope(ir, op, table);
        if (is_user && !VEC_PUSH(job, users, op->id))
            return false;
        op->state |= is_user ? IR_SEEN : 0;
        if (is_user || (is_same_op(op, entry) && ir->journal.edits.count)) {
            kept = *link;
            link = &entry->next;
        } else {
            *link = entry->next;
        }
    }
    list->last = kept;
    return true;
}

/* Appends the table's users of the reference whose names these are, last name first. Within an
 * unknown op, one op may be a user for two tables: those from `first` on are not added again. */
static bool add_users(job *job, pdlvm_ir *ir, const ir_node *table, id_span names, id_vec *users,
                      uint32_t first) {
    ir_symbol_users *index = &ir->symbol_users;
    uint32_t list = index_table(job, ir, table), added_from = users->count;
    for (uint32_t i = names.count; list && i--; ir->journal.steps++)
        list = map_get(&index->list_of, map_key(list, names.items[i]));
    if (!list)
        return job_ok(job);
    bool ok = read_list(job, ir, &index->lists.items[list - 1], table, users);
    for (uint32_t i = first; i < added_from; i++, ir->journal.steps++)
        ir_get(ir, users->items[i])->state &= ~(uint32_t)IR_SEEN;
    uint32_t count = added_from;
    for (uint32_t i = added_from; i < users->count; i++)
        if (ir_get(ir, users->items[i])->state & IR_SEEN)
            users->items[count++] = users->items[i];
    users->count = count;
    for (uint32_t i = added_from; i < count; i++)
        ir_get(ir, users->items[i])->state &= ~(uint32_t)IR_SEEN;
    return ok;
}

bool ir_list_symbol_users_within(job *job, pdlvm_ir *ir, const ir_node *symbol,
                                 const ir_node *outermost, id_vec *users) {
    if (ir->whole)
        return JOB_FAIL(job, PDLVM_ERR_ARGUMENT, NOWHERE,
                        "a native that is declared parallel cannot ask for a symbol's users");
    const ir_node *table = ir_parent_op(ir, symbol);
    while (table->id && !ir_may_be_symbol_table(ir, table))
        table = next_scope(ir, table);
    uint32_t first = users->count;
    id_vec names = {0};
    for (term_id name = ir_symbol_name(ir, symbol);
         name && ir_may_be_symbol_table(ir, table) &&
         host_shows_table(job, ir, table, names.count ? symbol : NULL) &&
         VEC_PUSH(job, &names, name) && add_users(job, ir, table, VEC_SPAN(&names), users, first);
         table = table == outermost ? ir_get(ir, 0) : ir_parent_op(ir, table))
        name = ir_symbol_name(ir, table);
    VEC_FREE(job, &names);
    return job_ok(job);
}

void symbol_users_forget(const job *job, pdlvm_ir *ir) {
    ir_symbol_users *index = &ir->symbol_users;
    map_free(job, &index->list_of);
    VEC_FREE(job, &index->lists);
    VEC_FREE(job, &index->entries);
    reference_finder_free(job, &index->finder);
    index->first_entry_count = 0;
}

#ifdef PDLVM_ASSERTIONS

/* Whether `listed`, whose keys are a list and an op, has the op for each start of the reference. */
static bool is_listed(const pdlvm_ir *ir, const id_map *listed, uint32_t list, term_id reference,
                      const ir_node *op) {
    id_span names = attr_symbol_names(ir->context, reference);
    for (uint32_t i = 0; i < names.count; i++) {
        list = map_get(&ir->symbol_users.list_of, map_key(list, names.items[i]));
        if (!map_get(listed, map_key(list, op->id)))
            return false;
    }
    return true;
}

bool symbol_users_are_complete(job *job, pdlvm_ir *ir) {
    const ir_symbol_users *index = &ir->symbol_users;
    id_map listed = {0};
    for (uint32_t list = 1; list <= index->lists.count; list++)
        for (uint32_t at = index->lists.items[list - 1].first; at;
             at = index->entries.items[at - 1].next)
            if (is_current(ir, &index->entries.items[at - 1]))
                map_put(job, &listed, map_key(list, index->entries.items[at - 1].op), true);
    ir_reference_finder finder = {0};
    const ir_node *top = ir_get(ir, index->lists.count ? ir->root : 0);
    bool ok = true;
    for (const ir_node *op = top; ok && op->id; op = ir_next_preorder(ir, op, top)) {
        finder.found.count = 0;
        ok = find_symbol_references(job, ir, &finder, op);
        for (const ir_node *table = holder_of(ir, op); finder.found.count && table->id;
             table = next_scope(ir, table)) {
            uint32_t root = map_get(&index->list_of, root_key(table));
            for (uint32_t i = 0; ok && root && i < finder.found.count; i++)
                ok = is_listed(ir, &listed, root, finder.found.items[i], op);
        }
    }
    reference_finder_free(job, &finder);
    map_free(job, &listed);
    return ok;
}

#endif

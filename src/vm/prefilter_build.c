#include "vm/prefilter.h"

/* One more bit is for the guards of the default branch that take a root of any name. */
enum { NAMED_BITS = 63, LEAST_TABLE_BITS = 6, MOST_TABLE_BITS = 15 };

typedef struct {
    uint32_t guard_count, branch_count, last_branch;
    uint32_t first_guard; /* in `by_root`; it moves up as that is filled */
    bool has_details;
} root_counts;

typedef struct {
    job *job;
    prefilter *made;
    id_span guards;
    bc_branch select;
    const uint32_t *starts;
    const term_id *constants;
    uint32_t *root_numbers;   /* by name, as `root_of` */
    VEC(root_counts) counts;  /* by root */
    const uint32_t **by_root; /* guards */
    size_t guard_count, fact_count, detailed_count;
    uint32_t table_shift;
} prefilter_builder;

/* NOLINTBEGIN(bugprone-macro-parentheses): `guard` is declared here */
#define FOR_EACH_GUARD(guard, guards)                                                              \
    for (const uint32_t *guard = (guards).items; guard && guard < (guards).items + (guards).count; \
         guard += guard_size(guard))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Gives 0 for a guard that takes a root of any name. */
static term_id name_of_guard(const prefilter_builder *self, const uint32_t *guard) {
    if (guard[GUARD_BRANCH])
        return self->constants[bc_case_key(&self->select, guard[GUARD_BRANCH] - 1)];
    return guard[GUARD_FEATURES] & 1U << FEATURE_NAME ? self->constants[guard[GUARD_CONSTANTS]] : 0;
}

static uint32_t entry_of_branch(const prefilter_builder *self, uint32_t branch) {
    return self->starts[branch ? bc_case_target(&self->select, branch - 1) : self->select.target];
}

static bool make_tables(prefilter_builder *self) {
    prefilter *made = self->made;
    term_id least = UINT32_MAX, most = 0;
    FOR_EACH_GUARD(guard, self->guards) {
        term_id name = name_of_guard(self, guard);
        self->made->takes_any_name |= !name;
        made->takes_any_bare_op |= !name && !(guard[GUARD_FEATURES] & 1U << FEATURE_RESULT_TYPE);
        least = name && name < least ? name : least;
        most = name > most ? name : most;
        self->guard_count++;
        self->fact_count += guard_size(guard) - GUARD_CONSTANTS;
    }
    uint32_t bits = LEAST_TABLE_BITS;
    while (bits < MOST_TABLE_BITS && (size_t)1 << bits < self->fact_count)
        bits++;
    made->least_name = least;
    made->name_count = most ? most - least + 1 : 0;
    self->table_shift = 32 - bits;
    self->root_numbers =
        job_alloc_zeroed(self->job, (size_t)made->name_count + 1, sizeof(uint32_t));
    made->root_of = (const prefilter_root **)job_alloc(self->job, (size_t)made->name_count + 1,
                                                       sizeof *made->root_of);
    made->table = job_alloc_zeroed(
        self->job, ((size_t)1 << bits) + (size_t)FEATURE_COUNT * ROW_SIZE, sizeof(guard_set));
    self->by_root = job_alloc(self->job, self->guard_count, sizeof *self->by_root);
    return job_ok(self->job) && VEC_RESERVE(self->job, &self->counts, self->guard_count + 1) &&
           VEC_PUSH(self->job, &self->counts, (root_counts){0});
}

static bool count_guard(prefilter_builder *self, const uint32_t *guard, uint32_t *number) {
    if (!*number && VEC_PUSH(self->job, &self->counts, (root_counts){0}))
        *number = self->counts.count - 1;
    root_counts *counts = &self->counts.items[*number];
    counts->branch_count += !counts->guard_count++ || counts->last_branch != guard[GUARD_BRANCH];
    counts->last_branch = guard[GUARD_BRANCH];
    self->detailed_count += !counts->has_details && (guard[GUARD_FEATURES] & BY_DETAILS);
    counts->has_details |= (guard[GUARD_FEATURES] & BY_DETAILS) != 0;
    return job_ok(self->job) && (counts->branch_count <= NAMED_BITS ||
                                 BC_MALFORMED(self->job, "a name has too many branches"));
}

/* Sorts the guards by root, and keeps their order within each. */
static bool gather_by_root(prefilter_builder *self) {
    const prefilter *made = self->made;
    FOR_EACH_GUARD(guard, self->guards) {
        term_id name = name_of_guard(self, guard);
        if (name && !count_guard(self, guard, &self->root_numbers[name - made->least_name]))
            return false;
    }
    root_counts *counts = self->counts.items;
    for (uint32_t i = 1; i < self->counts.count; i++)
        counts[i].first_guard = counts[i - 1].first_guard + counts[i - 1].guard_count;
    FOR_EACH_GUARD(guard, self->guards) {
        term_id name = name_of_guard(self, guard);
        if (name)
            self->by_root[counts[self->root_numbers[name - made->least_name]].first_guard++] =
                guard;
    }
    return true;
}

static void add_guard(const prefilter_builder *self, const uint32_t *guard, guard_set bit,
                      prefilter_root *root, prefilter_details *details) {
    uint32_t features = guard[GUARD_FEATURES];
    const uint32_t *constant = guard + GUARD_CONSTANTS + (features >> FEATURE_NAME & 1);
    guard_set *row = self->made->table + (root->rows - self->made->table);
    for (uint32_t feature = FEATURE_PRODUCER; feature < FEATURE_COUNT; feature++) {
        row += ROW_SIZE;
        if (!(features >> feature & 1)) {
            details->any[feature] |= bit;
        } else if (feature < FEATURE_ATTRIBUTE) {
            row[term_digest(self->constants[*constant++])] |= bit;
        } else {
            row[attribute_digest(self->constants[*constant++])] |= bit;
            row[SHAPE_SEVERAL_ATTRIBUTES] |= bit;
            row[SHAPE_SEGMENT_SIZES] |= bit;
        }
    }
    for (uint32_t pair = 0; pair < PAIR_COUNT; pair++)
        details->if_different[pair] |= features & (uint32_t)GUARD_FIRST_PAIR << pair ? 0 : bit;
    details->if_retyped |= features & GUARD_KEEPS_TYPE ? 0 : bit;
    self->made->asked |= features;
    root->all |= bit;
    root->if_segmented |= features & GUARD_ASSUMES_NO_SEGMENTS ? bit : 0;
}

/* Each branch gets one bit. The bits that remain are shared out among the branches' further
 * guards. */
static void assign_bits(prefilter_builder *self, const root_counts *counts, prefilter_root *root,
                        prefilter_details *details) {
    const uint32_t **guards = self->by_root + counts->first_guard - counts->guard_count;
    uint64_t further = counts->guard_count - counts->branch_count;
    uint64_t spare = NAMED_BITS - counts->branch_count;
    uint32_t bit = self->made->takes_any_name;
    if (self->made->takes_any_name) {
        add_guard(self, (const uint32_t[]){0, 0}, 1, root, details);
        (void)VEC_PUSH(self->job, &self->made->entries, entry_of_branch(self, 0));
    }
    for (uint32_t first = 0, end = 0; first < counts->guard_count; first = end) {
        uint32_t branch = guards[first][GUARD_BRANCH];
        while (end < counts->guard_count && guards[end][GUARD_BRANCH] == branch)
            end++;
        uint64_t count = end - first;
        uint64_t bits = further <= spare ? count : 1 + (count - 1) * spare / further;
        for (uint64_t i = 0; i < count; i++)
            add_guard(self, guards[first + i], (guard_set)1 << (bit + i * bits / count), root,
                      details);
        for (; bits; bits--, bit++)
            (void)VEC_PUSH(self->job, &self->made->entries, entry_of_branch(self, branch));
    }
}

static bool add_root(prefilter_builder *self, const root_counts *counts) {
    prefilter *made = self->made;
    prefilter_root root = {.details = made->details.items,
                           .entries = made->entries.items + made->entries.count,
                           .rows = made->table +
                                   (made->roots.count * 0x9E3779B1U >> self->table_shift)};
    prefilter_details details = {0};
    assign_bits(self, counts, &root, &details);
    memcpy(root.any_producer, details.any + FEATURE_PRODUCER, sizeof root.any_producer);
    if (counts->has_details && VEC_PUSH(self->job, &made->details, details))
        root.details = &VEC_LAST(&made->details);
    return VEC_PUSH(self->job, &made->roots, root);
}

/* Roots point into the entries and the details, so those get all their room at once. The first
 * details let everything through, and serve all roots whose guards ask for none. */
static bool make_room(prefilter_builder *self) {
    prefilter *made = self->made;
    prefilter_details open;
    memset(&open, UINT8_MAX, sizeof open);
    return VEC_PREPARE(self->job, &made->roots, self->counts.count) &&
           VEC_RESERVE(self->job, &made->entries, self->guard_count + self->counts.count) &&
           VEC_RESERVE(self->job, &made->details, 1 + self->detailed_count) &&
           VEC_PUSH(self->job, &made->details, open);
}

bool prefilter_build(job *job, prefilter *made, id_span guards, const uint32_t *select,
                     const uint32_t *starts, const term_id *constants) {
    prefilter_builder self = {
        job, made, guards, bc_branch_of(select), starts, .constants = constants};
    bool ok = make_tables(&self) && gather_by_root(&self) && make_room(&self);
    for (uint32_t i = 0; ok && i < self.counts.count; i++)
        ok = add_root(&self, &self.counts.items[i]);
    for (uint32_t i = 0; ok && i <= made->name_count; i++)
        made->root_of[i] = &made->roots.items[self.root_numbers[i]];
    job_free(job, self.root_numbers);
    VEC_FREE(job, &self.counts);
    job_free(job, (void *)self.by_root);
    return job_ok(job);
}

void prefilter_free(const job *job, prefilter *self) {
    job_free(job, (void *)self->root_of);
    VEC_FREE(job, &self->roots);
    VEC_FREE(job, &self->details);
    VEC_FREE(job, &self->entries);
    job_free(job, self->table);
}

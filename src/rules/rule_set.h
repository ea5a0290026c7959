/* A rule set: what the front ends make of rule files. The compiler, the linter and `explain` start
 * from it, and a program keeps it. */
#ifndef PDLVM_RULES_RULE_SET_H
#define PDLVM_RULES_RULE_SET_H

#include "base/schedule.h"
#include "base/text.h"
#include "rules/rule.h"

/* Its members are patterns, `pdl_interp` functions, and the constraints that its driver calls: the
 * conversions of types, and the tests of what is illegal. A rule may be in several phases. */
typedef struct {
    term_id name; /* may be 0 */
    origin origin;
    phase_settings settings;
    uint32_t first_member, member_count;
} rule_phase;

/* A place where rules name an op; or an attribute of an op that is one of `ops`. */
typedef struct {
    id_span ops;
    term_id attribute;
    origin origin;
} name_use;

/* A zeroed one is empty. It owns all that its rules refer to, but for the context's terms. */
typedef struct {
    VEC(rule) rules; /* as they are written */
    source_list sources;
    definitions_list definitions;
    VEC(pdlvm_ir *) interp_files; /* those that have `pdl_interp` functions */
    pool storage;                 /* for nodes and their lists */
    bool keeps_name_uses;         /* only the linter needs them */
    VEC(name_use) name_uses;

    /* See phases.h. */
    VEC(rule_phase) phases;
    id_vec members, schedule;
    uint32_t open_phase; /* plus 1. It is the last, and takes the next rules. */
    uint32_t repeat_depth;
    parameter_list parameters;
    id_map parameter_by_name; /* counted from 1 */
} rule_set;

static inline id_span phase_members(const rule_set *set, const rule_phase *phase) {
    return phase->member_count
               ? (id_span){set->members.items + phase->first_member, phase->member_count}
               : (id_span){0};
}

void rule_set_free(const job *job, rule_set *set);

/* Adds a copy. `text` is NULL for shipped definitions. */
bool rule_set_add_definitions(job *job, rule_set *set, const char *name, const source *text);

/* Notes that `#include`, and each one that leads to its file. Gives false. */
bool rule_set_note_includes(job *job, const rule_set *set, origin include);

/* `file:line`, which is the name of whatever has none of its own. Gives 0 on failure. */
term_id rule_set_name_after_place(job *job, const rule_set *set, origin origin);

/* For a set that keeps them. It copies the list, and ignores one that is empty. */
void rule_set_add_name_use(job *job, rule_set *set, name_use use);

/* Gives the rule the role RULE_DROPPED. */
void rule_set_drop(rule_set *set, rule_index dropped);

/* Drops each rule that calls a dropped one, directly or not. */
void rule_set_drop_callers(rule_set *set);

void rule_set_print(text *out, const rule_set *set);

/* Gathers the nodes of one rule after another. Set the first two fields, and zero the rest. After a
 * failure, which is left in the job, it adds nothing. */
typedef struct {
    job *job;
    rule_set *set;
    rule rule; /* its nodes move as they grow, until it is finished */
    VEC(rule_node) nodes;
} rule_builder;

void rule_begin(rule_builder *self, rule_role role, term_id name, origin origin,
                source_range range);

/* These give 0, NULL and an empty list on failure. */
node_ref rule_add_node(rule_builder *self, rule_node node);
const rule_parts *rule_keep_parts(rule_builder *self, rule_parts parts);
id_span rule_keep_list(rule_builder *self, id_span items);

/* Takes the next place in the set, so that others can refer to a rule that is not finished. Until
 * it is, it counts as dropped. */
rule_index rule_reserve(rule_builder *self);
bool rule_finish_at(rule_builder *self, rule_index place);

/* Puts the rule at the end of the set, and in the open phase. */
bool rule_finish(rule_builder *self);

void rule_builder_free(rule_builder *self);

#endif

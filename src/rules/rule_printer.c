/* Lists a rule set for people: a line for each node, with the range that it was written in. */
#include "mlir/terms.h"
#include "rules/rule_set.h"

enum { RANGE_COLUMN = 64 };

typedef struct {
    text *out;
    const rule_set *set;
    const rule *rule;
    text line;
} rule_printer;

static void add_name(rule_printer *self, term_id name) {
    pdlvm_string bytes = name_string(self->out->job->context, name);
    text_add_quoted(&self->line, bytes.data, bytes.size);
}

static void add_refs(rule_printer *self, const char *opener, id_span refs) {
    for (uint32_t i = 0; i < refs.count; i++)
        text_add_format(&self->line, "%s%%%u", i ? ", " : opener, refs.items[i]);
    text_add(&self->line, refs.count ? ")" : "");
}

static void add_parts(rule_printer *self, const rule_node *node) {
    const rule_parts *parts = node->parts;
    for (uint32_t i = 0; i < parts->names.count; i++) {
        text_add(&self->line, i ? " | " : " ");
        add_name(self, parts->names.items[i]);
    }
    add_refs(self, node->is_commutative ? " commutative(" : " (", node->operands);
    for (uint32_t i = 0; i < parts->attribute_names.count; i++) {
        text_add(&self->line, i ? ", " : " {");
        add_name(self, parts->attribute_names.items[i]);
        text_add_format(&self->line, " = %%%u", parts->attribute_values.items[i]);
    }
    text_add(&self->line, parts->attribute_names.count ? "}" : "");
    add_refs(self, " attributes(", parts->dictionaries);
    add_refs(self, " -> (", parts->types);
    add_refs(self, " regions(", parts->regions);
    add_refs(self, " successors(", parts->successors);
}

static const char *word_for(const rule_node *node) {
    static const char *const words[] = {
        [NODE_RESULT] = "result", [NODE_RESULTS] = "results", [NODE_RANGE] = "range",
        [NODE_CALL] = "call",     [NODE_OUTPUT] = "output",   [NODE_MATCH] = "match",
        [NODE_OPERATION] = "op",  [NODE_SAME] = "same",       [NODE_EACH] = "each",
        [NODE_CREATE] = "create", [NODE_ERASE] = "erase",     [NODE_REPLACE] = "replace",
        [NODE_INVOKE] = "invoke", [NODE_BLOCK] = "block",     [NODE_LOOP] = "loop",
        [NODE_EXIT] = "exit",     [NODE_CASE] = "case"};
    if (node->is_either)
        return "either";
    if (node->form == NODE_VARIABLE)
        return node->constant ? "constant" : "any";
    return node->form == NODE_PRIMITIVE ? primitives[node->primitive].word : words[node->form];
}

static bool shows_index(const rule_node *node) {
    return node->form == NODE_PRIMITIVE ? primitives[node->primitive].flags & PRIMITIVE_HAS_INDEX
                                        : is_result(node) && node->index != NO_INDEX;
}

static void add_node(rule_printer *self, node_ref ref) {
    const rule_node *node = rule_get(self->rule, ref);
    text *line = &self->line;
    if (node->kind || node->end)
        text_add_format(line, "%%%u%s%s = ", ref, node->kind ? ": " : "",
                        node->kind ? kind_word(node->kind) : "");
    text_add_format(line, "%s%s", node->is_negated ? "not " : "", word_for(node));
    if (shows_index(node))
        text_add_format(line, " %u", node->index);
    if (node->name) {
        text_add_char(line, ' ');
        add_name(self, node->name);
    }
    if (node->constant) {
        text_add_char(line, ' ');
        mlir_write_constant(line, node->constant);
    }
    if (node->parent)
        text_add_format(line, node->form == NODE_VARIABLE ? " of type %%%u" : " %%%u",
                        node->parent);
    if (node->form == NODE_EXIT)
        text_add_format(line, " %%%u", node->target);
    add_parts(self, node);
    if (node->complaint) {
        text_add(line, " or fail ");
        add_name(self, node->complaint);
    }
}

static void end_line(rule_printer *self, uint32_t depth, uint32_t file, source_range range) {
    pdlvm_place start = sources_place(&self->set->sources, (origin){file, range.start});
    pdlvm_place end = sources_place(&self->set->sources, (origin){file, range.end});
    int width = RANGE_COLUMN - 2 * (int)depth;
    text_add_format(self->out, "%*s%-*s // ", 2 * (int)depth, "", width > 0 ? width : 0,
                    text_string(&self->line));
    if (!depth || file != self->rule->origin.file)
        text_add_format(self->out, "%s:", start.file);
    text_add_format(self->out, "%u:%u-%u:%u\n", start.line, start.column, end.line, end.column);
    self->line.size = 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): nodes nest no deeper than they were expanded. */
static void print_nodes(rule_printer *self, node_ref first, node_ref end, uint32_t depth) {
    for (node_ref ref = first; ref < end; ref = rule_skip(self->rule, ref)) {
        const rule_node *node = rule_get(self->rule, ref);
        add_node(self, ref);
        end_line(self, depth, node->origin.file, node->range);
        print_nodes(self, ref + 1, node->end, depth + 1);
    }
}

static void print_rule(rule_printer *self) {
    static const char *const roles[] = {[RULE_PATTERN] = "pattern ",
                                        [RULE_REWRITE] = "rewrite ",
                                        [RULE_CONSTRAINT] = "constraint ",
                                        [RULE_INTERP_MATCHER] = "pdl_interp matcher ",
                                        [RULE_INTERP_REWRITER] = "pdl_interp rewriter "};
    const rule *rule = self->rule;
    text_add(&self->line, roles[rule->role]);
    add_name(self, rule->name);
    if (rule->role == RULE_PATTERN)
        text_add_format(&self->line, " benefit %u", rule->benefit);
    if (rule->root)
        text_add_format(&self->line, " root %%%u", rule->root);
    add_refs(self, " gives (", rule->results);
    end_line(self, 0, rule->origin.file, rule->range);
    print_nodes(self, 1, rule->first_rewrite, 1);
    if (rule->first_rewrite && rule->first_rewrite < rule->node_count) {
        text_add(self->out, "rewrite\n");
        print_nodes(self, rule->first_rewrite, rule->node_count, 1);
    }
}

static void print_phase(rule_printer *self, const rule_phase *phase) {
    id_span members = phase_members(self->set, phase);
    text_add(&self->line, "phase ");
    add_name(self, phase->name);
    end_line(self, 0, phase->origin.file,
             (source_range){phase->origin.offset, phase->origin.offset});
    for (uint32_t i = 0; i < members.count; i++) {
        self->rule = &self->set->rules.items[members.items[i]];
        add_name(self, self->rule->name);
        end_line(self, 1, self->rule->origin.file, self->rule->range);
    }
    text_add(self->out, "\n");
}

void rule_set_print(text *out, const rule_set *set) {
    rule_printer self = {out, set, .line.job = out->job};
    if (set->phases.count > 1 || set->phases.items[0].name)
        for (uint32_t i = 0; i < set->phases.count; i++)
            print_phase(&self, &set->phases.items[i]);
    for (uint32_t i = 0; i < set->rules.count && job_ok(out->job); i++) {
        self.rule = &set->rules.items[i];
        text_add(out, i ? "\n" : "");
        print_rule(&self);
    }
    text_finish(&self.line);
}

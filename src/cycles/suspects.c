#include "cycles/suspects.h"

/* The graph's first vertices. The rules follow, and then the names. */
enum { MAKES_ANY, TAKES_ANY, FIRST_RULE };

enum { FORWARDS, BACKWARDS };

/* Each edge is in two lists, counted from 1: those of its two ends. */
typedef struct {
    uint32_t end[2], next[2];
} edge;

typedef struct {
    uint32_t first[2], degree[2];
    bool is_trimmed;
} vertex;

typedef struct {
    job *job;
    VEC(vertex) vertices;
    VEC(edge) edges;
    id_map vertex_of_name;
    id_vec stack;
} name_graph;

static node_ref used_up_op(const rule *pattern) {
    for (node_ref ref = pattern->first_rewrite; ref < pattern->node_count;
         ref = rule_skip(pattern, ref)) {
        const rule_node *node = rule_get(pattern, ref);
        if ((node->form == NODE_REPLACE || node->form == NODE_ERASE) &&
            node->parent < pattern->first_rewrite)
            return node->parent;
    }
    return 0;
}

/* Where a pattern names no root, its last op is most often it. */
node_ref rule_anchor(const rule *pattern) {
    node_ref anchor = used_up_op(pattern);
    anchor = anchor && rule_get(pattern, anchor)->form == NODE_OPERATION ? anchor : pattern->root;
    node_ref last = 0;
    for (node_ref ref = 1; !anchor && ref < pattern->first_rewrite; ref = rule_skip(pattern, ref))
        last = rule_get(pattern, ref)->form == NODE_OPERATION ? ref : last;
    anchor = anchor ? anchor : last;
    return anchor && rule_get(pattern, anchor)->form == NODE_OPERATION ? anchor : 0;
}

static void add_edge(name_graph *self, uint32_t from, uint32_t to) {
    if (!job_ok(self->job))
        return;
    vertex *ends[] = {&self->vertices.items[from], &self->vertices.items[to]};
    edge added = {{to, from}, {ends[0]->first[FORWARDS], ends[1]->first[BACKWARDS]}};
    for (uint32_t way = 0; way < 2 && (way || VEC_PUSH(self->job, &self->edges, added)); way++) {
        ends[way]->first[way] = self->edges.count;
        ends[way]->degree[way]++;
    }
}

static uint32_t vertex_of(name_graph *self, term_id name) {
    uint32_t found = map_get(&self->vertex_of_name, name);
    if (found || !VEC_PUSH(self->job, &self->vertices, (vertex){0}))
        return found;
    found = self->vertices.count - 1;
    map_put(self->job, &self->vertex_of_name, name, found);
    add_edge(self, MAKES_ANY, found);
    add_edge(self, found, TAKES_ANY);
    return found;
}

static bool makes_any_op(const pdlvm_context *context, const rule_node *node) {
    return node->form == NODE_INVOKE || (node->form == NODE_CREATE && !node->parts->names.count) ||
           (node->form == NODE_PRIMITIVE &&
            (node->primitive == PRIMITIVE_CLONE_OP || node->primitive == PRIMITIVE_CLONE_REGION)) ||
           (node->form == NODE_CALL && strcmp(name_text(context, node->name), "clone_with") == 0);
}

static void add_pattern(name_graph *self, const rule *pattern, uint32_t own) {
    node_ref used_up = used_up_op(pattern);
    id_span names = used_up ? rule_get(pattern, used_up)->parts->names : (id_span){0};
    if (!used_up)
        add_edge(self, own, own);
    else if (!names.count)
        add_edge(self, TAKES_ANY, own);
    for (uint32_t i = 0; i < names.count; i++)
        add_edge(self, vertex_of(self, names.items[i]), own);
    for (node_ref ref = pattern->first_rewrite; ref < pattern->node_count; ref++) {
        const rule_node *node = rule_get(pattern, ref);
        if (makes_any_op(self->job->context, node))
            add_edge(self, own, MAKES_ANY);
        else if (node->form == NODE_CREATE)
            add_edge(self, own, vertex_of(self, node->parts->names.items[0]));
    }
}

/* Takes away the vertices from which no cycle can be reached in that direction. */
static void trim(name_graph *self, uint32_t way) {
    vertex *vertices = self->vertices.items;
    for (uint32_t i = 0; i < self->vertices.count; i++)
        if (!vertices[i].degree[way])
            (void)VEC_PUSH(self->job, &self->stack, i);
    while (self->stack.count) {
        vertex *gone = &vertices[self->stack.items[--self->stack.count]];
        gone->is_trimmed = true;
        for (uint32_t at = gone->first[!way]; at; at = self->edges.items[at - 1].next[!way]) {
            uint32_t neighbour = self->edges.items[at - 1].end[!way];
            if (!--vertices[neighbour].degree[way])
                (void)VEC_PUSH(self->job, &self->stack, neighbour);
        }
    }
}

static void list_suspect(name_graph *self, const rule *pattern, rule_index index,
                         suspect_list *suspects) {
    id_span names = anchor_names(pattern);
    uint32_t before = suspects->count;
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t name = map_get(&self->vertex_of_name, names.items[i]);
        if (!used_up_op(pattern) || !self->vertices.items[name].is_trimmed)
            (void)VEC_PUSH(self->job, suspects, (suspect){index, names.items[i]});
    }
    if (suspects->count == before)
        (void)VEC_PUSH(self->job, suspects, (suspect){index, 0});
}

bool find_suspects(job *job, const rule_set *rules, suspect_list *suspects) {
    name_graph self = {.job = job};
    const rule *all = rules->rules.items;
    uint32_t count = FIRST_RULE + rules->rules.count;
    self.vertices.items = job_alloc_zeroed(job, count, sizeof(vertex));
    if (!self.vertices.items)
        return false;
    self.vertices.count = self.vertices.capacity = count;
    add_edge(&self, MAKES_ANY, TAKES_ANY);
    for (rule_index i = 0; i < rules->rules.count && job_ok(job); i++)
        if (all[i].role == RULE_PATTERN)
            add_pattern(&self, &all[i], FIRST_RULE + i);
    if (job_ok(job))
        trim(&self, FORWARDS);
    if (job_ok(job) && rules->phases.count == 1)
        trim(&self, BACKWARDS);
    for (rule_index i = 0; i < rules->rules.count && job_ok(job); i++)
        if (!self.vertices.items[FIRST_RULE + i].is_trimmed)
            list_suspect(&self, &all[i], i, suspects);
    VEC_FREE(job, &self.vertices);
    VEC_FREE(job, &self.edges);
    map_free(job, &self.vertex_of_name);
    VEC_FREE(job, &self.stack);
    return job_ok(job);
}

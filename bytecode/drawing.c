/* A box holds a run of instructions that all fail to one place. A recorded match has its own. The
 * matcher's end is not drawn, since every box would have an arrow to it. */
#include "bytecode/drawing.h"

#include "bytecode/disassembler.h"

enum { LABEL_WIDTH = 100 };

typedef struct {
    text *out;
    text words, line;
    const bc_module *module;
    const bc_function *matcher;
    uint32_t base; /* is added to the number of each node, so that no two phases share one */
    bc_listing listing;
    bool *is_entered; /* by a jump */
    uint32_t loops[BC_LOOP_DEPTH_LIMIT], depth;
} drawing;

static uint32_t opcode_at(const drawing *self, uint32_t index) {
    return *bc_instruction(&self->listing, index);
}

static uint32_t past_jumps(const drawing *self, uint32_t index) {
    while (opcode_at(self, index) == BC_JUMP)
        index = BC_AS(jump, bc_instruction(&self->listing, index))->target;
    return index;
}

/* Moves `words` into a quoted label, where DOT gives a meaning to quotes, escapes and entities. */
static void add_to_label(drawing *self) {
    const char *words = text_string(&self->words);
    text_add_excerpt(&self->line, words, strlen(words), LABEL_WIDTH);
    for (const char *at = text_string(&self->line); *at; at++) {
        text_add(self->out, *at == '"' || *at == '\\' ? "\\" : "");
        text_add_char(self->out, *at);
        text_add(self->out, *at == '&' ? "amp;" : "");
    }
    self->words.size = self->line.size = 0;
}

/* Its label is what `words` holds. */
static void draw_arrow(drawing *self, uint32_t from, uint32_t to, const char *style) {
    to = past_jumps(self, to);
    if (opcode_at(self, to) != BC_FINALIZE) {
        text_add_format(self->out, "  n%u -> n%u [label=\"", self->base + from, self->base + to);
        add_to_label(self);
        text_add_format(self->out, "\"%s];\n", style);
    }
    self->words.size = 0;
}

static void draw_match(drawing *self, uint32_t index) {
    const bc_record_match *match = BC_AS(record_match, bc_instruction(&self->listing, index));
    text_add_format(self->out, "  n%u [style=\"filled,rounded\", fillcolor=palegreen, label=\"",
                    self->base + index);
    text_add(&self->words,
             bc_constant_text(self->module, self->module->rules.items[match->rule].name));
    add_to_label(self);
    text_add_format(self->out, "\\nbenefit %u\"];\n", match->benefit);
    draw_arrow(self, index, index + 1, ", style=dashed, color=gray50");
}

/* `select` is no choice: every branch of the op's name runs, and so does the one for any name. */
static void draw_select(drawing *self, const char *phase) {
    bc_branch branch = bc_branch_of(bc_instruction(&self->listing, 0));
    uint32_t base = self->base;
    text_add_format(self->out, "  n%u [shape=ellipse, label=\"", base);
    text_add_format(&self->words, "the op%s%s", *phase ? " in phase " : "", phase);
    add_to_label(self);
    text_add(self->out, "\"];\n");
    text_add(&self->words, "any name");
    draw_arrow(self, 0, branch.target, "");
    for (uint32_t i = 0, first = 0; i < branch.case_count; i++) {
        if (!i || bc_case_key(&branch, i) != bc_case_key(&branch, first)) {
            first = i;
            text_add_format(self->out, "  n%u -> name%u;\n", base, base + i);
            text_add_format(self->out,
                            "  name%u [shape=ellipse, style=filled, fillcolor=lightblue, label=\"",
                            base + i);
            bc_spell_case(&self->words, self->module, &branch, i);
            add_to_label(self);
            text_add(self->out, "\\nall branches run\"];\n");
        }
        uint32_t to = past_jumps(self, bc_case_target(&branch, i));
        if (opcode_at(self, to) != BC_FINALIZE)
            text_add_format(self->out, "  name%u -> n%u;\n", base + first, base + to);
    }
}

static bool joins_box(const drawing *self, uint32_t index, uint32_t box_fails_to) {
    const uint32_t *words = bc_instruction(&self->listing, index);
    uint32_t fails_to = bc_branch_of(words).target;
    return !self->is_entered[index] && words[0] != BC_RECORD_MATCH && words[0] != BC_JUMP &&
           words[0] != BC_FINALIZE && words[0] != BC_CONTINUE &&
           (!fails_to || !box_fails_to || fails_to == box_fails_to);
}

/* Gives the box's last instruction. */
static uint32_t draw_box(drawing *self, uint32_t first) {
    uint32_t last = first, fails_to = 0;
    bc_branch branch;
    text_add_format(self->out, "  n%u [label=\"", self->base + first);
    for (;; last++) {
        const uint32_t *words = bc_instruction(&self->listing, last);
        branch = bc_branch_of(words);
        fails_to = branch.target ? branch.target : fails_to;
        bc_spell_instruction(&self->words, self->module, self->matcher, words);
        add_to_label(self);
        text_add(self->out, "\\l");
        if (opcode_is(words[0], BC_ENDS | BC_OPENS_LOOP | BC_CLOSES_LOOP) ||
            !joins_box(self, last + 1, fails_to))
            break;
    }
    text_add(self->out, "\"];\n");
    uint32_t opcode = opcode_at(self, last);
    for (uint32_t i = 0; i < branch.case_count; i++) {
        bc_spell_case(&self->words, self->module, &branch, i);
        draw_arrow(self, first, bc_case_target(&branch, i), "");
    }
    if (!opcode_is(opcode, BC_ENDS))
        draw_arrow(self, first, last + 1, "");
    if (fails_to) {
        text_add(&self->words, "else");
        draw_arrow(self, first, fails_to, ", style=dashed, color=gray50, fontcolor=gray50");
    }
    if (opcode_is(opcode, BC_OPENS_LOOP))
        self->loops[self->depth++] = last + 1;
    if (opcode_is(opcode, BC_CLOSES_LOOP)) {
        text_add(&self->words, "next");
        draw_arrow(self, first, self->loops[--self->depth], ", style=dotted, constraint=false");
    }
    return last;
}

static void draw_all(drawing *self, const char *phase) {
    uint32_t count = self->listing.starts.count;
    for (uint32_t index = 0; index < count; index++) {
        bc_branch branch = bc_branch_of(bc_instruction(&self->listing, index));
        self->is_entered[branch.target] = true;
        for (uint32_t i = 0; i < branch.case_count; i++)
            self->is_entered[bc_case_target(&branch, i)] = true;
    }
    /* From the end, so that no chain of jumps is followed twice. */
    for (uint32_t index = count; index--;) {
        bc_jump *jump = (bc_jump *)(self->listing.words.items + self->listing.starts.items[index]);
        if (opcode_at(self, index) == BC_JUMP)
            jump->target = past_jumps(self, jump->target);
    }
    draw_select(self, phase);
    for (uint32_t index = 1; index < count; index++) {
        uint32_t opcode = opcode_at(self, index);
        if (opcode == BC_RECORD_MATCH)
            draw_match(self, index);
        else if (opcode != BC_JUMP && opcode != BC_FINALIZE)
            index = draw_box(self, index);
    }
}

void bc_draw_matcher(text *out, const bc_module *module) {
    job *job = out->job;
    drawing self = {out, .words.job = job, .line.job = job, .module = module};
    text_add(out, "digraph matcher {\n"
                  "  rankdir=LR;\n"
                  "  node [shape=box, fontname=monospace, fontsize=10];\n"
                  "  edge [fontname=monospace, fontsize=10];\n");
    for (uint32_t phase = 0; phase < module->phases.count && job_ok(job); phase++) {
        self.matcher = &module->functions.items[module->matcher + phase];
        self.is_entered = job_alloc_zeroed(job, self.matcher->instruction_count, sizeof(bool));
        if (self.is_entered && bc_decode(job, module, self.matcher, &self.listing))
            draw_all(&self, bc_phase_name(module, phase));
        job_free(job, self.is_entered);
        self.base += self.matcher->code_size;
    }
    text_add(out, "}\n");
    bc_listing_free(job, &self.listing);
    text_finish(&self.words);
    text_finish(&self.line);
}

#include "vm/sieve.h"

#include <string.h>

enum { ROOT_REGISTER = 0, ROOT = IR_HEAD_OPERANDS, NO_NAME, WORD_BITS = 32 };
enum { GROUP, FIRST, DEFINER, HOLDER_COUNT };
enum { MOST_TABLE_BITS = 14, ROOT_SPARE_BITS = 1, PRODUCER_SPARE_BITS = 4 };

typedef struct {
    uint32_t in_register; /* ROOT_REGISTER if there is none */
    uint32_t operand;
} holder;

/* The names that every path to an instruction has checked: those of the producers, and then the
 * root's. 0 stands for any. */
typedef struct {
    term_id names[ROOT + 1];
    /* A group that starts at an operand, its first value, and the op that defines that. They hold
     * only if the root has no segment sizes, and so do the names that are learnt through them. */
    holder holders[HOLDER_COUNT];
    bool assumes_no_segments, is_reached;
} knowledge;

typedef struct {
    const bc_listing *matcher;
    const term_id *constants;
    knowledge *known;     /* by instruction */
    VEC(knowledge) sites; /* at the instructions that have an effect */
    bool is_possible, is_useful;
} analysis;

static void flow_to(analysis *self, uint32_t target, knowledge arriving) {
    knowledge *there = &self->known[target];
    if (!there->is_reached)
        *there = arriving;
    for (uint32_t i = 0; i <= ROOT; i++)
        if (there->names[i] != arriving.names[i])
            there->names[i] = 0;
    for (uint32_t i = 0; i < HOLDER_COUNT; i++)
        if (memcmp(&there->holders[i], &arriving.holders[i], sizeof(holder)) != 0)
            there->holders[i] = (holder){0};
    there->assumes_no_segments |= arriving.assumes_no_segments;
}

/* Which of the known names an instruction tests, or NO_NAME. */
static uint32_t name_tested_by(const uint32_t *words, knowledge *known) {
    if (words[0] == BC_CHECK_PRODUCER || words[0] == BC_SWITCH_PRODUCER)
        return words[2] == ROOT_REGISTER && words[3] < IR_HEAD_OPERANDS ? words[3] : NO_NAME;
    bool tests_op = words[0] == BC_CHECK_NAME || words[0] == BC_SWITCH_NAME;
    if (tests_op && words[1] == ROOT_REGISTER)
        return ROOT;
    holder held = known->holders[tests_op ? DEFINER : FIRST];
    if (!(tests_op ? words[1] == held.in_register
                   : words[0] == BC_CHECK_DEFINING_OP && words[2] == held.in_register))
        return NO_NAME;
    known->assumes_no_segments = true;
    return held.operand;
}

static void follow_registers(analysis *self, const uint32_t *words, holder *holders) {
    holder group = holders[GROUP], first = holders[FIRST];
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role != FIELD_OUT)
            continue;
        self->is_possible &= words[cursor.at] != ROOT_REGISTER;
        for (uint32_t i = 0; i < HOLDER_COUNT; i++)
            if (words[cursor.at] == holders[i].in_register)
                holders[i] = (holder){0};
    }
    if (words[0] == BC_GET_OPERAND_GROUP && words[2] == ROOT_REGISTER && words[3] <= words[4] &&
        words[3] < IR_HEAD_OPERANDS)
        holders[GROUP] = (holder){words[1], words[3]};
    if (words[0] == BC_EXTRACT && words[2] == group.in_register && words[3] == 0)
        holders[FIRST] = (holder){words[1], group.operand};
    if (words[0] == BC_GET_DEFINING_OP && words[2] == first.in_register)
        holders[DEFINER] = (holder){words[1], first.operand};
}

/* A name that is tested holds at the target of its case, or else at the next instruction. */
static void follow_instruction(analysis *self, uint32_t index) {
    const uint32_t *words = bc_instruction(self->matcher, index);
    knowledge failed = self->known[index];
    follow_registers(self, words, failed.holders);
    knowledge passed = failed;
    uint32_t tested = name_tested_by(words, &passed);
    FOR_EACH_FIELD (cursor, words) {
        if (cursor.spec->role == FIELD_CONSTANT && tested != NO_NAME)
            passed.names[tested] = self->constants[words[cursor.at]];
        else if (cursor.spec->role == FIELD_TARGET)
            flow_to(self, words[cursor.at], cursor.list ? passed : failed);
    }
    if (!opcode_is(words[0], BC_ENDS))
        flow_to(self, index + 1, passed);
}

static bool add_site(job *job, analysis *self, const knowledge *site) {
    self->is_possible &= site->names[ROOT] != 0;
    for (uint32_t i = 0; i < ROOT; i++)
        self->is_useful |= site->names[i] != 0;
    knowledge *last = self->sites.count ? &VEC_LAST(&self->sites) : NULL;
    if (!last || memcmp(last->names, site->names, sizeof site->names) != 0)
        return VEC_PUSH(job, &self->sites, *site);
    last->assumes_no_segments |= site->assumes_no_segments;
    return true;
}

/* One pass serves: targets lie ahead, and a loop's later rounds know the names that its first did.
 * Its body may write any register. */
static bool find_sites(job *job, analysis *self) {
    uint32_t loops[BC_LOOP_DEPTH_LIMIT] = {0}, depth = 0;
    self->known[0].is_reached = true;
    for (uint32_t index = 0; index < self->matcher->starts.count; index++) {
        uint32_t opcode = *bc_instruction(self->matcher, index);
        if (opcode_is(opcode, BC_OPENS_LOOP)) {
            loops[depth++] = index;
            memset(self->known[index].holders, 0, sizeof self->known->holders);
        }
        if (opcode_is(opcode, BC_CLOSES_LOOP) && self->known[loops[--depth]].is_reached)
            flow_to(self, index + 1, self->known[loops[depth]]);
        if (!self->known[index].is_reached)
            continue;
        follow_instruction(self, index);
        if ((opcode == BC_RECORD_MATCH || opcode == BC_CALL_CONSTRAINT) &&
            !add_site(job, self, &self->known[index]))
            return false;
    }
    return true;
}

static uint32_t table_bits(uint32_t site_count, uint32_t spare_bits) {
    uint32_t bits = spare_bits;
    while (bits < MOST_TABLE_BITS && site_count >> (bits - spare_bits))
        bits++;
    return bits;
}

static bool fill_tables(job *job, sieve *made, const analysis *self) {
    uint32_t root_bits = table_bits(self->sites.count, ROOT_SPARE_BITS);
    uint32_t producer_bits = table_bits(self->sites.count, PRODUCER_SPARE_BITS);
    *made = (sieve){job_alloc_zeroed(job, (size_t)1 << root_bits, sizeof *made->roots),
                    job_alloc_zeroed(job, (size_t)1 << producer_bits, sizeof *made->producers),
                    WORD_BITS - root_bits, WORD_BITS - producer_bits};
    if (!made->roots || !made->producers)
        return false;
    for (uint32_t site = 0; site < self->sites.count; site++) {
        const term_id *names = self->sites.items[site].names;
        uint32_t bit = 1U << site % WORD_BITS, hash = sieve_hash_root(names[ROOT]);
        sieve_root *root = &made->roots[hash >> made->root_shift];
        root->allowed |= bit;
        root->if_segmented |= self->sites.items[site].assumes_no_segments ? bit : 0;
        for (uint32_t i = 0; i < IR_HEAD_OPERANDS; i++)
            *(names[i] ? sieve_producer(made, hash, i, names[i]) : &root->any_producer[i]) |= bit;
    }
    return true;
}

bool sieve_build(job *job, sieve *made, const bc_listing *matcher, const term_id *constants) {
    analysis self = {matcher, constants, .is_possible = true};
    self.known = job_alloc_zeroed(job, (size_t)matcher->starts.count + 1, sizeof *self.known);
    bool ok = self.known && find_sites(job, &self) &&
              (!self.is_possible || !self.is_useful || fill_tables(job, made, &self));
    job_free(job, self.known);
    VEC_FREE(job, &self.sites);
    return ok;
}

void sieve_free(const job *job, sieve *self) {
    job_free(job, self->roots);
    job_free(job, self->producers);
}

/* The rules of direct_rules.pdll, matched by plain C on the library's own arena.
 *
 * Usage: direct_matcher RULES IR. It times itself as `pdlvm bench` does, and fails unless the
 * bytecode of RULES finds the same matches. */
#include "ir/arena.h"
#include "ir/attribute.h"

#include "ir/walk.h"
#include "pdlvm/pdlvm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_PASSES = 3, MOST_PASSES = 20, ENOUGH_MS = 1000 };

enum {
    ADD_ZERO,
    ADD_NEGATED,
    FACTOR,
    SUB_SELF,
    SUB_NEGATED,
    MUL_ONE,
    AND_ONES,
    AND_SELF,
    DE_MORGAN,
    XOR_ONES,
    SELECT_SAME,
    EXTEND_THEN_TRUNCATE
};

typedef uint32_t rule_set; /* a bit for each rule */

enum { ADD, SUB, MUL, AND, XOR, SELECT, TRUNC, NEG, NOT, ZEXT, CONST, OPCODE_COUNT };

static const char *const opcode_names[OPCODE_COUNT] = {"pp.add", "pp.sub",    "pp.mul",   "pp.and",
                                                       "pp.xor", "pp.select", "pp.trunc", "pp.neg",
                                                       "pp.not", "pp.zext",   "pp.const"};

/* When an op is worth a closer look. */
enum { ALWAYS = 1, IF_FIRST_TWO_AGREE = 2, IF_LAST_TWO_AGREE = 4, DIGESTS = 256 };

typedef struct {
    const pdlvm_ir *ir;
    term_id names[OPCODE_COUNT], value_key, zero, one, ones;
    uint64_t ops, matches;
    rule_set *found; /* by op */
    /* By the digests of the names of an op and of the producer of its second operand. */
    uint8_t worth_a_look[DIGESTS][DIGESTS];
} matcher;

static void require(bool holds, const char *failure) {
    if (holds)
        return;
    fprintf(stderr, "direct_matcher: %s\n", failure);
    exit(EXIT_FAILURE);
}

/* Only an op's first result has a name, so this also tests the `.0`. */
static inline bool is_op(const matcher *self, const ir_node *value, int opcode, uint32_t operands) {
    return value->name == self->names[opcode] && value->operand_count == operands;
}

static inline bool is_constant(const matcher *self, const ir_node *value, term_id wanted) {
    if (value->name != self->names[CONST])
        return false;
    const pdlvm_context *context = self->ir->context;
    term_id held = attr_dictionary_get(context, value->properties, self->value_key);
    return (held ? held : attr_dictionary_get(context, value->attributes, self->value_key)) ==
           wanted;
}

static inline const ir_node *operand(const matcher *self, const ir_node *op, int index) {
    return ir_get(self->ir, op->head_operands[index]);
}

static inline rule_set rule_if(int rule, bool holds) {
    return (rule_set)holds << rule;
}

static inline rule_set match_binary(const matcher *self, const ir_node *op) {
    const ir_node *x = operand(self, op, 0);
    const ir_node *y = operand(self, op, 1);
    if (op->name == self->names[ADD])
        return rule_if(ADD_ZERO, is_constant(self, y, self->zero)) |
               rule_if(ADD_NEGATED, is_op(self, y, NEG, 1)) |
               rule_if(FACTOR, is_op(self, x, MUL, 2) && is_op(self, y, MUL, 2) &&
                                   x->head_operands[0] == y->head_operands[0] &&
                                   op->result_count == 1);
    if (op->name == self->names[AND])
        return rule_if(AND_ONES, is_constant(self, y, self->ones)) | rule_if(AND_SELF, x == y) |
               rule_if(DE_MORGAN,
                       is_op(self, x, NOT, 1) && is_op(self, y, NOT, 1) && op->result_count == 1);
    if (op->name == self->names[SUB])
        return rule_if(SUB_SELF, x == y) | rule_if(SUB_NEGATED, is_op(self, y, NEG, 1));
    if (op->name == self->names[MUL])
        return rule_if(MUL_ONE, is_constant(self, y, self->one));
    return rule_if(XOR_ONES, op->name == self->names[XOR] && is_constant(self, y, self->ones));
}

static inline rule_set match_op(const matcher *self, const ir_node *op) {
    if (op->operand_count == 2)
        return match_binary(self, op);
    if (is_op(self, op, SELECT, 3))
        return rule_if(SELECT_SAME, op->head_operands[1] == op->head_operands[2]);
    if (!is_op(self, op, TRUNC, 1) || op->result_count != 1)
        return 0;
    const ir_node *extension = operand(self, op, 0);
    return rule_if(EXTEND_THEN_TRUNCATE, is_op(self, extension, ZEXT, 1) &&
                                             operand(self, extension, 0)->type == op->type);
}

/* Free of jumps, since mispredicted ones would be most of the cost of an op that fails. */
static inline bool may_match(const matcher *self, const ir_node *op) {
    const ir_id *operands = op->head_operands;
    int facts = ALWAYS | (operands[0] == operands[1]) * IF_FIRST_TWO_AGREE |
                (operands[1] == operands[2]) * IF_LAST_TWO_AGREE;
    return self->worth_a_look[term_digest(op->name)][op->shape.producers[1]] & facts;
}

static void match_within(matcher *self, const ir_node *parent);

static void match_block(matcher *self, const ir_node *block) {
    for (const ir_node *op = ir_get(self->ir, block->first_child); op->id;
         op = ir_next_in_block(self->ir, op)) {
        self->ops++;
        rule_set rules = UNLIKELY(may_match(self, op)) ? match_op(self, op) : 0;
        if (UNLIKELY(rules)) {
            self->found[op->id] = rules;
            self->matches += (uint64_t)__builtin_popcount(rules);
        }
        if (UNLIKELY(op->state & IR_HAS_REGIONS))
            match_within(self, op);
    }
}

static void match_within(matcher *self, const ir_node *parent) {
    const pdlvm_ir *ir = self->ir;
    id_span regions = ir_regions(ir, parent);
    for (uint32_t i = 0; i < regions.count; i++)
        for (ir_id id = ir_get(ir, regions.items[i])->first_child; id; id = ir_get(ir, id)->next)
            match_block(self, ir_get(ir, id));
}

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double best_pass_ms(matcher *self) {
    double best = 0;
    double total = 0;
    for (int pass = 0; pass < FEWEST_PASSES || (pass < MOST_PASSES && total < ENOUGH_MS); pass++) {
        self->ops = self->matches = 0;
        double start = cpu_ms();
        match_within(self, ir_get(self->ir, self->ir->root));
        double time = cpu_ms() - start;
        best = pass && best < time ? best : time;
        total += time;
    }
    return best;
}

/* The library hides its interner, so a term's id comes from an op that is read for the purpose. */
static ir_node sample_op(pdlvm_context *context, const char *name, int value) {
    char text[64];
    int size = snprintf(text, sizeof text, "\"%s\"() {value = %d} : () -> ()", name, value);
    pdlvm_input input = {.name = name, .text = text, .size = (size_t)size};
    pdlvm_ir *ir = NULL;
    require(pdlvm_ir_read(context, &input, NULL, &ir) == PDLVM_OK, "cannot read a sample op");
    ir_node op = *ir_get(ir, pdlvm_block_first_op(ir, pdlvm_ir_body(ir)).id);
    pdlvm_ir_destroy(ir);
    return op;
}

static attr_entry sample_entry(pdlvm_context *context, int value) {
    const term *entries = term_get(context, sample_op(context, "pp.const", value).attributes);
    return (attr_entry){entries->children[0], entries->children[1]};
}

static void fill_filter(matcher *self) {
    static const int by_producer[][2] = {{ADD, CONST}, {ADD, NEG},   {ADD, MUL}, {SUB, NEG},
                                         {MUL, CONST}, {AND, CONST}, {AND, NOT}, {XOR, CONST}};
    static const uint8_t by_root[OPCODE_COUNT] = {[SUB] = IF_FIRST_TWO_AGREE,
                                                  [AND] = IF_FIRST_TWO_AGREE,
                                                  [SELECT] = IF_LAST_TWO_AGREE,
                                                  [TRUNC] = ALWAYS};
    for (size_t i = 0; i < sizeof by_producer / sizeof *by_producer; i++)
        self->worth_a_look[term_digest(self->names[by_producer[i][0]])]
                          [term_digest(self->names[by_producer[i][1]])] |= ALWAYS;
    for (int root = 0; root < OPCODE_COUNT; root++)
        for (int producer = 0; producer < DIGESTS; producer++)
            self->worth_a_look[term_digest(self->names[root])][producer] |= by_root[root];
}

static matcher create_matcher(const pdlvm_ir *ir) {
    pdlvm_context *context = ir->context;
    matcher self = {.ir = ir,
                    .value_key = sample_entry(context, 0).name,
                    .zero = sample_entry(context, 0).value,
                    .one = sample_entry(context, 1).value,
                    .ones = sample_entry(context, -1).value,
                    .found = calloc((size_t)ir->chunks.count * IR_CHUNK_NODES, sizeof(rule_set))};
    require(self.found != NULL, "out of memory");
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
        self.names[opcode] = sample_op(context, opcode_names[opcode], 0).name;
    fill_filter(&self);
    return self;
}

static pdlvm_status expect_found(const pdlvm_match_info *match, void *user) {
    const matcher *self = user;
    bool is_found = match->rule <= EXTEND_THEN_TRUNCATE &&
                    (self->found[match->root.id] & rule_if((int)match->rule, true));
    return is_found ? PDLVM_OK : PDLVM_ERR_CANCELLED;
}

static void compare_with_bytecode(matcher *self, pdlvm_ir *ir, const char *path) {
    pdlvm_input rules = {.name = path};
    pdlvm_program *program = NULL;
    pdlvm_vm *vm = NULL;
    require(pdlvm_program_load(ir->context, &rules, 1, NULL, &program) == PDLVM_OK &&
                pdlvm_vm_create(program, &vm) == PDLVM_OK,
            "cannot load the rules");
    require(pdlvm_match(vm, ir, NULL, expect_found, self) == PDLVM_OK &&
                pdlvm_vm_report(vm)->matches == self->matches,
            "the bytecode finds other matches");
    pdlvm_vm_destroy(vm);
    pdlvm_program_destroy(program);
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: direct_matcher RULES IR");
    pdlvm_context_options options = {.struct_size = sizeof options,
                                     .on_diagnostic = pdlvm_print_diagnostic,
                                     .diagnostic_user = stderr};
    pdlvm_input input = {.name = argv[2]};
    pdlvm_context *context = NULL;
    pdlvm_ir *ir = NULL;
    require(pdlvm_context_create(&options, &context) == PDLVM_OK &&
                pdlvm_ir_read(context, &input, NULL, &ir) == PDLVM_OK,
            "cannot read the IR");
    matcher self = create_matcher(ir);
    double best_ms = best_pass_ms(&self);
    compare_with_bytecode(&self, ir, argv[1]);
    printf("{\"ops\": %" PRIu64 ", \"matches\": %" PRIu64 ", \"match_ns_per_op\": %.3f}\n",
           self.ops, self.matches, self.ops ? best_ms * 1e6 / (double)self.ops : 0);
    free(self.found);
    pdlvm_ir_destroy(ir);
    pdlvm_context_destroy(context);
    return 0;
}

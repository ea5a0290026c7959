#include "random_calls.h"
#include "sweep.h"

uint32_t pick_below(caller *self, size_t bound) {
    return random_below(&self->seed, bound);
}

bool picks_fault(caller *self) {
    return !pick_below(self, self->fault_odds);
}

size_t pick_index(caller *self) {
    static const size_t wild[] = {3, 4, 1000, UINT32_MAX, SIZE_MAX / 2 + 1, SIZE_MAX};
    return picks_fault(self) ? wild[pick_below(self, LENGTH_OF(wild))] : pick_below(self, 3) / 2;
}

size_t pick_count(caller *self) {
    return picks_fault(self) ? SIZE_MAX >> pick_below(self, 3) : pick_below(self, LONGEST_LIST + 1);
}

const char *pick_name(caller *self) {
    static const char *const sound[] = {"t.a", "t.b", "t.root", "k", "sym_name"};
    static const char *const odd[] = {
        NULL,          "",          "a \"b\"\n",           "cf.br",
        "arith.addi",  "func.func", "operandSegmentSizes", "value",
        "func.return", "scf.if",    "builtin.module",      "cf.cond_br"};
    return picks_fault(self) ? odd[pick_below(self, LENGTH_OF(odd))]
                             : sound[pick_below(self, LENGTH_OF(sound))];
}

/* Ids near that of a real term name terms of every kind, and inner parts of them. */
static uint32_t pick_term(caller *self, uint32_t sound) {
    const uint32_t wild[] = {0, UINT32_MAX, sound - 1, sound + 1, pick_below(self, sound)};
    return picks_fault(self) ? wild[pick_below(self, LENGTH_OF(wild))] : sound;
}

pdlvm_type pick_type(caller *self) {
    return (pdlvm_type){pick_term(self, self->types[pick_below(self, REMEMBERED)].id)};
}

pdlvm_attr pick_attr(caller *self) {
    return (pdlvm_attr){pick_term(self, self->attrs[pick_below(self, REMEMBERED)].id)};
}

static pdlvm_op pick_handle(caller *self, uint32_t id, uint32_t generation) {
    pdlvm_op *old = &self->old_handles[pick_below(self, REMEMBERED)];
    if (!picks_fault(self))
        return *old = (pdlvm_op){id, generation};
    const pdlvm_op wild[] = {{0, 0},
                             *old,
                             {id, generation + 1},
                             {UINT32_MAX >> pick_below(self, 24), 0},
                             {pick_below(self, 200), pick_below(self, 2)}};
    return wild[pick_below(self, LENGTH_OF(wild))];
}

/* `part_count` of it is not 0, if there is such an op. */
static pdlvm_op live_op(caller *self, size_t (*part_count)(const pdlvm_ir *, pdlvm_op)) {
    pdlvm_op root = pdlvm_ir_root(self->ir), chosen = root;
    size_t seen = 0;
    for (pdlvm_op op = root; op.id; op = pdlvm_walk_preorder(self->ir, root, op))
        if ((!part_count || part_count(self->ir, op)) && !pick_below(self, ++seen))
            chosen = op;
    return chosen;
}

static pdlvm_region live_region(caller *self) {
    pdlvm_op op = live_op(self, pdlvm_op_region_count);
    return pdlvm_op_region(self->ir, op, pick_below(self, pdlvm_op_region_count(self->ir, op)));
}

static pdlvm_block live_block(caller *self) {
    pdlvm_block block = pdlvm_region_first_block(self->ir, live_region(self));
    while (pdlvm_block_next(self->ir, block).id && pick_below(self, 3))
        block = pdlvm_block_next(self->ir, block);
    return block;
}

pdlvm_op pick_op(caller *self) {
    pdlvm_op op = live_op(self, pick_below(self, 4) ? NULL : pdlvm_op_successor_count);
    return pick_handle(self, op.id, op.generation);
}

pdlvm_value pick_value(caller *self) {
    pdlvm_value value = pdlvm_block_argument(self->ir, live_block(self), pick_below(self, 2));
    if (!value.id) {
        pdlvm_op op = live_op(self, pdlvm_op_result_count);
        value =
            pdlvm_op_result(self->ir, op, pick_below(self, pdlvm_op_result_count(self->ir, op)));
    }
    pdlvm_op picked = pick_handle(self, value.id, value.generation);
    return (pdlvm_value){picked.id, picked.generation};
}

pdlvm_block pick_block(caller *self) {
    pdlvm_block block = live_block(self);
    pdlvm_op picked = pick_handle(self, block.id, block.generation);
    return (pdlvm_block){picked.id, picked.generation};
}

pdlvm_region pick_region(caller *self) {
    pdlvm_region region = live_region(self);
    pdlvm_op picked = pick_handle(self, region.id, region.generation);
    return (pdlvm_region){picked.id, picked.generation};
}

caller caller_open(fixture *test, uint64_t seed) {
    static const char *const types[] = {"i1",
                                        "i8",
                                        "si70",
                                        "index",
                                        "f32",
                                        "f8E8M0FNU",
                                        "complex<f32>",
                                        "tuple<i8, f32>",
                                        "(i8) -> i1",
                                        "tensor<2xi8>",
                                        "tensor<?xf32>",
                                        "vector<[2]xf32>",
                                        "memref<2xi8, 1>",
                                        "!t.x<1>",
                                        "tensor<1xcomplex<f32>>",
                                        "tensor<1x!t.s>"};
    static const char *const attrs[] = {"1 : i8",
                                        "2.5 : f32",
                                        "\"s\"",
                                        "[1.0 : f32, 2.0 : f32]",
                                        "{k = 1}",
                                        "@f",
                                        "@m::@f",
                                        "i8",
                                        "#t.x<1>",
                                        "loc(\"a\":1:2)",
                                        "array<i32: 1, 0, 0>",
                                        "dense<[1.0, 2.0]> : tensor<2xf32>",
                                        "dense<(1, 2)> : tensor<2xcomplex<i8>>",
                                        "dense<\"s\"> : tensor<2x!t.s>",
                                        "sparse<0, 1> : tensor<2xi8>",
                                        "affine_map<(i)[s] -> (i, s)>",
                                        "strided<[1]>"};
    caller opened = {test, .seed = seed, .fault_odds = 4U << seed % 4};
    for (size_t i = 0; i < REMEMBERED; i++) {
        assert_ok(test,
                  pdlvm_type_parse(test->context, types[i % LENGTH_OF(types)], &opened.types[i]));
        assert_ok(test,
                  pdlvm_attr_parse(test->context, attrs[i % LENGTH_OF(attrs)], &opened.attrs[i]));
    }
    return opened;
}

void attempt_begin(caller *self) {
    if (self->starves)
        sweep_arm(self->test);
}

pdlvm_status attempt_end(caller *self, pdlvm_status status, const char *file, int line) {
    if (self->starves)
        sweep_disarm(self->test, status, status, file, line);
    if (status != PDLVM_OK)
        check_contains(buffer_text(&self->test->diagnostics), "error: ", file, line);
    ++*(status == PDLVM_OK ? &self->accepted : &self->refused);
    return status;
}

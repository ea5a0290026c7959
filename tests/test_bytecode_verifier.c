/* Code that no compiler would emit, written byte by byte. */
#include "engine.h"

#include "bytecode/guards.h"
#include "bytecode/verifier.h"
#include "ir/context.h"

#include <string.h>

/* The registers of every function, and the constants. */
enum { ROOT, OP, VALUE, VALUES, ATTR, REGISTER_COUNT };
enum { A_NAME, A_TYPE, EMPTY_NAME, CONSTANT_COUNT };
enum { REWRITER, MATCHER, PROCEDURE, CONSTRAINT, FUNCTION_COUNT };

typedef struct {
    bc_module module;
    uint8_t code[512];
    origin origins[256];
    item_kind registers[REGISTER_COUNT + 1]; /* the last is the kind of the procedure's result */
    bc_function functions[FUNCTION_COUNT];
    bc_rule rule;
    bc_constant constants[CONSTANT_COUNT];
    char texts[5];
    uint32_t guards[5];
    bc_phase phase;
    uint32_t steps[3], procedure;
} sample;

#define BORROW(array) \
    { (array), LENGTH_OF(array), 0 }

/* Each function takes an op, and starts as a lone `finalize`, which in the matcher follows a
 * `select`. The constraint declines instead. Code is added after these. */
#define SELECT BC_SELECT, ROOT, 0, 0
enum { SELECT_SIZE = 4, FIRST_FREE_BYTE = SELECT_SIZE + 2 };

static void sample_init(sample *self) {
    bc_function finalize = {.code_start = SELECT_SIZE,
                            .code_size = 1,
                            .instruction_count = 1,
                            .register_count = REGISTER_COUNT,
                            .parameter_count = 1};
    bc_function matcher = finalize;
    matcher.code_start = 0;
    matcher.code_size = SELECT_SIZE + 1;
    matcher.instruction_count = 2;
    bc_function procedure = finalize;
    procedure.procedure_name = A_NAME + 1;
    procedure.result_count = 1;
    bc_function constraint = procedure;
    constraint.is_constraint = true;
    constraint.code_start = FIRST_FREE_BYTE - 1;
    *self = (sample){.module = {.code = BORROW(self->code),
                                .origins = BORROW(self->origins),
                                .registers = BORROW(self->registers),
                                .functions = BORROW(self->functions),
                                .matcher = MATCHER,
                                .guards = {self->guards, 4, 0},
                                .phases = {&self->phase, 1, 0},
                                .phase_procedures = {&self->procedure, 0, 0},
                                .schedule = BORROW(self->steps),
                                .rules = {&self->rule, 1, 0},
                                .constants = BORROW(self->constants),
                                .texts = BORROW(self->texts)},
                     .code = {SELECT, BC_FINALIZE, BC_DECLINE},
                     .guards = {0, 1 << FEATURE_NAME | 1 << FEATURE_RESULT_TYPE, A_NAME, A_TYPE},
                     .phase = {.guards_end = 4},
                     .steps = {STEP_REPEAT, STEP_RUN, STEP_END},
                     .registers = {PDLVM_KIND_OP, PDLVM_KIND_OP, PDLVM_KIND_VALUE,
                                   PDLVM_KIND_VALUES, PDLVM_KIND_ATTR, PDLVM_KIND_OP},
                     .functions = {finalize, matcher, procedure, constraint},
                     .rule = {.name = A_NAME, .rewriter = REWRITER},
                     .constants = {{KIND_NAME, 0, 1}, {PDLVM_KIND_TYPE, 2, 2}, {KIND_NAME, 1, 0}},
                     .texts = "a\0i8"};
}

/* `error` is NULL for a sample that is sound. */
static void check(fixture *test, const sample *self, const char *error) {
    job job = context_job(test->context);
    bc_verifier verifier = {.job = &job, .module = &self->module};
    bool is_sound = bc_verify_tables(&job, &self->module);
    for (uint32_t function = 0; is_sound && function < FUNCTION_COUNT; function++) {
        is_sound = bc_verify_begin(&verifier, function);
        for (uint32_t i = 0; is_sound && i < self->functions[function].instruction_count; i++)
            is_sound = bc_verify_next(&verifier);
        is_sound = is_sound && bc_verify_end(&verifier);
    }
    bc_verifier_free(&verifier);
    if (error)
        assert_reported(test, error);
    else
        assert_ok(test, job.status);
    assert_int_equal(is_sound, !error);
}

typedef struct {
    const char *error;
    uint32_t function, instruction_count, size;
    uint8_t bytes[24];
} code_row;

#define CODE(...)                       \
    sizeof((uint8_t[]){__VA_ARGS__}), { \
        __VA_ARGS__                     \
    }
#define LOOP BC_GET_OPERANDS, VALUES, ROOT, BC_FOREACH, VALUE, VALUES

/* A target is the number of instructions that it skips. */
static const code_row code_rows[] = {
    {NULL, MATCHER, 7,
     CODE(LOOP, BC_CHECK_NOT_NULL, VALUE, 2, BC_CHECK_NOT_NULL, ROOT, 2, BC_GET_INDEX, ATTR,
          BC_CONTINUE, BC_FINALIZE)},
    {NULL, MATCHER, 2, CODE(BC_RECORD_MATCH, 0, 1, 0, 0, 1, ROOT, BC_FINALIZE)},
    {NULL, REWRITER, 2, CODE(BC_ERASE, ROOT, BC_FINALIZE)},

    {"select starts the matcher", MATCHER, 2, CODE(SELECT, BC_FINALIZE)},
    {"or is empty", REWRITER, 0, CODE(BC_FINALIZE)},
    {"is unknown", MATCHER, 1, CODE(0x0F)},
    {"is unknown", MATCHER, 1, CODE(BC_OPCODE_LIMIT)},
    {"cut short", MATCHER, 1, CODE(BC_GET_OPERAND, VALUE, ROOT)},
    {"cut short", MATCHER, 1, CODE(BC_GET_OPERAND, VALUE, ROOT, 0x80)},
    {"cut short", MATCHER, 1, CODE(BC_RECORD_MATCH, 0, 1, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F, ROOT)},
    {"cut short", MATCHER, 2,
     CODE(BC_GET_OPERAND, VALUE, ROOT, 0x80, 0x80, 0x80, 0x80, 0x10, BC_FINALIZE)},
    {"jumps past the end", MATCHER, 2, CODE(BC_JUMP, 1, BC_FINALIZE)},
    {"jumps past the end", MATCHER, 2, CODE(BC_JUMP, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F, BC_FINALIZE)},
    {"bytes follow", MATCHER, 1, CODE(BC_FINALIZE, BC_FINALIZE)},
    {"runs off the end", MATCHER, 1, CODE(BC_MOVE, OP, ROOT)},

    {"register that does not exist", MATCHER, 2, CODE(BC_MOVE, REGISTER_COUNT, ROOT, BC_FINALIZE)},
    {"constant that does not exist", MATCHER, 2,
     CODE(BC_CHECK_NAME, ROOT, CONSTANT_COUNT, 0, BC_FINALIZE)},
    {"rule that does not exist", MATCHER, 2, CODE(BC_RECORD_MATCH, 1, 1, 0, 0, 0, BC_FINALIZE)},
    {"wrong kind", MATCHER, 2, CODE(BC_MOVE, VALUE, ROOT, BC_FINALIZE)},
    {"wrong kind", MATCHER, 2, CODE(BC_GET_OPERAND, OP, ROOT, 0, BC_FINALIZE)},
    {"wrong kind", MATCHER, 2, CODE(BC_LOAD, ATTR, A_TYPE, BC_FINALIZE)},
    {"wrong kind", MATCHER, 2, CODE(BC_SWITCH_NAME, ROOT, 0, 1, A_TYPE, 0, BC_FINALIZE)},
    {"wrong kind", MATCHER, 2, CODE(BC_CONCATENATE, VALUES, 1, ROOT, BC_FINALIZE)},
    {"rewriter does not take", MATCHER, 2, CODE(BC_RECORD_MATCH, 0, 1, 0, 0, 0, BC_FINALIZE)},
    {"rewriter does not take", MATCHER, 3,
     CODE(BC_GET_OPERAND, VALUE, ROOT, 0, BC_RECORD_MATCH, 0, 1, 0, 0, 1, VALUE, BC_FINALIZE)},

    {"benefit past the limit", MATCHER, 2,
     CODE(BC_RECORD_MATCH, 0, 0x80, 0x80, 2, 0, 0, 1, ROOT, BC_FINALIZE)},
    {"means nothing", REWRITER, 2, CODE(BC_ENTER, ROOT, 2, BC_FINALIZE)},
    {"means nothing", REWRITER, 2, CODE(BC_CREATE_OP, OP, A_NAME, 3, 0, 0, 0, BC_FINALIZE)},
    {"means nothing", MATCHER, 2, CODE(BC_CALL_CONSTRAINT, A_NAME, 2, 0, 0, 0, BC_FINALIZE)},
    {"empty name", REWRITER, 2, CODE(BC_CREATE_OP, OP, EMPTY_NAME, 0, 0, 0, 0, BC_FINALIZE)},
    {"empty name", REWRITER, 3,
     CODE(BC_GET_NAME, ATTR, ROOT, BC_CREATE_OP, OP, A_NAME, 0, 0, 1, EMPTY_NAME, ATTR, 0,
          BC_FINALIZE)},

    {"may be unset", MATCHER, 2, CODE(BC_MOVE, OP, OP, BC_FINALIZE)},
    {"may be unset", MATCHER, 4,
     CODE(BC_CHECK_NOT_NULL, ROOT, 1, BC_MOVE, OP, ROOT, BC_MOVE, ROOT, OP, BC_FINALIZE)},
    {"may be unset", MATCHER, 5, CODE(LOOP, BC_CONTINUE, BC_CHECK_NOT_NULL, VALUE, 0, BC_FINALIZE)},

    {"outside any loop", MATCHER, 2, CODE(BC_CONTINUE, BC_FINALIZE)},
    {"outside any loop", MATCHER, 2, CODE(BC_GET_INDEX, ATTR, BC_FINALIZE)},
    {"has no continue", MATCHER, 3, CODE(LOOP, BC_FINALIZE)},
    {"jumps into a loop", MATCHER, 5,
     CODE(BC_CHECK_NOT_NULL, ROOT, 2, LOOP, BC_CONTINUE, BC_FINALIZE)},

    {"is in the matcher", MATCHER, 2, CODE(BC_ERASE, ROOT, BC_FINALIZE)},
    {"is in a rewriter", REWRITER, 2, CODE(BC_RECORD_MATCH, 0, 1, 0, 0, 1, ROOT, BC_FINALIZE)},
    {"is in a rewriter", REWRITER, 4,
     CODE(BC_GET_RESULTS, VALUES, ROOT, BC_FOREACH_USER, OP, VALUES, BC_CONTINUE, BC_FINALIZE)},

    {NULL, PROCEDURE, 2, CODE(BC_CALL, PROCEDURE, 1, ROOT, 1, OP, BC_RETURN, 1, OP)},
    {"is in the matcher", MATCHER, 2, CODE(BC_CALL, PROCEDURE, 1, ROOT, 1, OP, BC_FINALIZE)},
    {"is in the matcher", MATCHER, 1, CODE(BC_FAIL, A_NAME)},
    {"procedure that does not exist", REWRITER, 2,
     CODE(BC_CALL, REWRITER, 1, ROOT, 0, BC_FINALIZE)},
    {"procedure that does not exist", REWRITER, 2,
     CODE(BC_CALL, FUNCTION_COUNT, 0, 0, BC_FINALIZE)},
    {"does not fit the procedure", REWRITER, 2, CODE(BC_CALL, PROCEDURE, 0, 1, OP, BC_FINALIZE)},
    {"does not fit the procedure", REWRITER, 2, CODE(BC_CALL, PROCEDURE, 1, ROOT, 0, BC_FINALIZE)},
    {"does not fit the procedure", REWRITER, 2,
     CODE(BC_CALL, PROCEDURE, 1, ROOT, 1, ATTR, BC_FINALIZE)},
    {"results of a procedure", REWRITER, 1, CODE(BC_RETURN, 0)},
    {"results of a procedure", PROCEDURE, 1, CODE(BC_RETURN, 0)},
    {"results of a procedure", PROCEDURE, 2, CODE(BC_GET_NAME, ATTR, ROOT, BC_RETURN, 1, ATTR)},

    {NULL, MATCHER, 2, CODE(BC_TRY_CALL, CONSTRAINT, 1, 1, ROOT, 1, OP, 0, BC_FINALIZE)},
    {NULL, CONSTRAINT, 3,
     CODE(BC_TRY_CALL, CONSTRAINT, 0, 1, ROOT, 1, OP, 1, BC_RETURN, 1, OP, BC_DECLINE)},
    {"number", MATCHER, 2, CODE(BC_TRY_CALL, CONSTRAINT, 2, 1, ROOT, 1, OP, 0, BC_FINALIZE)},
    {"does not fit the procedure", MATCHER, 2,
     CODE(BC_TRY_CALL, PROCEDURE, 0, 1, ROOT, 1, OP, 0, BC_FINALIZE)},
    {"does not fit the procedure", REWRITER, 2,
     CODE(BC_CALL, CONSTRAINT, 1, ROOT, 1, OP, BC_FINALIZE)},
    {"is in a constraint", CONSTRAINT, 2, CODE(BC_ERASE, ROOT, BC_DECLINE)},
    {"is in a constraint", CONSTRAINT, 2, CODE(BC_RECORD_MATCH, 0, 1, 0, 0, 1, ROOT, BC_DECLINE)},
    {"is in a constraint", CONSTRAINT, 1, CODE(BC_FINALIZE)},
    {"is in no constraint", MATCHER, 1, CODE(BC_DECLINE)},
    {"is in no constraint", PROCEDURE, 1, CODE(BC_DECLINE)},
};

static void add_code(sample *self, uint32_t function, uint32_t instruction_count,
                     const uint8_t *bytes, uint32_t size) {
    bc_function *extended = &self->functions[function];
    if (extended->code_start != FIRST_FREE_BYTE) {
        extended->code_start = FIRST_FREE_BYTE;
        extended->code_size = extended->instruction_count = 0;
        if (function == MATCHER)
            add_code(self, MATCHER, 1, (uint8_t[]){SELECT}, SELECT_SIZE);
    }
    memcpy(self->code + FIRST_FREE_BYTE + extended->code_size, bytes, size);
    extended->code_size += size;
    extended->instruction_count += instruction_count;
}

static void each_kind_of_malformed_code_is_refused(void **state) {
    for (const code_row *row = code_rows; row < code_rows + LENGTH_OF(code_rows); row++) {
        sample self;
        sample_init(&self);
        add_code(&self, row->function, row->instruction_count, row->bytes, row->size);
        check(*state, &self, row->error);
    }
}

static void loops_nest_up_to_the_limit(void **state) {
    for (uint32_t depth = BC_LOOP_DEPTH_LIMIT; depth <= BC_LOOP_DEPTH_LIMIT + 1; depth++) {
        sample self;
        sample_init(&self);
        for (uint32_t i = 0; i < depth; i++)
            add_code(&self, MATCHER, 2, (uint8_t[]){LOOP}, sizeof((uint8_t[]){LOOP}));
        for (uint32_t i = 0; i <= depth; i++)
            add_code(&self, MATCHER, 1, (uint8_t[]){i < depth ? BC_CONTINUE : BC_FINALIZE}, 1);
        check(*state, &self, depth > BC_LOOP_DEPTH_LIMIT ? "nests too deep" : NULL);
    }
}

#define CHECK_WITH(damage, error) (sample_init(&self), self.damage, check(*state, &self, (error)))

static void each_kind_of_malformed_table_is_refused(void **state) {
    sample self;
    CHECK_WITH(registers[OP] = KIND_NAME, "unknown kind");
    CHECK_WITH(registers[ROOT] = PDLVM_KIND_VALUE, "no matcher");
    CHECK_WITH(constants[A_TYPE].kind = PDLVM_KIND_VALUE, "constant 1 has a bad kind or text");
    CHECK_WITH(constants[A_TYPE].text_size = 1, "constant 1 has a bad kind or text");
    CHECK_WITH(constants[A_TYPE].text_start = UINT32_MAX, "constant 1 has a bad kind or text");
    CHECK_WITH(functions[REWRITER].first_register = 2, "function 0 has a bad header");
    CHECK_WITH(functions[REWRITER].first_origin = UINT32_MAX, "function 0 has a bad header");
    CHECK_WITH(functions[REWRITER].parameter_count = 6, "function 0 has a bad header");
    CHECK_WITH(functions[REWRITER].code_start = UINT32_MAX, "outside the code");
    CHECK_WITH(functions[MATCHER].parameter_count = 2, "no matcher");
    CHECK_WITH(functions[PROCEDURE].result_count = 2, "function 2 has a bad header");
    CHECK_WITH(functions[PROCEDURE].procedure_name = A_TYPE + 1, "function 2 has a bad header");
    CHECK_WITH(module.matcher = PROCEDURE, "no matcher");
    CHECK_WITH(module.matcher = FUNCTION_COUNT, "no matcher");
    CHECK_WITH(functions[MATCHER] = self.functions[REWRITER], "select starts the matcher");
    CHECK_WITH(phase.guards_end = 3, "a guard is cut short");
    CHECK_WITH(phase.guards_end = 5, "phase 0 has a bad header");
    CHECK_WITH(phase.procedures_end = 1, "phase 0 has a bad header");
    CHECK_WITH(phase.name = A_TYPE + 1, "phase 0 has a bad header");
    CHECK_WITH(phase.settings.driver = DRIVER_OF_RUN + 1, "phase 0 has a bad header");
    CHECK_WITH(phase.settings.clean_up = PDLVM_CLEAN_UP_ALL + 1, "phase 0 has a bad header");
    CHECK_WITH(module.phase_procedures.count = 1, "a function that it cannot call");
    CHECK_WITH(module.phases.count = 0, "the order of the phases");
    CHECK_WITH(steps[0] = STEP_END, "the order of the phases");
    CHECK_WITH(steps[1] = STEP_RUN + 1, "the order of the phases");
    CHECK_WITH(steps[2] = STEP_RUN, "the order of the phases");
    CHECK_WITH(guards[GUARD_BRANCH] = 1, "a guard is");
    CHECK_WITH(guards[GUARD_FEATURES] |= 1U << 30, "a guard is");
    CHECK_WITH(guards[GUARD_CONSTANTS] = A_TYPE, "a guard is");
    CHECK_WITH(guards[GUARD_CONSTANTS] = CONSTANT_COUNT, "a guard is");
    source_file includes_itself = {.is_included = true};
    sample_init(&self);
    self.module.sources.items = &includes_itself;
    self.module.sources.count = 1;
    check(*state, &self, "loop or nest too deep");
    CHECK_WITH(rule.name = A_TYPE, "bad name or rewriter");
    CHECK_WITH(rule.rewriter = MATCHER, "bad name or rewriter");
    CHECK_WITH(rule.rewriter = PROCEDURE, "bad name or rewriter");
    CHECK_WITH(rule.rewriter = FUNCTION_COUNT, "bad name or rewriter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_of_malformed_code_is_refused),
        FIXTURE_TEST(loops_nest_up_to_the_limit),
        FIXTURE_TEST(each_kind_of_malformed_table_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

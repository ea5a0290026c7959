/* Building, inspecting and changing IR through the public API. */
#include "engine.h"

#define assert_same(a, b) assert_true((a).id == (b).id && (a).generation == (b).generation)

static pdlvm_op create(fixture *test, pdlvm_ir *ir, pdlvm_position position, pdlvm_op_spec spec) {
    pdlvm_op op;
    spec.struct_size = sizeof spec;
    assert_ok(test, pdlvm_op_create(ir, position, &spec, &op));
    return op;
}

static pdlvm_position end_of(pdlvm_block block) {
    return (pdlvm_position){.block = block};
}

static pdlvm_attr attribute(fixture *test, const char *text) {
    pdlvm_attr parsed;
    assert_ok(test, pdlvm_attr_parse(test->context, text, &parsed));
    return parsed;
}

static void a_function_is_built_without_text(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir;
    pdlvm_type i8;
    assert_ok(test, pdlvm_ir_create(test->context, &ir));
    assert_ok(test, pdlvm_type_integer(test->context, 8, PDLVM_SIGNLESS, &i8));
    pdlvm_named_attr attributes[] = {{"sym_name", attribute(test, "\"f\"")},
                                     {"note", attribute(test, "unit")},
                                     {"function_type", attribute(test, "(i8) -> i8")}};
    pdlvm_op function = create(test, ir, end_of(pdlvm_ir_body(ir)),
                               (pdlvm_op_spec){.name = "func.func",
                                               .attributes = attributes,
                                               .attribute_count = 3,
                                               .region_count = 1});
    pdlvm_region body = pdlvm_op_region(ir, function, 0);
    pdlvm_block blocks[2];
    pdlvm_value x;
    assert_ok(test, pdlvm_region_add_block(ir, body, &blocks[0]));
    assert_ok(test, pdlvm_region_add_block(ir, body, &blocks[1]));
    assert_ok(test, pdlvm_block_add_argument(ir, blocks[0], i8, &x));
    assert_int_equal(pdlvm_ir_verify(ir), PDLVM_ERR_INVALID_IR);
    pdlvm_op branch =
        create(test, ir, end_of(blocks[0]),
               (pdlvm_op_spec){.name = "t.branch", .successors = &blocks[1], .successor_count = 1});
    pdlvm_op pair = create(test, ir, (pdlvm_position){.before = branch},
                           (pdlvm_op_spec){.name = "t.pair",
                                           .result_types = (pdlvm_type[]){i8, i8},
                                           .result_count = 2,
                                           .properties = attribute(test, "{p = 1}"),
                                           .location = attribute(test, "loc(\"a.c\":3:4)")});
    pdlvm_value second = pdlvm_op_result(ir, pair, 1);
    create(test, ir, end_of(blocks[1]),
           (pdlvm_op_spec){.name = "func.return", .operands = &second, .operand_count = 1});
    assert_ok(test, pdlvm_ir_verify(ir));
    assert_module_is(test, ir,
                     "func.func @f(%x: i8) -> i8 attributes {note} {\n"
                     "  %p:2 = \"t.pair\"() <{p = 1}> : () -> (i8, i8)\n"
                     "  \"t.branch\"()[^end] : () -> ()\n"
                     "^end: return %p#1 : i8 }");

    assert_same(pdlvm_op_parent(ir, pair), function);
    assert_same(pdlvm_op_next(ir, pair), branch);
    assert_same(pdlvm_op_previous(ir, branch), pair);
    assert_same(pdlvm_op_successor(ir, branch, 0), blocks[1]);
    assert_same(pdlvm_block_region(ir, blocks[1]), body);
    assert_same(pdlvm_region_op(ir, body), function);
    assert_same(pdlvm_value_defining_op(ir, second), pair);
    assert_same(pdlvm_value_block(ir, second), blocks[0]);
    assert_same(pdlvm_value_block(ir, x), blocks[0]);
    assert_int_equal(pdlvm_value_defining_op(ir, x).id, 0);
    assert_int_equal(pdlvm_value_index(ir, second), 1);
    assert_int_equal(pdlvm_op_result(ir, pair, 2).id, 0);
    assert_int_equal(pdlvm_op_result(ir, pair, (size_t)UINT32_MAX + 1).id, 0);
    assert_int_equal(pdlvm_op_attribute(ir, pair, "p").id, attribute(test, "1").id);
    assert_int_equal(pdlvm_op_attributes(ir, function).id, attribute(test, "{note}").id);
    assert_string_equal(pdlvm_op_place(ir, pair).file, "a.c");
    pdlvm_ir_destroy(ir);
}

static void walks_go_in_order_and_stay_within_their_top(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test,
                                    "\"t.top\"() ({}, {\n"
                                    "  \"t.a\"() ({ \"t.b\"() : () -> () }) : () -> ()\n"
                                    "^next: \"t.c\"() : () -> ()\n"
                                    "}, { ^empty: }, { \"t.d\"() : () -> () }) : () -> ()\n"
                                    "\"t.outside\"() : () -> ()",
                                    0);
    pdlvm_op top = op_named(ir, "t.top");
    for (pdlvm_op op = top; op.id; op = pdlvm_walk_preorder(ir, top, op))
        buffer_add(&test->output, "%s ", pdlvm_op_name(ir, op) + 2);
    for (pdlvm_op op = pdlvm_walk_postorder_first(ir, top), next; op.id; op = next) {
        next = pdlvm_walk_postorder(ir, top, op);
        buffer_add(&test->output, "%s ", pdlvm_op_name(ir, op) + 2);
        assert_ok(test, pdlvm_op_erase(ir, op));
    }
    assert_string_equal(buffer_text(&test->output), "top a b c d b a c d top ");
    assert_module_is(test, ir, "\"t.outside\"() : () -> ()");
    pdlvm_ir_destroy(ir);
}

static void moved_uses_come_reversed_ahead_of_the_old_ones(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir = module_from_text(test,
                                    "%v:2 = \"t.source\"() : () -> (i8, i8)\n"
                                    "\"t.a\"(%v#0, %v#1, %v#0) : (i8, i8, i8) -> ()\n"
                                    "\"t.b\"(%v#0, %v#1) : (i8, i8) -> ()",
                                    0);
    pdlvm_value from = pdlvm_op_result(ir, op_named(ir, "t.source"), 0);
    pdlvm_value to = pdlvm_op_result(ir, op_named(ir, "t.source"), 1);
    assert_ok(test, pdlvm_value_replace_uses(ir, from, to));
    for (pdlvm_use use = pdlvm_value_first_use(ir, to); use.user.id; use = pdlvm_use_next(ir, use))
        buffer_add(&test->output, "%s%zu ", pdlvm_op_name(ir, use.user) + 2, use.operand);
    assert_string_equal(buffer_text(&test->output), "a0 a2 b0 b1 a1 ");
    assert_int_equal(pdlvm_value_first_use(ir, from).user.id, 0);
    pdlvm_ir_destroy(ir);
}

static void a_handle_stays_stale_when_its_slot_is_reused(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir =
        module_from_text(test, "%r:2 = \"t.old\"() ({ ^b(%x: i8): }) : () -> (i8, i8)", 0);
    pdlvm_op old = op_named(ir, "t.old");
    pdlvm_region region = pdlvm_op_region(ir, old, 0);
    pdlvm_block block = pdlvm_region_first_block(ir, region);
    pdlvm_value values[] = {pdlvm_op_result(ir, old, 0), pdlvm_op_result(ir, old, 1),
                            pdlvm_block_argument(ir, block, 0)};
    pdlvm_type i8 = pdlvm_value_type(ir, values[0]);
    assert_ok(test, pdlvm_op_erase(ir, old));
    bool is_reused = false;
    for (size_t i = 0; i < 8; i++)
        is_reused |=
            create(test, ir, end_of(pdlvm_ir_body(ir)),
                   (pdlvm_op_spec){.name = "t.new", .result_types = &i8, .result_count = 1})
                .id == old.id;
    assert_true(is_reused);
    assert_false(pdlvm_op_is_live(ir, old));
    assert_false(pdlvm_op_is_live(ir, (pdlvm_op){.id = UINT32_MAX}));
    assert_string_equal(pdlvm_op_name(ir, old), "");
    assert_int_equal(pdlvm_op_result_count(ir, old), 0);
    assert_int_equal(pdlvm_op_erase(ir, old), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_region_add_block(ir, region, NULL), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_block_add_argument(ir, block, i8, NULL), PDLVM_ERR_ARGUMENT);
    for (size_t i = 0; i < LENGTH_OF(values); i++) {
        assert_int_equal(pdlvm_value_type(ir, values[i]).id, 0);
        assert_int_equal(pdlvm_value_set_type(ir, values[i], i8), PDLVM_ERR_ARGUMENT);
    }
    pdlvm_ir_destroy(ir);
}

static void bad_changes_are_refused(void **state) {
    fixture *test = *state;
    const char *text = "%v = \"t.a\"() ({ \"t.inner\"() : () -> () }) : () -> i8\n"
                       "\"t.b\"(%v) : (i8) -> ()";
    pdlvm_ir *ir = module_from_text(test, text, 0);
    pdlvm_op a = op_named(ir, "t.a");
    pdlvm_attr unit = attribute(test, "unit");
    pdlvm_named_attr twice[] = {{"k", unit}, {"k", unit}};
    pdlvm_named_attr unnamed[] = {{"", unit}, {NULL, unit}};
    pdlvm_op_spec specs[] = {
        {.name = NULL},
        {.name = "t.c", .attributes = twice, .attribute_count = 2},
        {.name = "t.c", .attributes = &unnamed[0], .attribute_count = 1},
        {.name = "t.c", .attributes = &unnamed[1], .attribute_count = 1},
        {.name = "t.c", .result_types = &(pdlvm_type){unit.id}, .result_count = 1},
        {.name = "t.c", .operands = &(pdlvm_value){0}, .operand_count = 1},
        {.name = "t.c", .location = unit},
        {.name = "func.return", .properties = unit},
    };
    for (size_t i = 0; i < LENGTH_OF(specs); i++) {
        specs[i].struct_size = sizeof *specs;
        pdlvm_op created = a;
        assert_int_equal(pdlvm_op_create(ir, end_of(pdlvm_ir_body(ir)), &specs[i], &created),
                         PDLVM_ERR_ARGUMENT);
        assert_int_equal(created.id, 0);
    }
    assert_int_equal(pdlvm_op_set_attribute(ir, a, "", unit), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_op_set_attribute(ir, a, NULL, unit), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_op_set_operand(ir, a, 0, pdlvm_op_result(ir, a, 0)), PDLVM_ERR_ARGUMENT);
    assert_int_equal(pdlvm_op_erase(ir, a), PDLVM_ERR_INVALID_IR);
    assert_reported(test, "still used by 't.b'");
    assert_int_equal(pdlvm_op_erase(ir, pdlvm_ir_root(ir)), PDLVM_ERR_INVALID_IR);
    assert_int_equal(pdlvm_op_replace(ir, a, NULL, 0), PDLVM_ERR_INVALID_IR);
    assert_int_equal(pdlvm_op_move(ir, a, (pdlvm_position){.before = op_named(ir, "t.inner")}),
                     PDLVM_ERR_INVALID_IR);
    assert_reported(test, "cannot be moved into itself");
    assert_module_is(test, ir, text);
    pdlvm_ir_destroy(ir);
}

static pdlvm_op lookup(fixture *test, pdlvm_ir *ir, const char *symbol) {
    pdlvm_op found;
    assert_ok(test, pdlvm_lookup_symbol(ir, pdlvm_ir_root(ir), attribute(test, symbol), &found));
    return found;
}

static void symbols_follow_renaming_moving_and_erasing(void **state) {
    fixture *test = *state;
    pdlvm_ir *ir =
        module_from_text(test, "func.func private @f() module @m { \"t.in\"() : () -> () }", 0);
    pdlvm_op function = op_named(ir, "func.func");
    assert_same(lookup(test, ir, "@f"), function);
    assert_int_equal(lookup(test, ir, "@m::@g").id, 0);
    assert_ok(test, pdlvm_op_set_attribute(ir, function, "sym_name", attribute(test, "\"g\"")));
    assert_same(lookup(test, ir, "@g"), function);
    assert_int_equal(lookup(test, ir, "@f").id, 0);
    assert_ok(test, pdlvm_op_move(ir, function, (pdlvm_position){.before = op_named(ir, "t.in")}));
    assert_same(lookup(test, ir, "@m::@g"), function);
    assert_int_equal(lookup(test, ir, "@g").id, 0);
    assert_ok(test, pdlvm_op_erase(ir, function));
    assert_int_equal(lookup(test, ir, "@m::@g").id, 0);
    pdlvm_ir_destroy(ir);
}

static void new_ops_get_the_fused_location_of_the_match(void **state) {
    fixture *test = *state;
    engine run =
        engine_open(test,
                    "pdl.pattern : benefit(1) { %t = type %a = operation -> (%t : !pdl.type)\n"
                    "%v = result 0 of %a %op = operation \"t.root\"(%v : !pdl.value)\n"
                    "rewrite %op { %new = operation \"t.new\" erase %op } }",
                    "%v = \"t.a\"() : () -> i8 loc(fused[\"a\", \"b\"])\n"
                    "\"t.root\"(%v) : (i8) -> () loc(fused[\"b\", \"r\"])");
    assert_ok(test, pdlvm_apply(run.vm, run.ir, NULL));
    pdlvm_attr location;
    assert_ok(test, pdlvm_op_location(run.ir, op_named(run.ir, "t.new"), &location));
    assert_int_equal(location.id, attribute(test, "loc(fused[\"a\", \"b\", \"r\"])").id);
    engine_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_function_is_built_without_text),
        FIXTURE_TEST(walks_go_in_order_and_stay_within_their_top),
        FIXTURE_TEST(moved_uses_come_reversed_ahead_of_the_old_ones),
        FIXTURE_TEST(a_handle_stays_stale_when_its_slot_is_reused),
        FIXTURE_TEST(symbols_follow_renaming_moving_and_erasing),
        FIXTURE_TEST(new_ops_get_the_fused_location_of_the_match),
        FIXTURE_TEST(bad_changes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

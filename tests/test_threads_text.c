/* Reading and printing on several threads give what one thread gives. */
#include "support/engine.h"

#include "ir/arena.h"

#include <pthread.h>
#include <string.h>

enum { FUNCTIONS = 96, OPS = 80, ODD_FUNCTION = 60, JOBS = 3 };

/* The text around the functions, in each of them, and in or before the odd one alone. */
typedef struct {
    const char *start, *in_each, *before_odd, *in_odd, *end;
    const char *line_end;
    bool is_flat; /* it has no indentation */
} layout;

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

static void write_module(buffer *to, const layout *parts) {
    const char *eol = or_else(parts->line_end, "\n"), *indent = parts->is_flat ? "" : "\t";
    buffer_add(to, "%s%s", or_else(parts->start, ""), eol);
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        bool is_odd = function == ODD_FUNCTION;
        buffer_add(to, "%s%sfunc.func @f%u(%%0: i32) -> i32 {%s",
                   or_else(is_odd ? parts->before_odd : NULL, ""), eol, function, eol);
        for (uint32_t op = 1; op < OPS; op++)
            buffer_add(to, "%s%%%u = arith.addi %%%u, %%%u : i32%s", indent, op, op - 1, op / 2,
                       eol);
        buffer_add(to, "%s%s%s%s%s%s", indent, or_else(parts->in_each, ""), eol, indent,
                   or_else(is_odd ? parts->in_odd : NULL, ""), eol);
        buffer_add(to, "%sreturn %%%u : i32%s}%s", indent, OPS - 1, eol, eol);
    }
    buffer_add(to, "%s", or_else(parts->end, ""));
}

/* Describes all that a host can see, and gives how many nodes the arena has handed out. */
static uint32_t describe(fixture *test, const buffer *text, uint64_t jobs, buffer *seen) {
    pdlvm_ir *ir;
    pdlvm_input input = text_input("in.mlir", text->data);
    pdlvm_ir_read(test->context, &input, &(pdlvm_read_options){sizeof(pdlvm_read_options), 0, jobs},
                  &ir);
    buffer_add(seen, "%s", buffer_text(&test->diagnostics));
    buffer_clear(&test->diagnostics);
    if (!ir)
        return 0;
    for (uint64_t flags = 0; flags <= (PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS); flags++)
        assert_ok(test, pdlvm_ir_print(
                            ir, &(pdlvm_print_options){sizeof(pdlvm_print_options), flags, jobs},
                            buffer_write, seen));
    add_snapshot(seen, ir);
    buffer_add(seen, "%u %u", ir->observed.property_names.count, ir->observed.enum_spellings.count);
    uint32_t nodes = ir->next_node;
    pdlvm_ir_destroy(ir);
    return nodes;
}

/* Threads take nodes a chunk at a time. Gives whether they read it, and nothing was read twice. */
static bool compare(fixture *test, layout parts, const char *expected) {
    buffer text = {0}, alone = {0}, together = {0};
    write_module(&text, &parts);
    uint32_t shared = describe(test, &text, JOBS, &together),
             own = describe(test, &text, 1, &alone);
    assert_contains(alone.data, expected);
    assert_same_text(together.data, alone.data);
    buffer_clear(&text);
    buffer_clear(&alone);
    buffer_clear(&together);
    return shared != own && shared <= own + (JOBS + 1) * IR_CHUNK_NODES;
}

static void usual_modules_are_read_once(void **state) {
    static const struct {
        layout parts;
        const char *expected;
    } cases[] = {
        {{0}, "@f95"},
        {{"module @m attributes {t.a} {", .end = "}"}, "module @m"},
        {{"\xEF\xBB\xBFmodule {", .end = "} // é", .line_end = " \r\n"}, "@f95"},
        {{"module { module {", .end = "}}"}, "@f95"},
        {{.is_flat = true}, "@f95"},
        {{.before_odd = "func.func private @declared()"}, "@declared"},
        {{"#early = loc(\"a\":1:2)", "\"t.a\"() : () -> () loc(#early)",
          .in_odd = "\"t.b\"() : () -> () loc(#late)", .end = "#late = loc(\"b\":3:4)"},
         "loc(\"b\":3:4)"},
        {{"#a = 1\n#b = 2", "\"t.a\"() {k = #t.k<#b>} : () -> ()",
          .in_odd = "\"t.a\"() {k = #t.k<#a>} : () -> ()"},
         "#b = 2 : i64\n#a = 1 : i64"},
        {{.in_each = "\"t.a\"() {m = affine_map<(d0) -> (d0 + 1)>} : () -> ()"}, "m = #map"},
        {{.in_odd = "\"t.a\"() <{p = 1}> : () -> ()"}, "<{p = 1 : i64}>"},
        {{.in_each = "cf.br ^use ^define: %x = arith.constant 1 : i32 cf.br ^use ^use:"},
         "2 preds"},
        {{.in_odd = "\"t.a\"() {r = dense_resource<k> : tensor<1xi8>} : () -> ()",
          .end = "{-# dialect_resources: {builtin: {k: \"0x0100000007\"}} #-}"},
         "k: \"0x0100000007\""},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_true(compare(*state, cases[i].parts, cases[i].expected));
}

static void what_depends_on_earlier_text_is_read_in_order(void **state) {
    compare(*state, (layout){.in_each = "\"t.a\"() {d = distinct[7]<1>} : () -> ()"},
            "distinct[7]");
    compare(*state,
            (layout){.in_odd = "\"t.a\"() {r = dense_resource<k> : tensor<1xi8>} : () -> ()"},
            "dense_resource<k>");
    compare(*state,
            (layout){.in_each = "\"t.a\"() {k = #t.k<#a>} : () -> ()", .before_odd = "#a = 1"},
            "#a = 1");
    compare(*state, (layout){"module {", .before_odd = "} module {", .end = "}"}, "@f95");
    compare(*state, (layout){.before_odd = "module {", .end = "}"}, "@f95");
    compare(*state, (layout){.in_each = "scf.execute_region {\nscf.yield }", .is_flat = true},
            "scf.execute_region");
}

static void errors_are_those_of_one_thread(void **state) {
    compare(*state, (layout){.in_odd = "%x = arith.nothing"}, "'arith.nothing' is not an op");
    compare(*state, (layout){.in_odd = "\"t.a\"(%none) : (i32) -> ()"}, "'%none' is not defined");
    compare(*state, (layout){.in_odd = "\"t.a\"() : () -> () loc(#none)"}, "#none");
    compare(*state, (layout){.before_odd = "%1 = arith.constant 0 : i32"},
            "'%1' is already defined");
    compare(*state, (layout){.start = "\"t.a\"(%1) : (i64) -> ()"}, "'%1' is used as i64");
    compare(*state, (layout){.in_odd = "\"t.a\"(%x) : (i32) -> () %x = \"t.b\"() : () -> i32"},
            "does not dominate");
    compare(*state,
            (layout){"\"t.a\"() {d = distinct[7]<1>} : () -> ()",
                     .in_odd = "\"t.a\"() {d = distinct[7]<2>} : () -> ()"},
            "already refers to");
    compare(*state, (layout){.start = "module {"}, "expected an op or '}'");
}

typedef struct {
    pthread_t caller;
    size_t calls_left;
} choosy_writer;

static pdlvm_status write_a_few_times(const char *data, size_t size, void *user) {
    (void)data, (void)size;
    choosy_writer *self = user;
    assert_true(pthread_equal(pthread_self(), self->caller));
    assert_true(self->calls_left);
    return --self->calls_left ? PDLVM_OK : PDLVM_ERR_IO;
}

static void a_writer_that_fails_is_not_called_again(void **state) {
    fixture *test = *state;
    buffer text = {0};
    write_module(&text, &(layout){0});
    pdlvm_ir *ir;
    pdlvm_input input = text_input("in.mlir", text.data);
    assert_ok(test, pdlvm_ir_read(test->context, &input, NULL, &ir));
    choosy_writer writer = {pthread_self(), 3};
    pdlvm_print_options options = {sizeof options, PDLVM_PRINT_GENERIC, JOBS};
    assert_int_equal(pdlvm_ir_print(ir, &options, write_a_few_times, &writer), PDLVM_ERR_IO);
    assert_reported(test, "cannot write the output");
    pdlvm_ir_destroy(ir);
    buffer_clear(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(usual_modules_are_read_once),
        FIXTURE_TEST(what_depends_on_earlier_text_is_read_in_order),
        FIXTURE_TEST(errors_are_those_of_one_thread),
        FIXTURE_TEST(a_writer_that_fails_is_not_called_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

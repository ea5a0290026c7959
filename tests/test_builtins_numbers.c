/* The numeric built-ins on seeded operands: against the compiler's own arithmetic up to 128 bits,
 * and against identities beyond. */
#include "engine.h"
#include "terms.h"

#include <string.h>

typedef __int128 i128;
typedef unsigned __int128 u128;

enum { MOST_WORDS = 16 };

/* A loaded matcher that calls one built-in on what the test hands it. */
typedef struct {
    fixture *test;
    engine run;
    pdlvm_attr arguments[2], result;
    pdlvm_type target;
} caller;

typedef enum { ONE_NUMBER, TWO_NUMBERS, NUMBER_AND_TYPE, COMPARISON } call_form;

static pdlvm_status feed(pdlvm_call *call, void *user) {
    const caller *self = user;
    pdlvm_call_set_attr(call, 0, self->arguments[0]);
    pdlvm_call_set_attr(call, 1, self->arguments[1]);
    return pdlvm_call_set_type(call, 2, self->target);
}

static pdlvm_status keep(pdlvm_call *call, void *user) {
    ((caller *)user)->result = pdlvm_call_attr(call, 0);
    return PDLVM_OK;
}

static void caller_open(caller *self, fixture *test, const char *name, call_form form) {
    static const char *const arguments[] = {
        [ONE_NUMBER] = "%a : !pdl.attribute",
        [TWO_NUMBERS] = "%a, %b : !pdl.attribute, !pdl.attribute",
        [NUMBER_AND_TYPE] = "%a, %t : !pdl.attribute, !pdl.type",
        [COMPARISON] = "%name, %a, %b : !pdl.attribute, !pdl.attribute, !pdl.attribute",
    };
    *self = (caller){.test = test, .target = parsed_type(test, "none")};
    assert_ok(test, pdlvm_register_constraint(test->context, "feed", feed, self, NULL));
    assert_ok(test, pdlvm_register_constraint(test->context, "keep", keep, self, NULL));
    buffer rules = {0};
    buffer_add(&rules,
               "pdl_interp.func @matcher(%%op: !pdl.operation) {\n"
               "%%name = pdl_interp.create_attribute \"%s\"\n"
               "%%a, %%b, %%t = pdl_interp.apply_constraint \"feed\"\n"
               "  : !pdl.attribute, !pdl.attribute, !pdl.type -> ^fed, ^end ^fed:\n"
               "%%r = pdl_interp.apply_constraint \"%s\"(%s) : !pdl.attribute -> ^holds, ^end\n"
               "^holds: pdl_interp.apply_constraint \"keep\"(%%r : !pdl.attribute) -> ^end, ^end\n"
               "^end: pdl_interp.finalize }\n"
               "module @rewriters {}",
               name, form == COMPARISON ? "compare" : name, arguments[form]);
    self->run = engine_open(test, buffer_text(&rules), "\"t.root\"() : () -> ()");
    buffer_clear(&rules);
}

/* None for no match. */
static pdlvm_attr ask(caller *self, pdlvm_attr left, pdlvm_attr right) {
    self->arguments[0] = left;
    self->arguments[1] = right;
    self->result.id = 0;
    assert_ok(self->test, pdlvm_match(self->run.vm, self->run.ir, NULL, NULL, NULL));
    return self->result;
}

static pdlvm_type type_of_width(fixture *test, uint32_t width) {
    pdlvm_type type;
    assert_ok(test, pdlvm_type_integer(test->context, width, PDLVM_SIGNLESS, &type));
    return type;
}

static pdlvm_attr from_words(fixture *test, uint32_t width, const uint64_t *words, size_t count) {
    pdlvm_attr made;
    assert_ok(test, pdlvm_attr_integer_from_words(test->context, type_of_width(test, width), words,
                                                  count, &made));
    return made;
}

static pdlvm_attr integer(fixture *test, uint32_t width, u128 value) {
    return from_words(test, width, (uint64_t[]){(uint64_t)value, (uint64_t)(value >> 64)}, 2);
}

/* Half are runs of zeros or of ones, which is where carries go wrong. */
static uint64_t random_word(uint64_t *seed) {
    uint64_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 16 | random_below(seed, 1 << 16);
    uint32_t choice = random_below(seed, 4);
    return choice == 0 ? 0 : choice == 1 ? UINT64_MAX : word;
}

static u128 random_bits(uint64_t *seed, uint32_t width) {
    u128 value = random_word(seed);
    value = value << 64 | random_word(seed);
    uint32_t choice = random_below(seed, 5);
    if (choice == 0)
        value = (u128)((i128)random_below(seed, 5) - 2);
    else if (choice == 1)
        value = ((u128)1 << (width - 1)) - random_below(seed, 2);
    else if (choice == 2)
        value = random_below(seed, width + 2);
    else if (choice == 3)
        value >>= random_below(seed, 128);
    return value & ~(u128)0 >> (128 - width);
}

static i128 as_signed(u128 value, uint32_t width) {
    return (i128)(value << (128 - width)) >> (128 - width);
}

typedef struct {
    u128 a, b;
    i128 x, y; /* the same, read as signed */
    uint32_t width;
} sample;

static bool can_divide(sample s) {
    return s.y && !(s.y == -1 && s.a == (u128)1 << (s.width - 1));
}

static u128 bit_length(u128 value) {
    u128 length = 0;
    for (; value; value >>= 1)
        length++;
    return length;
}

static int ones(u128 value) {
    return __builtin_popcountll((uint64_t)value) + __builtin_popcountll((uint64_t)(value >> 64));
}

/* The name, its form, when it has a result, and that result. */
#define INTEGER_OPERATIONS(X)                                                                   \
    X(add, TWO_NUMBERS, true, s.a + s.b)                                                        \
    X(sub, TWO_NUMBERS, true, s.a - s.b)                                                        \
    X(mul, TWO_NUMBERS, true, (s.a * s.b))                                                      \
    X(div, TWO_NUMBERS, can_divide(s), s.x / s.y)                                               \
    X(div_unsigned, TWO_NUMBERS, s.b, s.a / s.b)                                                \
    X(rem, TWO_NUMBERS, can_divide(s), s.x % s.y)                                               \
    X(rem_unsigned, TWO_NUMBERS, s.b, s.a % s.b)                                                \
    X(ceil_div, TWO_NUMBERS, can_divide(s), s.x / s.y + (s.x % s.y && (s.x < 0) == (s.y < 0)))  \
    X(ceil_div_unsigned, TWO_NUMBERS, s.b, s.a / s.b + (s.a % s.b != 0))                        \
    X(floor_div, TWO_NUMBERS, can_divide(s), s.x / s.y - (s.x % s.y && (s.x < 0) != (s.y < 0))) \
    X(min, TWO_NUMBERS, true, s.x < s.y ? s.x : s.y)                                            \
    X(min_unsigned, TWO_NUMBERS, true, s.a < s.b ? s.a : s.b)                                   \
    X(max, TWO_NUMBERS, true, s.x > s.y ? s.x : s.y)                                            \
    X(max_unsigned, TWO_NUMBERS, true, s.a > s.b ? s.a : s.b)                                   \
    X(neg, ONE_NUMBER, true, -s.a)                                                              \
    X(abs, ONE_NUMBER, true, s.x < 0 ? -s.a : s.a)                                              \
    X(bit_and, TWO_NUMBERS, true, (s.a & s.b))                                                  \
    X(bit_or, TWO_NUMBERS, true, s.a | s.b)                                                     \
    X(bit_xor, TWO_NUMBERS, true, s.a ^ s.b)                                                    \
    X(bit_not, ONE_NUMBER, true, ~s.a)                                                          \
    X(shift_left, TWO_NUMBERS, s.b < s.width, s.a << s.b)                                       \
    X(shift_right, TWO_NUMBERS, s.b < s.width, s.x >> s.b)                                      \
    X(shift_right_unsigned, TWO_NUMBERS, s.b < s.width, s.a >> s.b)                             \
    X(log2, ONE_NUMBER, s.a, bit_length(s.a) - 1)                                               \
    X(leading_zeros, ONE_NUMBER, true, s.width - bit_length(s.a))                               \
    X(trailing_zeros, ONE_NUMBER, true, s.a ? bit_length(s.a & -s.a) - 1 : s.width)             \
    X(popcount, ONE_NUMBER, true, ones(s.a))                                                    \
    X(equal, COMPARISON, true, s.a == s.b)                                                      \
    X(not_equal, COMPARISON, true, s.a != s.b)                                                  \
    X(less, COMPARISON, true, s.x < s.y)                                                        \
    X(less_equal, COMPARISON, true, s.x <= s.y)                                                 \
    X(greater, COMPARISON, true, s.x > s.y)                                                     \
    X(greater_equal, COMPARISON, true, s.x >= s.y)                                              \
    X(less_unsigned, COMPARISON, true, s.a < s.b)                                               \
    X(less_equal_unsigned, COMPARISON, true, s.a <= s.b)                                        \
    X(greater_unsigned, COMPARISON, true, s.a > s.b)                                            \
    X(greater_equal_unsigned, COMPARISON, true, s.a >= s.b)

#define DEFINE_MODEL(name, form, is_defined, result)   \
    static bool model_##name(sample s, u128 *wanted) { \
        *wanted = (is_defined) ? (u128)(result) : 0;   \
        return is_defined;                             \
    }
INTEGER_OPERATIONS(DEFINE_MODEL)

#define LIST_MODEL(name, form, is_defined, result) {#name, form, model_##name},
static const struct {
    const char *name;
    call_form form;
    bool (*model)(sample s, u128 *wanted);
} models[] = {INTEGER_OPERATIONS(LIST_MODEL)};

static void integers_agree_with_the_compiler_at_every_width(void **state) {
    fixture *test = *state;
    uint64_t seed = 1;
    for (size_t i = 0; i < LENGTH_OF(models); i++) {
        caller self;
        caller_open(&self, test, models[i].name, models[i].form);
        for (uint32_t round = 0; round < 128 * 40; round++) {
            sample s = {.width = round % 128 + 1};
            s.a = random_bits(&seed, s.width);
            s.b = random_bits(&seed, s.width);
            s.x = as_signed(s.a, s.width);
            s.y = as_signed(s.b, s.width);
            u128 value;
            pdlvm_attr wanted = {0};
            if (models[i].model(s, &value))
                wanted = integer(test, models[i].form == COMPARISON ? 1 : s.width, value);
            if (ask(&self, integer(test, s.width, s.a), integer(test, s.width, s.b)).id !=
                wanted.id)
                fail_msg("%s differs in round %u", models[i].name, round);
        }
        engine_close(&self.run);
    }
}

static pdlvm_attr real(fixture *test, const char *type, double value) {
    pdlvm_attr made;
    assert_ok(test, pdlvm_attr_float(test->context, parsed_type(test, type), value, &made));
    return made;
}

static pdlvm_attr cast_to(caller *cast, pdlvm_attr from, pdlvm_type type) {
    cast->target = type;
    return ask(cast, from, from);
}

static void casts_agree_with_the_compiler(void **state) {
    fixture *test = *state;
    caller cast, cast_unsigned;
    caller_open(&cast, test, "cast", NUMBER_AND_TYPE);
    caller_open(&cast_unsigned, test, "cast_unsigned", NUMBER_AND_TYPE);
    pdlvm_type f32 = parsed_type(test, "f32"), f64 = parsed_type(test, "f64");
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 128 * 40; round++) {
        uint32_t width = round % 128 + 1, other = random_below(&seed, 128) + 1;
        u128 a = random_bits(&seed, width);
        i128 x = as_signed(a, width);
        pdlvm_attr from = integer(test, width, a);
        pdlvm_type type = type_of_width(test, other);
        assert_int_equal(cast_to(&cast, from, type).id, integer(test, other, (u128)x).id);
        assert_int_equal(cast_to(&cast_unsigned, from, type).id, integer(test, other, a).id);
        assert_int_equal(cast_to(&cast, from, f32).id, real(test, "f32", (float)x).id);
        assert_int_equal(cast_to(&cast, from, f64).id, real(test, "f64", (double)x).id);
        assert_int_equal(cast_to(&cast_unsigned, from, f32).id, real(test, "f32", (float)a).id);
        assert_int_equal(cast_to(&cast_unsigned, from, f64).id, real(test, "f64", (double)a).id);

        double third = (double)x / 3;
        u128 whole = (u128)(i128)third;
        bool fits = as_signed(whole, other) == (i128)third;
        assert_int_equal(cast_to(&cast, real(test, "f64", third), type).id,
                         fits ? integer(test, other, whole).id : 0);
    }
    engine_close(&cast.run);
    engine_close(&cast_unsigned.run);
}

static float random_float(uint64_t *seed) {
    uint32_t bits = random_below(seed, 1 << 16) << 16;
    bits |= random_below(seed, 1 << 16);
    bits &= random_below(seed, 2) ? ~0x7C000000U : ~0x00800000U; /* often tiny, and never NaN */
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void f32_arithmetic_agrees_with_the_hardware(void **state) {
    static const char *const names[] = {"add", "sub", "mul", "div"};
    fixture *test = *state;
    uint64_t seed = 3;
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        caller self;
        caller_open(&self, test, names[i], TWO_NUMBERS);
        for (int round = 0; round < 4000; round++) {
            float a = random_float(&seed), b = random_float(&seed);
            float wanted[] = {a + b, a - b, a * b, a / b};
            assert_int_equal(ask(&self, real(test, "f32", a), real(test, "f32", b)).id,
                             real(test, "f32", wanted[i]).id);
        }
        engine_close(&self.run);
    }
}

static pdlvm_attr random_wide(fixture *test, uint64_t *seed, uint32_t width) {
    uint64_t words[MOST_WORDS];
    for (size_t i = 0; i < MOST_WORDS; i++)
        words[i] = random_word(seed);
    return from_words(test, width, words, random_below(seed, MOST_WORDS) + 1);
}

static void wide_integers_keep_the_identities(void **state) {
    enum { ADD, SUB, MUL, DIV, REM, DIVU, REMU, SHL, SHRU, MINU, COUNT };
    static const char *const names[COUNT] = {"add",          "sub",        "mul",
                                             "div",          "rem",        "div_unsigned",
                                             "rem_unsigned", "shift_left", "shift_right_unsigned",
                                             "min_unsigned"};
    static const uint32_t widths[] = {129, 191, 192, 193, 256, 521, 64 * MOST_WORDS};
    fixture *test = *state;
    caller ops[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        caller_open(&ops[i], test, names[i], TWO_NUMBERS);
    uint64_t seed = 4;
    for (size_t round = 0; round < 700; round++) {
        uint32_t width = widths[round % LENGTH_OF(widths)];
        pdlvm_attr a = random_wide(test, &seed, width), b = random_wide(test, &seed, width);
        pdlvm_attr c = random_wide(test, &seed, width), sum = ask(&ops[ADD], a, b);
        assert_int_equal(ask(&ops[SUB], sum, b).id, a.id);
        pdlvm_attr product = ask(&ops[MUL], sum, c);
        assert_int_not_equal(product.id, 0);
        assert_int_equal(ask(&ops[ADD], ask(&ops[MUL], c, a), ask(&ops[MUL], c, b)).id, product.id);

        pdlvm_attr bits = integer(test, width, random_below(&seed, width));
        pdlvm_attr power = ask(&ops[SHL], integer(test, width, 1), bits);
        assert_int_not_equal(power.id, 0);
        assert_int_equal(ask(&ops[SHL], a, bits).id, ask(&ops[MUL], a, power).id);
        assert_int_equal(ask(&ops[SHRU], a, bits).id, ask(&ops[DIVU], a, power).id);

        if (b.id == integer(test, width, 0).id)
            continue;
        pdlvm_attr rest = ask(&ops[REMU], a, b);
        assert_int_not_equal(ask(&ops[MINU], rest, b).id, b.id);
        assert_int_equal(ask(&ops[ADD], ask(&ops[MUL], ask(&ops[DIVU], a, b), b), rest).id, a.id);
        pdlvm_attr multiple = ask(&ops[MUL], ask(&ops[DIV], a, b), b);
        assert_int_equal(ask(&ops[ADD], multiple, ask(&ops[REM], a, b)).id, a.id);
    }
    for (size_t i = 0; i < COUNT; i++)
        engine_close(&ops[i].run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(integers_agree_with_the_compiler_at_every_width),
        FIXTURE_TEST(casts_agree_with_the_compiler),
        FIXTURE_TEST(f32_arithmetic_agrees_with_the_hardware),
        FIXTURE_TEST(wide_integers_keep_the_identities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

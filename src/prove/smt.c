#include "prove/smt.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdarg.h>

enum { FIRST_TERM = SMT_TRUE + 1, LONGEST_TERM = SMT_WIDEST + 8 };

void smt_clear(smt *self) {
    self->declarations.size = self->definitions.size = 0;
    self->starts.count = self->watched.count = self->variable_count = 0;
    self->has_floats = false;
    map_clear(self->job, &self->term_by_hash);
    map_clear(self->job, &self->functions);
}

void smt_free(smt *self) {
    text_finish(&self->declarations);
    text_finish(&self->definitions);
    text_finish(&self->script);
    VEC_FREE(self->job, &self->starts);
    VEC_FREE(self->job, &self->watched);
    VEC_FREE(self->job, &self->model);
    map_free(self->job, &self->term_by_hash);
    map_free(self->job, &self->functions);
    map_free(self->job, &self->answers);
}

static const char *text_of_term(const smt *self, smt_term term) {
    return self->definitions.data + self->starts.items[term - FIRST_TERM];
}

smt_term smt_make(smt *self, const char *format, ...) {
    char words[LONGEST_TERM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    size_t size = strlen(words);
    uint32_t *known = map_cell(self->job, &self->term_by_hash, hash_bytes(words, size, 0) | 1);
    if (!known || !job_ok(self->job))
        return SMT_FALSE;
    if (*known && strcmp(text_of_term(self, *known), words) == 0)
        return *known;
    self->has_floats |= strstr(words, "fp") != NULL;
    (void)VEC_PUSH(self->job, &self->starts, (uint32_t)self->definitions.size);
    text_add_bytes(&self->definitions, words, size + 1);
    return *known = job_ok(self->job) ? FIRST_TERM + self->starts.count - 1 : SMT_FALSE;
}

smt_term smt_variable(smt *self, uint32_t width) {
    text_add_format(&self->declarations,
                    width ? "(declare-const v%u (_ BitVec %u))\n" : "(declare-const v%u Bool)\n",
                    self->variable_count, width);
    return smt_make(self, "v%u", self->variable_count++);
}

smt_term smt_uninterpreted(smt *self, uint32_t number, uint32_t width, smt_term a, smt_term b) {
    uint64_t key = map_key(number, width);
    if (!map_get(&self->functions, key) && map_put(self->job, &self->functions, key, true))
        text_add_format(&self->declarations,
                        "(declare-fun f%u_%u ((_ BitVec %u) (_ BitVec %u)) (_ BitVec %u))\n",
                        number, width, width, width, width);
    return smt_make(self, "(f%u_%u t%u t%u)", number, width, a, b);
}

smt_term smt_not(smt *self, smt_term a) {
    return a < FIRST_TERM ? !a : smt_make(self, "(not t%u)", a);
}

smt_term smt_and(smt *self, smt_term a, smt_term b) {
    if (a == SMT_FALSE || b == SMT_TRUE || a == b)
        return a;
    return b == SMT_FALSE || a == SMT_TRUE ? b : smt_apply(self, "and", a, b);
}

smt_term smt_or(smt *self, smt_term a, smt_term b) {
    if (a == SMT_TRUE || b == SMT_FALSE || a == b)
        return a;
    return b == SMT_TRUE || a == SMT_FALSE ? b : smt_apply(self, "or", a, b);
}

smt_term smt_if(smt *self, smt_term condition, smt_term then, smt_term otherwise) {
    if (condition == SMT_TRUE || then == otherwise)
        return then;
    return condition == SMT_FALSE ? otherwise
                                  : smt_make(self, "(ite t%u t%u t%u)", condition, then, otherwise);
}

smt_term smt_equal(smt *self, smt_term a, smt_term b) {
    return a == b ? SMT_TRUE : smt_apply(self, "=", a, b);
}

smt_term smt_bits(smt *self, uint32_t width, const uint8_t *bytes) {
    char digits[SMT_WIDEST];
    for (uint32_t i = 0; i < width; i++)
        digits[width - 1 - i] = (char)('0' + (bytes[i / 8] >> i % 8 & 1));
    return smt_make(self, "#b%.*s", (int)width, digits);
}

smt_term smt_integer(smt *self, uint32_t width, uint64_t value) {
    smt_value wide = {{0}};
    for (size_t i = 0; i < sizeof value; i++)
        wide.bytes[i] = (uint8_t)(value >> 8 * i);
    return smt_bits(self, width, wide.bytes);
}

smt_term smt_bit_of(smt *self, smt_term condition) {
    smt_term one = smt_integer(self, 1, 1);
    return smt_if(self, condition, one, smt_integer(self, 1, 0));
}

smt_term smt_resize(smt *self, smt_term bits, uint32_t from, uint32_t to, bool is_signed) {
    if (from == to)
        return bits;
    if (to < from)
        return smt_make(self, "((_ extract %u 0) t%u)", to - 1, bits);
    return smt_make(self, "((_ %s_extend %u) t%u)", is_signed ? "sign" : "zero", to - from, bits);
}

uint32_t smt_watch(smt *self, smt_term bits, uint32_t width) {
    text_add_format(&self->declarations, "(declare-const w%u (_ BitVec %u))\n", self->watched.count,
                    width);
    return VEC_PUSH(self->job, &self->watched, bits) ? self->watched.count - 1 : 0;
}

/* Z3 starts much sooner if it is told the logic. Terms are bound by `let`, which needs no sorts. */
static void write_question(smt *self, smt_term assertion) {
    text *out = &self->script;
    /* Z3 may give up where a conversion is unspecified, and no formula here depends on one. */
    if (self->has_floats)
        text_add(out, "(set-option :rewriter.hi_fp_unspecified true)\n");
    if (!self->functions.count)
        text_add(out, self->has_floats ? "(set-logic QF_FPBV)\n" : "(set-logic QF_BV)\n");
    text_add(out, text_string(&self->declarations));
    text_add(out, "(assert (let ((t0 false) (t1 true))\n");
    for (uint32_t i = 0; i < self->starts.count; i++)
        text_add_format(out, "(let ((t%u %s))\n", FIRST_TERM + i,
                        text_of_term(self, FIRST_TERM + i));
    text_add_format(out, "(and t%u", assertion);
    for (uint32_t i = 0; i < self->watched.count; i++)
        text_add_format(out, " (= w%u t%u)", i, self->watched.items[i]);
    for (uint32_t i = 0; i < self->starts.count + 3; i++)
        text_add_char(out, ')');
    text_add(out, "\n(check-sat)\n");
    for (uint32_t i = 0; i < self->watched.count; i++)
        text_add_format(out, "(get-value (w%u))\n", i);
}

/* Reads the next `#b101` or `#x2a`. Gives where it ends, or NULL if there is none. */
static const char *read_value(const char *at, smt_value *value) {
    static const char digits[] = "0123456789abcdef";
    at = strchr(at, '#');
    if (!at || (at[1] != 'b' && at[1] != 'x'))
        return NULL;
    size_t digit_width = at[1] == 'b' ? 1 : 4, count = strspn(at + 2, digits);
    const char *end = at + 2 + count;
    *value = (smt_value){{0}};
    for (size_t i = 0, bit = 0; i < count && bit < SMT_WIDEST; i++, bit += digit_width)
        value->bytes[bit / 8] |= (uint8_t)((strchr(digits, *(end - 1 - i)) - digits) << bit % 8);
    return end;
}

static bool read_model(smt *self, const char *at) {
    self->model.count = 0;
    while (self->model.count < self->watched.count) {
        smt_value value;
        if (!(at = read_value(at, &value)) || !VEC_PUSH(self->job, &self->model, value))
            return false;
    }
    return true;
}

static bool starts_with_word(const char *reply, const char *word) {
    size_t size = strlen(word);
    return strncmp(reply, word, size) == 0 && strchr("\r\n", reply[size]);
}

/* An error about the script would come first, so it is never taken for an answer. */
static smt_answer read_reply(smt *self, const char *reply) {
    if (starts_with_word(reply, "unsat"))
        return SMT_UNSATISFIABLE;
    if (starts_with_word(reply, "sat") && read_model(self, reply))
        return SMT_SATISFIABLE;
    if (!starts_with_word(reply, "unknown"))
        (void)JOB_FAIL(self->job, PDLVM_ERR_IO, NOWHERE,
                       "the solver gave no answer, but said: %.*s", (int)strcspn(reply, "\r\n"),
                       reply);
    return SMT_UNDECIDED;
}

smt_answer smt_ask(smt *self, smt_term assertion, uint64_t milliseconds) {
    if (!job_ok(self->job))
        return SMT_UNDECIDED;
    if (assertion == SMT_FALSE || (assertion == SMT_TRUE && !self->watched.count))
        return assertion ? SMT_SATISFIABLE : SMT_UNSATISFIABLE;
    self->script.size = 0;
    text_add_format(&self->script, "(set-option :timeout %" PRIu64 ")\n", milliseconds);
    write_question(self, assertion);
    pdlvm_string script = {text_string(&self->script), self->script.size}, reply = {"", 0};
    uint64_t key = hash_bytes(script.data, script.size, 0) | 1;
    uint32_t known = self->watched.count ? 0 : map_get(&self->answers, key);
    if (known)
        return (smt_answer)(known - 1);
    const pdlvm_prove_options *options = self->options;
    if (!job_ok(self->job) ||
        !job_heed(self->job, options->solve(script, milliseconds, &reply, options->solver_user)))
        return SMT_UNDECIDED;
    smt_answer answer = read_reply(self, reply.data ? reply.data : "");
    return map_put(self->job, &self->answers, key, answer + 1) && job_ok(self->job) ? answer
                                                                                    : SMT_UNDECIDED;
}

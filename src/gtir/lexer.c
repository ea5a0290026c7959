#include "gtir/lexer.h"

#include "gtir/notation.h"

#include <stdio.h>

enum { SUBSCRIPT_SIZE = sizeof "ₒ" - 1 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool starts_name(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
}

static bool starts_with(const char *at, const char *text) {
    return *at == *text && strncmp(at, text, strlen(text)) == 0;
}

static bool is_dimension_subscript(const char *at) {
    return starts_with(at, "ₕ") || starts_with(at, "ᵥ");
}

bool token_is_dimension(token given) {
    return given.kind == TOKEN_TAGGED && given.size > SUBSCRIPT_SIZE &&
           is_dimension_subscript(given.text + given.size - SUBSCRIPT_SIZE);
}

static const char *past_digits(const char *at) {
    while (is_digit(*at))
        at++;
    return at;
}

static token number_at(const char *start) {
    const char *at = past_digits(start);
    at = *at == '.' ? past_digits(at + 1) : at;
    if ((*at | 32) == 'e') {
        const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        at = is_digit(*exponent) ? past_digits(exponent) : at;
    }
    at += starts_with(at, "ₒ") ? SUBSCRIPT_SIZE : 0;
    return (token){TOKEN_NUMBER, (uint32_t)(at - start), start};
}

static token word_at(const char *start) {
    if ((*start == 'c' || *start == 'u') && starts_with(start + 1, "⟨"))
        return (token){TOKEN_MARK, sizeof "c⟨" - 1, start};
    const char *at = start;
    while (starts_name(*at) || is_digit(*at))
        at++;
    token word = {TOKEN_NAME, (uint32_t)(at - start), start};
    if (starts_with(at, "ₒ") || is_dimension_subscript(at))
        return (token){TOKEN_TAGGED, word.size + SUBSCRIPT_SIZE, start};
    if (token_is(word, "if") || token_is(word, "then") || token_is(word, "else"))
        word.kind = TOKEN_KEYWORD;
    else if (token_is(word, "True") || token_is(word, "False"))
        word.kind = TOKEN_TAGGED;
    return word;
}

token token_at(const char *at, const char *end) {
    for (bool in_comment = false;
         at < end && (in_comment || *at == '#' || *at == ' ' || (*at >= '\t' && *at <= '\r')); at++)
        in_comment = (in_comment || *at == '#') && *at != '\n' && *at != '\r';
    if (at >= end)
        return (token){TOKEN_END, 0, end};
    if (starts_name(*at))
        return word_at(at);
    if (is_digit(at[*at == '.']))
        return number_at(at);
    token mark = {starts_with(at, "∞") ? TOKEN_NUMBER : TOKEN_MARK, 1, at};
    if ((at[1] == '=' && (*at == '=' || *at == '<' || *at == '>')) || starts_with(at, "->"))
        mark.size++;
    while ((*at & 0x80) && (at[mark.size] & 0xC0) == 0x80)
        mark.size++;
    return mark;
}

/* Any other mark may be invisible, look like one of these, or be no UTF-8. */
static bool is_familiar(token mark) {
    for (const gtir_function *row = gtir_functions; row->name; row++)
        if ((row->token && token_is(mark, row->token)) ||
            (row->closer && token_is(mark, row->closer)))
            return true;
    return (*mark.text >= ' ' && *mark.text <= '~') || token_is(mark, "λ") || token_is(mark, "→");
}

bool lexer_fail_expecting(lexer *in, const char *what) {
    enum { LONGEST_QUOTED = 40 };
    token found = in->next;
    if (token_is(found, "*"))
        return GTIR_FAIL(in, PDLVM_ERR_SYNTAX, found,
                         "expected %s, found '*'; a product is written with '×'", what);
    if (found.kind == TOKEN_MARK && !is_familiar(found))
        return GTIR_FAIL(in, PDLVM_ERR_SYNTAX, found, "expected %s, found %s", what,
                         describe_character(found.text).text);
    if (found.kind != TOKEN_END)
        return GTIR_FAIL(in, PDLVM_ERR_SYNTAX, found, "expected %s, found '%.*s'", what,
                         (int)(found.size < LONGEST_QUOTED ? found.size : LONGEST_QUOTED),
                         found.text);
    while (found.text > in->source->text && (found.text[-1] == '\n' || found.text[-1] == '\r'))
        found.text--;
    return GTIR_FAIL(in, PDLVM_ERR_SYNTAX, found, "expected %s, found the end of the %s", what,
                     *in->end ? "line" : "input");
}

bool lexer_expect(lexer *in, const char *text) {
    if (lexer_take(in, text))
        return true;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    return lexer_fail_expecting(in, quoted);
}

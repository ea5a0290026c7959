/* Built-ins on integer attributes, at the attribute's own width. */
#include "builtins/builtins.h"

/* 0 for an attribute that is no integer. */
static size_t word_count(const pdlvm_context *context, pdlvm_attr attr) {
    if (pdlvm_attr_kind_of(context, attr) != PDLVM_ATTR_INTEGER)
        return 0;
    uint32_t width = pdlvm_type_width(context, pdlvm_attr_type(context, attr));
    return width ? (width + 63) / 64 : 1;
}

/* Exactly one bit is set, as in MLIR: so -128 : i8 counts. */
static pdlvm_status is_power_of_two(pdlvm_call *call, void *user) {
    (void)user;
    const pdlvm_context *context = pdlvm_call_context(call);
    pdlvm_attr attr = pdlvm_call_attr(call, 0);
    size_t words_with_a_bit = 0;
    for (size_t i = word_count(context, attr); i--;) {
        uint64_t word = pdlvm_attr_integer_word(context, attr, i);
        if (word & (word - 1))
            return PDLVM_NO_MATCH;
        words_with_a_bit += word != 0;
    }
    return holds_if(words_with_a_bit == 1);
}

static pdlvm_status add(pdlvm_call *call, void *user) {
    (void)user;
    pdlvm_context *context = pdlvm_call_context(call);
    pdlvm_attr left = pdlvm_call_attr(call, 0);
    pdlvm_attr right = pdlvm_call_attr(call, 1);
    pdlvm_type type = pdlvm_attr_type(context, left);
    size_t count = word_count(context, left);
    if (!count || !word_count(context, right) || pdlvm_attr_type(context, right).id != type.id)
        return PDLVM_NO_MATCH;
    uint64_t *words = pdlvm_call_scratch(call, count, sizeof *words);
    if (!words)
        return PDLVM_ERR_NO_MEMORY;
    bool carry = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t addend = pdlvm_attr_integer_word(context, left, i);
        words[i] = addend + pdlvm_attr_integer_word(context, right, i) + carry;
        carry = carry ? words[i] <= addend : words[i] < addend;
    }
    pdlvm_attr sum;
    pdlvm_status status = pdlvm_attr_integer_from_words(context, type, words, count, &sum);
    return status ? status : pdlvm_call_set_attr(call, 0, sum);
}

const builtin integer_builtins[] = {
    {"is_power_of_two", "attr", is_power_of_two},
    {"add", "attr, attr -> attr", add},
    {NULL, NULL, NULL},
};

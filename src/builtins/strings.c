/* Built-ins that put their arguments into words: strings, filled literals and messages. */
#include "builtins/arguments.h"
#include "builtins/scratch_text.h"

#include <string.h>

typedef enum { AS_PROSE, AS_SYNTAX } string_style;

enum { MAKES_ATTR, MAKES_TYPE };
enum { FAILS, WARNS };

static const pdlvm_string comma = {", ", 2};

static pdlvm_status add_attr(scratch_text *to, pdlvm_attr attr, string_style style) {
    const pdlvm_context *context = to->self->context;
    int64_t value;
    if (is_literal(to->self, attr) && pdlvm_attr_integer_value(context, attr, &value)) {
        char digits[sizeof "-9223372036854775808"];
        return scratch_text_write(
            digits, (size_t)snprintf(digits, sizeof digits, "%lld", (long long)value), to);
    }
    if (style == AS_SYNTAX || pdlvm_attr_kind_of(context, attr) != PDLVM_ATTR_STRING)
        return pdlvm_attr_print(context, attr, scratch_text_write, to);
    pdlvm_string string = pdlvm_attr_string_value(context, attr);
    return scratch_text_write(string.data, string.size, to);
}

/* A null item adds nothing. */
static void add_item(scratch_text *to, size_t argument, size_t index, string_style style) {
    pdlvm_call *call = to->self->call;
    if (to->status != PDLVM_OK || !item_id(call, argument, index))
        return;
    pdlvm_status status =
        kind_of_items(call, argument) == PDLVM_KIND_TYPE
            ? pdlvm_type_print(to->self->context, pdlvm_call_type_at(call, argument, index),
                               scratch_text_write, to)
            : add_attr(to, pdlvm_call_attr_at(call, argument, index), style);
    to->status = to->status ? to->status : status;
}

static void add_argument(scratch_text *to, size_t argument, string_style style) {
    for (size_t i = 0; i < pdlvm_call_length(to->self->call, argument); i++) {
        scratch_text_write(comma.data, i ? comma.size : 0, to);
        add_item(to, argument, i, style);
    }
}

static pdlvm_status give_string(invocation *self, const scratch_text *text) {
    PROPAGATE(text->status);
    return pdlvm_attr_string(self->context, text->data, text->size, &self->attr);
}

static bool string_argument(const invocation *self, size_t argument, pdlvm_string *string) {
    pdlvm_attr attr = attr_argument(self, argument);
    *string = pdlvm_attr_string_value(self->context, attr);
    return pdlvm_attr_kind_of(self->context, attr) == PDLVM_ATTR_STRING;
}

static pdlvm_status text_of(invocation *self) {
    scratch_text text = scratch_text_open(self);
    add_item(&text, 0, 0, AS_SYNTAX);
    return give_string(self, &text);
}

static pdlvm_status join(invocation *self) {
    pdlvm_string separator;
    REQUIRE(string_argument(self, 0, &separator), "the separator is no string");
    scratch_text text = scratch_text_open(self);
    size_t added = 0;
    for (size_t argument = 1; argument < pdlvm_call_argument_count(self->call); argument++)
        for (size_t i = 0; i < pdlvm_call_length(self->call, argument); i++) {
            scratch_text_write(separator.data, added++ ? separator.size : 0, &text);
            add_item(&text, argument, i, AS_PROSE);
        }
    return give_string(self, &text);
}

/* Where the separator next occurs, from `start` on; or the end of the text. */
static size_t find(pdlvm_string text, size_t start, pdlvm_string separator) {
    for (size_t at = start; separator.size <= text.size - at; at++)
        if (memcmp(text.data + at, separator.data, separator.size) == 0)
            return at;
    return text.size;
}

static pdlvm_status split(invocation *self) {
    pdlvm_string text, separator;
    REQUIRE(string_argument(self, 0, &text), "the text is no string");
    REQUIRE(string_argument(self, 1, &separator) && separator.size,
            "the separator must be a string that is not empty");
    attr_list parts;
    PROPAGATE(reserve_attrs(self, text.size / separator.size + 1, &parts));
    parts.count = 0;
    for (size_t start = 0, end; start <= text.size; start = end + separator.size) {
        end = find(text, start, separator);
        PROPAGATE(pdlvm_attr_string(self->context, text.data + start, end - start,
                                    &parts.items[parts.count++]));
    }
    return give_attrs(self, parts);
}

/* The size of the string that starts here, or else of one character. A quote that its line does
 * not close starts no string: it lies in a comment. */
static size_t verbatim_size(const char *at) {
    size_t size = 1;
    if (*at != '"')
        return size;
    while (at[size] && at[size] != '"' && at[size] != '\n')
        size += at[size] == '\\' && at[size + 1] && at[size + 1] != '\n' ? 2 : 1;
    return size + (at[size] == '"');
}

/* Placeholders inside quotes are left alone, as a string put there would close them. */
static bool expand(scratch_text *to, const char *at) {
    size_t value_count = pdlvm_call_argument_count(to->self->call) - 1;
    while (*at) {
        if (*at != '%' || at[1] == '%') {
            size_t size = verbatim_size(at);
            scratch_text_write(at, size, to);
            at += size + (*at == '%');
            continue;
        }
        const char *digits = ++at;
        size_t index = 0;
        for (; *at >= '0' && *at <= '9' && index < value_count; at++)
            index = index * 10 + (size_t)(*at - '0');
        if (at == digits || index >= value_count)
            return false;
        add_argument(to, 1 + index, AS_SYNTAX);
    }
    return true;
}

static pdlvm_status fill(invocation *self) {
    const char *pattern = name_in(self, attr_argument(self, 0));
    REQUIRE(pattern, "the template must be a string that is not empty");
    scratch_text text = scratch_text_open(self);
    if (!expand(&text, pattern))
        return FAIL_WITH(self, "a '%' is not followed by the number of a value in: ", pattern);
    PROPAGATE(text.status);
    pdlvm_status status = self->variant == MAKES_TYPE
                              ? pdlvm_type_parse(self->context, text.data, &self->type)
                              : pdlvm_attr_parse(self->context, text.data, &self->attr);
    if (status == PDLVM_OK || status == PDLVM_ERR_NO_MEMORY)
        return status;
    return FAIL_WITH(self, "the filled literal does not parse: ", text.data);
}

static pdlvm_status report(invocation *self) {
    scratch_text message = scratch_text_open(self);
    bool is_at_op = pdlvm_call_argument_kind(self->call, 0) == PDLVM_KIND_OP;
    for (size_t argument = is_at_op; argument < pdlvm_call_argument_count(self->call); argument++)
        add_argument(&message, argument, AS_PROSE);
    PROPAGATE(message.status);
    if (is_at_op)
        return pdlvm_call_fail_at(self->call, pdlvm_call_op(self->call, 0), message.data);
    return (self->variant == WARNS ? pdlvm_call_warn : pdlvm_call_fail)(self->call, message.data);
}

#define AND_TERMS "attr, attr|attrs|type|types..."

const builtin string_builtins[] = {
    {"text_of", "attr|type -> attr", text_of, 0, CONSTRAINT},
    {"join", AND_TERMS " -> attr", join, 0, CONSTRAINT},
    {"split", "attr, attr -> attrs", split, 0, CONSTRAINT},
    {"fill_attr", AND_TERMS " -> attr", fill, MAKES_ATTR, CONSTRAINT},
    {"fill_type", AND_TERMS " -> type", fill, MAKES_TYPE, CONSTRAINT},
    {"error", "attr|op, attr|attrs|type|types...", report, FAILS, LENIENT_CONSTRAINT},
    {"warning", AND_TERMS, report, WARNS, LENIENT_CONSTRAINT},
    {0},
};

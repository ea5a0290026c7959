/* The built-in with which a rule rejects its input. */
#include "builtins/builtins.h"

#include <string.h>

typedef struct {
    char text[768];
    size_t size;
} message;

static pdlvm_status add_bytes(const char *data, size_t size, void *user) {
    message *to = user;
    size_t room = sizeof to->text - 1 - to->size;
    memcpy(to->text + to->size, data, size < room ? size : room);
    to->size += size < room ? size : room;
    return PDLVM_OK;
}

static pdlvm_status add_item(message *to, pdlvm_call *call, size_t argument, size_t index) {
    const pdlvm_context *context = pdlvm_call_context(call);
    if ((pdlvm_call_argument_kind(call, argument) & ~PDLVM_KIND_RANGE) == PDLVM_KIND_TYPE) {
        pdlvm_type type = pdlvm_call_type_at(call, argument, index);
        return type.id ? pdlvm_type_print(context, type, add_bytes, to) : PDLVM_OK;
    }
    pdlvm_attr attr = pdlvm_call_attr_at(call, argument, index);
    if (attr.id && pdlvm_attr_kind_of(context, attr) != PDLVM_ATTR_STRING)
        return pdlvm_attr_print(context, attr, add_bytes, to);
    pdlvm_string string = pdlvm_attr_string_value(context, attr);
    return add_bytes(string.data, string.size, to);
}

static pdlvm_status error(pdlvm_call *call, void *user) {
    (void)user;
    message joined = {0};
    for (size_t argument = 0; argument < pdlvm_call_argument_count(call); argument++)
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++) {
            add_bytes(", ", i ? 2 : 0, &joined);
            pdlvm_status status = add_item(&joined, call, argument, i);
            if (status != PDLVM_OK)
                return status;
        }
    return pdlvm_call_fail(call, joined.text);
}

const builtin message_builtins[] = {
    {"error", "attr, attr|attrs|type|types...", error},
    {NULL, NULL, NULL},
};

/* Built-ins that convert types and values as the running phase does. */
#include "builtins/arguments.h"

#include <string.h>

enum { TYPES, VALUES };

typedef struct {
    const void *items;
    size_t count;
} converted_item;

static pdlvm_status convert_item(const invocation *self, size_t argument, size_t index,
                                 converted_item *converted) {
    pdlvm_call *call = self->call;
    const pdlvm_type *types = NULL;
    const pdlvm_value *values = NULL;
    pdlvm_status status =
        self->variant == TYPES
            ? pdlvm_call_convert_type(call, pdlvm_call_type_at(call, argument, index), &types,
                                      &converted->count)
            : pdlvm_call_convert_value(call, pdlvm_call_value_at(call, argument, index), &values,
                                       &converted->count);
    converted->items = types ? (const void *)types : values;
    return status;
}

static pdlvm_status convert(invocation *self) {
    pdlvm_call *call = self->call;
    size_t arguments = pdlvm_call_argument_count(call), count = 0, total = 0;
    size_t size = self->variant == TYPES ? sizeof(pdlvm_type) : sizeof(pdlvm_value);
    converted_item *parts =
        pdlvm_call_scratch(call, count_items(self, 0, arguments), sizeof *parts);
    if (!parts)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t argument = 0; argument < arguments; argument++)
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++) {
            PROPAGATE(convert_item(self, argument, i, &parts[count]));
            total += parts[count++].count;
        }
    void *all = pdlvm_call_scratch(call, total, size);
    if (!all)
        return PDLVM_ERR_NO_MEMORY;
    for (size_t i = 0, done = 0; i < count; done += parts[i++].count)
        if (parts[i].items)
            memcpy((char *)all + done * size, parts[i].items, parts[i].count * size);
    return self->variant == TYPES ? pdlvm_call_set_types(call, 0, all, total)
                                  : pdlvm_call_set_values(call, 0, all, total);
}

const builtin type_conversion_builtins[] = {
    {"converted_types", "type|types... -> types", convert, TYPES, CONSTRAINT},
    {"converted", "value|values... -> values", convert, VALUES, CONSTRAINT},
    {0},
};

/* Built-ins that take types apart and build them. */
#include "builtins/builtins.h"

static pdlvm_status is_tuple(pdlvm_call *call, void *user) {
    (void)user;
    return holds_if(pdlvm_type_kind_of(pdlvm_call_context(call), pdlvm_call_type(call, 0)) ==
                    PDLVM_TYPE_TUPLE);
}

static pdlvm_status tuple_elements(pdlvm_call *call, void *user) {
    pdlvm_type tuple = pdlvm_call_type(call, 0);
    pdlvm_status status = is_tuple(call, user);
    return status
               ? status
               : give_types(call, 0, tuple, pdlvm_type_tuple_count(pdlvm_call_context(call), tuple),
                            pdlvm_type_tuple_element);
}

static pdlvm_status tuple_element(pdlvm_call *call, void *user) {
    (void)user;
    const pdlvm_context *context = pdlvm_call_context(call);
    pdlvm_type tuple = pdlvm_call_type(call, 0);
    size_t index;
    if (!argument_as_index(call, 1, pdlvm_type_tuple_count(context, tuple), &index))
        return PDLVM_NO_MATCH;
    return pdlvm_call_set_type(call, 0, pdlvm_type_tuple_element(context, tuple, index));
}

static pdlvm_status tuple_type(pdlvm_call *call, void *user) {
    (void)user;
    size_t count = 0;
    for (size_t argument = 0; argument < pdlvm_call_argument_count(call); argument++)
        count += pdlvm_call_length(call, argument);
    pdlvm_type *elements = pdlvm_call_scratch(call, count, sizeof *elements);
    if (!elements)
        return PDLVM_ERR_NO_MEMORY;
    pdlvm_type *next = elements;
    for (size_t argument = 0; argument < pdlvm_call_argument_count(call); argument++)
        for (size_t i = 0; i < pdlvm_call_length(call, argument); i++, next++) {
            *next = pdlvm_call_type_at(call, argument, i);
            if (!next->id)
                return PDLVM_NO_MATCH;
        }
    pdlvm_type tuple;
    pdlvm_status status = pdlvm_type_tuple(pdlvm_call_context(call), elements, count, &tuple);
    return status ? status : pdlvm_call_set_type(call, 0, tuple);
}

const builtin type_builtins[] = {
    {"is_tuple", "type", is_tuple},
    {"tuple_elements", "type -> types", tuple_elements},
    {"tuple_element", "type, attr -> type", tuple_element},
    {"tuple_type", "type|types... -> type", tuple_type},
    {NULL, NULL, NULL},
};

/* Calls: of Constraints and Rewrites, and of the functions that are part of the language. */
#include "pdll/survey.h"

static expr *convert_argument(parser *self, const callable *callee, uint32_t index,
                              expr *argument) {
    if (!callee->is_undeclared)
        return convert(self, argument, callee->parameters.items[index]->type);
    kind_set kinds = accepted_kinds(callee, index);
    item_kind kind = choose_kind(self->job->context, argument->type, kinds);
    if (!kind)
        return REJECT(self, argument->origin, "'%s' takes %s here, but this is `%s`",
                      NAME_TEXT(self, callee->name), describe_kinds(kinds).text,
                      TYPE_TEXT(self, argument->type));
    return convert(self, argument, TYPE_OF_KIND(kind));
}

static bool is_builtin(const parser *self, const callable *callee, const char *name) {
    return callee->is_undeclared && strcmp(NAME_TEXT(self, callee->name), name) == 0;
}

/* Whether it is a built-in that takes an op, and then the name of one of its attributes. */
static bool takes_attribute_name(const parser *self, const callable *callee) {
    static const char *const names[] = {"has_attr", "get_attr", "get_attr_or", "set_attr",
                                        "remove_attr"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_builtin(self, callee, names[i]))
            return true;
    return false;
}

static void note_attribute_argument(parser *self, const callable *callee, expr_list arguments) {
    if (!self->rules->keeps_name_uses || arguments.count < 2 || !takes_attribute_name(self, callee))
        return;
    const expr *op = arguments.items[0], *string = arguments.items[1];
    term_id name =
        string->form == EXPR_CONSTANT ? attr_string_name(self->job->context, string->term) : 0;
    if (op->type.op_name && name)
        note_name_use(self, WORDS(op->type.op_name), name, string->origin);
}

expr *parse_call(parser *self, expr *callee) {
    const callable *signature = callee->type.signature;
    if (callee->type.kind == KIND_UNKNOWN)
        return scan_take(self->in, '(') && parse_expression_list(self, ')', &callee->list) ? callee
                                                                                           : NULL;
    if (!signature)
        return REJECT(self, callee->origin,
                      "only a Constraint or a Rewrite can be called, and this is `%s`",
                      TYPE_TEXT(self, callee->type));
    if (signature->role == CALLABLE_REWRITE && !self->here.is_rewrite)
        return REJECT(self, callee->origin, "a Rewrite cannot be called in a match or a condition");
    self->rewrite_steps += signature->role == CALLABLE_REWRITE;
    expr *call = new_expr(self, EXPR_CALL, callee->origin, signature->result_type);
    if (!call || !scan_expect(self->in, '(') || !parse_expression_list(self, ')', &call->list))
        return NULL;
    if (!takes_argument_count(signature, call->list.count)) {
        bool repeats = signature->accepted.last_repeats;
        uint32_t wanted = signature->is_undeclared ? signature->accepted.kinds.count - repeats
                                                   : signature->parameters.count;
        (void)PDLL_ERROR(self, call->origin, "this takes %s%u argument%s, but is given %u",
                         repeats ? "at least " : "", wanted, PLURAL(wanted), call->list.count);
        if (!signature->is_undeclared)
            (void)PDLL_NOTE(self, signature->origin, "it is declared here");
        return NULL;
    }
    for (uint32_t i = 0; i < call->list.count; i++)
        if (!(call->list.items[i] = convert_argument(self, signature, i, call->list.items[i])))
            return NULL;
    note_attribute_argument(self, signature, call->list);
    call->subject = callee;
    call->never_returns = self->here.is_rewrite && is_builtin(self, signature, "error");
    if (call->type.kind == PDLVM_KIND_ATTR && is_builtin(self, signature, "compare"))
        call->type.number = BOOLEAN;
    return call;
}

typedef struct {
    const char *name;
    item_kind argument, result;
    uint8_t primitive;
} intrinsic;

/* The rows of one name are tried in order, first for the argument's own kind. */
static const intrinsic intrinsics[] = {
    {"type_of", PDLVM_KIND_VALUE, PDLVM_KIND_TYPE, PRIMITIVE_GET_TYPE},
    {"type_of", PDLVM_KIND_VALUES, PDLVM_KIND_TYPES, PRIMITIVE_GET_TYPES},
    {"type_of", PDLVM_KIND_OP, PDLVM_KIND_TYPES, PRIMITIVE_GET_RESULT_TYPES},
    {"type_of", PDLVM_KIND_ATTR, PDLVM_KIND_TYPE, PRIMITIVE_GET_ATTRIBUTE_TYPE},
    {"operands", PDLVM_KIND_OP, PDLVM_KIND_VALUES, PRIMITIVE_GET_OPERANDS},
    {"results", PDLVM_KIND_OP, PDLVM_KIND_VALUES, PRIMITIVE_GET_RESULTS},
    {"users", PDLVM_KIND_VALUES, PDLVM_KIND_OPS, PRIMITIVE_GET_USERS},
    {"users", PDLVM_KIND_VALUE, PDLVM_KIND_OPS, PRIMITIVE_GET_USERS},
    {"defining_op", PDLVM_KIND_VALUE, PDLVM_KIND_OP, PRIMITIVE_GET_DEFINING_OP},
    {"parent", PDLVM_KIND_OP, PDLVM_KIND_OP, PRIMITIVE_GET_PARENT},
    {"parent", PDLVM_KIND_REGION, PDLVM_KIND_OP, PRIMITIVE_GET_PARENT},
    {"parent", PDLVM_KIND_BLOCK, PDLVM_KIND_OP, PRIMITIVE_GET_PARENT},
    {"name_of", PDLVM_KIND_OP, PDLVM_KIND_ATTR, PRIMITIVE_GET_NAME},
    {"length", PDLVM_KIND_VALUES, PDLVM_KIND_ATTR, PRIMITIVE_GET_LENGTH},
    {"length", PDLVM_KIND_TYPES, PDLVM_KIND_ATTR, PRIMITIVE_GET_LENGTH},
    {"length", PDLVM_KIND_ATTRS, PDLVM_KIND_ATTR, PRIMITIVE_GET_LENGTH},
    {"length", PDLVM_KIND_OPS, PDLVM_KIND_ATTR, PRIMITIVE_GET_LENGTH},
    {"length", PDLVM_KIND_BLOCKS, PDLVM_KIND_ATTR, PRIMITIVE_GET_LENGTH},
    {"clone", PDLVM_KIND_OP, PDLVM_KIND_OP, PRIMITIVE_CLONE_OP},
    {"clone", PDLVM_KIND_REGION, PDLVM_KIND_REGION, PRIMITIVE_CLONE_REGION},
    {"inline", PDLVM_KIND_REGION, PDLVM_KIND_VALUES, PRIMITIVE_INLINE_REGION},
};

bool is_intrinsic(slice name) {
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (slice_is(name, intrinsics[i].name))
            return true;
    return false;
}

const char *intrinsic_name(size_t index) {
    return index < COUNT_OF(intrinsics) ? intrinsics[index].name : NULL;
}

bool describe_intrinsic(text *out, const char *name) {
    bool is_found = false;
    for (const intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        if (strcmp(name, row->name) != 0)
            continue;
        text_add_format(out, "%s%s(%s%s) -> %s", is_found ? "\n" : "", name,
                        type_word(row->argument),
                        row->primitive == PRIMITIVE_INLINE_REGION ? ", ValueRange..." : "",
                        type_word(row->result));
        is_found = true;
    }
    return is_found;
}

static const intrinsic *choose_row(parser *self, slice name, const expr *argument) {
    const intrinsic *convertible = NULL;
    kind_set kinds = 0;
    for (const intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        if (!slice_is(name, row->name))
            continue;
        if (row->argument == ungrouped(argument->type).kind)
            return row;
        kinds |= 1U << row->argument;
        if (!convertible &&
            type_converts(self->job->context, argument->type, TYPE_OF_KIND(row->argument)))
            convertible = row;
    }
    return convertible ? convertible
                       : REJECT(self, argument->origin, "'%.*s' takes %s, but this is `%s`",
                                SLICE_ARGS(name), describe_kinds(kinds).text,
                                TYPE_TEXT(self, argument->type));
}

expr *parse_intrinsic(parser *self) {
    origin at = origin_here(self);
    slice name = peek_word(self);
    expr_list arguments;
    scan_resume(self->in, name.data + name.size);
    if (!scan_expect(self->in, '(') || !parse_expression_list(self, ')', &arguments))
        return NULL;
    if (!arguments.count || (arguments.count > 1 && !slice_is(name, "inline")))
        return REJECT(self, at, "'%.*s' takes one argument, but is given %u", SLICE_ARGS(name),
                      arguments.count);
    const intrinsic *row = choose_row(self, name, arguments.items[0]);
    if (row && primitives[row->primitive].flags & PRIMITIVE_CHANGES_IR && !self->here.is_rewrite)
        return REJECT(self, at,
                      "'%s' changes the IR, so it cannot be used in a match or a condition",
                      row->name);
    self->rewrite_steps += row && primitives[row->primitive].flags & PRIMITIVE_CHANGES_IR;
    for (uint32_t i = 0; row && i < arguments.count; i++)
        if (!(arguments.items[i] = convert(self, arguments.items[i],
                                           TYPE_OF_KIND(i ? PDLVM_KIND_VALUES : row->argument))))
            return NULL;
    expr *call =
        row ? new_primitive(self, row->primitive, row->result, at, arguments.items[0]) : NULL;
    if (!call)
        return NULL;
    call->list = arguments;
    if (row->primitive == PRIMITIVE_CLONE_OP)
        call->type.op_name = arguments.items[0]->type.op_name;
    return call;
}

#include "round_trip.h"

#include "ir/definition.h"
#include "ir/walk.h"

#include <string.h>

static pdlvm_input input_of(const buffer *printed) {
    return (pdlvm_input){"printed", buffer_text(printed), .size = printed->size};
}

bool print_mlir(session *self, const pdlvm_ir *ir, uint64_t flags, buffer *to) {
    pdlvm_print_options options = {sizeof options, .flags = flags};
    return must_succeed(self, pdlvm_ir_print(ir, &options, write_bounded, to), "IR prints", NULL);
}

/* Of generic text: what follows the definitions of aliases. */
static const char *module_in(const buffer *text) {
    return strstr(text->data, "\"builtin.module\"(");
}

/* The line's rest that defines the alias whose name starts at `name`; or NULL. */
static const char *definition_in(const buffer *text, const char *name, size_t size) {
    for (const char *line = text->data, *end = module_in(text); line < end;
         line += strcspn(line, "\n") + 1)
        if (strncmp(line, name, size) == 0 && line[size] == ' ')
            return line + size;
    return NULL;
}

/* Compares stretches of two texts up to `end`, and the definitions of the aliases that they use. An
 * alias may have another name in each, since the input's own is kept only while another alias
 * mentions it. */
static bool are_alike(const buffer *before, const buffer *after, const char *one, const char *other,
                      char end) {
    static const char name_bytes[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-";
    while (*one == *other && *one && *one != end) {
        bool is_sigil = *one == '#' || *one == '!';
        size_t size = is_sigil ? 1 + strspn(one + 1, name_bytes) : 0;
        size_t other_size = is_sigil ? 1 + strspn(other + 1, name_bytes) : 0;
        const char *value = is_sigil ? definition_in(before, one, size) : NULL;
        const char *other_value = is_sigil ? definition_in(after, other, other_size) : NULL;
        /* A name that is not defined above its use is only text. */
        bool is_alias = value && other_value && value + strcspn(value, "\n") < one;
        if (is_alias && strncmp(value, other_value, strcspn(value, "\n") + 1) != 0 &&
            !are_alike(before, after, value, other_value, '\n'))
            return false;
        one += is_alias ? size : 1;
        other += is_alias ? other_size : 1;
    }
    return *one == *other;
}

static void require_same_ir(const buffer *before, const buffer *after) {
    if (!are_alike(before, after, module_in(before), module_in(after), '\0'))
        require_same(before, after, "printed MLIR reads as the same IR");
}

/* Goes by way of text with the flags `written`, and compares text with the flags `compared`. */
static void check_syntax(session *self, const pdlvm_ir *ir, uint64_t written, uint64_t compared) {
    buffer text = {0}, before = {0}, after = {0};
    pdlvm_ir *copy = NULL;
    if (print_mlir(self, ir, written, &text)) {
        pdlvm_input input = input_of(&text);
        if (must_succeed(self, pdlvm_ir_read(self->context, &input, NULL, &copy),
                         "printed MLIR can be read", &text) &&
            (written == compared || print_mlir(self, ir, compared, &before)) &&
            print_mlir(self, copy, compared, &after))
            require_same_ir(written == compared ? &text : &before, &after);
    }
    pdlvm_ir_destroy(copy);
    buffer_clear(&text);
    buffer_clear(&before);
    buffer_clear(&after);
}

/* A dialect file's format may be ambiguous, so its text need only be safe to read. */
static void try_custom_syntax(session *self, const pdlvm_ir *ir) {
    buffer text = {0};
    pdlvm_ir *copy = NULL;
    if (print_mlir(self, ir, 0, &text)) {
        pdlvm_input input = input_of(&text);
        (void)succeeded(self, pdlvm_ir_read(self->context, &input, NULL, &copy));
    }
    pdlvm_ir_destroy(copy);
    buffer_clear(&text);
}

static bool holds_only_empty_dictionaries(const pdlvm_context *context, term_id array) {
    id_span items = attr_array_elements(context, array);
    for (uint32_t i = 0; i < items.count; i++)
        if (attr_kind(context, items.items[i]) != PDLVM_ATTR_DICTIONARY ||
            term_get(context, items.items[i])->child_count)
            return false;
    return attr_kind(context, array) == PDLVM_ATTR_ARRAY;
}

/* Custom syntax leaves out an attribute that means the same as none. */
static bool has_needless_attribute(const pdlvm_ir *ir) {
    const ir_node *root = ir_get(ir, ir->root);
    for (const ir_node *op = root; op->id; op = ir_next_preorder(ir, op, root)) {
        const op_definition *definition = definition_of(ir->context, op->name);
        for (uint32_t i = 0; definition && i < definition->part_count; i++) {
            const op_part *part = &definition->parts[i];
            term_id value = attr_dictionary_get(ir->context, op->properties, part->name);
            bool is_of_signature = strstr(name_text(ir->context, part->name), "_attrs");
            if (value && (value == part->assumed_value ||
                          (is_of_signature && holds_only_empty_dictionaries(ir->context, value))))
                return true;
        }
    }
    return false;
}

void check_mlir_round_trip(session *self, const pdlvm_ir *ir) {
    uint64_t everything = PDLVM_PRINT_GENERIC | PDLVM_PRINT_LOCATIONS;
    check_syntax(self, ir, everything, everything);
    if (self->context->definitions_version || has_needless_attribute(ir))
        try_custom_syntax(self, ir);
    else
        check_syntax(self, ir, 0, PDLVM_PRINT_GENERIC);
}

void check_mlir_text(session *self, const pdlvm_input *input) {
    pdlvm_read_options options = {sizeof options, .flags = PDLVM_READ_UNVERIFIED};
    pdlvm_ir *ir;
    if (!succeeded(self, pdlvm_ir_read(self->context, input, &options, &ir)))
        return;
    buffer text = {0};
    if (succeeded(self, pdlvm_ir_verify(ir))) {
        check_mlir_round_trip(self, ir);
        (void)succeeded(self, pdlvm_gtir_print(ir, NULL, write_bounded, &text));
    } else {
        print_mlir(self, ir, PDLVM_PRINT_LOCATIONS, &text);
    }
    buffer_clear(&text);
    pdlvm_ir_destroy(ir);
}

/* Many lets get a line each, but once read they are called lambdas, which do not. */
static const buffer *without_layout(buffer *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] != ' ' && text->data[i] != '\n')
            text->data[kept++] = text->data[i];
    text->data[text->size = kept] = '\0';
    return text;
}

bool check_gtir_round_trip(session *self, pdlvm_ir *ir) {
    buffer text = {0}, again = {0};
    pdlvm_ir *copy = NULL;
    pdlvm_status status = pdlvm_gtir_print(ir, NULL, write_bounded, &text);
    if (succeeded(self, status)) {
        pdlvm_input input = input_of(&text);
        if (must_succeed(self, pdlvm_gtir_read(self->context, &input, NULL, &copy),
                         "printed GTIR can be read", &text) &&
            must_succeed(self, pdlvm_gtir_print(copy, NULL, write_bounded, &again), "GTIR prints",
                         &text))
            require_same(without_layout(&text), without_layout(&again),
                         "printed GTIR reads as the same expression");
    }
    pdlvm_ir_destroy(copy);
    buffer_clear(&text);
    buffer_clear(&again);
    return status != PDLVM_ERR_INVALID_IR;
}

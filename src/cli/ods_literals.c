/* The types and attributes that ODS gives as C++, in MLIR's text. */
#include "cli/ods_importer.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

/* `dialect.mnemonic`. Only a generated printer is sure to spell it so. */
const char *dialect_name(importer *self, record definition) {
    record dialect = record_field(self, definition, "dialect");
    const char *mnemonic = text_field(definition, "mnemonic");
    bool is_generated =
        number_field(dialect, is_a(definition, "TypeDef") ? "useDefaultTypePrinterParser"
                                                          : "useDefaultAttributePrinterParser");
    return is_generated && *mnemonic ? format(self, "%s.%s", text_field(dialect, "name"), mnemonic)
                                     : NULL;
}

static const char *if_type(const importer *self, const char *text) {
    pdlvm_type type;
    return text && pdlvm_type_parse(self->trial, text, &type) == PDLVM_OK ? text : NULL;
}

/* What lies between the two, or NULL if the text has other ends. */
static const char *between(importer *self, const char *text, const char *start, const char *end) {
    if (!take_prefix(&text, start) || strlen(text) < strlen(end))
        return NULL;
    size_t size = strlen(text) - strlen(end);
    return is_same(text + size, end) ? format(self, "%.*s", (int)size, text) : NULL;
}

const char *float_type_of_class(importer *self, const char *bare_class) {
    if (is_same(bare_class, "BFloat16Type"))
        return "bf16";
    if (is_same(bare_class, "FloatTF32Type"))
        return "tf32";
    const char *rest = between(self, bare_class, "Float", "Type");
    return rest && isdigit((unsigned char)*rest) ? if_type(self, format(self, "f%s", rest)) : NULL;
}

static const char *type_of_class(importer *self, const char *bare_class) {
    if (is_same(bare_class, "NoneType") || is_same(bare_class, "IndexType"))
        return *bare_class == 'N' ? "none" : "index";
    return float_type_of_class(self, bare_class);
}

/* A dialect's type that has no parameters, and so no syntax past its name. */
static const char *plain_dialect_type(importer *self, record type) {
    const char *name = dialect_name(self, type);
    bool is_plain =
        !json_array_size(json_object_get(json_object_get(type, "parameters"), "args")) &&
        !*text_field(type, "assemblyFormat") && !number_field(type, "hasCustomAssemblyFormat");
    return name && is_plain ? format(self, "!%s", name) : NULL;
}

const char *buildable_type(importer *self, record type) {
    static const struct {
        const char *start, *end, *prefix;
    } calls[] = {{"getIntegerType(", ",true)", "si"},
                 {"getIntegerType(", ",false)", "ui"},
                 {"getIntegerType(", ")", "i"},
                 {"getI", "Type()", "i"},
                 {"getF", "Type()", "f"},
                 {"getBF", "Type()", "bf"}};
    const char *call = bare_cpp(self, text_field(type, "builderCall"));
    if (*call && is_a(type, "TypeDef") && plain_dialect_type(self, type))
        return plain_dialect_type(self, type);
    if (!take_prefix(&call, "$_builder."))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const char *width = between(self, call, calls[i].start, calls[i].end);
        if (width && *width && !width[strspn(width, DIGITS)])
            return if_type(self, format(self, "%s%s", calls[i].prefix, width));
    }
    const char *class_name = between(self, call, "getType<", ">()");
    class_name = class_name ? class_name : between(self, call, "get", "()");
    return class_name ? type_of_class(self, class_name) : NULL;
}

/* `value` is `Enum::Case`, or `{}` for the case that is zero. */
static record enum_case(const importer *self, record enumeration, const char *value) {
    const char *colon = strrchr(value, ':');
    const json_t *cases = json_object_get(enumeration, "enumerants");
    for (size_t i = 0; i < json_array_size(cases) && !strpbrk(value, "|&^~+("); i++) {
        record each = referent(self, json_array_get(cases, i));
        if (is_same(value, "{}") ? number_field(each, "value") == 0
                                 : is_same(colon ? colon + 1 : value, text_field(each, "symbol")))
            return each;
    }
    return NULL;
}

static const char *integer_enum(importer *self, record enumeration, const char *value) {
    record chosen = enum_case(self, enumeration, value);
    return chosen ? format(self, "%" JSON_INTEGER_FORMAT " : i%" JSON_INTEGER_FORMAT,
                           number_field(chosen, "value"), number_field(enumeration, "bitwidth"))
                  : NULL;
}

static const char *dialect_enum(importer *self, record attribute, const char *value) {
    record chosen = enum_case(self, record_field(self, attribute, "enum"), value);
    const char *name = dialect_name(self, attribute);
    const char *word = text_field(chosen, "str");
    const char *syntax = bare_cpp(self, text_field(attribute, "assemblyFormat"));
    if (!name || !*word || strpbrk(word, " -.\""))
        return NULL;
    if (is_same(syntax, "`<`$value`>`"))
        return format(self, "#%s<%s>", name, word);
    int dialect_size = (int)strcspn(name, ".");
    return is_same(syntax, "$value")
               ? format(self, "#%.*s<%s %s>", dialect_size, name, name + dialect_size + 1, word)
               : NULL;
}

/* A decimal literal, perhaps in a cast that cannot change it. */
static const char *integer_literal(importer *self, const char *value) {
    const char *uncast = between(self, value, "static_cast<int64_t>(", ")");
    value = uncast ? uncast : value;
    const char *digits = value + (*value == '-');
    bool is_octal = digits[0] == '0' && digits[1];
    return *digits && !is_octal && !digits[strspn(digits, DIGITS)] ? value : NULL;
}

static const char *float_literal(importer *self, const char *value) {
    if (integer_literal(self, value))
        return format(self, "%s.0", integer_literal(self, value));
    char *end = NULL;
    (void)strtod(value, &end);
    return !*end && strchr(value, '.') ? value : NULL;
}

/* `{1, 2}` as `1, 2`, with the suffix after each. */
static const char *integer_list(importer *self, const char *value, const char *suffix) {
    const char *list = "";
    const char *at = between(self, value, "{", "}");
    while (at && *at) {
        size_t size = strcspn(at, ",");
        const char *item = integer_literal(self, format(self, "%.*s", (int)size, at));
        if (!item)
            return NULL;
        list = format(self, "%s%s%s%s", list, *list ? ", " : "", item, suffix);
        at += size + (at[size] == ',');
    }
    return at ? list : NULL;
}

static const char *typed(importer *self, const char *literal, const char *type) {
    return literal && type ? format(self, "%s : %s", literal, type) : NULL;
}

static const char *list_attribute(importer *self, const char *call, const char *value) {
    const char *items = integer_list(self, value, "");
    if (!items)
        return NULL;
    const char *width = between(self, call, "$_builder.getDenseI", "ArrayAttr($0)");
    if (width)
        return format(self, "array<i%s%s%s>", width, *items ? ": " : "", items);
    width = between(self, call, "$_builder.getI", "ArrayAttr($0)");
    if (width)
        return format(self, "[%s]", integer_list(self, value, format(self, " : i%s", width)));
    const char *type = between(self, call, "DenseIntElementsAttr::get(RankedTensorType::get({",
                               ")),ArrayRef($0))");
    const char *element = type ? strstr(type, "},$_builder.getIntegerType(") : NULL;
    if (element)
        return format(self, "dense<[%s]> : tensor<%.*sxi%s>", items, (int)(element - type), type,
                      strchr(element, '(') + 1);
    return !*items && between(self, call, "$_builder.get", "ArrayAttr($0)") &&
                   !strstr(call, "Dense")
               ? "[]"
               : NULL;
}

static const char *builtin_attribute(importer *self, record attribute, const char *value) {
    const char *call = bare_cpp(self, text_field(attribute, "constBuilderCall"));
    const char *type = buildable_type(self, record_field(self, attribute, "valueType"));
    if (is_same(call, "$_builder.getBoolAttr($0)"))
        return is_same(value, "true") || is_same(value, "false") ? value : NULL;
    if (is_same(call, "$_builder.getStringAttr($0)"))
        return between(self, value, "\"", "\"") && !strchr(value, '\\') ? value : NULL;
    if (between(self, call, "$_builder.getIntegerAttr(", ",$0)"))
        return typed(self, integer_literal(self, value), type);
    if (between(self, call, "$_builder.getFloatAttr(", ",$0)"))
        return typed(self, float_literal(self, value), type);
    return list_attribute(self, call, value);
}

static const char *attribute_of_value(importer *self, record attribute, const char *value) {
    record base = attribute;
    for (int depth = 0; base && may_descend(self, depth); depth++) {
        if (is_a(base, "EnumAttr"))
            return dialect_enum(self, base, value);
        if (is_a(base, "EnumAttrInfo"))
            return integer_enum(self, base, value);
        if (is_a(base, "EnumProp"))
            return integer_enum(self, record_field(self, base, "enum"), value);
        if (is_a(base, "IntProp"))
            return is_same(text_field(base, "storageType"), "bool")
                       ? value
                       : typed(self, integer_literal(self, value),
                               is_same(text_field(base, "storageType"), "int32_t")   ? "i32"
                               : is_same(text_field(base, "storageType"), "int64_t") ? "i64"
                                                                                     : NULL);
        base = record_field(self, base, is_a(base, "Property") ? "baseProperty" : "baseAttr");
    }
    return builtin_attribute(self, attribute, value);
}

const char *default_attribute(importer *self, record attribute) {
    const char *value = bare_cpp(self, text_field(attribute, "defaultValue"));
    const char *text = *value ? attribute_of_value(self, attribute, value) : NULL;
    pdlvm_attr parsed;
    return text && pdlvm_attr_parse(self->trial, text, &parsed) == PDLVM_OK ? text : NULL;
}

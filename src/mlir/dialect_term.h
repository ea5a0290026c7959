/* Types and attributes of other dialects, which are kept as text.
 *
 * Such a term's data is its spelling after the `!` or `#`. Its children are an attribute's type,
 * and then each defined alias that the spelling uses, in order of use. An alias is a part whose
 * data is an attr_entry. Its value is no child, and so adds nothing to the depth and weight of its
 * users: debug information is long chains of aliases, which would be vast if they were written out.
 */
#ifndef PDLVM_MLIR_DIALECT_TERM_H
#define PDLVM_MLIR_DIALECT_TERM_H

#include "ir/attribute.h"
#include "mlir/scanner.h"

/* `#name` or `!name`, left in place. */
static inline slice peek_sigil_name(const char *at) {
    const char *end = at + 1;
    while (char_is(*end, CHAR_SUFFIX))
        end++;
    return (slice){at, (size_t)(end - at)};
}

/* Whether such a name, within a terminated text, is that of an alias and not of a dialect. */
static inline bool names_alias(slice name) {
    return name.size > 1 && name.data[name.size] != '<' && !memchr(name.data, '.', name.size);
}

/* The next name of an alias in a terminated spelling, outside its strings; empty at the end. */
slice find_alias_use(const char *at, const char *end);

static inline attr_entry alias_of_part(const pdlvm_context *context, term_id part) {
    return *(const attr_entry *)term_data(term_get(context, part));
}

/* The index of the first child that is an alias. */
static inline uint32_t first_alias_child(const term *dialect_term) {
    return term_is_attr(dialect_term);
}

#endif

/* Text that may be shown on a terminal: its colours, and what must not reach one. */
#ifndef PDLVM_BASE_TERMINAL_H
#define PDLVM_BASE_TERMINAL_H

#include <stdbool.h>

#define STYLE_PLAIN "\033[0m"
#define STYLE_BOLD "\033[1m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_MAGENTA "\033[35m"
#define STYLE_CYAN "\033[36m"

/* What stands for a byte of a user's text: `?` for a control character other than a tab, and `¿`
 * for one of the two-byte controls from U+0080 on. */
static inline char visible_byte(char previous, char byte) {
    unsigned char code = (unsigned char)byte;
    if (previous == '\xC2' && code >= 0x80 && code < 0xA0)
        return '\xBF';
    return (char)((code < ' ' && code != '\t') || code == 0x7F ? '?' : byte);
}

static inline bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

#endif

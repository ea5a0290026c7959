#include "cli/expressions.h"

#include <ctype.h>
#include <string.h>

/* Gives the end of the string that starts here, or else of the character. */
static const char *skip_token(const char *at) {
    if (strncmp(at, "[{", 2) == 0 && strstr(at, "}]"))
        return strstr(at, "}]") + 2;
    if (*at++ != '"')
        return at;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

/* A last declaration with a `=>` may leave out its semicolon. Gives where that belongs, which is
 * before any comment; or NULL. */
static const char *find_missing_semicolon(const char *text) {
    const char *end = NULL;
    bool is_open = false;
    ptrdiff_t depth = 0;
    for (const char *at = text; *at;) {
        if (isspace((unsigned char)*at) || strncmp(at, "//", 2) == 0) {
            at += *at == '/' ? strcspn(at, "\n") : 1;
            continue;
        }
        depth += (*at == '{') - (*at == '}');
        if (!depth && (*at == ';' || strncmp(at, "=>", 2) == 0))
            is_open = *at != ';';
        end = at = skip_token(at);
    }
    return is_open && !depth ? end : NULL;
}

bool join_expressions(const word_list *expressions, held_output *file) {
    if (!hold_output(file))
        return false;
    for (size_t i = 0; i < expressions->count; i++) {
        const char *text = expressions->items[i], *gap = find_missing_semicolon(text);
        if (gap)
            fprintf(file->stream, "%.*s;", (int)(gap - text), text);
        fprintf(file->stream, "%s\n", gap ? gap : text);
    }
    return fclose(file->stream) == 0 || complain(NULL, "out of memory");
}

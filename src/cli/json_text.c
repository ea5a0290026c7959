#include "cli/json_text.h"

#include <stdlib.h>
#include <string.h>

static const char replacement[] = "\xEF\xBF\xBD";

/* The bytes of the character that starts here, or 0. Jansson says which ones it accepts. */
static size_t character_size(const char *text) {
    unsigned char first = (unsigned char)*text;
    if (first < 0x80)
        return 1;
    size_t size = strnlen(text, first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4);
    json_t *character = json_stringn(text, size);
    size = character ? size : 0;
    json_decref(character);
    return size;
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    char *mended = string ? NULL : calloc(strlen(text) + 1, strlen(replacement));
    if (!mended)
        return string;
    for (char *end = mended; *text;) {
        size_t size = character_size(text);
        end = size ? stpncpy(end, text, size) : stpcpy(end, replacement);
        text += size ? size : 1;
    }
    string = json_string(mended);
    free(mended);
    return string;
}

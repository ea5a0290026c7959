/* Users' text in JSON, which holds only Unicode. */
#ifndef PDLVM_CLI_JSON_TEXT_H
#define PDLVM_CLI_JSON_TEXT_H

#include <jansson.h>

/* A string with U+FFFD for each byte that is not UTF-8; JSON's null for NULL. Gives NULL if memory
 * runs out. */
json_t *json_text(const char *text);

#endif

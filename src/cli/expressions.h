/* The rules that -e gives as text. */
#ifndef PDLVM_CLI_EXPRESSIONS_H
#define PDLVM_CLI_EXPRESSIONS_H

#include "cli/cli.h"

#define EXPRESSIONS_FILE "-e.pdll"

/* They form one file, a line each, so that one may use what another declares. The caller frees the
 * file's text, even after a failure. */
bool join_expressions(const word_list *expressions, held_output *file);

#endif

/* Runs llvm-tblgen, so that pdlvm needs no TableGen parser. */
#ifndef PDLVM_CLI_TBLGEN_H
#define PDLVM_CLI_TBLGEN_H

#include "cli/cli.h"

#include <jansson.h>

/* The file's records by name, which the caller releases; or NULL, once the cause is reported. */
json_t *tblgen_records(const word_list *include_dirs, const char *td_name);

#endif

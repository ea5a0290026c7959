/* Turns TableGen op definitions into a dialect file. */
#ifndef PDLVM_CLI_ODS_H
#define PDLVM_CLI_ODS_H

#include "cli/cli.h"

/* Looks for `td_path` as given, then in the -I folders, then in LLVM's own include folder.
 * The caller frees `*text`, which is NULL on failure. It reports its own errors. */
bool import_ods(const cli_options *options, const char *td_path, char **text, size_t *size);

#endif

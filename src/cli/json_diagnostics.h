/* `check --json`: the diagnostics are the output. */
#ifndef PDLVM_CLI_JSON_DIAGNOSTICS_H
#define PDLVM_CLI_JSON_DIAGNOSTICS_H

#include "cli/cli.h"

/* Calls `run`, and prints all that it reports as one array, whether or not it succeeds. */
bool run_with_json_diagnostics(workspace *work, bool (*run)(workspace *work));

#endif

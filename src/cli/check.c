/* pdlvm check: loads and compiles rules, and says nothing if they are sound. */
#include "cli/cli.h"

bool run_check(workspace *work) {
    return open_program(work, PDLVM_LOAD_ALLOW_UNBOUND);
}

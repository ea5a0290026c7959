/* What the linter's files share. */
#ifndef PDLVM_LINT_LINTER_H
#define PDLVM_LINT_LINTER_H

#include "lint/implication.h"

/* Of the compiler's `tree_rules` that cannot match, cannot win, or overlap at equal benefit. */
bool lint_rivals(compiler *self, id_map *reported);

/* Whether some op is sure to pass the tests of both patterns. */
bool lint_overlap(compiler *self, test_list later, test_list earlier);

#define LINT_WARN(self, origin, ...) \
    job_report((self)->job, PDLVM_WARNING, PDLVM_OK, bc_place((self)->module, origin), __VA_ARGS__)

#endif

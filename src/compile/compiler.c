#include "compile/compiler.h"

#include "base/recovery.h"

bool compiler_open(compiler *self, job *job, const rule_set *rules, bc_module *module) {
    module->sources = rules->sources;
    module->definitions = rules->definitions;
    *self = (compiler){job,
                       rules,
                       module,
                       .constants = {module, .spelling.job = job},
                       .matcher.job = job,
                       .rewriter.job = job};
    /* Rules refer to runs of these, and even an empty run needs an address. */
    (void)(VEC_RESERVE(job, &self->tests, 1) && VEC_RESERVE(job, &self->nested_tests, 1) &&
           VEC_RESERVE(job, &self->recorded_positions, 1));
    return interner_init(job, &self->positions, &job->context->limits, NULL) && job_ok(job);
}

bool compiler_recover(compiler *self, rule_index faulty) {
    self->worklist.count = self->borrowed.count = self->late_tests.count = 0;
    code_clear(&self->rewriter);
    return job_recover(self->job) && VEC_PUSH(self->job, &self->faulty_rules, faulty);
}

void compiler_close(compiler *self) {
    constant_pool_free(&self->constants);
    code_free(&self->matcher);
    code_free(&self->rewriter);
    interner_free(self->job, &self->positions);
    VEC_FREE(self->job, &self->tests);
    VEC_FREE(self->job, &self->nested_tests);
    VEC_FREE(self->job, &self->words);
    VEC_FREE(self->job, &self->controls);
    VEC_FREE(self->job, &self->borrowed);
    pool_free(self->job, &self->control_lists);
    VEC_FREE(self->job, &self->tree_rules);
    VEC_FREE(self->job, &self->recorded_positions);
    VEC_FREE(self->job, &self->faulty_rules);
    job_free(self->job, self->plans);
    job_free(self->job, self->facts);
    VEC_FREE(self->job, &self->worklist);
    VEC_FREE(self->job, &self->late_tests);
    position_cache_free(self->job, &self->rewriter_positions);
}

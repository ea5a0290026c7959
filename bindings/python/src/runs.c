/* Applies, matches and explains, without the GIL. */
#include "bodies.h"
#include "boxes.h"

#include <time.h>

/* Taking the GIL from a busy thread costs a switch interval, which is 5 ms by default. */
enum { MILLISECONDS_BETWEEN_SIGNAL_CHECKS = 50 };

typedef struct {
    visit *visit;
    pdlvm_vm *vm;
    pdlvm_run_options options;
    PyObject *trace;
    PyObject *found; /* the matches or the explanations */
    int64_t checked_at;
} run;

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A signal's handler is Python code, and the run may be in the middle of a rewrite. */
static pdlvm_status check_signals(const pdlvm_report *so_far, void *user) {
    (void)so_far;
    run *self = user;
    /* What a Python native asks of the library counts as steps too. The GIL is then the native's
     * business, and its own code sees the signals. */
    if (self->visit->module->call)
        return PDLVM_OK;
    if (milliseconds() - self->checked_at >= MILLISECONDS_BETWEEN_SIGNAL_CHECKS) {
        take_gil(self->visit);
        self->visit->is_sealed = true;
        bool has_raised = PyErr_Occurred() || PyErr_CheckSignals() < 0;
        self->visit->is_sealed = false;
        if (has_raised)
            return PDLVM_ERR_CANCELLED;
        self->checked_at = milliseconds();
    }
    release_gil(self->visit);
    return PDLVM_OK;
}

static pdlvm_status write_trace(const char *data, size_t size, void *user) {
    run *self = user;
    take_gil(self->visit);
    self->visit->is_sealed = true;
    if (!PyErr_Occurred())
        Py_XDECREF(PyObject_CallFunction(self->trace, "N", box_string((pdlvm_string){data, size})));
    self->visit->is_sealed = false;
    return PyErr_Occurred() ? PDLVM_ERR_CANCELLED : PDLVM_OK;
}

/* The arguments of each kind of run start with the program and its dispatch function. A native may
 * run the same program on other IR, so each run has a VM of its own. */
static bool run_begin(run *self, visit *visit, const argument *a) {
    *self = (run){visit, .checked_at = milliseconds(),
                  .options = {sizeof self->options, .on_progress = check_signals, .user = self}};
    visit->dispatch = a[1].object;
    self->found = PyList_New(0);
    if (!self->found || !succeeded(visit, pdlvm_vm_create(a[0].program, &self->vm)))
        return false;
    release_gil(visit);
    return true;
}

static PyObject *run_end(run *self, bool ok) {
    pdlvm_vm_destroy(self->vm);
    if (!ok || PyErr_Occurred())
        Py_CLEAR(self->found);
    return self->found;
}

static PyObject *box_counts(const pdlvm_report *report) {
    return Py_BuildValue("NNNNNN", box(report->changed), box(report->rewrites),
                         box(report->dead_ops), box(report->clean_ups), box(report->conversions),
                         box(report->phase_runs));
}

static PyObject *box_report(const pdlvm_vm *vm, const pdlvm_program *program) {
    const pdlvm_report *report = pdlvm_vm_report(vm);
    PyObject *rules = PyList_New(0);
    for (size_t i = 0; rules && i < pdlvm_program_rule_count(program); i++)
        append(&rules, box(report->rule_counts[i]));
    PyObject *phases = rules ? PyList_New(0) : NULL;
    for (size_t i = 0; phases && i < pdlvm_program_phase_count(program); i++)
        append(&phases, box_counts(pdlvm_vm_phase_report(vm, i)));
    return Py_BuildValue("NNNNN", box_counts(report), rules, phases, box(report->stopped_early),
                         box(report->why_one_thread));
}

PyObject *apply(visit *visit, const argument *a) {
    run self;
    if (!run_begin(&self, visit, a))
        return run_end(&self, false);
    self.options.scope = a[2].op;
    self.options.max_rewrites = a[3].number;
    self.options.max_edits = a[4].number;
    self.options.max_steps = a[5].number;
    self.options.driver = (pdlvm_driver)a[6].number;
    self.options.flags = (uint32_t)a[7].number;
    self.options.jobs = a[8].number;
    self.options.clean_up = a[9].number;
    self.trace = a[10].object;
    self.options.trace = self.trace == Py_None ? NULL : write_trace;
    bool ok = succeeded(visit, pdlvm_apply(self.vm, visit->module->ir, &self.options));
    PyObject *report = ok && !PyErr_Occurred() ? box_report(self.vm, a[0].program) : NULL;
    run_end(&self, false);
    return report;
}

static pdlvm_status add_found(run *self, PyObject *found) {
    append(&self->found, found);
    return self->found ? PDLVM_OK : PDLVM_ERR_CANCELLED;
}

static pdlvm_status add_match(const pdlvm_match_info *info, void *user) {
    run *self = user;
    take_gil(self->visit);
    return add_found(self, Py_BuildValue("NNNN", box(info->root), box(info->rule),
                                         box(info->benefit), box(info->phase)));
}

PyObject *match(visit *visit, const argument *a) {
    run self;
    if (!run_begin(&self, visit, a))
        return run_end(&self, false);
    self.options.scope = a[2].op;
    self.options.max_steps = a[3].number;
    pdlvm_status status = pdlvm_match(self.vm, visit->module->ir, &self.options, add_match, &self);
    return run_end(&self, succeeded(visit, status));
}

static pdlvm_status add_explanation(const pdlvm_explanation *told, void *user) {
    run *self = user;
    take_gil(self->visit);
    return add_found(self, Py_BuildValue("NNNNNNN", box(told->rule), box(told->verdict),
                                         box(told->benefit), box(told->reason), box(told->in_rules),
                                         box(told->subject), box(told->phase)));
}

PyObject *explain(visit *visit, const argument *a) {
    run self;
    if (!run_begin(&self, visit, a))
        return run_end(&self, false);
    self.options.max_steps = a[3].number;
    pdlvm_status status =
        pdlvm_explain(self.vm, visit->module->ir, a[2].op, &self.options, add_explanation, &self);
    return run_end(&self, succeeded(visit, status));
}

"""A pytest plugin that puts the rules behind GT4Py's backends, for running GT4Py's own tests."""

import pdlvm.gt4py
from gt4py.next.program_processors.runners import dace, gtfn

for module, name in [
    (gtfn, "run_gtfn"),
    (gtfn, "run_gtfn_imperative"),
    (dace, "run_dace_cpu"),
    (dace, "run_dace_cpu_noopt"),
]:
    setattr(module, name, pdlvm.gt4py.accelerate(getattr(module, name)))


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::pdlvm.gt4py.FallbackWarning")

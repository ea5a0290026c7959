"""Builds and runs one of icon4py's programs, with GT4Py's passes and with the rules."""

import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest import mock

import gt4py.next as gtx
import numpy as np
import pdlvm.gt4py
from gt4py.next.iterator import transforms
from gt4py.next.program_processors.runners import dace, gtfn
from icon_programs import Grid, compilable, program_named, static_names

# For each backend: GT4Py's own, the name of its passes, where it finds them, and their options.
BACKENDS: dict[str, tuple[Any, str, Any, dict[str, bool]]] = {
    "gtfn": (gtfn.run_gtfn, "apply_common_transforms", transforms.pass_manager,
             {"extract_temporaries": True, "unroll_reduce": True}),
    "DaCe": (dace.run_dace_cpu, "apply_fieldview_transforms", transforms, {}),
}
SIDE, LEVELS = 60, 60
OUR_RUNS, TIMED_RUNS = 5, 31

# GT4Py's passes need this for graupel.
sys.setrecursionlimit(100_000)
warnings.simplefilter("ignore")
warnings.simplefilter("error", pdlvm.gt4py.FallbackWarning)


def seconds_of(work: Callable[[], object]) -> float:
    """Processor time, with that of the compilers that it starts."""
    def now() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = now()
    work()
    return now() - start


@contextmanager
def timing(module: Any, name: str) -> Iterator[list[float]]:
    """Times the calls of a function. It spares running GT4Py's passes once more, on their own."""
    function, seconds = getattr(module, name), []

    def timed(*arguments: Any, **options: Any) -> Any:
        start = time.process_time()
        result = function(*arguments, **options)
        seconds.append(time.process_time() - start)
        return result

    with mock.patch.object(module, name, timed):
        yield seconds


class Case:
    def __init__(self, name: str, backend: str, side: int = SIDE, levels: int = LEVELS) -> None:
        self.program, self.grid = program_named(name), Grid(side, levels)
        self.stock, self.passes, self.home, self.options = BACKENDS[backend]
        self.ours = pdlvm.gt4py.accelerate(self.stock)
        self.tables = self.grid.offset_provider(self.stock)
        self.given = self.grid.arguments(self.program, self.stock)

    def lower(self, is_static: bool) -> Any:
        static = static_names(self.given) if is_static else []
        return compilable(self.program, self.stock, self.given, static, self.tables).data

    def transform(self, module: Any, program: Any) -> float:
        passes = getattr(module, self.passes)
        return seconds_of(partial(passes, program, offset_provider=self.tables, **self.options))

    def our_passes(self, program: Any) -> float:
        return statistics.mean(self.transform(pdlvm.gt4py, program) for _ in range(OUR_RUNS))

    def build(self, backend: Any, is_static: bool = True) -> Any:
        static = {name: [self.given[name]] for name in static_names(self.given) if is_static}
        built = self.program.with_backend(backend).compile(offset_provider=self.tables, **static)
        gtx.wait_for_compilation()
        return partial(built, offset_provider=self.tables)

    def results(self, built: Any, flags: bool = True) -> dict[str, Any]:
        given = self.grid.arguments(self.program, self.stock, flags)
        built(**given)
        return {f"{name}[{at}]": field.asnumpy() for name, value in given.items()
                for at, field in enumerate(value if isinstance(value, tuple) else [value])
                if isinstance(field, gtx.Field)}


def difference(ours: dict[str, Any], stock: dict[str, Any]) -> float:
    """The greatest of any field, over that field's greatest value. Infinite for a new NaN."""
    worst = 0.0
    for name, expected in stock.items():
        is_number = np.isfinite(expected)
        if not np.array_equal(ours[name][~is_number], expected[~is_number], equal_nan=True):
            return float("inf")
        a, b = (each[is_number].astype(float) for each in (ours[name], expected))
        gap = np.nan_to_num(np.abs(a - b), nan=np.inf).max(initial=0)
        worst = max(worst, gap and gap / np.abs(b).max())
    return worst


def time_builds(name: str, backend: str) -> dict[str, float]:
    """With static arguments all of the build is timed, and without them only the passes."""
    case = Case(name, backend)
    # GT4Py keeps what its frontend makes, so the builds below do not pay for that.
    frontend = seconds_of(partial(case.lower, True))
    static, dynamic = case.lower(True), case.lower(False)
    figures = {"our static": case.our_passes(static), "our dynamic": case.our_passes(dynamic)}
    figures["our build"] = frontend + seconds_of(partial(case.build, case.ours))
    with timing(case.home, case.passes) as seconds:
        figures["stock build"] = frontend + seconds_of(partial(case.build, case.stock))
    [figures["stock static"]] = seconds
    figures["stock dynamic"] = case.transform(transforms, dynamic)
    print(f"{name}, {backend}:", *(f"{k} {v:.2f} s," for k, v in figures.items()), file=sys.stderr)
    return figures


def time_runs(name: str, backend: str, is_static: bool = True) -> dict[str, float]:
    """Uses the builds that are in GT4Py's cache."""
    case = Case(name, backend)
    ours, stock = case.build(case.ours, is_static), case.build(case.stock, is_static)
    figures = {"difference": difference(case.results(ours), case.results(stock))}
    runs = [[seconds_of(partial(built, **case.given)) for built in (ours, stock)]
            for _ in range(TIMED_RUNS)]
    return figures | {"our run": min(a for a, _ in runs), "stock run": min(b for _, b in runs),
                      "run ratio": statistics.median(a / b for a, b in runs)}

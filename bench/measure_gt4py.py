"""The rules beside GT4Py's own passes, on programs of the ICON weather model."""

import multiprocessing
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from itertools import groupby
from operator import itemgetter

from engines import ROOT, Figures
from inputs import Settings
from report import Report, number, times

LEAST_SPEED_RATIO = 15
MOST_RUN_RATIO = 1.05
MOST_DIFFERENCE = 1e-9
CACHE = ROOT / "build/gt4py-cache"

Rows = dict[tuple[str, str], Figures]  # by program and backend


def measure(settings: Settings, report: Report) -> None:
    shutil.rmtree(CACHE, ignore_errors=True)
    os.environ.update(GT4PY_BUILD_CACHE_LIFETIME="persistent", GT4PY_BUILD_CACHE_DIR=str(CACHE),
                      GT4PY_BUILD_JOBS="0", OMP_NUM_THREADS="1")
    # GT4Py reads those when it is imported, and the other measurements do without it.
    import icon_builds
    from icon_programs import PROGRAMS

    names = [name for name in PROGRAMS if settings.only in name]
    cases = [(name, backend) for backend in icon_builds.BACKENDS for name in names]
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(mp_context=spawn, max_tasks_per_child=1) as pool:
        # Graupel takes by far the longest, so it starts first.
        started = {case: pool.submit(icon_builds.time_builds, *case)
                   for case in sorted(cases, key=lambda case: case[0] != "graupel")}
        wait(started.values(), return_when=FIRST_EXCEPTION)
        pool.shutdown(cancel_futures=True)
    builds = {case: job.result() for case, job in started.items() if not job.cancelled()}
    report_passes({case: builds[case] for case in cases}, report)
    report_builds({case: builds[case] | icon_builds.time_runs(*case) for case in cases}, report)


def labels(rows: Rows) -> Iterator[tuple[str, str]]:
    """Names a backend only in its first row."""
    for backend, cases in groupby(rows, key=itemgetter(1)):
        for at, (name, _) in enumerate(cases):
            yield "" if at else backend, name


def report_passes(rows: Rows, report: Report) -> None:
    passes = report.table("gt4py-passes", ["Backend", "Program"], [
        "GT4Py, s", "pdlvm, s", "Ratio", "Static: GT4Py, s", "pdlvm, s", "Ratio"])
    for label, ((name, backend), figures) in zip(labels(rows), rows.items(), strict=True):
        cells: list[str] = []
        for kind in ("dynamic", "static"):
            stock, ours = figures[f"stock {kind}"], figures[f"our {kind}"]
            report.want_at_least(f"{name}, {backend}, {kind}: the speed ratio", stock / ours,
                                 LEAST_SPEED_RATIO)
            cells += number(stock), number(ours), times(stock / ours)
        passes.add(*label, *cells)


def report_builds(rows: Rows, report: Report) -> None:
    whole = report.table("gt4py-builds", ["Backend", "Program"], [
        "Build: GT4Py, s", "pdlvm, s", "Run: GT4Py, ms", "pdlvm, ms", "Ratio", "Difference"])
    for label, ((name, backend), figures) in zip(labels(rows), rows.items(), strict=True):
        ratio, difference = figures["run ratio"], figures["difference"]
        report.want_at_most(f"{name}, {backend}: the ratio of run times", ratio, MOST_RUN_RATIO)
        report.want_at_most(f"{name}, {backend}: the difference", difference, MOST_DIFFERENCE)
        whole.add(*label, number(figures["stock build"]), number(figures["our build"]),
                  number(1000 * figures["stock run"]), number(1000 * figures["our run"]),
                  f"{ratio:.2f}", f"{difference:.0e}" if difference else "0")

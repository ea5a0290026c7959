"""The rules beside GT4Py's own passes, on programs of the ICON weather model."""

import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor

from engines import ROOT
from inputs import Settings
from report import Report, number, times

LEAST_SPEED_RATIO = 15
MOST_RUN_RATIO = 1.05
MOST_DIFFERENCE = 1e-9
CACHE = ROOT / "build/gt4py-cache"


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
    builds = {case: started[case].result() for case in cases}

    passes = report.table("gt4py-passes", ["Backend", "Program"], [
        "GT4Py, s", "pdlvm, s", "Ratio", "Static: GT4Py, s", "pdlvm, s", "Ratio"])
    for (name, backend), figures in builds.items():
        cells: list[str] = []
        for kind in ("dynamic", "static"):
            stock, ours = figures[f"stock {kind}"], figures[f"our {kind}"]
            report.want_at_least(f"{name}, {backend}, {kind}: the speed ratio", stock / ours,
                                 LEAST_SPEED_RATIO)
            cells += number(stock), number(ours), times(stock / ours)
        passes.add(backend if name == names[0] else "", name, *cells)

    whole = report.table("gt4py-builds", ["Backend", "Program"], [
        "Build: GT4Py, s", "pdlvm, s", "Run: GT4Py, ms", "pdlvm, ms", "Ratio", "Difference"])
    for (name, backend), figures in builds.items():
        runs = icon_builds.time_runs(name, backend)
        report.want_at_most(f"{name}, {backend}: the ratio of run times", runs["run ratio"],
                            MOST_RUN_RATIO)
        report.want_at_most(f"{name}, {backend}: the difference", runs["difference"],
                            MOST_DIFFERENCE)
        whole.add(backend if name == names[0] else "", name,
                  number(figures["stock build"]), number(figures["our build"]),
                  number(1000 * runs["stock run"]), number(1000 * runs["our run"]),
                  f"{runs['run ratio']:.2f}", f"{runs['difference']:.0e}".replace("0e+00", "0"))

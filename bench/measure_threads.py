"""The wall time of the whole command on one thread and on two."""

import subprocess
import sys
import time
from collections.abc import Sequence
from operator import itemgetter

from engines import PDLVM, Command, Trial, best_of, median_ratio, take_turns, verify_same_output
from inputs import Files, Settings, generate, scratch
from report import Report, number

WORKLOADS = {"transformer": 0, "peephole": 1000, "wide": 1000}  # with their numbers of rules
RUN_FACTOR = 5  # wall time is noisier than CPU time
LEAST_RATIO = 1.6


def command_for(files: Files, jobs: int) -> Command:
    return [PDLVM, "apply", f"--jobs={jobs}", "-p", files.rules, files.ir]


def side_by_side(commands: Sequence[Command]) -> Trial:
    """Gives the time until all have ended, divided among them."""
    def trial() -> dict[str, float]:
        start = time.perf_counter()
        started = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
        if any([process.wait() for process in started]):
            sys.exit(f"this failed: {' '.join(map(str, commands[0]))}")
        return {"ms": 1e3 * (time.perf_counter() - start) / len(commands)}

    return trial


def measure(settings: Settings, report: Report) -> None:
    table = report.table("threads", ["Workload"],
                         ["One job, ms", "Two jobs, ms", "Ratio", "Two processes"])
    ops, wall_ms = settings.ops or 1_000_000, itemgetter("ms")
    for kind, rules in WORKLOADS.items():
        with scratch() as folder:
            files = generate(kind, settings.rules or rules, ops, settings.seed, folder)
            one, two = command_for(files, 1), command_for(files, 2)
            verify_same_output(kind, [one, two])
            runs = take_turns({"one": side_by_side([one]), "two": side_by_side([two]),
                               "apart": side_by_side([one, one])}, RUN_FACTOR * settings.runs)
        best = best_of(runs)
        ratio, most = (median_ratio(runs["one"], runs[key], wall_ms) for key in ("two", "apart"))
        table.add(f"{kind}, {ops:,} ops", number(best["one"]["ms"]), number(best["two"]["ms"]),
                  f"**{ratio:.2f}x**", f"{most:.2f}x")
        report.want_at_least(f"{kind}: one job's time over two jobs'", ratio, LEAST_RATIO)

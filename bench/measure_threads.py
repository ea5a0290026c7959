"""The wall time of the rewrite phase on one thread and on two."""

from operator import itemgetter

from engines import (
    PDLVM,
    best_of,
    median_ratio,
    pdlvm_trial,
    take_turns,
    verify_same_counts,
    verify_same_output,
)
from inputs import Settings, generate, repeated, scratch
from report import Report, number

KINDS = ["peephole", "wide"]
JOBS = ["--jobs=1", "--jobs=2"]
COPIES = 10
RUN_FACTOR = 5  # wall time is noisier than CPU time
LEAST_RATIO = 1.5


def measure(settings: Settings, report: Report) -> None:
    table = report.table("threads", ["Workload"], ["One job, ms", "Two jobs, ms", "Ratio"])
    rules, ops = settings.rules or 1000, max((settings.ops or 500_000) // COPIES, 1)
    for kind in KINDS:
        with scratch() as folder:
            files = generate(kind, rules, ops, settings.seed, folder)
            verify_same_output(
                kind, [[PDLVM, "apply", jobs, "-p", files.rules, files.ir] for jobs in JOBS])
            files = repeated(files, COPIES)
            runs = take_turns({jobs: pdlvm_trial(files.rules, files.ir, jobs) for jobs in JOBS},
                              RUN_FACTOR * settings.runs)
        seen = best_of(runs)
        verify_same_counts(kind, seen)
        wall_ms = itemgetter("rewrite_wall_ms")
        ratio = median_ratio(runs[JOBS[0]], runs[JOBS[1]], wall_ms)
        table.add(f"{kind}, {rules:,} rules, {ops * COPIES:,} ops",
                  *(number(wall_ms(figures)) for figures in seen.values()), f"**{ratio:.2f}x**")
        report.want_at_least(f"{kind}: one job's time over two jobs'", ratio, LEAST_RATIO)

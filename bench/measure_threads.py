"""The wall time of the rewrite phase on one thread and on two."""

from statistics import median

from engines import (
    PDLVM,
    pdlvm_trial,
    summarise,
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
            trials = {jobs: pdlvm_trial(files.rules, files.ir, jobs) for jobs in JOBS}
            # The best run would compare one core's fastest spell with one that both must share.
            seen = summarise(take_turns(trials, RUN_FACTOR * settings.runs), median)
        verify_same_counts(kind, seen)
        one, two = (figures["rewrite_wall_ms"] for figures in seen.values())
        table.add(f"{kind}, {rules:,} rules, {ops * COPIES:,} ops", number(one), number(two),
                  f"**{one / two:.2f}x**")
        report.want_at_least(f"{kind}: one job's time over two jobs'", one / two, LEAST_RATIO)

"""The wall time of the rewrite phase on one thread and on two."""

from engines import PDLVM, best_figures, pdlvm_trial, verify_same_counts, verify_same_output
from inputs import Settings, generate, repeated, scratch
from report import Report, number

KINDS = ["peephole", "wide"]
JOBS = ["--jobs=1", "--jobs=2"]
COPIES = 10
RUN_FACTOR = 3  # wall time needs a spell in which both cores are free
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
            seen = best_figures({jobs: pdlvm_trial(files.rules, files.ir, jobs) for jobs in JOBS},
                                RUN_FACTOR * settings.runs)
        verify_same_counts(kind, seen)
        one, two = (figures["rewrite_wall_ms"] for figures in seen.values())
        table.add(f"{kind}, {rules:,} rules, {ops * COPIES:,} ops", number(one), number(two),
                  f"**{one / two:.2f}x**")
        report.want_at_least(f"{kind}: one job's time over two jobs'", one / two, LEAST_RATIO)

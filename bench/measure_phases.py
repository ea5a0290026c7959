"""Each phase of a run, beside MLIR."""

from collections.abc import Collection
from typing import NamedTuple

from engines import (
    PDLVM,
    Figures,
    best_figures,
    compile_with_mlir,
    megabytes,
    million_ops_a_second,
    mlir_peer,
    mlir_trial,
    pdlvm_trial,
    verify_same_counts,
    with_time_of,
)
from inputs import MODELS, Settings, generate, scratch
from report import Report, number, times


class Workload(NamedTuple):
    kind: str
    rules: int  # 0 if they are not generated
    ops: int


# Each has the least that MLIR's cost over pdlvm's should be.
TARGETS: dict[Workload, dict[str, float]] = {
    Workload("transformer", 0, 100_000): {"match": 12, "rewrite": 10, "parse": 18, "whole": 14},
    Workload("resnet", 0, 100_000): {"match": 12, "rewrite": 10, "parse": 18, "whole": 14},
    Workload("peephole", 100, 100_000):
        {"match": 20, "rewrite": 13, "parse": 18, "print": 10, "whole": 15},
    Workload("peephole", 1000, 100_000): {"match": 20, "rewrite": 13, "load": 12, "whole": 15},
    Workload("peephole", 1000, 1_000_000): {"match": 20, "rewrite": 13, "memory": 4},
    Workload("native", 1000, 100_000): {"match": 18, "rewrite": 12},
    Workload("wide", 10_000, 100_000): {"match": 250, "rewrite": 130},
    Workload("foreach", 100, 100_000): {"match": 14, "rewrite": 11},
    Workload("arith", 0, 100_000): {},
}
KINDS = list(dict.fromkeys(work.kind for work in TARGETS))
COSTS = {
    "load_rules_ms": "Load, ms",
    "parse_ms": "Parse, ms",
    "match_ns_per_op": "Match, ns an op",
    "rewrite_ms": "Rewrite, ms",
    "print_ms": "Print, ms",
    "whole_ms": "Whole command, ms",
}
COST_NAMES = ["load", "parse", "match", "rewrite", "print", "whole", "memory"]


def measure_workload(work: Workload, settings: Settings) -> dict[str, Figures]:
    with scratch() as folder:
        files = generate(*work, settings.seed, folder)
        is_shared = settings.with_mlir and work.kind in MODELS
        paths = compile_with_mlir(files.rules, folder) if is_shared else files.rules, files.ir
        trials = {"pdlvm": with_time_of([PDLVM, "apply", "--generic", "-p", *paths], "whole_ms",
                                        pdlvm_trial(*paths, "--generic"))}
        if settings.with_mlir and work.kind != "arith":
            trials["MLIR 22"] = with_time_of([mlir_peer(), "apply", "--per-function", *paths],
                                             "whole_ms", mlir_trial(*paths))
        return best_figures(trials, settings.runs)


def costs(figures: Figures) -> list[float]:
    return [*(figures[key] for key in COSTS), megabytes(figures)]


def measure(settings: Settings, report: Report, kinds: Collection[str] = KINDS) -> None:
    table = report.table("phases", ["Workload", "Engine"],
                         ["Million ops matched a second", *COSTS.values(), "Memory, MB"])
    chosen = [Workload(kind, settings.rules or rules, settings.ops or ops)
              for kind, rules, ops in TARGETS if kind in kinds]
    for work in dict.fromkeys(chosen):
        seen = measure_workload(work, settings)
        ours, theirs = seen["pdlvm"], seen.get("MLIR 22")
        name = f"{work.kind}, {ours['rules']:,} rules, {work.ops:,} ops"
        verify_same_counts(name, seen)
        report.charted[name] = seen
        for engine, figures in seen.items():
            table.add(name if figures is ours else "", engine,
                      *map(number, [million_ops_a_second(figures), *costs(figures)]))
        if theirs:
            ratios = [a / b for a, b in zip(costs(theirs), costs(ours), strict=True)]
            table.add("", "ratio", "", *map(times, ratios))
            for cost, least in TARGETS.get(work, {}).items():
                report.want_at_least(f"{name}: MLIR's {cost} over pdlvm's",
                                     ratios[COST_NAMES.index(cost)], least)
        elif settings.with_mlir:
            table.add("", "MLIR 22 cannot run these rules")

"""A small rule set in bytecode, against the same rules written directly in C."""

import os
import subprocess
from pathlib import Path

from engines import (
    BENCH,
    BUILD,
    ROOT,
    best_figures,
    json_trial,
    million_ops_a_second,
    mlir_pdll_trial,
    pdlvm_trial,
    verify_same_counts,
)
from inputs import Settings, generate, scratch
from report import Report, number

RULES = BENCH / "direct_rules.pdll"
MOST_RATIO = 1.5


def build_direct_matcher() -> Path:
    """Built afresh each time, since it depends on the layout of the library's arena."""
    program = BUILD / "direct_matcher"
    subprocess.run([os.environ.get("CC", "cc"), "-std=c11", "-O3", "-DNDEBUG",
                    "-D_XOPEN_SOURCE=700", f"-I{ROOT}/include", f"-I{ROOT}/src",
                    BENCH / "direct_matcher.c", BUILD / "libpdlvm.a", "-pthread", "-o", program],
                   check=True)
    return program


def measure(settings: Settings, report: Report) -> None:
    with scratch() as folder:
        ir = generate("peephole", 100, settings.ops or 100_000, settings.seed, folder).ir
        trials = {"C": json_trial([build_direct_matcher(), RULES, ir]),
                  "pdlvm": pdlvm_trial(RULES, ir)}
        if settings.with_mlir:
            trials["MLIR 22"] = mlir_pdll_trial(RULES, ir)
        seen = best_figures(trials, settings.runs)
    verify_same_counts("limit", seen, ("ops", "matches"))
    ours = seen["pdlvm"]
    table = report.table(
        "limit", [f"{ours['rules']} rules, {ours['ops']:,} ops, {ours['matches']:,} matches"],
        ["Million ops matched a second", "Match, ns an op", "Over C's"])
    for engine, figures in seen.items():
        cost = figures["match_ns_per_op"]
        table.add(engine, number(million_ops_a_second(figures)), number(cost),
                  f"{cost / seen['C']['match_ns_per_op']:.2f}")
    report.want_at_most("the bytecode's cost over C's",
                        ours["match_ns_per_op"] / seen["C"]["match_ns_per_op"], MOST_RATIO)

"""Loading and matching the same rules in pdl and in each spelling of PDLL."""

from operator import itemgetter

from engines import (
    INSTALL_MLIR,
    PDLVM,
    best_figures,
    best_of,
    median_ratio,
    mlir_pdll_trial,
    pdlvm_trial,
    take_turns,
    verify_same_counts,
    verify_same_output,
)
from inputs import Settings, generate, scratch
from report import Report, number, times

RUN_FACTOR = 7  # the spellings differ by less than a busy machine's noise
LEAST_LOAD_RATIO = 10
MOST_MATCH_RATIO = 1.25  # the aim is 1, and the rest is for noise


def measure(settings: Settings, report: Report) -> None:
    with scratch() as folder:
        files = generate("peephole", settings.rules or 1000, settings.ops or 100_000,
                         settings.seed, folder)
        sources = {"pdl": files.rules} | {
            f"PDLL, {rules.stem}": rules for rules in sorted(files.rules.parent.glob("*.pdll"))}
        for action in "match", "apply":
            verify_same_output(
                "pdll", [[PDLVM, action, "-p", rules, files.ir] for rules in sources.values()])
        runs = take_turns({name: pdlvm_trial(rules, files.ir) for name, rules in sources.items()},
                          RUN_FACTOR * settings.runs)
        mlir = (best_figures({"MLIR 22": mlir_pdll_trial(sources["PDLL, indexed"], files.ir)},
                             settings.runs) if settings.with_mlir else {})
    ours = best_of(runs)
    verify_same_counts("pdll", ours | mlir)
    theirs = mlir.get("MLIR 22")
    their_load = theirs["compile_ms"] + theirs["load_rules_ms"] if theirs else 0

    table = report.table("pdll", [f"{ours['pdl']['rules']:,} rules in", "Engine"], [
        "Load, ms", "Match, ns an op", "MLIR's load over this", "Match over pdl's"])
    for name, figures in ours.items():
        load, match = figures["load_rules_ms"], figures["match_ns_per_op"]
        load_ratio = their_load / load if name != "pdl" else 0
        match_ratio = median_ratio(runs[name], runs["pdl"], itemgetter("match_ns_per_op"))
        table.add(name, "pdlvm", number(load), number(match),
                  times(load_ratio) if load_ratio else "", f"{match_ratio:.2f}")
        if load_ratio:
            report.want_at_least(f"{name}: the load ratio", load_ratio, LEAST_LOAD_RATIO)
        report.want_at_most(f"{name}: the match ratio", match_ratio, MOST_MATCH_RATIO)
    if theirs:
        table.add("PDLL, indexed", "MLIR 22", number(their_load), number(theirs["match_ns_per_op"]))
    else:
        report.missed.append(f"pdll: the load ratio needs MLIR 22: {INSTALL_MLIR}")

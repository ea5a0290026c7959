"""What ten times the input costs."""

import sys
from pathlib import Path

from engines import Figures, best_of, median_ratio, megabytes, pdlvm_trial, take_turns
from inputs import Files, Settings, generate, generate_tuples, repeated, scratch
from report import Report, number

PHASES = {"load_rules_ms": "Load", "parse_ms": "Parse", "verify_ms": "Verify",
          "rewrite_ms": "Rewrite", "print_ms": "Print"}
MOST_GROWTH = 12
NOISE_ALLOWANCE = 1.25  # for time only

TUPLE_SHAPES = ["mixed", "chain", "blowup"]
COPY_COUNTS = [40_000, 400_000]
COPY_RULES = {
    "replaced": "Pattern => replace op<t.user>(all: ValueRange) with op<t.new>(all);",
    "erased": "Pattern => erase op<t.user>;",
    "searched": """Pattern {
        let root = op<t.source>;
        not some (user in users(root)) { user == op<t.absent>; }
        replace root with op<t.new>;
    }""",
}


def total_ms(figures: Figures) -> float:
    return sum(figures[key] for key in PHASES)


class GrowthTable:
    def __init__(self, name: str, settings: Settings, report: Report) -> None:
        self.runs, self.report = settings.runs, report
        self.table = report.table(name, ["Workload"], [
            "Size", *(f"{phase}, ms" for phase in PHASES.values()), "Total, ms", "Growth",
            "Memory, MB", "Growth", "Match, ns an op"])

    def add_series(self, name: str, unit: str, series: dict[int, Files]) -> None:
        """Each size is ten times the one before."""
        runs = take_turns({f"{size:,} {unit}": pdlvm_trial(files.rules, files.ir)
                           for size, files in series.items()}, self.runs)
        last = None
        for size, figures in best_of(runs).items():
            if not figures["rewrites"]:
                sys.exit(f"{name}, {size}: nothing was rewritten")
            time_growth = memory_growth = ""
            if last:
                time = median_ratio(runs[size], last, total_ms)
                memory = median_ratio(runs[size], last, megabytes)
                self.report.want_at_most(f"{name}, {size}: the growth of time", time,
                                         MOST_GROWTH * NOISE_ALLOWANCE)
                self.report.want_at_most(f"{name}, {size}: the growth of memory", memory,
                                         MOST_GROWTH)
                time_growth, memory_growth = f"{time:.1f}x", f"{memory:.1f}x"
            self.table.add("" if last else name, size, *(number(figures[key]) for key in PHASES),
                           number(total_ms(figures)), time_growth, number(megabytes(figures)),
                           memory_growth, number(figures["match_ns_per_op"]))
            last = runs[size]


def sizes_up_to(largest: int) -> list[int]:
    smallest = max(largest // 100, 1)
    return [smallest, 10 * smallest, 100 * smallest]


def copies_of_an_operand(rule: str, count: int, folder: Path) -> Files:
    files = Files(folder / "rules.pdll", folder / f"{count}.mlir")
    files.rules.write_text(rule)
    operands, types = (", ".join([item] * count) for item in ("%x", "i32"))
    files.ir.write_text(f'%x = "t.source"() : () -> i32\n"t.user"({operands}) : ({types}) -> ()\n')
    return files


def measure(settings: Settings, report: Report) -> None:
    table = GrowthTable("growth", settings, report)
    op_counts = sizes_up_to(settings.ops or 10_000_000)
    rule_counts = sizes_up_to(settings.rules or 100_000)
    ops, rules = op_counts[0], rule_counts[0]
    for kind in "peephole", "wide":
        with scratch() as folder:
            by_rules = {count: generate(kind, count, ops, settings.seed, folder)
                        for count in rule_counts}
            table.add_series(f"{kind}, {ops:,} ops", "rules", by_rules)
            table.add_series(f"{kind}, {rules:,} rules", "ops", {
                count: repeated(by_rules[rules], count // ops) for count in op_counts})
    for fate, rule in COPY_RULES.items():
        with scratch() as folder:
            table.add_series(f"one op, {fate}", "operands", {
                count: copies_of_an_operand(rule, count, folder) for count in COPY_COUNTS})


def measure_tuples(settings: Settings, report: Report) -> None:
    table = GrowthTable("tuples", settings, report)
    for shape in TUPLE_SHAPES:
        with scratch() as folder:
            table.add_series(shape, "nodes", {
                nodes: generate_tuples(shape, nodes, settings.seed, folder)
                for nodes in sizes_up_to(settings.ops or 1_000_000)})

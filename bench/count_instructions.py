"""Count the instructions of each phase under callgrind, and compare them with recorded figures.

Unlike times, the counts are the same on a busy machine. docs/reference/performance.md explains the
method.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from engines import BENCH, BUILD, PDLVM
from inputs import Files, generate, generate_tuples, repeated, scratch
from measure_growth import COPY_RULES, MOST_GROWTH, TUPLE_SHAPES, copies_of_an_operand
from report import Report

RECORDED = BENCH / "instruction_counts.json"
SEED = 1

# A phase is one call of the public API, with all that it calls and the threads that it starts.
PHASE_OF_FUNCTION = {
    "pdlvm_context_create": "start",
    "pdlvm_program_load": "load",
    "pdlvm_ir_read": "read",
    "pdlvm_gtir_read": "read",
    "pdlvm_ir_verify": "verify",
    "pdlvm_match": "match",
    "pdlvm_apply": "rewrite",
    "pdlvm_ir_print": "print",
    "pdlvm_gtir_print": "print",
}
PHASE_OF_TASK = {"read_section": "read", "take_turn": "rewrite", "print_task": "print"}
PHASES = list(dict.fromkeys(PHASE_OF_FUNCTION.values()))
IR_PHASES = ["read", "verify", "match", "rewrite", "print"]
MOST_PDLL_MATCH_RATIO = 1.25
MOST_IMAGE_LOAD_RATIO = 0.2
MOST_TWO_JOBS_RATIOS = {"read": 1.2, "rewrite": 1.1, "print": 1.2}

Counts = dict[str, int]


class Tolerance(NamedTuple):
    """The bounds on a count over its recorded figure."""

    least: float
    most: float


# A count that has fallen far must be recorded too, or it could rise again unseen.
SAME_TOOLCHAIN = Tolerance(0.9, 1.03)
OTHER_TOOLCHAIN = Tolerance(0.5, 1.5)
NEGLIGIBLE = 20_000  # instructions; the lengths of paths move a count by up to half of this


class Ratio(NamedTuple):
    """A bound on one workload's count over another's. It holds with any compiler."""

    workload: str
    beside: str
    phases: Collection[str]
    most: float


class Workload(NamedTuple):
    files: Files
    jobs: int


class Plan:
    def __init__(self) -> None:
        self.workloads: dict[str, Workload] = {}
        self.ratios: list[Ratio] = []

    def add(self, name: str, files: Files, jobs: int = 1) -> str:
        self.workloads[name] = Workload(files, jobs)
        return name

    def add_growth(self, name: str, unit: str, series: dict[int, Files]) -> str:
        """Takes two sizes, of which the second is ten times the first. Gives the first's name."""
        small, large = (self.add(f"{name}, {size:,} {unit}", files)
                        for size, files in series.items())
        self.ratios.append(Ratio(large, small, IR_PHASES, MOST_GROWTH))
        return small


def plan_generated_rules(plan: Plan, kind: str, folder: Path) -> tuple[str, Files]:
    """Gives the smallest of the three workloads."""
    files = generate(kind, 1000, 4000, SEED, folder)
    name = plan.add_growth(f"{kind}, 1,000 rules", "ops",
                           {4000: files, 40_000: repeated(files, 10)})
    more = plan.add(f"{kind}, 10,000 rules, 4,000 ops", generate(kind, 10_000, 4000, SEED, folder))
    plan.ratios.append(Ratio(more, name, ["load"], MOST_GROWTH))
    return name, files


def plan_other_forms(plan: Plan, name: str, files: Files) -> None:
    """The same rules in each spelling of PDLL, and as an image."""
    for rules in sorted(files.rules.parent.glob("*.pdll")):
        spelling = plan.add(f"the same in PDLL, {rules.stem}", Files(rules, files.ir))
        plan.ratios.append(Ratio(spelling, name, ["match"], MOST_PDLL_MATCH_RATIO))
    image = files.rules.with_suffix(".pdlbc")
    subprocess.run([PDLVM, "compile", files.rules, "-o", image], check=True)
    plan.ratios.append(Ratio(plan.add("the same as an image", Files(image, files.ir)), name,
                             ["load"], MOST_IMAGE_LOAD_RATIO))


def plan_threads(plan: Plan, name: str) -> None:
    """Work that each thread repeats would use up the gain from having two."""
    two_jobs = plan.add(f"{name}, two jobs", plan.workloads[name].files, jobs=2)
    plan.ratios += [Ratio(two_jobs, name, [phase], most)
                    for phase, most in MOST_TWO_JOBS_RATIOS.items()]


def make_plan(folder: Path) -> Plan:
    plan = Plan()
    plan_other_forms(plan, *plan_generated_rules(plan, "peephole", folder))
    plan_threads(plan, "peephole, 1,000 rules, 40,000 ops")
    plan_generated_rules(plan, "wide", folder)
    for kind, rules in ("native", 1000), ("foreach", 100):
        plan.add(f"{kind}, {rules:,} rules, 10,000 ops",
                 generate(kind, rules, 10_000, SEED, folder))
    plan.add_growth("transformer", "ops", {
        ops: generate("transformer", 0, ops, SEED, folder) for ops in (4000, 40_000)})
    plan.add_growth("arith", "ops",
                    {ops: generate("arith", 0, ops, SEED, folder) for ops in (2000, 20_000)})
    for shape in TUPLE_SHAPES:
        plan.add_growth(f"tuples, {shape}", "nodes", {
            nodes: generate_tuples(shape, nodes, SEED, folder) for nodes in (5000, 50_000)})
    for fate, rule in COPY_RULES.items():
        (folder / fate).mkdir()
        plan.add_growth(f"one op, {fate}", "operands", {
            count: copies_of_an_operand(rule, count, folder / fate) for count in (2000, 20_000)})
    return plan


def calls_in(profile: Path, phase_of: dict[str, str]) -> Iterator[tuple[str, int, int]]:
    """In a profile, each call site gives its callee, its number of calls and their whole cost."""
    for callee, times, cost in re.findall(r"^cfn=(\w+)\ncalls=(\d+) .*\n\S+ (\d+)$",
                                          profile.read_text(), re.MULTILINE):
        if callee in phase_of:
            yield phase_of[callee], int(times), int(cost)


def read_profiles(threads: list[Path]) -> Counts:
    calls: Counter[str] = Counter()
    cost: Counter[str] = Counter()
    for profile in threads:
        found = list(calls_in(profile, PHASE_OF_FUNCTION))
        for phase, times, instructions in found or calls_in(profile, PHASE_OF_TASK):
            calls[phase] += times
            cost[phase] += instructions
    if missing := [phase for phase in PHASES if not calls[phase]]:
        sys.exit(f"the profile shows no call for: {', '.join(missing)}")
    # `pdlvm bench` repeats its match pass as often as time allows.
    return {phase: cost[phase] // (calls[phase] if phase == "match" else 1) for phase in PHASES}


def count(name: str, workload: Workload) -> Counts:
    files, jobs = workload
    with scratch() as folder:
        figures = json.loads(subprocess.check_output([
            "valgrind", "--quiet", "--tool=callgrind", "--compress-strings=no",
            "--separate-threads=yes", f"--callgrind-out-file={folder}/profile",
            PDLVM, "bench", "--json", f"--jobs={jobs}", "-p", files.rules, files.ir]))
        if not figures["rewrites"]:
            sys.exit(f"{name}: nothing was rewritten")
        return read_profiles(list(folder.iterdir()))


def describe_toolchain() -> str:
    """The compiler is the one that CMake chose for the build, whatever CC says now."""
    facts = max(BUILD.glob("CMakeFiles/*/CMakeCCompiler.cmake"), key=os.path.getmtime).read_text()
    compiler = re.findall(r'set\(CMAKE_C_COMPILER_(?:ID|VERSION) "(.*)"\)', facts)
    return f"{' '.join(compiler)}, {' '.join(platform.libc_ver())}, {platform.machine()}"


def compare_with_recorded(seen: dict[str, Counts], recorded: dict[str, Counts],
                          tolerance: Tolerance, report: Report) -> None:
    table = report.table("Millions of instructions, and the change from the recorded figure",
                         ["Workload"], [phase.capitalize() for phase in PHASES])
    for name, counts in seen.items():
        if name not in recorded:
            report.missed.append(f"{name}: no figures are recorded")
            continue
        cells = []
        for phase in PHASES:
            now, before = counts[phase], recorded[name][phase]
            change = f"{now / before - 1:+.1%}" if abs(now - before) > NEGLIGIBLE else ""
            cells.append(f"{now / 1e6:,.2f} {change}".strip())
            if change and not tolerance.least <= now / before <= tolerance.most:
                report.missed.append(f"{name}: {phase} takes {now:,} instructions, "
                                     f"and took {before:,} ({change})")
        table.add(name, *cells)


def check_ratios(seen: dict[str, Counts], ratios: list[Ratio], report: Report) -> None:
    table = report.table("Ratios of counts", ["Workload", "Over", "Phases"], ["Ratio", "At most"])
    for workload, beside, phases, most in ratios:
        own, other = (sum(seen[name][phase] for phase in phases) for name in (workload, beside))
        table.add(workload, beside, ", ".join(phases), f"{own / other:.2f}", f"{most:g}")
        report.want_at_most(f"{workload}: the count over that of '{beside}'", own / other, most)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev count", description=__doc__)
    parser.add_argument("--record", action="store_true",
                        help="make these counts the recorded figures; the ratios must still hold")
    parser.add_argument("--figures", type=Path, default=RECORDED, metavar="FILE",
                        help=f"where the figures are recorded; default: bench/{RECORDED.name}")
    options = parser.parse_args()

    with scratch() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        plan = make_plan(folder)
        seen = dict(zip(plan.workloads, pool.map(count, plan.workloads, plan.workloads.values()),
                        strict=True))
    # With two jobs, the order in which terms are made varies, and with it the hits of caches.
    steady = {name: counts for name, counts in seen.items() if plan.workloads[name].jobs == 1}
    toolchain = describe_toolchain()
    if options.record:
        options.figures.write_text(
            json.dumps({"toolchain": toolchain, "counts": steady}, indent=1) + "\n")
    recorded = json.loads(options.figures.read_text())
    tolerance = SAME_TOOLCHAIN if recorded["toolchain"] == toolchain else OTHER_TOOLCHAIN
    print(f"Built with {toolchain}. Recorded with {recorded['toolchain']}.\n"
          f"A count may be {tolerance.least:g} to {tolerance.most:g} times its recorded figure.")

    report = Report()
    compare_with_recorded(steady, recorded["counts"], tolerance, report)
    if report.missed:
        report.missed.append("If these changes are meant, run ./dev count --record")
    check_ratios(seen, plan.ratios, report)
    if report.missed:
        sys.exit("\n".join(["", *report.missed]))


if __name__ == "__main__":
    main()

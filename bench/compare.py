"""Measure pdlvm on generated workloads, beside MLIR 22 if that is installed.

Prints Markdown tables. docs/performance.md explains the method.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
LLVM = Path("/usr/lib/llvm-22")
MLIR_PDLL = LLVM / "bin/mlir-pdll"

RULE_COUNTS = {"peephole": 100, "native": 100, "wide": 1000, "foreach": 100}
COLUMNS = {  # key: heading, and the factor that gives its unit
    "load_rules_ms": ("Load, ms", 1),
    "parse_ms": ("Parse, ms", 1),
    "match_ns_per_op": ("Match, ns an op", 1),
    "rewrite_ms": ("Rewrite, ms", 1),
    "print_ms": ("Print, ms", 1),
    "peak_rss_kb": ("Memory, MB", 1.024e-3),
}

PDLL_RULES = 1000
PDLL_RUN_FACTOR = 4  # its engines differ by less than a busy machine's noise
LEAST_LOAD_RATIO = 10
MOST_MATCH_RATIO = 1.25  # the aim is 1, and the rest is for noise

TUPLE_SHAPES = ["mixed", "chain", "blowup"]
TUPLE_SIZES = [10_000, 100_000, 1_000_000]
TUPLE_PHASES = ["load_rules", "parse", "verify", "rewrite", "print"]
MOST_TIME_GROWTH = 15
MOST_MEMORY_GROWTH = 12

Command = list[str | Path]
Figures = dict[str, float]


def build_peer() -> Path | None:
    source, peer = BENCH / "mlir_peer.cpp", BUILD / "mlir_peer"
    if not all((LLVM / "include" / part).is_dir() for part in ("mlir", "llvm")):
        print("To compare with MLIR: ./dev install g++ libmlir-22-dev llvm-22-dev", file=sys.stderr)
        return None
    if not peer.exists() or peer.stat().st_mtime < source.stat().st_mtime:
        print("Building the MLIR peer...", file=sys.stderr)
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", "-O2", "-DNDEBUG",
                        "-fno-exceptions", "-isystem", LLVM / "include", source, "-o", peer,
                        f"-L{LLVM}/lib", f"-Wl,-rpath,{LLVM}/lib", "-lMLIR", "-lLLVM"], check=True)
    return peer


def best_figures(commands: dict[str, Command], runs: int) -> dict[str, Figures]:
    """The engines take turns, so that a busy spell of the machine hits both."""
    seen: dict[str, list[Figures]] = {engine: [] for engine in commands}
    for _ in range(runs):
        for engine, command in commands.items():
            seen[engine].append(json.loads(subprocess.check_output(command)))
    return {engine: {key: min(run[key] for run in each) for key in each[0]}
            for engine, each in seen.items()}


def generate(kind: str, rules: int, ops: int, folder: str) -> None:
    """In a child, since a large parent would inflate the peak memory of later children."""
    subprocess.run([sys.executable, BENCH / "workload.py", kind, f"--out={folder}",
                    f"--rules={rules}", f"--ops={ops}"], check=True)


def measure(kind: str, options: argparse.Namespace, peer: Path | None) -> dict[str, Figures]:
    with tempfile.TemporaryDirectory() as folder:
        generate(kind, options.rules or RULE_COUNTS[kind], options.ops, folder)
        files = [f"{folder}/rules.mlir", f"{folder}/input.mlir"]
        commands: dict[str, Command] = {
            "pdlvm": [BUILD / "pdlvm", "bench", "--json", "--generic", "-p", *files]}
        if peer:
            commands["MLIR 22"] = [peer, "bench", "--per-function", *files]
        return best_figures(commands, options.runs)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def verify_same_counts(kind: str, ours: Figures, theirs: Figures) -> None:
    for key in ("ops", "matches", "rewrites"):
        if ours[key] != theirs[key]:
            sys.exit(f"{kind}: pdlvm counts {ours[key]} {key}, but MLIR {theirs[key]}")


def print_workload(kind: str, engines: dict[str, Figures]) -> None:
    ours, theirs = engines["pdlvm"], engines.get("MLIR 22")
    for engine, figures in engines.items():
        print_row(f"{kind}, {ours['rules']} rules" if figures is ours else "", engine,
                  *(f"{figures[key] * factor:.1f}" for key, (_, factor) in COLUMNS.items()))
    if theirs:
        verify_same_counts(kind, ours, theirs)
        print_row("", "ratio", *(f"**{theirs[key] / ours[key]:.1f}x**" for key in COLUMNS))


def cpu_ms_of(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e3 * (after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime)


def measure_mlir_pdll(rules: Path, ir: Path, peer: Path, runs: int) -> Figures:
    """MLIR compiles PDLL to pdl in one program, and loads that in another."""
    compiled = rules.with_suffix(".mlir")
    compile_ms = min(cpu_ms_of([MLIR_PDLL, "-x", "mlir", rules, "-o", compiled])
                     for _ in range(runs))
    figures = best_figures({"": [peer, "bench", "--per-function", compiled, ir]}, runs)[""]
    return figures | {"load_rules_ms": compile_ms + figures["load_rules_ms"]}


def verify_same_work(pdl: Path, spellings: list[Path], ir: Path) -> None:
    for action, what in ("match", "matches"), ("apply", "IR"):
        expected, *outputs = (subprocess.check_output([BUILD / "pdlvm", action, "-p", rules, ir])
                              for rules in [pdl, *spellings])
        for rules, output in zip(spellings, outputs, strict=True):
            if output != expected:
                sys.exit(f"pdll: {rules.name} and the pdl rules give different {what}")


def compare_pdll(options: argparse.Namespace, peer: Path | None) -> list[str]:
    """Prints the table for PDLL, and gives the targets that are missed."""
    with tempfile.TemporaryDirectory() as folder:
        generate("peephole", options.rules or PDLL_RULES, options.ops, folder)
        pdl, ir = Path(folder, "rules.mlir"), Path(folder, "input.mlir")
        spellings = sorted(Path(folder).glob("*.pdll"))
        verify_same_work(pdl, spellings, ir)
        files = {"pdl": pdl} | {f"PDLL, {rules.stem}": rules for rules in spellings}
        ours = best_figures({name: [BUILD / "pdlvm", "bench", "--json", "-p", rules, ir]
                             for name, rules in files.items()}, PDLL_RUN_FACTOR * options.runs)
        theirs = (measure_mlir_pdll(Path(folder, "indexed.pdll"), ir, peer, options.runs)
                  if peer and MLIR_PDLL.exists() else None)
    missed = [] if theirs else ["MLIR 22 is needed: ./dev install mlir-22-tools libmlir-22-dev"]
    print_row(f"{ours['pdl']['rules']} rules in", "Engine", "Load, ms", "Match, ns an op",
              "MLIR's load over this", "Match over pdl's")
    print_row("---", "---", *["---:"] * 4)
    for name, figures in ours.items():
        load, match = figures["load_rules_ms"], figures["match_ns_per_op"]
        load_ratio = theirs["load_rules_ms"] / load if theirs and name != "pdl" else None
        match_ratio = match / ours["pdl"]["match_ns_per_op"]
        print_row(name, "pdlvm", f"{load:.1f}", f"{match:.1f}",
                  f"**{load_ratio:.1f}x**" if load_ratio else "", f"{match_ratio:.2f}")
        if load_ratio and load_ratio < LEAST_LOAD_RATIO:
            missed.append(f"{name}: the load ratio is below {LEAST_LOAD_RATIO}")
        if match_ratio > MOST_MATCH_RATIO:
            missed.append(f"{name}: the match ratio is above {MOST_MATCH_RATIO}")
    if theirs:
        print_row("PDLL, indexed", "MLIR 22", f"{theirs['load_rules_ms']:.1f}",
                  f"{theirs['match_ns_per_op']:.1f}", "", "")
        verify_same_counts("pdll", ours["pdl"], theirs)
    return missed


def measure_tuple_growth(runs: int) -> list[str]:
    """Prints the table for tuple maps, and gives the targets that are missed."""
    rules = BENCH.parent / "patterns/unroll_tuple_maps.pdll"
    missed = []
    print_row("Shape", "Nodes", "Time, ms", "Growth", "Memory, MB", "Growth")
    print_row("---", *["---:"] * 5)
    for shape in TUPLE_SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            commands: dict[str, Command] = {}
            for size in TUPLE_SIZES:
                program = Path(folder, f"{size}.gtir")
                with program.open("wb") as file:
                    subprocess.run([sys.executable, BENCH / "gtir_programs.py", "--seed=1",
                                    f"--size={size}", f"--shape={shape}"], stdout=file, check=True)
                commands[f"{size:,}"] = [BUILD / "pdlvm", "bench", "--json", "-p", rules, program]
            seen = best_figures(commands, runs)
        last_time = last_memory = 0.0
        for nodes, figures in seen.items():
            time = sum(figures[f"{phase}_ms"] for phase in TUPLE_PHASES)
            memory = figures["peak_rss_kb"] * 1.024e-3
            print_row(shape, nodes, f"{time:.1f}", f"{time / last_time:.1f}x" if last_time else "",
                      f"{memory:.1f}", f"{memory / last_memory:.1f}x" if last_time else "")
            if last_time and time > MOST_TIME_GROWTH * last_time:
                missed.append(f"{shape}, {nodes}: time grew over {MOST_TIME_GROWTH} times")
            if last_time and memory > MOST_MEMORY_GROWTH * last_memory:
                missed.append(f"{shape}, {nodes}: memory grew over {MOST_MEMORY_GROWTH} times")
            last_time, last_memory = time, memory
    return missed


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--kind", choices=[*RULE_COUNTS, "pdll", "tuples"],
                        help="only this workload")
    parser.add_argument("--rules", type=positive, help="default: 100, and 1000 for wide and pdll")
    parser.add_argument("--ops", type=positive, default=100_000, help="default: %(default)s")
    parser.add_argument("--runs", type=positive, default=3, help="default: %(default)s")
    parser.add_argument("--check", action="store_true", help="fail if a target is missed")
    options = parser.parse_args()
    peer = build_peer() if options.kind != "tuples" else None
    if options.kind in (None, *RULE_COUNTS):
        print_row("Workload", "Engine", *(heading for heading, _ in COLUMNS.values()))
        print_row("---", "---", *["---:"] * len(COLUMNS))
        for kind in [options.kind] if options.kind else RULE_COUNTS:
            print_workload(kind, measure(kind, options, peer))
        print()
    missed = []
    if options.kind in (None, "tuples"):
        missed += measure_tuple_growth(options.runs)
        print()
    if options.kind in (None, "pdll"):
        missed += compare_pdll(options, peer)
    if missed and options.check:
        sys.exit("\n".join(missed))


if __name__ == "__main__":
    main()

"""Measure pdlvm on four generated workloads, beside MLIR 22 if that is installed.

Prints a Markdown table. docs/performance.md explains the method.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
LLVM = Path("/usr/lib/llvm-22")

RULE_COUNTS = {"peephole": 100, "native": 100, "wide": 1000, "foreach": 100}
COLUMNS = {  # key: heading, and the factor that gives its unit
    "load_rules_ms": ("Load, ms", 1),
    "parse_ms": ("Parse, ms", 1),
    "match_ns_per_op": ("Match, ns an op", 1),
    "rewrite_ms": ("Rewrite, ms", 1),
    "print_ms": ("Print, ms", 1),
    "peak_rss_kb": ("Memory, MB", 1.024e-3),
}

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


def measure(kind: str, options: argparse.Namespace, peer: Path | None) -> dict[str, Figures]:
    with tempfile.TemporaryDirectory() as folder:
        # In a child, since a large parent would inflate the peak memory of later children.
        subprocess.run([sys.executable, BENCH / "workload.py", kind, f"--out={folder}",
                        f"--rules={options.rules or RULE_COUNTS[kind]}", f"--ops={options.ops}"],
                       check=True)
        files = [f"{folder}/rules.mlir", f"{folder}/input.mlir"]
        commands: dict[str, Command] = {
            "pdlvm": [BUILD / "pdlvm", "bench", "--json", "--generic", "-p", *files]}
        if peer:
            commands["MLIR 22"] = [peer, "bench", "--per-function", *files]
        return best_figures(commands, options.runs)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_workload(kind: str, engines: dict[str, Figures]) -> None:
    ours, theirs = engines["pdlvm"], engines.get("MLIR 22")
    for engine, figures in engines.items():
        print_row(f"{kind}, {ours['rules']} rules" if figures is ours else "", engine,
                  *(f"{figures[key] * factor:.1f}" for key, (_, factor) in COLUMNS.items()))
    if theirs:
        for key in ("ops", "matches", "rewrites"):
            if ours[key] != theirs[key]:
                sys.exit(f"{kind}: pdlvm counts {ours[key]} {key}, but MLIR {theirs[key]}")
        print_row("", "ratio", *(f"**{theirs[key] / ours[key]:.1f}x**" for key in COLUMNS))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--kind", choices=RULE_COUNTS, help="only this workload")
    parser.add_argument("--rules", type=positive, help="default: 100, and 1000 for wide")
    parser.add_argument("--ops", type=positive, default=100_000, help="default: %(default)s")
    parser.add_argument("--runs", type=positive, default=3, help="default: %(default)s")
    options = parser.parse_args()
    peer = build_peer()
    print_row("Workload", "Engine", *(heading for heading, _ in COLUMNS.values()))
    print_row("---", "---", *["---:"] * len(COLUMNS))
    for kind in [options.kind] if options.kind else RULE_COUNTS:
        print_workload(kind, measure(kind, options, peer))


if __name__ == "__main__":
    main()

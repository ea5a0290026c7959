"""Builds and runs the programs that are measured."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
BUILD = ROOT / "build"
PDLVM = BUILD / "pdlvm"
LLVM = Path("/usr/lib/llvm-22")
MLIR_PDLL = LLVM / "bin/mlir-pdll"
INSTALL_MLIR = "./dev install g++ libmlir-22-dev llvm-22-dev mlir-22-tools"

Command = Sequence[str | Path]
Figures = dict[str, float]
Trial = Callable[[], Figures]


def has_mlir() -> bool:
    headers = [LLVM / "include/mlir", LLVM / "include/llvm"]
    return all(path.exists() for path in [MLIR_PDLL, *headers])


def mlir_peer() -> Path:
    source, peer = BENCH / "mlir_peer.cpp", BUILD / "mlir_peer"
    if not peer.exists() or peer.stat().st_mtime < source.stat().st_mtime:
        print("Building the MLIR peer...", file=sys.stderr)
        subprocess.run([os.environ.get("CXX", "c++"), "-std=c++17", "-O2", "-DNDEBUG",
                        "-fno-exceptions", "-isystem", LLVM / "include", source, "-o", peer,
                        f"-L{LLVM}/lib", f"-Wl,-rpath,{LLVM}/lib", "-lMLIR", "-lLLVM"], check=True)
    return peer


def cpu_ms_of(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1e3 * (after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime)


def json_trial(command: Command) -> Trial:
    return lambda: dict(json.loads(subprocess.check_output(command)))


def pdlvm_trial(rules: Path, ir: Path, *flags: str) -> Trial:
    return json_trial([PDLVM, "bench", "--json", *flags, "-p", rules, ir])


def mlir_trial(rules: Path, ir: Path) -> Trial:
    return json_trial([mlir_peer(), "bench", "--per-function", rules, ir])


def compile_with_mlir(rules: Path, folder: Path) -> Path:
    """Gives a PDLL file as pdl, which both engines load."""
    compiled = folder / "rules.mlir"
    subprocess.run([MLIR_PDLL, "-x", "mlir", rules, "-o", compiled], check=True)
    return compiled


def mlir_pdll_trial(rules: Path, ir: Path) -> Trial:
    """MLIR compiles PDLL to pdl in one program and loads that in another: both count as loading."""
    compiled = ir.with_name("compiled.mlir")
    return with_time_of([MLIR_PDLL, "-x", "mlir", rules, "-o", compiled], "compile_ms",
                        mlir_trial(compiled, ir))


def with_time_of(command: Command, key: str, trial: Trial) -> Trial:
    return lambda: {key: cpu_ms_of(command)} | trial()


def best_figures(trials: Mapping[str, Trial], runs: int) -> dict[str, Figures]:
    return best_of(take_turns(trials, runs))


def take_turns(trials: Mapping[str, Trial], runs: int) -> dict[str, list[Figures]]:
    """A busy spell of the machine then hits them all."""
    seen: dict[str, list[Figures]] = {name: [] for name in trials}
    for _ in range(runs):
        for name, trial in trials.items():
            seen[name].append(trial())
    return seen


def best_of(seen: Mapping[str, list[Figures]]) -> dict[str, Figures]:
    return {name: {key: min(run[key] for run in each) for key in each[0]}
            for name, each in seen.items()}


def median_ratio(runs: list[Figures], beside: list[Figures],
                 figure: Callable[[Figures], float]) -> float:
    """Of runs that took turns. One lucky run would sway a ratio of best times."""
    return median(figure(own) / figure(other) for own, other in zip(runs, beside, strict=True))


def verify_same_counts(work: str, seen: Mapping[str, Figures],
                       keys: Sequence[str] = ("ops", "matches", "rewrites")) -> None:
    for key in keys:
        counts = {name: figures[key] for name, figures in seen.items()}
        if len(set(counts.values())) > 1:
            sys.exit(f"{work}: the counts of {key} differ: {counts}")


def verify_same_output(work: str, commands: Sequence[Command]) -> None:
    if len({subprocess.check_output(command) for command in commands}) > 1:
        lines = "".join(f"\n  {' '.join(map(str, command))}" for command in commands)
        sys.exit(f"{work}: these give different output:{lines}")


def megabytes(figures: Figures) -> float:
    return figures["peak_rss_kb"] * 1.024e-3


def million_ops_a_second(figures: Figures) -> float:
    return 1e3 / figures["match_ns_per_op"]

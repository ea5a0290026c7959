"""Measure pdlvm on generated workloads, beside MLIR 22 if that is installed.

Prints Markdown tables. docs/reference/performance.md explains the method.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable

import manual
import measure_growth
import measure_gt4py
import measure_images
import measure_inside_mlir
import measure_limit
import measure_passes
import measure_pdll
import measure_phases
import measure_syntax
import measure_threads
from engines import INSTALL_MLIR, has_mlir
from inputs import Settings
from report import Report

MEASUREMENTS: dict[str, Callable[[Settings, Report], None]] = {
    "phases": measure_phases.measure,
    "limit": measure_limit.measure,
    "pdll": measure_pdll.measure,
    "syntax": measure_syntax.measure,
    "images": measure_images.measure,
    "threads": measure_threads.measure,
    "tuples": measure_growth.measure_tuples,
    "canonicalize": measure_passes.compare_with_mlir,
    "shapes": measure_passes.measure_shapes,
    "growth": measure_growth.measure,
    "inside": measure_inside_mlir.measure,
    "gt4py": measure_gt4py.measure,
}
ON_REQUEST = ("canonicalize", "shapes", "growth", "inside", "gt4py")  # they take minutes or more


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "--kind", action="append", choices=[*MEASUREMENTS, *measure_phases.KINDS], metavar="KIND",
        help=f"a table ({', '.join(MEASUREMENTS)}), or a workload of phases "
             f"({', '.join(measure_phases.KINDS)}); may be repeated; default: all but "
             f"{', '.join(ON_REQUEST)}")
    parser.add_argument("--rules", type=positive, help="how many; of a series, the most")
    parser.add_argument("--ops", type=positive, help="likewise")
    parser.add_argument("--only", default="", metavar="WORD",
                        help="of gt4py, only the programs with this in their name")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--runs", type=positive, default=3, help="default: %(default)s")
    parser.add_argument("--no-mlir", action="store_true", help="measure pdlvm alone")
    parser.add_argument("--check", action="store_true", help="fail if a target is missed")
    parser.add_argument("--write-docs", action="store_true", help=(
        "put the tables and the chart in docs/; the default kinds then include all but gt4py"))
    options = parser.parse_args()
    if options.write_docs and (options.no_mlir or not has_mlir()):
        parser.error(f"--write-docs needs MLIR 22: {INSTALL_MLIR}")
    if options.write_docs and set(options.kind or []) - set(MEASUREMENTS):
        parser.error("--write-docs writes whole tables: use --kind phases")
    return options


def main() -> None:
    options = parse_options()
    if not options.no_mlir and not has_mlir():
        print(f"To compare with MLIR: {INSTALL_MLIR}", file=sys.stderr)
    settings = Settings(options.rules, options.ops, options.seed, options.runs,
                        with_mlir=has_mlir() and not options.no_mlir, only=options.only)
    left_out = ("gt4py",) if options.write_docs else ON_REQUEST
    kinds = options.kind or [kind for kind in MEASUREMENTS if kind not in left_out]
    report = Report()
    if "phases" not in kinds and set(kinds) & set(measure_phases.KINDS):
        measure_phases.measure(settings, report, kinds)
    for kind, measure in MEASUREMENTS.items():
        if kind in kinds:
            measure(settings, report)
    if options.write_docs:
        manual.write(report)
    if report.missed and options.check:
        sys.exit("\n".join(["", *report.missed]))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"this failed with status {error.returncode}: {' '.join(map(str, error.cmd))}")

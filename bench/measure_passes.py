"""The libraries that are whole passes: beside MLIR's passes, and on ten times the input."""

from operator import itemgetter
from pathlib import Path

from engines import (
    INSTALL_MLIR,
    LLVM,
    PDLVM,
    ROOT,
    Command,
    Figures,
    Trial,
    best_of,
    cpu_ms_of,
    median_ratio,
    pdlvm_trial,
    take_turns,
)
from inputs import Settings, generate, scratch
from measure_growth import MOST_GROWTH, NOISE_ALLOWANCE, total_ms
from report import Report, number, times
from shapes import expand, read_shapes

LIBRARIES: dict[str, list[str]] = {
    "canonicalize": [],
    "flatten_tuples": [],
    "align_intrinsics": ["--from", "gtir", "--define", 'intrinsics=["cast", "sum"]'],
}
MLIR: Command = [LLVM / "bin/mlir-opt", "--mlir-disable-threading", "--canonicalize", "--cse"]
OPS = 500_000
MOST_OP_RATIO = 1.02
LEAST_SPEED_RATIO = 8
LINKS = 2000
TIME = itemgetter("ms")


def rules_of(library: str) -> Path:
    return ROOT / f"patterns/{library}.pdll"


def until_printing(figures: Figures) -> float:
    """The text of a nest grows faster than the nest, as each region is indented."""
    return total_ms(figures) - figures["print_ms"]


def timed(command: Command) -> Trial:
    return lambda: {"ms": cpu_ms_of(command)}


def count_ops(ir: Path) -> int:
    """Of a file with one op a line, all of them in functions."""
    with ir.open() as lines:
        return sum(line.lstrip().startswith(("%", "return", "func.func")) for line in lines)


def compare_with_mlir(settings: Settings, report: Report) -> None:
    ours: Command = [PDLVM, "apply", "-p", rules_of("canonicalize")]
    commands = {"pdlvm": ours} | ({"MLIR 22": MLIR} if settings.with_mlir else {})
    with scratch() as folder:
        ir = generate("arith", 0, settings.ops or OPS, settings.seed, folder).ir
        runs = take_turns({name: timed([*command, ir, "-o", folder / name])
                           for name, command in commands.items()}, settings.runs)
        before, left = count_ops(ir), {name: count_ops(folder / name) for name in commands}
    table = report.table("canonicalize", [f"{before:,} ops"], [
        "Ops left", "Over MLIR's", "Whole command, ms", "MLIR's over this"])
    for name, figures in best_of(runs).items():
        size = speed = ""
        if name == "pdlvm" and settings.with_mlir:
            op_ratio = left[name] / left["MLIR 22"]
            speed_ratio = median_ratio(runs["MLIR 22"], runs[name], TIME)
            report.want_at_most("canonicalize: the ratio of ops left", op_ratio, MOST_OP_RATIO)
            report.want_at_least("canonicalize: the speed ratio", speed_ratio, LEAST_SPEED_RATIO)
            size, speed = f"{op_ratio:.3f}", times(speed_ratio)
        table.add(name, f"{left[name]:,}", size, number(figures["ms"]), speed)
    if not settings.with_mlir:
        report.missed.append(f"canonicalize: the ratios need MLIR 22: {INSTALL_MLIR}")


def measure_shapes(settings: Settings, report: Report) -> None:
    counts = LINKS, 10 * LINKS
    table = report.table("shapes", ["Library", "Shape"],
                         [*(f"{count:,} links, ms" for count in counts), "Growth"])
    for library, options in LIBRARIES.items():
        for row, (title, shape) in enumerate(read_shapes(library).items()):
            with scratch() as folder:
                for count in counts:
                    (folder / str(count)).write_text(expand(shape, count), encoding="utf-8")
                runs = take_turns({str(count): pdlvm_trial(
                    rules_of(library), folder / str(count), *options, "--limit",
                    f"region-depth={count + 8}") for count in counts}, settings.runs)
            small, large = runs.values()
            growth = median_ratio(large, small, until_printing)
            report.want_at_most(f"{title}: the growth of time", growth,
                                MOST_GROWTH * NOISE_ALLOWANCE)
            table.add("" if row else f"`{library}`", title,
                      *(number(until_printing(each)) for each in best_of(runs).values()),
                      f"{growth:.1f}x")

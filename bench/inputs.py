"""The files that a measurement runs on."""

import gzip
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engines import BENCH, ROOT

ARITH_RULES = ROOT / "patterns/arith.pdll"
TUPLE_RULES = ROOT / "patterns/unroll_tuple_maps.pdll"
FUSION_RULES = BENCH / "models/fusions.pdll"
MODELS = ["transformer", "resnet"]


@dataclass(frozen=True)
class Settings:
    """What the command line chose. A size of None leaves each workload its own."""

    rules: int | None
    ops: int | None
    seed: int
    runs: int
    with_mlir: bool
    only: str = ""  # a part of the names of the GT4Py programs to measure


@dataclass(frozen=True)
class Files:
    rules: Path
    ir: Path


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pdlvm-bench-") as folder:
        yield Path(folder)


def run_generator(script: str, output: Path, *arguments: str) -> Path:
    with output.open("wb") as file:
        subprocess.run([sys.executable, BENCH / script, *arguments], stdout=file, check=True)
    return output


def generate(kind: str, rules: int, ops: int, seed: int, parent: Path) -> Files:
    """In a child, since a large parent would inflate the peak memory of later children."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    ir = folder / "input.mlir"
    if kind in MODELS:
        return Files(FUSION_RULES, write_copies_of_model(kind, ops, ir))
    if kind == "arith":
        return Files(ARITH_RULES,
                     run_generator("arith_programs.py", ir, f"--ops={ops}", f"--seed={seed}"))
    if kind == "tuples":
        return generate_tuples("mixed", ops, seed, folder)
    subprocess.run([sys.executable, BENCH / "workload.py", kind, f"--out={folder}",
                    f"--rules={rules}", f"--ops={ops}", f"--seed={seed}"], check=True)
    return Files(folder / "rules.mlir", ir)


def write_copies_of_model(name: str, ops: int, ir: Path) -> Path:
    """Repeats its functions under new names, until there are at least that many ops."""
    module = gzip.decompress((BENCH / f"models/{name}.mlir.gz").read_bytes()).decode()
    functions = "".join(module.strip().splitlines(keepends=True)[1:-1])
    with ir.open("w") as file:
        for copy in range(1 + (ops - 1) // functions.count('"(')):
            file.write(re.sub(r'(sym_name = "|callee = @"?)', rf"\1c{copy}_", functions))
    return ir


def generate_tuples(shape: str, nodes: int, seed: int, folder: Path) -> Files:
    program = run_generator("gtir_programs.py", folder / f"{shape}{nodes}.gtir",
                            f"--shape={shape}", f"--size={nodes}", f"--seed={seed}")
    return Files(TUPLE_RULES, program)


def repeated(files: Files, times: int) -> Files:
    """Copies the functions under new names, which is far quicker than generating more."""
    text, ir = files.ir.read_bytes(), files.ir.with_name(f"times{times}.mlir")
    with ir.open("wb") as file:
        for copy in range(times):
            file.write(text.replace(b'sym_name = "', b'sym_name = "c%d_' % copy))
    return Files(files.rules, ir)

"""What the checks of the prover share: running it, and running arithmetic under MLIR."""

import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from check_arith import LOWERING, ROOT, RUNNER, run  # noqa: E402

PDLVM = os.environ.get("PDLVM", str(ROOT / "build/pdlvm"))
PACKING = {"f16": "e", "f32": "f", "f64": "d"}


def width_of(type_):
    return 64 if type_ == "index" else int(re.search(r"\d+", type_)[0])


def is_float(type_):
    return "f" in type_


def bits_of(real, type_):
    return int.from_bytes(struct.pack(PACKING[type_], real), "little")


def real_of(bits, type_):
    return struct.unpack(PACKING[type_], bits.to_bytes(width_of(type_) // 8, "little"))[0]


def attribute(bits, type_):
    width = width_of(type_)
    if is_float(type_):
        return f"0x{bits:0{width // 4}X} : {type_}"
    return f"{bits - (bits >> (width - 1) << width)} : {type_}"


def edge_values(type_):
    """The bits of the numbers at which arithmetic tends to go wrong."""
    width = width_of(type_)
    if not is_float(type_):
        top = 1 << (width - 1)
        edges = [0, 1, 2, 3, 6, -1, -2, -7, width - 1, width, top - 1, top, top + 1, 100, 2**53 + 1]
        return sorted({each % (1 << width) for each in edges})
    reals = [0.0, 1.0, 0.5, 2.5, 3.0, 0.1, 127.5, 128.0, 255.5, 256.0, 65504.0, float("inf")]
    infinity = bits_of(float("inf"), type_)
    positive = [bits_of(each, type_) for each in reals] + [1, infinity - 1, infinity + 1]
    return positive + [bits | 1 << (width - 1) for bits in positive]


def prove(rules, *options):
    """Takes the text of a rule file, or its Path. Gives the verdicts of `--json`."""
    with tempfile.NamedTemporaryFile("w", suffix=".pdll") as file:
        if isinstance(rules, str):
            file.write(rules)
            file.flush()
        name = file.name if isinstance(rules, str) else str(rules)
        done = subprocess.run([PDLVM, "prove", "--json", name, *options], capture_output=True,
                              text=True)
    if not done.stdout:
        sys.exit(f"pdlvm prove exits with {done.returncode}:\n{done.stderr[:2000]}")
    verdicts = json.loads(done.stdout)
    if done.returncode != any(each["verdict"] == "wrong" for each in verdicts):
        sys.exit(f"pdlvm prove exits with {done.returncode}, which does not fit its verdicts")
    return verdicts


class Program:
    """A `main` that prints the bits of values, in pieces of 64."""

    def __init__(self):
        self.functions, self.lines, self.widths = [], [], []

    def value(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, attribute_text):
        return self.value(f"arith.constant {attribute_text}")

    def call(self, function, arguments, argument_types, result_types):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{len(result_types)} = func.call @{function}"
                          f"({', '.join(arguments)}) : ({', '.join(argument_types)}) "
                          f"-> ({', '.join(result_types)})")
        return [f"{name}#{i}" for i in range(len(result_types))]

    def show(self, value, type_):
        """Gives the place of the value in what `run` gives."""
        width = width_of(type_)
        if type_ != f"i{width}":
            cast = "index_castui" if type_ == "index" else "bitcast"
            value = self.value(f"arith.{cast} {value} : {type_} to i{width}")
        value = self.value(f"arith.extui {value} : i{width} to i256")
        for shift in range(0, width, 64):
            piece = self.value(f"arith.shrui {value}, {self.constant(f'{shift} : i256')} : i256")
            piece = self.value(f"arith.trunci {piece} : i256 to i64")
            self.lines.append(f"vector.print {piece} : i64")
        self.widths.append(width)
        return len(self.widths) - 1

    def run(self):
        text = "\n".join([*self.functions, "func.func @main() {", *self.lines, "return", "}"])
        words = iter(run(RUNNER, run(LOWERING, text).stdout).stdout.split())
        return [sum(int(next(words)) % 2**64 << shift for shift in range(0, width, 64))
                for width in self.widths]


def finish(faults, summary):
    for fault in faults[:20]:
        print(fault)
    print(f"{summary}; {len(faults)} faults")
    sys.exit(1 if faults else 0)

"""Check that patterns/arith.pdll keeps the meaning of seeded random integer functions.

Each function gets arguments on which it has no undefined behaviour. mlir-runner-22 must print the
same values before and after the rules. Poison does not show in a run, so a model of arith picks
the arguments, and finds any that the rules have made undefined, as with an unearned flag.
"""

import argparse
import random
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNNER = ["mlir-runner-22", "--entry-point-result=void",
          "--shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"]
LOWERING = ["mlir-opt-22", "--mlir-disable-threading", "--arith-expand", "--convert-scf-to-cf",
            "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]

CARRIER = "i128"  # every function takes two and gives one
ELEMENTS = ["i1", "i2", "i3", "i8", "i16", "i32", "i64", "i65", "index"]
ARGUMENT_PAIRS = 12
STEPS = 4

# The model

SIGNED: dict[str, Callable[[int, int], int]] = {
    "divsi": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "remsi": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "ceildivsi": lambda a, b: -(-a // b), "floordivsi": lambda a, b: a // b,
    "minsi": min, "maxsi": max, "shrsi": lambda a, b: a >> b}
UNSIGNED: dict[str, Callable[[int, int], int]] = {
    "addi": lambda a, b: a + b, "subi": lambda a, b: a - b, "muli": lambda a, b: a * b,
    "divui": lambda a, b: a // b, "remui": lambda a, b: a % b, "ceildivui": lambda a, b: -(-a // b),
    "minui": min, "maxui": max, "shli": lambda a, b: a << b, "shrui": lambda a, b: a >> b,
    "andi": lambda a, b: a & b, "ori": lambda a, b: a | b, "xori": lambda a, b: a ^ b}
BINARY = SIGNED | UNSIGNED
OVERFLOWING = ["addi", "subi", "muli", "shli"]
EXACT = ["divsi", "divui", "shrsi", "shrui"]


class Undefined(Exception):
    """Poison, or undefined behaviour."""


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def width_of(type_: str) -> int:
    digits = re.search(r"i(\d+)", type_)
    return int(digits[1]) if digits else 64


def signed(bits: int, width: int) -> int:
    return bits - (bits >> (width - 1) << width)


def binary(name: str, flags: str, a: int, b: int, width: int) -> int:
    is_shift, lowest = name.startswith("sh"), -(1 << (width - 1))
    signed_a, signed_b = signed(a, width), b if is_shift else signed(b, width)
    if is_shift:
        require(b < width)
    if "div" in name or "rem" in name:
        require(b != 0 and not (name in SIGNED and (signed_a, signed_b) == (lowest, -1)))
    left, right = (signed_a, signed_b) if name in SIGNED else (a, b)
    if "isExact" in flags:
        require(left % (1 << right if is_shift else right) == 0)
    if "nsw" in flags:
        require(lowest <= BINARY[name](signed_a, signed_b) < -lowest)
    if "nuw" in flags:
        require(0 <= BINARY[name](a, b) < 1 << width)
    return BINARY[name](left, right)


@dataclass
class Op:
    results: list[str]
    name: str
    operands: list[str]
    properties: str
    widths: list[int]  # of the operands, and then of the results

    def evaluate(self, values: list[int]) -> list[int]:
        """All lanes of a vector are equal, so one number stands for it."""
        name, width = self.name, self.widths[0]
        if name in BINARY:
            return [binary(name, self.properties, values[0], values[1], width)]
        if name in ("constant", "cmpi"):
            literal = re.findall(r"-?\d+|true|false", self.properties)[0]
            number = int({"true": "1", "false": "0"}.get(literal, literal))
            if name == "constant":
                return [number]
            a, b = (signed(value, width) if number < 6 else value for value in values)
            return [[a == b, a != b, *[a < b, a <= b, a > b, a >= b] * 2][number]]
        if name == "select":
            return [values[1] if values[0] else values[2]]
        if name in ("extsi", "index_cast", "mulsi_extended"):
            values = [signed(value, width) for value in values]
        if name.endswith("_extended"):
            whole = sum(values) if name == "addui_extended" else values[0] * values[1]
            return [whole, whole >> width]
        return values


def parse_op(line: str) -> Op | None:
    """Reads generic syntax."""
    found = re.match(r'\s*(?:(%\w+)(:2)? = )?"\w+\.(\w+)"\((.*?)\)(.*) : (\(.*)', line)
    if not found:
        return None
    result, is_pair, name, operands, properties, types = found.groups()
    return Op([f"{result}#0", f"{result}#1"] if is_pair else [result] if result else [], name,
              re.findall(r"%[\w#]+", operands), properties,
              [width_of(type_) for type_ in re.findall(r"i\d+|index", types)])


def interpret(ops: list[Op], values: dict[str, int]) -> int | None:
    """Gives the operand of the last op, which returns it; or None if that is undefined."""
    try:
        for op in ops[:-1]:
            results = op.evaluate([values[operand] for operand in op.operands])
            widths = op.widths[len(op.operands):]
            for name, result, width in zip(op.results, results, widths, strict=True):
                values[name] = result % (1 << width)
    except Undefined:
        return None
    return values[ops[-1].operands[0]]


# Random functions


def edge_or_random(rng: random.Random, width: int) -> int:
    sign, power = 1 << (width - 1), 1 << rng.randrange(width)
    return rng.choice([0, 1, -1, sign, sign - 1, power, power, -power, rng.randrange(width),
                       rng.getrandbits(width)]) % (1 << width)


@dataclass(frozen=True)
class Value:
    name: str
    type: str


class Function:
    """Sums independent steps, each a few ops in a shape that some rule may or may not match."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.element = rng.choice(ELEMENTS)
        self.shape = rng.choice(["{}", "{}", "{}", "vector<2x{}>"])
        self.type = self.shape.format(self.element)
        self.width = width_of(self.element)
        self.inputs = [self.cast(Value(f"%arg{k}", CARRIER), self.element) for k in range(2)]
        if self.type != self.element:
            self.inputs = [self.op("vector.broadcast", [x], self.type) for x in self.inputs]
        total = self.widen(self.step())
        for _ in range(STEPS - 1):
            total = self.op("arith.addi", [total, self.widen(self.step())], CARRIER)
        self.lines.append(f'"func.return"({total.name}) : ({CARRIER}) -> ()')

    def op(self, name: str, operands: list[Value], type_: str, properties: str = "") -> Value:
        result = f"%{len(self.lines)}"
        properties = properties and f" <{{{properties}}}>"
        self.lines.append(
            f'{result}{":2" if "," in type_ else ""} = '
            f'"{name}"({", ".join(x.name for x in operands)}){properties}'
            f' : ({", ".join(x.type for x in operands)}) -> ({type_})')
        return Value(result, type_)

    def cast(self, x: Value, to: str) -> Value:
        if "index" in x.type + to and x.type != to:
            name = self.rng.choice(["index_cast", "index_castui"])
        elif width_of(x.type) < width_of(to):
            name = self.rng.choice(["extsi", "extui"])
        else:
            name = "bitcast" if x.type == to else "trunci"
        return x if "index" in to and x.type == to else self.op(f"arith.{name}", [x], to)

    def widen(self, x: Value) -> Value:
        if x.type.startswith("vector"):
            x = self.op("vector.extract", [x], x.type.removeprefix("vector<2x").removesuffix(">"),
                        "static_position = array<i64: 1>")
        return self.cast(x, CARRIER)

    def constant(self, type_: str) -> Value:
        number = edge_or_random(self.rng, width_of(type_))
        number = signed(number, 64) if "index" in type_ else number
        literal = f"dense<{number}>" if type_.startswith("vector") else number
        return self.op("arith.constant", [], type_, f"value = {literal} : {type_}")

    def leaves(self) -> list[Value]:
        forms = self.rng.choice(["xc", "xc", "xc", "xc", "cx", "cc", "cc", "xx", "xy"])
        return [self.constant(self.type) if form == "c" else self.inputs[form == "y"]
                for form in forms]

    def binary(self, name: str, operands: list[Value]) -> Value:
        flags = ""
        if name in OVERFLOWING and self.rng.random() < 0.5:
            chosen = self.rng.choice(["nsw", "nuw", "nsw, nuw"])
            flags = f"overflowFlags = #arith.overflow<{chosen}>"
        elif name in EXACT and self.rng.random() < 0.4:
            flags = "isExact"
        return self.op(f"arith.{name}", operands, self.type, flags)

    def compare(self) -> Value:
        return self.op("arith.cmpi", self.leaves(), self.shape.format("i1"),
                       f"predicate = {self.rng.randrange(10)} : i64")

    def step(self) -> Value:
        rng, roll = self.rng, self.rng.random()
        if roll < 0.06:
            return self.compare()
        if roll < 0.10:
            condition = self.compare() if rng.random() < 0.5 else self.constant("i1")
            return self.op("arith.select", [condition, *self.leaves()], self.type)
        if roll < 0.15:
            there = self.cast(self.leaves()[0], self.shape.format(rng.choice(ELEMENTS)))
            return self.cast(there, rng.choice([self.type, self.shape.format("i8")]))
        if roll < 0.20 and self.element != "index":
            name = rng.choice(["addui", "mulsi", "mului"])
            types = [self.type, self.shape.format("i1") if name == "addui" else self.type]
            pair = self.op(f"arith.{name}_extended", self.leaves(), ", ".join(types))
            which = rng.randrange(2)
            return Value(f"{pair.name}#{which}", types[which])
        if roll < 0.30:
            inner, outer = rng.choices(["addi", "subi", "xori"], k=2)
            operands = [self.binary(inner, rng.sample(self.inputs, 2)), rng.choice(self.inputs)]
            return self.binary(outer, rng.sample(operands, 2))
        names = [*BINARY, "muli", "muli", "divsi", "divui"]
        if self.width > 64:
            names.remove("floordivsi")  # MLIR 22 expands it with a -1 of only 64 bits
        return self.binary(rng.choice(names), self.leaves())


Pair = tuple[int, int]


def run_model(lines: list[str], pairs: list[Pair]) -> list[int | None]:
    ops = [op for op in map(parse_op, lines) if op]
    return [interpret(ops, {"%arg0": x, "%arg1": y}) for x, y in pairs]


@dataclass
class Case:
    lines: list[str]
    pairs: list[Pair]


def random_case(rng: random.Random) -> Case:
    while True:
        function = Function(rng)
        pairs = list({(edge_or_random(rng, function.width), edge_or_random(rng, function.width))
                      for _ in range(2 * ARGUMENT_PAIRS)})
        results = run_model(function.lines, pairs)
        defined = [pair for pair, result in zip(pairs, results, strict=True) if result is not None]
        if defined:
            return Case(function.lines, defined[:ARGUMENT_PAIRS])


# Running


SIGNATURE = f"({CARRIER}, {CARRIER}) -> {CARRIER}"


def module_body(bodies: list[list[str]]) -> str:
    return "".join(f"func.func @f{k}(%arg0: {CARRIER}, %arg1: {CARRIER}) -> {CARRIER} {{\n"
                   + "\n".join(lines) + "\n}\n" for k, lines in enumerate(bodies))


def harness(cases: list[Case]) -> str:
    """A main that prints both halves of each result. No constant is in sight of a function."""
    pairs = [list(pair) for case in cases for pair in case.pairs]
    table = f"memref<{len(pairs)}x2x{CARRIER}>"
    calls, start = "", 0
    for k, case in enumerate(cases):
        start += len(case.pairs)
        calls += (f"%f{k} = func.constant @f{k} : {SIGNATURE}\n"
                  f"%n{k + 1} = arith.constant {start} : index\n"
                  f"call @run(%f{k}, %n{k}, %n{k + 1}) : ({SIGNATURE}, index, index) -> ()\n")
    return f"""
        memref.global constant @pairs : {table} = dense<{pairs}>
        func.func @run(%f: {SIGNATURE}, %start: index, %end: index) {{
          %pairs = memref.get_global @pairs : {table}
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c64 = arith.constant 64 : {CARRIER}
          scf.for %i = %start to %end step %c1 {{
            %x = memref.load %pairs[%i, %c0] : {table}
            %y = memref.load %pairs[%i, %c1] : {table}
            %result = func.call_indirect %f(%x, %y) : {SIGNATURE}
            %top = arith.shrui %result, %c64 : {CARRIER}
            %low = arith.trunci %result : {CARRIER} to i64
            %high = arith.trunci %top : {CARRIER} to i64
            vector.print %low : i64
            vector.print %high : i64
          }}
          return
        }}
        func.func @main() {{
          %n0 = arith.constant 0 : index
          {calls}
          return
        }}"""


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} exits with {done.returncode}:\n{done.stderr[:2000]}")
    return done


def run_with_mlir(module: str) -> list[int]:
    printed = run(RUNNER, run(LOWERING, module).stdout).stdout
    halves = [int(word) % 2**64 for word in printed.split()]
    return [low + (high << 64) for low, high in zip(halves[::2], halves[1::2], strict=True)]


def rewrite(pdlvm: str, rules: str, bodies: list[list[str]]) -> tuple[list[list[str]], list[int]]:
    """Gives the new bodies, and each rule's count, which is checked not to be 0."""
    done = run([pdlvm, "apply", "--generic", "--stats", "-p", rules], module_body(bodies))
    counts = re.findall(r"(?m)^ +(\d+)  (\S+)$", done.stderr)
    idle = [rule for count, rule in counts if count == "0"]
    if idle or not counts:
        sys.exit(f"these rules never fire: {', '.join(idle) or 'all'}")
    functions = re.findall(r"(?s)\^bb0\((%\w+): \w+, (%\w+): \w+\):\n(.*?)\n *}\)", done.stdout)
    return ([re.sub(rf"{y}\b", "%arg1", re.sub(rf"{x}\b", "%arg0", body)).split("\n")
             for x, y, body in functions], [int(count) for count, _ in counts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdlvm", default=str(ROOT / "build/pdlvm"))
    parser.add_argument("--rules", default=str(ROOT / "patterns/arith.pdll"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=2000)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    cases = [random_case(rng) for _ in range(options.functions)]
    before = [case.lines for case in cases]
    after, counts = rewrite(options.pdlvm, options.rules, before)

    def fail(k: int, pair: Pair, cause: str) -> None:
        sys.exit(f"for the arguments {pair}, {cause}. Before and after:\n"
                 + module_body([before[k], after[k]]))

    for k, (case, lines) in enumerate(zip(cases, after, strict=True)):
        for pair, result in zip(case.pairs, run_model(lines, case.pairs), strict=True):
            if result is None:
                fail(k, pair, "the rewritten function is undefined")
    with ThreadPoolExecutor() as pool:
        old, new = pool.map(run_with_mlir, [module_body(bodies) + harness(cases)
                                            for bodies in (before, after)])
    calls = [(k, pair, result) for k, case in enumerate(cases)
             for pair, result in zip(case.pairs, run_model(case.lines, case.pairs), strict=True)]
    for (k, pair, modelled), was, now in zip(calls, old, new, strict=True):
        if was != modelled:
            fail(k, pair, f"MLIR computes {was} from the input, but the model {modelled}")
        if was != now:
            fail(k, pair, f"the result was {was} and is now {now}")
    print(f"{len(calls)} calls of {len(cases)} functions agree after {sum(counts)} rewrites; "
          f"each of the {len(counts)} rules fired at least {min(counts)} times")


if __name__ == "__main__":
    main()

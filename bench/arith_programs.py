"""Print functions of random integer arithmetic, about --ops ops in all, for patterns/arith.pdll."""

import argparse
import random
from collections.abc import Iterator

from workload import FUNCTION_OPS, WINDOW, Skewed

BINARY = Skewed(["addi", "muli", "subi", "andi", "ori", "xori", "maxsi", "minui"])
BY_CONSTANT = Skewed(["shli", "shrui", "shrsi", "divui", "remui", "divsi"])
CONSTANTS = Skewed([1, 2, 0, 4, -1, 8, 3, 16, 7, 255, 10, 1000])
PREDICATES = ["eq", "ne", "slt", "ult", "sge"]
ARGUMENTS = [f"%a{k}" for k in range(8)]


class Function:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.values = list(ARGUMENTS)
        self.unused: dict[str, None] = {}

    def op(self, text: str) -> str:
        self.lines.append(f"%{len(self.lines)} = arith.{text}")
        return f"%{len(self.lines) - 1}"

    def constant(self, value: int) -> str:
        return self.op(f"constant {value} : i32")

    def operand(self) -> str:
        """Arguments keep coming in, or else most of a function would fold to constants."""
        value = self.rng.choice(ARGUMENTS if self.rng.random() < 0.2 else self.values[-WINDOW:])
        self.unused.pop(value, None)
        return value

    def expression(self) -> str:
        rng, x, roll = self.rng, self.operand(), self.rng.random()
        if roll < 0.45:
            return self.op(f"{BINARY.pick(rng)} {x}, {self.operand()} : i32")
        if roll < 0.70:
            return self.op(f"{BINARY.pick(rng)} {x}, {self.constant(CONSTANTS.pick(rng))} : i32")
        if roll < 0.85:
            return self.op(f"{BY_CONSTANT.pick(rng)} {x}, {self.constant(rng.randint(1, 8))} : i32")
        if roll < 0.95:
            test = self.op(f"cmpi {rng.choice(PREDICATES)}, {x}, {self.operand()} : i32")
            return self.op(f"select {test}, {self.operand()}, {self.operand()} : i32")
        return self.op(f"trunci {self.op(f'extsi {x} : i32 to i64')} : i64 to i32")

    def text(self, name: str, ops: int) -> str:
        """Returns each value that nothing else uses, so that no op starts out dead."""
        while not self.lines or len(self.lines) < ops - 2:
            self.values.append(self.expression())
            self.unused[self.values[-1]] = None
        arguments = ", ".join(f"{argument}: i32" for argument in ARGUMENTS)
        types = ", ".join(["i32"] * len(self.unused))
        body = "".join(f"  {line}\n" for line in self.lines)
        return (f"func.func @{name}({arguments}) -> ({types}) {{\n{body}"
                f"  return {', '.join(self.unused)} : {types}\n}}")


def functions(rng: random.Random, ops: int) -> Iterator[str]:
    for start in range(0, ops, FUNCTION_OPS):
        yield Function(rng).text(f"f{start // FUNCTION_OPS}", min(FUNCTION_OPS, ops - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for function in functions(random.Random(options.seed), options.ops):
        print(function)


if __name__ == "__main__":
    main()

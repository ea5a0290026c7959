"""Write seeded random GTIR programs whose intrinsics can be aligned, one a file.

The intrinsics have an order, and an argument holds only earlier ones, so no group needs itself.
No call is unused.
"""

import argparse
import json
import random
from pathlib import Path

INTRINSICS = ["fed_broadcast", "fed_mean", "fed_sum"]


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.names = 0
        self.arguments = [[] for _ in INTRINSICS]  # closed ones, to repeat

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def argument(self, rank, scope, depth):
        """Takes only those names that depend on no inner parameter and on no later intrinsic."""
        if self.arguments[rank] and self.rng.random() < 0.3:
            return self.rng.choice(self.arguments[rank]).replace("v", "vv")
        is_closed = self.rng.random() < 0.6
        usable = {name: level for name, level in scope.items()
                  if level is not None and level <= rank and (len(name) == 1 or not is_closed)}
        text = self.expression(usable, rank, depth)
        if is_closed:
            self.arguments[rank].append(text)
        return text

    def expression(self, scope, rank, depth):
        """`scope` has how many intrinsics each name may need; None for an inner parameter."""
        rng, roll = self.rng, self.rng.random()

        def part(names=scope):
            return self.expression(names, rank, depth - 1)

        if depth <= 0 or roll < 0.1:
            return rng.choice([*scope, "1", "2"])
        if roll < 0.35 and rank:
            chosen = rng.randrange(rank)
            return f"{INTRINSICS[chosen]}({self.argument(chosen, scope, depth - 1)})"
        if roll < 0.55:
            return f"({part()} {rng.choice('+×')} {part()})"
        if roll < 0.65:
            return f"{rng.choice('fg')}({part()}, {part()})"
        if roll < 0.8:
            name = self.fresh()
            return f"fed_map(λ({name}) → {part({**scope, name: None})}, {part()})"
        if roll < 0.9:
            name, level = self.fresh(), rng.randint(0, rank)
            usable = {n: k for n, k in scope.items() if k is not None and k <= level}
            value = self.expression(usable, level, depth - 1)
            return f"(λ({name}) → g({name}, {part({**scope, name: level})}))({value})"
        if roll < 0.95:
            name = self.fresh()
            return f"(λ({name}) → if {rng.choice('abc')} then {name} else 1)({part()})"
        return f"{{1, {part()}}}[1]"

    def program(self):
        scope = dict.fromkeys("abc", 0)
        parts = [self.expression(scope, len(INTRINSICS), 5) for _ in range(self.rng.randint(2, 6))]
        return f"# intrinsics: {json.dumps(INTRINSICS)}\nλ(a, b, c) → {{{', '.join(parts)}}}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(options.seed, options.seed + options.count):
        (options.folder / f"{seed}.gtir").write_text(Generator(seed).program(), encoding="utf-8")


if __name__ == "__main__":
    main()

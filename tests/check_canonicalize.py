"""Check that patterns/canonicalize.pdll keeps the meaning of seeded random functions.

Each function gets arguments on which it has no undefined behaviour, and mlir-runner-22 must print
the same values before and after the rules. Poison does not show in a run, so a model picks the
arguments, tells which values count, and finds any that the rules have made poison. The rules must
also settle on ops that form cycles.
"""

import argparse
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor

from canonicalize.model import TICKS, Op, notes_of, parse_functions
from canonicalize.programs import DECLARATIONS, Function, cycles
from check_arith import ROOT, RUNNER, edge_or_random, run, signed

ARGUMENT_PAIRS = 4
LEAST_FIRED = 0.85  # of the rules; tests/tables/canonicalize.cases fires them all
# --arith-expand would lose the sign of a zero in `maximumf`. The last pass sees only LLVM's ops,
# and is there to erase unreachable blocks.
LOWERING = ["mlir-opt-22", "--mlir-disable-threading", "--convert-scf-to-cf",
            "--convert-vector-to-llvm", "--convert-arith-to-llvm", "--convert-to-llvm",
            "--reconcile-unrealized-casts", "--canonicalize=region-simplify=normal"]

# A NaN is noted as 1, since its bits are left open.
HARNESS = f"""
memref.global @ticks : memref<i64> = dense<0>
func.func @note(%x: i64) {{
  vector.print %x : i64
  return
}}
func.func @note_float(%x: f64) {{
  %is_nan = arith.cmpf uno, %x, %x : f64
  %bits = arith.bitcast %x : f64 to i64
  %one = arith.constant 1 : i64
  %noted = arith.select %is_nan, %one, %bits : i64
  vector.print %noted : i64
  return
}}
func.func @tick() -> i1 {{
  %ticks = memref.get_global @ticks : memref<i64>
  %one = arith.constant 1 : i64
  %left = memref.atomic_rmw addi %one, %ticks[] : (i64, memref<i64>) -> i64
  %most = arith.constant {TICKS} : i64
  %goes_on = arith.cmpi slt, %left, %most : i64
  return %goes_on : i1
}}
func.func @run(%f: (i64, i64) -> (), %x: i64, %y: i64) {{
  %ticks = memref.get_global @ticks : memref<i64>
  %zero = arith.constant 0 : i64
  memref.store %zero, %ticks[] : memref<i64>
  func.call_indirect %f(%x, %y) : (i64, i64) -> ()
  return
}}
"""

Pair = tuple[int, int]
Calls = list[tuple[int, Pair, list[int | None]]]  # a function, its arguments and what it notes


def argument(rng: random.Random) -> int:
    return edge_or_random(rng, rng.choice([8, 32, 64])) if rng.random() < 0.7 else rng.randrange(5)


def defined_calls(rng: random.Random, functions: list[Op]) -> Calls:
    calls: Calls = []
    for k, function in enumerate(functions):
        for _ in range(ARGUMENT_PAIRS):
            pair = argument(rng), argument(rng)
            if (notes := notes_of(function, pair, is_strict=True)) is not None:
                calls.append((k, pair, notes))
    return calls


def run_with_mlir(module: str, calls: Calls) -> list[int]:
    """`module` is in generic syntax. Its declarations make way for the harness."""
    body = "\n".join(module.strip().splitlines()[1:-1])
    body = re.sub(r'.*sym_visibility = "private".*\n.*\n', "", body + "\n")
    body = body.replace("<{fastmath = #arith.fastmath<contract>}>", "")  # MLIR cannot lower it
    callers: dict[int, str] = {}
    for n, (k, (x, y), _) in enumerate(calls):
        callers[k] = callers.get(k, f"%f{k} = func.constant @f{k} : (i64, i64) -> ()\n") + (
            f"%x{n} = arith.constant {signed(x, 64)} : i64\n"
            f"%y{n} = arith.constant {signed(y, 64)} : i64\n"
            f"call @run(%f{k}, %x{n}, %y{n}) : ((i64, i64) -> (), i64, i64) -> ()\n")
    main = f"func.func @main() {{\n{''.join(callers.values())}return\n}}"
    lowered = run(LOWERING, body + HARNESS + main).stdout
    printed = run(RUNNER, lowered).stdout
    return [int(word) % 2**64 for word in printed.split()]


def agree(wanted: list[int | None], found: list[int] | list[int | None]) -> bool:
    return len(wanted) == len(found) and all(
        x is None or x == y for x, y in zip(wanted, found, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdlvm", default=str(ROOT / "build/pdlvm"))
    parser.add_argument("--rules", default=str(ROOT / "patterns/canonicalize.pdll"))
    parser.add_argument("--plugin", help="also apply the rules inside mlir-opt, for the model")
    parser.add_argument("--model-only", action="store_true", help="run no MLIR, which is quicker")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--functions", type=int, default=600)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    texts = [Function(rng, has_control=k % 3 == 0).text(f"f{k}") for k in range(options.functions)]
    module, apply = DECLARATIONS + "".join(texts), [options.pdlvm, "apply", "--generic"]
    rewrite = [*apply, "-p", options.rules]

    def fail(k: int, pair: Pair, cause: str) -> None:
        after = run([options.pdlvm, "apply", "-p", options.rules], DECLARATIONS + texts[k]).stdout
        sys.exit(f"for the arguments {pair}, {cause}. Before and after:\n{texts[k]}{after}")

    before, done = run(apply, module).stdout, run([*rewrite, "--stats"], module)
    outputs = [done.stdout]
    if options.plugin:
        outputs.append(run(["mlir-opt-22", "--mlir-print-op-generic",
                            f"--load-pass-plugin={options.plugin}",
                            f"--pass-pipeline=builtin.module(pdlvm{{patterns={options.rules}}})"],
                           module).stdout)
    calls = defined_calls(rng, parse_functions(before))
    for functions in map(parse_functions, outputs):
        for k, pair, notes in calls:
            now = notes_of(functions[k], pair, is_strict=False)
            if now is None or not agree(notes, now):
                fail(k, pair, f"the model noted {notes} and now notes {now}")
    with ThreadPoolExecutor() as pool:
        sides = {} if options.model_only else {"input": before, "output": done.stdout}
        for side, printed in zip(sides, pool.map(lambda text: run_with_mlir(text, calls),
                                                 sides.values()), strict=True):
            start = 0
            for k, pair, notes in calls:
                found, start = printed[start:start + len(notes)], start + len(notes)
                if not agree(notes, found):
                    fail(k, pair, f"the {side} notes {found} in MLIR, but should note {notes}")
    run(rewrite, "".join(cycles(rng) for _ in range(options.functions)))

    counts = {rule: int(count) for count, rule in re.findall(r"(?m)^ +(\d+)  (\S+)$", done.stderr)}
    idle = [rule for rule, count in counts.items() if not count]
    values = sum(x is not None for _, _, notes in calls for x in notes)
    print(f"{values} values from {len(calls)} calls of {len(texts)} functions agree after "
          f"{sum(counts.values())} rewrites by {len(counts) - len(idle)} of {len(counts)} rules")
    if not counts or len(idle) > (1 - LEAST_FIRED) * len(counts):
        sys.exit(f"too many rules never fire: {', '.join(idle)}")


if __name__ == "__main__":
    main()

"""Apply the random rules that the prover accepts, and run the IR before and after on all inputs.

Each rule is made of a few identities, whose conditions are buried in `or`, `not`, `if`, loops and
early returns. Some rules get a flaw on the way. The engine does the rewriting, and the model of
check_arith.py does the running, so neither shares anything with the prover.
"""

import argparse
import itertools
import random
import re
import subprocess
import tempfile
from pathlib import Path

from harness import PDLVM, finish, prove

# isort: split
from check_arith import BINARY, EXACT, OVERFLOWING, Undefined, binary

PRELUDE = """
Constraint Const(c: Attr) -> Value => op<arith.constant> {value = c};
Rewrite Constant(c: Attr) -> Value => op<arith.constant> {value = c};
"""
COMMUTATIVE = ["addi", "muli", "andi", "ori", "xori", "minsi", "maxui"]

# For a root op(x, y), the cases in which it equals x, y or a. A tuple stands for an op, and a
# number for a constant.
CASES = {
    "addi": [("x", 0, "x"), (0, "y", "y"), (("subi", "a", "y"), "y", "a")],
    "subi": [("x", 0, "x"), (("addi", "a", "y"), "y", "a"), ("x", ("subi", "x", "a"), "a")],
    "muli": [("x", 1, "x"), ("x", 0, "y"), (("divui exact", "a", "y"), "y", "a")],
    "andi": [("x", "x", "x"), ("x", -1, "x"), ("x", 0, "y"), ("x", ("ori", "x", "a"), "x")],
    "ori": [("x", "x", "y"), ("x", 0, "x"), ("x", -1, "y"), (("andi", "a", "y"), "y", "y")],
    "xori": [("x", 0, "x"), (("xori", "a", "y"), "y", "a"), ("x", ("xori", "a", "x"), "a")],
    "divui": [("x", 1, "x"), (0, "y", "x"), ("x", 0, "y"), (("muli nuw", "a", "y"), "y", "a")],
    "divsi": [("x", 1, "x"), (0, "y", "x"), (("muli nsw", "a", "y"), "y", "a")],
    "remui": [(0, "y", "x"), (("remui", "a", "y"), "y", "x")],
    "shrui": [("x", 0, "x"), (0, "y", "x"), (("shli nuw", "a", "y"), "y", "a")],
    "shli": [("x", 0, "x"), ("x", -1, "y"), (("shrsi exact", "a", "y"), "y", "a")],
    "minsi": [("x", "x", "x"), ("x", ("maxsi", "x", "a"), "x")],
    "maxui": [("x", 0, "x"), ("x", -1, "y"), (("minui", "y", "a"), "y", "y")],
}
TESTS_OF_CONSTANTS = {0: "is_zero", 1: "is_one", -1: "is_all_ones"}
NOISE = ["x == y", "x != y", "has_one_use(x)", "is_block_argument(y)", "x == op<arith.constant>",
         "y == op<arith.addi | arith.subi>", "y == Const(_: is_power_of_two)",
         "x == op<>(y, _: Value)", "constant_value(y) < 0", "bit_width(t) > 1",
         'has_attr(root, "isExact")',
         'has_flags(get_attr_or(root, "overflowFlags", attr<"#arith.overflow<none>">), "nsw")']


def block(statements):
    """PDLL takes a block only beside `not`, `and` or `or`."""
    return f"(is_integer(t) and {{ {statements} }})"


class RuleWriter:
    def __init__(self, rng, number):
        self.rng, self.name, self.count = rng, f"R{number}", 0
        self.op = rng.choice(sorted(CASES))
        self.flaw_rate = rng.choice([0, 0.03, 0.1])

    def is_flawed(self):
        return self.rng.random() < self.flaw_rate

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def noise(self):
        return self.rng.choice(NOISE)

    def constant_test(self, value, number):
        test, c = TESTS_OF_CONSTANTS[1 if self.is_flawed() else number], self.fresh()
        return self.rng.choice([
            f"{value} == Const(_: {test})", f"{test}(constant_value({value}))",
            block(f"{value} == Const({c}: Attr); not ({c} < {number} or {c} > {number});"),
            block(f"{value} == Const({c}: Attr); is_zero({c} - {number});")])

    def op_test(self, value, shape, a):
        name, _, flag = shape[0].partition(" ")
        operands = ", ".join(a if each == "a" else each for each in shape[1:])
        if self.is_flawed() or (name in COMMUTATIVE and self.rng.random() < 0.5):
            operands = f"commutative({operands})"
        flags = "{isExact}" if flag == "exact" else f'{{overflowFlags = "{flag}"}}' if flag else ""
        if self.is_flawed():
            flags = self.rng.choice(["", "{isExact? = _: Attr}", "{not isExact}"])
        return f"{value} == op<arith.{name}>({operands}) {flags}"

    def bury(self, test, depth):
        """Gives a condition that implies `test()`, unless it is flawed."""
        if self.is_flawed():
            return self.noise()
        if not depth:
            return test()
        one, other = self.bury(test, depth - 1), self.bury(test, self.rng.randrange(depth))
        noise, v = self.noise(), self.fresh()
        return self.rng.choice([
            one, f"({one} or {other})", f"({noise} and {one})", f"not (not ({one}))",
            f"not (not ({one}) or {noise})", f"not (not ({one}) and not ({other}))",
            block(f"if ({noise}) {{ {one}; }} else {{ {other}; }}"),
            block(f"if (not ({one})) {{ {other}; }}"),
            f"some ({v} in (x, y)) {{ {v} == y; {one}; }}",
            f"all ({v} in operands(root)) {{ {v} != x or {one}; }}",
            f"not some ({v} in (x, y)) {{ not ({one}); }}"])

    def case(self):
        """Gives a condition, and the value of the root where it holds."""
        *shapes, result = self.rng.choice(CASES[self.op])
        a = self.fresh()
        name, shape = next(each for each in zip("xy", shapes, strict=True) if each[0] != each[1])
        if result == "a":
            return self.op_test(name, shape, f"{a}: Value"), "x" if self.is_flawed() else a

        def test():
            if isinstance(shape, tuple):
                return self.op_test(name, shape, "_: Value")
            return self.constant_test(name, shape) if isinstance(shape, int) else "x == y"
        return self.bury(test, self.rng.randrange(3)), result

    def fallback(self):
        """Gives a rewrite that keeps the root's value."""
        may_swap = self.op in COMMUTATIVE or self.is_flawed()
        operands = "y, x" if may_swap else "x, y"
        flags = self.rng.choice(['{overflowFlags = "nuw"}'] if self.is_flawed()
                                else ["", "{...rest}"])
        return self.rng.choice([
            f"set_operands(root, {operands});",
            f"replace root with op<arith.{self.op}>({operands}) {flags};",
            f"replace root with foreach (v in (x, y)) with init(r = op<arith.{self.op}>(x, y).0) "
            f"{{ yield op<arith.{'xori' if self.is_flawed() else 'andi'}>(r, r).0; }};"])

    def erasing(self, conditions, result):
        guard = self.rng.choice(["has_one_use(inner);", self.noise() + ";"])
        erase = self.rng.choice(["erase inner;", "if (is_unused(inner)) { erase inner; }"])
        return (f"{conditions}; let inner = op<arith.{'| arith.'.join(CASES)} | arith.constant>; "
                f"{self.rng.choice('xy')} == inner.0; {guard} "
                f"rewrite root with {{ replace root with {result}; {erase} }};")

    def body(self):
        (one, first), (other, second) = self.case(), self.case()
        return self.rng.choice([
            f"{one}; replace root with {first};",
            f"let r: Value; {{ {one}; r == {first}; }} or {{ {other}; r == {second}; }}; "
            "replace root with r;",
            f"rewrite root with {{ if ({one}) {{ replace root with {first}; }} else if ({other}) "
            f"{{ replace root with {second}; }} else {{ {self.fallback()} }} }};",
            f"Constraint Pick() -> Value {{ if ({one}) {{ return {first}; }} {other}; "
            f"return {second}; }}; let r = Pick(); replace root with r;",
            f"{one}; foreach (v in (x, y, {first})) {{ {self.bury(lambda: f'v == {first}', 1)}; "
            "replace root with v; }",
            f"let twin = op<arith.{self.op}>(x, y) {{...same: Attr}}; "
            f"{self.bury(lambda: 'is_before(twin, root)', self.rng.randrange(2))}; "
            "replace root with twin;",
            self.erasing(one, first)])

    def rule(self):
        option = " with commutative" if self.rng.random() < 0.3 else ""
        return (f"Pattern {self.name}{option} {{ let root = op<arith.{self.op}>"
                f"(x: Value<t: Type>, y: Value) {{...rest: Attr}}; {self.body()} }}\n")


def random_function(rng, root, name):
    """It is near one of the root's cases."""
    type_, lines = f"i{rng.choice([1, 2, 2, 3])}", []

    def emit(text):
        lines.append(f"%v{len(lines)} = arith.{text} : {type_}")
        return f"%v{len(lines) - 1}"

    def emit_op(words, a, b):
        op, _, flag = words.partition(" ")
        if rng.random() < 0.4:
            flag = rng.choice(["", "nsw", "nuw"] if op in OVERFLOWING else ["", "exact"])
        flag = f"overflow<{flag}>" if flag and op in OVERFLOWING else flag if op in EXACT else ""
        return emit(f"{op} {b}, {a} {flag}" if rng.random() < 0.2 else f"{op} {a}, {b} {flag}")

    def build(shape):
        if rng.random() < 0.15:
            any_op = (rng.choice(sorted(CASES)), "x", "y")
            shape = rng.choice(["x", "y", rng.randint(-1, 2), any_op])
        if isinstance(shape, tuple):
            return emit_op(shape[0], build(shape[1]), build(shape[2]))
        if isinstance(shape, int):
            return emit(f"constant {shape % (1 << int(type_[1:]))}")
        return "%y" if shape == "y" else "%x" if shape == "x" or uses_x else "%y"

    *shapes, _ = rng.choice(CASES[root])
    uses_x = "y" in shapes
    operands = [build(shape) for shape in shapes]
    results = [emit_op(root, *operands)]
    if rng.random() < 0.3:
        results += [emit_op("xori", results[0], "%x"), emit_op(root, *operands)]
    results += rng.sample(operands, rng.randrange(2))
    types = ", ".join([type_] * len(results))
    return (f"func.func @{name}(%x: {type_}, %y: {type_}) -> ({types}) {{\n" + "\n".join(lines)
            + f"\nreturn {', '.join(results)} : {types}\n}}\n")


def run_function(text, arguments, width):
    """Poison is None. Gives None in place of the results for undefined behaviour."""
    values = dict(zip(["%arg0", "%arg1"], arguments, strict=True))
    for result, op, rest in re.findall(r"(%\S+) = arith\.(\w+) (.*)", text):
        if op == "constant":
            word = rest.split()[0]
            values[result] = int({"true": "1", "false": "0"}.get(word, word)) % (1 << width)
            continue
        assert op in BINARY
        a, b = (values[name] for name in re.findall(r"%[-\w]+", rest))
        divides = "div" in op or "rem" in op
        may_overflow = op.endswith("si") and b == (1 << width) - 1 and a in (None, 1 << width - 1)
        if divides and (not b or may_overflow):
            return None
        try:
            values[result] = None if None in (a, b) else (
                binary(op, rest.replace("exact", "isExact"), a, b, width) % (1 << width))
        except Undefined:
            values[result] = None
    return [values[name] for name in re.findall(r"%[-\w]+", text[text.index("return"):])]


def refines(before, after):
    width = int(re.search(r": i(\d)", before)[1])
    for arguments in itertools.product([None, *range(1 << width)], repeat=2):
        expected = run_function(before, arguments, width)
        actual = expected and run_function(after, arguments, width)
        if expected and not (actual and all(old in (None, new) for old, new
                                            in zip(expected, actual, strict=True))):
            return False
    return True


def rewritten_functions(rule, file):
    done = subprocess.run([PDLVM, "apply", "--single-walk", "-e", PRELUDE + rule, str(file)],
                          capture_output=True, text=True)
    return done.stdout.split("func.func")[1:], done.stderr


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rules", type=int, default=150)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    writers = [RuleWriter(rng, number) for number in range(options.rules)]
    rules = [writer.rule() for writer in writers]
    verdicts = [told["verdict"] for told in prove(PRELUDE + "".join(rules), "--types", "i1,i2,i3")]
    faults, checked = [], set()
    with tempfile.TemporaryDirectory() as folder:
        for op in CASES:
            Path(folder, op).write_text("".join(random_function(rng, op, f"f{number}")
                                                for number in range(200)))
        originals = {op: rewritten_functions("", Path(folder, op))[0] for op in CASES}
        for writer, rule, verdict in zip(writers, rules, verdicts, strict=True):
            if verdict != "proved":
                continue
            functions, errors = rewritten_functions(rule, Path(folder, writer.op))
            if not functions:
                faults.append(f"{rule}is proved, but fails:\n{errors}")
                continue
            changes = {pair for pair in zip(originals[writer.op], functions, strict=True)
                       if pair[0] != pair[1]} - checked
            checked |= changes
            faults += [f"{rule}is proved, but turns{before}into{after}"
                       for before, after in sorted(changes) if not refines(before, after)][:1]
    if min(verdicts.count("proved"), len(checked)) < len(rules) / 3 or "wrong" not in verdicts:
        faults.append("the rules are too one-sided to test the prover")
    finish(faults, f"{verdicts.count('proved')} of {len(rules)} random rules are proved and "
                   f"{verdicts.count('wrong')} wrong; {len(checked)} rewritten functions are run")


if __name__ == "__main__":
    main()

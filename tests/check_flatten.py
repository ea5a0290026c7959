"""Flatten seeded random programs of tuples, run them with MLIR, and compare with their meaning.

MLIR cannot run the originals, so each value comes with a Python function that computes it.
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LLVM = Path("/usr/lib/llvm-22")
LEAF = "i32"


def spell(shape):
    return shape if shape == LEAF else f"tuple<{', '.join(map(spell, shape))}>"


def tree_map(function, value):
    return (
        tuple(tree_map(function, each) for each in value)
        if isinstance(value, tuple)
        else function(value)
    )


def leaves(value):
    return (
        [leaf for each in value for leaf in leaves(each)] if isinstance(value, tuple) else [value]
    )


class Program:
    """A scope lists the names and shapes of values. A meaning takes a dictionary of those."""

    def __init__(self, rng):
        self.rng, self.count, self.functions = rng, 0, []

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def shape(self, depth=2):
        if not depth or self.rng.random() < 0.35:
            return LEAF
        return tuple(self.shape(depth - 1) for _ in range(self.rng.randint(0, 3)))

    def emit(self, lines, text):
        name = self.name()
        lines.append(f"%{name} = {text}")
        return name

    def get(self, lines, name, shape, index):
        return self.emit(
            lines,
            f'"tuple.get"(%{name}) <{{index = {index}}}> : '
            f"({spell(shape)}) -> {spell(shape[index])}",
        )

    def condition(self, lines, scope, depth):
        (a, left), (b, right) = (self.value(lines, scope, LEAF, depth - 1) for _ in range(2))
        return (
            self.emit(lines, f"arith.cmpi ult, %{a}, %{b} : i32"),
            lambda env: left(env) < right(env),
        )

    def body(self, scope, shape, depth, end):
        lines = []
        name, meaning = self.value(lines, scope, shape, depth - 1)
        return "\n".join([*lines, f"{end} %{name} : {spell(shape)}"]), meaning

    def value(self, lines, scope, shape, depth):
        known = [name for name, its in scope if its == shape]
        if known and self.rng.random() < (0.2 if depth > 0 else 0.9):
            name = self.rng.choice(known)
            return name, lambda env: env[name]
        forms = [
            self.build,
            self.select,
            self.pick,
            self.call,
            self.branch,
            self.loop,
            self.repeat,
            self.jump,
            self.mapped,
        ]
        return self.rng.choice(forms if depth > 0 else forms[:1])(lines, scope, shape, depth)

    def build(self, lines, scope, shape, depth):
        if shape == LEAF and depth <= 0:
            number = self.rng.randrange(20)
            return self.emit(lines, f"arith.constant {number} : i32"), lambda env: number
        parts = [
            self.value(lines, scope, each, depth - 1)
            for each in ((LEAF, LEAF) if shape == LEAF else shape)
        ]
        names = ", ".join(f"%{name}" for name, _ in parts)
        if shape == LEAF:
            return (
                self.emit(lines, f"arith.addi {names} : i32"),
                lambda env: sum(meaning(env) for _, meaning in parts) % 2**32,
            )
        return (
            self.emit(lines, f'"tuple.make"({names}) : ({spell(shape)[6:-1]}) -> {spell(shape)}'),
            lambda env: tuple(meaning(env) for _, meaning in parts),
        )

    def pick(self, lines, scope, shape, depth):
        index = self.rng.randrange(2)
        whole = (shape, self.shape(1))[:: 1 - 2 * index]
        name, meaning = self.value(lines, scope, whole, depth - 1)
        return self.get(lines, name, whole, index), lambda env: meaning(env)[index]

    def select(self, lines, scope, shape, depth):
        test, holds = self.condition(lines, scope, depth)
        (a, yes), (b, no) = (self.value(lines, scope, shape, depth - 1) for _ in range(2))
        kind = spell(shape)
        text = self.rng.choice(
            [
                f"arith.select %{test}, %{a}, %{b} : {kind}",
                f'"tuple.if"(%{test}, %{a}, %{b}) : (i1, {kind}, {kind}) -> {kind}',
            ]
        )
        return self.emit(lines, text), lambda env: (yes if holds(env) else no)(env)

    def function(self, taken, shape, depth):
        callee, parameter = self.name(), self.name()
        text, meaning = self.body([(parameter, taken)], shape, depth, "return")
        self.functions.append(
            f"func.func private @{callee}(%{parameter}: {spell(taken)}) -> "
            f"{spell(shape)} {{\n{text}\n}}"
        )
        return callee, lambda argument: meaning({parameter: argument})

    def call(self, lines, scope, shape, depth):
        taken = self.shape()
        argument, given = self.value(lines, scope, taken, depth - 1)
        callee, function = self.function(taken, shape, depth)
        signature = f"({spell(taken)}) -> {spell(shape)}"
        target = (
            f"func.call @{callee}"
            if self.rng.random() < 0.7
            else f"func.call_indirect %{self.emit(lines, f'func.constant @{callee} : {signature}')}"
        )
        return (
            self.emit(lines, f"{target}(%{argument}) : {signature}"),
            lambda env: function(given(env)),
        )

    def mapped(self, lines, scope, shape, depth):
        argument, given = self.value(lines, scope, shape, depth - 1)
        if shape == LEAF:
            return argument, given
        callee, function = self.function(LEAF, LEAF, depth - 1)
        return (
            self.emit(
                lines,
                f'"tuple.tree_map"(%{argument}) <{{callee = @{callee}}}> : '
                f"({spell(shape)}) -> {spell(shape)}",
            ),
            lambda env: tree_map(function, given(env)),
        )

    def branch(self, lines, scope, shape, depth):
        test, holds = self.condition(lines, scope, depth)
        (a, yes), (b, no) = (self.body(scope, shape, depth, "scf.yield") for _ in range(2))
        return (
            self.emit(lines, f"scf.if %{test} -> {spell(shape)} {{\n{a}\n}} else {{\n{b}\n}}"),
            lambda env: (yes if holds(env) else no)(env),
        )

    def twice(self, lines, scope, shape, depth, end):
        """Gives the parts of a loop that goes round twice."""
        first, initial = self.value(lines, scope, shape, depth - 1)
        carried = self.name()
        text, step = self.body([*scope, (carried, shape)], shape, depth, end)
        return (
            first,
            carried,
            text,
            lambda env: step({**env, carried: step({**env, carried: initial(env)})}),
        )

    def loop(self, lines, scope, shape, depth):
        first, carried, text, meaning = self.twice(lines, scope, shape, depth, "scf.yield")
        one, three = (self.emit(lines, f"arith.constant {n} : index") for n in (1, 3))
        return self.emit(
            lines,
            f"scf.for %{self.name()} = %{one} to %{three} step %{one} iter_args("
            f"%{carried} = %{first}) -> {spell(shape)} {{\n{text}\n}}",
        ), meaning

    def repeat(self, lines, scope, shape, depth):
        first, carried, text, meaning = self.twice(lines, scope, shape, depth, "END")
        yes, no = (self.emit(lines, f"arith.constant {word}") for word in ("true", "false"))
        kind, n = spell(shape), self.name()
        text = text.replace("END", f"scf.yield %{n}next, %{no},").removesuffix(kind)
        lines.append(
            f"%{n}:2 = scf.while (%{n}goes = %{yes}, %{n}more = %{yes}, %{n}t = %{first}) : "
            f"(i1, i1, {kind}) -> (i1, {kind}) {{\n"
            f"scf.condition(%{n}goes) %{n}more, %{n}t : i1, {kind}\n}} do {{\n"
            f"^bb0(%{n}next: i1, %{carried}: {kind}):\n{text}i1, i1, {kind}\n}}"
        )
        return f"{n}#1", meaning

    def jump(self, lines, scope, shape, depth):
        test, holds = self.condition(lines, scope, depth)
        other = self.shape()
        (a, yes), (b, given) = (
            self.value(lines, scope, each, depth - 1) for each in (shape, other)
        )
        passed, result, kind = self.name(), self.name(), spell(shape)
        text, no = self.body([*scope, (passed, other)], shape, depth, "cf.br ^end(")
        return (
            self.emit(
                lines,
                f"scf.execute_region -> {kind} {{\ncf.cond_br %{test}, "
                f"^end(%{a} : {kind}), ^no(%{b} : {spell(other)})\n"
                f"^end(%{result}: {kind}):\nscf.yield %{result} : {kind}\n"
                f"^no(%{passed}: {spell(other)}):\n{text})\n}}",
            ),
            lambda env: yes(env) if holds(env) else no({**env, passed: given(env)}),
        )

    def show(self, lines, name, shape):
        if shape == LEAF:
            lines.append(f"vector.print %{name} : i32")
            return
        for index, part in enumerate(shape):
            self.show(lines, self.get(lines, name, shape, index), part)

    def text(self, count):
        lines, expected = [], []
        for _ in range(count):
            shape, body = self.shape(), []
            name, meaning = self.value(body, [], shape, 3)
            self.show(body, name, shape)
            expected += leaves(meaning({}))
            self.functions.append(
                f"func.func @{name.replace('#', '_')}_case() {{\n" + "\n".join(body) + "\nreturn\n}"
            )
            lines.append(f"call @{name.replace('#', '_')}_case() : () -> ()")
        main = "\n".join(["func.func @main() {", *lines, "return", "}"])
        return "\n".join([*self.functions, main]), expected


def run(*command, stdin):
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stderr[:2000]}")
    return done.stdout


def printed_by(text):
    lowered = run(
        LLVM / "bin/mlir-opt",
        "--convert-scf-to-cf",
        "--convert-vector-to-llvm",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
        stdin=text,
    )
    libraries = ",".join(map(str, LLVM.glob("lib/libmlir_c_runner_utils.so*")))
    output = run(
        LLVM / "bin/mlir-runner",
        "--entry-point-result=void",
        f"--shared-libs={libraries}",
        stdin=lowered,
    )
    return [int(word) % 2**32 for word in output.split()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plugin", help="also run the rules inside mlir-opt, with this")
    options = parser.parse_args()
    text, expected = Program(random.Random(options.seed)).text(options.count)
    apply = [ROOT / "build/pdlvm", "apply", "-p", "unroll_tuple_maps", "-p", "flatten_tuples"]
    ways = {"flattened": apply, "cleaned up": [*apply, "--clean-up", "--jobs", "2"]}
    if options.plugin:
        ways["inside MLIR"] = [
            LLVM / "bin/mlir-opt",
            "--allow-unregistered-dialect",
            f"--load-pass-plugin={options.plugin}",
            "--pass-pipeline=builtin.module("
            "pdlvm{patterns=unroll_tuple_maps,flatten_tuples clean-up=all})",
        ]
    for way, command in ways.items():
        result = run(*command, stdin=text)
        if "tuple" in result or printed_by(result) != expected:
            sys.exit(f"{way}: a tuple is left, or the numbers differ")
        print(f"{way}: {options.count} programs print the {len(expected)} numbers that they should")


if __name__ == "__main__":
    main()

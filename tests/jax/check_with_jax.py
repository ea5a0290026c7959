#!/usr/bin/env python3
"""Rewrites what JAX prints with the StableHLO libraries, compiles it with XLA for the CPU, and
compares the numbers bit for bit. `./dev jax` installs JAX and runs this."""

import argparse
import pathlib
import re
import subprocess

import jax
import models
import numpy as np
import random_programs
from jax.extend import backend

SOURCE = pathlib.Path(__file__).resolve().parents[2]
SIMPLIFY, RECOGNIZE = "stablehlo_simplify", "stablehlo_recognize"


class Rewriter:
    def __init__(self, command):
        self.command = command
        self.fired = set()

    def __call__(self, text, libraries, *options):
        rules = [word for library in libraries for word in ("-p", library)]
        done = subprocess.run(
            [self.command, "apply", "--stats", *rules, *options],
            input=text,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.fired |= set(re.findall(r"^ *[1-9]\d* +(\w+)", done.stderr, re.MULTILINE))
        return done.stdout

    def in_turn(self, text, libraries, *options):
        for library in libraries:
            text = self(text, [library], *options)
        return text


def run(text, arguments):
    options = backend.get_compile_options(num_replicas=1, num_partitions=1)
    program = backend.get_backend().compile_and_load(text, jax.devices()[:1], options)
    return [np.asarray(each) for each in program.execute([jax.device_put(x) for x in arguments])]


def bits(array):
    """All NaNs count as one."""
    is_nan = array != array
    return is_nan.tobytes(), array[~is_nan].tobytes()


def assert_same(name, expected, found):
    for i, (old, new) in enumerate(zip(expected, found, strict=True)):
        is_same = (old.shape, old.dtype, bits(old)) == (new.shape, new.dtype, bits(new))
        assert is_same, f"{name}: result {i} was\n{old}\nand is now\n{new}"


def composites(text):
    return tuple(sorted(re.findall(r'stablehlo.composite "pdlvm\.(\w+)"', text)))


def count_ops(text):
    return len(re.findall(r"^ *%\S+ = ", text, re.MULTILINE))


def lower(function, arguments):
    return jax.jit(function, keep_unused=True).lower(*arguments)


def check_model(rewrite, model):
    lowered = lower(model.function, model.arguments)
    arguments = jax.tree.leaves(model.arguments)
    text = lowered.as_text()
    expected = run(text, arguments)

    simplified = rewrite(text, [SIMPLIFY])
    assert count_ops(simplified) < count_ops(text), model.name
    assert rewrite(simplified, [SIMPLIFY]) == simplified, model.name
    with_locations = lowered.as_text(debug_info=True)
    located = rewrite.in_turn(with_locations, [RECOGNIZE, SIMPLIFY], "--locations")
    assert "models.py" in located, model.name
    recognized = rewrite(simplified, [RECOGNIZE])
    for each in [located, recognized]:
        assert composites(each) == model.composites, (model.name, composites(each))
        assert composites(rewrite(each, [RECOGNIZE])) == model.composites, model.name
        assert_same(model.name, expected, run(each, arguments))
    print(f"{model.name}: {count_ops(text)} ops, and {count_ops(simplified)} once simplified")


def check_spellings(rewrite):
    """Each is recognised by itself, whatever the order of the libraries and of the ops. XLA gets
    all of them as one program."""
    cases = list(models.spellings())
    arguments = cases[0].arguments
    texts = "\n// -----\n".join(lower(each.function, arguments).as_text() for each in cases)
    for libraries, options in [
        ([RECOGNIZE], []),
        ([RECOGNIZE], ["--top-down"]),
        ([SIMPLIFY, RECOGNIZE], []),
    ]:
        for apply in [rewrite, rewrite.in_turn][: len(libraries)]:
            pieces = apply(texts, libraries, "--split-input-file", *options).split("// -----")
            wrong = [
                case.name
                for case, piece in zip(cases, pieces, strict=True)
                if composites(piece) != case.composites
            ]
            assert not wrong, (libraries, options, wrong)

    hits = [each.function for each in cases if each.composites]
    text = lower(lambda *given: [function(*given) for function in hits], arguments).as_text()
    rewritten = rewrite.in_turn(text, [SIMPLIFY, RECOGNIZE])
    assert len(composites(rewritten)) == len(hits)
    assert_same("spellings", run(text, arguments), run(rewritten, arguments))
    print(f"{len(hits)} spellings are recognised, and {len(cases) - len(hits)} near misses are not")


def check_random_programs(rewrite, seeds):
    before = after = 0
    for seed in seeds:
        program = random_programs.Program(seed, chains=90)
        text = program.text()
        simplified = rewrite(text, [SIMPLIFY], *["--top-down"][: seed % 2])
        expected = run(text, program.arguments)
        assert_same(f"seed {seed}", expected, run(simplified, program.arguments))
        before, after = before + count_ops(text), after + count_ops(simplified)
    print(f"{len(seeds)} random programs: {before} ops, and {after} once simplified")


def check_page(command):
    """Runs the manual's example."""
    page = (SOURCE / "docs/libraries/jax.md").read_text()
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example.replace('"pdlvm"', repr(command)), {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdlvm", default=str(SOURCE / "build/pdlvm"))
    parser.add_argument("--seeds", type=int, default=4, help="how many random programs to try")
    options = parser.parse_args()
    jax.config.update("jax_platforms", "cpu")
    rewrite = Rewriter(options.pdlvm)

    check_page(options.pdlvm)
    for model in models.models():
        check_model(rewrite, model)
    check_spellings(rewrite)
    with jax.enable_x64():
        check_random_programs(rewrite, range(options.seeds))

    rules = "".join(path.read_text() for path in SOURCE.glob("patterns/stablehlo/*.pdll"))
    idle = set(re.findall(r"^Pattern (\w+)", rules, re.MULTILINE)) - rewrite.fired
    assert not idle, f"these rules never fired: {sorted(idle)}"
    print("Every rule fired, and no result changed.")


if __name__ == "__main__":
    main()

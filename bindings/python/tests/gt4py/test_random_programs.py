"""On random programs, what the rules make computes the same as what GT4Py's passes make."""

import importlib
import os
import random

import pytest
import random_programs
from harness import PIPELINES, REFERENCE, assert_agree, interpret


@pytest.mark.parametrize("seed", range(int(os.environ.get("PDLVM_SEEDS", 4))))
def test_a_random_program(seed, tmp_path, monkeypatch):
    # GT4Py reads the source of a program from its file.
    (tmp_path / f"mixture_{seed}.py").write_text(random_programs.source(seed))
    monkeypatch.syspath_prepend(tmp_path)
    program, chance = importlib.import_module(f"mixture_{seed}").mixture, random.Random(seed)
    given = {"n": chance.randrange(4), "p": chance.randrange(2), "q": chance.randrange(2), "top": 4}
    static = [name for name in given if seed % 2 and chance.random() < 0.7]
    expected = interpret(program, REFERENCE, static, **given)
    for pipeline in PIPELINES.values():
        assert_agree(interpret(program, pipeline, static, **given), expected)

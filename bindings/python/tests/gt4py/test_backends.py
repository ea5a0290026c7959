"""Compiles programs with the ready backends, and runs them."""

import dataclasses
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gt4py.next as gtx
import pdlvm.gt4py
import pytest
from gt4py.next.iterator import transforms
from harness import TABLES, K, assert_agree, compile_and_run, lower
from programs import FEATURES, all_but_one

MANUAL = Path(__file__).parents[4] / "docs/guides/gt4py.md"


@pytest.mark.parametrize(
    "backend, feature",
    [
        ("run_gtfn", "reductions"),
        ("run_gtfn", "scans"),
        ("run_dace_cpu", "boundaries"),
        ("run_dace_cpu_noopt", "scans"),
    ],
)
def test_a_compiled_program(backend, feature):
    given = {"n": 1, "p": False, "top": 4}
    found = compile_and_run(FEATURES[feature], getattr(pdlvm.gt4py, backend), **given)
    assert_agree(found, compile_and_run(FEATURES[feature], None, **given))


def test_the_example_of_the_manual(tmp_path):
    code, output = re.search(
        r"```python\n(.*?)```\s*```text\n(.*?)```", MANUAL.read_text(), re.S
    ).groups()
    (tmp_path / "example.py").write_text(code)
    command = [sys.executable, "-W", "error:GT4Py's own passes", tmp_path / "example.py"]
    assert subprocess.check_output(command, text=True) == output


@pytest.mark.parametrize("name", ["run_gtfn", "run_dace_cpu"])
def test_the_version_of_the_rules_is_in_the_cache_key(name):
    cached = getattr(pdlvm.gt4py, name).executor.translation
    assert cached.step.rules_version == pdlvm.gt4py.rules_version()
    other = dataclasses.replace(cached.step, rules_version="other")
    assert cached.step_fingerprinter(other) != cached.step_fingerprinter(cached.step)
    assert pickle.loads(pickle.dumps(cached.step)) == cached.step


def test_the_settings_of_a_backend_are_kept_and_it_stays_as_it_was():
    from gt4py.next.program_processors.runners.dace import make_dace_backend

    stock = make_dace_backend(gpu=False, optimization_args={"blocking_size": 7})
    ours = pdlvm.gt4py.accelerate(stock)
    assert ours.executor.translation.step.auto_optimize_args["blocking_size"] == 7
    assert not hasattr(stock.executor.translation.step, "rules_version")
    assert pdlvm.gt4py.accelerate(ours).executor.translation.step == ours.executor.translation.step


def test_dace_runs_the_stock_passes_only_for_an_option_that_needs_them(monkeypatch):
    def stock_passes(*arguments, **options):
        raise LookupError

    monkeypatch.setattr(transforms, "apply_fieldview_transforms", stock_passes)
    step, source = pdlvm.gt4py.run_dace_cpu_noopt.executor.translation.step, lower(all_but_one)
    assert "out" in step.generate_sdfg(source, TABLES, K).arrays
    options = {"auto_optimize": True, "auto_optimize_args": {"fuse_scan_inputs": True}}
    with pytest.warns(pdlvm.gt4py.FallbackWarning, match="fuse_scan"), pytest.raises(LookupError):
        dataclasses.replace(step, **options).generate_sdfg(source, TABLES, K)


@pytest.mark.parametrize("given", [None, "gtfn", gtx.itir_python])
def test_what_is_no_such_backend_is_refused(given):
    with pytest.raises(TypeError, match="gtfn or DaCe"):
        pdlvm.gt4py.accelerate(given)

"""What the package holds, as seen from outside the checkout."""

import ast
import importlib.metadata
import re
import subprocess
import sysconfig
from pathlib import Path

import pdlvm
import pytest
from samples import TIMES_EIGHT, run_python

PACKAGE = Path(pdlvm.__file__).parent
PATTERNS = Path(__file__).parents[3] / "patterns"


def files_in(folder):
    return {file.relative_to(folder) for file in folder.rglob("*")}


def test_it_has_every_rule_library():
    assert files_in(pdlvm.get_patterns_dir()) == files_in(PATTERNS)
    assert "canonicalize" in pdlvm.libraries()


def test_it_needs_no_other_package(tmp_path):
    script = "import pdlvm, sys; print(pdlvm.Rules('arith').apply(sys.stdin.read()), end='')"
    (tmp_path / "pdlvm").symlink_to(PACKAGE)
    done = run_python("-ES", "-B", "-c", script, input=TIMES_EIGHT, cwd=tmp_path)
    assert "arith.shli" in done.stdout, done.stderr


def test_the_command_is_installed(tmp_path):
    if not list(importlib.metadata.distributions(name="pdlvm")):
        pytest.skip("the package is run from a build folder")

    def run(*arguments):
        command = [Path(sysconfig.get_path("scripts"), "pdlvm"), *arguments]
        return subprocess.run(
            command, input=TIMES_EIGHT, capture_output=True, text=True, cwd=tmp_path
        )

    assert run("--version").stdout.split() == ["pdlvm", importlib.metadata.version("pdlvm")]
    assert "arith.shli" in run("apply", "-p", "arith", "-").stdout
    assert [run("check", "missing").returncode, run("--no-such-option").returncode] == [1, 2]


def test_it_is_typed_and_the_stub_fits_the_extension():
    assert (PACKAGE / "py.typed").exists()
    stub = ast.parse((PACKAGE / "_core.pyi").read_text())
    declared = {each.name: each for each in stub.body if isinstance(each, ast.FunctionDef)}
    defined = {name for name in vars(pdlvm._core) if re.fullmatch("[a-z][a-z_]*", name)}
    assert set(declared) == defined
    for name in defined - {"create_context"}:
        with pytest.raises(TypeError, match=f"expected {len(declared[name].args.posonlyargs)} arg"):
            getattr(pdlvm._core, name)()

"""C code that works with the package: plugins, and borrowers of capsules."""

import ctypes
import os
import subprocess
from pathlib import Path

import pdlvm
import pytest
from samples import OLD, run_python

SUMS = Path(__file__).parents[3] / "docs/examples/sums.c"
BALANCE = """Pattern Balance {
  let root = op<arith.addi>;
  let terms = chain_terms(root.0);
  replace root with balanced_sum(terms);
}"""
CHAIN = """func.func @sum(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %ab = arith.addi %a, %b : i32
  %abc = arith.addi %ab, %c : i32
  %abcd = arith.addi %abc, %d : i32
  return %abcd : i32
}"""
BALANCED = "arith.addi %arg2, %arg3"

pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    file = tmp_path_factory.mktemp("plugin") / "sums.so"
    compiler = os.environ.get("CC", "cc").split()
    flags = ["-shared", "-fPIC", f"-I{pdlvm.get_include()}"]
    subprocess.run([*compiler, *flags, SUMS, "-o", file], check=True)
    return file


def test_a_plugin_serves_the_package_and_the_command(plugin, tmp_path):
    rules = pdlvm.Rules(BALANCE, plugins=plugin)
    assert BALANCED in rules.apply(CHAIN)
    assert BALANCED in str(rules.apply(pdlvm.Module(CHAIN)))
    file = tmp_path / "balance.pdll"
    file.write_text(BALANCE)
    done = run_python("-m", "pdlvm", "apply", "--plugin", plugin, "-p", file, "-", input=CHAIN)
    assert done.stdout == rules.apply(CHAIN)


def test_what_is_no_plugin_is_an_error(tmp_path):
    with pytest.raises(pdlvm.Error, match="cannot load the plugin.*missing.so"):
        pdlvm.Rules(plugins=tmp_path / "missing.so")
    with pytest.raises(pdlvm.Error, match="does not define pdlvm_plugin_init"):
        pdlvm.Rules(plugins=pdlvm.get_library_dir() / "libpdlvm.so")


def test_a_function_registers_natives_through_a_capsule(plugin):
    def register(capsule):
        context = ctypes.c_void_p(pointer_of(capsule, b"pdlvm_context"))
        assert ctypes.PyDLL(plugin).pdlvm_plugin_init(context) == 0

    ctypes.CDLL(pdlvm.get_library_dir() / "libpdlvm.so", ctypes.RTLD_GLOBAL)
    assert BALANCED in str(pdlvm.Rules(BALANCE, plugins=register).apply(pdlvm.Module(CHAIN)))


def test_lent_ir_reports_its_errors_and_expires():
    def verify(capsule):
        kept.append(capsule)
        return library.pdlvm_ir_verify(ctypes.c_void_p(pointer_of(capsule, b"pdlvm_ir")))

    library = ctypes.PyDLL(pdlvm.get_library_dir() / "libpdlvm.so")
    kept, module = [], pdlvm.Module(OLD)
    assert module.lend(verify) == 0
    with pytest.raises(ValueError, match="incorrect name"):
        pointer_of(kept[0], b"pdlvm_ir")
    pdlvm.Builder(module.body).create("arith.addi")
    with pytest.raises(pdlvm.Error, match="arith.addi"):
        module.lend(verify)

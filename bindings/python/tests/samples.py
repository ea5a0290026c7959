"""Rules and IR that several files of tests use."""

import subprocess
import sys

NEGATE = """\
Pattern DoubleNegation {
  let inner = op<arith.negf>(x: Value);
  replace op<arith.negf>(inner) with x;
}
"""

NEGATED_TWICE = """\
func.func @f(%a: f32) -> f32 {
  %0 = arith.negf %a : f32
  %1 = arith.negf %0 : f32
  return %1 : f32
}
"""

NOT_NEGATED = """\
module {
  func.func @f(%arg0: f32) -> f32 {
    return %arg0 : f32
  }
}
"""

TIMES_EIGHT = """\
func.func @f(%a: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %0 = arith.muli %a, %c8 : i32
  return %0 : i32
}
"""

BRANCHES = """\
func.func @f(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^join(%a : i32)
^left:
  %0 = scf.if %c -> (i32) {
    %1 = arith.addi %a, %a : i32
    scf.yield %1 : i32
  } else {
    scf.yield %a : i32
  }
  cf.br ^join(%0 : i32)
^join(%r: i32):
  return %r : i32
}
"""

# These turn `t.old` into `t.new`, with the help of a native called `hook`.
OLD = '%0 = "t.source"() : () -> i32\n"t.old"(%0) {n = 7 : i32} : (i32) -> ()\n'
ASKS_HOOK = "Pattern Ask { let root = op<t.old>; hook(root); replace root with op<t.new>; }"
RUNS_HOOK = """
Pattern Run { let root = op<t.old>; rewrite root with { op<t.new>; hook(root); erase root; }; }
"""

# Only a budget or a signal ends these, and with ENDLESS no budget does.
FLIP = """
Pattern => replace op<t.old>(x: Value) with op<t.new>(x);
Pattern => replace op<t.new>(x: Value) with op<t.old>(x);
"""
ENDLESS = {"max_rewrites": 2**62, "max_edits": 2**62, "max_steps": 2**62}


def names(ir):
    """The names of the ops within a module or an op."""
    return [op.name for op in ir.walk()][1:]


def only(ir, name):
    (op,) = ir.walk(name)
    return op


def run_python(*arguments, **options):
    """The time limit only turns a hang into a failure."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)

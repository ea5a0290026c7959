#!/usr/bin/env python3
"""Check the mlir-opt plugin: its options, and that it gives what the command gives.

Every case of tests/tables with PDLL rules and an output is run both ways, if MLIR accepts its input
and its output. The locations must agree too.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[3]
MLIR_OPT = ["/usr/lib/llvm-22/bin/mlir-opt", "--allow-unregistered-dialect"]
EXACT = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
RULE_SECTIONS = ["rules", "pdll", "rules-file", "matcher", "rewriter"]
LEAST_CASES = 60


def run(*command, stdin="", cwd=ROOT, env=None):
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120,
                          cwd=cwd, env=env, check=False)


class Plugin:
    def __init__(self, path, preload):
        self.path = path.resolve()
        self.env = os.environ | ({"LD_PRELOAD": preload} if preload else {})

    def run(self, pipeline, *flags, stdin="", cwd=ROOT):
        return run(*MLIR_OPT, f"--load-pass-plugin={self.path}",
                   f"--pass-pipeline=builtin.module({pipeline})", *flags, stdin=stdin, cwd=cwd,
                   env=self.env)


def table_cases():
    for table in sorted((ROOT / "tests/tables").glob("*.cases")):
        inherited = {}
        for case in table.read_text().split("\n=== ")[1:]:
            title, *parts = case.split("\n--- ")
            own = dict([*re.split(r"[ \n]", part, maxsplit=1), ""][:2] for part in parts)
            if any(name in own for name in RULE_SECTIONS):
                inherited = {"input": inherited.get("input", "")}
            inherited |= {name: own[name] for name in [*RULE_SECTIONS, "input"] if name in own}
            if "pdll" in inherited and "output" in own and "more-rules" not in own:
                yield f"{table.name}: {title}", inherited | own


def compare_case(plugin, title, case):
    """Gives None if the case does not apply, and else what differs."""
    driver = case.get("driver", "").strip()
    with TemporaryDirectory() as folder:
        rules = Path(folder) / "rules.pdll"
        rules.write_text(case["pdll"])
        located = run(*MLIR_OPT, *EXACT, stdin=case["input"])
        command = run(ROOT / "build/pdlvm", "apply", "-p", rules, "--generic", "--locations",
                      *([f"--{driver}"] if driver else []), stdin=located.stdout)
        expected = run(*MLIR_OPT, *EXACT, stdin=command.stdout)
        if located.returncode or command.returncode or expected.returncode:
            return None
        found = plugin.run(f"pdlvm{{patterns={rules} driver={driver or 'greedy'}}}", *EXACT,
                           stdin=located.stdout)
    if found.returncode == 0 and found.stdout == expected.stdout:
        return ""
    return f"{title}\n{found.stderr}\n{found.stdout}\nwanted:\n{expected.stdout}"


FUNCTIONS = "".join(f"""func.func @f{i}(%x: i32) -> i32 {{
  %c = arith.constant 8 : i32
  %0 = arith.muli %x, %c : i32
  "t.a"(%0) : (i32) -> ()
  return %0 : i32
}}
""" for i in range(20))
FILES = {
    "a.pdll": "Pattern A => replace op<t.a>(x: Value) with op<t.b>(x);",
    "b.pdll": "Pattern B => replace op<t.b>(x: Value) with op<t.c>(x);",
    "deep/c.pdll": '#include "arith.pdll"',
    "declared.pdll": "Constraint Fine(v: Value); Pattern => erase op<t.a>(_: Fine);",
    "prelude.pdll": "Constraint Fine(v: Value) { not has_one_use(v); }",
    "native.pdll": "Rewrite type_creator(root: Op) -> Type;\n"
                   "Pattern { let r = op<t.a>;\n"
                   "  rewrite r with { op<t.c> -> (type_creator(r)); erase r; }; }",
    "bad.pdll": "Pattern {\n  nothing; }",
    "fails.pdll": "Pattern Bad => erase op<arith.muli>;",
    "loads.pdll": "Pattern => replace op<t.a>(x: Value)\n"
                  "  with op<t.c>(op<spirv.Undef> -> (type_of(x)));",
    "td.pdll": '#include "mlir/Dialect/Async/IR/AsyncOps.td"\n'
               'Pattern { let r = op<t.a>; replace r with '
               "op<t.c>(op<async.runtime.num_worker_threads>.result); }",
    "defines.pdll": "Parameter n = 1; Parameter names;\n"
                    "Pattern => replace op<t.a> with op<t.c> {n = n, names = names};",
    "phases.pdll": 'Phase one { #include "b.pdll" } '
                   'Phase two with single_walk { #include "a.pdll" }\n'
                   "Phase three { Illegal(Op<t.b>); }",
    "widens.pdll": 'Phase widen { Conversion(t: Type) { t == type<"i32">; return type<"i64">; } }',
    "folds.pdll": "Pattern => replace op<t.a>(x: Value) with op<t.c>(op<arith.subi>(x, x));",
}
# The pipeline, further flags, whether it succeeds, and what it must print.
OPTION_CASES = [
    ("pdlvm{patterns=a.pdll,b}", [], True, '"t.c"'),
    ("pdlvm{patterns=a,b driver=single-walk}", [], True, '"t.b"'),
    ("func.func(pdlvm{patterns=arith})", [], True, "arith.shli"),
    ("pdlvm{patterns=c include-dir=deep driver=top-down}", [], True, "arith.shli"),
    ("pdlvm{patterns=declared prelude=prelude}", [], True, "%c8_i32 : i32\n    return"),
    ("pdlvm{patterns=a trace}", [], True, "rewrite 1: 'A' (a.pdll:1:1) on 't.a' (<stdin>:"),
    ("pdlvm{patterns=loads}", [], True, "spirv.Undef : i32"),
    ("pdlvm{patterns=td}", [], True, "async.runtime.num_worker_threads"),
    ("pdlvm{patterns=folds fold}", [], True, '"t.c"(%c0_i32)'),
    (f"pdlvm{{patterns=native plugin={ROOT}/build/test_natives.so}}", [], True,
     '"t.c"() : () -> f32'),
    ("func.func(pdlvm{patterns=a})", ["--mlir-pass-statistics"], True, "20 rewrites"),
    ("pdlvm{patterns=a,b max-rewrites=1}", [], False, "within the limit of 1 rewrite"),
    ('pdlvm{patterns=defines define=n=2,names=["x","y"]}', [], True,
     '{n = 2 : i64, names = ["x", "y"]}'),
    ("pdlvm{patterns=defines}", [], False, "'names' has no value"),
    ("pdlvm{patterns=defines define=name=[]}", [], False, "did you mean 'names'?"),
    ("pdlvm{patterns=phases}", [], False, ":3: error: 't.b' is left after phase 'three'"),
    ("pdlvm{patterns=widens}", [], True, "func.func @f19(%arg0: i64) -> i64"),
    ("func.func(pdlvm{patterns=widens})", [], True, "func.func @f19(%arg0: i32) -> i32"),
    ("pdlvm{clean-up=everything}", [], False, "clean-up takes all, or a list of cse"),
    ("pdlvm", [], False, "the pass needs rules"),
    ("pdlvm{patterns=absent}", [], False, "'absent': no such file or rule library"),
    ("pdlvm{patterns=a plugin=absent.so}", [], False, "cannot load the plugin 'absent.so'"),
    ("pdlvm{patterns=bad}", [], False, "bad.pdll:2:3: error: unknown name 'nothing'"),
    ("pdlvm{patterns=fails}", [], False, ":8: error: rule 'Bad' failed on 'arith.muli'"),
    ("pdlvm{patterns=fails}", [], False, "fails.pdll:1:1: note: the rule is here"),
]

SYMBOLS = """module attributes {t.target = "x"} {
  module @inner {
    func.func private @hidden() { return }
    func.func @shown() { func.call @declared() : () -> () return }
    func.func private @declared()
  }
  "t.launch"() {callee = @inner::@shown} : () -> ()
}"""
UNUSED = "Pattern { let f = op<func.func> %s; length(symbol_users(f)) == 0; erase f; }"
TENSORS = """func.func @f(%a: tensor<4x4xf32>, %v: vector<2x4xf32>) -> (tensor<4x4xf32>, f32) {
  %0 = "t.a"(%a, %v) : (tensor<4x4xf32>, vector<2x4xf32>) -> tensor<4x4xf32>
  %1 = "t.b"(%v) : (vector<2x4xf32>) -> f32
  return %0, %1 : tensor<4x4xf32>, f32
}"""
BUFFERS = """func.func @f(%m: memref<4xf32>, %i: i32) -> (f32, f32) {
  %0 = amdgpu.raw_buffer_load %m[%i] sgprOffset %i : memref<4xf32>, i32 -> f32
  %1 = "t.b"(%m, %i) : (memref<4xf32>, i32) -> f32
  return %0, %1 : f32, f32
}"""
EXTRACT = """Pattern => replace op<t.b>(v: Value)
  with op<t.c>(op<vector.extract>(v) {static_position = attr<"array<i64: 1>">});"""
# What runs the pass, its rules, the input, whether it succeeds, and what it must print. That is
# with large constants elided, which must not change what the rules see.
IR_CASES = [
    ("builtin.module", UNUSED % "", SYMBOLS, False, "run them on the 'builtin.module' around it"),
    ("builtin.module", UNUSED % '{sym_visibility = "private"}', SYMBOLS, True,
     "module @inner {\n    func.func @shown"),
    ("builtin.module(func.func", "Pattern { let call = op<func.call> {callee = name: Attr};\n"
     "  not lookup_symbol(call, name); erase call; }", SYMBOLS, False,
     "while matching 'func.call': a search for symbols"),
    ("builtin.module(func.func", "Pattern { let call = op<func.call>;\n"
     '  let inner = enclosing(call, "builtin.module");\n'
     '  replace call with op<t.c> {a = get_attr(inner, "sym_name"),\n'
     '                             b = get_attr(parent(inner), "t.target")}; }', SYMBOLS, True,
     '{a = "inner", b = "x"}'),
    ("func.func", "Pattern => replace op<t.b>(m: Value, i: Value)\n"
     "  with op<amdgpu.raw_buffer_load>(m, i, ());", BUFFERS, True,
     "amdgpu.raw_buffer_load %arg0[%arg1] :"),
    ("func.func",
     "Pattern { let r = op<amdgpu.raw_buffer_load>(m: Value, i: ValueRange, o: Value)\n"
     "  {...rest: Attr}; replace r with op<amdgpu.raw_buffer_load>(m, i, ()) {...rest}; }",
     BUFFERS, True, "%arg0[%arg1] :"),
    ("func.func", "Pattern => replace op<t.b>(m: Value, i: Value)\n"
     "  with op<amdgpu.raw_buffer_load>(m, i, ());\n"
     "Pattern => replace op<amdgpu.raw_buffer_load>(_: Value, _: Value) {boundsCheck = b: Attr}\n"
     "  with op<t.c> {b = b};", BUFFERS, True, "{b = true}"),
    ("func.func", "Pattern => replace op<t.a>(a: Value, _: Value) with op<linalg.exp>(a, a);",
     TENSORS, True, "linalg.exp ins(%arg0 : tensor<4x4xf32>) outs(%arg0"),
    ("func.func", '#include "mlir/Dialect/Vector/IR/VectorOps.td"\n' + EXTRACT, TENSORS, True,
     "vector.extract %arg1[1] : vector<4xf32>"),
    ("func.func", '#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.td"\n'
     "Pattern => erase op<t.none>;", """func.func @f(%a: tensor<4xf32>) {
       %0 = linalg.transpose ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) permutation = [0]
       return }""", True, "{\n    return"),
    ("func.func", "Pattern => replace op<t.c>(op<linalg.abs>, op<linalg.abs>) with op<t.d>;",
     """func.func @f(%a: tensor<f32>) {
       %0 = linalg.abs ins(%a : tensor<f32>) outs(%a : tensor<f32>) -> tensor<f32>
       "t.c"(%0, %0) : (tensor<f32>, tensor<f32>) -> ()
       return }""", True, '"t.d"'),
    ("func.func", "Pattern => replace op<t.c> {a = a: Attr, b = b: Attr}\n"
     "  with op<t.d> {a = item(a, 0), b = item(b, 0)};", """func.func @f() {
       "t.c"() {a = dense<["a", "b", "c"]> : tensor<3x!t.s>,
                b = dense<["d", "e", "f"]> : tensor<3x!t.s>} : () -> ()
       return }""", True, '{a = "a"'),
    ("func.func", "Pattern { let c = op<shape.const_size>; let r = op<t.c>(c);\n"
     "  rewrite r with { set_operands(c, op<t.x> -> (type<\"i1\">)); move_before(c, r); }; }",
     'func.func @f() { %0 = shape.const_size 1 "t.c"(%0) : (!shape.size) -> () return }', False,
     "'shape.const_size' takes no operands"),
    ("func.func", "Pattern { let r = op<t.a>; replace r with op<t.b> {at = location_of(r)}; }",
     """func.func @f() { "t.a"() : () -> () loc(fused<distinct[0]<>>["a"])
                         "t.a"() : () -> () loc(fused<distinct[1]<>>["a"]) return }""", True,
     "distinct[1]"),
    # Each inference brings MLIR's IR up to date. If that were quadratic, this would time out.
    ("func.func", "Pattern { let r = op<t.a>; rewrite r with { erase r;\n"
     '  foreach (i in sequence(0, 60000)) {\n'
     '    set_attr(op<shape.const_witness> {passing = true}, "n", i); } }; }',
     'func.func @f() { "t.a"() : () -> () return }', True, "{\n    return"),
]


def fault_of(done, title, succeeds, wanted):
    printed = done.stdout + done.stderr
    is_right = done.returncode == (0 if succeeds else 1) and wanted in printed
    return "" if is_right else f"{title}: wanted {wanted!r} in\n{printed[:2000]}"


def check_ir_case(plugin, case):
    anchor, rules, text, succeeds, wanted = case
    with TemporaryDirectory() as folder:
        (Path(folder) / "rules.pdll").write_text(rules)
        pipeline = f"{anchor}(pdlvm{{patterns=rules}})" + ")" * anchor.count("(")
        done = plugin.run(pipeline, "--mlir-elide-elementsattrs-if-larger=2", stdin=text,
                          cwd=folder)
    return fault_of(done, rules, succeeds, wanted)


def check_options(plugin):
    with TemporaryDirectory() as folder:
        for name, text in FILES.items():
            (Path(folder) / name).parent.mkdir(exist_ok=True)
            (Path(folder) / name).write_text(text)
        for pipeline, flags, succeeds, wanted in OPTION_CASES:
            done = plugin.run(pipeline, *flags, stdin=FUNCTIONS, cwd=folder)
            yield fault_of(done, pipeline, succeeds, wanted)


def check_libraries(plugin):
    """Whole passes give what they give in the command."""
    program = "λ(s, d, e) → {sum(map(λ(v) → v × cast(s), d)), sum(e), sum(e)}"
    as_mlir = run(ROOT / "build/pdlvm", "apply", "--from=gtir", "--to=mlir", stdin=program).stdout
    tuples = (ROOT / "patterns/examples/flatten_tuples.mlir").read_text()
    names = 'intrinsics=["cast","sum"]'
    for options, flags, text in [
            (f"patterns=align_intrinsics define={names}",
             ["-p", "align_intrinsics", "--define", names], as_mlir),
            ("patterns=unroll_tuple_maps,flatten_tuples,canonicalize",
             ["-p", "unroll_tuple_maps", "-p", "flatten_tuples", "-p", "canonicalize"], tuples),
            ("clean-up=all", ["--clean-up"], FUNCTIONS.replace("return %0", """
               %d = arith.constant 8 : i32  %1 = arith.muli %d, %x : i32  return %1"""))]:
        command = run(ROOT / "build/pdlvm", "apply", *flags, stdin=text)
        before, wanted = (run(*MLIR_OPT, stdin=each).stdout for each in (text, command.stdout))
        assert "" != wanted != before, options
        yield fault_of(plugin.run(f"pdlvm{{{options}}}", stdin=text), options, True, wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/pdlvm-mlir.so")
    parser.add_argument("--preload", help="a sanitizer's library, for a plugin that needs it")
    options = parser.parse_args()
    plugin = Plugin(options.plugin, options.preload)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda each: compare_case(plugin, *each), table_cases()))
        on_ir = list(pool.map(lambda each: check_ir_case(plugin, each), IR_CASES))
    compared = [each for each in outcomes if each is not None]
    faults = [each for each in [*compared, *on_ir, *check_options(plugin), *check_libraries(plugin)]
              if each]
    print(*faults, f"{len(compared)} of {len(outcomes)} cases apply, with {len(OPTION_CASES)} of "
          f"options and {len(IR_CASES)} of live dialects; {len(faults)} failed", sep="\n")
    return 1 if faults or len(compared) < LEAST_CASES else 0


if __name__ == "__main__":
    sys.exit(main())

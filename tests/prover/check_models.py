"""Check that the prover's formula for each built-in gives what the built-in itself gives.

Each case becomes a rule that matches two constants, holds them to given values, and tests what the
built-in makes of them. The solver then decides whether that rule can match at all.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from harness import PDLVM, ROOT, attribute, edge_values, finish, is_float, prove, run

CASES_EACH = 30
TYPES = ["i1", "i3", "i8", "i8", "i64", "i65", "index", "f16", "f32", "f32", "f64"]
DIALECT = "version 2; op t.pair { operand a; operand b; result r : i1; traits pure; means $r = 0; }"
UNINTERPRETED_ON_FLOATS = ["rem", "log2"]


def modelled_functions():
    """The solver is told nothing of an elementary function, and some are no built-ins."""
    table = (ROOT / "src/dialects/meaning.c").read_text()
    rows = re.findall(r'\{"(\w+)", "([nt]+)", DO_(\w+)', table)
    return [(name, parameters, operation.startswith("IS_") or operation == "COMPARE")
            for name, parameters, operation in rows
            if operation not in ("ELEMENTARY", "WIDEN") and not re.match("cast_(to|up|down)", name)]


def random_case(rng, name, parameters, is_test):
    """Gives two attributes, and the call on them, which names them `a` and `b`."""
    types = [each for each in TYPES if not (is_float(each) and name in UNINTERPRETED_ON_FLOATS)]
    first = rng.choice([each for each in types if not (is_float(each) and name == "number_attr")])
    literal = "f64" if is_float(first) and rng.random() < 0.7 else "i64"
    pair = [first, literal if parameters == "nn" and rng.random() < 0.3 else first]
    rng.shuffle(pair)
    values = [rng.choice(edge_values(each)) for each in pair]
    if is_test and is_float(first) and literal == "i64":
        values = [bits % 1000 if each == "i64" else bits
                  for bits, each in zip(values, pair, strict=True)]
    target = f'type<"{rng.choice(TYPES)}">'
    arguments = {"n": "a", "nn": "a, b", "nt": f"a, {target}", "tn": f"{target}, a"}[parameters]
    call = f'compare("{name}", {arguments})' if is_test and "multiple" not in name else None
    return [attribute(bits, each) for bits, each in zip(values, pair, strict=True)], (
        call or f"{name}({arguments})")


def answers_of_engine(cases, folder):
    """Gives each case's result, which is `unit` for a test, or None if it has no answer."""
    rules = folder / "engine.pdll"
    rules.write_text("".join(
        f"Pattern {{ let root = op<t.q{i}> {{a = a: Attr, b = b: Attr}}; "
        + (f"{call}; replace root with op<t.a{i}> {{r}}; }}\n" if call.startswith("is_")
           else f"let r = {call}; replace root with op<t.a{i}> {{r = r}}; }}\n")
        for i, (_, call) in enumerate(cases)))
    ir = "".join(f'"t.q{i}"() {{a = {a}, b = {b}}} : () -> ()\n'
                 for i, ((a, b), _) in enumerate(cases))
    printed = run([PDLVM, "apply", "-p", str(rules)], ir).stdout
    found = dict(re.findall(r'"t\.a(\d+)"\(\) \{r(?: = )?(.*)\} :', printed))
    return [found[str(i)] or "unit" if str(i) in found else None for i in range(len(cases))]


def rule_for(case, answer):
    (a, b), call = case
    test = call if call.startswith("is_") else f"let r = {call}"
    test += "" if answer in (None, "unit") else f'; r == attr<"{answer}">'
    types = [each.split(" : ")[1] for each in (a, b)]
    return (f'Pattern {{ let root = op<t.pair>(Const(a: Attr, type<"{types[0]}">), '
            f'Const(b: Attr, type<"{types[1]}">)); a == attr<"{a}">; b == attr<"{b}">; '
            f"{test}; rewrite root with {{}}; }}\n")


def main():
    rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    cases = [random_case(rng, *function) for function in modelled_functions()
             for _ in range(CASES_EACH)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        answers = answers_of_engine(cases, folder)
        (folder / "t.dialect").write_text(DIALECT)
        rules = [rule_for(*each) for each in zip(cases, answers, strict=True)]
        verdicts = prove("Constraint Const(c: Attr, t: Type) -> Value "
                         "=> op<arith.constant> {value = c} -> (t);\n" + "".join(rules),
                         "--dialect", str(folder / "t.dialect"), "--types", "i1")
    reasons = [told["reason"] or "it matches" for told in verdicts]
    faults = [f"{case}: the engine gives {answer}, but the prover says: {reason}"
              for case, answer, reason in zip(cases, answers, reasons, strict=True)
              if not (reason == "it matches" if answer else "matches at none" in reason)]
    finish(faults, f"{len(cases)} calls of built-ins, {answers.count(None)} of them with no answer")


if __name__ == "__main__":
    main()

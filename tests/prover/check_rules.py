"""Prove the shipped arithmetic rules, refute mutants of them, and replay the counterexamples.

A mutant is a shipped rule with one word changed. Unless it is listed as harmless, the prover must
find it wrong, and mlir-runner-22 must print the values that the counterexample claims.
"""

import math
import re
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, Program, finish, is_float, prove, real_of

PATTERNS = ROOT / "patterns"

# Each is a word, and what takes its place.
CHANGES = [
    ("arith.addi", "arith.subi"), ("arith.subi", "arith.addi"), ("arith.muli", "arith.addi"),
    ("arith.andi", "arith.ori"), ("arith.xori", "arith.andi"), ("arith.divsi", "arith.divui"),
    ("arith.shrsi", "arith.shrui"), ("arith.shrui", "arith.shrsi"), ("arith.shli", "arith.shrui"),
    ("arith.minui", "arith.minsi"), ("arith.maxsi", "arith.maxui"), ("arith.extui", "arith.extsi"),
    ("arith.remui", "arith.remsi"), ("arith.addf", "arith.subf"), ("arith.subf", "arith.addf"),
    ("is_zero", "is_one"), ("is_one", "is_all_ones"), ("is_all_ones", "is_one"),
    ("with x;", "with op<arith.addi>(x, x);"), ("cast_unsigned", "cast"), ("c - 1", "c"),
    ("a + b", "a - b"), ("b - a", "a - b"), ("a - b", "b - a"), ('"nsw"', '"nuw"'),
    ('"nuw"', '"nsw"'), ('"nsz"', '"nnan"'), ('"nnan"', '"nsz"'), ('"eq"', '"sle"'),
    ("c > 0.0", "c < 0.0"), ("PositivePower))", "is_power_of_two))"), (" {isExact}\n", "\n"),
]

# The mutants that are still right or never match, by rule and new word. In i1, one is all ones.
HARMLESS = {
    ("AddZero", "arith.subi"), ("SubOrShiftZero", "arith.addi"), ("NoBound", "arith.maxui"),
    ("OnlyBound", "arith.maxui"), ("MulSIExtendedOne", "is_all_ones"), ("MulFOne", "is_all_ones"),
    ("NotComparison", "is_one"), ("CompareChoice", "is_one"), ("CompareChoice", "is_all_ones"),
    ("SelectTrue", "is_all_ones"), ("SelectTrueFalse", "is_all_ones"),
    ("SelectItself", "is_all_ones"), ("SelectFalseTrue", "is_all_ones"),
}


def arithmetic_files():
    """Those of `arith`, and those of `canonicalize` that come before its rules for branches."""
    included = re.findall(r'#include "(.*)"', (PATTERNS / "canonicalize.pdll").read_text())
    return ["arith.pdll", *included[:included.index("canonicalize/branches.pdll")]]


def rules_in(file):
    text = (PATTERNS / file).read_text()
    return re.finditer(r"(?m)^Pattern (\w+).*\n(?:[ }].*\n)*", text)


def check_shipped_rules(faults):
    """Gives the names of those that are proved."""
    names = {rule[1] for file in arithmetic_files() for rule in rules_in(file)}
    both = f'#include "{PATTERNS}/arith.pdll"\n#include "{PATTERNS}/canonicalize.pdll"\n'
    verdicts = {told["rule"]: told for told in prove(both, "--timeout", "5")}
    proved = {name for name in names if verdicts[name]["verdict"] == "proved"}
    for name in sorted(names - proved):
        print(f"{name}: {verdicts[name]['verdict']}: {verdicts[name]['reason']}")
    faults += [f"{name} is wrong" for name, told in verdicts.items() if told["verdict"] == "wrong"]
    if len(proved) < 0.9 * len(names):
        faults.append("fewer than nine in ten rules are proved")
    if not {"i1", "i8", "i32", "i64"} <= set(verdicts["MulToShift"]["types"]):
        faults.append("a width is missing from the proof of MulToShift")
    print(f"{len(proved)} of {len(names)} arithmetic rules are proved")
    return proved


def all_mutants(proved):
    for file in arithmetic_files():
        for rule in rules_in(file):
            for old, new in CHANGES if rule[1] in proved else []:
                at = rule.string.find(old, *rule.span())
                if at >= 0 and not (new.startswith("arith.") and new in rule[0]):
                    text = rule.string[:at] + new + rule.string[at + len(old):]
                    yield file, rule[1], new, text


def refute(mutants, faults):
    """Gives the counterexamples."""
    found = []
    with tempfile.TemporaryDirectory() as name:
        copy = Path(shutil.copytree(PATTERNS, Path(name) / "patterns"))
        for file, rule, new, text in mutants:
            (copy / file).write_text(text)
            told, = prove(copy / file, "--rule", rule, "--timeout", "5")
            shutil.copy(PATTERNS / file, copy / file)
            if (told["verdict"] == "wrong") == ((rule, new) in HARMLESS):
                faults.append(f"{(rule, new)}: {told['verdict']}: {told['reason']}")
            found += [told["counterexample"]] if told["counterexample"] else []
    return found


def add_replay(program, function, text, arguments, claims):
    """Gives the places of each result and of the claim about it, with their type."""
    signature = re.match(r"func.func @(\w+)\((.*)\) -> \(?(.*?)\)? \{", text)
    results = signature[3].split(", ")
    # A mutant may give flags to an op that has none, and those would outlast the lowering.
    text = re.sub(r"\{\w+ = #arith\.\w+<.*?>\}", "", text)
    program.functions.append(text.replace(f"@{signature[1]}(", f"@{function}("))
    values = program.call(function, [program.constant(each) for each in arguments],
                          re.findall(r": (\w+)", signature[2]), results)
    return [(program.show(value, type_), program.show(program.constant(claim), type_), type_)
            for value, claim, type_ in zip(values, claims, results, strict=True)
            if claim != "poison"]


def replay(examples, faults):
    """A run cannot show poison, nor undefined behaviour. Gives how many showed a difference."""
    program, claims = Program(), []
    runnable = [each for each in examples if each["expected"] and "poison" not in each["arguments"]]
    for number, example in enumerate(runnable):
        claims.append([add_replay(program, f"{side}{number}", example[side], example["arguments"],
                                  example[key]) if example[key] else []
                       for side, key in (("before", "expected"), ("after", "actual"))])
    printed = program.run()

    def seen(place, type_):
        is_nan = is_float(type_) and math.isnan(real_of(printed[place], type_))
        return "nan" if is_nan else printed[place]

    shown = 0
    for example, sides in zip(runnable, claims, strict=True):
        ran, claimed = ([[seen(each[k], each[2]) for each in side] for side in sides]
                        for k in (0, 1))
        is_visible = example["actual"] and "poison" not in example["actual"] + example["expected"]
        if ran != claimed or (is_visible and ran[0] == ran[1]):
            faults.append(f"MLIR prints {ran} for {example}")
        shown += bool(is_visible)
    return shown


def main():
    faults = []
    mutants = list(all_mutants(check_shipped_rules(faults)))
    examples = refute(mutants, faults)
    shown = replay(examples, faults)
    if shown < 0.7 * len(mutants):
        faults.append("too few counterexamples show a difference under MLIR")
    finish(faults, f"{len(examples)} of {len(mutants)} mutants are refuted, and MLIR shows the "
                   f"difference for {shown}")


if __name__ == "__main__":
    main()

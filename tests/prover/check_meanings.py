"""Check the shipped meanings of ops against what MLIR compiles the ops to.

mlir-runner-22 computes an op on given numbers. A rule that replaces the resulting constant with the
op on those numbers must then be proved. Poison does not show in a run, so a model in Python says
where it arises, and there the rule must be wrong.
"""

import math
import random
import sys
from dataclasses import dataclass

from harness import Program, attribute, bits_of, edge_values, finish, prove, real_of, width_of

from check_arith import BINARY, EXACT, OVERFLOWING, Undefined, binary, signed  # isort: skip

CASES_EACH = 16
INTEGERS = ["i1", "i3", "i8", "i32", "i64", "i65"]
FLOATS = ["f32", "f64"]
FLOAT_BINARY = ["addf", "subf", "mulf", "divf", "remf",
                "minimumf", "maximumf", "minnumf", "maxnumf"]


@dataclass
class Case:
    name: str
    types: list
    results: list
    attributes: dict
    values: list = None
    known: int = None  # for what the runner does not compute faithfully

    def is_defined(self):
        flags = " ".join([*self.attributes, *self.attributes.values()])
        name, value, width = self.name.split(".")[1], self.values[0], width_of(self.results[0])
        if name in BINARY:
            try:
                return binary(name, flags, *self.values, width) is not None
            except Undefined:
                return False
        if name == "trunci":
            fits = signed(value, width_of(self.types[0])) == signed(value % 2**width, width)
            return (fits or "nsw" not in flags) and (value < 2**width or "nuw" not in flags)
        if name.startswith("fpto"):
            real, low = real_of(value, self.types[0]), -(2**width // 2) * (name == "fptosi")
            return math.isfinite(real) and low <= math.trunc(real) < low + 2**width
        reals = [real_of(bits, self.types[0]) for bits in self.values] if "fast" in flags else []
        return not ("nnan" in flags and any(map(math.isnan, reals))
                    or "ninf" in flags and any(map(math.isinf, reals)))


def kinds_of_case(rng):
    """Each op once, at types and with attributes that differ from call to call."""
    i, f = rng.choice(INTEGERS), rng.choice(FLOATS)
    narrow, wide = sorted(rng.sample(INTEGERS, 2), key=width_of)
    overflow = {"overflowFlags": f"#arith.overflow<{rng.choice(['none', 'nsw', 'nuw'])}>"}
    fast = {"fastmath": f"#arith.fastmath<{rng.choice(['none', 'nnan', 'ninf'])}>"}
    exact = rng.choice([{}, {"isExact": "unit"}])
    for name in BINARY:
        yield name, [i, i], [i], overflow if name in OVERFLOWING else exact if name in EXACT else {}
    yield "addui_extended", [i, i], [i, "i1"], {}
    for name in ("mulsi_extended", "mului_extended"):
        yield name, [i, i], [i, i], {}
    for predicate in rng.sample(range(10), 5):
        yield "cmpi", [i, i], ["i1"], {"predicate": f"{predicate} : i64"}
    for predicate in rng.sample(range(16), 8):
        yield "cmpf", [f, f], ["i1"], {"predicate": f"{predicate} : i64", **fast}
    yield "select", ["i1", i, i], [i], {}
    for name in FLOAT_BINARY:
        yield name, [f, f], [f], fast if name.startswith("m") and name != "mulf" else {}
    yield "negf", [f], [f], fast
    yield "trunci", [wide], [narrow], overflow
    for name in ("extsi", "extui"):
        yield name, [narrow], [wide], {}
    for name in ("index_cast", "index_castui"):
        yield name, *rng.sample([[i], ["index"]], 2), {}
    for sign in "su":
        yield f"{sign}itofp", [narrow], [f], {}
        yield f"fpto{sign}i", [f], [narrow], {}
    yield "extf", ["f32"], ["f64"], fast
    yield "truncf", ["f64"], ["f32"], {}
    yield "bitcast", *rng.sample([[f], [f"i{width_of(f)}"]], 2), {}


def is_left_out(case):
    """`minnumf` may give either zero, and a signalling NaN is not told from a quiet one. MLIR 22
    expands `floordivsi` wrongly past 64 bits, where the -1 that it adds has only 64 ones."""
    if "numf" not in case.name:
        return case.name == "arith.floordivsi" and width_of(case.types[0]) > 64
    reals = [real_of(bits, case.types[0]) for bits in case.values]
    return reals == [0, 0] or all(map(math.isnan, reals))


def random_cases(rng):
    for _ in range(CASES_EACH):
        for name, types, results, attributes in kinds_of_case(rng):
            case = Case(f"arith.{name}", types, results, attributes,
                        [rng.choice(edge_values(each)) for each in types])
            if not is_left_out(case):
                yield case


def rounding_cases():
    """Halfway between 1 and the next f32, in the order of the modes."""
    for sign, ups in ((1, [0, 0, 1, 0, 1]), (-1, [0, 1, 0, 0, 1])):
        for mode, up in enumerate(ups):
            yield Case("arith.truncf", ["f64"], ["f32"], {"roundingmode": f"{mode} : i32"},
                       [bits_of(sign * (1 + 2**-24), "f64")], bits_of(sign, "f32") + up)


def observe(cases):
    """Gives the bits of each case's results, which are zeros if it is not defined."""
    program, places = Program(), []
    for number, case in enumerate(cases):
        places.append([])
        if case.known is not None or not case.is_defined():
            continue
        names = [f"%a{i}" for i in range(len(case.types))]
        results = ", ".join(case.results)
        # MLIR 22 cannot lower `extf` with these flags, and they change no result that is defined.
        properties = ", ".join(f"{name} = {value}" for name, value in case.attributes.items()
                               if name != "fastmath")
        parameters = ", ".join(map(": ".join, zip(names, case.types, strict=True)))
        program.functions.append(
            f"func.func @f{number}({parameters})"
            f' -> ({results}) {{\n%r:{len(case.results)} = "{case.name}"({", ".join(names)}) '
            f"{{{properties}}} : ({', '.join(case.types)}) -> ({results})\n"
            f"return {', '.join(f'%r#{i}' for i in range(len(case.results)))} : {results}\n}}")
        arguments = [program.constant(attribute(*each))
                     for each in zip(case.values, case.types, strict=True)]
        values = program.call(f"f{number}", arguments, case.types, case.results)
        places[-1] = [program.show(*each) for each in zip(values, case.results, strict=True)]
    printed = program.run()
    return [[printed[place] for place in found] or [case.known or 0]
            for case, found in zip(cases, places, strict=True)]


def rule_for(case, index, bits):
    operands = ", ".join(f'op<arith.constant> {{value = attr<"{attribute(*each)}">}}'
                         for each in zip(case.values, case.types, strict=True))
    attributes = ", ".join(f'{name} = attr<"{value}">' for name, value in case.attributes.items())
    types = ", ".join(f'type<"{each}">' for each in case.results)
    type_ = case.results[index]
    return (f'Pattern => replace op<arith.constant> {{value = attr<"{attribute(bits, type_)}">}} '
            f'-> (type<"{type_}">) with results(op<{case.name}>({operands}) '
            f"{'{' + attributes + '}' if attributes else ''} -> ({types}))[{index}];\n")


def main():
    rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    cases = [*random_cases(rng), *rounding_cases()]
    rules = [(case, rule_for(case, index, bits))
             for case, results in zip(cases, observe(cases), strict=True)
             for index, bits in enumerate(results)]
    verdicts = prove("".join(rule for _, rule in rules), "--types", "i1")
    faults = [f"{rule}  {told['verdict']}: {told['reason']}"
              for (case, rule), told in zip(rules, verdicts, strict=True)
              if (told["verdict"] != "proved" if case.is_defined()
                  else not any(word in (told["reason"] or "") for word in ("poison", "undefined")))]
    undefined = sum(not case.is_defined() for case in cases)
    finish(faults, f"{len(cases)} ops on given numbers, {undefined} of them poison or undefined")


if __name__ == "__main__":
    main()

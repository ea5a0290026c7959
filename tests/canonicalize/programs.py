"""Random functions of arith, cf and scf, in shapes that the rules may or may not match.

A function takes two i64, and shows what it computes by calling @note and @note_float. Its loops end
because @tick gives true only a few times.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

from canonicalize.model import bits_of, is_float, rounded, width_of
from check_arith import EXACT, OVERFLOWING, edge_or_random, signed

DECLARATIONS = """func.func private @note(i64)
func.func private @note_float(f64)
func.func private @tick() -> i1
"""
INTEGERS = ["i1", "i8", "i8", "i16", "i32", "i64", "index"]
FLOATS = ["f32", "f64"]
REALS = [0.0, -0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, 0.1, 1e30, 1e-40, 300.0,
         float("inf"), float("-inf"), float("nan")]
# An expression takes all its ops from one row, so that they often fit one rule.
INTEGER_THEMES = [row.split() for row in [
    "addi subi", "addi subi", "addi subi", "addi subi negate", "muli", "muli divsi divui", "xori",
    "andi ori not", "andi ori not", "minsi maxsi", "minui maxui", "shli", "shrsi shrui",
    "divsi remsi ceildivsi floordivsi", "divui remui ceildivui", "select", "select", "cast",
    "cast", "extend andi xori", "extended", "compare"]]
FLOAT_THEMES = [row.split() for row in [
    "addf subf", "addf", "mulf", "mulf divf negf", "remf divf", "minimumf maximumf",
    "minnumf maxnumf", "cast", "select"]]
INTEGER_TESTS = ["eq", "ne", "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_TESTS = ["false", "true", "ord", "uno",
               *(kind + test for kind in "ou" for test in ("eq", "ne", "lt", "le", "gt", "ge"))]


@dataclass(frozen=True)
class Value:
    name: str
    type: str


def element_of(type_: str) -> str:
    return type_.removeprefix("vector<2x").removesuffix(">")


def shaped_like(type_: str, element: str) -> str:
    return f"vector<2x{element}>" if "vector" in type_ else element


def names(values: list[Value]) -> str:
    return ", ".join(x.name for x in values)


def types(values: list[Value]) -> str:
    return ", ".join(x.type for x in values)


def listed(values: list[Value]) -> str:
    return f"{names(values)} : {types(values)}" if values else ""


class Expressions:
    """Writes ops without regions. `scope` has the values that they may use."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.lines: list[str] = []
        self.scope = [Value("%a", "i64"), Value("%b", "i64")]
        self.count = 0
        self.fastmath = ""

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def fresh(self, wanted: list[str]) -> list[Value]:
        self.count += len(wanted)
        return [Value(f"%{self.count - k}", type_) for k, type_ in enumerate(wanted)]

    def ops(self, text: str, wanted: list[str]) -> list[Value]:
        results = self.fresh(wanted)
        self.lines.append(f"{names(results)} = {text}" if results else text)
        return results

    def op(self, text: str, type_: str) -> Value:
        return self.ops(text, [type_])[0]

    def literal(self, element: str) -> str:
        width = width_of(element)
        if is_float(element):
            return hex(bits_of(rounded(self.rng.choice(REALS), width), width))
        return str(signed(edge_or_random(self.rng, width), width) if width > 1
                   else self.rng.randrange(2))

    def constant(self, type_: str, number: int | None = None) -> Value:
        text = self.literal(element_of(type_)) if number is None else str(number)
        if "vector" in type_:
            is_splat = number is not None or self.chance(0.6)
            text = f"dense<[{text}, {text if is_splat else self.literal(element_of(type_))}]>"
        return self.op(f"arith.constant {text} : {type_}", type_)

    def cast(self, x: Value, to: str) -> Value:
        source, target = element_of(x.type), element_of(to)
        sign, flags, grows = self.rng.choice("su"), "", width_of(source) < width_of(target)
        if source == target:
            return x
        if "index" in (source, target):
            if is_float(source + target):
                return self.cast(self.cast(x, shaped_like(to, "i64")), to)
            name = self.rng.choice(["index_cast", "index_castui"])
        elif width_of(source) == width_of(target) and self.chance(0.5):
            name = "bitcast"
        elif is_float(source) != is_float(target):
            name = f"fpto{sign}i" if is_float(source) else f"{sign}itofp"
        elif is_float(source):
            name, flags = "extf" if grows else "truncf", "fastmath<contract>" * self.chance(0.3)
        elif grows:
            name = f"ext{sign}i"
        else:
            name, flags = "trunci", self.overflow() * self.chance(0.3)
        return self.op(f"arith.{name} {x.name} {flags} : {x.type} to {to}", to)

    def variable(self, type_: str) -> Value:
        """One of the last few of its type, so that the same value often comes twice."""
        known = [x for x in self.scope if x.type == type_]
        if len(known) >= 2:
            return self.rng.choice(known[-2:] if self.chance(0.8) else known)
        if "vector" in type_:
            lanes = [self.variable(element_of(type_)) for _ in range(2)]
            made = self.op(f"vector.from_elements {names(lanes)} : {type_}", type_)
        else:
            made = self.cast(self.scope[len(known)], type_)
        self.scope.append(made)
        return made

    def leaf(self, type_: str) -> Value:
        if self.chance(0.005):
            return self.op(f"ub.poison : {type_}", type_)
        return self.constant(type_) if self.chance(0.45) else self.variable(type_)

    def overflow(self) -> str:
        return self.rng.choice(["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"])

    def binary(self, name: str, x: Value, y: Value) -> Value:
        flags = (self.overflow() if name in OVERFLOWING else self.fastmath if is_float(x.type)
                 else "exact" * (name in EXACT and self.chance(0.2)))
        return self.op(f"arith.{name} {x.name}, {y.name} {flags} : {x.type}", x.type)

    def extension(self, type_: str, source: str) -> Value:
        return self.cast(self.variable(shaped_like(type_, source)), type_)

    def comparison(self, type_: str) -> Value:
        if not is_float(type_) and self.chance(0.2):
            source = self.rng.choice(["i1", "i8"])
            x = self.extension(type_, source)
            y = self.extension(type_, source) if self.chance(0.6) else self.constant(type_)
        else:
            x, y = self.leaf(type_), self.leaf(type_)
        name, tests = ("cmpf", FLOAT_TESTS) if is_float(type_) else ("cmpi", INTEGER_TESTS)
        return self.op(f"arith.{name} {self.rng.choice(tests)}, {x.name}, {y.name} : {type_}",
                       shaped_like(type_, "i1"))

    def condition(self, type_: str) -> Value:
        """One of the shape of that type."""
        boolean = shaped_like(type_, "i1")
        x = (self.comparison(type_) if self.chance(0.3) else
             self.constant(boolean) if self.chance(0.3) else self.variable(boolean))
        return self.binary("xori", x, self.constant(boolean, 1)) if self.chance(0.2) else x

    def tree(self, type_: str, theme: list[str], depth: int) -> Value:
        rng, name = self.rng, self.rng.choice(theme)

        def operand(odds: float = 0.5) -> Value:
            is_deep = depth and self.chance(odds)
            return self.tree(type_, theme, depth - 1) if is_deep else self.leaf(type_)

        if name == "select":
            test = self.condition(type_ if self.chance(0.7) else element_of(type_))
            arms = [operand(0.3), operand(0.3)] if is_float(type_) or self.chance(0.8) else [
                self.constant(type_, number) for number in rng.sample([0, 1], 2)]
            return self.op(f"arith.select {test.name}, {names(arms)} : {test.type}, {type_}", type_)
        if name == "cast":
            x = self.leaf(shaped_like(type_, rng.choice(INTEGERS + FLOATS)) if self.chance(0.5)
                          else type_)
            between = rng.choice(FLOATS if is_float(type_) and self.chance(0.5)
                                 else INTEGERS + FLOATS)
            return self.cast(self.cast(x, shaped_like(type_, between)), type_)
        if name == "extend":
            return self.extension(type_, "i1")
        if name == "compare":
            test = self.comparison(shaped_like(type_, rng.choice(INTEGERS + FLOATS * 3)))
            return (self.binary("xori", test, self.constant(test.type, 1)) if self.chance(0.3)
                    else test)
        if name == "extended":
            name = rng.choice(["addui", "mulsi", "mului"])
            type_ = type_.replace("index", "i32")
            wanted = [type_, shaped_like(type_, "i1") if name == "addui" else type_]
            operands = [self.leaf(type_), self.leaf(type_)]
            pair = self.ops(f"arith.{name}_extended {names(operands)} : "
                            + ", ".join(wanted[:1 + (name == "addui")]), wanted)
            if self.chance(0.7):
                self.note(pair[1])
            return pair[0]
        if name == "negf":
            return self.op(f"arith.negf {operand().name} : {type_}", type_)
        if name == "not":
            return self.binary("xori", self.variable(type_), self.constant(type_, -1))
        if name == "negate":
            return self.binary("subi", self.constant(type_, 0), self.variable(type_))
        x, y = operand(0.7), operand(0.15)
        return self.binary(name, y, x) if self.chance(0.3) else self.binary(name, x, y)

    def expression(self, type_: str) -> Value:
        flags = self.rng.choice(["none", "none", "none", "nsz", "nnan", "nnan,nsz", "reassoc,nsz"])
        self.fastmath = f"fastmath<{flags}>"
        return self.tree(type_, self.rng.choice(FLOAT_THEMES if is_float(type_)
                                                else INTEGER_THEMES), 1)

    def note(self, x: Value) -> None:
        element = element_of(x.type)
        for lane in ([self.op(f"vector.extract {x.name}[{k}] : {element} from {x.type}", element)
                      for k in range(2)] if "vector" in x.type else [x]):
            callee, wide = ("note_float", "f64") if is_float(element) else ("note", "i64")
            self.lines.append(f"func.call @{callee}({self.cast(lane, wide).name}) : ({wide}) -> ()")


class Function(Expressions):
    def __init__(self, rng: random.Random, has_control: bool) -> None:
        super().__init__(rng)
        self.element = rng.choice(INTEGERS + FLOATS * 2)
        self.type = f"vector<2x{self.element}>" if self.chance(0.15) else self.element
        for _ in range(2):
            self.variable(self.type)
            self.variable("i1")
        if not has_control:
            for _ in range(8):
                self.note(self.expression(self.type))
        elif self.chance(0.4):
            self.graph(2, rng.choice([3, 4, 6, 8, 8, 50]), lambda: self.lines.append("return"))
            return
        else:
            self.statements(2, 3)
        self.lines.append("return")

    def text(self, name: str) -> str:
        return f"func.func @{name}(%a: i64, %b: i64) {{\n" + "\n".join(self.lines) + "\n}\n"

    def some_types(self) -> list[str]:
        count = 26 if self.chance(0.01) else self.rng.choice([0, 0, 1, 2, 3])
        return [self.rng.choice([self.type, self.type, "i1"]) for _ in range(count)]

    def values(self, wanted: list[str]) -> list[Value]:
        return [self.constant(type_) if self.chance(0.25) else self.variable(type_)
                for type_ in wanted]

    def receive(self, values: list[Value]) -> None:
        for x in values:
            if self.chance(0.7):
                self.scope.append(x)
            if self.chance(0.5):
                self.note(x)

    def statements(self, depth: int, most: int) -> None:
        for _ in range(self.rng.randint(most // 2, most)):
            roll = self.rng.random()
            if depth and roll < 0.6:
                self.rng.choice([self.if_, self.if_, self.if_, self.for_, self.for_, self.while_,
                                 self.index_switch, self.execute_region])(depth - 1)
            elif roll < 0.98:
                name = "addf" if is_float(self.type) else self.rng.choice(["addi", "xori"])
                x, y = self.variable(self.type), self.leaf(self.type)
                self.receive([self.op(f"arith.{name} {x.name}, {y.name} : {x.type}", x.type)])
            else:
                self.lines.append(f'cf.assert {self.constant("i1", 1).name}, "no"')

    def body(self, depth: int, wanted: list[str], arguments: list[Value], end: str) -> None:
        outer = list(self.scope)
        self.receive(arguments)
        self.statements(depth, self.rng.choice([1, 1, 2]))
        own = arguments[len(arguments) - len(wanted):]
        passed = [own[k] if k < len(own) and own[k].type == x.type and self.chance(0.25) else x
                  for k, x in enumerate(self.values(wanted))]
        self.lines += [f"scf.yield {listed(passed)}", end]
        self.scope = outer

    def if_(self, depth: int) -> None:
        test = self.condition(self.element)
        for _ in range(1 + self.chance(0.2)):
            wanted = self.some_types()
            has_else = bool(wanted) or self.chance(0.3)
            results = self.ops(f"scf.if {test.name} -> ({', '.join(wanted)}) {{", wanted)
            self.body(depth, wanted, [], "} else {" if has_else else "}")
            if has_else:
                self.body(depth, wanted, [], "}")
            self.scope += results
        self.receive(results)

    def selector(self, type_: str) -> Value:
        if self.chance(0.4):
            return self.constant(type_, self.rng.randrange(-1, 4))
        return self.binary("andi", self.variable(type_), self.constant(type_, 3))

    def index_switch(self, depth: int) -> None:
        wanted = self.some_types()
        arrow = f"-> {', '.join(wanted)}" if wanted else ""
        results = self.ops(f"scf.index_switch {self.selector('index').name} {arrow}", wanted)
        cases = self.rng.sample(range(-1, 4), self.rng.randrange(3))
        for label in [*(f"case {case}" for case in cases), "default"]:
            self.lines.append(f"{label} {{")
            self.body(depth, wanted, [], "}")
        self.receive(results)

    def for_(self, depth: int) -> None:
        type_, wanted = self.rng.choice(["index", "i8"]), self.some_types()
        low, step = self.selector(type_), self.constant(type_, self.rng.randint(1, 3))
        high = (low if self.chance(0.1) else self.binary("addi", low, step) if self.chance(0.2)
                else self.selector(type_))
        sign = "unsigned" * (type_ == "i8" and self.chance(0.3))
        first, (counter, *carried) = self.values(wanted), self.fresh([type_, *wanted])
        pairs = ", ".join(f"{x.name} = {y.name}" for x, y in zip(carried, first, strict=True))
        results = self.ops(f"scf.for {sign} {counter.name} = {low.name} to {high.name} step "
                           f"{step.name} {f'iter_args({pairs}) -> ({types(first)})' * bool(first)}"
                           f" : {type_} {{", wanted)
        self.body(depth, wanted, [counter, *carried], "}")
        self.receive(results)

    def tick(self) -> Value:
        return self.op("func.call @tick() : () -> i1", "i1")

    def while_(self, depth: int) -> None:
        taken = self.some_types()
        given = taken if self.chance(0.6) else self.some_types()
        first, carried, outer = self.values(taken), self.fresh(taken), list(self.scope)
        pairs = ", ".join(f"{x.name} = {y.name}" for x, y in zip(carried, first, strict=True))
        results = self.ops(f"scf.while ({pairs}) : ({types(first)}) -> ({', '.join(given)}) {{",
                           given)
        self.receive(carried)
        self.statements(depth, 1)
        test = self.constant("i1", 0) if self.chance(0.2) else self.tick()
        self.scope.append(test)
        passed = carried if given is taken and self.chance(0.5) else self.values(given)
        arguments, self.scope = self.fresh(given), outer
        self.lines += [f"scf.condition({test.name}) {listed(passed)}", "} do {",
                       self.label("^body", arguments)]
        self.body(depth, taken, arguments, "}")
        self.receive(results)

    def execute_region(self, depth: int) -> None:
        wanted, outer = self.some_types(), list(self.scope)
        results = self.ops(f"scf.execute_region -> ({', '.join(wanted)}) {{", wanted)
        self.graph(depth, self.rng.choice([1, 3, 4]),
                   lambda: self.lines.append(f"scf.yield {listed(self.values(wanted))}"))
        self.lines.append("}")
        self.scope = outer
        self.receive(results)

    def label(self, name: str, arguments: list[Value]) -> str:
        return f"{name}({', '.join(f'{x.name}: {x.type}' for x in arguments)}):"

    def graph(self, depth: int, size: int, leave: Callable[[], None]) -> None:
        """Each block has an edge to the next, and an edge back leads to a dominator."""
        rng, lines = self.rng, self.lines
        labels = [f"^{x.name[1:]}" for x in self.fresh([""] * size)]
        arguments = [self.fresh(self.some_types() if k else []) for k in range(size)]
        scopes, dominators, texts = {0: self.scope}, {0: set[int]()}, []

        def edge(source: int, target: int) -> str:
            passed = self.values([x.type for x in arguments[target]])
            if target > source:
                known, above = set(self.scope), dominators[source] | {source}
                scopes[target] = [x for x in scopes.get(target, self.scope) if x in known]
                dominators[target] = dominators.get(target, above) & above
            elif self.chance(0.3):
                passed = arguments[target]
            return labels[target] + (f"({listed(passed)})" if passed else "")

        def branch(k: int) -> str:
            roll, others = rng.random(), [min(k + rng.randint(1, 3), size - 1) for _ in range(3)]
            if roll < 0.35:
                return f"cf.br {edge(k, k + 1)}"
            if roll < 0.5 and k:
                back = rng.choice(sorted(dominators[k] - {0} | {k}))
                return f"cf.cond_br {self.tick().name}, {edge(k, back)}, {edge(k, k + 1)}"
            if roll < 0.85:
                ways = [edge(k, k + 1), edge(k, size - 1 if self.chance(0.1) else others[0])]
                return f"cf.cond_br {self.condition(self.element).name}, " + ", ".join(
                    rng.sample(ways, 2))
            least = bool(arguments[k + 1])  # MLIR cannot run a switch that has values but no case
            ways = [edge(k, target) for target in [k + 1, *others[:rng.randint(least, 3)]]]
            cases = ["default", *rng.sample(range(-1, 4), len(ways) - 1)]
            return f"cf.switch {self.selector('i8').name} : i8, [" + ", ".join(
                f"{case}: {way}" for case, way in zip(cases, ways, strict=True)) + "]"

        for k in range(size):
            self.lines, self.scope = [self.label(labels[k], arguments[k])] if k else [], scopes[k]
            if k < size - 1 and self.chance(0.25):
                self.scope = self.scope + arguments[k]
            else:
                self.receive(arguments[k])
                self.statements(depth and self.chance(0.3), 1)
                if self.chance(0.5):
                    self.note(self.constant("i64", k))
            if k < size - 1:
                self.lines.append(branch(k))
            else:
                leave()
            texts.append(self.lines)
        order = rng.sample(texts[1:], size - 1) if self.chance(0.5) else texts[1:]
        self.lines = lines + [line for text in [texts[0], *order] for line in text]


def cycles(rng: random.Random) -> str:
    """Ops that use one another in any order, as a graph region and unreachable blocks allow."""
    forms = rng.sample([
        "addi X, %c : T", "subi X, %c : T", "subi %c, X : T", "subi %zero, X : T", "addi X, X : T",
        "subi X, X : T", "muli X, %ones : T", "andi X, %c : T", "xori X, %ones : T",
        "shli X, %c : T", "select X, X, X : T", "cmpi ne, X, %c : T", "cmpi ult, X, X : T"], 3)
    type_ = "i1" if any(form.startswith(("select", "cmpi")) for form in forms) else "i8"
    in_blocks = rng.random() < 0.5
    lines = [f"%{name} = arith.constant {value} : {type_}"
             for name, value in [("zero", 0), ("c", 1), ("ones", -1)]]
    for k in range(6):
        first, *rest = rng.choice(forms).replace("T", type_).split("X")
        lines += ['"t.end"() : () -> ()', f"^{k}:"] * in_blocks
        lines += [f"%{k} = arith.{first}" + "".join(f"%{rng.randrange(6)}{text}" for text in rest),
                  f'"t.use"(%{k}) : ({type_}) -> ()']
    return "\n".join(['"t.region"() ({', *lines, "}) : () -> ()\n"])

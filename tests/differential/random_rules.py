"""Random rule sets that settle, and on which pdlvm and MLIR 22 are meant to agree.

They settle because each rewrite erases its root, and creates only ops that come later in NAMES and
lack the attribute that a root of any name needs. They steer round the documented differences:

- benefits are distinct, and always written;
- a range is the last of its list, and no op has segment sizes;
- no `pdl.types` or `pdl.result` is used twice, and roots share no range;
- an attribute's type is also that of a value, so it is never null;
- no rule repeats a constraint, and a set has at most one that gives a result;
- no rewrite shows which partner a root that shares several values has picked;
- each further root is used by a constraint or by the rewrite;
- no op is erased twice or while in use, and replacements are of the right number and dominate;
- in PDLL, an op that stands for one value is written with its result's number.
"""

from __future__ import annotations

from random import Random

from rule_model import (
    Attr,
    Call,
    Node,
    Op,
    Operand,
    Replacement,
    Result,
    Rule,
    Type,
    Types,
    Value,
    Values,
    is_range,
)

HOLDER = "t.loop"  # the op that has regions
PURE = ["arith.andi", "arith.xori"]
NAMES = [HOLDER, "t.a", PURE[0], "t.b", "t.c", PURE[1], "t.d"]
LAST_NAME = "t.end"  # no rule's root has it
MARK = "mark"
KEYS = ["k", "m"]
TYPES = ["i32", "i32", "i32", "i8", "f32"]
ATTRIBUTES = {"1 : i32": "i32", "2 : i32": "i32", "3 : i32": "i32", "1 : i8": "i8",
              "4 : i64": "i64", '"s"': "none", "[1, 2]": None, "unit": None}


class RuleMaker:
    def __init__(self, random: Random, names: list[str]) -> None:
        self.random = random
        self.names = names
        self.values: list[Value | Result] = []
        self.ranges: list[Values] = []
        self.types: list[Type] = []
        self.attributes: list[Attr] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def type(self) -> Type:
        if self.types and self.chance(0.3):
            return self.random.choice(self.types)
        self.types.append(Type(self.random.choice(TYPES) if self.chance(0.3) else None))
        return self.types[-1]

    def attribute(self) -> Attr:
        if self.attributes and self.chance(0.3):
            return self.random.choice(self.attributes)
        if self.chance(0.5):
            self.attributes.append(Attr(self.random.choice(list(ATTRIBUTES))))
        else:
            is_typed = self.types and self.chance(0.3)
            self.attributes.append(Attr(type=self.random.choice(self.types) if is_typed else None))
        return self.attributes[-1]

    @staticmethod
    def again(value: Value | Result) -> Value | Result:
        return Result(value.op, value.index) if isinstance(value, Result) else value

    def known_value(self, among: list[Value | Result]) -> Value | Result:
        return self.again(self.random.choice(among))

    def value(self, depth: int) -> Value | Result:
        if self.values and self.chance(0.2):
            return self.known_value(self.values)
        if depth and self.chance(0.55):
            op = self.op(self.name(), depth - 1, least_results=1)
            self.values.append(Result(op, self.random.randrange(len(op.types))))
        else:
            self.values.append(Value(self.type() if self.chance(0.2) else None))
        return self.values[-1]

    def range(self, depth: int) -> Operand:
        if depth and self.chance(0.2):
            return Result(self.op(self.name(), depth - 1, least_results=1), None)
        if self.ranges and self.chance(0.15):
            return self.random.choice(self.ranges)
        self.ranges.append(Values())
        return self.ranges[-1]

    def name(self) -> str | None:
        return self.random.choice([*self.names, *self.names, None, "arith.constant"])

    def op(self, name: str | None, depth: int, least_results: int = 0) -> Op:
        if name == "arith.constant":
            number = Attr(f"{self.random.randint(1, 3)} : i32" if self.chance(0.5) else None)
            self.attributes.append(number)
            return Op(name, [], {"value": number}, [self.type()])
        if name in PURE:
            return Op(name, [self.value(depth), self.value(depth)], {}, [self.type()])
        op = Op(name, [self.value(depth) for _ in range(self.random.choice([0, 1, 1, 2, 2, 3, 5]))])
        if self.chance(0.3):
            op.operands.append(self.range(depth))
        op.attributes = {key: self.attribute() for key in KEYS if self.chance(0.2)}
        count = max(least_results, self.random.choice([0, 1, 1, 1, 1, 2, 3]))
        op.types = [self.type() for _ in range(count - 1)]
        if count:
            op.types.append(Types() if self.chance(0.2) else self.type())
        return op

    def add_root(self, rule: Rule, name: str) -> None:
        """If it may share several values, the rewrite must not show which op it matched."""
        shared = self.known_value(self.values)
        is_hidden = self.chance(0.3)
        values, types, attributes = list(self.values), list(self.types), list(self.attributes)
        self.values, self.ranges = list(values) if is_hidden else [], []
        op = self.op(name, self.random.choice([0, 0, 1]))
        singles = sum(not is_range(operand) for operand in op.operands)
        op.operands.insert(self.random.randint(0, singles), shared)
        rule.roots.append(op)
        if is_hidden:
            self.values, self.types, self.attributes = values, types, attributes
        else:
            self.values += values
        is_counted = not any(map(is_range, op.types))
        if not is_hidden and rule.roots[0].name and is_counted and not rule.replacements:
            rule.replacements.append(Replacement(op, [self.again(shared) for _ in op.types]))
        else:
            op.types = op.types or [Type()]
            rule.constraints.append(Call("has_one_use", Result(op, 0), self.chance(0.5)))

    def add_constraints(self, rule: Rule, computes: bool) -> None:
        attributes = [each for each in self.attributes if not each.literal]
        arguments: dict[str, list[Node]] = {
            "has_one_use": [] if rule.constraints else list(map(self.again, self.values)),
            "is_integer": [each for each in self.types if not each.literal],
            "is_power_of_two": list(attributes)}
        for name, choices in arguments.items():
            if choices and self.chance(0.15):
                rule.constraints.append(Call(name, self.random.choice(choices), self.chance(0.3)))
        if computes and attributes:
            rule.constraints.append(Call("neg", self.random.choice(attributes), gives_result=True))

    def new_op(self, names: list[str], values: list[Value | Result], ranges: list[Values],
               computed: list[Call]) -> Op:
        op = Op(self.random.choice(names))
        if values:
            op.operands = [self.known_value(values) for _ in range(self.random.randint(0, 4))]
        if ranges and self.chance(0.5):
            op.operands.insert(self.random.randint(0, len(op.operands)), self.random.choice(ranges))
        choices: list[Attr | Call] = [*self.attributes, *computed, *computed,
                                      Attr(self.random.choice(list(ATTRIBUTES))),
                                      Call("type_attr", self.new_type(), gives_result=True)]
        op.attributes = {key: self.random.choice(choices) for key in KEYS if self.chance(0.3)}
        op.types = [self.new_type()]
        return op

    def new_type(self) -> Type:
        return self.random.choice([*self.types, Type("i32")])

    def rewrite(self, rule: Rule, values: list[Value | Result], ranges: list[Values]) -> None:
        """`values` and `ranges` dominate the root."""
        root = rule.roots[0]
        later = NAMES[NAMES.index(root.name) + 1:] if root.name else NAMES[1:]
        names = [name for name in later if name in self.names and name not in PURE] + [LAST_NAME]
        computed = [call for call in rule.constraints if call.gives_result]
        is_counted = not any(map(is_range, root.types))
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 2])):
            if self.chance(0.2):
                number = Attr(f"{self.random.randint(1, 3)} : i32")
                rule.created.append(Op("arith.constant", [], {"value": number}, [Type("i32")]))
            else:
                rule.created.append(self.new_op(names, values, ranges, computed))
            values.append(Result(rule.created[-1], 0))
        # An op that is replaced earlier may have defined any of the matched values.
        if is_counted and values and not rule.replacements and self.chance(0.4):
            rule.replacements.append(
                Replacement(root, [self.known_value(values) for _ in root.types]))
            return
        op = self.new_op(names, values, ranges, computed)
        op.attributes["by"] = Attr(f"{rule.benefit} : i64")
        op.types = [] if self.chance(0.3) else list(root.types)
        rule.created.append(op)
        rule.replacements.append(Replacement(root, op))

    def rule(self, benefit: int, may_be_unnamed: bool, computes: bool) -> Rule:
        name = None if may_be_unnamed and self.chance(0.15) else self.random.choice(self.names)
        root = self.op(name, self.random.choice([0, 1, 1, 2, 3]))
        if not name:
            root.attributes[MARK] = Attr("unit")
        rule = Rule(benefit, [root], [], [], [])
        values, ranges = list(self.values), list(self.ranges)
        others = [each for each in self.names if each not in (name, HOLDER, *PURE)]
        self.random.shuffle(others)
        while self.values and others and self.chance(0.2):
            self.add_root(rule, others.pop())
        self.add_constraints(rule, computes)
        self.rewrite(rule, values, ranges)
        return rule


def random_rules(random: Random, names: list[str]) -> list[Rule]:
    """Now and then there are more for one name than the matcher has branches for it."""
    count = random.randint(150, 250) if random.random() < 0.01 else random.randint(2, 12)
    may_be_unnamed = random.random() < 0.4
    return [RuleMaker(random, names).rule(benefit, may_be_unnamed, computes=number == 0)
            for number, benefit in enumerate(random.sample(range(2 * count), count))]

"""Interprets arith, cf and scf in generic syntax, with poison and undefined behaviour.

A value is a tuple of lanes. A lane is an unsigned integer, a float, or None for poison.
"""

import math
import operator
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from check_arith import BINARY, Undefined, binary, require, signed

Lanes = tuple[Any, ...]
TICKS = 3  # how often @tick gives true in one call of a function
MOST_BLOCKS = 2000


@dataclass
class Op:
    results: list[str]
    name: str
    operands: list[str]
    successors: list[str]
    properties: str
    regions: list[dict[str, "Block"]] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # of the operands, and then of the results


@dataclass
class Block:
    arguments: list[str]
    ops: list[Op] = field(default_factory=list)


def parse_op(line: str, lines: Iterator[str]) -> Op:
    head = re.match(r'\s*(?:(%\w+)(?::(\d+))? = )?"([\w.]+)"\((.*?)\)(?:\[(.*?)\])?(.*)', line)
    assert head, line
    result, count, name, operands, successors, rest = head.groups()
    results = [f"{result}#{k}" for k in range(int(count))] if count else [result] * bool(result)
    op = Op(results, name, re.findall(r"%[\w#]+", operands), re.findall(r"\^\w+", successors or ""),
            rest.rsplit(" : (", 1)[0])
    while line.endswith("{"):
        region: dict[str, Block] = {}
        op.regions.append(region)
        block = None
        while not (line := next(lines).strip()).startswith("}"):
            if line.startswith("^"):
                block = region[re.split(r"[(:]", line)[0]] = Block(re.findall(r"%\w+", line))
            else:
                block = block or region.setdefault("", Block([]))
                block.ops.append(parse_op(line, lines))
    op.types = re.findall(r"vector<\w+>|\w+", line.rsplit(" : (", 1)[1])
    return op


def parse_functions(text: str) -> list[Op]:
    """Gives those that have a body."""
    lines = iter(text.splitlines())
    (body,) = parse_op(next(lines), lines).regions[0].values()
    return [function for function in body.ops if function.regions[0]]


# Arithmetic


@cache
def width_of(type_: str) -> int:
    digits = re.search(r"[if](\d+)", type_)
    return int(digits[1]) if digits else 64


def is_float(type_: str) -> bool:
    return "f" in type_


def rounded(x: float, width: int) -> float:
    if width == 64:
        return x
    if abs(x) >= 2.0**128 - 2.0**103:
        return math.copysign(math.inf, x)
    return float(struct.unpack("f", struct.pack("f", x))[0])


def bits_of(x: float, width: int) -> int:
    return int.from_bytes(struct.pack("<d" if width == 64 else "<f", x), "little")


def float_of(bits: int, width: int) -> float:
    data = bits.to_bytes(width // 8, "little")
    return float(struct.unpack("<d" if width == 64 else "<f", data)[0])


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def extreme(pick: Callable[..., float], drops_nan: bool) -> Callable[[float, float], float]:
    def function(a: float, b: float) -> float:
        if math.isnan(a) or math.isnan(b):
            return (b if math.isnan(a) else a) if drops_nan else math.nan
        return pick(a, b, key=lambda x: (x, math.copysign(1, x)))
    return function


FLOAT: dict[str, Callable[..., float]] = {
    "addf": operator.add, "subf": operator.sub, "mulf": operator.mul, "divf": divide,
    "remf": lambda a, b: math.nan if b == 0 or math.isinf(a) else math.fmod(a, b),
    "minimumf": extreme(min, False), "maximumf": extreme(max, False),
    "minnumf": extreme(min, True), "maxnumf": extreme(max, True),
    "negf": operator.neg, "extf": float, "truncf": float}


def float_lane(op: Op, name: str, lanes: list[float], is_strict: bool) -> float:
    result = rounded(FLOAT[name](*lanes), width_of(op.types[-1]))
    if "nnan" in op.properties:
        require(not any(map(math.isnan, [*lanes, result])))
    if is_strict:
        require(not ("nsz" in op.properties and 0 in [result, *lanes[1:] * (name == "divf")]))
        require(not (name.endswith("numf") and lanes == [0, 0]))
        if "reassoc" in op.properties or "contract" in op.properties:
            require(all(abs(x) < 4096 and (x * 16).is_integer() for x in [*lanes, result]))
    return result


def numbers_in(properties: str, key: str) -> list[int]:
    found = re.search(rf"{key} = (?:array<i\d+|dense<)?([^>}}]*)", properties)
    text = found[1].replace("true", "1").replace("false", "0") if found else ""
    return [int(number) for number in re.findall(r"(?<![\w])-?\d+", text)]


def lane_results(op: Op, lanes: list[Any], is_strict: bool) -> list[Any]:
    """Raises Undefined for poison."""
    name, width, to = op.name.removeprefix("arith."), width_of(op.types[0]), width_of(op.types[-1])
    if name == "select":
        require(lanes[0] is not None)
        return [lanes[1] if lanes[0] else lanes[2]]
    require(None not in lanes)
    a, b = lanes[0], lanes[-1]
    if name in BINARY:
        return [binary(name, op.properties, a, b, width) % (1 << width)]
    if name in FLOAT:
        return [float_lane(op, name, lanes, is_strict)]
    if name.startswith("cmp"):
        number = numbers_in(op.properties, "predicate")[0]
        if name == "cmpi":
            a, b = (signed(x, width) if number < 6 else x for x in lanes)
            return [int([a == b, a != b, *[a < b, a <= b, a > b, a >= b] * 2][number])]
        if math.isnan(a) or math.isnan(b):
            return [int(number > 7)]
        relations = [a == b, a > b, a >= b, a < b, a <= b, a != b]
        return [int([False, *relations, True, *relations, False, True][number])]
    if name == "bitcast" and is_float(op.types[0]) != is_float(op.types[1]):
        require(not (is_strict and a != a))
        return [bits_of(a, width) if is_float(op.types[0]) else float_of(a, width)]
    if name.startswith("fpto"):
        lowest = -(1 << to - 1) if name == "fptosi" else 0
        require(math.isfinite(a) and lowest <= int(a) < lowest + (1 << to))
        return [int(a) % (1 << to)]
    if name == "trunci":
        require("nuw" not in op.properties or a < 1 << to)
        require("nsw" not in op.properties or signed(a % (1 << to), to) == signed(a, width))
    if name in ("extsi", "index_cast", "sitofp", "mulsi_extended"):
        a, b = signed(a, width), signed(b, width)
    if name.endswith("tofp"):
        lost = max(abs(a).bit_length() - 40, 0) if to == 32 else 0  # so that it is rounded once
        kept = (abs(a) >> lost | bool(abs(a) % (1 << lost))) << lost
        return [rounded(math.copysign(kept, a), to)]
    if name.endswith("_extended"):
        whole = a + b if name == "addui_extended" else a * b
        return [whole % (1 << width), (whole >> width) % (1 << to)]
    return [a if name == "bitcast" else a % (1 << to)]


@cache
def constant(properties: str, type_: str) -> Lanes:
    literals = re.findall(r"[-+\w.]+", properties.split("=")[1].split(":")[0].replace("dense", ""))
    width = width_of(type_)
    lanes: list[Any]
    if is_float(type_):
        lanes = [float_of(int(text, 16), width) if "x" in text else rounded(float(text), width)
                 for text in literals]
    else:
        lanes = [int({"true": "1", "false": "0"}.get(text, text)) % (1 << width)
                 for text in literals]
    return tuple(lanes * (2 // len(lanes)) if "vector" in type_ else lanes)


def arithmetic(op: Op, values: list[Lanes], is_strict: bool) -> list[Lanes]:
    results = []
    may_trap = op.name.endswith(("divsi", "divui", "remsi", "remui"))
    for k in range(len(values[-1])):
        lanes = [value[k % len(value)] for value in values]
        if may_trap:
            width, (a, b) = width_of(op.types[0]), lanes
            require(bool(b) and not (op.name.endswith("si") and b == (1 << width) - 1
                                     and a in (None, 1 << width - 1)))
        try:
            results.append(lane_results(op, lanes, is_strict))
        except Undefined:
            results.append([None] * len(op.results))
    return list(zip(*results, strict=True))


# Control flow


class Call:
    """One call of a function. If it is strict, what flags leave open counts as poison."""

    def __init__(self, is_strict: bool) -> None:
        self.is_strict = is_strict
        self.values: dict[str, Lanes] = {}
        self.notes: list[int | None] = []
        self.ticks = self.blocks = 0

    def region(self, region: dict[str, Block], passed: list[Lanes]) -> list[Lanes]:
        """Gives the operands of the op that leaves it."""
        block = next(iter(region.values()), None)
        while block:
            self.blocks += 1
            require(self.blocks < MOST_BLOCKS)
            self.values.update(zip(block.arguments, passed, strict=True))
            for op in block.ops[:-1]:
                results = self.op(op, [self.values[x] for x in op.operands])
                self.values.update(zip(op.results, results, strict=True))
            end = block.ops[-1]
            require(end.name != "ub.unreachable")
            passed = [self.values[x] for x in end.operands]
            if not end.successors:
                break
            edge = self.edge(end, passed)
            *earlier, block = (region[label] for label in end.successors[:edge + 1])
            start = (end.name != "cf.br") + sum(len(each.arguments) for each in earlier)
            passed = passed[start:start + len(block.arguments)]
        return passed

    def edge(self, op: Op, values: list[Lanes]) -> int:
        if op.name == "cf.br":
            return 0
        flag = self.defined(values[0])
        if op.name in ("cf.cond_br", "scf.if"):
            return 1 - flag
        cases = [case % (1 << width_of(op.types[0]))
                 for case in numbers_in(op.properties, "(?:case_values|cases)")]
        return cases.index(flag) + 1 if flag in cases else 0

    def defined(self, value: Lanes) -> int:
        require(value[0] is not None)
        return int(value[0])

    def op(self, op: Op, values: list[Lanes]) -> list[Lanes]:
        if op.name == "arith.constant":
            return [constant(op.properties, op.types[0])]
        if op.name.startswith("arith."):
            return arithmetic(op, values, self.is_strict)
        if op.name.startswith("scf."):
            return self.structure(op, values)
        if op.name == "func.call":
            return self.call(op, values)
        if op.name == "ub.poison":
            return [(None,) * (1 + ("vector" in op.types[0]))]
        if op.name == "vector.from_elements":
            return [tuple(value[0] for value in values)]
        if op.name == "vector.extract":
            return [(values[0][numbers_in(op.properties, "static_position")[0]],)]
        assert op.name == "cf.assert", op.name
        require(self.defined(values[0]) == 1)
        return []

    def call(self, op: Op, values: list[Lanes]) -> list[Lanes]:
        if "@tick" in op.properties:
            self.ticks += 1
            return [(int(self.ticks <= TICKS),)]
        (x,) = values[0]
        if isinstance(x, float):
            x = 1 if math.isnan(x) else bits_of(x, 64)
        self.notes.append(x)
        return []

    def structure(self, op: Op, values: list[Lanes]) -> list[Lanes]:
        if op.name == "scf.for":
            width = width_of(op.types[0])
            counter, end, step = map(self.defined, values[:3])
            flip = 0 if "unsignedCmp" in op.properties else 1 << width - 1
            carried = values[3:]
            while counter ^ flip < end ^ flip:
                carried = self.region(op.regions[0], [(counter,), *carried])
                counter = (counter + step) % (1 << width)
            return carried
        if op.name == "scf.while":
            while self.defined((passed := self.region(op.regions[0], values))[0]):
                values = self.region(op.regions[1], passed[1:])
            return passed[1:]
        return self.region(op.regions[self.edge(op, values) if values else 0], [])


def notes_of(function: Op, arguments: tuple[int, int], is_strict: bool) -> list[int | None] | None:
    """What the function gives to @note and @note_float, or None if its behaviour is undefined."""
    call = Call(is_strict)
    try:
        call.region(function.regions[0], [(x,) for x in arguments])
    except Undefined:
        return None
    return call.notes

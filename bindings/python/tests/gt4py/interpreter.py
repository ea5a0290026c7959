"""Runs a transformed program point by point, with no compiler.

Unlike compiled code it notices a read outside the domain that a field was given.
"""

import itertools
import math
import operator
from functools import reduce
from typing import NamedTuple

import numpy as np
from gt4py.next import DimensionKind
from gt4py.next.iterator import ir
from gt4py.next.iterator.ir_utils import common_pattern_matcher as matcher


class Field(NamedTuple):
    """A point is a set of pairs, each of a dimension's name and an index."""

    dims: frozenset
    values: dict

    def at(self, point):
        return self.values[frozenset(each for each in point if each[0] in self.dims)]


class Iterator(NamedTuple):
    source: object
    position: dict | None


def _each(function, first, *others):
    if isinstance(first, tuple) and not isinstance(first, Field):
        parts = [o if type(o) is tuple else [o] * len(first) for o in others]
        return tuple(_each(function, *row) for row in zip(first, *parts, strict=True))
    return function(first, *others)


def _points(domain):
    ranges = ([(axis.value, i) for i in range(*bounds)] for axis, bounds in domain.items())
    return [frozenset(point) for point in itertools.product(*ranges)]


def _names(domain):
    return frozenset(axis.value for axis in domain)


def _read(source, point):
    return _each(lambda s: s.at(point) if isinstance(s, Field) else s, source)


def from_gt4py(value):
    if isinstance(value, tuple):
        return tuple(map(from_gt4py, value))
    if not hasattr(value, "domain"):
        return value
    dims = [dim for dim in value.domain.dims if dim.kind != DimensionKind.LOCAL]
    local = [at for at, dim in enumerate(value.domain.dims) if dim not in dims]
    data = np.moveaxis(value.asnumpy(), local, [-1] * len(local))
    starts = [value.domain[dim].unit_range.start for dim in dims]
    values = {
        frozenset((d.value, s + i) for d, s, i in zip(dims, starts, index, strict=False)): data[
            index
        ].tolist()
        for index in np.ndindex(data.shape[: len(dims)])
    }
    return Field(frozenset(dim.value for dim in dims), values)


class Interpreter:
    """A lenient one gives NaN for a read outside a domain, which GT4Py's own passes can cause."""

    def __init__(self, tables, is_lenient=False):
        self.tables, self.is_lenient = tables, is_lenient
        names = {"plus": "add", "minus": "sub", "multiplies": "mul", "divides": "truediv"}
        names |= {"less": "lt", "less_equal": "le", "greater": "gt", "greater_equal": "ge"}
        names |= {"not_eq": "ne"} | {n: n for n in ["eq", "and_", "or_", "not_", "neg", "abs"]}
        self.builtins = {ours: getattr(operator, theirs) for ours, theirs in names.items()}
        self.builtins |= dict.fromkeys(("int32", "int64"), int) | {
            **{"float64": float, "bool": bool, "minimum": min, "maximum": max, "exp": math.exp},
            **dict.fromkeys(("cartesian_domain", "unstructured_domain"), lambda *each: dict(each)),
            # Unlike NumPy's integers, Python's refuse a divisor of zero, as the processor does.
            "floordiv": lambda a, b: int(a) // int(b),
            "mod": lambda a, b: int(a) % int(b),
            "named_range": lambda axis, start, stop: (axis, (start, stop)),
            "get_domain_range": self.get_domain_range,
            "float32": lambda value: float(np.float32(value)),
            "cast_": lambda value, to: to(value),
            "if_": lambda test, a, b: a if test else b,
            "make_tuple": lambda *parts: parts,
            "tuple_get": lambda at, whole: whole[at],
            "list_get": lambda at, values: values[at],
            "make_const_list": lambda value: [value] * 9,
            "map_list": lambda f: (
                lambda *lists: [None if None in r else f(*r) for r in zip(*lists, strict=False)]
            ),
            "reduce": lambda f, init: (
                lambda *lists: reduce(
                    lambda so_far, row: so_far if None in row else f(so_far, *row),
                    zip(*lists, strict=False),
                    init,
                )
            ),
            "index": self.index,
            "shift": lambda *offsets: lambda iterator: self.shift(iterator, offsets),
            "deref": self.deref,
            "can_deref": lambda iterator: iterator.position is not None,
            "neighbors": self.neighbors,
            "scan": lambda *options: options,
        }

    def get_domain_range(self, field, axis):
        indices = [dict(point)[axis.value] for point in field.values]
        return min(indices), max(indices) + 1

    def index(self, axis):
        return Field(_names([axis]), {frozenset([(axis.value, i)]): i for i in range(-20, 20)})

    def shift(self, iterator, offsets):
        position = iterator.position and dict(iterator.position)
        for way, amount in zip(offsets[::2], offsets[1::2], strict=True):
            if position and isinstance(way, ir.CartesianOffset):
                position[way.codomain.value] = position.pop(way.domain.value) + amount
            elif position:
                table = self.tables[way]
                reached = int(table.ndarray[position.pop(table.domain.dims[0].value), amount])
                position = position | {table.codomain.value: reached} if reached >= 0 else None
        return Iterator(iterator.source, position)

    def deref(self, iterator):
        try:
            return _read(iterator.source, iterator.position.items())
        except (KeyError, AttributeError):
            assert self.is_lenient, f"a field is read at {iterator.position}, outside its domain"
            return math.nan

    def neighbors(self, tag, iterator):
        reached = (self.shift(iterator, (tag, i)) for i in range(self.tables[tag].shape[1]))
        return [each.position and self.deref(each) for each in reached]

    def as_fieldop(self, stencil, domain, sources, like):
        values, points = {}, _points(domain)
        if isinstance(stencil, tuple):
            step, forward, init = stencil
            [k] = [axis.value for axis in domain if axis.kind == DimensionKind.VERTICAL]
            points.sort(key=lambda point: dict(point)[k], reverse=not forward)
            states = {}
        for point in points:
            iterators = [Iterator(source, dict(point)) for source in sources]
            if isinstance(stencil, tuple):
                column = frozenset(each for each in point if each[0] != k)
                values[point] = states[column] = step(states.get(column, init), *iterators)
            else:
                values[point] = stencil(*iterators)

        def unpack(type, values):
            if not hasattr(type, "types"):
                return Field(_names(domain), values)
            parts = enumerate(type.types)
            return tuple(unpack(t, {p: v[at] for p, v in values.items()}) for at, t in parts)

        return unpack(like, values)

    def concat_where(self, call, scope):
        """As DaCe does it: each branch gives the points of its own `annex.domain`."""
        [(axis, (start, stop))] = self.evaluate(call.args[0], scope).items()
        whole, values = self.evaluate(call.annex.domain.as_expr(), scope), {}
        for branch, is_inside in zip(call.args[1:], (True, False), strict=False):
            own = self.evaluate(branch.annex.domain.as_expr(), scope)
            value = self.evaluate(branch, scope)
            for point in _points(whole):
                at = dict(point)[axis.value]
                if at in range(*own[axis]) if axis in own else (start <= at < stop) == is_inside:
                    assert self.is_lenient or (start <= at < stop) == is_inside
                    values[point] = self.deref(Iterator(value, dict(point)))
        return Field(_names(whole), values)

    def evaluate(self, node, scope):
        if isinstance(node, ir.SymRef):
            return scope[node.id] if node.id in scope else self.builtins[node.id]
        if isinstance(node, ir.Literal):
            kind = node.type.kind.name.lower()
            return node.value == "True" if kind == "bool" else self.builtins[kind](node.value)
        if isinstance(node, ir.OffsetLiteral):
            return node.value
        if isinstance(node, ir.InfinityLiteral):
            return math.inf if node.name == "POSITIVE" else -math.inf
        if isinstance(node, ir.Lambda):
            names = [each.id for each in node.params]
            return lambda *given: self.evaluate(
                node.expr, scope | dict(zip(names, given, strict=False))
            )
        if not isinstance(node, ir.FunCall):
            return node
        if matcher.is_call_to(node, "if_"):
            return self.evaluate(node.args[1 if self.evaluate(node.args[0], scope) else 2], scope)
        if matcher.is_call_to(node, "concat_where"):
            return self.concat_where(node, scope)
        given = [self.evaluate(argument, scope) for argument in node.args]
        if matcher.is_applied_as_fieldop(node):
            stencil, domain = (self.evaluate(each, scope) for each in node.fun.args)
            return self.as_fieldop(stencil, domain, given, node.type)
        return self.evaluate(node.fun, scope)(*given)

    def execute(self, body, scope):
        for statement in body:
            if isinstance(statement, ir.IfStmt):
                holds = self.evaluate(statement.cond, scope)
                self.execute(statement.true_branch if holds else statement.false_branch, scope)
                continue
            target, domain, value = (
                self.evaluate(part, scope)
                for part in (statement.target, statement.domain, statement.expr)
            )
            # All is read before anything is written.
            written = _each(
                lambda _, d, v: {p: _read(v, p) for p in _points(d)}, target, domain, value
            )
            _each(lambda field, values: field.values.update(values), target, written)

    def run(self, program, arguments):
        """The program must have its types. Changes the fields among the arguments."""
        scope = dict(arguments)
        for each in program.declarations:
            scope[each.id] = Field(_names(self.evaluate(each.domain, scope)), {})
        self.execute(program.body, scope)

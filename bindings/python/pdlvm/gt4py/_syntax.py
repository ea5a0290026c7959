"""Makes GT4Py's nodes: the parts of the export that have no choice to make."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import count

from gt4py.next import common
from gt4py.next.iterator import ir
from gt4py.next.iterator.ir_utils.domain_utils import SymbolicDomain, SymbolicRange
from gt4py.next.type_system import type_specifications as ts

from ._bounds import ZERO, Bound
from ._coverage import NotCovered
from ._graph import Node, post_order
from ._program import Domain, Program
from ._types import INDEX

_LOCATION_NUMBER = re.compile(r'"(\d+)"')
_GRIDS = {
    "cartesian_domain": common.GridType.CARTESIAN,
    "unstructured_domain": common.GridType.UNSTRUCTURED,
}
# GT4Py's expressions are trees, so what cannot be named is written out at each use.
MOST_COPIES = 100_000


@cache
def scalar_type(dtype: str) -> ts.ScalarType:
    return ts.ScalarType(kind=ts.ScalarKind[dtype.upper()])


def literal(value: object, dtype: str = INDEX) -> ir.Literal:
    return ir.Literal(value=str(value), type=scalar_type(dtype))


def function(parameters: Iterable[str], body: ir.Expr) -> ir.Lambda:
    return ir.Lambda(params=[ir.Sym(id=name) for name in parameters], expr=body)


def let(bindings: dict[str, ir.Expr], body: ir.Expr) -> ir.FunCall:
    return ir.FunCall(fun=function(bindings, body), args=list(bindings.values()))


class Syntax:
    def __init__(self, program: Program, taken_names: Iterable[str]) -> None:
        self.program = program
        self._taken, self._numbers = set(taken_names), count()
        self._builtins: dict[str, ir.SymRef] = {}
        self._bounds: dict[Bound, ir.Expr] = {}
        self._domains: dict[int, ir.Expr] = {}
        self._arguments: dict[Node, str] = {}

    def new_name(self, stem: str) -> str:
        names = (f"__{stem}_{number}" for number in self._numbers)
        return next(name for name in names if name not in self._taken)

    def call(self, builtin: str, *arguments: ir.Expr) -> ir.FunCall:
        if builtin not in self._builtins:
            self._builtins[builtin] = ir.SymRef(id=builtin)
        return ir.FunCall(fun=self._builtins[builtin], args=list(arguments))

    def part(self, whole: ir.Expr, path: Iterable[int]) -> ir.Expr:
        return reduce(lambda outer, at: self.call("tuple_get", literal(at), outer), path, whole)

    def axis(self, name: str) -> ir.AxisLiteral:
        return ir.AxisLiteral(value=name, kind=self.program.dimensions[name].kind)

    def locate(self, made: ir.Expr, node: Node) -> ir.Expr:
        # A rule may have fused several locations. The first is that of its root.
        number = node.op and _LOCATION_NUMBER.search(node.op.location.text)
        if number:
            made.location = self.program.locations[int(number[1])]
        return made

    def expression(self, node: Node, operands: Sequence[ir.Expr]) -> ir.Expr:
        """For a node that means the same in GT4Py."""
        attributes = node.attributes
        made: ir.Expr
        match node.name:
            case "variable":
                return ir.SymRef(id=attributes["id"])
            case "builtin":
                return ir.SymRef(id=attributes["builtin"])
            case "argument":
                return ir.SymRef(id=self._argument(node))
            case "parameter":
                parameter = self.program.parameters[attributes["leaf"]]
                return self.part(ir.SymRef(id=parameter.name), parameter.path)
            case "offset":
                return ir.OffsetLiteral(value=attributes["value"])
            case "cartesian_offset":
                ends = self.axis(attributes["from"]), self.axis(attributes["to"])
                return ir.CartesianOffset(domain=ends[0], codomain=ends[1])
            case "axis":
                return self.axis(attributes["axis"])
            case "literal":
                made = literal(attributes.get("text", attributes["value"]), str(node.dtype))
            case "lambda":
                made = function(map(self._argument, node.operands[1:]), operands[0])
            case "call":
                made = ir.FunCall(fun=operands[0], args=list(operands[1:]))
            case "tuple_get":
                made = self.part(operands[0], [attributes["index"]])
            case "cast_":
                made = self.call("cast_", operands[0], ir.SymRef(id=attributes["to"]))
            case builtin:
                made = self.call(builtin, *operands)
        return self.locate(made, node)

    def _argument(self, node: Node) -> str:
        if node not in self._arguments:
            self._arguments[node] = self.new_name("arg")
        return self._arguments[node]

    def tree(self, root: Node, grid: str = "cartesian_domain") -> ir.Expr:
        """A scalar, a domain or a target, with no lets, since the backends allow none there."""
        made: dict[Node, ir.Expr] = {}
        sizes: dict[Node, int] = {}
        for node in post_order([root], lambda node: node.operands):
            sizes[node] = 1 + sum(sizes[operand] for operand in node.operands)
            # A stencil's read of a scalar is that scalar.
            if node.name in ("deref", "iterator"):
                made[node] = made[node.operands[0]]
                continue
            made[node] = self.expression(node, [made[operand] for operand in node.operands])
            if node.name == "if_":
                made[node].annex.domain = self.symbolic(Domain(grid, {}))
        if sizes[root] > MOST_COPIES:
            raise NotCovered(f"a scalar has over {MOST_COPIES} parts when it is written out")
        return made[root]

    def bound(self, bound: Bound) -> ir.Expr:
        if bound not in self._bounds:
            unknowns = {n: self.program.unknowns[n] for term in bound for n, _ in term if n != ZERO}
            dtypes = {str(node.dtype) for node in unknowns.values()} or {INDEX}
            dtype = "int64" if len(dtypes) > 1 else dtypes.pop()

            def add(number: int, value: int) -> ir.Expr:
                if number == ZERO:
                    return literal(value, dtype)
                made = self.tree(unknowns[number])
                if unknowns[number].dtype != dtype:
                    made = self.call("cast_", made, ir.SymRef(id=dtype))
                operator = "plus" if value > 0 else "minus"
                return self.call(operator, made, literal(abs(value), dtype)) if value else made

            terms = [self._fold("minimum", [add(*each) for each in term]) for term in bound]
            self._bounds[bound] = self._fold("maximum", terms)
        return self._bounds[bound]

    def _fold(self, builtin: str, operands: list[ir.Expr]) -> ir.Expr:
        return reduce(lambda a, b: self.call(builtin, a, b), operands)

    def symbolic(self, domain: Domain) -> SymbolicDomain:
        """Each is new, as DaCe's lowering changes them."""
        ranges = {
            dim: SymbolicRange(*map(self.bound, domain.ranges[dim.value]))
            for dim in self.program.in_order(domain.ranges)
        }
        return SymbolicDomain(_GRIDS[domain.grid], ranges)

    def domain(self, number: int) -> ir.Expr:
        if number not in self._domains:
            domain = self.program.domains[number]
            ranges = [
                self.call("named_range", self.axis(dim.value), each.start, each.stop)
                for dim, each in self.symbolic(domain).ranges.items()
            ]
            self._domains[number] = self.call(domain.grid, *ranges)
        return self._domains[number]

"""Writes the stencil of a field or a scan."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from gt4py.next.iterator import ir
from gt4py.next.iterator.transforms.infer_domain import DomainAccessDescriptor

from ._graph import Guards, Node, read_of, reads_of, shifts, stencil_of
from ._program import DType, Program
from ._schedule import Graph, Scheduler
from ._syntax import Syntax, function
from ._types import divides_integers

_TRIVIAL = {
    *("variable", "argument", "state", "literal", "offset", "cartesian_offset", "tuple_get"),
    *("iterator", "exists", "builtin", "lambda", "reduce", "map_list"),
}
_STATE = "__carried"
# Any iterator can tell whether a neighbour exists, and any stencil needs an argument.
_FILLER = Node("literal", attributes={"value": 0}, dtype="int32")


def sources_of(program: Program, kernels: Sequence[Node]) -> list[Node]:
    """The arguments of a stencil that computes them all."""
    found = dict.fromkeys(read.source for read in reads_of(program, stencil_of(*kernels)))
    return [source for source in found if source not in kernels] or [_FILLER]


def _may_fail(node: Node) -> bool:
    """Whether it must not be computed where the program does not ask for it."""
    is_load = node.name in ("deref", "neighbors") and node.varies
    return is_load or node.name == "argument" or divides_integers(node)


class _Stencil(Scheduler):
    def __init__(self, syntax: Syntax, sources: Iterable[Node]) -> None:
        super().__init__(syntax)
        self.parameters = {source: f"__it{number}" for number, source in enumerate(sources)}

    def operands(self, node: Node) -> Sequence[Node]:
        program = self.syntax.program
        if node.name in ("iterator", "neighbors"):
            steps = read_of(program, node).shifts
        elif node.name == "exists":
            steps = [shift for shift in shifts(program, node.operands) if shift.tag]
        else:
            return node.operands[: {"lambda": 1, "state": 0}.get(node.name)]
        return [offset for shift in steps for offset in shift.nodes]

    def is_trivial(self, node: Node) -> bool:
        return node.name in _TRIVIAL or node.name == "deref" and not self.operands(node.operands[0])

    def find_harmless(self, graph: Graph, asked: set[Node]) -> Mapping[Node, Guards]:
        harmless: set[Node] = set()
        for node, operands in graph.items():
            if node in asked or harmless.issuperset(operands) and not _may_fail(node):
                harmless.add(node)
        return dict.fromkeys(harmless, ())

    def _iterator(self, source: Node, offsets: list[ir.Expr]) -> ir.Expr:
        start = ir.SymRef(id=self.parameters[source])
        return (
            ir.FunCall(fun=self.syntax.call("shift", *offsets), args=[start]) if offsets else start
        )

    def build(self, node: Node, operands: list[ir.Expr]) -> ir.Expr:
        match node.name:
            case "state":
                return ir.SymRef(id=_STATE)
            case "iterator":
                return self._iterator(node.operands[0], operands)
            case "neighbors":
                operands = [
                    operands[-1],
                    self._iterator(node.operands[1].operands[0], operands[:-1]),
                ]
            case "exists":
                reached = self._iterator(next(iter(self.parameters)), operands)
                return self.syntax.call("can_deref", reached)
        return self.syntax.expression(node, operands)

    def join(self, choices: list[Node]) -> Node:
        # C++ widens some results, and then finds no common type for two tuples.
        branches = [
            Node("make_tuple", [Node("cast_", [c.operands[at]], {"to": c.dtype}) for c in choices])
            for at in (1, 2)
        ]
        return Node("if_", [choices[0].operands[0], *branches], op=choices[0].op)


def _is_copy(program: Program, value: Node) -> bool:
    return value.name == "deref" and not read_of(program, value.operands[0]).shifts


def apply_stencil(
    syntax: Syntax,
    kernel: Node,
    arguments: Mapping[Node, ir.Expr],
    within: Sequence[Node] = (),
    is_used: Callable[[tuple[int, ...]], bool] = lambda path: True,
) -> ir.Expr:
    """The kernel as a call of `as_fieldop`, given an argument for each source.

    The fields `within` are computed in the same stencil. `is_used` takes the path of a part.
    """
    value, *scan_options = kernel.operands
    reads = (node for node in stencil_of(*within) if node.name == "deref")
    own = {r: field.operands[0] for r in reads if (field := r.operands[0].operands[0]) in within}
    stencil: ir.Expr
    # A computed offset may be among the arguments although it changes nothing.
    is_plain = kernel.name == "field" and not own and len(arguments) == 1
    if is_plain and _is_copy(syntax.program, value):
        stencil = ir.SymRef(id="deref")
    else:
        writer = _Stencil(syntax, arguments)
        body, parameters = writer.write(value, own), list(writer.parameters.values())
        stencil = function([_STATE, *parameters] if scan_options else parameters, body)
    if scan_options:
        stencil = syntax.call("scan", stencil, *map(syntax.tree, scan_options))
    number = kernel.attributes["domain"]
    operator = syntax.call("as_fieldop", stencil, syntax.domain(number))
    made = ir.FunCall(fun=operator, args=list(arguments.values()))

    def domains(dtype: DType, path: tuple[int, ...]) -> object:
        if isinstance(dtype, tuple):
            return tuple(domains(part, (*path, at)) for at, part in enumerate(dtype))
        if is_used(path):
            return syntax.symbolic(syntax.program.domains[number])
        return DomainAccessDescriptor.NEVER

    made.annex.domain = domains(kernel.dtype, ())
    return syntax.locate(made, kernel)

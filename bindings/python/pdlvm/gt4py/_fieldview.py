"""Writes a statement as one assignment, with its fields as nested expressions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from gt4py.next.iterator import ir

from ._domains import split_point, split_ranges, target_domains
from ._graph import KERNELS, Guards, Node, find_guards, part_of
from ._program import Domain
from ._schedule import Graph, Scheduler
from ._stencils import apply_stencil, sources_of
from ._syntax import Syntax, let


def _with_domain(made: ir.Expr, domain: object) -> ir.Expr:
    """A name or a scalar has a domain for each of its uses, so it is copied."""
    if "domain" not in made.annex:
        made = type(made)(**{str(name): value for name, value in made.iter_children_items()})
        made.annex.domain = domain
    return made


class _Fields(Scheduler):
    def __init__(self, syntax: Syntax, nodes: list[Node], grid: str) -> None:
        super().__init__(syntax)
        self._grid = grid
        self._used = {part_of(node) for node in nodes}
        self._sources = {n: sources_of(syntax.program, [n]) for n in nodes if n.name in KERNELS}

    def operands(self, node: Node) -> Sequence[Node]:
        if node.name in KERNELS:
            return self._sources[node]
        if node.name == "split":
            return node.operands[1:]
        return node.operands if node.is_field else ()

    def is_trivial(self, node: Node) -> bool:
        return not node.is_field or node.name in ("parameter", "tuple_get")

    def find_harmless(self, graph: Graph, asked: set[Node]) -> Mapping[Node, Guards]:
        # If a condition guards all uses of a field, the source may compute it only under that. A
        # field of lists or of tuples has no zero to stand for it, so each branch computes its own.
        found = find_guards(graph).items()
        return {node: held for node, held in found if not held or isinstance(node.dtype, str)}

    def guarded(self, node: Node, made: ir.Expr, guards: Guards) -> ir.Expr:
        for condition, holds in reversed(guards):
            branches = (made, self._zeros(node)) if holds else (self._zeros(node), made)
            made = self.syntax.call("if_", self.syntax.tree(condition, self._grid), *branches)
            made.annex.domain = self.syntax.symbolic(self._domain(node))
        return made

    def _zeros(self, like: Node) -> ir.Expr:
        value = {"bool": False, "float32": 0.0, "float64": 0.0}.get(str(like.dtype), 0)
        zero = Node("literal", attributes={"value": value}, dtype=like.dtype)
        read = Node("deref", [Node("iterator", [zero])])
        field = Node("field", [read], {"domain": like.attributes["domain"]}, dtype=like.dtype)
        return apply_stencil(self.syntax, field, {zero: self.syntax.tree(zero)})

    def join(self, choices: list[Node]) -> Node:
        branches = [
            Node("make_tuple", [choice.operands[at] for choice in choices], is_field=True)
            for at in (1, 2)
        ]
        operands = [choices[0].operands[0], *branches]
        return Node("if_", operands, {"parts": choices}, choices[0].op, is_field=True)

    def _domain(self, node: Node) -> Domain:
        return self.syntax.program.domains[node.attributes["domain"]]

    def build(self, node: Node, operands: list[ir.Expr]) -> ir.Expr:
        syntax = self.syntax
        if not node.is_field:
            return syntax.tree(node, self._grid)
        if node.name in KERNELS:
            arguments = dict(zip(self._sources[node], operands, strict=True))
            return apply_stencil(syntax, node, arguments, (), lambda at: (node, at) in self._used)
        made = self._split(node, operands) if node.name == "split" else None
        made = made or syntax.expression(node, operands)
        if "parts" in node.attributes:
            parts = node.attributes["parts"]
            made.annex.domain = tuple(syntax.symbolic(self._domain(part)) for part in parts)
        elif "domain" in node.attributes:
            made.annex.domain = syntax.symbolic(self._domain(node))
        return made

    def _split(self, split: Node, branches: list[ir.Expr]) -> ir.Expr:
        syntax, program = self.syntax, self.syntax.program
        sides = split_ranges(program, split, self._domain(split).ranges)
        for at, (branch, side) in enumerate(zip(split.operands[1:], sides, strict=True)):
            own = syntax.symbolic(Domain(self._grid, {dim: side[dim] for dim in branch.dims}))
            if getattr(branches[at].annex, "domain", own) != own:
                # DaCe takes all points of a branch's domain, and another `if` needs more of these.
                name = syntax.new_name("v")
                branches[at] = let({name: branches[at]}, _with_domain(ir.SymRef(id=name), own))
            branches[at] = _with_domain(branches[at], own)
        axis, point = (
            syntax.axis(split.attributes["axis"]),
            syntax.bound(split_point(program, split)),
        )
        lower = syntax.call("named_range", axis, ir.InfinityLiteral.NEGATIVE, point)
        made = syntax.call("concat_where", syntax.call(self._grid, lower), *branches)
        return syntax.locate(made, split)


def _nest_like(target: Node, values: Iterator[Node]) -> Node:
    if target.name != "make_tuple":
        return next(values)
    return Node("make_tuple", [_nest_like(part, values) for part in target.operands], is_field=True)


def write_assignment(syntax: Syntax, nodes: list[Node], source: ir.Stmt) -> ir.SetAt:
    """Takes the snapshot of a `write`, and the statement that it came from."""
    target, domain, *outputs = nodes[-1].operands
    domains = list(target_domains(syntax.program, target, domain))
    grid = domains[0].grid if domains else "cartesian_domain"
    value = _Fields(syntax, nodes, grid).write(_nest_like(target, iter(outputs)), {})

    def nested(tree: Node, each: Iterator[Domain]) -> object:
        if tree.name == "make_tuple":
            return tuple(nested(part, each) for part in tree.operands)
        return syntax.symbolic(next(each))

    return ir.SetAt(
        expr=_with_domain(value, nested(target, iter(domains))),
        domain=syntax.tree(domain),
        target=syntax.tree(target),
        location=source.location,
    )

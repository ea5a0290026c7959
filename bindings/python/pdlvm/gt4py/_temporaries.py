"""Writes a statement as an assignment for each loop, with temporaries between them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from gt4py.next.iterator import ir

from ._bounds import maximum
from ._coverage import NotCovered
from ._graph import KERNELS, Guards, Node, leaves, part_of
from ._loops import plan_loops
from ._program import Domain
from ._stencils import apply_stencil, sources_of
from ._syntax import Syntax, let, scalar_type


class _Store(NamedTuple):
    """A part of a kernel's value, and the field that gets it."""

    kernel: Node
    path: tuple[int, ...]
    target: ir.Expr

    @property
    def value(self) -> Node:
        value = self.kernel.operands[0]
        for index in self.path:
            value = value.operands[index]
        return value


class Temporaries:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._names: dict[tuple[Node, tuple[int, ...]], ir.Expr] = {}
        self.declarations: list[ir.Temporary] = []

    def write(self, nodes: list[Node], source: ir.Stmt) -> list[ir.Stmt]:
        """Takes the snapshot of a `write`, and the statement that it came from."""
        syntax, program = self._syntax, self._syntax.program
        target, _, *outputs = nodes[-1].operands
        loops = plan_loops(program, nodes)
        sources = [sources_of(program, loop.kernels) for loop in loops]
        stores: dict[Node, list[_Store]] = defaultdict(list)
        for node in (each for found in sources for each in found):
            kernel, path = part_of(node)
            if kernel.name in KERNELS and (kernel, path) not in self._names:
                stores[kernel].append(_Store(kernel, path, self._declare(node)))
        for output, leaf in zip(outputs, leaves(target), strict=True):
            kernel, path = part_of(output)
            stores[kernel].append(_Store(kernel, path, syntax.tree(leaf)))
        statements = []
        for (kernels, guards), found in zip(loops, sources, strict=True):
            statement = self._assign(kernels, found, [s for each in kernels for s in stores[each]])
            statement.location = source.location
            statements.append(self._guarded(statement, guards))
        return statements

    def _extent(self, kernel: Node) -> ir.Expr:
        """Its domain, with no stop below its start. C++ takes a negative size for a huge one."""
        program = self._syntax.program
        grid, ranges = program.domains[kernel.attributes["domain"]]
        sound = {dim: (start, maximum(start, stop)) for dim, (start, stop) in ranges.items()}
        return self._syntax.domain(program.number_domain(Domain(grid, sound)))

    def _declare(self, node: Node) -> ir.Expr:
        if not isinstance(node.dtype, str):
            raise NotCovered("a field of lists or of tuples would have to be stored")
        name, dtype = self._syntax.new_name("tmp"), scalar_type(node.dtype)
        domain = self._extent(part_of(node)[0])
        self.declarations.append(ir.Temporary(id=name, domain=domain, dtype=dtype))
        return self._names.setdefault(part_of(node), ir.SymRef(id=name))

    def _assign(self, kernels: list[Node], sources: list[Node], stores: list[_Store]) -> ir.SetAt:
        syntax, kernel = self._syntax, kernels[-1]
        # The C++ backend writes to a part of a parameter only as the element of a tuple.
        is_single = len(stores) == 1 and isinstance(stores[0].target, ir.SymRef)

        def gather(parts: list[ir.Expr]) -> ir.Expr:
            return parts[0] if is_single else syntax.call("make_tuple", *parts)

        if kernel.name == "field":
            parts = [store.value for store in stores]
            value = Node("make_tuple", parts, dtype=tuple(part.dtype for part in parts))
            value = parts[0] if is_single else value
            kernel = replace(kernel, operands=[value], dtype=value.dtype)
        arguments = [self._names.get(part_of(each)) or syntax.tree(each) for each in sources]
        made = apply_stencil(syntax, kernel, dict(zip(sources, arguments, strict=True)), kernels)
        if kernel.name == "sweep" and (stores[0].path or not is_single):
            # A scan stores what this function makes of its state.
            state = syntax.new_name("scan")
            made = let(
                {state: made}, gather([syntax.part(ir.SymRef(id=state), s.path) for s in stores])
            )
        domain = self._extent(kernel)
        return ir.SetAt(expr=made, domain=domain, target=gather([store.target for store in stores]))

    def _guarded(self, statement: ir.Stmt, guards: Guards) -> ir.Stmt:
        for condition, holds in reversed(guards):
            branches = ([statement], []) if holds else ([], [statement])
            test = self._syntax.tree(condition)
            statement = ir.IfStmt(cond=test, true_branch=branches[0], false_branch=branches[1])
        return statement

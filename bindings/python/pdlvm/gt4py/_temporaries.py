"""Writes a statement as an assignment for each stencil, with temporaries between them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import TypeAlias

from gt4py.next.iterator import ir

from ._coverage import NotCovered
from ._fusion import parameter_reads
from ._graph import KERNELS, Node, leaves, part_of
from ._stencils import apply_stencil, sources_of
from ._syntax import Syntax, let, scalar_type

_Path: TypeAlias = tuple[int, ...]
# Scalar conditions, outermost first, each with the value that it has.
_Guards: TypeAlias = tuple[tuple[Node, bool], ...]


def _find_guards(nodes: list[Node]) -> dict[Node, _Guards]:
    """For each node, what holds whenever it is needed."""
    guards: dict[Node, _Guards] = {nodes[-1]: ()}
    for node in reversed(nodes):
        for at, operand in enumerate(node.operands):
            held = guards[node]
            if node.name == "if_" and at and not node.operands[0].varies:
                held = (*held, (node.operands[0], at == 1))
            # Only a common start is kept, as a condition may be safe only under those before it.
            other = guards.setdefault(operand, held)
            if other is not held:
                common = [a == b for a, b in zip(held, other, strict=False)] + [False]
                guards[operand] = held[: common.index(False)]
    return guards


class Temporaries:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self.declarations: list[ir.Temporary] = []

    def write(self, nodes: list[Node], source: ir.SetAt) -> list[ir.Stmt]:
        """Takes the snapshot of a `write`, and the statement that it came from."""
        syntax, program = self._syntax, self._syntax.program
        target, _, *outputs = nodes[-1].operands
        sources = {node: sources_of(program, node) for node in nodes if node.name in KERNELS}
        self._names: dict[tuple[Node, _Path], str] = {}
        stores: dict[Node, list[tuple[_Path, ir.Expr]]] = defaultdict(list)
        for node in (each for found in sources.values() for each in found):
            kernel, path = part_of(node)
            if kernel in sources and (kernel, path) not in self._names:
                stores[kernel].append((path, self._declare(node)))
        last = {}
        for output, leaf in zip(outputs, leaves(target), strict=True):
            kernel, path = part_of(output)
            stores[kernel].append((path, syntax.tree(leaf)))
            last[kernel] = 1 if parameter_reads(program, kernel) else 2
        guards = _find_guards(nodes)
        statements = []
        for kernel in sorted(sources, key=lambda each: last.get(each, 0)):
            statement = self._assign(kernel, sources[kernel], stores[kernel])
            statement.location = source.location
            statements.append(self._guarded(statement, guards[kernel]))
        return statements

    def _declare(self, node: Node) -> ir.Expr:
        if not isinstance(node.dtype, str):
            raise NotCovered("a field of lists or of tuples would have to be stored")
        name = self._names[part_of(node)] = self._syntax.new_name("tmp")
        domain = self._syntax.domain(part_of(node)[0].attributes["domain"])
        self.declarations.append(ir.Temporary(id=name, domain=domain, dtype=scalar_type(node.dtype)))
        return ir.SymRef(id=name)

    def _argument(self, source: Node) -> ir.Expr:
        name = self._names.get(part_of(source))
        return ir.SymRef(id=name) if name else self._syntax.tree(source)

    def _assign(self, kernel: Node, sources: list[Node], stores: list[tuple[_Path, ir.Expr]]) -> ir.SetAt:
        syntax = self._syntax
        paths, targets = zip(*stores, strict=True)
        # The C++ backend writes to a part of a parameter only as the element of a tuple.
        is_single = len(targets) == 1 and isinstance(targets[0], ir.SymRef)
        if kernel.name == "field":
            parts = [_part(kernel.operands[0], path) for path in paths]
            value = parts[0] if is_single else _tuple_of(parts)
            kernel = replace(kernel, operands=[value], dtype=value.dtype)
        arguments = [self._argument(source) for source in sources]
        made = apply_stencil(syntax, kernel, sources, arguments, lambda path: True)
        if kernel.name == "sweep" and not (is_single and paths == ((),)):
            # A scan stores what this function makes of its state.
            state = syntax.new_name("scan")
            parts = [syntax.part(ir.SymRef(id=state), path) for path in paths]
            made = let({state: made}, parts[0] if is_single else syntax.call("make_tuple", *parts))
        return ir.SetAt(
            expr=made,
            domain=syntax.domain(kernel.attributes["domain"]),
            target=targets[0] if is_single else syntax.call("make_tuple", *targets),
        )

    def _guarded(self, statement: ir.Stmt, guards: _Guards) -> ir.Stmt:
        for condition, holds in reversed(guards):
            branches = ([statement], []) if holds else ([], [statement])
            test = self._syntax.tree(condition)
            statement = ir.IfStmt(cond=test, true_branch=branches[0], false_branch=branches[1])
        return statement


def _part(value: Node, path: _Path) -> Node:
    for index in path:
        value = value.operands[index]
    return value


def _tuple_of(parts: list[Node]) -> Node:
    return Node("make_tuple", parts, dtype=tuple(part.dtype for part in parts))

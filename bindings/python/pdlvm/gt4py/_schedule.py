"""Writes a graph as an expression: it decides where each value that is used twice gets its let.

A let goes around the smallest expression that holds all its uses, as in C++ it copies what that
uses. If they are in several branches, the value is computed ahead of them where that cannot fail,
and otherwise in each. The rules take an `if` of tuples apart, so `if`s on one condition are joined
again here, and their branches share their work.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import TypeAlias

from gt4py.next.iterator import ir

from ._coverage import NotCovered
from ._graph import Guards, Node, post_order
from ._syntax import MOST_COPIES, Syntax, let

# A branch, as its node and the number of its operand; or None for the expression itself.
_Place: TypeAlias = tuple[Node, int] | None
# Each node's operands. A node comes after them.
Graph: TypeAlias = dict[Node, list[Node]]
_HERE: frozenset[_Place] = frozenset([None])


def _is_branch(node: Node, operand: int) -> bool:
    return node.name == "lambda" or node.name == "if_" and operand > 0


def _is_lazy(node: Node, operands: list[Node]) -> bool:
    return node.name == "if_" and bool(operands) and "eager" not in node.attributes


def _independent_groups(graph: Graph, choices: set[Node]) -> list[list[Node]]:
    """Two that have equally long chains of the others below them do not need each other."""
    depths: dict[Node, int] = {}
    groups: dict[int, list[Node]] = defaultdict(list)
    for node, operands in graph.items() if len(choices) > 1 else ():
        depths[node] = max([depths[each] for each in operands], default=0)
        if node in choices:
            depths[node] += 1
            groups[depths[node]].append(node)
    return [group for group in groups.values() if len(group) > 1]


def _dominators(graph: Graph, eligible: set[Node]) -> dict[Node, Node]:
    """For each node, the nearest eligible one through which all paths to it lead, or the root."""
    numbers = {node: number for number, node in enumerate(graph)}
    found: dict[Node, Node] = {}
    for node in reversed(graph):
        for operand in graph[node]:
            a = node if node in eligible else found.get(node, node)
            b = found.get(operand, a)
            while a is not b:
                a, b = (found[a], b) if numbers[a] < numbers[b] else (a, found[b])
            found[operand] = a
    return found


class Scheduler(ABC):
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self._built = 0

    @abstractmethod
    def operands(self, node: Node) -> Sequence[Node]: ...

    @abstractmethod
    def is_trivial(self, node: Node) -> bool:
        """Whether it is written at each use, and never named."""

    @abstractmethod
    def find_harmless(self, graph: Graph, asked: set[Node]) -> Mapping[Node, Guards]:
        """The nodes that may be computed ahead of all branches, each with the guards it then needs.

        The `asked` are among them.
        """

    def guarded(self, node: Node, made: ir.Expr, guards: Guards) -> ir.Expr:
        """What computes the node only if the guards hold."""
        return made

    @abstractmethod
    def build(self, node: Node, operands: list[ir.Expr]) -> ir.Expr: ...

    @abstractmethod
    def join(self, choices: list[Node]) -> Node:
        """One `if` that gives the tuple of what these give."""

    def write(
        self, root: Node, outer: Mapping[Node, Node], safe: Set[Node] = frozenset()
    ) -> ir.Expr:
        """`outer` has what stands for some nodes. The `safe` are harmless further out."""
        stand_ins = dict(outer)
        graph, asked = self._join_choices(root, stand_ins)
        harmless = self.find_harmless(graph, asked | graph.keys() & safe)
        inline, levels = self._place(graph, harmless.keys())
        names = {node: self.syntax.new_name("v") for node in levels}
        for node, name in names.items():
            stand_ins[node] = Node("variable", attributes={"id": name})
        self._built += len(inline)
        if self._built > 10 * MOST_COPIES:
            raise NotCovered("too much work would be repeated in the branches of `if`s")
        made: dict[Node, ir.Expr] = {}
        # DaCe cannot lower a let around a scan that has an unused part.
        eligible = {
            node for node, is_single in inline.items() if is_single and node.name != "sweep"
        }
        homes = _dominators(graph, eligible) if names else {}
        lets: dict[Node, dict[int, dict[str, ir.Expr]]] = defaultdict(lambda: defaultdict(dict))
        for node in inline:
            operands = [
                self.write(each, stand_ins, harmless.keys()) if _is_branch(node, at) else made[each]
                for at, each in enumerate(graph[node])
            ]
            made[node] = self.build(node, operands)
            for _, bindings in sorted(lets.pop(node, {}).items()):
                made[node] = let(bindings, made[node])
            if node in names:
                in_force = harmless.get(homes[node], ())
                needed = dict.fromkeys(g for g in harmless.get(node, ()) if g not in in_force)
                value = self.guarded(node, made[node], tuple(needed))
                lets[homes[node]][levels[node]][names[node]] = value
                made[node] = ir.SymRef(id=names[node])
        return made[next(reversed(graph))]

    def _graph(self, root: Node, stand_ins: Mapping[Node, Node]) -> Graph:
        def resolve(node: Node) -> Node:
            while node in stand_ins:
                node = stand_ins[node]
            return node

        def visit(node: Node) -> list[Node]:
            found[node] = [resolve(operand) for operand in self.operands(node)]
            return found[node]

        found: Graph = {}
        return {node: found[node] for node in post_order([resolve(root)], visit)}

    @staticmethod
    def _asked_for(graph: Graph) -> set[Node]:
        """The nodes that the program asks for whichever way its conditions go."""
        sets: dict[Node, int] = {}
        for bit, (node, operands) in enumerate(graph.items()):
            below = 0
            if _is_lazy(node, operands):
                below = sets[operands[0]] | sets[operands[1]] & sets[operands[2]]
            elif node.name != "lambda":
                for operand in operands:
                    below |= sets[operand]
            sets[node] = below | 1 << bit
        bits = reversed(f"{sets[next(reversed(graph))]:b}")
        return {node for node, bit in zip(graph, bits, strict=True) if bit == "1"}

    def _join_choices(self, root: Node, stand_ins: dict[Node, Node]) -> tuple[Graph, set[Node]]:
        """Gives the graph then, and its nodes that are asked for."""
        graph = self._graph(root, stand_ins)
        asked = self._asked_for(graph)
        by_condition: dict[Node, set[Node]] = defaultdict(set)
        # Later ones go first, as what they ask for together is more than each does.
        for node, operands in reversed(graph.items()):
            if _is_lazy(node, operands) and isinstance(node.dtype, str):
                by_condition[operands[0]].add(node)
        for choices in by_condition.values():
            groups = _independent_groups(graph, choices & asked)
            for group in groups:
                whole = self.join(group)
                for at, node in enumerate(group):
                    stand_ins[node] = Node(
                        "tuple_get", [whole], {"index": at}, is_field=node.is_field
                    )
            if groups:
                graph = self._graph(root, stand_ins)
                asked = self._asked_for(graph)
        return graph, asked

    def _place(self, graph: Graph, harmless: Set[Node]) -> tuple[dict[Node, bool], dict[Node, int]]:
        """Gives the nodes outside any branch, each with whether it is written just once.

        Then gives those that get a let, each with a level that is above those of its users.
        """
        root = next(reversed(graph))
        places: dict[Node, set[_Place]] = defaultdict(set, {root: {None}})
        uses, depths = defaultdict(int, {root: 1}), defaultdict[Node, int](int)
        inline, levels = {}, {}
        for node in reversed(graph):
            where, is_trivial = frozenset(places.pop(node)), self.is_trivial(node)
            if len(where) > 1 and not is_trivial and node in harmless:
                where = _HERE
            if None in where:
                inline[node] = where == _HERE and not is_trivial
            if where == _HERE and uses[node] > 1 and not is_trivial:
                levels[node] = depths[node] = depths[node] + 1
            for at, operand in enumerate(graph[node]):
                own = (node, at) if _is_branch(node, at) else None
                places[operand].update(place or own for place in where)
                uses[operand] += uses[node] if is_trivial else len(where)
                depths[operand] = max(depths[operand], depths[node])
        return dict(reversed(inline.items())), levels

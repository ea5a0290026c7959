"""A statement as the analyses and the export see it: a snapshot of its ops, with their types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .. import Operation, Value
from ._program import DType, Program

_T = TypeVar("_T")

_ATTRIBUTES = {
    "parameter": ("leaf",),
    "literal": ("value", "text"),
    "infinity": ("is_positive",),
    "axis": ("axis",),
    "offset": ("value",),
    "cartesian_offset": ("from", "to"),
    "builtin": ("builtin",),
    "call": ("over",),
    "tuple_get": ("index",),
    "cast_": ("to",),
    "if_": ("eager", "domain"),
    "index": ("domain",),
    "field": ("axes", "domain", "fused"),
    "sweep": ("axes", "domain"),
    "split": ("axis", "inclusive", "domain"),
}

# These have a value at each point, which is their first operand.
KERNELS = ("field", "sweep")


@dataclass(eq=False, slots=True)
class Node:
    """An op, or an `argument` of a lambda. A lambda's operands are its body and its arguments."""

    name: str
    operands: list[Node] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)
    op: Operation | None = None
    dtype: DType = None
    # A field's dimensions; or those on which a value within a stencil depends.
    dims: frozenset[str] = frozenset()
    is_field: bool = False
    # Whether it can differ from point to point.
    varies: bool = False


def post_order(roots: Iterable[_T], operands: Callable[[_T], Iterable[_T]]) -> list[_T]:
    """All that the roots reach, each after its operands."""
    seen: set[_T] = set()
    order: list[_T] = []
    path: list[_T] = []
    pending = [iter(roots)]
    while pending:
        for item in pending[-1]:
            if item not in seen:
                seen.add(item)
                path.append(item)
                pending.append(iter(operands(item)))
                break
        else:
            pending.pop()
            if path:
                order.append(path.pop())
    return order


def snapshot(root: Operation) -> list[Node]:
    """The nodes that the op reaches, each after its operands. Its own is the last."""
    nodes: dict[Value, Node] = {}

    def node_of(value: Value) -> Node:
        node = nodes.get(value)
        if node is None:
            node = nodes[value] = Node("argument", op=value.defining_op)
        return node

    def read(node: Node) -> list[Node]:
        if node.op is None:
            return []
        node.name = node.op.name.removeprefix("gt.")
        operands = node.op.operands
        if node.name == "lambda":
            body = node.op.regions[0].blocks[0]
            operands = (*body.operations[-1].operands, *body.arguments)
        for key in _ATTRIBUTES.get(node.name, ()):
            attribute = node.op.attributes.get(key)
            if attribute is not None:
                node.attributes[key] = attribute.value
                if node.name == "literal" and key == "value":
                    node.attributes["type"] = str(attribute.type)
        node.operands = [node_of(value) for value in operands]
        return node.operands

    return post_order([Node("", op=root)], read)


def stencil_operands(node: Node) -> Sequence[Node]:
    """The operands that are computed at the same point as the node."""
    return node.operands[1:] if node.name in ("iterator", "state") else node.operands


def stencil_of(*kernels: Node) -> list[Node]:
    """The nodes that their values are computed with, each after its operands."""
    return post_order([kernel.operands[0] for kernel in kernels], stencil_operands)


def leaves(tree: Node) -> Iterator[Node]:
    if tree.name == "make_tuple":
        for element in tree.operands:
            yield from leaves(element)
    else:
        yield tree


def part_of(node: Node) -> tuple[Node, tuple[int, ...]]:
    """The tuple that the node is taken from, and the indices that lead there."""
    path: tuple[int, ...] = ()
    while node.name == "tuple_get":
        node, path = node.operands[0], (node.attributes["index"], *path)
    return node, path


# Scalar conditions, outermost first, each with the value that it has.
Guards: TypeAlias = tuple[tuple[Node, bool], ...]


def find_guards(graph: Mapping[Node, list[Node]]) -> dict[Node, Guards]:
    """For each node, what holds whenever it is needed. Each comes after its operands."""
    guards: dict[Node, Guards] = {}
    for node in reversed(list(graph)):
        operands, own = graph[node], guards.setdefault(node, ())
        for at, operand in enumerate(operands):
            is_branch = node.name == "if_" and at > 0 and not operands[0].varies
            held = (*own, (operands[0], at == 1)) if is_branch else own
            other = guards.setdefault(operand, held)
            if other is not held:
                guards[operand] = tuple(filter(set(held).__contains__, other))
    return guards


class Shift(NamedTuple):
    """A step from one dimension to another: by a distance, or with a tag to a neighbour."""

    source: str
    target: str
    tag: str | None
    amount: int | None  # None if it is computed, or stands for all neighbours
    nodes: tuple[Node, ...]


def shifts(program: Program, offsets: Sequence[Node]) -> list[Shift]:
    """The offsets come in pairs. A last tag may stand alone, for all its neighbours."""
    found = []
    for at in range(0, len(offsets), 2):
        way, *rest = pair = offsets[at : at + 2]
        amount = rest[0].attributes.get("value") if rest else None
        if way.name == "cartesian_offset":
            ends = way.attributes["from"], way.attributes["to"], None
        else:
            tag = way.attributes.get("value", way.name)
            connectivity = program.connectivity(tag)
            ends = connectivity.domain[0].value, connectivity.codomain.value, tag
        found.append(Shift(*ends, amount, tuple(pair)))
    return found


class Read(NamedTuple):
    source: Node
    shifts: list[Shift]  # only those that change which of its values is read
    dims: frozenset[str]  # on which that depends
    is_list: bool


def read_of(program: Program, reader: Node) -> Read:
    """Takes an iterator, or the `neighbors` of one."""
    *tag, iterator = reader.operands if reader.name == "neighbors" else [reader]
    source, *offsets = iterator.operands
    dims, kept = source.dims, list[Shift]()
    for shift in reversed(shifts(program, offsets + tag) if offsets or tag else ()):
        if shift.target in dims or len(shift.nodes) == 1:
            dims = dims - {shift.target} | {shift.source}
            kept.insert(0, shift)
    return Read(source, kept, dims, bool(tag))


def reads_of(program: Program, stencil: Iterable[Node]) -> list[Read]:
    return [
        read_of(program, node.operands[0] if node.name == "deref" else node)
        for node in stencil
        if node.name in ("deref", "neighbors")
    ]

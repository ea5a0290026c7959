"""Decides which fields are computed where they are read, and which outputs need a buffer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import TypeAlias

from ._graph import KERNELS, Node, Read, leaves, part_of, post_order, reads_of, stencil_of
from ._program import ListOf, Program
from ._types import divides_integers

# Where a value is computed: in which loop, and how far from that loop's point.
_Site: TypeAlias = tuple[Node, tuple[tuple[Hashable, ...], ...]]

_MOVES = {"iterator", "deref", "offset", "cartesian_offset", "literal", "cast_"}
_CHEAP = {"plus", "minus", "multiplies", "neg", "abs", "minimum", "maximum", "not_"}
# Doing this many of those again costs less than storing a value and loading it.
_MOST_REPEATED = 4


def _must_fuse(program: Program, field: Node) -> bool:
    """GT4Py's C++ backend cannot store these."""
    if isinstance(field.dtype, ListOf) or not field.dims:
        return True
    is_unstructured = program.domains[field.attributes["domain"]].grid == "unstructured_domain"
    return is_unstructured and all(map(program.is_vertical, field.dims))


def _is_cheap_to_repeat(stencil: list[Node], reads: list[Read], most: int) -> bool:
    work = [node.name for node in stencil if node.varies and node.name not in _MOVES]
    loads = sum(read.source.is_field for read in reads)
    return loads <= 1 and len(work) <= most and _CHEAP.issuperset(work)


def _is_computed_once(sites: set[_Site]) -> bool:
    # Through a table, two points can reach the same one.
    return len(sites) == 1 and all(tag is None for _, path in sites for _, tag, _ in path)


def _choose_fields(program: Program, nodes: list[Node], most_repeated: int) -> list[Node]:
    stored = {part_of(node)[0] for node in nodes if node.name == "tuple_get"}
    stored.update(nodes[-1].operands)
    sites: dict[Node, set[_Site]] = defaultdict(set)
    chosen = []
    for kernel in reversed([node for node in nodes if node.name in KERNELS]):
        stencil = stencil_of(kernel)
        reads = reads_of(program, stencil)
        is_fused = (
            kernel.name == "field"
            and kernel not in stored
            and (
                _is_computed_once(sites[kernel])
                or _must_fuse(program, kernel)
                or _is_cheap_to_repeat(stencil, reads, most_repeated)
            )
        )
        if is_fused and "fused" not in kernel.attributes:
            chosen.append(kernel)
        for read in reads:
            steps = tuple((s.source, s.tag, s.amount) for s in read.shifts)
            if read.is_list:
                stored.add(read.source)
            # Two sites are enough to show that there are several.
            for loop, path in list(sites[kernel])[:2] if is_fused else [(kernel, ())]:
                sites[read.source].add((loop, path + steps))
    return chosen


def _choose_scalars(nodes: list[Node]) -> list[Node]:
    """An argument of a stencil cannot hold an `if`, and is computed whichever branch reads it."""
    lazy: set[Node] = set()
    for node in nodes:
        is_lazy = node.name == "if_" or divides_integers(node) or not lazy.isdisjoint(node.operands)
        if is_lazy and not node.varies:
            lazy.add(node)
    read = [node.operands[0] for node in nodes if node.name == "iterator"]
    return post_order(
        filter(lazy.__contains__, read), lambda n: filter(lazy.__contains__, n.operands)
    )


def plan_fusion(program: Program, nodes: list[Node]) -> list[Node]:
    """What to fuse next. Work is repeated only once all else is fused, and its cost is in view."""
    scalars = [n for n in _choose_scalars(nodes) if n.op and "fused_scalar" not in n.op.attributes]
    fields = _choose_fields(program, nodes, 0) or _choose_fields(program, nodes, _MOST_REPEATED)
    return scalars + fields


def parameter_reads(program: Program, kernel: Node) -> list[Read]:
    reads = reads_of(program, stencil_of(kernel))
    return [read for read in reads if read.source.name == "parameter" and read.source.is_field]


def find_hazards(program: Program, nodes: list[Node]) -> list[int]:
    """The outputs that must wait in a temporary until the parameters have been read.

    A caller may pass one field as two parameters. So of the loops that read parameters, only one
    may write to the target; and if there are several, only one that reads at its own point.
    An output that another loop reads would be written too early, so it waits too.
    """
    target, _, *outputs = nodes[-1].operands
    sources = {part_of(node.operands[0])[0] for node in nodes if node.name == "iterator"}
    places: dict[Node, list[int]] = defaultdict(list)
    for number, output in enumerate(outputs):
        places[part_of(output)[0]].append(number)
    reads = {kernel: found for kernel in places if (found := parameter_reads(program, kernel))}
    written = set(leaves(target))

    def may_write(kernel: Node) -> bool:
        if kernel in sources:
            return False
        shifted = [read.source for read in reads[kernel] if read.shifts]
        return written.isdisjoint(shifted) if len(places) == 1 else not shifted

    direct = max(filter(may_write, reads), key=lambda kernel: len(places[kernel]), default=None)
    waiting = [each for each in places if each in sources or each in reads and each is not direct]
    return [number for kernel in waiting for number in places[kernel]]

"""Puts the fields and scans of a statement into loops, and the loops in order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

from ._fusion import parameter_reads
from ._graph import KERNELS, Node, part_of, reads_of, stencil_of
from ._program import Program

# Scalar conditions, outermost first, each with the value that it has.
Guards: TypeAlias = tuple[tuple[Node, bool], ...]

_ALWAYS = Node("literal", attributes={"value": True}, dtype="bool")


class Loop(NamedTuple):
    kernels: list[Node]  # of one domain; they read one another only at the current point
    guards: Guards


def _find_guards(nodes: list[Node]) -> dict[Node, Guards]:
    """For each node, what holds whenever it is needed."""
    guards: dict[Node, Guards] = {nodes[-1]: ()}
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


def plan_loops(program: Program, nodes: list[Node]) -> list[Loop]:
    """Takes the snapshot of a `write`. Each field goes into the last loop that it can."""
    guards = _find_guards(nodes)
    outputs = dict.fromkeys(part_of(output)[0] for output in nodes[-1].operands[2:])

    def kind(kernel: Node) -> Hashable:
        can_share = (
            kernel.name == "field" and isinstance(kernel.dtype, str) and kernel not in outputs
        )
        return (kernel.attributes["domain"], guards[kernel]) if can_share else kernel

    # How many loops must follow. The one output that may read parameters goes before the others.
    later = {output: int(bool(parameter_reads(program, output))) for output in outputs}
    loops: dict[tuple[int, Hashable], list[Node]] = defaultdict(list)
    for kernel in reversed([node for node in nodes if node.name in KERNELS]):
        loops[later[kernel], kind(kernel)].insert(0, kernel)
        for read in reads_of(program, stencil_of(kernel)):
            source = part_of(read.source)[0]
            if source.name in KERNELS:
                must_wait = bool(read.shifts) or kind(source) != kind(kernel)
                later[source] = max(later.get(source, 2), later[kernel] + must_wait)
            # The C++ backend runs scans that follow one another column by column.
            is_sideways = not all(program.is_vertical(shift.source) for shift in read.shifts)
            if is_sideways and kernel.name == source.name == "sweep":
                guards[kernel] += ((_ALWAYS, True),)
    in_order = sorted(reversed(loops.items()), key=lambda item: -item[0][0])
    return [Loop(kernels, guards[kernels[0]]) for _, kernels in in_order]

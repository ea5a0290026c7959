"""Puts the fields and scans of a statement into loops, and the loops in order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from ._fusion import parameter_reads
from ._graph import KERNELS, Guards, Node, Read, find_guards, part_of, reads_of, stencil_of
from ._program import Program

_ALWAYS = Node("literal", attributes={"value": True}, dtype="bool")


class Loop(NamedTuple):
    kernels: list[Node]  # of one domain; they read one another only at the current point
    guards: Guards


def _crosses_columns(program: Program, read: Read) -> bool:
    """Whether it reads another column of a field that a scan may write."""
    is_sideways = not all(program.is_vertical(shift.source) for shift in read.shifts)
    return is_sideways and part_of(read.source)[0].name in ("sweep", "parameter")


def plan_loops(program: Program, nodes: list[Node]) -> list[Loop]:
    """Takes the snapshot of a `write`. Each field goes into the last loop that it can."""
    # A condition may lose those before it, as the rules have made divisions safe.
    guards = find_guards({node: node.operands for node in nodes})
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
        reads = reads_of(program, stencil_of(kernel))
        for read in reads:
            source = part_of(read.source)[0]
            if source.name in KERNELS:
                must_wait = bool(read.shifts) or kind(source) != kind(kernel)
                later[source] = max(later.get(source, 2), later[kernel] + must_wait)
        if kernel.name == "sweep" and any(_crosses_columns(program, read) for read in reads):
            # The C++ backend runs scans that follow one another column by column, unless an `if`
            # parts them.
            guards[kernel] += ((_ALWAYS, True),)
    in_order = sorted(reversed(loops.items()), key=lambda item: -item[0][0])
    return [Loop(kernels, guards[kernels[0]]) for _, kernels in in_order]

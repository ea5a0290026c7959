"""Domain inference: from the points that a statement writes, those of each field that it reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from gt4py.next import common

from . import _bounds as bounds
from ._bounds import Bound
from ._checks import check_scalar
from ._coverage import NotCovered
from ._graph import KERNELS, Node, Shift, leaves, reads_of, stencil_of
from ._program import Domain, Program, Ranges


def _structure(node: Node) -> Hashable:
    return node.name, tuple(node.attributes.items()), tuple(map(_structure, node.operands))


def _without_ops(node: Node) -> Node:
    """A bound may outlast the ops that it was read from."""
    return replace(node, op=None, operands=[_without_ops(operand) for operand in node.operands])


def bound_of(program: Program, scalar: Node) -> Bound:
    if scalar.name == "literal":
        return bounds.constant(int(scalar.attributes["value"]))
    if scalar.name in ("plus", "minus", "minimum", "maximum"):
        a, b = (bound_of(program, operand) for operand in scalar.operands)
        if scalar.name.endswith("mum"):
            return bounds.minimum(a, b) if scalar.name == "minimum" else bounds.maximum(a, b)
        if (distance := bounds.as_constant(b)) is not None:
            return bounds.plus(a, distance if scalar.name == "plus" else -distance)
        if (distance := bounds.as_constant(a)) is not None and scalar.name == "plus":
            return bounds.plus(b, distance)
    return bounds.unknown(program.unknowns.add(_structure(scalar), _without_ops(scalar)))


def _domain_of(program: Program, domain: Node) -> Domain:
    if domain.name not in ("cartesian_domain", "unstructured_domain"):
        raise NotCovered(f"a statement's domain is a `{domain.name}`")
    ranges = {}
    for each in domain.operands:
        if each.name != "named_range" or each.operands[0].name != "axis":
            raise NotCovered("a statement's domain does not list its ranges")
        axis, start, stop = each.operands
        check_scalar(start)
        check_scalar(stop)
        if not program.is_local(axis.attributes["axis"]):
            ranges[axis.attributes["axis"]] = bound_of(program, start), bound_of(program, stop)
    return Domain(domain.name, ranges)


def target_domains(program: Program, target: Node, domain: Node) -> Iterator[Domain]:
    """One for each leaf of the target."""
    if domain.name != "make_tuple":
        yield from [_domain_of(program, domain)] * len(list(leaves(target)))
    elif target.name == "make_tuple" and len(target.operands) == len(domain.operands):
        for part, its_domain in zip(target.operands, domain.operands, strict=True):
            yield from target_domains(program, part, its_domain)
    else:
        raise NotCovered("a statement's domains do not nest as its target does")


def _is_empty(ranges: Ranges) -> bool:
    return any(bounds.is_at_most(stop, start) for start, stop in ranges.values())


def _hull(a: Ranges, b: Ranges) -> Ranges:
    if a == b or _is_empty(b):
        return a
    if _is_empty(a):
        return b
    return {
        dim: (bounds.minimum(start, b[dim][0]), bounds.maximum(stop, b[dim][1]))
        for dim, (start, stop) in a.items()
    }


def split_point(program: Program, split: Node) -> Bound:
    """The first point of its upper branch."""
    return bounds.plus(bound_of(program, split.operands[0]), int("inclusive" in split.attributes))


def split_ranges(program: Program, split: Node, ranges: Ranges) -> tuple[Ranges, Ranges]:
    axis, point = split.attributes["axis"], split_point(program, split)
    start, stop = ranges[axis]
    lower, upper = (start, bounds.minimum(stop, point)), (bounds.maximum(start, point), stop)
    return {**ranges, axis: lower}, {**ranges, axis: upper}


class Inferred(NamedTuple):
    domains: dict[Node, Domain]
    # The splits that have a branch of no points, each with the number of its other operand.
    one_sided: dict[Node, int]


class DomainInference:
    def __init__(self, program: Program) -> None:
        self._program = program
        # A table can have millions of rows, and is asked about again and again.
        self._size_of = cache(self._find_size)
        self._reach = cache(self._find_reach)

    def infer(self, nodes: list[Node]) -> Inferred:
        """Takes the snapshot of a `write`."""
        program = self._program
        target, domain, *outputs = nodes[-1].operands
        written = list(target_domains(program, target, domain))
        if len(written) != len(outputs):
            raise NotCovered("a statement's value has other parts than its target")
        self._asked = {node: each.ranges for node, each in zip(outputs, written, strict=True)}
        found = Inferred({}, {})
        for node in reversed(nodes):
            ranges = self._asked.get(node)
            if ranges is None or node.name == "parameter":
                continue
            if node.name == "tuple_get":
                self._ask(node.operands[0], ranges)
                continue
            found.domains[node] = Domain(written[0].grid, ranges)
            if node.name in KERNELS:
                self._ask_for_reads(node, ranges)
            elif node.name == "if_":
                self._ask(node.operands[1], ranges)
                self._ask(node.operands[2], ranges)
            elif node.name == "split":
                sides = dict(enumerate(split_ranges(program, node, ranges), 1))
                live = [at for at, side in sides.items() if not _is_empty(side)] or [1]
                for at in live:
                    self._ask(node.operands[at], sides[at])
                if len(live) == 1:
                    found.one_sided[node] = live[0]
        return found

    def _ask(self, source: Node, ranges: Ranges) -> None:
        if not source.is_field or source.name == "parameter":
            return
        if missing := source.dims - ranges.keys():
            raise NotCovered(f"a field is read where {', '.join(sorted(missing))} is not known")
        own = {dim: ranges[dim] for dim in source.dims}
        self._asked[source] = _hull(self._asked[source], own) if source in self._asked else own

    def _ask_for_reads(self, kernel: Node, ranges: Ranges) -> None:
        for read in reads_of(self._program, stencil_of(kernel)):
            if read.source.is_field and read.source.name != "parameter":
                reached = dict(ranges)
                for shift in read.shifts:
                    if shift.source not in reached:
                        raise NotCovered(f"a field is shifted where {shift.source} is not known")
                    reached[shift.target] = self._translate(shift, *reached.pop(shift.source))
                self._ask(read.source, reached)

    def _translate(self, shift: Shift, start: Bound, stop: Bound) -> tuple[Bound, Bound]:
        program = self._program
        if shift.tag is None:
            if shift.amount is None:
                raise NotCovered("a scan or a `concat_where` is read at a computed offset")
            return bounds.plus(start, shift.amount), bounds.plus(stop, shift.amount)
        if shift.target in program.sizes:
            return bounds.constant(0), bound_of(program, program.sizes[shift.target])
        if not common.is_neighbor_table(program.offset_provider[shift.tag]):
            raise NotCovered(
                f"neither a table for {shift.tag} nor a size for {shift.target} is given"
            )
        first, last = bounds.as_constant(start), bounds.as_constant(stop)
        if first is not None and last is not None and not program.use_whole_range:
            low, high = self._reach(shift.tag, first, last, shift.amount)
        elif program.use_whole_range is False:
            raise NotCovered(f"the points that {shift.tag} is used on are not static")
        else:
            low, high = 0, self._size_of(shift.target)
        return bounds.constant(low), bounds.constant(high)

    def _find_size(self, dim: str) -> int:
        tables = list(filter(common.is_neighbor_table, self._program.offset_provider.values()))
        rows = [each.ndarray.shape[0] for each in tables if each.domain.dims[0].value == dim]
        named = [int(each.ndarray.max()) + 1 for each in tables if each.codomain.value == dim]
        return int(max(rows + named))

    def _find_reach(self, tag: str, start: int, stop: int, neighbor: int | None) -> tuple[int, int]:
        rows = self._program.offset_provider[tag].ndarray[max(start, 0) : max(stop, 0)]
        reached = rows if neighbor is None else rows[:, neighbor : neighbor + 1]
        if not reached.size:
            return 0, 0
        # A missing neighbour is -1. A stencil may read there if it drops the value, so the field
        # then starts beside it, as a parameter does.
        return max(int(reached.min()), 0), int(reached.max()) + 1

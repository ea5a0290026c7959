"""The analyses, as the natives that patterns/gt4py/terms.pdll declares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias

from .. import Attribute, Operation, Value
from . import _fusion
from ._checks import check_statement
from ._coverage import NotCovered
from ._domains import DomainInference
from ._graph import Node, post_order
from ._program import Program
from ._types import MLIR_TYPES, divides_integers, local_dim, typed_snapshot

_Ops: TypeAlias = list[Operation]


@dataclass
class _Run:
    program: Program
    inference: DomainInference


_run: ContextVar[_Run] = ContextVar("run")


@contextmanager
def analysing(program: Program) -> Iterator[None]:
    """Within this, the natives are about that program."""
    token = _run.set(_Run(program, DomainInference(program)))
    try:
        yield
    finally:
        _run.reset(token)


def _ops(nodes: Iterable[Node]) -> _Ops:
    return [node.op for node in nodes if node.op]


def has_dimensions_of(value: Value, domain: Attribute) -> bool:
    program, op = _run.get().program, value.defining_op
    while op and op.name == "gt.tuple_get":
        op = op.operands[0].defining_op
    if op and op.name == "gt.parameter":
        dims = program.parameters[str(op.attributes["leaf"])].dims
    elif op and op.name != "gt.index" and "domain" in op.attributes:
        dims = frozenset(program.domains[int(op.attributes["domain"])].ranges)
    else:
        return False
    return dims == frozenset(program.domains[int(domain)].ranges)


def infer_domains(
    write: Operation,
) -> tuple[_Ops, list[int], _Ops, list[int], _Ops, list[Attribute]]:
    run = _run.get()
    nodes = typed_snapshot(run.program, write)
    check_statement(nodes)
    domains, one_sided = run.inference.infer(nodes)
    numbers = [run.program.number_domain(domain) for domain in domains.values()]
    divisions = list(filter(divides_integers, nodes))
    zeros = [Attribute(0, MLIR_TYPES[str(node.dtype)]) for node in divisions]
    return _ops(domains), numbers, _ops(one_sided), [*one_sided.values()], _ops(divisions), zeros


def find_reductions(assign: Operation) -> tuple[_Ops, list[str], list[int], list[bool]]:
    program = _run.get().program
    tags: dict[Node, str] = {}
    for node in typed_snapshot(program, assign):
        if node.name == "call" and node.operands[0].name == "reduce":
            tag = _tag_of(program, node.operands[1:])
            if tag and "over" not in node.attributes:
                tags[node] = tag
    found = [program.connectivity(tag) for tag in tags.values()]
    sizes, may_skip = [c.max_neighbors for c in found], [c.has_skip_values for c in found]
    return _ops(tags), list(tags.values()), sizes, may_skip


def _tag_of(program: Program, lists: list[Node]) -> str | None:
    tags = {each.operands[0].attributes.get("value") for each in lists if each.name == "neighbors"}
    tags = tags or {local_dim([each.dtype]) for each in lists} - {None}
    found = [program.connectivity(str(tag)) for tag in tags]
    if len({(each.max_neighbors, each.has_skip_values) for each in found}) > 1:
        raise NotCovered("a reduction is over lists of different kinds")
    return min(map(str, tags), default=None)


def plan_fusion(write: Operation) -> _Ops:
    program = _run.get().program
    return _ops(_fusion.plan_fusion(program, typed_snapshot(program, write)))


def find_hazards(write: Operation) -> list[int]:
    program = _run.get().program
    return _fusion.find_hazards(program, typed_snapshot(program, write))


def stencil_of(field: Operation) -> _Ops:
    def operands(op: Operation) -> Iterator[Operation]:
        for user in op.walk() if op.name == "gt.lambda" else [op]:
            # What an iterator points into is no part of the stencil.
            for value in user.operands[1:] if user.name == "gt.iterator" else user.operands:
                source = value.defining_op
                if source and source.block == block:
                    yield source

    block = field.block
    return post_order(operands(field), operands)


NATIVES = {
    native.__name__: native
    for native in (
        find_hazards,
        find_reductions,
        has_dimensions_of,
        infer_domains,
        plan_fusion,
        stencil_of,
    )
}

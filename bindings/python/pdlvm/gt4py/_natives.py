"""The analyses, as the natives that patterns/gt4py/terms.pdll declares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from .. import Attribute, Operation, Value
from . import _fusion
from ._checks import check_statement
from ._coverage import NotCovered
from ._domains import DomainInference
from ._graph import Node, post_order
from ._program import Program
from ._types import local_dim, typed_snapshot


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


def _ops(nodes: Iterable[Node]) -> list[Operation]:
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
) -> tuple[list[Operation], list[int], list[Operation], list[int]]:
    run = _run.get()
    nodes = typed_snapshot(run.program, write)
    check_statement(nodes)
    domains, one_sided = run.inference.infer(nodes)
    numbers = [run.program.number_domain(domain) for domain in domains.values()]
    return _ops(domains), numbers, _ops(one_sided), list(one_sided.values())


def find_reductions(assign: Operation) -> tuple[list[Operation], list[str], list[int], list[bool]]:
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


def plan_fusion(write: Operation) -> list[Operation]:
    program = _run.get().program
    return _ops(_fusion.plan_fusion(program, typed_snapshot(program, write)))


def find_hazards(write: Operation) -> list[int]:
    program = _run.get().program
    return _fusion.find_hazards(program, typed_snapshot(program, write)[-1])


def stencil_of(field: Operation) -> list[Operation]:
    def operands(op: Operation) -> Iterator[Operation]:
        name = op.name
        users = op.walk() if name == "gt.lambda" else [op]
        for value in [each for user in users for each in user.operands][name == "gt.iterator" :]:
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

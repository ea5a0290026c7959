"""GT4Py's two pipelines: import a program, run the rules, and export it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import gt4py
from gt4py.next.iterator import ir
from gt4py.next.iterator.ir_utils import ir_makers
from gt4py.next.iterator.transforms import pass_manager

from .. import Error, Module, Operation, Rules, __version__, get_patterns_dir
from ._checks import check_scalar
from ._coverage import NotCovered, warn_of_fallback
from ._fieldview import write_assignment
from ._graph import Node
from ._importer import Importer, statements
from ._natives import NATIVES, analysing
from ._program import Program
from ._syntax import Syntax
from ._temporaries import Temporaries
from ._types import typed_snapshot

_RULES = get_patterns_dir() / "gt4py"
_COVERED_VERSIONS = [f"1.2.{patch}" for patch in range(1, 7)]


@cache
def rules_version() -> str:
    """Returns a digest of the rules, the analyses and the engine, for GT4Py's cache keys."""
    digest = hashlib.sha256(__version__.encode())
    for file in sorted(_RULES.iterdir()) + sorted(Path(__file__).parent.glob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


@cache
def _rules(pipeline: str) -> Rules:
    return Rules(_RULES / f"{pipeline}.pdll", natives=NATIVES)


def _snapshot(program: Program, statement: Operation) -> list[Node]:
    return typed_snapshot(program, statement.regions[0].blocks[0].operations[-1])


def _scalar(program: Program, statement: Operation) -> Node:
    scalar = _snapshot(program, statement)[-1].operands[0]
    check_scalar(scalar)
    return scalar


def _transform(
    pipeline: str,
    source: ir.Program,
    program: Program,
    sizes: Mapping[str, Any],
    **defines: bool,
) -> ir.Program:
    if gt4py.__version__ not in _COVERED_VERSIONS:
        covered = f"{_COVERED_VERSIONS[0]} to {_COVERED_VERSIONS[-1]}"
        raise NotCovered(f"this is GT4Py {gt4py.__version__}, and the rules are for {covered}")
    rules = _rules(pipeline)
    module = Module(context=rules.new_context())
    importer = Importer(source, program, module)
    for dim, size in sizes.items():
        program.sizes[dim] = _scalar(program, importer.add_scalar(ir_makers.ensure_expr(size)))
    ops = [importer.add_statement(statement) for statement in statements(source.body)]
    with analysing(program):
        rules.apply_in_place(module, defines=defines)

    syntax = Syntax(program, [p.id for p in source.params] + [t.id for t in source.declarations])
    temporaries = Temporaries(syntax)

    def export(body: Sequence[ir.Stmt], ops: Iterator[Operation]) -> Iterator[ir.Stmt]:
        for statement in body:
            if isinstance(statement, ir.IfStmt):
                yield ir.IfStmt(
                    cond=syntax.tree(_scalar(program, next(ops))),
                    true_branch=list(export(statement.true_branch, ops)),
                    false_branch=list(export(statement.false_branch, ops)),
                    location=statement.location,
                )
            elif defines.get("extract_temporaries"):
                yield from temporaries.write(_snapshot(program, next(ops)), statement)
            else:
                yield write_assignment(syntax, _snapshot(program, next(ops)), statement)

    body = list(export(source.body, iter(ops)))
    return ir.Program(
        id=source.id,
        function_definitions=[],
        params=source.params,
        declarations=[*source.declarations, *temporaries.declarations],
        body=body,
        location=source.location,
    )


def _fall_back(
    source: ir.Program, ours: Callable[[], ir.Program], theirs: Callable[[], ir.Program]
) -> ir.Program:
    try:
        return ours()
    except (NotCovered, Error, RecursionError) as reason:
        warn_of_fallback(source.id, reason)
    return theirs()


def apply_fieldview_transforms(
    ir: ir.Program,
    *,
    offset_provider: Mapping[str, Any],
    use_max_domain_range_on_unstructured_shift: bool | None = None,
) -> ir.Program:
    """Prepares a program for DaCe, as GT4Py's function of this name does."""
    whole_range = use_max_domain_range_on_unstructured_shift
    return _fall_back(
        ir,
        lambda: _transform("fieldview", ir, Program(offset_provider, whole_range), {}),
        lambda: pass_manager.apply_fieldview_transforms(
            ir,
            offset_provider=offset_provider,
            use_max_domain_range_on_unstructured_shift=whole_range,
        ),
    )


def apply_common_transforms(
    ir: ir.Program,
    *,
    offset_provider: Mapping[str, Any],
    extract_temporaries: bool = False,
    unroll_reduce: bool = False,
    common_subexpression_elimination: bool = True,
    force_inline_lambda_args: bool = False,
    symbolic_domain_sizes: dict[str, Any] | None = None,
    use_max_domain_range_on_unstructured_shift: bool | None = None,
) -> ir.Program:
    """Prepares a program for the C++ backend, as GT4Py's function of this name does."""
    whole_range = use_max_domain_range_on_unstructured_shift

    def ours() -> Any:
        if not common_subexpression_elimination:
            raise NotCovered("the rules always merge common subexpressions")
        if symbolic_domain_sizes and whole_range:
            raise NotCovered("both sizes and the whole range are asked for")
        return _transform(
            "common",
            ir,
            Program(offset_provider, whole_range),
            symbolic_domain_sizes or {},
            extract_temporaries=bool(extract_temporaries),
            unroll_reduce=bool(unroll_reduce),
        )

    return _fall_back(
        ir,
        ours,
        lambda: pass_manager.apply_common_transforms(
            ir,
            offset_provider=offset_provider,
            extract_temporaries=extract_temporaries,
            unroll_reduce=unroll_reduce,
            common_subexpression_elimination=common_subexpression_elimination,
            force_inline_lambda_args=force_inline_lambda_args,
            symbolic_domain_sizes=symbolic_domain_sizes,
            use_max_domain_range_on_unstructured_shift=whole_range,
        ),
    )

"""Programs on which moving, merging or dropping work could go wrong."""

import gt4py.next as gtx
import numpy as np
import pdlvm.gt4py
import pytest
from gt4py.next import astype, broadcast, exp, int32, neighbor_sum, where
from gt4py.next.experimental import as_offset, concat_where
from gt4py.next.iterator import ir
from gt4py.next.iterator.ir_utils import common_pattern_matcher as matcher
from gt4py.next.iterator.ir_utils import ir_makers as im
from harness import (
    C2E,
    E2C,
    PIPELINES,
    SPARE_LEVELS,
    TABLES,
    C2EDim,
    Cell,
    CellK,
    Cells,
    EdgeK,
    K,
    Koff,
    arguments,
    assert_agree,
    compile_and_run,
    interpret,
    lower,
)
from programs import Offsets, on_mesh

each_pipeline = pytest.mark.parametrize("pipeline", PIPELINES)
WRITTEN = np.s_[:, SPARE_LEVELS : SPARE_LEVELS + 4]


def arrays(program, *names):
    return [arguments(program)[name].asnumpy() for name in names]


@gtx.field_operator
def _flat(h: Cells, o: Offsets):
    return broadcast(h, (Cell, K))(as_offset(Koff, o))


@on_mesh
def flat(h: Cells, o: Offsets, out: CellK):
    _flat(h, o, out=out, domain={Cell: (0, 3), K: (0, 4)})


@each_pipeline
def test_a_computed_shift_along_a_broadcast(pipeline):
    h, out = arrays(flat, "h", "out")
    out[WRITTEN] = h[:, None]
    assert_agree(interpret(flat, PIPELINES[pipeline])[-1:], [out.ravel()])


@gtx.field_operator
def _quotients(a: CellK, o: Offsets):
    return where(o != 0, astype(7 // o, float), a) * where(o > 0, astype(7 // o, float) + a, 2.0)


@on_mesh
def quotients(a: CellK, o: Offsets, out: CellK):
    _quotients(a, o, out=out)


@pytest.mark.parametrize("pipeline", ["fused", "temporaries"])
def test_a_division_that_two_wheres_share_survives_a_zero(pipeline):
    with np.errstate(divide="ignore"):
        expected = compile_and_run(quotients, None)
    assert 0 in expected[1]
    assert_agree(interpret(quotients, PIPELINES[pipeline]), expected)


@gtx.field_operator
def _far(a: CellK, n: int32, p: bool):
    if n != 0:
        far = exp(a(K + 20)) * astype(7 // n, float)
        x, y = concat_where(K < 2, far, a), far(K + 1) * far
    else:
        x, y = a, -a
    return (x if p else a) + y


@on_mesh
def far(a: CellK, n: int32, p: bool, out: CellK):
    _far(a, n, p, out=out, domain={Cell: (0, 3), K: (-4, 4)})


@pytest.mark.parametrize("pipeline", ["fieldview", "temporaries"])
def test_the_work_of_a_branch_stays_there_if_its_results_part_ways(pipeline):
    given = {"n": 0, "p": True}
    assert_agree(interpret(far, PIPELINES[pipeline], **given), compile_and_run(far, None, **given))


@gtx.field_operator
def _near(a: CellK, n: int32, p: bool):
    if n != 0:
        near = exp(a) * astype(7 // n, float)
        x, y = concat_where(K < 2, near, a), near(K + 1) * near
    else:
        x, y = a, -a
    return (x if p else a) + y


@on_mesh
def near(a: CellK, n: int32, p: bool, out: CellK):
    _near(a, n, p, out=out, domain={Cell: (0, 3), K: (0, 4)})


@pytest.mark.parametrize("n", [0, 1])
def test_dace_takes_a_field_that_has_its_condition_with_it(n):
    found = compile_and_run(near, pdlvm.gt4py.run_dace_cpu, n=n, p=True)
    assert_agree(found, compile_and_run(near, None, n=n, p=True))


@gtx.field_operator
def _lists(a: CellK, e: EdgeK, n: int32, p: bool):
    if n != 0:
        around = e(C2E)
        x = neighbor_sum(concat_where(K < 2, around, (-e)(C2E)), axis=C2EDim)
        y = neighbor_sum(around, axis=C2EDim)
    else:
        x, y = a, -a
    return (x if p else a) + y


@on_mesh
def lists(a: CellK, e: EdgeK, n: int32, p: bool, out: CellK):
    _lists(a, e, n, p, out=out, domain={Cell: (0, 3), K: (0, 4)})


def test_a_branch_of_concat_where_has_its_own_domain_though_another_if_needs_more():
    made = PIPELINES["fieldview"](lower(lists), offset_provider=TABLES)
    [split] = [n for n in made.pre_walk_values() if matcher.is_call_to(n, "concat_where")]
    lower_branch, upper_branch = (each.annex.domain.ranges[K] for each in split.args[1:])
    assert (lower_branch.stop.value, upper_branch.start.value) == ("2", "2")


@gtx.field_operator
def _twice(a: CellK):
    again = exp(a)
    return exp(a), again(K + 1) * again(K - 1) + a


@on_mesh
def twice(a: CellK, out: CellK):
    _twice(a, out=(a, out), domain=({Cell: (0, 3), K: (0, 4)}, {Cell: (0, 3), K: (1, 3)}))


@each_pipeline
def test_an_output_that_equals_an_inner_field_is_not_written_early(pipeline):
    a, out = arrays(twice, "a", "out")
    old = a[WRITTEN].copy()
    a[WRITTEN] = np.exp(old)
    out[WRITTEN][:, 1:3] = np.exp(old[:, 2:]) * np.exp(old[:, :2]) + old[:, 1:3]
    assert_agree(interpret(twice, PIPELINES[pipeline]), [a.ravel(), out.ravel()])


@gtx.scan_operator(axis=K, forward=True, init=0.0)
def _total(state: float, x: float):
    return state + x


@gtx.scan_operator(axis=K, forward=True, init=0.0)
def _count(state: float, unused: float):
    return state + 1.0


@gtx.field_operator
def _sideways(a: CellK):
    return _total(_total(a(E2C[0])(C2E[0])))


@gtx.field_operator
def _beyond(a: CellK, n: int32):
    inner = _total(a)
    return concat_where(n > K, _count(a), inner(K + 1) * inner)


@on_mesh
def columns(a: CellK, n: int32, out: CellK):
    _sideways(a, out=a, domain={Cell: (0, 3), K: (0, 4)})
    _beyond(a, n, out=out, domain={Cell: (0, 3), K: (0, 4)})


def test_scans_and_temporaries_in_compiled_code():
    """A scan reads other columns of the output, one reads nothing, and a temporary is empty."""
    a, out = arrays(columns, "a", "out")
    a[WRITTEN] = a[WRITTEN][[0, 0, 1]].cumsum(axis=1).cumsum(axis=1)
    out[WRITTEN] = [1, 2, 3, 4]
    assert_agree(compile_and_run(columns, pdlvm.gt4py.run_gtfn, n=1000), [a.ravel(), out.ravel()])


def test_a_shift_within_the_function_of_a_reduction_moves_with_its_stencil():
    up, source = im.shift(im.cartesian_offset(K), 1), lower(near)
    add = im.lambda_("sum", "x")(im.plus("sum", im.deref(up("it"))))
    inner = im.lambda_("it")(im.reduce(add, 0.0)(im.neighbors("C2E", "it")))
    value = im.as_fieldop(im.lambda_("it")(im.deref(up("it"))))(im.as_fieldop(inner)("a"))
    body = [ir.SetAt(expr=value, domain=source.body[0].domain, target=im.ref("out"))]
    program = ir.Program(
        id="inner", function_definitions=[], params=source.params, declarations=[], body=body
    )
    made = PIPELINES["fused"](program, offset_provider=TABLES)
    [reduction] = [n for n in made.pre_walk_values() if matcher.is_call_to(n, "reduce")]
    offsets = reduction.pre_walk_values().if_isinstance(ir.OffsetLiteral)
    assert sum(each.value for each in offsets) == 2

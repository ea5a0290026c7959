"""A program for each feature of GT4Py. Each writes K from 0 to `top`."""

from typing import NamedTuple

import gt4py.next as gtx
from gt4py.next import astype, broadcast, exp, float32, int32, min_over, neighbor_sum, where
from gt4py.next.experimental import as_offset, concat_where
from harness import C2E, E2C, C2EDim, Cell, CellK, Cells, E2CDim, EdgeK, K, Koff, Levels, Weights

Offsets = gtx.Field[gtx.Dims[Cell, K], int32]
on_mesh = gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)


class Pair(NamedTuple):
    first: CellK
    second: CellK


@gtx.field_operator
def _arithmetic(a: CellK, z: Levels, h: Cells, o: Offsets, n: int32):
    return a - -1.5 * exp(z) + h * astype(astype(o, float32), float) + astype(n * 2 - 7, float)


@on_mesh
def arithmetic(a: CellK, z: Levels, h: Cells, o: Offsets, n: int32, top: int32, out: CellK):
    _arithmetic(a, z, h, o, n, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _shifts(a: CellK, z: Levels):
    slope = a(K + 1) * z(K - 1) - a
    return slope(K - 1) + slope(K + 2) + (z * z)(K + 1)


@on_mesh
def shifts(a: CellK, z: Levels, top: int32, out: CellK):
    _shifts(a, z, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _computed_shifts(a: CellK, z: Levels, o: Offsets, p: bool):
    return (a * z if p else a + 1.0)(as_offset(Koff, o))


@on_mesh
def computed_shifts(a: CellK, z: Levels, o: Offsets, p: bool, top: int32, out: CellK):
    _computed_shifts(a, z, o, p, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _reductions(a: CellK, e: EdgeK, w: Weights, h: Cells):
    flux = e * neighbor_sum((a * a + h)(E2C), axis=E2CDim) + min_over(a(E2C), axis=E2CDim)
    limited = where(flux(C2E) > 1.0, w, flux(C2E) * a)
    return neighbor_sum(limited, axis=C2EDim) + flux(C2E[2]) * w[C2EDim(0)]


@on_mesh
def reductions(a: CellK, e: EdgeK, w: Weights, h: Cells, top: int32, out: CellK):
    _reductions(a, e, w, h, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _boundaries(a: CellK, z: Levels, n: int32):
    inner = concat_where((n <= K) & (K < 3), a(K - 1) * a, concat_where(Cell == 1, a, a * z))
    return concat_where(K == 1, 2.0 * a, inner) + concat_where(n < K, inner, inner)


@on_mesh
def boundaries(a: CellK, z: Levels, n: int32, top: int32, out: CellK):
    _boundaries(a, z, n, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _swap(pair: Pair, p: bool) -> Pair:
    if p:
        return Pair(pair.second, pair.first)
    shared = pair.first * pair.second
    return Pair(shared + 1.0, shared(K + 1))


@gtx.field_operator
def _tuples(a: CellK, z: Levels, h: Cells, n: int32, p: bool):
    x, y = where(a > 0.5, (a, a + z), (broadcast(h, (Cell, K)), -a))
    pair = _swap(_swap(Pair(x, y), p), n > 1)
    return pair.first - 2.0 * pair.second


@on_mesh
def tuples(a: CellK, z: Levels, h: Cells, n: int32, p: bool, top: int32, out: CellK):
    _tuples(a, z, h, n, p, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.scan_operator(axis=K, forward=False, init=(0.0, (1.0, False)))
def _rise(state: tuple[float, tuple[float, bool]], x: float, y: float):
    is_wet = state[1][1] | (x > 1.0)
    if is_wet:
        shared = exp(x * state[1][0])
        total, factor = state[0] + shared, shared * y * 0.1
    else:
        total, factor = state[0], y
    return total, (factor, is_wet)


@gtx.field_operator
def _scans(a: CellK, z: Levels):
    shared = a * z
    total, rest = _rise(shared, shared - a)
    return where(rest[1], total, a)


@on_mesh
def scans(a: CellK, z: Levels, top: int32, out: CellK):
    _scans(a, z, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _guarded_division(a: CellK, z: Levels, n: int32):
    if n != 0:
        scaled = a * astype(7 // n, float) + z
        result = scaled(K + 1) * scaled
    else:
        result = a
    return result


@on_mesh
def guarded_division(a: CellK, z: Levels, n: int32, top: int32, out: CellK):
    _guarded_division(a, z, n, out=out, domain={Cell: (0, 3), K: (0, top)})


@gtx.field_operator
def _all_but_one(a: CellK, n: int32):
    return concat_where(n != K, a, -a)


@on_mesh
def all_but_one(a: CellK, n: int32, out: CellK):
    _all_but_one(a, n, out=out)


@gtx.field_operator
def _exchange(a: CellK, b: CellK):
    return b(K - 1) + a, a * 2.0, a(K + 1)


@on_mesh
def in_place(a: CellK, b: CellK, c: CellK, n: int32, p: bool, top: int32):
    _exchange(
        a,
        b,
        out=(a, b, c),
        domain=(
            {Cell: (0, 3), K: (0, top)},
            {Cell: (0, 3), K: (n, top)},
            {Cell: (1, 3), K: (0, top - 1)},
        ),
    )


FEATURES = {
    each.__name__: each
    for each in (
        arithmetic,
        shifts,
        computed_shifts,
        reductions,
        boundaries,
        tuples,
        scans,
        guarded_division,
    )
}

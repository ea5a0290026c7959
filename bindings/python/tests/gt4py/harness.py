"""A small mesh, and ways to run a program on it."""

from functools import partial

import gt4py.next as gtx
import numpy as np
import pdlvm.gt4py
from gt4py.next import backend, common
from gt4py.next.iterator import transforms
from gt4py.next.iterator.type_system import inference
from gt4py.next.otf import arguments as otf_arguments
from gt4py.next.otf import toolchain, workflow
from gt4py.next.type_system import type_translation
from interpreter import Field, Interpreter, from_gt4py

Cell, Edge = gtx.Dimension("Cell"), gtx.Dimension("Edge")
K = gtx.Dimension("K", gtx.DimensionKind.VERTICAL)
C2EDim = gtx.Dimension("C2E", gtx.DimensionKind.LOCAL)
E2CDim = gtx.Dimension("E2C", gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))

CellK = gtx.Field[gtx.Dims[Cell, K], float]
EdgeK = gtx.Field[gtx.Dims[Edge, K], float]
Cells = gtx.Field[gtx.Dims[Cell], float]
Levels = gtx.Field[gtx.Dims[K], float]
Weights = gtx.Field[gtx.Dims[Cell, C2EDim], float]

# A strip of three triangles. An edge on its border has only one cell.
CELLS, EDGES, LEVELS, SPARE_LEVELS = 3, 7, 4, 4
_C2E = np.array([[0, 1, 2], [2, 3, 4], [4, 5, 6]], np.int32)
_E2C = np.array([[0, -1], [0, -1], [0, 1], [1, -1], [1, 2], [2, -1], [2, -1]], np.int32)
TABLES = {
    "C2E": gtx.as_connectivity([Cell, C2EDim], Edge, _C2E),
    "E2C": gtx.as_connectivity([Edge, E2CDim], Cell, _E2C, skip_value=-1),
}
_RANGES = {Cell: CELLS, Edge: EDGES, C2EDim: 3, K: (-SPARE_LEVELS, LEVELS + SPARE_LEVELS)}

PIPELINES = {
    "fieldview": pdlvm.gt4py.apply_fieldview_transforms,
    "fused": pdlvm.gt4py.apply_common_transforms,
    "temporaries": partial(
        pdlvm.gt4py.apply_common_transforms, extract_temporaries=True, unroll_reduce=True
    ),
}
REFERENCE = transforms.apply_fieldview_transforms


def _value(type, random):
    if hasattr(type, "types"):
        return tuple(_value(part, random) for part in type.types)
    dtype = np.dtype(getattr(type, "dtype", type).kind.name.lower())
    if not hasattr(type, "dims"):
        return dtype.type(random.uniform(1, 3))
    domain = gtx.domain({dim: _RANGES[dim] for dim in type.dims})
    return gtx.as_field(domain, random.uniform(-1, 2, domain.shape).astype(dtype))


def arguments(program, **given):
    """The same random values each time, for the parameters that are not given."""
    random = np.random.default_rng(1)
    made = {str(p.id): _value(p.type, random) for p in program.past_stage.past_node.params}
    return made | {name: type(made[name])(value) for name, value in given.items() if name in made}


def lower(program, static=(), **given):
    """The program as the frontend gives it to the passes."""
    values = arguments(program, **given)
    known = {n: otf_arguments.StaticArg(v) if n in static else None for n, v in values.items()}
    types = otf_arguments.CompileTimeArgs(
        args=tuple(map(type_translation.from_value, values.values())),
        kwargs={},
        offset_provider=TABLES,
        column_axis=None,
        argument_descriptor_contexts={otf_arguments.StaticArg: known} if static else {},
    )
    # The class has moved between versions of GT4Py.
    home = workflow if hasattr(workflow, "ConcreteArtifact") else toolchain
    return backend.DEFAULT_TRANSFORMS(home.ConcreteArtifact(program.past_stage, types)).data


def _fields(value):
    if isinstance(value, Field):
        return [[value.values[point] for point in sorted(value.values, key=sorted)]]
    return [field for part in value for field in _fields(part)] if isinstance(value, tuple) else []


def interpret(program, pipeline, static=(), **given):
    """Gives all of the program's fields as it leaves them."""
    made = pipeline(lower(program, static, **given), offset_provider=TABLES)
    typed = inference.infer(made, offset_provider_type=common.offset_provider_to_type(TABLES))
    values = {name: from_gt4py(value) for name, value in arguments(program, **given).items()}
    Interpreter(TABLES, is_lenient=pipeline is REFERENCE).run(typed, values)
    return _fields(tuple(values.values()))


def compile_and_run(program, backend, static=(), **given):
    values = arguments(program, **given)
    built = program.with_backend(backend).with_compilation_options(static_params=tuple(static))
    built(**values, offset_provider=TABLES)
    return _fields(from_gt4py(tuple(values.values())))


def assert_agree(found, expected):
    for a, b in zip(found, expected, strict=True):
        np.testing.assert_allclose(a, b, rtol=1e-12, atol=1e-12, equal_nan=False)

"""Programs of icon4py, the ICON weather model in GT4Py, with seeded arguments to run them on."""

import importlib
from dataclasses import dataclass
from typing import Any

import gt4py.next as gtx
import icon_mesh
import numpy as np
from gt4py.next.otf import arguments, definitions
from gt4py.next.type_system import type_specifications as ts
from gt4py.next.type_system import type_translation
from icon4py.model.common import dimension

_DYCORE, _DIFFUSION = "dycore.stencils.", "diffusion.stencils."
_SOLVER = _DYCORE + "vertically_implicit_dycore_solver"
_EDGES = _DYCORE + "compute_edge_diagnostics_for_dycore_and_update_vn"

# A short name, and then the module and the program. No module means one of the program's name.
PROGRAMS = {
    "solver, predictor": (_SOLVER, "vertically_implicit_solver_at_predictor_step"),
    "solver, corrector": (_SOLVER, "vertically_implicit_solver_at_corrector_step"),
    "pressure gradient": (_EDGES, "compute_rho_theta_pgrad_and_update_vn"),
    "divergence damping": (_EDGES, "apply_divergence_damping_and_update_vn"),
    "perturbations": (_DYCORE + "compute_cell_diagnostics_for_dycore",
                      "compute_perturbed_quantities_and_interpolation"),
    "vertical advection": (_DYCORE + "compute_advection_in_vertical_momentum_equation",
                           "compute_advection_in_predictor_vertical_momentum"),
    "horizontal advection": (_DYCORE + "compute_advection_in_horizontal_momentum_equation",
                             "compute_advection_in_horizontal_momentum"),
    "diffusion of wind": (_DIFFUSION, "apply_diffusion_to_vn"),
    "diffusion of heat": (_DIFFUSION, "apply_diffusion_to_theta_and_exner"),
    "graupel": ("subgrid_scale_physics.muphys.implementations.graupel", "graupel_run"),
}

_OPTIONS = {"rayleigh_type": 2, "divdamp_type": 32, "divdamp_order": 24, "igradp_method": 3}
# Graupel branches on its inputs, so they are in the ranges of a real cloud.
_RANGES = {"te": (230, 290), "p": (3e4, 1e5), "rho": (0.4, 1.2), "dz": (100, 400),
           "q_in": (-5e-4, 1e-3)}
_SCALARS = {"dt": 30.0, "qnc": 100.0}


def program_named(name: str) -> Any:
    module, function = PROGRAMS[name]
    path = f"icon4py.model.atmosphere.{module}{function if module.endswith('.') else ''}"
    return getattr(importlib.import_module(path), function)


@dataclass
class Grid:
    side: int
    levels: int

    def __post_init__(self) -> None:
        self.tables = icon_mesh.tables(self.side)
        self.sizes = {icon_mesh.DIMENSIONS[name[0]]: len(t) for name, t in self.tables.items()}
        self.sizes |= {name: table.shape[1] for name, table in self.tables.items()}

    def offset_provider(self, allocator: Any = None) -> dict[str, Any]:
        offsets = {name: getattr(dimension, name) for name in self.tables}
        return {
            name: gtx.as_connectivity(
                offsets[name].target, offsets[name].source, table, allocator=allocator,
                skip_value=icon_mesh.MISSING if table.min() < 0 else None)
            for name, table in self.tables.items()
        }

    def _field(self, name: str, type: Any, random: Any, allocator: Any) -> Any:
        # Levels to spare keep the reads beside the top and the bottom within the field.
        domain = gtx.domain({dim: (-1, self.levels + 3) if dim.kind == gtx.DimensionKind.VERTICAL
                             else (0, self.sizes[dim.value]) for dim in type.dims})
        dtype = np.dtype(type.dtype.kind.name.lower())
        low, high = _RANGES.get(name, (0.5, 1.5) if dtype.kind == "f" else (0, 2))
        values = random.uniform(low, high, domain.shape).clip(0)
        data = values.astype(dtype) if dtype.kind != "b" else values >= 1
        return gtx.as_field(domain, data, allocator=allocator)

    def _integer(self, name: str, points: int) -> int:
        levels = self.levels
        known = _OPTIONS | {
            "vertical_start": 0, "vertical_start_index_model_top": 0, "model_top": 0,
            "vertical_end": levels, "vertical_end_index_model_surface": levels + 1,
            "surface_level": levels + 1, "kstart_moist": 1, "nflatlev": levels // 3,
            "flat_level_index_plus1": levels // 3 + 1, "nflat_gradp": levels // 2,
            "end_index_of_damping_layer": levels // 4 + 3,
            "horizontal_start": 0, "horizontal_end": points,
        }
        if name in known:
            return known[name]
        # The zones of a limited area lie one within the other.
        zones = enumerate(("halo", "lateral", "nudg"), 1)
        depth = next((at for at, zone in zones if zone in name), 2)
        return depth * points // 50 if name.startswith("start") else points - depth * points // 100

    def arguments(self, program: Any, allocator: Any = None, flags: bool = True) -> dict[str, Any]:
        """`flags` is the value of every boolean option."""
        random = np.random.default_rng(1)
        parameters = {str(each.id): each.type for each in program.past_stage.past_node.params}
        on_edges = "vn" in program.__name__ or "horizontal_momentum" in program.__name__
        points = self.sizes["Edge" if on_edges else "Cell"]

        def value(name: str, type: Any) -> Any:
            if isinstance(type, ts.FieldType):
                return self._field(name, type, random, allocator)
            if isinstance(type, ts.NamedCollectionType):
                module, _, record = type.original_python_type.partition(":")
                parts = [value(name, part) for part in type.types]
                return getattr(importlib.import_module(module), record)(*parts)
            if type.kind == ts.ScalarKind.BOOL:
                return flags
            if type.kind == ts.ScalarKind.INT32:
                return gtx.int32(self._integer(name, points))
            return _SCALARS.get(name, float(random.uniform(0.5, 1.5)))

        return {name: value(name, type) for name, type in parameters.items()}


def static_names(given: dict[str, Any]) -> list[str]:
    """As in the model, the sizes and the options are what may be known when compiling."""
    return [name for name, value in given.items() if isinstance(value, bool | np.int32)]


def compilable(program: Any, backend: Any, given: dict[str, Any], static: list[str],
               offset_provider: dict[str, Any]) -> Any:
    """The program as the frontend gives it to the passes."""
    descriptors = {name: arguments.StaticArg(given[name]) if name in static else None
                   for name in given}
    types = arguments.CompileTimeArgs(
        args=tuple(type_translation.from_value(value) for value in given.values()), kwargs={},
        offset_provider=offset_provider, column_axis=None,
        argument_descriptor_contexts={arguments.StaticArg: descriptors} if static else {})
    return backend.transforms(definitions.ConcreteProgramDef(data=program.past_stage, args=types))

"""Makes a backend of GT4Py use the rules. Its other settings stay as they are."""

from dataclasses import fields, replace
from importlib import import_module
from typing import Any, TypeVar

from gt4py.next.otf import workflow
from gt4py.next.program_processors.codegens.gtfn import gtfn_module

from ._gtfn import GTFNTranslationStep

_Backend = TypeVar("_Backend")
_RUNNERS = "gt4py.next.program_processors.runners"

READY = {
    **dict.fromkeys(("run_gtfn", "run_gtfn_gpu"), "gtfn"),
    **dict.fromkeys(("run_dace_cpu", "run_dace_cpu_noopt", "run_dace_gpu"), "dace"),
}


def _translation(step: Any) -> Any:
    if isinstance(step, workflow.CachedStep):
        return replace(step, step=_translation(step.step))
    if hasattr(step, "rules_version"):
        return step
    if type(step) is gtfn_module.GTFNTranslationStep:
        return GTFNTranslationStep(**_settings(step))
    if type(step).__module__ == f"{_RUNNERS}.dace.workflow.translation":
        # DaCe takes seconds to import, so only its users do that.
        from ._dace import DaCeTranslator

        return DaCeTranslator(**_settings(step))
    raise TypeError(f"expected one of GT4Py's gtfn or DaCe backends, not one with {step!r}")


def _settings(step: Any) -> dict[str, Any]:
    return {each.name: getattr(step, each.name) for each in fields(step)}


def accelerate(backend: _Backend) -> _Backend:
    """Returns a copy of a gtfn or DaCe backend that runs the rules in place of GT4Py's passes."""
    given: Any = backend
    executor = getattr(given, "executor", None)
    if not hasattr(executor, "translation"):
        raise TypeError(f"expected one of GT4Py's gtfn or DaCe backends, not {backend!r}")
    executor = replace(given.executor, translation=_translation(given.executor.translation))
    accelerated: _Backend = replace(given, name=f"{given.name}_pdlvm", executor=executor)
    return accelerated


def ready_backend(name: str) -> Any:
    return accelerate(getattr(import_module(f"{_RUNNERS}.{READY[name]}"), name))

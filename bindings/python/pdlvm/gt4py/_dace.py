"""The translation step of GT4Py's DaCe backend, with the rules for its passes."""

from dataclasses import dataclass, field
from types import FunctionType, SimpleNamespace
from typing import Any

from gt4py.next.iterator import ir, transforms
from gt4py.next.program_processors.runners.dace.workflow import translation

from ._coverage import warn_of_fallback
from ._pipelines import apply_fieldview_transforms, rules_version


def _with_rules(method: FunctionType) -> FunctionType:
    """Makes a method of GT4Py's translator call the rules where it would call its passes.

    GT4Py 1.2.6 has no hook for them, and no way to turn them off. So its code is run with a copy
    of its module's globals, and the module stays as it is.
    """
    names = dict(vars(translation))

    def rebind(function: FunctionType) -> FunctionType:
        made = FunctionType(
            function.__code__, names, None, function.__defaults__, function.__closure__
        )
        made.__kwdefaults__ = function.__kwdefaults__
        return made

    passes = {**vars(transforms), "apply_fieldview_transforms": apply_fieldview_transforms}
    names["itir_transforms"] = SimpleNamespace(**passes)
    if "_preprocess_program" in names:
        names["_preprocess_program"] = rebind(names["_preprocess_program"])
    return rebind(method)


@dataclass(frozen=True)
class DaCeTranslator(translation.DaCeTranslator):
    # GT4Py makes its cache key from the fields.
    rules_version: str = field(default_factory=rules_version)

    def _generate_sdfg_without_configuring_dace(
        self, ir: ir.Program, *rest: Any, **options: Any
    ) -> Any:
        method: Any = translation.DaCeTranslator._generate_sdfg_without_configuring_dace
        if self.auto_optimize and (self.auto_optimize_args or {}).get("fuse_scan_inputs"):
            warn_of_fallback(ir.id, "`fuse_scan_inputs` works only with them")
        else:
            method = _with_rules(method)
        return method(self, ir, *rest, **options)

"""The translation step of GT4Py's DaCe backend, with the rules for its passes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gt4py.next.iterator import ir
from gt4py.next.program_processors.runners.dace.workflow import translation

from ._pipelines import apply_fieldview_transforms, rules_version


@dataclass(frozen=True)
class DaCeTranslator(translation.DaCeTranslator):
    disable_itir_transforms: bool = True
    # GT4Py makes its cache key from the fields.
    rules_version: str = field(default_factory=rules_version)

    def generate_sdfg(
        self, ir: ir.Program, offset_provider: Mapping[str, Any], *rest: Any, **options: Any
    ) -> Any:
        transformed = apply_fieldview_transforms(
            ir,
            offset_provider=offset_provider,
            use_max_domain_range_on_unstructured_shift=(
                self.use_max_domain_range_on_unstructured_shift
            ),
        )
        return super().generate_sdfg(transformed, offset_provider, *rest, **options)

"""The translation step of GT4Py's C++ backend, with the rules for its passes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gt4py.next.iterator import ir
from gt4py.next.program_processors.codegens.gtfn import gtfn_module

from ._pipelines import apply_common_transforms, rules_version


@dataclass(frozen=True)
class GTFNTranslationStep(gtfn_module.GTFNTranslationStep):
    # GT4Py makes its cache key from the fields.
    rules_version: str = field(default_factory=rules_version)

    def _preprocess_program(
        self, program: ir.Program, offset_provider: Mapping[str, Any]
    ) -> ir.Program:
        return apply_common_transforms(
            program,
            offset_provider=offset_provider,
            extract_temporaries=True,
            unroll_reduce=True,
            symbolic_domain_sizes=self.symbolic_domain_sizes,
            use_max_domain_range_on_unstructured_shift=(
                self.use_max_domain_range_on_unstructured_shift
            ),
        )

"""GT4Py's passes, as rules.

@gtx.program(backend=pdlvm.gt4py.run_gtfn)
"""

from typing import Any

from ._backends import READY as _READY
from ._backends import accelerate, ready_backend
from ._coverage import FallbackWarning
from ._pipelines import apply_common_transforms, apply_fieldview_transforms, rules_version

__all__ = [
    "FallbackWarning",
    "accelerate",
    "apply_common_transforms",
    "apply_fieldview_transforms",
    "rules_version",
]


def __getattr__(name: str) -> Any:
    """Makes `run_gtfn` or another ready backend when it is first asked for."""
    if name not in _READY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, ready_backend(name))


def __dir__() -> list[str]:
    return sorted([*__all__, *_READY])

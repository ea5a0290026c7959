"""Applies MLIR rewrite rules, which it loads at run time.

rules = pdlvm.Rules("rules.pdll", natives={"is_small": lambda a: int(a) < 10})
text = rules.apply(text)
"""

from ._context import Context
from ._core import VERSION as __version__
from ._errors import Diagnostic, DiagnosticWarning, Error, Place
from ._ir import Attributes, Block, Builder, Module, Operation, Region, Use, Value
from ._natives import Call, current_call
from ._paths import get_include, get_library_dir, get_patterns_dir, libraries
from ._results import Explanation, Match, PhaseReport, Report
from ._rules import Rules
from ._sources import Source
from ._terms import Attribute, Type

__all__ = [
    "Attribute",
    "Attributes",
    "Block",
    "Builder",
    "Call",
    "Context",
    "Diagnostic",
    "DiagnosticWarning",
    "Error",
    "Explanation",
    "Match",
    "Module",
    "Operation",
    "PhaseReport",
    "Place",
    "Region",
    "Report",
    "Rules",
    "Source",
    "Type",
    "Use",
    "Value",
    "__version__",
    "current_call",
    "get_include",
    "get_library_dir",
    "get_patterns_dir",
    "libraries",
]

# Tracebacks then show the names that users know.
Error.__module__ = DiagnosticWarning.__module__ = __name__

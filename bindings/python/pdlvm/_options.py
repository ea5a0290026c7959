"""The options of a run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, Protocol, TypedDict

from . import _core
from ._ir import Notation
from ._terms import Attribute

# These follow pdlvm/run.h.
_DRIVERS = ("greedy", "top_down", "single_walk")
_STOP_AT_MAX_REWRITES, _DEFER_TYPE_CHECK = 1, 8


class _Writable(Protocol):
    def write(self, text: str, /) -> object: ...


class RunOptions(TypedDict, total=False):
    defines: Mapping[str, object] | None
    driver: Literal["greedy", "top_down", "single_walk"]
    clean_up: bool | str | Iterable[str]
    check_types: Literal["touched", "all", "none"]
    jobs: int
    max_rewrites: int | None
    max_edits: int | None
    max_steps: int | None
    stop_after: int | None
    trace: _Writable | None


class ApplyOptions(RunOptions, total=False):
    notation: Notation | None
    generic: bool
    locations: bool


def refuse_unknown(given: Iterable[str], known: Iterable[str]) -> None:
    for name in given:
        if name not in known:
            raise TypeError(f"unexpected option {name!r}; the options are {', '.join(known)}")


def _choose(what: str, given: str, choices: Iterable[str]) -> int:
    known = list(choices)
    if given not in known:
        raise ValueError(f"{what} must be one of {', '.join(known)}; not {given!r}")
    return known.index(given)


def budget(name: str, given: int | None) -> int:
    """The library takes 0 for the default."""
    if given is not None and not (isinstance(given, int) and 1 <= given < 2**64):
        raise ValueError(f"{name} must be an int of 1 or more, not {given!r}")
    return given or 0


def _clean_up_bits(given: bool | str | Iterable[str]) -> int:
    steps = _core.CLEAN_UP_STEPS
    if isinstance(given, bool):
        given = steps if given else []
    elif isinstance(given, str):
        given = map(str.strip, given.split(","))
    return sum({1 << _choose("a step of clean_up", step, steps) for step in given})


def run_arguments(options: RunOptions) -> tuple[int, int, int, int, int, int, int]:
    """The numbers that `_core.apply` takes after the scope."""
    max_rewrites = budget("max_rewrites", options.get("max_rewrites"))
    checked = options.get("check_types", "touched")
    flags = _DEFER_TYPE_CHECK if _choose("check_types", checked, ("touched", "all", "none")) else 0
    stop_after = options.get("stop_after")
    if stop_after is not None:
        if max_rewrites or stop_after < 0:
            raise ValueError("stop_after must be at least 0, and takes the place of max_rewrites")
        max_rewrites, flags = stop_after, flags | _STOP_AT_MAX_REWRITES
    return (
        max_rewrites,
        budget("max_edits", options.get("max_edits")),
        budget("max_steps", options.get("max_steps")),
        _choose("driver", options.get("driver", "greedy"), _DRIVERS),
        flags,
        budget("jobs", options.get("jobs")),
        _clean_up_bits(options.get("clean_up", False)),
    )


def trace_writer(options: RunOptions) -> Callable[[str], object] | None:
    trace = options.get("trace")
    if trace is not None and not hasattr(trace, "write"):
        raise TypeError(f"trace must be a text file, such as sys.stderr; not {trace!r}")
    return None if trace is None else trace.write


def define_words(defines: Mapping[str, object] | None) -> tuple[str, ...]:
    """Each name, followed by its value as MLIR writes it."""
    words: list[str] = []
    for name, value in sorted((defines or {}).items()):
        is_plain = type(value) is int and abs(value) < 2**63
        words += name, str(value) if is_plain else Attribute(value).text
    return tuple(words)

"""Contexts."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._sources import Source, StrPath, as_list, dialect_source, encode

if TYPE_CHECKING:
    from ._natives import Call

_T = TypeVar("_T")


class Context:
    """Holds op definitions, types, attributes and limits.

    Each module has its own context, unless it is given one. Modules that share a context are used
    by one thread at a time. Its memory is freed when nothing refers to it any more.
    """

    def __init__(
        self,
        *,
        dialects: StrPath | Source | Iterable[StrPath | Source] = (),
        limits: Mapping[str, int] | None = None,
    ) -> None:
        for name, value in (limits or {}).items():
            if not isinstance(value, int) or not 0 <= value < 2**64:
                raise ValueError(f"the limit {name!r} must be an int of 0 or more, not {value!r}")
        self._core = _core.create_context(dict(limits or {}))
        # What each Rules has loaded here.
        self._programs: weakref.WeakKeyDictionary[object, Any] = weakref.WeakKeyDictionary()
        self._load_dialects(map(dialect_source, as_list(dialects)))

    def _load_dialects(self, sources: Iterable[Source]) -> None:
        for source in sources:
            _core.load_dialect(self._core, (source.name, encode(source.text)))

    def lend(self, function: Callable[[object], _T]) -> _T:
        """Calls `function` with a capsule named "pdlvm_context", for a C extension to use.

        It follows the same rules as `Module.lend`.
        """
        return _core.lend_context(self._core, function)


class _ThreadState(threading.local):
    call: Call | None = None  # of the innermost native that is running


this_thread = _ThreadState()
_shared: Callable[[], Context | None] = lambda: None  # noqa: E731


def ambient_context() -> Context:
    """The context for a type or an attribute that is made without one."""
    global _shared
    context = this_thread.call.module.context if this_thread.call else _shared()
    if context is None:
        context = Context()
        _shared = weakref.ref(context)
    return context

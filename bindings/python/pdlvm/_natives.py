"""Natives that are Python functions."""

from __future__ import annotations

import inspect
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._context import Context, this_thread
from ._errors import Error
from ._ir import Block, Builder, Module, Operation, Region, Value, _Part, value_handles
from ._terms import Attribute, Type, attribute_id, type_id

Native: TypeAlias = Callable[..., object]

# These follow pdlvm_kind.
_OP, _VALUE, _TYPE, _ATTR, _REGION, _BLOCK, _RANGE = 1, 2, 3, 4, 5, 6, 8
_PARTS: dict[int, type[_Part]] = {_OP: Operation, _VALUE: Value, _REGION: Region, _BLOCK: Block}

_KIND_WORDS: dict[object, str] = {
    Operation: "op",
    Value: "value",
    Type: "type",
    Attribute: "attr",
    Region: "region",
    Block: "block",
}
_RESULT_WORDS = _KIND_WORDS | {int: "attr", float: "attr", str: "attr"}


class Call(Builder):
    """The current call of a native. In a rewrite, it builds ops where the rule puts its own."""

    _is_over = False

    def __init__(self, module: Module) -> None:
        self._module = module

    def _ir(self) -> _core.Ir:
        if self._is_over:
            raise Error("the native has returned")
        return self._module._core

    def _position(self) -> tuple[int, int]:
        return _core.call_position(self._ir())

    @property
    def root(self) -> Operation:
        """The op that is being matched. A rewrite may have erased it."""
        return Operation._wrap(self._module, _core.call_root(self._ir()))

    @property
    def has_settled(self) -> bool:
        """Whether all other rules have reached a fixed point, as `is_left_over` tells."""
        return _core.call_has_settled(self._ir())

    def warn(self, message: str) -> None:
        """Reports a warning at the root, once in a run for each op and each call in the rules."""
        _core.call_warn(self._ir(), message)


def current_call() -> Call:
    """Returns the call of the native that is running on this thread."""
    if this_thread.call is None:
        raise Error("no native is running on this thread")
    return this_thread.call


def _kind_word(annotation: object, words: Mapping[object, str]) -> str | None:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is None:
        return words.get(annotation) if isinstance(annotation, type) else None
    is_range = parts[1:] == (...,) if origin is tuple else len(parts) == 1
    if is_range and isinstance(origin, type) and issubclass(origin, Iterable):
        word = _KIND_WORDS.get(parts[0])
        return f"{word}s" if word and word != "region" else None
    return None


def _result_words(annotation: object) -> list[str | None]:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        choices = [each for each in typing.get_args(annotation) if each is not type(None)]
        annotation = choices[0] if len(choices) == 1 else None
    parts = typing.get_args(annotation)
    if typing.get_origin(annotation) is tuple and len(parts) > 1 and parts[1] is not ...:
        return [_kind_word(part, _RESULT_WORDS) for part in parts]
    return [_kind_word(annotation, _RESULT_WORDS)]


def _signature_of(function: Native) -> tuple[str, bool]:
    """Gives as much as the annotations say, and whether they leave the results open."""
    try:
        signature = inspect.signature(function, eval_str=True)
    except Exception:  # a built-in has no signature, and an annotation may be any expression
        return "any... -> any...", True
    arguments = []
    for each in signature.parameters.values():
        if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD):
            break
        if each.kind is each.VAR_POSITIONAL or each.default is not each.empty:
            arguments.append("any...")
            break
        arguments.append(_kind_word(each.annotation, _KIND_WORDS) or "any")
    results = _result_words(signature.return_annotation)
    is_open = None in results
    given = "any..." if is_open else ", ".join(map(str, results))
    return f"{', '.join(arguments)} -> {given}", is_open


def _argument(module: Module, kind: int, *handles: int) -> object:
    element = kind & ~_RANGE
    items: tuple[object, ...]
    if element in _PARTS:
        items = _PARTS[element]._all(module, handles)
    else:
        term = Type if element == _TYPE else Attribute
        items = tuple([term._wrap(module._context, id) for id in handles])
    return items if kind & _RANGE else items[0]


def _result(module: Module, kind: int, given: Any) -> object:
    if kind == _VALUE | _RANGE:
        return value_handles(module, given)
    if kind & _RANGE:
        is_single = isinstance(given, str | Type | _Part)
        return [_result(module, kind - _RANGE, each) for each in ([given] if is_single else given)]
    if kind in _PARTS:
        return _PARTS[kind]._handle_in(module, given)
    return (type_id if kind == _TYPE else attribute_id)(given, module._context)


def _results(module: Module, kinds: list[int], is_rewrite: bool, given: Any) -> list[object] | None:
    if not kinds:
        # A function that only changes the IR gives None, or whatever its last step gave.
        is_an_answer = not is_rewrite or type(given).__name__ in ("bool", "bool_")
        return None if is_an_answer and not given else []
    if given is None:
        return None
    if len(kinds) == 1:
        return [_result(module, kinds[0], given)]
    if not isinstance(given, tuple | list) or len(given) != len(kinds):
        raise TypeError(f"expected a tuple of {len(kinds)} results, not {given!r}")
    return [_result(module, kind, each) for kind, each in zip(kinds, given, strict=True)]


class Natives:
    """The functions of one `Rules`. The library knows each by its number."""

    def __init__(self, functions: Mapping[str, Native]) -> None:
        if not isinstance(functions, Mapping):
            raise TypeError(f"natives must map names to functions, not be {functions!r}")
        for name, function in functions.items():
            if not callable(function):
                raise TypeError(f"the native {name!r} is not callable")
        self._names = list(functions)
        self._functions = list(functions.values())
        self._signatures = [_signature_of(function) for function in self._functions]

    def register(self, context: Context) -> None:
        for number, name in enumerate(self._names):
            _core.register_native(context._core, name, number, *self._signatures[number])

    def dispatch(
        self,
        module: Module,
        number: int,
        is_rewrite: bool,
        arguments: list[list[int]],
        result_kinds: list[int],
    ) -> list[object] | None:
        outer, call = this_thread.call, Call(module)
        try:
            this_thread.call = call
            given = self._functions[number](*[_argument(module, *each) for each in arguments])
            try:
                return _results(module, result_kinds, is_rewrite, given)
            except Exception as error:
                error.add_note(f"in what the native {self._names[number]!r} returned")
                raise
        finally:
            this_thread.call = outer
            call._is_over = True

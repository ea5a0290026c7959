"""Errors and warnings, with their places."""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass
from types import FrameType
from typing import NamedTuple

_ERROR, _WARNING, _NOTE = range(3)


class Place(NamedTuple):
    """A position in a text. Lines and columns count from 1, and are 0 if they are not known."""

    file: str | None = None
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        file = self.file or "<unknown>"
        return f"{file}:{self.line}:{self.column}" if self.line else file


@dataclass(frozen=True)
class Diagnostic:
    """A message with its place. `text` is what the command would print for it."""

    message: str
    place: Place
    text: str

    def __str__(self) -> str:
        return self.text


class _Located(Exception):
    """What an error and a warning share. `str` gives the text of it and of its notes."""

    def __init__(self, cause: str | Diagnostic, *notes: Diagnostic) -> None:
        super().__init__(cause, *notes)
        self._cause = cause if isinstance(cause, Diagnostic) else Diagnostic(cause, Place(), cause)
        self.message = self._cause.message
        self.place = self._cause.place
        self.file, self.line, self.column = self.place
        self.notes = notes

    def __str__(self) -> str:
        return "\n".join(each.text for each in (self._cause, *self.notes))


class Error(_Located):
    """Raised for bad rules, bad IR, a limit that was exceeded, or an edit that was refused.

    It has a `message`, a `place`, that place's `file`, `line` and `column`, and `notes`, which are
    `Diagnostic`s.
    """


class DiagnosticWarning(_Located, UserWarning):
    """A warning from the engine or from a rule. It has the same fields as an `Error`."""


def file_error(file: str, message: str) -> Error:
    """An error about a whole file, in the form that the library gives one."""
    return Error(Diagnostic(message, Place(file), f"{file}: error: {message}"))


def warn(warning: Warning) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "pdlvm":
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def conclude(
    failure: str | None,
    diagnostics: list[tuple[int, str, tuple[str | None, int, int], str]],
    raised: BaseException | None,
) -> None:
    """The extension calls this when a call into the library has failed or had something to say.

    If an exception is what ended the call, the extension raises that again.
    """
    groups: list[tuple[int, list[Diagnostic]]] = []
    for severity, message, place, text in diagnostics:
        if severity != _NOTE or not groups:
            groups.append((severity, []))
        shown = text.rstrip("\n") if place[0] or severity != _ERROR else message
        groups[-1][1].append(Diagnostic(message, Place(*place), shown))
    errors = [each for severity, group in groups if severity == _ERROR for each in group]
    if raised is not None and errors:
        raised.add_note(str(Error(*errors)))
    try:
        for severity, group in groups:
            if severity != _ERROR:
                warn(DiagnosticWarning(*group))
    finally:
        # A filter may turn a warning into an exception, which must not hide the failure.
        if raised is None and failure:
            raise Error(*errors) if errors else Error(failure)

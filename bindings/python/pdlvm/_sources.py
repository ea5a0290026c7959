"""Turns what users give as rules and dialects into inputs for the library."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._errors import file_error
from ._paths import get_patterns_dir, libraries

# A name and its contents; or the name of a file, and None.
Input: TypeAlias = tuple[str, bytes | None]

_IMAGE_START = b"\x89PDLBC"
_MLIR_START = re.compile(
    r'\ufeff?(?:\s|//[^\n]*)*+(?:module\b|builtin\.|pdl\.|pdl_interp\.|["!]|#(?!include))'
)


@dataclass(frozen=True)
class Source:
    """A text with the file name that errors cite. Rules are PDLL if that ends in `.pdll`."""

    text: str
    name: str


StrPath: TypeAlias = str | os.PathLike[str]
SourceLike: TypeAlias = StrPath | Source | bytes


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def as_list(given: Any) -> list[Any]:
    """Lets one name or path stand for a list of one."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given)
    return [given]


def flatten(pairs: Iterable[tuple[object, object]]) -> list[object]:
    return [each for pair in pairs for each in pair]


def _is_text(given: str) -> bool:
    return not given or (any(mark in given for mark in '\n;{<"') and not os.path.exists(given))


def _find_rules(name: str, include_dirs: Sequence[str]) -> str:
    """Searches as the command does. Why a file cannot be read is left for the library to say."""
    searched = [["", *include_dirs]]
    if not name.startswith(("/", ".")):
        searched.append([os.fspath(get_patterns_dir())])
    for folders in searched:
        for extension in ("", ".pdll"):
            for folder in folders:
                path = os.path.join(folder, name + extension)
                if os.path.exists(path) and not os.path.isdir(path):
                    return path
    if "/" not in name and os.path.splitext(name)[1] in ("", ".pdll") and not os.path.exists(name):
        known = ", ".join(libraries())
        raise file_error(name, f"no such file or rule library; the libraries are {known}")
    return name


def rules_input(given: SourceLike, include_dirs: Sequence[str], stem: str) -> Input:
    """`stem` names a text that has no name of its own."""
    if isinstance(given, Source):
        return given.name, encode(given.text)
    if isinstance(given, bytes):
        return f"{stem}.pdlbc", given
    if isinstance(given, str) and _is_text(given):
        return stem + (".mlir" if _MLIR_START.match(given) else ".pdll"), encode(given)
    return _find_rules(os.fspath(given), include_dirs), None


def is_image(rules: Input) -> bool:
    name, contents = rules
    if contents is None and os.path.isfile(name) and os.access(name, os.R_OK):
        with open(name, "rb") as file:
            contents = file.read(len(_IMAGE_START))
    return name.lower().endswith(".pdlbc") or (contents or b"").startswith(_IMAGE_START)


def dialect_source(given: StrPath | Source) -> Source:
    """Reads a file at once, since the text may be needed again when the file has changed."""
    if isinstance(given, Source):
        return given
    if isinstance(given, str) and _is_text(given):
        return Source(given, "<dialect>")
    name = os.fspath(given)
    try:
        with open(name, encoding="utf-8", errors="surrogateescape") as file:
            return Source(file.read(), name)
    except OSError as error:
        raise file_error(name, f"cannot read the file: {error.strerror}") from None

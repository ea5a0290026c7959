"""Reads the files of shapes/, which its README explains."""

import re
from collections.abc import Sequence
from pathlib import Path

STRIDE = 7919  # a prime, which scatters any count that it does not divide


def read_shapes(library: str) -> dict[str, str]:
    """By title, and with the text that the file puts around each."""
    text = (Path(__file__).with_name("shapes") / f"{library}.txt").read_text(encoding="utf-8")
    around, *parts = re.split(r"(?m)^=== \S+ \d+: (.*)\n", text)
    head, tail = around.split("--- end\n")
    return {title: f"--- once\n{head}{shape}--- once\n{tail}"
            for title, shape in zip(parts[::2], parts[1::2], strict=True)}


def expand(shape: str, count: int) -> str:
    orders: dict[str, Sequence[int]] = {
        "once": [count], "up": range(1, count + 1), "down": range(count, 0, -1),
        "scattered": [k * STRIDE % count + 1 for k in range(count)]}
    parts = re.split(r"(?m)^--- (\w+)\n", shape)
    return "".join(
        text.replace("$k", str(k)).replace("$p", str(k - 1)).replace("$s", str(k + 1))
        for order, text in zip(parts[1::2], parts[2::2], strict=True) for k in orders[order])

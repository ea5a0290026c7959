"""Reads shapes.txt, which explains itself."""

import re
from collections.abc import Sequence
from pathlib import Path

STRIDE = 7919  # a prime, which scatters any count that it does not divide
HEAD = """func.func @f(%x: i32, %b: i1) {
%zero = arith.constant 0 : i32
%one = arith.constant 1 : i32
%true = arith.constant true
"""


def read_shapes() -> dict[str, str]:
    """By title."""
    parts = re.split(r"(?m)^=== \S+ (.*)\n", Path(__file__).with_name("shapes.txt").read_text())
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def expand(shape: str, count: int) -> str:
    orders: dict[str, Sequence[int]] = {
        "once": [0], "last": [count], "up": range(1, count + 1), "down": range(count, 0, -1),
        "scattered": [k * STRIDE % count + 1 for k in range(count)]}
    parts = re.split(r"(?m)^--- (\w+)\n", shape)
    body = "".join(
        text.replace("$k", str(k)).replace("$p", str(k - 1)).replace("$s", str(k + 1))
        for order, text in zip(parts[1::2], parts[2::2], strict=True) for k in orders[order])
    return HEAD + body + "}\n"

"""Seeded programs, as source text, that mix the features which the passes must keep apart."""

import random
from typing import NamedTuple

from harness import SPARE_LEVELS

_START = """\
from gt4py.next import broadcast, int32, max_over, maximum, neighbor_sum, where
from gt4py.next.experimental import concat_where
from harness import *

@gtx.scan_operator(axis=K, forward=True, init=(0.5, 1.0))
def down(state: tuple[float, float], x: float, y: float) -> tuple[float, float]:
    shared = x * state[1] - y
    if x > 0.5:
        a, b = shared * 0.5, state[0] + y
    else:
        a, b = state[0] - x, 0.25
    return (a, b) if y < 1.0 else (b + shared, a)

@gtx.scan_operator(axis=K, forward=False, init=0.0)
def up(state: float, x: float) -> float:
    return 0.5 * state + x

@gtx.field_operator
def mix(pair: tuple[CellK, CellK], s: float, p: bool) -> tuple[CellK, CellK]:
    x, y = pair
    if p:
        return y, x
    shared = x * y
    return shared + s, shared - x
"""
_PARAMETERS = "a: CellK, b: CellK, e: EdgeK, h: Cells, z: Levels, w: Weights, s: float, n: int32"
_PARAMETERS += ", p: bool, q: bool"
_NAMES = ", ".join(each.split(":")[0] for each in _PARAMETERS.split(", "))


class Field(NamedTuple):
    name: str
    on_cells: bool
    reach: int  # how many levels beyond its own it may read


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.fields = [Field("a", True, 0), Field("b", True, 0), Field("e", False, 0)]
        self.lines = []

    def pick(self, on_cells):
        fit = [f for f in self.fields if f.on_cells == on_cells and f.reach < SPARE_LEVELS]
        chosen = self.random.choice(self.random.choice([fit, fit[-3:]]))
        self.reach = max(self.reach, chosen.reach)
        return chosen.name

    def expression(self, on_cells):
        choose = self.random.choice
        x, y, other = self.pick(on_cells), self.pick(on_cells), self.pick(not on_cells)
        # GT4Py's own passes go wrong on `K != n`, and on a `concat_where` of equal branches.
        across = "Cell" if on_cells else "Edge"
        test = f"{choose(['K', 'K', across])} {choose(['<', '<=', '>', '>=', '=='])} "
        test += choose(["1", "n", "n + 1"])
        forms = [
            f"{x} {choose('+-*')} {y}",
            f"{x} * {choose(['s', '2.0', '-0.5', 'z', 'z(K + 1)', '(s if p else -s)'])}",
            f"maximum({x}, {y}(K {choose('+-')} 1))",
            f"{x}(K + 1) - {x}",
            f"where({x} > {y}, {x} * {x}, {choose([y, '1.0', 's'])})",
            f"concat_where({test}, {x} + 1.0, {choose([y, f'{y}(K - 1)', 'z', '0.5'])})",
            f"concat_where((K > 0) {choose('&|')} ({test}), {x}, -{y})",
            f"{x} if {choose(['p', 'q', 'not p', 'n > 1'])} else {y}",
            f"broadcast({choose(['s', 'z'])}, ({across}, K)) + {x}",
        ]
        if on_cells:
            forms += [
                f"neighbor_sum(w * {other}(C2E), axis=C2EDim)",
                f"max_over({other}(C2E) * {x}, axis=C2EDim)",
                f"{other}(C2E[{choose('012')}]) * w[C2EDim(1)] + h",
                f"up({x})",
            ]
        else:
            forms += [f"neighbor_sum({other}(E2C), axis=E2CDim)", f"{other}(E2C[0])"] * 2
        form = choose(forms)
        self.reach += "(K +" in form or "(K -" in form
        return form

    def statement(self):
        self.reach, choose = 0, self.random.choice
        names = [f"v{len(self.fields)}", f"v{len(self.fields) + 1}"]
        on_cells, pair = self.random.random() < 0.65, ", ".join(names)
        x, y = self.pick(on_cells), self.pick(on_cells)
        forms = [f"where({x} < 0.5, ({x}, {y}), ({y}, {x} + {y}))"]
        forms += [f"concat_where(K < n, ({x}, {y}), (-{y}, 0.5))"]
        forms += [f"down({x}, {y})", f"mix(({x}, {y}), s, {choose('pq')})"] * on_cells
        kind = self.random.random()
        if kind < 0.65:
            self.lines.append(f"{names[0]} = {self.expression(on_cells)}")
            del names[1]
        elif kind < 0.85:
            self.lines.append(f"{pair} = {choose(forms)}")
        else:
            self.lines += [f"if {choose('pq')}:", f"    {names[0]} = {x} * {y}"]
            self.lines += [f"    {names[1]} = {names[0]} + {names[0]}(K + 1)", "else:"]
            self.lines.append(f"    {pair} = {y}, {x} - 1.0")
            self.reach += 1
        self.fields += [Field(name, on_cells, min(self.reach, SPARE_LEVELS)) for name in names]


def source(seed, statements=10):
    """A module whose program is `mixture`."""
    writer = Writer(seed)
    for _ in range(statements):
        writer.statement()
    cells = [f.name for f in writer.fields if f.on_cells]
    edge = [f.name for f in writer.fields if not f.on_cells][-1]
    levels = [writer.random.choice(["(0, top)", "(0, top)", "(1, top - 1)"]) for _ in range(3)]
    domains = [
        f"{{{a}, K: {k}}}"
        for a, k in zip(["Cell: (0, 3)"] * 2 + ["Edge: (0, 7)"], levels, strict=False)
    ]
    body = "\n    ".join([*writer.lines, f"return ({cells[-1]}, {cells[-2]}), {edge}"])
    return f"""{_START}
@gtx.field_operator
def operator({_PARAMETERS}):
    {body}

@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def mixture({_PARAMETERS}, top: int32, out: tuple[CellK, CellK], flux: EdgeK):
    operator({_NAMES}, out=(out, flux), domain=(({domains[0]}, {domains[1]}), {domains[2]}))
"""

"""A triangular mesh on a torus, with the connectivities of the ICON weather model."""

from typing import Any

import numpy as np

# The dimension that each letter of a connectivity's name stands for.
DIMENSIONS = {"C": "Cell", "E": "Edge", "V": "Vertex"}
MISSING = -1


def _invert(table: Any, width: int) -> Any:
    """Each number stands in `width` rows of the table. Lists those rows for each."""
    return (np.argsort(table, axis=None, kind="stable") // table.shape[1]).reshape(-1, width)


def _around(first: Any, second: Any) -> Any:
    return second[first].reshape(len(first), -1)


def _without(table: Any, unwanted: Any) -> Any:
    is_kept = (table[:, :, None] != unwanted[:, None, :]).all(axis=2)
    return table[is_kept].reshape(len(table), -1)


def tables(side: int) -> dict[str, Any]:
    """For `side` by `side` vertices, at least 4 by 4. Each has three edges and two cells."""
    row, column = np.divmod(np.arange(side * side), side)
    here, right, up, across = (
        (row + rows) % side * side + (column + columns) % side
        for rows, columns in ((0, 0), (0, 1), (1, 0), (1, 1))
    )
    e2v = np.stack([here, right, here, up, here, across], axis=1).reshape(-1, 2)
    c2v = np.stack([here, right, across, here, across, up], axis=1).reshape(-1, 3)
    lower, upper = [3 * here, 3 * right + 1, 3 * here + 2], [3 * here + 2, 3 * up, 3 * here + 1]
    c2e = np.stack(lower + upper, axis=1).reshape(-1, 3)
    e2c, v2e, v2c = _invert(c2e, 2), _invert(e2v, 6), _invert(c2v, 6)
    cells, edges = np.arange(len(c2e))[:, None], np.arange(len(e2v))[:, None]
    c2e2c, e2c2e = _without(_around(c2e, e2c), cells), _without(_around(e2c, c2e), edges)
    # ICON's sphere has twelve vertices with five neighbours.
    pentagons = np.linspace(0, side * side - 1, 12, dtype=int)
    v2e[pentagons, 5] = v2c[pentagons, 5] = MISSING
    found = {
        "C2E": c2e, "C2V": c2v, "E2C": e2c, "E2V": e2v, "V2C": v2c, "V2E": v2e,
        "C2E2C": c2e2c, "C2E2CO": np.hstack([cells, c2e2c]),
        "E2C2E": e2c2e, "E2C2EO": np.hstack([edges, e2c2e]),
        "E2C2V": np.hstack([e2v, _without(_around(e2c, c2v), e2v)]),
    }
    return {name: table.astype(np.int32) for name, table in found.items()}

"""What is known of a program apart from its IR. The IR refers to it by names and numbers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from gt4py.next import common

from ._bounds import Bound
from ._coverage import NotCovered

if TYPE_CHECKING:
    from ._graph import Node

_T = TypeVar("_T")


@dataclass(frozen=True)
class ListOf:
    """A value for each neighbour. The list of a constant has no local dimension."""

    element: DType
    local_dim: str | None


# A scalar's is the name of its built-in, such as "float64". What is no data has None.
DType: TypeAlias = "str | ListOf | tuple[DType, ...] | None"


class Parameter(NamedTuple):
    """A leaf of a parameter. A scalar has None for its dimensions."""

    name: str
    path: tuple[int, ...]
    dims: frozenset[str] | None
    dtype: DType


# For each dimension, the first point and the one after the last.
Ranges: TypeAlias = Mapping[str, tuple[Bound, Bound]]


class Domain(NamedTuple):
    grid: str  # the built-in that makes it
    ranges: Ranges


class Table(Generic[_T]):
    """Numbers its items from 1. Those of one key get one number."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._items: list[_T] = []

    def add(self, key: Hashable, item: _T) -> int:
        if key not in self._numbers:
            self._items.append(item)
            self._numbers[key] = len(self._items)
        return self._numbers[key]

    def __getitem__(self, number: int) -> _T:
        return self._items[number - 1]


@dataclass
class Program:
    offset_provider: Mapping[str, Any]
    # Whether a field that is read through a table is computed on all points. By default it is if
    # the points that read it are not known.
    use_whole_range: bool | None = None
    # The size of a dimension, where the user has given one.
    sizes: dict[str, Node] = field(default_factory=dict)
    parameters: dict[str, Parameter] = field(default_factory=dict)
    dimensions: dict[str, common.Dimension] = field(default_factory=dict)
    locations: Table[Any] = field(default_factory=Table)
    unknowns: Table[Node] = field(default_factory=Table)
    domains: Table[Domain] = field(default_factory=Table)
    _connectivities: dict[str, common.NeighborConnectivityType] = field(default_factory=dict)

    def name_dimension(self, dimension: common.Dimension) -> str:
        name: str = dimension.value
        if self.dimensions.setdefault(name, dimension).kind != dimension.kind:
            raise NotCovered(f"two dimensions are called {name}")
        return name

    def is_vertical(self, name: str) -> bool:
        return bool(self.dimensions[name].kind == common.DimensionKind.VERTICAL)

    def is_local(self, name: str) -> bool:
        return bool(self.dimensions[name].kind == common.DimensionKind.LOCAL)

    def in_order(self, names: Iterable[str]) -> list[common.Dimension]:
        return list(common.order_dimensions([self.dimensions[name] for name in names]))

    def connectivity(self, tag: str) -> common.NeighborConnectivityType:
        if tag not in self._connectivities:
            if tag not in self.offset_provider:
                raise NotCovered(f"the offset provider has no connectivity {tag}")
            found = common.offset_provider_to_type({tag: self.offset_provider[tag]})[tag]
            for dimension in (*found.domain, found.codomain):
                self.name_dimension(dimension)
            self._connectivities[tag] = found
        return self._connectivities[tag]

    def number_domain(self, domain: Domain) -> int:
        return self.domains.add((domain.grid, frozenset(domain.ranges.items())), domain)

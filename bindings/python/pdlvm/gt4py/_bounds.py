"""Symbolic bounds of ranges, in a normal form, so that equal domains are seen to be equal.

A bound is the greatest of its terms, and a term is the least of its sums. A sum is an unknown
integer, by its number, plus a constant. No term is kept that is never above another.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from ._coverage import NotCovered

Sum: TypeAlias = tuple[int, int]
Term: TypeAlias = tuple[Sum, ...]
Bound: TypeAlias = tuple[Term, ...]

# The unknown of this number is known to be zero.
ZERO = 0
_MOST_TERMS = 256


def unknown(number: int) -> Bound:
    return (((number, 0),),)


def constant(value: int) -> Bound:
    return (((ZERO, value),),)


def as_constant(bound: Bound) -> int | None:
    match bound:
        case (((number, value),),) if number == ZERO:
            return value
    return None


def plus(bound: Bound, distance: int) -> Bound:
    return tuple(tuple((number, value + distance) for number, value in term) for term in bound)


def _is_never_above(term: Term, other: Term) -> bool:
    sums = dict(term)
    return all(number in sums and sums[number] <= value for number, value in other)


def _greatest(terms: Iterable[Term]) -> Bound:
    given = sorted(set(terms))
    if len(given) > _MOST_TERMS:
        raise NotCovered(f"a bound of a domain depends on over {_MOST_TERMS} comparisons")
    return tuple(a for a in given if not any(a != b and _is_never_above(a, b) for b in given))


def _least(sums: Term) -> Term:
    return tuple(sorted(dict(sorted(sums, reverse=True)).items()))


@lru_cache(maxsize=4096)
def maximum(a: Bound, b: Bound) -> Bound:
    return _greatest(a + b)


@lru_cache(maxsize=4096)
def minimum(a: Bound, b: Bound) -> Bound:
    return _greatest(_least(x + y) for x in a for y in b)


def is_at_most(a: Bound, b: Bound) -> bool:
    """Whether that holds for all values of the unknowns."""
    return maximum(a, b) == b

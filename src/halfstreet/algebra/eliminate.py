"""Eliminate symbols that occur linearly, by Loos and Weispfenning's test points."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import (
    FALSE,
    Condition,
    Point,
)
from halfstreet.algebra.roots import roots
from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import substitute, without_surds
from halfstreet.errors import MethodError


def exists(space: Space, hidden: Sequence[Symbol], where: Condition) -> Condition:
    """Where, in the space, some values of the hidden symbols satisfy the condition."""
    hidden = [symbol for symbol in hidden if symbol in where.symbols]
    if not hidden:
        return where
    wide = Space([*space.symbols, *hidden], space.domain, points=())
    found: Condition = FALSE
    while point := wide.exception(where, found):
        found |= _shadow(where, hidden, point)
    return found


def _shadow(where: Condition, hidden: Sequence[Symbol], point: Point) -> Condition:
    """Put a formula for each hidden symbol, such that the condition still holds at the point."""
    for symbol in hidden:
        if symbol in where.symbols:
            placed = (substitute(where, {symbol: value}) for value in _tests(where, symbol, point))
            if (fitting := next((c for c in placed if c.holds(point)), None)) is None:
                raise MethodError("the claim is not linear in the frequencies that are free")
            where = fitting
    return where


def _tests(where: Condition, symbol: Symbol, point: Point) -> Iterator[Expr]:
    """Each edge, a value between each two, and a value beyond either end."""
    polys = sorted(poly for poly in where.polynomials if 0 < poly.degree(symbol) <= 2)
    edges = (without_surds(root) for poly in polys for root in roots(poly, symbol))
    places = {place: edge for edge in edges if (place := point.estimate(edge)) is not None}
    ordered = [places[place] for place in sorted(places)]
    yield from ordered
    yield from ((low + high) / 2 for low, high in pairwise(ordered))
    yield from (ordered[0] - 1, ordered[-1] + 1) if ordered else (sympy.S.Zero,)

"""Seeded points that satisfy some conditions: inside, on the edges, and at every scale."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest

from flint import fmpq, fmpz
from sympy import Symbol

from halfstreet.check import numbers
from halfstreet.check.evaluation import Evaluation, Point
from halfstreet.check.numbers import Real, UnsureError
from halfstreet.limits import check_time
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Relation, Test

SCALES = [fmpq(10) ** power for power in (-6, -3, -1, 0, 1, 2, 3, 6)]
LADDER = [*(-scale for scale in reversed(SCALES)), fmpq(0), *SCALES]
REACH = fmpq(10)  # how far an even walk goes along a variable that has no bound
_EVEN, _CORNERS = [fmpq(k, 101) for k in range(1, 101)], [fmpq(1, 1000), fmpq(999, 1000)]
MAX_MOVES = 12  # for each variable, in the search for a first point


@lru_cache(maxsize=256)
def points(
    symbols: tuple[Symbol, ...], conditions: tuple[Test, ...], borders: tuple[Test, ...], count: int
) -> tuple[Point, ...]:
    """Up to `count` points. The edges of the `borders` are visited, but need not be kept to."""
    search = _Search(symbols, conditions, borders)
    if (start := search.first()) is None:
        return ()
    found = {str(start): start}
    for _ in range(count if symbols else 0):
        for point in search.around(start):
            found.setdefault(str(point), point)
        if len(found) >= count:
            break
        start = search.wander(start)
    return tuple(found.values())[:count]


def even_points(
    symbols: tuple[Symbol, ...], conditions: tuple[Test, ...], count: int
) -> Iterator[Point]:
    """A walk that moves every variable at each step: evenly over its range, or to a corner."""
    search = _Search(symbols, conditions, ())
    if not symbols or (point := search.first()) is None:
        return
    for step in range(count):
        point = search.stride(point, _CORNERS if step % 3 == 0 else _EVEN)
        yield point


def legal_values(symbol: Symbol, conditions: Sequence[Test], point: Point) -> list[Real]:
    """Some values of one symbol that satisfy the conditions beside the others, in order."""
    search = _Search((symbol,), conditions, ())
    return [x for x in search.stops(point, symbol) if search.allows({**point, symbol: x})]


def relations_in(tests: Sequence[Test]) -> list[Relation]:
    """Those that need no game to be solved."""
    found = (node for test in tests for node in test.walk() if isinstance(node, Relation))
    return [relation for relation in dict.fromkeys(found) if not relation.has(syntax.Function)]


class _Search:
    """Moves one variable at a time, and finds edges where a relation's sides change order."""

    def __init__(
        self, symbols: Sequence[Symbol], conditions: Sequence[Test], borders: Sequence[Test]
    ) -> None:
        self._symbols, self._conditions = symbols, conditions
        self._relations = relations_in([*conditions, *borders])
        self._random = random.Random(0)
        self._crossings: dict[tuple[Relation, str], list[Real]] = {}

    def allows(self, point: Point) -> bool:
        return all(map(Evaluation(point).truth, self._conditions))

    def first(self) -> Point | None:
        point: Point = {
            symbol: fmpq(self._random.randrange(11, 40), 53) for symbol in self._symbols
        }
        for symbol in [*self._symbols] * MAX_MOVES:
            if self.allows(point):
                break
            options = [{**point, symbol: x} for x in self._between(self.stops(point, symbol))]
            options += [{**point, symbol: x} for x in self.stops(point, symbol)]
            scores = [sum(map(bool, map(Evaluation(p).truth, self._conditions))) for p in options]
            best = [p for p, score in zip(options, scores, strict=True) if score == max(scores)]
            point = self._random.choice(best[: len(best) // 2 + 1])
        return point if self.allows(point) else None

    def wander(self, point: Point) -> Point:
        for symbol in self._symbols:
            options = ({**point, symbol: x} for x in self._between(self.stops(point, symbol)))
            point = self._random.choice(list(filter(self.allows, options)) or [point])
        return point

    def stride(self, point: Point, shares: Sequence[fmpq]) -> Point:
        for symbol in self._symbols:
            ends = [*map(numbers.middle, self._edges(point, symbol))]
            here = numbers.middle(point[symbol])
            low = max((end for end in ends if end < here), default=min(here, fmpq(0)) - REACH)
            high = min((end for end in ends if end > here), default=max(here, fmpq(0)) + REACH)
            share, width = self._random.choice(shares), high - low
            moved = {**point, symbol: _near(low + width * share, abs(width) / 10**4)}
            point = moved if self.allows(moved) else point
        return point

    def around(self, point: Point) -> Iterator[Point]:
        """Along each variable in turn: the edges, the two ends of the scale, and points between."""
        lines = [list(self._line(point, symbol)) for symbol in self._symbols]
        return (point for row in zip_longest(*lines) for point in row if point is not None)

    def _line(self, point: Point, symbol: Symbol) -> Iterator[Point]:
        def allowed(values: Sequence[Real]) -> list[Point]:
            return list(filter(self.allows, ({**point, symbol: x} for x in values)))

        stops = self.stops(point, symbol)
        ends = allowed([*self._edges(point, symbol), fmpq(0)])
        scales = allowed(sorted(filter(None, LADDER), key=abs))
        inside = allowed(self._between(stops))
        yield from (*ends, *scales[-1:], *scales[:1], *self._random.sample(inside, len(inside))[:3])

    def stops(self, point: Point, symbol: Symbol) -> list[Real]:
        values = {str(x): x for x in (*LADDER, *self._edges(point, symbol))}
        return sorted(values.values(), key=numbers.middle)

    def _between(self, stops: Sequence[Real]) -> list[fmpq]:
        """A value in each span. They crowd at its ends, where a wrong bound would show."""
        values = []
        for low, high in pairwise(map(numbers.middle, stops)):
            drawn = fmpq(self._random.randrange(1, 37), 37)
            share, width = drawn**2 * (3 - 2 * drawn), high - low
            values.append(_near(low + width * share, width * share * (1 - share) / 25))
        return values

    def _edges(self, point: Point, symbol: Symbol) -> Iterator[Real]:
        check_time()
        for relation in self._relations:
            if symbol in relation.variables:
                others = {other: point[other] for other in relation.variables - {symbol}}
                if (key := (relation, str(others))) not in self._crossings:
                    self._crossings[key] = list(_Line(relation, others, symbol).crossings())
                yield from self._crossings[key]


@dataclass(frozen=True)
class _Line:
    """A relation in which one variable moves."""

    relation: Relation
    others: Point
    symbol: Symbol

    def crossings(self) -> Iterator[Real]:
        """Where its sides change order, or one of them starts to have a value."""
        for (low, below), (high, above) in pairwise((x, self._gap(x)) for x in LADDER):
            if below == 0 != above:
                yield low
            elif 0 not in (below, above) and _side(below) != _side(above):
                secant = low + (high - low) * below / (below - above) if below and above else low
                if self._gap(secant) != 0:
                    yield self._bisected(low, high, _side(below))
                else:  # a long fraction only stands for an irrational edge
                    yield secant if secant.q < 10**numbers.DIGITS else numbers.blurred(secant)

    def _bisected(self, low: fmpq, high: fmpq, start: bool | None) -> Real:
        """The edge exactly if it is a short fraction, and else very nearly."""
        is_equation = self.relation.sign == "="
        for _ in range(330 if is_equation else 45):
            half = (low + high) / 2
            low, high = (half, high) if _side(self._gap(half)) == start else (low, half)
        short = _near(half, high - low)
        return numbers.around(half, high - low) if is_equation and self._gap(short) else short

    def _gap(self, value: fmpq) -> fmpq | None:
        evaluation = Evaluation({**self.others, self.symbol: value})
        with suppress(UnsureError):
            left: Real = evaluation.value(self.relation.left)
            right: Real = evaluation.value(self.relation.right)
            if not any(x is None or numbers.is_infinite(x) for x in (left, right)):
                return numbers.middle(left - right) if numbers.order(left, right) else fmpq(0)
        return None


def _side(gap: fmpq | None) -> bool | None:
    return None if gap is None else gap > 0


def _near(value: fmpq, distance: fmpq) -> fmpq:
    """The first convergent of its continued fraction that is within this distance."""
    top, bottom, earlier, rest = value.floor(), fmpz(1), (fmpz(1), fmpz(0)), value - value.floor()
    while abs(fmpq(top, bottom) - value) > distance:
        term, rest = (1 / rest).floor(), 1 / rest - (1 / rest).floor()
        earlier, top, bottom = (top, bottom), term * top + earlier[0], term * bottom + earlier[1]
    return fmpq(top, bottom)

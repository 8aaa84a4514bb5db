"""A domain of parameters, with the points known in it. Points refute; only z3 proves."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from flint import fmpq
from sympy import Symbol

from halfstreet.algebra import prover
from halfstreet.algebra.conditions import (
    NEGATIVE,
    POSITIVE,
    SURDS,
    ZERO,
    Atom,
    Condition,
    Point,
    all_of,
    alternatives,
    any_of,
    remainder,
)
from halfstreet.algebra.functions import Polynomial
from halfstreet.limits import check_time

PRIMES = (101, 103, 107, 109, 113, 127, 131, 137, 139, 149)  # denominators that avoid coincidences


class Space:
    """Conditions are read best when solved for the first of `symbols` that will do."""

    def __init__(
        self, symbols: Sequence[Symbol], domain: Condition, points: Iterable[Point] | None = None
    ) -> None:
        self.symbols, self.domain = tuple(symbols), domain
        self._random = random.Random(0)
        self._signs: dict[Polynomial, int] = {}
        if points is None:
            points = islice(self.samples(200 * len(self.symbols)), 40 * len(self.symbols) or 1)
        self.points = list(points)

    def samples(self, tries: int) -> Iterator[Point]:
        """Those of some seeded random points that lie inside the domain."""
        scatter = (Point({s: self._any() for s in self.symbols}) for _ in range(tries or 1))
        return filter(self.domain.interior().holds, scatter)

    def within(self, where: Condition) -> Space:
        return Space(self.symbols, self.domain & where, filter(where.holds, self.points))

    def find(self, wanted: Condition) -> Point | None:
        """A point of the domain where the condition holds, or None if provably there is none."""
        return next(filter(wanted.holds, self.points), None) or self.search(wanted)

    def search(self, wanted: Condition) -> Point | None:
        """Like `find`, but by z3 alone, so that no rounding can play a part."""
        point = prover.find(self.domain & wanted, self.symbols)
        if point:
            self.points.append(point)
        return point

    def generic(self, wanted: Condition) -> Point | None:
        """A rational point well inside the condition; None if the condition has no interior."""
        inside = (self.domain & wanted).interior()
        point = self.find(inside)
        if point is None or not self.symbols:
            return point
        step = fmpq(1, 8)
        for _ in range(200):
            check_time()
            moved = Point({s: self._near(point.values[s], step) for s in self.symbols})
            if inside.holds(moved):
                self.points.append(moved)
                return moved
            step /= 2
        return point

    def exception(self, premise: Condition, conclusion: Condition) -> Point | None:
        """A point where the premise holds and the conclusion fails; None if provably there is none.

        z3 is far quicker on many intersections than on one union, so unions are taken apart.
        """
        work = [(piece, alternatives(conclusion)) for piece in alternatives(premise)]
        while work:
            piece, parts = work.pop()
            if not (point := self.find(piece)):
                continue
            if not (part := next((part for part in parts if part.holds(point)), None)):
                if (
                    found := point
                    if self._exact(point, piece, *parts)
                    else self.search(piece & ~any_of(parts))
                ):
                    return found
                continue
            others = tuple(other for other in parts if other is not part)
            work += [(rest, others) for rest in remainder(piece, part)]
        return None

    def implies(self, premise: Condition, conclusion: Condition) -> bool:
        return self.exception(premise, conclusion) is None

    def pruned(self, atoms: Iterable[Atom]) -> Condition:
        """The intersection, simplest first, without what holds all through the domain."""
        kept = (atom for atom in set(atoms) if (self.sign(atom.poly) or None) not in atom.signs)
        return all_of(sorted(kept, key=lambda atom: atom.poly))

    def _exact(self, point: Point, *conditions: Condition) -> bool:
        return point.rational and all(
            c.symbols.isdisjoint(SURDS) for c in (self.domain, *conditions)
        )

    def sign(self, poly: Polynomial) -> int:
        """1 or -1 if the polynomial has that sign all through the domain, else 0."""
        if poly not in self._signs:
            others = ((1, NEGATIVE | ZERO), (-1, POSITIVE | ZERO))
            kept = (sign for sign, other in others if self.find(Atom(poly, other)) is None)
            self._signs[poly] = next(kept, 0)
        return self._signs[poly]

    def _any(self) -> fmpq:
        prime = self._random.choice(PRIMES)
        return fmpq(self._random.randrange(1, prime * self._random.choice((1, 1, 1, 3, 12))), prime)

    def _near(self, value: fmpq, step: fmpq) -> fmpq:
        grid = step / self._random.choice(PRIMES)
        return ((value / grid).round() + self._random.randrange(-50, 51)) * grid

"""The best sizes. Points suggest which candidate wins where, and proof.py proves it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import (
    FALSE,
    TINY,
    TRUE,
    ZERO,
    Atom,
    Condition,
    Point,
    alternatives,
    any_of,
)
from halfstreet.algebra.cylinders import open_cells
from halfstreet.algebra.describe import fit, phrase, separators
from halfstreet.algebra.functions import Polynomial
from halfstreet.algebra.roots import PositiveRoot
from halfstreet.algebra.space import Space
from halfstreet.algebra.tidy import tidy
from halfstreet.algebra.translate import boundaries, compare, condition, defined
from halfstreet.analysis.sizes.candidates import Candidate, Menu, candidates
from halfstreet.analysis.sizes.proof import SizeProof
from halfstreet.errors import LimitError, MethodError
from halfstreet.limits import check_time, progress
from halfstreet.notation.printing import text
from halfstreet.results.derivation import APPROACHED, REACHED, Kind, Optimum
from halfstreet.results.strategy import EV
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat
from halfstreet.solvers.parametric.coordinates import reading_order

# Which of several equally good sizes is reported, and in which order the optima are listed.
PREFERENCE: tuple[Kind, ...] = ("unused", *REACHED, *APPROACHED)
LISTING: tuple[Kind, ...] = (
    "interior",
    "boundary",
    "unbounded",
    "limit",
    "all-in",
    "any",
    "unused",
)
MAX_ROUNDS = 60


class _MissingCandidateError(LimitError):
    pass


def optima(game: Game, menu: Menu) -> tuple[Optimum, ...]:
    for part in sympy.And.make_args(game.domain):
        sizes = sorted(part.free_symbols.intersection(game.choose), key=str)
        if len(set(map(game.chooser, sizes))) > 1:
            raise MethodError(
                f"{text(part)} ties the sizes of both players, so one could forbid the other's. "
                "Leave it out, since a raise that is too small is not offered anyway"
            )
    # With several sizes the open ends make many candidates that seldom win, so they come second.
    if len(game.choose) > 1:
        try:
            return tuple(_Search(game, menu, ends=False).optima())
        except _MissingCandidateError:
            pass
    return tuple(_Search(game, menu, ends=True).optima())


class _Search:
    def __init__(self, game: Game, menu: Menu, ends: bool) -> None:
        self._game = game
        domain = sympy.And.make_args(game.domain)
        given = condition(sympy.And(*(part for part in domain if not part.has(*game.choose))))
        self._space = Space([s for s in reading_order(game) if s not in game.choose], given)
        if not self._space.find(TRUE):
            raise LimitError("no values of the parameters are allowed")
        self._proof = SizeProof(game, menu, self._space)
        self._candidates = candidates(game, menu, ends)
        self._best: dict[Point, list[Candidate]] = {}

    def optima(self) -> Iterator[Optimum]:
        """Refine the guess at each point where the proof fails, until it fails nowhere."""
        proved: set[tuple[Candidate, Condition]] = set()
        for _ in range(MAX_ROUNDS):
            progress(f"{self._game.title}: proving the best sizes")
            regions = self._guess()
            if self._space.exception(TRUE, any_of(regions.values())):
                continue
            claims = [(c, part) for c, region in regions.items() for part in alternatives(region)]
            proved |= {claim for claim in claims if claim in proved or self._is_proved(*claim)}
            if proved.issuperset(claims):
                return self._present(regions)
        raise LimitError("the best sizes could not be proved")

    def _is_proved(self, candidate: Candidate, region: Condition) -> bool:
        if not (point := self._proof.counterexample(candidate, region, self._candidates)):
            return True
        if candidate in self._winners(point):
            raise self._missing("best size", point)
        self._space.points.append(point)
        return False

    def _winners(self, point: Point) -> list[Candidate]:
        """The candidates that look best at a point, the preferred one first."""
        if point not in self._best:
            check_time()
            values = {c: ev for c in self._candidates if (ev := c.estimate(point)) is not None}
            if len(choosers := self._proof.choosers) == 1:
                best = (max if Seat.OOP in choosers else min)(values.values(), default=0)
                found = [c for c, ev in values.items() if abs(ev - best) < TINY]
            else:
                found = [c for c in values if self._proof.is_best_at(c, point)]
            if not found:
                raise self._missing("saddle point" if len(choosers) > 1 else "best size", point)
            if len(found) > 1:
                found.sort(key=lambda c: sorted(map(PREFERENCE.index, self._kinds(c, point))))
            self._best[point] = found
        return self._best[point]

    def _missing(self, what: str, point: Point) -> LimitError:
        reason = f"no {what} was found at {point}" if point.values else f"no {what} was found"
        if self._game.locks and self._game.stack is None:
            reason += "; against a lock the EV may grow with the size for ever, so add a stack"
        return _MissingCandidateError(reason)

    def _kinds(self, candidate: Candidate, point: Point) -> list[Kind]:
        return list(candidate.kinds(self._game, point).values())

    def _guess(self) -> dict[Candidate, Condition]:
        space = self._space
        leaders: list[Candidate] = []
        while new := _fewest(leaders, [self._winners(point) for point in space.points]):
            leaders += new
            borders = self._borders(leaders)
            if len(space.symbols) <= 2:
                known = {str(point) for point in space.points}
                cells = open_cells(borders | space.domain.polynomials, space.symbols[::-1])
                space.points += [p for p in cells if space.domain.holds(p) and str(p) not in known]
        polys = separators(borders, space.symbols)
        first = {p: next(c for c in self._winners(p) if c in leaders) for p in space.points}

        def region(candidate: Candidate) -> Condition:
            wanted = [point for point in space.points if first[point] is candidate]
            allowed = [point for point in space.points if candidate in self._winners(point)]
            return fit(space.points, polys, set(wanted).__contains__, set(allowed).__contains__)

        return {leader: region(leader) for leader in leaders if leader in first.values()}

    def _borders(self, leaders: Sequence[Candidate]) -> set[Polynomial]:
        """Where one of these becomes illegal, leaves its regime or draws level with another."""
        ties = (compare(one.ev, "==", other.ev) for one, other in combinations(leaders, 2))
        wheres = (*(leader.valid for leader in leaders), *ties)
        found = boundaries(*(poly for where in wheres for poly in where.polynomials))
        return {poly for poly in sorted(found) if not self._space.sign(poly)}

    def _present(self, regions: Mapping[Candidate, Condition]) -> Iterator[Optimum]:
        space = self._space
        points = {c: space.generic(r) or space.find(r) for c, r in regions.items()}
        seen = {candidate: point for candidate, point in points.items() if point}
        listed = sorted(seen, key=lambda c: sorted(map(LISTING.index, self._kinds(c, seen[c]))))
        earlier: list[Condition] = []
        for candidate in listed:
            region = any_of(
                self._without_shared_edges(cube, earlier)
                for cube in alternatives(regions[candidate])
            )
            if space.exception(region, any_of(earlier)):
                earlier.append(region)
                yield self._optimum(candidate, region, seen[candidate])

    def _without_shared_edges(self, cube: Condition, earlier: list[Condition]) -> Condition:
        """Leave out the edges that an earlier optimum has."""
        for atom in list(cube.atoms()):
            edge = cube & Atom(atom.poly, ZERO)
            if earlier and len(atom.signs) == 2 and self._space.implies(edge, any_of(earlier)):
                cube &= Atom(atom.poly, atom.signs - ZERO)
        return cube

    def _optimum(self, candidate: Candidate, region: Condition, point: Point) -> Optimum:
        where = phrase(self._space, region)
        equations = (part for part in sympy.And.make_args(where) if isinstance(part, sympy.Eq))
        pinned = {eq.lhs: eq.rhs for eq in equations if eq.lhs.is_Symbol and eq.rhs.is_number}

        def short(formula: Expr) -> Expr:
            formula = formula.xreplace(pinned)
            if formula.has(PositiveRoot):
                return formula
            tidied = tidy(formula, point)
            return tidied if self._space.implies(region, defined(tidied)) else formula

        sizes = {size: short(setting.value) for size, setting in candidate.settings.items()}
        ev = EV(short(candidate.ev), short(self._game.total - candidate.ev))
        kinds = candidate.kinds(self._game, point)
        return Optimum(
            where,
            dict.fromkeys(self._game.choose) | sizes,
            ev,
            kinds,
            frozenset(self._tied(candidate, region, point)),
        )

    def _tied(self, candidate: Candidate, region: Condition, point: Point) -> Iterator[Symbol]:
        for other in self._candidates:
            gap = point.estimate(other.ev - candidate.ev)
            if (gap is None or abs(gap) < TINY) and compare(other.ev, "!=", candidate.ev) == FALSE:
                for size in candidate.values.keys() & other.values.keys():
                    apart = compare(other.values[size], "!=", candidate.values[size])
                    if self._space.find(region.interior() & other.valid & apart):
                        yield size


def _fewest(leaders: list[Candidate], winners: list[list[Candidate]]) -> list[Candidate]:
    """More candidates, so that each point has a winner among them. Points without ties go first."""
    new: list[Candidate] = []
    for tied in sorted(winners, key=len):
        if all(candidate not in leaders and candidate not in new for candidate in tied):
            new.append(tied[0])
    return new

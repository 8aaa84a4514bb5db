"""The best sizes. Points suggest which candidate wins where; z3 proves that no size does better."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import sympy
from flint import fmpq
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import (
    TINY,
    TRUE,
    ZERO,
    Atom,
    Condition,
    Point,
    all_of,
    alternatives,
    any_of,
)
from halfstreet.algebra.cylinders import open_cells, project
from halfstreet.algebra.describe import fit, phrase, separators
from halfstreet.algebra.functions import Polynomial, derivative, factors
from halfstreet.algebra.roots import PositiveRoot
from halfstreet.algebra.space import Space
from halfstreet.algebra.tidy import tidy
from halfstreet.algebra.translate import boundaries, compare, condition, defined, with_surds
from halfstreet.errors import LimitError
from halfstreet.exact.equilibrium import EV
from halfstreet.limits import check_time, progress
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat
from halfstreet.symbolic.candidates import Piece, Setting, candidates
from halfstreet.symbolic.chart import reading_order

Kind = Literal["unused", "all-in", "interior", "boundary", "unbounded", "limit"]
# Which of several equally good sizes is reported.
PREFERENCE: tuple[Kind, ...] = ("unused", "all-in", "interior", "boundary", "unbounded", "limit")
MAX_ROUNDS = 60


@dataclass(frozen=True)
class Optimum:
    """Sizes that no other sizes beat, for some of the parameters.

    A size is None if it is best left unused, and infinite if larger is always better. Of kind
    "limit", it is an end of its range that is approached but not allowed.
    """

    where: Boolean
    sizes: Mapping[Symbol, Expr | None]
    ev: EV
    kinds: Mapping[Symbol, Kind]


@dataclass(eq=False)
class _Candidate:
    settings: Mapping[Symbol, Setting]  # a size that is missing is left unused
    kinds: Mapping[Symbol, Kind]
    sources: list[Piece] = field(default_factory=list)  # all with the same EV at these settings
    ev: Expr = sympy.S.Zero

    @cached_property
    def valid(self) -> Condition:
        return any_of(source.at(self.settings).region for source in self.sources)

    @cached_property
    def implicit(self) -> bool:
        return any(setting.value.has(PositiveRoot) for setting in self.settings.values())

    @cached_property
    def _limits(self) -> list[Piece]:
        ends = {size: setting for size, setting in self.settings.items() if setting.side}
        return [source.at(ends) if ends else source for source in self.sources]

    def estimate(self, point: Point) -> fmpq | None:
        """OOP's EV, if the sizes are legal and in their regime."""
        finite = {size: s.value for size, s in self.settings.items() if not s.side}
        sizes = {size: point.estimate(value) for size, value in finite.items()}
        if any(value is None for value in sizes.values()):
            return None
        placed = Point(point.values | sizes, finite or (None if point.rational else point.exact))
        inside = (piece for piece in self._limits if piece.region.holds(placed))
        return next((placed.estimate(piece.ev) for piece in inside), None)


class Sizing:
    """`pieces` has the game's EV for each set of chosen sizes that may be left unused."""

    def __init__(self, game: Game, pieces: Mapping[frozenset[Symbol], Sequence[Piece]]) -> None:
        self._game, self._pieces = game, pieces
        self._choosers = [seat for seat in Seat if seat in map(game.chooser, game.choose)]
        domain = sympy.And.make_args(game.domain)
        given = condition(sympy.And(*(part for part in domain if not part.has(*game.choose))))
        self._space = Space([s for s in reading_order(game) if s not in game.choose], given)
        self._whole = Space(reading_order(game), condition(game.domain))
        self._candidates = self._gather()
        self._best: dict[Point, list[_Candidate]] = {}

    def optima(self) -> Iterator[Optimum]:
        """Refine the guess at each point where the proof fails, until it fails nowhere."""
        proved: set[tuple[_Candidate, Condition]] = set()
        for _ in range(MAX_ROUNDS):
            regions = self._guess()
            if self._space.exception(TRUE, any_of(regions.values())):
                continue
            for candidate, region in regions.items():
                for part in alternatives(region):
                    if (candidate, part) not in proved and self._prove(candidate, part):
                        proved.add((candidate, part))
            if all((c, part) in proved for c, r in regions.items() for part in alternatives(r)):
                yield from self._present(regions)
                return
        raise LimitError("the best sizes could not be proved")

    def _gather(self) -> list[_Candidate]:
        found: dict[object, _Candidate] = {}
        for unused, pieces in self._pieces.items():
            sizes = [size for size in self._game.choose if size not in unused]
            for piece in pieces:
                for raw in candidates(piece, sizes, self._whole):
                    settings = {size: Setting(tidy(s.value), s.side) for size, s in raw.items()}
                    ev = self._ev(piece, settings)
                    if not ev.has(sympy.zoo, sympy.nan, sympy.I):
                        new = _Candidate(settings, self._kinds(piece, settings), ev=ev)
                        found.setdefault((frozenset(settings.items()), ev), new).sources.append(
                            piece
                        )
        return sorted(found.values(), key=lambda c: sorted(map(PREFERENCE.index, c.kinds.values())))

    def _ev(self, piece: Piece, settings: Mapping[Symbol, Setting]) -> Expr:
        ends = {size: setting for size, setting in settings.items() if setting.side}
        values = {size: setting.value for size, setting in settings.items() if not setting.side}
        return (piece.at(ends) if ends else piece).ev.xreplace(values)

    def _kinds(self, piece: Piece, settings: Mapping[Symbol, Setting]) -> dict[Symbol, Kind]:
        values = {size: setting.value for size, setting in settings.items() if not setting.side}

        def vanishes(formula: Expr) -> bool:
            placed = formula.xreplace(values)
            estimates = [point.estimate(placed) for point in self._space.points[:12]]
            known = [abs(value) for value in estimates if value is not None]
            return bool(known) and max(known) < TINY

        def kind(size: Symbol) -> Kind:
            if size not in settings:
                return "unused"
            if settings[size].side:
                return "unbounded" if settings[size].value == sympy.oo else "limit"
            if any(vanishes(spare) for spare in _spare_chips(self._game, size, settings)):
                return "all-in"
            walls = [wall.expr for wall in piece.region.polynomials if size in wall.symbols]
            own = [w for w in walls if len(w.free_symbols & set(settings)) == 1]
            return "boundary" if any(map(vanishes, own)) else "interior"

        return {size: kind(size) for size in self._game.choose}

    def _winners(self, point: Point) -> list[_Candidate]:
        """The candidates that look best at a point, the preferred one first."""
        if point not in self._best:
            check_time()
            values = {c: ev for c in self._candidates if (ev := c.estimate(point)) is not None}
            if len(self._choosers) == 1:
                best = (max if Seat.OOP in self._choosers else min)(values.values(), default=0)
                self._best[point] = [c for c, ev in values.items() if abs(ev - best) < TINY]
            else:
                self._best[point] = [c for c in values if self._unbeaten_at(c, point)]
            if not self._best[point]:
                reason = "no pair of sizes is a saddle point" if len(self._choosers) > 1 else ""
                at = f" at {point}" if point.values else ""
                raise LimitError(f"{reason or 'no best size was found'}{at}")
        return self._best[point]

    def _guess(self) -> dict[_Candidate, Condition]:
        space = self._space
        space.find(TRUE)
        leaders: list[_Candidate] = []
        while new := _fewest(leaders, [self._winners(point) for point in space.points]):
            leaders = sorted([*leaders, *new], key=self._candidates.index)
            polys = self._borders(leaders)
            if len(space.symbols) <= 2:
                known = {str(point) for point in space.points}
                cells = open_cells(polys | space.domain.polynomials, space.symbols[::-1])
                space.points += [p for p in cells if space.domain.holds(p) and str(p) not in known]
        polys = separators(polys, space.symbols)
        first = {p: next(c for c in leaders if c in self._winners(p)) for p in space.points}
        return {
            c: fit(
                space.points,
                polys,
                lambda p, c=c: first[p] is c,
                lambda p, c=c: c in self._winners(p),
            )  # type: ignore[misc]
            for c in leaders
            if c in first.values()
        }

    def _borders(self, leaders: Sequence[_Candidate]) -> set[Polynomial]:
        """Where one of these becomes illegal, leaves its regime or draws level with another."""
        polys = {poly for candidate in leaders for poly in candidate.valid.polynomials}
        for index, candidate in enumerate(leaders):
            for other in leaders[:index]:
                polys |= compare(candidate.ev, "==", other.ev).polynomials
        found = {boundary for poly in polys for boundary in boundaries(poly)}
        return {poly for poly in found if not self._space.sign(poly)}

    def _deviations(self, candidate: _Candidate) -> Iterator[Condition]:
        """Conditions on a chooser's sizes under which they would do better."""
        game = self._game
        for seat in self._choosers:
            theirs = {size for size in game.choose if game.chooser(size) is not seat}
            held = {size: s for size, s in candidate.settings.items() if size in theirs}
            for piece in self._pieces[frozenset(theirs - held.keys())]:
                piece = piece.at(held) if held else piece
                yield piece.region & compare(
                    piece.ev, ">" if seat is Seat.OOP else "<", candidate.ev
                )

    def _prove(self, candidate: _Candidate, region: Condition) -> bool:
        """Whether the candidate is best all through the region. If not, a point shows it."""
        progress(f"{self._game.title}: proving the best sizes")
        if candidate.implicit:
            return self._prove_by_cells(candidate, region)
        if self._space.exception(region, candidate.valid):
            return False
        space = Space(self._whole.symbols, self._space.domain & region, points=())
        for deviation in self._deviations(candidate):
            if point := space.search(deviation):
                self._space.points.append(point.only(self._space.symbols))
                return False
        return True

    def _unbeaten_at(self, candidate: _Candidate, point: Point) -> bool:
        """Exactly, at one point: the sizes are legal, and no chooser can do better."""
        values = point.exact
        settings = {
            b: Setting(s.value.xreplace(values), s.side) for b, s in candidate.settings.items()
        }
        sources = [Piece(p.region, p.ev) for p in candidate.sources]
        fixed = _Candidate(settings, candidate.kinds, sources, candidate.ev.xreplace(values))
        here = all_of(compare(symbol, "==", value) for symbol, value in values.items())
        space = Space(self._whole.symbols, here, points=())
        return bool(space.search(fixed.valid)) and not any(
            map(space.search, self._deviations(fixed))
        )

    def _prove_by_cells(self, candidate: _Candidate, region: Condition) -> bool:
        """z3 cannot name the k-th root of a polynomial with parameters, so decompose instead.

        In each open cell below, no two candidates meet, leave a regime or draw level, so the winner
        at one point wins in the whole cell, and by continuity on its edge.
        """
        if len(self._game.choose) > 1:
            raise LimitError("several best sizes without a radical form cannot be proved")
        (size,) = self._game.choose
        walls: set[Polynomial] = set()
        for piece in (piece for pieces in self._pieces.values() for piece in pieces):
            ev = with_surds(piece.ev)
            walls |= {*piece.region.polynomials, *factors(ev)[1], *factors(derivative(ev, size))[1]}
        polys = project({b for wall in walls for b in boundaries(wall)}, size) | region.polynomials
        polys |= self._borders([candidate]) | self._space.domain.polynomials
        for other in self._candidates:
            polys |= {
                b for p in compare(candidate.ev, "==", other.ev).polynomials for b in boundaries(p)
            }
        inside = (self._space.domain & region).holds
        points = list(filter(inside, open_cells(polys, self._space.symbols[::-1])))
        failures = [point for point in points if not self._unbeaten_at(candidate, point)]
        self._space.points += failures
        return bool(points) and not failures

    def _present(self, regions: Mapping[_Candidate, Condition]) -> Iterator[Optimum]:
        space, pot = self._space, self._game.pot
        earlier: list[Condition] = []
        order: tuple[Kind, ...] = ("interior", "boundary", "unbounded", "limit", "all-in", "unused")
        for candidate in sorted(regions, key=lambda c: min(map(order.index, c.kinds.values()))):
            region = any_of(
                self._yielding(cube, earlier) for cube in alternatives(regions[candidate])
            )
            point = space.generic(region) or space.find(region)
            if point is None:
                continue
            earlier.append(region)
            sizes = dict.fromkeys(self._game.choose) | {
                b: s.value for b, s in candidate.settings.items()
            }
            evs = [self._tidy(ev, region, point) for ev in (candidate.ev, pot - candidate.ev)]
            yield Optimum(phrase(space, region), sizes, EV(*evs), candidate.kinds)

    def _yielding(self, cube: Condition, earlier: list[Condition]) -> Condition:
        """Leave out the edges that an earlier optimum has."""
        for atom in list(cube.atoms()):
            edge = cube & Atom(atom.poly, ZERO)
            if earlier and len(atom.signs) == 2 and self._space.implies(edge, any_of(earlier)):
                cube &= Atom(atom.poly, atom.signs - ZERO)
        return cube

    def _tidy(self, ev: Expr, region: Condition, point: Point) -> Expr:
        if ev.has(PositiveRoot):
            return ev
        short = tidy(ev, point)
        return short if self._space.implies(region, defined(short)) else ev


def _fewest(leaders: list[_Candidate], winners: list[list[_Candidate]]) -> list[_Candidate]:
    """New leaders for the points that have none, starting where there is least choice."""
    new: list[_Candidate] = []
    for tied in sorted(winners, key=len):
        if all(candidate not in leaders and candidate not in new for candidate in tied):
            new.append(tied[0])
    return new


def _spare_chips(game: Game, size: Symbol, used: Mapping[Symbol, Setting]) -> Iterator[Expr]:
    """What is left behind after the size, in each line that uses it."""
    for decision in game.tree.decisions.values() if game.stack is not None else ():
        for action in decision.actions:
            if action.size and action.size.value is not None and action.size.value.has(size):
                spare = game.stack - (action.node.pot - game.pot - action.node.invested)  # type: ignore[union-attr]
                if all(symbol in used for symbol in spare.free_symbols & set(game.choose)):
                    yield spare

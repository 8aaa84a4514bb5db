"""Best sizes are only proposed to the second opinion, which tries rival sizes against them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import sympy
from flint import arb, ctx, fmpq
from sympy import Expr, Symbol

from halfstreet.check import numbers
from halfstreet.check.any_size import confirm_regimes, solved_or_proposed
from halfstreet.check.evaluation import Absent, Evaluation, Point
from halfstreet.check.games import conditions_of, game_at, solved_at, without
from halfstreet.check.numbers import Real, UnsureError
from halfstreet.check.points import legal_values, points, relations_in
from halfstreet.errors import FaultError, InputError, LimitError
from halfstreet.notation.conversion import from_sympy
from halfstreet.results.derivation import APPROACHED, Derivation, Optimum
from halfstreet.results.equilibrium import Regime
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat

Proposer = Callable[[Game], Sequence[Optimum]]  # gives a game's optima, which are not trusted

RIVALS = [fmpq(1, 3), fmpq(3), fmpq(30)]  # beside the powers of ten and the ends of the range
NEIGHBOURS = [1 - fmpq(1, 10**5), 1 + fmpq(1, 10**5)]  # times the size that is proposed
NEARLY = fmpq(1, 10**70)  # how near a size is played to a value that is only approached
POINTS = 8  # at which the best sizes of a derivation are examined
REGIMES = 3  # whose EVs are examined if no size is chosen. A fault in the tree shows in most.


@dataclass(frozen=True)
class Proposal:
    """The sizes that are said to be best at one point."""

    game: Game
    point: Point  # the parameters
    optimum: Any

    @property
    def key(self) -> str:
        """The same for all proposals that are about one game at one point."""
        return f"{hash(self.game)} {self.point}"

    def size(self, size: Symbol) -> tuple[Real | None, Absent | None]:
        if (formula := self.optimum.sizes.get(size)) is None:
            return None, Absent.UNUSED
        approached = self.optimum.kinds[size] in APPROACHED
        return value_of(formula, self.point), Absent.APPROACHED if approached else None

    @property
    def played(self) -> Point:
        """The parameters with the sizes, where one that is not attained is very nearly so."""
        point = dict(self.point)
        for size in self.game.choose:
            value, absence = self.size(size)
            if absence is Absent.APPROACHED:
                near = [1 / NEARLY] if numbers.is_infinite(value) else _either_side(value)
                value = next((x for x in near if game_at(self.game, {**point, size: x})), near[0])
            point[size] = Absent.UNUSED if absence is Absent.UNUSED else value
        return point

    def ev(self, seat: Seat) -> Real:
        played = self.played
        known = all(x is not None for x in played.values())
        solved = solved_or_proposed(self.game, played) if known else None
        if solved is None and known and self.game.locks:
            raise LimitError(f"{self._named(played)} take a locked action out of the game")
        if solved is None:
            raise FaultError(f"{self._named(played)} cannot be played")
        approached = any(self.size(size)[1] is Absent.APPROACHED for size in self.game.choose)
        value = solved.ev(seat)
        return numbers.around(value, (1 + abs(value)) / 10**25) if approached else value

    def confirm(self) -> None:
        """Raises FaultError if a chooser does better with other sizes."""
        for seat in self._seats:
            if rival := self._better(seat):
                raise FaultError(f"{self._named(self.played)} are beaten by {shown(rival)}")

    def ties(self) -> Iterator["Proposal"]:
        """Rival sizes that have exactly the best EV, and to which no reply is seen to do better."""
        played, choose = self.played, self.game.choose
        for seat in self._seats:
            best = self.ev(seat)
            for rival, ev in self._tried(seat):
                used = {size: rival[size] for size in choose if rival[size] is not Absent.UNUSED}
                if numbers.order(ev, best) == 0 and rival != played:
                    sizes = {size: numbers.exact(value) for size, value in used.items()}
                    optimum = replace(self.optimum, sizes=sizes, kinds=dict.fromkeys(sizes, "any"))
                    tie = replace(self, optimum=optimum)
                    if not any(tie._better(other) for other in self._seats if other is not seat):
                        yield tie

    @property
    def _seats(self) -> list[Seat]:
        return list(dict.fromkeys(map(self.game.chooser, self.game.choose)))

    def _better(self, seat: Seat) -> Point | None:
        best = self.ev(seat)
        return next((x for x, ev in self._tried(seat) if numbers.order(ev, best) == 1), None)

    def _tried(self, seat: Seat) -> Iterator[tuple[Point, Real]]:
        """Each rival that can be played, with its EV."""
        for rival in _rivals(self.game, seat, self.played):
            with suppress(UnsureError, InputError):  # a player may have no action left
                if solved := solved_at(self.game, rival):
                    yield rival, solved.ev(seat)

    def _named(self, played: Point) -> str:
        return f"the sizes that were found best, {shown(played)},"


def proposal(game: Game, point: Point, proposer: Proposer) -> Proposal | None:
    """None if the point is not allowed. A chosen size that has a value in it is held there."""
    if (placed := game_at(game, point)) is None:
        return None
    if not point.keys().isdisjoint(game.choose):
        game, point = placed, {s: x for s, x in point.items() if isinstance(x, arb)}
    if not game.choose:
        return Proposal(game, point, None)
    optima = proposer(game)
    holding = [Evaluation(point).truth(from_sympy(optimum.where)) for optimum in optima]
    if True in holding:
        return Proposal(game, point, optima[holding.index(True)])
    if None in holding:
        raise UnsureError
    raise FaultError(f"no best sizes were found for {shown(point) or 'the game'}")


def examined(derivation: Derivation) -> Derivation:
    """The derivation, marked incomplete and without its best sizes unless they are confirmed."""
    try:
        if derivation.game.any_size and derivation.complete:
            confirm_regimes(derivation.game, derivation.regimes)
        elif derivation.complete and not derivation.optimum:
            _confirm_evs(derivation.game, derivation.regimes[:REGIMES])
    except LimitError as error:
        return replace(derivation, regimes=(), shortfall=f"no regime is confirmed: {error}")
    try:
        if derivation.optimum:
            _confirm_best_sizes(derivation.game, derivation.optimum)
    except LimitError as error:
        return replace(derivation, optimum=(), shortfall=f"the best sizes are missing: {error}")
    return derivation


def _confirm_evs(game: Game, regimes: Sequence[Regime]) -> None:
    """Raises FaultError if the game, built afresh at a point of a regime, has another value."""
    with ctx.workprec(numbers.PRECISION):
        for regime in regimes if game.symbols else ():
            tests = (*conditions_of(game), from_sympy(regime.where))
            for point in points(game.parameters, tests, (), 1):
                with suppress(UnsureError):
                    placed = game_at(game, point)
                    # Where two actions are one, a lock or `never` may mean something else.
                    alike = (
                        placed and placed.tree.decisions.keys() == regime.game.tree.decisions.keys()
                    )
                    if alike and (solved := solved_at(game, point)):
                        said = value_of(regime.ev.oop, point)
                        if said is None or numbers.order(solved.ev(Seat.OOP), said):
                            raise FaultError(f"the EV is not the one found at {shown(point)}")


def _confirm_best_sizes(game: Game, optima: Sequence[Optimum]) -> None:
    """Raises FaultError if sizes are beaten, or miss their EV, at one of some seeded points."""
    allowed = tuple(test for test in conditions_of(game) if test.variables.isdisjoint(game.choose))
    regions = [from_sympy(optimum.where) for optimum in optima]
    with ctx.workprec(numbers.PRECISION):
        tried = list(points(game.parameters, allowed, tuple(relations_in(regions)), POINTS))
        tried += (p for test in regions for p in points(game.parameters, (*allowed, test), (), 1))
        for point in {str(point): point for point in tried}.values():
            with suppress(UnsureError):
                if best := proposal(game, point, lambda _: optima):
                    best.confirm()
                    said = value_of(best.optimum.ev.oop, point)
                    if said is None or numbers.order(best.ev(Seat.OOP), said):
                        raise FaultError(f"the best EV is not the one found at {shown(point)}")


def value_of(formula: Expr, point: Point) -> Real | None:
    """A root without a radical form is the one thing that is left to SymPy."""
    roots = (f for f in formula.atoms(sympy.Function) if f.func.__name__ == "PositiveRoot")
    named = {root: sympy.Dummy() for root in roots}
    exact = {symbol: numbers.exact(value) for symbol, value in point.items()} if named else {}
    values = {name: numbers.blurred(numbers.real(r.xreplace(exact))) for r, name in named.items()}
    return Evaluation({**point, **values}).value(from_sympy(formula.xreplace(named)))


def shown(point: Point) -> str:
    def text(value: Real) -> str:
        short = isinstance(value, fmpq) and len(str(value)) < 12
        return f"= {value}" if short else f"≈ {float(value):.9g}"

    return ", ".join(
        f"{symbol} {'unused' if value is Absent.UNUSED or value is None else text(value)}"
        for symbol, value in sorted(point.items(), key=lambda pair: str(pair[0]))
    )


def _either_side(value: Real) -> list[Real]:
    return [value + side * NEARLY for side in (1, -1)]


def _rivals(game: Game, seat: Seat, played: Point) -> Iterator[Point]:
    """Each two of the player's sizes change places. Then, with each subset of them unused, each
    of the rest moves along a grid."""
    own = [size for size in game.choose if game.chooser(size) is seat]
    for one, other in combinations(own, 2):
        yield {**played, one: played[other], other: played[one]}
    for count in range(len(own) + 1):
        for unused in combinations(own, count):
            used = [size for size in own if size not in unused]
            start = {**played, **dict.fromkeys(unused, Absent.UNUSED)}
            start |= {size: fmpq(1, 100) for size in used if start[size] is Absent.UNUSED}
            fine = len(own) == 1 or all((played[s] is Absent.UNUSED) == (s in unused) for s in own)
            yield start
            for size in used:
                yield from _moves(game, start, size, fine)
                for other in (other for other in used if other != size and fine):
                    # Sizes that share a stack may only be able to move together.
                    moved = {**start, size: start[size] * fmpq(99, 100)}
                    yield from list(_moves(game, moved, other, False))[-1:]


def _moves(game: Game, start: Point, size: Symbol, fine: bool) -> Iterator[Point]:
    unused = tuple(symbol for symbol in game.choose if start[symbol] is Absent.UNUSED)
    tests = [test for test in conditions_of(without(game, unused)) if size in test.variables]
    legal = legal_values(size, tests, start)
    values = [x for x in legal if fmpq(1, 20) < x < 20] + legal[-1:]
    if fine:
        middle = [(legal[0] + legal[-1]) / 2] if legal else []
        values += [*legal[1:2], *middle, *RIVALS, *(start[size] * step for step in NEIGHBOURS)]
    return ({**start, size: value} for value in {str(x): x for x in values}.values())

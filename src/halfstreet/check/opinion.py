"""The second opinion on one verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from flint import arb, ctx
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.check import numbers
from halfstreet.check.any_size import solved_or_proposed
from halfstreet.check.evaluation import Absent, Evaluation, Point, every, negated
from halfstreet.check.games import Extreme
from halfstreet.check.numbers import Real, UnsureError
from halfstreet.check.points import even_points, points, relations_in
from halfstreet.check.sizes import Proposal, Proposer, proposal, shown, value_of
from halfstreet.errors import FaultError, LimitError
from halfstreet.limits import check_time
from halfstreet.notation import syntax
from halfstreet.notation.conversion import from_sympy
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import OPTIMISED, Quantity, quantities_in, speaks_of_play
from halfstreet.rules.parts import Seat

POINTS_WITH_GAMES, POINTS_WITHOUT = 8, 30
MAX_EXTREMES = 8
MAX_TIES = 12  # at each point
_EVERY_EQUILIBRIUM = "every"  # in place of an extreme: each quantity is an interval


@dataclass(frozen=True)
class Finding:
    """What was seen at one point of the domain."""

    point: Point
    holds: bool  # in one of the equilibria that were tried
    fails: bool  # in one of them
    always_fails: bool  # in every equilibrium, tried or not


@dataclass(frozen=True)
class Survey:
    """What was seen at many points."""

    agreed: int  # the points at which it holds in each equilibrium that was tried
    unjudged: int
    misses_an_end: bool  # whether one that was not judged is an end that the domain includes
    failing: list[dict[Symbol, Expr]]


class SecondOpinion:
    """Each `confirm` method raises FaultError if the verdict is seen to be wrong.

    `suggested` points are tried beside its own, if they turn out to lie in the domain. A `tie`
    takes the place of the best sizes that are proposed at its point.
    """

    def __init__(
        self,
        proposition: Proposition,
        proposer: Proposer,
        suggested: Sequence[Mapping[Symbol, Expr]] = (),
        tie: Proposal | None = None,
    ) -> None:
        self._stated, self._proposer, self._suggested = proposition, proposer, suggested
        self._tie = tie
        self._symbols = tuple(sorted(proposition.variables, key=str))
        self._plain = tuple(t for t in proposition.conditions if not t.has(syntax.Function))
        self._extremes: dict[Extreme, None] = {}
        self._bests: dict[Quantity, Proposal] = {}  # those that were met at the last point
        self._confirmed: set[str] = set()

    def confirm_proof(self, every: bool, edges: list[Boolean], unreached: list[Boolean]) -> None:
        """With `every`, it must hold in every equilibrium, and on the `edges` in one."""
        with ctx.workprec(numbers.PRECISION):
            findings = list(self._findings(self._points()))
            for found in findings:
                fails = found.fails and every and _is_off(edges, found.point)
                if (fails or found.always_fails) and _is_off(unreached, found.point):
                    raise FaultError(f"the claim fails{_at(found.point)}, against its proof")
        if not findings:
            raise LimitError(
                "the second opinion found no point of the domain, so there is no proof"
            )

    def confirm_ties(self, edges: Sequence[Boolean]) -> None:
        """Off the `edges`, it must hold at each rival size that is as good as the best."""
        with ctx.workprec(numbers.PRECISION):
            for point in (point for point in self._points() if _is_off(edges, point)):
                for tie, other in self._with_ties(point):
                    if any(found.fails for found in other._findings([point])):
                        raise FaultError(f"the claim fails{_at(tie.played)}, which is as good")

    def confirm_region(self, region: Boolean) -> None:
        """It must hold in some equilibrium inside the region, and not in all of them outside."""
        test = from_sympy(region)
        with ctx.workprec(numbers.PRECISION):
            for found in self._findings(self._points(test)):
                inside = Evaluation(found.point).truth(test)
                holds_outside = inside is False and found.holds and not found.fails
                if (inside and found.always_fails) or (holds_outside and not self._extremes):
                    raise FaultError(f"the region of the claim is wrong{_at(found.point)}")

    def confirm_counterexample(self, point: Mapping[Symbol, Expr], apart: bool = False) -> None:
        """`apart` says that its two sides differ by enough to be seen in intervals."""
        rough = self._stated.has(syntax.Integral, syntax.Limit)
        seen = apart and not rough and not speaks_of_play(self._stated)
        with ctx.workprec(numbers.PRECISION):
            for found in self._findings([_reals(point)]):
                exact = not any(isinstance(value, arb) for value in found.point.values())
                if found.holds and exact and (seen or self._holds_exactly(found.point)):
                    raise FaultError(f"the claim holds{_at(found.point)}, its counterexample")
            for tie, other in self._with_ties(_reals(point)):
                for found in other._findings([_reals(point)]):
                    if found.holds and other._holds_exactly(found.point):
                        raise FaultError(f"the claim holds{_at(tie.played)}, which is as good")

    def survey(self, count: int) -> Survey:
        with ctx.workprec(numbers.PRECISION):
            findings = list(islice(self._findings(self._points(count=4 * count)), 3 * count))
            # Those points crowd at the edges, and differ from one another in one variable only.
            evenly = even_points(self._symbols, self._plain, 3 * count)
            findings += self._findings([*{str(point): point for point in evenly}.values()])
            failing = [
                {s: numbers.exact(x) for s, x in f.point.items()} for f in findings if f.fails
            ]
            unjudged = [found.point for found in findings if not (found.holds or found.fails)]
            closed = [r for r in relations_in(self._stated.conditions) if r.sign in ("<=", ">=")]
            ends = syntax.Or(tuple(replace(relation, sign="=") for relation in closed))
            return Survey(
                agreed=sum(found.holds and not found.fails for found in findings),
                unjudged=len(unjudged),
                misses_an_end=any(Evaluation(point).truth(ends) for point in unjudged),
                failing=sorted(failing, key=lambda point: len(str(point)))[:8],
            )

    def _with_ties(self, point: Point) -> Iterator[tuple[Proposal, SecondOpinion]]:
        """Where no bet is best, any size ties. So a size that is added counts only if played."""
        self._bests, stated = {}, self._stated
        if any(quantity.kind in OPTIMISED for quantity in quantities_in(stated)):
            self._outcome(point, None)  # which notes the best sizes that it meets
        for best, proposed in {p.key: (q, p) for q, p in self._bests.items()}.values():
            with suppress(UnsureError):
                for tie in islice(proposed.ties(), MAX_TIES):
                    added = [s for s in tie.optimum.sizes if proposed.size(s)[1] is Absent.UNUSED]
                    where = (*stated.where, *(_is_played(best, size) for size in added))
                    yield tie, SecondOpinion(replace(stated, where=where), self._proposer, tie=tie)

    def _points(self, *borders: syntax.Test, count: int = 0) -> list[Point]:
        stated = self._stated
        count = count or (POINTS_WITH_GAMES if stated.has(syntax.Answer) else POINTS_WITHOUT)
        # An equation has no edge to visit, but the conditions of cases and equivalences do.
        edges = [r for r in relations_in([*stated.said, *borders]) if r.sign != "="]
        edges += _poles(stated)
        bound = (r for r in edges if r.variables <= stated.variables)
        own = points(self._symbols, self._plain, tuple(bound), count)
        return [*map(_reals, self._suggested), *own]

    def _findings(self, tried: Sequence[Point]) -> Iterator[Finding]:
        for point in tried:
            check_time()
            self._extremes = {}
            outcomes = [self._outcome(point, None)]
            outcomes += [self._outcome(point, x) for x in list(self._extremes)[:MAX_EXTREMES]]
            truths = [truth for inside, truth in outcomes if inside]
            if any(inside is not False for inside, _ in outcomes):
                doomed = False in truths and self._truth(point, _EVERY_EQUILIBRIUM) is False
                yield Finding(point, True in truths, False in truths, doomed)

    def _outcome(self, point: Point, extreme: Extreme | None) -> tuple[bool | None, bool | None]:
        """Whether the point is in the domain, and if so whether the statement is true."""
        views = self._evaluations(point, extreme)
        inside = every(truth for view in views for truth in self._conditions(view))
        return inside, self._truth(point, extreme) if inside else None

    def _conditions(self, evaluation: Evaluation) -> Iterator[bool | None]:
        """The game's conditions say nothing of a size that is not played, and a best size that is
        not attained takes nothing out of the domain."""
        for test in sorted(self._stated.conditions, key=lambda test: test.has(syntax.Function)):
            own = replace(evaluation, approaching=True, absences=set())
            truth = own.truth(test)
            if own.absences and test not in self._stated.where:
                yield True
            elif Absent.APPROACHED in own.absences:
                yield negated(own.truth(syntax.negation(test)))
            else:
                yield truth

    def _truth(self, point: Point, extreme: Extreme | str | None) -> bool | None:
        return every(map(self._said, self._evaluations(point, extreme)))

    def _evaluations(self, point: Point, extreme: Extreme | str | None) -> list[Evaluation]:
        """A derivative is taken from each side in turn."""
        sides = (1, -1) if self._stated.has(syntax.Derivative) else (1,)
        return [Evaluation(point, partial(self._solve, extreme), side) for side in sides]

    def _said(self, evaluation: Evaluation) -> bool | None:
        stated = self._stated
        printed = evaluation.truth(stated.statement)
        if stated.iff is not None:
            true = evaluation.truth(stated.iff)
            return None if printed is None or true is None else printed == true
        if printed is False and stated.equated_size and Absent.APPROACHED in evaluation.absences:
            # A formula with no value here may grow without bound, as the best size does.
            size, formula = (evaluation.value(side) for side in stated.equated_size)
            return None if formula is None and numbers.is_infinite(size) else False
        return printed

    def _holds_exactly(self, point: Point) -> bool:
        """Sides that agree as intervals may still differ, by less than can be seen."""
        stated = self._stated
        evaluation = Evaluation(point, partial(self._solve, None))
        opposite = every(evaluation.truth(syntax.negation(test)) for test in stated.said[:1])
        return stated.iff is None and opposite is False and self._truth(point, None) is True

    def _solve(
        self, extreme: Extreme | str | None, quantity: Quantity, inputs: Point, within: Evaluation
    ) -> tuple[Real | None, Absent | None]:
        if quantity.kind in OPTIMISED:
            return self._optimal(quantity, inputs, confirm=not within.moving)
        solved = solved_or_proposed(quantity.game, inputs, quantity.at)
        if solved is None:
            return None, None
        if isinstance(extreme, str) or within.moving:
            return solved.span(quantity), None
        self._extremes |= dict.fromkeys(solved.extremes(quantity))
        return solved.value(quantity, extreme), None

    def _optimal(
        self, quantity: Quantity, inputs: Point, confirm: bool
    ) -> tuple[Real | None, Absent | None]:
        if (best := proposal(quantity.game, inputs, self._proposer)) is None:
            return None, None
        if quantity.kind == "interior":  # a formula that is read beyond where it is best
            optima = self._proposer(best.game)
            found = [
                o.sizes[quantity.size] for o in optima if o.kinds.get(quantity.size) == "interior"
            ]
            if not found:
                raise UnsureError
            return value_of(found[0], best.point), None
        if confirm and quantity.kind == "best":
            self._bests[quantity] = best
        if confirm and self._tie:
            best = self._tie if self._tie.key == best.key else best
        elif confirm and best.key not in self._confirmed:
            self._confirmed.add(best.key)
            with suppress(UnsureError):
                best.confirm()
        if quantity.size is None:
            return best.ev(quantity.seat or Seat.OOP), None
        return best.size(quantity.size) if quantity.size in best.game.choose else (None, None)


def _is_played(best: Quantity, size: Symbol) -> syntax.Test:
    """That some hand bets or raises that size, when all sizes are at their best."""
    game = best.game
    sizes = {s: replace(best, size=s) for s in game.choose} | dict(best.at)
    masses = (
        Quantity("mass", game, decision.seat, None, line, action.name).placed(sizes)
        for line, decision in game.tree.decisions.items()
        for action in decision.actions
        if action.size and size in action.size.symbols
    )
    return syntax.Or(tuple(syntax.Relation(x, ">", syntax.Number(S.Zero)) for x in masses))


def _poles(stated: Proposition) -> list[syntax.Relation]:
    """The edges at which a denominator, or what stands under a root, is zero."""
    nodes = [node for test in stated.said for node in test.walk()]
    terms = [node.bottom for node in nodes if isinstance(node, syntax.Quotient)]
    terms += (node.base for node in nodes if isinstance(node, syntax.Root))
    return relations_in([syntax.Relation(term, ">", syntax.Number(S.Zero)) for term in terms])


def _reals(point: Mapping[Symbol, Expr]) -> Point:
    return {symbol: numbers.real(value) for symbol, value in point.items()}


def _is_off(edges: Sequence[Boolean], point: Point) -> bool:
    return all(Evaluation(point).truth(from_sympy(edge)) is False for edge in edges)


def _at(point: Point) -> str:
    return f" at {shown(point)}" if point else ""

"""What a verdict shows: the right form, and an exact point at which the printed one fails."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import sympy
from sympy import Basic, Expr, Rational, Symbol

from halfstreet.algebra.conditions import TRUE, Condition, Point, any_of
from halfstreet.algebra.describe import describe
from halfstreet.algebra.numbers import fraction
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.space import Space
from halfstreet.algebra.tidy import tidy
from halfstreet.algebra.translate import compare
from halfstreet.audit.any_size import with_sizes_held
from halfstreet.audit.cases import UNDEFINED, UNUSED, Case, Caveat, functions_in
from halfstreet.audit.rivals import rivals
from halfstreet.audit.solving import best_sizes_of
from halfstreet.audit.substitution import game_at, is_finite
from halfstreet.audit.translation import Translation
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Counterexample
from halfstreet.check.opinion import SecondOpinion
from halfstreet.errors import InputError, MethodError
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Relation, Term, Test
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import Quantity, quantities_in, speaks_of_play
from halfstreet.rules.parts import Lock
from halfstreet.solvers.point.solve import solve_exactly

ROUND_NUMBERS = [
    Rational(n, 60) for n in (120, 30, 60, 15, 180, 12, 420, 6, 240, 20, 600, 45, 24, 3)
]
MAX_POINTS = 6


def derived(truth: Truth, proved: bool = False) -> Basic | None:
    """The statement's left side as the rules give it, or the true condition."""
    stated, space = truth.proposition, truth.space.within(truth.domain)
    if stated.iff is not None:
        # On an edge the equilibria may differ, and a proof rests on those that agree with it.
        regions = ((p.region & p.always if proved else p.region, p.case) for p in truth.parts)
        _, played = _conditions(stated.statement, stated.iff)
        true = any_of(region & Translation(case).holds(played) for region, case in regions)
        return describe(space, true) if true.symbols <= set(space.symbols) else None
    if not isinstance(stated.statement, Relation):
        return None
    left, right = _sides(stated.statement)
    if proved and _quantity(left) and _quantity(right):
        return None  # no formula is printed, so none is needed beside it
    values: dict[Expr, list[Condition]] = {}
    for part in truth.parts:
        for where, value in Translation(part.case).pieces(left):
            if not {*part.case.free}.isdisjoint(where.symbols | value.free_symbols):
                return None
            if point := space.generic(part.region & where):
                values.setdefault(tidy(value, point), []).append(part.region & where)
    if len(values) == 1:
        return next(iter(values))
    pieces = [(value, describe(space, any_of(where))) for value, where in values.items()]
    return sympy.Piecewise(*pieces, evaluate=False) if pieces else None


def _quantity(term: Term) -> Quantity | None:
    meaning = syntax.unnamed(term)
    return meaning if isinstance(meaning, Quantity) else None


def _sides(relation: Relation) -> tuple[Term, Term]:
    """The side that speaks of the game, then the one that was worked out by hand."""
    only_right = _quantity(relation.right) and not relation.left.has(Quantity)
    return (relation.right, relation.left) if only_right else (relation.left, relation.right)


def _conditions(said: Test, iff: Test) -> tuple[Test, Test]:
    """The side of an equivalence that was worked out by hand, then the one about the game."""
    return (iff, said) if said.has(Quantity) and not iff.has(Quantity) else (said, iff)


def failing_points(truth: Truth) -> Iterator[Mapping[Symbol, Expr]]:
    """A few exact points at which the statement fails, round ones first."""
    space, failing = truth.space, truth.false
    inside = (space.domain & failing).interior()
    places = product(range(len(ROUND_NUMBERS)), repeat=min(len(space.symbols), 4))
    found = []
    for place in sorted(places, key=sum)[:1500]:
        numbers = (*place, *[1] * len(space.symbols))
        point = Point(
            {s: fraction(ROUND_NUMBERS[k]) for s, k in zip(space.symbols, numbers, strict=False)}
        )
        if inside.holds(point):
            found.append(point)
    found = sorted(found[:60], key=lambda point: _irrational(truth, point))[:3]
    yield from (point.exact for point in found)
    # One part may fail only for the equilibrium or size that is reported, so each gets its turn.
    for _, where in islice(truth.failures("sometimes"), MAX_POINTS):
        if other := space.generic(where & failing) or space.search(where & failing):
            yield other.exact


def _irrational(truth: Truth, point: Point) -> bool:
    case = next((part.case for part in truth.parts if part.region.holds(point)), Case())
    values = (value.xreplace(point.exact) for value in case.values.values())
    return any(value.is_number and value.is_finite and not value.is_Rational for value in values)


def refutation(stated: Proposition, point: Mapping[Symbol, Expr]) -> Counterexample | None:
    """The counterexample at a point, if the statement fails there whatever is best or played.

    The games are solved afresh at the point.
    """
    with suppress(MethodError):
        return _refutation(stated, point)
    return None


def _refutation(stated: Proposition, point: Mapping[Symbol, Expr]) -> Counterexample | None:
    there = Truth(stated.at(point), None, reported=False)
    if not there.parts or there.space.search(there.true) or Caveat.INCOMPLETE in there.caveats:
        return None
    if _rules_out_its_decisions(there.proposition):
        return None
    case = there.failures("sometimes")[0][0].case
    if _may_be_a_pole(there.proposition, case) or _holds_at_another_size(there, case):
        return None
    fixed = {symbol: _one_value(case, term) for symbol, term in there.proposition.fixed}
    shown = {s: x for s, x in (dict(point) | fixed).items() if is_finite(x)}
    moving = _moving(stated)
    return _contrast(there, case, {s: shown[s] for s in sorted(shown.keys() - moving, key=str)})


def _rules_out_its_decisions(stated: Proposition) -> bool:
    """Whether `where` keeps a hand from a decision, so that its frequency there may be anything."""
    if not speaks_of_play(*stated.where):
        return False
    if any(quantity.game.any_size for quantity in quantities_in(stated.statement)):
        return True
    coming = [
        Relation(syntax.total(_masses_at(quantity)), ">", syntax.Number(sympy.S.Zero))
        for quantity in functions_in(stated.statement)
        if isinstance(quantity, Quantity) and quantity.kind == "freq"
    ]
    return not Truth(replace(stated, where=(*stated.where, *coming)), None).parts


def _masses_at(quantity: Quantity) -> Iterator[Quantity]:
    actions = quantity.game.tree.decisions[quantity.line or ""].actions
    return (replace(quantity, kind="mass", action=action.name) for action in actions)


def _may_be_a_pole(stated: Proposition, case: Case) -> bool:
    """A formula with no value at a point may still tend to a best size that is unbounded."""
    equated = stated.equated_size
    unbounded = equated is not None and case.values[equated[0]] == sympy.oo
    return bool(equated and unbounded and _one_value(case, equated[1]) is UNDEFINED)


def _holds_at_another_size(there: Truth, case: Case) -> bool:
    others = (rival.truth for rival in rivals(there, [(case, TRUE)]))
    return Caveat.TIED_INSIDE in there.caveats or any(x.space.search(x.true) for x in others)


def _moving(stated: Proposition) -> set[Symbol]:
    """Symbols that have no value of their own, since they only move within a limit or integral."""
    nodes = stated.statement.walk()
    bound = {node.variable for node in nodes if isinstance(node, syntax.Limit | syntax.Integral)}
    moving = bound - stated.statement.variables - dict(stated.fixed).keys()
    return moving | {symbol for symbol, value in stated.fixed if value.variables & moving}


def _contrast(there: Truth, case: Case, point: Mapping[Symbol, Expr]) -> Counterexample:
    stated, holds = there.proposition, Translation(case).holds
    if stated.iff is not None:
        by_hand, _ = _conditions(stated.statement, stated.iff)
        printed = sympy.S(not impossible(holds(by_hand) & case.limits))
        return Counterexample(point, printed, ~printed)
    relations = (test for test in syntax.conjuncts(stated.statement) if isinstance(test, Relation))
    if (
        relation := next((r for r in relations if impossible(holds(r) & case.typical)), None)
    ) is None:
        return Counterexample(point, sympy.true, sympy.false)
    if any(quantity.game.uniform for quantity in quantities_in(relation)):
        # There a case has only bounds on the play, which no equilibrium may reach.
        case = next((part.case for part in Truth(stated, None).parts), case)
    true, printed = (_one_value(case, side) for side in _sides(relation))
    quantity = _quantity(_sides(relation)[0])
    if quantity is None or relation.sign != "=" or not is_finite(printed):
        return Counterexample(point, printed, true)
    at = {symbol: _input(case, term) for symbol, term in quantity.at}
    with suppress(MethodError):
        loss = (_size_loss if quantity.kind == "best" else _lock_loss)(quantity, at, printed)
        return Counterexample(point, printed, true, loss)
    return Counterexample(point, printed, true)


def _one_value(case: Case, term: Term) -> Expr:
    """If the term differs between equilibria, its value in one of them."""
    for where, value in Translation(case).pieces(term):
        if member := Space(case.free, case.typical, points=()).search(where):
            value = value.xreplace(member.exact)
            return tidy(value) if is_finite(value) else value
    return UNDEFINED


def _input(case: Case, term: Term) -> Expr:
    quantity = _quantity(term)
    return UNUSED if quantity and case.values[quantity] == UNUSED else _one_value(case, term)


def _lock_loss(quantity: Quantity, at: Mapping[Symbol, Expr], printed: Expr) -> Expr | None:
    """Lock the hand at the printed frequency, and let the rest of the strategy adapt."""
    if quantity.kind != "freq" or not 0 <= printed <= 1:
        return None
    game = game_at(quantity.game, at)
    if game is None or quantity.seat is None or game.uniform:
        return None
    played = quantity
    if game.any_size:
        played, game = with_sizes_held(quantity, game)
    lock = Lock(played.line or "", played.action or "", printed, quantity.hand)
    with suppress(InputError, KeyError):
        locked = solve_exactly(game.changed(locks=(*game.locks, lock)))
        return tidy(solve_exactly(game).ev.of(quantity.seat) - locked.ev.of(quantity.seat))
    return None


def _size_loss(quantity: Quantity, at: Mapping[Symbol, Expr], printed: Expr) -> Expr | None:
    """Bet the printed size, if that is legal, and let any other sizes adapt."""
    games = [game_at(quantity.game, values) for values in (at, {**at, quantity.size: printed})]
    if games[0] is None or games[1] is None or quantity.seat is None:
        return None
    free, held = (best_sizes_of(game)[0].ev.of(quantity.seat) for game in games if game)
    return sympy.S.Zero if impossible(compare(free, "!=", held)) else tidy(free - held)


def second_opinion(truth: Truth) -> SecondOpinion:
    """It is shown one point of each part of the proof, so that none goes unvisited."""
    space = truth.space
    points = (space.generic(part.region) or space.find(part.region) for part in truth.parts)
    return SecondOpinion(truth.proposition, best_sizes_of, [p.exact for p in points if p])

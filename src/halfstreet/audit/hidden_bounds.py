"""Withhold a verdict if the rules leave out values that the writer plainly speaks of."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import sympy
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import any_of
from halfstreet.algebra.describe import spell
from halfstreet.algebra.prover import impossible, may_hold
from halfstreet.algebra.translate import condition
from halfstreet.audit.calculus import eventually
from halfstreet.audit.scope import given_values, plain_conditions, stated_domain
from halfstreet.audit.truth import Truth
from halfstreet.errors import LimitError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import from_sympy, to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.printing import words
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import OPTIMISED, Quantity, quantities_in
from halfstreet.rules.game import Game


def check_hidden_bounds(stated: Proposition, game: Game | None) -> None:
    """A bet must be positive and fit the stack, and a locked action must be on offer.

    Raises LimitError if the writer's own conditions on those symbols go beyond such a bound.
    """
    _check_lock_demands(stated)
    _check_limits(stated)
    if game is None or game.any_size:
        return
    cases = _cases(stated)
    _check_cases(cases, game)
    own = plain_conditions(replace(stated, legal=()))
    spoken = set(_compared(stated, cases)).union(*map(_plain_symbols, stated.where))
    values = {value.lhs: value.rhs for value in given_values(stated)}
    allowed = sympy.And(*game.assume, *given_values(stated), *own)

    def check(bound: Boolean, within: Boolean, cause: str) -> None:
        beyond = ~bound.subs(values)
        if not spoken & (bound.free_symbols | beyond.free_symbols):
            return
        if not impossible(condition(within) & condition(beyond).interior()):
            raise LimitError(
                f"{cause} needs {words(bound)}, but the claim's conditions allow more. Add that to "
                "`where`"
            )

    _check_derived_sizes(stated, game, spoken)
    positive = (size > 0 for size in game.choose if size in values)
    for bound in (*positive, *game.tree.bounds):
        # It goes without saying that a size is legal if it is left free.
        if not any(map(game.is_only_a_size, bound.subs(values).free_symbols)):
            check(bound, allowed, "a bet")
    if game.lock_bounds:
        unlocked = allowed & game.changed(locks=()).domain
        for bound in game.lock_bounds:
            check(bound, unlocked, "a locked action")


def _check_derived_sizes(stated: Proposition, game: Game, spoken: set[Symbol]) -> None:
    """A game's own best size is always legal, but a value like `interior(b)` may not be."""
    values = [value for _, value in stated.fixed if value.has(syntax.Answer)]
    derived = [value for value in values if not _is_own_best(syntax.unnamed(value), game)]
    bounds = [test for test in stated.legal if any(value in test.walk() for value in derived)]
    others = tuple(test for test in stated.legal if test not in bounds)
    for bound in (x for x in bounds if spoken & _plain_symbols(x) or x.variables <= spoken):
        broken = replace(stated, statement=syntax.negation(bound), iff=None, legal=others)
        truth = Truth(broken, game)
        if truth.space.generic(truth.true):
            raise LimitError(
                f"a bet needs {explicit(bound)}, but the claim's conditions allow more. Add that "
                "to `where`"
            )


def _is_own_best(value: syntax.Term, game: Game) -> bool:
    return isinstance(value, Quantity) and value.kind == "best" and value.game == game


def _cases(stated: Proposition) -> list[syntax.Test]:
    found: list[syntax.Test] = []
    for table in (node for node in stated.statement.walk() if isinstance(node, syntax.Cases)):
        tests = tuple(test for _, test in table.rows)
        found += (*tests, *([syntax.negation(syntax.Or(tests))] if table.otherwise else ()))
    return found


def _check_cases(cases: Sequence[syntax.Test], game: Game) -> None:
    """Raises LimitError for a case like b > S, which only an illegal size could reach."""
    for test in (test for test in cases if not test.has(syntax.Function)):
        row = to_sympy(test).value
        if may_hold(row & game.comparer().given) and not may_hold(row & game.domain):
            raise LimitError(
                f"its case {explicit(test)} needs a size that is not legal. To make such a size "
                'all in, write it as in "min(b, S)"'
            )


def _plain_symbols(node: syntax.Node) -> frozenset[Symbol]:
    """The symbols that stand outside all quantities, like the S of `S < 2V`."""
    if isinstance(node, syntax.Answer):
        return frozenset()
    if isinstance(node, syntax.Variable):
        return node.variables
    return frozenset().union(*map(_plain_symbols, node.parts))


def _compared(stated: Proposition, cases: Sequence[syntax.Test]) -> Iterator[Symbol]:
    """The symbols in the conditions of cases, in the sides of an equivalence, and in a
    statement that only compares symbols and sizes."""
    about_sizes = all(quantity.size for quantity in quantities_in(stated.statement))
    compares = about_sizes and not any(map(syntax.is_equation, stated.statement.walk()))
    for test in (*cases, *(stated.said if stated.iff or compares else ())):
        yield from _plain_symbols(test)


def _check_limits(stated: Proposition) -> None:
    """Raises LimitError if a bet outgrows the stack on the way, or another symbol has to move."""
    for limit in (node for node in stated.walk() if isinstance(node, syntax.Limit)):
        if limit.point.has(syntax.Function):
            continue
        domain = stated_domain(stated)
        for bound in _broken_on_the_way(limit, _placed(limit, _stack_bounds), domain):
            raise LimitError(
                f"a bet needs {words(bound)}, which cannot hold near the limit. Make the bet "
                "all in, or take the stack away using `with`"
            )
        bounds = (
            *_placed(limit, lambda game: game.assume),
            *plain_conditions(replace(stated, legal=())),
        )
        ties = [x for x in bounds if {limit.variable} < x.free_symbols & limit.formula.variables]
        for tie in _broken_on_the_way(limit, ties, domain):
            raise LimitError(
                f"{words(tie)} cannot hold near the limit while only {limit.variable} moves. Say "
                "in `where` how the other symbols move with it"
            )


def _broken_on_the_way(
    limit: syntax.Limit, given: Iterable[Boolean], domain: Boolean
) -> Iterator[Boolean]:
    bounds = [part for bound in given for part in sympy.And.make_args(bound)]
    point = to_sympy(limit.point).value
    plain = [x for x in bounds if isinstance(x, sympy.Le | sympy.Ge | sympy.Lt | sympy.Gt)]
    for bound in plain:
        room = (bound.gts - bound.lts).subs(limit.variable, point)
        finite = not room.has(sympy.oo, sympy.zoo, sympy.nan)
        if room.has(-sympy.oo) or (finite and not may_hold(domain & sympy.Ge(room, 0))):
            yield bound
    # A later size is also legal after an all-in, but on a mere edge that does not help.
    sides = (-1,) if point == sympy.oo else (1, -1)
    for bound in (x for x in bounds if isinstance(x, sympy.Or) and point != -sympy.oo):
        legal = condition(sympy.And(bound, *plain))
        near = any_of(eventually(legal, limit.variable, point, side) for side in sides)
        if not may_hold(domain & spell(near.interior())):
            yield bound


def _stack_bounds(game: Game) -> Iterable[Boolean]:
    return () if game.any_size else game.tree.bounds


def _placed(limit: syntax.Limit, bounds: Callable[[Game], Iterable[Boolean]]) -> Iterator[Boolean]:
    """The bounds of each quantity's game that the limit's variable enters."""
    for quantity in (q for q in quantities_in(limit.formula) if q.kind not in OPTIMISED):
        for bound in bounds(quantity.game):
            placed = syntax.substitute(from_sympy(bound), dict(quantity.at))
            if limit.variable in placed.variables and not placed.has(syntax.Function):
                yield to_sympy(placed).value


def _check_lock_demands(stated: Proposition) -> None:
    """Raises LimitError if a best size is needed where a lock limits it without demanding it."""
    for best in (q for q in quantities_in(stated) if q.kind in OPTIMISED):
        if (demands := best.game.lock_demands) != sympy.true:
            needed = syntax.substitute(from_sympy(demands), dict(best.at))
            if may_hold(stated_domain(stated) & ~to_sympy(needed).value):
                raise LimitError(
                    f"a lock must not limit the choice of a size, so it needs {words(demands)}. "
                    "Add that to `where`"
                )

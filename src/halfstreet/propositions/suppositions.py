"""Conditions with which an author may suppose other play than that of an equilibrium."""

from sympy import S

from halfstreet.notation import syntax
from halfstreet.notation.syntax import Answer, Node, Relation, Test
from halfstreet.propositions.moving import printed_terms
from halfstreet.propositions.quantities import Quantity, quantities_in, speaks_of_play

ZERO, ONE = syntax.Number(S.Zero), syntax.Number(S.One)
_FREQUENCIES = ("freq", "share", "mass")


def may_suppose_play(condition: Test) -> bool:
    """Whether it may suppose other play than the equilibrium's, as `c < 1/2` and `c = 0` may."""
    return bool(bounds_on_play(condition)) or any(
        isinstance(test, Relation)
        and any(map(is_frequency, test.parts))
        and not all(side.variables or side.has(Answer) for side in test.parts)
        for test in syntax.conjuncts(condition)
    )


def slope_of_action_ev(statement: Test) -> Node | None:
    """A derivative in which the author may hold the opponent's play still."""
    has_frequency = any(map(is_frequency, statement.walk()))
    slopes = (node for node in statement.walk() if isinstance(node, syntax.Derivative))
    found = (x for x in slopes if (x.partial or has_frequency) and _has_action_ev(x))
    return next((_as_printed(slope, statement) for slope in found), None)


def slope_beside_names(statement: Test) -> Node | None:
    """A partial derivative that may hold other names still, as `∂V/∂b = c/2` holds c."""
    names = {x for x in printed_terms(statement) if isinstance(x, syntax.Named) and not x.arguments}
    for slope in (x for x in statement.walk() if isinstance(x, syntax.Derivative) and x.partial):
        others = (x for x in names - {*slope.walk()} if not syntax.is_symbol(x))
        if slope.has(Answer) and any(slope.variable in name.variables for name in others):
            return _as_printed(slope, statement)
    return None


def _as_printed(slope: Node, statement: Test) -> Node:
    """The name that the page has for it, such as V'(1), if it has one."""
    names = (x for x in printed_terms(statement) if isinstance(x, syntax.Named))
    return next((name for name in names if slope in name.walk()), slope)


def play_beside_action_ev(statement: Test) -> list[Test]:
    """The values of frequencies that are listed with an action's EV, as in `E = 1, c = 0`."""
    tests = syntax.conjuncts(statement) if _has_action_ev(statement) else ()
    return [x for x in filter(syntax.is_equation, tests) if may_suppose_play(x)]


def _has_action_ev(node: Node) -> bool:
    return any(quantity.kind == "action_ev" for quantity in quantities_in(node))


def bounds_on_play(test: Test) -> list[Relation]:
    """Its inequalities about play, but for those that compare a frequency with 0 or 1."""
    return [x for x in inequalities_on_play(test) if not compares_with_an_end(x)]


def inequalities_on_play(test: Test) -> list[Relation]:
    relations = (node for node in test.walk() if isinstance(node, Relation))
    return [
        relation
        for relation in relations
        if relation.sign not in ("=", "!=")
        and speaks_of_play(relation)
        and not relation.has(syntax.RoundingBound)
    ]


def compares_with_an_end(bound: Relation) -> bool:
    return any(map(is_frequency, bound.parts)) and not {ZERO, ONE}.isdisjoint(bound.parts)


def is_frequency(side: Node) -> bool:
    meaning = syntax.unnamed(side) if isinstance(side, syntax.Term) else side
    return isinstance(meaning, Quantity) and meaning.kind in _FREQUENCIES

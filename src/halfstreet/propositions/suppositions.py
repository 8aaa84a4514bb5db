"""Conditions with which an author may suppose other play than that of an equilibrium."""

from sympy import S

from halfstreet.notation import syntax
from halfstreet.notation.syntax import Answer, Node, Relation, Test
from halfstreet.propositions.quantities import Quantity, speaks_of_play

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


def bounds_on_play(test: Test) -> list[Relation]:
    """Its inequalities about play, but for those that compare a frequency with 0 or 1."""
    relations = (node for node in test.walk() if isinstance(node, Relation))
    return [
        relation
        for relation in relations
        if relation.sign not in ("=", "!=")
        and speaks_of_play(relation)
        and not relation.has(syntax.RoundingBound)
        and not (any(map(is_frequency, relation.parts)) and {ZERO, ONE} & {*relation.parts})
    ]


def is_frequency(side: Node) -> bool:
    meaning = syntax.unnamed(side) if isinstance(side, syntax.Term) else side
    return isinstance(meaning, Quantity) and meaning.kind in _FREQUENCIES

"""Ranges of play, with which an author describes a family of equilibria.

With `equilibria = "some"`, one member of the family would otherwise be enough for a proof.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import And, Relation, Statement, Test, conjuncts
from halfstreet.propositions.proposition import Proposition, proposition
from halfstreet.propositions.quantities import Quantity, quantities_in, speaks_of_play
from halfstreet.propositions.suppositions import compares_with_an_end, inequalities_on_play
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Family:
    range: str  # for messages
    where: tuple[Test, ...]  # the claim's conditions and the range
    ends: tuple[Proposition, ...] = ()  # for each end, that some equilibrium comes to it
    #: Nothing on the page speaks of a range, so it counts only if the equilibria are all known.
    unspoken: bool = False


def families(
    said: Statement, where: Sequence[Test], game: Game | None, nearby: Sequence[Test] = ()
) -> Iterator[Family]:
    """`nearby` has the other statements of its sentence or display."""
    bounds = list(map(_rising, _bounds(said.said, *nearby, *where)))
    claimed = conjuncts(said.said)
    ranges = [(low, high) for low, high in permutations(bounds, 2) if _enclose(low, high)]
    lone = [*map(_rising, inequalities_on_play(said.given))]
    lone += map(_rising, _bounds(*nearby))
    for bound in _bounds(said.said, *where):
        others = {*quantities_in(*(test for test in claimed if test != bound))}
        lone += [_rising(bound)] if others.intersection(quantities_in(bound)) else []
    paired = {bound for pair in ranges for bound in pair}
    rest = [test for test in where if not inequalities_on_play(test)]
    for parts in (*ranges, *((x,) for x in dict.fromkeys(lone) if x not in paired)):
        ends = (Relation(x.left, ">=", x.right) for x in parts if not _only_mixes(x))
        reached = tuple(proposition(end, None, rest, game) for end in ends)
        yield Family(explicit(syntax.conjunction(parts)), (*where, *parts), reached)
    for test in filter(speaks_of_play, _other_conditions(said)):
        yield Family(explicit(test), tuple(where))
    if said.general and speaks_of_play(said.said):
        yield Family(explicit(said.said), tuple(where), unspoken=True)


def relations_within_play(said: Statement, where: Sequence[Test]) -> Iterator[Family]:
    """An article's `v = 3a` describes a family, wherever the text gives the range of a."""
    tests = conjuncts(said.said)
    values = [x for x in filter(syntax.is_equation, tests) if len(_plays(x)) == 1]
    for test in tests:
        if len(_plays(test)) > 1:
            yield Family(explicit(test), (*where, *values), unspoken=True)


def _plays(test: Test) -> set[Quantity]:
    return {*filter(speaks_of_play, quantities_in(test))}


def _other_conditions(said: Statement) -> Iterator[Test]:
    """Those of its cases, and those that list values or rule one out."""
    for node in said.printed.walk():
        yield from (test for _, test in node.rows) if isinstance(node, syntax.Cases) else ()
    for node in said.given.walk():
        if isinstance(node, syntax.Or) or (isinstance(node, Relation) and node.sign == "!="):
            yield node


def _enclose(low: Relation, high: Relation) -> bool:
    return low.right == high.left and speaks_of_play(low.right)


def _only_mixes(bound: Relation) -> bool:
    """Whether it only keeps a frequency from 0 or 1, and names no value that it comes to."""
    return bound.sign == "<" and compares_with_an_end(bound)


def _bounds(*wholes: Test) -> list[Relation]:
    tests = conjuncts(syntax.conjunction(wholes))
    return [bound for bound in dict.fromkeys(inequalities_on_play(And(tests))) if bound in tests]


def _rising(bound: Relation) -> Relation:
    if bound.sign.startswith("<"):
        return bound
    return Relation(bound.right, bound.sign.replace(">", "<"), bound.left)

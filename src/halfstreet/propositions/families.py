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
from halfstreet.propositions.quantities import quantities_in, speaks_of_play
from halfstreet.propositions.suppositions import compares_with_an_end, inequalities_on_play
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Family:
    range: str  # for messages
    where: tuple[Test, ...]  # the claim's conditions and the range
    ends: tuple[Proposition, ...] = ()  # for each end, that some equilibrium comes to it


def families(
    said: Statement, where: Sequence[Test], game: Game | None, nearby: Sequence[Test] = ()
) -> Iterator[Family]:
    """`nearby` has the other statements of its sentence or display."""
    bounds = list(map(_rising, _bounds(said.said, *nearby, *where)))
    equated = {*quantities_in(*filter(syntax.is_equation, conjuncts(said.said)))}
    ranges = [(low, high) for low, high in permutations(bounds, 2) if _enclose(low, high)]
    lone = [*map(_rising, inequalities_on_play(said.given))]
    lone += (bound for bound in bounds if not equated.isdisjoint(quantities_in(bound)))
    paired = {bound for pair in ranges for bound in pair}
    others = [test for test in where if not inequalities_on_play(test)]
    for parts in (*ranges, *((x,) for x in dict.fromkeys(lone) if x not in paired)):
        ends = (Relation(x.left, ">=", x.right) for x in parts if not _only_mixes(x))
        reached = tuple(proposition(end, None, others, game) for end in ends)
        yield Family(explicit(syntax.conjunction(parts)), (*where, *parts), reached)
    for test in filter(speaks_of_play, _other_conditions(said)):
        yield Family(explicit(test), tuple(where))


def _other_conditions(said: Statement) -> Iterator[Test]:
    """Those of its cases, and those that only rule a value out."""
    for node in said.printed.walk():
        yield from (test for _, test in node.rows) if isinstance(node, syntax.Cases) else ()
    yield from (x for x in said.given.walk() if isinstance(x, Relation) and x.sign == "!=")


def _enclose(low: Relation, high: Relation) -> bool:
    between = low.right == high.left and speaks_of_play(low.right)
    return between and not (_only_mixes(low) and _only_mixes(high))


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

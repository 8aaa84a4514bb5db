"""Ranges of play, with which an author describes a family of equilibria.

With `equilibria = "some"`, one member of the family would otherwise be enough for a proof.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import And, Answer, Relation, Statement, Test, conjuncts
from halfstreet.propositions.proposition import Proposition, proposition
from halfstreet.propositions.quantities import speaks_of_play
from halfstreet.propositions.suppositions import compares_with_an_end, inequalities_on_play
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Family:
    range: str  # for messages
    statement: Proposition  # on that range, where it must hold in every equilibrium
    ends: tuple[Proposition, ...] = ()  # for each end, that some equilibrium comes to it


def families(
    said: Statement, where: Sequence[Test], game: Game | None, nearby: Sequence[Test] = ()
) -> Iterator[Family]:
    """`nearby` has the other statements of its sentence or display."""
    printed = _bounds(said.said, *nearby)
    equated = {
        node
        for equation in filter(syntax.is_equation, conjuncts(said.said))
        for node in equation.walk()
        if node.has(Answer)
    }
    beside = [bound for bound in printed if not equated.isdisjoint(bound.parts)]
    for bound in (*inequalities_on_play(said.given), *beside)[:1]:
        yield Family(explicit(bound), proposition(said.said, said.iff, (*where, *beside), game))
    for low, high in permutations(map(_rising, (*printed, *_bounds(*where))), 2):
        # 0 < c < 1 only says that a hand mixes.
        mixed = all(x.sign == "<" and compares_with_an_end(x) for x in (low, high))
        if low.right == high.left and speaks_of_play(low.right) and not mixed:
            others = [x for x in where if low.right not in x.parts]
            ends = (x for x in (low, high) if not compares_with_an_end(x))
            yield Family(
                explicit(And((low, high))),
                proposition(said.said, said.iff, (*where, low, high), game),
                tuple(
                    proposition(Relation(x.left, ">=", x.right), None, others, game) for x in ends
                ),
            )


def _bounds(*wholes: Test) -> list[Relation]:
    tests = conjuncts(syntax.conjunction(wholes))
    return [bound for bound in dict.fromkeys(inequalities_on_play(And(tests))) if bound in tests]


def _rising(bound: Relation) -> Relation:
    if bound.sign.startswith("<"):
        return bound
    return Relation(bound.right, bound.sign.replace(">", "<"), bound.left)

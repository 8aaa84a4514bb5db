"""Ranges of play, with which an author describes a family of equilibria.

With `equilibria = "some"`, one member of the family would otherwise be enough for a proof.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from sympy import Symbol

from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import And, Relation, Statement, Term, Test, Variable, conjuncts
from halfstreet.propositions.proposition import Proposition, proposition, split_values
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
    # After "a = t", a range of t is a range of the play a.
    named = {t: play for test in where for t, play in _names_play(test, game)}
    wholes = (said.said, said.given, And(tuple(where)), syntax.conjunction(nearby))
    claimed, given, kept, beside = (syntax.substitute(whole, named) for whole in wholes)
    rest = [test for test in conjuncts(kept) if not inequalities_on_play(test)]
    for parts in _ranges(claimed, given, kept, beside):
        ends = (Relation(x.left, ">=", x.right) for x in parts if not _only_mixes(x))
        reached = tuple(proposition(end, None, rest, game) for end in ends)
        yield Family(explicit(syntax.conjunction(parts)), (*where, *parts), reached)
    for test in filter(speaks_of_play, _other_conditions(said)):
        yield Family(explicit(test), tuple(where))
    if said.general and speaks_of_play(said.said):
        yield Family(explicit(said.said), tuple(where), unspoken=True)


def _ranges(said: Test, given: Test, where: Test, nearby: Test) -> list[tuple[Relation, ...]]:
    """Each has two bounds, or one that has no partner."""
    bounds = list(map(_rising, _bounds(said, nearby, where)))
    pairs = [(low, high) for low, high in permutations(bounds, 2) if _enclose(low, high)]
    lone = [*inequalities_on_play(given), *_bounds(nearby)]
    for bound in _bounds(said, where):
        others = {*quantities_in(*(test for test in conjuncts(said) if test != bound))}
        lone += [bound] if others.intersection(quantities_in(bound)) else []
    paired = {bound for pair in pairs for bound in pair}
    return [*pairs, *((x,) for x in dict.fromkeys(map(_rising, lone)) if x not in paired)]


def relations_within_play(said: Statement, where: Sequence[Test]) -> Iterator[Family]:
    """An article's `v = 3a` describes a family, wherever the text gives the range of a."""
    tests = conjuncts(said.said)
    values = [x for x in filter(syntax.is_equation, tests) if len(_plays(x)) == 1]
    for test in tests:
        if len(_plays(test)) > 1:
            yield Family(explicit(test), (*where, *values), unspoken=True)


def relations_through_a_parameter(
    said: Statement, where: Sequence[Test], game: Game | None, nearby: Sequence[Test]
) -> Iterator[Family]:
    """An article's `v = 3t` is about the member of a family that its `a = t` picks out."""
    tests = conjuncts(said.said)
    valued = {symbol for symbol, x in split_values(where, game)[0].items() if x.variables}
    for test in filter(speaks_of_play, tests):
        free = _free_symbols(test, game) - valued
        if not free or _ties(test, free, (*tests, *where)):
            continue
        ties = _ties(test, free, conjuncts(syntax.conjunction(nearby)))
        for tie in ties:
            yield Family(explicit(And((tie, test))), (*where, tie), unspoken=True)
        if not (ties or _names_play(test, game)):
            yield Family(explicit(test), tuple(where), unspoken=True)


def _ties(test: Test, symbols: frozenset[Symbol], others: Sequence[Test]) -> list[Test]:
    """The equations that give some other play in these symbols."""
    equations = (x for x in others if syntax.is_equation(x) and x.variables & symbols)
    return [x for x in equations if _plays(x) - _plays(test)]


def _names_play(test: Test, game: Game | None) -> list[tuple[Symbol, Term]]:
    """The free symbol and the play, if the test only says that they are equal."""
    if not syntax.is_equation(test):
        return []
    sides = permutations((test.left, test.right))
    found = ((syntax.unnamed(x), play) for x, play in sides if speaks_of_play(play))
    return [
        (x.symbol, play) for x, play in found if isinstance(x, Variable) and _free_symbols(x, game)
    ]


def _free_symbols(node: Test | Term, game: Game | None) -> frozenset[Symbol]:
    return node.variables.difference(game.symbols.values() if game else ())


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

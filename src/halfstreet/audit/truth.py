"""Where a proposition is true: in every equilibrium, and in some."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import Literal

import sympy
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import FALSE, TRUE, Condition, all_of, any_of
from halfstreet.algebra.describe import spell
from halfstreet.algebra.eliminate import exists
from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import compare
from halfstreet.audit.calculus import eventually
from halfstreet.audit.cases import AMBIGUOUS, UNUSED, Case, Caveat, functions_in
from halfstreet.audit.splitting import Splitter
from halfstreet.audit.translation import Translation
from halfstreet.errors import IndefiniteError, InputError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import Test
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import Quantity, speaks_of_play
from halfstreet.rules.game import Game
from halfstreet.solvers.parametric.coordinates import reading_order

HowOften = Literal["always", "sometimes"]


@dataclass(frozen=True, eq=False)
class Part:
    """A case's share of the stated domain, and the statement there."""

    case: Case
    region: Condition
    always: Condition  # within the region, where it holds in every equilibrium of the case
    sometimes: Condition
    unreached: Condition = FALSE  # where it fails only since no equilibrium comes to a decision


class Truth:
    """The game, if there is one, only sets the order in which the variables read best."""

    def __init__(self, proposition: Proposition, game: Game | None, reported: bool = True) -> None:
        self.proposition, self.game, self.reported = proposition, game, reported
        self._splitter = Splitter(reported)
        #: The conditions that need no game to be solved.
        self.plain = [test for test in proposition.conditions if not test.has(syntax.Function)]
        order: list[Symbol] = reading_order(game) if game else []
        order += sorted(proposition.variables.difference(order), key=str)
        symbols = [symbol for symbol in order if symbol in proposition.variables]
        self.space = Space(symbols, all_of(map(Translation(Case()).holds, self.plain)))

    @cached_property
    def _all_parts(self) -> list[Part]:
        return [part for case in self.cases for part in self._part(case)]

    @cached_property
    def cases(self) -> list[Case]:
        """Conditions on the equilibrium may yet leave some of these without a part."""
        hints = (part for test in self.plain for part in sympy.And.make_args(in_sympy(test)))
        start, stated = Case(self.space.domain, hints=tuple(hints)), self.proposition
        # The domain first, so that no game is solved for a case that the claim leaves out.
        early = self._where_without_play
        return [
            case
            for first in self._splitter.cases([*stated.legal, *early], start)
            if self.space.find(first.given & self._inside(first, early))
            for case in self._splitter.cases([*stated.parts], first)
        ]

    @cached_property
    def _where_without_play(self) -> list[Test]:
        where = self.proposition.where
        return [test for test in where if not speaks_of_play(test)]

    @cached_property
    def parts(self) -> list[Part]:
        """They cover the stated domain, but for the edges in `unreached`."""
        kept = (
            replace(part, region=part.region & ~part.unreached) if part in self._aside else part
            for part in self._all_parts
        )
        return [part for part in kept if not self._aside or self.space.find(part.region)]

    @cached_property
    def unreached(self) -> list[Condition]:
        """Edges on which no equilibrium comes to a decision that the statement speaks of."""
        return [part.region & part.unreached & ~self.domain for part in self._aside]

    @cached_property
    def _aside(self) -> list[Part]:
        space, parts = self.space, self._all_parts
        found = [part for part in parts if space.find(part.region & part.unreached)]
        thin = [part for part in found if not space.generic(part.region & part.unreached)]
        return thin if thin and any(space.generic(part.region) for part in parts) else []

    def _inside(self, case: Case, where: list[Test] | tuple[Test, ...]) -> Condition:
        """Where the game can be played and these conditions hold.

        A best size that is not attained takes nothing out of the domain: a condition then holds
        unless it fails for the value that is approached.
        """
        holds = Translation(case, approaching=True).holds
        legal = (
            test
            for test in self.proposition.legal
            if not case.lacks_best(test)
            and all(case.values[f] != UNUSED for f in functions_in(test))
        )
        stated = (~holds(syntax.negation(t)) if case.lacks_best(t) else holds(t) for t in where)
        return all_of([*map(holds, legal), *stated])

    def _part(self, case: Case) -> Iterator[Part]:
        space = self.space.within(case.given)
        if AMBIGUOUS in case.values.values() and space.find(self._inside(case, ())):
            if self._rules_out(case):
                return
            raise IndefiniteError(
                "a derivative or limit is not unique, or lacks a formula somewhere"
            )
        inside = self._inside(case, self.proposition.where) & case.limits
        if space.find(region := exists(space, case.free, inside)) is None:
            return
        holds = self._holds(case)
        if holds.symbols.isdisjoint(case.free) and not case.reached:
            yield Part(case, case.given & region, holds, holds)
            return
        failing = exists(space, case.free, inside & self._broken(case, holds))
        if not case.reached:
            sometimes = TRUE if failing == FALSE else exists(space, case.free, inside & holds)
            yield Part(case, case.given & region, ~failing, sometimes)
            return
        sometimes = exists(space, case.free, inside & holds)
        coming = all_of(map(case.reaching, self.proposition.said))
        unreached = ~exists(space, case.free, inside & coming)
        if self.proposition.iff is not None:  # one that never comes must not outvote those that do
            sometimes &= exists(space, case.free, inside & coming & holds) | unreached
        if unreached != FALSE and self.proposition.iff is None:  # its other parts must still hold
            unreached &= exists(space, case.free, inside & ~self._broken(case, holds))
        if self.proposition.iff is None:  # an equivalence would hold just since one side is absent
            unreached &= ~sometimes
        yield Part(case, case.given & region, ~failing & sometimes, sometimes, unreached)

    def _rules_out(self, case: Case) -> bool:
        """Whether the conditions that do have one value already leave the case out."""
        known = [
            test
            for test in self.proposition.where
            if all(case.values[function] != AMBIGUOUS for function in functions_in(test))
        ]
        space = Space([*self.space.symbols, *case.free], case.given, points=())
        return space.find(self._inside(case, known) & case.limits) is None

    def _broken(self, case: Case, holds: Condition) -> Condition:
        """An equilibrium that never comes to a relation's decisions cannot break that relation."""
        if not case.reached:
            return ~holds
        stated, true = self.proposition, Translation(case).holds
        if stated.iff is not None:
            sides = permutations(stated.said)
            return any_of(true(one) & ~self._may_hold(case, other) for one, other in sides)
        return any_of(
            ~true(test) & case.reaching(test)
            if isinstance(test, syntax.Relation)
            else ~self._may_hold(case, test)
            for test in syntax.conjuncts(stated.statement)
        )

    def _may_hold(self, case: Case, test: Test) -> Condition:
        """Where play never comes to a relation, it may hold if it does when play comes there."""
        if isinstance(test, syntax.And | syntax.Or):
            join = all_of if isinstance(test, syntax.And) else any_of
            return join(self._may_hold(case, part) for part in test.tests)
        holds, absent = Translation(case).holds(test), ~case.reaching(test)
        if absent == FALSE:
            return holds
        space = self.space.within(case.given)
        return holds | (absent & exists(space, case.free, case.limits & holds))

    def _holds(self, case: Case) -> Condition:
        stated, holds = self.proposition, Translation(case).holds
        printed = holds(stated.statement)
        if stated.iff is not None:
            return (printed & holds(stated.iff)) | (~printed & ~holds(stated.iff))
        return printed | self.pole(case)

    def with_unused_as(self, case: Case, size: int) -> Condition:
        """Where it holds in some equilibrium of the case, if an unused size counts as this."""
        unused = [function for function, value in case.values.items() if value == UNUSED]
        if not unused:
            return FALSE
        valued = replace(case, values={**case.values, **dict.fromkeys(unused, sympy.S(size))})
        return exists(self.space.within(case.given), case.free, case.limits & self._holds(valued))

    def holds_off_the_path(self, part: Part, where: Condition) -> bool:
        """Whether it can hold there with any frequency at the decisions that a hand never comes to.

        A statement of one frequency is about the equilibria that come to it, so it does not count.
        """
        case, said = part.case, dict.fromkeys(functions_in(self.proposition.statement))
        play = [q for q in said if isinstance(q, Quantity) and q.strategic]
        optional = (q for q in play if q in case.reached and q.kind == "freq" and q.hand)
        shares: dict[syntax.Function, Symbol] = {
            q: Symbol(f"free(share {index})") for index, q in enumerate(optional)
        }
        if len(play) < 2 or not shares:
            return False
        bounds = (
            (case.reached[q] & compare(x, "==", case.values[q]))
            | (~case.reached[q] & compare(x, ">=") & compare(1 - x, ">="))
            for q, x in shares.items()
        )
        reached = {q: coming for q, coming in case.reached.items() if q not in shares}
        freed = replace(case, values={**case.values, **shares}, reached=reached)
        inside = all_of([self._inside(freed, self.proposition.where), case.limits, *bounds])
        symbols = [*self.space.symbols, *case.free, *shares.values()]
        return Space(symbols, where, points=()).find(inside & self._holds(freed)) is not None

    def pole(self, case: Case) -> Condition:
        """Where an unbounded best size is set equal to a formula that grows without bound."""
        equated = self.proposition.equated_size
        if equated is None or case.values[equated[0]] != sympy.oo:
            return FALSE
        formula = equated[1]
        if not (pieces := Translation(Case()).pieces(formula)) or formula.has(syntax.Cases):
            return FALSE
        top, bottom = sympy.fraction(sympy.together(to_sympy(formula).value))
        growing = any_of(where for where, _ in pieces) & compare(bottom, ">")
        steps = ((symbol, side) for symbol in formula.variables for side in (1, -1))
        near = any_of(eventually(self.space.domain & growing, s, s, side) for s, side in steps)
        return compare(bottom, "==") & compare(top, ">") & near

    @cached_property
    def domain(self) -> Condition:
        return any_of(part.region for part in self.parts)

    @cached_property
    def caveats(self) -> Caveat:
        return Caveat(sum({c.value for part in self.parts for c in part.case.caveats}))

    @cached_property
    def two_sided(self) -> bool:
        """Where cases of a derivative or limit meet, each is one side, and all must agree."""
        return any(test.has(syntax.Calculus) for test in self.proposition.said)

    @cached_property
    def true(self) -> Condition:
        """Where the statement holds in some equilibrium."""
        return self.where("sometimes") & ~self.false if self.two_sided else self.where("sometimes")

    @cached_property
    def false(self) -> Condition:
        """Where it holds in none."""
        failing = any_of(where for _, where in self.failures("sometimes"))
        return failing if self.two_sided else failing & ~self.where("sometimes")

    def where(self, how_often: HowOften) -> Condition:
        return any_of(part.region & getattr(part, how_often) for part in self.parts)

    def failures(self, how_often: HowOften) -> list[tuple[Part, Condition]]:
        """Each part in which it does not hold that often, with where."""
        found = ((part, part.region & ~getattr(part, how_often)) for part in self.parts)
        return [(part, failing) for part, failing in found if self.space.find(failing)]

    @cached_property
    def is_wide(self) -> bool:
        """Whether the domain has an interior."""
        return any(self.space.generic(part.region) for part in self.parts)

    def counts(self, region: Condition) -> bool:
        """Whether a region is more than an edge of the domain."""
        return not self.is_wide or self.space.generic(region) is not None

    @cached_property
    def is_exhaustive(self) -> bool:
        """Whether the cases hold every equilibrium, but on their edges."""
        return not self.space.generic(self.unknown)

    @cached_property
    def unknown(self) -> Condition:
        """Where there may be more equilibria, which may meet `where` even if these do not."""
        incomplete = (c for c in self.cases if Caveat.INCOMPLETE in c.caveats or self._varies(c))
        return any_of(c.given & self._inside(c, self._where_without_play) for c in incomplete)

    def _varies(self, case: Case) -> bool:
        """Whether a [0,1] range's frequency is seen not to be unique, at one point of the case."""
        quantities = (q for q in case.values if isinstance(q, Quantity) and q.game.uniform)
        shares = [q for q in quantities if q.kind in ("freq", "share", "mass")]
        if not (shares and self.reported and (point := self.space.generic(case.given))):
            return False
        there = naming(shares).at(point.exact)
        return any(other.free for other in Truth(there, None, reported=False).cases)

    def holds_throughout(self, how_often: HowOften) -> bool:
        """Where two regimes meet, their equilibria mix, and it is enough that one agrees."""
        space, failures = self.space, self.failures(how_often)
        if not failures or self.two_sided:
            return not failures
        if how_often == "always" and any(space.generic(where) for _, where in failures):
            return False
        if how_often == "always" and not self.is_wide:
            return False
        return all(space.implies(where, self.where(how_often)) for _, where in failures)


def naming(quantities: Iterable[Quantity]) -> Proposition:
    """It has these quantities worked out, and says nothing else."""
    said = syntax.And(tuple(syntax.Relation(quantity, "=", quantity) for quantity in quantities))
    return Proposition(said, None, (), ())


def in_sympy(test: Test) -> Boolean:
    """A condition without quantities, as it was written if SymPy gives that the same meaning."""
    odd_root = any(isinstance(n, syntax.Root) and explicit(n.index) != "2" for n in test.walk())
    if not odd_root and not test.has(syntax.Cases):
        with suppress(InputError, TypeError):  # it has no value anywhere
            return to_sympy(test).guarded
    return spell(Translation(Case()).holds(test))

"""The readings that a statement gets from the text beside it in the article."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from sympy import Symbol

from halfstreet.algebra.prover import may_hold
from halfstreet.article.clauses import clauses
from halfstreet.article.excerpts import excerpt
from halfstreet.article.formulas import QUALIFIER, RELATION
from halfstreet.article.qualifiers import (
    enclosing,
    every_equilibrium,
    exception,
    loosening,
    supposed,
    varied,
)
from halfstreet.article.sentences import Sentence
from halfstreet.article.sequels import listed_subjects, sequels, side_in_words
from halfstreet.audit.units import Units
from halfstreet.errors import InputError
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.names import Notation
from halfstreet.notation.statements import may_be_a_condition, read_statement
from halfstreet.notation.syntax import (
    And,
    Answer,
    Function,
    Statement,
    Test,
    conjunction,
    conjuncts,
    is_equation,
    negation,
)
from halfstreet.notation.words import quoted
from halfstreet.propositions.dimensions import compared
from halfstreet.propositions.families import (
    Family,
    families,
    relations_through_a_parameter,
    relations_within_play,
)
from halfstreet.propositions.proposition import Proposition, proposition
from halfstreet.propositions.quantities import speaks_of_play
from halfstreet.propositions.readings import Readings, Sequel, other_readings
from halfstreet.propositions.rival_readings import definitions_put_in, rivals_under
from halfstreet.propositions.suppositions import may_suppose_play
from halfstreet.rules.game import Game

_MAX_CHOICES = 16  # sets of conditions from one sentence
_ARROW = r"\\(?:iff|implies)\b"


@dataclass(frozen=True)
class Context:
    sentence: Sentence
    notation: Notation
    game: Game | None
    where: Sequence[Test] | None  # the claim's own conditions, or None if it has no `where`

    def with_neighbour(self, readings: Readings) -> Readings:
        sentence = self.sentence
        neighbour = sentence.formula.neighbour or loosening(sentence) or enclosing(sentence)
        return replace(readings, neighbour=neighbour or readings.neighbour)

    def with_sequels(self, readings: Readings) -> Readings:
        """A `where` takes the place of a sequel that is all in words."""
        found = map(self._sequel, self._sequels())
        kept = (x for x in found if x.longer or self.where is None or re.search(RELATION, x.text))
        return replace(readings, sequels=tuple(kept))

    def _sequels(self) -> Iterator[str]:
        yield from sequels(self.sentence)
        for name, bound in listed_subjects(self.sentence):
            if self._about(name).has(Answer):  # in "for each $b$, $c < 1$", b is no second subject
                yield rf"\land {name} {bound}"

    def _about(self, name: str) -> Test:
        """A statement about a name that stands alone. It is empty if the name cannot be read."""
        with suppress(InputError):
            return read_statement(f"{name} = 0", self.notation).said
        return And()

    def _sequel(self, added: str) -> Sequel:
        with suppress(InputError):
            text = self.sentence.formula.text.rstrip().rstrip(",")
            longer = read_statement(f"{text} {added}", self.notation)
            if not self._is_in_pots(longer.printed):
                whole = proposition(longer.said, longer.iff, self._where(longer), self.game)
                return self._with_converse(Sequel(added, whole), longer)
        return Sequel(added)

    def _with_converse(self, sequel: Sequel, longer: Statement) -> Sequel:
        """With b > 2 in `where`, "only if b > 2" is true of anything, so it is tried without."""
        tests = conjuncts(longer.said)
        added = conjunction(x for x in tests if may_be_a_condition(x) or not is_equation(x))
        if not (self.where and conjuncts(added) and re.search(_ARROW, sequel.text)):
            return sequel
        wider: list[tuple[Proposition, Proposition]] = []
        for where in dict.fromkeys((*combinations(self.where, len(self.where) - 1), ())):
            with suppress(InputError):
                alone = proposition(added, None, where, self.game)
                wider += ((alone, whole) for whole in self._linked(longer, where))
        condition = proposition(added, None, self.where, self.game)
        return replace(sequel, condition=condition, wider=tuple(wider))

    def _linked(self, longer: Statement, where: Sequence[Test]) -> Iterator[Proposition]:
        """An implication as an equivalence first, which can be judged if it holds on an edge."""
        if longer.iff is None and conjuncts(longer.given):
            yield proposition(longer.said, longer.given, where, self.game)
        yield proposition(longer.said, longer.iff, (*where, *conjuncts(longer.given)), self.game)

    def with_conditions(self, readings: Readings, said: Statement) -> Readings:
        """Any statement in its sentence may be a condition, unless `where` has its symbols."""
        if self.where is not None and not self.where:
            return readings
        settled = And(tuple(self.where or ())).variables
        found = dict(self._conditions())
        untried = [text for text, test in found.items() if test is None]
        near = {text: x for text, x in found.items() if x and not x.variables <= settled}
        weaker = [*readings.weaker]
        word = exception(self.sentence)
        excepted = {f"{word} {text}": negation(x) for text, x in near.items()} if word else {}
        for text, test in (near | _combined(near) | excepted).items():
            try:
                where = self._where(said, test)
                stated = proposition(said.said, said.iff, where, self.game)
                lesser = other_readings(said, where, self.game).lesser
                rivals = rivals_under(test, said, self._where(said), self.game)
                weaker += ((_doubt(text), other) for other in (stated, *lesser, *rivals))
            except InputError:
                untried.append(text)
        aside = self.sentence.formula.aside or excerpt(self.sentence).typed_relation
        unread = aside.startswith("unless") or not any(aside.endswith(text) for text in near)
        if self.where is None:
            asides = (
                aside if unread else "",
                readings.aside,
                *untried,
                side_in_words(self.sentence),
                word,
            )
            readings = replace(readings, aside=next(filter(None, asides), ""))
        plays = (*readings.supposed, *self._supposed(said, found))
        printed = conjuncts(conjunction(filter(None, found.values())))
        defined = definitions_put_in(printed, said, self._where(said), self.game)
        return replace(
            readings, weaker=tuple(weaker), supposed=plays, rivals=(*readings.rivals, *defined)
        )

    def families(self, said: Statement) -> Iterator[Family]:
        nearby: list[Test] = []
        for formula in self.sentence.conditions:
            with suppress(InputError):
                other = read_statement(formula.text, self.notation)
                nearby += (other.said, other.given)
        where = self._where(said)
        yield from families(said, where, self.game, nearby)
        yield from relations_within_play(said, where)
        yield from relations_through_a_parameter(said, where, self.game, nearby)
        if words := excerpt(self.sentence).typed_relation or every_equilibrium(self.sentence):
            yield Family(words, where, unspoken=True)
        for name in varied(self.sentence):
            if speaks_of_play(self._about(name)):
                yield Family(name, where)

    def _supposed(
        self, said: Statement, conditions: Mapping[str, Test | None]
    ) -> Iterator[tuple[str, Proposition]]:
        for text in supposed(self.sentence):
            if (test := conditions.get(text)) and may_suppose_play(test):
                with suppress(InputError):  # then it is among those that cannot be tried
                    yield text, proposition(said.said, said.iff, self._where(said, test), self.game)

    def _conditions(self) -> Iterator[tuple[str, Test | None]]:
        """Each that may be one, with None if the statement cannot be tried under it.

        A display counts only if it bounds symbols, since most are steps of the argument.
        """
        for formula in self.sentence.conditions:
            text = formula.text.strip()
            try:
                other = read_statement(formula.text, self.notation)
            except InputError:
                yield from [(text, None)] if formula.inline else self._bounds_among(text)
                continue
            bounds = all(map(may_be_a_condition, conjuncts(other.said)))
            if other.iff is None and other.given == And() and (formula.inline or bounds):
                yield text, self._if_usable(other.said) if bounds else other.said
            elif other.given != And():  # its own condition may be meant for both
                yield explicit(other.given), other.given
            elif other.iff is None:
                for part in filter(may_be_a_condition, conjuncts(other.said)):
                    yield explicit(part), self._if_usable(part)

    def _bounds_among(self, row: str) -> Iterator[tuple[str, Test | None]]:
        """A row that cannot be read as a whole, such as "Case 1: b < 1", may still hold one."""
        for text in clauses(row):
            try:
                said = read_statement(text, self.notation).said
            except InputError:
                yield from [(text, None)] if re.search(QUALIFIER, text) else []
                continue
            if all(map(may_be_a_condition, conjuncts(said))):
                yield text, self._if_usable(said)

    def _if_usable(self, bound: Test) -> Test | None:
        return None if self._is_outside(bound) or self._is_in_pots(bound) else bound

    def _is_outside(self, bound: Test) -> bool:
        """Authors write "at b = 0" for a limit, where the game allows no such value."""
        if self.game is None or bound.has(Function):
            return False
        return not may_hold(self.game.domain & to_sympy(bound).guarded)

    def _is_in_pots(self, test: Test) -> bool:
        units = Units.of(test, And(tuple(self.where or ())), self.game)
        return any(map(units.has_percentage_of_pot, compared(test)))

    def _where(self, said: Statement, *more: Test) -> tuple[Test, ...]:
        return conjuncts(conjunction([*(self.where or ()), said.given, *more]))


def _combined(conditions: Mapping[str, Test]) -> dict[str, Test]:
    """All of them at once, and each choice of one for each symbol, as two examples may need."""
    by_symbols: dict[frozenset[Symbol], list[str]] = {}
    for text, test in conditions.items():
        if not test.has(Answer):
            by_symbols.setdefault(test.variables, []).append(text)
    choices = (tuple(conditions), *islice(product(*by_symbols.values()), _MAX_CHOICES))
    several = (texts for texts in choices if texts[1:])
    return {" and ".join(texts): conjunction(conditions[x] for x in texts) for texts in several}


def _doubt(condition: str) -> str:
    return (
        f"it fails as it stands, but {quoted(condition)} in its sentence may be a condition. Give "
        "that in `where`. If it is none, write `where = []`, or bound its symbols in `where`"
    )

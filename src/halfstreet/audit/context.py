"""The readings that a statement gets from the text beside it in the article."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from halfstreet.article import Article, Equation
from halfstreet.article.excerpts import excerpt
from halfstreet.article.formulas import RELATION
from halfstreet.article.sentences import sequel, statements_near
from halfstreet.errors import InputError
from halfstreet.notation.names import Notation
from halfstreet.notation.statements import may_be_a_condition, read_statement
from halfstreet.notation.syntax import And, Statement, Test, conjunction, conjuncts
from halfstreet.notation.words import quoted
from halfstreet.propositions.proposition import proposition
from halfstreet.propositions.readings import Readings, other_readings
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Context:
    article: Article
    printed: Equation
    notation: Notation
    game: Game | None
    where: Sequence[Test] | None  # the claim's own conditions, or None if it has no `where`

    def with_sequel(self, readings: Readings) -> Readings:
        """A `where` takes the place of a sequel that is all in words."""
        if not (added := sequel(self.article, self.printed)):
            return readings
        with suppress(InputError):
            longer = read_statement(
                f"{self.printed.text.rstrip().rstrip(',')} {added}", self.notation
            )
            stated = proposition(longer.said, longer.iff, self._where(longer), self.game)
            return replace(readings, sequel=added, longer=stated)
        in_words = not re.search(RELATION, added)
        return readings if in_words and self.where is not None else replace(readings, sequel=added)

    def with_conditions(self, readings: Readings, said: Statement) -> Readings:
        """Any statement in its sentence may be a condition, unless `where` has its symbols."""
        if self.where is not None and not self.where:
            return readings
        settled = And(tuple(self.where or ())).variables
        near = {text: test for text, test in self._conditions() if not test.variables <= settled}
        weaker = [*readings.weaker]
        together = {" and ".join(near): conjunction(near.values())} if len(near) > 1 else {}
        for text, test in (near | together).items():
            with suppress(InputError):
                where = self._where(said, test)
                stated = proposition(said.said, said.iff, where, self.game)
                rough = (other for _, other in other_readings(said, where, self.game).weaker)
                weaker += ((_doubt(text), other) for other in (stated, *rough))
        aside = self.printed.aside or excerpt(self.article, self.printed).typed_relation
        unread = aside.startswith("unless") or not any(aside.endswith(text) for text in near)
        if unread and self.where is None:
            readings = replace(readings, aside=aside or readings.aside)
        return replace(readings, weaker=tuple(weaker))

    def _conditions(self) -> Iterator[tuple[str, Test]]:
        """A display counts only if it bounds symbols, since most are steps of the argument."""
        for formula in statements_near(self.article, self.printed):
            with suppress(InputError):
                other = read_statement(formula.text, self.notation)
                bounds = all(map(may_be_a_condition, conjuncts(other.said)))
                if other.iff is None and other.given == And() and (formula.inline or bounds):
                    yield formula.text.strip(), other.said

    def _where(self, said: Statement, *more: Test) -> tuple[Test, ...]:
        return conjuncts(conjunction([*(self.where or ()), said.given, *more]))


def _doubt(condition: str) -> str:
    return (
        f"it fails as it stands, but {quoted(condition)} in its sentence may be a condition. Give "
        "that in `where`. If it is none, write `where = []`, or bound its symbols in `where`"
    )

"""What comes of judging a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sympy import Basic, Expr, Symbol, true
from sympy.logic.boolalg import Boolean

from halfstreet.audit.claims import Claim
from halfstreet.display import Displayed
from halfstreet.errors import Problem
from halfstreet.notation.printing import words

Outcome = Literal["proved", "restricted", "refuted", "checked", "undecided"]


@dataclass(frozen=True)
class Counterexample:
    """An exact point at which the claim fails.

    For a formula, `printed` is its right side there and `true` its left. For a condition, they are
    whether the printed and the true condition hold.
    """

    point: Mapping[Symbol, Expr]
    printed: Basic
    true: Basic
    loss: Expr | None = None  # the least EV lost by playing the printed frequency or size there


@dataclass(frozen=True)
class Remark:
    """A sentence that qualifies a verdict. If it has edges, it goes on from "On these edges,"."""

    text: str
    edges: tuple[Boolean, ...] = ()

    def __str__(self) -> str:
        return f"On {edges_in_words(self.edges)}, {self.text}" if self.edges else self.text


def edges_in_words(edges: Sequence[Boolean]) -> str:
    return f"the edge{'s' if edges[1:] else ''} {'; '.join(map(words, edges))}"


@dataclass(frozen=True)
class Verdict(Displayed):
    claim: Claim
    verdict: Outcome
    reason: str  # in plain sentences
    #: The left side as derived from the rules, in the game's symbols; or the true condition.
    derived: Basic | None = None
    holds_where: Boolean | None = None  # within the stated domain, if it is `restricted`
    counterexample: Counterexample | None = None
    correction: str = ""  # the claim's own `correction` in LaTeX, once that is proved
    #: In which of them the claim holds, if it does. Thresholds are those of the one "reported".
    equilibria: Literal["all", "some", "reported"] = "all"
    #: The condition on which it was judged. If it is undecided, only the conditions as stated.
    domain: Boolean | None = None
    edges: tuple[Boolean, ...] = ()  # those that a proof sets aside
    remarks: tuple[Remark, ...] = ()  # the sentences of `reason` that qualify the verdict
    problems: tuple[Problem, ...] = ()  # the faults in the claim, if it could not be judged

    @property
    def read_as(self) -> str:
        """The statement as it was understood, with every product and bracket explicit."""
        return self.claim.read_as

    @property
    def passed(self) -> bool:
        """Whether the verdict is the expected one, and any correction is right."""
        mended = self.verdict == "proved" or self.correction == self.claim.correction
        return self.verdict == self.claim.expect != "undecided" and mended


def remarked(verdict: Verdict, *said: Remark | str) -> Verdict:
    remarks = [Remark(remark) if isinstance(remark, str) else remark for remark in said]
    reason = " ".join((verdict.reason, *map(str, remarks)))
    return replace(verdict, reason=reason, remarks=(*verdict.remarks, *remarks))


def restricted_to_some(claim: Claim, reason: str) -> Verdict:
    return Verdict(claim, "restricted", reason, holds_where=true, equilibria="some")

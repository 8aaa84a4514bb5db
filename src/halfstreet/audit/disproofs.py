"""The verdict on a statement that fails somewhere: it is restricted or refuted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy
from sympy import Basic

from halfstreet.algebra.conditions import Condition, any_of
from halfstreet.algebra.describe import describe
from halfstreet.audit.cases import UNDEFINED, Caveat
from halfstreet.audit.claims import Claim
from halfstreet.audit.evidence import derived, failing_points, refutation, second_opinion
from halfstreet.audit.tie_verdicts import one_of_many
from halfstreet.audit.ties import (
    holds_at_other_sizes,
)
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Verdict, remarked
from halfstreet.errors import LimitError, MethodError
from halfstreet.notation import syntax
from halfstreet.notation.printing import words
from halfstreet.propositions.quantities import Quantity


def disproof(claim: Claim, truth: Truth) -> Verdict:
    stated, space = truth.proposition, truth.space
    _check_size_of_zero(truth)
    _check_play_off_the_path(truth)
    attempts = ((point, refutation(stated, point)) for point in failing_points(truth))
    point, found = next((attempt for attempt in attempts if attempt[1]), ({}, None))
    if found is None or holds_at_other_sizes(truth):
        raise LimitError(
            "it fails for the play that is reported, but may hold in another equilibrium or at "
            "another of the best sizes"
        )
    opinion = second_opinion(truth)
    opinion.confirm_counterexample(point, _are_apart(found.printed, found.true))
    remarks = (*_no_best(truth), *_may_hold_elsewhere(truth))
    if stated.iff is None and space.symbols and space.generic(truth.true):
        region = describe(space.within(truth.domain), truth.true)
        opinion.confirm_region(region)
        some = any(space.generic(p.region & p.sometimes & ~p.always) for p in truth.parts)
        reason = f"True on a part of the domain only{', in some equilibria' if some else ''}."
        verdict = Verdict(claim, "restricted", reason, derived(truth), region, found)
        verdict = replace(verdict, equilibria="some" if some else "all")
        return remarked(verdict, *remarks, *one_of_many(truth))
    every = Caveat.STRATEGIC in truth.caveats and truth.is_exhaustive
    reason = "False in every equilibrium." if every else "False."
    reason = reason if stated.iff is None else "The printed condition is not the true one."
    verdict = Verdict(claim, "refuted", reason, derived(truth), counterexample=found)
    return remarked(verdict, *remarks)


def _may_hold_elsewhere(truth: Truth) -> Iterator[str]:
    if truth.proposition.iff is None and truth.space.generic(unsure := truth.unknown & truth.false):
        where = words(describe(truth.space.within(truth.domain), unsure))
        yield f"Where {where}, it may yet hold in an equilibrium that was not found."


def _check_size_of_zero(truth: Truth) -> None:
    """Authors write "b* = 0" for "do not bet", where a best size has no value."""
    if any(truth.space.find(x) and truth.counts(x) for x in _mended_by_zero(truth)):
        raise LimitError(
            "it takes the size to be 0 where it is best not to bet, but such a size has no "
            "value. Leave that part out with `where`, and claim there that betting gains nothing"
        )


def _mended_by_zero(truth: Truth) -> Iterator[Condition]:
    """Where it fails, but would hold if an unused size were 0."""
    for part, failing in truth.failures("sometimes"):
        # What holds for a size far below 0 and for one far above it does not take the size as 0.
        zero, below, above = (truth.with_unused_as(part.case, size) for size in (0, -1, 10**6))
        yield failing & zero & ~(below & above)
    stated = truth.proposition
    lacking = [p.region for p in truth.parts if UNDEFINED in p.case.values.values()]
    if lacking and stated.iff is None and stated.statement.has(syntax.Calculus):
        zeroed = _with_zero_sizes(stated.statement)
        with suppress(MethodError):
            other = Truth(replace(stated, statement=zeroed), truth.game)
            yield truth.false & any_of(lacking) & other.true


def _with_zero_sizes(node: Any) -> Any:
    """Each best size is 0 where it has no value, unless a game is played with it."""
    if not isinstance(node, Quantity):
        return node.map(_with_zero_sizes)
    zero = syntax.Number(sympy.S.Zero)
    used = syntax.Relation(node, ">", zero)
    return syntax.Cases(((node, used),), zero) if node.kind == "best" else node


def _check_play_off_the_path(truth: Truth) -> None:
    """A whole strategy may say what a hand would do at a decision that it never comes to."""
    for part, failing in truth.failures("sometimes") if truth.proposition.iff is None else ():
        where = failing & truth.false
        if truth.counts(where) and truth.holds_off_the_path(part, where):
            raise LimitError(
                "it can hold only with a frequency at a decision that the hand then never comes "
                "to. Make that frequency a claim of its own"
            )


def _are_apart(printed: Basic, true: Basic) -> bool:
    numbers = all(x.is_number and x.is_finite for x in (printed, true))
    return numbers and bool(1000 * abs(printed - true) > 1 + abs(true))


def _no_best(truth: Truth) -> Iterator[str]:
    lacking = [part.region for part, _ in truth.failures("sometimes") if part.case.approached]
    if lacking:
        where = describe(truth.space.within(truth.domain), any_of(lacking))
        place = "" if where == sympy.true else f" where {words(where)}"
        yield f"The best size is only approached{place}, so it has no value."

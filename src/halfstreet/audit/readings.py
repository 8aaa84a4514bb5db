"""Withhold a verdict that another fair reading of the page would change."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from halfstreet import limits
from halfstreet.article.formulas import RELATION
from halfstreet.audit.verdict import Outcome, Verdict, remarked
from halfstreet.errors import InputError, LimitError
from halfstreet.notation.explicit import explicit
from halfstreet.notation.statements import bounds_a_symbol
from halfstreet.notation.syntax import And, Answer, Test, conjuncts
from halfstreet.notation.words import quoted
from halfstreet.propositions.claim import Claim
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.readings import Sequel
from halfstreet.propositions.suppositions import (
    may_suppose_play,
    slope_beside_names,
    slope_of_action_ev,
)

Judge = Callable[[Proposition], Outcome]
_PASSING = ("proved", "checked")
_SUPPOSES = (
    "it fails in equilibrium, but {} may suppose other play. To judge that, state it with a free "
    "symbol for each frequency. Otherwise give the result alone in `says`"
)
_RANK = {"refuted": 0, "restricted": 1, "checked": 2, "proved": 2}


def with_other_readings(verdict: Verdict, decide: Callable[[Claim], Verdict]) -> Verdict:
    """Raises LimitError if the page may say more than was proved, or less than what failed."""
    claim, failed = verdict.claim, verdict.verdict not in _PASSING

    def judge(other: Proposition) -> Outcome:
        return decide(replace(claim, proposition=other)).verdict

    for doubts in (_may_go_on, _may_differ, _may_say_less, _may_say_more):
        for doubt in doubts(verdict, judge):
            raise LimitError(doubt)
    if not failed:
        _check_families(claim, decide)
    remarks = claim.as_read.remarks if failed else ()
    return remarked(
        verdict, *(f"The remark {quoted(r)} is not read as a condition." for r in remarks)
    )


def _check_families(claim: Claim, decide: Callable[[Claim], Verdict]) -> None:
    for family, stated in claim.other_readings.families:
        ends = (replace(claim, proposition=end) for end in family.ends)
        whole = replace(claim, proposition=stated, equilibria="all")
        try:
            holds = all(decide(part).verdict in _PASSING for part in (*ends, whole))
        except InputError:  # no equilibrium is in the range
            holds = False
        except LimitError:
            limits.check_time()
            holds = family.unspoken
        if not holds:
            raise LimitError(
                f"it holds in some equilibria, but {quoted(family.range)} may describe a whole "
                "family of them, for which it is not shown. To claim it for one, put that play in "
                '`where`, as in "a = 1/3" or "a = t"'
            )


def _may_go_on(verdict: Verdict, judge: Judge) -> Iterator[str]:
    if unit := verdict.claim.other_readings.unit:
        yield (
            f"its amounts read in two ways: in chips, or as multiples of the {unit}. Give the "
            "statement in `says`, where amounts are in chips"
        )
    passed = verdict.verdict in _PASSING
    for sequel in verdict.claim.other_readings.sequels:
        if not passed and re.match(RELATION, sequel.text):  # one more link cannot mend a chain
            continue
        if passed and _holds(sequel.longer, judge) and _has_its_converse(sequel, judge):
            continue
        yield (
            f"the text beside it may add {quoted(sequel.text)}, which may change the verdict. Give "
            "the whole statement in `says`, or the other side of an equivalence in `iff`"
        )


def _holds(stated: Proposition | None, judge: Judge) -> bool:
    with suppress(InputError):  # its conditions never hold
        return stated is not None and judge(stated) in _PASSING
    return False


def _has_its_converse(sequel: Sequel, judge: Judge) -> bool:
    """Whether it holds on a domain where the condition that it adds can fail, if there is one."""
    if not _holds(sequel.condition, judge):
        return True
    telling = [longer for condition, longer in sequel.wider if not _holds(condition, judge)]
    return not telling or any(_holds(longer, judge) for longer in telling)


def _may_differ(verdict: Verdict, judge: Judge) -> Iterator[str]:
    for doubt, rival in verdict.claim.other_readings.rivals:
        if (other := judge(rival)) != verdict.verdict:
            yield doubt.format(own=verdict.verdict, other=other)


def _may_say_more(verdict: Verdict, judge: Judge) -> Iterator[str]:
    readings = verdict.claim.other_readings
    for equation in readings.asserted if verdict.verdict != "refuted" else ():
        if judge(equation) == "refuted":
            yield (
                f"its part {explicit(equation.statement)} reads in two ways: as a claim of its "
                "own, which is false, or as limited by the conditions. If it is so limited, put "
                "them in `where`"
            )
    for options in readings.options if verdict.verdict in _PASSING else ():
        failing = [option for option in options if judge(option) not in _PASSING]
        if 0 < len(failing) < len(options):
            yield (
                'its "or" reads in two ways: as "one of these", or as "in other words", and then '
                f"{explicit(failing[0].statement)} fails. Make each part a claim of its own"
            )


def _may_do_better(
    weaker: Proposition, verdict: Verdict, judge: Judge, *, if_empty: bool = False
) -> bool:
    try:
        return _RANK[judge(weaker)] > _RANK[verdict.verdict]
    except InputError:  # its conditions never hold
        return if_empty
    except LimitError:
        limits.check_time()
        return True


def _may_say_less(verdict: Verdict, judge: Judge) -> Iterator[str]:
    claim, stated = verdict.claim, verdict.claim.proposition
    readings = claim.other_readings
    if verdict.verdict in _PASSING:
        return
    for doubt, weaker in readings.weaker:
        if _may_do_better(weaker, verdict, judge):
            yield doubt
    for condition, supposed in readings.supposed:
        if _may_do_better(supposed, verdict, judge, if_empty=True):
            yield _SUPPOSES.format(quoted(condition))
    if slope := slope_of_action_ev(stated.statement):
        yield _SUPPOSES.format(explicit(slope))
    if slope := slope_beside_names(And((*stated.said, *stated.where))):
        yield (
            f"it fails as it stands, but {explicit(slope)} may hold the other names still. To hold "
            "them, give each a free symbol. To let them move, write a straight d"
        )
    if readings.neighbour:
        yield (
            f"it fails as it stands, but it may be one statement with {quoted(readings.neighbour)} "
            "beside it. Put the whole statement in one formula, or in `says`"
        )
    if readings.aside:
        yield (
            f"it fails as it stands, but the words {quoted(readings.aside)} beside it may be "
            "a condition. Give that in `where`, or write `where = []` if there is none"
        )
    if claim.as_read.may_link:
        yield (
            "its ≡ reads in two ways: as an equals sign in a chain, which fails, or as an "
            r"equivalence. Write = or \iff"
        )
    lopsided = stated.iff is not None and stated.iff.variables != stated.statement.variables
    if verdict.verdict == "refuted" and lopsided and claim.as_read.general:
        yield (
            'its "for all" or ≡ reads in two ways: of the whole equivalence, which is false, or of '
            "one side alone. Use `where` for the first. The second cannot be stated"
        )
    if readings.conditional and (premise := claim.as_read.premise):
        yield from _as_a_condition(premise, readings.conditional, verdict, judge)


def _as_a_condition(
    premise: Test, conditional: Proposition, verdict: Verdict, judge: Judge
) -> Iterator[str]:
    try:
        other = judge(conditional)
    except InputError:  # as a condition it never holds
        if sum(not test.has(Answer) or bounds_a_symbol(test) for test in conjuncts(premise)) > 1:
            yield (
                f"its part {explicit(premise)} reads in two ways: as a claim, or as a condition "
                "for each of several cases. Make each case a claim of its own"
            )
        elif may_suppose_play(premise):
            yield _SUPPOSES.format(explicit(premise))
        return
    if other != verdict.verdict:
        yield (
            f"its part {explicit(premise)} reads in two ways: as a claim, and then the whole is "
            f"{verdict.verdict}, or as a condition, under which the rest is {other}. Put a "
            "condition in `where`"
        )

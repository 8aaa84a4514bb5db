"""From a claim to its verdict: a proof or an exact counterexample, and then a second opinion."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

import sympy
from sympy import Basic
from sympy.logic.boolalg import Boolean

from halfstreet import limits
from halfstreet.algebra.conditions import FALSE, TRUE, Condition, any_of
from halfstreet.algebra.describe import describe
from halfstreet.audit.cases import Caveat
from halfstreet.audit.claims import Claim
from halfstreet.audit.evidence import derived, failing_points, refutation
from halfstreet.audit.hidden_bounds import check_hidden_bounds
from halfstreet.audit.readings import with_other_readings
from halfstreet.audit.rivals import best_sizes_in
from halfstreet.audit.sampling import STEPS_BEFORE_CHECKING, by_sampling
from halfstreet.audit.scope import (
    described,
    edges_beside,
    judged_domain,
    regime_edges,
    stated_domain,
    unreached_edges,
)
from halfstreet.audit.solving import best_sizes_of
from halfstreet.audit.ties import (
    applies_at_other_sizes,
    failures_at_other_sizes,
    holds_at_other_sizes,
    may_differ,
    only_names_sizes,
    where_ties_are_not_tried,
)
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Remark, Verdict, edges_in_words, remarked
from halfstreet.check.opinion import SecondOpinion
from halfstreet.errors import BudgetError, FaultError, InputError, LimitError, MethodError, Problem
from halfstreet.notation.printing import words
from halfstreet.notation.syntax import Answer, is_equation

_NO_INTERIOR = (
    "its domain has no interior, so other equilibria are not ruled out. "
    'Give a symbol its value in `where`, as in "p = 1/2"'
)
_SOME_SIZES = "True on the whole domain, but where many sizes are best, for some of them only."
_MANY_SIZES = (
    "it holds for the size that is reported, but many sizes are best. To accept that one, add "
    '`equilibria = "some"`'
)


def judge(claim: Claim, time_limit: float | None = limits.DEFAULT_SECONDS) -> Verdict:
    """Raises InputError if the claim's domain is empty."""
    if claim.problems:
        return _unjudged(claim, claim.problems)
    if claim.open_names:
        names = ", ".join(claim.open_names)
        return Verdict(claim, "undecided", f'The notation has "?" for {names}. Give the meaning.')
    try:
        with limits.time_limit(time_limit):
            check_hidden_bounds(claim.proposition, claim.game)
            return _with_correction(with_other_readings(_decide(claim), _decide))
    except LimitError as error:
        reason = str(error)
        if not isinstance(error, FaultError) and re.match(r"(?:[a-z]{2,}|a) ", reason):  # a word
            reason = reason[:1].upper() + reason[1:]
        return Verdict(claim, "undecided", f"{reason}.", domain=stated_domain(claim.proposition))


def _decide(claim: Claim) -> Verdict:
    limits.check_time()
    content = claim.expect == "checked"
    try:
        with limits.work_limit(STEPS_BEFORE_CHECKING) if content else nullcontext():
            return _by_proof(claim, Truth(claim.proposition, claim.game))
    except (MethodError, BudgetError) as error:
        if isinstance(error, BudgetError) and not content:
            raise
        return by_sampling(claim, error)


def judge_or_note(claim: Claim, time_limit: float | None = limits.DEFAULT_SECONDS) -> Verdict:
    """As `judge`, but a fault in the claim goes into its verdict."""
    try:
        return judge(claim, time_limit)
    except InputError as error:
        return _unjudged(claim, error.problems)


def _unjudged(claim: Claim, problems: tuple[Problem, ...]) -> Verdict:
    messages = " ".join(problem.message for problem in problems)
    return Verdict(claim, "undecided", f"It could not be judged: {messages}", problems=problems)


def _with_correction(verdict: Verdict) -> Verdict:
    claim = verdict.claim
    if claim.right_form is None or verdict.verdict == "proved":
        return verdict
    with suppress(MethodError, InputError):
        right = replace(claim, proposition=claim.right_form)
        proof = _proof(right, Truth(claim.right_form, claim.game))
        if proof and proof.verdict == "proved":
            aside = f" The correction is proved with {edges_in_words(proof.edges)} set aside."
            reason = verdict.reason + (aside if proof.edges else "")
            return replace(verdict, reason=reason, correction=claim.correction)
    return remarked(verdict, "The claim's correction is not proved either.")


def _by_proof(claim: Claim, truth: Truth) -> Verdict:
    if not truth.parts and (edges := list(dict.fromkeys(edges_beside(truth)))):
        raise LimitError(
            f"its conditions can hold only on {edges_in_words(edges)}. Give that edge in `where`"
        )
    if truth.space.generic(truth.unknown & ~truth.domain):
        raise LimitError(
            "its conditions leave out values at which an equilibrium that was not found may meet "
            "them. Bound the game's symbols in `where` instead"
        )
    if not truth.parts and applies_at_other_sizes(truth):
        raise LimitError("its conditions hold for another best size, but not for the reported one")
    if not truth.parts:
        message = "no values satisfy both `where` and the game's assumptions. Widen `where`."
        raise InputError(Problem(message, f"{claim.file}:{claim.line}: claim {claim.id}"))
    if claim.proposition.if_thin and not truth.is_wide:
        raise LimitError(claim.proposition.if_thin)
    verdict = _proof(claim, truth) or _disproof(claim, truth)
    verdict = _with_linked_equations(replace(verdict, domain=judged_domain(truth)))
    if Caveat.REPORTED not in truth.caveats:
        return verdict
    remark = ["Thresholds and frequencies are those of the equilibrium that is reported."]
    return remarked(
        replace(verdict, equilibria="reported"), *remark if verdict.verdict != "refuted" else ()
    )


def _with_linked_equations(verdict: Verdict) -> Verdict:
    """Authors solve an equation with "iff", and any two wrong equations are equivalent."""
    stated = verdict.claim.proposition
    linked = stated.iff is not None and all(map(is_equation, stated.said))
    if verdict.verdict != "proved" or not linked:
        return verdict
    side = Truth(replace(stated, iff=None), verdict.claim.game)
    if not side.space.find(side.true):
        raise LimitError("it is true only because neither of its two equations ever holds")
    if all(test.has(Answer) for test in stated.said) and not side.holds_throughout("sometimes"):
        return remarked(verdict, "Only the equivalence is proved. Its equations can fail.")
    return verdict


def _proof(claim: Claim, truth: Truth) -> Verdict | None:
    """The verdict on a statement that holds on its whole domain, in some equilibria at least."""
    if truth.parts and truth.holds_throughout("always"):
        every = claim.equilibria == "all" and Caveat.STRATEGIC in truth.caveats
        edges = _edges_set_aside(truth) if every else _edges_of_reported_play(truth)
        reason = "True on the whole domain" + (", in every equilibrium" if every else "")
        optional = (
            w.symbols & {*p.case.free} for p in truth.parts for w in p.case.reached.values()
        )
        if every and any(optional):
            reason += " that comes to its decisions"
        verdict = Verdict(claim, "proved", f"{reason}.", derived(truth, proved=True))
        if not every and not truth.is_exhaustive:
            verdict = replace(verdict, equilibria="some")
    elif truth.parts and truth.holds_throughout("sometimes"):
        every, edges = False, []
        absent = (where & part.unreached for part, where in truth.failures("always"))
        if claim.equilibria == "all" and not truth.is_wide and any(map(truth.space.find, absent)):
            raise LimitError(_NO_INTERIOR)  # what fails there is no second equilibrium
        verdict = _in_some(claim, "True on the whole domain, but in some equilibria only.")
        if verdict.verdict == "proved" and truth.space.find(_one_side_alone(truth)):
            verdict = replace(verdict, verdict="restricted", holds_where=sympy.true)
            verdict = remarked(verdict, "In others, one side holds where the other does not.")
        verdict = replace(verdict, derived=derived(truth))
    else:
        return None
    if verdict.verdict == "proved" and truth.space.generic(_outside(truth, truth.unknown)):
        raise LimitError(
            "it holds in the equilibria that were found, but another may have that play where "
            "the other side fails"
        )
    unreached = unreached_edges(truth)
    _opinion(truth).confirm_proof(every, edges, unreached)
    verdict = replace(verdict, edges=(*edges, *unreached))
    return _with_ties(remarked(verdict, *_conventions(truth, edges, unreached)), truth)


def _in_some(claim: Claim, reason: str) -> Verdict:
    if claim.equilibria == "some":
        return Verdict(claim, "proved", reason, equilibria="some")
    return _restricted_to_some(claim, reason)


def _restricted_to_some(claim: Claim, reason: str) -> Verdict:
    return Verdict(claim, "restricted", reason, holds_where=sympy.true, equilibria="some")


def _one_side_alone(truth: Truth) -> Condition:
    """Where an equilibrium has the side of an equivalence that is about play, but not the other.

    There "some equilibrium has A iff C" is false, even if another equilibrium has neither side.
    """
    if truth.proposition.iff is None:
        return FALSE
    return _outside(truth, any_of(where for _, where in truth.failures("always")))


def _outside(truth: Truth, region: Condition) -> Condition:
    """The part of a region in which an equivalence lets no equilibrium have its play."""
    stated = truth.proposition
    if stated.iff is None or not any(map(may_differ, stated.said)):
        return FALSE
    sides = [side for side in stated.said if not may_differ(side)]
    if not sides or not truth.space.find(region):
        return region
    return region & Truth(replace(stated, statement=sides[0], iff=None), truth.game).false


def _edges_of_reported_play(truth: Truth) -> list[Boolean]:
    """Where two [0,1] regimes meet, one may report another play, or number its thresholds anew."""
    differing = truth.failures("always") if Caveat.REPORTED in truth.caveats else []
    return described(truth.space, [_one_side_alone(truth), *(where for _, where in differing)])


def _edges_set_aside(truth: Truth) -> list[Boolean]:
    """Raises LimitError unless every equilibrium was examined, but on some edges."""
    if not truth.is_wide:
        raise LimitError(_NO_INTERIOR)
    if not truth.is_exhaustive:
        raise LimitError("it holds in the equilibria that were found, but others are not ruled out")
    return list(regime_edges(truth))


def _conventions(
    truth: Truth, edges: Sequence[Boolean], unreached: Sequence[Boolean]
) -> Iterator[Remark | str]:
    """All that a reader must know beside "proved"."""
    if edges:
        yield Remark("it is proved for one equilibrium only.", tuple(edges))
    if edges and truth.proposition.iff is not None:
        yield "So the equivalence cannot tell < from <= there."
    if unreached:
        yield Remark("a choice that it needs is absent, so nothing is proved.", tuple(unreached))
    if any(truth.space.find(part.region & truth.pole(part.case)) for part in truth.parts):
        yield "Where larger is always better, the formula grows without bound too."


def _with_ties(verdict: Verdict, truth: Truth) -> Verdict:
    """Where many sizes are best, a statement about the best size must hold for each of them."""
    if verdict.verdict != "proved":
        return verdict
    stated = truth.proposition
    if verdict.claim.equilibria == "some" or only_names_sizes(stated):
        verdict = remarked(verdict, *_one_of_many(truth))
        if stated.iff is None or not best_sizes_in(stated):
            return verdict
        return _at_other_sizes(verdict, truth, _outside(truth, TRUE))  # as in `_one_side_alone`
    if any(map(truth.counts, where_ties_are_not_tried(truth))):
        raise LimitError(_MANY_SIZES)
    verdict = _at_other_sizes(verdict, truth, TRUE)
    if verdict.verdict == "proved" and best_sizes_in(stated):
        _opinion(truth).confirm_ties(verdict.edges)
    return verdict


def _at_other_sizes(verdict: Verdict, truth: Truth, within: Condition) -> Verdict:
    failures = []
    for rival, where in failures_at_other_sizes(truth, within):
        if not truth.counts(where):
            failures.append(where)
        elif rival.adds and verdict.claim.equilibria == "all":
            raise LimitError(_MANY_SIZES)
        else:
            return replace(_restricted_to_some(verdict.claim, _SOME_SIZES), derived=verdict.derived)
    edges = tuple(described(truth.space, failures))
    verdict = replace(verdict, edges=tuple(dict.fromkeys((*verdict.edges, *edges))))
    remark = Remark("it fails for another size that is as good.", edges)
    return remarked(verdict, remark) if edges else verdict


def _one_of_many(truth: Truth) -> Iterator[Remark]:
    if any(p.case.tied and truth.counts(p.region & p.sometimes) for p in truth.parts):
        yield Remark("Where many sizes are best, it is about one of them.")


def _disproof(claim: Claim, truth: Truth) -> Verdict:
    stated, space = truth.proposition, truth.space
    _check_size_of_zero(truth)
    attempts = ((point, refutation(stated, point)) for point in failing_points(truth))
    point, found = next((attempt for attempt in attempts if attempt[1]), ({}, None))
    if found is None or holds_at_other_sizes(truth):
        raise LimitError(
            "it fails for the play that is reported, but may hold in another equilibrium or at "
            "another of the best sizes"
        )
    opinion = _opinion(truth)
    opinion.confirm_counterexample(point, _are_apart(found.printed, found.true))
    remarks = (*_no_best(truth), *_may_hold_elsewhere(truth))
    if stated.iff is None and space.symbols and space.generic(truth.true):
        region = describe(space.within(truth.domain), truth.true)
        opinion.confirm_region(region)
        some = any(space.generic(p.region & p.sometimes & ~p.always) for p in truth.parts)
        reason = f"True on a part of the domain only{', in some equilibria' if some else ''}."
        verdict = Verdict(claim, "restricted", reason, derived(truth), region, found)
        verdict = replace(verdict, equilibria="some" if some else "all")
        return remarked(verdict, *remarks, *_one_of_many(truth))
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
    for part, failing in truth.failures("sometimes"):
        zero, low, high = (truth.with_unused_as(part.case, size) for size in (0, -1, 10**6))
        where = failing & zero & ~(low & high)  # what holds for any number says nothing of 0
        if truth.space.find(where) and truth.counts(where):
            raise LimitError(
                "it takes the size to be 0 where it is best not to bet, but such a size has no "
                "value. Leave that part out with `where`, and claim there that betting gains "
                "nothing"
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


def _opinion(truth: Truth) -> SecondOpinion:
    """It is shown one point of each part of the proof, so that none goes unvisited."""
    space = truth.space
    points = (space.generic(part.region) or space.find(part.region) for part in truth.parts)
    return SecondOpinion(truth.proposition, best_sizes_of, [p.exact for p in points if p])

"""From a claim to its verdict: a proof or an exact counterexample, and then a second opinion."""

import re
from contextlib import nullcontext
from dataclasses import replace

from halfstreet import limits
from halfstreet.audit.cases import Caveat
from halfstreet.audit.claims import Claim
from halfstreet.audit.disproofs import disproof
from halfstreet.audit.hidden_bounds import check_hidden_bounds
from halfstreet.audit.inferences import (
    check_cases,
    check_linked_inequalities,
    with_linked_equations,
)
from halfstreet.audit.proofs import proof
from halfstreet.audit.readings import with_other_readings
from halfstreet.audit.sampling import STEPS_BEFORE_CHECKING, by_sampling
from halfstreet.audit.scope import (
    edges_beside,
    judged_domain,
    stated_domain,
)
from halfstreet.audit.ties import (
    applies_at_other_sizes,
)
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Verdict, edges_in_words, remarked
from halfstreet.errors import BudgetError, FaultError, InputError, LimitError, MethodError, Problem
from halfstreet.notation.names import Name
from halfstreet.propositions.quantities import speaks_of_play


def judge(claim: Claim, time_limit: float | None = limits.DEFAULT_SECONDS) -> Verdict:
    """Raises InputError if the claim's domain is empty."""
    if claim.problems:
        return _unjudged(claim, claim.problems)
    if claim.open_names:
        names = ", ".join(claim.open_names)
        return Verdict(claim, "undecided", f'The notation has "?" for {names}. Give the meaning.')
    try:
        with limits.time_limit(time_limit):
            return _with_correction(_guarded(claim))
    except LimitError as error:
        reason = str(error)
        if not isinstance(error, FaultError) and re.match(r"(?:[a-z]{2,}|a) ", reason):  # a word
            reason = reason[:1].upper() + reason[1:]
        return Verdict(claim, "undecided", f"{reason}.", domain=stated_domain(claim.proposition))


def _guarded(claim: Claim) -> Verdict:
    for symbol in claim.hidden_symbols:
        raise LimitError(
            f"its {symbol} reads in two ways: as the free symbol in `symbols`, or as the entry of "
            f"the notation. For the first, add notation = {{ '{Name.of_symbol(symbol.name)}' = "
            f'"{symbol}" }} to the claim. For the second, give the symbol another name'
        )
    check_hidden_bounds(claim.proposition, claim.game)
    verdict = with_other_readings(_decide(claim), _decide)
    if verdict.verdict == "proved":
        check_cases(claim.proposition, claim.game)
        readings = claim.other_readings
        longer = (sequel.longer for sequel in readings.sequels)
        for stated in filter(None, (claim.proposition, readings.conditional, *longer)):
            check_linked_inequalities(stated, claim.game)
    return verdict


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
    readings, unproved = claim.right_readings, "The claim's correction is not proved either"
    right = replace(claim, proposition=claim.right_form, other_readings=readings, expect="proved")
    try:
        found = _guarded(right)
    except InputError:
        return remarked(verdict, f"{unproved}.")
    except FaultError:
        raise
    except LimitError as error:
        limits.check_time()
        return remarked(verdict, f"{unproved}: {error}.")
    if found.verdict != "proved":
        return remarked(verdict, f"{unproved}.")
    aside = f" The correction is proved with {edges_in_words(found.edges)} set aside."
    reason = verdict.reason + (aside if found.edges else "")
    return replace(verdict, reason=reason, correction=claim.correction)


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
        if speaks_of_play(*claim.proposition.where):
            message += " Only equilibria are judged, so give other play a free symbol."
        raise InputError(Problem(message, f"{claim.file}:{claim.line}: claim {claim.id}"))
    if claim.proposition.if_thin and not truth.is_wide:
        raise LimitError(claim.proposition.if_thin)
    verdict = proof(claim, truth) or disproof(claim, truth)
    verdict = with_linked_equations(replace(verdict, domain=judged_domain(truth)))
    if Caveat.REPORTED not in truth.caveats:
        return verdict
    remark = ["Thresholds and frequencies are those of the equilibrium that is reported."]
    return remarked(
        replace(verdict, equilibria="reported"), *remark if verdict.verdict != "refuted" else ()
    )

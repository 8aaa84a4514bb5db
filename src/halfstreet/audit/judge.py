"""From a claim to its verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy
from sympy.logic.boolalg import Boolean

from halfstreet import limits
from halfstreet.algebra.conditions import Point
from halfstreet.algebra.describe import describe
from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import condition
from halfstreet.audit import digits
from halfstreet.audit.case import Case
from halfstreet.audit.cases import Cases
from halfstreet.audit.claims import Claim
from halfstreet.audit.evidence import counterexample, derived, refutation
from halfstreet.audit.truth import Part, Truth
from halfstreet.audit.verdict import Verdict
from halfstreet.errors import InputError, LimitError, MethodError, Problem

SAMPLES = 40  # seeded points behind a verdict of `checked`
CROSS_CHECKS = 4  # points in each case at which a proof is checked in mpmath


def judge(claim: Claim, time_limit: float | None = limits.DEFAULT_SECONDS) -> Verdict:
    try:
        with limits.time_limit(time_limit):
            return _with_correction(_with_scope(_decide(claim)))
    except LimitError as error:
        return Verdict(claim, "undecided", f"{str(error)[:1].upper()}{str(error)[1:]}.")


def _decide(claim: Claim) -> Verdict:
    try:
        limits.check_time()
        # A claim that asks only to be checked keeps half of its time for that.
        with limits.time_limit(limits.seconds_left() / 2 if claim.expect == "checked" else None):
            return _by_proof(Truth(claim))
    except LimitError as error:
        if not isinstance(error, MethodError) and claim.expect != "checked":
            raise
        return _by_sampling(claim, str(error))


def _with_scope(verdict: Verdict) -> Verdict:
    if all(quantity.kind != "threshold" for quantity in verdict.claim.quantities.values()):
        return verdict
    reason = f"{verdict.reason[:-1]}, in the equilibrium that is reported."
    return replace(verdict, reason=reason, equilibria="reported")


def _with_correction(verdict: Verdict) -> Verdict:
    claim = verdict.claim
    if claim.corrected is None or verdict.verdict == "proved":
        return verdict
    right = replace(claim, statement=claim.corrected, defined=claim.corrected_defined)
    if _decide(replace(right, expect="proved")).verdict == "proved":
        return replace(verdict, correction=claim.correction)
    return replace(verdict, reason=f"{verdict.reason} The claim's correction is not proved either.")


def _by_proof(truth: Truth) -> Verdict:
    claim, space = truth.claim, truth.space
    if not truth.parts:
        message = "no values satisfy both `where` and the game's assumptions. Widen `where`."
        raise InputError(Problem(message, f"{claim.file}:{claim.line}: claim {claim.id}"))
    strategic = any(part.case.strategic for part in truth.parts)
    if _holds_throughout(truth, "always"):
        if claim.equilibria == "all":
            _require_every_equilibrium(truth)
        _cross_check(truth)
        return Verdict(claim, "proved", _extent(truth), derived(truth, proved=True))
    if _holds_throughout(truth, "sometimes"):
        reason = "True on the whole domain, but in some equilibria only."
        if claim.equilibria == "some":
            return Verdict(claim, "proved", reason, derived(truth), equilibria="some")
        return Verdict(claim, "restricted", reason, derived(truth), sympy.true, equilibria="some")
    found = counterexample(truth, truth.false)
    if claim.iff is None and space.symbols and space.generic(truth.true):
        return replace(_restricted(truth), counterexample=found)
    if found is None:
        raise LimitError("no exact point was found at which it fails for every best play")
    reason = "The printed condition is not the true one." if claim.iff is not None else "False."
    if strategic and claim.iff is None:
        reason = "False in every equilibrium."
    return Verdict(claim, "refuted", reason, derived(truth), counterexample=found)


def _extent(truth: Truth) -> str:
    """What exactly is proved."""
    cases, reason = [part.case for part in truth.parts], "True on the whole domain"
    if truth.claim.equilibria == "all" and any(case.strategic for case in cases):
        reason += ", in every equilibrium"
        reason += " that comes to its decisions" * any(case.reached for case in cases)
        reason += " (on an edge, in at least one)" * bool(truth.space.symbols)
    tied = any(part.case.tied and truth.space.generic(part.region) for part in truth.parts)
    return reason + "." + " Where many sizes are best, it is about the one that is reported." * tied


def _restricted(truth: Truth) -> Verdict:
    claim, space = truth.claim, truth.space
    region = describe(space.within(truth.domain), truth.true)
    verdict = Verdict(
        claim, "restricted", "True on a part of the domain only.", derived(truth), region
    )
    if any(space.generic(p.region & p.sometimes & ~p.always) for p in truth.parts):
        return replace(
            verdict, reason=f"{verdict.reason[:-1]}, in some equilibria.", equilibria="some"
        )
    return verdict


def _holds_throughout(truth: Truth, kind: str) -> bool:
    """Where two regimes meet, their equilibria mix, and it is enough that one of them agrees."""
    space, failures = truth.space, truth.failures(kind)
    if not failures:
        return True
    if truth.two_sided:
        return False
    if kind == "always" and (any(space.generic(w) for _, w in failures) or not _is_wide(truth)):
        return False
    return all(space.implies(where, truth.where(kind)) for _, where in failures)


def _is_wide(truth: Truth) -> bool:
    return any(truth.space.generic(part.region) for part in truth.parts)


def _require_every_equilibrium(truth: Truth) -> None:
    if any(part.case.strategic for part in truth.parts) and not _is_wide(truth):
        raise LimitError(
            "its domain has no interior, so other equilibria are not ruled out. "
            'Give a symbol its value in `where`, as in "p = 1/2"'
        )
    if any(not p.case.exhaustive and truth.space.generic(p.region) for p in truth.parts):
        raise LimitError("it holds in the equilibria that were found, but others are not ruled out")


def _cross_check(truth: Truth) -> None:
    for part in truth.parts:
        for point in _members(truth.space, part):
            if not _agrees(truth.claim, part.case, point):
                raise LimitError(f"the proof fails its numeric cross-check at {point}")


def _members(space: Space, part: Part) -> Iterator[Point]:
    """Points inside a part, each with one of its equilibria."""
    inside = [
        point for point in space.points if point.rational and part.region.interior().holds(point)
    ]
    for point in inside[:CROSS_CHECKS] or filter(None, [space.generic(part.region)]):
        if not part.case.free:
            yield point
            continue
        pinned = sympy.And(*(sympy.Eq(symbol, value) for symbol, value in point.exact.items()))
        here = Space([*space.symbols, *part.case.free], condition(pinned), points=())
        yield from filter(None, [here.search(part.case.typical)])


def _agrees(claim: Claim, case: Case, point: Point) -> bool:
    def true(statement: Boolean) -> bool:
        return digits.is_true(case.put(statement), point.exact)

    printed = true(claim.defined) and true(claim.statement)
    return not true(claim.where) or printed == (claim.iff is None or true(claim.iff))


def _by_sampling(claim: Claim, obstacle: str) -> Verdict:
    """Solve the games afresh at seeded points. This is evidence, and never a proof."""
    truth, agreed = Truth(claim), 0
    for point in truth.space.samples(50 * SAMPLES):
        cases = Cases(claim, dict(claim.fixed) | point.exact).of(truth.formulas, Case())
        cases = [case for case in cases if truth.states(case)]
        if any(case.free for case in cases):
            raise LimitError(f"{obstacle}, and the equilibrium is not unique")
        if not all(_agrees(claim, case, Point({})) for case in cases):
            with suppress(MethodError):
                if not agreed and (found := refutation(claim, point.exact)):
                    return Verdict(claim, "refuted", "False.", counterexample=found)
            raise LimitError(f"{obstacle}, and in floats the claim fails at {point}")
        agreed += bool(cases)
        if agreed == (SAMPLES if truth.space.symbols else 1):
            reason = (
                f"Agrees to 50 digits at {agreed} seeded points, but is not proved: {obstacle}."
            )
            return Verdict(claim, "checked", reason)
    raise LimitError(f"{obstacle}, and too few points were found at which to check it")

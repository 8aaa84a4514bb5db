"""A verdict from points alone, on a claim that cannot be proved."""

from contextlib import suppress
from dataclasses import replace

from halfstreet import limits
from halfstreet.audit.cases import Caveat, functions_in
from halfstreet.audit.claims import Claim
from halfstreet.audit.evidence import refutation
from halfstreet.audit.scope import stated_domain
from halfstreet.audit.solving import best_sizes_of
from halfstreet.audit.ties import only_names_sizes
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Verdict
from halfstreet.check.opinion import SecondOpinion
from halfstreet.errors import BudgetError, IndefiniteError, LimitError, MethodError
from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.propositions.proposition import Proposition

SAMPLES = 40  # the points behind a verdict of `checked`
MAX_UNJUDGED = 4  # more such points may be a part of the domain on which the claim is false
STEPS_BEFORE_CHECKING = 15_000  # for a claim that asks only to be checked


def by_sampling(claim: Claim, obstacle: LimitError) -> Verdict:
    """The second opinion alone. This is evidence, and never a proof."""
    stated = claim.proposition
    survey = SecondOpinion(stated, best_sizes_of).survey(SAMPLES)
    agreed, unjudged, failing = survey.agreed, survey.unjudged, survey.failing
    domain = stated_domain(stated)
    for point in () if agreed else failing:
        if found := refutation(stated, point):
            return Verdict(claim, "refuted", "False.", counterexample=found, domain=domain)
    if failing:
        at = ", ".join(f"{symbol} = {value}" for symbol, value in failing[0].items())
        raise LimitError(f"{obstacle}, and numerically the claim fails{f' at {at}' if at else ''}")
    if not (agreed or stated.variables):
        raise LimitError(f"{obstacle}, and it could not be computed closely enough to check it")
    if stated.variables and agreed < SAMPLES:
        raise LimitError(f"{obstacle}, and too few points were found at which to check it")
    if _turns_on_equation(stated):
        raise LimitError(f"{obstacle}, and samples would miss the points at which it can fail")
    if unjudged > MAX_UNJUDGED:
        total = agreed + unjudged
        raise LimitError(f"{obstacle}, and {unjudged} of {total} points could not be judged")
    if survey.misses_an_end:
        raise LimitError(f"{obstacle}, and it could not be judged at an end of its domain")
    if gap := obstacle if isinstance(obstacle, IndefiniteError) else _gap_in_samples(claim):
        raise LimitError(f"{gap}, so samples cannot check it")
    points = f" at {agreed} seeded points" if stated.variables else ""
    reason = f"Agrees numerically{points}, but is not proved: {obstacle}."
    reason += f" At {unjudged} more, it could not be judged." if unjudged else ""
    reason += " Samples cannot tell < from <=." if _has_sign(stated, "<", ">") else ""
    return Verdict(claim, "checked", reason, domain=domain)


def _turns_on_equation(stated: Proposition) -> bool:
    """Whether it holds wherever an equation fails, as `x = 1 iff y = 2` and `x != 1` do."""
    return _has_sign(stated, "!=") or (stated.iff is not None and _has_sign(stated, "="))


def _has_sign(stated: Proposition, *signs: str) -> bool:
    relations = (n for test in stated.said for n in test.walk() if isinstance(n, syntax.Relation))
    return any(relation.sign in signs and relation.variables for relation in relations)


def _gap_in_samples(claim: Claim) -> str:
    """Samples skip a point at which a quantity has no one value, and see only one best size."""
    stated = claim.proposition
    where = tuple(filter(_is_algebraic, stated.where))
    one_will_do = claim.equilibria == "some" or only_names_sizes(stated)
    for part in dict.fromkeys(filter(_is_algebraic, functions_in(syntax.And(stated.said)))):
        exists = replace(stated, statement=syntax.Relation(part, "=", part), iff=None, where=where)
        with suppress(MethodError, BudgetError), limits.work_limit(STEPS_BEFORE_CHECKING):
            try:
                truth = Truth(exists, claim.game)
                if not truth.holds_throughout("sometimes"):
                    return f"{explicit(part)} has no value on a part of the domain"
            except IndefiniteError as error:
                return str(error)
            several = Caveat.TIED | Caveat.TIED_INSIDE | Caveat.INCOMPLETE
            open_parts = (p for p in truth.parts if p.case.caveats & several)
            if not one_will_do and any(truth.counts(p.region) for p in open_parts):
                return f"{explicit(part)} may have several values"
    return ""


def _is_algebraic(node: syntax.Node) -> bool:
    powers = (part for part in node.walk() if isinstance(part, syntax.Power))
    return not node.has(syntax.Integral) and not any(p.exponent.variables for p in powers)

"""The verdict on a statement that holds on its whole domain, and what it sets aside."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import FALSE, Condition, any_of
from halfstreet.algebra.translate import condition
from halfstreet.audit.cases import Caveat
from halfstreet.audit.claims import Claim
from halfstreet.audit.evidence import derived, second_opinion
from halfstreet.audit.scope import (
    described,
    regime_edges,
    unreached_edges,
)
from halfstreet.audit.tie_verdicts import outside, with_ties
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Remark, Verdict, remarked, restricted_to_some
from halfstreet.errors import LimitError

_NO_INTERIOR = (
    "its domain has no interior, so other equilibria are not ruled out. "
    'Give a symbol its value in `where`, as in "p = 1/2"'
)


def proof(claim: Claim, truth: Truth) -> Verdict | None:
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
    if verdict.verdict == "proved" and truth.space.generic(outside(truth, truth.unknown)):
        raise LimitError(
            "it holds in the equilibria that were found, but another may have that play where "
            "the other side fails"
        )
    if verdict.verdict == "proved" and not every:
        edges = list(dict.fromkeys([*edges, *_edges_outside_the_condition(truth)]))
    unreached = unreached_edges(truth)
    second_opinion(truth).confirm_proof(every, edges, unreached)
    verdict = replace(verdict, edges=(*edges, *unreached))
    return with_ties(remarked(verdict, *_conventions(truth, edges, unreached)), truth)


def _in_some(claim: Claim, reason: str) -> Verdict:
    if claim.equilibria == "some":
        return Verdict(claim, "proved", reason, equilibria="some")
    return restricted_to_some(claim, reason)


def _one_side_alone(truth: Truth) -> Condition:
    """Where an equilibrium has the side of an equivalence that is about play, but not the other.

    There "some equilibrium has A iff C" is false, even if another equilibrium has neither side.
    """
    if truth.proposition.iff is None:
        return FALSE
    return outside(truth, any_of(where for _, where in truth.failures("always")))


def _edges_of_reported_play(truth: Truth) -> list[Boolean]:
    """Where two [0,1] regimes meet, one may report another play, or number its thresholds anew."""
    differing = truth.failures("always") if Caveat.REPORTED in truth.caveats else []
    return described(truth.space, [_one_side_alone(truth), *(where for _, where in differing)])


def _edges_outside_the_condition(truth: Truth) -> list[Boolean]:
    """An equivalence says that no equilibrium has its play there, and an edge may have more."""
    if truth.proposition.iff is None or Caveat.STRATEGIC not in truth.caveats:
        return []
    return [x for x in regime_edges(truth) if truth.space.find(outside(truth, condition(x)))]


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

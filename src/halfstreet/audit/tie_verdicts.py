"""What becomes of a proof where several sizes are best."""

from collections.abc import Iterator
from dataclasses import replace

from halfstreet.algebra.conditions import FALSE, TRUE, Condition
from halfstreet.audit.evidence import second_opinion
from halfstreet.audit.rivals import best_sizes_in
from halfstreet.audit.scope import (
    described,
)
from halfstreet.audit.ties import (
    failures_at_other_sizes,
    may_differ,
    only_names_sizes,
    where_ties_are_not_tried,
)
from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Remark, Verdict, remarked, restricted_to_some
from halfstreet.errors import LimitError

_SOME_SIZES = "True on the whole domain, but where many sizes are best, for some of them only."
_MANY_SIZES = (
    "it holds for the size that is reported, but many sizes are best. To accept that one, add "
    '`equilibria = "some"`'
)


def with_ties(verdict: Verdict, truth: Truth) -> Verdict:
    """Where many sizes are best, a statement about the best size must hold for each of them."""
    if verdict.verdict != "proved":
        return verdict
    stated = truth.proposition
    if verdict.claim.equilibria == "some" or only_names_sizes(stated):
        verdict = remarked(verdict, *one_of_many(truth))
        if stated.iff is None or not best_sizes_in(stated):
            return verdict
        return _at_other_sizes(verdict, truth, outside(truth, TRUE))  # as in `_one_side_alone`
    if any(map(truth.counts, where_ties_are_not_tried(truth))):
        raise LimitError(_MANY_SIZES)
    verdict = _at_other_sizes(verdict, truth, TRUE)
    if verdict.verdict == "proved" and best_sizes_in(stated):
        second_opinion(truth).confirm_ties(verdict.edges)
    return verdict


def _at_other_sizes(verdict: Verdict, truth: Truth, within: Condition) -> Verdict:
    failures = []
    for rival, where in failures_at_other_sizes(truth, within):
        if not truth.counts(where):
            failures.append(where)
        elif rival.adds and verdict.claim.equilibria == "all":
            raise LimitError(_MANY_SIZES)
        else:
            return replace(restricted_to_some(verdict.claim, _SOME_SIZES), derived=verdict.derived)
    edges = tuple(described(truth.space, failures))
    verdict = replace(verdict, edges=tuple(dict.fromkeys((*verdict.edges, *edges))))
    remark = Remark("it fails for another size that is as good.", edges)
    return remarked(verdict, remark) if edges else verdict


def one_of_many(truth: Truth) -> Iterator[Remark]:
    if any(p.case.tied and truth.counts(p.region & p.sometimes) for p in truth.parts):
        yield Remark("Where many sizes are best, it is about one of them.")


def outside(truth: Truth, region: Condition) -> Condition:
    """The part of a region in which an equivalence lets no equilibrium have its play."""
    stated = truth.proposition
    if stated.iff is None or not any(map(may_differ, stated.said)):
        return FALSE
    sides = [side for side in stated.said if not may_differ(side)]
    if not sides or not truth.space.find(region):
        return region
    return region & Truth(replace(stated, statement=sides[0], iff=None), truth.game).false

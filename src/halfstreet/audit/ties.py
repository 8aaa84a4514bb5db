"""Whether a verdict on a claim about `best(b)` stands for every size that is as good."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from halfstreet.algebra.conditions import TRUE, Condition, any_of, faces
from halfstreet.audit.cases import UNUSED, Case, Caveat, functions_in
from halfstreet.audit.rivals import Rival, best_sizes_in, rivals
from halfstreet.audit.truth import Truth, naming
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Test
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import Quantity, quantities_in, speaks_of_play


def only_names_sizes(proposition: Proposition) -> bool:
    """Whether it only gives formulas for best sizes, which is to say that those sizes are best."""
    bests = set(best_sizes_in(proposition))

    def names_one(test: Test) -> bool:
        if not syntax.is_equation(test):
            return False
        sides = permutations((test.left, test.right))
        return any(
            syntax.unnamed(one) in bests and not best_sizes_in(other) for one, other in sides
        )

    plain = proposition.iff is None and set(functions_in(proposition.statement)) <= bests
    named = all(map(names_one, syntax.conjuncts(proposition.statement)))
    return plain and named and not any(map(may_differ, proposition.where))


def may_differ(test: Test) -> bool:
    """Whether a test may come out otherwise in another equilibrium, or at another best size."""
    return speaks_of_play(test) or bool(best_sizes_in(test))


def _everywhere(truth: Truth) -> Iterator[Rival]:
    """Another size may meet the claim's conditions where the reported one does not."""
    stated = truth.proposition
    cases = [(part.case, part.region) for part in truth.parts]
    if (bests := best_sizes_in(stated)) and any(map(may_differ, stated.where)):
        rest = tuple(test for test in stated.where if not may_differ(test))
        free = Truth(replace(naming(bests), where=rest, legal=stated.legal), truth.game)
        cases += ((case, (case.given & ~truth.domain).interior()) for case in free.cases)
    return rivals(truth, cases)


def applies_at_other_sizes(truth: Truth) -> bool:
    """Whether some best size other than the reported one meets the claim's conditions."""
    return any(r.truth.space.find(r.truth.domain & any_of(r.regions)) for r in _everywhere(truth))


def failures_at_other_sizes(truth: Truth, within: Condition) -> Iterator[tuple[Rival, Condition]]:
    """Where the statement fails for a size that is as good as the reported one.

    That may be a whole part of the domain, or only an edge on which the best size jumps.
    """
    # On an edge that is set aside, it may fail in some equilibrium even at the reported size.
    aside = any_of(where for _, where in truth.failures("always"))
    for rival in _everywhere(truth):
        others, mixed = rival.truth, rival.truth.failures("always")
        if rival.adds:  # playing it may keep play away from the statement's decisions
            wrong = any_of(where & ~part.unreached for part, where in mixed) & ~aside
        else:
            wrong = others.false | (any_of(where for _, where in mixed) & ~aside)
        for region in rival.regions:
            failing = wrong & region & within
            if others.space.find(failing & region.interior()):
                yield rival, region
                break
            for face in faces(region):
                if others.space.find(failing & face):
                    yield rival, region & face
                    failing &= ~face


def holds_at_other_sizes(truth: Truth) -> bool:
    """Whether another best size may make the statement true where the reported one fails."""
    untried = any_of(where_ties_are_not_tried(truth)) & truth.false
    if truth.space.find(untried) and truth.counts(untried):
        return True
    failing = (
        (p.case, (where & truth.false).interior()) for p, where in truth.failures("sometimes")
    )
    return any(r.truth.space.find(r.truth.true & any_of(r.regions)) for r in rivals(truth, failing))


def where_ties_are_not_tried(truth: Truth) -> list[Condition]:
    """Where a tied size stands in a derivative or limit, or an unused one may equal another."""
    quantities = quantities_in(truth.proposition)
    regions = [
        part.region
        for part in truth.parts
        if Caveat.TIED_INSIDE in part.case.caveats
        or any(_has_stand_in(quantity, part.case) for quantity in quantities)
    ]
    regions += (truth.domain & where for where in _free_bets_in_calculus(truth))
    return list(filter(truth.space.find, regions))


def _free_bets_in_calculus(truth: Truth) -> Iterator[Condition]:
    """Where a derivative, limit or integral may rest on an unused size that is free to play."""
    for node in truth.proposition.walk():
        if isinstance(node, syntax.Calculus):
            terms = (*node.ends, *filter(speaks_of_play, [node.formula]))
            bests = [best for term in terms for best in best_sizes_in(term)]
            free = Truth(naming(bests), truth.game)
            local = isinstance(node, syntax.Derivative) and not node.at
            for rival in rivals(free, ((case, case.given.interior()) for case in free.cases)):
                for region in rival.regions if rival.adds else ():
                    if rival.truth.space.find(rival.truth.domain & region):
                        yield region if local else TRUE


def _has_stand_in(quantity: Quantity, case: Case) -> bool:
    """Whether it is about an unused size, on a menu that has another."""
    absent = {function for function, value in case.values.items() if value == UNUSED}
    unused = {size for size, value in quantity.at if syntax.unnamed(value) in absent}
    if not unused or quantity.line is None or quantity.game.any_size:
        return False
    decision = quantity.game.tree.decisions.get(quantity.line)
    actions = decision.actions if decision else ()
    is_unused = {a.name: bool(a.size.symbols & unused) for a in actions if a.size}
    return is_unused.get(quantity.action or "", False) and not all(is_unused.values())

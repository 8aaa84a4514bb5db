"""A claim about `best(b)`, restated about every size that is as good."""

from collections.abc import Collection
from dataclasses import replace
from itertools import permutations, product

from sympy import S, Symbol

from halfstreet.algebra.conditions import FALSE, Condition, any_of, faces
from halfstreet.audit.cases import UNUSED, Case, Caveat, functions_in
from halfstreet.audit.truth import Truth
from halfstreet.notation import syntax
from halfstreet.notation.conversion import from_sympy
from halfstreet.notation.syntax import Node, Test
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import Quantity, quantities_in, speaks_of_play


def best_sizes_in(node: Node) -> list[Quantity]:
    """Those outside any derivative or limit."""
    found = (f for f in functions_in(node) if isinstance(f, Quantity) and f.kind == "best")
    return list(dict.fromkeys(found))


def only_names_sizes(proposition: Proposition) -> bool:
    """Whether it only gives formulas for best sizes, which is to say that those sizes are best."""
    bests = set(best_sizes_in(proposition))

    def names_one(test: Test) -> bool:
        if not syntax.is_equation(test):
            return False
        sides = permutations((test.left, test.right))
        named = ((syntax.unnamed(one), best_sizes_in(other)) for one, other in sides)
        return any(size in bests and size not in others for size, others in named)

    plain = proposition.iff is None and set(functions_in(proposition.statement)) <= bests
    return plain and all(map(names_one, syntax.conjuncts(proposition.statement)))


def failures_at_other_sizes(truth: Truth) -> list[Condition]:
    """Where the statement fails for a size that is as good as the reported one.

    That may be a whole part of the domain, or only an edge on which the best size jumps.
    """
    bests = best_sizes_in(truth.proposition)
    used = [p.region for p in truth.parts if not _unused(bests, p.case)]
    if not bests or not used:
        return []
    others, failures = Truth(for_any_best_size(truth.proposition), truth.game), []
    # On an edge that is set aside, it may fail in some equilibrium even at the reported size.
    aside = any_of(where for _, where in truth.failures("always"))
    mixed = any_of(where for _, where in others.failures("always")) & ~aside
    outside = _tied_outside(truth)
    if others.space.find((others.false | mixed) & outside.interior()):
        return [outside]
    for region in used:
        failing = (others.false | mixed) & region
        if others.space.find(failing & region.interior()):
            return [region]
        for face in faces(region):
            if others.space.find(failing & face):
                failures.append(region & face)
                failing &= ~face
    return failures


def _unused(bests: list[Quantity], case: Case) -> tuple[Quantity, ...]:
    return tuple(best for best in bests if case.values.get(best) == UNUSED)


def _tied_outside(truth: Truth) -> Condition:
    """Where the reported size fails the claim's conditions, which one as good may yet meet."""
    stated = truth.proposition
    limiting = tuple(test for test in stated.where if best_sizes_in(test))
    if not limiting:
        return FALSE
    rest = tuple(test for test in stated.where if test not in limiting)
    free = Truth(replace(stated, statement=syntax.And(limiting), iff=None, where=rest), truth.game)
    tied = (case for case in free.cases if Caveat.TIED in case.caveats)
    return any_of(c.given for c in tied if UNUSED not in c.values.values()) & ~truth.domain


def may_fail_at_a_played_size(truth: Truth) -> bool:
    """Whether a size that is reported as unused may be played at no loss, and break the claim."""
    if not speaks_of_play(*truth.proposition.said, *truth.proposition.where):
        return False
    bests = best_sizes_in(truth.proposition)
    regions: dict[tuple[Quantity, ...], list[Condition]] = {}
    for case in truth.cases:  # the played size may meet a condition that the unused one fails
        if unused := _unused(bests, case):
            regions.setdefault(unused, []).append(case.given.interior())
    for unused, within in regions.items():
        others = Truth(for_any_best_size(truth.proposition, unused), truth.game)
        failing = any_of(where & ~part.unreached for part, where in others.failures("always"))
        if others.space.find(failing & any_of(within)):
            return True
    return False


def holds_at_other_sizes(truth: Truth) -> bool:
    """Whether another best size may make the statement true where the reported one fails."""
    meeting = any_of(where_sizes_may_meet(truth)) & truth.false
    if truth.space.find(meeting) and truth.counts(meeting):
        return True
    bests = best_sizes_in(truth.proposition)
    about_play = speaks_of_play(*truth.proposition.said, *truth.proposition.where)
    failing: dict[tuple[Quantity, ...], list[Condition]] = {}
    for part, where in truth.failures("sometimes") if bests else ():
        unused = _unused(bests, part.case)
        playable = about_play and not any(b.game.uniform for b in unused)
        if not unused or playable or Caveat.TIED in part.case.caveats:
            failing.setdefault(unused, []).append((where & truth.false).interior())
    for unused, regions in failing.items():
        others = Truth(for_any_best_size(truth.proposition, unused), truth.game)
        if others.space.find(others.true & any_of(regions)):
            return True
    return False


def where_sizes_may_meet(truth: Truth) -> list[Condition]:
    """Where the statement asks about an unused size, which is as good if it equals another."""
    quantities = quantities_in(truth.proposition)
    return [p.region for p in truth.parts if any(_has_stand_in(q, p.case) for q in quantities)]


def _has_stand_in(quantity: Quantity, case: Case) -> bool:
    absent = {function for function, value in case.values.items() if value == UNUSED}
    unused = {size for size, value in quantity.at if syntax.unnamed(value) in absent}
    if not unused or quantity.line is None or quantity.game.any_size:
        return False
    decision = quantity.game.tree.decisions.get(quantity.line)
    actions = decision.actions if decision else ()
    is_unused = {a.name: bool(a.size.symbols & unused) for a in actions if a.size}
    return is_unused.get(quantity.action or "", False) and not all(is_unused.values())


def for_any_best_size(proposition: Proposition, unused: Collection[Quantity] = ()) -> Proposition:
    """Each best size becomes a variable, on the condition that the EV with it is the best EV.

    Where no bet is best, any size has the best EV. So a size in `unused` must also be played.
    """
    bests = best_sizes_in(proposition)
    variables: dict[Node, syntax.Term] = {
        best: syntax.Variable(Symbol(f"{best.size}'{k}")) for k, best in enumerate(bests)
    }
    conditions: dict[Test, None] = {}
    for best in bests:
        together = [other for other in bests if (other.game, other.at) == (best.game, best.at)]
        # The opponent's sizes are still chosen, or the errors of the two players could cancel.
        sizes = {other.size: variables[other] for other in together if other.seat is best.seat}
        value = replace(best, kind="best_ev", size=None)
        # A later size must fit the chips that are left, or it would only repeat the all-in.
        bounds = [from_sympy(x) for x in best.game.tree.later_bounds if x.has(best.size)]
        linked = syntax.And(tuple(bounds)).variables.intersection(best.game.choose)
        for other in sorted(linked - {*sizes, *dict(best.at)}, key=str):
            sizes[other] = syntax.Variable(Symbol(f"{other}'{bests.index(best)}'"))
        tried = value.placed(sizes)
        conditions[syntax.Relation(tried, "=", value)] = None
        conditions |= dict.fromkeys(syntax.substitute(bound, dict(tried.at)) for bound in bounds)
        played = tried.placed({other.size: variables[other] for other in together if other.size})
        if best in unused and set(best.game.choose) <= dict(played.at).keys():
            conditions[_is_played(best, played.at)] = None

    def put(node: Node) -> Node:
        if isinstance(node, syntax.Calculus):
            return node.placed({symbol: put(term) for symbol, term in node.at})  # type: ignore[misc]
        return variables.get(node) or node.map(put)

    return put(replace(proposition, where=(*conditions, *proposition.where)))  # type: ignore[return-value]


def _is_played(best: Quantity, at: syntax.Values) -> Test:
    """That some hand takes an action of that size, under whichever name the amount has."""
    if best.game.uniform:
        return syntax.And()
    ways: list[Test] = []
    for line, decision in best.game.tree.decisions.items():
        wagers = [action for action in decision.actions if action.size]
        amounts = {a: syntax.substitute(from_sympy(a.amount), dict(at)) for a in wagers}
        for own, taken in product(wagers, repeat=2):
            if own.size and best.size in own.size.symbols:
                mass = Quantity("mass", best.game, decision.seat, None, line, taken.name, at=at)
                same = syntax.Relation(amounts[own], "=", amounts[taken])
                played = syntax.Relation(mass, ">", syntax.Number(S.Zero))
                ways.append(played if own is taken else syntax.And((same, played)))
    return syntax.Or(tuple(ways))

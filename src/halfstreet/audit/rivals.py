"""A claim about `best(b)`, restated about all other choices of sizes that are as good."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from sympy import S, Symbol

from halfstreet.algebra.conditions import Condition
from halfstreet.audit.cases import UNUSED, Case, Unused, functions_in
from halfstreet.audit.truth import Truth
from halfstreet.notation import syntax
from halfstreet.notation.conversion import from_sympy
from halfstreet.notation.syntax import Node, Term, Test
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import Quantity

Choice = Mapping[Quantity, Term]  # for each best size, a new variable or Unused


@dataclass(frozen=True)
class Rival:
    """The claim for one choice of which sizes are used, and where to set it against the report."""

    truth: Truth
    regions: list[Condition]
    adds: bool  # whether it plays a size that is reported as unused in those regions


def best_sizes_in(node: Node) -> list[Quantity]:
    """Those outside any derivative or limit."""
    found = (f for f in functions_in(node) if isinstance(f, Quantity) and f.kind == "best")
    return list(dict.fromkeys(found))


def rivals(
    truth: Truth, cases: Iterable[tuple[Case, Condition]], cautious: bool
) -> Iterator[Rival]:
    """Each best size is either left unused, or takes any value that gives the best EV.

    Where no bet is best, any size has the best EV. So a size that is added must also be played.
    If that cannot be told, the size counts only for a `cautious` caller.
    """
    stated, bests = truth.proposition, best_sizes_in(truth.proposition)
    regions: dict[frozenset[Quantity], list[Condition]] = {}
    for case, region in cases:
        unused = frozenset(best for best in bests if case.values.get(best) == UNUSED)
        regions.setdefault(unused, []).append(region)
    options = [(syntax.Variable(Symbol(f"{b.size}'{k}")), Unused()) for k, b in enumerate(bests)]
    for (unused, within), terms in product(regions.items(), product(*options)):
        choice: Choice = dict(zip(bests, terms, strict=True))
        used = [best for best in bests if choice[best] != Unused()]
        if not used and len(unused) == len(bests):  # that is the choice that is reported
            continue
        played = [_is_played(best, choice) for best in used if best in unused]
        if cautious or None not in played:
            restated = _restated(stated, choice, list(filter(None, played)))
            yield Rival(Truth(restated, truth.game, truth.reported), within, bool(played))


def _restated(stated: Proposition, choice: Choice, played: Collection[Test]) -> Proposition:
    def put(node: Node) -> Node:
        if isinstance(node, syntax.Calculus):
            return node.placed({symbol: put(term) for symbol, term in node.at})  # type: ignore[misc]
        return choice.get(node) or node.map(put)  # type: ignore[call-overload]

    as_good = dict.fromkeys(test for best in choice for test in _is_as_good(best, choice))
    return put(replace(stated, where=(*as_good, *played, *stated.where)))  # type: ignore[return-value]


def _is_as_good(best: Quantity, choice: Choice) -> Iterator[Test]:
    """That the chooser's sizes give the best EV."""
    # The opponent's sizes are still chosen, or the errors of the two players could cancel.
    sizes = {s: x for s, x in _together(best, choice).items() if best.game.chooser(s) is best.seat}
    # A later size must fit the chips that are left, or it would only repeat the all-in.
    unused = [size for size, term in _together(best, choice).items() if term == Unused()]
    later = (x for x in best.game.tree.later_bounds if x.has(best.size) and not x.has(*unused))
    bounds = list(map(from_sympy, later))
    linked = syntax.And(tuple(bounds)).variables.intersection(best.game.choose)
    for other in sorted(linked - {*sizes, *dict(best.at)}, key=str):
        sizes[other] = syntax.Variable(Symbol(f"{other}'{list(choice).index(best)}'"))
    value = replace(best, kind="best_ev", size=None)
    tried = value.placed(sizes)
    yield syntax.Relation(tried, "=", value)
    yield from (syntax.substitute(bound, dict(tried.at)) for bound in bounds)


def _together(best: Quantity, choice: Choice) -> dict[Symbol, Term]:
    """The sizes of the same game at the same values."""
    alike = (other for other in choice if (other.game, other.at) == (best.game, best.at))
    return {other.size: choice[other] for other in alike if other.size}


def _is_played(best: Quantity, choice: Choice) -> Test | None:
    """That some hand takes an action of that size, under whichever name the amount has.

    None in a [0,1] game, whose equilibria are not all known, or if another size is left open.
    """
    at = best.placed(_together(best, choice)).at
    if best.game.uniform or not set(best.game.choose) <= dict(at).keys():
        return None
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

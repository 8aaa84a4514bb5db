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


def rivals(truth: Truth, cases: Iterable[tuple[Case, Condition]]) -> Iterator[Rival]:
    """Each best size is either left unused, or takes any value that gives the best EV.

    Where no bet is best, any size has the best EV. So a size that is added must also be played.
    """
    stated, bests = truth.proposition, best_sizes_in(truth.proposition)
    regions: dict[frozenset[Quantity], list[Condition]] = {}
    for case, region in cases:
        unused = frozenset(best for best in bests if case.values.get(best) == UNUSED)
        regions.setdefault(unused, []).append(region)
    for (unused, within), choice in product(regions.items(), _choices({}, bests)):
        used = [best for best in bests if choice[best] != Unused()]
        if not used and len(unused) == len(bests):  # that is the choice that is reported
            continue
        added = [best for best in used if best in unused]
        # Whether a size is played rests on the game's other sizes too.
        for whole in _choices(choice, (other for best in added for other in _fellows(best))):
            restated = _restated(stated, whole, [_is_played(best, whole) for best in added])
            yield Rival(Truth(restated, truth.game, truth.reported), within, bool(added))


def _choices(start: Choice, bests: Iterable[Quantity]) -> list[Choice]:
    """Each way to extend a choice to these sizes."""
    new = [best for best in dict.fromkeys(bests) if best not in start]
    names = (Symbol(f"{best.size}'{k}") for k, best in enumerate(new, len(start)))
    options = product(*((syntax.Variable(name), Unused()) for name in names))
    return [{**start, **dict(zip(new, terms, strict=True))} for terms in options]


def _fellows(best: Quantity) -> Iterator[Quantity]:
    """The sizes that are chosen together with this one."""
    sizes = (size for size in best.game.choose if size not in dict(best.at))
    return (replace(best, size=size, seat=best.game.chooser(size)) for size in sizes)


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


def _is_played(best: Quantity, choice: Choice) -> Test:
    """That some hand takes an action of that size, under whichever name the amount has."""
    if best.game.uniform:  # not all its equilibria are known, so any size may be played
        return syntax.And()
    at = best.placed(_together(best, choice)).at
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

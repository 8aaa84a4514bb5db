"""The quantities of a game that a claim may speak of, such as `ev(ip)` and `best(b)`."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Literal

from sympy import Symbol

from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import condition
from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import from_sympy, to_sympy
from halfstreet.notation.formula import Argument, Function
from halfstreet.notation.words import listed, quoted
from halfstreet.propositions.any_size import amount_symbol, read_place
from halfstreet.rules.document import one_of
from halfstreet.rules.game import Game
from halfstreet.rules.lookup import find_action, find_decision, find_hand, find_symbol
from halfstreet.rules.parts import Seat

Kind = Literal[
    "ev",
    "freq",
    "share",
    "mass",
    "action_ev",
    "best",
    "best_ev",
    "interior",
    "incentive",
    "threshold",
    "size",
]

_PLAY = ("hand", "line", "action")
_SIGNATURES: dict[Kind, list[tuple[str, ...]]] = {
    "ev": [("seat",), ("seat", "hand")],
    "freq": [_PLAY],
    "share": [_PLAY],
    "mass": [_PLAY],
    "action_ev": [_PLAY],
    "best": [("size",)],
    "best_ev": [("seat",)],
    "interior": [("size",)],
    "incentive": [("index",)],
    "threshold": [("seat", "line", "index")],
    "size": [("hand", "line")],
}
OPTIMISED = ("best", "best_ev", "interior")


@dataclass(frozen=True, eq=False)
class Quantity(syntax.Answer):
    """What the solver can work out. Lines, actions and hands are spelled as in the game."""

    kind: Kind
    game: Game
    seat: Seat | None = None  # whose EV, decision, chosen size or lock it is
    hand: str | None = None  # None for the whole range
    line: str | None = None
    action: str | None = None
    size: Symbol | None = None  # a chosen one; with the size "any", an amount or a [0,1] hand
    index: int | None = None  # of a lock or a threshold, from 1
    game_name: str = ""  # empty if it is the claim's own game
    varied: Symbol | None = field(default=None, compare=False)  # the b of a printed max over b

    @property
    def inputs(self) -> frozenset[Symbol]:
        """A chosen size is an input of a best size or EV only if `at` holds it at a value."""
        symbols = self.game.parameters if self.kind in OPTIMISED else self.game.symbols.values()
        own = [self.size] if self.size and self.game.any_size else []
        return frozenset((*symbols, *own, *dict(self.at)))

    @property
    def strategic(self) -> bool:
        """Whether its value may differ from one equilibrium to another."""
        return self.kind not in OPTIMISED and (self.kind, self.hand) != ("ev", None)

    def spelled(self, write: Callable[[syntax.Term], str]) -> str:
        hand = self.hand or (str(self.size) if self.kind == "size" else "all")
        words = {
            "hand": hand if hand.isalnum() and self.hand != "all" else repr(hand),
            "line": repr(self.line),
            "action": repr(self.action),
        }
        fields = _SIGNATURES[self.kind][-1 if self.hand else 0]
        parts = [words.get(name) or str(getattr(self, name)) for name in fields]
        parts += [f"{symbol}={write(value)}" for symbol, value in self.at]
        parts += [f"game={self.game_name!r}"] if self.game_name else []
        return f"{self.kind}({', '.join(parts)})"

    def optimised(
        self, symbols: Collection[Symbol], bounds: syntax.Test, greatest: bool, place: bool
    ) -> syntax.Term | None:
        """A best size or its EV, if this is its chooser's EV and the bounds leave out no size."""
        game, sizes = self.game, [size for size in self.game.choose if size in symbols]
        if (self.kind, self.hand) != ("ev", None) or len(sizes) != 1:
            return None
        size, chooser = sizes[0], game.chooser(sizes[0])
        moved = any(size == symbol or size in value.variables for symbol, value in self.at)
        if moved or greatest != (self.seat is chooser) or bounds.has(syntax.Function):
            return None
        if any(size not in bound.variables for bound in syntax.conjuncts(bounds)):
            return None  # another symbol has bounds of its own, so it varies too
        # A value that only a solver can give may be anything.
        at = {
            s: syntax.Variable(Symbol(f"{s}'")) if x.has(syntax.Function) else x for s, x in self.at
        }
        legal = to_sympy(syntax.substitute(from_sympy(game.domain), at)).guarded
        if not impossible(condition(legal) & ~condition(to_sympy(bounds).guarded)):
            return None
        held = {other: syntax.Variable(other) for other in game.choose if other != size}
        best = replace(self, kind="best", seat=chooser, size=size)
        best = best if place else replace(self, kind="best_ev")
        return replace(best, varied=size).placed(held | dict(self.at))


@dataclass(frozen=True, eq=False)
class Unknown(syntax.Answer):
    """The meaning of a name that the claims file leaves open. It may depend on every symbol."""

    name: str
    symbols: frozenset[Symbol]

    @property
    def inputs(self) -> frozenset[Symbol]:
        return self.symbols

    def spelled(self, write: Callable[[syntax.Term], str]) -> str:
        return f"unknown({', '.join([self.name, *(f'{s}={write(x)}' for s, x in self.at)])})"

    def optimised(
        self, symbols: Collection[Symbol], bounds: syntax.Test, greatest: bool, place: bool
    ) -> syntax.Term | None:
        return replace(self, name=f"{'arg ' if place else ''}max {self.name}")


def quantities_in(*nodes: syntax.Node) -> list[Quantity]:
    """Each one once, and after those that its `at` holds."""
    found = (part for node in nodes for part in node.walk() if isinstance(part, Quantity))
    return list(dict.fromkeys(found))


def speaks_of_play(*nodes: syntax.Node) -> bool:
    """Whether they have a quantity that may differ between equilibria."""
    return any(quantity.strategic for quantity in quantities_in(*nodes))


def best_of(term: syntax.Term) -> Symbol | None:
    """The size of which the term is just the best value."""
    best = syntax.unnamed(term)
    return best.size if isinstance(best, Quantity) and best.kind == "best" else None


def holding(node: syntax.AnyNode, symbols: Collection[Symbol]) -> syntax.AnyNode:
    """With these sizes held in each best size or EV that still has another size to choose."""
    return syntax.rewrite(node, lambda part: _held(part, symbols))


def as_function_of(formula: syntax.Term, symbols: Collection[Symbol], names: bool) -> syntax.Term:
    """As `holding`, but a best EV stays the best of all if the formula has such a size anyway.

    Then it is what the rest is measured against. A size that the formula holds somewhere is held
    nowhere else. With `names`, other entries change too.
    """
    written = {s for q in quantities_in(formula) if q.kind in OPTIMISED for s, _ in q.at}
    symbols = [symbol for symbol in symbols if symbol not in written]
    absent = [symbol for symbol in symbols if symbol not in formula.variables]

    def held(part: syntax.Node) -> syntax.Node:
        if isinstance(part, syntax.Named) and not names:
            return part
        is_ev = isinstance(part, Quantity) and part.kind == "best_ev"
        return _held(part.map(held), absent if is_ev else symbols)

    return held(formula)  # type: ignore[return-value]


def _held(part: syntax.Node, symbols: Collection[Symbol]) -> syntax.Node:
    if not isinstance(part, Quantity) or part.kind not in OPTIMISED:
        return part
    chosen = [size for size in part.game.choose if size not in part.inputs]
    sizes = {s: syntax.Variable(s) for s in chosen if s in symbols and s != part.size}
    return part.placed(sizes) if 0 < len(sizes) < len(chosen) else part


def quantity_functions(
    game: Game | None, find_game: Callable[[str], Game], symbols: Collection[str] = ()
) -> dict[str, Function]:
    """The functions of plain syntax that name a quantity, for a claim with these symbols."""
    return {kind: partial(_read, game, find_game, symbols, kind) for kind in _SIGNATURES}


def _read(
    own: Game | None,
    find_game: Callable[[str], Game],
    symbols: Collection[str],
    kind: Kind,
    given: list[Argument],
    keywords: dict[str, Argument],
) -> Quantity:
    named = keywords.pop("game", None)
    if (game := find_game(named.text) if named else own) is None:
        raise InputError(f"{kind}(...) needs a game. Add `game` to the file or to the claim.")
    fields = next((f for f in _SIGNATURES[kind] if len(f) == len(given)), None)
    if fields is None:
        forms = " or ".join(f"{kind}({', '.join(form)})" for form in _SIGNATURES[kind])
        raise InputError(f"write {forms}, with a line or an action in quotes.")
    words = {name: argument.text for name, argument in zip(fields, given, strict=True)}
    quantity = _resolve(kind, game, words)
    _check_capitals(quantity, words, symbols)
    extra = {str(quantity.size): quantity.size}
    at = {extra.get(k) or find_symbol(game, k): argument.read() for k, argument in keywords.items()}
    # In best_ev(ip, b=b) the size is held rather than chosen. Elsewhere b=b says nothing.
    at = {s: x for s, x in at.items() if x != syntax.Variable(s) or s not in quantity.inputs}
    return replace(quantity, game_name=named.text if named and game != own else "").placed(at)


def _check_capitals(quantity: Quantity, words: Mapping[str, str], symbols: Collection[str]) -> None:
    """Capitals do not matter in a line, but bet(b) is not bet(B) if b is a symbol too."""
    typed = re.findall(r"\w+", f"{words.get('line', '')} {words.get('action', '')}")
    found = re.findall(r"\w+", f"{quantity.line} {quantity.action}")
    for name, size in product(typed, found):
        if name in symbols and name not in found and name.casefold() == size.casefold():
            raise InputError(f"the game's size is {size}, not {name}. Add {size}={name} to set it.")


def _resolve(kind: Kind, game: Game, words: Mapping[str, str]) -> Quantity:
    """The quantity that some typed words name, checked against the game."""
    seat = Seat(one_of(words["seat"], list(Seat))) if "seat" in words else None
    hand = line = action = size = index = None
    if kind == "threshold" and not game.uniform:
        raise InputError('only a game with "uniform" ranges has thresholds.')
    if kind == "size" and not game.any_size:
        raise InputError(
            'size(...) is for a game with the size "any". Use best(b) for a chosen size.'
        )
    if "line" in words and game.any_size:
        place = read_place(game, words["line"], words.get("action"))
        if seat not in (None, place.seat):
            raise InputError(f"it is {place.seat.name} who acts after {quoted(place.line)}.")
        seat, line, action, size = place
        if kind == "size":
            words, size = _sized_hand(game, words, size)
    elif "line" in words:
        decision = find_decision(game, words["line"])
        if seat not in (None, decision.seat):
            raise InputError(f"it is {decision.seat.name} who acts after {quoted(decision.line)}.")
        seat, line = decision.seat, decision.line
        action = find_action(decision, words["action"]).name if "action" in words else None
    if seat and "hand" in words:
        names = (known.name for known in game.player(seat).hands)
        whole = words["hand"].lower() == "all" and words["hand"] not in names
        hand = None if whole else find_hand(game, seat, words["hand"]).name
    if "size" in words:
        if (size := find_symbol(game, words["size"])) not in game.choose:
            raise InputError(
                f"{size} is not in `choose`, which has {listed(map(str, game.choose))}."
            )
        seat = game.chooser(size)
    if "index" in words:
        if words["index"] not in map(str, range(1, 100)):
            raise InputError(f"{quoted(words['index'])} must be a whole number, from 1.")
        index = int(words["index"])
    if kind == "incentive" and index:
        if index > len(game.locks):
            raise InputError(f"there is no lock {index}: the game has {len(game.locks)}.")
        seat = game.tree.decisions[game.locks[index - 1].line].seat
    return Quantity(kind, game, seat, hand, line, action, size, index)


def _sized_hand(
    game: Game, words: Mapping[str, str], size: Symbol | None
) -> tuple[Mapping[str, str], Symbol | None]:
    """In a [0,1] game, the hand whose size is asked for is a symbol."""
    if words["hand"].lower() == "all" or (game.uniform and words["line"].strip() != "check"):
        raise InputError("write size(hand, line) for one hand, at a decision where it may bet.")
    return ({}, amount_symbol(words["hand"])) if game.uniform else (words, size)

"""The quantities of a game that a claim may speak of, such as `ev(ip)` and `best(b)`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import sympy
from sympy import Expr, Symbol

from halfstreet.errors import InputError
from halfstreet.notation.arithmetic import MAX_LENGTH, Arithmetic, Reading, bounded
from halfstreet.notation.formula import Argument, Function
from halfstreet.notation.words import listed, quoted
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
}
OPTIMISED = ("best", "best_ev", "interior")


@dataclass(frozen=True)
class Quantity:
    """What the solver can work out. Lines, actions and hands are spelled as in the game."""

    kind: Kind
    game: Game
    seat: Seat | None = None  # whose EV, decision, chosen size or lock it is
    hand: str | None = None  # None for the whole range
    line: str | None = None
    action: str | None = None
    size: Symbol | None = None
    at: tuple[tuple[Symbol, Expr], ...] = ()  # values for the game's symbols, put in all at once
    index: int | None = None  # of a lock or a threshold, from 1

    @property
    def variables(self) -> set[Symbol]:
        """The symbols of its game that it may depend on and that `at` leaves free."""
        symbols = self.game.parameters if self.kind in OPTIMISED else self.game.symbols.values()
        return set(symbols) - dict(self.at).keys()


class Quantities:
    """The quantities met in one claim, each under a symbol that is named by its spelling."""

    def __init__(self, game: Game | None, find_game: Callable[[str], Game]) -> None:
        self._find_game = find_game
        self._game = game
        self._game_names: dict[Game, str] = {}
        self._known: dict[Symbol, Quantity] = {}

    def functions(self) -> dict[str, Function]:
        return {kind: partial(self._read, kind) for kind in _SIGNATURES}

    def within(self, formulas: Iterable[Any]) -> dict[Symbol, Quantity]:
        """The quantities in these formulas, each after those that its `at` holds."""
        found: dict[Symbol, Quantity] = {}
        for symbol in sorted({s for f in formulas for s in f.atoms(Symbol)}, key=str):
            if quantity := self._known.get(symbol):
                found |= self.within(value for _, value in quantity.at) | {symbol: quantity}
        return found

    def depends(self, formula: Any, symbol: Symbol) -> bool:
        return formula.has(symbol) or any(
            symbol in quantity.variables or any(value.has(symbol) for _, value in quantity.at)
            for quantity in self.within([formula]).values()
        )

    def substitute(self, formula: Any, values: Mapping[Symbol, Expr]) -> Any:
        """The formula with values for symbols, in the quantities that depend on them too."""
        for part in formula.atoms(sympy.Derivative, sympy.Limit):
            variable = part.args[1] if isinstance(part, sympy.Limit) else part.variables[0]
            if variable in values or any(self.depends(v, variable) for v in values.values()):
                raise InputError(
                    f"a derivative or limit in {variable} cannot be taken at another value. "
                    f'Give the value in `where`, as in "{variable} = 1".'
                )
        moved = dict(values)
        for symbol, quantity in self.within([formula]).items():
            at = {name: bounded(value.xreplace(moved)) for name, value in quantity.at}
            at |= {name: values[name] for name in quantity.variables & values.keys()}
            moved[symbol] = self._symbol(quantity, at)
        return formula.xreplace(moved)

    def _read(self, kind: Kind, given: list[Argument], keywords: dict[str, Argument]) -> Reading:
        game = self._game_of(kind, keywords.pop("game", None))
        fields = next((f for f in _SIGNATURES[kind] if len(f) == len(given)), None)
        if fields is None:
            forms = " or ".join(f"{kind}({', '.join(form)})" for form in _SIGNATURES[kind])
            raise InputError(f"write {forms}, with a line or an action in quotes.")
        words = {name: argument.text for name, argument in zip(fields, given, strict=True)}
        arithmetic = Arithmetic()
        at = {find_symbol(game, name): arithmetic.take(a.read()) for name, a in keywords.items()}
        return Reading(self._symbol(_resolve(kind, game, words), at), arithmetic.defined)

    def _game_of(self, kind: Kind, named: Argument | None) -> Game:
        if named is not None:
            game = self._find_game(named.text)
            self._game_names.setdefault(game, named.text)
            return game
        if self._game is None:
            raise InputError(f"{kind}(...) needs a game. Add `game` to the file or to the claim.")
        return self._game

    def _symbol(self, quantity: Quantity, at: Mapping[Symbol, Expr]) -> Symbol:
        # In best_ev(ip, b=b), the size is held rather than chosen.
        held = quantity.game.choose if quantity.kind in OPTIMISED else ()
        pairs = sorted(((s, value) for s, value in at.items() if s != value or s in held), key=str)
        words = _words(quantity) + [f"{name}={value}" for name, value in pairs]
        if quantity.game != self._game:
            words.append(f"game={self._game_names[quantity.game]!r}")
        symbol = Symbol(f"{quantity.kind}({', '.join(words)})")
        if len(symbol.name) > MAX_LENGTH:
            raise InputError("quantities are nested too deeply here.")
        self._known[symbol] = replace(quantity, at=tuple(pairs))
        return symbol


def _words(quantity: Quantity) -> list[str]:
    hand = quantity.hand
    words = {
        "hand": "all" if hand is None else hand if hand.isalnum() and hand != "all" else repr(hand),
        "line": repr(quantity.line),
        "action": repr(quantity.action),
    }
    fields = _SIGNATURES[quantity.kind][-1 if hand else 0]
    return [words.get(name) or str(getattr(quantity, name)) for name in fields]


def _resolve(kind: Kind, game: Game, words: Mapping[str, str]) -> Quantity:
    """The quantity that some typed words name, checked against the game."""
    seat = Seat(one_of(words["seat"], list(Seat))) if "seat" in words else None
    hand = line = action = size = index = None
    if kind == "threshold" and not game.uniform:
        raise InputError('only a game with "uniform" ranges has thresholds.')
    if "line" in words:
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
    return Quantity(kind, game, seat, hand, line, action, size, index=index)

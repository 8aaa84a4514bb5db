"""Read and check a game's keys, whether they come from a file or from Python."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import sympy
from sympy import Expr

from halfstreet.errors import InputError
from halfstreet.notation.words import listed, quoted
from halfstreet.rules.any_sizes import NO_CAP, conflicts, has_any, limits
from halfstreet.rules.assumptions import Assumptions
from halfstreet.rules.cards import CARD_KEYS, CardReader, check_deal
from halfstreet.rules.document import Document, as_list, as_text, one_of
from halfstreet.rules.from_python import plain_rules
from halfstreet.rules.lookup import find_action, find_decision, find_hands
from halfstreet.rules.parts import Lock, Player, Seat, Size
from halfstreet.rules.plot import read_plot
from halfstreet.rules.sizes import read_size

if TYPE_CHECKING:
    from halfstreet.rules.game import Game

MAX_STREETS = 10
MAX_RAISES = 10
MAX_SIZES = 200

NEVER = ("fold", "limp", "check-raise", "check")

_TREE_KEYS = (
    "pot",
    "stack",
    "assume",
    "choose",
    "streets",
    "max_raises",
    "oop",
    "ip",
    "blinds",
    "min_raise",
    "runout",
)
_TEXT_KEYS = ("title", "description", "credit", "lesson")
KEYS = (*_TEXT_KEYS, *dict.fromkeys(_TREE_KEYS + CARD_KEYS), "lock", "plot")


class RuleReader:
    """Reads each key by itself, so that one fault does not hide the next."""

    def __init__(self, rules: Mapping[str, Any], document: Document) -> None:
        self.document = document
        self.keys = document.table(plain_rules(rules, document), KEYS)
        self.cautions: list[str] = []
        self.assumed = Assumptions(self.keys, document)
        self.streets = self._count("streets", 1, MAX_STREETS)
        self.blinds = self._blinds()
        self.pot = self._amount("pot", may_be_zero="blinds" in self.keys)
        unlimited = str(self.keys.get("stack", "inf")).lower() in ("inf", "infinity", "oo", "∞")
        self.stack = None if unlimited else self._amount("stack")

    def fields(self) -> dict[str, Any]:
        """The game's fields, but for the locks, which need its tree."""
        texts = dict.fromkeys(_TEXT_KEYS, "") | {"title": "Untitled game"}
        for key in texts:
            with self.document.at(key):
                texts[key] = as_text(self.keys.get(key, texts[key]))
        tables = {seat: self._table(seat) for seat in Seat}
        ranges = {seat: table["range"] for seat, table in tables.items() if "range" in table}
        cards = CardReader(self.keys, ranges, self.assumed, self.document)
        players = {seat: self._player(seat, tables[seat], cards) for seat in Seat}
        self._check_players(players)
        self.cautions[:0] = cards.cautions
        return (
            texts
            | cards.fields(self.streets)
            | {
                "pot": self.pot,
                "stack": self.stack,
                "assume": self.assumed.conditions,
                "choose": self.assumed.chosen,
                "streets": self.streets,
                "max_raises": self._max_raises(players),
                "oop": players[Seat.OOP],
                "ip": players[Seat.IP],
                "min_raise": self._flag("min_raise"),
                "locks": (),
                "plot": read_plot(self.keys.get("plot", {}), self.assumed, self.document),
                "rules": self.keys,
                "cautions": (),
            }
        )

    def finish(self, game: Game) -> dict[str, Any]:
        """The fields that need the tree. Raises InputError with every problem found."""
        grown = False
        check_deal(game, self.assumed, self.document)
        with self.document.at():
            if self.document.sound(*_TREE_KEYS) and not game.any_size:
                self._check_tree(game)
                grown = True
        tables = enumerate(as_list(self.keys.get("lock", [])))
        locks = [self._lock(game if grown else None, index, table) for index, table in tables]
        self.document.finish()
        unused = (name for name, symbol in game.symbols.items() if symbol not in self.assumed.used)
        self.cautions += [f"{name} is declared, but no rule uses it." for name in unused]
        cautions = tuple(dict.fromkeys(self.cautions))
        return {"locks": tuple(locks), "assume": self.assumed.conditions, "cautions": cautions}

    def _amount(self, key: str, may_be_zero: bool = False) -> Expr:
        with self.document.at(key):
            amount = self.assumed.formula(self.keys.get(key, 1))
            if may_be_zero:
                self.assumed.require(amount >= 0, f"the {key} must be 0 or more")
            else:
                self.assumed.require(amount > 0, f"the {key} must be positive")
            return amount
        return sympy.S.One

    def _blinds(self) -> dict[Seat, Expr]:
        blinds = dict.fromkeys(Seat, sympy.S.Zero)
        for seat, value in self.document.table(
            self.keys.get("blinds", {}), list(map(str, Seat)), "blinds"
        ).items():
            with self.document.at("blinds", seat):
                blinds[Seat(seat)] = blind = self.assumed.formula(value)
                self.assumed.require(blind >= 0, "a blind must be 0 or more")
        if "blinds" in self.keys and self.document.sound("blinds"):
            with self.document.at("blinds"):
                self.assumed.require(sum(blinds.values()) > 0, "some blind must be positive")
        return blinds

    def _flag(self, key: str) -> bool:
        word = str(self.keys.get(key, False)).strip().lower()
        if word not in ("true", "false"):
            self.document.refuse("true or false is needed here.", key)
        return word == "true"

    def _count(self, key: str, least: int, most: int) -> int:
        with self.document.at(key):
            text = as_text(self.keys.get(key, 1)).removesuffix(".0")
            if text not in map(str, range(least, most + 1)):
                raise InputError(f"a whole number from {least} to {most} is needed here.")
            return int(text)
        return 1

    def _max_raises(self, players: Mapping[Seat, Player]) -> int:
        if "max_raises" not in self.keys and any(has_any(p.raises) for p in players.values()):
            return NO_CAP
        return self._count("max_raises", 0, MAX_RAISES)

    # The players

    def _table(self, seat: Seat) -> dict[str, Any]:
        table = self.keys.get(seat, {})
        if isinstance(table, dict) and "range" not in table:
            message = f'{seat.name} has no range. Add one under [{seat}], such as range = ["K"].'
            self.document.refuse(message, seat)
        return self.document.table(table, ("range", "bets", "raises", "never"), seat)

    def _player(self, seat: Seat, table: dict[str, Any], cards: CardReader) -> Player:
        bets, raises = (self._menus(seat, key, table.get(key, [])) for key in ("bets", "raises"))
        never = set()
        for word in as_list(table.get("never", [])):
            with self.document.at(seat, "never"):
                never.add(one_of(word, NEVER))
        if "limp" in never and "blinds" not in self.keys:
            self.cautions.append(f"{seat.name} never limps, but without `blinds` nobody can.")
        if "blinds" in self.keys and any(bets) and self.streets == 1:
            self.cautions.append(
                f"with blinds, {seat.name} can only raise. Move its `bets` to `raises`."
            )
        if self.stack is not None and self.document.sound("stack", "blinds"):
            with self.document.at("blinds", seat):
                self.assumed.require(
                    self.blinds[seat] <= self.stack, "the stack must cover the blind"
                )
        hands, intervals = cards.hands.get(seat, ()), cards.intervals.get(seat, ())
        rules = tuple(word for word in NEVER if word in never)
        return Player(hands, bets, raises, intervals, self.blinds[seat], rules)

    def _menus(self, seat: Seat, key: str, value: Any) -> tuple[tuple[Size, ...], ...]:
        items = as_list(value)
        lists = [item for item in items if isinstance(item, list)]
        if not lists:
            return (self._menu(seat, key, items),) * self.streets
        if len(lists) < len(items):
            self.document.refuse("give one list of sizes, or one list a street.", seat, key)
        elif len(lists) != self.streets and self.document.sound("streets"):
            message = f"there are {len(lists)} lists of sizes, but `streets` is {self.streets}."
            self.document.refuse(f"{message} Give one list a street.", seat, key)
        return tuple(self._menu(seat, key, menu) for menu in lists[:MAX_STREETS])

    def _menu(self, seat: Seat, key: str, items: list[Any]) -> tuple[Size, ...]:
        if len(items) > MAX_SIZES:
            self.document.refuse(f"a list may have {MAX_SIZES} sizes at most.", seat, key)
            return ()
        sizes = []
        for item in items:
            with self.document.at(seat, key):
                text = " ".join(as_text(item).split())
                size = read_size(text, self.assumed.symbols, self.assumed.size)
                self._check_size(size, key)
                sizes.append(size)
        return tuple(sizes)

    def _check_size(self, size: Size, key: str) -> None:
        name = quoted(size.text)
        if size.value is None:
            if self.stack is None:
                raise InputError(f"the size {name} needs a stack. Add `stack`, above the tables.")
            return
        if size.kind == "any":
            least, most = limits(size)
            within = (least >= 0) & (most > 0) & (least <= most) if most != sympy.oo else least >= 0
            self.assumed.require(within, f"the limits of {name} must be in order, from 0 up")
            return
        if size.kind == "multiple" and key == "bets":
            raise InputError(f'{name} is a multiple of a bet. For a bet, write chips or "250%".')
        if size.kind == "by" and key == "bets":
            raise InputError(f'{name} is an increase on a bet. For a bet, leave out "by".')
        least = int(size.kind == "multiple")
        above = size.value > least
        if not (self.assumed.allow(above) if above.free_symbols else above):
            comma = "" if size.value else " If this is a decimal comma, write 0.5 with a point."
            raise InputError(f"the size {name} must be above {least}.{comma}")
        if size.kind == "chips" and size.value.is_Integer and self.pot.is_number:
            affordable = self.stack is not None and (size.value <= self.stack) == sympy.true
            if size.value > 10 * self.pot and not affordable:
                self.cautions.append(
                    f"size {size.text} is in chips, and the pot is {self.pot}. "
                    f'Write "{size.text}%" if you mean a share of the pot.'
                )

    # The game as a whole

    def _check_players(self, players: Mapping[Seat, Player]) -> None:
        for size in self.assumed.chosen if self.document.sound(*Seat) else ():
            users = [seat for seat, player in players.items() if size in player.symbols]
            if not users:
                message = f"no bet or raise uses {size}. Add it to one, or move it to `assume`."
                self.document.refuse(message, "choose")
            elif len(users) > 1:
                message = f"both players use {size}. Give each a symbol, or move it to `assume`."
                self.document.refuse(message, "choose")
        for message, place in conflicts(self.keys, players, self.streets):
            self.document.refuse(message, *place)
        for seat, player in players.items():
            opened = "blinds" in self.keys or any(players[seat.other].bets) or any(player.bets)
            if any(player.raises) and not opened:
                self.cautions.append(f"{seat.name} has raises, but nobody bets.")

    def _check_tree(self, game: Game) -> None:
        bounds = game.tree.bounds
        if bounds and not self.assumed.allow(game.domain):
            needs = listed(map(str, bounds))
            message = f"the sizes are legal only if {needs}, which the assumptions rule out."
            self.document.refuse(f"{message} Change a size or an assumption.", "assume")
        wagers = (action for node in game.tree.decisions.values() for action in node.actions)
        offered = {s for action in wagers if action.size for s in action.size.symbols}
        for size in (size for size in self.assumed.chosen if size not in offered):
            message = f"{size} is never on offer: nobody can bet or raise it. Remove it."
            self.document.refuse(message, "choose")

    def _lock(self, game: Game | None, index: int, value: Any) -> Lock | None:
        required = ("line", "action", "frequency")
        table = self.document.table(value, (*required, "hand"), "lock", index)
        if missing := [f"`{key}`" for key in required if key not in table]:
            self.document.refuse(f"a lock needs {listed(missing)}.", "lock", index)
            return None
        frequency = hand = None
        with self.document.at("lock", index, "frequency"):
            frequency = self.assumed.formula(table["frequency"])
            within = sympy.And(frequency >= 0, frequency <= 1)
            self.assumed.require(within, 'a frequency must be from 0 to 1 (or "0%" to "100%")')
        if game is None:
            return None
        with self.document.at("lock", index, "line"):
            decision = find_decision(game, as_text(table["line"]))
            with self.document.at("lock", index, "hand"):
                if "hand" in table and self.document.sound("board", "ranking"):
                    hand = find_hands(game, decision.seat, as_text(table["hand"]))
            with self.document.at("lock", index, "action"):
                action = find_action(decision, as_text(table["action"]))
                return Lock(decision.line, action.name, frequency, hand)
        return None

"""Doubt a statement whose amounts may be given in pots or stacks, and not in chips."""

from dataclasses import dataclass

from sympy import Expr, Max, Symbol

from halfstreet.article.qualifiers import labels
from halfstreet.article.sentences import Sentence
from halfstreet.article.unit_words import (
    speaks_of_pot,
    unit_after,
    unit_among,
    unit_in,
    unit_in_label,
    words_around,
)
from halfstreet.notation.syntax import Node, Number, Statement, Test, Variable, conjuncts
from halfstreet.propositions.dimensions import Dimensions, Pair, compared
from halfstreet.propositions.proposition import split_values
from halfstreet.propositions.quantities import Quantity, quantities_in
from halfstreet.rules.game import Game


def other_unit(said: Statement, where: Test, sentence: Sentence | None, game: Game | None) -> str:
    """Amounts are in chips, so a pot or stack is a harmless unit only if it is 1."""
    printed = said.printed
    units = Units.of(printed, where, game)
    beside = [*map(unit_in, said.remarks), *map(unit_in_label, labels(said, sentence))]
    beside += [unit_after(sentence)] if sentence else []
    doubted = [unit for unit in beside if unit and not units.is_one(unit, printed)]
    if not any(beside):
        words = words_around(sentence, said.remarks, labels(said, sentence))
        doubted = [unit for pair in compared(printed) if (unit := units.implied(pair, words))]
        if sentence and any(map(units.has_percentage_of_pot, compared(printed))):
            return "pot"
    return next(iter(doubted), "")


@dataclass(frozen=True)
class Units(Dimensions):
    values: dict[Symbol, Expr]  # the numbers that the claim's conditions give to symbols

    @classmethod
    def of(cls, printed: Test, where: Test, game: Game | None) -> "Units":
        quantities = list(quantities_in(printed))
        games = (*filter(None, [game]), *(quantity.game for quantity in quantities))
        free = frozenset(q.size for q in quantities if q.size and f"({q.size})" in (q.line or ""))
        fixed, _ = split_values(conjuncts(where), game)
        values = {symbol: x.value for symbol, x in fixed.items() if isinstance(x, Number)}
        return cls(games, free, values)

    def implied(self, pair: Pair, words: str) -> str:
        """The unit other than chips in which one side of this pair may be given, if any."""
        if self._is_in_chips(pair):
            return ""
        if (unit := unit_among(words)) and not self.is_one(unit, *pair):
            return unit
        vague = speaks_of_pot(words) and self._has_result(pair)
        return "pot" if vague and not self.is_one("pot") else ""

    def has_percentage_of_pot(self, pair: Pair) -> bool:
        """Whether an amount is compared with a percentage, which may be one of the pot."""
        percentage = any(isinstance(n, Number) and n.is_percentage for n in _nodes(*pair))
        amount = self._has_result(pair) or any(self.power(side) == 1 for side in pair)
        return percentage and amount and not self.agree(pair) and not self.is_one("pot", *pair)

    def is_one(self, unit: str, *measured: Node) -> bool:
        """A size is measured by the pot or stack at its own decision, which earlier bets change."""
        if unit == "big blind":  # a game without blinds is taken to be given in them
            return all(Max(game.oop.blind, game.ip.blind) in (0, 1) for game in self.games)
        amounts = ({"pot": game.total, "stack": game.stack}.get(unit) for game in self.games)
        starts_as_one = all(amount and amount.subs(self.values) == 1 for amount in amounts)
        return starts_as_one and not any(map(self._is_later_size, _nodes(*measured)))

    def _is_in_chips(self, pair: Pair) -> bool:
        """A formula with the pot's symbol is so, unless one side is an amount and one is not."""
        pot = {Variable(symbol) for game in self.games for symbol in game.total.free_symbols}
        amounts = {n for n in _nodes(*pair) if isinstance(n, Variable | Quantity) and self.power(n)}
        clash = {*map(self.power, pair)} == {0, 1}
        return self.agree(pair) or amounts <= pot or bool(amounts & pot and not clash)

    def _has_result(self, pair: Pair) -> bool:
        """Whether it has an EV or a size that the solver works out."""
        return any(isinstance(node, Quantity) and self.power(node) for node in _nodes(*pair))

    def _is_later_size(self, node: Node) -> bool:
        players = [player for game in self.games for player in (game.oop, game.ip)]
        later = [size for p in players for menu in (*p.bets[1:], *p.raises) for size in menu]
        match node:
            case Variable(symbol) | Quantity(kind="best" | "interior", size=symbol):
                return any(symbol in size.symbols | self.free_sizes for size in later)
        return bool(later) and isinstance(node, Quantity) and node.kind == "size"


def _nodes(*terms: Node) -> list[Node]:
    return [node for term in terms for node in term.walk()]

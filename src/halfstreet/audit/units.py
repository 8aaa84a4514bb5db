"""Doubt a statement whose amounts may be given in pots or stacks, and not in chips."""

from collections.abc import Sequence
from dataclasses import replace

from halfstreet.article.qualifiers import speaks_of_pot, unit_in, words_after
from halfstreet.article.sentences import Sentence
from halfstreet.notation.syntax import Number, Statement, Variable
from halfstreet.propositions.quantities import quantities_in
from halfstreet.propositions.readings import Readings
from halfstreet.rules.game import Game

_SHARES = ("freq", "share", "mass", "threshold")  # the quantities that are not amounts


def with_unit(
    readings: Readings, said: Statement, sentence: Sentence | None, game: Game | None
) -> Readings:
    """Amounts are in chips, so a pot or stack is a harmless unit only if it is 1."""
    beside = (*said.remarks, words_after(sentence) if sentence else "")
    unit = next(filter(None, map(unit_in, beside)), "")
    quantities = list(quantities_in(said.said))
    games = [*filter(None, [game]), *(quantity.game for quantity in quantities)]
    if sentence and not unit and _may_be_in_pots(said, sentence, games):
        unit = "pot"
    sized = any(q.size or q.kind == "size" for q in quantities) or any(
        not said.said.variables.isdisjoint(other.choose) for other in games
    )
    if not unit or all(_is_one(unit, other, sized) for other in games):
        return readings
    return replace(readings, sequels=(*readings.sequels, (rf"\cdot \text{{{unit}}}", None)))


def _may_be_in_pots(said: Statement, sentence: Sentence, games: Sequence[Game]) -> bool:
    """An amount may be so meant if it is a percentage, or if its sentence speaks of the pot."""
    amounts = any(q.kind not in _SHARES for q in quantities_in(said.said))
    written = {node.symbol for node in said.said.walk() if isinstance(node, Variable)}
    if not amounts or any(written & game.total.free_symbols for game in games):
        return False  # a formula in the pot's own symbol is in chips
    percent = any(isinstance(n, Number) and n.text.endswith("%") for n in said.said.walk())
    return (percent or speaks_of_pot(sentence)) and any(game.total != 1 for game in games)


def _is_one(unit: str, game: Game, sized: bool) -> bool:
    """A size is measured by the pot or stack at its own decision, which earlier bets change."""
    changes = game.streets > 1 or any((*game.oop.raises, *game.ip.raises))
    return {"pot": game.total, "stack": game.stack}.get(unit) == 1 and not (sized and changes)

"""A claim's game, with the changes in its `with`."""

from collections.abc import Iterator
from typing import Any

from halfstreet.errors import InputError, Problem
from halfstreet.notation.words import listed
from halfstreet.rules.document import Document, Key
from halfstreet.rules.game import Game


def variant(game: Game, changes: Any, document: Document, claim: Key) -> Game:
    """The game with some keys replaced. A player's keys and the blinds are replaced one by one."""
    place = document.place(*claim, "with")
    if not isinstance(changes, dict):
        raise InputError(Problem('a table is needed here, such as { stack = "S" }.', place))
    # The figures' hints may name symbols that the variant lacks.
    rules = {key: value for key, value in game.rules.items() if key != "plot"} | changes
    for key in ("oop", "ip", "blinds"):
        if isinstance(changes.get(key), dict):
            rules[key] = game.rules.get(key, {}) | changes[key]
    try:
        changed = Game(**rules)
        _refuse_dropped_entries(game, changed, document, claim)
        return changed
    except InputError as error:
        placed = (Problem(p.message, f"{place}.{p.place}".rstrip(".")) for p in error.problems)
        raise InputError(*placed) from None


def _refuse_dropped_entries(game: Game, changed: Game, document: Document, claim: Key) -> None:
    """`oop.range.A = 2` looks like a change of one weight, but replaces the whole range."""

    def tables(game: Game) -> Iterator[tuple[str, set[str]]]:
        yield "deck", {*game.rules.get("deck", ())}
        yield from (("range", {hand.name for hand in p.hands}) for p in (game.oop, game.ip))

    for (table, old), (_, new) in zip(tables(game), tables(changed), strict=True):
        if old - new and any(document.has_dotted(table, name, *claim) for name in new):
            raise InputError(
                f"a key within `{table}` replaces all of it, so {listed(sorted(old - new))} would "
                f"be lost. Write the whole table, as in {table} = {{ ... }}."
            )

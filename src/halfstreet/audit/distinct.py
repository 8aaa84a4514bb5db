"""Where a regime's formula for a quantity holds, given that two actions may become one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

from halfstreet.algebra.conditions import TRUE, Condition
from halfstreet.algebra.translate import compare, condition
from halfstreet.audit.equilibria import Equilibria
from halfstreet.propositions.quantities import Quantity
from halfstreet.rules.game import Game
from halfstreet.rules.tree import Action, Decision


def distinct(game: Game, regime: Any, quantity: Quantity) -> Iterator[Condition]:
    """That the actions which a quantity rests on differ, as they may not on an edge.

    A wager that adds no chips is a check or call, two sizes of one amount are one action, and a
    lock binds every size of its amount.
    """
    for lock in game.locks:
        yield from (compare(own, "!=", other) for own, other in game.tree.rivals(lock))
    if quantity.line is None or (decision := game.tree.decisions.get(quantity.line)) is None:
        return
    is_taken = partial(_is_taken, game, regime, quantity)
    yield condition(decision.needs)
    for action in (action for action in decision.actions if action.size):
        needs = condition(game.tree.decisions[action.node.line].needs)
        if action.name == quantity.action or (
            needs != TRUE and quantity.kind != "action_ev" and is_taken(decision, action)
        ):
            yield needs
    for line, name in _actions_behind(quantity, decision, game):
        at = game.tree.decisions[line]
        for own, other in permutations((action for action in at.actions if action.size), 2):
            apart = compare(own.amount, "!=", other.amount) if own.name == name else TRUE
            needed = (own, other) if quantity.kind == "threshold" else (other,)
            if apart != TRUE and all(is_taken(at, action) for action in needed):
                yield apart


def _actions_behind(quantity: Quantity, decision: Decision, game: Game) -> list[tuple[str, str]]:
    """The actions, each after its line, for which it matters which hands take them.

    A reply to one of two equal sizes serves against both, so only an EV rests on the opponent's.
    """
    if quantity.kind == "action_ev":
        return game.tree.moves(decision.seat.other, decision.line)
    asked = (a.name for a in decision.actions if quantity.action in (None, a.name))
    return [*game.tree.moves(decision.seat, decision.line), *((decision.line, x) for x in asked)]


def _is_taken(game: Game, regime: Any, quantity: Quantity, at: Decision, action: Action) -> bool:
    """Whether the quantity's hand may take it, or any hand if the decision is the opponent's."""
    hand = quantity.hand if at.seat is quantity.seat else None
    taking = replace(
        quantity, kind="mass", seat=at.seat, hand=hand, line=at.line, action=action.name
    )
    return bool(Equilibria(game, regime, "", True).value(taking)[0] != 0)

"""Lines and actions in a claim about a game with the size "any", which has no one tree.

In a line, "bet" is the one size that is used there, "bet(K)" the one that K uses, and "bet(x)",
as the last action, any amount x. As the action that is asked about, "bet" is all sizes together.
"""

import re
from typing import NamedTuple

from sympy import Symbol

from halfstreet.errors import InputError, MethodError
from halfstreet.notation.words import quoted, symbol_name
from halfstreet.results.any_size import AnySize
from halfstreet.rules.game import Game
from halfstreet.rules.lookup import find_hand
from halfstreet.rules.parts import Seat
from halfstreet.rules.tree import Action, Decision

ALL_IN, WAGERS = "all-in", ("bet", "raise")
_ACTION = re.compile(r"[\s,]*(check|bet|fold|call|raise)\b(?:\s*\(([^()]*)\))?", re.IGNORECASE)


class Place(NamedTuple):
    """A decision, and perhaps an action there."""

    seat: Seat
    line: str
    action: str | None
    size: Symbol | None  # the symbol for the wager that is faced, if it is any amount


def read_place(game: Game, line: str, action: str | None) -> Place:
    """Raises InputError if the words break the order of play."""
    seat, size, names = Seat.OOP, None, list[str]()
    for kind, detail in _actions(line):
        if size or kind in ("call", "fold") or (kind == "check" and names):
            reason = f"bet({size}) must be its last action" if size else "the hand is over by then"
            raise InputError(f"no decision follows the line {quoted(line)}: {reason}.")
        _require_legal(game, seat, kind, names)
        if detail and not (spelled := _detail(game, seat, detail)):
            size = amount_symbol(detail)
        names.append(f"{kind}({spelled or size})" if detail else kind)
        seat = seat.other
    if action is not None:
        (kind, detail), *more = _actions(action) or [("", "")]
        _require_legal(game, seat, "" if more else kind, names)
        if detail and (size or not (detail := _detail(game, seat, detail))):
            raise InputError(
                f'{quoted(action)} names no one size. Write "{kind}" for all sizes together, and '
                "size(hand, line) for the amount."
            )
        action = f"{kind}({detail})" if detail else kind
    return Place(seat, " ".join(names), action, size)


def amount_symbol(text: str) -> Symbol:
    if re.match(r"[\d.]", text):
        raise InputError(
            f"write a symbol for {quoted(text)}, say x, and give its value with x={text} after the "
            "other arguments."
        )
    return Symbol(symbol_name(text))


def decisions_on(result: AnySize, line: str) -> list[Decision] | None:
    """The result's decisions along a line. None if its tree has no such line."""
    path = [result.game.tree.root]
    for name in line.split():
        found = actions_in_use(result, path[-1], name)
        if len(found) > 1:
            raise MethodError(f'"{name}" is one of several sizes here. Name a hand: "{name}(K)"')
        if not found or not isinstance(found[0].node, Decision):
            return None
        path.append(found[0].node)
    return path


def actions_for(result: AnySize, decision: Decision, name: str) -> list[Action]:
    """The actions of a result's tree that a claim's name stands for."""
    kind, _, detail = name.removesuffix(")").partition("(")
    actions = [action for action in decision.actions if action.kind == kind]
    if detail == ALL_IN:  # a size that the rules list may be all in too
        return [action for action in actions if action.amount == result.game.stack]
    if hand := detail.removeprefix("hand_"):
        actions = [action for action in actions if hand in _takers(result, decision, action)]
        if len(actions) != 1:
            raise MethodError(f'"{name}" names no one size here: that hand uses several, or none')
    return actions


def actions_in_use(result: AnySize, decision: Decision, name: str) -> list[Action]:
    """The same, where "bet" and "raise" stand only for the sizes that are used on the path."""
    found = actions_for(result, decision, name)
    return [action for action in found if name not in WAGERS or _takers(result, decision, action)]


def _takers(result: AnySize, decision: Decision, action: Action) -> tuple[str, ...]:
    """The hands that make a wager on the path."""
    found = (w for w in result.wagers if (w.line, w.action) == (decision.line, action.name))
    return next((wager.hands for wager in found), ())


def _actions(text: str) -> list[tuple[str, str]]:
    if _ACTION.sub("", text).strip():
        raise InputError(f"{quoted(text)} is not made of check, bet, fold, call and raise.")
    return [(kind.lower(), detail.strip()) for kind, detail in _ACTION.findall(text)]


def _detail(game: Game, seat: Seat, text: str) -> str:
    """The spelling of "all-in" or of a hand. Empty for anything else."""
    if re.sub(r"[\s-]", "", text).lower() == "allin":
        return ALL_IN
    if marked := re.fullmatch(r"hand[\s_]+(.+)", text):
        return f"hand_{find_hand(game, seat, marked[1]).name}"
    if text in game.symbols or text not in (hand.name for hand in game.player(seat).hands):
        return ""
    if text.replace(".", "").isdigit():
        raise InputError(
            f"the size {text} reads in two ways: as an amount, or as what the hand {text} uses. "
            f'Write a symbol for an amount, or "hand {text}".'
        )
    return text


def _require_legal(game: Game, seat: Seat, kind: str, before: list[str]) -> None:
    player, facing = game.player(seat), any(name != "check" for name in before)
    wager = ["raise"] * any(player.raises) if facing else ["bet"] * any(player.bets)
    if kind not in (allowed := [*(["fold", "call"] if facing else ["check"]), *wager]):
        raise InputError(
            f"after {quoted(' '.join(before))}, {seat.name} can {' or '.join(allowed)}. "
            "Lines start with OOP's action, even a forced check."
        )

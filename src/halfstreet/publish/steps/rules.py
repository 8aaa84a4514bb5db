"""A game's rules in words, and as the Python that builds it."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from sympy import Expr

from halfstreet.notation.printing import text
from halfstreet.publish.document import Block, Bullets, Paragraph, Text, listing
from halfstreet.publish.steps.phrases import after, count, does, runs
from halfstreet.rules.game import Game, sizes
from halfstreet.rules.parts import Lock, Player, Seat, Size

MAX_LISTED = 12  # items of a range that are spelled out
CODE_WIDTH = 88


def rules(game: Game) -> list[Block]:
    items = [_money(game), *(_player(game, seat) for seat in Seat), *_dealing(game)]
    items += [_lock(game, lock) for lock in game.locks]
    return [Bullets((*items, *_conditions(game)))]


def introduction(game: Game) -> Iterator[Block]:
    source = f" Source: {game.credit.rstrip('.')}." if game.credit else ""
    if game.description or source:
        yield Paragraph(f"{game.description}{source}".strip())


def _money(game: Game) -> Text:
    stack: Text = ("stacks have no limit",)
    if game.stack is not None:
        stack = ("each player has ", game.stack, " behind")
    streets = f" There are {count(game.streets, 'street')}, and hands keep their strength."
    return "The pot is ", game.pot, ", and ", *stack, "." + streets * (game.streets > 1)


def _player(game: Game, seat: Seat) -> Text:
    player = game.player(seat)
    first = " acts first and" if seat is Seat.OOP else ""
    bets, raises = _menus(player.bets), _menus(player.raises)
    betting: Text = ("may bet ", *bets) if bets else ("cannot bet",)
    joint = ", and raise " if bets else ", but may raise "
    raising: Text = (joint, *raises) if raises else (", but cannot raise",)
    if not bets and not raises:
        raising = (" or raise",)
    return (
        f"{seat.name}{first} holds ",
        *_range(game, player),
        f". {seat.name} ",
        *betting,
        *raising,
        ".",
    )


def _range(game: Game, player: Player) -> Text:
    if game.board:
        return (f"{len(player.hands)} combinations",)
    if player.uniform:
        return ("a hand drawn uniformly from 0 to 1, where the higher wins",)
    groups = list(runs((hand.name, hand.weight) for hand in player.hands))
    if len(groups) > MAX_LISTED:
        return (f"one of {len(player.hands)} hands, {groups[0][0]} to {player.hands[-1].name}",)
    names = listing((name for name, _ in groups), "or")
    if len({weight for _, weight in groups}) == 1:
        return *names, ", equally often" * (len(player.hands) > 1)
    each = " each" * (len(groups) < len(player.hands))
    return *names, ", with weights ", *listing(weight for _, weight in groups), each


def _menus(menus: tuple[tuple[Size, ...], ...]) -> Text:
    said = [listing(map(_size, menu), "or") for menu in menus]
    if len(set(said)) <= 1:
        return said[0] if said else ()
    return listing((*menu, f" on street {k}") for k, menu in enumerate(said, 1) if menu)


def _size(size: Size) -> Text:
    if size.kind == "chips":
        return (size.value,)
    if size.value is None:
        return ("all in" if size.kind == "all-in" else "the geometric size",)
    if size.kind == "multiple":
        return size.value, " times the bet"
    percent = 100 * size.value
    return (f"{percent}% of the pot",) if percent.is_Integer else (size.value, " times the pot")


def _dealing(game: Game) -> Iterator[Text]:
    if game.board:
        yield (f"The board is {' '.join(game.board)}.",)
    elif any(len(name) > 1 and not name.isdigit() for tier in _ranking(game) for name in tier):
        tiers = [" = ".join(tier) for tier in _ranking(game)]
        more = ", and so on" * (len(tiers) > MAX_LISTED)
        yield (f"From strongest to weakest: {', '.join(tiers[:MAX_LISTED])}{more}.",)
    if game.deal == "one-deck" and not game.board:
        yield ("The hands come from one deck, so the players never hold the same one.",)
    if game.max_raises != 1 and any(any(game.player(seat).raises) for seat in Seat):
        yield (f"Each street allows {count(game.max_raises, 'raise')}.",)


def _ranking(game: Game) -> list[list[str]]:
    strengths = {hand.name: hand.strength for hand in (*game.oop.hands, *game.ip.hands)}
    order = sorted(set(strengths.values()), reverse=True)
    return [[name for name in strengths if strengths[name] == level] for level in order]


def _lock(game: Game, lock: Lock) -> Text:
    seat = game.tree.decisions[lock.line].seat
    who = f"{seat.name}'s {lock.hand or 'range'} "
    return (
        *after(lock.line, game),
        who,
        *does(lock.action),
        " with frequency locked at ",
        lock.frequency,
        ".",
    )


def _conditions(game: Game) -> Iterator[Text]:
    for seat in Seat:
        if chosen := [size for size in game.choose if game.chooser(size) is seat]:
            yield (f"{seat.name} chooses the size{'s' * (len(chosen) > 1)} ", *listing(chosen), ".")
    parts = sympy.And.make_args(game.domain)
    given = [part for part in game.assume if part in parts or not part.is_Relational]
    stated = sympy.And(*given)
    legal = sympy.And(*(part for part in parts if part not in sympy.And.make_args(stated)))
    said: Text = ("We assume ", stated, ".") if stated != sympy.true else ()
    if legal != sympy.true:
        said += (" " * bool(said) + "The sizes are legal for ", legal, ".")
    if said:
        yield said


def game_code(game: Game) -> str:
    """The call that builds the game, laid out so that a reader can change it."""
    keys = game.rules or _keys(game)
    wanted = (key for key in keys if key not in ("description", "credit", "plot"))
    lines = "".join(f"    {key}={literal(keys[key], 1, len(key))},\n" for key in wanted)
    return f"halfstreet.Game(\n{lines})"


def literal(value: Any, depth: int = 0, taken: int = 0) -> str:
    """Python for a value, at this depth of indentation and after so many characters."""
    if isinstance(value, Mapping):
        ends, items = (
            "{}",
            [f"{literal(k, 0)}: {literal(v, depth + 1, len(k))}" for k, v in value.items()],
        )
    elif isinstance(value, list | tuple):
        ends, items = "[]", [literal(item, depth + 1) for item in value]
    else:
        return _string(value, depth) if isinstance(value, str) else repr(value)
    flat = ", ".join(items)
    if 4 * depth + taken + len(flat) < CODE_WIDTH - 6 and "\n" not in flat:
        return ends[0] + flat + ends[1]
    indent = "\n" + "    " * depth
    return ends[0] + "".join(f"{indent}    {item}," for item in items) + indent + ends[1]


def _string(value: str, depth: int) -> str:
    if not value.isprintable():
        return repr(value)
    parts = textwrap.wrap(value, CODE_WIDTH - 20, drop_whitespace=False) or [""]
    quoted, indent = [json.dumps(part, ensure_ascii=False) for part in parts], "\n" + "    " * depth
    return (
        quoted[0] if len(parts) == 1 else f"({''.join(f'{indent}    {q}' for q in quoted)}{indent})"
    )


def _keys(game: Game) -> dict[str, Any]:
    """The keys of a game file, for a game that has had values put in since it was read."""
    spellings = {s.text: _spelling(s) for seat in Seat for s in sizes(game.player(seat))}

    def respelled(line: str) -> str:
        return re.sub(r"(?<=\()\S+(?=\)(?: |$))", lambda size: spellings[size[0]], line)

    def player(seat: Seat) -> dict[str, Any]:
        held = game.player(seat)
        weights = "uniform" if held.uniform else {h.name: text(h.weight) for h in held.hands}
        menus = {"bets": held.bets, "raises": held.raises}
        offered = {k: [list(map(_spelling, m)) for m in v] for k, v in menus.items() if any(v)}
        return {"range": weights} | {
            k: v[0] if game.streets == 1 else v for k, v in offered.items()
        }

    locks = [
        {"line": respelled(k.line), "action": respelled(k.action), "frequency": text(k.frequency)}
        | ({"hand": k.hand} if k.hand else {})
        for k in game.locks
    ]
    keys = {
        "title": game.title,
        "pot": text(game.pot),
        "stack": game.stack is not None and text(game.stack),
        "assume": [_assumption(part) for part in game.assume],
        "choose": list(map(str, game.choose)),
        "deal": game.deal,
        "ranking": [tier if len(tier) > 1 else tier[0] for tier in _ranking(game)],
        "streets": game.streets,
        "oop": player(Seat.OOP),
        "ip": player(Seat.IP),
        "lock": locks,
    }
    return {key: value for key, value in keys.items() if value} | {"max_raises": game.max_raises}


def _assumption(condition: Expr) -> str:
    if condition.is_Relational:
        return f"{text(condition.lhs)} {condition.rel_op} {text(condition.rhs)}"
    joint = " and " if isinstance(condition, sympy.And) else " or "
    return joint.join(f"({_assumption(part)})" for part in condition.args)


def _spelling(size: Size) -> str:
    if size.value is None:
        return size.text
    value = text(size.value).replace(" ", "")
    return {"chips": value, "share": f"({value})*pot", "multiple": f"({value})x"}[size.kind]

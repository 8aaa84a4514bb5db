"""Read the two ranges, and rank their hands against each other."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy import Expr

from halfstreet.errors import InputError
from halfstreet.notation.words import listed, quoted, suggestion
from halfstreet.rules.document import as_list, as_text
from halfstreet.rules.parts import Hand

MAX_HANDS = 5_000
_CARDS = "23456789TJQKA"


def is_uniform(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() == "uniform"


def read_entries(value: Any) -> list[tuple[str, Any]]:
    """Each hand's name as it is typed, with its weight still unread."""
    if isinstance(value, dict):
        entries = [(name.strip(), weight) for name, weight in value.items()]
    else:
        entries = []
        for item in value.split(",") if isinstance(value, str) else as_list(value):
            entries += [(name, 1) for name in _names(as_text(item))]
            _check_count(len(entries))
    _check_count(len(entries))
    if not entries or not all(name for name, _ in entries):
        raise InputError('a range needs hands with names, such as ["A", "Q"].')
    return entries


def _names(text: str) -> list[str]:
    span = re.fullmatch(r"([0-9]{1,30}) ?(?:\.\.\.?|…) ?([0-9]{1,30})", text)
    if not span:
        return [text]
    low, high = sorted(map(int, span.groups()))
    _check_count(high - low + 1)
    return [str(number) for number in range(low, high + 1)]


def _check_count(hands: int) -> None:
    if hands > MAX_HANDS:
        raise InputError(f"a range may have {MAX_HANDS:,} hands at most.")


def card_rank(name: str) -> str | None:
    """The rank that a name spells, such as T for "t" or "10"."""
    rank = "T" if name == "10" else name.upper()
    return rank if len(rank) == 1 and rank in _CARDS else None


class Ranking:
    """The strength and the one spelling of every hand name."""

    def __init__(self, stated: Any, names: Iterable[str]) -> None:
        tiers = [[as_text(name) for name in as_list(tier)] for tier in as_list(stated or [])]
        typed = [name for tier in tiers for name in tier] or list(names)
        self._integers = all(re.fullmatch(r"[0-9]{1,30}", name) for name in typed)
        self._cards = not self._integers and (not tiers or all(map(card_rank, typed)))
        self._strengths: dict[str, int] = {}
        for place, tier in enumerate(tiers):
            for name in map(self._spelling, tier):
                if name in self._strengths:
                    raise InputError(f"{quoted(name)} is ranked twice. Keep one.")
                self._strengths[name] = len(tiers) - place

    def _spelling(self, name: str) -> str:
        if self._cards:
            return card_rank(name) or name
        return str(int(name)) if self._integers and re.fullmatch("[0-9]{1,30}", name) else name

    def find(self, typed: str) -> tuple[str, int]:
        name = self._spelling(typed)
        if self._strengths:
            alike = (known for known in self._strengths if known.casefold() == name.casefold())
            if name not in self._strengths and len(matches := list(alike)) == 1:
                name = matches[0]
            if name not in self._strengths:
                raise InputError(
                    f"{quoted(name)} is not in `ranking`.{suggestion(name, self._strengths)} "
                    f"Ranked: {listed(self._strengths)}."
                )
            return name, self._strengths[name]
        if self._integers:
            return name, int(name)
        if not card_rank(name):
            raise InputError(
                f"{quoted(name)} is not a card rank.{suggestion(name, ['uniform'])} "
                'Write ranks one by one, as in ["A", "K"], or use integers throughout, or list '
                "your own names in `ranking`, strongest first. Hold'em ranges need a `board`."
            )
        return name, _CARDS.index(name) + 2


def normalised(hands: list[Hand], require: Callable[[Any, str], None]) -> tuple[Hand, ...]:
    """The hands, strongest first, with weights that sum to 1."""
    total = _tidy(sympy.Add(*(hand.weight for hand in hands)))
    require(total > 0, "the range's total weight must be positive")
    ordered = sorted(hands, key=lambda hand: -hand.strength)
    return tuple(
        Hand(h.name, h.weight if total == 1 else _tidy(h.weight / total), h.strength, h.cards)
        for h in ordered
    )


def _tidy(weight: Expr) -> Expr:
    return weight if weight.is_Rational else sympy.factor(weight)

"""Read the two ranges, and rank their hands against each other."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

import sympy
from sympy import Expr

from halfstreet.errors import InputError
from halfstreet.notation.words import listed, quoted, suggestion
from halfstreet.rules.assumptions import Assumptions
from halfstreet.rules.document import as_list, as_text
from halfstreet.rules.parts import Hand, Interval

MAX_HANDS = 5_000
MAX_INTERVALS = 12
_UNIFORM = re.compile(r"\s*uniform\s*(?:\((.*)\)\s*)?", re.IGNORECASE)
_Part = TypeVar("_Part", Hand, Interval)
_CARDS = "23456789TJQKA"


def is_uniform(value: Any) -> bool:
    """Whether a range is made of parts of [0, 1]."""
    return any(isinstance(name, str) and _UNIFORM.fullmatch(name) for name in _parts(value)) and (
        isinstance(value, str) or any("(" in str(name) for name in value)
    )


def _parts(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict.fromkeys(map(str, as_list(value)), 1)


def read_intervals(value: Any, assumed: Assumptions) -> tuple[Interval, ...]:
    """The parts of a [0,1] range, with weights that sum to 1."""
    if len(parts := _parts(value)) > MAX_INTERVALS:
        raise InputError(f"a range may have {MAX_INTERVALS} intervals at most.")
    if not isinstance(value, dict) and len(parts) < len(as_list(value)):
        raise InputError("an interval is listed twice. List it once, with a weight.")
    intervals = []
    for name, typed in parts.items():
        found = _UNIFORM.fullmatch(name)
        ends = re.split(r",(?![^(]*\))", found[1] or "0, 1") if found else []
        if len(ends) != 2:
            raise InputError(f'{quoted(name)} is not an interval. Write it as "uniform(0, 3/4)".')
        low, high, weight = map(assumed.formula, (*ends, typed))
        within = sympy.And(low >= 0, low < high, high <= 1)
        assumed.require(within, f"the ends of {quoted(name)} must rise, within 0 to 1")
        assumed.require(weight >= 0, f"the weight of {quoted(name)} must be 0 or more")
        intervals += [Interval(low, high, weight)] if weight != 0 else []
    return normalised(intervals, assumed.require)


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

    def knows(self, typed: str) -> bool:
        try:
            return bool(self.find(typed))
        except InputError:
            return False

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
        if self._integers and re.fullmatch("[0-9]{1,30}", name):
            return name, int(name)
        if self._integers or not card_rank(name):
            raise InputError(
                f"{quoted(name)} is not a card rank.{suggestion(name, ['uniform'])} "
                'Write ranks one by one, as in ["A", "K"], or use integers throughout, or list '
                "your own names in `ranking`, strongest first. Hold'em ranges need a `board`."
            )
        return name, _CARDS.index(name) + 2


def normalised(parts: list[_Part], require: Callable[[Any, str], None]) -> tuple[_Part, ...]:
    """The parts of a range, with weights that sum to 1."""
    total = _tidy(sympy.Add(*(part.weight for part in parts)))
    require(total > 0, "the range's total weight must be positive")
    return tuple(p if total == 1 else replace(p, weight=_tidy(p.weight / total)) for p in parts)


def _tidy(weight: Expr) -> Expr:
    return weight if weight.is_Rational else sympy.factor(weight)

"""Hold'em boards and ranges, in the notation that solvers exchange."""

import itertools
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from sympy import Rational

from halfstreet.errors import InputError, Problem
from halfstreet.rules.parts import Hand

RANKS = "AKQJT98765432"
SUITS = "shdc"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)

_SYMBOLS = str.maketrans("♠♥♦♣–−", "shdc--")
_CARD = f"[{RANKS}][{SUITS}]"
_CLASS = f"([{RANKS}])([{RANKS}])([so]?)"
_EXAMPLES = "AA, AKs, AK, QQ+, ATo+, A9s-A6s, 98o-65o, AsAh or AA:0.5"


def read_board(text: str) -> tuple[str, ...]:
    """Five cards, as in "As8h4dJd6c". Spaces, commas and dashes may stand between them."""
    cards = re.findall("..?", re.sub(r"[\s,-]", "", _tidy(text)))
    problems = [
        f'"{card}" is not a card. Write a rank ({RANKS}) and a suit ({SUITS}), as in "As".'
        for card in dict.fromkeys(cards)
        if card not in DECK
    ]
    if not problems and len(cards) != 5:
        problems.append(f'a river board has 5 cards, not {len(cards)}. Write it as "As8h4dJd6c".')
    problems += [
        f"{card} is on the board more than once. Change one of them."
        for card in DECK
        if cards.count(card) > 1
    ]
    if problems:
        raise InputError(*problems)
    return tuple(cards)


def read_range(text: str, board: tuple[str, ...]) -> tuple[Hand, ...]:
    """The combinations that the board leaves, strongest first. A later item overrides a weight."""
    from phevaluator import evaluate_cards

    weights: dict[str, Fraction] = {}
    problems: list[Problem] = []
    for item in re.findall(r"[^\s,;]+", re.sub(r"\s*([:–−-])\s*", r"\1", text)):
        hands, colon, weight = item.partition(":")
        try:
            weights |= dict.fromkeys(combinations(hands), _weight(weight if colon else "1", item))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*dict.fromkeys(problems))
    if not any(weights.values()):
        raise InputError(f"the range has no hand with any weight. List hands such as {_EXAMPLES}.")
    live = {name: w for name, w in weights.items() if w and _cards(name).isdisjoint(board)}
    if not live:
        raise InputError(
            f'the board {"".join(board)} holds a card of every hand in "{text.strip()}". '
            "Add hands or change the board."
        )
    total = sum(live.values())
    strength = {name: -evaluate_cards(*board, *_cards(name)) for name in live}
    order = sorted(live, key=lambda n: (-strength[n], DECK.index(n[:2]), DECK.index(n[2:])))
    return tuple(Hand(n, Rational(live[n] / total), strength[n], _cards(n)) for n in order)


def combinations(text: str) -> tuple[str, ...]:
    """The names of the combinations in one item, such as "AsAh", "AKs", "QQ+" or "A9s-A6s"."""
    item = _tidy(text)
    if re.fullmatch(_CARD * 2, item):
        if item[:2] == item[2:]:
            raise InputError(f'"{text}" holds {item[:2]} twice. Change one of the cards.')
        return (_name((item[:2], item[2:])),)
    match = re.fullmatch(rf"{_CLASS}(?:(\+)|-{_CLASS})?", item)
    if not match:
        raise InputError(f'"{text}" is not a hand or a run of hands. Write {_EXAMPLES}.')
    high, low = sorted(map(RANKS.index, match.group(1, 2)))
    suited = match[3]
    if high == low and suited:
        raise InputError(f'"{text}": a pair is neither suited nor offsuit. Leave out "{suited}".')
    end = high, low
    if match[4]:
        end = (0, 0) if high == low else (high, high + 1)
    elif match[5]:
        first, second = sorted(map(RANKS.index, match.group(5, 6)))
        end = first, second
        same_gap = second - first == low - high
        if match[7] != suited or not (same_gap or (first == high and high not in (low, second))):
            raise InputError(
                f'"{text}" is not a run. Its ends must be alike in suitedness, and keep the '
                "high card (A9s-A6s) or the gap (98o-65o, QQ-88)."
            )
    (high, low), (last_high, last_low) = sorted([(high, low), end])
    slide = high != last_high
    ranks = (RANKS[high + step * slide] + RANKS[low + step] for step in range(last_low - low + 1))
    return tuple(name for pair in ranks for name in _members(pair, suited))


def hand_class(name: str) -> str:
    """The cell of the 13 by 13 grid that holds a combination: "AsKs" is in "AKs"."""
    if name[0] == name[2]:
        return name[0] + name[2]
    return name[0] + name[2] + ("s" if name[1] == name[3] else "o")


def grid() -> list[list[str]]:
    """The 169 classes, with suited hands above the diagonal."""
    return [
        [a + b if i == j else a + b + "s" if i < j else b + a + "o" for j, b in enumerate(RANKS)]
        for i, a in enumerate(RANKS)
    ]


@cache
def _members(ranks: str, suited: str) -> tuple[str, ...]:
    pairs = itertools.product(*([rank + suit for suit in SUITS] for rank in ranks))
    names = dict.fromkeys(_name(pair) for pair in pairs if pair[0] != pair[1])
    return tuple(name for name in names if hand_class(name).endswith(suited))


def _name(cards: Iterable[str]) -> str:
    return "".join(sorted(cards, key=DECK.index))


def _cards(name: str) -> frozenset[str]:
    return frozenset((name[:2], name[2:]))


def _tidy(text: str) -> str:
    """Ranks in capitals and suits in small letters, which no letter's meaning depends on."""
    lower = text.strip().translate(_SYMBOLS).lower().replace("10", "t")
    return re.sub("[akqjt]", lambda letter: letter[0].upper(), lower)


def _weight(text: str, item: str) -> Fraction:
    number = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE]-\d\d?)?|\d{1,30}/[1-9]\d{0,29}"
    if match := re.fullmatch(f"({number})(%?)", text):
        weight = Fraction(match[1]) / (100 if match[2] else 1)
        if weight <= 1:
            return weight
    raise InputError(f'"{item}" needs a weight from 0 to 1, as in AA:0.5, AA:1/3 or AA:50%.')

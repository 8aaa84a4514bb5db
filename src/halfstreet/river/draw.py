"""Random river spots, from preflop ranges of our own."""

import random
from typing import NamedTuple

from halfstreet.rules.holdem import DECK, read_range

BUTTON = "22+ A2s+ K2s+ Q4s+ J6s+ T6s+ 96s+ 86s+ 75s+ 65s 54s A3o+ K8o+ Q9o+ J9o+ T8o+ 98o"
BIG_BLIND = (
    "99-22 ATs-A2s KTs-K2s QTs-Q2s J9s-J2s T2s+ 95s+ 85s+ 74s+ 63s+ 52s+ 42s+ 32s "
    "AJo-A2o K7o+ Q8o+ J8o+ T8o+ 97o+ 87o-54o"
)


class Deal(NamedTuple):
    board: str
    oop: str
    ip: str


def draw(rng: random.Random, combinations: int) -> Deal:
    """A board, and a sample of the big blind's calling range and of the button's opening range."""
    board = tuple(rng.sample(DECK, 5))
    oop, ip = (_river_range(rng, text, board, combinations) for text in (BIG_BLIND, BUTTON))
    return Deal("".join(board), oop, ip)


def _river_range(rng: random.Random, preflop: str, board: tuple[str, ...], count: int) -> str:
    """Strong hands often bet earlier, so the best quarter on the turn may lose some weight."""
    turn = [hand.name for hand in read_range(preflop, board[:4]) if board[4] not in hand.cards]
    kept = rng.choice(["1/4", "1/2", "1"])
    places = sorted(rng.sample(range(len(turn)), min(count, len(turn))))
    return " ".join(f"{turn[place]}:{kept if place < len(turn) / 4 else 1}" for place in places)

"""One range against another, with card removal, in time and memory linear in the hands."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from halfstreet.rules.parts import Hand

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Matchup:
    """Sums over the opposing hands that can be dealt with each own hand.

    The opposing range is laid out strongest first: once whole, then once for the holders of each
    card. Every sum that we need is then a few prefix sums of that list, less a few others.
    """

    def __init__(self, own: Sequence[Hand], others: Sequence[Hand]) -> None:
        holders = defaultdict(list)
        for index, hand in enumerate(others):
            for card in sorted(hand.cards):
                holders[card].append(index)
        order, spans = list(range(len(others))), {"": (0, len(others))}
        for card, indices in holders.items():
            spans[card] = len(order), len(order) + len(indices)
            order += indices
        ranks = [-others[index].strength for index in order]
        twins = {hand.cards: (i, i + 1) for i, hand in enumerate(others) if len(hand.cards) == 2}

        def cuts(hand: Hand, span: tuple[int, int]) -> tuple[int, ...]:
            """Where a span starts and ends, and where its ties with the hand do."""
            ties = (find(ranks, -hand.strength, *span) for find in (bisect_left, bisect_right))
            return *span, *ties

        table = []
        for hand in own:
            blocked = [spans.get(card, (0, 0)) for card in sorted(hand.cards)] + [(0, 0)] * 2
            table.append([cuts(hand, span) for span in (spans[""], *blocked[:2])])
        start, end, first, last = np.array(table).T
        # The same two cards are taken away twice, once for each card, so they are put back once.
        twin_start, twin_end = np.array([twins.get(hand.cards, (0, 0)) for hand in own]).T
        self._order = np.array(order)
        self._live = (
            np.vstack([end[0], start[1:], twin_end]),
            np.vstack([start[0], end[1:], twin_start]),
        )
        self._net = (
            np.vstack([start[0], end[0], first[1:], last[1:]]),
            np.vstack([first[0], last[0], start[1:], end[1:]]),
        )

    def live(self, weights: Floats) -> Floats:
        """For each row of opposing weights, the total that each own hand does not block."""
        return self._sums(weights, *self._live)

    def net_wins(self, weights: Floats) -> Floats:
        """Likewise, the weight that each own hand beats less the weight that beats it."""
        return self._sums(weights, *self._net)

    def _sums(self, weights: Floats, plus: Indices, minus: Indices) -> Floats:
        prefix = np.zeros((len(self._order) + 1, len(weights)))
        weights.T.take(self._order, axis=0).cumsum(axis=0, out=prefix[1:])
        return (prefix.take(plus, axis=0).sum(axis=0) - prefix.take(minus, axis=0).sum(axis=0)).T

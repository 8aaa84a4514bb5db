"""The river solver beside a plain LP. Each gives OOP's EV."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.contest import Contest
from halfstreet.river import solve_spot
from halfstreet.rules.game import Game
from halfstreet.rules.holdem import grid, read_board, read_range
from halfstreet.rules.parts import Seat
from halfstreet.rules.tree import Decision

BOARD = "As8h4dJd6c"
FULL = 1081


def spot(combinations: int) -> Game:
    """Random ranges, with two sizes and an all-in raise for each player."""
    hands = read_range(" ".join(name for row in grid() for name in row), read_board(BOARD))
    rng, sizes = random.Random(1), {"bets": ["40%", "100%"], "raises": ["all-in"]}
    oop, ip = (
        {"range": " ".join(hand.name for hand in rng.sample(hands, combinations)), **sizes}
        for _ in Seat
    )
    return Game(pot=10, stack=40, board=BOARD, oop=oop, ip=ip)


def plain_lp(game: Game) -> float:
    """OOP's EV from the textbook sequence form, with an entry for each pair of hands, in HiGHS."""
    from scipy import sparse
    from scipy.optimize import linprog

    flows, folds, showdowns = _sequences(game)
    oop, ip = game.oop.hands, game.ip.hands
    deals = np.outer(*([float(hand.weight) for hand in hands] for hands in (oop, ip)))
    deals *= [[a.cards.isdisjoint(b.cards) for b in ip] for a in oop]
    deals *= len(oop) / deals.sum()  # keeps the entries well above the solver's tolerances
    wins = np.sign(np.subtract.outer(*([hand.strength for hand in h] for h in (oop, ip))))
    payoffs = sparse.kron(folds, deals, "csr") + sparse.kron(showdowns, deals * wins, "csr")
    own, other = (
        sparse.kron(flows[seat], sparse.eye(len(game.player(seat).hands)), "csr") for seat in Seat
    )
    plans, worths = own.shape[1], other.shape[0]
    result = linprog(
        np.concatenate([np.zeros(plans), -1.0 * (np.arange(worths) < len(ip))]),
        A_ub=sparse.hstack([-payoffs.T, other.T]),
        b_ub=np.zeros(other.shape[1]),
        A_eq=sparse.hstack([own, sparse.csr_array((own.shape[0], worths))]),
        b_eq=1.0 * (np.arange(own.shape[0]) < len(oop)),
        bounds=[(0, None)] * plans + [(None, None)] * worths,
        method="highs-ipm",  # several times faster here than the default, the dual simplex
    )
    return float(game.pot) / 2 - result.fun / len(oop)


def _sequences(game: Game) -> tuple[dict[Seat, np.ndarray], np.ndarray, np.ndarray]:
    """For one hand each: the flow constraints, and OOP's prizes at folds and at showdowns."""
    own = {s: [d for d in game.tree.decisions.values() if d.seat is s] for s in Seat}
    moves = {s: [None, *(action for d in own[s] for action in d.actions)] for s in Seat}
    flows = {s: np.zeros((len(own[s]) + 1, len(moves[s]))) for s in Seat}
    folds, showdowns = np.zeros((2, *map(len, moves.values())))

    def walk(node: Any, last: dict[Seat, int]) -> None:
        if isinstance(node, Decision):
            row = flows[node.seat][own[node.seat].index(node) + 1]
            row[last[node.seat]] = -1
            for action in node.actions:
                row[move := moves[node.seat].index(action)] = 1
                walk(action.node, last | {node.seat: move})
        else:
            prize = float(game.pot / 2 + node.stake) * (-1 if node.folder is Seat.OOP else 1)
            (folds if node.folder else showdowns)[last[Seat.OOP], last[Seat.IP]] += prize

    for flow in flows.values():
        flow[0, 0] = 1
    walk(game.tree.root, dict.fromkeys(Seat, 0))
    return flows, folds, showdowns


def ours(combinations: int) -> Callable[[], Any]:
    game = spot(combinations)

    def work() -> tuple[float, float]:
        solution = solve_spot(game)
        return solution.ev.oop, solution.exploitability

    return work


def theirs(combinations: int) -> Callable[[], float]:
    return partial(plain_lp, spot(combinations))


def contests() -> Iterator[Contest]:
    yield Contest(
        "A river, 600 combinations a side, to 0.1% of the pot",
        partial(ours, 600),
        "A sparse LP in HiGHS",
        partial(theirs, 600),
        lambda found, ev: abs(found[0] - ev) <= 2 * found[1],
    )
    yield Contest("A river with full ranges", partial(ours, FULL))

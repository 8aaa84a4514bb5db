"""What the judge asks of the solvers. They are given a game and nothing else."""

from functools import lru_cache
from typing import Any

import sympy
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import FALSE, ZERO, Atom, Condition
from halfstreet.algebra.functions import factors
from halfstreet.algebra.translate import compare
from halfstreet.analysis.derive import best_sizes
from halfstreet.dispatch import regimes_of
from halfstreet.errors import LimitError
from halfstreet.results.derivation import Optimum
from halfstreet.rules.fixing import lost_locks
from halfstreet.rules.game import Game
from halfstreet.solvers.point.solve import solve_exactly


def solved(game: Game) -> list[tuple[Boolean, Any]]:
    """Each regime with its region; for a game without symbols, its one solution."""
    _refuse_real_spots(game)
    if lost := lost_locks(game):
        if any(action.aliases for node in game.tree.decisions.values() for action in node.actions):
            raise LimitError(f"the locked {lost[0]} equals another size here")
        return []
    if not (game.symbols or game.uniform or game.any_size):
        return [(sympy.true, solve_exactly(game))]
    return [(regime.where, regime) for regime in regimes_of(game)]


def best_sizes_of(game: Game) -> tuple[Optimum, ...]:
    _refuse_real_spots(game)
    if not game.choose:
        return tuple(Optimum(where, {}, result.ev, {}) for where, result in solved(game))
    return best_sizes(game)


def is_tied(game: Game, optimum: Optimum, size: Symbol) -> bool:
    """Whether another size has the best EV too, or some regime has it whatever this size is."""
    if size in optimum.tied:
        return True
    others = {s: x for s, x in optimum.sizes.items() if x is not None and x != sympy.oo}
    flat = {regime.ev.oop for regime in regimes_of(game) if not regime.ev.oop.has(size)}
    return any(compare(ev.xreplace(others), "!=", optimum.ev.oop) == FALSE for ev in flat)


@lru_cache(maxsize=512)
def edges_of(regime: Any) -> tuple[Condition, ...]:
    """Where a hand's weight or regret falls to zero, so that more equilibria may appear."""
    edges: dict[Condition, None] = {}
    for cell in getattr(regime, "cells", ()):
        polys = {poly for value in cell.signed for poly in factors(value)[1]}
        for poly in sorted(polys):
            space = regime.chart.space
            if not space.sign(poly) and space.find(cell.region & Atom(poly, ZERO)):
                edges[compare(regime.chart.back(poly.expr), "==")] = None
    return tuple(edges)


def _refuse_real_spots(game: Game) -> None:
    if game.board:
        raise LimitError("claims are about toy games, and this is a real river spot")

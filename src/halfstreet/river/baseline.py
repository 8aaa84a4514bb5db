"""The older way to lock a frequency: move the hands that lose least at equilibrium."""

import numpy as np

from halfstreet.errors import InputError, LimitError
from halfstreet.exact.equilibrium import EV
from halfstreet.river.cfr import Solver
from halfstreet.river.showdown import Floats
from halfstreet.river.solve import RiverSolution
from halfstreet.rules.locks import locked_hands
from halfstreet.rules.parts import Lock, Seat

TIE = 0.005  # of the pot: an approximate equilibrium leaves indifferent hands about this far apart


def shift_cheapest(
    equilibrium: RiverSolution, lock: Lock, *, solve_again: float | None = None
) -> EV:
    """The EVs once the cheapest hands are moved to meet a lock, and the opponent responds.

    The locked player changes nothing else, unless `solve_again` gives an exploitability. Then only
    that decision and the player's own way to it are held, and the rest is solved to that accuracy.
    """
    if equilibrium.game.locks:
        raise InputError("the baseline starts from a solution without locks. Remove them.")
    table, side = equilibrium.table, equilibrium.side(lock.line)
    seat, frequencies = side.seat, equilibrium.profile[side.seat].copy()
    frequencies[side.rows[lock.line]] = shifted(equilibrium, lock)
    if solve_again is None:
        payoffs = table.payoffs(seat.other, side.reach(frequencies))
        ev = table.pot - table.best_ev(seat.other, payoffs, {})
    else:
        held = (line for line in side.rows if not line or f"{lock.line} ".startswith(f"{line} "))
        solver = Solver(table, {line: frequencies[side.rows[line]] for line in held})
        found = solver.run(solve_again * table.pot)
        if found.exploitability > solve_again * table.pot:
            raise LimitError("a limit was reached before the shifted spot was solved")
        ev = table.ev(seat, found.profile)
    return EV(ev, table.pot - ev) if seat is Seat.OOP else EV(table.pot - ev, ev)


def shifted(equilibrium: RiverSolution, lock: Lock) -> Floats:
    """The decision's frequencies, by action and hand, once enough weight has been moved."""
    side = equilibrium.side(lock.line)
    rows, members = side.rows[lock.line], list(locked_hands(equilibrium.game, lock))
    mix = equilibrium.profile[side.seat][rows].copy()
    weights = equilibrium.arrivals(side.seat, lock.line)
    action = side.row(lock.line, lock.action) - rows.start
    missing = float(weights[members] @ (float(lock.frequency) - mix[action, members]))
    left = abs(missing)
    for hand, source, target in _moves(equilibrium, lock.line, members, action, missing > 0):
        if left > 0 and weights[hand]:
            moved = min(mix[source, hand], left / weights[hand])
            mix[source, hand] -= moved
            mix[target, hand] += moved
            left -= moved * weights[hand]
    if left > 1e-9:
        raise InputError(f'{lock.action} cannot be taken at {lock.frequency} after "{lock.line}".')
    return mix


def _moves(
    equilibrium: RiverSolution, line: str, hands: list[int], action: int, more: bool
) -> list[tuple[int, int, int]]:
    """Each way for a hand to change its action, cheapest first.

    Losses under TIE are equal. Ties go to the weaker hand, as when bluffs are added or dropped,
    except that the stronger hand is the first to turn a fold into a call.
    """
    table, side = equilibrium.table, equilibrium.side(line)
    values = table.against(side.seat, equilibrium.profile)
    table.best_ev(side.seat, values, {})
    values = values[side.rows[line]]
    tie = TIE * table.pot * equilibrium.arrivals(side.seat.other, line).sum()
    kinds = [offer.kind for offer in table.game.tree.decisions[line].actions]
    others = [index for index in range(len(kinds)) if index != action]
    if more:
        moves = [(hand, other, action) for hand in hands for other in others]
    else:
        moves = [(h, action, others[np.argmax(values[others, h])]) for h in hands if others]

    def cost(move: tuple[int, int, int]) -> tuple[float, int]:
        hand, source, target = move
        calling = (kinds[source], kinds[target]) == ("fold", "call")
        return max(values[source, hand] - values[target, hand], tie), hand if calling else -hand

    return sorted(moves, key=cost)

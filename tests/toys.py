"""Seeded random toy games, and a check of equilibria that shares no code with the solvers."""

import random
from fractions import Fraction

import sympy
from sympy import Rational

from halfstreet import Game
from halfstreet.rules.parts import Seat
from halfstreet.rules.tree import Terminal

NAMES = ["nuts", "set", "top pair", "underpair", "ace high", "air"]


def random_game(seed, choose=False, streets=1):
    """Other cards, weights, names and raises, with a symbolic size b and perhaps a weight p."""
    rng = random.Random(seed)
    names = rng.choice([NAMES, list("AKQJT9"), list("654321")])
    ranges = [
        {name: rng.randint(1, 5) for name in rng.sample(names, rng.randint(2, 3))} for _ in Seat
    ]
    assume = [] if choose else ["b > 0"]
    if rng.random() < 0.6:
        hands = rng.choice(ranges)
        hands[rng.choice(sorted(hands))] = "4*p"
        assume.append("0 < p < 1")
    players = [{"range": hands} for hands in ranges]
    bettor, other = rng.sample(players, 2)
    bettor["bets"] = ["b"] if streets == 1 else [["b"], *[["50%"]] * (streets - 1)]
    if rng.random() < 0.4:
        other["raises"] = ["all-in"]
    if rng.random() < 0.3:
        other["bets"] = [rng.choice(["50%", "all-in"])]
    return Game(
        pot=rng.choice([1, 2]),
        stack=rng.choice([3, 5, 8]) * streets**2,
        streets=streets,
        deal=rng.choice(["independent", "one-deck"]),
        assume=assume,
        choose=["b"] if choose else [],
        oop=players[0],
        ip=players[1],
        **({"ranking": names} if names is NAMES else {}),
    )


def random_points(game, count, seed=0, symbols=None):
    """Rational points of the game's domain."""
    rng, symbols = random.Random(seed), game.symbols.values() if symbols is None else symbols
    domain = [c for c in sympy.And.make_args(game.domain) if c.free_symbols <= set(symbols)]
    while count:
        point = {s: Rational(rng.randint(1, 96 * rng.choice([1, 1, 8])), 97) for s in symbols}
        if holds(sympy.And(*domain), point):
            count -= 1
            yield point


def holds(condition, point):
    return bool(condition.subs(point, simultaneous=True))


def exploitability(game, frequencies, point=None):
    """What both players' best replies gain together, by walking the tree for each pair of hands."""

    def number(formula):
        value = sympy.S(formula).subs(point or {}, simultaneous=True)
        return Fraction(value.p, value.q)

    table = {play.key: number(play.frequency) for play in frequencies}
    assert all(0 <= share <= 1 for share in table.values())
    pot, deals, total = number(game.pot), 0, 0

    def best(node, seat, hand, reach):
        if isinstance(node, Terminal):
            prize = pot / 2 + number(node.stake)
            if node.folder:
                return prize * sum(reach.values()) * (-1 if node.folder is seat else 1)
            beats = {h: (hand.strength > h.strength) - (hand.strength < h.strength) for h in reach}
            return prize * sum(weight * beats[h] for h, weight in reach.items())
        if node.seat is seat or node.forced:
            return max(best(action.node, seat, hand, reach) for action in node.actions)
        onward = (
            (a.node, {h: w * table[node.line, h.name, a.name] for h, w in reach.items()})
            for a in node.actions
        )
        return sum(best(after, seat, hand, weights) for after, weights in onward)

    for seat in Seat:
        for hand in game.player(seat).hands:
            others = (h for h in game.player(seat.other).hands if not h.cards & hand.cards)
            reach = {h: number(h.weight * hand.weight) for h in others}
            deals += sum(reach.values())
            total += best(game.tree.root, seat, hand, reach)
    return total / deals

"""A fine deck in place of the continuum. Its solution suggests the order of the intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from sympy import Expr, Rational

from halfstreet.algebra.numbers import Number, fraction
from halfstreet.algebra.simplex import Nudge, maximise
from halfstreet.exact.form import SequenceForm
from halfstreet.limits import progress
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Hand, Seat
from halfstreet.rules.tree import Decision

Plan = frozenset[tuple[str, str]]  # the lines and actions that either player takes with a hand
Layout = tuple[Plan, ...]  # the plan of each interval, from 0 up; their lengths are left open

FIRST_HANDS = 24
MAX_HANDS = 400
MAX_ROUNDS = 20
TASTE = 1e-3


def fine_deck(game: Game, hands: int) -> Game:
    """The game with equally likely hands 1 (the worst) to `hands`, dealt independently."""
    return _deck(game, _even(hands))


def layouts(game: Game, number: Callable[[Expr], Number]) -> Iterator[Layout]:
    """Guesses from ever finer decks. Hands are split only where the play changes."""

    def amount(formula: Expr) -> Number:
        return fraction(formula) if formula.is_Rational else number(formula)

    edges = _even(FIRST_HANDS)
    for _ in range(MAX_ROUNDS):
        progress(f"{game.title}: solving a deck of {len(edges) - 1} hands")
        plans = _plans(SequenceForm(_deck(game, edges), amount), edges)
        yield tuple(plan for plan, _ in groupby(filter(_is_pure, plans)))
        edges = _finer(edges, plans)
        if len(edges) > MAX_HANDS:
            return


def _even(hands: int) -> list[Rational]:
    return [Rational(k, hands) for k in range(hands + 1)]


def _deck(game: Game, edges: Sequence[Rational]) -> Game:
    spans = enumerate(pairwise(edges), 1)
    hands = tuple(Hand(str(rank), high - low, rank) for rank, (low, high) in spans)[::-1]
    oop, ip = (replace(player, hands=hands, uniform=False) for player in (game.oop, game.ip))
    return game.changed(oop=oop, ip=ip, deal="independent")


def _plans(form: SequenceForm, edges: Sequence[Rational]) -> list[Plan]:
    """All that each hand does in one equilibrium, from the worst hand up."""
    middles = [float(low + high) / 2 for low, high in pairwise(edges)][::-1]
    moves: list[set[tuple[str, str]]] = [set() for _ in middles]
    for seat in Seat:
        side = form.side(seat)
        columns = {
            column: (s.hand, s.line, s.action)
            for s, column in side.masses.items()
            if s.line is not None and s.action is not None
        }
        tastes = {decision.line: _tastes(form, decision) for decision in form.choices[seat]}
        costs = {c: tastes[line](action, middles[h]) for c, (h, line, action) in columns.items()}
        for column in maximise(side.program, Nudge(costs=costs)).values.keys() & columns.keys():
            hand, line, action = columns[column]
            moves[hand].add((line, action))
    return [frozenset(made) for made in reversed(moves)]


def _tastes(form: SequenceForm, decision: Decision) -> Callable[[str, float], float]:
    """A slight reward for each action and hand, which only chooses among equilibria.

    It grows with the hand for a call, so that no hand folds while a worse one calls. For bets and
    raises it is convex, so that the larger the size, the more polar its range. Earlier decisions
    count for more.
    """
    names = [action.name for action in decision.actions]
    unit = TASTE / 4 ** len(decision.line.split())
    wagers = sorted(
        (action for action in decision.actions if action.amount is not None),
        key=lambda action: _size(form, action.node.actions[1].node),
    )
    ranks = {action.name: (k + 1) / len(wagers) for k, action in enumerate(wagers)}
    facing = names[0] == "fold"
    if facing:
        pot = float(form.pot) + 2 * _size(form, decision.actions[0].node)
        bet = _size(form, decision.actions[1].node) - _size(form, decision.actions[0].node)
        pivot = (1 + bet / (pot + bet)) / 2

    def taste(action: str, hand: float) -> float:
        if action not in ranks:
            return unit * hand * (action == "call")
        if not facing:
            return unit * ranks[action] * (hand - 1 / 3) ** 2
        return unit * (hand + ranks[action] * (hand - pivot) ** 2 / 2)

    return taste


def _size(form, node) -> float:
    while isinstance(node, Decision):
        node = node.actions[0].node
    return float(form.number(node.stake))


def _is_pure(plan: Plan) -> bool:
    return len(dict(plan)) == len(plan)


def _finer(edges: Sequence[Rational], plans: Sequence[Plan]) -> list[Rational]:
    """Halve each hand that mixes, differs from a neighbour, or lies at an end."""
    padded = [None, *plans, None]
    middles = (
        (low + high) / 2
        for k, (low, high) in enumerate(pairwise(edges))
        if not (_is_pure(plans[k]) and padded[k] == plans[k] == padded[k + 2])
    )
    return sorted([*edges, *middles])

"""The betting tree with its payoffs. It knows nothing of the players' hands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sympy import Expr, S
from sympy.logic.boolalg import Boolean

from halfstreet.rules.parts import Cards, Lock, Seat, Size

Kind = Literal["check", "bet", "fold", "call", "raise", "deal"]


class Outcome(NamedTuple):
    """One value for each way in which a hand compares with the opponent's."""

    win: Any
    tie: Any
    loss: Any


@dataclass(frozen=True, eq=False)
class Terminal:
    line: str
    stake: Expr  # the chips that both players have put in; an uncalled bet is returned
    folder: Seat | None  # None at a showdown
    payoffs: Mapping[Seat, Outcome]  # what each player ends with, less what they have bet
    cards: Cards = ()


@dataclass(frozen=True, eq=False)
class Action:
    name: str  # such as "call", "bet(75%)" or "deal(heart)"
    kind: Kind
    node: Node
    size: Size | None = None
    amount: Expr | None = None  # for a bet or raise, the player's total on this street
    aliases: tuple[str, ...] = ()  # the names of later sizes that come to the same amount


@dataclass(frozen=True, eq=False)
class Decision:
    """A player's turn. The actions run from the most passive to the bets or raises."""

    line: str
    seat: Seat
    street: int  # from 0
    invested: Expr  # what the player has put in so far, apart from a blind
    pot: Expr  # with every bet so far
    actions: tuple[Action, ...]
    needs: Boolean = S.true  # where the line can be played: each wager on it adds chips
    cards: Cards = ()

    @property
    def forced(self) -> bool:
        return len(self.actions) == 1


@dataclass(frozen=True, eq=False)
class Chance:
    """A public card is dealt. How likely each is depends on the hands, so the deal says that."""

    line: str
    actions: tuple[Action, ...]


Node = Decision | Chance | Terminal


@dataclass(frozen=True, eq=False)
class Tree:
    root: Decision
    warnings: tuple[str, ...] = ()
    opening_bounds: tuple[Boolean, ...] = ()  # that the first bets of the hand are legal
    later_bounds: tuple[Boolean, ...] = ()  # that later chosen sizes are, where they can be played
    forks: tuple[Boolean, ...] = ()  # where one of these fails, the tree is another: see Game.cases

    @cached_property
    def decisions(self) -> Mapping[str, Decision]:
        """Every decision by its line, parents first."""
        return {node.line: node for node in walk(self.root) if isinstance(node, Decision)}

    @cached_property
    def terminals(self) -> tuple[Terminal, ...]:
        return tuple(node for node in walk(self.root) if isinstance(node, Terminal))

    def moves(self, seat: Seat, line: str) -> list[tuple[str, str]]:
        """A player's own actions on the way to a line, each after its own line."""
        actions = line.split()
        steps = ((" ".join(actions[:k]), action) for k, action in enumerate(actions))
        return [
            (at, a) for at, a in steps if at in self.decisions and self.decisions[at].seat is seat
        ]

    def offers(self, lock: Lock) -> Boolean:
        """Where a locked action is on offer."""
        decision = self.decisions.get(lock.line)
        for action in decision.actions if decision else ():
            if action.name == lock.action:
                return self.decisions[action.node.line if action.size else lock.line].needs
        return S.true

    @property
    def bounds(self) -> tuple[Boolean, ...]:
        return *self.opening_bounds, *self.later_bounds

    def rivals(self, lock: Lock) -> Iterator[tuple[Expr, Expr]]:
        """Each amount that a lock names, with each other amount at the same decision."""
        names = [*lock.line.split(), lock.action]
        for count, name in enumerate(names):
            decision = self.decisions.get(" ".join(names[:count]))
            wagers = {a.name: a.amount for a in decision.actions if a.size} if decision else {}
            if name in wagers:
                yield from ((wagers[name], x) for other, x in wagers.items() if other != name)


def substituted(node: Any, values: Mapping[Any, Expr]) -> Any:
    """A node, an action or an amount, with values for symbols in it and in all that follows it."""
    if isinstance(node, Decision | Chance | Terminal | Action):
        parts = {part.name: substituted(getattr(node, part.name), values) for part in fields(node)}
        return replace(node, **parts)
    if isinstance(node, Mapping):
        return {seat: Outcome(*substituted(tuple(own), values)) for seat, own in node.items()}
    if isinstance(node, tuple):
        return tuple(substituted(part, values) for part in node)
    return node.xreplace(values) if isinstance(node, Expr) else node


def walk(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, Terminal):
        for action in node.actions:
            yield from walk(action.node)

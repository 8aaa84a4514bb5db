"""Grow the betting tree from the pot, the stack and each player's sizes.

With symbols in the rules, it may depend on their values whether a size fits the stack. An opening
bet must fit, and so must a size that its player chooses for that very wager: those conditions
bound the domain. Any other size becomes all in where it does not fit, so that it never narrows an
earlier choice. The tree is then grown as if it fitted, and the condition is noted as a *fork*.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

import sympy
from sympy import Expr, Rational, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError
from halfstreet.rules.comparing import canonical
from halfstreet.rules.parts import Cards, Seat, Size
from halfstreet.rules.tree import Action, Chance, Decision, Kind, Node, Outcome, Terminal, Tree

if TYPE_CHECKING:
    from halfstreet.rules.game import Game

MAX_DECISIONS = 20_000


@dataclass(frozen=True)
class Turn:
    """The state of the betting when a player is to act."""

    line: str = ""
    seat: Seat = Seat.OOP
    street: int = 0
    carried: Expr = sympy.S.Zero  # what each player put in on earlier streets
    own: Expr = sympy.S.Zero  # on this street
    facing: Expr = sympy.S.Zero
    wagers: int = 0  # bets and raises on this street
    blind: bool = False  # whether the bet faced is the big blind, whose poster has yet to act
    checker: Seat | None = None  # who has checked on this street
    cards: Cards = ()
    raised: tuple[Boolean, ...] = ()  # that each raise so far exceeds the bet, where it may not
    funded: Boolean = sympy.true  # that no earlier all-in has ended the betting

    def after(self, action: str) -> str:
        return f"{self.line} {action}".lstrip()

    @property
    def needs(self) -> Boolean:
        return sympy.And(*self.raised, self.funded)


class Betting:
    def __init__(self, game: Game) -> None:
        self.game, self._comparer = game, game.comparer()
        self._opening_bounds: dict[Boolean, None] = {}
        self._later_bounds: dict[Boolean, None] = {}
        self._forks = self._comparer.forks
        self._warnings: dict[str, None] = {}
        self._exceeds: dict[tuple[Seat, Size], bool] = {}  # whether a size ever tops the bet faced
        self._twins: dict[tuple[str, Size], list[Size]] = {}  # later sizes with the same amount
        self._count = 0
        self._payoffs = cache(partial(_payoffs, game))  # many lines end with the same stake

    def tree(self, turn: Turn | None = None) -> Tree:
        """From the start of the hand, or from a given turn."""
        root = self._decision(turn or self.start())
        idle = (
            f"{seat.name}'s size {size.text} is never legal, since it adds too little to the bet "
            'faced. A raise in chips is the total to raise to; for an increase, write "by 1".'
            for (seat, size), exceeds in self._exceeds.items()
            if not exceeds
        )
        conditions = (self._opening_bounds, self._later_bounds, self._forks)
        return Tree(root, (*self._warnings, *idle), *map(tuple, conditions))

    def start(self) -> Turn:
        """The smaller blind acts first, and faces the larger as a bet."""
        oop, ip = self.game.oop.blind, self.game.ip.blind
        if oop == ip == 0:
            return Turn()
        seat = Seat.IP if self._test(ip, "<", oop) is sympy.true else Seat.OOP
        own, facing = (ip, oop) if seat is Seat.IP else (oop, ip)
        if canonical(facing - own) == 0:
            own = facing
        elif self._test(own, "<", facing) is not sympy.true:
            raise InputError(
                f'it must be known which blind is the smaller. Add "{own} < {facing}" or '
                f'"{facing} < {own}" to `assume`.'
            )
        return Turn(seat=seat, own=own, facing=facing, wagers=1, blind=True)

    def _decision(self, turn: Turn) -> Decision:
        self._count += 1
        if self._count > MAX_DECISIONS:
            raise InputError(
                f"the betting tree has more than {MAX_DECISIONS:,} decisions. "
                "Use fewer sizes, streets or raises."
            )
        actions = (*self._passive(turn), *self._aggressive(turn))
        player = self.game.player(turn.seat)
        if not actions:
            raise InputError(
                f'{turn.seat.name} has no action after "{turn.line}", since it never does any of '
                f"{', '.join(player.never)}. Remove one from `never`, or add a size."
            )
        pot = self.game.pot + 2 * turn.carried + turn.own + turn.facing
        invested = turn.carried + turn.own - player.blind
        state = turn.line, turn.seat, turn.street, invested, pot
        return Decision(*state, actions, turn.needs, turn.cards)

    def _passive(self, turn: Turn) -> Iterator[Action]:
        never = self.game.player(turn.seat).never
        # A bet of 0 stands for tiny bets, so it is called and not checked.
        posted = turn.street == 0 and self.game.total != self.game.pot  # blinds count as a wager
        owes = turn.own != turn.facing or turn.wagers > posted
        if (owes or "check" in never) and "fold" not in never:
            folded = replace(turn, line=turn.after("fold"), carried=turn.carried + turn.own)
            yield Action("fold", "fold", self._terminal(folded, turn.seat))
        # To call all in is not to limp.
        opens = turn.blind or (turn.seat is Seat.OOP and not turn.wagers)
        opens = opens and self._funded(turn) is not sympy.false
        kind: Kind = "call" if owes else "check"
        if ("limp" in never and opens) if owes else "check" in never:
            return
        after = replace(turn, line=turn.after(kind), own=turn.facing, blind=False)
        if opens:
            after = replace(after, seat=turn.seat.other, checker=None if owes else turn.seat)
        yield Action(kind, kind, self._decision(after) if opens else self._next_street(after))

    def _next_street(self, turn: Turn) -> Node:
        carried, street = canonical(turn.carried + turn.facing), turn.street + 1
        funded = self._funded(turn) if street < self.game.streets else sympy.false
        start = Turn(turn.line, street=street, carried=carried, cards=turn.cards)
        return self._deal(replace(start, raised=turn.raised, funded=funded))

    def _deal(self, turn: Turn) -> Node:
        """The card that comes before a street or, if the betting is over, all that remain."""
        over, seen = turn.funded is sympy.false, len(turn.cards)
        coming = [r.cards[seen] for r in self.game.runouts if r.cards[:-1][:seen] == turn.cards]
        if not coming or (seen == turn.street and not over):
            return self._terminal(turn, None) if over else self._decision(turn)
        actions = []
        for card in dict.fromkeys(coming):
            after = replace(turn, line=turn.after(f"deal({card})"), cards=(*turn.cards, card))
            actions.append(Action(f"deal({card})", "deal", self._deal(after)))
        return Chance(turn.line, tuple(actions))

    def _terminal(self, turn: Turn, folder: Seat | None) -> Terminal:
        payoffs = self._payoffs(turn.carried, folder)
        return Terminal(turn.line, turn.carried, folder, payoffs, turn.cards)

    def _aggressive(self, turn: Turn) -> Iterator[Action]:
        kind: Kind = "raise" if turn.wagers else "bet"
        for size, amount in self.wagers(turn):
            name, enough = f"{kind}({size.text})", self._enough(size, amount, turn)
            sure = enough is sympy.true or self._is_bound(enough, size, turn)
            reply = replace(
                turn,
                line=turn.after(name),
                seat=turn.seat.other,
                own=turn.facing,
                facing=amount,
                wagers=turn.wagers + 1,
                blind=False,
                raised=turn.raised if sure else (*turn.raised, enough),
                funded=self._funded(turn),
            )
            aliases = tuple(
                f"{kind}({twin.text})" for twin in self._twins.pop((turn.line, size), ())
            )
            yield Action(name, kind, self._decision(reply), size, amount, aliases)

    def wagers(self, turn: Turn) -> list[tuple[Size, Expr]]:
        """Each size on offer, with the player's total for the street. No two are equal."""
        player = self.game.player(turn.seat)
        menu = (player.raises if turn.wagers else player.bets)[turn.street]
        offered: dict[Expr, Size] = {}
        for size in menu if menu and self.may_wager(turn) else ():
            amount = self._legal_amount(size, turn)
            if amount is not None and (first := offered.setdefault(amount, size)) is not size:
                self._twins.setdefault((turn.line, first), []).append(size)
        return [(size, amount) for amount, size in offered.items()]

    def may_wager(self, turn: Turn) -> bool:
        barred = turn.checker is turn.seat and "check-raise" in self.game.player(turn.seat).never
        capped = turn.wagers > self.game.max_raises
        return not (barred or capped or self._funded(turn) is sympy.false)

    def amount(self, size: Size, turn: Turn) -> Expr:
        """The street's total after this size, whether or not it is legal."""
        pot, stack = self.game.pot, self.game.stack
        called = canonical(pot + 2 * (turn.carried + turn.facing))
        if size.value is not None:
            value = self._comparer.resolve(size.value)
            if size.kind in ("share", "by"):
                return turn.facing + (value * called if size.kind == "share" else value)
            return value * turn.facing if size.kind == "multiple" else value
        if stack is None:
            raise InputError(f'the size "{size.text}" needs a stack. Add `stack`.')
        left = self.game.streets - turn.street
        if size.kind == "all-in" or left == 1:
            return stack - turn.carried
        # The pot grows by the same factor on each street that is left, up to both stacks.
        final = sympy.factor(pot + 2 * stack)
        grown = self._power(final, Rational(1, left)) * self._power(called, 1 - Rational(1, left))
        return turn.facing + (grown - called) / 2

    def _power(self, pot: Expr, exponent: Rational) -> Expr:
        """A power of a pot, which is multiplied out if the sign of each of its factors is known."""
        factors = []
        for base, power in (factor.as_base_exp() for factor in sympy.Mul.make_args(pot)):
            if pot.is_Add or self._test(base, ">=", sympy.S.Zero) is sympy.true:
                factors.append(base ** (power * exponent))
            elif self._test(base, "<=", sympy.S.Zero) is sympy.true:
                factors.append((-base) ** (power * exponent))
            else:
                return pot**exponent
        return sympy.Mul(*factors)

    def _legal_amount(self, size: Size, turn: Turn) -> Expr | None:
        amount = canonical(self.amount(size, turn))
        exceeds = self._enough(size, amount, turn)
        key = turn.seat, size
        self._exceeds[key] = self._exceeds.get(key, False) or exceeds is not sympy.false
        if exceeds is sympy.false:
            return None
        if self.game.stack is not None and size.value is not None:
            behind = canonical(self.game.stack - turn.carried)
            fits = self._test(amount, "<=", behind)
            if fits is sympy.false:
                self._warnings[f"size {size.text} is above the stack, so it is all in."] = None
            if fits is sympy.false or self._test(amount, "<", behind) is sympy.false:
                return behind
            self._note(fits, size, turn)
        self._note(exceeds, size, turn)
        return amount

    def least(self, turn: Turn) -> Expr:
        """The total of a raise that adds as much as the last wager, or as the big blind."""
        return canonical(2 * turn.facing - (turn.own if turn.wagers > 1 else 0))

    def _enough(self, size: Size, amount: Expr, turn: Turn) -> Boolean:
        """That a wager adds chips and, under `min_raise`, as many as the last one or all."""
        stack = self.game.stack
        if not (self.game.min_raise and turn.wagers):
            return sympy.true if size.value is None else self._test(amount, ">", turn.facing)
        full = self._test(amount, ">=", self.least(turn))
        if stack is None or full is sympy.true:
            return full
        either = full | self._test(amount, ">=", canonical(stack - turn.carried))
        return (
            sympy.true
            if isinstance(either, sympy.Or) and not self._comparer.possible(~either)
            else either
        )

    def _note(self, condition: Boolean, size: Size, turn: Turn) -> None:
        """Record a condition for a size to be played as it is written."""
        if condition is sympy.true:
            return
        if not self._is_bound(condition, size, turn):
            self._forks[condition] = None
            return
        bounds = self._later_bounds if turn.street or turn.wagers else self._opening_bounds
        bounds[condition | self._absent(turn)] = None
        if (funded := self._funded(turn)) is not sympy.true:
            self._forks[funded] = None

    def _is_bound(self, condition: Boolean, size: Size, turn: Turn) -> bool:
        """Whether the condition can join the domain without narrowing an earlier choice."""
        if not (turn.street or turn.wagers):
            return True
        player = self.game.player(turn.seat)
        menus = [menu for pair in zip(player.bets, player.raises, strict=True) for menu in pair]
        earlier = menus[: 2 * turn.street + bool(turn.wagers)]
        spent = (turn.carried + turn.facing).free_symbols.union(
            *(other.symbols for menu in earlier for other in menu)
        )
        own = player.symbols.intersection(self.game.choose)
        if not own & size.symbols - spent - {*self.game.in_several_spots}:
            return False
        return not (condition | self._absent(turn)).has(*set(self.game.choose) - own)

    def _absent(self, turn: Turn) -> Boolean:
        """Where nobody can bet at this turn, or play never comes to it."""
        return sympy.Or(*(sympy.to_nnf(~part) for part in (*turn.raised, self._funded(turn))))

    def _funded(self, turn: Turn) -> Boolean:
        """That chips are left behind after a call."""
        if self.game.stack is None:
            return sympy.true
        funded = self._test(self.game.stack, ">", canonical(turn.carried + turn.facing))
        # An action that adds no chips stands in for a check or call, unless a rule restricts those.
        never = {*self.game.oop.never, *self.game.ip.never}
        if funded.free_symbols and (self.game.locks or never & {"check", "limp"}):
            self._forks[funded] = None
        return funded

    def _test(self, left: Expr, sign: str, right: Expr) -> Boolean:
        return self._comparer.test(left, sign, right)


def sizes_in_several_spots(game: Game) -> tuple[Symbol, ...]:
    """The chosen sizes that one line must not bound, since another line has other chips in.

    Lines may still differ in which of the chooser's other sizes were played, as those can be
    left out. A raise of such a size cannot.
    """
    spots: dict[Symbol, set[tuple[Expr, ...]]] = {size: set() for size in game.choose}
    for node in game.tree.decisions.values() if game.choose else ():
        spot = tuple(map(canonical, (node.pot, node.invested)))
        for size in {s for a in node.actions if a.size for s in a.size.symbols} & spots.keys():
            spots[size].add(spot)

    def are_alike(size: Symbol) -> bool:
        own = dict.fromkeys(game.player(game.chooser(size)).symbols & spots.keys(), sympy.S.Zero)
        played = {frozenset(sympy.Tuple(*spot).free_symbols & own.keys()) for spot in spots[size]}
        rests = {tuple(canonical(chips.xreplace(own)) for chips in spot) for spot in spots[size]}
        return len(rests) <= 1 and len(played) == len(spots[size])

    return tuple(size for size in game.choose if not are_alike(size))


def _payoffs(game: Game, stake: Expr, folder: Seat | None) -> dict[Seat, Outcome]:
    """The winner gains the pot and the stake. Blinds are sunk, like the rest of the pot."""
    payoffs, shares = {}, (game.pot + stake, game.pot / 2, -stake)
    for seat in Seat:
        win, tie, loss = (x + game.player(seat).blind for x in shares)
        if folder:
            win = tie = loss = loss if folder is seat else win
        payoffs[seat] = Outcome(win, tie, loss)
    return payoffs

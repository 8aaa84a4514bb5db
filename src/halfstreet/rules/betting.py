"""Grow the betting tree from the pot, the stack and each player's sizes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import sympy
from sympy import Expr, Rational
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError
from halfstreet.notation.arithmetic import has_root
from halfstreet.rules.parts import Player, Seat, Size
from halfstreet.rules.tree import Action, Decision, Kind, Terminal, Tree

MAX_DECISIONS = 20_000


@dataclass(frozen=True)
class _Turn:
    line: str = ""
    seat: Seat = Seat.OOP
    street: int = 0
    carried: Expr = sympy.S.Zero  # what each player put in on earlier streets
    own: Expr = sympy.S.Zero  # on this street
    facing: Expr = sympy.S.Zero
    wagers: int = 0  # bets and raises on this street

    def after(self, action: str) -> str:
        return f"{self.line} {action}".lstrip()


@dataclass
class Betting:
    """The rules of betting. `possible` says whether the assumptions leave room for a condition."""

    pot: Expr
    stack: Expr | None
    streets: int
    max_raises: int
    players: Mapping[Seat, Player]
    possible: Callable[[Boolean], bool]
    _legal: dict[Boolean, None] = field(default_factory=dict)
    _warnings: dict[str, None] = field(default_factory=dict)
    _count: int = 0

    def tree(self) -> Tree:
        root = self._decision(_Turn())
        return Tree(root, tuple(self._legal), tuple(self._warnings))

    def _decision(self, turn: _Turn) -> Decision:
        self._count += 1
        if self._count > MAX_DECISIONS:
            raise InputError(
                f"the betting tree has more than {MAX_DECISIONS:,} decisions. "
                "Use fewer sizes, streets or raises."
            )
        actions = (*self._passive(turn), *self._wagers(turn))
        pot = self.pot + 2 * turn.carried + turn.own + turn.facing
        return Decision(turn.line, turn.seat, turn.street, turn.carried + turn.own, pot, actions)

    def _passive(self, turn: _Turn) -> Iterator[Action]:
        if turn.wagers:
            folded = Terminal(turn.after("fold"), turn.carried + turn.own, turn.seat)
            yield Action("fold", "fold", folded)
            yield Action("call", "call", self._next_street(turn, "call"))
        elif turn.seat is Seat.OOP:
            behind = replace(turn, line=turn.after("check"), seat=Seat.IP)
            yield Action("check", "check", self._decision(behind))
        else:
            yield Action("check", "check", self._next_street(turn, "check"))

    def _next_street(self, turn: _Turn, action: str) -> Decision | Terminal:
        carried = _tidy(turn.carried + turn.facing)
        all_in = self.stack is not None and _tidy(self.stack - carried) == 0
        if all_in or turn.street + 1 == self.streets:
            return Terminal(turn.after(action), carried, None)
        return self._decision(_Turn(turn.after(action), street=turn.street + 1, carried=carried))

    def _wagers(self, turn: _Turn) -> Iterator[Action]:
        if turn.wagers > self.max_raises:
            return
        player = self.players[turn.seat]
        kind: Kind = "raise" if turn.wagers else "bet"
        offered: set[Expr] = set()
        for size in (player.raises if turn.wagers else player.bets)[turn.street]:
            amount = self._legal_amount(size, turn)
            if amount is None or amount in offered:
                continue
            offered.add(amount)
            name = f"{kind}({size.text})"
            reply = replace(turn, line=turn.after(name), seat=turn.seat.other)
            reply = replace(reply, own=turn.facing, facing=amount, wagers=turn.wagers + 1)
            yield Action(name, kind, self._decision(reply), size, amount)

    def _legal_amount(self, size: Size, turn: _Turn) -> Expr | None:
        """The street's total after this size, or None if it is not offered."""
        behind = None if self.stack is None else _tidy(self.stack - turn.carried)
        if behind is not None and not self._can(behind - turn.facing):
            return None
        amount = _tidy(self._amount(size, turn))
        if not self._can(amount - turn.facing):
            return None
        if behind is not None:
            spare = _tidy(behind - amount)
            if spare == 0 or (size.kind == "geometric" and not turn.wagers):
                return amount
            if not (self.possible(spare >= 0) if spare.free_symbols else spare >= 0):
                self._warnings[f"size {size.text} is above the stack, so it is all in."] = None
                return behind
            self._require(amount <= behind if spare.free_symbols else sympy.true)
        if size.kind != "geometric":
            self._require(amount > turn.facing if (amount - turn.facing).free_symbols else True)
        return amount

    def _amount(self, size: Size, turn: _Turn) -> Expr:
        called = _tidy(self.pot + 2 * (turn.carried + turn.facing))
        if size.kind == "chips":
            return size.value
        if size.kind == "share":
            return turn.facing + size.value * called
        if size.kind == "multiple":
            return size.value * turn.facing
        if self.stack is None:
            raise InputError(f'the size "{size.text}" needs a stack. Add `stack`.')
        left = self.streets - turn.street
        if size.kind == "all-in" or left == 1:
            return self.stack - turn.carried
        # The pot grows by the same factor on each street that is left, up to both stacks.
        final = sympy.factor(self.pot + 2 * self.stack)
        grown = _power(final, Rational(1, left)) * _power(called, 1 - Rational(1, left))
        return turn.facing + (grown - called) / 2

    def _can(self, excess: Expr) -> bool:
        excess = _tidy(excess)
        return self.possible(excess > 0) if excess.free_symbols else bool(excess > 0)

    def _require(self, condition: Boolean) -> None:
        if condition not in (True, sympy.true):
            self._legal[condition] = None


def _power(base: Expr, exponent: Rational) -> Expr:
    """Pots are positive, so a power of a product of powers may be multiplied out."""
    factors = (factor.as_base_exp() for factor in sympy.Mul.make_args(base))
    if base.free_symbols and base.is_Mul and base.could_extract_minus_sign():
        return base**exponent
    return sympy.Mul(*(root ** (power * exponent) for root, power in factors))


def _tidy(amount: Expr) -> Expr:
    """One spelling for each amount, so that equal amounts compare equal."""
    if amount.is_Atom:
        return amount
    if has_root(amount):
        return sympy.expand_mul(amount, deep=False)
    return sympy.expand(amount) if amount.is_polynomial() else sympy.cancel(amount)

"""A quantity's value across all the equilibria of one regime, with symbols for what is free."""

from collections.abc import Iterator
from typing import Any

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import Condition, all_of
from halfstreet.algebra.linear import CONSTANT, Row
from halfstreet.algebra.translate import compare
from halfstreet.audit.cases import UNDEFINED, Caveat
from halfstreet.errors import IndefiniteError
from halfstreet.propositions.quantities import Quantity
from halfstreet.rules.deal import Deal
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat
from halfstreet.rules.tree import Decision
from halfstreet.rules.values import Outlook, best_action
from halfstreet.solvers.continuum.frequencies import frequency_range
from halfstreet.solvers.continuum.thresholds import threshold_range
from halfstreet.solvers.point.solve import FiniteSolution
from halfstreet.solvers.sequence_form import Sequence


class Equilibria:
    """Reads a Regime or a Solution. Values that `free` symbols may take are bound by `limits`."""

    def __init__(self, game: Game, solved: Any, tag: str, reported: bool) -> None:
        self._game, self._solved, self._tag, self._reported = game, solved, tag, reported
        self._expr = solved.numbers.expr if isinstance(solved, FiniteSolution) else self._formula
        self._forms: dict[Seat, list[Row]] = {seat: [] for seat in Seat}
        self._bounds: list[Condition] = []
        self._wholes: list[Expr] = []
        self.free: dict[Symbol, None] = {}
        self._caveats = Caveat.NONE

    @property
    def caveats(self) -> Caveat:
        """Those of the values that have been read so far."""
        if not any(self._forms.values()):
            return self._caveats
        exhaustive = isinstance(self._solved, FiniteSolution) or self._solved.exhaustive
        return Caveat.STRATEGIC if exhaustive else Caveat.STRATEGIC | Caveat.INCOMPLETE

    def limits(self) -> Condition:
        signed = [
            compare(self._affine(seat, form), ">=")
            for seat, forms in self._forms.items()
            if forms
            for form in self._solved.families[seat].limits(forms)
        ]
        return all_of([*signed, *self._bounds])

    def value(self, quantity: Quantity) -> tuple[Expr, Condition]:
        """The quantity, and the equilibria in which it has a value."""
        self._wholes.clear()
        return self._value(quantity), all_of(compare(whole, ">") for whole in self._wholes)

    def _value(self, quantity: Quantity) -> Expr:
        seat, index = quantity.seat or Seat.OOP, quantity.index or 0
        if quantity.kind == "ev" and quantity.hand is None:
            return self._solved.ev.of(seat)
        if quantity.kind == "threshold":
            return self._threshold(quantity.line or "", index)
        if self._game.uniform:
            return self._of_range(quantity)
        if quantity.kind == "incentive":
            if len(self._game.locks) < len(quantity.game.locks):
                raise IndefiniteError("a lock has no incentive where its size is unused")
            family = self._solved.families[seat.other]
            paid = self._read(seat.other, family.forms[family.side.incentives[index - 1]])
            return paid / self._expr(self._solved.form.deal.total)
        hands = self._game.player(seat).hands
        chosen = [k for k, hand in enumerate(hands) if quantity.hand in (None, hand.name)]
        if quantity.kind == "ev":
            outlook, root = self._outlook(seat), self._game.tree.root
            return outlook.value(chosen[0], root) / outlook.weight(chosen[0], root)
        decision = self._game.tree.decisions.get(quantity.line or "")
        return self._at_decision(quantity, decision, chosen) if decision else self._absent(quantity)

    def _threshold(self, line: str, index: int) -> Expr:
        if self._reported:
            self._caveats |= Caveat.REPORTED
            return self._solved.thresholds.get((line, index), UNDEFINED)
        return self._between(
            threshold_range(self._solved, line, index), f"threshold {index} {line}"
        )

    def _of_range(self, quantity: Quantity) -> Expr:
        """A frequency, share or mass in a [0,1] game, where it is that of the whole range."""
        line, action, conditional = (
            quantity.line or "",
            quantity.action or "",
            quantity.kind == "freq",
        )
        if quantity.kind not in ("freq", "share", "mass"):
            raise IndefiniteError(f"in a uniform game, {quantity.kind} cannot be judged")
        decision = self._game.tree.decisions.get(line)
        if not decision or action not in (offer.name for offer in decision.actions):
            return self._absent(quantity)
        if self._reported:
            self._caveats |= Caveat.REPORTED
            return self._ratio(
                self._solved.mass(line, action),
                self._solved.mass(line) if conditional else sympy.S.One,
            )
        ends = (
            (sympy.S.Zero, sympy.S.One)
            if self._game.symbols
            else frequency_range(self._solved, line, action, conditional)
        )
        return self._between(ends, f"{quantity.kind} {line} {action}")

    def _between(self, ends: tuple[Expr, Expr] | None, name: str) -> Expr:
        if ends is None or ends[0] == ends[1]:
            return ends[0] if ends else UNDEFINED
        anywhere = self._symbol(name)
        self._bounds += [compare(anywhere, ">=", ends[0]), compare(anywhere, "<=", ends[1])]
        return anywhere

    def _absent(self, quantity: Quantity) -> Expr:
        """An action that is not on offer at these sizes is never taken."""
        offered = quantity.kind == "freq" and quantity.line in self._game.tree.decisions
        return sympy.S.Zero if offered or quantity.kind in ("share", "mass") else UNDEFINED

    def _at_decision(self, quantity: Quantity, decision: Decision, hands: list[int]) -> Expr:
        seat = decision.seat
        action = next((a for a in decision.actions if a.name == quantity.action), None)
        if action is None:
            return self._absent(quantity)
        if quantity.kind == "action_ev":
            if quantity.hand is None:
                raise IndefiniteError("action_ev is for one hand, not a whole range")
            outlook = self._outlook(seat)
            value = outlook.action_value(hands[0], decision, action)
            return self._ratio(value, outlook.weight(hands[0], decision))
        left = {hand: Deal(self._game).presence(seat, hand, decision.cards) for hand in hands}
        taking = sympy.Add(*(left[h] * self._mass(seat, h, action.node.line) for h in hands))
        if quantity.kind == "mass":
            return taking
        if quantity.kind == "share":
            if len(hands) == 1 and self._mass(seat, hands[0], "") == 0:
                return self._any_share(seat, hands[0], action.node.line)
            dealt = sympy.Add(*(left[h] * self._mass(seat, h, "") for h in hands))
            return sympy.cancel(taking / dealt) if dealt else UNDEFINED
        if decision.forced:
            return sympy.S.One
        sequence = Sequence(seat, hands[0], decision.line, action.name)
        if (
            len(hands) == 1
            and (fixed := self._solved.families[seat].frequency(sequence)) is not None
        ):
            return self._expr(fixed)
        coming = sympy.Add(*(left[h] * self._mass(seat, h, decision.line) for h in hands))
        if coming == 0 and len(hands) == 1:
            return dict(self._any_mix(decision, hands[0]))[action.name]
        return self._ratio(taking, coming)

    def _ratio(self, part: Expr, whole: Expr) -> Expr:
        """Only the equilibria that come to a decision say anything about it."""
        if not whole.is_number:
            self._wholes.append(whole)
        return UNDEFINED if whole == 0 else part / whole

    def _any_mix(self, decision: Decision, hand: int) -> Iterator[tuple[str, Expr]]:
        """Where a hand never comes, it may do anything."""
        shares = [self._symbol(f"{hand} {action.node.line}") for action in decision.actions[1:]]
        for action, share in zip(decision.actions, [1 - sympy.Add(*shares), *shares], strict=True):
            self._bounds.append(compare(share, ">="))
            yield action.name, share

    def _any_share(self, seat: Seat, hand: int, line: str) -> Expr:
        """A hand of weight 0 may play each of its decisions on the line in any way."""
        tree = self._game.tree
        mixes = ((self._any_mix(tree.decisions[at], hand), x) for at, x in tree.moves(seat, line))
        return sympy.Mul(*(dict(mix)[action] for mix, action in mixes))

    def _outlook(self, seat: Seat) -> Outlook:
        others = range(len(self._game.player(seat.other).hands))

        def reach(line: str) -> list[Expr]:
            return [self._mass(seat.other, other, line) for other in others]

        return Outlook(Deal(self._game), seat, reach, self._best)

    def _best(self, decision: Decision, hand: int, value: Any) -> Expr:
        if any(self._game.tree.decisions[k.line].seat is decision.seat for k in self._game.locks):
            raise IndefiniteError("a locked player's single hands have no EV of their own")
        return best_action(decision, hand, value)

    def _mass(self, seat: Seat, hand: int, line: str) -> Expr:
        sequence = self._solved.form.parent(seat, hand, line)
        return self._read(seat, self._solved.families[seat].mass(sequence))

    def _read(self, seat: Seat, form: Row) -> Expr:
        self._forms[seat].append(form)
        return self._affine(seat, form)

    def _affine(self, seat: Seat, form: Row) -> Expr:
        def unit(column: int) -> Expr:
            return sympy.S.One if column == CONSTANT else self._symbol(f"{seat} {column}")

        return sympy.Add(*(self._expr(entry) * unit(column) for column, entry in form.items()))

    def _symbol(self, name: str) -> Symbol:
        symbol = Symbol(f"free({self._tag} {name})")
        self.free[symbol] = None
        return symbol

    def _formula(self, value: Any) -> Expr:
        return self._solved.expr(value)

"""Compare symbolic amounts in the light of a game's assumptions."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError, MethodError
from halfstreet.notation.arithmetic import has_root

MAX_COMPARISONS = 1_000
_COMPARISONS = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}


class Comparer:
    """`forks` gathers the undecided conditions on which the shape of the game depends."""

    def __init__(self, assumptions: Iterable[Boolean]) -> None:
        self.given = sympy.And(*assumptions)
        self._answers: dict[Boolean, bool] = {}
        self._tests: dict[tuple[Expr, str, Expr], Boolean] = {}
        self.forks: dict[Boolean, None] = {}

    def test(self, left: Expr, sign: str, right: Expr) -> Boolean:
        """A comparison, which is true or false if the assumptions decide it."""
        if left.is_Rational and right.is_Rational:  # SymPy takes ten times as long
            holds = _COMPARISONS[sign](left.p * right.q, right.p * left.q)
            return sympy.true if holds else sympy.false
        if (left, sign, right) not in self._tests:
            self._tests[left, sign, right] = self._decide(left, sign, right)
        return self._tests[left, sign, right]

    def _decide(self, left: Expr, sign: str, right: Expr) -> Boolean:
        gap = sympy.Rel(canonical(left - right), 0, sign)
        if not gap.free_symbols:
            return gap
        if not self.possible(gap):
            return sympy.false
        return sympy.Rel(left, right, sign) if self.possible(~gap) else sympy.true

    def resolve(self, formula: Expr) -> Expr:
        """The formula, with each minimum, maximum or absolute value settled if it can be."""
        kinds = sympy.Min, sympy.Max, sympy.Abs
        return formula.replace(lambda part: isinstance(part, kinds), self._branch)

    def _branch(self, formula: Expr) -> Expr:
        if isinstance(formula, sympy.Abs):
            formula = sympy.Max(formula.args[0], -formula.args[0], evaluate=False)
        first, second, *rest = formula.args
        sign = "<=" if isinstance(formula, sympy.Min) else ">="
        for kept, other in ((first, second), (second, first)):
            if self.test(kept, sign, other) is sympy.true:
                return self.resolve(formula.func(kept, *rest))
        self.forks[first <= second] = None
        return formula

    def possible(self, condition: Boolean) -> bool:
        from halfstreet.algebra.prover import may_hold  # z3 is slow to import

        if condition not in self._answers:
            if len(self._answers) == MAX_COMPARISONS:
                raise InputError(
                    f"the betting tree compares more than {MAX_COMPARISONS:,} symbolic amounts. "
                    "Use fewer sizes, streets or raises, or numbers in place of symbols."
                )
            self._answers[condition] = self._seen(condition) or may_hold(self.given & condition)
        return self._answers[condition]

    def _seen(self, condition: Boolean) -> bool:
        """Whether it holds at a sample point, which is far quicker to tell."""
        from halfstreet.algebra.translate import condition as signs

        with suppress(MethodError):
            known = condition.free_symbols <= self.given.free_symbols
            return known and any(map(signs(condition).holds, self._points))
        return False

    @cached_property
    def _points(self) -> list[Any]:
        from halfstreet.algebra.space import Space
        from halfstreet.algebra.translate import condition as signs

        space = Space(sorted(self.given.free_symbols, key=str), signs(self.given), ())
        return list(islice(space.samples(200), 20))


@lru_cache(maxsize=4096)
def canonical(amount: Expr) -> Expr:
    """One spelling for each amount, so that equal amounts compare equal."""
    if amount.is_Atom:
        return amount
    if has_root(amount):
        return sympy.expand_mul(amount, deep=False)
    return sympy.expand(amount) if amount.is_polynomial() else sympy.cancel(amount)

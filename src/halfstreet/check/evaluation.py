"""The value of a syntax tree at one point, worked out just as it is written."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cmp_to_key, reduce
from itertools import pairwise
from operator import add, mul
from typing import Any

from flint import arb, fmpq
from sympy import Symbol

from halfstreet.check import numbers
from halfstreet.check.numbers import Real, UnsureError, is_infinite, order, sign
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Term, Test

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
#: One denominator is odd, so that (-1)**n is seen to swing.
_STEPS_OF_A_LIMIT = (fmpq(1, 10**20), fmpq(1, 10**32 + 1), fmpq(1, 10**44))


class Absent(Enum):
    """Why a best size is not played."""

    UNUSED = auto()
    APPROACHED = auto()


Point = Mapping[Symbol, Real]  # a chosen size may be Absent.UNUSED
#: Gives a quantity's value at its inputs, None if it has none, and why it is absent if it is.
Solver = Callable[[Any, Point, "Evaluation"], tuple[Real | None, Absent | None]]


def _no_solver(*_: object) -> tuple[None, None]:
    raise UnsureError


@dataclass(frozen=True)
class Evaluation:
    point: Point
    solver: Solver = _no_solver
    side: int = 1  # on which derivatives are taken
    approaching: bool = False  # whether a best size that is not attained counts as its limit
    moving: bool = False  # whether this is one step of a derivative or limit
    room: fmpq | None = None  # the distance to a limit's point, which no slope may step over
    absences: set[Absent] = field(default_factory=set)  # those that have been met

    def truth(self, test: Test) -> bool | None:
        """None if it cannot be told."""
        match test:
            case syntax.And(tests):
                return every(map(self.truth, tests))
            case syntax.Or(tests):
                return negated(every(negated(self.truth(part)) for part in tests))
        assert isinstance(test, syntax.Relation)
        try:
            left, right = self.value(test.left), self.value(test.right)
        except UnsureError:
            return None
        if left is None or right is None:
            return test.negated
        if (found := order(left, right)) is not None:
            return found in _SIGNS[test.sign]
        return True if 0 in _SIGNS[test.sign] and numbers.is_narrow(left, right) else None

    def value(self, term: Term) -> Real | None:
        """None if it has no value. Raises UnsureError if that cannot be told."""
        match term:
            case syntax.Number(number):
                return numbers.real(number)
            case syntax.Variable(symbol):
                return None if self.point[symbol] is Absent.UNUSED else self.point[symbol]
            case syntax.Infinity():
                return math.inf
            case syntax.Named(meaning=meaning):
                return self.value(meaning)
            case syntax.Cases():
                return self._cases(term)
            case syntax.Function():
                value = self._function(term)
                return None if value is Absent.UNUSED else value
        values = [self.value(part) for part in term.parts]  # type: ignore[arg-type]
        return None if any(value is None for value in values) else _operation(term, *values)

    def _cases(self, cases: syntax.Cases) -> Real | None:
        applying = [self.truth(test) for _, test in cases.rows]
        if None in applying:
            raise UnsureError
        terms = [term for (term, _), applies in zip(cases.rows, applying, strict=True) if applies]
        values = [self.value(term) for term in terms or filter(None, [cases.otherwise])]
        if not values or any(value is None for value in values):
            return None
        return None if any(order(*pair) for pair in pairwise(values)) else values[0]

    def _function(self, function: syntax.Function) -> Real | None:
        inputs = {symbol: self._input(term) for symbol, term in function.arguments.items()}
        if any(value is None or is_infinite(value) for value in inputs.values()):
            return None
        if isinstance(function, syntax.Calculus):
            if any(value is Absent.UNUSED for value in inputs.values()):
                return None
            inside = replace(self, point=inputs, approaching=False, moving=True, absences=set())
            if isinstance(function, syntax.Derivative):
                return inside._derivative(function)
            if isinstance(function, syntax.Integral):
                return inside._integral(function)
            return inside._limit(function)  # type: ignore[arg-type]
        value, absence = self.solver(function, inputs, self)
        self.absences.update(filter(None, [absence]))
        if absence is Absent.APPROACHED and not (self.approaching or is_infinite(value)):
            return None
        return absence if absence is Absent.UNUSED else value

    def _input(self, term: Term) -> Real | None:
        """A size that is best left unused is passed on as such."""
        meaning = syntax.unnamed(term)
        if isinstance(meaning, syntax.Variable):
            return self.point[meaning.symbol]
        return self._function(meaning) if isinstance(meaning, syntax.Function) else self.value(term)

    def _moved(self, node: syntax.Calculus, value: Real) -> Real | None:
        return replace(self, point={**self.point, node.variable: value}).value(node.formula)

    def _derivative(self, node: syntax.Derivative) -> Real | None:
        """On this side, or on the other if the formula ends here."""
        for lower in range(1, node.order):
            slopes = [self._slope(node, lower, side) for side in (1, -1)]
            if all(slope is not None for slope in slopes) and order(*slopes):
                return None  # a kink has no higher derivative
        slope = self._slope(node, node.order, self.side)
        if slope is None and not self._goes_on(node, self.side):
            return self._slope(node, node.order, -self.side)
        return slope

    def _goes_on(self, node: syntax.Derivative, side: int) -> bool:
        return self._difference(node, 1, side * self._step(node, 1)) is not None

    def _step(self, node: syntax.Derivative, times: int) -> fmpq:
        scale = abs(numbers.middle(self.point.get(node.variable, 0))) or 1
        step = scale / fmpq(10) ** (50 // (times + 1))
        return step if self.room is None else min(step, self.room / 10**6)

    def _slope(self, node: syntax.Derivative, times: int, side: int) -> Real | None:
        """Two finite differences, whose distance bounds the error. With no slope they grow."""
        step = side * self._step(node, times)
        coarse, fine = (self._difference(node, times, h) for h in (step, step / 1024))
        if coarse is None or fine is None or abs(fine) > abs(coarse) * 21 / 20 > 1:
            return None
        return numbers.around(fine, fine - coarse)

    def _difference(self, node: syntax.Derivative, times: int, step: fmpq) -> Real | None:
        start = self.point.get(node.variable, 0)
        values: list[Any] = [self._moved(node, start + k * step) for k in range(times + 1)]
        if any(value is None or is_infinite(value) for value in values):
            return None
        while len(values) > 1:
            values = [(high - low) / step for low, high in pairwise(values)]
        return values[0]

    def _integral(self, node: syntax.Integral) -> Real | None:
        low, high = self.value(node.low), self.value(node.high)
        if low is None or high is None:
            return None
        if node.formula.has(syntax.Call, syntax.Cases):  # a quadrature may miss a narrow piece
            raise UnsureError
        if not numbers.is_narrow(low, high):  # an end differs between equilibria
            raise UnsureError
        if not node.formula.has(syntax.Answer):
            return numbers.integral(lambda x: self._moved(node, x), low, high, quickly=False)
        # A game is solved at every point, so fewer are taken. They may miss a narrow regime.
        rough = numbers.integral(lambda x: self._moved(node, x), low, high, quickly=True)
        if is_infinite(high):
            raise UnsureError
        return numbers.around(rough, (abs(rough) + abs(high - low)) / 20)

    def _limit(self, node: syntax.Limit) -> Real | None:
        if (point := self.value(node.point)) is None:
            return None
        if is_infinite(point):
            return _end([self._moved(node, sign(point) / step) for step in _STEPS_OF_A_LIMIT])
        sides = [{"+": 1, "-": -1}[mark] for mark in node.side]
        near = [(replace(self, room=step), step) for step in _STEPS_OF_A_LIMIT]
        paths = ([there._moved(node, point + s * step) for there, step in near] for s in sides)
        ends = [end for end in map(_end, paths) if end is not None]
        return ends[0] if ends and not order(ends[0], ends[-1]) else None


def every(truths: Iterable[bool | None]) -> bool | None:
    found: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        found = found and truth
    return found


def negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _operation(term: Term, *values: Real) -> Real | None:
    match term:
        case syntax.Negative():
            return -values[0]
        case syntax.Call(function="abs"):
            return abs(values[0])
        case syntax.Call(function=function):
            if any(
                order(*pair) is None and not numbers.is_narrow(*pair) for pair in _pairs(values)
            ):
                raise UnsureError
            ordered = sorted(values, key=cmp_to_key(lambda one, two: order(one, two) or 0))
            return ordered[0 if function == "min" else -1]
    if any(map(is_infinite, values)):
        return None
    match term:
        case syntax.Sum():
            return reduce(add, values)
        case syntax.Product():
            return reduce(mul, values)
        case syntax.Quotient():
            return values[0] / values[1] if sign(values[1]) else None
        case syntax.Power():
            return numbers.power(*values)
        case syntax.Root():
            return _root(*values)
    raise TypeError(term)


def _pairs(values: tuple[Real, ...]) -> Iterable[tuple[Real, Real]]:
    return ((one, two) for place, one in enumerate(values) for two in values[:place])


def _root(base: Real, index: Real) -> Real | None:
    if not sign(index):
        return None
    if isinstance(index, fmpq) and index.q == 1 and index.p % 2 and sign(base) < 0:
        return -numbers.power(-base, 1 / index)  # type: ignore[operator]
    return numbers.power(base, 1 / index)


def _end(path: list[Real | None]) -> Real | None:
    """What three ever nearer values tend to."""
    far, near, last = path
    if last is None or is_infinite(last):
        return last
    if far is None or near is None or is_infinite(far) or is_infinite(near):
        raise UnsureError
    if abs(last) > 1000 * abs(near) and abs(last) > 10**6:
        if sign(near) == -sign(last):  # it swings as it grows
            raise UnsureError
        return math.inf * sign(last)
    first, second = abs(arb(near - far)), abs(arb(last - near))
    if second.lower() > first.upper() / 100:
        raise UnsureError
    return numbers.around(last, last - near)

"""The second opinion's numbers: exact fractions where it can, and else intervals."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb, fmpq
from sympy import Expr, Rational

Real = Any  # an fmpq, an arb interval, or a float that is infinite

PRECISION = 400  # bits, for the intervals
DIGITS = 90  # to which an irrational number is rounded before a game is solved at it
BLUR = fmpq(1, 10**60)  # allowed for what that rounding does to the solution
NARROW = fmpq(1, 10**8)  # an interval counts as a number if it is this narrow, relative to 1


class UnsureError(Exception):
    """The second opinion cannot tell, so it has no view on this point."""


@lru_cache(maxsize=4096)
def _rational(number: Rational) -> fmpq:
    return fmpq(int(number.p), int(number.q))


def real(number: Expr) -> Real:
    """A SymPy number as it stands, without any simplification."""
    if number.is_Rational:
        return _rational(number)
    if number.is_infinite:
        return float(number)
    if not (decimal := number.evalf(DIGITS + 10)).is_Float:
        raise UnsureError
    middle = real(Rational(decimal))
    return around(middle, abs(middle) / 10**DIGITS)


def exact(value: Real) -> Rational:
    """The fraction that stands for a value when a game is solved."""
    fraction = middle(value)
    if isinstance(value, arb) and fraction:
        magnitude = (fraction.p.bit_length() - fraction.q.bit_length()) * 3 // 10
        scale = fmpq(10) ** int(DIGITS - magnitude)
        fraction = fmpq((fraction * scale).round()) / scale
    return Rational(int(fraction.p), int(fraction.q))


def middle(value: Real) -> fmpq:
    if not isinstance(value, arb):
        return fmpq(value)
    if not value.is_finite():
        raise UnsureError
    mantissa, exponent = value.mid().man_exp()
    if abs(exponent) > 10**5:
        raise UnsureError
    return mantissa * fmpq(2) ** int(exponent)


def around(centre: Real, radius: Real) -> Real:
    return arb(centre) + arb(0, abs(arb(radius)).upper()) if radius != 0 else centre


def blurred(value: Real) -> arb:
    return around(value, BLUR * (1 + abs(value)))


def between(low: Real, high: Real) -> Real:
    return low if order(low, high) == 0 else arb(low).union(arb(high))


def is_infinite(value: Real) -> bool:
    return isinstance(value, float) and math.isinf(value)


def order(left: Real, right: Real) -> int | None:
    """The sign of the difference, or None if two intervals overlap."""
    if is_infinite(left) or is_infinite(right):
        left, right = (x if is_infinite(x) else 0 for x in (left, right))
        return (left > right) - (left < right)
    difference = left - right
    if isinstance(difference, fmpq) or difference > 0 or difference < 0:
        return int(difference > 0) - int(difference < 0)
    return None


def is_narrow(*values: Real) -> bool:
    intervals = (value for value in values if isinstance(value, arb))
    return all(value.rad() < NARROW * (1 + abs(value.mid())) for value in intervals)


def sign(value: Real) -> int:
    if (found := order(value, fmpq(0))) is None:
        raise UnsureError
    return found


def power(base: Real, exponent: Real) -> Real | None:
    """None where there is no real value."""
    if isinstance(exponent, fmpq) and exponent.q == 1:
        if exponent < 0 and sign(base) == 0:
            return None
        return (base if abs(exponent) <= 256 else arb(base)) ** int(exponent.p)
    if sign(base) <= 0:
        return fmpq(0) if sign(base) == 0 and sign(exponent) > 0 else None
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= 64:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    return arb(base) ** arb(exponent)


def integral(formula: Callable[[fmpq], Real | None], low: Real, high: Real, quickly: bool) -> Real:
    """By quadrature, with two different sets of points that must agree."""

    def as_float(value: Real) -> Any:
        if is_infinite(value):
            return mpmath.mpf(value)
        # It is rounded first, since a high power is a fraction with very many digits.
        return mpmath.mpf(tuple(map(int, arb(value).mid().man_exp())))

    def as_fraction(value: Any) -> fmpq:
        return real(Rational(mpmath.nstr(value, 40)))

    def at(place: Any) -> Any:
        if (value := formula(as_fraction(place))) is None or is_infinite(value):
            raise UnsureError
        return as_float(value)

    with mpmath.workdps(20):
        start, end = as_float(low), as_float(high)
        tails = 0
        for edge, other in ((start, end), (end, start)):
            # The points of a quadrature stop short of the ends, where the integral may diverge.
            distance = mpmath.mpf(10) ** (18 if mpmath.isinf(edge) else -18)
            place = distance if mpmath.isinf(edge) else edge + mpmath.sign(other - edge) * distance
            if (tail := abs(at(place)) * distance) > 1e-8:
                raise UnsureError
            tails += tail
        cut = start + 1 if mpmath.isinf(end) else start + (end - start) * 0.37
        # A peak at the start, as x**-n has at 1 for a large n, would fall between the points.
        cuts = [cut] if quickly else [start + (cut - start) * 1e-6, cut]
        for method, degree in (("gauss-legendre", 3), ("tanh-sinh", 5))[: 1 if quickly else 2]:
            one, two = (
                mpmath.quad(at, ends, method=method, maxdegree=degree)
                for ends in ([start, end], [start, *cuts, end])
            )
            if abs(one - two) <= abs(two) * 1e-11:
                error = 100 * abs(one - two) + tails + abs(two) * 1e-15 + 1e-18
                return around(as_fraction(two), as_fraction(error))
    raise UnsureError

"""Exact real numbers that are quick to compute with: rationals, and one algebraic extension."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import total_ordering
from typing import Any

import sympy
from flint import arb, arb_poly, ctx, fmpq, fmpq_poly
from sympy import Expr, Rational

from halfstreet.errors import InputError, LimitError

Number = Any  # an element of a field: fmpq, Algebraic or a rational function

MAX_DEGREE = 720


def fraction(value: Rational) -> fmpq:
    return fmpq(int(value.p), int(value.q))


def rational(value: fmpq | int) -> Rational:
    value = fmpq(value)
    return Rational.from_coprime_ints(int(value.p), int(value.q))


def midpoint(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


class Field:
    """The smallest field that holds some SymPy numbers, with conversions both ways."""

    def __init__(self, values: Iterable[Expr]) -> None:
        terms = (
            term.as_coeff_Mul()[1]
            for value in values
            if not value.is_Rational
            for term in sympy.Add.make_args(sympy.expand(value))
        )
        surds = sorted({term for term in terms if term != 1}, key=sympy.default_sort_key)
        self.generator: Expr = sympy.S.One
        self.modulus = fmpq_poly([-1, 1])
        self._surds: dict[Expr, fmpq_poly] = {}
        if surds:
            self.generator, self.modulus, self._surds = _one_root(surds) or _primitive(surds)
        self._inverses: dict[tuple[fmpq, ...], fmpq_poly] = {}
        self._enclosures: dict[int, arb] = {}

    def number(self, value: Expr) -> Number:
        if value.is_Rational:
            return fraction(value)
        total = fmpq_poly()
        for term in sympy.Add.make_args(sympy.expand(value)):
            scale, surd = term.as_coeff_Mul()
            total += fraction(scale) * (self._surds[surd] if surd != 1 else 1)
        return self.element(total)

    def expr(self, value: Number) -> Expr:
        if not isinstance(value, Algebraic):
            return rational(value)
        terms = (rational(c) * self.generator**k for k, c in enumerate(value.poly.coeffs()) if c)
        return sympy.expand(sympy.Add(*terms))

    def element(self, poly: fmpq_poly) -> Number:
        poly %= self.modulus
        return Algebraic(poly, self) if poly.degree() > 0 else poly[0]

    def invert(self, poly: fmpq_poly) -> fmpq_poly:
        """Within the smallest subfield of powers that holds it, which is far quicker."""
        key = tuple(poly.coeffs())
        if key not in self._inverses:
            parts = key, self.modulus.coeffs()
            step = math.gcd(*(power for part in parts for power, x in enumerate(part) if x))
            small, modulus = (fmpq_poly(list(part[::step])) for part in parts)
            self._inverses[key] = small.xgcd(modulus)[1](fmpq_poly([0] * step + [1]))
        return self._inverses[key]

    def enclose(self, poly: fmpq_poly) -> arb:
        """An interval round a non-zero element, narrow enough to fix its sign and 60 bits."""
        digits = 40
        while True:
            with ctx.workdps(digits + 10):
                if digits not in self._enclosures:
                    middle = arb(str(self.generator.evalf(digits + 10, strict=True)))
                    self._enclosures[digits] = middle * arb(1, f"1e-{digits}")
                value = arb_poly([arb(c) for c in poly.coeffs()])(self._enclosures[digits])
            if value.rel_accuracy_bits() > 60:
                return value
            digits *= 2


@total_ordering
class Algebraic:
    """An irrational element of a Field, as a polynomial in the field's generator."""

    __slots__ = ("field", "poly")

    def __init__(self, poly: fmpq_poly, field: Field) -> None:
        self.poly, self.field = poly, field

    def __add__(self, other: Number) -> Number:
        return self.field.element(self.poly + _poly(other))

    def __sub__(self, other: Number) -> Number:
        return self.field.element(self.poly - _poly(other))

    def __rsub__(self, other: Number) -> Number:
        return self.field.element(_poly(other) - self.poly)

    def __mul__(self, other: Number) -> Number:
        return self.field.element(self.poly * _poly(other))

    def __truediv__(self, other: Number) -> Number:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Number) -> Number:
        return self.field.element(self.field.invert(self.poly) * _poly(other))

    def __neg__(self) -> Algebraic:
        return Algebraic(-self.poly, self.field)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebraic) and self.poly == other.poly

    def __lt__(self, other: Number) -> bool:
        return self != other and bool(self.field.enclose(self.poly - _poly(other)) < 0)

    def __hash__(self) -> int:
        return hash(tuple(self.poly.coeffs()))

    def __float__(self) -> float:
        return float(self.field.enclose(self.poly))

    __radd__ = __add__
    __rmul__ = __mul__


def _poly(value: Number) -> Number:
    return value.poly if isinstance(value, Algebraic) else value


_Extension = tuple[Expr, fmpq_poly, dict[Expr, fmpq_poly]]


def _one_root(surds: list[Expr]) -> _Extension | None:
    """The quick case, in which each surd is a rational times a power of one real root."""
    powers = [[f.as_base_exp() for f in sympy.Mul.make_args(surd)] for surd in surds]
    if not all(b.is_Integer and b > 0 and e.is_Rational for row in powers for b, e in row):
        return None
    orders = [math.lcm(*(int(e.q) for _, e in row)) for row in powers]
    degree = math.lcm(*orders)
    if degree > MAX_DEGREE:
        raise LimitError(f"the sizes need algebraic numbers of degree {degree}")
    root = sympy.S.One
    for prime, count in sympy.factorint(degree).items():
        surd, order = next(p for p in zip(surds, orders, strict=True) if p[1] % prime**count == 0)
        root *= (surd ** (order // prime**count)).as_coeff_Mul()[1]
    split = [(root**k).as_coeff_Mul() for k in range(degree)]
    known = {s: fmpq_poly([0] * k + [1 / fraction(c)]) for k, (c, s) in enumerate(split)}
    if len(known) < degree or not all(surd in known for surd in surds):
        return None
    # No lower power of the positive root is rational, so this polynomial is irreducible.
    return root, fmpq_poly([-fraction(root**degree)] + [0] * (degree - 1) + [1]), known


def _primitive(surds: list[Expr]) -> _Extension:
    try:
        minimal, scales, polys = sympy.primitive_element(surds, ex=True, polys=True)
    except sympy.polys.polyerrors.BasePolynomialError as error:
        raise InputError(f"{surds} are not all algebraic numbers. Use fractions.") from error

    def poly(coefficients: list[Any]) -> fmpq_poly:
        return fmpq_poly([fmpq(int(c.numerator), int(c.denominator)) for c in coefficients[::-1]])

    generator = sympy.Add(*(scale * surd for scale, surd in zip(scales, surds, strict=True)))
    return generator, poly(minimal.all_coeffs()), dict(zip(surds, map(poly, polys), strict=True))

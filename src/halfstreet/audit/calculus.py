"""Derivatives and limits of a formula that comes in pieces."""

from collections.abc import Iterator, Sequence
from itertools import product

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import (
    EVERY,
    NEGATIVE,
    POSITIVE,
    SURDS,
    TRUE,
    ZERO,
    Condition,
    any_of,
)
from halfstreet.algebra.functions import Function, coefficients, expression, factors, quotient
from halfstreet.algebra.prover import find, impossible
from halfstreet.algebra.roots import PositiveRoot
from halfstreet.algebra.translate import (
    compare,
    defined,
    has_sign,
    substitute,
    with_surds,
    without_surds,
)
from halfstreet.analysis.sizes import pieces as sizing
from halfstreet.audit.cases import AMBIGUOUS
from halfstreet.audit.translation import Piece
from halfstreet.errors import MethodError

_STEP = Symbol("step'")  # the distance from the point of a limit, which falls to 0
_INFINITE = (sympy.oo, -sympy.oo)


def derivative(pieces: Sequence[Piece], variable: Symbol) -> list[Piece]:
    """At a kink there are two pieces, one for the slope on each side. At a jump there is none."""
    if any(value.has(PositiveRoot) for _, value in pieces):
        raise MethodError("the derivative of a root that has no radical form")
    finite = [(where, _cancelled(value)) for where, value in pieces if value not in _INFINITE]
    present = any_of(where for where, _ in finite)
    slopes, broken = [], []
    for where, value in finite:
        near = any_of(eventually(where, variable, variable, side) for side in (1, -1))
        slope = value.diff(variable)
        slopes.append((near & present & defined(slope), slope))
        slopes += _singular_slopes((where, slope), variable, near & present & ~defined(slope))
        broken += [near & here & ~compare(value, "==", x) for here, x in finite if x != value]
    sound = ~any_of(where for where in broken if not impossible(where))
    return [(where & sound, slope) for where, slope in slopes if not impossible(where)]


def sides(where: Condition, slopes: Sequence[Piece], variable: Symbol) -> tuple[Condition, ...]:
    """Where one of a derivative's pieces may serve as the slope from above, and from below."""
    present = any_of(there for there, _ in slopes)
    return tuple(
        eventually(where, variable, variable, side)
        | ~eventually(where, variable, variable, -side)
        | ~eventually(present, variable, variable, side)
        for side in (1, -1)
    )


def _singular_slopes(piece: Piece, variable: Symbol, singular: Condition) -> Iterator[Piece]:
    """Where a slope's formula has no value, as that of sqrt(x**3) at 0, the slope is its limit."""
    if not singular.symbols | piece[1].free_symbols <= {variable}:
        yield singular, AMBIGUOUS
        return
    while point := find(singular, [variable]):
        here = compare(variable, "==", point.exact[variable])
        for side in (1, -1):
            ends = _one_sided([piece], variable, point.exact[variable], side)
            yield from ((here & near, end) for near, end in ends if end not in _INFINITE)
        singular &= ~here


def limit(pieces: Sequence[Piece], variable: Symbol, point: Expr, side: str) -> list[Piece]:
    """A side on which the formula has no value is left out, and two that differ give no limit."""
    if point == -sympy.oo:
        mirror = {variable: -variable}
        pieces = [(substitute(where, mirror), value.xreplace(mirror)) for where, value in pieces]
    if point in _INFINITE:
        return list(_one_sided(pieces, variable, sympy.oo, -1))
    above, below = (
        list(_one_sided(pieces, variable, point, sign)) if mark in side else []
        for mark, sign in (("+", 1), ("-", -1))
    )
    differing = (a & b & ~compare(x, "==", y) for (a, x), (b, y) in product(above, below))
    sound = ~any_of(where for where in differing if not impossible(where))
    return [(where & sound, value) for where, value in above + below]


def _cancelled(formula: Expr) -> Expr:
    """Without common factors, so that it has a value wherever it has a limit."""
    return formula if formula.is_Atom else without_surds(expression(with_surds(formula)))


def eventually(where: Condition, variable: Symbol, point: Expr, side: int) -> Condition:
    """Where a condition holds all the way as the variable comes to a point from one side."""
    return sizing.Piece(where, sympy.S.Zero).at({variable: sizing.Setting(point, side)}).region


def _one_sided(
    pieces: Sequence[Piece], variable: Symbol, point: Expr, side: int
) -> Iterator[Piece]:
    path = 1 / _STEP if point == sympy.oo else point + side * _STEP
    for where, value in pieces:
        near = eventually(where, variable, point, side)
        if not impossible(near):
            ends = _ends(value.xreplace({variable: path}))
            yield from ((near & when, end) for when, end in ends if not impossible(near & when))


def _ends(formula: Expr) -> Iterator[Piece]:
    """The limit as the step falls to 0. The first coefficients that are not zero decide it."""
    value = None if formula in _INFINITE else with_surds(formula)
    if not isinstance(value, Function) or not formula.has(_STEP):
        yield TRUE, formula if value is None else without_surds(expression(value))
        return
    roots = (SURDS[s][0] for poly in factors(value)[1] for s in poly.symbols if s in SURDS)
    if any(root.has(_STEP) for root in roots):
        yield TRUE, _end_of_roots(formula)
        return
    top, bottom = ([*map(quotient, coefficients(p, _STEP))] for p in (value.top, value.bottom))
    top += [0 * top[0]] * len(bottom)
    lower: Condition = TRUE  # that the bottom's lower coefficients are zero
    for order, lead in enumerate(bottom):
        if lead:
            where = lower & has_sign(lead, EVERY - ZERO)
            for term in top[:order]:
                yield where & has_sign(term * lead, POSITIVE), sympy.oo
                yield where & has_sign(term * lead, NEGATIVE), -sympy.oo
                where &= has_sign(term, ZERO)
            yield where, without_surds(expression(top[order] / lead))
            lower &= has_sign(lead, ZERO)


def _end_of_roots(formula: Expr) -> Expr:
    """SymPy's own limit, which is trusted only where there is no other symbol."""
    if formula.free_symbols != {_STEP} or formula.has(PositiveRoot):
        raise MethodError("a limit's variable stands under a root, beside other symbols")
    step = sympy.Dummy(positive=True)
    end = sympy.limit(formula.xreplace({_STEP: step}), step, 0, "+")
    if not end.is_extended_real or end.has(sympy.Limit):
        raise MethodError("a limit could not be worked out")
    return end

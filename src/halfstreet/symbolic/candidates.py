"""Where a best size can lie: at a stationary point, on a boundary, or at an end of its range."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import (
    EVERY,
    FALSE,
    SURDS,
    TRUE,
    ZERO,
    Atom,
    Condition,
    all_of,
    map_atoms,
)
from halfstreet.algebra.functions import (
    Function,
    Polynomial,
    coefficients,
    derivative,
    expression,
    factors,
    quotient,
    resultant,
)
from halfstreet.algebra.numbers import Number
from halfstreet.algebra.roots import roots
from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import (
    boundaries,
    defined,
    has_sign,
    substitute,
    with_surds,
    without_surds,
)
from halfstreet.errors import LimitError
from halfstreet.limits import check_time

_FAR = Symbol("far'")  # tends to infinity along an approach


@dataclass(frozen=True)
class Setting:
    """A value for a size. With a side, the size only tends to it, from above (1) or below (-1)."""

    value: Expr
    side: int = 0


@dataclass(frozen=True)
class Piece:
    """OOP's EV, and where the formula holds with all sizes legal."""

    region: Condition
    ev: Expr

    def at(self, settings: Mapping[Symbol, Setting]) -> Piece:
        piece = self
        for size, setting in settings.items():
            if setting.side:
                piece = piece._approach(size, setting)
        values = {size: setting.value for size, setting in settings.items() if not setting.side}
        ev = piece.ev.xreplace(values)
        return Piece(defined(ev) & substitute(piece.region, values), ev)

    def _approach(self, size: Symbol, setting: Setting) -> Piece:
        path = {size: _FAR if setting.value == sympy.oo else setting.value + setting.side / _FAR}

        def eventually(atom: Atom) -> Condition:
            """The first coefficient that is not zero decides."""
            formula, signs = without_surds(atom.poly.expr), atom.signs
            outcome: Condition = TRUE if 0 in signs else FALSE
            for term in _far_terms(formula.xreplace(path))[0]:
                decides = has_sign(term, signs - ZERO) if signs != ZERO else FALSE
                outcome = decides | (has_sign(term, ZERO) & outcome)
            return outcome

        terms, degree = _far_terms(self.ev.xreplace(path))
        ev = without_surds(expression(terms[degree])) if degree < len(terms) else sympy.S.Zero
        finite = all_of(has_sign(term, ZERO) for term in terms[degree + 1 :])
        lead = _far_lead(self.ev.xreplace(path))
        return Piece(lead & finite & map_atoms(self.region, eventually), ev)


def _far_terms(formula: Expr) -> tuple[list[Number], int]:
    """The numerator's coefficients over the denominator's leading one, and the latter's degree."""
    value = _rational_in(formula, [_FAR])
    if not isinstance(value, Function) or not formula.has(_FAR):
        return [value], 0
    bottom = coefficients(value.bottom, _FAR)
    return [quotient(term, bottom[-1]) for term in coefficients(value.top, _FAR)], len(bottom) - 1


def _far_lead(formula: Expr) -> Condition:
    value = with_surds(formula)
    if not isinstance(value, Function) or not formula.has(_FAR):
        return TRUE
    return has_sign(quotient(coefficients(value.bottom, _FAR)[-1]), EVERY - ZERO)


def _rational_in(formula: Expr, sizes: Sequence[Symbol]) -> Number:
    value = with_surds(formula)
    for poly in factors(value)[1]:
        if any(SURDS[s][0].has(*sizes) for s in poly.symbols if s in SURDS):
            raise LimitError("a chosen size stands under a root, so its best value was not sought")
    return value


def candidates(
    piece: Piece, sizes: Sequence[Symbol], space: Space
) -> Iterator[dict[Symbol, Setting]]:
    """Settings among which the piece's best must be, unless the EV is flat there."""
    if not sizes:
        yield {}
        return
    walls = sorted(
        wall
        for wall in {b for poly in piece.region.polynomials for b in boundaries(poly)}
        if not set(sizes).isdisjoint(wall.symbols)
    )
    touched = [wall for wall in walls if not space.sign(wall)]
    for count in range(len(sizes) + 1):
        for active in combinations(touched, count):
            check_time()
            for found in _solve(_lagrange(piece.ev, active, sizes), sizes, space):
                yield {size: Setting(found[size]) for size in sizes}
    for size in sizes:
        rest = [other for other in sizes if other != size]
        for end in _open_ends(size, rest, space):
            limit = piece.at({size: end})
            if limit.region != FALSE:
                yield from ({size: end} | others for others in candidates(limit, rest, space))


def _open_ends(size: Symbol, others: Sequence[Symbol], space: Space) -> Iterator[Setting]:
    yield Setting(sympy.oo, -1)
    for atom in space.domain.atoms():
        alone = set(others).isdisjoint(atom.poly.symbols) and size in atom.poly.symbols
        if alone and 0 not in atom.signs:
            for edge in roots(atom.poly, size):
                yield from (Setting(without_surds(edge), side) for side in (1, -1))


def _lagrange(ev: Expr, active: Sequence[Polynomial], sizes: Sequence[Symbol]) -> list[Expr]:
    """On the active walls, the EV's gradient is a combination of theirs."""
    rows = [_rational_in(ev, sizes), *(quotient(wall.flint) for wall in active)]
    slopes = sympy.Matrix([[expression(derivative(row, s)) for s in sizes] for row in rows])
    minors = (slopes[:, list(columns)] for columns in combinations(range(len(sizes)), len(rows)))
    return [*(wall.expr for wall in active), *(m.det(method="laplace") for m in minors)]


def _solve(
    equations: list[Expr], sizes: Sequence[Symbol], space: Space
) -> Iterator[dict[Symbol, Expr]]:
    """The isolated solutions, by elimination. Stray ones do no harm: they are only candidates."""
    if not sizes:
        yield {}
        return
    try:
        values = [value for equation in equations if (value := with_surds(equation))]
    except ZeroDivisionError:
        return
    options = [
        [f for f, power in factors(value)[1].items() if power > 0 and set(sizes) & set(f.symbols)]
        for value in values
    ]
    if len(options) < len(sizes) or not all(options):
        return
    options.sort(key=max)
    for factor in sorted(options[0]):
        if not set(factor.symbols) <= set(space.symbols) or not space.sign(factor):
            others = [sympy.Mul(*(f.expr for f in option)) for option in options[1:]]
            yield from _solve_with(factor, others, sizes, space)


def _solve_with(
    factor: Polynomial, others: list[Expr], sizes: Sequence[Symbol], space: Space
) -> Iterator[dict[Symbol, Expr]]:
    size = min((s for s in reversed(sizes) if s in factor.symbols), key=factor.degree)
    rest = [other for other in sizes if other != size]
    tops = [Polynomial.of(with_surds(other).top) for other in others]
    left = [expression(resultant(factor, t, size)) if size in t.symbols else t.expr for t in tops]
    for found in _solve(left, rest, space):
        for root in roots(factor, size):
            yield found | {size: without_surds(root).xreplace(found)}

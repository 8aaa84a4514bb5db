"""Definite integrals of a formula that comes in pieces."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations, product

import sympy
from sympy import Expr, Symbol
from sympy.integrals.rationaltools import ratint

from halfstreet.algebra.conditions import SURDS, TRUE, Condition, all_of, any_of
from halfstreet.algebra.functions import Polynomial
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import compare, defined, substitute, with_surds
from halfstreet.audit import calculus
from halfstreet.audit.translation import Piece
from halfstreet.errors import MethodError
from halfstreet.limits import check_time

MAX_BREAKS = 4


def integral(pieces: Sequence[Piece], variable: Symbol, low: Expr, high: Expr) -> list[Piece]:
    """It has no value if the formula lacks one on a part of the way."""
    if sympy.oo in (low, -low, -high):
        raise MethodError("an integral may be infinite only at its upper end")
    primitives = [(where, _primitive(value, variable)) for where, value in pieces]
    breaks = _breaks(pieces, variable)
    found = list(_upwards(primitives, breaks, variable, low, high))
    if high != sympy.oo:
        found += [(where, -x) for where, x in _upwards(primitives, breaks, variable, high, low)]
        found.append((compare(low, "==", high), sympy.S.Zero))
    return [
        (where, value) for where, value in found if value != sympy.nan and not impossible(where)
    ]


def _primitive(formula: Expr, variable: Symbol) -> Expr:
    """An antiderivative that is algebraic. SymPy finds it, and its derivative is then checked."""
    if formula.has(sympy.oo, -sympy.oo):
        raise MethodError("what is integrated is infinite for some values")
    if formula.is_rational_function(variable):
        primitive = ratint(sympy.cancel(formula), variable)
    else:
        terms = sympy.Add.make_args(sympy.expand(formula, power_base=False, multinomial=False))
        primitive = sympy.Add(*(_of_a_power(term, variable) for term in terms))
    if primitive.has(sympy.log, sympy.atan, sympy.RootSum, sympy.zoo, sympy.nan):
        raise MethodError("the integral is not an algebraic formula")
    if with_surds(primitive.diff(variable) - formula):
        raise MethodError("the integral could not be worked out")
    return primitive


def _of_a_power(term: Expr, variable: Symbol) -> Expr:
    scale, rest = term.as_independent(variable, as_Add=False)
    base, exponent = rest.as_base_exp() if rest != 1 else (variable, sympy.S.Zero)
    if (slope := base.diff(variable)).has(variable) or slope == 0:
        raise MethodError("the integral could not be worked out")
    return scale * base ** (exponent + 1) / (slope * (exponent + 1))


def _breaks(pieces: Sequence[Piece], variable: Symbol) -> list[Expr]:
    """The places at which one piece may give way to another, or to none."""
    polynomials = {poly for where, _ in pieces for poly in where.polynomials}
    found = {place for poly in polynomials for place in _zeros(poly, variable)}
    if len(found) > MAX_BREAKS:
        raise MethodError("the integral has too many pieces")
    return sorted(found, key=sympy.default_sort_key)


def _zeros(poly: Polynomial, variable: Symbol) -> list[Expr]:
    formula = poly.expr
    if formula in SURDS:  # a root is zero where its radicand is
        formula = SURDS[formula][0].as_base_exp()[0]
    moving = any(s in SURDS and SURDS[s][0].has(variable) for s in formula.free_symbols)
    if not (formula.has(variable) or moving) or impossible(compare(formula, "==")):
        return []
    slope = formula.diff(variable)
    if moving or slope.has(variable) or not formula.free_symbols.isdisjoint(SURDS):
        raise MethodError("the ends of the integral's pieces could not be worked out")
    return [sympy.cancel(-formula.xreplace({variable: 0}) / slope)]


def _upwards(
    primitives: Sequence[Piece], breaks: Sequence[Expr], variable: Symbol, low: Expr, high: Expr
) -> Iterator[Piece]:
    """One value for each order in which some of the breaks can lie between the ends."""
    inside = {place: compare(low, "<", place) & compare(place, "<", high) for place in breaks}
    for count in range(len(breaks) + 1):
        for met in permutations(breaks, count):
            check_time()
            where = compare(low, "<", high) & all_of(compare(a, "<", b) for a, b in pairwise(met))
            for place, between in inside.items():
                again = any_of(compare(place, "==", other) for other in met)
                where &= between if place in met else ~between | again
            if impossible(where):
                continue
            ends = pairwise((low, *met, high))
            steps = [list(_step(primitives, variable, a, b, where)) for a, b in ends]
            for chosen in product(*steps):
                yield all_of(part for part, _ in chosen), _total([x for _, x in chosen])


def _step(
    primitives: Sequence[Piece], variable: Symbol, low: Expr, high: Expr, given: Condition
) -> Iterator[Piece]:
    """The integral between two places that have no break between them."""
    middle = low + 1 if high == sympy.oo else (low + high) / 2
    for where, primitive in primitives:
        here = given & substitute(where, {variable: middle})
        if impossible(here):
            continue
        # Such a divisor comes from integrating, so the integral may exist where it is zero.
        constant = sympy.denom(sympy.factor(primitive)).as_independent(variable, as_Add=False)[0]
        lacking = here & ~compare(constant, "!=")
        if not impossible(lacking):
            raise MethodError("the integral's formula divides by a parameter that may be zero")
        starts = _near(primitive, variable, low, "+")
        for (first, a), (second, b) in product(starts, _near(primitive, variable, high, "-")):
            yield here & first & second, _total([b, -a])


def _near(primitive: Expr, variable: Symbol, end: Expr, side: str) -> list[Piece]:
    """The values that an antiderivative has or nears at one end."""
    if end != sympy.oo and not primitive.is_rational_function(variable):
        value = primitive.xreplace({variable: end})
        if not value.has(sympy.zoo):
            return [(defined(value), value)]
    return calculus.limit([(TRUE, primitive)], variable, end, side)


def _total(values: Sequence[Expr]) -> Expr:
    """An infinite term outweighs the others, and two of opposite signs leave no value."""
    return sympy.Add(*([x for x in values if x in (sympy.oo, -sympy.oo, sympy.nan)] or values))

"""The meaning of a syntax tree in one case, as conditions that the prover can decide.

A formula becomes pieces, each a SymPy formula with the condition under which it is the value. A
division or root puts its guard into that condition before SymPy sees it, and a part with no value
leaves no piece. So whatever SymPy then cancels is known to have a value.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

import sympy
from sympy import Expr

from halfstreet.algebra.conditions import FALSE, TRUE, Condition, all_of, any_of
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import branches, compare, defined
from halfstreet.audit.cases import UNUSED, Case
from halfstreet.errors import MethodError
from halfstreet.limits import check_time
from halfstreet.notation import syntax
from halfstreet.notation.arithmetic import MAX_EXPONENT
from halfstreet.notation.syntax import Term, Test

Piece = tuple[Condition, Expr]  # pieces that overlap agree

MAX_POWER_OF_A_NUMBER = 1000


class Translation:
    """With `approaching`, a best size that is not attained counts as the value that it nears."""

    def __init__(self, case: Case, approaching: bool = False) -> None:
        self._case, self._approaching = case, approaching

    def holds(self, test: Test) -> Condition:
        """Where, and in which equilibria, the test is true."""
        match test:
            case syntax.And(tests):
                return all_of(map(self.holds, tests))
            case syntax.Or(tests):
                return any_of(map(self.holds, tests))
            case syntax.Relation(negated=True):
                return self._case.reaching(test) & ~self.holds(syntax.negation(test))
            case syntax.Relation(left, sign, right):
                operator = "==" if sign == "=" else sign
                true = (where & compare(a, operator, b) for where, (a, b) in self._all(left, right))
                return self._case.reaching(test) & any_of(true)
        raise TypeError(test)

    def pieces(self, term: Term) -> list[Piece]:
        check_time()
        found = [(where, value) for where, value in self._pieces(term) if where != FALSE]
        if len(found) > 1:
            return [piece for piece in found if not impossible(self._case.given & piece[0])]
        return found

    def _all(self, *terms: Term) -> Iterator[tuple[Condition, tuple[Expr, ...]]]:
        """Each way for all the terms to have values."""
        for chosen in product(*map(self.pieces, terms)):
            yield all_of(where for where, _ in chosen), tuple(value for _, value in chosen)

    def _pieces(self, term: Term) -> Iterable[Piece]:
        match term:
            case syntax.Number(value) | syntax.Variable(value):
                return [(TRUE, value)]
            case syntax.Infinity():
                return [(TRUE, sympy.oo)]
            case syntax.Named(meaning=meaning):
                return self.pieces(meaning)
            case syntax.Function():
                return self._worked_out(term)
            case syntax.Cases():
                return self._cases(term)
        parts: Sequence[Term] = term.parts  # type: ignore[assignment]
        return (
            (where & guard, value)
            for where, values in self._all(*parts)
            for guard, value in _operation(term, *values)
        )

    def _worked_out(self, function: syntax.Function) -> Iterator[Piece]:
        value = self._case.values[function]
        unattained = value != sympy.oo and self._case.lacks_best(function) and not self._approaching
        if value != UNUSED and not unattained:
            yield from ((where & defined(branch), branch) for where, branch in branches(value))

    def _cases(self, cases: syntax.Cases) -> Iterator[Piece]:
        rows = [(self.holds(test), self.pieces(term)) for term, test in cases.rows]
        if cases.otherwise:
            rows.append((~any_of(applies for applies, _ in rows), self.pieces(cases.otherwise)))
        pieces = [(applies & where, value) for applies, own in rows for where, value in own]
        lacking = (applies & ~any_of(where for where, _ in own) for applies, own in rows)
        differing = (a & b & compare(x, "!=", y) for (a, x), (b, y) in combinations(pieces, 2))
        given = self._case.given
        broken = any_of(bad for bad in (*lacking, *differing) if not impossible(given & bad))
        return ((where & ~broken, value) for where, value in pieces)


def _operation(term: Term, *values: Expr) -> Iterable[Piece]:
    """One step of arithmetic on formulas that have values."""
    match term:
        case syntax.Negative():
            return [(TRUE, -values[0])]
        case syntax.Call(function="abs"):
            return [(compare(value, ">="), value) for value in (values[0], -values[0])]
        case syntax.Call(function=function):
            sign = "<=" if function == "min" else ">="
            return [(all_of(compare(x, sign, other) for other in values), x) for x in values]
    if any(value in (sympy.oo, -sympy.oo) for value in values):
        return []
    match term:
        case syntax.Sum():
            return [(TRUE, sympy.Add(*values))]
        case syntax.Product():
            return [(TRUE, sympy.Mul(*values))]
        case syntax.Quotient():
            return [(where, values[0] * x) for where, x in _power(values[1], sympy.S.NegativeOne)]
        case syntax.Power():
            return _power(*values)
        case syntax.Root():
            return _root(*values)
    raise TypeError(term)


def _power(base: Expr, exponent: Expr) -> list[Piece]:
    largest = MAX_POWER_OF_A_NUMBER if base.is_Rational else MAX_EXPONENT
    if not exponent.is_Rational or abs(exponent.p) > largest or exponent.q > MAX_EXPONENT:
        raise MethodError(
            f"{sympy.Pow(base, exponent, evaluate=False)} is not an algebraic formula"
        )
    if base.is_Rational and math.log2(max(abs(base.p), base.q)) * abs(exponent.p) > 10**6:
        raise MethodError("a power has too many digits")
    guard = compare(base, "!=") if exponent < 0 else TRUE
    guard &= TRUE if exponent.is_Integer else compare(base, ">=")
    # A number is tested at once, so that SymPy never divides by zero or leaves the real line.
    if guard == FALSE or (base.is_number and impossible(guard)):
        return []
    return [(guard, base**exponent)]


def _root(base: Expr, index: Expr) -> list[Piece]:
    if index == 0:
        return []
    mirrored = _power(-base, 1 / index) if index.is_odd else []
    return [*_power(base, 1 / index), *((where, -value) for where, value in mirrored)]

"""Exact arithmetic for the readers, within limits and with a record of where it is defined."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import sympy
from sympy import Expr, Rational, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError
from halfstreet.notation.words import pointing, quoted

MAX_LENGTH = 5_000
MAX_NESTING = 40
MAX_DIGITS = 200
MAX_EXPONENT = 64
MAX_TERMS = 20_000
MAX_ARGUMENTS = 12

RELATIONS = {
    "=": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
}


@dataclass(frozen=True)
class Reading:
    """A formula or condition, and the condition under which its divisions and roots exist."""

    value: Any
    defined: Boolean = sympy.true

    @property
    def guarded(self) -> Boolean:
        """The condition, made false wherever it has no meaning."""
        return sympy.And(self.value, self.defined)


class Misread(InputError):
    """A fault at a known position in a formula."""

    def __init__(self, message: str, text: str, position: int) -> None:
        super().__init__(f"{message} ({pointing(text, position)})")
        self.position = position
        self.args = (message, text, position)


@contextmanager
def located(text: str, position: int) -> Iterator[None]:
    """Give a position to the faults in the block that have none yet."""
    try:
        yield
    except InputError as error:
        if isinstance(error, Misread) or any(problem.place for problem in error.problems):
            raise
        raise Misread(str(error), text, position) from None
    except (TypeError, ValueError, NotImplementedError) as error:
        # SymPy's ways of refusing to compare or combine what has no value somewhere.
        raise Misread(
            "this has no value in some case. Write it more simply.", text, position
        ) from error


class Arithmetic:
    """Divides and takes roots. SymPy cancels x/x at once, so what they need is noted here."""

    def __init__(self) -> None:
        self._needs: dict[Boolean, None] = {}

    @property
    def defined(self) -> Boolean:
        return sympy.And(*self._needs)

    def need(self, condition: Boolean) -> None:
        self._needs[condition] = None

    def take(self, reading: Reading) -> Any:
        self.need(reading.defined)
        return reading.value

    def divide(self, top: Expr, bottom: Expr) -> Expr:
        if bottom.is_zero:
            raise InputError("this divides by zero.")
        for factor in sympy.Mul.make_args(bottom):
            self.need(sympy.Ne(factor.base if factor.is_Pow else factor, 0))
        return bounded(top / bottom)

    def power(self, base: Expr, exponent: Expr) -> Expr:
        if any(max(abs(n.p), n.q) > MAX_EXPONENT for n in exponent.atoms(Rational)):
            raise InputError(
                f"an exponent's numerator and denominator may be {MAX_EXPONENT} at most."
            )
        if exponent.is_number and not exponent.is_Rational:
            raise InputError("an exponent must be a whole number or a fraction.")
        if not exponent.is_Integer:
            if base.is_number and base.is_extended_negative:
                raise InputError("this takes a root of a negative number.")
            self.need(base >= 0 if exponent.is_Rational else base > 0)
        if exponent.is_negative:
            return self.divide(sympy.S.One, bounded(base**-exponent))
        return bounded(base**exponent)


def number(text: str) -> Rational:
    """A decimal, exactly."""
    digits, _, exponent = text.lower().partition("e")
    if len(text) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise InputError(f"a number may have {MAX_DIGITS} digits at most.")
    return Rational(Fraction(text))


def bounded(formula: Expr) -> Expr:
    """The formula, unless it is too large to work with or has no value."""
    for count, part in enumerate(sympy.preorder_traversal(formula)):
        if count > MAX_TERMS:
            raise InputError(f"the formula has more than {MAX_TERMS:,} terms when written out.")
        if part.is_Rational and max(abs(part.p), part.q) > 10**MAX_DIGITS:
            raise InputError(f"a number may have {MAX_DIGITS} digits at most.")
        infinite = {sympy.oo, -sympy.oo}.intersection(part.args)
        if part in (sympy.nan, sympy.zoo) or (
            infinite and (part.is_Add or part.is_Mul or part.is_Pow)
        ):
            raise InputError("this has no value. Infinity may stand only by itself.")
    if _degree(formula) > MAX_EXPONENT:
        raise InputError(f"a formula's degree may be {MAX_EXPONENT} at most.")
    return formula


def has_root(formula: Any) -> bool:
    return any(not power.exp.is_Integer for power in formula.atoms(sympy.Pow))


def _degree(formula: Expr) -> int:
    if formula.is_Pow and formula.exp.is_Rational:
        return _degree(formula.base) * abs(formula.exp.p)
    if formula.is_Mul:
        return sum(map(_degree, formula.args))
    return max(map(_degree, formula.args), default=int(formula.is_Symbol or formula.is_Pow))


def chain(sides: Sequence[Expr], relations: Sequence[str]) -> Boolean:
    """The links of a chain such as 0 < p <= 1, left for the prover to decide."""
    links = zip(relations, pairwise(sides), strict=True)
    return sympy.And(*(RELATIONS[sign](*pair, evaluate=False) for sign, pair in links))


def limit(inner: Reading, variable: Expr, point: Expr, side: str = "+-") -> Reading:
    """A limit. It is for the judge to show that the formula exists nearby."""
    needs = sympy.And.make_args(inner.defined)
    # SymPy turns sqrt(x)**2 into x, so a root that has cancelled must be kept in mind.
    roots = [c for c in needs if c.has(variable) and isinstance(c, sympy.Ge)]
    lost = [c for c in roots if all(power.base != c.lhs for power in inner.value.atoms(sympy.Pow))]
    value = sympy.Piecewise((inner.value, sympy.And(*lost)))
    others = sympy.And(*(c for c in needs if not c.has(variable)))
    if point.has(as_variable(variable)):
        raise InputError("a limit's point cannot hold its variable.")
    return Reading(sympy.Limit(value, variable, point, side), others)


def derivative(formula: Expr, variable: Expr, order: int = 1) -> Expr:
    return sympy.Derivative(formula, (as_variable(variable), order), evaluate=False)


def as_variable(formula: Expr) -> Symbol:
    if not formula.is_Symbol or not formula.name.isidentifier():
        raise InputError(f"{quoted(formula)} cannot vary freely. Use one of the symbols.")
    return formula


def check_size(text: str) -> None:
    """Refuse text that is too long or too deep, before any work is done on it."""
    depth = 0
    for bracket in re.finditer(r"[][(){}]", text[:MAX_LENGTH]):
        depth = depth + 1 if bracket[0] in "([{" else max(depth - 1, 0)
        if depth > MAX_NESTING:
            raise Misread(f"brackets may nest {MAX_NESTING} deep at most.", text, bracket.start())
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have {MAX_LENGTH:,} characters at most.")

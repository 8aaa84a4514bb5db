"""Evaluate statements in mpmath, as a check that shares nothing with the prover."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import mpmath
import sympy
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

DIGITS = 50

_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: mpmath.fsum(terms),
    sympy.Mul: lambda *factors: mpmath.fprod(factors),
    sympy.Pow: operator.pow,
    sympy.Min: min,
    sympy.Max: max,
    sympy.Abs: abs,
}
_SIGNS = {"==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def is_true(statement: Boolean, point: Mapping[Symbol, Expr]) -> bool:
    """Sides that agree to 50 digits count as equal, and an undefined side as false."""
    with mpmath.workdps(2 * DIGITS):
        return _truth(statement, point)


def _truth(statement: Boolean, point: Mapping[Symbol, Expr]) -> bool:
    if isinstance(statement, Relational):
        try:
            left, right = (_value(side, point) for side in statement.args)
        except ArithmeticError:
            return False
        close = mpmath.isfinite(left - right) and mpmath.almosteq(
            left, right, mpmath.mpf(10) ** -DIGITS
        )
        return (0 if close or left == right else 1 if left > right else -1) in _SIGNS[
            statement.rel_op
        ]
    return bool(statement.func(*(_truth(part, point) for part in statement.args)))


def _value(formula: Expr, point: Mapping[Symbol, Expr]) -> Any:
    if formula.is_Symbol:
        return _value(point[formula], {})
    if isinstance(formula, sympy.Piecewise):
        chosen = next((value for value, test in formula.args if _truth(test, point)), sympy.nan)
        return _value(chosen, point)
    if formula.func in _FUNCTIONS:
        value = _FUNCTIONS[formula.func](*(_value(part, point) for part in formula.args))
    else:
        number = formula.xreplace(point).evalf(2 * DIGITS)
        value = mpmath.mpf(number._to_mpmath(400)) if number.is_Number else None
    if not isinstance(value, mpmath.mpf) or mpmath.isnan(value):
        raise ArithmeticError
    return value

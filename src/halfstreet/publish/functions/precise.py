"""A table of functions in mpmath, at whatever precision is current when they are called."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any

import mpmath
import sympy
from mpmath import mp, mpf
from sympy import Basic, Expr, Symbol

from halfstreet.errors import InputError
from halfstreet.notation.printing import words
from halfstreet.publish.functions.table import Cases, Formula, Function, Sized, Table

Point = Mapping[Symbol, Any]
SPARE_BITS = 300  # they absorb cancellation
_OPERATIONS: dict[type, Callable[[list[Any]], Any]] = {
    sympy.Add: mpmath.fsum,
    sympy.Mul: mpmath.fprod,
    sympy.Min: min,
    sympy.Max: max,
    sympy.Pow: lambda both: mpmath.re(mpmath.power(*both)),  # a zero radicand can round below
    sympy.Abs: lambda one: abs(*one),
}
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


def mpmath_module(table: Table) -> ModuleType:
    module = ModuleType("functions", table.doc)
    made = {function.name: _function(table, function) for function in table.functions}
    frequencies = {f.key: made[f.name] for f in table.functions if f.key}
    vars(module).update(made, FREQUENCIES=frequencies, __all__=["FREQUENCIES", *made])
    return module


def _function(table: Table, function: Function) -> Callable[..., Any]:
    sizes, symbols = table.game.choose, {table.keywords[s]: s for s in function.symbols}
    defaults = {name: None if s in sizes else Parameter.empty for name, s in symbols.items()}
    signature = Signature(
        [Parameter(name, Parameter.KEYWORD_ONLY, default=d) for name, d in defaults.items()]
    )
    domains = {left_out: table.domain(left_out) for left_out in function.formulas}

    def call(**given: Any) -> Any:
        signature.bind(**given)
        given = {
            n: given[n] for n, s in symbols.items() if s not in sizes or given.get(n) is not None
        }
        left_out = tuple(size for size in sizes if table.keywords[size] not in given)
        if left_out not in function.formulas:
            raise InputError(table.unsupported)
        with mp.extraprec(SPARE_BITS):
            point = {symbols[name]: _number(name, value) for name, value in given.items()}
            for needs in domains[left_out]:
                if not _holds(needs, point):
                    shown = ", ".join(f"{name} = {value}" for name, value in given.items())
                    raise InputError(f"the game needs {words(needs)}, but was given {shown}.")
            result = _value(function.formulas[left_out], point)
        return +result

    call.__name__ = call.__qualname__ = function.name
    call.__doc__, vars(call)["__signature__"] = function.doc, signature
    return call


def _number(name: str, value: Any) -> Any:
    try:
        number = mpmath.mpmathify(value.evalf(mp.dps) if isinstance(value, Basic) else value)
    except (TypeError, ValueError, AttributeError, ZeroDivisionError):
        number = None
    if not isinstance(number, mpf):
        raise InputError(f"{name} must be one real number.")
    if not mpmath.isfinite(number):
        raise InputError(f"{name} must be finite, but was given {value}.")
    return number


def _value(formula: Formula, point: Point) -> Any:
    if isinstance(formula, Cases):
        found = (value for where, value in formula.cases if _holds(where, point))
        return _value(next(found, sympy.nan), point)
    if isinstance(formula, Sized):
        sizes = {size: _value(best, point) for size, best in formula.sizes}
        return _value(formula.formula, {**point, **sizes})
    return _arithmetic(formula, point)


def _arithmetic(formula: Expr, point: Point) -> Any:
    if formula.is_Symbol:
        return point[formula]
    if formula.is_Rational:
        return mpf(formula.p) / formula.q
    if formula in (sympy.nan, sympy.oo):
        return mpf(float(formula))
    if formula.func in _OPERATIONS:
        try:
            return _OPERATIONS[formula.func]([_arithmetic(part, point) for part in formula.args])
        except ZeroDivisionError:
            return mpmath.inf
    floats = {symbol: sympy.Float(value, mp.dps) for symbol, value in point.items()}
    value = formula.xreplace(floats).evalf(mp.dps)
    return mpmath.mpmathify(value) if value.is_comparable else mpmath.nan


def _holds(where: Basic, point: Point) -> bool:
    if isinstance(where, sympy.And | sympy.Or):
        join = all if isinstance(where, sympy.And) else any
        return join(_holds(part, point) for part in where.args)
    if isinstance(where, sympy.Not):
        return not _holds(where.args[0], point)
    if not where.is_Relational:
        return bool(where)
    left, right = (_arithmetic(side, point) for side in where.args)
    # Sides that agree to the caller's precision are equal, so a point on a boundary is in a regime.
    exact = all(side.is_Symbol or side.is_Integer for side in where.args)
    share, noise = mpmath.ldexp(4, SPARE_BITS - mp.prec), mpmath.ldexp(1, 50 - mp.prec)
    equal = not exact and mpmath.almosteq(left, right, share, noise * (0 in where.args))
    return (0 if equal else mpmath.sign(left - right)) in _SIGNS[where.rel_op]

"""The bridge to z3. It answers with a point, with a proof that there is none, or not at all."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import sympy
from flint import fmpq
from sympy import Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import (
    DIGITS,
    FALSE,
    OPERATOR_OF,
    SURDS,
    Atom,
    Condition,
    Junction,
    Point,
    faces,
)
from halfstreet.algebra.cylinders import TooLargeError, open_cells
from halfstreet.algebra.functions import Function, coefficients, expression, quotient, ring
from halfstreet.algebra.translate import condition, substitute
from halfstreet.errors import LimitError, MethodError
from halfstreet.limits import check_time, seconds_left, time_limit

QUERY_SECONDS = 60.0
FIRST_TRY_SECONDS = 1.0
# The time that nlsat takes varies wildly with the order of the variables, so several are tried.
ORDERINGS = (0, 1, 2, 3, 4, 5)
ATTEMPTS = 4 * len(ORDERINGS)

_OPERATORS = {"==": "=", "!=": "distinct"}


def find(wanted: Condition, symbols: Iterable[Symbol] = ()) -> Point | None:
    """A point that satisfies the condition, or None if it is proved that there is none.

    Raises LimitError if that cannot be told in time.
    """
    if wanted == FALSE:
        return None
    wanted = _pin_surds(wanted)
    symbols = (*symbols, *wanted.symbols)
    with time_limit(QUERY_SECONDS):
        try:
            return _ask(wanted, symbols, attempts=1)
        except _UnknownError:
            return _in_parts(wanted, symbols)


def _in_parts(wanted: Condition, symbols: tuple[Symbol, ...]) -> Point | None:
    """A solution is in the interior or on a face, and each is far easier to find than both."""
    if point := _inside(wanted.interior(), symbols):
        return point
    for face in faces(wanted):
        if point := _on_face(wanted, face, symbols):
            return point
        wanted &= ~face
    return None


def _inside(wanted: Condition, symbols: tuple[Symbol, ...]) -> Point | None:
    """An open condition holds somewhere only if it holds in an open cell of a decomposition."""
    if wanted.symbols.isdisjoint(SURDS):
        polys = set(wanted.polynomials)
        order = sorted(wanted.symbols, key=lambda s: (-sum(p.degree(s) for p in polys), str(s)))
        with suppress(TooLargeError):
            point = next(open_cells(polys, order, within=wanted), None)
            return point and Point(dict.fromkeys(symbols, fmpq(0)) | point.values)
    return _ask(wanted, symbols, ATTEMPTS)


def _on_face(wanted: Condition, face: Atom, symbols: tuple[Symbol, ...]) -> Point | None:
    """A face that can be solved for a symbol is a problem with one symbol fewer."""
    for symbol in face.poly.symbols if wanted.symbols.isdisjoint(SURDS) else ():
        terms = [quotient(term) for term in coefficients(face.poly.flint, symbol)]
        if len(terms) == 2 and not isinstance(terms[1], Function):
            on_face = substitute(wanted, {symbol: expression(-terms[0] / terms[1])})
            if find(on_face) is None:
                return None
            break
    return _ask(wanted & face, symbols, ATTEMPTS)


class _UnknownError(LimitError):
    pass


def _ask(wanted: Condition, symbols: tuple[Symbol, ...], attempts: int) -> Point | None:
    import z3

    names = {ring([symbol]).names()[0]: symbol for symbol in {*wanted.symbols, *symbols}}
    script = "".join(f"(declare-const {name} Real)" for name in sorted(names))
    script += f"(assert {_smt(wanted)})"
    for attempt in range(attempts):
        check_time()
        solver = _solver(attempt)
        solver.from_string(script)
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            return _point(solver.model(), names)
        if "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
    raise _UnknownError("the prover could not decide a condition")


def impossible(wanted: Condition) -> bool:
    return find(wanted) is None


def may_hold(statement: Boolean) -> bool:
    """False only if it is proved that no real values satisfy the statement."""
    try:
        with time_limit(5):
            return not impossible(condition(statement))
    except LimitError:
        return True


def _solver(attempt: int) -> Any:
    import z3

    rounds, ordering = divmod(attempt, len(ORDERINGS))
    # A context of its own makes the answer independent of all earlier queries.
    context = z3.Context()
    nlsat = z3.Tactic("qfnra-nlsat", context)
    solver = z3.With(nlsat, variable_ordering_strategy=ORDERINGS[ordering]).solver()
    seconds = min(FIRST_TRY_SECONDS * 4**rounds, seconds_left())
    solver.set("timeout", max(1, int(1000 * seconds)))
    return solver


def _pin_surds(wanted: Condition) -> Condition:
    pinned: set[Symbol] = set()
    while loose := sorted((wanted.symbols & SURDS.keys()) - pinned, key=str):
        for surd in loose:
            root, definition = SURDS[surd]
            if definition == FALSE:
                raise MethodError(f"the prover cannot reason about {root}")
            wanted &= definition
        pinned.update(loose)
    return wanted


def _smt(wanted: Condition) -> str:
    if isinstance(wanted, Atom):
        operator = OPERATOR_OF[wanted.signs]
        return f"({_OPERATORS.get(operator, operator)} {wanted.poly.smt} 0.0)"
    assert isinstance(wanted, Junction)
    head = "and true" if wanted.every else "or false"
    return f"({head} {' '.join(map(_smt, wanted.parts))})"


def _point(model: Any, names: dict[str, Symbol]) -> Point:
    import z3

    values, exact = {}, {}
    for name, symbol in names.items():
        if symbol in SURDS:
            continue
        value = model.eval(z3.Real(name, model.ctx), model_completion=True)
        if z3.is_algebraic_value(value):
            terms = [sympy.Rational(term.as_fraction()) for term in reversed(value.poly())]
            distinct = sympy.Poly(terms, Symbol("x")).sqf_part().real_roots()
            exact[symbol] = distinct[value.index() - 1]
            value = value.approx(DIGITS)
        values[symbol] = fmpq(value.numerator_as_long(), value.denominator_as_long())
    return Point(values, exact)

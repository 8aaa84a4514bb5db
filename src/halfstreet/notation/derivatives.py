"""Read a derivative in LaTeX: as a fraction of differentials, or with a prime."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import Symbol

from halfstreet.errors import InputError
from halfstreet.notation import ambiguity, syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.formula import Argument, Function, as_variable
from halfstreet.notation.macros import Token
from halfstreet.notation.names import Cursor, Name
from halfstreet.notation.operators import bars_in
from halfstreet.notation.syntax import Term
from halfstreet.notation.tokens import BRACKETS, CLOSER, EDGES, ENDS, FONTS, SIGNS, flat

if TYPE_CHECKING:
    from halfstreet.notation.latex import FormulaReader

_ARGUMENT = Symbol("argument'")  # no name of the writer's is spelled so


def fraction(reader: FormulaReader) -> Term:
    return quotient(reader, reader.cursor.argument(), reader.cursor.argument())


def without_slash(reader: FormulaReader) -> None:
    """A term `dV/db` becomes `\\frac{dV}{db}`, unless it may be a quotient of declared names."""
    cursor, ahead = reader.cursor, copy(reader.cursor)
    mark = _differential(copy(cursor))
    if not mark or (mark == "d" and any(re.match("d(?!elta$)", n.base) for n in reader.known)):
        return
    top = _adjacent_tokens(ahead)
    if not (ahead.accept("/") and _differential(copy(ahead)) == mark):
        return
    bottom = _adjacent_tokens(ahead)
    if ahead.peek() not in EDGES | SIGNS or flat(top) in ("d", "partial"):
        raise cursor.fault(r"it is unclear where this derivative ends. Write it with \frac.")
    frac, opener, closer = (replace(top[0], text=text) for text in (r"\frac", "{", "}"))
    written = [frac, opener, *top, closer, opener, *bottom, closer]
    cursor.tokens = [*cursor.tokens[: cursor.index], *written, *cursor.tokens[ahead.index :]]


def _adjacent_tokens(cursor: Cursor) -> list[Token]:
    """Take the factors that stand side by side here."""
    start = cursor.index
    while cursor.peek() not in ENDS | {"|"} or (cursor.peek(-1), cursor.peek()) == ("^", "*"):
        if cursor.peek() in CLOSER:
            cursor.bracketed()
        else:
            cursor.take()
    return cursor.tokens[start : cursor.index]


def quotient(reader: FormulaReader, top: Cursor, bottom: Cursor) -> Term:
    """A derivative if both parts start with d."""
    named = {Name(str(top)), Name(str(bottom))} <= reader.known
    marks = [_differential(top), _differential(bottom)]
    if named and marks == ["d", "d"]:
        raise InputError(
            r"these are declared names, so this reads in two ways. Write \mathrm{d} or /."
        )
    declared = any(name.base == "d" and not name.sub for name in reader.known)
    if not all(marks) or (declared and "d" in marks and bottom.peek() in ENDS):
        top.index = bottom.index = 0
        return syntax.Quotient(reader.inside(top), reader.inside(bottom))
    if declared and "d" in marks:
        raise InputError(r"d is declared, so this reads in two ways. Write \mathrm{d} or \cdot.")
    if any(token.text == r"\partial" for token in bottom.tokens[bottom.index :]):
        raise InputError(
            "write a mixed derivative in two steps, as in "
            r"\frac{\partial}{\partial x} \frac{\partial f}{\partial y}."
        )
    order = to_sympy(reader.inside(top.argument())).value if top.accept("^") else 1
    variable, power = reader.inside(bottom), 1
    if isinstance(variable, syntax.Power):
        power, variable = to_sympy(variable.exponent).value, variable.base
    if power != order or order not in range(1, 10):
        raise InputError(r"write a derivative as \frac{d x}{d b} or \frac{d^2 x}{d b^2}.")
    formula = (
        type(reader)(top, reader.notation).term() if top.peek() else _operand(reader, variable)
    )
    if top.peek():
        raise top.fault("put what is differentiated in brackets.")
    slope = syntax.Derivative(formula, as_variable(variable), int(order), r"\partial" in marks)
    ambiguity.check_derivative(slope)
    return slope


def _operand(reader: FormulaReader, variable: Term) -> Term:
    """`\\frac{d}{dx}` reaches over a whole product, unless its first factor looks complete."""
    cursor, start = reader.cursor, reader.cursor.index
    cursor.unbrace()
    outer, reader.in_operand = reader.in_operand, True
    whole, end = reader.term(), cursor.index
    cursor.index = start
    bracketed, first = cursor.peek() in BRACKETS, reader.factor()
    if (bracketed and not isinstance(first, syntax.Sum)) or whole.has(syntax.Derivative):
        complete = True
    else:
        cursor.index = start
        first = reader.adjacent()
        complete = cursor.peek() != "/" or isinstance(first, syntax.Named)
    if complete and _moves_after(whole, first, variable):
        raise cursor.fault(
            f"this derivative reads in two ways: of {explicit(first)} alone, or of "
            f"{explicit(whole)}. Put brackets round the derivative, or round all of that."
        )
    if any(variable.variables & node.sets for node in bars_in(whole)):
        raise cursor.fault(
            "this bar reads in two ways: it may apply before the derivative, or afterwards. "
            r"Put \left. before the derivative."
        )
    cursor.index, reader.in_operand = end, outer
    return whole


def _moves_after(whole: Term, first: Term, variable: Term) -> bool:
    """Whether a product depends on the variable in more places than its first factor does."""

    def places(term: Term) -> int:
        leaves = (node for node in term.walk() if isinstance(node, syntax.Variable | syntax.Answer))
        return sum(not leaf.variables.isdisjoint(variable.variables) for leaf in leaves)

    return places(whole) > places(first) > 0


def _differential(cursor: Cursor) -> str:
    """Take the d that starts a derivative's top or bottom, if there is one."""
    ahead = copy(cursor)
    upright = ahead.accept(*FONTS) not in ("", r"\mathit", r"\textit")
    mark = str(ahead.argument()) if ahead.peek() in ("{", "d", r"\partial") else ""
    if mark not in ("d", "partial") or ahead.peek() == "_":
        return ""
    cursor.index = ahead.index
    return r"\partial" if mark == "partial" else r"\mathrm{d}" if upright else "d"


def primed(function: Function, name: Name, order: int, given: Argument) -> Term:
    """`f'(x)`: the derivative of a declared function in its one argument."""
    argument = given.read()

    def derivative(variable: Symbol) -> syntax.Derivative:
        formula = function([Argument(given.text, lambda: syntax.Variable(variable))], {})
        return syntax.Derivative(formula, variable, order)

    general = derivative(_ARGUMENT)
    if any(isinstance(part, syntax.Label) for part in getattr(general.formula, "arguments", ())):
        raise InputError(
            f"{name}({given.text}) does not vary with {given.text}, so it is unclear what the "
            f"prime means. Use {given.text} in the meaning of its notation entry."
        )
    if isinstance(argument, syntax.Variable) and argument.symbol not in general.inputs:
        return replace(derivative(argument.symbol), partial=False)
    placed, kept = syntax.substitute(general, {_ARGUMENT: argument}), general.inputs - {_ARGUMENT}
    places = general.formula.places if isinstance(general.formula, syntax.Named) else ()
    return syntax.Named(name.shown + "'" * order, (argument,), placed, keeps=kept, places=places)

"""Read the operators that bind a variable: integrals, sums, maxima, and the evaluation bar."""

from __future__ import annotations

import re
from collections.abc import Collection
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sympy import Integer, Symbol

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.ambiguity import check_sided_value
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.formula import as_variable
from halfstreet.notation.names import Cursor, Name, Notation, read_name
from halfstreet.notation.syntax import Term
from halfstreet.notation.tokens import BREAK, CLOSER, EDGES, RELATIONS, SIGNS, WORDS

if TYPE_CHECKING:
    from halfstreet.notation.latex import FormulaReader

MAX_TERMS_OF_A_SUM = 100
#: What marks the side of a limit's point, in tokens that each have a space before them.
_SIDE = r"(?: [_^] [-+]|(?: [_^])? \{ [-+] \}| [-+](?: 0)?)$"


def integral(reader: FormulaReader) -> Term:
    """`\\int_a^b f \\, dx`, where the differential shows how far the integral reaches."""
    cursor, notation = reader.cursor, reader.notation
    low, high = (reader.inside(end) for end in _limits(cursor, r"\int_0^1 x \, dx"))
    _move_differential_last(cursor)
    start, (end, upright) = cursor.index, _differential(cursor)
    if not upright and Name("d") in notation.terms:
        raise InputError(r"d is declared, so this reads in two ways. Write \mathrm{d}.")
    name, raised = read_name(cursor, {cursor.peek()})
    if raised or (start == end and reader.factor_follows()):
        raise InputError(r"write an integral as \int_0^1 x \, dx, with the differential last.")
    known = notation.terms.get(name)
    variable = as_variable(known()) if known else Symbol(name.shown)
    inner = replace(notation, terms={**notation.terms, name: lambda: syntax.Variable(variable)})
    body = Cursor(cursor.text, cursor.tokens[start:end], cursor.tokens[end].start)
    while body.tokens and body.tokens[-1].text in (BREAK, r"\cdot"):
        body.tokens.pop()
    formula = type(reader)(body, inner).inside(body) if body.tokens else syntax.Number(Integer(1))
    _check_later_factors(reader, inner, variable)
    return syntax.Integral(formula, variable, low, high)


def _check_later_factors(reader: FormulaReader, inner: Notation, variable: Symbol) -> None:
    """Refuse `\\int_0^1 x\\,dx \\int_0^x dy`, in which the first integral may hold the second."""
    later = reader.fork(inner)
    if later.cursor.accept(r"\cdot", "*", "/"):
        later.cursor.accept("-")
    if later.factor_follows() and variable in later.term().variables:
        raise InputError(
            f"this integral reads in two ways: it may end at d{variable}, or take in the "
            f"{variable} after that. Write the differential last, or put the integral in brackets."
        )


def _move_differential_last(cursor: Cursor) -> None:
    """`\\frac{dx}{f}` becomes `\\frac{1}{f} dx`, if it ends a side."""
    ahead = copy(cursor)
    if not (ahead.accept(r"\frac") and ahead.peek() == "{"):
        return
    top = ahead.bracketed().tokens
    spelled = "".join(token.text for token in top)
    ahead.argument()
    if re.fullmatch(r"(?:d|\\mathrm\{d\})(?:[^\W\d_]|\\[a-z]+)", spelled) and ahead.peek() in EDGES:
        start, end, tokens = cursor.index + 2, ahead.index, cursor.tokens
        one, bottom = replace(top[0], text="1"), tokens[start + len(top) : end]
        cursor.tokens = [*tokens[:start], one, *bottom, *top, *tokens[end:]]


def _differential(cursor: Cursor) -> tuple[int, bool]:
    """Move past the d that ends this integral. Gives its place, and whether it is upright."""
    inner = 0
    while (text := cursor.peek()) and text not in RELATIONS | WORDS:
        place, upright = cursor.index, [cursor.peek(n) for n in (1, 2, 3)] == ["{", "d", "}"]
        if text in CLOSER:
            cursor.bracketed()
            continue
        upright &= text in (r"\mathrm", r"\text", r"\operatorname")
        cursor.index += 4 if upright else 1
        inner += text == r"\int"
        plain = text == "d" and cursor.peek(-2) not in ("_", "^")
        if (upright or plain) and re.fullmatch(r"\\?[^\W\d_]+", cursor.peek()):
            if not inner:
                return place, upright
            inner -= 1
    raise InputError("this integral has no dx, so it is unclear what varies and where it ends.")


def _limits(cursor: Cursor, example: str) -> tuple[Cursor, Cursor]:
    found: dict[str, Cursor] = {}
    while len(found) < 2 and (mark := cursor.accept(*{"_", "^"} - found.keys())):
        found[mark] = cursor.argument()
    if len(found) < 2:
        raise InputError(f"both limits are needed, as in {example}.")
    return found["_"], found["^"]


def take_side(point: Cursor, known: Collection[Name]) -> str:
    """Take the mark off a limit's point, such as 0^+, 0+, +0 or 0 + 0, and give its side."""
    for name in known:
        signed = {name.sub[-1:], name.sup[-1:]} & SIGNS
        if signed and str(point).endswith(re.sub(r"[\\{}]", "", str(name))):
            raise point.fault(
                f"{name} reads in two ways: as that name, or as a limit from one side. Put "
                "brackets round the name that you mean."
            )
    if not (mark := re.search(_SIDE, "".join(f" {token.text}" for token in point.tokens))):
        return "+-"
    kept = point.tokens[: -len(mark[0].split())]
    point.tokens = kept or point.tokens[1:]  # in +0, the 0 is the point too
    return "+" if "+" in mark[0] else "-"


def finite_sum(reader: FormulaReader) -> Term:
    """`\\sum_{i=1}^{3} x_i`, written out term by term."""
    cursor, notation = reader.cursor, reader.notation
    below, above = _limits(cursor, r"\sum_{i=1}^{3}")
    index, _ = read_name(below, None)
    below.expect("=")
    first, last = (to_sympy(reader.inside(end)).value for end in (below, above))
    if not (first.is_Integer and last.is_Integer and 0 <= last - first < MAX_TERMS_OF_A_SUM):
        raise InputError(
            f"a sum needs whole numbers as limits, and 1 to {MAX_TERMS_OF_A_SUM} terms."
        )
    if index in notation.terms:
        raise InputError(f"{index} is declared, so it cannot also count the terms of a sum.")
    terms, start = [], cursor.index
    for value in range(first, last + 1):
        bound = dict(notation.terms)
        bound[index] = partial(syntax.Number, Integer(value))
        indices = {**notation.indices, index.base + index.sub + index.sup: str(value)}
        cursor.index = start
        terms.append(type(reader)(cursor, replace(notation, terms=bound, indices=indices)).term())
    _check_index(index, notation, terms[0])
    closed = cursor.tokens[start].text in CLOSER and cursor.peek(-1) in CLOSER.values()
    if cursor.peek() in SIGNS and cursor.peek(1) != r"\sum" and not closed:
        raise cursor.fault(
            "it is unclear where the sum ends: before this term, or after it. Use brackets."
        )
    return syntax.Sum(tuple(terms))


def _check_index(index: Name, notation: Notation, term: Term) -> None:
    """A number is put in only for a subscript that is just the index, as in w_i."""
    used = {node.name for node in term.walk() if isinstance(node, syntax.Named)}
    for name in (*notation.terms, *notation.functions):
        words = [*name.spelling, *re.findall(r"[A-Za-z]+", f"{name.sub} {name.sup}")]
        if name.shown in used and index.base in words:
            raise InputError(
                f"{name} reads in two ways: as that name, or with each value of {index} in it. "
                "Write the sum out."
            )


def optimum(reader: FormulaReader, command: str) -> Term:
    """`\\arg\\max_{b > 0}` or `\\max_b` of a player's EV, which is a best size or its EV."""
    cursor = reader.cursor
    cursor.expect("_")
    below = cursor.argument()
    bounded = any(token.text in RELATIONS for token in below.tokens)
    bounds = reader.condition(below) if bounded else syntax.And()
    named = [] if bounded else [as_variable(reader.inside(below))]
    formula = reader.term()
    if cursor.peek() in SIGNS:
        raise cursor.fault("it is unclear where the maximum ends. Use brackets.")
    meaning = syntax.unnamed(formula)
    if isinstance(meaning, syntax.Answer):
        greatest, place = command.endswith("max"), command.startswith(r"\arg")
        if found := meaning.optimised(named or bounds.variables, bounds, greatest, place):
            return found
    raise InputError(
        f"{command} is read only for a player's EV, over all the values of a size that is in "
        "`choose`. For any other, state that the derivative is 0, or give an inequality."
    )


def evaluated(
    reader: FormulaReader, formula: Term, earlier: set[Symbol], preceded: bool, *, closed: bool
) -> Term:
    """`x|_{b=1}`, or `x|_{b=0}^{1}`.

    `earlier` has the symbols that stand before x on its side. If x is `preceded` by a term or a
    numerator, then a bar with two ends is unclear even without them. A `closed` bar has a `\\left.`
    that shows its reach.
    """
    cursor, scripts = reader.cursor, dict[str, Cursor]()
    while mark := cursor.accept(*{"_", "^"} - scripts.keys()):
        scripts[mark] = cursor.argument()
    for part in (part for script in scripts.values() for part in copy(script).split(",")):
        check_sided_value(str(part), formula)
    values = _values(reader, scripts["_"]) if "_" in scripts else {}
    if not values or ("^" in scripts and len(values) > 1):
        raise InputError("write the values after a bar as in |_{b=1}, or |_{b=0}^{b=1}.")
    unclear = preceded and not closed and "^" in scripts
    if shared := sorted(values if unclear else earlier & {*values}, key=str):
        raise InputError(
            f"this bar reads in two ways: it may set {shared[0]} in {explicit(formula)} alone, or "
            r"in what comes before too. Write \left. where its reach starts."
        )
    moving = {formula.variable} - values.keys() if isinstance(formula, syntax.Calculus) else set()
    if not closed and any(moving & value.variables for value in values.values()):
        raise InputError(
            f"this bar reads in two ways: it may apply before {min(moving, key=str)} moves, or "
            r"afterwards. Write \left. where its reach starts."
        )
    if unused := sorted(values.keys() - formula.variables, key=str):
        raise InputError(f"{explicit(formula)} does not depend on {unused[0]}. Use brackets.")
    if "^" not in scripts:
        return _at(formula, values)
    if not any(token.text == "=" for token in scripts["^"].tokens):
        upper = {symbol: reader.inside(scripts["^"]) for symbol in values}
    elif (upper := _values(reader, scripts["^"])).keys() != values.keys():
        raise InputError("the two ends of a bar must give values to the same symbol.")
    return syntax.Sum((_at(formula, upper), syntax.Negative(_at(formula, values))))


def bars_in(term: syntax.Node) -> list[syntax.Named]:
    """The formulas in it that a bar evaluates."""
    return [node for node in term.walk() if isinstance(node, syntax.Named) and node.bar]


def _values(reader: FormulaReader, script: Cursor) -> dict[Symbol, Term]:
    settings = [part.split("=") for part in script.split(",")]
    if any(len(sides) != 2 for sides in settings):
        return {}
    values = {as_variable(reader.inside(name)): reader.inside(value) for name, value in settings}
    if len(values) < len(settings) or any(
        (values.keys() - {symbol}) & value.variables for symbol, value in values.items()
    ):
        raise InputError("these values read in two ways: all at once, or one after another.")
    return values


def _at(formula: Term, values: dict[Symbol, Term]) -> Term:
    said = ", ".join(f"{symbol} = {explicit(value)}" for symbol, value in values.items())
    name = f"({explicit(formula)} at {said})"
    for symbol, value in values.items():
        if (value.term if isinstance(value, syntax.Negative) else value) == syntax.Infinity():
            formula = syntax.Limit(formula, symbol, value)
    return replace(syntax.Named.of(name, (), formula, values), bar=tuple(values.items()))

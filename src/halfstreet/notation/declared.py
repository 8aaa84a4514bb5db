"""Read a declared name within a LaTeX formula, with its power and its arguments."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from halfstreet.errors import InputError
from halfstreet.notation import derivatives, syntax
from halfstreet.notation.ambiguity import check_bracket_after, check_sided_value, value_or_product
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.formula import Argument
from halfstreet.notation.fragments import Fragment
from halfstreet.notation.names import ACCENTS, Cursor, Name, Undeclared, read_name
from halfstreet.notation.syntax import Term
from halfstreet.notation.tokens import BRACKETS, FONTS, RELATIONS, SIGNS, closing
from halfstreet.notation.words import GREEK, ascii_name, listed, quoted, suggestion

if TYPE_CHECKING:
    from halfstreet.notation.latex import FormulaReader

_LETTERS = {*GREEK.values(), "ell", "Pr", *(f"var{name}" for name in GREEK.values())}


class NameReader:
    """Reads the one name at the formula reader's cursor."""

    def __init__(self, reader: FormulaReader) -> None:
        self._reader, self._cursor, self._notation = reader, reader.cursor, reader.notation
        self._start = copy(reader.cursor)

    def read(self) -> Term:
        cursor, notation, known = self._cursor, self._notation, self._reader.known
        if isinstance(token := cursor.token, Fragment):
            cursor.take()
            value = notation.terms[Name.of_fragment(token.spelling)]()
            return value if token.spelling[0] == "(" else self.not_called(value)
        if cursor.peek() == r"\langle":
            raise self._undeclared(Name(f"⟨{cursor.bracketed()}⟩"))
        name, raised = self._name()
        self._check_star(name)
        cursor.unbrace()
        order, plain = 0, replace(name, sup=name.sup.rstrip("'"))
        if name not in known and plain in notation.functions and cursor.peek() == "(":
            name, order = plain, len(name.sup) - len(plain.sup)
        exponent = self._reader.inside(raised) if raised and name in known else None
        if not order and self._is_factor(name):
            value = notation.terms[name]()
        elif name in notation.functions and cursor.peek() == "(":
            gap = cursor.text[cursor.tokens[cursor.index - 1].start : cursor.position]
            if name in notation.terms and re.search(r"\\[ ,;:]|~", gap):
                raise cursor.fault(
                    f"after a space this reads in two ways: as the argument of {name}, or as a "
                    r"factor. Close the gap, or write \cdot."
                )
            value = self._call(name, order, exponent)
        elif name in notation.terms and not (
            name in notation.functions and cursor.peek() in BRACKETS
        ):
            value = self.not_called(notation.terms[name]())
        elif name in known:
            message = f"{name} is a function, so it needs arguments in round brackets."
            raise Undeclared(message, self._start)
        else:
            raise self._undeclared(name)
        if exponent is not None and cursor.peek() == "^":
            raise cursor.fault("two powers in a row read in two ways. Use brackets.")
        return value if exponent is None else syntax.Power(value, exponent)

    def _is_factor(self, name: Name) -> bool:
        """Whether to take the c of `c(1 + b)` as a factor, although it is a function too."""
        if name not in self._notation.factors or self._cursor.peek() != "(":
            return False
        inside = copy(self._cursor).bracketed()
        return not inside.split(",")[1:] and any(x.text in ("+", "-") for x in inside.tokens[1:])

    def _name(self) -> tuple[Name, Cursor | None]:
        """The name, and what is left of its superscript to be a power."""
        known = self._reader.known
        name, raised = read_name(self._cursor, {name.base for name in known if not name.spelling})
        name = replace(name, sub=self._counted(name.sub))
        marked = replace(name, sup=name.sup + self._counted(str(raised))) if raised else None
        if marked and marked in known:
            name, raised = marked, None
        elif raised and (mark := raised.accept("*", "'")):
            name, raised = replace(name, sup=name.sup + mark), raised if raised.peek() else None
        if raised and raised.peek() == "(" and _is_label(raised):
            raise self._undeclared(replace(name, sup=str(raised)))
        return name, raised

    def _counted(self, text: str) -> str:
        """Within a sum, its index stands for the number of the present term."""
        return self._notation.indices.get(text, text)

    def _check_star(self, name: Name) -> None:
        """Refuse `b* - 1` if `b^*` is declared. In `b*c` and `b * c`, the star is a product."""
        cursor, starred = self._cursor, replace(name, sup=name.sup + "*")
        if cursor.peek() != "*" or starred not in self._reader.known:
            return
        called = cursor.peek(1) == "(" and starred in self._notation.functions
        trailing = re.match(r"\S\*(?:\s|$)", cursor.text[cursor.position - 1 :])
        if called or trailing or cursor.peek(1) in SIGNS | RELATIONS:
            raise cursor.fault(
                f"this star reads in two ways: as a product, or as part of {starred}. "
                r"Write \cdot or ^*."
            )

    def _call(self, name: Name, primes: int, exponent: Term | None) -> Term:
        reader, function = self._reader, self._notation.functions[name]
        if exponent and to_sympy(exponent).value == -1:
            message = (
                rf"{name}^{{-1}} may be an inverse or a reciprocal. Use \frac, or add an entry"
            )
            raise Undeclared(f"{message} for the inverse.", self._start)
        reader.check_gap()
        parts = [part.split("=") for part in reader.arguments()]
        arguments = [self._argument(sides[-1]) for sides in parts]
        keys = [ascii_name(str(side)) for sides in parts for side in sides[:-1]]
        if keys and (primes or {*map(len, parts)} != {2} or len({*keys}) < len(keys)):
            raise InputError(f"give {name} only the values of its arguments, in their order.")
        if name in self._notation.terms and re.match(r"-.*[^\W\d]", arguments[0].text):
            raise InputError(
                f"{name}({arguments[0].text}) reads in two ways, since {name} is both a function "
                r"and a name. Write \cdot for a product, or rename one of the two."
            )
        if primes and (arguments[1:] or exponent):
            raise InputError(rf"it is unclear what varies in {name}'. Write \frac{{d}}{{dx}}.")
        if primes:
            value = derivatives.primed(function, name, primes, arguments[0])
        else:
            named = dict(zip(keys, arguments, strict=False))
            value = function([] if named else arguments, named)
        for argument in arguments:
            check_sided_value(argument.text, value)
        return value

    def _argument(self, part: Cursor) -> Argument:
        return Argument(self._counted(str(part)), partial(self._value, part))

    def _value(self, part: Cursor) -> Term:
        part.index = 0
        return self._reader.inside(part)

    def not_called(self, name: Term) -> Term:
        """The name, unless a bracket after it may hold an argument."""
        self._cursor.unbrace()
        if self._cursor.peek() not in BRACKETS:
            return name
        parts = copy(self._cursor).bracketed().split(",")
        inside = self._reader.inside(parts[0])
        lone = isinstance(inside, syntax.Variable | syntax.Named) and not inside.parts[1:]
        try:
            if lone or parts[1:]:  # nobody writes a product as x(b)
                raise value_or_product(explicit(name), inside, r"\cdot")
            if isinstance(name, syntax.Variable) and name.symbol in self._notation.dependent:
                check_bracket_after(syntax.Named(explicit(name), (), name), inside, r"\cdot")
            check_bracket_after(name, inside, r"\cdot")
        except InputError as error:
            raise Undeclared(str(error), self._start) from None
        return name

    def _undeclared(self, name: Name) -> InputError:
        known, command = sorted(map(str, self._reader.known)), self._start.peek()
        is_name = command[1:] in _LETTERS or command in {*FONTS, *ACCENTS, r"\langle"}
        if command == r"\partial":
            return self._start.fault(r"write a derivative as \frac{\partial x}{\partial b}.")
        if command.startswith("\\") and not is_name:
            return self._start.fault(
                f"halfstreet does not read the command {command}. If it is your own macro, "
                r"define it in the article with \newcommand. Otherwise state it in another way."
            )
        shown = command if command == rf"\{name}" else str(name)
        if self._cursor.peek() == "[" and command in (r"\mathbb", r"\Pr"):
            shown += f"[{copy(self._cursor).bracketed()}]"
        return Undeclared(
            f"{quoted(shown)} is not declared.{suggestion(shown, known)} "
            f"If it is a name, add it to [notation]; declared: {listed(known)}.",
            self._start,
        )


def _is_label(raised: Cursor) -> bool:
    """Whether a superscript is like the (2) of `EV^{(2)}`, which is seldom a power."""
    whole = closing(raised.tokens, raised.index, raised.text) == len(raised.tokens) - 1
    return whole and not re.search(r"[-+/]|frac", str(raised))

"""Read a formula in LaTeX strictly: what could be read in two ways is refused.

The grammar depends on what is declared (`p(1+b)` is a product, `\\alpha(1+b)` is a call), so this
reader descends by hand, where the plain one has a fixed grammar.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

import sympy
from sympy import Expr

from halfstreet.errors import InputError
from halfstreet.notation import arithmetic
from halfstreet.notation.arithmetic import Arithmetic, Misread, Reading, bounded, located
from halfstreet.notation.formula import Argument
from halfstreet.notation.names import Cursor, Name, Notation, read_name
from halfstreet.notation.tokens import BREAK, CLOSER, RELATIONS, SIGNS, WORDS, closing
from halfstreet.notation.words import listed, quoted, suggestion

_DIGITS = frozenset("0123456789")
_EDGES = RELATIONS | WORDS | {"", ",", "&", BREAK}
_ENDS = _EDGES | SIGNS | {*CLOSER.values(), "/", "*", r"\cdot", r"\over", r"\\", ";"}


class FormulaReader:
    """Reads one side of a relation, with one method for each level of precedence."""

    def __init__(self, cursor: Cursor, notation: Notation, work: Arithmetic | None = None) -> None:
        self.cursor, self.notation, self.arithmetic = cursor, notation, work or Arithmetic()
        self._known = {*notation.terms, *notation.functions}
        self._in_bars = False

    def inside(self, cursor: Cursor) -> Expr:
        """The formula that fills a bracket or an argument."""
        reader = type(self)(cursor, self.notation, self.arithmetic)
        value = reader.sum()
        if cursor.accept(r"\over"):
            value = self.arithmetic.divide(value, reader.sum())
        reader.finish()
        return value

    def apart(self, cursor: Cursor, read: Callable[[Self], Any]) -> Reading:
        """Read a part, keeping what it needs to be defined apart from the rest."""
        reader = type(self)(cursor, self.notation)
        return Reading(read(reader), reader.arithmetic.defined)

    def finish(self) -> None:
        if self.cursor.peek():
            raise self._unexpected()

    def _unexpected(self) -> Misread:
        cursor = self.cursor
        if not cursor.peek():
            return cursor.fault("a number or formula is missing.")
        if cursor.peek() == BREAK:
            return cursor.fault("an operator is missing at this gap.")
        if cursor.peek() == "," and {cursor.peek(-1), cursor.peek(1)} <= _DIGITS:
            return cursor.fault("a comma in a number is ambiguous. Write 0.5 with a point.")
        shown = cursor.peek().strip("<>") or cursor.peek()
        return cursor.fault(f"{quoted(shown)} is not understood here.")

    def sum(self) -> Expr:
        with located(self.cursor.text, self.cursor.position):
            terms = [self._term(self.cursor.accept(*SIGNS))]
            while sign := self.cursor.accept(*SIGNS):
                terms.append(self._term(sign))
            return bounded(sympy.Add(*terms))

    def _term(self, sign: str) -> Expr:
        value = self._adjacent()
        while operator := self.cursor.accept(r"\cdot", "*", "/"):
            negated = -1 if self.cursor.accept("-") else 1
            if operator != "/":
                value = bounded(value * negated * self._adjacent())
                continue
            with located(self.cursor.text, self.cursor.position):
                value = self.arithmetic.divide(value, negated * self._factor())
            if self._factor_follows():
                raise self.cursor.fault(r"a/bc is ambiguous. Use brackets or \frac.")
        return -value if sign == "-" else value

    def _factor_follows(self) -> bool:
        return self.cursor.peek() not in _ENDS and not (self._in_bars and self.cursor.peek() == "|")

    def _adjacent(self) -> Expr:
        cursor = self.cursor
        factors = [self._factor()]
        while self._factor_follows():
            if cursor.peek() in _DIGITS | {"."} and cursor.peek(-1) != ")":
                raise cursor.fault("an operator is missing before this number.")
            after_integer = cursor.peek(-1) in _DIGITS and factors[-1].is_Integer
            fraction, position = cursor.peek() == r"\frac", cursor.position
            factors.append(self._factor())
            if after_integer and fraction and factors[-1].is_Rational:
                message = r"this may be a mixed number or a product. Add + or \cdot."
                raise Misread(message, cursor.text, position)
        return bounded(sympy.Mul(*factors))

    def _factor(self) -> Expr:
        with located(self.cursor.text, self.cursor.position):
            value = self._atom()
            if self.cursor.accept("^"):
                value = self.arithmetic.power(value, self.inside(self.cursor.argument()))
            return value

    def _atom(self) -> Expr:
        cursor, text = self.cursor, self.cursor.peek()
        if text in _DIGITS or (text == "." and cursor.peek(1) in _DIGITS):
            return self._number()
        if text in ("(", "[", r"\{"):
            return self.inside(cursor.bracketed())
        if text == r"\lvert":
            return sympy.Abs(self.inside(cursor.bracketed()))
        if text == "{":
            return self._braces()
        commands: dict[str, Callable[[], Expr]] = {
            r"\frac": self._fraction,
            r"\sqrt": self._root,
            r"\lim": self._limit,
            r"\min": partial(self._extreme, sympy.Min),
            r"\max": partial(self._extreme, sympy.Max),
            r"\infty": lambda: sympy.oo,
            "|": self._bars,
        }
        if cursor.accept(*commands):
            return commands[text]()
        if text in _ENDS or not re.fullmatch(r"\\?[^\W\d_]+", text):
            raise self._unexpected()
        return self._named()

    def _number(self) -> Expr:
        cursor = self.cursor
        digits = cursor.take()
        while cursor.peek() in _DIGITS or (cursor.peek() == "." and "." not in digits):
            # A gap ends the number. The digits from a macro share its position.
            if cursor.position - cursor.tokens[cursor.index - 1].start not in (0, 1):
                break
            digits += cursor.take()
        if digits.strip(".") == "":
            raise self._unexpected()
        if [cursor.peek(ahead) for ahead in range(3)] == ["{", ",", "}"]:
            raise cursor.fault("a comma in a number is ambiguous. Write 0.5 with a point.")
        return arithmetic.number(digits) / (100 if cursor.accept(r"\%") else 1)

    def _braces(self) -> Expr:
        """Braces do not print, so they may group only what the page groups too."""
        cursor = self.cursor
        before, inner = cursor.peek(-1), cursor.bracketed()
        alone = before in _EDGES | {"+"} and cursor.peek() in _EDGES | SIGNS
        if alone or len(Cursor(cursor.text, inner.tokens).split(r"\over")) > 1:
            return self.inside(inner)
        value = type(self)(inner, self.notation, self.arithmetic)._factor()
        if inner.peek():
            raise inner.fault("braces do not print, so this reads in two ways. Use ( ) or none.")
        return value

    def _bars(self) -> Expr:
        outer, self._in_bars = self._in_bars, True
        value = self.sum()
        self._in_bars = outer
        self.cursor.expect("|")
        return sympy.Abs(value)

    def _root(self) -> Expr:
        index = self.inside(self.cursor.bracketed()) if self.cursor.peek() == "[" else sympy.S(2)
        exponent = self.arithmetic.divide(sympy.S.One, index)
        return self.arithmetic.power(self.inside(self.cursor.argument()), exponent)

    def _extreme(self, kind: Any) -> Expr:
        if self.cursor.peek() not in ("(", "[", r"\{"):
            raise self.cursor.fault(r"write \max(x, y). For the best size, declare best(b).")
        values = [self.inside(part) for part in self.cursor.bracketed().split(",")]
        if not 2 <= len(values) <= arithmetic.MAX_ARGUMENTS:
            raise InputError(f"min and max take 2 to {arithmetic.MAX_ARGUMENTS} arguments.")
        return kind(*values)

    # Calculus

    def _fraction(self) -> Expr:
        top, bottom = self.cursor.argument(), self.cursor.argument()
        marks = [_differential(top), _differential(bottom)]
        declared = any(name.base == "d" and not name.sub for name in self._known)
        if not all(marks) or (declared and "d" in marks and bottom.peek() in _ENDS):
            top.index = bottom.index = 0
            return self.arithmetic.divide(self.inside(top), self.inside(bottom))
        if declared and "d" in marks:
            raise InputError(
                r"d is declared, so this reads in two ways. Write \mathrm{d} or \cdot."
            )
        order = self.inside(top.argument()) if top.accept("^") else sympy.S.One
        variable, power = self.inside(bottom).as_base_exp()
        if power != order or order not in range(1, 10):
            raise InputError(r"write a derivative as \frac{d x}{d b} or \frac{d^2 x}{d b^2}.")
        reader = type(self)(top, self.notation, self.arithmetic) if top.peek() else self
        formula = reader._term("")
        if top.peek():
            raise top.fault("put what is differentiated in brackets.")
        return arithmetic.derivative(formula, variable, int(order))

    def _limit(self) -> Expr:
        self.cursor.expect("_")
        approach = self.approach(self.cursor.argument())
        inner = self.apart(self.cursor, lambda reader: reader._term(reader.cursor.accept(*SIGNS)))
        if self.cursor.peek() in SIGNS:
            raise self.cursor.fault("it is unclear where the limit ends. Use brackets.")
        return self.arithmetic.take(arithmetic.limit(inner, *approach))

    def approach(self, cursor: Cursor) -> tuple[Expr, Expr, str]:
        """The variable, point and side of `S \\to 0^+`."""
        parts = cursor.split(r"\to")
        if len(parts) != 2:
            raise InputError(r"a limit needs a variable and a point, as in S \to \infty.")
        side = str(parts[1])[-1] if str(parts[1]).endswith(("^+", "^-")) else "+-"
        while side != "+-" and parts[1].tokens.pop().text != "^":
            pass
        return self.inside(parts[0]), self.inside(parts[1]), side

    # Names

    def _named(self) -> Expr:
        known, command = self._known, self.cursor.peek()
        name, raised = read_name(self.cursor, {name.base for name in known})
        if raised and replace(name, sup=name.sup + str(raised)) in known:
            name, raised = replace(name, sup=name.sup + str(raised)), None
        elif raised and (mark := raised.accept("*", "'")):
            name, raised = replace(name, sup=name.sup + mark), raised if raised.peek() else None
        if raised and raised.peek() == "(" and _is_label(raised):
            raise self._undeclared(replace(name, sup=str(raised)), command)
        exponent = self.inside(raised) if raised and name in known else None
        if name in self.notation.functions and self.cursor.peek() == "(":
            if exponent == -1:
                raise InputError(f"{name}^{{-1}} may be an inverse or a reciprocal. Use \\frac.")
            parts = self.cursor.bracketed().split(",")
            arguments = [Argument(str(part), partial(self._argument, part)) for part in parts]
            value = self.arithmetic.take(self.notation.functions[name](arguments, {}))
        elif name in self.notation.terms:
            if self._lone_name_follows():
                raise InputError(
                    f"{name} is not declared as a function. Add an entry for it with its "
                    r"argument, or write \cdot for a product."
                )
            value = self.arithmetic.take(self.notation.terms[name]())
        elif name in known:
            raise InputError(f"{name} is a function, so it needs arguments in round brackets.")
        else:
            raise self._undeclared(name, command)
        if exponent is not None and self.cursor.peek() == "^":
            raise self.cursor.fault("two powers in a row read in two ways. Use brackets.")
        return value if exponent is None else self.arithmetic.power(value, exponent)

    def _lone_name_follows(self) -> bool:
        """Nobody writes a product as x(b), so that is meant as a function."""
        if self.cursor.peek() != "(":
            return False
        inner = copy(self.cursor).bracketed()
        if not re.fullmatch(r"\\?[^\W\d_]+", inner.peek()) or "(" in str(inner):
            return False
        name, raised = read_name(inner, {name.base for name in self._known})
        return not inner.peek() and replace(name, sup=name.sup + str(raised or "")) in self._known

    def _argument(self, part: Cursor) -> Reading:
        part.index = 0
        return self.apart(part, lambda reader: reader.inside(part))

    def _undeclared(self, name: Name, command: str) -> InputError:
        known = sorted(map(str, self._known))
        shown = command if command == rf"\{name}" else str(name)
        return InputError(
            f"{quoted(shown)} is not declared.{suggestion(shown, known)} "
            f"If it is a name, add it to [notation]; declared: {listed(known)}."
        )


def _differential(cursor: Cursor) -> str:
    """Take the d that starts a derivative's top or bottom, if there is one."""
    if [cursor.peek(ahead) for ahead in range(4)] == [r"\mathrm", "{", "d", "}"]:
        cursor.index += 4
        return r"\partial"
    return cursor.accept("d", r"\partial") if cursor.peek(1) != "_" else ""


def _is_label(raised: Cursor) -> bool:
    """Whether a superscript is like the (2) of `EV^{(2)}`, which is seldom a power."""
    whole = closing(raised.tokens, raised.index, raised.text) == len(raised.tokens) - 1
    return whole and not re.search(r"[-+/]|frac", str(raised))

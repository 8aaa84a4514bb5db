"""Read a formula in LaTeX strictly: what could be read in two ways is refused.

The grammar depends on what is declared (`p(1+b)` is a product, `\\alpha(1+b)` is a call), so this
reader descends by hand, where the plain one has a fixed grammar.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from sympy import Symbol

from halfstreet.errors import InputError
from halfstreet.notation import ambiguity, arithmetic, derivatives, operators, syntax
from halfstreet.notation.arithmetic import Misread, located
from halfstreet.notation.conversion import checked
from halfstreet.notation.declared import NameReader
from halfstreet.notation.formula import TWO, limit
from halfstreet.notation.fragments import Fragment
from halfstreet.notation.names import Cursor, Notation
from halfstreet.notation.syntax import Term, Test
from halfstreet.notation.tokens import (
    BRACKETS,
    BREAK,
    EDGES,
    ENDS,
    SIGNS,
    Spaced,
    as_word,
    flat,
)
from halfstreet.notation.words import quoted

_DIGITS = frozenset("0123456789")
#: The arrows that show from which side a limit's variable comes.
_SIDED = dict.fromkeys((r"\downarrow", r"\searrow", "↓", "↘"), "+")
_SIDED |= dict.fromkeys((r"\uparrow", r"\nearrow", "↑", "↗"), "-")


class FormulaReader:
    """Reads one side of a relation, with one method for each level of precedence."""

    def __init__(self, cursor: Cursor, notation: Notation) -> None:
        self.cursor, self.notation = cursor, notation
        self.spaces: list[int] = []  # where a thick space was read as a product
        self.known = {*notation.terms, *notation.functions}
        self._in_bars = False
        self.in_operand = False  # of a derivative or limit, all of which a bar then evaluates
        self._earlier: set[Symbol] = set()  # the symbols so far on this side
        self._added = False  # whether this side has had a term that no bar evaluates

    def condition(self, cursor: Cursor) -> Test:
        """The relations that fill a bracket or a subscript."""
        raise NotImplementedError

    def inside(self, cursor: Cursor) -> Term:
        """The formula that fills a bracket or an argument."""
        reader = type(self)(cursor, self.notation)
        if len(parts := copy(cursor).split(r"\over")) == 2:
            cursor.index = len(cursor.tokens)
            return checked(derivatives.quotient(reader, *parts))
        value = reader.sum()
        reader.finish()
        return value

    def fork(self, notation: Notation) -> FormulaReader:
        """A reader that can look ahead from here, and leaves this one where it is."""
        reader = type(self)(copy(self.cursor), notation)
        reader._in_bars, reader.in_operand = self._in_bars, self.in_operand
        return reader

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
        shown = cursor.peek() if cursor.peek()[0] == "\\" else as_word(cursor.peek())
        return cursor.fault(f"{quoted(shown)} is not understood here.")

    def sum(self) -> Term:
        with located(self.cursor.text, self.cursor.position):
            self._earlier = self._earlier if self._in_bars else set()
            self._added &= self._in_bars
            terms = [self._signed(self.cursor.accept(*SIGNS), self.term)]
            while sign := self.cursor.accept(*SIGNS):
                self._added |= not operators.bars_in(terms[-1])
                dash = self.cursor.tokens[self.cursor.index - 1].written == "–"
                terms.append(self._signed(sign, self.term))
                if dash and not syntax.Sum(tuple(terms[-2:])).has(syntax.Variable, syntax.Named):
                    raise InputError("this dash reads in two ways: as a minus, or as a range.")
            return checked(syntax.total(terms))

    def _signed(self, sign: str, read: Callable[[], Term]) -> Term:
        return syntax.Negative(read()) if sign == "-" else read()

    def term(self) -> Term:
        derivatives.without_slash(self)
        cursor, factors, divisions = self.cursor, [self.adjacent()], []
        while operator := cursor.accept(r"\cdot", "*", "/"):
            if operator != "/":
                factors.append(self._signed(cursor.accept("-"), self.adjacent))
                continue
            divisions.append(cursor.tokens[cursor.index - 1].written)
            with located(cursor.text, cursor.position):
                ambiguity.check_divisions(divisions)
                bottom = self._signed(cursor.accept("-"), self.factor)
                ambiguity.check_percentage(factors[-1], bottom)
                ambiguity.check_differentials(factors[-1], bottom)
                factors = [checked(syntax.Quotient(syntax.product(factors), bottom))]
            if self.factor_follows():
                self.check_gap()
                self.fork(self.notation).factor()  # what is no factor has a message of its own
                raise cursor.fault(
                    "this is ambiguous, as a/bc may be a/(bc) or (a/b)c. Use brackets or \\frac."
                )
        return syntax.product(factors)

    def factor_follows(self) -> bool:
        return self.cursor.peek() not in ENDS and not (self._in_bars and self.cursor.peek() == "|")

    def adjacent(self) -> Term:
        cursor, factors = self.cursor, [self.factor()]
        while self.factor_follows():
            self.check_gap()
            cursor.unbrace()
            position, (ending, opening) = cursor.position, self._ends_as_printed()
            if opening in _DIGITS | {"."} and ending != ")":
                raise cursor.fault("an operator is missing before this number.")
            if isinstance(factors[-1], syntax.Derivative) and cursor.peek() in BRACKETS:
                with located(cursor.text, position):
                    inside = self.inside(copy(cursor).bracketed())
                    ambiguity.check_bracket_after_derivative(factors[-1], inside)
            if _is_big_blinds(cursor):
                message = "this may be big blinds or a square. Leave a unit out, or write ^2."
                raise Misread(message, cursor.text, position)
            opener, last = cursor.token, cursor.tokens[cursor.index - 1]
            factors.append(self.factor())
            if cursor.peek() == "=" and _starts_line(factors[-1], cursor.text, position):
                self.spaces.append(position)
            if opener and opener.text in BRACKETS and cursor.peek() in EDGES | {";"}:
                with located(cursor.text, position):
                    blank = any(map(str.isspace, cursor.text[last.start : position]))
                    ambiguity.check_restated(factors, blank, isinstance(opener, Spaced))
            typed = not (opening in BRACKETS or opening.isalpha())  # a sum's index is a number too
            if ending in _DIGITS and typed and _is_mixed_number(*factors[-2:]):
                message = r"this may be a mixed number or a product. Add + or \cdot."
                raise Misread(message, cursor.text, position)
        return syntax.product(factors)

    def check_gap(self) -> None:
        if isinstance(token := self.cursor.token, Spaced):
            if token.wide:
                raise self.cursor.fault(
                    "text or a wide space between two formulas reads in two ways: as a product, or "
                    r"as the start of another statement. Write \cdot, \text{and} or \text{for}."
                )
            self.spaces.append(token.start)

    def _ends_as_printed(self) -> tuple[str, str]:
        """The tokens before and after the cursor, leaving out braces and a fraction's parts."""
        cursor, back, ahead = self.cursor, -1, 0
        while cursor.peek(back) == "}":
            back -= 1
        while cursor.peek(ahead) == "{":
            ahead += 1
        over = ahead and len(copy(cursor).bracketed().split(r"\over")) > 1
        return cursor.peek(back), r"\frac" if over else cursor.peek(ahead)

    def factor(self) -> Term:
        with located(self.cursor.text, self.cursor.position):
            before = self.cursor.peek(-2 if self.cursor.peek(-1) == "-" else -1)
            # With two ends, it matters whether a bar reaches a numerator or an earlier term.
            preceded = before == "/" or (self._added and self.cursor.peek() not in BRACKETS)
            earlier, value = set(self._earlier), self._atom()
            if self.cursor.accept("^"):
                exponent = self.cursor.argument()
                ambiguity.check_citation(flat(exponent.tokens))
                value = syntax.Power(value, self.inside(exponent))
            if bar := self.cursor.accept("<right at>", *([] if self.in_operand else ["<at>"])):
                value = operators.evaluated(self, value, earlier, preceded, closed=bar != "<at>")
            if not (isinstance(value, syntax.Named) and value.name.startswith("(")):
                self._earlier |= value.variables
            return checked(value)

    def _atom(self) -> Term:
        cursor, text = self.cursor, self.cursor.peek()
        if text in _DIGITS or (text == "." and cursor.peek(1) in _DIGITS):
            return self._number()
        if text in BRACKETS:
            groups = cursor.text[: cursor.position].rstrip().endswith("left")
            if not groups and copy(cursor).bracketed().split(r"\over")[1:]:
                raise cursor.fault(r"\over reaches past plain brackets. Add braces, or use \frac.")
            return self.inside(cursor.bracketed())
        if text == r"\lvert":
            return syntax.Call("abs", (self.inside(cursor.bracketed()),))
        if text == "{":
            return self._braces()
        commands: dict[str, Callable[[], Term]] = {
            r"\frac": partial(derivatives.fraction, self),
            r"\sqrt": self._root,
            r"\lim": self._limit,
            r"\min": partial(self._extreme, "min"),
            r"\max": partial(self._extreme, "max"),
            r"\sup": partial(operators.optimum, self, r"\max"),
            r"\infty": syntax.Infinity,
            "|": self._bars,
            "√": self._radical,
            r"\int": partial(operators.integral, self),
            r"\sum": partial(operators.finite_sum, self),
            **dict.fromkeys((r"\argmax", r"\argmin"), partial(operators.optimum, self, text)),
        }
        if isinstance(cursor.token, Fragment) or text == r"\langle":
            return NameReader(self).read()
        if cursor.accept(*commands):
            return commands[text]()
        if text in ENDS or not re.fullmatch(r"\\?[^\W\d_]+", text):
            raise self._unexpected()
        return NameReader(self).read()

    def _number(self) -> Term:
        cursor = self.cursor
        digits = cursor.take()
        while cursor.peek() in _DIGITS or (cursor.peek() == "." and "." not in digits):
            # A gap ends the number. The digits from a macro share its position.
            if cursor.position - cursor.tokens[cursor.index - 1].start not in (0, 1):
                break
            digits += cursor.take()
        if digits.endswith(".") and self.factor_follows():
            raise cursor.fault(r"the point before this may end a sentence. Write \cdot or a comma.")
        if digits == "0" and re.match(r"0(?:·|\{\\cdot\})\d", cursor.text[cursor.position - 1 :]):
            raise cursor.fault(
                "this dot may be a decimal point. Write 0.5, or leave spaces round it."
            )
        if [cursor.peek(ahead) for ahead in range(3)] == ["{", ",", "}"]:
            raise cursor.fault("a comma in a number is ambiguous. Write 0.5 with a point.")
        if cursor.accept(r"\%"):
            return syntax.Number(arithmetic.number(digits) / 100, f"{digits}%")
        return syntax.Number(arithmetic.number(digits), digits)

    def _braces(self) -> Term:
        """Braces do not print, so they may group only what the page groups too."""
        cursor = self.cursor
        before, inner = cursor.peek(-1), cursor.bracketed()
        cursor.unbrace()
        reader = type(self)(inner, self.notation)
        if len(Cursor(cursor.text, inner.tokens).split(r"\over")) > 1:
            return self.inside(inner)
        alone = before in EDGES | {"+"} and cursor.peek() in EDGES | SIGNS
        value = reader.sum() if alone else reader.factor()
        if alone:
            reader.finish()
        last = value.terms[-1] if isinstance(value, syntax.Sum) else value
        bracket_follows = isinstance(last, syntax.Named) and cursor.peek() in BRACKETS
        reaches = last.has(syntax.Calculus) and cursor.peek() not in EDGES
        if inner.peek() or bracket_follows or (reaches and not _is_one_fraction(inner)):
            raise inner.fault("braces do not print, so this reads in two ways. Use ( ) or none.")
        self.spaces += reader.spaces
        return NameReader(self).not_called(value) if isinstance(value, syntax.Variable) else value

    def _bars(self) -> Term:
        outer, self._in_bars = self._in_bars, True
        value = self.sum()
        self._in_bars = outer
        self.cursor.expect("|")
        later = [token.text for token in self.cursor.tokens[self.cursor.index :]]
        if self.factor_follows() and later[0] != "|" and "|" in later:
            raise self.cursor.fault(r"these bars pair in two ways. Write \left| and \right|.")
        return syntax.Call("abs", (value,))

    def _root(self) -> Term:
        index = self.inside(self.cursor.bracketed()) if self.cursor.peek() == "[" else TWO
        whole = self.cursor.peek() == r"\frac"  # which TeX takes as one piece
        return syntax.Root(self._atom() if whole else self.inside(self.cursor.argument()), index)

    def _radical(self) -> Term:
        if self.cursor.text[: self.cursor.tokens[self.cursor.index - 1].start].endswith(
            (*"²³⁴⁵⁶ⁿ",)
        ):
            raise InputError(r"this may be a power or the root's index. Write \sqrt[n]{...}.")
        closed, value = self.cursor.peek() == "(", self._atom()
        if not closed and (self.factor_follows() or isinstance(value, syntax.Power)):
            raise InputError(r"it is unclear where this root ends. Write \sqrt{...}.")
        return syntax.Root(value, TWO)

    def _extreme(self, function: Any) -> Term:
        if self.cursor.peek() == "_":
            return operators.optimum(self, rf"\{function}")
        if self.cursor.peek() not in BRACKETS:
            raise self.cursor.fault(r"write \max(x, y). For the best size, declare best(b).")
        parts = self.arguments()
        if not 2 <= len(parts) <= arithmetic.MAX_ARGUMENTS:
            raise InputError(f"min and max take 2 to {arithmetic.MAX_ARGUMENTS} arguments.")
        return syntax.Call(function, tuple(map(self.inside, parts)))

    def arguments(self) -> list[Cursor]:
        parts, text = self.cursor.bracketed().split(","), self.cursor.text
        spaced = (part.peek() and text[part.position - 1] != "," for part in parts)
        ambiguity.check_commas(
            [f"{' ' if gap else ''}{part}" for gap, part in zip(spaced, parts, strict=True)]
        )
        return parts

    def _limit(self) -> Term:
        self.cursor.expect("_")
        approach = self.approach(self.cursor.argument())
        outer, self.in_operand = self.in_operand, True
        formula = self._signed(self.cursor.accept(*SIGNS), self.term)
        self.in_operand = outer
        ambiguity.check_step(formula, approach[0])
        if self.cursor.peek() in SIGNS:
            raise self.cursor.fault(
                "it is unclear where the limit ends: before this term, or after it. Use brackets."
            )
        return limit(formula, *approach)

    def approach(self, cursor: Cursor) -> tuple[Term, Term, str]:
        """The variable, point and side of `S \\to 0^+`."""
        arrow = next((t.text for t in cursor.tokens[cursor.index :] if t.text in _SIDED), r"\to")
        parts = cursor.split(arrow)
        if len(parts) != 2:
            raise InputError(r"a limit needs a variable and a point, as in S \to \infty.")
        side = _SIDED.get(arrow) or operators.take_side(parts[1], self.known)
        return self.inside(parts[0]), self.inside(parts[1]), side


def _is_big_blinds(cursor: Cursor) -> bool:
    """Whether it stands between the letters of `bb` or `BB`, and neither has a script."""
    doubled = cursor.peek(-1) + cursor.peek() in ("bb", "BB")
    return doubled and {cursor.peek(-2), cursor.peek(1)}.isdisjoint(("_", "^"))


def _starts_line(factor: Term, text: str, position: int) -> bool:
    """A name after a line break and before an = may start an equation of its own."""
    name = isinstance(factor, syntax.Named | syntax.Variable)
    return name and text[:position].rstrip(" \t").endswith("\n")


def _is_mixed_number(whole: Term, part: Term) -> bool:
    part = part.base if isinstance(part, syntax.Power) else part
    numbers = (whole, *part.parts) if isinstance(part, syntax.Quotient) else (part,)
    return all(isinstance(n, syntax.Number) and n.value.is_Integer for n in numbers)


def _is_one_fraction(group: Cursor) -> bool:
    """Whether braces hold just `\\frac{dx}{db}`, which reaches no further than they do."""
    cursor = Cursor(group.text, group.tokens)
    if not cursor.accept(r"\frac"):
        return False
    cursor.argument(), cursor.argument()
    return not cursor.peek()

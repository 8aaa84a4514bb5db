"""Read a statement in LaTeX: relations, chains, cases and the words that join them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

import sympy
from sympy import Expr, Rational
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError
from halfstreet.notation import arithmetic
from halfstreet.notation.arithmetic import Misread, Reading, located
from halfstreet.notation.latex import FormulaReader
from halfstreet.notation.names import Cursor, Notation
from halfstreet.notation.tokens import BREAK, RELATIONS, flat, tokenize

_MAX_CASES = 20


@dataclass(frozen=True)
class Statement:
    value: Boolean
    defined: Boolean  # every division and root exists, and the cases give one value
    given: Boolean = sympy.true  # from "... \text{for } S > 1"
    iff: Boolean | None = None  # from "b \leq S \iff ..."


def read_statement(text: str, notation: Notation) -> Statement:
    """Relations are left unevaluated. All of the text is read, or it is refused."""
    arithmetic.check_size(text)
    try:
        reader = _StatementReader(Cursor(text, tokenize(text, notation.macros)), notation)
        return reader.statement()
    except RecursionError:
        raise Misread("the formula is nested too deeply.", text, 0) from None


@dataclass(frozen=True)
class _Side:
    value: Expr
    spelling: str
    position: int


class _StatementReader(FormulaReader):
    def statement(self) -> Statement:
        cursor = self.cursor
        read = partial(self.apart, cursor, _StatementReader._either)
        said, iff, given = read(), None, sympy.true
        if cursor.peek() in ("<iff>", "<if>") and any(t.text == BREAK for t in cursor.tokens):
            raise cursor.fault(r"it is unclear how far this reaches. Join parts with \text{and}.")
        if cursor.accept("<iff>"):
            iff, said = said.guarded, read()
        if cursor.accept("<if>"):
            given = read().guarded
        self.finish()
        return Statement(said.value, said.defined, given, iff)

    def _either(self) -> Boolean:
        options: list[Reading] = []
        while not options or self.cursor.accept("<or>"):
            options.append(self.apart(self.cursor, _StatementReader._all))
        if len(options) == 1:
            return self.arithmetic.take(options[0])
        return sympy.Or(*(option.guarded for option in options))

    def _all(self) -> Boolean:
        cursor = self.cursor
        parts = [self._chain()]
        while cursor.accept(",", ";", BREAK, "<and>"):
            if cursor.peek() in ("<if>", "<or>", "<iff>"):
                break
            cursor.accept(BREAK, "<and>")
            parts.append(self._chain())
        return sympy.And(*parts)

    def _chain(self) -> Boolean:
        cursor, start = self.cursor, self.cursor.index
        if cursor.peek() == "(" and self._holds_relation(inner := cursor.bracketed()):
            if cursor.peek(start - cursor.index - 1) == BREAK:
                raise inner.fault(
                    r"this may be a claim or a proviso. Write \text{for} or \text{and}."
                )
            return self.arithmetic.take(self.apart(inner, _StatementReader._condition))
        cursor.index = start
        groups, signs = [self._sides()], []
        if cursor.accept(r"\in"):
            return self._membership(groups[0])
        if cursor.accept(r"\to"):
            cursor.index = start
            return self._tendency()
        while sign := cursor.accept(*RELATIONS - {r"\in", r"\to"}):
            signs.append(sign)
            groups.append(self._sides())
        if not signs:
            self.finish()
            position = groups[0][0].position
            raise Misread("this states nothing: it has no =, < or the like.", cursor.text, position)
        return sympy.And(*self._links(groups, signs))

    @staticmethod
    def _holds_relation(inner: Cursor) -> bool:
        texts = {token.text for token in inner.tokens}
        return bool(texts & RELATIONS - {r"\to"}) and "<cases>" not in texts

    def _condition(self) -> Boolean:
        value = self._either()
        self.finish()
        return value

    def _sides(self) -> list[_Side]:
        """One formula, or several as in `0 < x, y, z < 1`."""
        cursor, sides = self.cursor, []
        while True:
            start, position = cursor.index, cursor.position
            value = self.sum()
            sides.append(_Side(value, flat(cursor.tokens[start : cursor.index]), position))
            if cursor.peek() != "," or cursor.peek(1) in (BREAK, "<if>", "<and>", "<or>", "<iff>"):
                return sides
            if re.match(r"\d,\d", cursor.text[cursor.position - 1 :]):
                self.finish()
            cursor.take()

    def _links(self, groups: list[list[_Side]], signs: list[str]) -> list[Boolean]:
        # A comma lists several sides of one chain, or ends one chain and starts the next.
        lefts, rights = list(groups), list(groups)
        for index, group in enumerate(groups):
            directions = {sign[0] for sign in signs[max(index - 1, 0) : index + 1]}
            middle = 0 < index < len(signs)
            listing = directions in ({"<"}, {">"}) or (index == 0 and directions == {"="})
            listing = listing and not any(side.value.is_number for side in group)
            if len(group) == 2 and middle and not listing:
                rights[index], lefts[index] = group[:1], group[1:]
            elif len(group) > 1 and (not listing or (len(group) == 2 and middle)):
                message = r"this comma reads in two ways. Join whole relations with \text{and}."
                raise Misread(message, self.cursor.text, group[1].position)
        pairs = zip(signs, lefts, rights[1:], strict=False)
        return [self._link(sign, *two) for sign, a, b in pairs for two in product(a, b)]

    def _link(self, sign: str, left: _Side, right: _Side) -> Boolean:
        if sign != r"\approx":
            return arithmetic.chain([left.value, right.value], [sign])
        for rounded, exact in ((right, left), (left, right)):
            if found := re.fullmatch(r"[-+]?(?=\.?\d)\d*\.?(\d*)(%?)", rounded.spelling):
                half = Rational(1, 2 * 10 ** (len(found[1]) + 2 * len(found[2])))
                bounds = [rounded.value - half, exact.value, rounded.value + half]
                return arithmetic.chain(bounds, ["<=", "<="])
        message = "≈ needs a decimal on one side, whose digits say how close it is."
        raise Misread(message, self.cursor.text, right.position)

    def _membership(self, members: list[_Side]) -> Boolean:
        cursor = self.cursor
        if not (opener := cursor.accept("(", "[")):
            raise cursor.fault("an interval is needed here, such as [0, 1].")
        low = self.sum()
        cursor.expect(",")
        high = self.sum()
        if not (closer := cursor.accept(")", "]")):
            raise cursor.fault("the interval is not closed.")
        signs = ["<" if bracket in "()" else "<=" for bracket in (opener, closer)]
        return sympy.And(*(arithmetic.chain([low, m.value, high], signs) for m in members))

    def _tendency(self) -> Boolean:
        """`x \\to 1 \\text{ as } S \\to \\infty`."""
        cursor = self.cursor
        inner = self.apart(cursor, FormulaReader.sum)
        cursor.expect(r"\to")
        target = self.sum()
        if not cursor.accept("<as>"):
            raise cursor.fault(r"say what varies, as in \text{ as } S \to \infty.")
        with located(cursor.text, cursor.position):
            limit = self.arithmetic.take(arithmetic.limit(inner, *self.approach(cursor)))
        return arithmetic.chain([limit, target], ["="])

    def _atom(self) -> Expr:
        if self.cursor.peek() != "<cases>":
            return super()._atom()
        rows = [row for row in self.cursor.bracketed().split(r"\\") if row.peek()]
        if not 0 < len(rows) <= _MAX_CASES:
            raise InputError(f"there must be from 1 to {_MAX_CASES} cases.")
        cases: list[tuple[Expr, Boolean]] = []
        pieces = []
        for row in rows:
            formula, condition = self._case(row)
            pieces.append((formula.value, condition))
            if condition is sympy.true:
                condition = sympy.And(*(sympy.Not(earlier) for _, earlier in cases))
            self.arithmetic.need(sympy.Or(sympy.Not(condition), formula.defined))
            cases.append((formula.value, condition))
        if any(condition is sympy.true for _, condition in pieces[:-1]):
            raise InputError('"otherwise" must be the last case.')
        # Piecewise takes the first case that applies, but the page asserts every one that does.
        stated = [(value, condition) for value, condition in pieces if condition is not sympy.true]
        for (one, here), (other, there) in combinations(stated, 2):
            agree = sympy.Eq(one, other, evaluate=False)
            self.arithmetic.need(sympy.Or(sympy.Not(sympy.And(here, there)), agree))
        self.arithmetic.need(sympy.Or(*(condition for _, condition in pieces)))
        return sympy.Piecewise(*pieces, evaluate=False)

    def _case(self, row: Cursor) -> tuple[Reading, Boolean]:
        while row.tokens[1:] and row.tokens[-1].text in (",", ".", ";"):
            row.tokens.pop()
        formula = self.apart(row, FormulaReader.sum)
        row.accept(",", ";")
        if not row.accept("&"):
            raise row.fault("a case needs & and then its condition.")
        if row.peek() == "<otherwise>" and not row.peek(1):
            return formula, sympy.true
        row.accept("<if>")
        if any(token.text == "<cases>" for token in row.tokens[row.index :]):
            raise row.fault("a condition cannot hold cases of its own.")
        return formula, self.arithmetic.take(self.apart(row, _StatementReader._condition))

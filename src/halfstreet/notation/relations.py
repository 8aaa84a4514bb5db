"""Read one chain of relations in LaTeX, such as `0 < x, y < 1` or `a : b = 2 : 1`."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise, product

from sympy import Integer

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.ambiguity import check_hundredfold, check_range, check_sided_value
from halfstreet.notation.arithmetic import Misread, located
from halfstreet.notation.formula import limit
from halfstreet.notation.latex import FormulaReader
from halfstreet.notation.names import Cursor
from halfstreet.notation.ranges import check_bound, check_dash
from halfstreet.notation.rounding import approximation, is_decimal
from halfstreet.notation.syntax import Term, Test
from halfstreet.notation.tokens import BREAK, EDGES, RELATIONS, WORDS, Spaced, flat

_MAX_CASES = 20


@dataclass(frozen=True)
class _Side:
    value: Term
    position: int
    spaces: tuple[int, ...]  # where a thick space in it was read as a product
    ratio: tuple[Term, ...]  # its parts, if it is one
    spaced: bool  # a thick space stands before it


@dataclass(frozen=True)
class Clause:
    """Relations that are joined by commas, rows or "and"."""

    items: tuple[Test, ...]
    joints: tuple[str, ...] = ()

    @property
    def test(self) -> Test:
        return syntax.conjunction(self.items)


class RelationReader(FormulaReader):
    def chain(self) -> Clause:
        cursor, start = self.cursor, self.cursor.index
        if cursor.peek() == "(" and holds_relation(inner := cursor.bracketed()):
            if cursor.peek(start - cursor.index - 1) == BREAK:
                raise inner.fault(
                    r"this may be a claim or a proviso. Write \text{for} or \text{and}."
                )
            return Clause((self.condition(inner),))
        cursor.index = start
        if cursor.peek() == "(" and copy(cursor).bracketed().split(",")[1:]:
            return self._tuples()
        groups, signs = [self._sides()], []
        if cursor.accept(r"\in"):
            return Clause((self._membership(groups[0]),))
        if cursor.peek() in (r"\to", r"\sim"):
            cursor.index = start
            return Clause((self._tendency(),))
        while sign := cursor.accept(*RELATIONS - {r"\in", r"\to", r"\sim"}):
            signs.append(sign)
            start = cursor.index
            groups.append(self._sides())
        if cursor.peek() == r"\to" and set(signs) == {"="} and not any(g[1:] for g in groups):
            cursor.index = start  # in `c = 1/(1 + b) \to 0`, the last side has the limit
            return Clause(
                (syntax.conjunction([self._links(groups, signs).test, self._tendency()]),)
            )
        if signs and not any(group[1:] for group in groups) and cursor.accept(r"\in"):
            tests = [self._links(groups, signs).test, self._membership(groups[-1])]
            return Clause((syntax.conjunction(tests),))
        if not signs:
            self.finish()
            position = groups[0][0].position
            raise Misread("this states nothing: it has no =, < or the like.", cursor.text, position)
        if signs[1:] and "=" not in signs:
            check_range(groups[0][0].value, groups[-1][-1].value)
        return self._links(groups, signs)

    def _tuples(self) -> Clause:
        """`(q, c) = (x, y)` is the list `q = x, c = y`."""
        cursor, signs = self.cursor, []
        tuples = [self._entries()]
        while sign := cursor.accept("=", r"\approx"):
            signs.append(sign)
            tuples.append(self._entries() if cursor.peek() == "(" else [])
        if not signs or len({*map(len, tuples)}) > 1 or cursor.peek() not in EDGES - RELATIONS:
            raise cursor.fault("a tuple can only equal another tuple with as many entries.")
        columns = ([[side] for side in column] for column in zip(*tuples, strict=True))
        items = tuple(self._links(column, signs).test for column in columns)
        return Clause(items, (",",) * len(items[1:]))

    def _entries(self) -> list[_Side]:
        placed = ((part.position, self.inside(part)) for part in self.arguments())
        return [_Side(value, position, (), (), spaced=False) for position, value in placed]

    def _sides(self) -> list[_Side]:
        """One formula, or several as in `0 < x, y, z < 1`."""
        cursor, sides = self.cursor, []
        while True:
            position, self.spaces = cursor.position, []
            spaced = isinstance(cursor.token, Spaced)
            self._refuse_set()
            parts = [self.sum()]
            if (cursor.peek(), cursor.peek(1)) not in (("=", "-"), ("<", "0")):  # a worked sum
                with located(cursor.text, position):
                    check_dash(parts[0], cursor.text[position:])
            while cursor.accept(":"):
                parts.append(self.sum())
            value = syntax.Quotient(parts[0], parts[-1]) if parts[1:] else parts[0]
            ratio = (*parts,) if parts[1:] else ()
            sides.append(_Side(value, position, tuple(self.spaces), ratio, spaced))
            if cursor.peek() != "," or self._clause_follows_comma():
                return sides
            if re.match(r"\d,\d", cursor.text[cursor.position - 1 :]):
                self.finish()
            cursor.take()

    def _refuse_set(self) -> None:
        """Braces round a whole side group nothing."""
        if self.cursor.peek() == r"\{":
            (ahead := copy(self.cursor)).bracketed()
            if ahead.peek() in EDGES:
                raise self.cursor.fault("this may be a set. Leave the braces out.")

    def _clause_follows_comma(self) -> bool:
        ahead = copy(self.cursor)
        ahead.take()
        if ahead.peek() == "(":
            return holds_relation(ahead.bracketed())
        return ahead.peek() in (BREAK, *WORDS)

    def _links(self, groups: list[list[_Side]], signs: list[str]) -> Clause:
        # A comma lists several sides of one chain, or ends one chain and starts the next.
        lefts, rights, joints = list(groups), list(groups), []
        self._check_ratios(groups, signs)
        self._check_turns(groups, signs)
        for index, group in enumerate(groups):
            directions = {sign[0] for sign in signs[max(index - 1, 0) : index + 1]}
            middle = 0 < index < len(signs)
            listing = directions in ({"<"}, {">"}) or (index == 0 and directions == {"="})
            listing = listing and not any(_is_number(side.value) for side in group)
            if len(group) == 2 and middle and not listing:
                rights[index], lefts[index] = group[:1], group[1:]
                joints.append(",")
            elif len(group) > 1 and (not listing or (middle and _may_be_cut(groups, index))):
                message = r"this comma reads in two ways. Join whole relations with \text{and}."
                raise Misread(message, self.cursor.text, group[1].position)
            elif middle and (spaces := [place for side in group for place in side.spaces]):
                message = (
                    "this space reads in two ways: as a product, or as the start of another "
                    r"relation. Write \cdot, \text{and} or \text{for}."
                )
                raise Misread(message, self.cursor.text, spaces[0])
        chains: list[list[Test]] = [[]]
        for index, sign in enumerate(signs):
            starts = index == 0 or lefts[index] != rights[index]
            chains += [[]] if index and starts else []
            # In `c ≈ 0.3 ≈ 27%`, each decimal is a rounding of c.
            decimals = all(is_decimal(side.value) for side in (*lefts[index], *rights[index + 1]))
            if starts or not (decimals and signs[index - 1] == sign == r"\approx"):
                subjects, exact = lefts[index], not starts and signs[index - 1] == "="
            pairs = product(subjects, rights[index + 1])
            chains[-1] += (self._link(sign, *pair, after_equals=exact) for pair in pairs)
        return Clause(tuple(map(syntax.conjunction, chains)), tuple(joints))

    def _check_turns(self, groups: list[list[_Side]], signs: list[str]) -> None:
        """In `x > 1 \\\\ < 2`, the second sign may go back to x."""
        for index, (first, second) in enumerate(pairwise(signs), 1):
            side, following = groups[index][0], groups[index + 1][0]
            turns = first[0] in "<>" and second[0] in "<>!" and first[0] != second[0]
            new_row = "\\\\" in self.cursor.text[side.position : following.position]
            if turns and not groups[index][1:] and (new_row or _is_number(side.value)):
                message = (
                    "this is compared in two ways: with the side before it, or with the first "
                    "side. Write the left side again."
                )
                raise Misread(message, self.cursor.text, following.position)

    def _check_ratios(self, groups: list[list[_Side]], signs: list[str]) -> None:
        """In `b = 1 : c = 2` the colon may stand for "then", and in `b: c = 2` end a label."""
        if (first := groups[0][0]).ratio and not groups[1][0].ratio:
            message = (
                "the colon reads in two ways: as a ratio, or as the end of a label. "
                r"Write \frac, or give the formula in `says` without the label."
            )
            raise Misread(message, self.cursor.text, first.position)
        for side in (side for group in groups[1:-1] for side in group if side.ratio):
            if not all(end[0].ratio for end in (groups[0], groups[-1])) or set(signs) - {
                "=",
                r"\approx",
            }:
                message = r"this colon reads in two ways: as a ratio, or as a pause. Write \frac."
                raise Misread(message, self.cursor.text, side.position)

    def _link(self, sign: str, left: _Side, right: _Side, *, after_equals: bool) -> Test:
        if max(len(left.ratio), len(right.ratio)) > 2:
            if sign != "=" or len(left.ratio) != len(right.ratio):
                raise InputError("a ratio of several parts can only equal one of as many parts.")
            shares = (
                [syntax.Quotient(x, s.ratio[-1]) for x in s.ratio[:-1]] for s in (left, right)
            )
            return syntax.conjunction(
                syntax.Relation(a, "=", b) for a, b in zip(*shares, strict=True)
            )
        with located(self.cursor.text, right.position):
            check_hundredfold(left.value, right.value)
        if sign != r"\approx":
            if sign != "=":
                with located(self.cursor.text, right.position):
                    check_bound(right.value, left.value)
            return syntax.Relation(left.value, sign, right.value)
        if test := approximation(left.value, right.value, left_is_exact=after_equals):
            return test
        message = "≈ needs a decimal on one side, whose digits say how close it is."
        raise Misread(message, self.cursor.text, right.position)

    def _membership(self, members: list[_Side]) -> Test:
        cursor = self.cursor
        if any(member.ratio for member in members):
            raise cursor.fault(r"write this ratio with \frac.")
        if not (opener := cursor.accept("(", "[")):
            raise cursor.fault("an interval is needed here, such as [0, 1].")
        low = self.sum()
        cursor.expect(",")
        high = self.sum()
        if not (closer := cursor.accept(")", "]")):
            raise cursor.fault("the interval is not closed.")
        check_range(low, high)
        signs = ["<" if bracket in "()" else "<=" for bracket in (opener, closer)]
        return syntax.conjunction(syntax.chain([low, m.value, high], signs) for m in members)

    def _tendency(self) -> Test:
        """`x \\to 1 \\text{ as } S \\to \\infty`, or `x \\sim y` with the same ending."""
        cursor, formula = self.cursor, self.sum()
        if not (sign := cursor.accept(r"\to", r"\sim")):
            raise cursor.fault("a limit is stated for one formula at a time.")
        start, target = cursor.index, self.sum()
        check_sided_value(flat(cursor.tokens[start : cursor.index]))
        if sign == r"\sim":
            formula, target = syntax.Quotient(formula, target), syntax.Number(Integer(1))
        cursor.accept(",")
        cursor.accept(BREAK)
        inner = cursor.bracketed() if cursor.peek() == "(" else cursor
        announced = inner.accept("<as>", "<if>")
        if not any(token.text == r"\to" for token in inner.tokens[inner.index :]):
            raise inner.fault(r"say what varies, as in \text{ as } S \to \infty.")
        with located(cursor.text, inner.position):
            variable, point, side = self.approach(inner)
            if not announced and formula.variables.isdisjoint(variable.variables):
                raise InputError(r"this may be a second limit, or what varies. Write \text{as}.")
            tends = replace(limit(formula, variable, point, side), asymptotic=sign == r"\sim")
            return syntax.Relation(tends, "=", target)

    def _atom(self) -> Term:
        if self.cursor.peek() != "<cases>":
            return super()._atom()
        rows = [row for row in self.cursor.bracketed().split(r"\\") if row.peek()]
        if not 0 < len(rows) <= _MAX_CASES:
            raise InputError(f"there must be from 1 to {_MAX_CASES} cases.")
        cases = list(map(self._case, rows))
        if any(test is None for _, test in cases[:-1]):
            raise InputError('"otherwise" must be the last case.')
        stated = tuple((value, test) for value, test in cases if test is not None)
        return syntax.Cases(stated, cases[-1][0] if len(stated) < len(cases) else None)

    def _case(self, row: Cursor) -> tuple[Term, Test | None]:
        """A formula and its condition, which is None for "otherwise"."""
        while row.tokens[1:] and row.tokens[-1].text in (",", ".", ";"):
            row.tokens.pop()
        formula = type(self)(row, self.notation).sum()
        row.accept(",", ";")
        if not row.accept("&", BREAK) and row.peek() not in ("<if>", "<otherwise>"):
            raise row.fault(r"a case needs & or \text{if}, and then its condition.")
        if row.peek() == "<otherwise>" and not row.peek(1):
            return formula, None
        row.accept("<if>")
        if any(token.text == "<cases>" for token in row.tokens[row.index :]):
            raise row.fault("a condition cannot hold cases of its own.")
        return formula, self.condition(row)


def holds_relation(inner: Cursor) -> bool:
    """Whether a bracket holds a statement. One in a subscript or in cases does not count."""
    parts = Cursor(inner.text, inner.tokens)
    while parts.peek():
        if (
            parts.peek() in ("{", "<cases>") and parts.peek(-1) in ("_", "^")
        ) or parts.peek() == "<cases>":
            parts.bracketed()
        elif parts.take() in RELATIONS - {r"\to"}:
            return True
    return False


def _may_be_cut(groups: list[list[_Side]], index: int) -> bool:
    """Whether a list between two signs may hold the end of one chain and the start of the next.

    In `q < b, c, q < 1` it may, but nobody takes the `0 < x` of `0 < x, y, z < 1` by itself.
    """
    after_number = index == 1 and all(_is_number(side.value) for side in groups[0])
    evenly = len({side.spaced for side in groups[index][1:]}) == 1
    return len(groups[index]) == 2 or not (after_number and evenly)


def _is_number(term: Term) -> bool:
    return not term.has(syntax.Variable, syntax.Named)

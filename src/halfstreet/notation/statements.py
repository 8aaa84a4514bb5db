"""Read a statement in LaTeX: its relations, the words that join them, and its conditions."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from halfstreet.notation import arithmetic, syntax
from halfstreet.notation.arithmetic import Misread, located
from halfstreet.notation.conditions import CONNECTIVES, ConditionReader, has_names
from halfstreet.notation.conversion import checked
from halfstreet.notation.fragments import with_fragments
from halfstreet.notation.macros import Token
from halfstreet.notation.names import Cursor, Notation
from halfstreet.notation.relations import Clause
from halfstreet.notation.remarks import captions, without_remarks
from halfstreet.notation.syntax import (
    Statement,
    Test,
    conjunction,
    conjuncts,
    is_equation,
    is_symbol,
)
from halfstreet.notation.tokens import (
    BREAK,
    CONTINUING,
    ENDS,
    OPEN_ENDED,
    RELATIONS,
    WORDS,
    Spaced,
    outside_brackets,
    tokenize,
)

_EQUATION_NUMBER = re.compile(r"[(\[](?:[A-Z]\.?)?[\d.]+[a-z]?[)\]]")
_ITEM_LABEL = re.compile(r"\((?:[a-z]|[ivx]+)\)")
_TYPED_ROUGHLY = re.compile(r"(?<!~)= *~(?=\.?\d)|(?:(?<!~)= *~|~=)(?= *(?:\d*\.\d|\d+ *\\%))")
_UNCLEAR_REACH = (
    r"it is unclear how far this reaches. Join the parts of one side with \text{and}, and make "
    "each other statement a claim of its own."
)


def read_statement(text: str, notation: Notation) -> Statement:
    """All of the text is read, or it is refused."""
    arithmetic.check_size(text)
    if found := _TYPED_ROUGHLY.search(text):
        message = r'this ~ reads in two ways: as a space, or as "about". Drop it, or write \approx.'
        raise Misread(message, text, text.index("~", found.start()))
    try:
        spellings = (name.spelling for name in notation.terms if name.spelling)
        tokens = with_fragments(tokenize(text, notation.macros), spellings, text)
        tokens, remarks = without_remarks(tokens, {name.base for name in notation.terms}, text)
        _refuse_equation_number(text, tokens)
        _refuse_lattice_signs(text, tokens)
        general = any(token.general for token in tokens)
        demanded = any((token.text, token.written) == ("=", "!") for token in tokens)
        with located(text, 0):
            said = _either_sign(text, tokens, notation)
        said = replace(said, may_link=_may_link(tokens), captions=captions(tokens, text))
        return replace(said, remarks=remarks, general=general, demanded=demanded)
    except RecursionError:
        raise Misread("the formula is nested too deeply.", text, 0) from None


def _may_link(tokens: list[Token]) -> bool:
    joints = [t for t in outside_brackets(tokens) if t.text in RELATIONS | WORDS | {","}]
    triples = zip(joints, joints[1:], joints[2:], strict=False)
    return any(t[1].general and all(x.text in RELATIONS for x in t) for t in triples)


def _refuse_lattice_signs(text: str, tokens: list[Token]) -> None:
    """In `x = 0 \\vee (1 - p) \\ge 0`, the sign may take the greater of two values."""
    outside = outside_brackets(tokens)
    places = [i for i, token in enumerate(outside) if token.text in RELATIONS | WORDS]
    for before, place, after in zip(places, places[1:], places[2:], strict=False):
        sign, side = outside[place], [token.text for token in outside[place + 1 : after]]
        worked = side[:1] != [] and (side[0].isdigit() or {*side} & {"+", "-", "/", ")", r"\frac"})
        related = outside[before].text == "=" and outside[after].text in RELATIONS - {"="}
        if sign.written in (r"\vee", r"\wedge") and related and worked:
            message = (
                rf"{sign.written} reads in two ways: as a word that joins statements, or as the "
                r"greater or lesser of two values. Write \lor or \land, or else \max or \min."
            )
            raise Misread(message, text, sign.start)


def _refuse_equation_number(text: str, tokens: list[Token]) -> None:
    """A first or last `(3)`, `(3a)` or `[3]` that stands apart may be the equation's number.

    So may `(b)` and `(3-1)`, if they come first or after a space that prints.
    """
    cursor = Cursor(text, tokens)
    cursor.unbrace()
    tokens = cursor.tokens
    texts = [token.text for token in tokens]
    opener = max((index for index, x in enumerate(texts) if x in ("(", "[")), default=0)
    closer = next((index + 1 for index, x in enumerate(texts) if x in (")", "]")), len(texts))
    places: list[tuple[list[Token], Token, tuple[str, ...]]] = []
    if opener and texts[opener - 1] not in OPEN_ENDED:
        places += [(tokens[opener:], tokens[opener], ("  ", "\t", "\n"))]
    if closer < len(texts) and texts[closer] not in ENDS:
        places += [(tokens[:closer], tokens[closer], (" ", "\t", "\n", "~", r"\,"))]
    for group, after_gap, gaps in places:
        number = "".join(token.text for token in group)
        apart = isinstance(after_gap, Spaced) or text[: after_gap.start].endswith(gaps)
        leads = group[0] is tokens[0]
        label = _EQUATION_NUMBER.fullmatch(number)
        if leads or isinstance(after_gap, Spaced):
            label = label or _ITEM_LABEL.fullmatch(number) or re.fullmatch(r"\(\d+-+\d+\)", number)
        if apart and label and not (leads and number[1:].startswith(("0.", "."))):
            message = (
                rf"{number} reads in two ways: as a factor, or as a number. Write \cdot or \tag."
            )
            raise Misread(message, text, group[0].start)


def _either_sign(text: str, tokens: list[Token], notation: Notation) -> Statement:
    """`x = a \\pm b` says that x is one of the two."""
    places = [index for index, token in enumerate(tokens) if token.text == r"\pm"]
    if not places:
        return _StatementReader(Cursor(text, tokens), notation).statement()
    before, sign, after = tokens[: places[0]], tokens[places[0]], tokens[places[0] + 1 :]
    plus, minus = (
        _StatementReader(
            Cursor(text, [*before, replace(sign, text=s), *after]), notation
        ).statement()
        for s in "+-"
    )
    unclear = re.match(r"\d*(?:\.|\\%|10\^)|\\infty", "".join(token.text for token in after))
    if (
        unclear
        or replace(plus, said=minus.said, lists=minus.lists) != minus
        or not _gives_two_values(plus, minus)
    ):
        message = (
            "± reads in two ways: as two values, or as a margin or both signs. "
            "Write the two cases out."
        )
        raise Misread(message, text, sign.start)
    return replace(plus, said=syntax.Or((plus.said, minus.said), by_sign=True))


def _gives_two_values(plus: Statement, minus: Statement) -> bool:
    """Only a result on the right of an equation is one or the other. Elsewhere ± may mean both."""
    one, other = plus.said, minus.said
    if not (isinstance(one, syntax.Relation) and isinstance(other, syntax.Relation)):
        return False
    solved = isinstance(one.left, syntax.Variable | syntax.Named) or not one.right.variables
    evaluated = any(isinstance(node, syntax.Named) and node.sets for node in one.right.walk())
    plain = not (evaluated or one.right.has(syntax.Calculus))
    return one.sign == "=" and one.left == other.left and solved and plain


def _refuse_chain_after_condition(condition: Cursor) -> None:
    for before, token in pairwise(condition.tokens[condition.index :]):
        if token.text in CONTINUING and "\\\\" in condition.text[before.start : token.start]:
            message = (
                "this row reads in two ways: it may go on from the condition above, or from the "
                "formula before that. Repeat its left side."
            )
            raise Misread(message, condition.text, token.start)


class _StatementReader(ConditionReader):
    def statement(self) -> Statement:
        cursor, (opening, implied) = self.cursor, self._opening_condition()
        cursor.accept("<implies>", "<therefore>")  # with nothing before it
        closing = self._closing_condition()
        said = self._either()
        if cursor.peek() in CONNECTIVES and any(
            t.text == BREAK for t in cursor.tokens[cursor.index :]
        ):
            raise cursor.fault(_UNCLEAR_REACH)
        if cursor.peek() in ("<iff>", "<if>", "<implies>") and BREAK in said.joints:
            raise cursor.fault(_UNCLEAR_REACH)
        arrow = self._consequences if implied else self._implication
        readers = {"<implies>": arrow, "<therefore>": self._deduction}
        stated = readers.get(cursor.peek(), self._equivalence)(said)
        given = [opening, stated.given]
        for tail in (cursor, *closing[:1]) if closing else (cursor,):
            _refuse_chain_after_condition(tail)
        if cursor.accept("<if>"):
            given.append(self._proviso(general=cursor.tokens[cursor.index - 1].general))
        if cursor.accept("<where>"):
            stated = self._with_definitions(stated, given)
        self.finish()
        if closing:
            given.append(self._closing(said, *closing))
        return replace(stated, said=checked(stated.said), given=checked(conjunction(given)))

    def _equivalence(self, first: Clause) -> Statement:
        cursor, position = self.cursor, self.cursor.position
        if not cursor.accept("<iff>"):
            return _claiming([first])
        second = self._either()
        if cursor.peek() == "<iff>":
            raise cursor.fault("a chain of equivalences is not read. Make each step a claim.")
        if {*first.joints, *second.joints} - {"<and>"}:
            message = (
                "this equivalence reads in two ways: of the whole list, or of its nearest "
                r"part. Join the parts with \text{and}, or make them claims of their own."
            )
            raise Misread(message, cursor.text, position)
        return Statement(second.test, iff=checked(first.test), lists=(first.items, second.items))

    def _deduction(self, first: Clause) -> Statement:
        """ "A, so B" and "A, that is B" claim both."""
        clauses = [first]
        while self.cursor.accept("<therefore>"):
            clauses.append(self._either())
        return _claiming(clauses, first.test)

    def _implication(self, first: Clause) -> Statement:
        """The left side is a condition, unless both sides are results about the game's play.

        Then the arrow says "therefore", and both sides are claimed. Otherwise a slip on the left
        would make the whole true.
        """
        cursor, position = self.cursor, self.cursor.position
        self._refuse_identity(cursor.tokens[: cursor.index])
        cursor.take()
        later = self._steps(self._either())
        if set(first.joints) - {"<and>"}:
            raise Misread(_UNCLEAR_REACH, cursor.text, position)
        results = any(clause.test.has(syntax.Answer) for clause in later)
        if results and any(map(_is_a_result, conjuncts(first.test))):
            return _claiming([first, *later], first.test)
        if set(later[-1].joints) - {"<and>", ","}:
            raise Misread(_UNCLEAR_REACH, cursor.text, position)
        return replace(_claiming(later), given=first.test)

    def _consequences(self, first: Clause) -> Statement:
        """After "if ... then", every step is claimed."""
        return _claiming(self._steps(first), first.test)

    def _steps(self, first: Clause) -> list[Clause]:
        """A list between two arrows may end one implication and start another."""
        cursor, steps = self.cursor, [first]
        while cursor.peek() == "<implies>":
            if steps[-1].joints or isinstance(steps[-1].test, syntax.Or):
                raise cursor.fault(_UNCLEAR_REACH)
            cursor.take()
            steps.append(self._either())
        return steps

    def _with_definitions(self, stated: Statement, given: list[Test]) -> Statement:
        """After "where", a definition is a claim, and so is a chain that goes on from an equation.

        If they were conditions, a slip in them would only shrink the domain.
        """
        claimed: list[Test] = []
        equated: set[syntax.Node] = set()
        for test in conjuncts(self._either().test):
            lone = any(map(is_symbol, test.parts))
            defines = is_equation(test) and not syntax.sets_symbol(test) and has_names(test)
            goes_on = not (lone or equated.isdisjoint(test.parts))
            (claimed if defines or goes_on else given).append(test)
            if is_equation(test):
                equated |= {side for side in test.parts if side.variables}
        if not claimed:
            return stated
        if stated.iff:
            raise self.cursor.fault(_UNCLEAR_REACH)
        premise = conjunction([stated.premise or syntax.And(), *claimed])
        return replace(stated, said=conjunction([stated.said, *claimed]), premise=premise)


def _claiming(clauses: list[Clause], *premises: Test) -> Statement:
    """All of the clauses are claimed, but the last may end in a condition, as `c = 1/2, b = 1`."""
    tests = conjuncts(clauses[-1].test) if set(clauses[-1].joints) - {"<and>"} else ()
    unsure = [test for test in tests if may_be_a_condition(test)]
    unsure = [*premises, *(unsure[1:] if len(unsure) == len(tests) else unsure)]
    said = conjunction(clause.test for clause in clauses)
    return Statement(
        said, premise=conjunction(unsure) if unsure else None, lists=(clauses[-1].items,)
    )


def bounds_a_symbol(test: Test) -> bool:
    return not is_equation(test) and any(map(is_symbol, test.parts))


def may_be_a_condition(test: Test) -> bool:
    """Whether it bounds symbols or gives one a value, which may be its best value."""
    if is_equation(test) and is_symbol(test.parts[0]):
        return True
    if test.has(syntax.Answer):
        return bounds_a_symbol(test)
    if test.has(syntax.Function) or not test.variables:
        return False
    if is_equation(test):
        return any(is_symbol(side) or not side.variables for side in test.parts)
    apart = all(one.variables.isdisjoint(two.variables) for one, two in pairwise(test.parts))
    return apart or has_names(test)


def _is_a_result(test: Test) -> bool:
    """Whether this is an equation about the game's play, and does not just pick out a value."""
    if not is_equation(test) or not test.has(syntax.Answer):
        return False
    for name, value in (test.parts, test.parts[::-1]):
        if is_symbol(name):
            return not isinstance(syntax.unnamed(value), syntax.Answer)  # type: ignore[arg-type]
    return True

"""Read lists of relations, and the conditions that stand before or after a statement."""

from __future__ import annotations

from copy import copy
from itertools import pairwise, permutations

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.arithmetic import Misread
from halfstreet.notation.formula import as_variable
from halfstreet.notation.macros import Token
from halfstreet.notation.names import Cursor
from halfstreet.notation.relations import Clause, RelationReader, holds_relation
from halfstreet.notation.syntax import Test, conjuncts, is_symbol
from halfstreet.notation.tokens import BREAK, CLOSER, RELATIONS, WORDS, Spaced, outside_brackets

CONNECTIVES = ("<if>", "<or>", "<iff>", "<implies>", "<therefore>", "<where>")


class ConditionReader(RelationReader):
    def condition(self, cursor: Cursor) -> Test:
        reader = ConditionReader(cursor, self.notation)
        test = reader._either().test
        reader.finish()
        return test

    def _either(self) -> Clause:
        options, position = [self._all()], self.cursor.position
        while self.cursor.accept("<or>"):
            options.append(self._all())
        if len(options) == 1:
            return options[0]
        if any(option.joints for option in options):
            message = (
                '"or" beside a row, a comma or "and" reads in two ways: as (A and B) or C, or as '
                "A and (B or C). Use brackets."
            )
            raise Misread(message, self.cursor.text, position)
        return Clause((syntax.Or(tuple(option.test for option in options)),))

    def _all(self) -> Clause:
        cursor, clauses, joints = self.cursor, [self.chain()], []
        while joint := cursor.accept(",", ";", BREAK, "<and>"):
            if cursor.peek() in CONNECTIVES and joint != "<and>":
                break
            joints.append(cursor.accept(BREAK, "<and>") or joint)
            clauses.append(self.chain())
        joints += (joint for clause in clauses for joint in clause.joints)
        return Clause(tuple(item for clause in clauses for item in clause.items), tuple(joints))

    def _opening_condition(self) -> tuple[Test, bool]:
        """`\\forall b > 0: ...` or `\\text{if } b > 1 \\text{ then } ...`, and if it had "then"."""
        cursor = self.cursor
        if not cursor.accept("<if>"):
            return syntax.And(), False
        # In `\forall b: A \implies B` the arrow does not end the condition.
        general, pieces = cursor.tokens[0].general, copy(cursor).split("<implies>")[0].split(":")
        ratios = pieces[2:] and not holds_relation(pieces[0])
        arrow = () if general or (pieces[1:] and not ratios) else ("<implies>",)
        for mark in (*arrow, ":", BREAK, ","):
            cursor.index = 1
            parts = cursor.split(mark)
            if parts[1:] and _may_go_on(parts[0], mark, cursor):
                break
            if len(parts) == 2 or (parts[1:] and mark in (":", "<implies>")):
                cursor.tokens, cursor.index = cursor.tokens[2 + len(parts[0].tokens) :], 0
                while parts[0].tokens and parts[0].tokens[-1].text == ",":
                    parts[0].tokens.pop()
                reader = ConditionReader(parts[0], self.notation)
                test = reader._proviso(general=general)
                reader.finish()
                return test, mark == "<implies>"
        cursor.index = 0
        raise cursor.fault("it is unclear where this condition ends. Put a colon after it.")

    def _closing_condition(self) -> tuple[Cursor, bool] | None:
        """Cut off what may be a condition after a gap, and say whether it is in brackets."""
        tokens, text, depth = self.cursor.tokens, self.cursor.text, 0
        if any(token.text in (r"\to", r"\sim") for token in outside_brackets(tokens)):
            return None
        for index in range(len(tokens) - 1, 0, -1):
            token, before = tokens[index], tokens[index - 1].text
            depth += (token.text in CLOSER.values()) - (token.text in CLOSER)
            if depth or token.text == BREAK:
                continue
            gap = before == BREAK or isinstance(token, Spaced)
            tail = Cursor(text, tokens[index:])
            whole = gap and token.text == "(" and before not in RELATIONS | WORDS
            if whole and holds_relation(inner := tail.bracketed()) and not tail.peek():
                inner.accept("<if>")
                found = inner, True
            elif before == BREAK or (gap and before == ","):
                found = Cursor(text, tokens[index:]), False
                new_row = "\\\\" in text[tokens[index - 1].start : token.start]
                if new_row or not self._is_bound(found[0], tokens[:index]):
                    return None
            else:
                continue
            del tokens[index:]
            while tokens and tokens[-1].text in (BREAK, ",", ";"):
                tokens.pop()
            return found
        return None

    def _is_bound(self, tail: Cursor, body: list[Token]) -> bool:
        """Whether this only bounds a symbol, as the `b > 1` of `c = ..., \\quad b > 1` does."""
        texts = [token.text for token in outside_brackets(body[:-1])]
        if {BREAK, *WORDS} & {*texts} or "," in texts[:-1]:
            return False
        try:
            bounds = conjuncts(self.condition(Cursor(tail.text, tail.tokens)))
            subject = type(self)(Cursor(tail.text, body), self.notation).chain().test
        except InputError:
            return False
        # A symbol that the formula itself solves for or bounds is being described, not restricted.
        pairs = (pair for test in conjuncts(subject) for pair in permutations(test.parts, 2))
        alone = {
            side.variables
            for side, other in pairs
            if is_symbol(side)
            and (side.variables.isdisjoint(other.variables) or other.has(syntax.Answer))
        }
        return all(
            isinstance(test, syntax.Relation)
            and test.sign != "="
            and not test.has(syntax.Answer)
            and any(map(is_symbol, test.parts))
            and test.parts[0].variables.isdisjoint(test.parts[1].variables)
            and not any(is_symbol(side) and side.variables in alone for side in test.parts)
            for test in bounds
        )

    def _closing(self, said: Clause, tail: Cursor, bracketed: bool) -> Test:
        position, test = tail.position, self.condition(tail)
        if bracketed and (test.has(syntax.Answer) or set(said.joints) - {"<and>"}):
            message = r"this may be a claim or a proviso. Write \text{for} or \text{and}."
            raise Misread(message, tail.text, position)
        return test

    def _refuse_identity(self, condition: list[Token]) -> None:
        for token in condition:
            if token.general and token.text == "=":
                message = "≡ reads in two ways here: for all values, or for those at hand. Write =."
                raise Misread(message, self.cursor.text, token.start)

    def _proviso(self, *, general: bool) -> Test:
        if not any(token.text in RELATIONS for token in self.cursor.tokens[self.cursor.index :]):
            for part in self.cursor.split(","):  # "for all b" adds nothing
                as_variable(self.inside(part))
            return syntax.And()
        position, start, clause = self.cursor.position, self.cursor.index, self._either()
        later = syntax.conjuncts(clause.test)[1:] if clause.joints else ()
        tokens = self.cursor.tokens[start : self.cursor.index]
        self._refuse_identity(tokens)
        if general:
            _check_free(clause.test)
        if [token.text for token in tokens[1:2]] == [","] and isinstance(tokens[2], Spaced):
            message = r"this bound may be on one symbol or on both. Give each its own."
            raise Misread(message, self.cursor.text, position)
        paused = ";" in clause.joints or (",", "<and>") in pairwise(t.text for t in tokens)
        if any(part.has(syntax.Answer) or (paused and has_names(part)) for part in later):
            message = (
                "what follows this condition reads in two ways: as one more condition, or as one "
                "more claim. Put the conditions in `where`, or the claims before them."
            )
            raise Misread(message, self.cursor.text, position)
        return clause.test


def has_names(test: Test) -> bool:
    """Whether it speaks of more than symbols and numbers."""
    named = (node for node in test.walk() if isinstance(node, syntax.Named | syntax.Function))
    return not all(map(is_symbol, named))


def _check_free(bound: Test) -> None:
    """In "for all b > 0", b must not be the name of a result, such as the best size."""
    sides = (side for test in conjuncts(bound) for side in test.parts)
    first = next((side for side in sides if side.has(syntax.Variable, syntax.Named)), None)
    if isinstance(first, syntax.Named) and first.has(syntax.Answer):
        as_variable(first)


def _may_go_on(symbols: Cursor, mark: str, whole: Cursor) -> bool:
    """Whether a condition that so far only names symbols may go on past this mark.

    Examples are "if b : 1 = 2", "for all b, p < 1 implies ..." and "for all b, b : 1 = q : c".
    """
    if holds_relation(symbols):
        return False
    texts = [token.text for token in whole.tokens]
    listed = any(token.text in (",", BREAK) for token in symbols.tokens)
    ratio = mark == ":" and listed and texts.count(":") > 1
    return not whole.tokens[0].general or ratio or (mark == "," and "<implies>" in texts)

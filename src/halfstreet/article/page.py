"""The page as it is built up: prose and formulas in order, with their numbers and labels."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from halfstreet.article.counters import Counters
from halfstreet.article.displays import (
    DISPLAYS,
    NUMBER,
    ROWWISE,
    Row,
    blank,
    holds_display,
    rows_of,
    unwrapped,
    with_provisos,
)
from halfstreet.article.formulas import Article, Equation
from halfstreet.article.grouping import mark_factors, statements
from halfstreet.article.joining import join, mark_neighbours
from halfstreet.article.links import continuation, with_signs
from halfstreet.article.surroundings import (
    AFTER_A_DISPLAY,
    PERCENT,
    between,
    possible_rest,
    possible_start,
    typed_side,
)
from halfstreet.notation.macros import Macro

#: What may follow a formula on its line: a label as Pandoc writes it, or a number set by hand.
AFTER = re.compile(
    r"[ \t]*\{#(?P<label>[^\s{}]+)\}"
    r"|[ \t.,]*+(?:[(（][^\n\d()（）]{1,40}[)）])?"
    r"(?:[ \t~…]|\.\.\.|\\hfill|\\q?quad|&[a-z]+sp;)*+\n?"
    rf"[ \t*_]*{NUMBER}[ \t*_]*(?:\\\\|<br ?/?>)?[ \t]*$",
    re.MULTILINE,
)
_NUMBER_ABOVE = re.compile(rf"\n[ \t*_]*{NUMBER}[ \t*_]*(?:\\\\?|<br ?/?>)?[ \t]*\n[ \t]*\Z")


class Page:
    def __init__(self, referenced: Collection[str] | None = None) -> None:
        self.counters = Counters()
        self.words: list[str] = []  # since the last formula
        self._referenced = referenced  # if given, only equations with these labels are numbered
        self._formulas: list[Equation] = []
        self._prose: list[str] = []
        self._warnings: dict[str, None] = {}
        self._number_above = ""  # where a number was seen to stand above its formula

    def article(self, files: list[str], macros: Mapping[str, Macro]) -> Article:
        self._read_ending(None)
        prose = (*self._prose, "".join(self.words))
        mark_neighbours(self._formulas, prose)
        return Article(files[0], (*self._formulas,), macros, prose, (*files,), (*self._warnings,))

    def warn(self, message: str) -> None:
        self._warnings[message] = None

    def lose_count(self, reason: str) -> None:
        self.counters.doubt = self.counters.doubt or reason

    def add(self, formula: Equation) -> None:
        self._read_ending(formula)
        self._read_number_above(formula)
        self._prose.append("".join(self.words))
        self.words.clear()
        self._formulas.append(formula)

    def add_inline(self, formula: Equation) -> None:
        self.add(self._with_start(_with_signs(formula)))
        if between(self._prose[-1]):
            join(self._formulas, self._prose, len(self._formulas) - 1)

    def _with_start(self, formula: Equation) -> Equation:
        earlier, prose = self._formulas[-1] if self._formulas else None, "".join(self.words)
        start = possible_start(earlier, prose, formula) if formula.inline else ""
        start = start or typed_side(prose, formula)
        return (
            replace(formula, unclear=f'a formula may start at the "{start}"') if start else formula
        )

    def add_display(self, block: Equation, kind: str) -> None:
        """Add each statement of a display. The block has any number or label that follows it."""
        block = _with_signs(block)
        block, body = self._with_start(block), block.text
        if inner := kind not in ROWWISE and r"\begin" in body and unwrapped(body):
            kind, body = inner
        if "alignat" in kind and (columns := re.match(r"\s*(?:\{\d+\}|\d)", body)):
            body = blank(columns[0]) + body[columns.end() :]
        counted = kind in DISPLAYS and kind != "displaymath"
        rowwise = kind.rstrip("*") in ROWWISE and not (block.number or block.labels)
        rows, first = rows_of(body, rowwise=rowwise), len(self._formulas)
        if r"\begin" in body and holds_display(body):
            self.lose_count(
                f"{block.file}:{block.line}: a display within a display is not counted."
            )
        if any(re.search(r"\\tag(?![A-Za-z])", row.text) for row in rows):
            self.lose_count(f"{block.file}:{block.line}: this \\tag is not understood.")
        if block.doubt:
            self.warn(f"{block.doubt} So the display on line {block.line} may not be printed.")
            self.lose_count(block.doubt if counted else "")
        if re.search(r"\A(?:multline|dmath)|\\begin\{(?:split|multlined)", f"{kind} {body}"):
            mark_factors(rows)
        if rowwise or sum(bool(row.tag) for row in rows) > 1:
            if "gather" not in kind:
                _pass_on_labels(rows, counted)
            for group in statements(rows, block.macros):
                self._add_rows(block, body, group, group, counted)
        else:
            self._add_rows(block, body, rows, [_as_one(rows, block)], counted)
        join(self._formulas, self._prose, first)

    def _read_ending(self, following: Equation | None) -> None:
        """A percent sign just after an inline formula belongs to it, and arithmetic there may."""
        last, prose = self._formulas[-1] if self._formulas else None, "".join(self.words)
        word = AFTER_A_DISPLAY.match(prose)
        if word and last and not (last.inline or last.ends_sentence):
            self._change_last(unclear=f'a formula may go on at the "{word[1]}"')
        if last is None or not last.inline:
            return
        if (found := PERCENT.match(prose)) and last.states:
            self._change_last(text=last.text + r"\%")
            self.words[:] = [prose := prose[found.end() :]]
        if last.states and (rest := possible_rest(last, prose, following)):
            self._change_last(unclear=f'a formula may go on at the "{rest}"')

    def _change_last(self, **changes: Any) -> None:
        """Change the last formula, and with it the earlier parts that were joined to it."""
        formulas = self._formulas
        for index in range(len(formulas) - 1, -1, -1):
            formulas[index] = replace(formulas[index], **changes)
            if not formulas[index].joined:
                break

    def _read_number_above(self, formula: Equation) -> None:
        """A lone number between two formulas is the first one's, unless others stand above."""
        prose = ("" if self._formulas else "\n") + "".join(self.words)
        if not (found := _NUMBER_ABOVE.search(prose[-80:])):
            return
        taken = bool(self._formulas) and self._formulas[-1].number == found[1]
        if not (taken and self._formulas[-1].displayed):
            place = f"{formula.file}:{formula.line}"
            self._number_above = f"{place}: the number ({found[1]}) stands above its formula."
        if taken and self._number_above:
            self._formulas[-1] = replace(self._formulas[-1], miscount=self._number_above)

    def _add_rows(
        self, block: Equation, body: str, group: list[Row], marked: list[Row], counted: bool
    ) -> None:
        numbers = [self._number(row, counted, block.macros) for row in marked]
        named = [(row, n) for row, n in zip(marked, numbers, strict=True) if n or row.labels]
        limit = next((i for i, row in enumerate(group) if i and row.proviso), 0)
        if limit and continuation(group[limit].text) != "relation":
            limit = 0
        # A condition on a later step of a chain does not excuse the steps before it.
        early = [pair for pair in named if any(pair[0] is row for row in group[:limit])]
        parts = (
            [(group[:limit], early), (group, named[len(early) :])] if limit else [(group, named)]
        )
        for rows, names in parts:
            text = with_provisos(rows)
            line = block.line + body.count("\n", 0, rows[0].start + len(text) - len(text.lstrip()))
            aside = " ".join(dict.fromkeys(filter(None, (row.aside for row in rows))))
            aside = "" if rows[0].proviso and aside == rows[0].intertext else aside
            unclear = next((row.unclear for row in rows if row.unclear), block.unclear)
            sequel = rows[-1].sequel or rows[0].sequel
            shown = names or [(Row(0, ""), "")] * bool(text.strip())
            for count, (row, number) in enumerate(shown):
                unsure = self.counters.doubt if not row.tag or r"\the" in row.tag else ""
                self.add(
                    Equation(
                        *(number, block.file, line, row.labels, text.strip(), block.macros, True),
                        *(block.doubt, unsure, aside, unclear, block.in_sentence),
                        sequel=sequel,
                        joined=count > 0,
                    )
                )

    def _number(self, row: Row, counted: bool, macros: Mapping[str, Macro]) -> str:
        counters = self.counters
        for command, name, amount in row.counting:
            counters.change(command, name, amount, "a display")
        shown = self._referenced is None or any(name in self._referenced for name in row.labels)
        if steps := counted and shown and not row.silent and (row.typed or not row.tag):
            counters.step("equation")
        if row.tag or not steps:
            return counters.filled(row.tag, macros) if "\\" in row.tag else row.tag
        number = counters.shown("equation", macros)
        if "\\" in number:
            self.lose_count("the definition of \\theequation is not understood.")
        return number.replace("{", "").replace("}", "")


def _with_signs(formula: Equation) -> Equation:
    text = with_signs(formula.text, formula.macros)
    return formula if text == formula.text else replace(formula, text=text)


def _as_one(rows: list[Row], block: Equation) -> Row:
    """The marks of a display that has one number for all its rows."""
    if len(rows) == 1 and not (block.number or block.labels):
        return rows[0]
    return Row(
        start=0,
        text="",
        tag=next((row.tag for row in rows if row.tag), block.number),
        labels=(*(label for row in rows for label in row.labels), *block.labels),
        typed=all(row.typed for row in rows if row.tag),
        silent=any(row.silent for row in rows),
        counting=tuple(change for row in rows for change in row.counting),
    )


def _pass_on_labels(rows: list[Row], counted: bool) -> None:
    """In `align`, the label of a row that has no number goes to the next row that has one."""
    waiting: list[Row] = []
    for row in rows:
        if row.tag or (counted and not row.silent):
            for earlier in waiting:
                row.labels, earlier.labels = earlier.labels + row.labels, ()
            waiting = []
        elif row.labels:
            waiting.append(row)

"""Group the rows of a display into statements, and mark the doubts between them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from halfstreet.article.displays import (
    Row,
)
from halfstreet.article.formulas import RELATION, with_relations
from halfstreet.article.links import (
    GOES_ON,
    HEADING,
    IN_BRACES,
    MINUS,
    ONLY_IF,
    OPENING,
    WIDE_GAP,
    WORDS_IN,
    after_reason,
    arrow_for,
    has_arrow,
    has_condition,
    is_equivalence,
    is_unfinished,
    stands_alone,
    starts_with_and,
    starts_with_arrow,
    unaligned,
)
from halfstreet.errors import InputError
from halfstreet.notation.macros import Macro
from halfstreet.notation.remarks import may_restrict
from halfstreet.notation.tokens import displayed

_TEXT = re.compile(rf"\\(?:text\w*|mbox|intertext)\s*\{{{IN_BRACES}\}}|\\(?:q?quad|hline|[ ,;:!])")
_FACTOR = re.compile(r"(?:\s|\\(?:left|[Bb]igg?l?|shove\w+\{))*(?:[(\[]|\\(?:\{|[dt]?frac|sqrt))")
_TITLE = re.compile(
    rf"(?:[\s&]|\\(?:underline|[lr]lap|math[lr]lap)\{{|{WIDE_GAP})*+{WORDS_IN}"
    rf"(?P<words>{IN_BRACES})(?:(?<=:)\s*\}}|\}}(?:\s*:(?!&?=)|[\s&}}]*\Z))"
)


def statements(rows: list[Row], macros: Mapping[str, Macro]) -> list[list[Row]]:
    """Rows in groups: one that starts in mid-formula belongs with the one before."""
    groups, texts = [rows[:1]], [with_relations(row.text, macros) for row in rows]
    for row, (before, text) in zip(rows[1:], pairwise(texts), strict=True):
        indented = text.lstrip().startswith("&") > groups[-1][0].text.lstrip().startswith("&")
        so_far = (with_relations(earlier.text, macros) for earlier in groups[-1])
        subtracted = re.match(rf"\s*{MINUS}", text) and not any(map(stands_alone, so_far))
        mid_formula = GOES_ON.match(text) or is_unfinished(before) or subtracted
        mid_formula = mid_formula or _opens_with_macro_reason(row.text, macros)
        if indented or mid_formula or not stands_alone(text) or _ends_a_side(groups[-1], text):
            groups[-1].append(row)
        else:
            groups.append([row])
    if groups[1:] or sum(bool(HEADING.match(text)) for text in texts) > 1:
        _mark_headings(rows, texts)
    _mark_empty_rows(rows)
    for earlier, group in pairwise(groups):
        # An arrow may follow from several rows, but is read with the last of them only.
        if any(starts_with_arrow(row.text) for row in group[1:]):
            group[0].aside = group[0].aside or unaligned(earlier[-1].text)
        if _lacks_relation(earlier, macros):
            group[0].unclear = "the row above it has no relation, and may be the start of it"
        _mark_shared_condition(earlier, group, groups[-1])
        _mark_opening(earlier[-1], group[0])
    _mark_reasons(groups)
    _mark_titles(rows)
    return groups


def mark_factors(rows: list[Row]) -> None:
    """In a display that breaks one formula over rows, a row may go on with a product."""
    for above, row in pairwise(rows):
        ended = above.text.rstrip().endswith((*",.;",)) or is_unfinished(above.text)
        if _FACTOR.match(row.text) and "&" not in row.text and stands_alone(row.text) and not ended:
            row.unclear = "a row may go on with a product from the row above it, or start anew"


def _mark_reasons(groups: list[list[Row]]) -> None:
    """A row such as "Step 2: &= x" may go on from the rows above it."""
    for earlier, (first, *rest) in reversed([*pairwise(groups)]):
        if (step := after_reason(first.text)) and not earlier[-1].text.rstrip().endswith("."):
            rows = (step, *(row.text for row in rest), (first, *rest)[-1].sequel)
            earlier[-1].sequel = unaligned(" ".join(rows))
            first.unclear = "this row may go on from the row above it, with a reason before it"


def _mark_titles(rows: list[Row]) -> None:
    """Words such as "Small bets:" may be a condition on each row up to the next such words."""
    title = ""
    for row in rows:
        if found := _TITLE.match(row.text):
            title = unaligned(found["words"]) if may_restrict(found["words"]) else ""
        else:
            row.aside = row.aside or title


def _mark_empty_rows(rows: list[Row]) -> None:
    for above, row in pairwise(rows[:-1]):
        numbered = (above.silent and not row.silent) or (row.tag and not above.tag)
        if numbered and not row.text.strip(" \t\n&"):
            row.unclear = "a number on an empty row may stand for the rows above and below it"


def _lacks_relation(group: list[Row], macros: Mapping[str, Macro]) -> bool:
    """Whether the rows have mathematics, but neither a relation nor a closing mark."""
    text = with_relations(" ".join(row.text for row in group), macros)
    formula = _TEXT.sub("", text).strip(" \t\n&")
    return bool(formula) and not (re.search(RELATION, text) or formula.endswith((*".,:;",)))


def _opens_with_macro_reason(text: str, macros: Mapping[str, Macro]) -> bool:
    first = re.match(r"\s*(\\[A-Za-z]+)", text)
    with suppress(InputError):  # the formula's reader reports a macro that cannot be expanded
        return bool(first and first[1] in macros and GOES_ON.match(displayed(text, macros)))
    return False


def _ends_a_side(group: list[Row], text: str) -> bool:
    """Whether "and" joins the row to one side of an arrow, or to a condition."""
    if not starts_with_and(text):
        return False
    before = " ".join(row.text for row in group)
    conditions = has_condition(before) and not has_condition(text)
    return conditions or has_arrow(before) != has_arrow(text)


def _mark_shared_condition(earlier: list[Row], group: list[Row], last: list[Row]) -> None:
    """Rows that no full stop parts may share the condition of the first or of the last."""
    above, below = earlier[-1], group[0]
    if above.text.rstrip().endswith("."):
        return
    if has_condition(last[-1].text) and not has_condition(above.text):
        above.aside = above.aside or unaligned(last[-1].text)
    if re.search(RELATION, last[-1].tag) and not above.tag:
        above.aside = above.aside or last[-1].tag
    if has_arrow(below.text) or has_condition(below.text):
        return
    if has_arrow(above.text) and not (starts_with_arrow(above.text) or is_equivalence(above.text)):
        below.aside = below.aside or unaligned(above.text)
    if above.text.rstrip().endswith(",") and "=" not in below.text:
        if is_equivalence(above.text):
            above.sequel = rf"\land {below.text}"
        elif has_condition(above.text):
            above.aside = above.aside or unaligned(below.text)


def _mark_opening(above: Row, below: Row) -> None:
    """Words that open a row may tie it to the row above, whatever they are."""
    if not (found := OPENING.match(below.text)) or starts_with_and(below.text):
        return
    if link := re.search(ONLY_IF, found["words"] or ""):
        above.sequel = f"{arrow_for(link[0])} {below.text[found.end() :]}"
    else:
        above.aside = above.aside or unaligned(below.text)


def _mark_headings(rows: list[Row], texts: list[str]) -> None:
    """A row such as "for b > 1" is read with the row above, but may head the rows below."""
    for index, (before, text) in enumerate(pairwise([".", *texts[:-1]])):
        if not (found := HEADING.match(text)):
            continue
        ending = text.rstrip(" \t\n}")
        heads = before.rstrip().endswith(".") or ending.endswith(":") or found["capital"]
        for row in rows[max(index - 1, 0) :] if heads else ():
            row.unclear = "a row with a condition may belong to the row above it or below it"
        for row in rows[index + 1 :] if not HEADING.match(texts[-1]) else ():
            row.aside = row.aside or unaligned(text)

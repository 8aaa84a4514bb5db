"""Read neighbouring formulas as one if they surely are, and mark them if they may be.

In each function, `prose` has the text before each formula.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from halfstreet.article.formulas import BLANK_LINE, HARD_BREAK, Equation
from halfstreet.article.links import (
    BLANKS,
    continuation,
    has_arrow,
    has_condition,
    is_equivalence,
    is_unfinished,
    may_go_on,
    starts_with_and,
    starts_with_arrow,
)
from halfstreet.article.surroundings import between, loose_signs, unstyled, without_numbers

_MAX_BRIDGE = 200  # characters of prose across which a chain may go on
_MAX_CHAIN = 4000
_NEW_SUBJECT = re.compile(r"\W*(?:which )?(?:is|are|equals|becomes|simplifies|reduces)\b")
_NEW_SENTENCE = re.compile(  # that opens with a subject of its own
    r"(?:\A|\.)\s*(?:[A-Z][a-z]+,? )?(?:[Tt]he|[Ii]ts|[Hh]is|[Hh]er|[Tt]heir|[A-Z]{2,})\b[^.,]*\Z"
)
_PUT_IN = re.compile(r"(?i)\b(?:substituting|using|putting|setting|since|because|as|by)\s*\Z")
_LINKING_WORD = re.compile(
    rf"(?P<comma>,)?{BLANKS}\n?{BLANKS}(?:\(|\(?(?P<word>or|and|if|for|when|whenever|provided"
    rf"|where|with|at|unless)\b(?: (?:all|any|every|else|that|and only if))?{BLANKS}\n?{BLANKS})"
)
_TWO_SOURCES = "this may go on from the display before it, or from the text"

_Marks = dict[str, Any]  # new values for the fields of an Equation


def join(formulas: list[Equation], prose: Sequence[str], index: int) -> None:
    """Read a formula that starts in mid-chain together with the one that it goes on from."""
    if not 0 < index < len(formulas):
        return
    formula = formulas[index]
    adjacent = between(without_numbers(prose[index]) if formula.displayed else prose[index])
    sign = (adjacent and adjacent["sign"]) or ""
    term = bool(adjacent) and _is_term(formulas[index - 1], prose[index], sign, formula)
    if not term and continuation(formula.text) != "relation":
        return
    earlier = index - 1 if adjacent else _last_display(formulas, prose, index)
    if earlier is None or any(HARD_BREAK in text for text in prose[earlier + 1 : index + 1]):
        return
    before = formulas[earlier]
    if len(before.text) > _MAX_CHAIN or before.macros != formula.macros:
        return
    start = " ".join(before.text.removesuffix("\\\\").split())
    # After a condition, the reader must see that the chain goes on in another row.
    joint = sign or ("\\\\" if not term and has_condition(start) else "")
    text = " ".join(filter(None, (re.sub(r"(?<!\\)[,.]$", "", start), joint, formula.text)))
    skipped = formulas[earlier + 1 : index]
    unclear = _other_source(before, skipped, prose[earlier + 1 : index + 1], formula)
    after_text = formula.displayed and not (term or before.displayed or between(prose[earlier]))
    if after_text and _last_display(formulas, prose, index) is not None:
        unclear = _TWO_SOURCES
    unclear = unclear or formula.unclear or before.unclear
    doubt = formula.doubt or before.doubt
    whole = term or (before.inline and formula.inline)  # the earlier part does not stand alone
    while whole and formulas[earlier].joined:
        earlier -= 1
    for part in range(earlier if whole else index, len(formulas)):
        if part < index or formulas[part].text == formula.text:
            joined = formulas[part].joined or (whole and earlier < part <= index)
            changes: _Marks = {"text": text, "unclear": unclear, "doubt": doubt, "joined": joined}
            formulas[part] = replace(formulas[part], **changes)


def _is_term(earlier: Equation, prose: str, sign: str, formula: Equation) -> bool:
    """Whether the formula surely goes on with a side of the one next to it."""
    if is_unfinished(earlier.text):
        return True
    opens_sentence = not formula.displayed and (not earlier.inline or BLANK_LINE.search(prose))
    if opens_sentence or earlier.ends_sentence:
        return False
    listed = sign in tuple("+−×·/") and formula.states and earlier.states
    return not listed and (bool(sign) or continuation(formula.text) == "term")


def _last_display(formulas: Sequence[Equation], prose: Sequence[str], index: int) -> int | None:
    """The display before this formula, if it is near."""
    bridge = 0
    for earlier in range(index - 1, -1, -1):
        bridge += len(prose[earlier + 1]) + 1
        if bridge > _MAX_BRIDGE + 1:
            break
        if formulas[earlier].displayed:
            return earlier
    return None


def _other_source(
    display: Equation, skipped: Sequence[Equation], texts: Sequence[str], formula: Equation
) -> str:
    """Why a display may go on from a formula in the text, and not from the last display."""
    if starts_with_arrow(formula.text) and any(inline.states for inline in skipped):
        return "the arrow may follow from the display before it, or from the text"
    prose = texts[-1]
    leads = [text for text, inline in zip(texts, skipped, strict=False) if inline.states]
    only_used = not display.ends_sentence and all(map(_PUT_IN.search, leads))
    if (leads and not only_used) or (skipped and _NEW_SUBJECT.match(prose)):
        return _TWO_SOURCES
    ended = display.ends_sentence or "." in prose
    if ended and not starts_with_arrow(formula.text) and _NEW_SENTENCE.search(prose):
        return _TWO_SOURCES
    return ""


def mark_neighbours(formulas: list[Equation], prose: Sequence[str]) -> None:
    """Two statements that were not joined may still be one, if little stands between them."""
    starts = [index for index, formula in enumerate(formulas) if not formula.joined]
    runs = [range(*ends) for ends in pairwise([*starts, len(formulas)])]
    for ones, others in pairwise(runs):
        first, second, text = formulas[ones[-1]], formulas[others[0]], prose[others[0]]
        if first.ends_sentence:
            continue
        if word := _linking_word(first, text, second):
            marks = _by_word(first, word, second)
        else:
            marks = _by_signs(first, text, second)
        for run, changes in zip((ones, others), marks, strict=True):
            for index in run if changes else ():
                formulas[index] = replace(formulas[index], **changes)


def _linking_word(first: Equation, prose: str, second: Equation) -> str:
    """The one word between a statement and the next formula. A bracket counts as "if"."""
    if len(prose) >= _MAX_BRIDGE or not first.states:
        return ""
    if starts_with_and(second.text) and loose_signs(prose) == "":
        return "and"
    text = unstyled(prose)
    if not (found := _LINKING_WORD.fullmatch(text if second.inline else text.strip())):
        return ""
    word = found["word"] or "if"
    if word == "and":
        return word if second.states and not found["comma"] else ""
    return word if word == "or" or (first.inline and second.inline and second.states) else ""


def _by_signs(first: Equation, prose: str, second: Equation) -> tuple[_Marks, _Marks]:
    signs = loose_signs(prose)
    if signs is None or not (signs or may_go_on(second.text)) or second.text.startswith(first.text):
        return {}, {}
    added = second.text.lstrip().startswith("+") and not BLANK_LINE.search(prose)
    # Only a command that is not known to print as space can have kept these two apart.
    chained = not signs and continuation(second.text) == "relation" and not between(prose)
    if added or chained or (signs.strip("→") and not second.states):
        rest = signs or ("+" if added else second.text.strip())
        return {"unclear": f'a formula may go on at the "{rest}"'}, {"neighbour": first.text}
    return {"neighbour": second.text}, {"neighbour": first.text}


def _by_word(first: Equation, word: str, second: Equation) -> tuple[_Marks, _Marks]:
    """An "or" or "and" in the text may join parts of one side, as in `$A \\iff B$ or $C$`."""
    if word not in ("or", "and"):
        return {"aside": f"{word} {second.text}"}, {}
    if has_arrow(first.text) and has_arrow(second.text):
        return {}, {}

    def marks(own: Equation, other: Equation, *, is_cut: bool) -> _Marks:
        if is_equivalence(own.text) or (word == "or" and is_cut):
            return {"unclear": f'the "{word}" beside this formula may belong to one of its sides'}
        return {"neighbour": other.text} if word == "or" or is_cut else {}

    return (
        marks(first, second, is_cut=has_condition(first.text)),
        marks(second, first, is_cut=has_arrow(second.text)),
    )

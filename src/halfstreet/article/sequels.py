"""Text beside a statement that may make it say more, as "if and only if" and "(= 1/3)" do.

In each function, `prose` has the text before each formula, and then the text after the last.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from halfstreet.article.displays import ONLY_IF, arrow_for, continuation
from halfstreet.article.formulas import BLANK_LINE, HARD_BREAK, Equation
from halfstreet.article.surroundings import unstyled

_NEAR = 160  # characters of prose
_MAX_FORMULAS = 8  # in one clause
_PAUSE = r"(?:[\s~,;:(–—]|-(?=\s)|\\[ ,;]|\\q?quad|\\\\)*+"
_ONLY_IF = re.compile(
    rf"{_PAUSE}(?:(?:which|this|that|holds|is|true|and)\s+)*(?P<words>{ONLY_IF}){_PAUSE}"
)
_END_OF_CLAUSE = re.compile(
    rf"[.;!?](?!\d)|,(?!\s*(?:(?:or|and)\s*)?\Z)|[|&—{HARD_BREAK}]|\\item"
    r"|\((?!(?:or|and)\b)[a-z]{2}|\b(?:since|because|which)\b"
)
_NUMBER = r" *(?P<number>-?\.?\d[\d./]*+)(?P<percent>(?: |~|\\,)?\\?%)?"
_ONCE_MORE = re.compile(
    rf"(?:[\s~,]*+\(? *(?P<sign>[=≈])|[\s~]*+\( *(?:~|(?=[\d.]+ ?\\?%))){_NUMBER}"
    r"(?![^()]*\b(?:if|for|when|at|with|against|vs|in)\b[^()]*\))(?=[).,]| +[^\W\d]|\s*\n|\s*\Z)"
)
_COMMA_OR_BRACKET = re.compile(r"[ ~]*[,(]\s?[ ~]*")


def mark_sequels(formulas: list[Equation], prose: Sequence[str]) -> None:
    for _, group in groupby(range(len(formulas)), lambda index: formulas[index].text):
        run = list(group)
        if sequel := _after(formulas, prose, run[-1] + 1) or _before(formulas, prose, run[0]):
            for index in run:
                formulas[index] = replace(formulas[index], sequel=sequel)


def _before(formulas: Sequence[Equation], prose: Sequence[str], index: int) -> str:
    """The first side of an equivalence of which this formula is the second."""
    found = index and len(prose[index]) < _NEAR and _ONLY_IF.fullmatch(unstyled(prose[index]))
    if not (found and formulas[index - 1].states) or arrow_for(found["words"]) != r"\iff":
        return ""
    return rf"\iff {formulas[index - 1].text}"


def _after(formulas: Sequence[Equation], prose: Sequence[str], index: int) -> str:
    """What the text and the formulas from this index on add to the formula before them."""
    text = unstyled(prose[index][:_NEAR])
    following = formulas[index].text.strip() if index < len(formulas) else ""
    if re.fullmatch(_PAUSE, text) and (found := re.match(ONLY_IF, following)):
        return rf"\iff {' '.join(_clause('', formulas, prose, index))[found.end() :]}"
    if found := _ONLY_IF.match(text):
        clause = _clause(text[found.end() :], formulas, prose, index)
        return " ".join((arrow_for(found["words"]), *clause))
    if _COMMA_OR_BRACKET.fullmatch(text) and continuation(following) == "relation":
        if following not in ("=", r"\approx", r"\sim"):
            return following.replace(r"\sim ", r"\approx ")
        text = f"({'=' if following == '=' else '≈'}{unstyled(prose[index + 1][:_NEAR])}"
    if found := _ONCE_MORE.match(text):
        percent = r"\%" if found["percent"] else ""
        return f"{found['sign'] or '≈'} {found['number'].rstrip('.')}{percent}"
    return ""


def _clause(
    text: str, formulas: Sequence[Equation], prose: Sequence[str], start: int
) -> Iterator[str]:
    """In LaTeX, the words and formulas from this text to the end of its clause."""
    for index in range(start, start + _MAX_FORMULAS):
        words, *rest = _END_OF_CLAUSE.split(BLANK_LINE.sub(".", text.rstrip()), maxsplit=1)
        if words := words.strip(" \t\n,~)"):
            yield re.sub(r"[^\W\d_]{2,}(?:\s+[^\W\d_]+)*", r"\\text{ \g<0> }", words)
        elif "," in text and not rest:
            yield ","
        parted = index > start and not words and BLANK_LINE.search(text)
        if rest or parted or index == len(formulas):
            return
        yield (formula := formulas[index].text.strip())
        if formula.endswith("."):
            return
        text = unstyled(prose[index + 1][:_NEAR])

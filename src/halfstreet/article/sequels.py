"""Text after a statement that may make it say more, as "if and only if" and "(= 1/3)" do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from halfstreet.article.displays import ONLY_IF, continuation
from halfstreet.article.formulas import Equation
from halfstreet.article.surroundings import unstyled

_NEAR = 160  # characters of prose
_PAUSE = r"(?:[\s~,;:(]|\\[ ,;]|\\q?quad|\\\\)*+"
_ONLY_IF = re.compile(
    rf"{_PAUSE}(?:(?:which|this|that|holds|is|true|and)\s+)*{ONLY_IF}{_PAUSE}(?P<words>[^,;\n]*)"
)
_ONCE_MORE = re.compile(r"[\s~,(]*+(?P<value>[=≈] *-?[\d./]+\\?%?)(?=[).,]|\s*\n|\s*\Z)")
_COMMA_OR_BRACKET = re.compile(r"[ ~]*[,(]\s?[ ~]*")


def mark_sequels(formulas: list[Equation], prose: Sequence[str]) -> None:
    """`prose` has the text before each formula, and then the text after the last."""
    for _, group in groupby(range(len(formulas)), lambda index: formulas[index].text):
        run = list(group)
        end = run[-1] + 1
        text = unstyled(prose[end][:_NEAR])
        if sequel := _sequel(text, formulas[end] if end < len(formulas) else None):
            for index in run:
                formulas[index] = replace(formulas[index], sequel=sequel)


def _sequel(prose: str, following: Equation | None) -> str:
    after = following.text.strip() if following else ""
    if re.fullmatch(_PAUSE, prose) and (found := re.match(ONLY_IF, after)):
        return rf"\iff {after[found.end() :]}"
    if found := _ONLY_IF.match(prose):
        words = found["words"].partition(". ")[0].strip(" .)")
        return rf"\iff {words or after}"
    if _COMMA_OR_BRACKET.fullmatch(prose) and continuation(after) == "relation":
        return after
    found = _ONCE_MORE.match(prose)
    return re.sub(r"\\?%", r"\\%", found["value"].rstrip(".")) if found else ""

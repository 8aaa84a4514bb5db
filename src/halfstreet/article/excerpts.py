"""The words of a statement's sentence, which a verdict shows since they are not judged."""

import re
from dataclasses import dataclass
from itertools import pairwise

from halfstreet.article.formulas import BLANK_LINE, Article, Equation
from halfstreet.article.sentences import END_OF_SENTENCE, ITEM, extent, in_sentence
from halfstreet.article.surroundings import printed_words

_WIDTH = 160  # characters that are shown on either side
_REFERENCE = re.compile(r"\\(?:eq|auto|page|[cC])?ref\s*\{[^{}]*\}")
_TAG = re.compile(r'</?[a-z]+(?: [a-z]+="[^"]*")*>')
_HEADING = r"(?m:^#+ .*\n)"
_BOUNDARY = re.compile(
    rf"(?P<stop>{END_OF_SENTENCE.pattern})|{_HEADING}|{ITEM}|{BLANK_LINE.pattern}(?=\s*[A-Z])"
)
#: A relation that is typed outside the dollar signs, as in "for b = 1" and "for $b$ = 1".
_TYPED_RELATION = re.compile(
    r"(?:\$[^$]+\$|(?<![^\s(])[^\W\d]\w*) ?"
    r"(?:<<|>>|[<>]=?|[=≤≥≈≫≪≠]|∈ ?[(\[]?|(?:→|->)(?= ?[\d∞])|(?<=\$ )(?:is|equals) (?=[\d.]))"
    r" ?(?:\$[^$]+\$|[\w./]*\w|∞)"
)


@dataclass(frozen=True)
class Excerpt:
    """Other inline formulas stand between dollar signs, and each display is a "[display]"."""

    before: str
    after: str

    def __str__(self) -> str:
        """Empty if the sentence has nothing but the statement."""
        if not re.search(r"\w", self.before + self.after):
            return ""
        before = f"…{self.before[-_WIDTH:]}" if len(self.before) > _WIDTH else self.before
        after = f"{self.after[:_WIDTH]}…" if len(self.after) > _WIDTH else self.after
        return f"{before}[this]{after}".strip()

    @property
    def typed_relation(self) -> str:
        """The first relation that is not within a formula. It may be a condition."""
        for text in (self.before, self.after):
            masked = re.sub(r"\$([^$]*)\$", lambda found: f"${'x' * len(found[1])}$", text)
            if found := _TYPED_RELATION.search(masked):
                return text[found.start() : found.end()]
        return ""


def excerpt(article: Article, formula: Equation) -> Excerpt:
    article = article.around(formula)
    first, last = extent(article, formula)
    start = first - len(list(in_sentence(article, first, -1)))
    end = last + len(list(in_sentence(article, last, 1)))
    opening, closing = _words(article, start), _words(article, end + 1)
    opening = opening[max((found.end() for found in _BOUNDARY.finditer(opening)), default=0) :]
    if article.formulas[end].ends_sentence:
        closing = ""
    elif found := _BOUNDARY.search(closing):
        closing = closing[: found.end() if found.lastgroup else found.start()]
    before = [opening]
    for index, following in pairwise(range(start, first + 1)):
        before += (_shown(article.formulas[index]), _words(article, following))
    after: list[str] = []
    for index in range(last + 1, end + 1):
        after += (_words(article, index), _shown(article.formulas[index]))
    return Excerpt(_on_one_line(before).lstrip("> "), _on_one_line([*after, closing]).rstrip())


def _words(article: Article, index: int) -> str:
    return printed_words(_TAG.sub("", _REFERENCE.sub("(reference)", article.prose[index])))


def _shown(formula: Equation) -> str:
    return f"${formula.text.strip()}$" if formula.inline else " [display] "


def _on_one_line(pieces: list[str]) -> str:
    return re.sub(
        r"(?<=\[display\] )(?:\[display\] )+", "", re.sub(r"\s+", " ", "".join(pieces))
    ).replace("\u2024", ".")

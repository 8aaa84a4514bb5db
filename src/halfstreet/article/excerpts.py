"""The words of a statement's sentence, which a verdict shows since they are not judged."""

import re
from dataclasses import dataclass

from halfstreet.article.formulas import BLANK_LINE
from halfstreet.article.sentences import ITEM, LEADS_INTO_LIST, MARK, Sentence

_WIDTH = 160  # characters that are shown on either side
_BOUNDARY = re.compile(rf"(?m:^#+ .*\n)|{ITEM}|{BLANK_LINE.pattern}(?=\s*[A-Z])")
_SIDE = r"(?:\$[^$]+\$|[\w./]*\w)"
#: A relation that is typed outside the dollar signs, as in "for b = 1" and "for $b$ = 1".
_TYPED_RELATION = re.compile(
    rf"(?<![\w./]){_SIDE}\)? ?"
    r"(?:<<|>>|[<>!]=|[<>=≤≥⩽⩾≦≧≈≫≪≠]|∈|(?:→|->)(?= ?[\d∞])|(?<=\$ )(?:is|equals) (?=[\d.]))"
    rf" ?[(\[−-]?(?:{_SIDE}|[∞¼-¾⅐-⅞])"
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


def excerpt(sentence: Sentence) -> Excerpt:
    """At its ends, it leaves out other paragraphs, and list items that it does not lead into."""
    before, after = sentence.before, sentence.after
    opening, closing = re.split(MARK, before)[0], re.split(MARK, after)[-1]
    if not LEADS_INTO_LIST.search(before):
        before = before[max((found.end() for found in _BOUNDARY.finditer(opening)), default=0) :]
    if not LEADS_INTO_LIST.search(after):
        after = after.removesuffix(closing) + _BOUNDARY.split(closing)[0]
    before, after = _shown(sentence, before), _shown(sentence, after)
    return Excerpt(before.lstrip("> "), after.rstrip())


def _shown(sentence: Sentence, words: str) -> str:
    def formula(mark: re.Match[str]) -> str:
        other = sentence.others[mark[0]]
        return f"${other.text.strip()}$" if other.inline else " [display] "

    line = re.sub(r"\s+", " ", re.sub(MARK, formula, words))
    return re.sub(r"(?<=\[display\] )(?:\[display\] )+", "", line)

"""Take out the remarks that trail a formula or a case, such as `\\quad\\text{(a bluff)}`."""

import re
from collections.abc import Collection
from itertools import pairwise

from halfstreet.notation.arithmetic import Misread
from halfstreet.notation.macros import Token
from halfstreet.notation.ornaments import CAPTION, TEXT_FONTS
from halfstreet.notation.tokens import BREAK, OPEN_ENDED, RELATIONS, Spaced, closing, flat

_AFTER = {"", BREAK, ",", ".", ";", r"\\", "</cases>"}
_REASON = re.compile(r"(?i)(?:by|since|from|using|because)\b")
_SIDE = re.compile(r"(?i)\b(?:above|below|left|right|sided?|positive|negative|(?:in|de)creasing)\b")
_NAMES_A_CASE = re.compile(
    r"(?i)\b(?:at|with|without|in|to|on|under|against|near|given|as|after|before|once|above|below"
    r"|cases?|regimes?|limit|facing|siz\w+|pots?(?! odds)|stack\w*|optim\w+|order|\d+x|psb"
    r"|(?:over|under|min)bet\w*|jam\w*|shov\w+|(?:small|large?|big+|deep|short|low|high)(?:e[rs]t?)?"
    r"|tiny|huge|shallow|half|third|quarter|unit|potsized?|perfect\w*|(?:un)?capped|polari\w+)\b"
)
#: With one of these, an equation may be meant only roughly, as a bound, or in another unit.
LOOSELY = (
    r"(?:approx\w*|rough\w*|round(?:ed|ing)|truncat\w+|decimals?|\d?d\.?p|s\.?f|significant|nearest"
    r"|recurring|(?:upper|lower) bound|(?:first|second|leading)[ -]order|(?:two|three|\d) places"
    r"|asymptot\w+|at (?:most|least)|or (?:less|more|so|lower|higher|fewer)|per ?cent(?:age)?"
    r"|give or take|or thereabouts|to within)\b"
)
#: With one of these, the words may change what the formula says, so they are not passed over.
_MEANINGFUL = re.compile(
    r"(?i)[=<>%+/\\]|\b0\.\d|\b(?:if|for|when(?:ever)?|unless|provided|assuming|where|otherwise|only|not?"
    rf"|false|wrong|incorrect|{LOOSELY}|about|round\w*|mod|times|plus|minus"
    r"|iff|except|until|converse\w*|vice versa|unique\w*|necessary|never"
    r"|impossible|absurd|equality|strict\w*|contradict\w*)\b"
)


def may_restrict(remark: str) -> bool:
    """Whether it may say where the formula holds, as "(at the optimum)" and "(half pot)" do."""
    return bool(_NAMES_A_CASE.search(remark))


def without_remarks(
    tokens: list[Token], names: Collection[str], text: str
) -> tuple[list[Token], tuple[str, ...]]:
    """A remark is in brackets or gives a reason, stands after a gap, and is no declared name."""
    kept: list[Token] = []
    remarks, index = [], 0
    while index < len(tokens):
        start = index + (tokens[index].text == BREAK)
        gap = start > index or isinstance(tokens[index], Spaced)
        found = gap and kept and kept[-1].text not in OPEN_ENDED and _remark(tokens, start, text)
        if found and flat(found[0]).strip("()") not in names:
            after = tokens[found[1]].text if found[1] < len(tokens) else ""
            if after in _AFTER or (after in RELATIONS and start > index):
                remark = _harmless(_sentence(found[0]), text, tokens[start])
                if _SIDE.search(remark) and any(token.text == r"\to" for token in kept):
                    message = "this remark may give the side of a limit. Write ^+ or ^- instead."
                    raise Misread(message, text, tokens[start].start)
                remarks += [] if _only_names_its_case(remark, kept) else [remark]
                if kept[-1].text == "," and after in _AFTER - {BREAK}:
                    kept.pop()
                index = found[1]
                continue
        kept.append(tokens[index])
        index += 1
    return kept, tuple(remarks)


def captions(tokens: list[Token], text: str) -> tuple[str, ...]:
    """The words under each brace that spans a whole side. Any others name only one term."""
    texts, ends = ["", *(token.text for token in tokens), ""], RELATIONS | _AFTER
    return tuple(
        token.written.removeprefix(CAPTION).strip()
        for index, token in enumerate(tokens)
        if token.written.startswith(CAPTION)
        and {texts[index], texts[closing(tokens, index, text) + 2]} <= ends
    )


def _only_names_its_case(remark: str, before: list[Token]) -> bool:
    """One word within `cases`, such as "(overbet)", says again what the row's condition says."""
    depth = sum((token.text == "<cases>") - (token.text == "</cases>") for token in before)
    return depth > 0 and " " not in remark


def _harmless(remark: str, text: str, first: Token) -> str:
    if found := _MEANINGFUL.search(remark):
        message = (
            f'this remark may change what the formula says, since it has "{found[0]}". '
            "Write its condition in symbols, or give the formula in `says` without it."
        )
        raise Misread(message, text, first.start)
    return remark


def _remark(tokens: list[Token], start: int, text: str) -> tuple[list[Token], int] | None:
    """The words of a remark that starts here, and the index after it."""
    texts = [token.text for token in tokens[start : start + 3]]
    outside = texts[:1] == ["("]
    if texts[outside:][1:2] != ["{"] or texts[outside] not in TEXT_FONTS:
        return None
    end = closing(tokens, start + outside + 1, text)
    words = tokens[start + outside + 2 : end]
    if outside and [token.text for token in tokens[end + 1 : end + 2]] != [")"]:
        return None
    said = _sentence(words)
    bracketed = outside or (said.startswith("(") and said.rstrip(".").endswith(")"))
    if not re.search(r"[^\W\d_]{2}", said):
        return None
    return (words, end + 1 + outside) if bracketed or _REASON.match(said) else None


def _sentence(words: list[Token]) -> str:
    gaps = (" " if after.start > token.start + 1 else "" for token, after in pairwise(words))
    return "".join(token.text + gap for token, gap in zip(words, [*gaps, ""], strict=False))

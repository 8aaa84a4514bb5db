"""Words beside a statement that may change its unit, its exactness or its reach."""

import re

from halfstreet.article.sentences import MARK, STATEMENT, Sentence
from halfstreet.notation.remarks import LOOSELY

#: A null stands for the statement. After it, "otherwise" may also start a reason for it.
_EXCEPTION = re.compile(r"(?is)\b(?:except\b|(?:otherwise|elsewhere)(?=.*\0|\s*(?:[.;)]|\Z)))")
_LOOSENED = re.compile(
    r"(?i)(?:\s*of\s+the\s+\w+)?[\s,(]*"
    rf"((?:(?:correct|after|to|in|the|one|two|three|four|\d)\s+)*{LOOSELY})"
    r"(?:\s+(?:places?|figures|digits|up|down|off|(?:to|of)\b[\w ]*))?\s*(?:[.,;)]|\Z)"
)
_LOOSELY_SO = re.compile(rf"(?i)\b({LOOSELY}(?:\s+(?:places?|figures))?)[\s,:]*\Z")
#: The unit may follow the statement itself, or the same value once more.
_IN_POTS = re.compile(
    rf"(?:(?!{STATEMENT}){MARK}|[^\w\ue000-\uf8ff]|\d|[¼-¾]|(?:or|i\.e|that|which|is|about|roughly)\b)*+"
    r"(?:of\s+(?:(?:the|a)\s+(?:\w+\s+)?)?)?pots?\b(?![\s-]+(?:odds|siz))"
)


def exception(sentence: Sentence) -> str:
    """A word such as "otherwise", which may leave a case out."""
    found = _EXCEPTION.search(f"{sentence.before}\0{sentence.after}")
    return found[0] if found else ""


def loosening(sentence: Sentence) -> str:
    """Words such as "(rounded)", with which it may say less than it prints."""
    found = _LOOSENED.match(words_after(sentence)) or _LOOSELY_SO.search(sentence.before)
    return " ".join(found[1].split()) if found else ""


def starts_with_pots(words: str) -> bool:
    """Whether the words after a statement give the pot as its unit."""
    return bool(_IN_POTS.match(words))


def words_after(sentence: Sentence) -> str:
    """Without a "percent" that was read as a part of the formula."""
    is_read = sentence.formula.text.endswith("%")
    return (
        re.sub(r"(?i)\A\s*(?:per\s?cent|pct)\b", "", sentence.after, count=1)
        if is_read
        else sentence.after
    )

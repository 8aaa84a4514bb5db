"""Words beside a statement that may change its exactness or its reach."""

import re

from halfstreet.article.sentences import MARK, STATEMENT, Sentence
from halfstreet.article.surroundings import printed_words
from halfstreet.notation.remarks import LOOSELY
from halfstreet.notation.syntax import Statement

#: A null stands for the statement. After it, "otherwise" may also start a reason for it.
_EXCEPTION = re.compile(
    r"(?is)\b(?:(?:except|unless|if\s+not|in\s+the\s+limit|for\s+some|respectively)\b"
    r"|(?:otherwise|else(?:where)?\b)(?=.*\0|\s*(?:[.;)]|\Z)))"
)
_SPAN = re.compile(
    rf"\b(?:(until|up\s+to|beyond|past)|in|on|over|within)\s+(?:\w+\s+){{0,2}}({MARK})"
)
_SUPPOSITION = re.compile(
    r"(?i)\b(?:if|when(?:ever)?|suppos\w+|provided|long\s+as|once|against)\b"
    r"(?:(?!\bthen\b)[^,;:])*"
)
_VARIES = re.compile(
    r"(?i)\b(?:any\w*|every|each|all|arbitrar\w+|free\w*|whatever|regardless|between|from|over|up\s+to"
    r"|at\s+(?:most|least)|below|above|interval|rang\w+|var(?:y|ies|ying)|parameter|family)\b"
    rf"|\bin[\s(\[]+(?:{MARK}|\d)"
)
_EVERY_EQUILIBRIUM = re.compile(r"(?i)\b(?:every|each|any|all)\s+(?:\w+\s+)?equilibri\w+")
_INTERVAL = re.compile(r"(?:\\left)?[(\[].+,.+[)\]]")
_LOOSENED = re.compile(
    r"(?i)(?:\s*of\s+the\s+\w+)?[\s,(]*"
    rf"((?:(?:correct|after|when|up|within|to|in|the|one|two|three|four|five|six|\d)\s+)*{LOOSELY})"
    r"(?:(?<=nearest)[\w %]*"
    rf"|(?<=within)(?:[\w %]|\.\d|{MARK})*|(?<=order)\s+in\s+{MARK}"
    r"|\s+(?:places?|figures|digits|errors?|up|down|off|often|(?:to|of)\b[\w ]*))?"
    r"\s*(?:[.,;)]|\Z)"
)
_LOOSELY_SO = re.compile(
    rf"(?i)\b(about|around|nearly|almost|{LOOSELY}(?:\s+(?:places?|figures))?)"
    r"(?:(?<=approx)\.)?[\s,:]*\Z"
)
_OPENS_LOOSELY = re.compile(rf"(?i)\A\W*((?:\w+\s+){{0,4}}{LOOSELY}(?:\s+\w+){{0,4}}),")
_IN_PERCENT = r"((?:\A|\(|\b[Ii]n\s)\s*%\)?|\b(?i:in|as\s+a)\s+per\s?cent(?:age)?s?\b)"
_LOOSE_LABEL = re.compile(rf"(?i:\b{LOOSELY})|{_IN_PERCENT}")
#: After these words, the statement's first side is only the last of several operands or options.
_LAST_OF_SEVERAL = re.compile(
    r"(?i)\b(?P<words>(?:sum|product|ratio|difference|mean|average|one)\s+(?:of|between))\s"
    rf"[^,;:]*{MARK}[^,;:]{{0,40}}\b(?:and|to)\s[^,;:]{{0,40}}\Z"
)
_FUNCTION_OF = re.compile(
    r"(?i)\b(?P<words>(?:one|either|max(?:imum)?|min(?:imum)?|derivative|slope|integral|limit"
    r"|square|root|reciprocal|inverse|complement)\s+(?:value\s+)?of)\s*\Z"
)
_EITHER = re.compile(r"(?is)\b(?P<words>either)\b(?=.*\0).*\bor\b")


def exception(sentence: Sentence) -> str:
    """Words such as "otherwise" or "until b = 1", which may leave a case out."""
    words = f"{sentence.before}\0{sentence.after}"
    if found := _EXCEPTION.search(words):
        return " ".join(found[0].split())
    spans = ((word, sentence.others[mark].text.strip()) for word, mark in _SPAN.findall(words))
    return next((f"{word} {x}".strip() for word, x in spans if word or _INTERVAL.fullmatch(x)), "")


def supposed(sentence: Sentence) -> list[str]:
    """The statements of its sentence that stand in a clause such as "if ..." or "when ..."."""
    clauses = _SUPPOSITION.findall(f"{sentence.before},{sentence.after}")
    return [sentence.others[mark].text.strip() for mark in re.findall(STATEMENT, "".join(clauses))]


def every_equilibrium(sentence: Sentence) -> str:
    """Words with which the sentence or the formula speaks of all equilibria."""
    found = _EVERY_EQUILIBRIUM.search(sentence.before + sentence.formula.text + sentence.after)
    return " ".join(found[0].split()) if found else ""


def varied(sentence: Sentence) -> list[str]:
    """The names that stand alone in a sentence with words such as "any" or "ranges over"."""
    if not _VARIES.search(f"{sentence.before},{sentence.after}"):
        return []
    return [other.text.strip() for other in sentence.others.values() if not other.states]


def labels(said: Statement, sentence: Sentence | None) -> tuple[str, ...]:
    """The statement's tag, and the words under a brace that spans one of its sides."""
    return *said.captions, *([printed_words(sentence.formula.number)] if sentence else [])


def loose_label(said: Statement, sentence: Sentence | None) -> str:
    return next(filter(_LOOSE_LABEL.search, labels(said, sentence)), "")


def loosening(sentence: Sentence) -> str:
    """Words such as "(rounded)", with which it may say less than it prints."""
    found = _LOOSENED.match(words_after(sentence)) or _LOOSELY_SO.search(sentence.before)
    found = found or _OPENS_LOOSELY.match(sentence.before)
    found = found or re.search(_IN_PERCENT, f"{sentence.before} {words_after(sentence)}")
    return " ".join(found[1].split()) if found else ""


def enclosing(sentence: Sentence) -> str:
    """Words such as "the sum of", which make the statement a part of a longer one."""
    found = _LAST_OF_SEVERAL.search(sentence.before) or _FUNCTION_OF.search(sentence.before)
    found = found or _EITHER.search(f"{sentence.before}\0{sentence.after}")
    return " ".join(found["words"].split()) if found else ""


def words_after(sentence: Sentence) -> str:
    """Without a "percent" that was read as a part of the formula."""
    if not sentence.formula.text.endswith("%"):
        return sentence.after
    return re.sub(r"(?i)\A\s*(?:per\s?cent|pct)\b", "", sentence.after)

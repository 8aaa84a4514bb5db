"""Words beside a statement that may give its amounts in pots, stacks or big blinds."""

import re
from collections.abc import Iterable

from halfstreet.article.qualifiers import words_after
from halfstreet.article.sentences import MARK, STATEMENT, Sentence

#: The unit may follow the statement itself, or the same value once more, within its clause.
_UNIT = re.compile(
    rf"(?is)(?:(?!{STATEMENT}|;|\b(?:against|vs|facing|when|where|while|if|for|with|into|at|so"
    r"|since|because|and|but)\b).){0,60}?"
    rf"(?P<phrase>(?:\b(?:of|in|relative\s+to)\s+(?:\S+\s+){{0,2}}|(?P<first>\A|[\d%x×]|{MARK})[\s-]*(?:\w+\s+)?)"
    r"(?P<unit>pot|stack)s?\b(?![\s-]+odds)(?(first)|(?![\s-]+(?:sized|size[\s-]+bet)))"
    r"(?:\s+(?:after|plus|including)\b)?)"
)
_AS_A_UNIT = re.compile(
    r"(?i)\b(?:(?:fraction|share|multiple|percent(?:age)?|proportion|units?|terms)s?\s+of"
    r"|relative\s+to|(?:normali[sz]ed|scaled|measured|divided)\s+(?:by|to|in|against)|per"
    r"|in(?=\s+(?:pots|stacks|(?:pot|stack)[\s-]+(?:units|sizes|terms))\b))"
    r"\s+(?:\w+\s+){0,2}?(pot|stack)s?\b(?![\s-]+odds)"
    r"|\b(pot|stack)(?:[\s-]+(?:fraction|unit|multiple|share)s?|\s+as\s+(?:\w+\s+)?unit)\b"
)
_BIG_BLINDS = re.compile(r"(?i)[\s(]*(?:in\s+)?(?:big[\s-]blinds?|bbs?)\b")
_ALSO_THE_POT = re.compile(r"\s*(?:\(?PSBs?|(?P<it>of\s+it))\b")
_POT = re.compile(rf"(?i)\bpots?\b(?![\s-]+odds|\s+(?:(?:of|is|size)\s+)*(?:\d|{MARK}))")
_FACED = re.compile(r"(?i)\b(?:an?|the)\s+(?:\w+[\s-])?pot(?:[\s-]sized?)?\s+(?:bet|raise)\b")
_LATER = re.compile(
    r"(?i)\b(?:final|total|new|resulting|remaining|river|turn|after|plus|including)\b"
)


def unit_in(words: str) -> str:
    """The unit that the words after a statement may give, such as "pot" or "later stack"."""
    if not (found := _UNIT.match(words)):
        return "big blind" if _BIG_BLINDS.match(words) else ""
    return "later " * bool(_LATER.search(found["phrase"])) + found["unit"].lower()


def unit_in_label(label: str) -> str:
    """The bare word "pot" names what it labels, and is no unit."""
    return "" if re.match(r"(?i)(?:pot|stack)\b(?![\s-]+units)", label) else unit_in(label)


def unit_after(sentence: Sentence) -> str:
    words = words_after(sentence)
    found = _ALSO_THE_POT.match(words)
    is_pot = found and (not found["it"] or re.search(r"\bpot\b", sentence.before))
    return "pot" if is_pot else unit_in(words)


def words_around(sentence: Sentence | None, remarks: Iterable[str], labels: Iterable[str]) -> str:
    """All the words that may name a unit. A label that is just "pot" names what it labels."""
    telling = (x for x in labels if not re.fullmatch(r"(?i)\W*(?:the\s+)?pot\W*", x))
    prose = [f"{sentence.before} {sentence.after}"] if sentence else []
    return "; ".join((*prose, *remarks, *telling))


def unit_among(words: str) -> str:
    """The unit that a phrase such as "as a fraction of the pot" gives, wherever it stands."""
    found = _AS_A_UNIT.search(words)
    return (found[1] or found[2]).lower() if found else ""


def speaks_of_pot(words: str) -> bool:
    """Whether they name the pot, other than to give its size or a bet that is faced."""
    return bool(_POT.search(_FACED.sub("", words)))

"""Cut a row that cannot be read as a whole into the parts that may be read."""

import re

from halfstreet.article.links import IN_BRACES, WIDE_GAP, WORDS_IN, unaligned

_WORDS = re.compile(rf"{WORDS_IN}({IN_BRACES})\}}")
_IN_WORDS = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)|(\b[^\W\d] ?[<>=≤≥] ?[\d./]*\d)")
_PARTING = re.compile(rf"\0|\\\\|{WIDE_GAP}|(?<!\\)(?::(?!=)|[,;](?![^(\[]*[)\]]))|\\colon")


def clauses(text: str) -> list[str]:
    """The formulas between a row's words, marks and gaps, and those within its words."""
    inner = ("".join(x) for words in _WORDS.findall(text) for x in _IN_WORDS.findall(words))
    outer = _PARTING.split(_WORDS.sub("\0", text))
    parts = (unaligned(part).rstrip(".") for part in (*outer, *inner))
    return [_bare(part) for part in parts if part]


def _bare(clause: str) -> str:
    """Without square brackets round it, or a bracket whose partner is in another clause."""
    for left, right in ("{}", "()", "[]"):
        if clause.count(right) > clause.count(left) and "," not in clause:
            clause = clause.removesuffix(right)
    clause += "}" * (clause.count("{") - clause.count("}"))
    return re.sub(r"\A\[([^\[\]]*)\]\Z", r"\1", clause)

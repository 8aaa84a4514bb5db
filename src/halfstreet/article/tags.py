"""The HTML of a saved web page, written as Markdown would lay out the same page."""

import html
import re

from halfstreet.article.formulas import HARD_BREAK, UNREAD


def _each(names: str, layout: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), layout)


STRIKES = ("del", "s", "strike")
_BLOCKS = _each("p div center blockquote section article figure ul ol dl dt dd table tbody", "\n\n")
_UNSEEN = _each("a span font nobr small big label abbr ins img " + " ".join(STRIKES), "")
_OPENING = _BLOCKS | _UNSEEN | {"li": "\n- ", "td": "|", "th": "|", "tr": ""}
_OPENING |= _each("h1 h2 h3 h4 h5 h6", "\n\n")
_CLOSING = _BLOCKS | _each("h1 h2 h3 h4 h5 h6", HARD_BREAK) | {"tr": f"|{HARD_BREAK}"}
#: Each attribute needs a value, so that the text "a <p and q> b" is no tag.
TAG = rf"""</?(?:{"|".join(_OPENING)})(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>"""
#: How the address, class or description of an image shows that it is a picture of a formula.
PICTURED = re.compile(r"(?i)latex|codecogs|\bmath\b|equation|\$.+\$|\\[(\[a-z]")
_FROM_PANDOC = re.compile(r'class="math (?:inline|display)">(?!\s*(?:\\[\[(]|\\begin|\$))')
#: A browser decodes these before MathJax sees them. Any other & may align a row.
_ENTITY = re.compile(r"&(?:lt|gt|le|ge|ne|amp|(?:nb|e[mn]|thin)sp|minus|times|#x?[\dA-Fa-f]{2,4});")


def name_of(tag: str) -> str:
    return re.split(r"[\s/>]", tag.lstrip("</"))[0]


def layout(tag: str, following: str) -> str:
    """The prose that stands for a tag, given the few characters that come next."""
    name = name_of(tag)
    if tag.startswith("</"):
        return _CLOSING.get(name, "")
    if (name == "img" and PICTURED.search(tag)) or _FROM_PANDOC.search(tag + following):
        return UNREAD
    return _OPENING[name]


def strikes(tag: str) -> bool:
    return not tag.startswith("</") and (name_of(tag) in STRIKES or "line-through" in tag)


def decoded(formula: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), formula)

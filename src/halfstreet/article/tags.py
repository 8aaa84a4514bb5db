"""The HTML of a saved web page, written as Markdown would lay out the same page."""

import html
import re

from halfstreet.article.formulas import HARD_BREAK, UNREAD


def _each(names: str, layout: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), layout)


_LONGEST = 20_000  # characters in an element
_STRIKES = ("del", "s", "strike")
_BLOCKS = _each("p div center blockquote section article figure ul ol dl dt dd table tbody", "\n\n")
_NOTES = "aside figcaption caption d-footnote"
_UNSEEN = _each("a span font nobr small big label abbr ins img b i u em strong mark dfn var tr", "")
_OPENING = _BLOCKS | _UNSEEN | dict.fromkeys(_STRIKES, "") | _each("h1 h2 h3 h4 h5 h6", "\n\n")
_OPENING |= _each(_NOTES, "") | {"li": "\n- ", "td": "|", "th": "|"}
_CLOSING = _BLOCKS | _each("h1 h2 h3 h4 h5 h6", HARD_BREAK) | {"tr": f"|{HARD_BREAK}"}
_ATTRIBUTE = r"""\s+[\w:-]++(?:=(?:"[^"]*"|'[^']*'|[^\s"'>]+))?"""
#: Some attribute needs a value, so that the text "a <p and q> b" is no tag.
TAG = (
    rf"(?:</?(?i:{'|'.join(_OPENING)})|<[A-Za-z][\w-]*+(?=[^<>]*=|\s+hidden>)(?:{_ATTRIBUTE})++)"
    r"\s*/?>"
)
#: How the address, class or description of an image shows that it is a picture of a formula.
PICTURED = re.compile(
    r'(?i)latex|codecogs|\b(?:math|tex)\b|equation|\$.+\$|\\[(\[a-z]|alt="(?![^"]*[a-z]{3})[^"]*='
)
_MATHEMATICAL = re.compile(
    r"""class=["']?(?:[\w -]*\W)?(?:math|(?:ka|la)?tex|equation)\b|\s(?:math|(?:la)?tex|formula)="""
)
_CLASS_OF_NOTE = re.compile(r"""class=["'](?:[^"']* )?(?:side|margin|foot)note[ "']""")
_DELIMITER = re.compile(r"\\[\[(]|\\begin|\$|math/tex")
_HIDDEN = re.compile(r"line-through|display: *none|\shidden(?:[\s>]|=)")
#: A browser decodes these before MathJax sees them. Any other & may align a row.
_ENTITY = re.compile(
    r"&(?:lt|gt|le|ge|ne|amp|(?:nb|e[mn]|thin)sp|minus|ndash|middot|times|#x?[\dA-Fa-f]{2,4});"
)


def _name(tag: str) -> str:
    return re.split(r"[\s/>]", tag.lstrip("</"))[0].lower()


def end_of(tag: str, text: str, start: int) -> int:
    """Where the element ends whose opening tag ends at `start`. It is 0 if nothing closes it."""
    depth = 1
    same = re.compile(rf"(?i)<(/?){_name(tag)}(?![\w-])[^<>]*>")
    for found in same.finditer(text, start, start + _LONGEST):
        if not (depth := depth + (-1 if found[1] else 1)):
            return found.end()
    return 0


def opens_note(tag: str) -> bool:
    is_note = _name(tag) in _NOTES.split() or bool(_CLASS_OF_NOTE.search(tag))
    return is_note and not tag.startswith("</")


def layout(tag: str, following: str) -> str:
    """The prose that stands for a tag, given the text that comes next."""
    name = _name(tag)
    if tag.startswith("</"):
        return _CLOSING.get(name, "")
    if name == "img":
        return UNREAD if PICTURED.search(tag) else ""
    inside = "" if tag.endswith("/>") else following.split(f"</{name}>")[0]
    unread = _MATHEMATICAL.search(tag) and not _DELIMITER.search(inside)
    return _OPENING.get(name, f"<{name}>") + (UNREAD if unread else "")


def strikes(tag: str) -> bool:
    """Whether it opens text that is struck out or hidden."""
    struck = _name(tag) in _STRIKES or bool(_HIDDEN.search(tag))
    return struck and not tag.startswith("</")


def decoded(formula: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), re.sub(r"<br ?/?>\n?", "\n", formula))

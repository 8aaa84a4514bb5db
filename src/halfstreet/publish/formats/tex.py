"""Text and inline mathematics in LaTeX. Whatever a user has written stays text."""

import re
import unicodedata

from halfstreet.notation.words import GREEK
from halfstreet.publish.document import Link, Span, Styled, Text
from halfstreet.publish.formats.fitting import LINE, aligned, typeset, width

_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*"},  # never an option of a command before them
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"},
    **{'"': r"\textquotedbl{}", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "−": "$-$"},
    **{"♠": r"$\spadesuit$", "♥": r"$\heartsuit$", "♦": r"$\diamondsuit$", "♣": r"$\clubsuit$"},
    **{letter: f"$\\{name}$" for letter, name in GREEK.items() if name.islower() and letter != "ο"},
}
_MISSING = "ĦħĸĿŀŉŦŧſ"  # Latin letters that the fonts lack
_STYLES = {
    "strong": r"\textbf",
    "emphasis": r"\emph",
    "code": r"\texttt",
    "good": r"\textcolor{good}",
    "bad": r"\bad",
    "doubt": r"\textcolor{doubt}",
}


def escaped(text: str) -> str:
    words = re.split(r"(\s+)", unicodedata.normalize("NFC", text))
    # A long word may break anywhere.
    return "".join(
        " " if word.isspace() else (r"\allowbreak{}" * (len(word) > 18)).join(map(_letter, word))
        for word in words
    ).replace("--", "-{}-")


def _letter(letter: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if not letter.isprintable():
        return " "
    known = (letter < "ƀ" and letter not in _MISSING) or letter in "‘’“”–—…€"
    return letter if known else f"{{[}}U+{ord(letter):04X}{{]}}"


def prose(spans: Text, room: int = LINE, tall: bool = False) -> str:
    """`room` is the width of the line, and `tall` sets fractions at their full size."""
    return "".join(_span(span, room, tall) for span in spans)


def measure(spans: Text) -> int:
    return sum(map(_measure, spans))


def _measure(span: Span) -> int:
    if isinstance(span, str):
        return len(span)
    return len(span.text) + 1 if isinstance(span, Styled | Link) else width(typeset(span))


def _span(span: Span, room: int, tall: bool) -> str:
    match span:
        case str():
            return escaped(span)
        case Styled(text, style):
            return f"{_STYLES[style]}{{{escaped(text)}}}"
        case Link(text, anchor):
            return rf"\hyperref[{anchor}]{{{escaped(text)}}}" if anchor else escaped(text)
    source = typeset(span)
    size = r"\displaystyle " * tall
    if width(source) <= room / 2:
        return rf"\({size}{source}\)"
    return rf"\fit{{\({size}{aligned(source, room, top=True)}\)}}"

"""Write the characters of a formula that was pasted from a web page as LaTeX would have them."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from halfstreet.notation.macros import Token

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\ufeff"
#: The spaces that print in a formula. A blank does not.
_SPACES = dict.fromkeys("\u2001\u2003\u3000", r"\quad") | dict.fromkeys("\u2000\u2002", r"\enspace")
_SPACES |= dict.fromkeys("\u00a0\u2004\u2007", "\\ ") | dict.fromkeys("\u2005\u2009\u202f", r"\,")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_ALPHABETS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\mathbf"}


def as_latex(tokens: Sequence[Token]) -> Iterator[Token]:
    """`c²` is `c^{2}`, `½` is `\\frac{1}{2}`, and an italic `𝑐` is `c`."""
    visible = (token for token in tokens if token.text not in _INVISIBLE)
    for kind, group in groupby(visible, key=_kind):
        run = list(group)
        if kind in _SCRIPTS:
            texts = [_SCRIPTS[kind], "{", *(_plain(token.text) for token in run), "}"]
            yield from (Token(text, run[0].start) for text in texts)
        else:
            for token in run:
                yield from (Token(text, token.start) for text in _spelled(token.text, kind))


def _kind(token: Token) -> str:
    plain = len(token.text) > 1 or token.text in "ªº™"
    return "" if plain else unicodedata.decomposition(token.text).partition(" ")[0]


def _plain(character: str) -> str:
    return unicodedata.normalize("NFKC", character)


def _spelled(text: str, kind: str) -> list[str]:
    if text.isspace():
        return [_SPACES[space] for space in text if space in _SPACES] or [text]
    if kind == "<fraction>":
        top, _, bottom = _plain(text).partition("⁄")
        return [r"\frac", "{", *top, "}", "{", *bottom, "}"]
    if kind == "<font>":
        name = unicodedata.name(text)
        fonts = [font for word, font in _ALPHABETS.items() if word in name]
        if "FRAKTUR" in name or "BLACK-LETTER" in name:
            return [text]
        return [fonts[0], "{", _plain(text), "}"] if fonts else [_plain(text)]
    if kind == "<wide>":
        return [{"％": r"\%", "｛": r"\{", "｝": r"\}", "～": r"\sim"}.get(text, _plain(text))]
    return [text]

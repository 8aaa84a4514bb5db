"""Symbol names, and the wording that the readers' messages share."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from halfstreet.errors import InputError

_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho"
_LETTERS += " sigma sigma tau upsilon phi chi psi omega"
_SMALL = {chr(ord("α") + index): name for index, name in enumerate(_LETTERS.split())}
GREEK = _SMALL | {letter.upper(): name.title() for letter, name in _SMALL.items()}
RESERVED = frozenset({"and", "or", "not", "oo", "sqrt", "min", "max", "abs", "pot", "geometric"})
_MAX_CHOICES = 24


def ascii_name(text: str) -> str:
    """The name that typed letters stand for: β₂ is beta2."""
    return "".join(GREEK.get(letter, letter) for letter in unicodedata.normalize("NFKC", text))


def symbol_name(text: str) -> str:
    """A name that is safe to use as an identifier in what is generated."""
    name = ascii_name(text)
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise InputError(
            f"{quoted(text)} cannot name a symbol. "
            "Use a letter, then up to 39 letters, digits or underscores."
        )
    if name in RESERVED:
        raise InputError(f'"{name}" has a meaning of its own and cannot be a symbol. Rename it.')
    return name


def quoted(text: object, width: int = 70) -> str:
    """Text for a message: on one line, and cut short."""
    shown = "".join(c if c.isprintable() else " " for c in str(text)[: width + 1])
    return f'"{shown}"' if len(shown) <= width else f'"{shown[:width]}..."'


def listed(choices: Iterable[str]) -> str:
    names = list(choices)
    more = f" and {len(names) - _MAX_CHOICES} more" if len(names) > _MAX_CHOICES else ""
    return ", ".join(names[:_MAX_CHOICES]) + more or "none"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, with a space before it, or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word[:200].casefold(), folded, n=1)
    return f" Did you mean {quoted(folded[close[0]])}?" if close else ""


def pointing(text: str, position: int) -> str:
    """Where in a formula a fault lies."""
    if not text[position:].strip():
        return f"at the end of {quoted(text if len(text) < 50 else '...' + text[-47:])}"
    if len(text) < 50:
        return f"column {position + 1} of {quoted(text)}"
    return f"column {position + 1}, at {quoted(text[position:], 30)}"

"""Footnotes, sidenotes and captions, which stand within the text but print apart from it."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

_OPENER = re.compile(
    r"\\(?:footnote(?:text)?|marginpar|caption)\b|\^(?=\[)|(?P<defined>\[\^[\w-]+\]:)"
)
_LONGEST = 4000  # characters


def open_note(prose: str) -> str:
    """The start of a note that goes on past the end of this text, if there is one."""
    return next((prose[start:] for start, end in _notes(prose) if end is None), "")


def with_notes(prose: str, change: Callable[[str], str]) -> str:
    """The text with each whole note changed."""
    pieces, done = list[str](), 0
    for start, end in _notes(prose):
        if end is not None and start >= done:
            pieces += (prose[done:start], change(prose[start:end]))
            done = end
    return "".join((*pieces, prose[done:]))


def _notes(prose: str) -> Iterator[tuple[int, int | None]]:
    """Where each note starts and ends."""
    for found in _OPENER.finditer(prose):
        start = found.start()
        note = prose[start : start + _LONGEST]
        if found["defined"]:  # it ends with its paragraph
            length = note.find("\n\n")
        else:
            length = _length(note, *("[]" if found[0] == "^" else "{}"))
        yield start, None if length < 0 else start + length


def _length(note: str, opener: str, closer: str) -> int:
    """The characters up to the bracket that closes the first one, or -1."""
    first = max(note.find(opener), 0)
    depths = accumulate((c == opener) - (c == closer) for c in note[first:])
    return next((first + count for count, depth in enumerate(depths, 1) if depth <= 0), -1)

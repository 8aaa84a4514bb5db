"""Footnotes, sidenotes and figures, which stand within the text but print apart from it."""

import re
from collections.abc import Callable, Iterator, Sequence

NOTE_COMMAND = r"\\(?:[a-z]+note(?:text)?|marginpar|caption|todo|thanks)\b"
#: What a reader puts in the prose before and after any other kind of note.
START_OF_NOTE, END_OF_NOTE = r"\footnote{", "}"
#: In Markdown, a footnote may be defined far from the place that refers to it.
REFERENCE = re.compile(r"\[\^([\w-]+)\](?!:)")

_DEFINITION = re.compile(r"\[\^([\w-]+)\]:")
_END_OF_DEFINITION = re.compile(rf"\n\n|{_DEFINITION.pattern}")
_OPENER = re.compile(rf"{NOTE_COMMAND}|\^(?=\[)|(?P<defined>{_DEFINITION.pattern})")
_BRACES, _BRACKETS = re.compile(r"(\{)|\}"), re.compile(r"(\[)|\]")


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


def defined_notes(prose: Sequence[str]) -> Iterator[tuple[str, range]]:
    """Each footnote's name with the indices of its formulas, given the text before each formula."""
    for first, text in enumerate(prose):
        for found in _DEFINITION.finditer(text):
            if not _END_OF_DEFINITION.search(text, found.end()):
                later = range(first + 1, len(prose))
                ends = (index for index in later if _END_OF_DEFINITION.search(prose[index]))
                yield found[1], range(first, next(ends, len(prose) - 1))


def _notes(prose: str) -> Iterator[tuple[int, int | None]]:
    """Where each note starts and ends."""
    for found in _OPENER.finditer(prose):
        if found["defined"]:  # it ends with its paragraph
            end = prose.find("\n\n", found.start())
            yield found.start(), None if end < 0 else end
        else:
            brackets = _BRACKETS if found[0] == "^" else _BRACES
            yield found.start(), _end_of_group(brackets.finditer(prose, found.start()))


def _end_of_group(brackets: Iterator[re.Match[str]]) -> int | None:
    depth = 0
    for bracket in brackets:
        if (depth := depth + (1 if bracket[1] else -1)) <= 0:
            return bracket.end()
    return None

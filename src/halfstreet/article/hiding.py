"""The marks with which some dialects of Markdown hide text, though others print it."""

import re

from halfstreet.article.formulas import BLANK_LINE

_LONGEST = 20_000  # characters that one mark may hide
_LINE_START = r"(?<![^\n])"
#: What opens hidden text, and what closes it.
_MARKS = {
    r"~~": r"~~",
    r"%%": r"%%",  # Obsidian
    rf"{_LINE_START}[ >]*\[(?!\^)[^\[\]\n]+\]:(?=[ \t]*\S+[ \t]+[(\"'])": r"[)\"'][ \t]*(?:\n|\Z)",
    rf"{_LINE_START}%(?= )": r"\n|\Z",  # MyST
    r"\{/\*": r"\*/\}",  # MDX and Hugo
    r"\{::comment\}": r"\{:/(?:comment)?\}",  # kramdown
    r"\{#(?=-?\s)": r"#\}",  # Jinja
    r"\{\{[<%] *comment\b": r"\{\{[<%] */ *comment\b",  # a shortcode of Hugo
    r"\{(?:--|>>)": r"(?:--|<<)\}",  # CriticMarkup
    r":::[^\n:]*\b(?:hidden|content-visible)\b": r"\n:::+[ \t]*(?:\n|\Z)",  # Quarto
}
OPENS = re.compile("|".join(_MARKS))


def end_of(text: str, start: int) -> int:
    """Where the text ends that the mark at `start` hides. It is 0 if nothing closes it."""
    for opener, closer in _MARKS.items():
        mark = re.compile(opener).match(text, start)
        if mark and (end := re.compile(closer).search(text, mark.end(), start + _LONGEST)):
            ends_early = mark[0] == "~~" and BLANK_LINE.search(text, start, end.start())
            return 0 if ends_early else end.end()
    return 0

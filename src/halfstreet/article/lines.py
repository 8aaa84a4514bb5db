"""The lines of a Markdown article: which are code or quoted, and what a formula shares one with."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

from halfstreet.article.displays import NUMBER, blank
from halfstreet.article.page import AFTER

_QUOTE_MARKS = re.compile(r"(?:[ \t>]|[-*+] |\d+[.)] )*")
_HEADING = re.compile(r"#+ ")
_LINE_START = re.compile(rf"[ \t>]*(?:[*_]*{NUMBER}[*_]*[ \t]*)?")
_LINE_END = re.compile(
    r"[ \t.,]*(?:[(（][^\n()（）]{1,40}[)）])?[ \t]*(?:\\|<br ?/?>)?$", re.MULTILINE
)
#: Fences of MyST and Obsidian that print their contents in a box.
_BOX = re.compile(
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    r"|margin|sidebar|topic|card|dropdown|epigraph|exercise|solution|prf:\w+)\}|ad-[a-z]+"
)
#: Any other directive may print its contents too, unless it is known to hold code.
_MAY_PRINT = re.compile(r"\{(?!\.|(?:code|sourcecode|python|r|julia|ojs|bash|sh|sql)\b)|math\b")


@dataclass(frozen=True)
class Lines:
    text: str  # with its fenced blocks emptied; a null character marks one of `fences`
    quotes: Counter[int]  # how deeply each line is quoted
    indented: frozenset[int]  # those that Markdown shows as code
    #: The formula in the fence that opens on a line, or None if it may have some that are not read.
    fences: Mapping[int, str | None]

    def start(self, position: int) -> re.Match[str] | None:
        """What comes before this position on its line, if that is at most a number."""
        start = self.text.rfind("\n", max(position - 80, 0), position) + 1
        return _LINE_START.fullmatch(self.text, start, position) if start or position < 80 else None

    def ends_at(self, position: int) -> bool:
        return bool(_LINE_END.match(self.text, position) or AFTER.match(self.text, position))

    def ends_heading(self, start: int, end: int) -> bool:
        heading = _HEADING.match(self.text, self.text.rfind("\n", 0, start) + 1)
        return bool(heading and _LINE_END.match(self.text, end))

    def share_paragraph(self, start: int, end: int) -> bool:
        """Whether the line above or below has text, which then prints on the same line."""
        above = self.text[max(start - 400, 0) : start].split("\n")[-2:-1]
        below = self.text[end : end + 400].split("\n")[1:2]
        return any(line.strip(" \t>") for line in (*above, *below))

    def unquoted(self, line: int, start: int, end: int) -> str:
        """The text that starts on this line, with blanks for the marks of its quotation."""
        # A line may go on a quotation without its marks, and then a > below it is a relation.
        opening = _QUOTE_MARKS.match(self.text, self.text.rfind("\n", 0, start) + 1)
        depth = min(self.quotes[line], opening[0].count(">") if opening else 0)
        marks = rf"(?<=\n)(?:[ \t]*>){{0,{depth}}}"
        return re.sub(marks, lambda found: blank(found[0]), self.text[start:end])


def read_lines(text: str, indents_are_code: bool) -> Lines:
    text = text.replace("\0", " ")
    lines, boxes = text.split("\n"), list[tuple[int, str, str]]()
    quotes, indented, fences = Counter[int](), set[int](), dict[int, str | None]()
    needed = re.search(r"```|~~~|^[ \t]*(?:[-*+] +|\d+\. +)?>|^(?: {4}| {0,3}\t)", text, re.M)
    for token in MarkdownIt().disable("inline").parse(text) if needed else ():
        span = range(*token.map) if token.map else range(0)
        if token.type == "blockquote_open":
            quotes.update(line + 1 for line in span)
        elif token.type == "code_block" and indents_are_code:
            indented.update(line + 1 for line in span)
        elif token.type == "fence" and (box := _BOX.match(token.info.strip())):
            boxes += [(span.start, token.markup, box[0]), (span.stop - 1, token.markup, "")]
        elif token.type == "fence":
            lines[span.start : span.stop] = [""] * len(span)
            if token.info.strip() in ("math", "{math}", "katex"):
                lines[span.start], fences[span.start + 1] = "\0", token.content
            elif _MAY_PRINT.match(token.info.strip()) and _has_formula(token):
                lines[span.start], fences[span.start + 1] = "\0", None
    if boxes:  # their contents are Markdown, and may have fences of their own
        return read_lines(_without_fences(text, boxes), indents_are_code)
    return Lines("\n".join(lines), quotes, frozenset(indented), fences)


def _has_formula(fence: Token) -> bool:
    return bool(re.search(r"\$|\\(?:[\[(]|begin|frac)|\bmath\b", fence.info + " " + fence.content))


def _without_fences(text: str, boxes: list[tuple[int, str, str]]) -> str:
    """Each is given by the index of its line, its marks and the name that follows them."""
    lines = text.split("\n")
    for index, marks, name in boxes:
        lines[index] = re.sub(rf"{marks}+\s*{re.escape(name)}\s*", "", lines[index], count=1)
    return "\n".join(lines)

"""Find the formulas of a Markdown or plain-text article.

markdown-it does not place inline mathematics on its line, nor know `\\[` and `\\(`, so the marks
that open a formula are paired here.
"""

import html
import re
from dataclasses import replace
from pathlib import Path

from halfstreet.article import hiding, tags
from halfstreet.article.definitions import Group
from halfstreet.article.displays import DISPLAYS, ROWWISE
from halfstreet.article.expansion import Expander
from halfstreet.article.formulas import BLANK_LINE, HARD_BREAK, RELATION, UNREAD, Article, Equation
from halfstreet.article.lines import read_lines
from halfstreet.article.links import continuation
from halfstreet.article.notes import END_OF_NOTE, START_OF_NOTE
from halfstreet.article.numbering import Numbering
from halfstreet.article.page import AFTER, Page
from halfstreet.article.source import Frame, Source
from halfstreet.errors import InputError, Problem

_EVENT = re.compile(
    r"\\(?:begin|end)\{subequations\}|"
    rf"\\begin\{{(?:{'|'.join(DISPLAYS)})\*?\}}|\\\\?[\[(]|\\[A-Za-z]+|\\.|\$[$`]?|`+|<!--"
    r"|<(?i:pre|code|script|style|textarea|title)\b(?![-=])|\]\([^\s()]*\)|\{%-? *comment *-?%\}|\0"
    rf"|{hiding.OPENS.pattern}|{tags.TAG}|!\[(?=[^\[\]\n]*\]\()"
)
_MAX_FORMULA = 4000
_IN_SENTENCE = "$$"  # the kind of a display that shares its line with text
_CLOSERS = {
    "$`": "`$",
    "$$": "$$",
    r"\[": r"\]",
    r"\(": r"\)",
    r"\\[": r"\\]",
    r"\\(": r"\\)",
    "<!--": "-->",
}
# As in Pandoc, "$5 and $10" is money: a closing sign has no space before it, and no digit after.
_INLINE = re.compile(r"((?:[^$\\\n{]|\\.|\{[^{}\n]*\}|\{|\n(?![ \t]*\n)){1,2000}+)\$(?!\d)")
_OPENS = re.compile(r"[\w\\({|+-]")  # after a $, what may start a formula
_SCRIPT = re.compile(r"""[^>]*type=["']math/tex(; *mode=display)?["'][^>]*>""")  # from MathJax 2
_TEXT = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?")
_SENTENCE = re.compile(r"[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}[,.]? +[^\W\d_]{2,}")
_MATHEMATICS = re.compile(rf"{RELATION}|\\[A-Za-z]")
_SIGN_BELOW = re.compile(r"\n[ \t]*(?=[-+*>])")  # in HTML, this starts no list or quotation
_NUMBERS_ALL = re.compile(r"""\b(?:tags|autoNumber)["']?: *["']all["']""")
_AFTER_TEX_QUOTE = re.compile(r"""(?s)\S['"’”][\s,.].*(?:\$|\\[\[(]|\\begin\b).*[\s(]\Z""")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n.*?\n(?:\1|\.\.\.)\n", re.DOTALL)
_PERCENT_SIGN = re.compile(r"(?<![\s\\])%|(\d(?:[^\S\n]|~|\\[ ,;:])+)%(?! *[^\W\d_]{2})")


def read_markdown(path: Path, text: str) -> Article:
    return _Reader(path, text).read()


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._file = str(path)
        self._struck = 0  # where the text that is being struck out ends
        self._ends_of_notes: set[int] = set()
        self._described = 0  # where the description of an image ends
        self._is_html = path.suffix.lower() in (".html", ".htm")
        indents_are_code = not self._is_html and path.suffix.lower() != ".txt"
        self._lines = read_lines(text, indents_are_code)
        self._text = self._lines.text
        self._frame = Frame(self._text, self._file, path.parent)
        self._source, self._page = Source(self._frame), Page()
        self._expander = Expander(self._source)
        self._numbering = Numbering(self._expander, self._page)  # Pandoc passes LaTeX through

    def read(self) -> Article:
        source, definitions = self._source, self._expander.definitions
        commands = definitions.commands | self._numbering.commands
        if _NUMBERS_ALL.search(self._text):
            self._page.lose_count(f"{self._file} has MathJax number every display.")
        if (front := _FRONT_MATTER.match(self._text)) and r"\begin" in front[0]:
            self._page.lose_count(f"{self._file}: a display in its front matter may not be shown.")
        try:
            while mark := self._next_mark():
                if mark in commands:
                    commands[mark]()
                else:
                    self._read(mark)
        except InputError as error:
            placed = (Problem(p.message, p.place or source.place) for p in error.problems)
            raise InputError(*placed) from None
        return self._page.article([self._file], definitions.in_force())

    def _next_mark(self) -> str:
        words = self._page.words
        mark = self._source.search(_EVENT, words)
        words[-1] = html.unescape(words[-1])
        if self._is_html:
            words[-1] = _SIGN_BELOW.sub(" ", words[-1])
        return mark

    def _read(self, mark: str) -> None:
        source, page = self._source, self._page
        if mark == "$":
            self._dollar()
        elif mark == "\0":
            self._fence(self._lines.fences[source.line])
        elif mark.endswith("{subequations}"):
            self._subequations(opening=mark.startswith(r"\begin"))
        elif mark[0] == "`" and not self._is_html:
            self._code_span(mark)
        elif hiding.OPENS.match(self._text, self._frame.position - len(mark)):
            self._hide(self._frame.position - len(mark))
        elif mark[0] == "<" and mark[-1] == ">":
            self._tag(mark)
        elif mark == "![":
            self._described = self._text.index("]", self._frame.position) + 1
        elif mark == "<script" and (tag := _SCRIPT.match(self._text, self._frame.position)):
            self._script(tag)
        elif mark == "<code":  # its words are printed, though no formula in it is
            page.words.append(html.unescape(source.skip_to("</code>").partition(">")[2]))
        elif mark[0] == "<":
            source.skip_to(_CLOSERS.get(mark, f"</{mark[1:]}>"))
        elif mark[0] == "{":
            source.skip_to("endcomment")
        elif mark in _CLOSERS or mark.startswith(r"\begin{"):
            self._enclosed(mark, _CLOSERS.get(mark) or mark.replace("begin", "end", 1))
        elif mark in (r"\tag", r"\frac", r"\dfrac"):
            page.warn(f"{source.place}: {mark} stands outside any formula. Is a $ or $$ missing?")
        elif mark[0] != "]":
            page.words.append(mark)
        elif self._frame.position - len(mark) + 1 == self._described and tags.PICTURED.search(mark):
            page.words.append(UNREAD)

    def _fence(self, formula: str | None) -> None:
        if formula is not None:
            self._add(formula, self._source.line + 1, self._frame.position, "", True)
            return
        self._pass_over("this fenced block may print formulas, but is not read.")

    def _pass_over(self, reason: str) -> None:
        doubt = f"{self._source.place}: {reason}"
        self._page.words.append(UNREAD)
        self._page.warn(doubt)
        self._page.lose_count(doubt)

    def _tag(self, tag: str) -> None:
        start, words = self._frame.position, self._page.words
        if tags.strikes(tag):
            self._struck = max(self._struck, tags.end_of(tag, self._text, start))
        if tags.opens_note(tag) and (end := tags.end_of(tag, self._text, start)):
            self._ends_of_notes.add(end)
            words.append(START_OF_NOTE)
        words.append(tags.layout(tag, self._text[start : start + _MAX_FORMULA]))
        words.append(END_OF_NOTE * (start in self._ends_of_notes))

    def _script(self, tag: re.Match[str]) -> None:
        if (end := self._text.find("</script>", tag.end())) < 0:
            raise InputError("<script> is not closed. Add </script>.")
        body = re.sub(r"% *<!\[CDATA\[|%\]\]>", "", self._text[tag.end() : end])
        self._add(body, self._source.line, end + len("</script>"), "", bool(tag[1]))

    def _subequations(self, *, opening: bool) -> None:
        if opening:
            self._expander.definitions.groups.append(Group("subequations"))
            self._numbering.enter("subequations")
        else:
            self._numbering.leave("subequations")
            self._expander.definitions.close_group()

    def _hide(self, start: int) -> None:
        if start >= self._struck:
            self._struck = hiding.end_of(self._text, start)

    def _code_span(self, mark: str) -> None:
        frame = self._frame
        closer = re.compile(rf"(?<!`){mark}(?!`)|\n[ \t]*\n").search(self._text, frame.position)
        if closer and closer[0] == mark:
            self._page.words.append(code := self._text[frame.position : closer.start()])
            if _AFTER_TEX_QUOTE.search(code):
                self._pass_over(
                    f'{mark} may open a quotation, but hides a formula as code. Write ".'
                )
            frame.position = closer.end()

    def _dollar(self) -> None:
        start = self._frame.position
        found = _INLINE.match(self._text, start)
        body = tags.decoded(found[1]) if found else " "
        closes = body[0].isspace() or (found and not _OPENS.match(self._text, found.end()))
        padded = closes and _MATHEMATICS.search(body) and not _is_prose(body)
        if found and (padded or not (body[0].isspace() or body[-1].isspace())):
            self._take("$", start, found.end() - 1, found.end())

    def _enclosed(self, opener: str, closer: str) -> None:
        start, text = self._frame.position, self._text
        sure = opener == "$$" or opener.startswith(r"\begin")
        end = text.find(closer, start, len(text) if sure else start + _MAX_FORMULA)
        if end < 0 and sure and (opener != "$$" or self._lines.start(start - 2)):
            raise InputError(f"{opener} is not closed. Add {closer}.")
        body = tags.decoded(text[start:end]) if end > 0 else ""
        if opener.endswith(("[", "(")):  # Markdown also escapes a plain bracket in this way
            goes_on = continuation(body) and not "".join(self._page.words).strip()
            escaped = opener.endswith("[") and not (goes_on or _MATHEMATICS.search(body))
            if end < 0 or escaped or (BLANK_LINE.search(body) and _is_prose(body)):
                return
        if opener == "$$" and (end < 0 or self._is_stray(body, start - 2, end + 2)):
            message = "this $$ is not closed within its paragraph, so it is read as text."
            self._page.warn(f"{self._source.place}: {message} Close it, or write \\$\\$.")
        elif end > 0:
            self._take(opener, start, end, end + len(closer))

    def _is_stray(self, body: str, start: int, end: int) -> bool:
        """A display may hold an empty line only if it stands on lines of its own."""
        if not BLANK_LINE.search(body):
            return False
        alone = self._lines.start(start) and self._lines.ends_at(end)
        return not (alone and _MATHEMATICS.search(body)) or _is_prose(body)

    def _take(self, opener: str, start: int, end: int, after: int) -> None:
        line = self._source.line
        body = tags.decoded(self._lines.unquoted(line, start, end))
        before = self._lines.start(start - len(opener))
        alone = bool(before) and self._lines.ends_at(after)
        displayed = alone or (not opener.endswith(("(", "`")) and opener != "$")
        kind = opener[7:-1] if opener.startswith(r"\begin") else ""
        kind = _IN_SENTENCE if opener.endswith(("$$", "[")) and not alone else kind
        if alone and opener.endswith(("(", "`", "$")) and opener != "$$":
            numbered = (before and before[1]) or AFTER.match(self._text, after)
            if not numbered and self._lines.share_paragraph(start, after):
                kind = _IN_SENTENCE
        self._add(body, line, after, kind, displayed, before[1] if before and alone else "")
        if self._lines.ends_heading(start, after):
            self._page.words.append(HARD_BREAK)

    def _add(
        self, body: str, line: int, after: int, kind: str, displayed: bool, number: str = ""
    ) -> None:
        source, page, definitions = self._source, self._page, self._expander.definitions
        if "%" in body:  # in Markdown, 50% is more often a slip for 50\% than a comment
            body = body.replace(r"\\%", r"\%")  # some dialects double each backslash
            body = _PERCENT_SIGN.sub("\\1\1", body)
        if (
            "%" in body
            or definitions.macros
            or re.search(r"\\(?:[a-z]*command|def|let|Decl)", body)
        ):
            # MathJax keeps a definition for the rest of the page, so no group opens here.
            source.frames.append(Frame(f"{body}\n\\endformula", self._file, Path(), line))
            body = self._expander.formula("a formula", (r"\endformula",))
            del source.frames[1:]
        self._frame.position = after
        marks = AFTER.match(self._text, after)
        labels = (marks["label"],) if marks and marks["label"] else ()
        number = (marks and marks[2]) or number or ""
        if labels:
            self._frame.position = marks.end() if marks else after
            if kind not in DISPLAYS:
                page.lose_count(
                    f"{self._file}:{line}: Quarto and others number a labelled display."
                )
        doubt = ""
        if line in self._lines.indented:
            doubt = f"{self._file}:{line}: Markdown shows text that is indented so far as code."
        elif after < self._struck:
            doubt = f"{self._file}:{line}: a formula there is struck out or hidden."
        elif after < self._described:
            doubt = f"{self._file}:{line}: a formula in an image's description may not be shown."
        text, macros = body.replace("\1", "%"), definitions.in_force()
        formula = Equation(number, self._file, line, labels, text, macros, displayed, doubt)
        if kind == _IN_SENTENCE:
            page.add_display(replace(formula, in_sentence=True), "")
        elif displayed or r"\tag" in text:
            page.add_display(formula, kind)
            if kind in ROWWISE and text.rstrip().endswith("\\\\"):
                message = "LaTeX numbers the empty row after a last \\\\, but MathJax does not."
                page.lose_count(f"{self._file}:{line}: {message}")
        elif text.strip():
            page.add_inline(formula)


def _is_prose(text: str) -> bool:
    return bool(_SENTENCE.search(_TEXT.sub("", text)))

"""The sentence round a statement, as plain words with one character for each other formula.

All that is only layout is taken out here, so that what reads a sentence never meets it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, takewhile

from halfstreet.article.formulas import BLANK_LINE, HARD_BREAK, Article, Equation
from halfstreet.article.links import continuation
from halfstreet.article.notes import END_OF_NOTE, REFERENCE, START_OF_NOTE, with_notes
from halfstreet.article.surroundings import printed_words, without_numbers

#: A formula's mark is a character from Unicode's private area. Statements have the first half.
MARK, STATEMENT = "[\ue000-\ue1ff]", "[\ue000-\ue0ff]"
ASIDE = re.compile(r"\((?:[^()]|\([^()]*\)){0,400}\)")
ITEM = r"\n[ \t]*(?:[-+•]|#+|\d+[.)])[ \t]"
LEADS_INTO_LIST = re.compile(rf":\s*{ITEM}")

_MAX_FORMULAS, _MAX_CHARACTERS = 60, 6000  # that are looked at on either side
_OPENS_NOTE, _CLOSES_NOTE = "\ue200", "\ue201"
_PRIVATE = re.compile("[\ue000-\ue201]")
_NOTE = re.compile(f"{_OPENS_NOTE}{MARK}*{_CLOSES_NOTE}")
_ABBREVIATIONS = "vs cf al resp viz Sec App Fig Thm Eq Eqs Eqn eq Prop Lem Cor Def Ch Tab Ex"
_ABBREVIATIONS += " Secs Sect Figs Chap Ref Refs prob freq approx avg max min pos opp incl pct"
_ABBREVIATIONS += " following follows"  # what comes next completes such a sentence
#: A full stop may end an abbreviation if a small letter, a number or a comma follows it, or if it
#: stands between a word and a formula. In doubt, the sentence goes on.
_END = re.compile(
    "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS.split())
    + r"(?<!\s[B-IL-PR-SU-Z])(?<!\b(?:by|in|to|of) [AJ])(?<!\.[a-z])"  # an initial, and "i.e."
    + rf"(?!(?<=[a-z])\. *\n? *{MARK})[.!?][)\"”']?(?![^ \t\n]| *\n? *[a-z\d(),;:]) *"
    + rf"|{HARD_BREAK}|(?=\n#+ )"
)
#: Any other empty line may only set a formula or a list apart within its sentence.
_NEW_PARAGRAPH = re.compile(rf"[ \t]*{BLANK_LINE.pattern}[\s*_]*(?:[A-Z]|\Z)")
_NEXT_ROW = re.compile(rf"[ \t\n&|]*{HARD_BREAK}[\s&|]*")
_AFTER_A_LIST = re.compile(rf"\n[ \t]*(?!{ITEM})\n[^\W\d]")
_AFTER_A_FIGURE = re.compile(rf"({_CLOSES_NOTE})(?=\s*{BLANK_LINE.pattern}\s*[A-Z])")


@dataclass(frozen=True)
class Sentence:
    formula: Equation
    before: str
    after: str
    others: Mapping[str, Equation]  # by their marks, with those in its notes
    rows: tuple[Equation, ...]  # the other statements of its display

    @property
    def conditions(self) -> list[Equation]:
        """The other formulas that may be conditions on the statement."""
        near = dict.fromkeys((*self.others.values(), *self.rows))
        return [other for other in near if other.qualifies]


def sentence_of(article: Article, formula: Equation) -> Sentence:
    first, last = article.extent(formula)
    earlier = range(max(first - _MAX_FORMULAS, 0), first)
    later = range(last + 1, min(last + 1 + _MAX_FORMULAS, len(article.formulas)))
    near = "".join(article.prose[earlier.start : later.stop + 1])
    cited = (i for name in REFERENCE.findall(near) for i in article.footnotes.get(name, ()))
    marks = {
        index: chr((0xE000 if article.formulas[index].states else 0xE100) + count)
        for count, index in enumerate((*earlier, *later, *islice(cited, _MAX_FORMULAS)))
        if not article.formulas[index].joined
    }
    before = _to_start(_words(_text(article, earlier, marks)[-_MAX_CHARACTERS:]))
    after = _to_end(_words(_text(article, later, marks)[:_MAX_CHARACTERS]))
    others = {mark: article.formulas[i] for i, mark in marks.items() if mark in before + after}
    above = takewhile(lambda index: not article.prose[index + 1], reversed(earlier))
    below = takewhile(lambda index: not article.prose[index], later)
    rows = tuple(article.formulas[index] for index in (*above, *below))
    return Sentence(formula, _NOTE.sub("", before), _NOTE.sub("", after).rstrip(), others, rows)


def _text(article: Article, span: range, marks: Mapping[int, str]) -> str:
    """The page from the formula before this span to the one after it."""

    def footnote(reference: re.Match[str]) -> str:
        formulas = (marks.get(index, "") for index in article.footnotes.get(reference[1], ()))
        return START_OF_NOTE + "".join(formulas) + END_OF_NOTE

    pieces = (_prose(article, index) + marks[index] for index in span if index in marks)
    return REFERENCE.sub(footnote, "".join(pieces) + _prose(article, span.stop))


def _prose(article: Article, index: int) -> str:
    """The text before the formula with this index."""
    prose = _PRIVATE.sub("", article.prose[index])
    beside = article.formulas[max(index - 1, 0) : index + 1]
    if _NEXT_ROW.fullmatch(prose) and continuation(beside[-1].text) == "relation":
        return "&"  # a chain that goes on in a table's next row is read as in the next cell
    displayed = any(formula.displayed for formula in beside)
    prose = without_numbers(prose) if displayed else prose
    parted = not displayed and _NEW_PARAGRAPH.match(without_numbers(prose))
    return HARD_BREAK + prose if index and (parted or beside[0].ends_sentence) else prose


def _words(text: str) -> str:
    """Of a note, only the formulas are kept, since one of them may be a condition."""

    def formulas(note: str) -> str:
        return _OPENS_NOTE + "".join(re.findall(MARK, note)) + _CLOSES_NOTE

    return _AFTER_A_FIGURE.sub(rf"\1{HARD_BREAK}", printed_words(with_notes(text, formulas)))


def _to_start(before: str) -> str:
    """An item of a list goes on from the words that lead into the list."""
    ends = _END.finditer(_outside_asides(before) + "\ue000")  # the statement itself follows
    start = max((end.end() for end in ends), default=0)
    leads = [*LEADS_INTO_LIST.finditer(before, 0, start)]
    if leads and re.match(rf"\s*{ITEM}", before[start:]):
        lead = leads[-1].start() + 1
        if not _AFTER_A_LIST.search(before, lead, start):
            return _to_start(before[:lead]) + before[start:]
    return before[start:]


def _to_end(after: str) -> str:
    end = _END.search(_outside_asides(after))
    return after[: end.end()] if end else after


def _outside_asides(words: str) -> str:
    """The words with blanks in place of notes and of what is in brackets."""
    for aside in (_NOTE, ASIDE):
        words = aside.sub(lambda found: " " * len(found[0]), words)
    return words

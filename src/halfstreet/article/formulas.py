"""An article's formulas, and the ways in which a claim can point at one."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from halfstreet.article.notes import NOTE_COMMAND, defined_notes, open_note
from halfstreet.article.vocabulary import OTHER_DISPLAYS
from halfstreet.errors import InputError
from halfstreet.notation.macros import Macro
from halfstreet.notation.words import listed, quoted, suggestion

RELATION = (
    r"[=<>≤≥⩽⩾≈≃≠≡≔∈∼＝]|\\(?:[lg]e(?:q|qq|qslant)?|[lg]t|neq?|approx|sim(?:eq)?|equiv|in"
    r"|coloneqq?|triangleq)(?![A-Za-z])"
)
#: Signs that state nothing that can be judged, but may say where another statement holds.
QUALIFIER = (
    r"[→⟶↑↓↗↘≫≪≳≲∉]|\\(?:to|(?:(?:long)?right|up|down|[ns]e)arrow|gg|ll|(?:gtr|less)(?:sim|approx)"
    r"|notin|n[lg]eq|nless|ngtr)(?![A-Za-z])"
)
BLANK_LINE = re.compile(r"\n[ \t>]*\n")
HARD_BREAK = "\f"  # in the prose, for the end of a heading or of a table's row
_STATES = re.compile(rf"{RELATION}|\\(?:to|rightarrow)(?![A-Za-z]).*\bas\b", re.DOTALL)
_FULL_STOP = re.compile(r"(?<!\\right)\.\s*\Z")
_SCRIPT = re.compile(r"[_^]\{[^{}]*\}")
_MARKUP = re.compile(r"\\[A-Za-z]+|\\[\"'`^~=.]|[\\{}$*_`'\"‘’“”\u0300-\u036f\u00ad\u200b-\u200d]")
UNREAD = r"\unread "  # stands in the prose for a display that could not be read
_UNREAD = re.compile(
    rf"{re.escape(UNREAD)}|\\begin\{{(?:{'|'.join(OTHER_DISPLAYS)})\*?\}}"
    r"|\\begin\{(?:aligned(?:at)?|split|gathered|cases)\}"  # MathJax needs no $ round these
    r"|\{math\}|:math:|\.\. math::|</(?:d-)?math>|(?:/|end)katex\b|\[/(?:latex|i?tex|i?math)\]"
    r"|</mjx-container>|;\]|\bendmath\b|/math *[>%]\}\}"
)
_MAX_ANCHOR = 12  # words
_MAX_SKIPPED = 40  # formulas between the words and the one that they point at


@dataclass(frozen=True)
class Equation:
    """One formula of an article, with the rows that go on from it."""

    number: str  # as it is printed, without brackets; empty if it has none
    file: str
    line: int
    labels: tuple[str, ...] = ()
    text: str = ""  # with its labels, number and comments blanked out, so that lines are kept
    macros: Mapping[str, Macro] = field(default_factory=dict, compare=False, repr=False)
    displayed: bool = True
    doubt: str = ""  # why it may not be printed at all
    miscount: str = ""  # why LaTeX may give it another number
    aside: str = ""  # words beside it, which may be a condition on it
    unclear: str = ""  # why the page may hold more or less of it than `text`
    in_sentence: bool = False  # it has $$ and shares its line, so some dialects set it inline
    neighbour: str = ""  # a formula beside it, with which it may be one statement
    sequel: str = ""  # in LaTeX, what its display may add to it, such as a tag "iff b > 1"
    joined: bool = False  # it is one statement with the formula before it, and has the same text

    @property
    def inline(self) -> bool:
        """Whether the text beside it may print on its line."""
        return self.in_sentence or not self.displayed

    @property
    def ends_sentence(self) -> bool:
        return bool(_FULL_STOP.search(self.text))

    def whole_text(self) -> str:
        """Raises InputError unless the text is surely all of the formula."""
        if self.unclear:
            raise InputError(
                f"{self.unclear}. Put the whole statement in one formula, or in `says`."
            )
        return self.text

    @property
    def key(self) -> tuple[str, int, str]:
        """What is the same for rows that are read together, though each may have a number."""
        return self.file, self.line, self.text

    @property
    def states(self) -> bool:
        """Whether it says something, as `x < 1` does and `x` does not."""
        return bool(_STATES.search(_SCRIPT.sub("", with_relations(self.text, self.macros))))

    @property
    def qualifies(self) -> bool:
        """Whether it may be a condition, as any statement may, and as `x \\gg 1` may too."""
        return self.states or bool(re.search(QUALIFIER, _SCRIPT.sub("", self.text)))


@dataclass(frozen=True)
class Article:
    file: str
    formulas: tuple[Equation, ...]  # inline and displayed, in the order of the page
    macros: Mapping[str, Macro] = field(compare=False)  # as they stand at the end
    #: The text before each formula, and then the text after the last.
    prose: tuple[str, ...] = field(compare=False, repr=False)
    files: tuple[str, ...] = ()  # all that were read
    warnings: tuple[str, ...] = ()

    @cached_property
    def equations(self) -> tuple[Equation, ...]:
        """The formulas that have a number or a label."""
        return tuple(formula for formula in self.formulas if formula.number or formula.labels)

    @cached_property
    def statements(self) -> tuple[Equation, ...]:
        """The formulas that a claim could check. Rows that are read together count once."""
        found: dict[tuple[str, int, str], Equation] = {}
        for formula in self.formulas:
            key = formula.key
            if formula.text and (formula.number or formula.states):
                found[key] = found[key] if key in found and found[key].number else formula
        return tuple(found.values())

    @cached_property
    def footnotes(self) -> Mapping[str, range]:
        """The indices of the formulas in each footnote that Markdown defines by a name."""
        return dict(defined_notes(self.prose))

    def find(self, name: str) -> Equation:
        """The equation with this label, tag or number."""
        name = name.strip().removeprefix("(").removesuffix(")")
        found = self._named.get(name) or self._named.get(f"eq:{name}", [])
        found = [equation for equation in found if equation.displayed] or found
        if len(found) > 1:
            places = listed(f"{e.file}:{e.line}" for e in found)
            raise InputError(f"{quoted(name)} names several equations: {places}. Use a new label.")
        if not found:
            raise InputError(
                f"{self.file} has no equation {quoted(name)}.{suggestion(name, self._named)} "
                f"It has {listed(self._named)}. Use one of these, or point at a formula that has "
                "no number with `after`."
            )
        if name == found[0].number and found[0].miscount:
            raise InputError(
                f"it is not certain which equation has the number {name}: {found[0].miscount} "
                "Point at the equation with a label, or with `after`."
            )
        return found[0]

    def after(self, words: str, nth: int = 1) -> Equation:
        """The first formula, inline or displayed, that follows these words, or a later one."""
        places = self._places(words)
        if not places:
            raise InputError(
                f"{self.file} does not have the words {quoted(words)}. Copy them from the article."
            )
        if len(places) > 1:
            near = dict.fromkeys(self.formulas[i].line for i in places if i < len(self.formulas))
            raise InputError(
                f"the words {quoted(words)} occur {len(places)} times in {self.file}, before the "
                f"formulas on lines {listed(map(str, near))}. Add words until they occur once."
            )
        if places[0] + nth > len(self.formulas):
            count = "no formula follows" if nth == 1 else f"fewer than {nth} formulas follow"
            raise InputError(f"{count} the words {quoted(words)} in {self.file}.")
        chosen = self.formulas[places[0] : places[0] + nth]
        if doubt := next((formula.doubt for formula in chosen if formula.doubt), ""):
            raise InputError(f"it is not certain which formula follows these words: {doubt}")
        if self._passes_unread(words, nth):
            raise InputError(
                f"a formula that halfstreet cannot read follows the words {quoted(words)}. Give "
                "it in `says`, or use words that come after it."
            )
        if nth == 1 and self._opens_note(words):
            raise InputError(
                f"the first formula after {quoted(words)} is in a footnote, sidenote or figure, "
                "so it is not certain which is meant. Point past it with `nth`, or use words from "
                "that note."
            )
        return chosen[-1]

    def anchor(self, formula: Equation) -> tuple[str, int] | None:
        """Words and a count with which `after` finds this formula, if there are any."""
        index = self.index(formula)
        for start in range(index, max(index - _MAX_SKIPPED, -1), -1):
            if self.formulas[start].doubt:
                break
            words = _plain(self.prose[start]).split()
            for count in range(min(4, len(words)), min(_MAX_ANCHOR, len(words)) + 1):
                phrase = " ".join(words[-count:]).strip(" ,.;:#>-")[-120:]
                if len(re.findall(r"[^\W\d]", phrase)) > 5 and self._places(phrase) == [start]:
                    if start == index and self._opens_note(phrase):
                        break
                    if self._passes_unread(phrase, index - start + 1):
                        break
                    return phrase, index - start + 1
        return None

    def index(self, formula: Equation) -> int:
        return self._indices[id(formula)]

    def extent(self, formula: Equation) -> tuple[int, int]:
        """The indices of the first and last of the parts that are read together with it."""
        first = last = self.index(formula)
        while first and self.formulas[first].joined:
            first -= 1
        while any(other.joined for other in self.formulas[last + 1 : last + 2]):
            last += 1
        return first, last

    def before(self, formula: Equation) -> str:
        """The prose between this formula and the one before it."""
        return self.prose[self.index(formula)]

    @cached_property
    def _indices(self) -> dict[int, int]:
        return {id(formula): index for index, formula in enumerate(self.formulas)}

    @cached_property
    def _named(self) -> dict[str, list[Equation]]:
        named: dict[str, list[Equation]] = {}
        for equation in self.equations:
            for name in filter(None, dict.fromkeys((*equation.labels, equation.number))):
                named.setdefault(name, []).append(equation)
        return named

    @cached_property
    def _page(self) -> tuple[str, list[int]]:
        """The running text with its inline formulas, and where in it each formula starts."""
        shown = ("¶" if formula.displayed else formula.text for formula in self.formulas)
        pieces = [piece for pair in zip(self.prose, [*shown, ""], strict=True) for piece in pair]
        pieces = _plain("\0".join(piece.replace("\0", "") for piece in pieces)).split("\0")
        return "".join(pieces), list(accumulate(map(len, pieces)))[:-2:2]

    def _places(self, words: str) -> list[int]:
        """For each time that the words occur, the index of the next formula."""
        return [bisect_left(self._page[1], end) for end in self._ends(words)]

    def _opens_note(self, words: str) -> bool:
        """Whether the next formula is in a note that starts only after these words."""
        note = open_note(self.prose[self._places(words)[0]])
        return bool(note) and self._comes_after(words, note)

    def _passes_unread(self, words: str, nth: int) -> bool:
        """Whether mathematics in an unknown form stands between these words and that formula."""
        first, *later = self.prose[self._places(words)[0] :][:nth]
        tails = (first[found.start() :] for found in _UNREAD.finditer(first))
        return any(self._comes_after(words, x) for x in tails) or any(map(_UNREAD.search, later))

    def _comes_after(self, words: str, tail: str) -> bool:
        """Whether this last stretch of the prose before the next formula starts after the words."""
        starts, end = self._page[1], self._ends(words)[0]
        return end <= starts[bisect_left(starts, end)] - len(_plain(tail).lstrip())

    def _ends(self, words: str) -> list[int]:
        page = self._page[0]
        if not (wanted := _plain(words).split()):
            return []
        ends = []
        for found in re.finditer(" +".join(map(re.escape, wanted)), page):
            start, end = found.span()
            edges = (page[max(start - 1, 0) : start + 1] if start else "", page[end - 1 : end + 1])
            if not any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges):
                ends.append(end)
        return ends


def with_relations(text: str, macros: Mapping[str, Macro]) -> str:
    """The text with an equals sign in place of each macro that holds a relation."""

    def shown(command: re.Match[str]) -> str:
        macro = macros.get(command[0])
        return "=" if macro and _STATES.search(_SCRIPT.sub("", macro.body)) else command[0]

    return re.sub(r"\\[A-Za-z]+", shown, text) if macros else text


def _plain(text: str) -> str:
    """Text without markup, accents or quotation marks, so that source and print compare equal."""
    text = _MARKUP.sub(
        "",
        unicodedata.normalize("NFKD", re.sub(rf"\\[(),;\\]|{NOTE_COMMAND}", " ", text)),
    )
    return unicodedata.normalize("NFC", re.sub(r"[\s~]+", " ", re.sub(r"[-–—]+", "-", text)))

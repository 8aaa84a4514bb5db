"""Names in LaTeX: a base with its subscript and superscript, such as `\\mathrm{EV}_{IP}^{(2)}`."""

import re
from collections.abc import Callable, Collection, Mapping
from copy import copy
from dataclasses import dataclass, field, replace

from sympy import Symbol

from halfstreet.notation import fragments
from halfstreet.notation.arithmetic import Misread, check_size
from halfstreet.notation.formula import Function
from halfstreet.notation.fragments import Spelling
from halfstreet.notation.macros import Macro, Token
from halfstreet.notation.syntax import Term
from halfstreet.notation.tokens import BRACKETS, CLOSER, FONTS, Spaced, closing, flat, tokenize
from halfstreet.notation.words import GREEK, quoted

_MARKS = "hat widehat bar overline tilde widetilde mathbf bm boldsymbol mathcal mathbb mathsf"
ACCENTS = frozenset(rf"\{name}" for name in _MARKS.split())


@dataclass(frozen=True, order=True)
class Name:
    base: str
    sub: str = ""
    sup: str = ""
    spelling: Spelling = ()  # if it is a whole piece of a formula

    @classmethod
    def of_fragment(cls, spelling: Spelling) -> "Name":
        return cls(fragments.shown(spelling), spelling=spelling)

    @classmethod
    def of_symbol(cls, name: str) -> "Name":
        """A game's symbol as a writer sets it: b2 and b_2 are both `b_2`."""
        found = re.fullmatch(r"([A-Za-z]+)(?:_(\w+)|([0-9]+))", name)
        return cls(found[1], found[2] or found[3]) if found else cls(name)

    @property
    def identifier(self) -> str:
        """Its spelling in plain syntax, such as alpha_S or b_star."""
        parts = (self.base, self.sub, self.sup.replace("*", "star").replace("'", "prime"))
        return "_".join(filter(None, (re.sub(r"\W", "", part) for part in parts)))

    @property
    def shown(self) -> str:
        """Its spelling in a statement as read, which keeps the marks that `identifier` drops."""
        marks = self.spelling or re.search(r"[^\w*'(),]", self.sub + self.sup)
        return str(self).replace("\\", "") if marks else self.identifier

    def __str__(self) -> str:
        base = rf"\{self.base}" if self.base in GREEK.values() else self.base
        scripts = (("_", self.sub), ("^", self.sup))
        return base + "".join(m + (s if len(s) == 1 else f"{{{s}}}") for m, s in scripts if s)


@dataclass(frozen=True)
class Notation:
    """What each name in a formula means. A term is read only when a formula uses it."""

    terms: Mapping[Name, Callable[[], Term]]
    functions: Mapping[Name, Function] = field(default_factory=dict)
    macros: Mapping[str, Macro] = field(default_factory=dict)
    indices: Mapping[str, str] = field(default_factory=dict)  # within a sum, x_i is x_1, x_2, ...
    dependent: Collection[Symbol] = ()  # the symbols that `where` makes functions of others
    factors: Collection[Name] = ()  # names that multiply a sum in brackets, and take no argument


class Cursor:
    """A place in a list of tokens."""

    def __init__(self, text: str, tokens: list[Token], end: int | None = None) -> None:
        self.text, self.tokens, self.index = text, tokens, 0
        self._end = len(text) if end is None else end

    def peek(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    @property
    def position(self) -> int:
        return self.tokens[self.index].start if self.peek() else self._end

    @property
    def token(self) -> Token | None:
        return self.tokens[self.index] if self.peek() else None

    def take(self) -> str:
        self.index += 1
        return self.peek(-1)

    def accept(self, *texts: str) -> str:
        return self.take() if self.peek() in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.fault(f"{quoted(text)} is missing.")

    def fault(self, message: str) -> Misread:
        return Misread(message, self.text, self.position)

    def bracketed(self) -> "Cursor":
        """The inside of the bracket that opens here."""
        start, end = self.index, closing(self.tokens, self.index, self.text)
        self.index = end + 1
        return Cursor(self.text, self.tokens[start + 1 : end], self.tokens[end].start)

    def unbrace(self) -> None:
        """Drop braces that hold just a bracket and its power. SymPy writes f(x) as `f{(x)}`."""
        if self.peek() != "{":
            return
        ahead, brace = copy(self), self.tokens[self.index]
        inner = ahead.bracketed()
        inner.unbrace()
        if inner.peek() not in BRACKETS:
            return
        inner.bracketed()
        if ahead.peek() != "^" and inner.accept("^"):
            inner.argument()
        if not inner.peek():
            first, *rest = inner.tokens
            first = first if isinstance(first, Spaced) else replace(brace, text=first.text)
            self.tokens = [*self.tokens[: self.index], first, *rest, *self.tokens[ahead.index :]]

    def argument(self) -> "Cursor":
        """As in TeX: a group in braces, or else one token."""
        if self.peek() == "{":
            return self.bracketed()
        if not self.peek():
            raise self.fault("an argument is missing.")
        start = self.index
        if self.take() in FONTS and self.peek() == "{":
            self.bracketed()
        return Cursor(self.text, self.tokens[start : self.index], self.position)

    def split(self, separator: str) -> list["Cursor"]:
        """What is left, cut at each separator that is in no bracket."""
        parts, start, depth = [], self.index, 0
        while text := self.peek():
            depth += (text in CLOSER) - (text in CLOSER.values())
            if text == separator and not depth:
                parts.append(Cursor(self.text, self.tokens[start : self.index], self.position))
                start = self.index + 1
            self.take()
        return [*parts, Cursor(self.text, self.tokens[start:], self.position)]

    def __str__(self) -> str:
        return flat(self.tokens)


class Undeclared(Misread):
    """A name has no entry, or none of the kind that its use needs. The cursor is at its start."""

    def __init__(self, message: str, cursor: Cursor) -> None:
        super().__init__(message, cursor.text, cursor.position)
        self.cursor = cursor


def read_name(cursor: Cursor, bases: Collection[str] | None) -> tuple[Name, Cursor | None]:
    """The name that starts here, and its superscript, which may yet turn out to be a power."""
    name, raised = Name(_base(cursor, bases)), None
    while mark := cursor.accept("_", "^", "'"):
        if mark == "'":
            name = replace(name, sup=name.sup + "'")
        elif name.sub if mark == "_" else raised:
            raise cursor.fault("a name has two subscripts or two superscripts. Add braces.")
        elif mark == "_":
            name = replace(name, sub=str(cursor.argument()))
        else:
            raised = cursor.argument()
    return name, raised


def _base(cursor: Cursor, bases: Collection[str] | None) -> str:
    if cursor.accept(*FONTS):
        return str(cursor.argument())
    if accent := cursor.accept(*ACCENTS):
        return f"{accent.replace('wide', '')}{{{cursor.argument()}}}"
    letters = ""
    while len(letter := cursor.peek(len(letters))) == 1 and letter.isalpha() and len(letters) < 40:
        letters += letter
    if not letters:
        return cursor.take().removeprefix("\\")
    # Letters side by side are a product, unless they spell a declared name.
    words = [letters] if bases is None else [base for base in bases if letters.startswith(base)]
    word = max(words, key=len, default=letters[0] if bases and letters[0] in bases else letters)
    if bases and len(word) > 1 and word in bases and all(letter in bases for letter in word):
        raise cursor.fault(
            rf"{word} may be one name or a product. Write \mathrm{{{word}}} or \cdot."
        )
    cursor.index += len(word)
    return word


def read_heading(key: str, macros: Mapping[str, Macro]) -> tuple[Name, tuple[str, ...] | None]:
    """A notation entry's name, and its arguments if it is a function."""
    check_size(key)
    cursor = Cursor(key, tokenize(key, macros))
    if re.fullmatch(r"\\?[^\W\d_]+", cursor.peek()) and cursor.peek() not in CLOSER:
        name, raised = read_name(cursor, None)
        name = replace(name, sup=name.sup + str(raised or ""))
        bracket = cursor.bracketed() if cursor.peek() == "(" else None
        if not cursor.peek():
            return name, tuple(map(str, bracket.split(","))) if bracket else None
    return Name.of_fragment(fragments.spelling_of(cursor.tokens, key)), None

"""Cut LaTeX into tokens, and expand the author's macros."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from halfstreet.notation.arithmetic import MAX_LENGTH, Misread

FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\nicefrac", r"\sfrac")

ROW_SPACE = r"\[(?:[-\d. ]+[a-z]{2}|[-\d. ]*\\[a-z]*(?:jot|skip|amount))\]"  # the [1ex] of \\[1ex]

_CLOSER = {"{": "}", "[": "]"}
_TOKEN = re.compile(
    rf"\\(?:begin|end)\s*\{{[A-Za-z*]*\}}|\\\\\*?(?:{ROW_SPACE})?|\\[A-Za-z]+|\\.|#\d"
    r"|:=|<=|>=|\s+|.",
    re.DOTALL,
)
_GENERAL = {r"\forall", "∀", r"\equiv", "≡", "forall", "forevery", "forany", "foreach"}
_MAX_STEPS = 4 * MAX_LENGTH


@dataclass(frozen=True)
class Token:
    text: str
    start: int  # in the formula; what a macro expands to has the macro's position
    written: str = field(default="", kw_only=True)  # before it was given its one spelling

    @property
    def general(self) -> bool:
        """Whether it says "for all values"."""
        return self.written in _GENERAL


@dataclass(frozen=True)
class Macro:
    body: str
    arity: int = 0
    default: str | None = None  # of the first argument, if that is optional
    alias: bool = False  # by \let: the body has the meaning that LaTeX gave it
    sized: bool = False  # a paired delimiter, which may take * or [\big] first
    doubt: str = ""  # why its meaning is not known


def expand(text: str, macros: Mapping[str, Macro]) -> list[Token]:
    """The formula's tokens, spaces included, with every macro replaced by its definition."""
    pending = _cut(text)[::-1]
    done: list[Token] = []
    for _ in range(_MAX_STEPS):
        if not pending:
            return done
        token = pending.pop()
        macro = macros.get(token.text)
        if macro and macro.doubt:
            raise Misread(f"{token.text} {macro.doubt}", text, token.start)
        if macro and not macro.alias:
            pending += _replacement(macro, token, pending, text)[::-1]
            continue
        token = Token(macro.body, token.start) if macro else token
        done.append(token)
        if macros and token.text in (*FRACTIONS, r"\sqrt"):
            _enclose_arguments(token, pending, text)
    raise Misread("the macros here expand without end, or too far.", text, token.start)


def _enclose_arguments(command: Token, pending: list[Token], text: str) -> None:
    """A macro that is a whole argument stays one, however many tokens it becomes.

    A root with no index is the exception: TeX puts only the first of those tokens under it.
    """
    indexed, root = _next(pending) == "[", command.text == r"\sqrt"
    openers = "[{" if root and indexed else "" if root or indexed else "{{"
    for opener, argument in [(o, _argument(pending, command, text, o)) for o in openers][::-1]:
        closer = _CLOSER[opener]
        pending += [Token(closer, command.start), *argument[::-1], Token(opener, command.start)]


def _cut(text: str, position: int | None = None) -> list[Token]:
    found = _TOKEN.finditer(text)
    return [Token(token[0], token.start() if position is None else position) for token in found]


def _next(pending: list[Token]) -> str:
    """The next token, once the spaces before it are dropped."""
    while pending and pending[-1].text.isspace():
        pending.pop()
    return pending[-1].text if pending else ""


def _replacement(macro: Macro, name: Token, pending: list[Token], text: str) -> list[Token]:
    if macro.sized and _next(pending) in ("*", "["):
        _argument(pending, name, text, "[")
    arguments = []
    if macro.default is not None:
        given = _next(pending) == "["
        default = _cut(macro.default, name.start)
        arguments.append(_argument(pending, name, text, "[") if given else default)
    arguments += [_argument(pending, name, text) for _ in range(macro.arity - len(arguments))]
    numbered = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    tokens: list[Token] = []
    for token in _cut(macro.body, name.start):
        tokens += numbered.get(token.text, [token])
        if len(tokens) + len(pending) > _MAX_STEPS:
            raise Misread("the macros here expand too far.", text, name.start)
    return tokens


def _argument(pending: list[Token], name: Token, text: str, opener: str = "{") -> list[Token]:
    _next(pending)
    taken, depth = [], 0
    while pending:
        taken.append(pending.pop())
        depth += (taken[-1].text == opener) - (taken[-1].text == _CLOSER[opener])
        if depth <= 0:
            return taken[1:-1] if len(taken) > 1 else taken
    raise Misread(f"{name.text} lacks an argument.", text, name.start)

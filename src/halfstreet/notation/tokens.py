"""Cut LaTeX into tokens, expand its macros, and drop what only shapes the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from halfstreet.notation.arithmetic import MAX_LENGTH, Misread
from halfstreet.notation.words import GREEK

BREAK = "<break>"  # a new row or a wide space between two statements
RELATIONS = frozenset({"=", "!=", "<", "<=", ">", ">=", r"\approx", r"\in", r"\to"})
SIGNS = frozenset("+-")
CLOSER = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", "<cases>": "</cases>"}
WORDS = frozenset({"<and>", "<or>", "<if>", "<otherwise>", "<as>", "<iff>"})
FONTS = frozenset(
    rf"\{name}" for name in ("mathrm", "text", "textrm", "textit", "mathit", "operatorname", "mbox")
)

_SYNONYMS = {
    "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
    ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
    "!=": r"\ne \neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    "=": r"\equiv \coloneqq \triangleq := ≡",
    "-": "− –",
    "*": r"\ast \star ∗",
    "/": r"\div ÷",
    "'": r"\prime ′",
    "|": r"\vert",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\cdot": r"\times × · ⋅",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\approx": r"\simeq ≈ ≃",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\infty": "∞",
    r"\in": "∈",
    r"\partial": "∂",
    r"\quad": r"\qquad \hfill",
    "<and>": r"\land \wedge",
    "<or>": r"\lor \vee",
    "<iff>": r"\iff \Leftrightarrow \Longleftrightarrow",
}
_CANONICAL = {word: name for name, words in _SYNONYMS.items() for word in words.split()}
_CANONICAL |= {letter: rf"\{name}" for letter, name in GREEK.items()}
_PROSE = {"and": "<and>", "or": "<or>", "as": "<as>", "iff": "<iff>", "ifandonlyif": "<iff>"}
_PROSE |= dict.fromkeys(("if", "for", "forall", "when", "whenever", "provided"), "<if>")
_PROSE |= dict.fromkeys(("otherwise", "else"), "<otherwise>") | {"": " "}
_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[A-Za-z*]*\}|\\\\\*?(?:\[[-\d. ]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|#\d"
    r"|:=|<=|>=|\s+|.",
    re.DOTALL,
)
_LAYOUT = re.compile(
    r"\s+|~|\\[\s,;:!>]|\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|boxed|rm"
    r"|(?:thin|med|thick|en)space|xspace|ensuremath|(?:begin|end)\{(?:aligned|split|gathered)\})"
)
_SIZING = re.compile(r"\\(?:m?left|m?right|[bB]igg?[lr]?)")
_INFIX = RELATIONS | WORDS | {r"\cdot", "/"}
_MAX_STEPS = 4 * MAX_LENGTH


@dataclass(frozen=True)
class Token:
    text: str
    start: int  # in the formula; what a macro expands to has the macro's position


@dataclass(frozen=True)
class Macro:
    body: str
    arity: int = 0
    default: str | None = None  # of the first argument, if that is optional


def tokenize(text: str, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens that bear on the meaning, each in one spelling."""
    tokens = _meaningful(_expand(text, macros), text)
    while True:
        while tokens and tokens[-1].text in (",", ".", ";", r"\quad", "&", r"\\"):
            tokens.pop()
        ends = (tokens[0].text, tokens[-1].text) if len(tokens) > 1 else None
        braced = ends == ("{", "}") and closing(tokens, 0, text) == len(tokens) - 1
        if not (braced or ends == ("$", "$")) or any(t.text == r"\over" for t in tokens):
            return list(_breaks(tokens, text))
        tokens = tokens[1:-1]


def displayed(text: str, macros: Mapping[str, Macro]) -> str:
    """The formula as LaTeX that stands by itself: no macros, alignment or final punctuation."""
    parts, depth = [""], 0
    for token in _expand(text, macros):
        depth += token.text.startswith(r"\begin") - token.text.startswith(r"\end")
        if parts[-1][1:].isalpha() and token.text.isalpha():
            parts.append(" ")
        outside = {"&": " ", r"\\": r" \quad "}.get(token.text[:2]) if not depth else None
        parts.append(outside or token.text)
    return re.sub(r"(?:(?<!\\)[ ,.;]|\\q?quad|\\[ ,;])+$", "", " ".join("".join(parts).split()))


def closing(tokens: Sequence[Token], index: int, text: str) -> int:
    """The index of the bracket that closes the one at this index."""
    opener, depth = tokens[index].text, 0
    for later in range(index, len(tokens)):
        depth += (tokens[later].text == opener) - (tokens[later].text == CLOSER[opener])
        if depth == 0:
            return later
    raise Misread("this bracket is not closed.", text, tokens[index].start)


def flat(tokens: Sequence[Token]) -> str:
    """A label's letters, whatever their font: `\\mathrm{IP}`, `\\text{IP}` and `IP` are alike."""
    kept = (t.text for t in tokens if t.text not in FONTS and t.text not in ("{", "}"))
    return "".join(text.removeprefix("\\").strip("<>") or text for text in kept)


def _cut(text: str, position: int | None = None) -> list[Token]:
    found = _TOKEN.finditer(text)
    return [Token(token[0], token.start() if position is None else position) for token in found]


def _expand(text: str, macros: Mapping[str, Macro]) -> list[Token]:
    pending = _cut(text)[::-1]
    done: list[Token] = []
    for _ in range(_MAX_STEPS):
        if not pending:
            return done
        token = pending.pop()
        if macro := macros.get(token.text):
            pending += _replacement(macro, token, pending, text)[::-1]
        else:
            done.append(token)
            # A macro that is a whole argument stays one, however many tokens it becomes.
            count = {r"\frac": 2, r"\sqrt": 1}.get(_CANONICAL.get(token.text, token.text), 0)
            if count and macros and not (pending and pending[-1].text == "["):
                for argument in [_argument(pending, token, text) for _ in range(count)][::-1]:
                    pending += [Token("}", token.start), *argument[::-1], Token("{", token.start)]
    raise Misread("the macros here expand without end, or too far.", text, token.start)


def _replacement(macro: Macro, name: Token, pending: list[Token], text: str) -> list[Token]:
    arguments = []
    if macro.default is not None:
        while pending and pending[-1].text.isspace():
            pending.pop()
        given = bool(pending) and pending[-1].text == "["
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
    while pending and pending[-1].text.isspace():
        pending.pop()
    taken, depth = [], 0
    while pending:
        taken.append(pending.pop())
        depth += (taken[-1].text == opener) - (taken[-1].text == CLOSER[opener])
        if depth <= 0:
            return taken[1:-1] if len(taken) > 1 else taken
    raise Misread(f"{name.text} lacks an argument.", text, name.start)


def _meaningful(raw: list[Token], text: str) -> list[Token]:
    tokens = [Token(_canonical(t.text), t.start) for t in raw]
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        after = next((i for i in range(index, len(tokens)) if tokens[i].text not in " *"), index)
        following = tokens[after].text if after < len(tokens) else ""
        if token.text == "%":
            raise Misread(r"% would hide the rest of the line. Write \%.", text, token.start)
        if _SIZING.fullmatch(token.text):
            if following == "|" and token.text.endswith(("left", "right", "l", "r")):
                side = "l" if token.text.endswith(("left", "l")) else "r"
                tokens[after] = Token(rf"\{side}vert", token.start)
            index = after + 1 if following == "." else index
        elif token.text in (r"\label", r"\tag", r"\hspace", r"\phantom") and following == "{":
            index = closing(tokens, after, text) + 1
            kept += [Token(r"\quad", token.start)] * (token.text == r"\hspace")
        elif token.text in FONTS and following == "{":
            end = closing(tokens, after, text)
            word = _PROSE.get(flat(tokens[after:end]).replace(" ", "").strip(",.;").lower())
            if word and not (kept and kept[-1].text in "_^"):
                index, token = end + 1, Token(word, token.start)
            kept += [token] * (token.text != " ")
        elif token.text != " ":
            kept.append(token)
    return _without_empty_groups(kept)


def _canonical(text: str) -> str:
    squeezed = re.sub(r"(?<=\w)\s+", "", text)
    if found := re.fullmatch(r"\\(begin|end)\{d?cases\*?\}", squeezed):
        return "<cases>" if found[1] == "begin" else "</cases>"
    if text.startswith(r"\\"):
        return r"\\"
    return " " if _LAYOUT.fullmatch(squeezed) else _CANONICAL.get(text, text)


def _without_empty_groups(tokens: list[Token]) -> list[Token]:
    """Writers put {} beside an operator to get its spacing right."""
    texts = ["", *(token.text for token in tokens), "", ""]
    empty = {
        index + offset
        for index in range(len(tokens))
        if texts[index + 1 : index + 3] == ["{", "}"]
        and {texts[index], texts[index + 3]} & (_INFIX | SIGNS)
        for offset in (0, 1)
    }
    return [token for index, token in enumerate(tokens) if index not in empty]


def _breaks(tokens: list[Token], text: str) -> Iterator[Token]:
    """Gaps beside an operator mean nothing. Any other parts two statements."""
    depth, marked = 0, []
    for token in tokens:
        depth += (token.text == "<cases>") - (token.text == "</cases>")
        marked.append((token.text == r"\quad" or (token.text in ("&", r"\\") and not depth), token))
    runs = [(gap, [t for _, t in run]) for gap, run in groupby(marked, key=lambda pair: pair[0])]
    for index, (gap, run) in enumerate(runs):
        if not gap:
            yield from run
        elif 0 < index < len(runs) - 1:
            before, rest = runs[index - 1][1][-1].text, runs[index + 1][1]
            open_ended = before in _INFIX | SIGNS | CLOSER.keys() | {"&", r"\\"}
            if open_ended or rest[0].text in _INFIX | {"&", r"\\", *CLOSER.values()}:
                continue
            if rest[0].text not in SIGNS or before == ",":
                yield Token(BREAK, run[0].start)
            elif _relates(tokens[tokens.index(rest[0]) :]):
                message = "this may go on from before or start anew. Add a comma, or join the rows."
                raise Misread(message, text, rest[0].start)


def _relates(tokens: list[Token]) -> bool:
    """Whether a relation comes before the end of the row."""
    stops = (t.text for t in tokens if t.text in RELATIONS | WORDS | {r"\\", "<cases>"})
    return next(stops, "") in RELATIONS

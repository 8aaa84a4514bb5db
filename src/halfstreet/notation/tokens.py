"""Give each token of a formula one spelling, and drop what only shapes the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from halfstreet.notation.arithmetic import Misread
from halfstreet.notation.macros import FRACTIONS, Macro, Token, expand
from halfstreet.notation.ornaments import TEXT_FONTS, plainer
from halfstreet.notation.unicode import as_latex
from halfstreet.notation.words import GREEK

BREAK = "<break>"  # a new row or a wide space between two statements
RELATIONS = frozenset({"=", "!=", "<", "<=", ">", ">=", r"\approx", r"\sim", r"\in", r"\to"})
SIGNS = frozenset("+-")
CONTINUING = RELATIONS | SIGNS | {r"\cdot", "/"}  # a row that starts so goes on from above
BRACKETS = ("(", "[", r"\{")
CLOSER = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\lvert": r"\rvert", "<cases>": "</cases>"}
CLOSER[r"\langle"] = r"\rangle"
WORDS = frozenset({"<and>", "<or>", "<if>", "<otherwise>", "<as>", "<iff>", "<implies>", "<where>"})
WORDS |= {"<therefore>"}
#: What may stand beside one side of a relation, and what ends a product.
EDGES = RELATIONS | WORDS | {"", ",", "&", ":", BREAK}
ENDS = EDGES | SIGNS | {*CLOSER.values(), "/", "*", r"\cdot", r"\over", r"\\", ";"}
ENDS |= {"<at>", "<right at>"}  # a bar with values; the second closes a \left.
FONTS = frozenset({*TEXT_FONTS, r"\mathrm", r"\mathit", r"\operatorname"})

_SYNONYMS = {
    "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
    ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
    "!=": r"\ne \neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    "=": r"\equiv \coloneqq \coloneq \triangleq := ≡ ≔",
    ":": r"\colon ∶",
    r"\sim": "∼",
    r"\pm": "±",
    r"\int": "∫",
    r"\sum": "∑",
    r"\langle": "⟨ 〈",
    r"\rangle": "⟩ 〉",
    "<if>": r"\forall ∀",
    "<implies>": r"\implies \Rightarrow \Longrightarrow \Downarrow ⇒ ⟹ ⇓",
    "<therefore>": r"\therefore ∴",
    "-": "− –",
    "*": r"\ast \star ∗",
    "/": r"\div ÷",
    "'": r"\prime ′",
    "|": r"\vert \mid ∣",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\cdot": r"\times × · ⋅",
    r"\frac": " ".join(FRACTIONS),
    r"\approx": r"\simeq ≈ ≃",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\infty": "∞",
    r"\in": "∈",
    r"\partial": "∂",
    r"\quad": r"\qquad \hfill",
    "<and>": r"\land \wedge",
    "<or>": r"\lor \vee",
    "<iff>": r"\iff \Leftrightarrow \Longleftrightarrow \Updownarrow ⇔ ⟺ ⇕",
}
_CANONICAL = {word: name for name, words in _SYNONYMS.items() for word in words.split()}
_CANONICAL |= {letter: rf"\{name}" for letter, name in GREEK.items()}
_PROSE = {"and": "<and>", "or": "<or>", "as": "<as>", "iff": "<iff>", "ifandonlyif": "<iff>"}
_PROSE |= dict.fromkeys(("if", "for", "forall", "when", "whenever", "provided"), "<if>")
_PROSE |= dict.fromkeys(("forevery", "forany", "foreach", "providedthat", "aslongas"), "<if>")
_PROSE |= dict.fromkeys(("otherwise", "else"), "<otherwise>")
_PROSE |= dict.fromkeys(("so", "hence", "thus", "therefore", "andso"), "<therefore>")
_PROSE |= dict.fromkeys(("orequivalently", "equivalently", "i.e", "thatis"), "<therefore>")
_PROSE |= {"then": "<implies>"}
_PROSE |= dict.fromkeys(("where", "with"), "<where>")
_LAYOUT = re.compile(
    r"\s+|\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|boxed|rm"
    r"|xspace|ensuremath|allowbreak|mathstrut|(?:begin|end)\{(?:aligned|split|gathered)\})"
)
# In eighteenths of a quad. A thin or medium space is usual in a product, and a wider one is not.
_WIDTHS = {r"\!": -3, r"\,": 3, r"\thinspace": 3, r"\:": 4, r"\>": 4, r"\medspace": 4, r"\;": 5}
_WIDTHS |= {r"\thickspace": 5, "\\ ": 6, "~": 6, r"\enspace": 9}
_THICK, _WIDE = 5, 9
_UNPRINTED = {r"\label": " ", r"\tag": " ", r"\hspace": r"\quad", r"\phantom": r"\enspace"}
_UNPRINTED[r"\hphantom"] = r"\enspace"
_SIZING = re.compile(r"\\(?:m?left|m?right|middle|[bB]igg?[lrm]?)")
_INFIX = RELATIONS | WORDS | {r"\cdot", "/", ":"}
OPEN_ENDED = _INFIX | SIGNS | CLOSER.keys() | {"&", r"\\"}  # a formula cannot stop after these


@dataclass(frozen=True)
class Spaced(Token):
    """A token with a space before it that a reader would notice."""

    wide: bool = False


def tokenize(text: str, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens that bear on the meaning, each in one spelling."""
    tokens = _meaningful(expand(text, macros), text)
    for first, second in pairwise(tokens):
        if first.text == second.text == ".":
            message = r"dots leave digits or terms out. Write them, or round with \approx."
            raise Misread(message, text, first.start)
    while True:
        while tokens and tokens[-1].text in (",", ".", ";", r"\quad", "&", r"\\"):
            tokens.pop()
        ends = (tokens[0].text, tokens[-1].text) if len(tokens) > 1 else None
        braced = ends == ("{", "}") and closing(tokens, 0, text) == len(tokens) - 1
        if not (braced or ends == ("$", "$")) or any(t.text == r"\over" for t in tokens):
            return list(_breaks(tokens, text))
        tokens = tokens[1:-1]


def spellings(*meanings: str) -> str:
    """A pattern for each way to write these tokens: as a sign, or as the start of some text."""
    signs = [word for word, meaning in _CANONICAL.items() if meaning in meanings]
    words = [" ?".join(map(re.escape, w)) for w, meaning in _PROSE.items() if meaning in meanings]
    options = [re.escape(sign) + "(?![A-Za-z])" * sign[-1].isalpha() for sign in signs]
    fonts = "|".join(map(re.escape, sorted(FONTS)))
    text = rf"(?:{fonts})\{{[\s,(]*(?i:{'|'.join(words)})\b(?:[\s:]*\}})?"
    return f"(?:{'|'.join([*options, text] if words else options)})"


def displayed(text: str, macros: Mapping[str, Macro]) -> str:
    """The formula as LaTeX that stands by itself: no macros, alignment or final punctuation."""
    parts, depth = [""], 0
    for token in expand(text, macros):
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


def outside_brackets(tokens: Sequence[Token]) -> list[Token]:
    """Of each bracket and what it holds, only the closing token is kept."""
    outside, depth = [], 0
    for token in tokens:
        depth += (token.text in CLOSER) - (token.text in CLOSER.values())
        outside += [] if depth else [token]
    return outside


def flat(tokens: Sequence[Token]) -> str:
    """A label's letters, whatever their font: `\\mathrm{IP}`, `\\text{IP}` and `IP` are alike."""
    kept = (t.text for t in tokens if t.text not in FONTS and t.text not in ("{", "}"))
    return "".join(map(as_word, kept))


def as_word(text: str) -> str:
    """A token without the backslash of a command, or the angle brackets of `<if>`."""
    return re.sub(r"^\\(?=.)|^<(.+)>$", r"\1", text)


def _meaningful(raw: list[Token], text: str) -> list[Token]:
    tokens = plainer([Token(_canonical(t.text), t.start, written=t.text) for t in as_latex(raw)])
    kept: list[Token] = []
    width = 0
    for token in _printed(tokens, text):
        if token.text in _WIDTHS:
            width += _WIDTHS[token.text]
        elif token.text != " ":
            if width >= _THICK:
                token = Spaced(token.text, token.start, width >= _WIDE, written=token.written)
            kept.append(token)
            width = 0
    return list(_with_evaluation_bars(_without_empty_groups(kept)))


def _printed(tokens: list[Token], text: str) -> Iterator[Token]:
    """Without the commands that size a bracket or print nothing, and with words as one token."""
    index, before = 0, ""
    while index < len(tokens):
        token = tokens[index]
        index += 1
        after = next((i for i in range(index, len(tokens)) if tokens[i].text not in " *"), index)
        following = tokens[after].text if after < len(tokens) else ""
        if token.text == "%":
            raise Misread(r"% would hide the rest of the line. Write \%.", text, token.start)
        if _SIZING.fullmatch(token.text):
            if following == "/" and token.text in (r"\left", r"\middle", r"\right"):
                message = r"it is unclear how much this slash divides. Write \frac."
                raise Misread(message, text, token.start)
            if following == "|" and token.text.endswith(("left", "right", "l", "r")):
                side = "l" if token.text.endswith(("left", "l")) else "r"
                tokens[after] = Token(rf"\{side}vert", token.start)
            index = after + 1 if following == "." else index
        elif token.text in _UNPRINTED and following == "{":
            index = closing(tokens, after, text) + 1
            if token.text == r"\tag" and any(t.text in RELATIONS for t in tokens[after:index]):
                message = r"this tag may be a condition. Write it after \text{for}, or in `where`."
                raise Misread(message, text, token.start)
            yield Token(_UNPRINTED[token.text], token.start)
        elif token.text in FONTS and following == "{" and before not in ("_", "^"):
            index = closing(tokens, after, text) + 1
            yield from _words(token, tokens[after:index], text)
        else:
            yield token
        before = before if token.text == " " else token.text


def _words(font: Token, group: list[Token], text: str) -> Iterator[Token]:
    """Text is a word that joins statements, or punctuation, or a space, or else a name."""
    inside = [" " if token.text in _WIDTHS else token.text for token in group[1:-1]]
    letters = flat([token for token in group if token.text not in _WIDTHS]).replace(" ", "")
    if word := _PROSE.get(said := letters.strip(",.;").lower()):
        if word == "<and>" and letters[0] in ",;":
            yield Token(",", font.start)
        yield Token(word, font.start, written=said)
    elif not letters.strip(",.;"):
        yield from (Token("~" if t == " " else t, font.start) for t in inside)
    else:
        # With a space beside it, text is prose rather than a factor.
        padded = [font.text in TEXT_FONTS and inside[end] == " " for end in (0, -1)]
        gap = Token(r"\enspace", font.start)
        yield from (gap, font) if padded[0] else (font,)
        yield from _printed(group, text)
        yield from (gap,) if padded[1] else ()


def _canonical(text: str) -> str:
    squeezed = re.sub(r"(?<=\w)\s+", "", text)
    if found := re.fullmatch(r"\\(begin|end)\{d?cases\*?\}", squeezed):
        return "<cases>" if found[1] == "begin" else "</cases>"
    if text.startswith(r"\\"):
        return r"\\"
    if re.fullmatch(r"\\\s", text):
        return "\\ "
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


def _with_evaluation_bars(tokens: list[Token]) -> Iterator[Token]:
    """A bar with a subscript that closes no absolute value gives symbols their values."""
    opened, enclosed = 0, [False]  # whether a plain bar is open, within each bracket
    for token, after in pairwise([*tokens, Token("", 0)]):
        free = (token.text == "|" and not enclosed[-1]) or (token.text == r"\rvert" and not opened)
        if free and after.text == "_":
            yield Token("<at>", token.start)
            continue
        opened += (token.text == r"\lvert") - (token.text == r"\rvert")
        enclosed[-1] ^= token.text == "|"
        if token.text in CLOSER:
            enclosed.append(False)
        elif token.text in CLOSER.values() and enclosed[1:]:
            enclosed.pop()
        yield token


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
            anew = rest[0].text in SIGNS and before == ","
            if rest[0].text in CONTINUING and not anew and _follows_columns(tokens, run):
                message = "it is unclear which column this row goes on from. Give each its own row."
                raise Misread(message, text, rest[0].start)
            if before not in OPEN_ENDED and _is_side_note(run, rest):
                message = "this may go on from before, or say what is done to both sides."
                raise Misread(f"{message} Close the gap, or leave it out.", text, rest[0].start)
            if before in OPEN_ENDED or rest[0].text in _INFIX | {"&", r"\\", *CLOSER.values()}:
                continue
            later = tokens[tokens.index(rest[0]) :]
            factor = before not in {",", ".", ";"} and _is_indented_factor(tokens[0], run, later)
            if (rest[0].text not in SIGNS or before == ",") and not factor:
                yield Token(BREAK, run[0].start)
            elif factor or _relates(later):
                message = "this may go on from before or start anew. Add a comma, or join the rows."
                raise Misread(message, text, rest[0].start)


def _is_indented_factor(first: Token, gap: list[Token], later: list[Token]) -> bool:
    """Whether a row starts to the right of the first one, with what may be more of a product."""
    indented = re.search(r"\\\\ .*(?:&|quad)", " ".join(token.text for token in gap))
    opens = later[0].text in ("(", "[", r"\{", r"\frac", r"\sqrt")
    if not (indented and opens and first.text != "&"):
        return False
    after = (b.text for a, b in pairwise(outside_brackets(later)) if a.text + b.text != r"\\&")
    return next((text for text in after if text in RELATIONS | WORDS | {"&"}), "") in RELATIONS


def _is_side_note(gap: list[Token], rest: list[Token]) -> bool:
    """Whether a row ends in something like `&& +f`, `\\qquad /2` or the number `\\quad -(2)`."""
    texts = [token.text for token in gap]
    short = not rest[3:] or bool(re.fullmatch(r"-+\([\d.]+[a-z]?\)", flat(rest)))
    apart = texts.count("&") > 1 or (r"\quad" in texts and rest[0].text not in SIGNS) or short
    return (
        apart
        and r"\\" not in texts
        and rest[0].text in SIGNS | {"/", r"\cdot"}
        and not _relates(rest)
    )


def _relates(tokens: list[Token]) -> bool:
    """Whether a relation comes before the end of the row."""
    stops = (t.text for t in tokens if t.text in RELATIONS | WORDS | {r"\\", "<cases>"})
    return next(stops, "") in RELATIONS


def _follows_columns(tokens: list[Token], gap: list[Token]) -> bool:
    """Whether the gap ends a row that has two statements, as `a &= b & c &= d` does."""
    if all(token.text != r"\\" for token in gap):
        return False
    texts = [token.text for token in outside_brackets(tokens[: tokens.index(gap[0])])]
    row = " ".join("=" if text in RELATIONS else text for text in texts).rpartition(r"\\")[2]
    aligned = row.partition("&")[2] or row
    return bool(re.search(r"&.*&.*=|=.* (?:[,;]|<and>) .*=|=.*[^=] \\quad [^=].*=", aligned))

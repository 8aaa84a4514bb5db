"""Names that are a whole piece of a formula, such as `\\mathbb{E}[\\text{bet} \\mid A]`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from halfstreet.errors import InputError
from halfstreet.notation.macros import Token
from halfstreet.notation.tokens import (
    BREAK,
    CLOSER,
    ENDS,
    FONTS,
    RELATIONS,
    SIGNS,
    Spaced,
    closing,
    outside_brackets,
)

Spelling = tuple[str, ...]

_SHOWN = {r"\langle": "⟨", r"\rangle": "⟩", r"\mathbb": "", r"\cdot": "*", "<at>": "|"}
_ONE_TOKEN = ("_", "^", r"\sqrt", r"\frac")  # without braces, these take only the next token


@dataclass(frozen=True)
class Fragment(Token):
    """One token in place of a declared piece of the formula."""

    spelling: Spelling = ()


@dataclass(frozen=True)
class _SpacedFragment(Fragment, Spaced):
    pass


def spelling_of(tokens: Sequence[Token], text: str) -> Spelling:
    """What must match for a piece of a formula to be this name, whatever its fonts and spaces."""
    depth = 0
    for token in tokens:
        depth += (token.text in CLOSER) - (token.text in CLOSER.values())
        if depth < 0 or (depth == 0 and token.text in RELATIONS | SIGNS):
            raise InputError(
                "a name starts with a letter, and has no sign or relation outside brackets."
            )
    spelling = tuple(tokens[index].text for index in _printed(tokens, text))
    if depth or not any(part.strip("\\").isalpha() for part in spelling) or spelling[0].isdigit():
        raise InputError(
            r"a name starts with a letter or a bracket, as 'b^*' and '\langle Y \rangle' do."
        )
    return spelling


def shown(spelling: Spelling) -> str:
    return "".join(_SHOWN.get(part, part.removeprefix("\\")) for part in spelling)


def with_fragments(tokens: list[Token], spellings: Iterable[Spelling], text: str) -> list[Token]:
    """The tokens with each declared piece made one. Of two that start alike, the longer wins."""
    if not (spellings := sorted(spellings, key=len, reverse=True)):
        return tokens
    places = _printed(tokens, text)
    texts = tuple(tokens[place].text for place in places)
    result: list[Token] = []
    done = index = 0
    while index < len(places):
        if texts[index] == "_" and texts[index + 1 : index + 2] == ("{",):  # a subscript is a label
            index = places.index(closing(tokens, places[index + 1], text))
        found = next((s for s in spellings if texts[index : index + len(s)] == s), None)
        span = found and _span(tokens, places[index], places[index + len(found) - 1])
        if found and span and span[0] >= done and _stands_whole(tokens, *span):
            first, name = tokens[span[0]], f"<{shown(found)}>"
            token = Fragment(name, first.start, found)
            if isinstance(first, Spaced):
                token = _SpacedFragment(name, first.start, wide=first.wide, spelling=found)
            result += [*tokens[done : span[0]], token]
            done, index = span[1], index + len(found) - 1
        index += 1
    return result + tokens[done:]


def _stands_whole(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether the page shows these tokens together: on one row, and at one level."""
    before = [token.text for token in tokens[max(start - 2, 0) : start]]
    cut = before[-1:] and (
        before[-1] in _ONE_TOKEN or (before[0] == r"\frac" and before[-1] != "{")
    )
    own, after = tokens[start:end], tokens[end].text if end < len(tokens) else ""
    parted = _is_parted(outside_brackets(own), before[-1:] == ["/"], after)
    return not (cut or parted) and all(token.text != BREAK for token in own)


def _is_parted(outside: Sequence[Token], divides: bool, after: str) -> bool:
    """Whether what stands beside it takes only a part, as a power takes the P of `B/P^2`."""
    texts = {token.text for token in outside}
    if texts & {"/", r"\cdot"}:
        return divides or after == "^" or ("/" in texts and after not in ENDS)
    return after == "^" and texts.isdisjoint(CLOSER.values())


def _printed(tokens: Sequence[Token], text: str) -> list[int]:
    """The places of the tokens that show: braces do so only where they group several others."""
    hidden = set()
    for index, token in enumerate(tokens):
        if token.text in FONTS or token.text == BREAK:
            hidden.add(index)
        elif token.text == "{":
            end, before = closing(tokens, index, text), tokens[index - 1].text if index else ""
            scripted = before in ("_", "^", r"\frac", r"\sqrt", "}") and end > index + 2
            hidden |= set() if scripted else {index, end}
    return [index for index in range(len(tokens)) if index not in hidden]


def _span(tokens: Sequence[Token], first: int, last: int) -> tuple[int, int] | None:
    """These tokens with the fonts and braces that belong to them, if those are whole."""
    while first > 1 and tokens[first - 1].text == "{" and tokens[first - 2].text in FONTS:
        first -= 2
    depth = 0
    for index in range(first, len(tokens)):
        if index > last and (depth == 0 or tokens[index].text != "}"):
            return None if depth else (first, index)
        depth += (tokens[index].text == "{") - (tokens[index].text == "}")
        if depth < 0:
            return None
    return None if depth else (first, len(tokens))

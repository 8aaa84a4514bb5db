"""Read bet and raise sizes."""

import re
from collections.abc import Callable, Collection

from sympy import Expr, S

from halfstreet.errors import InputError
from halfstreet.notation.formula import names_in
from halfstreet.notation.words import quoted, suggestion
from halfstreet.rules.any_sizes import read_any
from halfstreet.rules.parts import Size


def read_size(text: str, declared: Collection[str], formula: Callable[[str], Expr]) -> Size:
    """A size as it is typed. Its spelling loses its spaces, since spaces part a line's actions."""
    word = re.sub(r"[\s_‐‑–−-]", "", text).lower()
    if word == "allin":
        return Size("all-in", None, "all-in")
    if word == "geometric":
        return Size("geometric", None, "geometric")
    if "by" not in declared and (
        found := re.fullmatch(r"by(?: |(?=[\d.(]))(.+)", text, re.IGNORECASE)
    ):
        if re.search(r"%|\bpot\b", found[1]):
            raise InputError(
                f'{quoted(text)}: a share of the pot is an increase already. Drop "by".'
            )
        spelled = _spelling(found[1])
        return Size(
            "by",
            formula(found[1]),
            f"by{spelled}" if re.match(r"[\d.(]", spelled) else f"by({spelled})",
        )
    if text not in declared and (span := read_any(text, formula)):
        return span
    if word == "pot":
        return Size("share", S.One, "pot")
    if remedy := _our_spelling(text, declared):
        symbol = " If it is a symbol, add it to `choose` or `assume`." if len(text) == 1 else ""
        raise InputError(f"{quoted(text)} is not declared, nor a size here. {remedy}{symbol}")
    if text not in declared and (hint := suggestion(text, ["all-in", "geometric"])):
        raise InputError(f"{quoted(text)} is not a size.{hint}")
    if found := re.fullmatch(r"([^%]+)%(?: ?(?:of )?(?:the )?pot)?", text, re.IGNORECASE):
        return Size("share", _factor(found[1], formula) / 100, f"{_spelling(found[1])}%")
    if found := re.fullmatch(r"(.*(?:[\d)]|[^*](?=[ *]))) ?\*? ?pot", text, re.IGNORECASE):
        share = found[1].strip()
        return Size("share", _factor(share, formula), f"{_spelling(share)}*pot")
    if found := re.fullmatch(r"([\d.,/]*\d ?|\(.*\) ?|\w+ |\w+(?=×))([xX×])", text):
        if found[2] in declared:
            raise InputError(
                f"{quoted(text)} is ambiguous, since {found[2]} is a symbol. Write "
                f'"{found[1].strip()}*{found[2]}" for chips, or "{found[1].strip()}×" for a '
                "multiple of the bet."
            )
        multiple = found[1].strip()
        spelling = f"({multiple})" if multiple[-1].isalpha() else _spelling(multiple)
        return Size("multiple", _factor(multiple, formula), f"{spelling}x")
    if "%" in text or (re.search(r"\bpot\b", text) and not names_in(text.replace("pot", ""))):
        raise InputError(f'{quoted(text)} is not a size. Write a share as "50%" or "1/2 pot".')
    return Size("chips", formula(text), _spelling(text))


def _our_spelling(text: str, declared: Collection[str]) -> str:
    """The remedy for a size as other solvers write it, unless its letter is one of the symbols."""
    found = re.fullmatch(r"(\d*\.?\d*) ?([a-z]+)(?:(\d+)r|([\d.]+%))?", text, re.IGNORECASE)
    if not found or found[2] in declared:
        return ""
    match found[1], found[2].lower():
        case "", "a" | "ai" | "jam" | "shove" | "max":
            return 'Write "all-in".'
        case _, "e" | "geo":
            over = ", which spreads the stack over the streets that are left" if found[1] else ""
            return f'Write "geometric"{over}.{" It has no cap." if found[4] else ""}'
        case chips, "c" if chips:
            cap = f" Cap the raises with `max_raises = {found[3]}`." if found[3] else ""
            return f'Write "{chips}" for a bet in chips, or "by {chips}" for a raise.{cap}'
    return ""


def _factor(text: str, formula: Callable[[str], Expr]) -> Expr:
    """What stands before a unit. In "1 + f pot" it is unclear how much the unit applies to."""
    value, bare = formula(text), text
    while bare != (bare := re.sub(r"\([^()]*\)", "", bare)):
        pass
    if re.search(r".[-+−–]", bare):
        raise InputError(f"{quoted(text)} needs brackets before its unit.")
    return value


def _spelling(text: str) -> str:
    starred = re.sub(r"(?<=[^\W\d])\s+(?=\w)|(?<=\w\d)\s+(?=\w)", "*", text.strip())
    return re.sub(r"\s+", "", starred)

"""Rewrite the many ways in which authors set one thing, so that the reader knows only one."""

import re
from collections.abc import Callable

from halfstreet.errors import InputError
from halfstreet.notation.macros import Token

TEXT_FONTS = (r"\text", r"\textrm", r"\textit", r"\mbox", r"\textnormal", r"\textup")
CAPTION = "caption:"  # starts the `written` of a brace that had words set under or over it

_WRAPPERS = (r"\mathrel", r"\mathbin", r"\mathop", r"\operatorname", r"\mathrm")
_OPTIMUM = re.compile(r"(?:\\?arg)(?:\\[,; ]|~)*\\?(max|min)")
#: What an author may write over an equals sign without changing its meaning.
_OVER_EQUALS = re.compile(r"!|def\.?|\\(?:triangle|Delta)|\(\w[\w.]*\)|\\eqref[\w:.-]+")
_WORKED = re.compile(
    r"[-+/\d]|[<>!]?=|[<>]|\\(?:frac|sqrt|over|cdot|infty|approx|in|to|sim|ll|gg|propto|\w*arrow)"
)
_VALUE_IN_WORDS = re.compile(r"[<>=$]|\\approx|\d(?:\\%|[./]\d)|\A\W*\d+\W*\Z")
_BARS = ("|", r"\rvert")

Rewrite = tuple[list[Token], int] | None  # what takes the place of the tokens before this index


def plainer(tokens: list[Token]) -> list[Token]:
    """The tokens have their usual spelling, and " " for any space that does not print."""
    done: list[Token] = []
    index = 0
    while index < len(tokens):
        rule = _RULES.get(tokens[index].text)
        scripted = done and next((t.text for t in done[::-1] if t.text != " "), "") in ("_", "^")
        if rule and not scripted and (found := rule(tokens, index)):
            tokens, index = [*found[0], *tokens[found[1] :]], 0
        else:
            done.append(tokens[index])
            index += 1
    return done


def _next(tokens: list[Token], index: int, skipped: tuple[str, ...] = (" ",)) -> tuple[str, int]:
    """The next token that is not a space, and the index after it."""
    while index < len(tokens) and tokens[index].text in skipped:
        index += 1
    return (tokens[index].text if index < len(tokens) else ""), index + 1


def _group(tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """The inside of the argument that starts here, and the index after it."""
    first, start = _next(tokens, index)
    if first != "{":
        return tokens[start - 1 : start], start
    depth = 1
    for end in range(start, len(tokens)):
        depth += (tokens[end].text == "{") - (tokens[end].text == "}")
        if depth == 0:
            return tokens[start:end], end + 1
    return tokens[start - 1 :], len(tokens)  # it is left open, for the reader to refuse


def _made(like: Token, *parts: str | list[Token]) -> list[Token]:
    listed = ([Token(part, like.start)] if isinstance(part, str) else part for part in parts)
    return [token for part in listed for token in part]


def _letters(tokens: list[Token]) -> str:
    dropped = (" ", "{", "}", *TEXT_FONTS, *_WRAPPERS)
    return "".join(token.text for token in tokens if token.text not in dropped)


def _colour(tokens: list[Token], index: int) -> Rewrite:
    texts = [token.text for token in tokens[index:]]
    model = texts.index("]") if texts[1:2] == ["["] and "]" in texts else 0  # as in [rgb]
    return [], _group(tokens, index + model + 1)[1]


def _brace(tokens: list[Token], index: int) -> Rewrite:
    """`\\underbrace{x}_{words}` is x."""
    inside, end = _group(tokens, index + 1)
    mark, after = _next(tokens, end)
    label: list[Token] = []
    if mark == ("_" if "under" in tokens[index].text else "^"):
        label, end = _group(tokens, after)
        if not _only_names(label):
            raise InputError(
                f"the label of an {tokens[index].text} states something of its own. Give the "
                "formula in `says` without the label, and make the label another claim."
            )
    words = "".join(" " if t.text == " " else _letters([t]) for t in label)
    opener = Token("{", tokens[index].start, written=CAPTION + words)
    return _made(tokens[index], [opener], inside, "}"), end


def _only_names(label: list[Token]) -> bool:
    """Whether it is words or a name, and no number, formula or relation."""
    index, words = 0, ""
    rest: list[str] = []
    while index < len(label):
        text = label[index].text
        if text in (*TEXT_FONTS, "_", "^", r"\color"):
            inside, index = _group(label, index + 1)
            words += " ".join(token.text for token in inside) * (text in TEXT_FONTS)
            rest += [token.text for token in inside if text == "^"]
        else:
            index, rest = index + 1, [*rest, text]
    return not (_VALUE_IN_WORDS.search(words.replace(" ", "")) or any(map(_WORKED.fullmatch, rest)))


def _stacked(tokens: list[Token], index: int) -> Rewrite:
    script, middle = _group(tokens, index + 1)
    base, end = _group(tokens, middle)
    if _letters(base) == "=" and _OVER_EQUALS.fullmatch(_letters(script)):
        return [Token("=", tokens[index].start, written=_letters(script))], end
    if _letters(base) in ("<", "<=", ">", ">=") and re.fullmatch(r"\(\w+\)", _letters(script)):
        return base, end
    if tokens[index].text == r"\underset" and re.search("max|min|lim", _letters(base)):
        return _made(tokens[index], base, "_", "{", script, "}"), end
    if _letters(base) in ("=", "<", "<=", ">", ">="):
        raise InputError(
            f"the mark on this {_letters(base)} may be a condition or a question. Give the formula "
            "in `says` without it, and any condition in `where`."
        )
    return None


def _operator(tokens: list[Token], index: int) -> Rewrite:
    """`\\operatorname*{arg\\,max}` and its kin."""
    command = tokens[index].text
    if command == r"\arg":
        name, end = _next(tokens, index + 1, (" ", r"\,", r"\;", "\\ "))
        return (
            (_made(tokens[index], rf"\arg{name[1:]}"), end) if name in (r"\max", r"\min") else None
        )
    star, after = _next(tokens, index + 1)
    inside, end = _group(tokens, after if star == "*" else index + 1)
    if found := _OPTIMUM.fullmatch(_letters(inside)):
        return _made(tokens[index], rf"\arg{found[1]}"), end
    if command in _WRAPPERS[:3] and len(inside) <= 1:
        return inside, end
    return _text(tokens, index) if command in TEXT_FONTS else None


def _text(tokens: list[Token], index: int) -> Rewrite:
    """Take mathematics out of text: `\\text{(if $x$)}` is `(\\text{if }x)`."""
    font, (inside, end) = tokens[index], _group(tokens, index + 1)
    dollars = [place for place, token in enumerate(inside) if token.text in ("$", r"\(", r"\)")]
    if len(dollars) < 2:
        return None
    if (inside[0].text, inside[-1].text) == ("(", ")"):
        return _made(font, "(", font.text, "{", inside[1:-1], "}", ")"), end
    before, after = inside[: dollars[0]], inside[dollars[1] + 1 :]
    formula = inside[dollars[0] + 1 : dollars[1]]
    return _made(font, font.text, "{", before, "}", formula, font.text, "{", after, "}"), end


def _left(tokens: list[Token], index: int) -> Rewrite:
    """`\\left. x \\right|_{b=1}`, and an array with one brace, which is a list of cases."""
    opener, start = _next(tokens, index + 1)
    depth = 1
    for right in range(start, len(tokens)):
        depth += (tokens[right].text == r"\left") - (tokens[right].text == r"\right")
        if depth == 0:
            break
    else:
        return None
    closer, end = _next(tokens, right + 1)
    inside, like = tokens[start:right], tokens[index]
    if opener == "." and closer in _BARS and _next(tokens, end)[0] in ("_", "^"):
        return _made(like, "(", inside, ")", "<right at>"), end
    first, columns = _next(inside, 0)
    rows = [token for token in inside[_group(inside, columns)[1] :] if token.text != " "]
    if (opener, first, closer) == (r"\{", r"\begin{array}", ".") and rows:
        spaced = inside[_group(inside, columns)[1] : inside.index(rows[-1])]
        if rows[-1].text == r"\end{array}":
            return _made(like, "<cases>", spaced, "</cases>"), end
    return None


def _negation(tokens: list[Token], index: int) -> Rewrite:
    sign, end = _next(tokens, index + 1)
    if sign == "=" and tokens[end - 1].general:
        raise InputError(
            r"\not\equiv reads in two ways: as never equal, or as not always equal. Write \neq, "
            "and for the second give a point in `where`."
        )
    return (_made(tokens[index], "!="), end) if sign == "=" else None


def _currency(tokens: list[Token], index: int) -> Rewrite:
    return ([], index + 1) if _next(tokens, index + 1)[0].isdigit() else None


_RULES: dict[str, Callable[[list[Token], int], Rewrite]] = {
    **dict.fromkeys((r"\color", r"\textcolor", r"\vphantom"), _colour),
    **dict.fromkeys((r"\underbrace", r"\overbrace"), _brace),
    **dict.fromkeys((r"\overset", r"\underset", r"\stackrel"), _stacked),
    **dict.fromkeys((r"\arg", *_WRAPPERS, *TEXT_FONTS), _operator),
    r"\left": _left,
    r"\not": _negation,
    r"\$": _currency,
}

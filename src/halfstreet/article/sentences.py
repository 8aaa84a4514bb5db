"""The sentence round a statement, which may make it say more or hold under a condition."""

import re
from collections.abc import Iterator
from itertools import islice

from halfstreet.article.formulas import (
    BLANK_LINE,
    HARD_BREAK,
    RELATION,
    Article,
    Equation,
    open_footnote,
)
from halfstreet.article.links import ONLY_IF, arrow_for, continuation, has_arrow, is_equivalence
from halfstreet.article.surroundings import PERCENT, printed_words

_MAX_FORMULAS = 40  # that are looked at on either side
_PAUSE = r"[\s,;:(–—-]*+"
_ONLY_IF = re.compile(rf"(?P<words>{ONLY_IF}){_PAUSE}")
_ABBREVIATIONS = "vs cf al resp viz Sec App Fig Thm Eq Eqs Eqn eq Prop Lem Cor Def Ch Tab Ex"
_ABBREVIATIONS += " prob freq approx avg max min pos opp incl pct"
_AFTER_TYPED_SIDE = re.compile(rf"(?P<side>\S* ?[<>=≤≥] ?[\w./]+),?\s+{_ONLY_IF.pattern}\Z")
#: No small letter, number or comma follows a full stop, as it may an abbreviation.
END_OF_SENTENCE = re.compile(
    "".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS.split())
    + r"(?<!\s[B-IL-PR-SU-Z])"  # an initial, unless it may be a card
    + rf"(?<!\.[a-z])[.!?][)\"”']?(?!\S| *\n? *[a-z\d(),;:])|{HARD_BREAK}"
)
ITEM = r"\n[ \t]*(?:[-+•]|#+|\d+[.)])[ \t]"
#: After one of these, an "if and only if" has another statement as its first side.
_NEW_CLAUSE = re.compile(
    rf"{END_OF_SENTENCE.pattern}|{ITEM}|;|\b(?:so|thus|hence|since|because|while|but(?!,?\s+only))\b"
    r"|, *(?:then|and (?:the|an?))\b"
)
_END_OF_CLAUSE = re.compile(
    rf"{_NEW_CLAUSE.pattern}|[|&—]|,(?!\s*(?:(?:or|and)\s*)?\Z)|\((?!(?:or|and)\b)[a-z]{{2}}"
    r"|\bwhich\b"
)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_OPENS_ASIDE = re.compile(rf"\((?:(?!{ONLY_IF})[^()]){{0,200}}\Z")
_CLOSES_ASIDE = re.compile(r"[^()]*\)")
#: This is an aside too, even if it starts like a new clause.
_BETWEEN_COMMAS = re.compile(rf"\s*[,—–].*[,—–]\s*{ONLY_IF}", re.DOTALL)
_IS_EQUAL = (
    r"(?:(?:which|and(?:\s+this)?|this)\s+)?(?:in\s+turn\s+|also\s+)?"
    r"(?:equals|is\s+equal\s+to|is\s+the\s+same\s+as|(?:simplifies|reduces|comes)\s+to)"
    r"(?:\s+(?:exactly|just))?"
)
_MAY_BE_EQUAL = r"which\s+is(?:\s+(?:exactly|just))?|i\.e\.|that\s+is|namely"
_THAT_IS = rf"(?:(?:{_IS_EQUAL}|{_MAY_BE_EQUAL}|or|about|ca\.|around|roughly|approx\w*\.?),?\s+)"
_OF_NUMBERS = re.compile(r"\\[dt]?frac\s*(?:\{(\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))")
_FRACTION = "[¼-¾⅐-⅞]"
_ONCE_MORE = re.compile(
    rf"(?:\s*[|&](?=\s*[=≈]))?"  # in the next cell of a table
    rf"[\s,]*+(?:\(? *{_THAT_IS}*(?P<sign>[=≈<>≤≥])|(?:\( *|{_THAT_IS})++(?=[\d.]+ ?%|0\.\d)"
    rf"|\(?{_IS_EQUAL}\s|\((?=\d+/\d+\))"
    rf"|\(? *{_THAT_IS}++(?=\d+/\d|{_FRACTION})) *"
    rf"(?P<number>-?\.?\d[\d./]*+|{_FRACTION})(?P<percent> ?%)?"
    r"(?![^().,;]*\b(?:if|for|when|at|with|against|vs)\b[^().,;]*(?:pot|bet|size|stack))"
    r"(?! *[-–+×·/^\d])"
)
_NEXT_CELL = re.compile(r"\s*&\s*|[ \t\n]*\|[ \t\n]*")
_SIGN_IN_A_CELL = re.compile(rf"(?:{_NEXT_CELL.pattern})([=≈<>≤≥])(?:{_NEXT_CELL.pattern}| *)")
#: Any other empty line may only set a formula or a list apart within its sentence.
_NEW_PARAGRAPH = re.compile(rf"\A[ \t]*{BLANK_LINE.pattern}\s*(?:[A-Z]|\Z)|\n#+ ")
_BEFORE_A_LINK = re.compile(rf" *[,(]\s*|,?\s*\(?which\s+is\s+(?:[a-z]+\s+)?|{_NEXT_CELL.pattern}")
_AND = re.compile(r",?\s*\(?(?:and|but|yet)(?:\s+(?:also|still|is|so|hence|thus))?\s+")
_EQUALS = re.compile(rf"[\s,(]*(?:{_IS_EQUAL}|(?P<loose>{_MAY_BE_EQUAL})),?\s*")
#: With one of these, a sentence says more than that a condition is enough.
_CONVERSE = re.compile(r"(?i)\b(?:(?P<only>only)|conversely|vice\s+versa|necessary)\b")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|for|where|while|at|provided|necessary)\b")


def conditions_near(article: Article, formula: Equation) -> list[Equation]:
    """The other formulas of its sentence that may be conditions on it."""
    near: list[Equation] = []
    for text in (article.around(formula), article):  # a footnote may hold a condition too
        first, last = extent(text, formula)
        near += (*in_sentence(text, first, -1), *in_sentence(text, last, 1))
    return [other for other in dict.fromkeys(near) if other.qualifies]


def sequel(article: Article, formula: Equation) -> str:
    """In LaTeX, what the text may add to the formula, as "if and only if" and "(= 1/3)" do."""
    article = article.around(formula)
    first, last = extent(article, formula)
    after = "" if formula.ends_sentence else _second_side(article, last + 1)
    after = after or _first_side(article, first) or formula.sequel
    return after or _converse(article, first, last) or _once_more(article, last + 1)


def extent(article: Article, formula: Equation) -> tuple[int, int]:
    """The indices of the first and last of the parts that are read together with it."""
    first = last = article.index(formula)
    while first and article.formulas[first].joined:
        first -= 1
    while any(other.joined for other in article.formulas[last + 1 : last + 2]):
        last += 1
    return first, last


def in_sentence(article: Article, index: int, step: int) -> Iterator[Equation]:
    """The formulas from this one to the start of its sentence, or to its end."""
    formulas = article.formulas
    for other in islice(
        range(index + step, len(formulas) if step > 0 else -1, step), _MAX_FORMULAS
    ):
        later = max(other, other - step)
        words = printed_words(article.prose[later])
        inline = not (formulas[later - 1].displayed or formulas[later].displayed)
        if END_OF_SENTENCE.search(_without_asides(words)) or formulas[later - 1].ends_sentence:
            return
        if inline and _NEW_PARAGRAPH.search(words):
            return
        yield formulas[other]


def _first_side(article: Article, index: int) -> str:
    """The first side of an equivalence of which this formula may be the second."""
    text, clause = "", _NEW_CLAUSE.split(printed_words(article.prose[index]))[-1]
    if (found := _AFTER_TYPED_SIDE.search(clause)) and arrow_for(found["words"]) == r"\iff":
        return rf"\iff {found['side'].strip()}"
    for earlier in in_sentence(article, index, -1):
        place = article.index(earlier)
        text = printed_words(article.prose[place + 1]) + text
        words = _without_asides(text)
        # The formula before this one may be the side, and this one only an aside.
        follows = any(other.states for other in islice(in_sentence(article, place, -1), 1))
        wider = printed_words(article.prose[place]) + words if follows else ""
        if _CLOSES_ASIDE.match(words) or (_BETWEEN_COMMAS.match(wider) and "," in words):
            continue
        text, words = "", re.sub(rf"(?:{ITEM})\s*\Z", " ", words)  # the side may be a list
        if _NEW_CLAUSE.search(words) and not _BETWEEN_COMMAS.match(words):
            break
        if (found := _ONLY_IF.search(words)) and arrow_for(found["words"]) == r"\iff":
            return rf"\iff {earlier.text}" if earlier.states else ""
    return ""


def _second_side(article: Article, start: int) -> str:
    """The arrow and the rest of the clause, if words like "only if" come within this clause."""
    passed = ""  # the statements on the way, which may belong to the first side too
    for index, words in islice(_words_from(article, start), _MAX_FORMULAS):
        found, last = _ONLY_IF.search(words), index == len(article.formulas)
        ahead = "" if found or last else printed_words(article.prose[index + 1])
        aside = _BETWEEN_COMMAS.match(words + ahead)
        end = (END_OF_SENTENCE if aside else _NEW_CLAUSE).search(words)
        if found and not (end and end.start() < found.start()):
            clause = _clause(article, index, words[found.end() :])
            return " ".join((passed, arrow_for(found["words"]), *clause)).lstrip()
        if end or last:
            break
        following = article.formulas[index]
        if arrow := re.match(ONLY_IF, following.text.strip()):
            clause = _clause(article, index, "")
            return rf"{passed} \iff {' '.join(clause)[arrow.end() :]}".lstrip()
        if following.ends_sentence or (following.states and not (aside or _joins(words))):
            break
        passed += rf" \land {following.text}" if following.states else ""
    return ""


def _without_asides(words: str) -> str:
    """Without what is in brackets, unless that has words like "only if"."""
    return _ASIDE.sub(lambda found: found[0] if _ONLY_IF.search(found[0]) else " ", words)


def _converse(article: Article, first: int, last: int) -> str:
    """The statement beside this one, if a word like "only" or "conversely" may make it needed."""
    if is_equivalence(article.formulas[first].text):
        return ""
    rest = END_OF_SENTENCE.split(printed_words(article.prose[last + 1]))[0]
    implies = has_arrow(article.formulas[first].text) and not article.formulas[last].ends_sentence
    if implies and (found := _CONVERSE.search(rest)) and not found["only"]:
        return f"and {found[0]}"
    for step, edge in ((1, last), (-1, first)):
        other = next((f for f in in_sentence(article, edge, step) if f.states), None)
        if other is None:
            continue
        low, high = sorted((article.index(other), first if step > 0 else last))
        opening, *inner, closing = map(printed_words, article.prose[low : high + 2])
        if any(map(_NEW_CLAUSE.search, inner)):
            continue
        ending = "" if article.formulas[high].ends_sentence else _NEW_CLAUSE.split(closing)[0]
        lead = " ".join([_NEW_CLAUSE.split(opening)[-1], *(inner if step > 0 else ())])
        found = _CONVERSE.search(" ".join([lead, *inner, ending]))
        if found and not found["only"]:
            return rf"\iff {other.text}"
        if found and _CONDITIONAL.search(" ".join(inner) if step > 0 else lead):
            return rf"\implies {other.text}"
    return ""


def _joins(words: str) -> bool:
    """Whether the statement after these words is one more item of a list."""
    return words.strip(" \n,") in ("and", "or") or words.strip() == ","


def _words_from(article: Article, start: int) -> Iterator[tuple[int, str]]:
    """The index of each formula that is not in a footnote or aside, with the words before it."""
    text = ""
    for index in range(start, len(article.prose)):
        text += article.prose[index]
        words = _without_asides(printed_words(text))
        if not (open_footnote(text) or _OPENS_ASIDE.search(words)):
            yield index, words
            text = ""


def _once_more(article: Article, index: int, words: str | None = None) -> str:
    """The values that are given again after the formula before this index, as in "(≈ 33%)"."""
    words = own = printed_words(article.prose[index]) if words is None else words
    for following in article.formulas[index : index + 1]:
        text = re.sub(r"\\sim(?![a-z])", r"\\approx", following.text.strip())
        sign = {"=": "=", r"\approx": "≈"}.get(text)
        if not sign and (link := _next_link(article, index, words, text)):
            later = "" if following.ends_sentence else _once_more(article, index + 1)
            return f"{link} {later}".strip()
        if re.fullmatch(RELATION, text) and _NEXT_CELL.fullmatch(words):
            return " ".join(cell.text.strip() for cell in article.formulas[index : index + 2])
        text = _OF_NUMBERS.sub(r"\1\2/\3\4", text)
        if following.inline and (sign or not following.states or text[:1].isdigit()):
            words += (sign or printed_words(text)) + printed_words(article.prose[index + 1])
    if not (found := _ONCE_MORE.match(words)):
        return ""
    percent = r"\%" if found["percent"] else ""
    sign = found["sign"] or ("≈" if "." in found["number"].rstrip(".") or percent else "=")
    rest = own[found.end() :].removeprefix(")")
    later = _once_more(article, index, rest) if rest else ""
    return f"{sign} {found['number'].rstrip('.')}{percent} {later}".strip()


def _next_link(article: Article, index: int, words: str, text: str) -> str:
    """A link that words add to a chain, as in "which equals $x$" and "and $< 1$"."""
    if sign := _SIGN_IN_A_CELL.fullmatch(words):
        return f"{sign[1]} {text}"
    if continuation(text) == "relation":
        subject = re.split(RELATION, article.formulas[index - 1].text)[0]
        if _AND.fullmatch(words) and article.formulas[index].inline:
            return rf"\land {subject} {text}"
        return text if _BEFORE_A_LINK.fullmatch(words) else ""
    # An inline formula that goes on from a display has been joined to it.
    earlier = " ".join(article.formulas[index - 1].text.split()).rstrip(",")
    if article.formulas[index].inline and not words.strip() and text.startswith(earlier):
        rest = text.removeprefix(earlier).strip()
        return rest if continuation(rest) == "relation" else ""
    found = _EQUALS.fullmatch(words)
    # In "which is $K$'s share", the formula only starts a phrase.
    goes_on = re.match(r"[\s'’]*\w", printed_words(article.prose[index + 1]))
    if not found or (found["loose"] and (goes_on or article.formulas[index].states)):
        return ""
    text += r"\%" if PERCENT.match(article.prose[index + 1]) else ""
    return f"≈ {text}" if re.fullmatch(r"\d*\.\d+|[\d.]+ ?\\%", text) else f"= {text}"


def _clause(article: Article, start: int, text: str) -> Iterator[str]:
    """In LaTeX, the words and formulas from this text to the end of its clause."""
    for index in range(start, start + _MAX_FORMULAS):
        words, *rest = _END_OF_CLAUSE.split(BLANK_LINE.sub(";", text.rstrip()), maxsplit=1)
        if words := words.strip(" \t\n,)"):
            yield re.sub(r"[^\W\d_]{2,}(?:\s+[^\W\d_]+)*", r"\\text{ \g<0> }", words)
        elif "," in text and not rest:
            yield ","
        parted = index > start and not words and BLANK_LINE.search(text)
        if rest or parted or index == len(article.formulas):
            return
        yield article.formulas[index].text.strip()
        if article.formulas[index].ends_sentence:
            return
        text = printed_words(article.prose[index + 1])

"""The sentence round a statement, which may make it say more or hold under a condition."""

import re
from collections.abc import Iterator
from itertools import islice

from halfstreet.article.displays import ONLY_IF, arrow_for, continuation
from halfstreet.article.formulas import BLANK_LINE, HARD_BREAK, Article, Equation
from halfstreet.article.surroundings import printed_words

_MAX_FORMULAS = 8  # that are looked at on either side
_PAUSE = r"[\s,;:(–—-]*+"
#: A few words may come first, as in "which can hold only if", but they start no new clause.
_ONLY_IF = re.compile(
    rf"{_PAUSE}(?:(?!(?:so|thus|hence|then|since|because|where|and (?:the|an?))\b)"
    rf"[^\W\d_]+,?\s+){{0,5}}?[(–—\s]*(?P<words>{ONLY_IF}){_PAUSE}"
)
_END_OF_SENTENCE = re.compile(
    rf"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bvs)[.!?][)\"”']?(?!\S)|{HARD_BREAK}"
    r"|\n[ \t]*(?:[-+•]|#+|\d+[.)])[ \t]"
)
_END_OF_CLAUSE = re.compile(
    rf"{_END_OF_SENTENCE.pattern}|[;|&—]|,(?!\s*(?:(?:or|and)\s*)?\Z)"
    r"|\((?!(?:or|and)\b)[a-z]{2}|\b(?:since|because|which)\b"
)
_ONCE_MORE = re.compile(
    r"(?:[\s,]*+\(? *(?P<sign>[=≈])|\s*+\( *(?:or |i\.e\.,? )?(?=[\d.]+ ?%)) *"
    r"(?P<number>-?\.?\d[\d./]*+)(?P<percent> ?%)?"
    r"(?![^()]*\b(?:if|for|when|at|with|against|vs|in)\b[^()]*\))(?=[).,]| +[^\W\d]|\s*\n|\s*\Z)"
)
_COMMA_OR_BRACKET = re.compile(r" *[,(]\s*")


def statements_near(article: Article, formula: Equation) -> list[str]:
    """The other statements of its sentence, any of which may be a condition on it."""
    first, last = _extent(article, formula)
    near = (*_in_sentence(article, first, -1), *_in_sentence(article, last, 1))
    return list(dict.fromkeys(other.text.strip() for other in near if other.states))


def sequel(article: Article, formula: Equation) -> str:
    """In LaTeX, what the text may add to the formula, as "if and only if" and "(= 1/3)" do."""
    first, last = _extent(article, formula)
    return _after(article, last + 1) or _before(article, first) or formula.sequel


def _extent(article: Article, formula: Equation) -> tuple[int, int]:
    """The indices of the first and last of the parts that are read together with it."""
    first = last = article.index(formula)
    while first and article.formulas[first - 1].text == formula.text:
        first -= 1
    while any(other.text == formula.text for other in article.formulas[last + 1 : last + 2]):
        last += 1
    return first, last


def _in_sentence(article: Article, index: int, step: int) -> Iterator[Equation]:
    """The formulas from this one to the start of its sentence, or to its end."""
    formulas = article.formulas
    for other in islice(
        range(index + step, len(formulas) if step > 0 else -1, step), _MAX_FORMULAS
    ):
        later = max(other, other - step)
        words = printed_words(article.prose[later])
        inline = formulas[later - 1].inline and formulas[later].inline
        if _END_OF_SENTENCE.search(words) or formulas[later - 1].ends_sentence:
            return
        if inline and BLANK_LINE.search(words):
            return
        yield formulas[other]


def _before(article: Article, index: int) -> str:
    """The first side of an equivalence of which this formula is the second."""
    found = index and _ONLY_IF.fullmatch(printed_words(article.prose[index]))
    earlier = article.formulas[index - 1]
    if found and earlier.states and arrow_for(found["words"]) == r"\iff":
        return "" if earlier.ends_sentence else rf"\iff {earlier.text}"
    return ""


def _after(article: Article, index: int) -> str:
    """What the text and the formulas from this index on add to the formula before them."""
    words = printed_words(article.prose[index])
    following = "".join(f.text.strip() for f in article.formulas[index : index + 1])
    if re.fullmatch(_PAUSE, words) and (found := re.match(ONLY_IF, following)):
        return rf"\iff {' '.join(_clause(article, index, ''))[found.end() :]}"
    if not article.formulas[index - 1].ends_sentence and (found := _ONLY_IF.match(words)):
        return " ".join((arrow_for(found["words"]), *_clause(article, index, words[found.end() :])))
    if following and _COMMA_OR_BRACKET.fullmatch(words):
        following = following.replace(r"\sim", r"\approx").replace(r"\approxeq", r"\approx")
        rest = printed_words(article.prose[index + 1])
        if following in ("=", r"\approx"):
            words = f"({'=' if following == '=' else '≈'}{rest}"
        elif continuation(following) == "relation":
            return following
        else:
            words += printed_words(following) + rest
    if found := _ONCE_MORE.match(words):
        percent = r"\%" if found["percent"] else ""
        return f"{found['sign'] or '≈'} {found['number'].rstrip('.')}{percent}"
    return ""


def _clause(article: Article, start: int, text: str) -> Iterator[str]:
    """In LaTeX, the words and formulas from this text to the end of its clause."""
    for index in range(start, start + _MAX_FORMULAS):
        words, *rest = _END_OF_CLAUSE.split(BLANK_LINE.sub(". ", text.rstrip()), maxsplit=1)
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

"""What a statement's sentence may add to it, as "if and only if b > 1" and "(≈ 33%)" do."""

import re
from collections.abc import Iterator

from halfstreet.article.formulas import BLANK_LINE
from halfstreet.article.links import ONLY_IF, arrow_for, has_arrow, is_equivalence
from halfstreet.article.restatements import further_links
from halfstreet.article.sentences import ASIDE, ITEM, MARK, STATEMENT, Sentence

_ONLY_IF = re.compile(rf"(?P<words>{ONLY_IF})[\s,;:(–—-]*+")
#: After one of these, an "if and only if" has another statement as its first side.
_NEW_CLAUSE = re.compile(
    rf"{ITEM}|;|\b(?:so|thus|hence|since|because|while|but(?!,?\s+only))\b"
    r"|, *(?:then|and (?:the|an?))\b"
)
_END_OF_CLAUSE = re.compile(
    rf"{_NEW_CLAUSE.pattern}|[|&—]|,(?!\s*(?:(?:or|and)\s*)?{MARK})|\((?!(?:or|and)\b)[a-z]{{2}}"
    rf"|\bwhich\b|[.!?](?!\d)|{BLANK_LINE.pattern}(?!\s*(?:or|and)\b)(?<!or\n\n)(?<!and\n\n)"
)
#: This is an aside too, even if it starts like a new clause.
_BETWEEN_COMMAS = re.compile(rf"[,—–].*[,—–]\s*(?={ONLY_IF})", re.DOTALL)
_TYPED_SIDE = re.compile(rf"(?P<side>\S* ?[<>=≤≥] ?(?:[\w./]+|{MARK}))[\s,]*\Z")
_CONVERSE = re.compile(
    r"(?i)\b(?:conversely|converse\s+(?:also\s+)?(?:holds|is\s+(?:also\s+)?true)|vice\s+versa"
    r"|necessary)\b"
)
_ONLY = re.compile(r"(?i)(?<!and )\bonly\b(?!\s+(?:one|two|three)\b)")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|for|where|while|at|provided)\b")


def sequels(sentence: Sentence) -> list[str]:
    """Each in LaTeX. An arrow joins it to another statement, and a relation to another value."""
    before, after = (_main_text(sentence, text) for text in (sentence.before, sentence.after))
    arrows = (
        [*_second_side(sentence, after), *_first_sides(sentence, before)]
        or [*filter(None, [sentence.formula.sequel])]
        or [*_converses(sentence, before, after)]
    )
    return [*arrows, *filter(None, [further_links(sentence)])]


def _main_text(sentence: Sentence, words: str) -> str:
    """Without asides, and with a ⇔ before each formula that starts with one."""

    def shown(mark: re.Match[str]) -> str:
        return "⇔" * bool(re.match(ONLY_IF, sentence.others[mark[0]].text.strip())) + mark[0]

    words = re.sub(MARK, shown, words)
    words = ASIDE.sub(lambda found: found[0] if _ONLY_IF.search(found[0]) else " ", words)
    return _BETWEEN_COMMAS.sub(lambda found: f" {' '.join(re.findall(MARK, found[0]))} ", words)


def _statements(sentence: Sentence, words: str) -> list[str]:
    return [sentence.others[mark].text for mark in re.findall(STATEMENT, words)]


def _second_side(sentence: Sentence, after: str) -> Iterator[str]:
    """The arrow and the rest of the clause, if words like "only if" come within this clause."""
    if (found := _ONLY_IF.search(after)) and not _NEW_CLAUSE.search(after[: found.start()]):
        more = (rf"\land {text}" for text in _statements(sentence, after[: found.start()]))
        side = _END_OF_CLAUSE.split(after[found.end() :])[0]
        yield " ".join((*more, arrow_for(found["words"]), _in_latex(sentence, side)))


def _first_sides(sentence: Sentence, before: str) -> Iterator[str]:
    """Each statement that may be the first side of an equivalence of which this is the second."""
    for found in _ONLY_IF.finditer(before):
        way = re.sub(rf"(?:{ITEM})\s*\Z", "", before[found.end("words") :])  # it may be a list
        if arrow_for(found["words"]) == r"\iff" and not _NEW_CLAUSE.search(way):
            clause = _NEW_CLAUSE.split(before[: found.start()])[-1]
            typed = (_in_latex(sentence, side) for side in _TYPED_SIDE.findall(clause))
            yield from (rf"\iff {side}" for side in (*_statements(sentence, clause), *typed))


def _converses(sentence: Sentence, before: str, after: str) -> Iterator[str]:
    """The statement beside this one, if a word like "only" or "conversely" may make it needed."""
    if is_equivalence(sentence.formula.text):
        return
    opening, closing = _NEW_CLAUSE.split(before)[-1], _NEW_CLAUSE.split(after)[0]
    converse = _CONVERSE.search(f"{opening} {after}")
    if converse and has_arrow(sentence.formula.text):
        yield f"and {converse[0]}"
    earlier, later = _statements(sentence, opening)[-1:], _statements(sentence, closing)[:1]
    leads = (re.split(STATEMENT, opening)[-2:-1], re.split(STATEMENT, closing)[:1])
    for other, lead in zip((earlier, later), leads, strict=True):
        if other and converse:
            yield rf"\iff {other[0]}"
        elif other and _ONLY.search(f"{opening} {closing}") and _CONDITIONAL.search(lead[0]):
            yield rf"\implies {other[0]}"


def _in_latex(sentence: Sentence, words: str) -> str:
    def formula(mark: re.Match[str]) -> str:
        return re.sub(rf"\A(?:{ONLY_IF})", "", sentence.others[mark[0]].text.strip()).strip()

    text = re.sub(r"[^\W\d_]{2,}(?:\s+[^\W\d_]+)*", r"\\text{ \g<0> }", words)
    text = text.strip(" \t\n,").removesuffix(")" * (text.count(")") > text.count("(")))
    return " ".join(re.sub(MARK, formula, text).split())

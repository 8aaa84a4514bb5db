"""What a statement's sentence may add to it, as "if and only if b > 1" and "(≈ 33%)" do."""

import re
from collections.abc import Iterator

from halfstreet.article.formulas import BLANK_LINE, RELATION
from halfstreet.article.links import ONLY_IF, arrow_for, has_arrow, is_equivalence
from halfstreet.article.restatements import further_links
from halfstreet.article.sentences import ASIDE, ITEM, MARK, STATEMENT, Sentence

_ONLY_IF = re.compile(rf"(?P<words>{ONLY_IF})[\s,;:(–—-]*+")
_OPENING_ARROW = re.compile(rf"\A\s*(?:\\(?:text\w*|mbox)\{{\s*)?(?:{ONLY_IF})(?:\s*\}})?")
#: After one of these, an "if and only if" has another statement as its first side.
_NEW_CLAUSE = re.compile(
    rf"(?<!\w )\bso\b(?! long)|(?<=\band )so\b|;(?!\s*(?:{ITEM}|(?:and|or)\b))"
    r"|\b(?:thus|hence|since|because|while|whereas|but(?!,?\s+only))\b"
    r"|, *(?:then|and (?:the|an?))\b"
)
_NEW_CLAUSE_OR_ITEM = re.compile(rf"{_NEW_CLAUSE.pattern}|{ITEM}")
_REASON = re.compile(r"\b(?:as|so|thus|hence|since|because|while|whereas|otherwise)\b")
#: These words start a clause that is still about the statement.
_THIS_HOLDS = re.compile(
    r"[,;]\s*(?:but\s+|and\s+)?(?=(?:this|that)\s+(?:holds|is\s+true|happens))"
)
#: What these words say is true of every equilibrium.
_IN_EQUILIBRIUM = re.compile(r"(?i)indifferen|break\w*\W+even|equilibrium|optimal|balanced|exploit")
_END_OF_CLAUSE = re.compile(
    rf"{_NEW_CLAUSE_OR_ITEM.pattern}|[;|&—]|,(?!\s*(?:(?:or|and)\s*)?{MARK})|\((?!(?:or|and)\b)[a-z]{{2}}"
    rf"|\bwhich\b|[.!?](?!\d)|{BLANK_LINE.pattern}(?!\s*(?:or|and)\b)(?<!or\n\n)(?<!and\n\n)"
)
#: This is an aside too, even if it starts like a new clause.
_BETWEEN_COMMAS = re.compile(rf"[,—–].*[,—–]\s*(?={ONLY_IF})", re.DOTALL)
_TYPED_SIDE = re.compile(rf"(?P<side>\S* ?[<>=≤≥] ?(?:[\w./]+|{MARK}))[\s,]*\Z")
_CONVERSE = re.compile(
    r"(?i)\b(?:conversely|converse\s+(?:also\s+)?(?:holds|is\s+(?:also\s+)?true)|vice\s+versa"
    r"|necessary|not\s+otherwise)\b"
)
_EQUIVALENT = re.compile(r"\b(?:are\s+(?:all\s+)?equivalent\b(?!\s+(?:to|with)\b)|TFAE\b)")
_ONLY = re.compile(r"(?i)(?<!and )\bonly\b(?!\s+(?:one|two|three)\b)")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|for|where|while|at|provided)\b")
_OWN_CONDITION = re.compile(r"\\(?:text\w*|mbox)\{[\s(]*(?:if|for|when|provided)")
_LISTED = re.compile(rf"(?:{MARK}(?:\s*,|,?\s+and)\s+)+\Z")
_BOUNDS_A_NAME = re.compile(
    rf"(?:(?!{RELATION})[^-+/])+?(?P<bound>(?!:?=)(?:{RELATION}).*)", re.DOTALL
)


def sequels(sentence: Sentence) -> list[str]:
    """Each in LaTeX. An arrow joins it to another statement, and a relation to another value."""
    before, after = (_main_text(sentence, text) for text in (sentence.before, sentence.after))
    arrows = (
        [*_second_sides(sentence, after), *_first_sides(sentence, before)]
        or [*filter(None, [sentence.formula.sequel])]
        or [*_equivalents(sentence, before, after)]
        or [*_converses(sentence, before, after)]
    )
    return [*arrows, *filter(None, [further_links(sentence)])]


def listed_subjects(sentence: Sentence) -> list[tuple[str, str]]:
    """Each name that may share the statement's bound, as q does in "$q$, $c < 1$", with it."""
    listed, bounded = (
        _LISTED.search(sentence.before),
        _BOUNDS_A_NAME.fullmatch(sentence.formula.text),
    )
    if not (listed and bounded and sentence.formula.inline):
        return []
    names = (sentence.others[mark] for mark in re.findall(MARK, listed[0]))
    return [(name.text.strip(), bounded["bound"]) for name in names if not name.states]


def side_in_words(sentence: Sentence) -> str:
    """The words before "if and only if", if they alone may say where the statement holds."""
    clauses = _clauses_before(_main_text(sentence, sentence.before))
    plain = (c for c, words in clauses if "equivalent" not in words and not re.search(STATEMENT, c))
    found = (" ".join(re.findall(r"[^\W\d_]+", clause)) for clause in plain)
    return next((words for words in found if not _IN_EQUILIBRIUM.search(words)), "")


def _main_text(sentence: Sentence, words: str) -> str:
    """Without asides, and with a ⇔ before each formula that starts with one."""

    def shown(mark: re.Match[str]) -> str:
        return "⇔" * bool(_OPENING_ARROW.match(sentence.others[mark[0]].text)) + mark[0]

    words = _THIS_HOLDS.sub(" ", re.sub(MARK, shown, words))
    words = ASIDE.sub(lambda found: found[0] if _ONLY_IF.search(found[0]) else " ", words)
    return _BETWEEN_COMMAS.sub(lambda found: f" {' '.join(re.findall(MARK, found[0]))} ", words)


def _statements(sentence: Sentence, words: str) -> list[str]:
    return [sentence.others[mark].text for mark in re.findall(STATEMENT, words)]


def _second_sides(sentence: Sentence, after: str) -> Iterator[str]:
    """What follows words like "only if" within this clause.

    Where that side ends is not certain, so each later statement may be a part of it.
    """
    found = _ONLY_IF.search(after)
    if not found or _NEW_CLAUSE_OR_ITEM.search(after[: found.start()]):
        return
    more = (rf"\land {text}" for text in _statements(sentence, after[: found.start()]))
    start, rest = " ".join((*more, arrow_for(found["words"]))), after[found.end() :]
    side = _END_OF_CLAUSE.split(rest)[0]
    yield f"{start} {_in_latex(sentence, side)}"
    known = {*re.findall(MARK, after[: found.end()] + side)}
    with_asides = _ONLY_IF.split(sentence.after, maxsplit=1)[-1]
    for mark in re.findall(STATEMENT, _REASON.split(with_asides)[0]):
        if mark not in known:
            yield f"{start} {_in_latex(sentence, mark)}"


def _first_sides(sentence: Sentence, before: str) -> Iterator[str]:
    """Each statement that may be the first side of an equivalence of which this is the second."""
    for clause, _ in _clauses_before(before):
        typed = (_in_latex(sentence, side) for side in _TYPED_SIDE.findall(clause))
        yield from (rf"\iff {side}" for side in (*_statements(sentence, clause), *typed))
    # An equation that always holds is what such words solve for, as in "the slope is 0 iff".
    if (words := side_in_words(sentence)) and "=" not in sentence.formula.text:
        yield rf"\iff \text{{{words}}}"


def _clauses_before(before: str) -> Iterator[tuple[str, str]]:
    """Each clause that words like "if and only if" link to the statement, with those words."""
    for found in _ONLY_IF.finditer(before):
        way = before[found.end("words") :]
        is_list = re.match(rf"[\s:]*{ITEM}", way)
        parted = (_NEW_CLAUSE if is_list else _NEW_CLAUSE_OR_ITEM).search(way)
        if arrow_for(found["words"]) == r"\iff" and not parted:
            yield _NEW_CLAUSE_OR_ITEM.split(before[: found.start()])[-1], found["words"]


def _equivalents(sentence: Sentence, before: str, after: str) -> Iterator[str]:
    """The other statements of which the sentence says that they "are equivalent"."""
    if _EQUIVALENT.search(before):  # a list follows, which may go on past this sentence
        yield r"\iff \text{the other statements}"
    elif found := _EQUIVALENT.search(_NEW_CLAUSE.split(after)[0]):
        others = _statements(sentence, _NEW_CLAUSE.split(before)[-1] + after[: found.start()])
        yield from (rf"\iff {other}" for other in others or [r"\text{the other statement}"])


def _converses(sentence: Sentence, before: str, after: str) -> Iterator[str]:
    """The statement beside this one, if a word like "only" or "conversely" may make it needed."""
    if is_equivalence(sentence.formula.text):
        return
    opening, closing = _NEW_CLAUSE_OR_ITEM.split(before)[-1], _NEW_CLAUSE_OR_ITEM.split(after)[0]
    converse = _CONVERSE.search(f"{opening} {after}")
    if converse and (has_arrow(text := sentence.formula.text) or _OWN_CONDITION.search(text)):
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
        return _OPENING_ARROW.sub("", sentence.others[mark[0]].text).strip().rstrip(".")

    text = re.sub(r"[^\W\d_]{2,}(?:\s+[^\W\d_]+)*", r"\\text{ \g<0> }", words)
    text = text.strip(" \t\n,").removesuffix(")" * (text.count(")") > text.count("(")))
    return " ".join(re.sub(MARK, formula, text).split())

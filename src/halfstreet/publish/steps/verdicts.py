"""Verdicts: the table, the errata, and each printed formula beside the derived one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, get_args

import sympy
from sympy import Basic
from sympy.logic.boolalg import Boolean

from halfstreet.audit.claims import Claim, Claims
from halfstreet.audit.verdict import Counterexample, Outcome, Verdict
from halfstreet.notation.shapes import length
from halfstreet.publish.document import (
    Block,
    Bullets,
    Formula,
    Heading,
    Link,
    Math,
    Notation,
    Paragraph,
    Span,
    Styled,
    Table,
    Text,
    listing,
    table,
)
from halfstreet.publish.steps.phrases import SHORT, Voice, starred, values_text, with_decimal
from halfstreet.publish.steps.printed import printed

#: The anchor of the heading under which a claim's game is derived, or "".
Anchors = Callable[[Claim], str]

_MEANINGS = {
    "proved": "true on the whole stated domain.",
    "restricted": "true on a part of it only.",
    "refuted": "false at an exact point.",
    "checked": "true at many points, but not proved.",
    "undecided": "not settled within the limits.",
}
_STYLES: dict[str, Any] = {"proved": "good", "refuted": "bad", "undecided": "bad"}


def verdict_steps(verdicts: Sequence[Verdict]) -> list[Block]:
    """Each file's table, then its evidence, and last the totals."""
    blocks: list[Block] = []
    sources = [(name, list(own)) for name, own in groupby(verdicts, lambda v: v.claim.source)]
    for source, own in sources:
        blocks += [
            Heading(source, 1),
            verdict_table(own),
            *_errata("Errata", own, 2),
            *_doubts(own),
        ]
    return blocks + [
        Paragraph(Styled(f"{name}:", "strong"), " ", *totals(own)) for name, own in sources
    ]


def findings(articles: Sequence[Claims], verdicts: Sequence[Verdict]) -> Iterator[Block]:
    """What was checked, and what is wrong."""
    yield Heading("What was checked", 1)
    yield Paragraph(
        "Each game is solved from its rules alone, in exact arithmetic. Each claim is then read as "
        "it is printed, and compared with that solution."
    )
    yield Bullets(tuple(_summary(article, _own(article, verdicts)) for article in articles))
    meanings = (
        f"{kind}: {_MEANINGS[kind]}"
        for kind in _MEANINGS
        if any(v.verdict == kind for v in verdicts)
    )
    yield Paragraph(
        f"The verdicts mean this. {' '.join(meaning.capitalize() for meaning in meanings)}"
    )
    for article in articles:
        title = f"Errata: {_name(article)}" if len(articles) > 1 else "Errata"
        yield from _errata(title, _own(article, verdicts), 1)


def verdict_tables(
    articles: Sequence[Claims], verdicts: Sequence[Verdict], anchors: Anchors
) -> Iterator[Block]:
    for article in articles:
        own = _own(article, verdicts)
        yield Heading(f"Verdicts: {_name(article)}" if len(articles) > 1 else "Verdicts", 1)
        yield from (verdict_table(own, anchors), *_doubts(own))


def _own(article: Claims, verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.claim in article.claims]


def _name(article: Claims) -> str:
    return article.title or article.source


def _summary(article: Claims, verdicts: Sequence[Verdict]) -> Text:
    credit = f" ({article.credit})" if "(" not in article.credit else f", by {article.credit}"
    wrong = [
        label(v.claim) for v in verdicts if v.verdict == "refuted" and label(v.claim) != v.claim.id
    ]
    equations = (" The refuted equations are ", *listing(wrong), ".") if len(wrong) > 1 else ()
    return (
        Styled(_name(article), "emphasis"),
        credit * bool(article.credit),
        ": ",
        *totals(verdicts, quiet=True),
        *equations,
    )


def _errata(title: str, verdicts: Sequence[Verdict], level: int) -> Iterator[Block]:
    """Numbered equations first, and then claims in prose."""
    wrong = [
        v
        for v in verdicts
        if v.verdict == "refuted" or (v.verdict == "restricted" and not v.passed)
    ]
    yield from [Heading(title, level)] * bool(wrong)
    for verdict in sorted(wrong, key=lambda v: label(v.claim) == v.claim.id):
        yield from evidence(verdict)


def _doubts(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    narrow = [
        (label(v.claim), Voice(None).plain(v.holds_where))
        for v in verdicts
        if v.verdict == "restricted" and v.holds_where is not None
    ]
    if narrow:
        yield from (
            Heading("Where the restricted claims hold"),
            table(("Claim", "Holds for"), narrow),
        )
    if rest := [v for v in verdicts if v.verdict in ("checked", "undecided")]:
        yield Heading("Not proved")
        yield Bullets(tuple((f"{label(v.claim)}: {v.reason}",) for v in rest))


def totals(verdicts: Sequence[Verdict], quiet: bool = False) -> Text:
    found = Counter(verdict.verdict for verdict in verdicts)
    parts = listing(f"{found[kind]} {kind}" for kind in get_args(Outcome) if found[kind])
    surprises = [verdict.claim.id for verdict in verdicts if not verdict.passed]
    ending: Text = () if quiet else (" Every verdict is the expected one.",)
    if surprises:
        ending = (" ", Styled("Not as expected (!):", "bad"), " ", *listing(surprises), ".")
    return f"{len(verdicts)} claim{'s' * (len(verdicts) != 1)}, ", *parts, ".", *ending


def verdict_table(verdicts: Sequence[Verdict], anchors: Anchors = lambda claim: "") -> Table:
    rows = ((Link(label(v.claim), anchors(v.claim)), _outcome(v), _statement(v)) for v in verdicts)
    return table(("Claim", "Verdict", "Statement"), rows)


def evidence(verdict: Verdict) -> Iterator[Block]:
    claim, voice = verdict.claim, Voice(verdict.claim.game)
    about = [claim.game.title.rstrip(".") + "." if claim.game else "", claim.note]
    yield Heading(f"{label(claim)} is {verdict.verdict}", 3)
    yield Paragraph(" ".join([*filter(None, about), "Printed"]), *_domain(claim), ":")
    yield _display(printed(claim.says))
    if verdict.correction:
        yield from (Paragraph("The right form, proved:"), _display(printed(verdict.correction)))
    elif verdict.holds_where is not None:
        yield from (Paragraph("It holds only for"), Formula(voice.plain(verdict.holds_where)))
    elif verdict.derived is not None:
        what = "condition" if isinstance(verdict.derived, Boolean) else "left side"
        yield Paragraph(f"From the rules, the {what} is")
        yield Formula(_named(claim, voice.plain(verdict.derived)))
    if verdict.counterexample:
        yield Paragraph(*_counterexample(claim, verdict.counterexample))
    if not verdict.counterexample or verdict.equilibria == "some":
        yield Paragraph(verdict.reason)


def beside(verdicts: Sequence[Verdict]) -> Iterator[Block]:
    """What is printed about one game, over what its rules give."""
    rows: list[tuple[Span | Text, ...]] = []
    for verdict in verdicts:
        claim, voice = verdict.claim, Voice(verdict.claim.game)
        rows.append((label(claim), _outcome(verdict), "printed", printed(claim.says)))
        if verdict.holds_where is not None:
            rows.append(("", "", "holds for", voice.plain(verdict.holds_where)))
        elif verdict.derived is not None and not verdict.derived.has(sympy.Piecewise):
            rows.append(("", "", "derived", _derived(claim, voice(verdict.derived))))
    if rows:
        yield Heading("Printed and derived")
        yield table(("Claim", "Verdict", "", "Formula"), rows)


def label(claim: Claim) -> str:
    return f"({claim.id})" if claim.id.replace(".", "").isdigit() else claim.id


def _outcome(verdict: Verdict) -> Text:
    said = Styled(verdict.verdict, _STYLES.get(verdict.verdict, "doubt"))
    return (said,) if verdict.passed else (said, " ", Styled("(!)", "bad"))


def _statement(verdict: Verdict) -> Text:
    claim = verdict.claim
    some = " (True in some equilibria only.)" * (
        verdict.equilibria == "some" and verdict.verdict != "refuted"
    )
    return (claim.note if claim.note and label(claim) == claim.id else printed(claim.says)), some


def _display(formula: Notation | Styled) -> Block:
    return Formula(formula) if isinstance(formula, Notation) else Paragraph(formula)


def _domain(claim: Claim) -> Text:
    parts = [sympy.Eq(*pair, evaluate=False) for pair in claim.fixed]
    parts += [claim.where] * (claim.where != sympy.true)
    readable = all(length(part) <= 2 * SHORT for part in parts)
    return (", for ", *listing(_named(claim, part) for part in parts)) if parts and readable else ()


def _named(claim: Claim, formula: Basic) -> Math:
    """With the game's quantities under the writer's names, or else as the claims file has them."""
    typeset, typed = {}, {}
    for symbol in formula.free_symbols & claim.quantities.keys():
        quantity, name = claim.quantities[symbol], printed(claim.names.get(symbol, "%"))
        if quantity.kind == "best" and not quantity.at:
            name = starred(quantity.size)
        elif not isinstance(name, Notation):
            name = Notation(
                rf"\text{{{re.sub(r'[^A-Za-z0-9(), =/.+-]', '', symbol.name)}}}", symbol.name
            )
        typeset[symbol], typed[symbol] = name.latex, name.text
    return Math(formula, typeset, typed)


def _derived(claim: Claim, derived: Basic) -> Span:
    left = claim.statement.args[0] if claim.statement.is_Relational else None
    if (isinstance(derived, Boolean) and not derived.is_Symbol) or left not in claim.quantities:
        return _named(claim, derived)
    return _named(claim, sympy.Eq(left, derived, evaluate=False))


def _counterexample(claim: Claim, found: Counterexample) -> Text:
    at: Text = ("At ", *values_text(found.point.items()), ", ") if found.point else ("Here ",)
    if found.printed in (sympy.true, sympy.false):
        holds = ("holds, but the true one fails", "fails, but the true one holds")
        return *at, f"the printed condition {holds[found.printed == sympy.false]}."
    if isinstance(claim.statement, sympy.And):
        at = (*at, "one part fails: ")
    solved = isinstance(claim.statement, sympy.Eq) and claim.statement.lhs in claim.quantities
    right, left = (
        ("it gives", "the true value") if solved else ("the right side is", "the left side")
    )
    true = (" does not exist",) if found.true is sympy.nan else (" is ", *with_decimal(found.true))
    loss = (" Playing it loses at least ", *with_decimal(found.loss), ".") if found.loss else ()
    return *at, f"{right} ", *with_decimal(found.printed), f", but {left}", *true, ".", *loss

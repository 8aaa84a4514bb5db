"""Verdicts: their counts, their table, and the evidence against a claim that is wrong."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, get_args

import sympy

from halfstreet import library
from halfstreet.audit.claims import Claim
from halfstreet.audit.verdict import Counterexample, Outcome, Verdict
from halfstreet.publish.document import (
    Block,
    Break,
    Bullets,
    Formula,
    Heading,
    Link,
    Notation,
    Paragraph,
    Styled,
    Table,
    Text,
    listing,
    table,
)
from halfstreet.publish.steps.claim_words import (
    ORIGINS,
    game_name,
    kind_of,
    label,
    meanings,
    named,
    note,
    numbered,
    stated_domain,
)
from halfstreet.publish.steps.forms import FormulaPrinter
from halfstreet.publish.steps.phrases import of_pot, plural, values_text, with_decimal
from halfstreet.publish.steps.quoting import printed

#: The anchor of the heading under which a claim's game is derived, or "".
Anchors = Callable[[Claim], str]

LONG = 12  # with more claims, the counts come first as well as last
_STYLES: dict[str, Any] = {"proved": "good", "refuted": "bad", "undecided": "bad"}
SENTENCE = "Its sentence, which is not judged:"
ONE_EQUILIBRIUM = "(Proved for one equilibrium; others may differ.)"
_EXPECTED = "A claim is expected to be proved, unless its `expect` names another verdict."


def verdict_steps(verdicts: Sequence[Verdict]) -> list[Block]:
    """Each file's errata and table, and last the totals. The bundled articles get a summary."""
    sources = [(name, list(own)) for name, own in groupby(verdicts, lambda v: v.claim.source)]
    if _are_the_bundled_articles(sources) and all(verdict.passed for verdict in verdicts):
        return list(_summary(sources))
    blocks: list[Block] = []
    for source, own in sources:
        blocks += [Heading(source, 1), *([Paragraph(*totals(own))] if len(own) > LONG else [])]
        if errata := [block for verdict in wrong(own) for block in evidence(verdict)]:
            blocks += [Heading("Errata"), *errata, Heading("Verdicts")]
        for origin, same in by_origin(own).items():
            if len(by_origin(own)) > 1:
                blocks.append(Heading(kind_of(origin, len(same)).capitalize(), 3))
            blocks.append(verdict_table(same))
    if any(not v.passed or v.claim.expect != "proved" for v in verdicts):
        blocks.append(Paragraph(_EXPECTED))
    return blocks + [
        Paragraph(Styled(f"{name}:", "strong"), " ", *totals(own), *surprises(own))
        for name, own in sources
    ]


def _are_the_bundled_articles(sources: Sequence[tuple[str, list[Verdict]]]) -> bool:
    files = [Path(own[0].claim.file) for _, own in sources if len(own) > LONG]
    bundled = [library.claims()[name] for name in library.ARTICLES]
    return files == bundled and len(sources) == len(bundled)


def _summary(sources: Sequence[tuple[str, list[Verdict]]]) -> Iterator[Block]:
    """What fits one screen: the counts, the right forms, and where to look next."""
    rows = (
        (name, f"{len(same)} {kind_of(origin, len(same))}", outcomes(same))
        for name, own in sources
        for origin, same in by_origin(own).items()
    )
    yield table(("Article", "Claims", "Verdicts"), rows)
    yield Paragraph(Styled("Errata.", "strong"), " These printed formulas should read:")
    items: list[Text] = []
    for name, own in sources:
        errata = by_origin(wrong(own))
        items += [
            (f"{name} {label(v.claim)}: ", printed(v.correction or v.reason))
            for v in errata.get("printed", ())
        ]
        if prose := errata.get("prose"):
            items.append((f"{name}, wrong in words: ", *listing(v.claim.id for v in prose)))
    yield Bullets(tuple(items))
    yield Paragraph(
        "A restricted claim is true on a part of its domain only. Every verdict is the expected "
        "one, which is the one on record in the claims file. Next:"
    )
    steps = {
        f"verify {sources[0][0]}": "each verdict, with its evidence",
        "derive akqj-full": "one game, worked out from its rules",
        "report --pdf": "all of this as a paper",
    }
    yield Bullets(tuple((Styled(f"halfstreet {x}", "strong"), f": {y}") for x, y in steps.items()))


def by_origin(verdicts: Sequence[Verdict]) -> dict[str, list[Verdict]]:
    groups = {origin: [v for v in verdicts if v.claim.origin == origin] for origin in ORIGINS}
    return {origin: same for origin, same in groups.items() if same}


def wrong(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Numbered equations first. A claim of ours that is meant to be refuted is nobody's erratum."""
    found = (
        v
        for v in verdicts
        if (v.verdict == "refuted" and v.claim.origin != "ours")
        or (v.verdict in ("refuted", "restricted") and not v.passed)
    )
    return sorted(found, key=lambda v: (list(ORIGINS).index(v.claim.origin), not numbered(v.claim)))


def outcomes(verdicts: Sequence[Verdict]) -> Text:
    found = Counter(verdict.verdict for verdict in verdicts)
    return listing(f"{found[kind]} {kind}" for kind in get_args(Outcome) if found[kind])


def totals(verdicts: Sequence[Verdict]) -> Text:
    """Claims of different origins are never counted together."""
    groups = by_origin(verdicts)
    if list(groups) in ([], ["printed"]):
        return f"{len(verdicts)} {plural('claim', len(verdicts))}, ", *outcomes(verdicts), "."
    parts = (
        (f"{len(same)} {kind_of(origin, len(same))}, ", *outcomes(same))
        for origin, same in groups.items()
    )
    return *[span for part in parts for span in ("; ", *part)][1:], "."


def surprises(verdicts: Sequence[Verdict]) -> Text:
    if names := [verdict.claim.id for verdict in verdicts if not verdict.passed]:
        return " ", Styled("Not as expected (!):", "bad"), " ", *listing(names), "."
    return (" Every verdict is the expected one.",)


def verdict_table(verdicts: Sequence[Verdict], anchors: Anchors = lambda claim: "") -> Table:
    rows = ((Link(label(v.claim), anchors(v.claim)), _outcome(v), _statement(v)) for v in verdicts)
    return table(("Claim", "Verdict", "Statement"), rows)


def evidence(verdict: Verdict, reading: bool = True) -> Iterator[Block]:
    """Without `reading`, the statement as it was read is left to a table of verdicts."""
    claim, printer = verdict.claim, FormulaPrinter(verdict.claim.game)
    name = label(claim) if numbered(claim) else f"Claim “{claim.id}”"
    yield Heading(f"{name} is {verdict.verdict}", 3)
    yield from [Paragraph(*setting)] if (setting := _setting(claim)) else ()
    yield from (Paragraph(ORIGINS[claim.origin][1]), display(claim.says))
    if verdict.correction:
        yield from (Paragraph("The right form, proved:"), display(verdict.correction))
    elif verdict.holds_where not in (None, sympy.true):
        yield Paragraph("It holds only for ", *printer.region(verdict.holds_where, False), ".")
    elif verdict.derived is not None:
        what = "condition" if claim.iff is not None else "left side"
        yield Paragraph(f"From the rules, the {what} is")
        yield Formula(named(claim, printer.plain(verdict.derived)))
    yield from printer.reminder()
    said = _counterexample(claim, verdict.counterexample) if verdict.counterexample else ()
    if not verdict.counterexample or verdict.equilibria == "some":
        said += (" " if said else "", _own_reason(verdict))
    yield Paragraph(*said, *(() if reading else remarks(verdict)))
    yield from [Paragraph(*_scope(verdict))] if reading and verdict.read_as else ()


def _own_reason(verdict: Verdict) -> str:
    return verdict.reason.removesuffix("".join(f" {remark}" for remark in verdict.remarks))


def remarks(verdict: Verdict) -> Text:
    """All that qualifies the verdict, with the edges that were set aside as formulas."""
    said: Text = ()
    for remark in verdict.remarks:
        if edges := [FormulaPrinter(None).plain(edge) for edge in remark.edges]:
            said += (f" On the {plural('edge', len(edges))} ", *listing(edges), f", {remark.text}")
        else:
            said += (f" {remark}",)
    return said


def for_one_equilibrium(verdict: Verdict) -> bool:
    """Whether the claim asked for no more than that, so that the others were not examined."""
    return verdict.verdict == "proved" and verdict.claim.equilibria == "some"


def holds_where(verdict: Verdict) -> Text:
    """For a restricted claim, how a sentence goes on after "it holds"."""
    if verdict.holds_where in (None, sympy.true):
        return ("in some equilibria only",)
    return "only for ", *FormulaPrinter(verdict.claim.game).region(verdict.holds_where, False)


def _outcome(verdict: Verdict) -> Text:
    said = Styled(verdict.verdict, _STYLES.get(verdict.verdict, "doubt"))
    return (said,) if verdict.passed else (said, " ", Styled("(!)", "bad"))


def _statement(verdict: Verdict) -> Text:
    claim = verdict.claim
    said: Text = (*note(claim), Break()) if claim.note else ()
    said += (printed(claim.says), Break())
    if verdict.verdict == "restricted":
        said += ("It holds ", *holds_where(verdict), ".", Break())
    if verdict.verdict in ("checked", "undecided"):
        said += (_own_reason(verdict), Break())
    elif for_one_equilibrium(verdict):
        said += (ONE_EQUILIBRIUM, Break())
    elif (
        verdict.equilibria == "some"
        and verdict.verdict != "refuted"
        and verdict.holds_where != sympy.true
    ):
        said += ("(True in some equilibria only.)", Break())
    return (*said, *_scope(verdict)) if verdict.read_as else said[:-1]


def _scope(verdict: Verdict) -> Text:
    """The statement as it was read, the domain, the remarks, and the rest of its sentence."""
    domain: Text = ()
    if verdict.domain is not None and verdict.domain.free_symbols:
        domain = (", for ", *FormulaPrinter(verdict.claim.game).region(verdict.domain, False))
    said: Text = ("Read as ", Styled(verdict.read_as, "code"), *domain, ".", *remarks(verdict))
    sentence = verdict.claim.sentence
    return (*said, Break(), f"{SENTENCE} {sentence}") if sentence else said


def display(source: str) -> Block:
    formula = printed(source)
    return Formula(formula) if isinstance(formula, Notation) else Paragraph(formula)


def _setting(claim: Claim) -> Text:
    """The game, the stated domain, the claim's note, and what its frequencies are."""
    variant = ", with changed rules" if claim.game_name != game_name(claim) else ""
    said: Text = (claim.game.title.rstrip("."), variant) if claim.game else ()
    if domain := stated_domain(claim):
        said += (", where " if said else "Where ", *domain)
    said += (". ",) if said else ()
    said += (*note(claim), " ") if claim.note else ()
    names = [(name, " is ", *words) for name, x, words in meanings(claim) if x and x.action]
    return (*said, "Here ", *listing(names), ".") if names else said


def _counterexample(claim: Claim, found: Counterexample) -> Text:
    at: Text = ("At ", *values_text(found.point.items()), ", ") if found.point else ("Here ",)
    if found.printed in (sympy.true, sympy.false):
        return *at, f"{failure(claim, found)}."
    if isinstance(claim.statement, sympy.And):
        at = (*at, "one part fails: ")
    solved = isinstance(claim.statement, sympy.Eq) and claim.statement.lhs in claim.quantities
    right, left = (
        (f"the {_form(claim)} form gives", "the true value")
        if solved
        else ("the right side is", "the left side")
    )
    true = (" does not exist",) if found.true is sympy.nan else (" is ", *with_decimal(found.true))
    return (
        *at,
        f"{right} ",
        *with_decimal(found.printed),
        f", but {left}",
        *true,
        ".",
        *_loss(claim, found),
    )


def failure(claim: Claim, found: Counterexample) -> str:
    """What goes wrong at a counterexample that has no two values to compare."""
    if claim.iff is None:
        return "the statement is false"
    if found.printed == sympy.false:
        return f"the {_form(claim)} condition fails, but the true one holds"
    return f"the {_form(claim)} condition holds, but the true one fails"


def _form(claim: Claim) -> str:
    return "printed" if claim.origin == "printed" else "stated"


def _loss(claim: Claim, found: Counterexample) -> Text:
    if not found.loss or claim.game is None:
        return ()
    pot = claim.game.pot.xreplace(dict(claim.fixed)).xreplace(found.point)
    if not (pot.is_number and pot.is_positive):
        return " Playing it loses at least ", *with_decimal(found.loss), " chips."
    return (f" Playing it loses at least {of_pot(found.loss, pot)} of the pot.",)

"""Give a claim its proposition and its other readings, once its formulas have been read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from halfstreet.article.qualifiers import loose_label
from halfstreet.article.sentences import Sentence
from halfstreet.audit.context import Context
from halfstreet.audit.units import other_unit
from halfstreet.errors import InputError
from halfstreet.notation.names import Notation
from halfstreet.notation.remarks import may_restrict
from halfstreet.notation.syntax import And, Statement, Test, conjunction, conjuncts
from halfstreet.propositions.claim import Claim
from halfstreet.propositions.families import Family, families
from halfstreet.propositions.moving import with_arguments_held
from halfstreet.propositions.proposition import Proposition, proposition
from halfstreet.propositions.quantities import Quantity
from halfstreet.propositions.readings import other_readings
from halfstreet.rules.game import Game

_CALL_OR_PRODUCT = (
    "a name in it is declared both with an argument and without, so a sum after it reads in two "
    r"ways: as the argument, which fails, or as a factor. Write \cdot for a product"
)


def with_statement(
    claim: Claim,
    said: Statement,
    conditions: Sequence[Test] | None,
    equivalents: Sequence[Test],
    sentence: Sentence | None,
    notation: Notation,
) -> Claim:
    """The conditions are None if the claim has no `where`. The equivalents are its `iff`."""
    if equivalents and said.iff is not None:
        raise InputError("the formula is an equivalence already. Remove `iff`.")
    game = claim.game
    said = replace(said, iff=conjunction(equivalents)) if equivalents else said
    where = conjuncts(conjunction([*(conditions or ()), said.given]))
    readings = other_readings(said, where, game)
    if conditions is None:
        asides = filter(may_restrict, (*said.remarks, *said.captions))
        readings = replace(readings, aside=next(asides, ""))
    readings = replace(readings, neighbour=loose_label(said, sentence))
    context = Context(sentence, notation, game, conditions) if sentence else None
    if claim.equilibria == "some":
        found = context.families(said) if context else families(said, where, game)
        readings = replace(readings, families=_on_ranges(said, found, game))
    if context:
        readings = context.with_neighbour(context.with_conditions(readings, said))
        readings = readings if equivalents else context.with_sequels(readings)
    return replace(
        claim,
        as_read=replace(said, given=And(where)),
        proposition=proposition(said.said, said.iff, where, game),
        other_readings=replace(readings, unit=other_unit(said, And(where), sentence, game)),
    )


def with_products(claim: Claim, multiplied: Claim) -> Claim:
    """The second claim is the same page, read with each `c(1 + b)` as a product."""
    readings = claim.other_readings
    own = {claim.proposition, *readings.lesser}
    others = (multiplied.proposition, *multiplied.other_readings.lesser)
    weaker = (*readings.weaker, *((_CALL_OR_PRODUCT, x) for x in others if x not in own))
    return replace(claim, other_readings=replace(readings, weaker=weaker))


def _on_ranges(
    said: Statement, found: Iterable[Family], game: Game | None
) -> tuple[tuple[Family, Proposition], ...]:
    return tuple((x, proposition(said.said, said.iff, x.where, game)) for x in found)


def check_correction(corrected: Statement) -> None:
    if corrected.given != And() or corrected.iff is not None:
        raise InputError("a correction is judged under the claim's own `where` and `iff`.")
    if with_arguments_held(corrected.said) != corrected.said:
        raise InputError(
            "its partial derivative may move the best size, or hold it. Write a straight "
            "d, or give the size its value in `where`."
        )


def with_correction(claim: Claim, said: Statement, corrected: Statement) -> Claim:
    """The claim has its statement already, and `said` is that statement as it is printed."""
    iff, where = claim.as_read.iff, conjuncts(claim.as_read.given)
    kept = _uncorrected_side(said, iff, corrected.said) if iff else None
    right = replace(corrected, iff=kept)
    found = [family for family, _ in claim.other_readings.families]
    found += families(right, where, claim.game) if claim.equilibria == "some" else ()
    readings = other_readings(right, where, claim.game)
    return replace(
        claim,
        right_form=proposition(right.said, right.iff, where, claim.game),
        right_readings=replace(readings, families=_on_ranges(right, found, claim.game)),
    )


def _uncorrected_side(said: Statement, iff: Test, right: Test) -> Test:
    """A correction replaces the side that names a quantity if it does, and else the other."""
    named = right.has(Quantity)
    if named and said.iff is None:  # the condition in the `iff` key is the true one, and stays
        return iff
    only_like_iff = iff.has(Quantity) == named and said.said.has(Quantity) != named
    return said.said if only_like_iff else iff

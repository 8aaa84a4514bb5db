"""Withhold the proof of an inference that the equilibrium never puts to the test.

Authors solve an equation or an inequality with "iff", and let a frequency vary while they do.
In equilibrium it has one value, so both sides may be true, or false, whatever slip they have.
"""

from dataclasses import replace

from sympy import Symbol

from halfstreet.audit.truth import Truth
from halfstreet.audit.verdict import Verdict, remarked
from halfstreet.errors import LimitError
from halfstreet.notation import syntax
from halfstreet.notation.conditions import has_names
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import And, Relation, Test, is_equation
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import quantities_in, speaks_of_play
from halfstreet.propositions.suppositions import ONE, ZERO, bounds_on_play, is_frequency
from halfstreet.rules.game import Game

_NEITHER_EQUATION = "it is true only because neither of its two equations ever holds"
_ONLY_ON_AN_EDGE = (
    "neither of its sides ever holds, except perhaps on an edge between regimes. To judge that "
    "edge, put its equation in `where`"
)


def with_linked_equations(verdict: Verdict) -> Verdict:
    """Any two wrong equations are equivalent, and so are any two things that never happen."""
    stated = verdict.claim.proposition
    linked = stated.iff is not None and all(map(_has_equation, stated.said))
    if verdict.verdict != "proved" or stated.iff is None or not (linked or verdict.edges):
        return verdict
    side = Truth(replace(stated, iff=None), verdict.claim.game)
    if not side.space.find(side.true):
        raise LimitError(_NEITHER_EQUATION if linked else _ONLY_ON_AN_EDGE)
    if linked and all(map(has_names, stated.said)) and not side.holds_throughout("sometimes"):
        return remarked(verdict, "Only the equivalence is proved. Its equations can fail.")
    return verdict


def _has_equation(side: Test) -> bool:
    """It may be rounded, or be a part of a chain or a system."""
    return side.has(syntax.RoundingBound) or any(map(is_equation, side.walk()))


def check_linked_inequalities(stated: Proposition, game: Game | None) -> None:
    """Raises LimitError if a proof rests on indifference, and the step is not true as algebra."""
    premises = (stated.iff,) if stated.iff else tuple(filter(bounds_on_play, stated.where))
    bounds = bounds_on_play(And(premises))
    results = [bound for bound in bounds_on_play(stated.statement) if bound not in bounds]
    linked = stated.iff and all(map(speaks_of_play, stated.said)) and (bounds or results)
    if not (linked or (bounds and results)) or _holds_for_any_play(stated, game):
        return
    others = tuple(test for test in stated.where if test not in premises)

    def truth(test: Test) -> Truth:
        return Truth(replace(stated, statement=test, iff=None, where=others), game)

    doubt = (
        "it holds for the equilibrium's play, but not as a step of algebra, and {}. State the "
        "step with a free symbol for each frequency, or claim each side by itself"
    )
    for bound in (*bounds, *results):
        if _is_tight(bound, replace(stated, where=others), game):
            raise LimitError(doubt.format(f"that play makes the sides of {explicit(bound)} equal"))
    if stated.iff or {*quantities_in(*bounds)} == {*quantities_in(*results)}:
        for test, how in ((And(premises), "always"), (syntax.negation(And(premises)), "never")):
            if truth(test).holds_throughout("always"):
                raise LimitError(doubt.format(f"{explicit(And(premises))} {how} holds there"))


def check_cases(stated: Proposition, game: Game | None) -> None:
    """Raises LimitError for a table of best responses, of which only one row is ever played."""
    tables = (node for node in And(stated.said).walk() if isinstance(node, syntax.Cases))
    for bound in bounds_on_play(And(tuple(test for table in tables for _, test in table.rows))):
        if _is_tight(bound, stated, game):
            raise LimitError(
                f"its case {explicit(bound)} speaks of play that is no equilibrium, which "
                "halfstreet does not judge. Claim the case of the equilibrium by itself"
            )


def _is_tight(bound: Relation, stated: Proposition, game: Game | None) -> bool:
    """Whether every equilibrium makes its two sides equal, on more than an edge."""
    equation = replace(bound, sign="=", negated=False)
    equal = Truth(replace(stated, statement=equation, iff=None), game)
    return equal.space.generic(equal.where("always")) is not None


def _holds_for_any_play(stated: Proposition, game: Game | None) -> bool:
    """Whether it is true with a free symbol for each frequency and for each hand's EV."""
    played = (quantity for quantity in quantities_in(stated) if quantity.strategic)
    free = {q: syntax.Variable(Symbol(f"play'{index}")) for index, q in enumerate(played)}
    freed = syntax.rewrite(stated, lambda node: free.get(node, node))
    mixed = (symbol for quantity, symbol in free.items() if is_frequency(quantity))
    within = (Relation(a, "<", b) for x in mixed for a, b in ((ZERO, x), (x, ONE)))
    truth = Truth(replace(freed, where=(*freed.where, *within)), game)
    return bool(truth.parts) and truth.holds_throughout("always")

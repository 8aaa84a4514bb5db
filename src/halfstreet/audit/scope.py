"""What a verdict is about: the domain as it was used, and the edges that are set aside."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

import sympy
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import TRUE, ZERO, Atom, Condition, all_of, alternatives, any_of
from halfstreet.algebra.describe import describe, equation, phrase, spell
from halfstreet.algebra.prover import QUICK_STEPS, impossible
from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import condition
from halfstreet.audit.truth import Truth, in_sympy
from halfstreet.errors import InputError, MethodError
from halfstreet.limits import if_affordable
from halfstreet.notation import syntax
from halfstreet.notation.arithmetic import has_root
from halfstreet.notation.conversion import from_sympy, to_sympy
from halfstreet.notation.syntax import substitute
from halfstreet.propositions.proposition import Proposition
from halfstreet.propositions.quantities import speaks_of_play

STEPS_FOR_AN_EDGE = 300


def stated_domain(stated: Proposition) -> Boolean:
    """The game's conditions and the writer's, as far as they need no game to be solved."""
    return sympy.And(*given_values(stated), *plain_conditions(stated))


def judged_domain(truth: Truth) -> Boolean:
    """The same, with all that the other conditions come to, and without what is redundant."""
    parts, space = plain_conditions(truth.proposition), truth.space
    if space.exception(TRUE, truth.domain):
        found = spell(truth.domain)
        with if_affordable(QUICK_STEPS):
            found = describe(space, truth.domain)
        parts += sympy.And.make_args(found)
    with if_affordable(QUICK_STEPS):
        # The guards of divisions go first, and then the game's conditions before the writer's.
        for part in sorted(parts, key=lambda part: not isinstance(part, sympy.Ne)):
            others = all_of(condition(other) for other in parts if other is not part)
            options = [x for x in sympy.Or.make_args(part) if not impossible(others & condition(x))]
            kept = [] if impossible(others & ~condition(part)) else [sympy.Or(*options)]
            parts = [*(other for other in parts if other is not part), *kept]
    return sympy.And(*given_values(truth.proposition), *parts)


def plain_conditions(stated: Proposition) -> list[Boolean]:
    parts: dict[Boolean, None] = {}
    for test in stated.conditions:
        if not test.has(syntax.Function):
            with suppress(MethodError):
                parts |= dict.fromkeys(sorted(sympy.And.make_args(in_sympy(test)), key=str))
    return [part for part in parts if part.free_symbols]


def given_values(stated: Proposition) -> Iterable[Boolean]:
    for symbol, value in stated.fixed:
        if not value.has(syntax.Function):
            with suppress(InputError):  # it has no value, which leaves the domain empty
                yield sympy.Eq(symbol, to_sympy(value).value, evaluate=False)


def regime_edges(truth: Truth) -> Iterator[Boolean]:
    """The edges in the domain on which it is not proved for every equilibrium."""
    space = truth.space
    met = {
        edge: None
        for part in truth.parts
        for edge in part.case.edges
        if edge.symbols and space.find(part.region & edge)
    }
    failing = [where for _, where in truth.failures("always")]
    disputed = (where for where in failing if space.exception(where, any_of(met)))
    inside = described(space.within(truth.domain), [*met, *disputed])
    for edge in dict.fromkeys([*inside, *edges_beside(truth)]):
        if space.find(condition(edge) & any_of(failing)) or not _is_proved_on(truth, edge):
            yield edge


def edges_beside(truth: Truth) -> Iterator[Boolean]:
    """Where regimes meet outside the domain, a mixture of their equilibria may satisfy `where`."""
    if not speaks_of_play(*truth.proposition.where):
        return
    space = truth.space.within(~truth.domain)
    for one, other in combinations(truth.cases, 2):
        meeting = one.given & other.given
        if space.find(meeting) and not space.generic(meeting):
            yield from (e for e in described(space, [meeting]) if not _is_empty_on(truth, e))


def _on_edge(truth: Truth, edge: Boolean) -> Truth | None:
    """An edge that gives a symbol a rational value is a smaller game, which is solved in turn."""
    solvable = isinstance(edge, sympy.Eq) and edge.lhs.is_Symbol and not edge.rhs.has(edge.lhs)
    if not solvable or has_root(edge.rhs) or edge.has(sympy.CRootOf) or truth.two_sided:
        return None
    return Truth(substitute(truth.proposition, {edge.lhs: from_sympy(edge.rhs)}), truth.game)


def _is_empty_on(truth: Truth, edge: Boolean) -> bool:
    with if_affordable(STEPS_FOR_AN_EDGE):
        there = _on_edge(truth, edge)
        return there is not None and not there.parts and next(edges_beside(there), None) is None
    return False


def _is_proved_on(truth: Truth, edge: Boolean) -> bool:
    with if_affordable(STEPS_FOR_AN_EDGE):
        if (there := _on_edge(truth, edge)) is None or not there.parts:
            return False
        settled = there.is_wide and there.is_exhaustive and there.holds_throughout("always")
        whole = settled and truth.space.implies(truth.domain & condition(edge), there.domain)
        return whole and next(regime_edges(there), None) is None
    return False


def unreached_edges(truth: Truth) -> list[Boolean]:
    return described(truth.space, truth.unreached)


def described(space: Space, edges: Iterable[Condition]) -> list[Boolean]:
    """Each edge by one equation that holds all along it, if there is one."""
    found: list[Boolean] = []
    for edge in (part for whole in edges for part in alternatives(whole) if space.find(part)):
        faces = (poly for poly in sorted(edge.polynomials) if space.implies(edge, Atom(poly, ZERO)))
        if (face := next(faces, None)) is None:
            said = describe(space, edge)
        elif face.symbols[1:]:
            said = equation(space, face)
        else:  # its roots are numbers
            said = phrase(space, Atom(face, ZERO))
        found += (part for part in sympy.Or.make_args(said) if space.find(condition(part) & edge))
    return list(dict.fromkeys(found))

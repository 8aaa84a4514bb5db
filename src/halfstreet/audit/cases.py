"""Split a claim's domain into cases, in each of which every quantity is one formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import TRUE, Condition, any_of
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import condition, with_surds
from halfstreet.audit.calculus import AMBIGUOUS, derivative_cases, limit_cases
from halfstreet.audit.claims import Claim
from halfstreet.audit.equilibria import UNDEFINED, Equilibria
from halfstreet.audit.quantities import Quantity
from halfstreet.audit.solving import best_sizes_of, solved
from halfstreet.errors import MethodError
from halfstreet.limits import check_time
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat

UNUSED = Symbol("unused()")  # the best value of a size that is best left out
_CALCULUS = (sympy.Derivative, sympy.Limit)


@dataclass(frozen=True)
class Case:
    given: Condition = TRUE
    values: Mapping[Expr, Expr] = field(default_factory=dict)
    hints: tuple[Boolean, ...] = ()  # parts of `given` that may narrow a game before it is solved
    free: tuple[Symbol, ...] = ()  # these choose among the equilibria
    limits: Condition = TRUE
    strategic: bool = False  # whether the values depend on the equilibrium at all
    exhaustive: bool = True  # whether the free symbols reach every equilibrium

    def put(self, formula: Any) -> Any:
        """The formula in this case. A relation with an undefined side is false."""
        if isinstance(formula, Relational):
            sides = [self.put(side) for side in formula.args]
            broken = any(side.has(UNDEFINED, sympy.zoo, sympy.I) for side in sides)
            return sympy.false if broken else formula.func(*sides, evaluate=False)
        if isinstance(formula, sympy.logic.boolalg.BooleanFunction):
            return formula.func(*map(self.put, formula.args))
        try:
            return formula.xreplace(self.values).xreplace({UNUSED: UNDEFINED})
        except (TypeError, ValueError):  # SymPy refuses to order undefined values
            return UNDEFINED

    def narrowed(self, where: Condition, values: Mapping[Expr, Expr], **changes: Any) -> Case:
        return replace(self, given=self.given & where, values={**self.values, **values}, **changes)


class Cases:
    """`fixed` gives some symbols a value, which may be a quantity such as a best size."""

    def __init__(self, claim: Claim, fixed: Mapping[Symbol, Expr]) -> None:
        self._claim, self._fixed = claim, dict(fixed)

    def of(self, formulas: Iterable[Any], start: Case) -> list[Case]:
        """Cases that cover the start, with a value for all that these formulas hold."""
        return list(self._expand(self._needs(formulas), start))

    def _needs(self, formulas: Iterable[Any]) -> list[Expr]:
        """Fixed symbols, quantities, derivatives and limits, each after those it rests on."""
        found: dict[Expr, None] = {}

        def visit(node: Any) -> None:
            if node in found:
                return
            for part in self._parts(node):
                visit(part)
            if isinstance(node, _CALCULUS) or node in self._fixed or node in self._claim.quantities:
                found[node] = None

        for formula in formulas:
            visit(formula)
        return list(found)

    def _parts(self, node: Any) -> Sequence[Any]:
        if node in self._fixed:
            return [self._fixed[node]]
        if quantity := self._claim.quantities.get(node):
            return list(self._placing(quantity).values())
        if isinstance(node, _CALCULUS):
            return [symbol for symbol in self._fixed if self._moves(node, symbol)]
        return node.args

    def _placing(self, quantity: Quantity) -> dict[Symbol, Expr]:
        fixed = sorted(quantity.variables & self._fixed.keys(), key=str)
        return {symbol: symbol for symbol in fixed} | dict(quantity.at)

    def _moves(self, node: Any, symbol: Symbol) -> bool:
        """Whether a formula depends on a symbol, perhaps through a quantity."""
        quantities = (q for s, q in self._claim.quantities.items() if node.has(s))
        return node.has(symbol) or any(
            symbol in q.variables or any(self._moves(value, symbol) for _, value in q.at)
            for q in quantities
        )

    def _expand(self, needs: list[Expr], case: Case) -> Iterator[Case]:
        check_time()
        needs = [need for need in needs if need not in case.values]
        if not needs:
            yield case
            return
        options = list(self._options(needs, case))
        # Outside its game's domain a quantity has no value.
        covered = any_of(where for where, _ in options)
        options.append((~covered, case.narrowed(~covered, {needs[0]: UNDEFINED})))
        for where, option in options:
            if where == TRUE or not impossible(option.given):
                yield from self._expand(needs, option)

    def _options(self, needs: list[Expr], case: Case) -> Iterator[tuple[Condition, Case]]:
        need = needs[0]
        if need in self._fixed:
            value = self._fixed[need]
            value = case.values[value] if value in case.values else case.put(value)
            yield TRUE, case.narrowed(TRUE, {need: value})
        elif isinstance(need, _CALCULUS):
            for where, value in self._calculus(need, case):
                yield where, case.narrowed(where, {need: value})
        elif self._claim.quantities[need].kind in ("best", "best_ev", "interior"):
            for where, value in self._optimal(self._claim.quantities[need], case):
                hints = (*case.hints, *sympy.And.make_args(where))
                yield condition(where), case.narrowed(condition(where), {need: value}, hints=hints)
        else:
            yield from self._played(needs, case)

    def _at(self, quantity: Quantity, case: Case) -> dict[Symbol, Expr]:
        placing = self._placing(quantity).items()
        return {name: case.values[x] if x in case.values else case.put(x) for name, x in placing}

    def _optimal(self, quantity: Quantity, case: Case) -> Iterator[tuple[Boolean, Expr]]:
        game, at = quantity.game, self._at(quantity, case)
        if not _usable(at.values()) or UNUSED in at.values():
            return
        # A chosen size that is given a value is no longer chosen.
        held = {size: at.pop(size) for size in game.choose if size in at}
        game, moved = game.substitute(held) if held else game, Case(values=at)
        optima = best_sizes_of(game)
        given = [c for c in sympy.And.make_args(game.domain) if not c.has(*game.choose)]
        if quantity.kind == "interior":
            inner: list[Expr] = [
                o.sizes[quantity.size] for o in optima if o.kinds.get(quantity.size) == "interior"
            ]
            if not inner or any(with_surds(formula - inner[0]) for formula in inner):
                raise MethodError(f"the best {quantity.size} is not one stationary point's formula")
            yield moved.put(sympy.And(*given)), moved.put(inner[0])
            return
        for optimum in optima:
            value = (
                optimum.ev.of(quantity.seat or Seat.OOP)
                if quantity.size is None
                else optimum.sizes.get(quantity.size, UNDEFINED)
            )
            where = moved.put(sympy.And(optimum.where, *given))
            yield where, UNUSED if value is None else moved.put(value)

    def _played(self, needs: list[Expr], case: Case) -> Iterator[tuple[Condition, Case]]:
        """Quantities of one game at the same values are read from the same equilibrium."""
        first = self._claim.quantities[needs[0]]
        together = {
            symbol: quantity
            for symbol in needs
            if (quantity := self._claim.quantities.get(symbol))
            and quantity.kind not in ("best", "best_ev", "interior")
            and (quantity.game, self._placing(quantity)) == (first.game, self._placing(first))
        }
        game = scene(first.game, self._at(first, case), case.hints)
        for where, result in solved(game) if game else ():
            assert game is not None
            equilibria = Equilibria(game, result, tag=needs[0].name)
            values = {symbol: equilibria.value(quantity) for symbol, quantity in together.items()}
            region, limits = condition(game.domain) & condition(where), equilibria.limits()
            yield (
                region,
                case.narrowed(
                    region,
                    values,
                    free=(*case.free, *equilibria.free),
                    limits=case.limits & limits,
                    strategic=case.strategic or equilibria.strategic,
                    exhaustive=case.exhaustive and equilibria.exhaustive,
                ),
            )

    def _calculus(self, node: Any, case: Case) -> Iterator[tuple[Condition, Expr]]:
        """The inner formula is worked out first, with the variable left free."""
        is_limit = isinstance(node, sympy.Limit)
        variables = [node.args[1]] if is_limit else list(node.variables)
        # Other fixed symbols follow the variable, as a best size follows the stack.
        inner = Cases(self._claim, {s: x for s, x in self._fixed.items() if s not in variables})
        pieces = []
        for part in inner.of([node.args[0]], Case()):
            value = part.put(node.args[0])
            if value.has(*part.free, AMBIGUOUS) or not part.exhaustive:
                value = AMBIGUOUS
            if not value.has(UNDEFINED):
                pieces.append((part.given, value))
        at = {symbol: value for symbol, value in case.values.items() if symbol in self._fixed}
        if is_limit:
            return limit_cases(pieces, node.args[1], case.put(node.args[2]), str(node.args[3]), at)
        return derivative_cases(pieces, variables, at)


def scene(game: Game, at: Mapping[Symbol, Expr], hints: Iterable[Boolean] = ()) -> Game | None:
    """The game at these values, or None if there is no such game."""
    if not at:
        return game
    if not _usable(at.values()):
        return None
    for size in (size for size, value in at.items() if value == UNUSED):
        game = game.without(size)
    values = {symbol: value for symbol, value in at.items() if value != UNUSED}
    if impossible(condition(Case(values=values).put(game.domain))):
        return None
    game = game.substitute(values)
    symbols = set(game.symbols.values())
    useful = {hint for hint in hints if hint.free_symbols and hint.free_symbols <= symbols}
    game = game.changed(assume=tuple(sorted({*game.assume, *useful}, key=str)))
    return None if impossible(condition(sympy.And(*game.assume))) else game


def _usable(values: Iterable[Expr]) -> bool:
    return not any(value.has(UNDEFINED, sympy.oo, sympy.zoo, sympy.I) for value in values)

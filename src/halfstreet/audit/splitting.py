"""Split a claim's domain into cases, in each of which every quantity is one formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import and_, or_
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import FALSE, TRUE, Condition, all_of, any_of
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import compare, condition, substitute, with_surds
from halfstreet.audit import calculus
from halfstreet.audit.any_size import ONE_OF_MANY, read
from halfstreet.audit.cases import AMBIGUOUS, UNDEFINED, UNUSED, Case, Caveat, Unused, functions_in
from halfstreet.audit.distinct import distinct
from halfstreet.audit.equilibria import Equilibria
from halfstreet.audit.integrals import integral
from halfstreet.audit.solving import best_sizes_of, edges_of, is_tied, solved
from halfstreet.audit.substitution import game_at, is_finite, respelled
from halfstreet.audit.translation import Piece, Translation
from halfstreet.errors import IndefiniteError
from halfstreet.limits import check_time
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Function, Node, Term
from halfstreet.propositions.quantities import OPTIMISED, Quantity
from halfstreet.results.derivation import APPROACHED
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat

At = Mapping[Symbol, Expr]  # the inputs of a function that do not stand for themselves
Option = tuple[Condition, Case]  # a narrower case, and what makes it narrower

_OWN = Symbol("own'")  # for a quantity's own symbol, until values are put in


@dataclass(frozen=True)
class _Solved:
    """A regime of a game at some values, and the quantities that were read from it."""

    at: At
    game: Game
    regime: Any
    tag: str
    quantities: tuple[Quantity, ...] = ()


@dataclass(frozen=True)
class Splitter:
    """With `reported`, a threshold is that of the reported equilibrium, and not of any."""

    reported: bool = True

    def cases(self, nodes: Iterable[Node], start: Case) -> list[Case]:
        """Cases that cover the start, with a value for every function in these nodes."""
        needs = dict.fromkeys(function for node in nodes for function in functions_in(node))
        return list(self._expand([need for need in needs if need not in start.values], start))

    def _expand(self, needs: list[Function], case: Case) -> Iterator[Case]:
        check_time()
        if not needs:
            yield case
            return
        options = [
            (there & where, option)
            for there, at in _placings(needs[0], case)
            for where, option in self._options(
                needs[0], at, replace(case, given=case.given & there)
            )
        ]
        # Outside its game's domain a quantity has no value.
        covered = any_of(where for where, _ in options)
        options.append((~covered, case.narrowed(~covered, needs[0], UNDEFINED)))
        for where, option in options:
            if where == TRUE or not impossible(option.given):
                yield from self._expand(needs[1:], option)

    def _options(self, need: Function, at: At, case: Case) -> Iterable[Option]:
        if isinstance(need, syntax.Calculus):
            return self._calculus(need, at, case) if all(map(is_finite, at.values())) else ()
        if isinstance(need, Unused):
            return [(TRUE, case.narrowed(TRUE, need, UNUSED))]
        assert isinstance(need, Quantity)
        if need.game.any_size and need.kind not in OPTIMISED:
            return _with_any_size(need, at, case)
        return (_optimal if need.kind in OPTIMISED else self._played)(need, at, case)

    def _played(self, quantity: Quantity, at: At, case: Case) -> Iterator[Option]:
        """Quantities of one game at the same values are read from the same equilibrium."""
        elsewhere: Condition = TRUE
        for earlier in case.solved:
            same = _coincide(quantity, at, earlier)
            if same != FALSE:
                yield elsewhere & same, self._read(quantity, earlier, elsewhere & same, case)
                elsewhere &= ~same
        game = None if elsewhere == FALSE else game_at(quantity.game, at, case.hints)
        for where, regime in solved(game) if game else ():
            assert game is not None
            region = elsewhere & condition(game.domain) & condition(where)
            fresh = _Solved(at, game, regime, tag=str(len(case.solved)))
            yield region, self._read(quantity, fresh, region, case)

    def _read(self, quantity: Quantity, source: _Solved, where: Condition, case: Case) -> Case:
        played = source.regime.game  # where a size is all in, its tree is not the whole game's
        together = replace(source, quantities=(*source.quantities, quantity))
        spelled = respelled(together.quantities, played)[-1]
        equilibria = Equilibria(played, source.regime, source.tag, self.reported)
        value, reached = equilibria.value(spelled)
        lost = source.game.tree.decisions.keys() - played.tree.decisions.keys()
        if spelled.line in lost and getattr(source.regime, "on_edge", False):
            reached = FALSE  # an all-in has ended the betting
        inside = case.given & where
        reached &= all_of(
            x for x in distinct(played, source.regime, spelled) if not impossible(inside & ~x)
        )
        caveats = equilibria.caveats
        edges = edges_of(source.regime) if Caveat.STRATEGIC in caveats else ()
        return case.narrowed(
            where,
            quantity,
            value,
            limits=case.limits & equilibria.limits(),
            free=tuple(dict.fromkeys((*case.free, *equilibria.free))),
            reached={**case.reached, **({} if reached == TRUE else {quantity: reached})},
            edges=tuple(dict.fromkeys((*case.edges, *edges))),
            caveats=case.caveats | caveats,
            solved=(together, *(other for other in case.solved if other is not source)),
        )

    def _calculus(self, node: syntax.Calculus, at: At, case: Case) -> Iterator[Option]:
        """The formula is worked out with its own inputs free, and then the values are put in."""
        inner = self.cases([node.formula], Case())
        pieces = [piece for part in inner for piece in _unambiguous(node.formula, part)]
        ends = self.cases(node.ends, Case())
        found = reduce(or_, (part.caveats for part in (*inner, *ends)), Caveat.NONE)
        caveats = case.caveats | (found & (Caveat.STRATEGIC | Caveat.REPORTED))
        inside = (e for part in (*inner, *ends) for e in part.edges if e.symbols <= node.inputs)
        edges = tuple(dict.fromkeys((*case.edges, *(substitute(edge, at) for edge in inside))))
        tied = _meets(node, [part for part in inner if part.tied], ends)
        tied |= any_of(part.given for part in ends if part.tied)
        results = _operate(node, pieces, ends)
        valued = substitute(any_of(where for where, _ in results), at)
        absent = substitute(_unreached(node, inner, ends), at)
        absent &= TRUE if isinstance(node, syntax.Derivative) else ~valued
        reached = case.reached if absent == FALSE else {**case.reached, node: ~absent}
        if (lacking := absent & ~valued) != FALSE:
            yield lacking, case.narrowed(lacking, node, UNDEFINED, reached=reached)
        for where, value in results:
            alike, own = _from_one_side(node, at, where, results, case)
            for part, caveat in ((~tied, Caveat.NONE), (tied, Caveat.TIED_INSIDE)):
                if (region := substitute(where & part, at) & alike) != FALSE:
                    changes = {"caveats": caveats | caveat, "edges": edges, "reached": reached}
                    yield region, own.narrowed(region, node, value.xreplace(at), **changes)


def _operate(node: syntax.Calculus, pieces: list[Piece], ends: list[Case]) -> list[Piece]:
    """`ends` has the cases of a limit's point, or of an integral's ends."""
    if isinstance(node, syntax.Derivative):
        for _ in range(node.order):
            pieces = _keeping_ambiguous(pieces, node.variable)
        return pieces
    if isinstance(node, syntax.Integral):
        return list(_integral(node, pieces, ends))
    assert isinstance(node, syntax.Limit)
    return [
        (where & near, value)
        for part in ends
        for where, point in _unambiguous(node.point, part)
        for near, value in calculus.limit(pieces, node.variable, point, node.side)
    ]


def _unreached(node: syntax.Calculus, inner: list[Case], ends: list[Case]) -> Condition:
    """Where it rests on a decision that play never comes to, or on two actions that are one.

    A frequency may jump at such a place, and so has no derivative there.
    """
    needs = ((part, need) for part in inner for need in part.reached.values())
    found = (p.given & ~need for p, need in needs if need.symbols <= node.formula.variables)
    absent = any_of(where for where in found if not impossible(where))
    if absent == FALSE or isinstance(node, syntax.Derivative):
        return absent
    return any_of(where for where, _ in _operate(node, [(absent, sympy.S.Zero)], ends))


def _meets(node: syntax.Calculus, cases: list[Case], ends: list[Case]) -> Condition:
    """Where the derivative, limit or integral may pass through these cases of its formula."""
    if not cases or isinstance(node, syntax.Integral):
        return TRUE if cases else FALSE
    marks = [(case.given, sympy.S.Zero) for case in cases]
    return any_of(where for where, _ in _operate(node, marks, ends))


def _integral(node: syntax.Integral, pieces: list[Piece], ends: list[Case]) -> Iterator[Piece]:
    for part in ends:
        pairs = product(_unambiguous(node.low, part), _unambiguous(node.high, part))
        for (first, low), (second, high) in pairs:
            if AMBIGUOUS in (low, high, *(value for _, value in pieces)):
                raise IndefiniteError("a part of an integral differs between equilibria")
            for where, value in integral(pieces, node.variable, low, high):
                yield first & second & where, value


def _placings(need: Function, case: Case) -> Iterator[tuple[Condition, At]]:
    """The values for a function's inputs, of which there may be several if they hold cases."""

    def pieces(term: Term) -> list[Piece]:
        meaning = syntax.unnamed(term)
        if isinstance(meaning, Function) and case.values[meaning] == UNUSED:
            return [(TRUE, UNUSED)]
        found = Translation(case, approaching=True).pieces(term)
        if any(not {*case.free}.isdisjoint(where.symbols | x.free_symbols) for where, x in found):
            raise IndefiniteError("a symbol is given a value that differs between equilibria")
        return found

    for chosen in product(*(pieces(term) for _, term in need.at)):
        at = {symbol: value for (symbol, _), (_, value) in zip(need.at, chosen, strict=True)}
        yield all_of(where for where, _ in chosen), at


def _coincide(quantity: Quantity, at: At, earlier: _Solved) -> Condition:
    """Where a quantity is about the very game that was read earlier."""
    game, other = quantity.game, earlier.quantities[0].game
    if game.changed(title="") != other.changed(title=""):
        return FALSE
    pairs = [(at.get(s, s), earlier.at.get(s, s)) for s in game.symbols.values()]
    pairs = [(one, two) for one, two in pairs if one != two]
    strategic = quantity.strategic and any(q.strategic for q in earlier.quantities)
    if pairs and not (strategic and all(is_finite(x) for pair in pairs for x in pair)):
        return FALSE
    return all_of(compare(one, "==", two) for one, two in pairs)


def _with_any_size(quantity: Quantity, at: At, case: Case) -> Iterator[Option]:
    size = quantity.size and at.get(quantity.size, quantity.size)
    given = {symbol: x for symbol, x in at.items() if symbol in quantity.game.parameters}
    # Numbers make the game easier to solve. Formulas are put into its regimes afterwards.
    game = game_at(quantity.game, {symbol: x for symbol, x in given.items() if x.is_Rational})
    if game and all(map(is_finite, at.values())):
        # Two regimes overlap on their edge, where all quantities must come from the same one.
        earlier = [x.regime for x in case.solved if (x.game, x.at) == (game, given)]
        for where, regime in [(x.where, x) for x in earlier[:1]] or solved(game):
            region = substitute(condition(game.domain & where), given)
            if impossible(case.given & region):
                continue
            found = read(regime, quantity, None if size is None else _OWN)
            edges = [substitute(edge, given) for edge in found.edges]
            # On an edge, another equilibrium may play otherwise.
            wide = [edge for edge in edges if not impossible(edge.interior() & region)]
            caveats = ONE_OF_MANY if wide else found.caveats
            narrow = (edge for edge in edges if edge.symbols and edge not in wide)
            reached = substitute(found.reached, given)
            yield (
                region,
                case.narrowed(
                    region,
                    quantity,
                    found.value.xreplace({**given, _OWN: _OWN if size is None else size}),
                    reached={**case.reached, **({} if reached == TRUE else {quantity: reached})},
                    edges=tuple(dict.fromkeys((*case.edges, *narrow))),
                    caveats=case.caveats | caveats,
                    solved=(*case.solved, _Solved(given, game, regime, "", (quantity,))),
                ),
            )


def _optimal(quantity: Quantity, at: At, case: Case) -> Iterator[Option]:
    game: Game | None = quantity.game
    if any(size in at for size in quantity.game.choose):  # such a size is no longer chosen
        # In best_ev(ip, r=3b), b is the claim's symbol, and not the size that is still chosen.
        outer = {size: Symbol(f"{size}'") for size in quantity.game.choose if size not in at}
        game = game_at(quantity.game, {symbol: x.xreplace(outer) for symbol, x in at.items()})
        at = {new: old for old, new in outer.items() if game and new in game.parameters}
    if game is None or not all(map(is_finite, at.values())):
        return
    given = [c for c in sympy.And.make_args(game.domain) if not c.has(*game.choose)]
    for where, value, tied, approached in _optima(quantity, game):
        parts = [*sympy.And.make_args(where), *given]
        region = substitute(all_of(map(condition, parts)), at)
        if not impossible(region):
            yield (
                region,
                case.narrowed(
                    region,
                    quantity,
                    value.xreplace(at),
                    hints=(*case.hints, *(part.xreplace(at) for part in parts if _plain(part, at))),
                    approached=case.approached | ({quantity} if approached else set()),
                    caveats=case.caveats | (Caveat.TIED if tied else Caveat.NONE),
                ),
            )


def _plain(part: Boolean, at: At) -> bool:
    """Whether SymPy can put these values in without meeting a number that is not real."""
    return not at or (part.is_Relational and all(is_finite(x.xreplace(at)) for x in part.args))


def _optima(quantity: Quantity, game: Game) -> Iterator[tuple[Boolean, Expr, bool, bool]]:
    """Each region and the value there, with whether it is tied and whether it is only neared."""
    optima, size = best_sizes_of(game), quantity.size
    if quantity.kind == "interior":
        inner: list[Expr] = [o.sizes[size] for o in optima if o.kinds.get(size) == "interior"]
        if not inner or any(with_surds(formula - inner[0]) for formula in inner):
            raise IndefiniteError(f"the best {size} is not one stationary point's formula")
        yield sympy.true, inner[0], False, False
        return
    for optimum in optima:
        if size is None:
            yield optimum.where, optimum.ev.of(quantity.seat or Seat.OOP), False, False
        elif (value := optimum.sizes.get(size, UNDEFINED)) is None:
            yield optimum.where, UNUSED, False, False
        else:
            approached = optimum.kinds.get(size) in APPROACHED
            yield optimum.where, value, is_tied(game, optimum, size), approached


def _unambiguous(term: Term, case: Case) -> Iterator[Piece]:
    """The term's pieces, with a marker in place of any that differs between equilibria."""
    for where, value in Translation(case).pieces(term):
        free = not {*case.free}.isdisjoint(where.symbols | value.free_symbols)
        if free or Caveat.INCOMPLETE in case.caveats:
            yield case.given, AMBIGUOUS
        else:
            yield case.given & where, value


def _from_one_side(
    node: syntax.Calculus, at: At, where: Condition, slopes: list[Piece], case: Case
) -> Option:
    """At a kink, a slope from above is never set against another slope from below."""
    if not (isinstance(node, syntax.Derivative) and slopes[1:]):
        return TRUE, case
    sides = tuple(substitute(side, at) for side in calculus.sides(where, slopes, node.variable))
    if not case.sides:
        return TRUE, replace(case, sides=sides)
    sides = tuple(map(and_, sides, case.sides))
    return any_of(sides), replace(case, sides=sides)


def _keeping_ambiguous(pieces: list[Piece], variable: Symbol) -> list[Piece]:
    """The derivative, which is ambiguous inside a piece that is."""
    known = [piece for piece in pieces if piece[1] != AMBIGUOUS]
    covered = any_of(where for where, _ in known)
    unknown = [(where & ~covered, value) for where, value in pieces if value == AMBIGUOUS]
    return calculus.derivative(known, variable) + unknown

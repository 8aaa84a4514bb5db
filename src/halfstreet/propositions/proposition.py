"""A statement with its domain: all that is to be proved, in terms of free variables alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import product

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.prover import may_hold
from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import check_length, from_sympy, to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import (
    AnyNode,
    Node,
    Term,
    Test,
    Values,
    Variable,
    substitute,
    unnamed,
)
from halfstreet.propositions.moving import (
    check_limits,
    check_ties,
    doubt_if_thin,
    followed,
    reached,
)
from halfstreet.propositions.quantities import (
    OPTIMISED,
    Quantity,
    best_of,
    quantities_in,
    speaks_of_play,
)
from halfstreet.rules.game import Game


@dataclass(frozen=True, eq=False)
class Proposition(Node):
    """The statement holds, or is equivalent to `iff`, wherever `legal` and `where` hold.

    A symbol that the claim gives a value, as in "b = best(b)", has been replaced by that value.
    """

    statement: Test
    iff: Test | None
    where: tuple[Test, ...]  # the writer's conditions
    legal: tuple[Test, ...]  # the game's. One that speaks of a size which is not played is void.
    fixed: Values = ()  # what was replaced, to be shown
    if_thin: str = ""  # why it reads in two ways if its domain has no interior

    @property
    def conditions(self) -> tuple[Test, ...]:
        return *self.legal, *self.where

    @property
    def said(self) -> tuple[Test, ...]:
        return (self.statement,) if self.iff is None else (self.statement, self.iff)

    @property
    def equated_size(self) -> tuple[Quantity, Term] | None:
        """A best size and a formula without quantities, if it just says that they are equal."""
        said = self.statement
        if self.iff is None and syntax.is_equation(said):
            for size, formula in ((said.left, said.right), (said.right, said.left)):
                best = unnamed(size)
                if (
                    isinstance(best, Quantity)
                    and best.kind == "best"
                    and not formula.has(syntax.Function)
                ):
                    return best, formula
        return None

    def at(self, point: Mapping[Symbol, Expr]) -> Proposition:
        return substitute(self, {symbol: syntax.Number(value) for symbol, value in point.items()})


def proposition(
    statement: Test, iff: Test | None, where: Sequence[Test], game: Game | None
) -> Proposition:
    """Raises InputError if `where` makes a derivative or limit read in two ways."""
    fixed, rest = split_values(where, game)
    _refuse_empty_cases(statement)
    stated = Proposition(statement, iff, tuple(rest), (), tuple(fixed.items()))
    if game and stated.has(syntax.Limit):
        stated = with_sides(stated, from_sympy(game.domain))
    stated = _with_held_sizes(stated)
    _refuse_tied_sizes(stated, where)
    _refuse_bounded_sizes(stated)
    _refuse_zero_sizes(statement)
    check_limits(statement, fixed)
    # A formula that gives a symbol its value must itself have one. A best size need not.
    valued = (syntax.Relation(x, "=", x) for x in fixed.values() if _may_lack_value(x))
    legal = _legal(game, stated.variables | fixed.keys())
    whole = replace(stated, where=(*stated.where, *valued), legal=legal)
    check_ties(whole, dict(whole.fixed), rest, game)
    whole = replace(whole, if_thin=doubt_if_thin(whole, dict(whole.fixed), rest, game))
    for symbol in _outermost_first(dict(whole.fixed)):
        values = dict(whole.fixed)
        whole = substitute(followed(whole, symbol, values, game), {symbol: values[symbol]})
        check_length(whole)
    return whole


def _refuse_empty_cases(statement: Test) -> None:
    """The comma in `b < 1, b > 2` is read as "and", although a reader would take it for "or"."""
    tables = (node for node in statement.walk() if isinstance(node, syntax.Cases))
    for test in (test for table in tables for _, test in table.rows):
        plain = isinstance(test, syntax.And) and test.variables and not test.has(syntax.Function)
        if plain and not may_hold(to_sympy(test).value):
            raise InputError(
                f"the case {explicit(test)} never applies. If either condition is enough, join "
                r"them with \text{or}."
            )


def _refuse_zero_sizes(statement: Test) -> None:
    """Authors write V(0) and V'(0) for limits, but a game has no bet of 0."""
    slopes = (node for node in statement.walk() if isinstance(node, syntax.Derivative))
    for quantity in quantities_in(statement, *(substitute(s.formula, dict(s.at)) for s in slopes)):
        game = quantity.game
        for size, value in quantity.at:
            zero = (
                value == syntax.Number(sympy.S.Zero) and size in game.oop.symbols | game.ip.symbols
            )
            if zero and game.domain.subs(size, 0) == sympy.false:
                raise InputError(
                    f"the game has no bet at {size} = 0. State a limit as {size} tends to 0."
                )


def split_values(where: Sequence[Test], game: Game | None) -> tuple[dict[Symbol, Term], list[Test]]:
    """The equations that give a symbol its value, and the other conditions."""
    fixed: dict[Symbol, Term] = {}
    rest = []
    for test in where:
        for symbol, value in _definitions(test, game.choose if game else ()):
            if symbol not in fixed and symbol not in reached(value, fixed):
                fixed[symbol] = value
                break
        else:
            rest.append(test)
    return fixed, rest


def _definitions(test: Test, sizes: Sequence[Symbol]) -> list[tuple[Symbol, Term]]:
    """The ways to read an equation as a symbol's value. A chosen size takes one soonest."""
    if not syntax.is_equation(test):
        return []
    if speaks_of_play(test):
        return []
    sides = ((unnamed(test.left), test.right), (unnamed(test.right), test.left))
    found = [(side.symbol, value) for side, value in sides if isinstance(side, Variable)]
    return sorted(found, key=lambda pair: pair[0] not in sizes)


def _outermost_first(fixed: Mapping[Symbol, Term]) -> list[Symbol]:
    needs = {symbol: sorted(x.variables & fixed.keys(), key=str) for symbol, x in fixed.items()}
    try:
        return list(TopologicalSorter(needs).static_order())[::-1]
    except CycleError:
        raise InputError("in `where`, each size's value rests on another's. Free one.") from None


def _may_lack_value(term: Term) -> bool:
    plain = isinstance(unnamed(term), syntax.Number | Variable)
    return not plain and best_of(term) is None


def _legal(game: Game | None, mentioned: frozenset[Symbol]) -> tuple[Test, ...]:
    """The game's conditions, leaving out those on chosen sizes that the claim never speaks of."""
    if game is None:
        return ()
    conditions = sorted(sympy.And.make_args(game.domain), key=str)
    symbols = {*mentioned, *game.parameters}
    # Sizes that share a condition, such as a stack, are only legal together.
    for _ in game.choose:
        shared = (c.free_symbols for c in conditions if c.free_symbols & symbols & {*game.choose})
        symbols = symbols.union(*shared)
    return tuple(from_sympy(c) for c in conditions if c.free_symbols <= symbols and c != sympy.true)


def _refuse_tied_sizes(stated: Proposition, where: Sequence[Test]) -> None:
    """A best size is found beside another size only if `where` plainly gives that one a value."""
    equations = [
        test
        for test in syntax.And(tuple(where)).walk()
        if syntax.is_equation(test) and not test.has(syntax.Answer)
    ]
    for node in stated.walk():
        if isinstance(node, Quantity) and node.varied:
            for tie in _ties(node.varied, equations, {*node.game.symbols.values()}):
                _refuse_tied_maximum(node, tie, node.varied in dict(stated.fixed))
    for best, test in product(quantities_in(stated), equations):
        sizes = test.variables.intersection(best.game.choose)
        for other in sorted(sizes - {best.size}, key=str) if best.size else ():
            if best.size in sizes or other not in best.inputs:
                raise InputError(
                    f"{explicit(best)} reads in two ways, since `where` has {explicit(test)}: "
                    f"{other} may be held, or be chosen too. To hold it, write {other} = ... "
                    f"without {best.size}."
                )


def _ties(size: Symbol, equations: Sequence[Test], own: set[Symbol]) -> list[Test]:
    """The equations on a size, and those that a symbol outside the game links to them."""
    linked = {size}
    for test in [*equations] * len(equations):
        linked |= test.variables - own if linked & test.variables else set()
    return [test for test in equations if linked & test.variables]


def _refuse_tied_maximum(best: Quantity, tie: Test, gives_size: bool) -> None:
    """A maximum over b may be meant along `c = 3b`. But `b = S` only gives b a value."""
    for other in sorted((tie.variables & best.variables) - {best.varied}, key=str):
        if not gives_size or best.game.is_only_a_size(other):
            raise InputError(
                f"the maximum over {best.varied} reads in two ways, since `where` has "
                f"{explicit(tie)}: {other} may be held, or move too. For the second, write that "
                "size as a formula in the game, using `with`."
            )


def _refuse_bounded_sizes(stated: Proposition) -> None:
    """In "best(b) = 1 where b <= 1", the bound would be on a b that the statement never uses."""
    fixed = dict(stated.fixed)
    used = fixed.keys() | reached(syntax.And(stated.said), fixed)
    optima = (q for q in quantities_in(*stated.said) if q.kind in OPTIMISED)
    for best, test in product(optima, stated.where):
        others = used - ({best.varied} - fixed.keys())  # a max over b does not use that b
        for size in sorted(test.variables.intersection(best.game.choose) - others, key=str):
            if test.has(syntax.Function) or may_hold(best.game.domain & ~to_sympy(test).guarded):
                raise InputError(
                    f"{explicit(test)} reads in two ways beside {explicit(best)}: it may limit the "
                    f"choice of {size}, or speak of its best value. For the first, put it in the "
                    f"game's `assume`, using `with`. For the second, write best({size})."
                )


def with_sides(stated: AnyNode, allowed: Test) -> AnyNode:
    """A limit at the end of what is allowed, such as p = 0, is taken from within."""

    def is_open(node: syntax.Limit, sign: str) -> bool:
        beyond = syntax.Relation(Variable(node.variable), sign, node.point)
        return may_hold(to_sympy(syntax.And((allowed, beyond))).value)

    def one_sided(node: Node) -> Node:
        if not isinstance(node, syntax.Limit) or node.side != "+-":
            return node
        if node.point.has(syntax.Infinity, syntax.Function):
            return node
        sides = [side for side, sign in (("+", ">"), ("-", "<")) if is_open(node, sign)]
        return replace(node, side=sides[0]) if len(sides) == 1 else node

    return syntax.rewrite(stated, one_sided)


def _with_held_sizes(stated: Proposition) -> Proposition:
    """Where one chosen size is given a value, the best value of another is the best beside it."""
    fixed = dict(stated.fixed)

    def is_held(other: Symbol, quantity: Quantity) -> bool:
        if other not in fixed or other in quantity.inputs or other == quantity.size:
            return False
        symbols = reached(fixed[other], fixed)
        within = quantities_in(fixed[other], *(fixed[s] for s in symbols & fixed.keys()))
        sizes = symbols | {q.size for q in within}
        jointly = best_of(fixed[other]) == other and all(q.game == quantity.game for q in within)
        return not (jointly and not any(q.at for q in within)) and quantity.size not in sizes

    def held(node: Node) -> Node:
        if not isinstance(node, Quantity) or node.size is None:
            return node
        return node.placed({s: Variable(s) for s in node.game.choose if is_held(s, node)})

    return syntax.rewrite(stated, held)

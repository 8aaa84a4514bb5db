"""Readings of a derivative or limit that must all get the same verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from sympy import S

from halfstreet.notation import syntax
from halfstreet.notation.syntax import (
    AnyNode,
    Node,
    Statement,
    Term,
    Test,
    conjuncts,
)
from halfstreet.propositions.moving import (
    with_arguments_held,
    with_symbols_held,
    with_symbols_moving,
)
from halfstreet.propositions.proposition import Proposition, proposition, split_values
from halfstreet.propositions.quantities import as_function_of
from halfstreet.rules.game import Game


def rival_readings(
    said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    valued, _ = split_values(conjuncts(said.given), game)
    following = [symbol for symbol, value in valued.items() if value.variables]
    changes: dict[str, Callable[[Test], Test]] = {
        "its condition reads in two ways: as put in before differentiating, and then it is {own}, "
        "or afterwards, and then it is {other}. Give the statement in `says`, with the condition "
        "in `where` for the first, or with \\partial for the second": partial(
            with_symbols_held, symbols=following
        ),
        "its partial derivative reads in two ways: with a name or an argument moving, and "
        "then it is {own}, or with that held, and then it is {other}. Write a straight d for the "
        "first. For the second, give it its value in `where`": with_arguments_held,
        "its ~ reads in two ways: as a ratio that tends to 1, and then it is {own}, or as an "
        "expansion in which every term counts, and then it is {other}. State the limit that you "
        "mean": _as_expansions,
        "a best size or EV in it reads in two ways: chosen together with the size that moves, and "
        "then it is {own}, or beside that size, and then it is {other}. For the second, hold the "
        "size as in best(c, b=b)": _beside_moving_sizes,
    }
    yield from _changed(changes, said, where, game)
    yield from definitions_put_in(conjuncts(said.given), said, where, game)


def definitions_put_in(
    printed: Sequence[Test], said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    """A symbol that the page defines may be short for its value, even after a ∂."""
    inputs = {*game.symbols.values()} if game else set()
    defined = {s: x for s, x in split_values(printed, game)[0].items() if s not in inputs}
    valued, _ = split_values(where, game)
    added = (
        syntax.Relation(syntax.Variable(s), "=", x) for s, x in defined.items() if s not in valued
    )
    doubt = (
        "its partial derivative reads in two ways: with a symbol that the page defines held, and "
        "then it is {own}, or with its value put in first, and then it is {other}. Give the "
        "statement in `says`, with the definition in `where`, and a straight d for the second"
    )
    return _changed(
        {doubt: partial(with_symbols_moving, fixed=defined)}, said, (*where, *added), game
    )


def _changed(
    changes: Mapping[str, Callable[[Test], Test]],
    said: Statement,
    where: Sequence[Test],
    game: Game | None,
) -> Iterator[tuple[str, Proposition]]:
    parts = (said.said, said.iff or syntax.And(), syntax.And(tuple(where)))
    for doubt, change in changes.items():
        one, other, given = new = tuple(map(change, parts))
        if new != parts:
            yield doubt, proposition(one, said.iff and other, conjuncts(given), game)


def rivals_under(
    condition: Test, said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[Proposition]:
    """The rival readings that the statement has if this is one more printed condition."""
    given = replace(said, given=syntax.conjunction([said.given, condition]))
    return (rival for _, rival in rival_readings(given, (*where, *conjuncts(condition)), game))


def _beside_moving_sizes(tree: AnyNode) -> AnyNode:
    """Take best(c), within a derivative or limit in b, to be the best c for that b."""

    def held(node: Node) -> Node:
        if not isinstance(node, syntax.Calculus):
            return node
        return replace(node, formula=as_function_of(node.formula, [node.variable], names=True))

    return syntax.rewrite(tree, held)


def _as_expansions(tree: AnyNode) -> AnyNode:
    """Take each `c ~ 1 - b` to say that the error is small beside every term, even the last."""

    def expanded(node: Node) -> Node:
        match node:
            case syntax.Relation(syntax.Limit(syntax.Quotient(x, y), asymptotic=True) as limit):
                x, y = (y, x) if y.has(syntax.Named) and not x.has(syntax.Named) else (x, y)
                error, zero = syntax.Sum((x, syntax.Negative(y))), syntax.Number(S.Zero)
                ratios = [syntax.Quotient(error, term) for term in _terms(y) if term != zero]
                ends = (replace(limit, formula=ratio, asymptotic=False) for ratio in ratios)
                small = syntax.And(tuple(syntax.Relation(end, "=", zero) for end in ends))
                return small if ratios[1:] else node
        return node

    return syntax.rewrite(tree, expanded)


def _terms(formula: Term) -> list[Term]:
    """The terms of a sum, which may stand in a product, as in `(1 - 1/b) / b`."""
    match formula:
        case syntax.Sum(parts):
            return [term for part in parts for term in _terms(part)]
        case syntax.Negative(part):
            return _terms(part)
        case syntax.Product(factors):
            return [syntax.Product(each) for each in product(*map(_terms, factors))]
        case syntax.Quotient(top, bottom) if not _terms(bottom)[1:]:
            return [syntax.Quotient(term, bottom) for term in _terms(top)]
    return [formula]

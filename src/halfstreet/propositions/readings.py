"""What else a fair reader may take a statement to say, whether that is more or less."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import cast

from sympy import S

from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import condition
from halfstreet.errors import InputError, MethodError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.operators import bars_in
from halfstreet.notation.ranges import as_range
from halfstreet.notation.syntax import (
    AnyNode,
    Node,
    Relation,
    RoundingBound,
    Statement,
    Term,
    Test,
    conjuncts,
    is_equation,
    is_symbol,
)
from halfstreet.propositions.moving import with_arguments_held
from halfstreet.propositions.proposition import Proposition, proposition, split_values, with_sides
from halfstreet.propositions.quantities import as_function_of, holding
from halfstreet.rules.game import Game


@dataclass(frozen=True)
class Readings:
    #: What it says if its `premise` is taken as a condition, and not as a claim.
    conditional: Proposition | None = None
    #: The equations in it that may be claims in their own right, each as such a claim.
    asserted: tuple[Proposition, ...] = ()
    #: The parts that each "or" joins, since that word may also mean "in other words".
    options: tuple[tuple[Proposition, ...], ...] = ()
    #: Less that it may say, each with the words that explain the doubt.
    weaker: tuple[tuple[str, Proposition], ...] = ()
    #: Readings that must get the same verdict. The words have places for the two verdicts.
    rivals: tuple[tuple[str, Proposition], ...] = ()
    aside: str = ""  # words beside it, which may be a condition on it
    neighbour: str = ""  # a formula beside it, with which it may be one statement
    #: What its sentence may add, in LaTeX, each with the longer statement if that can be read.
    sequels: tuple[tuple[str, Proposition | None], ...] = ()


def other_readings(said: Statement, where: Sequence[Test], game: Game | None) -> Readings:
    """`where` has the statement's own conditions too."""
    premised = (*where, *conjuncts(said.premise or syntax.And()))
    bare = replace(said, given=syntax.And())  # `where` has its conditions
    weaker = (
        (doubt, proposition(other.said, other.iff, (*within, *conjuncts(other.given)), game))
        for within in dict.fromkeys((tuple(where), premised))
        for doubt, other in _weaker(bare, within)
        if other != bare
    )
    return Readings(
        conditional=proposition(said.said, said.iff, premised, game) if said.premise else None,
        asserted=tuple(_asserted(said, where, game)),
        options=() if said.iff else tuple(_options(said.said, where, game)),
        weaker=(
            *weaker,
            *_beside_free_sizes(said, where, game),
            *_at_named_sizes(said, where, game),
        ),
        rivals=tuple(_rivals(said, where, game)),
    )


def _rivals(
    said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    changes: dict[str, Callable[[Test], Test]] = {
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
    parts = (said.said, said.iff or syntax.And(), syntax.And(tuple(where)))
    for doubt, change in changes.items():
        one, other, given = new = tuple(map(change, parts))
        if new != parts:
            yield doubt, proposition(one, said.iff and other, conjuncts(given), game)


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


def _beside_free_sizes(
    said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    """In a formula in b and best(c), authors may mean the best c for that b."""
    fixed, _ = split_values(where, game)
    parts = (said.said, said.iff or syntax.And(), syntax.And(tuple(where)))
    sides = syntax.And(parts[:2])
    moving = (node.variable for node in sides.walk() if isinstance(node, syntax.Calculus))
    free = sides.variables.union(moving) - fixed.keys()
    one, other, given = (holding(part, free) for part in parts)
    if (one, other, given) != parts:
        with suppress(InputError):
            yield (
                "a best size in it reads in two ways: chosen together with the other sizes, which "
                "fails, or beside those that it leaves free. Hold one as in best(c, b=b)",
                proposition(one, said.iff and other, conjuncts(given), game),
            )


def _at_named_sizes(
    said: Statement, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    """If the entry b stands for best(b) or S, authors may mean their other names at that size."""
    sides = syntax.And((said.said, said.iff or syntax.And()))
    free = sides.variables - split_values(where, game)[0].keys()
    named = {node.name: node.meaning for node in sides.walk() if isinstance(node, syntax.Named)}
    for size in sorted(free, key=str):
        value = named.get(size.name)
        if value and size not in value.variables:
            given = Relation(syntax.Variable(size), "=", value)
            with suppress(InputError):
                yield (
                    f"the notation gives {size} a value, but the other names are for any {size}. "
                    f'To give them that value too, put "{explicit(given)}" in `where`',
                    proposition(said.said, said.iff, (*where, given), game),
                )


def _weaker(said: Statement, conditions: Sequence[Test]) -> Iterator[tuple[str, Statement]]:
    def each_side(change: Callable[[Test], Test]) -> Statement:
        return replace(said, said=change(said.said), iff=said.iff and change(said.iff))

    yield (
        "its ≈ does not show how close it is meant to be, and holds if that is rough. Write two "
        "inequalities",
        each_side(lambda side: syntax.rewrite(side, _roughly)),
    )
    yield (
        'its list reads in two ways: as "all of these", which fails, or as "one of these". Write '
        r"\text{or}, or make each part a claim of its own",
        each_side(lambda side: _as_solutions(side, said, conditions)),
    )
    yield (
        "its dash reads in two ways: as a difference, which fails, or as a range. Write its "
        "value, or two inequalities",
        each_side(lambda side: syntax.rewrite(side, as_range)),
    )
    yield (
        "its chain goes on from a rounded number, and fails for that but not for the exact value. "
        "Compare the exact value first",
        each_side(_unrounded),
    )
    yield (
        "its ± reads in two ways: as two values, which fails, or as a margin. Write two "
        "inequalities",
        each_side(lambda side: syntax.rewrite(side, _as_margin)),
    )
    yield (
        "its bar reads in two ways: as giving a value in one formula, which fails, or in the "
        "whole equation. Give that value in `where`",
        replace(said, given=_values_under_bars(said.said)),
    )
    if said.demanded and said.iff is None:
        yield (
            "the ! over its = may set an equation to be solved, and then it claims nothing. Put "
            "it in `where`, and claim its solution",
            replace(said, given=said.said),
        )
    # A root is given by a decimal that it rounds to, and not as all the numbers that do.
    linked = (said.said, said.iff) if said.iff else ()
    if syntax.And((*conditions, *linked)).has(RoundingBound):
        both = syntax.conjunction(linked or [said.said])
        yield (
            'its ≈ reads in two ways: as "at every value that rounds so", which fails, or as "at '
            'one". Give the exact value, or put the equation in `where` and claim the ≈',
            replace(said, said=both, iff=None, given=both),
        )
    plain = syntax.conjunction(t for t in conditions if not t.has(syntax.Function))
    yield (
        "its limit reads in two ways: from both sides, which fails, or from the side that its "
        "conditions allow. Mark the side with ^+ or ^-",
        each_side(lambda side: with_sides(side, plain)),
    )


def _roughly(node: Node) -> Node:
    return replace(node, value=node.rough) if isinstance(node, RoundingBound) else node


def _as_margin(node: Node) -> Node:
    """`c = 1/2 ± 1/10` as two inequalities. With a root or a symbol, ± gives two solutions."""
    if not (isinstance(node, syntax.Or) and node.by_sign):
        return node
    (name, plus), (_, minus) = (test.parts for test in node.tests)
    if not isinstance(plus, syntax.Sum) or plus.has(syntax.Root, syntax.Variable, syntax.Named):
        return node
    return syntax.chain(cast(list[Term], [minus, name, plus]), ["<=", "<="])


def _values_under_bars(said: Test) -> Test:
    """In `c = q|_{b=1}`, authors may mean b = 1 on both sides."""
    settings = {pair for name in bars_in(said) for pair in name.bar}
    values = dict(settings)
    if len(values) < len(settings) or not all(map(is_equation, conjuncts(said))):
        return syntax.And()
    free = (symbol for symbol in sorted(values, key=str) if symbol in said.variables)
    finite = (symbol for symbol in free if not values[symbol].has(syntax.Infinity))
    return syntax.conjunction(Relation(syntax.Variable(s), "=", values[s]) for s in finite)


def _unrounded(side: Test) -> Test:
    """With c in place of the decimal in the second link of `c ≈ 0.33 < x`."""
    tests = conjuncts(side)
    bounds = [test for test in tests if isinstance(test, Relation) and test.has(RoundingBound)]
    exact: dict[Node, Node] = {}
    for low, high in pairwise(bounds):
        if isinstance(low.left, RoundingBound) and isinstance(high.right, RoundingBound):
            middle = syntax.Number((low.left.value + high.right.value) / 2)
            exact |= {middle: low.right} if low.right.has(syntax.Named, syntax.Variable) else {}
    links = (test.map(lambda x: exact.get(x, x)) if test not in bounds else test for test in tests)
    return syntax.conjunction(links) if exact else side


def _as_solutions(side: Test, said: Statement, conditions: Sequence[Test]) -> Test:
    """With "or" in a list such as `b = 1/2, b = 2` or `b < 1, b > 2`, which cannot all hold."""
    for items in (items for items in said.lists if items[1:]):
        listed = conjuncts(syntax.conjunction(items))
        rest = [test for test in conjuncts(side) if test not in listed]
        others = (*conditions, *rest, *(x for x in (said.said, said.iff) if x and x is not side))
        if {*listed} <= {*conjuncts(side)} and _are_solutions(items, syntax.And(others)):
            return syntax.conjunction([*rest, syntax.Or(items)])
    return side


def _are_solutions(items: Sequence[Test], problem: Test) -> bool:
    """Whether each gives values for one unknown of the problem, and they do not overlap."""
    sides = ({side for test in conjuncts(item) for side in test.parts} for item in items)
    shared = (side for side in set.intersection(*sides) if is_symbol(side) or not _is_formula(side))
    if not any(is_symbol(side) or side in problem.walk() for side in shared):
        return False
    with suppress(MethodError):
        return impossible(condition(to_sympy(syntax.conjunction(items)).value).interior())
    return True


def _asserted(said: Statement, where: Sequence[Test], game: Game | None) -> Iterator[Proposition]:
    """Each equation as a claim, under the conditions that are not links of its own chain.

    A slip in one would otherwise shrink the domain or fall outside it, and leave the whole true.
    """
    sides = () if said.iff is None else (said.said, said.iff)
    found, printed = list(_assertions(said.given, *sides)), conjuncts(said.given)
    linked = {side for equation in found for side in equation.parts}
    rest = [test for test in where if test not in printed or linked.isdisjoint(test.parts)]
    yield from (proposition(equation, None, rest, game) for equation in found)
    for link in _numerical_links(said):
        yield proposition(link, None, (), None)
    for exact in conjuncts(_unrounded(said.said)) if said.iff is None else ():
        if exact not in conjuncts(said.said) and not is_equation(exact):
            yield proposition(exact, None, where, game)
    wider = [test for test in where if not (test in printed and is_equation(test))]
    for step in _general_steps(said.said, said.given) if said.iff is None else ():
        yield proposition(step, None, wider, game)


def _options(
    said: Test, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[Proposition, ...]]:
    """The parts that each "or" joins, each as a claim of its own."""
    for test in conjuncts(said):
        if isinstance(test, syntax.Or) and not test.by_sign:
            yield tuple(proposition(option, None, where, game) for option in test.tests)


def _assertions(given: Test, *sides: Test) -> Iterator[Relation]:
    """Those in a printed condition, and in the two sides of an equivalence.

    They are a step within a chain, such as `V = 1 - p` in `V = 1 - p > 1/2`, and in a condition
    also a formula for a name, such as `a = b/(1 + b)`.
    """
    for whole in (given, *sides):
        tests = conjuncts(whole)
        for test in filter(is_equation, tests):
            if whole is given and _is_inverse(test):
                yield test
            if not any(map(_is_formula, test.parts)) or not all(map(_varies, test.parts)):
                continue
            chained = any(test.parts != t.parts and {*test.parts} & {*t.parts} for t in tests)
            if chained or (whole is given and _gives_formula(test)):
                yield test


def _numerical_links(said: Statement) -> Iterator[Relation]:
    """Those like the `1/3 = 0.33` of a chain, where a slip would only rule that chain out."""
    options = (n for n in said.said.walk() if isinstance(n, syntax.Or) and not n.by_sign)
    wholes = syntax.And((said.given, *((said.said, said.iff) if said.iff else options)))
    chains = (node for node in wholes.walk() if isinstance(node, syntax.And) and node is not wholes)
    links = (test for chain in chains for test in chain.tests if isinstance(test, Relation))
    return (link for link in links if not (link.variables or link.has(syntax.Answer)))


def _general_steps(said: Test, given: Test) -> Iterator[Relation]:
    """In `c = 1/(1 + b) = 1/2 for b = 1`, the first step may be meant for every b."""
    settings = (test.parts[0] for test in conjuncts(given) if syntax.sets_symbol(test))
    symbols = {symbol for side in settings for symbol in side.variables}
    for test in filter(is_equation, conjuncts(said)[:-1]):
        if all(map(_varies, test.parts)) and _gives_formula(test):
            formula = max(test.parts, key=_is_formula)
            yield from [test] if formula.variables & symbols else []


def _is_inverse(equation: Relation) -> bool:
    """Whether it gives a symbol in terms of a name that depends on it, as `b = a/(1 - a)` does."""
    symbol, formula = sorted(equation.parts, key=is_symbol, reverse=True)
    names = (n for n in formula.walk() if not (_is_formula(n) or is_symbol(n)))
    inverse = any(symbol.variables <= name.variables for name in names)
    return is_symbol(symbol) and _is_formula(formula) and inverse


def _varies(side: Node) -> bool:
    return not is_symbol(side) and bool(side.variables or side.has(syntax.Answer))


def _is_formula(side: Node) -> bool:
    return not isinstance(side, syntax.Named | syntax.Function)


def _gives_formula(equation: Relation) -> bool:
    """Whether one side is a name, and the other a formula without it."""
    name, formula = sorted(equation.parts, key=_is_formula)
    return not _is_formula(name) and name not in formula.walk()

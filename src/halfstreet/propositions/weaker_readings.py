"""Less that a statement may say. If it fails, none of these may do better."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from halfstreet.algebra.prover import impossible
from halfstreet.algebra.translate import condition
from halfstreet.errors import InputError, MethodError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.operators import bars_in
from halfstreet.notation.ranges import as_range
from halfstreet.notation.syntax import (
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
from halfstreet.propositions.assertions import is_formula, unrounded
from halfstreet.propositions.moving import printed_terms
from halfstreet.propositions.proposition import Proposition, proposition, split_values, with_sides
from halfstreet.propositions.quantities import Quantity, best_of, holding
from halfstreet.rules.game import Game


def weaker_readings(
    said: Statement, where: Sequence[Test], premised: Sequence[Test], game: Game | None
) -> Iterator[tuple[str, Proposition]]:
    """Each with the words that explain the doubt. `premised` has the statement's premise too."""
    bare = replace(said, given=syntax.And())  # `where` has its conditions
    for within in dict.fromkeys((tuple(where), tuple(premised))):
        for doubt, other in _weaker(bare, within):
            if other != bare:
                given = (*within, *conjuncts(other.given))
                yield doubt, proposition(other.said, other.iff, given, game)
    yield from _beside_free_sizes(said, where, game)
    yield from _at_named_sizes(said, where, game)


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
        each_side(unrounded),
    )
    yield (
        "its ± reads in two ways: as two values, which fails, or as a margin. Write two "
        "inequalities",
        each_side(lambda side: syntax.rewrite(side, _as_margin)),
    )
    yield (
        "its bar or argument reads in two ways: as giving a value in one formula, which fails, or "
        "in the whole equation. Give that value in `where`",
        replace(said, given=_values_put_in(said.said)),
    )
    yield (
        "its size is left free, but the equation for its best value may be a condition. Put that "
        "in `where`",
        replace(said, given=_set_to_best(said.said)),
    )
    yield (
        "it has a best size, but its other names are for any size. To take them at the best one, "
        'put that in `where`, as in "b = best(b)"',
        replace(said, given=_unprinted_sizes_at_best(syntax.And((said.printed, *conditions)))),
    )
    yield (
        "its cases may give only a few values, and it fails where none applies. Put their "
        "conditions in `where`, or make each a claim of its own",
        replace(said, given=_listed_values(said.said)),
    )
    yield (
        "its cases overlap, and it fails unless only the first that applies counts. Give each "
        "case its whole condition",
        each_side(lambda side: syntax.rewrite(side, _from_the_top)),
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


def _values_put_in(said: Test) -> Test:
    """In `c = q|_{b=1}` and in `c(1) = 1/(1 + b) = 1/2`, authors may mean b = 1 on every side."""
    settings = {pair for name in bars_in(said) for pair in name.bar}
    if conjuncts(said)[1:]:
        calls = (node for node in said.walk() if isinstance(node, syntax.Named))
        given = (pair for call in calls for pair in call.settings)
        # The variable of a derivative, as within V'(1), is not among those of the statement.
        settings |= {(s, x) for s, x in given if x.variables <= said.variables - {s}}
    values = dict(settings)
    if len(values) < len(settings):
        return syntax.And()
    # In `V(b) <= V(1) = 3/4` the b is in no equation, and so it stays free.
    equated = syntax.conjunction(filter(is_equation, conjuncts(said))).variables
    free = (symbol for symbol in sorted(values, key=str) if symbol in equated)
    finite = (symbol for symbol in free if not values[symbol].has(syntax.Infinity))
    return syntax.conjunction(Relation(syntax.Variable(s), "=", values[s]) for s in finite)


def _set_to_best(said: Test) -> Test:
    """The first link of `b = b^* = 1/p`, which may only say which b is meant."""
    first, *rest = conjuncts(said) or (said,)
    if rest and is_equation(first) and is_symbol(first.left) and best_of(first.right):
        return first
    return syntax.And()


def _unprinted_sizes_at_best(page: Test) -> Test:
    """In `q = b^*/(1 + b^*)`, authors mean the q that goes with that size."""
    terms = [syntax.unnamed(term) for term in printed_terms(page)]
    bests = {s: x for x in terms if isinstance(x, Quantity) and (s := best_of(x)) and not x.at}
    hidden = (s for s in bests if s in page.variables and syntax.Variable(s) not in terms)
    return syntax.conjunction(Relation(syntax.Variable(s), "=", bests[s]) for s in hidden)


def _from_the_top(node: Node) -> Node:
    """In cases for b < 1 and then for b < 2, the second may be meant to leave out the first."""
    if not isinstance(node, syntax.Cases):
        return node
    rows = []
    for index, (value, test) in enumerate(node.rows):
        within = (earlier for _, earlier in node.rows[:index] if _implies(earlier, test))
        rows.append((value, syntax.conjunction([test, *map(syntax.negation, within)])))
    return replace(node, rows=tuple(rows))


def _implies(one: Test, other: Test) -> bool:
    both = syntax.And((one, syntax.negation(other)))
    with suppress(MethodError):
        return not both.has(syntax.Function) and impossible(condition(to_sympy(both).value))
    return False


def _listed_values(said: Test) -> Test:
    """Cases that are each for one value, such as b = 1, may say nothing of other values."""
    closed = (n for n in said.walk() if isinstance(n, syntax.Cases) and n.otherwise is None)
    for tests in (tuple(test for _, test in cases.rows) for cases in closed):
        if all(is_equation(test) and test.variables <= said.variables for test in tests):
            return syntax.Or(tests)
    return syntax.And()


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
    shared = (side for side in set.intersection(*sides) if is_symbol(side) or not is_formula(side))
    if not any(is_symbol(side) or side in problem.walk() for side in shared):
        return False
    with suppress(MethodError):
        return impossible(condition(to_sympy(syntax.conjunction(items)).value).interior())
    return True

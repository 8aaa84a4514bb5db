"""The parts of a statement that may be claims in their own right."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from sympy import Symbol

from halfstreet.notation import syntax
from halfstreet.notation.conditions import has_names
from halfstreet.notation.syntax import (
    Node,
    Relation,
    RoundingBound,
    Statement,
    Test,
    conjuncts,
    is_equation,
    is_symbol,
)
from halfstreet.propositions.moving import printed_terms
from halfstreet.propositions.proposition import Proposition, proposition, split_values
from halfstreet.rules.game import Game


def asserted(said: Statement, where: Sequence[Test], game: Game | None) -> Iterator[Proposition]:
    """Each equation as a claim, under the conditions that are not links of its own chain.

    A slip in one would otherwise shrink the domain or fall outside it, and leave the whole true.
    """
    sides = () if said.iff is None else (said.said, said.iff)
    found, printed = list(_assertions(said.given, *sides)), conjuncts(said.given)
    linked = {side for equation in found for side in equation.parts}
    rest = [test for test in where if test not in printed or linked.isdisjoint(test.parts)]
    yield from (proposition(equation, None, rest, game) for equation in found)
    for equation in _premises(said, where, game):
        yield proposition(equation, None, [test for test in where if test != equation], game)
    for link in _numerical_links(said):
        yield proposition(link, None, (), None)
    for exact in conjuncts(unrounded(said.said)) if said.iff is None else ():
        if exact not in conjuncts(said.said) and not is_equation(exact):
            yield proposition(exact, None, where, game)
    wider = [test for test in where if not (test in printed and is_equation(test))]
    for step in _general_steps(said.said, said.given) if said.iff is None else ():
        yield proposition(step, None, wider, game)


def options(
    said: Test, where: Sequence[Test], game: Game | None
) -> Iterator[tuple[Proposition, ...]]:
    """The parts that each "or" joins, each as a claim of its own."""
    for test in conjuncts(said):
        if isinstance(test, syntax.Or) and not test.by_sign:
            yield tuple(proposition(option, None, where, game) for option in test.tests)


def unrounded(side: Test) -> Test:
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
            if not any(map(is_formula, test.parts)) or not all(map(_varies, test.parts)):
                continue
            chained = any(test.parts != t.parts and {*test.parts} & {*t.parts} for t in tests)
            if chained or (whole is given and _gives_formula(test)):
                yield test


def _premises(said: Statement, where: Sequence[Test], game: Game | None) -> Iterator[Relation]:
    """Printed conditions from which a result is worked out, such as a first-order condition."""
    fixed, _ = split_values(where, game)
    solved = {symbol for symbol, value in fixed.items() if value.has(syntax.Answer)}

    def is_worked_out(test: Test) -> bool:
        return has_names(test) or not test.variables.isdisjoint(solved)

    if is_worked_out(syntax.And((said.said, said.iff or syntax.And()))):
        for test in filter(is_equation, conjuncts(said.given)):
            if is_worked_out(test) and not (test.has(syntax.Answer) or _picks_a_value(test)):
                yield test


def _picks_a_value(equation: Relation) -> bool:
    """Whether it only sets a name or a symbol to a number or a symbol, as `a = 1/2` does."""
    pairs = permutations(equation.parts)
    return any((is_symbol(one) or not is_formula(one)) and not _varies(x) for one, x in pairs)


def _numerical_links(said: Statement) -> Iterator[Relation]:
    """Those like the `1/3 = 0.33` of a chain, where a slip would only rule that chain out."""
    choices = (n for n in said.said.walk() if isinstance(n, syntax.Or) and not n.by_sign)
    wholes = syntax.And((said.given, *((said.said, said.iff) if said.iff else choices)))
    chains = (node for node in wholes.walk() if isinstance(node, syntax.And) and node is not wholes)
    links = (test for chain in chains for test in chain.tests if isinstance(test, Relation))
    return (link for link in links if not (link.variables or link.has(syntax.Answer)))


def _general_steps(said: Test, given: Test) -> Iterator[Relation]:
    """In `c = 1/(1 + b) = 1/2 for b = 1`, each step but the last may be for every b.

    So may the first equation of `c/q = b, so c = q for b = 1`, since it still prints the b.
    """
    conditions = [*filter(is_equation, conjuncts(given))]
    symbols = frozenset().union(*map(_symbols_set, conditions))
    steps = conjuncts(said)
    for test, following in pairwise(steps):
        if not isinstance(test, Relation):
            continue
        chained = any(isinstance(x, Relation) and x.right == test.left for x in steps)
        ends_in_number = (chained or test.right in following.parts) and not test.right.variables
        if _is_formula_in(test, symbols) or (_prints(test, symbols) and not ends_in_number):
            yield test
    if said.has(syntax.Answer):
        yield from (x for x in conditions if x.has(syntax.Answer) and _prints(x, symbols))


def _symbols_set(equation: Relation) -> frozenset[Symbol]:
    """The b of `b = S` or `1 = b`, and that of `a = 1/2` if a stands for a formula in b."""
    if syntax.sets_symbol(equation):
        return equation.left.variables
    picked = _picks_a_value(equation) and not equation.has(syntax.Answer)
    return equation.variables if picked else frozenset()


def _is_formula_in(test: Relation, symbols: frozenset[Symbol]) -> bool:
    """Whether it equates a name or a formula with a formula that depends on these symbols."""
    formulas = [*filter(is_formula, test.parts)]
    general = is_equation(test) and all(map(_varies, test.parts))
    depends = any(side.variables & symbols for side in formulas)
    return general and depends and bool(formulas[1:] or _gives_formula(test))


def _prints(test: Test, symbols: frozenset[Symbol]) -> bool:
    return any(is_symbol(term) and term.variables & symbols for term in printed_terms(test))


def _is_inverse(equation: Relation) -> bool:
    """Whether it gives a symbol in terms of a name that depends on it, as `b = a/(1 - a)` does."""
    symbol, formula = sorted(equation.parts, key=is_symbol, reverse=True)
    names = (n for n in formula.walk() if not (is_formula(n) or is_symbol(n)))
    inverse = any(symbol.variables <= name.variables for name in names)
    return is_symbol(symbol) and is_formula(formula) and inverse


def _varies(side: Node) -> bool:
    return not is_symbol(side) and bool(side.variables or side.has(syntax.Answer))


def is_formula(side: Node) -> bool:
    return not isinstance(side, syntax.Named | syntax.Function)


def _gives_formula(equation: Relation) -> bool:
    """Whether one side is a name, and the other a formula without it."""
    name, formula = sorted(equation.parts, key=is_formula)
    return not is_formula(name) and name not in formula.walk()

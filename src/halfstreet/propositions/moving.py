"""Which symbols move with the variable of a derivative or limit, when `where` ties them to it.

A symbol to which `where` gives a value follows the variable, as "b = best(b)" makes b follow the
stack. A partial derivative holds it instead. Any other tie could be meant either way, and is
refused unless it only says where to evaluate.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from sympy import Symbol

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import AnyNode, Calculus, Derivative, Node, Term, Test
from halfstreet.propositions.quantities import OPTIMISED, best_of, quantities_in
from halfstreet.rules.game import Game

Fixed = Mapping[Symbol, Term]  # a value may hold another fixed symbol, in no cycle


def reached(node: Node, fixed: Fixed) -> set[Symbol]:
    """The symbols that a formula depends on, directly or through the values of others."""
    return set(node.variables).union(*(reached(fixed[s], fixed) for s in node.variables & {*fixed}))


def followed(tree: AnyNode, symbol: Symbol, fixed: Fixed, game: Game | None) -> AnyNode:
    """Put a symbol's value inside each limit and total derivative whose variable moves it."""
    sizes, parameters = (game.choose, game.parameters) if game else ((), ())

    def follow(node: Node) -> Node:
        if not isinstance(node, Calculus) or _is_partial(node) or symbol not in _others(node):
            return node
        if node.variable not in reached(fixed[symbol], fixed):
            return node
        # A size depends on the parameters, but nothing in a game is bound to depend on a size.
        free = symbol in parameters or (symbol in sizes and node.variable in sizes)
        if free and isinstance(node, Derivative):
            raise _moving_or_held(node, symbol)
        return replace(node, formula=syntax.substitute(node.formula, {symbol: fixed[symbol]}))

    return syntax.rewrite(tree, follow)


def with_symbols_held(tree: AnyNode, symbols: Collection[Symbol]) -> AnyNode:
    """Put these symbols' values in only after differentiating, if the variable is there anyway."""

    def held(node: Node) -> Node:
        if not isinstance(node, Derivative) or node.partial:
            return node
        others = _others(node).intersection(symbols)
        if not others or node.variable not in node.formula.variables:
            return node
        return node.placed({symbol: syntax.Variable(symbol) for symbol in others})

    return syntax.rewrite(tree, held)


def with_symbols_moving(tree: AnyNode, fixed: Fixed) -> AnyNode:
    """Put these symbols' values into each partial derivative whose variable moves them."""

    def moved(node: Node) -> Node:
        if not (isinstance(node, Derivative) and node.partial):
            return node
        valued = _others(node) & fixed.keys()
        values = {s: fixed[s] for s in valued if node.variable in reached(fixed[s], fixed)}
        if not values:
            return node
        return moved(replace(node, formula=syntax.substitute(node.formula, values)))

    return syntax.rewrite(tree, moved)


def with_arguments_held(tree: AnyNode) -> AnyNode:
    """Take each `∂V(b^*)/∂p` as the slope in V's own p, with b* put in only afterwards."""

    def held(node: Node) -> Node:
        if not (isinstance(node, Derivative) and node.partial):
            return node
        variable = node.variable
        moving = (x for x in _may_be_held(node.formula, variable) if variable in x.variables)
        for index, argument in enumerate(dict.fromkeys(moving)):
            symbol = Symbol(f"held'{index}")  # no name of the writer's is spelled so
            formula = _replaced(node.formula, argument, syntax.Variable(symbol))
            if variable in formula.variables and formula != node.formula:
                value = syntax.substitute(argument, dict(node.at))
                node = replace(node, formula=formula).placed({symbol: value})
        return node

    return syntax.rewrite(tree, held)


def _may_be_held(formula: Term, variable: Symbol) -> Iterator[Term]:
    """Arguments beside the variable's own place in a call, best sizes, and names beside it."""
    for call in (node for node in formula.walk() if isinstance(node, syntax.Named)):
        if variable in call.keeps:
            yield from (x for x in call.arguments if x.has(syntax.Answer, syntax.Named))
    yield from filter(best_of, printed_terms(formula))
    yield from _entries_beside(formula, variable)


def _entries_beside(formula: Term, variable: Symbol) -> Iterator[Term]:
    """The names in a formula that has the variable itself too, as `1 - c - c*b` has c beside b."""
    printed = list(printed_terms(formula))
    names = [node for node in printed if isinstance(node, syntax.Named) and not node.arguments]
    entries = [name for name in names if not (name.bar or syntax.is_symbol(name))]
    if any(syntax.unnamed(node) == syntax.Variable(variable) for node in printed):
        yield from entries
    else:
        yield from (x for entry in entries for x in _entries_beside(entry.meaning, variable))


def printed_terms(node: Node) -> Iterator[Term]:
    """The terms that are on the page, and not only within the meaning of a name."""
    if isinstance(node, Term):
        yield node
    parts: Sequence[Node] = node.parts
    if isinstance(node, syntax.Named):
        parts = (*node.arguments, *(value for _, value in node.bar))
    yield from (term for part in parts for term in printed_terms(part))


def _replaced(tree: AnyNode, old: Term, new: Term) -> AnyNode:
    return syntax.rewrite(tree, lambda node: new if node == old else node)


def check_ties(tree: Node, fixed: Fixed, conditions: Sequence[Test], game: Game | None) -> None:
    """Refuse dy/dx if the conditions tie y to x in any way but by giving y its value."""
    for name in (node for node in tree.walk() if isinstance(node, syntax.Named)):
        _check_stand_ins(name, fixed, game)
        _check_labels(name, name.sets)
        _check_values_put_in(name, name.sets, name.keeps, fixed, conditions, game)
    for answer in (node for node in tree.walk() if isinstance(node, syntax.Answer)):
        sets = frozenset(s for s, value in answer.at if value != syntax.Variable(s))
        _check_values_put_in(answer, sets, answer.inputs - sets, fixed, conditions, game)
        _check_nested(answer, sets)
    for node in (node for node in tree.walk() if isinstance(node, Calculus)):
        _check_labels(node, frozenset([node.variable] if _is_partial(node) else []))
        following = {s: value for s, value in fixed.items() if s != node.variable}
        inputs = set().union(*(_free(syntax.Variable(s), following) for s in _others(node)))
        direct = node.variable in node.formula.variables
        if _is_partial(node) and not direct and node.variable in inputs:
            raise _moving_or_held(node, _follower(node, following))
        moves = direct or node.variable in inputs
        if _is_partial(node) and moves:
            continue
        # A formula that nothing moves is not what anyone differentiates, so any tie counts then.
        tied = _tied(node.variable, fixed, conditions, game, equations_only=moves)
        for other in sorted(inputs & tied - {node.variable}, key=str):
            if not (moves and _only_says_where(node, other, fixed, game)):
                raise _moving_or_held(node, other)


def doubt_if_thin(tree: Node, fixed: Fixed, conditions: Sequence[Test], game: Game | None) -> str:
    """Why it must be refused if its conditions leave no interior, as "b >= S" does with a stack S.

    Whether they do is known only when the game is solved.
    """
    relations = (n for test in conditions for n in test.walk() if isinstance(n, syntax.Relation))
    closed = (r for r in relations if r.sign in ("=", "<=", ">=") and r.variables)
    sums = (syntax.total(map(syntax.Variable, sorted(r.variables, key=str))) for r in closed)
    try:
        check_ties(tree, fixed, [syntax.Relation(x, "=", x) for x in sums], game)
    except InputError as error:
        return str(error).removesuffix(".")
    return ""


def check_limits(tree: Node, fixed: Fixed) -> None:
    """Refuse "c tends to 1/b as b grows", which is meant as an approximation, and "b = oo"."""
    for symbol, value in fixed.items():
        if isinstance(value, syntax.Infinity):
            raise InputError(f"{symbol} cannot be infinite. State a limit as {symbol} grows.")
    equations = filter(syntax.is_equation, tree.walk())
    for limit, target in (pair for equation in equations for pair in permutations(equation.parts)):
        if isinstance(limit, syntax.Limit) and limit.variable in _free(target, fixed):
            raise InputError(
                f"{explicit(target)} varies with {limit.variable}, so it is not a limit as "
                rf"{limit.variable} moves. To say that the ratio tends to 1, write \sim."
            )


def _check_values_put_in(
    name: Term,
    sets: frozenset[Symbol],
    keeps: frozenset[Symbol],
    fixed: Fixed,
    conditions: Sequence[Test],
    game: Game | None,
) -> None:
    """With "b = best(b)", V at p = 1/8 may have the best b for that p, or for the other one.

    In the same way with "p + q = 1", it may have q = 7/8, or the q of the other p.
    """
    inputs = set().union(*(_free(syntax.Variable(kept), fixed) for kept in keeps)) - sets
    for symbol in sorted(sets, key=str):
        following = {kept for kept in keeps & fixed.keys() if symbol in reached(fixed[kept], fixed)}
        tied = inputs & _tied(symbol, fixed, conditions, game, equations_only=True)
        moving = following or {kept for kept in tied if not _overrides(symbol, kept, fixed, game)}
        if kept := min(moving, key=str, default=None):
            raise InputError(
                f"{explicit(name)} reads in two ways, since `where` ties {kept} to {symbol}: "
                f"{kept} may move with {symbol}, or be held. Give {kept} in its notation entry."
            )


def _check_nested(answer: syntax.Answer, sets: frozenset[Symbol]) -> None:
    """In ev(ip, p=1/8, b=best(b)), the size may be the best for that p, or for the claim's."""
    for symbol, value in answer.at:
        for inner in (node for node in value.walk() if isinstance(node, syntax.Answer)):
            free = (s for s, x in inner.arguments.items() if x == syntax.Variable(s))
            if other := next((s for s in free if s in sets - {symbol}), None):
                raise InputError(
                    f"{explicit(answer)} reads in two ways: the value for {other} may hold within "
                    f"{explicit(inner)} too, or not. Give {other} its value there as well."
                )


def _check_stand_ins(name: syntax.Named, fixed: Fixed, game: Game | None) -> None:
    """With "s = b/P", a value for s may be meant as one for b too."""
    if game is None or not name.sets.isdisjoint(game.symbols.values()):
        return
    for symbol in sorted(name.sets & fixed.keys(), key=str):
        tied = sorted(name.keeps & reached(fixed[symbol], fixed), key=str)
        if tied and not fixed[symbol].has(syntax.Answer):
            raise InputError(
                f"{explicit(name)} reads in two ways, since `where` ties {symbol} to {tied[0]}: "
                f"{tied[0]} may move with {symbol}, or be held. Give {tied[0]} its value too."
            )


def _check_labels(node: Term, changed: frozenset[Symbol]) -> None:
    """With the entry s = B/P, c(s, 2P) has the same s, although its meaning has the same B."""
    for label in (part for part in node.walk() if isinstance(part, syntax.Label)):
        if symbol := min(label.ties & changed, key=str, default=None):
            raise InputError(
                f"{explicit(node)} reads in two ways: {label.text} may move with {symbol}, or be "
                "held. Give the parameter a new name, and use it in the meaning, as in "
                "'V(t)' = \"ev(ip, b=t*P)\"."
            )


def _is_partial(node: Calculus) -> bool:
    return isinstance(node, Derivative) and node.partial


def _others(node: Calculus) -> frozenset[Symbol]:
    return node.formula.variables - {node.variable, *dict(node.at)}


def _free(node: Node, fixed: Fixed) -> set[Symbol]:
    return reached(node, fixed) - fixed.keys()


def _follower(node: Calculus, fixed: Fixed) -> Symbol:
    moved = (s for s in _others(node) if node.variable in reached(syntax.Variable(s), fixed))
    return min(moved, key=str)


def _tied(
    variable: Symbol,
    fixed: Fixed,
    conditions: Sequence[Test],
    game: Game | None,
    equations_only: bool,
) -> set[Symbol]:
    """The variable, and the free symbols that are tied to it, if only through others."""
    ties, tied = list(_ties(variable, fixed, conditions, game, equations_only)), {variable}
    for _ in ties:
        tied = tied.union(*(tie for tie in ties if tie & tied))
    return tied


def _ties(
    variable: Symbol,
    fixed: Fixed,
    conditions: Sequence[Test],
    game: Game | None,
    equations_only: bool,
) -> Iterator[set[Symbol]]:
    """Sets of free symbols that the conditions do not let move apart."""
    following = {symbol: value for symbol, value in fixed.items() if symbol != variable}
    of_game = {*game.symbols.values()} if game else set()
    if variable in fixed:
        yield {variable, *_free(fixed[variable], following)}
    relations = (n for test in conditions for n in test.walk() if isinstance(n, syntax.Relation))
    for relation in relations:
        symbols = _free(relation, following)
        # "freq(...) = 1" picks out a regime, in which the game's symbols are still free.
        # But "ev(ip) = best_ev(ip)" and a slope of 0 say that a size is at its best.
        optimal = relation.has(Derivative) or any(
            q.kind in OPTIMISED for q in quantities_in(relation)
        )
        sized = optimal and game is not None and not symbols.isdisjoint(game.choose)
        regime = relation.has(syntax.Answer) and symbols <= of_game and not sized
        if not equations_only or (relation.sign == "=" and not regime):
            yield symbols


def _only_says_where(node: Calculus, other: Symbol, fixed: Fixed, game: Game | None) -> bool:
    """As in "dV/db = 0 where b = best(b)": the game's parameters stay as they are."""
    if game is None or other not in game.parameters or node.variable not in game.symbols.values():
        return False
    if isinstance(node, Derivative):
        return node.variable in game.choose or node.variable in fixed
    return node.variable in fixed and fixed[node.variable].has(syntax.Answer)


def _overrides(symbol: Symbol, other: Symbol, fixed: Fixed, game: Game | None) -> bool:
    """As in "V(1) < V where b = S": another size is tried, and the game stays as it is."""
    if symbol in fixed and fixed[symbol].has(syntax.Answer):
        return True
    if game is None or other not in game.parameters:
        return False
    return symbol in game.choose or (symbol in fixed and game.is_only_a_size(symbol))


def _moving_or_held(node: Calculus, other: Symbol) -> InputError:
    total = isinstance(node, Derivative) and not node.partial
    hold = r" To hold it, write \partial or partial(...)."
    return InputError(
        f"{explicit(node)} reads in two ways, since `where` ties {other} to {node.variable}: "
        f"{other} may move with {node.variable}, or be held. To move it, put its value into the "
        f"formula.{hold if total and node.variable in node.formula.variables else ''}"
    )

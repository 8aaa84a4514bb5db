"""Write a syntax tree in plain syntax, with every product and bracket explicit."""

import re

from halfstreet.notation import syntax
from halfstreet.notation.syntax import Node, Term

# How tightly each kind of node binds. A part that binds less than its place needs gets brackets.
_OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(7)


def explicit(node: Node) -> str:
    """The tree as text that shows how it was understood.

    >>> from sympy import Symbol
    >>> from halfstreet.notation.formula import Scope, parse_formula
    >>> explicit(parse_formula("2p(1+p)^2", Scope({"p": Symbol("p")})))
    '2*p*(1 + p)**2'
    """
    return _written(node)[0]


def _within(node: Node, needed: int) -> str:
    text, binding = _written(node)
    return text if binding >= needed else f"({text})"


def _written(node: Node) -> tuple[str, int]:
    match node:
        case syntax.Or(tests):
            return " or ".join(_within(test, _RELATION) for test in tests) or "false", _OR
        case syntax.And(tests):
            return " and ".join(_within(test, _RELATION) for test in tests) or "true", _AND
        case syntax.Relation(negated=True):
            return f"not ({explicit(syntax.negation(node))})", _RELATION
        case syntax.Relation(left, sign, right):
            return f"{explicit(left)} {sign} {explicit(right)}", _RELATION
        case syntax.Sum((first, *rest)):
            start = explicit(first) if isinstance(first, syntax.Negative) else _addend(first)
            return start + "".join(map(_later_addend, rest)), _SUM
        case syntax.Negative(term):
            return f"-{_addend(term)}", _SUM
        case syntax.Product(factors):
            return "*".join(map(_factor, factors)), _PRODUCT
        case syntax.Quotient(top, bottom):
            return f"{_factor(top)}/{_within(bottom, _POWER)}", _PRODUCT
        case syntax.Power(base, exponent):
            return f"{_within(base, _ATOM)}**{_within(exponent, _ATOM)}", _POWER
        case syntax.Number(value, text):
            return text or str(value), _ATOM if text or (value.is_Integer and value >= 0) else _SUM
        case syntax.Named(name) if re.search(
            r"/|\w\*\w", re.sub(r"[(\[].*[)\]]|[_^]\S+", "", name)
        ):
            return _atom(node), _PRODUCT  # a name such as B/P
    return _atom(node), _ATOM


def _addend(term: Term) -> str:
    return _within(term, _PRODUCT)


def _later_addend(term: Term) -> str:
    return (
        f" - {_addend(term.term)}" if isinstance(term, syntax.Negative) else f" + {_addend(term)}"
    )


def _factor(term: Term) -> str:
    return _within(term, _PRODUCT if isinstance(term, syntax.Product) else _POWER)


def _atom(node: Node) -> str:
    match node:
        case syntax.Infinity():
            return "oo"
        case syntax.Variable(symbol):
            return symbol.name
        case syntax.Label(text):
            return text
        case syntax.Named(name, arguments):
            return _call(name, *arguments) if arguments else name
        case syntax.Call(function, arguments):
            return _call(function, *arguments)
        case syntax.Root(base, index):
            return _call("sqrt", base) if explicit(index) == "2" else _call("root", base, index)
        case syntax.Cases(rows, otherwise):
            cases = [f"{explicit(value)} if {explicit(test)}" for value, test in rows]
            cases += [f"{explicit(otherwise)} otherwise"] if otherwise else []
            return f"({'; '.join(cases)})"
        case syntax.Derivative():
            order = [str(node.order)] if node.order > 1 else []
            return _calculus("partial" if node.partial else "diff", node, *order)
        case syntax.Limit():
            side = [] if node.side == "+-" else [repr(node.side)]
            return _calculus("limit", node, explicit(node.point), *side)
        case syntax.Integral(low=low, high=high):
            return _calculus("integral", node, explicit(low), explicit(high))
        case syntax.Answer():
            return node.spelled(explicit)
    raise TypeError(node)


def _call(name: str, *arguments: Term) -> str:
    return f"{name}({', '.join(map(explicit, arguments))})"


def _calculus(name: str, node: syntax.Calculus, *more: str) -> str:
    at = (f"{symbol}={explicit(value)}" for symbol, value in node.at)
    return f"{name}({', '.join([explicit(node.formula), node.variable.name, *more, *at])})"

"""A dash between two numbers, as in `b = 50-75%`, which may be a range and not a difference."""

import re
from dataclasses import replace

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import Negative, Node, Number, Relation, Sum, Term, Test


def check_dash(side: Term, typed: str) -> None:
    """Refuse a side like `50 - 75%` or `0.4-0.6`, which is more likely a range."""
    if re.match(r"[\d.]+\s+-\s+[\d.]++(?!\s*\\%)", typed):  # as one types a difference
        return
    match side:
        case Sum((Number() as low, Negative(Number() as high))):
            shared = _shares_percent(low, high) and low.value > 1
            if low.value < high.value * (100 if shared else 1):
                raise _difference_or_range(side)


def check_bound(side: Term, other: Term) -> None:
    """Refuse `c > 1/3 - 2/3`. Nobody bounds a formula by a negative number that is written so."""
    varies = other.has(syntax.Variable, syntax.Named)
    if varies and _ends(side) and to_sympy(side).value.is_negative:
        raise _difference_or_range(side)


def _difference_or_range(side: Term) -> InputError:
    return InputError(
        f"{explicit(side)} reads in two ways: as a difference, or as a range. Write its value, or "
        "two inequalities."
    )


def as_range(node: Node) -> Node:
    """An equation with a dash between rising numbers, as one that holds somewhere between them."""
    if not syntax.is_equation(node):
        return node
    for dash in (part for side in node.parts for part in _printed(side)):
        if ends := _ends(dash):
            low, high = (_with_end(node, dash, end) for end in ends)
            return syntax.Or(tuple(_between(low, high, signs) for signs in ("<>", "><")))
    return node


def _printed(term: Node) -> list[Node]:
    """The side itself, and its factors."""
    return [term, *(term.parts if isinstance(term, syntax.Product) else ())]


def _ends(dash: Node) -> tuple[Term, Term] | None:
    match dash:
        case Sum((low, Negative(high))):
            high, *unit = high.factors if isinstance(high, syntax.Product) else (high,)
            if not (_is_numeral(low) and _is_numeral(high)):
                return None
            if isinstance(low, Number) and isinstance(high, Number) and _shares_percent(low, high):
                low = Number(low.value / 100)
            elif unit and not explicit(high).endswith("%"):  # as in 1 - 2p
                return None
            if (to_sympy(high).value - to_sympy(low).value).is_positive:
                return syntax.product([low, *unit]), syntax.product([high, *unit])
    return None


def _is_numeral(term: Term) -> bool:
    parts = term.parts if isinstance(term, syntax.Quotient) else (term,)
    return all(isinstance(part, Number) and part.value != 0 for part in parts)


def _shares_percent(low: Number, high: Number) -> bool:
    return high.is_percentage and not low.is_percentage


def _with_end(equation: Relation, dash: Node, end: Term) -> Relation:
    return syntax.rewrite(equation, lambda part: end if part == dash else part)


def _between(low: Relation, high: Relation, signs: str) -> Test:
    return syntax.And((replace(low, sign=f"{signs[0]}="), replace(high, sign=f"{signs[1]}=")))

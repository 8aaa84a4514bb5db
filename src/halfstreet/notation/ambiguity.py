"""What reads in two ways both in LaTeX and in plain syntax, and is therefore refused."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sympy import Rational

from halfstreet.errors import InputError
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import Term


def check_bracket_after(name: Term, inside: Term, times: str) -> None:
    """Refuse `c(2)` if c varies. In `c(1 + b)` or `c(-b)` a product needs the brackets."""
    if not isinstance(name, syntax.Named) or name.arguments:
        return
    varies = name.variables or name.has(syntax.Answer)
    needed = isinstance(inside, syntax.Negative) or (
        isinstance(inside, syntax.Sum) and inside.has(syntax.Variable, syntax.Named, syntax.Answer)
    )
    if varies and not needed:
        raise value_or_product(name.name, inside, times)


def value_or_product(name: str, inside: Term, times: str) -> InputError:
    value = explicit(inside)
    return InputError(
        f"{name}({value}) reads in two ways: {name} at {value}, or {name} times {value}. "
        f"{name} is not declared as a function. Add an entry for it with its argument, or write "
        f"{times} for a product."
    )


def check_bracket_after_derivative(derivative: syntax.Derivative, inside: Term) -> None:
    """Refuse `dV/db (1)`. With `(1 + b)` or another derivative, a product is plainly meant."""
    variable = derivative.variable
    moving = isinstance(inside, syntax.Sum) and variable in inside.variables
    if not (moving or inside.has(syntax.Derivative)):
        value = explicit(inside)
        raise InputError(
            f"this reads in two ways: the derivative at {value}, or the derivative times {value}. "
            rf"Write |_{{{variable} = ...}} for the first, or \cdot for the second."
        )


def check_step(formula: Term, step: Term) -> None:
    """Refuse `c(b + h)` in a limit in h, if c depends on b and not on h."""
    products = (node.factors for node in formula.walk() if isinstance(node, syntax.Product))
    for name, inside in (pair for factors in products for pair in pairwise(factors)):
        if isinstance(name, syntax.Named) and isinstance(inside, syntax.Sum):
            own, steps = name.variables, step.variables
            if steps < inside.variables and inside.variables - own == steps and not name.arguments:
                raise value_or_product(name.name, inside, r"\cdot")


def check_derivative(derivative: syntax.Derivative) -> None:
    """Refuse `dV(1)/db`, which is 0 to the letter, but usually means the slope at 1.

    Refuse `∂V(b^*, p)/∂p` too, which may be the slope in the last argument alone.
    """
    formula, variable = derivative.formula, derivative.variable
    named = [node for node in formula.walk() if isinstance(node, syntax.Named)]
    for call in named if derivative.partial else ():
        moving = [argument for argument in call.arguments if variable in argument.variables]
        if moving[1:] and any(map(syntax.is_symbol, moving)):
            raise InputError(
                f"this reads in two ways: {variable} may move in one argument of {explicit(call)}, "
                "or in all. Give the others their values in `where`, or write a straight d."
            )
    if variable not in formula.variables and any(variable in node.sets for node in named):
        raise InputError(
            f"this reads in two ways: {variable} may get its value in {explicit(formula)} before "
            rf"the derivative is taken, or afterwards. Write |_{{{variable} = ...}} after it."
        )


def check_restated(factors: Sequence[Term], blank: bool, gap: bool) -> None:
    """Refuse `1/2 (50%)` at the end of a side. Before the bracket may be a blank, or a gap."""
    before, last = syntax.product(factors[:-1]), factors[-1]
    numbers = last.parts if isinstance(last, syntax.Quotient) else (last,)
    if not all(isinstance(number, syntax.Number) for number in numbers):
        return
    value, alike = explicit(last), False
    if not before.has(syntax.Variable, syntax.Named, syntax.Function) and explicit(before) != value:
        one, other = to_sympy(before).value, to_sympy(last).value
        places = len(value.partition(".")[2]) if isinstance(last, syntax.Number) else 0
        margin = max(
            abs(other) / 20, Rational(1, 2 * 10**places) if places and "%" not in value else 0
        )
        alike = bool(one.is_finite and abs(one - other) <= margin)
    if gap or alike or (blank and value.endswith("%")):
        raise InputError(
            f"({value}) reads in two ways: as a factor, or as the same value once more. "
            r"Write \cdot, = or \approx."
        )


def check_citation(exponent: str) -> None:
    """Refuse `x^{[2]}`."""
    if re.fullmatch(r"\[\d+(?:-\d+)?\]", exponent):
        raise InputError(
            f"{exponent} reads in two ways: as a power, or as a citation. Leave the brackets out "
            "of a power, and put a citation after the formula."
        )


def check_differentials(top: Term, bottom: Term) -> None:
    """Refuse `dV/(dn)` if d is declared."""
    firsts = [part.factors[0] for part in (top, bottom) if isinstance(part, syntax.Product)]
    if [explicit(first) for first in firsts] == ["d", "d"]:
        raise InputError(
            r"d is declared, so this may be a derivative or a quotient. Write it with \frac."
        )


def check_divisions(signs: Sequence[str]) -> None:
    """Refuse `1 ÷ 2/3` and `1/3 / 2/3`, where a slash may bind more tightly than the others."""
    if signs[1:] and signs[-1] == "/" and (signs[2:] or signs[0] != "/"):
        raise InputError(
            "these divisions read in two ways: from left to right, or as a division by a "
            r"fraction. Use brackets or \frac."
        )


def check_percentage(top: Term, bottom: Term) -> None:
    """Refuse `1/2%`."""
    numbers = isinstance(top, syntax.Number) and isinstance(bottom, syntax.Number)
    if numbers and (whole := explicit(top)).isdigit() and (share := explicit(bottom)).endswith("%"):
        raise InputError(
            f"{whole}/{share} reads in two ways: as {whole}/{share[:-1]} of 1%, or as {whole} "
            f"divided by {share}. Write it with a decimal."
        )


def check_hundredfold(one: Term, other: Term) -> None:
    """Refuse `1/4 × 100 = 25%`, where the 100 may only turn the fraction into a percentage."""
    for product, share in ((one, other), (other, one)):
        if not (isinstance(share, syntax.Number) and share.is_percentage):
            continue
        top = product.top if isinstance(product, syntax.Quotient) else product
        if not (isinstance(top, syntax.Product) and "100" in map(explicit, top.factors)):
            continue
        value = to_sympy(product).value  # the 100 may also be a number of chips
        if not (value.is_Rational and abs(value) <= 10 * share.value):
            raise InputError(
                f"the 100 beside {explicit(share)} reads in two ways: as a factor, or as the step "
                r"to a percentage. Write 100\%, or leave it out."
            )


def check_sided_value(text: str, formula: Term | None = None) -> None:
    """Refuse the `1 + 0` in `V(1 + 0)`, unless the formula is plain algebra, which cannot jump."""
    jumps = formula is None or formula.has(syntax.Function, syntax.Call, syntax.Cases)
    if jumps and text.endswith(("+0", "-0")):
        raise InputError(
            f"{text} reads in two ways: as a value, or as a limit from one side. Leave the "
            rf"{text[-2:]} out, or write \lim with ^{text[-2]}."
        )


def check_range(first: Term, last: Term) -> None:
    """Refuse `30 < c < 50%`."""
    if not (isinstance(first, syntax.Number) and isinstance(last, syntax.Number)):
        return
    if first.value > 1 and last.is_percentage and not first.is_percentage:
        raise InputError(
            f"this range reads in two ways: from {first.text}, or from {first.text}%. "
            "Write both ends as percentages, or neither."
        )


def check_commas(arguments: Sequence[str]) -> None:
    """Refuse `min(5, 1,000)`. The arguments are given as typed, with their spaces."""
    tight = [
        (before, after)
        for before, after in pairwise(arguments)
        if re.search(r"\d$", before) and re.match(r"\d", after)
    ]
    mixed = len(tight) < len(arguments) - 1
    for before, after in tight:
        grouped = re.match(r"0\d", after) or (len(arguments) > 2 and re.match(r"\d{3}\b", after))
        if grouped or (mixed and any(re.match(r"\s", argument) for argument in arguments[1:])):
            raise InputError(
                f"the comma in {before.strip()},{after.strip()} reads in two ways: it may be "
                "part of one number, or stand between two. Write 0.5 with a point and 1000 with "
                "no comma, or put a space after the comma."
            )

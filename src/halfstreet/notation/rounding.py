"""What ≈ says: that a formula rounds to a decimal, as that decimal is written."""

from typing import NamedTuple

from sympy import Expr, Rational

from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.syntax import Term, Test


class _Rounded(NamedTuple):
    value: Expr
    step: Expr  # the worth of its last digit
    rough_step: Expr  # the same, if the zeros that end a whole number only fill their places
    percent: bool

    def times(self, factor: Expr) -> "_Rounded":
        steps = (self.step * abs(factor), self.rough_step * abs(factor))
        return _Rounded(self.value * factor, *steps, self.percent)


def approximation(left: Term, right: Term, *, left_is_exact: bool) -> Test | None:
    """None if neither side is a decimal. Of two, the one with fewer digits is the rounded one."""
    sides = ((_decimal(right), left), (_decimal(left), right))
    readings = [(rounded, exact) for rounded, exact in sides if rounded]
    readings = readings[:1] if left_is_exact else readings
    if not readings:
        return None
    (value, step, rough_step, percent), exact = max(readings, key=lambda reading: reading[0].step)
    # In 1234 ≈ 1200 and 0.52 ≈ 1/2, it may be the right side that is rounded.
    rough_step = max(rough_step, _rough_step(right))
    low, high = (
        syntax.RoundingBound(
            value + sign * step / 2, rough=value + sign * rough_step / 2, percent=percent
        )
        for sign in (-1, 1)
    )
    return syntax.chain([low, exact, high], ["<=", "<="])


def is_decimal(term: Term) -> bool:
    return _decimal(term) is not None


def _decimal(term: Term) -> _Rounded | None:
    """It may have a sign, a percent sign, or a power of ten as a factor."""
    match term:
        case syntax.Negative(term=inner) if found := _decimal(inner):
            return found.times(Rational(-1))
        case syntax.Product(factors=(first, syntax.Power(base=syntax.Number(text="10")) as power)):
            found = None if power.has(syntax.Variable, syntax.Named) else _decimal(first)
            return found and found.times(to_sympy(power).value)
        case syntax.Number(value=value, text=text):
            whole, point, places = text.removesuffix("%").partition(".")
            step = Rational(1, 10 ** (len(places) + 2 * term.is_percentage))
            zeros = 0 if point or not value else len(whole) - len(whole.rstrip("0"))
            return _Rounded(value, step, step * 10**zeros, term.is_percentage)
    return None


def _rough_step(term: Term) -> Expr:
    """A fraction may stand for the nearest one with its denominator, and 10^3 for 1 × 10^3."""
    match term:
        case syntax.Negative(term=inner):
            return _rough_step(inner)
        case syntax.Quotient(top=syntax.Number(), bottom=syntax.Number(value=bottom)):
            return 1 / bottom
        case syntax.Power(base=syntax.Number(text="10")) if not term.has(
            syntax.Variable, syntax.Named
        ):
            return to_sympy(term).value
    return found.rough_step if (found := _decimal(term)) else Rational(0)

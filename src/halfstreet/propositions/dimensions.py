"""Which formulas are amounts of chips, and which are pure numbers such as frequencies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from sympy import Add, S, Symbol

from halfstreet.notation import syntax
from halfstreet.notation.syntax import Node, Term, Variable
from halfstreet.propositions.quantities import Quantity
from halfstreet.rules.game import Game

Pair = tuple[Term, Term]
_SHARES = ("freq", "share", "mass", "threshold")  # the quantities that are never amounts


def compared(node: Node) -> Iterator[Pair]:
    """The sides of each chain, each symbol with its value, and what a percentage is added to."""
    earlier: dict[Term, list[Term]] = defaultdict(list)  # the sides before each one in a chain
    for part in node.walk():
        if isinstance(part, syntax.Relation):
            sides = list(dict.fromkeys((part.left, *earlier[part.left])))
            earlier[part.right] += sides
            yield from product(sides, [part.right])
        if isinstance(part, syntax.Function):
            yield from ((Variable(symbol), value) for symbol, value in part.at)
        if isinstance(part, syntax.Named):
            yield from ((Variable(symbol), value) for symbol, value in part.settings)
        if isinstance(part, syntax.Sum):
            shares = (x for x in part.terms if isinstance(x, syntax.Number) and x.is_percentage)
            yield from product(shares, part.terms)
        if isinstance(part, syntax.Calculus):
            yield from ((Variable(part.variable), end) for end in part.ends)


@dataclass(frozen=True)
class Dimensions:
    games: tuple[Game, ...]
    free_sizes: frozenset[Symbol]  # the x of each bet(x), in a game with the size "any"

    @cached_property
    def amounts(self) -> frozenset[Symbol]:
        """The symbols that are in chips. If the pot is P, the s of a bet s*P is not."""
        found = set(self.free_sizes)
        for game in self.games:
            sizes = (s for s in game.oop.sizes + game.ip.sizes if s.kind in ("chips", "by"))
            for amount in filter(None, (game.total, game.stack, *(s.value for s in sizes))):
                for term in Add.make_args(amount):
                    found |= term.free_symbols if found.isdisjoint(term.free_symbols) else set()
        return frozenset(found)

    def agree(self, pair: Pair) -> bool:
        """Whether comparing these two means the same in any unit."""
        return any(map(_fits_any_unit, pair)) or self._common(pair) is not None

    def power(self, term: Term) -> Fraction | None:
        """It is 1 for an amount and 0 for a pure number. A sum such as 2 + B has none."""
        match term := syntax.unnamed(term):
            case syntax.Number() | syntax.Infinity():
                return Fraction(0)
            case Variable(symbol) | Quantity(kind="best" | "interior", size=symbol):
                return Fraction(symbol in self.amounts)
            case Quantity(kind=kind):
                return Fraction(kind not in _SHARES)
            case syntax.Negative(inner) | syntax.Limit(formula=inner):
                return self.power(inner)
            case syntax.Sum(terms) | syntax.Call(arguments=terms):
                return self._common(terms)
            case syntax.Cases(rows, otherwise):
                return self._common(filter(None, (*(value for value, _ in rows), otherwise)))
        parts = [(self.power(factor), times) for factor, times in _factors(term)]
        known = [power * times for power, times in parts if power is not None]
        return Fraction(sum(known)) if known and len(known) == len(parts) else None

    def _common(self, terms: Iterable[Term]) -> Fraction | None:
        powers = {self.power(term) for term in terms if not _fits_any_unit(term)}
        return powers.pop() if len(powers) == 1 else None


def _fits_any_unit(term: Term) -> bool:
    return isinstance(term, syntax.Infinity) or term == syntax.Number(S.Zero)


def _factors(term: Term) -> list[tuple[Term, Fraction]]:
    """Each with its exponent, if the term has the unit of such a product."""
    one = Fraction(1)
    match term:
        case syntax.Product(factors):
            return [(factor, one) for factor in factors]
        case syntax.Quotient(top, bottom):
            return [(top, one), (bottom, -one)]
        case syntax.Power(base, syntax.Number(exponent)):
            return [(base, Fraction(str(exponent)))]
        case syntax.Root(base, syntax.Number(index)) if index:
            return [(base, 1 / Fraction(str(index)))]
        case syntax.Derivative(formula=formula, variable=variable, order=order):
            return [(formula, one), (Variable(variable), -one * order)]
        case syntax.Integral(formula=formula, variable=variable):
            return [(formula, one), (Variable(variable), one)]
    return []

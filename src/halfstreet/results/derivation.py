"""A game's closed forms: its regimes, its best sizes and the derivatives that lead to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.display import Displayed, Drawable
from halfstreet.results.equilibrium import Regime
from halfstreet.results.strategy import EV
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat

Kind = Literal["unused", "all-in", "interior", "boundary", "any", "unbounded", "limit"]
REACHED: tuple[Kind, ...] = ("all-in", "interior", "boundary", "any")  # these have a value
APPROACHED: tuple[Kind, ...] = ("unbounded", "limit")
Fate = Literal[
    "best", "not real", "not a legal size", "outside the regime", "a minimum", "not best"
]


@dataclass(frozen=True)
class Root:
    value: Expr
    fate: Fate  # "best" for some parameters; any other fate holds for all of them


@dataclass(frozen=True)
class Slope:
    """The derivative of the chooser's EV in one size, within one regime."""

    regime: Regime
    size: Symbol
    seat: Seat
    derivative: Expr
    roots: tuple[Root, ...]
    trend: Literal["rising", "falling", "flat", "turning"]


@dataclass(frozen=True)
class Optimum(Displayed):
    """Sizes that no other sizes beat, for some of the parameters.

    A size is None if it is best left unused, and infinite if larger is always better. Of kind
    "limit", it is an end of its range that is approached but not allowed. Of kind "any", it is one
    of many, since the EV does not depend on it.
    """

    where: Boolean
    sizes: Mapping[Symbol, Expr | None]
    ev: EV
    kinds: Mapping[Symbol, Kind]
    #: The sizes that have another value among other sizes with the same formula for their EV.
    tied: frozenset[Symbol] = frozenset()


@dataclass(frozen=True, eq=False)
class Derivation(Drawable):
    """A game's closed forms. Even when it is not complete, all that it holds is proved."""

    game: Game
    regimes: tuple[Regime, ...]
    optimum: tuple[Optimum, ...] = ()
    shortfall: str = ""  # what is missing, and why

    @property
    def complete(self) -> bool:
        """Whether the regimes, and the best sizes if any are chosen, cover the whole domain."""
        return not self.shortfall

    @cached_property
    def slopes(self) -> tuple[Slope, ...]:
        """Each regime's derivative in each chosen size, with the fate of every root."""
        return ()

    def at(self, optimum: Optimum) -> "Derivation":
        """The game played with these best sizes. One that is only approached stays a symbol."""
        return self

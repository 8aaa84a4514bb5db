"""A part of a claim's domain in which every quantity is one formula."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.conditions import TRUE, Condition, all_of
from halfstreet.notation import syntax
from halfstreet.notation.syntax import Function, Node

UNDEFINED = sympy.nan
UNUSED = Symbol("unused()")  # the best value of a size that is best left out
AMBIGUOUS = Symbol("ambiguous()")  # differs between equilibria, or could not be worked out


@dataclass(frozen=True, eq=False)
class Unused(Function):
    """Stands in a statement for a size that is left out."""

    @property
    def inputs(self) -> frozenset[Symbol]:
        return frozenset()


class Caveat(Flag):
    """What must be kept in mind about the values in a case."""

    NONE = 0
    STRATEGIC = auto()  # they may depend on which equilibrium is played
    INCOMPLETE = auto()  # there may be equilibria that the free symbols do not reach
    REPORTED = auto()  # a threshold is that of the one equilibrium that is reported
    TIED = auto()  # a best size is one of many
    TIED_INSIDE = auto()  # and it stands in a derivative or limit


@dataclass(frozen=True)
class Case:
    given: Condition = TRUE
    values: Mapping[Function, Expr] = field(default_factory=dict)
    hints: tuple[Boolean, ...] = ()  # parts of `given` that may narrow a game before it is solved
    free: tuple[Symbol, ...] = ()  # these choose among the equilibria
    limits: Condition = TRUE  # on the free symbols
    #: For a quantity at a decision, the equilibria that come to it, if not all do.
    reached: Mapping[Function, Condition] = field(default_factory=dict)
    approached: frozenset[Function] = frozenset()  # best sizes that no legal size attains
    edges: tuple[Condition, ...] = ()  # where there may be more equilibria than these
    #: Where the slopes so far are all from above, and where they are all from below.
    sides: tuple[Condition, ...] = ()
    caveats: Caveat = Caveat.NONE
    solved: tuple[Any, ...] = ()  # the games that have been read, so that none is read twice

    def reaching(self, node: Node) -> Condition:
        """The equilibria in which all of the node's quantities have a value."""
        return all_of(self.reached[part] for part in functions_in(node) if part in self.reached)

    @property
    def typical(self) -> Condition:
        """The equilibria in which every quantity has a value."""
        return all_of([self.limits, *self.reached.values()])

    @property
    def tied(self) -> bool:
        """Whether its values rest on a best size that is one of many."""
        return bool(self.caveats & (Caveat.TIED | Caveat.TIED_INSIDE))

    def lacks_best(self, node: Node) -> bool:
        """Whether the node speaks of a best size that is only approached."""
        return not self.approached.isdisjoint(functions_in(node))

    def narrowed(self, where: Condition, need: Function, value: Expr, **changes: Any) -> Case:
        values = {**self.values, need: value}
        return replace(self, given=self.given & where, values=values, **changes)


def functions_in(node: Node) -> Iterator[Function]:
    """What must be worked out to give the node a value, each after what it rests on.

    The inside of a derivative or limit is left out, since it is worked out by itself.
    """
    parts = (term for _, term in node.at) if isinstance(node, syntax.Calculus) else node.parts
    for part in parts:
        yield from functions_in(part)
    if isinstance(node, Function):
        yield node

"""Derivatives and limits of a formula that comes in pieces."""

from collections.abc import Iterator, Mapping, Sequence

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.conditions import FALSE, Condition
from halfstreet.algebra.prover import impossible
from halfstreet.algebra.roots import PositiveRoot
from halfstreet.algebra.translate import branches, defined
from halfstreet.errors import MethodError
from halfstreet.symbolic.pieces import Piece, Setting

Pieces = Sequence[tuple[Condition, Expr]]
AMBIGUOUS = Symbol("ambiguous()")  # stands for a value that differs between equilibria


def derivative_cases(
    pieces: Pieces, variables: Sequence[Symbol], at: Mapping[Symbol, Expr]
) -> Iterator[tuple[Condition, Expr]]:
    """Where pieces meet, each gives its own one-sided derivative."""
    for piece in _smooth(pieces):
        if piece.ev.has(PositiveRoot):
            raise MethodError("the derivative of a root that has no radical form")
        if not piece.ev.has(sympy.oo) and not impossible(piece.region.interior()):
            slope = AMBIGUOUS if piece.ev == AMBIGUOUS else piece.ev.diff(*variables)
            yield from _placed(Piece(piece.region, slope), at)


def limit_cases(
    pieces: Pieces, variable: Symbol, end: Expr, direction: str, at: Mapping[Symbol, Expr]
) -> Iterator[tuple[Condition, Expr]]:
    if end == -sympy.oo:
        raise MethodError("a limit at minus infinity")
    sides = [-1] if end == sympy.oo else [{"+": 1, "-": -1}[sign] for sign in direction]
    at = {symbol: value for symbol, value in at.items() if symbol != variable}
    for piece in _smooth(pieces):
        for side in sides:
            approach = {variable: Setting(end, side)}
            region = Piece(piece.region, sympy.S.Zero).at(approach).region
            if impossible(region):
                continue
            if piece.ev.free_symbols <= {variable}:
                value = sympy.limit(piece.ev, variable, end, "+" if side > 0 else "-")
                yield from _placed(Piece(region, value), at)
                continue
            limit = piece.at(approach)
            if not impossible(region & ~limit.region):
                raise MethodError("a limit that is infinite for some parameters")
            yield from _placed(limit, at)


def _smooth(pieces: Pieces) -> Iterator[Piece]:
    for region, formula in pieces:
        for where, branch in branches(formula):
            yield Piece(region & where & defined(branch), branch)


def _placed(piece: Piece, at: Mapping[Symbol, Expr]) -> Iterator[tuple[Condition, Expr]]:
    present = piece.region.symbols | piece.ev.free_symbols
    values = {symbol: value for symbol, value in at.items() if symbol in present}
    if all(value.is_finite is not False and not value.has(sympy.nan) for value in values.values()):
        placed = piece.at({symbol: Setting(value) for symbol, value in values.items()})
        if placed.region != FALSE:
            yield placed.region, placed.ev

"""The `plot` table, which says where figures look and has no part in the rules."""

from typing import Any

import sympy
from sympy import Expr, Symbol

from halfstreet.errors import InputError
from halfstreet.notation.formula import read_formula
from halfstreet.rules.assumptions import Assumptions
from halfstreet.rules.document import Document, as_list, as_text


def read_plot(
    value: Any, assumed: Assumptions, document: Document
) -> dict[Symbol, tuple[Expr, ...]]:
    """For each symbol named, one value or the two ends of an axis."""
    if not document.sound("assume", "choose"):
        return {}
    found = {}
    for name, given in document.table(value, assumed.symbols, "plot").items():
        with document.at("plot", name):
            symbol = assumed.symbols[name]
            ends = tuple(read_formula(as_text(item)).value for item in as_list(given))
            if len(ends) != 1 and not (len(ends) == 2 and ends[0] < ends[1]):
                raise InputError("give one number, or the two ends of an axis, such as [0, 2].")
            if not assumed.allow(sympy.And(symbol >= ends[0], symbol <= ends[-1])):
                raise InputError(f"the assumptions allow no such {name}. Choose other numbers.")
            found[symbol] = ends
    return found

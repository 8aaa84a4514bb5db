"""A function's parameter may be a name of the notation too, and then be meant in two ways."""

from sympy import Symbol

from halfstreet.notation import syntax
from halfstreet.notation.syntax import Term


def hides_symbol(namesake: Term, symbol: Symbol) -> bool:
    """Whether an entry like `S = "B"` or `B = "B/2"` gives the symbol's name to another amount.

    One like `b = "best(b)"` or `b = "(1 + S)/2"` only gives the symbol a value.
    """
    meaning = syntax.unnamed(namesake)
    if meaning == syntax.Variable(symbol) or meaning.has(syntax.Answer):
        return False
    return symbol in meaning.variables or bool(meaning.variables and not meaning.has(syntax.Sum))


def stays_behind(namesake: Term, body: Term) -> bool:
    """Whether a part of the body depends on what the namesake stands for, but not on the argument.

    With `s = "b/P"`, the call frequency in `G(s) = "s*c"` does. The P in `H(s) = "s*P"` is a unit.
    """
    meaning = syntax.unnamed(namesake)
    if meaning.has(syntax.Answer):
        return meaning in body.walk()
    if isinstance(meaning, syntax.Quotient) and syntax.is_symbol(meaning.bottom):
        meaning = meaning.top if meaning.top.variables else meaning
    return bool(body.variables & meaning.variables)

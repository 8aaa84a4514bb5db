"""A claim: a printed statement about a game, read and ready to be judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.errors import Problem
from halfstreet.notation import syntax
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.names import Name
from halfstreet.notation.syntax import Statement, Term
from halfstreet.propositions.glossary import OPEN, Entry
from halfstreet.propositions.proposition import Proposition, split_values
from halfstreet.propositions.quantities import Quantity, quantities_in
from halfstreet.propositions.readings import Readings
from halfstreet.rules.game import Game


@dataclass(frozen=True, eq=False)
class Claim:
    """The judge reads the propositions and their readings. The SymPy forms are for showing."""

    source: str
    id: str
    says: str  # LaTeX, as it is printed
    note: str
    game: Game | None
    game_name: str
    as_read: Statement  # with the claim's own `where` and `iff`
    proposition: Proposition
    correction: str  # LaTeX for the right form, which is still to be proved
    right_form: Proposition | None
    expect: str
    equilibria: Literal["all", "some"]
    origin: Literal["printed", "prose", "ours"]
    symbols: tuple[Symbol, ...]  # free variables that are not the game's
    notation: tuple[tuple[Entry, Term], ...]  # the entries that it uses, with their meanings
    file: str  # where the formula stands: in the article, or else in the claims file
    line: int
    other_readings: Readings = field(default_factory=Readings)
    problems: tuple[Problem, ...] = ()  # why it could not be read; it then says nothing
    sentence: str = ""  # the article's sentence, with "[this]" in the formula's place
    right_readings: Readings = field(default_factory=Readings)  # the correction's other readings

    @property
    def open_names(self) -> tuple[str, ...]:
        """The names in it whose meanings the notation leaves open."""
        return tuple(entry.key for entry, _ in self.notation if entry.meaning == OPEN)

    @property
    def hidden_symbols(self) -> tuple[Symbol, ...]:
        """Its own symbols that its formula spells too, but as entries that do not use them."""
        plain = {entry.name: x for entry, x in self.notation if entry.parameters is None}
        meanings = ((symbol, plain.get(Name.of_symbol(symbol.name))) for symbol in self.symbols)
        return tuple(symbol for symbol, x in meanings if x and symbol not in x.variables)

    @property
    def read_as(self) -> str:
        """The statement in plain syntax, with those conditions that speak of a quantity."""
        if self.problems:
            return ""
        said, iff = explicit(self.as_read.said), self.as_read.iff
        said = said if iff is None else f"({said}) iff ({explicit(iff)})"
        tests = (t for t in syntax.conjuncts(self.as_read.given) if t.has(syntax.Function))
        where = syntax.conjunction(tests)
        return said if where == syntax.And() else f"{said}, where {explicit(where)}"

    @property
    def statement(self) -> Boolean:
        """In SymPy, where each quantity is a symbol that is named by its spelling."""
        return to_sympy(self.as_read.said).value

    @property
    def iff(self) -> Boolean | None:
        """The condition that the statement is said to be equivalent to."""
        return None if self.as_read.iff is None else to_sympy(self.as_read.iff).guarded

    @property
    def fixed(self) -> tuple[tuple[Symbol, Expr], ...]:
        """The symbols to which `where` gives a value."""
        values, _ = split_values(syntax.conjuncts(self.as_read.given), self.game)
        return tuple((symbol, to_sympy(value).value) for symbol, value in values.items())

    @property
    def where(self) -> Boolean:
        """The rest of the stated domain."""
        _, rest = split_values(syntax.conjuncts(self.as_read.given), self.game)
        return to_sympy(syntax.And(tuple(rest))).guarded

    @property
    def quantities(self) -> Mapping[Symbol, Quantity]:
        """By their symbols, each after those that its `at` holds."""
        read = self.as_read
        found = quantities_in(read.said, read.given, read.iff or syntax.And())
        return {to_sympy(quantity).value: quantity for quantity in found}

    @property
    def names(self) -> Mapping[Expr, str]:
        """The writer's LaTeX for a quantity's symbol."""
        meanings = ((to_sympy(term).value, entry.key) for entry, term in reversed(self.notation))
        return {symbol: key for symbol, key in meanings if symbol in self.quantities}

"""A writer's notation, resolved against one claim's game."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from sympy import Symbol

from halfstreet.errors import InputError, Problem
from halfstreet.notation import syntax
from halfstreet.notation.conversion import checked
from halfstreet.notation.formula import Argument, Function, Scope, names_in, parse_formula
from halfstreet.notation.macros import Macro
from halfstreet.notation.names import Name, Notation
from halfstreet.notation.syntax import Term
from halfstreet.notation.words import ascii_name, listed, quoted
from halfstreet.propositions.arguments import hides_symbol, stays_behind
from halfstreet.propositions.quantities import Unknown, as_function_of

OPEN = "?"  # in place of a meaning that the writer has still to give
Meaning = TypeVar("Meaning", bound=Callable[..., Term])


@dataclass(frozen=True)
class Entry:
    """One line of a notation table."""

    key: str  # as the writer spells it
    name: Name
    parameters: tuple[str, ...] | None  # None unless it is a function
    meaning: str  # in plain syntax
    place: str

    def label(self, symbols: Container[str]) -> str:
        """Its name, with those arguments that are not symbols and so are part of the name."""
        words = [word for word in self.parameters or () if word not in symbols]
        return f"{self.name}({', '.join(words)})" if words else str(self.name)


class Glossary:
    """Reads an entry only when a formula uses it, so one table can serve several games.

    An entry in a later table takes the place of one in an earlier table.
    """

    def __init__(
        self,
        tables: Sequence[Sequence[Entry]],
        symbols: Mapping[str, Symbol],
        quantities: Mapping[str, Function],
    ) -> None:
        self._tables, self._symbols, self._quantities = tables, symbols, quantities
        self._entries = [entry for table in tables for entry in table]
        self._plain = {entry.name: entry for entry in self._entries if entry.parameters is None}
        self._meanings: dict[Entry, Term | None] = {}
        self.used: dict[
            Entry, Term
        ] = {}  # the entries that formulas have used, with their meanings

    def notation(self, macros: Mapping[str, Macro]) -> Notation:
        """The names for LaTeX, where an entry hides a symbol that is spelled like it."""
        spelled: dict[Name, list[str]] = {}
        for name in self._symbols:
            spelled.setdefault(Name.of_symbol(name), []).append(name)
        symbols: dict[Name, Callable[[], Term]] = {
            name: partial(_refuse_clash, str(name), names)
            if names[1:]
            else partial(syntax.Variable, self._symbols[names[0]])
            for name, names in spelled.items()
        }
        return Notation(symbols | self._terms(), self._functions(), macros)

    def scope(self) -> Scope:
        """The names for plain syntax, where a symbol is always the game's own."""
        return Scope(
            symbols=self._symbols,
            functions=_by_identifier(self._functions()) | dict(self._quantities),
            terms=_by_identifier(self._terms()),
            remedy="Add it to [notation] or `symbols`",
            calculus=True,
        )

    def _terms(self) -> dict[Name, Callable[[], Term]]:
        return {name: partial(self._named, entry, (), {}) for name, entry in self._plain.items()}

    def _functions(self) -> dict[Name, Function]:
        names = (entry.name for entry in self._entries if entry.parameters is not None)
        return {name: partial(self._call, name) for name in names}

    def _variables(self, entry: Entry) -> dict[str, Symbol]:
        """A parameter that is a symbol of the game stays that symbol, so EV(b) can vary with b.

        So does another name for that symbol, unless the entry uses both. Any other has an
        assumption that keeps it apart from a user's symbol of the same name.
        """
        parameters = entry.parameters or ()
        free = self._symbols.keys() - {*parameters, *names_in(entry.meaning)}
        meanings = {name: plain.meaning.strip() for name, plain in self._plain.items()}
        aliases = {name.identifier: self._symbols[x] for name, x in meanings.items() if x in free}
        spelled = {Name.of_symbol(name).identifier: x for name, x in self._symbols.items()}
        known = {**aliases, **spelled, **self._symbols}
        return {name: known.get(name, Symbol(name, finite=True)) for name in parameters}

    def _meaning(self, entry: Entry) -> Term:
        if entry.meaning == OPEN:
            return Unknown(entry.label(self._symbols), frozenset(self._symbols.values()))
        if entry not in self._meanings:
            self._meanings[entry] = None
            scope = replace(self.scope(), symbols={**self._symbols, **self._variables(entry)})
            try:
                self._meanings[entry] = self._bound(entry, parse_formula(entry.meaning, scope))
            except InputError as error:
                del self._meanings[entry]
                placed = (Problem(p.message, p.place or entry.place) for p in error.problems)
                raise InputError(*placed) from None
        if (meaning := self._meanings[entry]) is None:
            raise InputError(f"{quoted(entry.key)} is defined in terms of itself.")
        return meaning

    def _bound(self, entry: Entry, meaning: Term) -> Term:
        """A parameter also stands for a symbol of that name which only a quantity has."""
        own = {Name.of_symbol(name): x for name, x in self._variables(entry).items()}
        plain, meaning = meaning, as_function_of(meaning, own.values(), names=False)
        absent = [symbol for symbol in own.values() if symbol not in plain.variables]
        if meaning != as_function_of(plain, absent, names=False):
            raise InputError(
                f"{quoted(entry.key)} reads in two ways: a best size in it may be the best beside "
                "the argument, or be chosen together with it. For the first, hold the argument, "
                "as in best(c, b=b). For the second, give the best size an entry of its own."
            )
        found = ((s, own.get(Name.of_symbol(s.name), s)) for s in meaning.variables)
        strange = ((s, x) for s, x in found if s != x and s not in self._symbols.values())
        return syntax.substitute(meaning, {s: syntax.Variable(x) for s, x in strange})

    def _call(self, name: Name, given: list[Argument], keywords: dict[str, Argument]) -> Term:
        texts = tuple(ascii_name(argument.text) for argument in given)
        if keywords and not given and (entry := self._with_parameters(name, keywords)):
            return self._apply(entry, [keywords[word] for word in entry.parameters or ()])
        for table in reversed(self._tables) if not keywords else ():
            entries = [e for e in table if e.name == name and len(e.parameters or ()) == len(texts)]
            exact = [entry for entry in entries if entry.parameters == texts]
            if fitting := exact or [entry for entry in entries if self._fits(entry, texts)]:
                return self._apply(self._most_particular(fitting, texts), given)
        forms = listed(e.key for e in self._entries if e.name == name and e.parameters is not None)
        raise InputError(f"{name} is not declared for these arguments. Declared: {forms}.")

    def _with_parameters(self, name: Name, words: Collection[str]) -> Entry | None:
        """The entry for a call that names its arguments, as `V(b = 1)` does."""
        for table in reversed(self._tables):
            entries = [e for e in table if e.name == name and len(e.parameters or ()) == len(words)]
            if fitting := [entry for entry in entries if not self._labels(entry)]:
                return next((e for e in fitting if {*(e.parameters or ())} == {*words}), None)
        return None

    def _labels(self, entry: Entry) -> set[str]:
        """A parameter that the meaning ignores, like the Q of EV(Q), is part of the name."""
        used = self._meaning(entry).variables
        return {name for name, variable in self._variables(entry).items() if variable not in used}

    def _fits(self, entry: Entry, texts: Iterable[str]) -> bool:
        pairs = zip(entry.parameters or (), texts, strict=True)
        return all(name == text for name, text in pairs if name in self._labels(entry))

    def _most_particular(self, entries: list[Entry], texts: Sequence[str]) -> Entry:
        first, *others = sorted(entries, key=lambda entry: -len(self._labels(entry)))
        if others and len(self._labels(others[0])) == len(self._labels(first)):
            raise InputError(
                f"{first.name}({', '.join(texts)}) reads in two ways: by the entry "
                f"{quoted(first.key)}, or by {quoted(others[0].key)}. Rename one of them."
            )
        return first

    def _apply(self, entry: Entry, given: list[Argument]) -> Term:
        labels, variables = self._labels(entry), self._variables(entry)
        arguments = tuple(
            self._label(name) if name in labels else argument.read()
            for name, argument in zip(entry.parameters or (), given, strict=True)
        )
        values: dict[Symbol, Term] = {}
        for name, argument in zip(entry.parameters or (), arguments, strict=True):
            if name not in labels and values.setdefault(variables[name], argument) != argument:
                raise InputError(f"{quoted(entry.key)} has the argument {name} twice.")
        values = {s: term for s, term in values.items() if term != syntax.Variable(s)}
        for name, variable in variables.items():
            if variable in values:
                self._check_namesake(entry, name, variable, values[variable])
        if syntax.Infinity() in values.values():
            raise InputError(f"an argument of {quoted(entry.key)} is infinite. State a limit.")
        try:
            return checked(self._named(entry, arguments, values))
        except InputError as error:
            raise InputError(
                f"{quoted(entry.key)} is not defined at these arguments: {error}"
            ) from None

    def _label(self, name: str) -> syntax.Label:
        namesake = self._namesake(name)
        return syntax.Label(name, namesake.variables if namesake else frozenset())

    def _namesake(self, name: str) -> Term | None:
        """The meaning of the entry that is spelled like a parameter."""
        try:
            return self._meaning(self._plain[Name.of_symbol(name)])
        except (KeyError, InputError):  # there is none, or it is for another game
            return None

    def _check_namesake(self, entry: Entry, name: str, variable: Symbol, argument: Term) -> None:
        """Refuse an argument if its parameter is an entry too, and that leaves its effect open."""
        if (namesake := self._namesake(name)) is None:
            return
        if Name.of_symbol(name) in map(Name.of_symbol, self._symbols):
            unclear = name not in names_in(entry.meaning) and hides_symbol(namesake, variable)
        else:
            unclear = syntax.unnamed(argument) != syntax.unnamed(namesake) and variable.name == name
            unclear = unclear and stays_behind(namesake, self._meaning(entry))
        if unclear:
            raise InputError(
                f"{quoted(entry.key)} reads in two ways, since {name} is also an entry: it is not "
                "clear which symbols the argument sets. Give the parameter a new name, and use it "
                "in the meaning, as in 'V(t)' = \"ev(ip, b=t*P)\"."
            )

    def _named(
        self, entry: Entry, arguments: tuple[Term, ...], values: Mapping[Symbol, Term]
    ) -> Term:
        self.used[entry] = meaning = self._meaning(entry)
        return syntax.Named.of(entry.name.shown, arguments, meaning, values)


def _by_identifier(meanings: Mapping[Name, Meaning]) -> dict[str, Any]:
    """`V` and `V^+` are both V in plain syntax, where only a name that is spelled so may win."""
    names: dict[str, list[Name]] = {}
    for name in meanings:
        names.setdefault(name.identifier, []).append(name)
    found: dict[str, Any] = {}
    for word, rivals in names.items():
        rivals = [name for name in rivals if name == Name.of_symbol(word)] or rivals
        clash = partial(_refuse_clash, word, list(map(str, rivals)))
        found[word] = clash if rivals[1:] else meanings[rivals[0]]
    return found


def _refuse_clash(word: str, names: list[str], *_: object) -> Term:
    raise InputError(f"{word} reads in two ways: as {' or as '.join(names)}. Rename one of them.")

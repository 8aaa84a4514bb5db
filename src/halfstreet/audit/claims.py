"""Read a claims file."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sympy import Symbol

from halfstreet import library, limits
from halfstreet.article import Article, Equation, read_article
from halfstreet.article.excerpts import excerpt
from halfstreet.article.sentences import Sentence, sentence_of
from halfstreet.audit.stating import (
    check_correction,
    with_correction,
    with_products,
    with_statement,
)
from halfstreet.audit.variants import variant
from halfstreet.errors import InputError, Problem
from halfstreet.notation import syntax
from halfstreet.notation.arithmetic import Misread
from halfstreet.notation.formula import Scope, parse_condition
from halfstreet.notation.macros import Macro
from halfstreet.notation.names import Notation, read_heading
from halfstreet.notation.statements import read_statement
from halfstreet.notation.syntax import Statement, Test
from halfstreet.notation.tokens import displayed
from halfstreet.notation.words import quoted, symbol_name
from halfstreet.propositions.claim import Claim
from halfstreet.propositions.glossary import Entry, Glossary
from halfstreet.propositions.proposition import Proposition, split_values
from halfstreet.propositions.quantities import quantity_functions
from halfstreet.rules.document import Key, as_list, as_text, find_file, one_of, read_toml
from halfstreet.rules.files import load
from halfstreet.rules.game import Game

__all__ = ["Claim", "Claims", "load_claims"]

_FILE_KEYS = ("title", "credit", "summary", "game", "article", "notation", "claim")
_CLAIM_KEYS = (
    *("id", "says", "equation", "after", "nth", "origin", "note", "game", "with", "symbols"),
    *("notation", "where", "iff", "correction", "expect", "equilibria"),
)
_EXPECTED = ("proved", "restricted", "refuted", "checked")


@dataclass(frozen=True, eq=False)
class Claims:
    source: str  # the bundled name, or the file's stem
    path: Path
    title: str
    credit: str
    claims: tuple[Claim, ...]
    uncovered: tuple[Equation, ...] = ()  # the article's numbered equations that no claim reads
    warnings: tuple[str, ...] = ()  # from the article, and from the claims' games
    summary: str = ""  # the conclusion in words, for the report's abstract
    article: Article | None = None
    unchecked: tuple[Equation, ...] = ()  # all of the article's statements that no claim checks


def load_claims(
    name_or_path: str | Path, *, keep_going: bool = False, time_limit: float | None = None
) -> Claims:
    """Read a claims file, or the bundled one of that name.

    With `keep_going`, a formula that cannot be found or read does not raise InputError as long as
    another can be. Its claim then has `problems`. The time limit is for reading the article, and
    for reading each claim with its game.
    """
    path = find_file(name_or_path, library.claims())
    if keep_going:
        with suppress(InputError):
            claims = _ClaimsReader(path, time_limit, keep_going=True).read()
            if not all(claim.problems for claim in claims.claims):
                return claims
    return _ClaimsReader(path, time_limit).read()  # which reports every problem together


class _ClaimsReader:
    def __init__(self, path: Path, time_limit: float | None, *, keep_going: bool = False) -> None:
        self.path, self.time_limit, self.keep_going = path, time_limit, keep_going
        keys, self.document = read_toml(path)
        if "claim" not in keys and ("oop" in keys or "ip" in keys):
            message = "this is a game, not a claims file. Name it in a claims file's `game`."
            raise InputError(Problem(message, str(path)))
        self.keys = self.document.table(keys, _FILE_KEYS)
        self.games: dict[Path, Game] = {}
        self.covered: dict[tuple[str, int, str], bool] = {}  # whether each can be judged, too
        self.article: Article | None = None
        with self.document.at("article"), limits.loading(time_limit):
            if "article" in self.keys:
                self.article = read_article(path.parent / as_text(self.keys["article"]))

    def read(self) -> Claims:
        document = self.document
        title, credit, summary = (self._text(self.keys, (), key) for key in _FILE_KEYS[:3])
        self._entries(self.keys, (), self.article.macros if self.article else {})
        claims: dict[str, Claim] = {}
        tables = as_list(self.keys.get("claim", []))
        if not tables:
            document.refuse("there are no claims. Add a [[claim]] with `id` and `says`.")
        for index, value in enumerate(tables):
            with document.at("claim", index), limits.loading(self.time_limit):
                claim = self._claim(document.table(value, _CLAIM_KEYS, "claim", index), index)
                if claim and claims.setdefault(claim.id, claim) is not claim:
                    raise InputError(
                        f"two claims have the id {quoted(claim.id)}. Rename one; `equation` can "
                        "say which of the article's equations it reads."
                    )
        document.finish()
        article, stem = self.article, self.path.stem
        equations, statements = (article.equations, article.statements) if article else ((), ())
        warnings = [f"{path}: {w}" for path, game in self.games.items() for w in game.warnings]
        return Claims(
            source=stem,
            path=self.path,
            title=title or stem,
            credit=credit,
            claims=tuple(claims.values()),
            uncovered=tuple(
                e for e in equations if e.number and e.text and e.key not in self.covered
            ),
            warnings=(*(article.warnings if article else ()), *warnings),
            summary=summary,
            article=article,
            unchecked=tuple(e for e in statements if not self.covered.get(e.key)),
        )

    def _text(self, table: Mapping[str, Any], key: Key, name: str) -> str:
        with self.document.at(*key, name):
            return as_text(table.get(name, ""))
        return ""

    def _choice(self, table: Mapping[str, Any], key: Key, name: str, *choices: str) -> Any:
        with self.document.at(*key, name):
            return one_of(table.get(name, choices[0]), choices)
        return choices[0]

    def _claim(self, table: dict[str, Any], index: int) -> Claim | None:
        document, key = self.document, ("claim", index)
        expect = self._choice(table, key, "expect", *_EXPECTED)
        equilibria = self._choice(table, key, "equilibria", "all", "some")
        origin = self._choice(table, key, "origin", "printed", "prose", "ours")
        name = self._text(table, key, "id") or self._text(table, key, "equation")
        if not name:
            raise InputError("a claim needs an `id`, such as its equation's number or label.")
        game_name, game = self._game(table, key)
        nothing = syntax.Or()
        unread = Claim(
            source=self.path.stem,
            id=name,
            says="",
            note=self._text(table, key, "note"),
            game=game,
            game_name=game_name,
            as_read=Statement(nothing),
            proposition=Proposition(nothing, None, (), ()),
            correction="",
            right_form=None,
            expect=expect,
            equilibria=equilibria,
            origin=origin,
            symbols=tuple(self._symbols(table, key, game.symbols if game else {}).values()),
            notation=(),
            file=str(self.path),
            line=document.line(*key),
        )
        try:
            printed = self._printed(table, key, name)
            unread = replace(unread, says=printed.text, file=printed.file, line=printed.line)
            article = None if "says" in table else self.article
            sentence = sentence_of(article, printed) if article else None
            unread = replace(unread, sentence=str(excerpt(sentence)) if sentence else "")
            self.covered.setdefault(printed.key, False)
            claim = self._stated(unread, printed, sentence, table, key)
        except InputError as error:
            if not (self.keep_going and error.problems):
                raise
            place = document.place(*key)
            placed = tuple(Problem(p.message, p.place or place) for p in error.problems)
            return replace(unread, problems=placed)
        self.covered[printed.key] |= bool(claim and not claim.open_names)
        return claim

    def _stated(
        self,
        claim: Claim,
        printed: Equation,
        sentence: Sentence | None,
        table: dict[str, Any],
        key: Key,
    ) -> Claim | None:
        """The claim with its formula, its domain and its correction."""
        document, game = self.document, claim.game
        symbols = dict(game.symbols if game else {}) | {s.name: s for s in claim.symbols}
        tables = [self._entries(self.keys, (), printed.macros)]
        tables.append(self._entries(table, key, printed.macros))
        glossary = Glossary(tables, symbols, quantity_functions(game, self._load, symbols))
        conditions = self._conditions(table, key, "where", scope := glossary.scope())
        values, _ = split_values(syntax.conjuncts(syntax.conjunction(conditions)), game)
        dependent = [symbol for symbol, value in values.items() if value.variables]
        notation = replace(glossary.notation(printed.macros), dependent=dependent)

        said = corrected = None
        with nullcontext() if self.keep_going else document.at(*key, "says"):
            said = _read_printed(printed, notation, "says" not in table)
        correction = self._text(table, key, "correction")
        with document.at(*key, "correction"):
            corrected = read_statement(correction, notation) if correction else None
            if corrected:
                check_correction(corrected)
        equivalents = self._conditions(table, key, "iff", scope)
        if said is None:
            return None
        claim = replace(
            claim,
            says=printed.text if "says" in table and not printed.macros else _shown(printed),
            notation=tuple(glossary.used.items()),  # before the formulas beside it are read
            correction=displayed(correction, printed.macros) if corrected else "",
        )
        own = conditions if "where" in table else None
        claim = with_statement(claim, said, own, equivalents, sentence, notation)
        if factors := notation.terms.keys() & notation.functions.keys():
            with suppress(InputError):  # the name without an argument is for another game
                other = replace(notation, factors=factors)
                again = read_statement(printed.whole_text(), other)
                claim = with_products(
                    claim, with_statement(claim, again, own, equivalents, sentence, other)
                )
        return with_correction(claim, said, corrected) if corrected else claim

    def _printed(self, table: dict[str, Any], key: Key, name: str) -> Equation:
        """The claim's formula, from the article unless the claim gives it."""
        if (
            len(sources := [source for source in ("says", "equation", "after") if source in table])
            > 1
        ):
            raise InputError(f"give `{sources[0]}` or `{sources[1]}`, not both.")
        if "nth" in table and "after" not in table:
            raise InputError("`nth` counts from the words in `after`. Add them.")
        if "says" in table:
            line, macros = self.document.line(*key, "says"), self.article and self.article.macros
            return Equation("", str(self.path), line, (), as_text(table["says"]), macros or {})
        if self.article is None:
            if "article" in self.keys:
                raise InputError  # the article's own problem is reported
            raise InputError("this claim has no formula. Add `says`, or name an `article`.")
        if "after" not in table:
            return self.article.find(as_text(table.get("equation", name)))
        if type(nth := table.get("nth", 1)) is not int or nth < 1:
            raise InputError("`nth` counts the formulas after the words: 1, 2, 3 and so on.")
        return self.article.after(as_text(table["after"]), nth)

    def _game(self, table: dict[str, Any], key: Key) -> tuple[str, Game | None]:
        owner = (table, key) if "game" in table else (self.keys, ())
        name, game = self._text(*owner, "game"), None
        if not name:
            if "with" in table:
                raise InputError("`with` changes a game, but the claim has none. Add `game`.")
            return "", None
        with self.document.at(*owner[1], "game"):
            game = self._load(name)
        if game is None:
            raise InputError  # the game's own problems are reported
        if "with" not in table:
            return Path(name).stem, game
        return f"{Path(name).stem} (variant)", variant(game, table["with"], self.document, key)

    def _load(self, name: str) -> Game:
        path = find_file(name, library.games(), self.path.parent)
        if path not in self.games:
            self.games[path] = load(path)
        return self.games[path]

    def _symbols(
        self, table: dict[str, Any], key: Key, own: Mapping[str, Symbol]
    ) -> dict[str, Symbol]:
        names = []
        for item in as_list(table.get("symbols", [])):
            with self.document.at(*key, "symbols"):
                names.append(symbol_name(as_text(item)))
        return {name: Symbol(name) for name in names if name not in own}

    def _entries(
        self, table: Mapping[str, Any], key: Key, macros: Mapping[str, Macro]
    ) -> list[Entry]:
        notation = table.get("notation", {})
        entries: dict[object, Entry] = {}
        known = notation if isinstance(notation, dict) else ["names in LaTeX"]
        for spelling, meaning in self.document.table(notation, known, *key, "notation").items():
            with self.document.at(*key, "notation", spelling):
                _check_backslashes(spelling)
                heading = read_heading(spelling, macros)
                if heading in entries:
                    raise InputError(f"this is the same name as {quoted(entries[heading].key)}.")
                place = self.document.place(*key, "notation", spelling)
                entries[heading] = Entry(
                    displayed(spelling, macros), *heading, as_text(meaning), place
                )
        return list(entries.values())

    def _conditions(
        self, table: Mapping[str, Any], key: Key, name: str, scope: Scope
    ) -> list[Test]:
        conditions = []
        for item in as_list(table.get(name, [])):
            with self.document.at(*key, name):
                conditions.append(parse_condition(as_text(item), scope))
        return conditions


def _shown(printed: Equation) -> str:
    return displayed(printed.text, printed.macros)


def _check_backslashes(latex: str) -> None:
    # In double quotes, TOML reads the start of \frac, \beta, \text and \right as an escape.
    if any(escape in latex for escape in ("\f", "\b", "\r", "\text", "\times")):
        raise InputError("TOML has eaten a backslash. Put LaTeX in single quotes.")


def _read_printed(printed: Equation, notation: Notation, in_article: bool) -> Statement:
    if not in_article:
        _check_backslashes(printed.text)
    try:
        return read_statement(printed.whole_text(), notation)
    except InputError as error:
        if not in_article:
            raise
        lines = printed.text.count("\n", 0, error.position) if isinstance(error, Misread) else 0
        place = f"{printed.file}:{printed.line + lines}"
        raise InputError(*(Problem(p.message, p.place or place) for p in error.problems)) from None

"""A game: its rules, and nothing about how to play it."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from halfstreet.display import Displayed
from halfstreet.errors import InputError, MethodError
from halfstreet.rules.any_sizes import has_any
from halfstreet.rules.betting import Betting, sizes_in_several_spots
from halfstreet.rules.comparing import Comparer
from halfstreet.rules.document import Document
from halfstreet.rules.elimination import bounds_on_sizes
from halfstreet.rules.intervals import Breakpoints, breakpoints
from halfstreet.rules.parts import Hand, Interval, Lock, Pair, Player, Runout, Seat, Size
from halfstreet.rules.reading import RuleReader
from halfstreet.rules.tree import Tree

_WITH_FORMULAS = (
    "pot",
    "stack",
    "oop",
    "ip",
    "locks",
    "deck",
    "runouts",
    "blockers",
    "equities",
    "upset",
)


@dataclass(frozen=True, init=False)
class Game(Displayed):
    """A game, from the keys of a game file. Formulas may be text, numbers or SymPy expressions.

    >>> game = Game(choose=["b"], oop={"range": ["K"]}, ip={"range": ["A", "Q"], "bets": ["b"]})
    >>> list(game.tree.decisions)
    ['', 'check', 'check bet(b)']
    """

    title: str
    pot: Expr
    stack: Expr | None
    assume: tuple[Boolean, ...]
    choose: tuple[Symbol, ...]
    deal: str
    streets: int
    max_raises: int
    oop: Player
    ip: Player
    board: tuple[str, ...] = ()
    locks: tuple[Lock, ...] = ()
    # In a result of a game with the size "any": the part of its tree that has the sizes in use.
    outline: Tree | None = field(default=None, repr=False)
    min_raise: bool = False
    deck: tuple[tuple[str, Expr], ...] = ()  # copies by name; a hand's weight counts its copies
    runouts: tuple[Runout, ...] = ()
    blockers: tuple[Pair, ...] = ()
    equities: tuple[Pair, ...] = ()
    upset: Expr = sympy.S.Zero
    # Chosen sizes that meet different bets or stacks. Each is all in, or absent, where it must be.
    in_several_spots: tuple[Symbol, ...] = field(default=(), repr=False)
    # The conditions for locked actions to be on offer, where the other rules do not imply them.
    lock_bounds: tuple[Boolean, ...] = field(default=(), compare=False, repr=False)
    lesson: str = field(default="", compare=False)  # what the game means at the table
    description: str = field(default="", compare=False)
    credit: str = field(default="", compare=False)
    # For figures only: the value at which to hold a symbol, or the two ends of its axis.
    plot: Mapping[Symbol, tuple[Expr, ...]] = field(default_factory=dict, compare=False, repr=False)
    # The keys as given, with formulas as text: Game(**game.rules) == game. A changed copy has none.
    rules: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    cautions: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __init__(self, document: Document | None = None, /, **rules: Any) -> None:
        reader = RuleReader(rules, document or Document())
        vars(self).update(reader.fields())
        vars(self).update(reader.finish(self))
        vars(self).update(in_several_spots=sizes_in_several_spots(self))
        # These were worked out before the locks and the spots were known.
        vars(self).pop("domain", None)
        vars(self).pop("_given", None)
        if self.locks or self.in_several_spots:
            vars(self).pop("tree", None)
        vars(self).update(lock_bounds=self._lock_bounds())

    def _lock_bounds(self) -> tuple[Boolean, ...]:
        if not (self.locks and self.symbols) or self.any_size:
            return ()
        # A lock that demands a bet or raise is itself a rule that the wager must be possible.
        needs = (
            x | (lock.action.startswith(("bet", "raise")) and lock.frequency > 0)
            for lock in self.locks
            for x in sympy.And.make_args(self.tree.offers(lock))
        )
        free = Comparer(sympy.And.make_args(self.changed(locks=()).domain))
        return tuple(x for x in dict.fromkeys(needs) if x.free_symbols and free.possible(~x))

    @property
    def lock_demands(self) -> Boolean:
        """That a frequency is above 0, where only such a demand lets its lock limit a size."""
        limiting = (bound for bound in self.lock_bounds if bound.has(*self.choose))
        options = {x for bound in limiting for x in sympy.Or.make_args(bound)}
        return sympy.And(*options.intersection(lock.frequency > 0 for lock in self.locks))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is allowed, but may not be what the writer meant."""
        return self.cautions + (() if self.any_size else self.tree.warnings)

    def player(self, seat: Seat) -> Player:
        return getattr(self, seat)

    @property
    def uniform(self) -> bool:
        return self.oop.uniform or self.ip.uniform

    @property
    def any_size(self) -> bool:
        """Whether some bet or raise has the size "any"."""
        return any(has_any(player.bets + player.raises) for player in (self.oop, self.ip))

    @property
    def total(self) -> Expr:
        """What the two players' EVs add up to: the starting pot with the blinds."""
        return self.pot + self.oop.blind + self.ip.blind

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        """The parameters and chosen sizes by name. They carry no SymPy assumptions."""
        found = set(self.choose).union(*(condition.free_symbols for condition in self.assume))
        return {symbol.name: symbol for symbol in sorted(found, key=str)}

    @property
    def parameters(self) -> tuple[Symbol, ...]:
        """The symbols that nobody chooses."""
        return tuple(symbol for symbol in self.symbols.values() if symbol not in self.choose)

    @cached_property
    def tree(self) -> Tree:
        if self.outline:
            return self.outline
        if self.any_size:
            raise InputError(
                'this needs a finite tree, and the size "any" has none. List the sizes, or use '
                "`solve` or `derive`."
            )
        return Betting(self).tree()

    def comparer(self) -> Comparer:
        return Comparer((*self.assume, *(size > 0 for size in self.choose)))

    @cached_property
    def domain(self) -> Boolean:
        """The assumptions, that every size is legal, and that every locked action exists."""
        return sympy.And(*self._given, *(() if self.any_size else self.tree.later_bounds))

    @cached_property
    def _given(self) -> tuple[Boolean, ...]:
        """What stays true of the symbols when a later size is fixed or left out."""
        if self.any_size:  # a size that does not fit is all in
            return self.assume
        offered = map(self.tree.offers, self.locks)
        positive = (size > 0 for size in self.choose)
        whole = sympy.And(*self.assume, *positive, *self.tree.opening_bounds, *offered)
        parts = sympy.And.make_args(whole)
        # These follow from the others, but must outlast a size that is left out.
        bounds = (x for size in self.choose for x in bounds_on_sizes(parts, size, self.choose))
        return tuple(dict.fromkeys((*parts, *bounds)))

    @cached_property
    def breakpoints(self) -> Breakpoints:
        """The hands at which the density of a [0,1] range may change."""
        return breakpoints(self.oop.intervals + self.ip.intervals, self.comparer())

    @cached_property
    def cases(self) -> tuple[tuple[Boolean, Game], ...]:
        """The parts of the domain in which the tree keeps one shape, each with its own game.

        There are several if a size is all in or is not offered for some values only, or if the
        ends of intervals can change their order. `tree` has the lines of all the parts, with the
        amounts that hold where every size fits.
        """
        from halfstreet.algebra.prover import may_hold  # z3 is slow to import

        forks = (*(() if self.any_size else self.tree.forks), *self.breakpoints.forks)
        if (fork := next(iter(forks), None)) is None:
            return ((sympy.true, self),)
        if fork in self.assume or sympy.to_nnf(~fork) in self.assume:
            raise MethodError(f"it could not be told where {fork}")
        found: list[tuple[Boolean, Game]] = []
        for side in (side for side in (fork, sympy.to_nnf(~fork)) if may_hold(self.domain & side)):
            parts = sympy.And.make_args(self.domain.xreplace({side: True, ~side: False}))
            case = self.changed(assume=(*sorted(set(parts) - {sympy.true}, key=str), side))
            found += [(side & where, game) for where, game in case.cases]
        return tuple(found)

    def chooser(self, size: Symbol) -> Seat:
        """The player who bets or raises a chosen size."""
        return next(seat for seat in Seat if size in self.player(seat).symbols)

    def is_only_a_size(self, symbol: Symbol) -> bool:
        """Whether it is chosen, or is a bet by itself and sets nothing else in the rules."""
        if symbol in self.choose:
            return True
        players = {seat.value: self.player(seat) for seat in Seat}
        bets = (size.value for player in players.values() for menu in player.bets for size in menu)
        bare = self.changed(**{k: replace(p, bets=(), raises=()) for k, p in players.items()})
        rules = tuple(getattr(bare, name) for name in _WITH_FORMULAS)
        return symbol in bets and _put(rules, {symbol: sympy.Dummy()}) == rules

    def changed(self, **rules: Any) -> Game:
        """A copy with other values for some fields, which are taken as they are."""
        game = copy.copy(self)
        kept = {field.name: getattr(self, field.name) for field in fields(self)}
        vars(game).clear()
        vars(game).update(kept | {"rules": {}} | rules)
        return game

    def substitute(self, values: Mapping[Symbol, Expr]) -> Game:
        """The game with numbers or formulas in place of symbols. Lines keep their spelling."""
        conditions = (_put(condition, values) for condition in self._given)
        return self.changed(
            lock_bounds=_put(self.lock_bounds, values),
            assume=tuple(sorted((c for c in conditions if c != sympy.true), key=str)),
            choose=tuple(size for size in self.choose if size not in values),
            **{name: _put(getattr(self, name), values) for name in _WITH_FORMULAS},
        )

    def without(self, size: Symbol) -> Game:
        """The game in which a chosen size is not on offer."""

        def streets(menus: tuple[tuple[Size, ...], ...]) -> tuple[tuple[Size, ...], ...]:
            return tuple(tuple(s for s in menu if size not in s.symbols) for menu in menus)

        def player(old: Player) -> Player:
            return replace(old, bets=streets(old.bets), raises=streets(old.raises))

        def is_moot(lock: Lock) -> bool:
            """Whether it holds anyway, since nobody can take that size any more."""
            names = [*lock.line.split(), *([lock.action] if lock.frequency == 0 else [])]
            return any(name in gone for name in names)

        menus = (menu for seat in (self.oop, self.ip) for menu in seat.bets + seat.raises)
        texts = [s.text for menu in menus for s in menu if size in s.symbols]
        gone = {f"{kind}({text})" for kind in ("bet", "raise") for text in texts}
        return self.changed(
            locks=tuple(lock for lock in self.locks if not is_moot(lock)),
            assume=tuple(sorted((c for c in self._given if not c.has(size)), key=str)),
            choose=tuple(other for other in self.choose if other != size),
            oop=player(self.oop),
            ip=player(self.ip),
        )


def _put(rule: Any, values: Mapping[Symbol, Expr]) -> Any:
    """A part of the rules, with values for the symbols in all its formulas."""
    if isinstance(rule, sympy.Basic):
        return rule if rule.is_Rational else rule.xreplace(values)
    if isinstance(rule, tuple):
        return tuple(_put(item, values) for item in rule)
    if isinstance(rule, Player | Hand | Interval | Size | Lock | Runout | Pair):
        return replace(rule, **{name: _put(part, values) for name, part in vars(rule).items()})
    return rule

"""From a game's rules to its closed forms."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import combinations

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.space import Space
from halfstreet.algebra.translate import condition
from halfstreet.analysis.sizes.candidates import Offer
from halfstreet.analysis.sizes.optimum import optima
from halfstreet.analysis.sizes.pieces import Piece
from halfstreet.analysis.sizes.slopes import slopes
from halfstreet.dispatch import regimes_of
from halfstreet.errors import InputError, LimitError, MethodError
from halfstreet.limits import leave_partial, partial_result
from halfstreet.notation.printing import words
from halfstreet.results.derivation import REACHED, Derivation, Optimum, Slope
from halfstreet.results.equilibrium import Regime
from halfstreet.rules.fixing import lost_locks
from halfstreet.rules.game import Game
from halfstreet.solvers.parametric.coordinates import reading_order
from halfstreet.solvers.parametric.cover import PartialError


def derive_exactly(game: Game) -> Derivation:
    """Solve the game for every allowed value of its parameters, and find its best sizes."""
    regimes: tuple[Regime, ...] = ()
    try:
        regimes = regimes_of(game)
        if game.lock_demands != sympy.true:
            raise MethodError(
                "a lock must not limit the choice of a size unless it demands a bet or raise. "
                f"Add {words(game.lock_demands)} to `assume`"
            )
        return _Derived(game, regimes, best_sizes(game))
    except LimitError as error:
        found = error.regimes if isinstance(error, PartialError) else ()
        return _incomplete(game, regimes, found, str(error))
    except KeyboardInterrupt as interrupt:
        found = partial_result(interrupt) or ()
        leave_partial(interrupt, _incomplete(game, regimes, found, "it was interrupted"))
        raise


def _incomplete(
    game: Game, whole: tuple[Regime, ...], some: tuple[Regime, ...], reason: str
) -> Derivation:
    if whole:
        return _Derived(game, whole, (), f"the best sizes are missing: {reason}")
    missing = "there may be more regimes" if some else "no regime was found"
    return _Derived(game, some, (), f"{missing}: {reason}")


@dataclass(frozen=True, eq=False)
class _Derived(Derivation):
    @cached_property
    def slopes(self) -> tuple[Slope, ...]:
        return tuple(slopes(self.game, self.regimes, self.optimum)) if self.optimum else ()

    def at(self, optimum: Optimum) -> Derivation:
        game = at_optimum(self.game, optimum)
        return _Derived(game, regimes_of(game))


@lru_cache(maxsize=64)
def best_sizes(game: Game) -> tuple[Optimum, ...]:
    """They hold only where the game's `lock_demands` do."""
    if not game.choose:
        return ()
    demands = dict.fromkeys(sympy.And.make_args(game.lock_demands), sympy.true)
    if bounds := [x for x in game.lock_bounds if x.xreplace(demands).has(*game.choose)]:
        raise MethodError(
            f"the locks need {words(sympy.And(*bounds))}, and a lock must not limit the choice of "
            'a size. Add that to `assume`, and offer any other size, such as "all-in", by itself'
        )
    subsets = (s for n in range(len(game.choose) + 1) for s in combinations(game.choose, n))
    menu = {}
    for unused in subsets:
        # A lock or `never` may leave no way to play without some size.
        with suppress(InputError) if unused else nullcontext():
            if not lost_locks(smaller := reduce(Game.without, unused, game)):
                menu[frozenset(unused)] = _offer(smaller)
    found = optima(game, menu)
    for optimum in found if game.locks else ():
        _check_sizes_that_meet(game, optimum)
    return found


def _check_sizes_that_meet(game: Game, optimum: Optimum) -> None:
    """The search takes two equal sizes as two actions. They are one, and a lock then binds both."""
    played = at_optimum(game, optimum)
    if _aliases(played) <= _aliases(game):
        return
    if lost_locks(played) or any(
        sympy.simplify(regime.ev.oop - optimum.ev.oop) != 0 for regime in regimes_of(played)
    ):
        raise MethodError(
            "the best EV is approached where two sizes become one action, which changes what a "
            "lock means. Keep the sizes apart in `assume`"
        )


def _aliases(game: Game) -> set[tuple[str, str]]:
    decisions = game.tree.decisions.values()
    return {(d.line, name) for d in decisions for action in d.actions for name in action.aliases}


def _offer(game: Game) -> Offer:
    wheres: dict[Expr, list[Boolean]] = {}
    for regime in regimes_of(game):
        wheres.setdefault(regime.ev.oop, []).append(regime.where)
    domain = condition(game.domain)
    pieces = [Piece(domain & condition(sympy.Or(*same)), ev) for ev, same in wheres.items()]
    return Offer(Space(reading_order(game), domain), pieces)


def at_optimum(game: Game, optimum: Optimum) -> Game:
    """The game at the best sizes, within the region where they are best."""
    game = at_sizes(game, optimum)
    return game.changed(assume=(*game.assume, *sympy.And.make_args(optimum.where)))


def at_sizes(game: Game, optimum: Optimum) -> Game:
    reached = {size: x for size, x in optimum.sizes.items() if optimum.kinds[size] in REACHED}
    unused = (size for size, value in optimum.sizes.items() if value is None)
    return reduce(Game.without, unused, game).substitute(reached)

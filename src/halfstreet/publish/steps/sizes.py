"""Choosing the sizes: each regime's derivative, the fate of its roots, and the winner."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy
from sympy import Expr, Symbol

from halfstreet.algebra.roots import PositiveRoot
from halfstreet.errors import LimitError
from halfstreet.limits import time_limit
from halfstreet.notation.printing import latex
from halfstreet.notation.shapes import length
from halfstreet.publish.document import (
    Block,
    Bullets,
    Formula,
    Heading,
    Math,
    Notation,
    Paragraph,
    Text,
    listing,
)
from halfstreet.publish.steps.phrases import EQUALS, SHORT, Voice, ev_of, hero, starred
from halfstreet.publish.steps.regimes import solved_steps
from halfstreet.rules.game import Game
from halfstreet.rules.parts import Seat
from halfstreet.symbolic.derive import Derivation
from halfstreet.symbolic.optimum import Optimum
from halfstreet.symbolic.slopes import Slope

PLAY_SECONDS = 30.0
_FATES = {
    "best": "is a maximum, and the best size where stated below",
    "not real": "is not real",
    "not a legal size": "is never a legal size",
    "outside the regime": "lies outside the regime",
    "a minimum": "is a minimum",
    "not best": "is matched or beaten by another size",
}
_TRENDS = {
    "rising": "It is never negative, so within the regime a larger size is at least as good.",
    "falling": "It is never positive, so within the regime a smaller size is at least as good.",
    "turning": "It changes sign.",
}
_KINDS = {
    "all-in": "all in",
    "interior": "where the derivative vanishes",
    "boundary": "on a boundary",
}


def slope_steps(derivation: Derivation, slopes: Sequence[Slope], voice: Voice) -> Iterator[Block]:
    several = len(derivation.regimes) > 1
    for slope in slopes:
        number = derivation.regimes.index(slope.regime) + 1
        whose = f"In regime {number}, " * several + f"{slope.seat.name}'s EV"
        if slope.trend == "flat":
            yield Paragraph(f"{whose} does not depend on ", slope.size, ".")
            continue
        ev, size = ev_of(slope.seat), slope.size
        change = rf"\frac{{\partial {ev.latex}}}{{\partial {latex(size)}}}"
        yield Paragraph(f"{whose} has the derivative")
        yield Formula(Notation(change, f"d{ev.text}/d{size}"), (voice.plain(slope.derivative),))
        roots = " Its roots:" if len(slope.roots) > 1 else " Its root:" * len(slope.roots)
        yield Paragraph(_TRENDS[slope.trend] + roots)
        if slope.roots:
            stated = (sympy.Eq(size, voice.plain(r.value), evaluate=False) for r in slope.roots)
            fates = (f" {_FATES[root.fate]}." for root in slope.roots)
            yield Bullets(tuple(zip(stated, fates, strict=True)))


def optimum_steps(best: Optimum, voice: Voice, game: Game | None = None) -> Iterator[Block]:
    verdicts = listing(_verdict(best, size) for size in best.sizes)
    if best.where == sympy.true:
        yield Paragraph("Everywhere, ", *verdicts, ":")
    elif length(where := voice.plain(best.where)) <= 2 * SHORT:
        yield Paragraph("For ", where, ", ", *verdicts, ":")
    else:
        yield from (Paragraph("In the region"), Formula(where), Paragraph(*verdicts, ":"))
    for size, value in best.sizes.items():
        if value is not None and best.kinds[size] in _KINDS:
            yield Formula(starred(size), (voice.plain(value),))
    seat = hero(game) if game else Seat.IP
    yield _ev(best, seat, voice)


def _verdict(best: Optimum, size: Symbol) -> Text:
    kind = best.kinds[size]
    if kind == "unused":
        return "the size ", size, " is best left unused"
    if kind == "unbounded":
        return "the larger ", size, " is the better, and the EV tends to a limit"
    if kind == "limit":
        return (
            "the nearer ",
            size,
            " is to ",
            best.sizes[size],
            " the better, and the EV tends to a limit",
        )
    return "the best ", size, f" is {_KINDS[kind]}"


def _ev(best: Optimum, seat: Seat, voice: Voice) -> Formula:
    """In terms of a best size, where that spares the reader its long root a second time."""
    ev, names = best.ev.of(seat), {}
    for size, value in best.sizes.items():
        if value is None:
            continue
        roots = [x for x in value.atoms(sympy.Pow) if x.exp == sympy.S.Half]
        if len(roots) == 1 and length(roots[0]) > SHORT and ev.has(roots[0].base):
            root, star = sympy.Dummy(), sympy.Dummy(size.name)
            if (line := value.xreplace({roots[0]: root}).as_poly(root)) and line.degree() == 1:
                solved = (star - line.nth(0)) / line.nth(1)
                ev = ev.xreplace({roots[0]: solved, 1 / roots[0]: 1 / solved})
                names[star] = starred(size)
    if not names:
        return Formula(ev_of(seat), (voice(ev),))
    typeset, typed = ({x: getattr(n, form) for x, n in names.items()} for form in ("latex", "text"))
    return Formula(
        ev_of(seat), (Math(voice(ev), typeset, {x: f"({n})" for x, n in typed.items()}),)
    )


def best_play(derivation: Derivation, voice: Voice) -> Iterator[Block]:
    """The strategies with the best sizes put in, where those hold no root."""
    blocks: list[Block] = []
    for best in derivation.optimum:
        values = [value for size, value in best.sizes.items() if best.kinds[size] in _KINDS]
        if not values or any(map(_has_root, values)):
            continue
        with suppress(LimitError), time_limit(PLAY_SECONDS):
            regimes = derivation.at(best).regimes
            for regime in regimes if len(regimes) <= 2 else ():
                where = voice.plain(best.where & regime.where if len(regimes) > 1 else best.where)
                sizes = (
                    (starred(size), EQUALS, voice.plain(value))
                    for size, value in best.sizes.items()
                    if best.kinds[size] in _KINDS
                )
                region = (", for ", where) if where != sympy.true else ()
                blocks += [
                    Paragraph("With ", *listing(sizes), *region, ":"),
                    *solved_steps(regime, voice),
                ]
    if blocks:
        yield from (Heading("Play with the best sizes"), *blocks)


def _has_root(value: Expr) -> bool:
    return value.has(sympy.CRootOf, PositiveRoot) or any(
        not power.exp.is_Integer for power in value.atoms(sympy.Pow)
    )

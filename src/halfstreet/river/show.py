"""A solved spot for the terminal, and as JSON."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from halfstreet.river.colours import action_colours
from halfstreet.river.sides import RARE
from halfstreet.river.solve import Mix, RiverSolution
from halfstreet.rules.holdem import grid
from halfstreet.rules.parts import Seat

FEW_CLASSES = 20  # up to here a table says more than the grid, in less room
SELDOM = 0.005  # the overview leaves out decisions that come up in a smaller share of deals
CELL = 5


def show(solution: RiverSolution, line: str | None = None) -> Group:
    """The EVs, every common decision, and one in full. Naming its line adds the class table."""
    decision = solution.decision(line)
    many = len(solution.by_class(decision.line)) > FEW_CLASSES
    parts: list[RenderableType] = [Text("\n".join(_headlines(solution))), overview(solution)]
    if many:
        parts.append(strategy_grid(solution, decision.line))
    if line is not None or not many:
        parts.append(class_table(solution, decision.line))
    return Group(*parts)


def _headlines(solution: RiverSolution) -> Iterator[str]:
    game, gap = solution.game, solution.exploitability
    if game.title:
        yield game.title
    counts = ", ".join(f"{seat.name} {len(game.player(seat).hands):,}" for seat in Seat)
    yield f"Board {' '.join(game.board)}. Pot {float(game.pot):g}. Combinations: {counts}."
    yield f"EV: OOP {solution.ev.oop:.3f}, IP {solution.ev.ip:.3f} (approximate)"
    if math.isfinite(gap):
        yield (
            f"Exploitability: {gap:.2g} chips, {gap / float(game.pot):.3%} of the pot, "
            f"after {solution.iterations:,} iterations"
        )
    if not solution.complete:
        missed = "that exploitability is above the target" if gap < math.inf else "a lock is unmet"
        yield f"Incomplete: a limit was reached, and {missed}."
    for paid in solution.locks:
        lock = paid.lock
        who = lock.hand or solution.decision(lock.line).seat.name
        how = f"incentive {paid.incentive:+z.2f}" if paid.reached else "met by never coming there"
        share = f"{100 * float(lock.frequency):.4g}%"
        yield f"Lock: {who} takes {lock.action} {share} of the time {when(lock.line)}; {how}"


def when(line: str) -> str:
    return f"after {line}" if line else "at the start"


def overview(solution: RiverSolution) -> Table:
    """How the whole range plays each decision that comes up."""
    rows = []
    for line, decision in solution.game.tree.decisions.items():
        if not decision.forced and (chance := solution.chance(line)) >= SELDOM:
            shares = solution.overall(line).frequencies.items()
            play = ", ".join(f"{name}\xa0{share:.0%}" for name, share in shares if share >= 0.005)
            rows.append([line or "(start)", f"{chance:.1%}", decision.seat.name, play])
    return table(["Line", "Deals", "Player", "Range"], rows, left=(0, 2, 3))


def class_table(solution: RiverSolution, line: str) -> Table:
    """Each class that comes to a decision: its share of the range there, and its play."""
    decision, whole = solution.decision(line), solution.overall(line)
    rows = [
        [name, *(f"{x:.1%}" for x in (mix.weight / whole.weight, *mix.frequencies.values()))]
        for name, mix in (present(solution, line) | {"All": whole}).items()
    ]
    title = f"{decision.seat.name} {when(decision.line)}"
    return table([title, "Share", *whole.frequencies], rows)


def present(solution: RiverSolution, line: str) -> dict[str, Mix]:
    """The classes that come to a decision."""
    classes = solution.by_class(line).items()
    return {name: mix for name, mix in classes if mix.weight > RARE * mix.dealt}


def strategy_grid(solution: RiverSolution, line: str) -> Text:
    """The 13 by 13 grid. The figures in its cells carry it where there is no colour."""
    decision, classes = solution.decision(line), present(solution, line)
    colours = action_colours(decision)
    passive = decision.actions[0].name
    text = Text(f"{decision.seat.name} {when(decision.line)}: ")
    text.append(f"how often each class does not {passive}\n")
    for name, share in solution.overall(line).frequencies.items():
        text.append(f" {name} {share:.1%} ", f"black on {colours[name]}").append(" ")
    for row in grid():
        mixes = [classes[name].frequencies if name in classes else {} for name in row]
        figures = [f"{1 - mix[passive]:z.0%}" if mix else "" for mix in mixes]
        for labels in (row, figures):
            cells = (_cell(*pair, colours) for pair in zip(labels, mixes, strict=True))
            text.append("\n").append(Text(" ").join(cells))
    return text


def _cell(label: str, mix: Mapping[str, float], colours: Mapping[str, str]) -> Text:
    cell, start = Text(label.center(CELL), "" if mix else "dim"), 0
    for name, total in zip(mix, accumulate(mix.values()), strict=True):
        cell.stylize(f"black on {colours[name]}", start, end := round(total * CELL))
        start = end
    return cell


def table(heads: list[str], rows: Iterable[list[str]], left: tuple[int, ...] = (0,)) -> Table:
    """Cells stay text: Rich reads no markup in them."""
    made = Table(box=box.SIMPLE_HEAD)
    for column, head in enumerate(heads):
        made.add_column(Text(head), justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        made.add_row(*map(Text, row))
    return made


def as_json(solution: RiverSolution) -> dict[str, Any]:
    """The keys of an exact solution. Numbers are strings there, so they are here."""
    return {
        "exact": False,
        "complete": solution.complete,
        "ev": {seat.value: _number(solution.ev.of(seat)) for seat in Seat},
        "exploitability": _number(solution.exploitability),
        "iterations": solution.iterations,
        "strategy": [
            {
                "line": play.line,
                "hand": play.hand,
                "action": play.action,
                "frequency": _number(round(play.frequency, 8)),
                "on_path": play.on_path,
            }
            for play in solution.strategy
        ],
        "locks": [
            {
                "line": paid.lock.line,
                "action": paid.lock.action,
                "hand": paid.lock.hand,
                "frequency": str(paid.lock.frequency),
                "incentive": _number(paid.incentive),
                "reached": paid.reached,
            }
            for paid in solution.locks
        ],
    }


def _number(value: float) -> str:
    return f"{value:.10g}" if math.isfinite(value) else "oo"

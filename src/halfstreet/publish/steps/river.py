"""From toy to table: whether AKQJT's small bet survives small raises, and real ranges."""

from collections.abc import Iterator, Sequence

from halfstreet import library
from halfstreet.publish.document import (
    Block,
    Code,
    Computed,
    Figure,
    Heading,
    Paragraph,
    Styled,
    Text,
    table,
)
from halfstreet.publish.figures.style import styled
from halfstreet.publish.steps.cells import IMPORTS
from halfstreet.publish.steps.source import literal
from halfstreet.river import figures, results, small_bets, toy
from halfstreet.river.batch import Batch, stored
from halfstreet.rules.files import load

_TOY = """\
def akqjt(p, raises):
    bets = [f"{{size}}%" for size in range({start}, {stop}, {step})]
    return halfstreet.Game(
        stack=10,
        max_raises=2,
        oop={{"range": {{"K": p, "J": 1 - p}}, "raises": [*raises, "all-in"]}},
        ip={{
            "range": {{"A": "1/4", "Q": "1/4", "T": "1/2"}},
            "bets": [*bets, "all-in"],
            "raises": ["all-in"],
        }},
    )


for p in map(sympy.Rational, {shares}):
    for raises in ([], {raises}):
        solution = halfstreet.solve(akqjt(p, raises))
        plays = [x for x in solution.strategy if (x.line, x.hand) == ("check", "Q")]
        taken = ", ".join(x.action for x in plays if x.frequency)
        print(f"p = {{float(p)}}, {{len(raises)}} small raises: Q plays {{taken}}")"""

_SPOT = """\
board = {board}
oop = {oop}
ip = {ip}

for bets in {menus}:
    spot = halfstreet.Game(
        board=board,
        stack=10,
        max_raises=2,
        oop={{"range": oop, "bets": {leads}, "raises": {raises}}},
        ip={{"range": ip, "bets": bets, "raises": ["all-in"]}},
    )
    solution = halfstreet.solve(spot, exploitability=0.0005)
    shares = {{size: solution.frequency(None, "check", f"bet({{size}})") for size in bets}}
    listed = ", ".join(f"{{size}} at {{share:.0%}}" for size, share in shares.items())
    print(f"IP gets about {{solution.ev.ip:.3f}}, and bets {{listed}}")"""


def river_steps(anchor: str = "river") -> list[Block]:
    return [
        Heading("From toy to table", 1, anchor),
        Paragraph(
            "Sigma finds that IP's thin value bet can be far below half the pot in the AKQJT game, "
            "and then looks for such bets in real hold'em. Here both steps are tested."
        ),
        Code(IMPORTS.replace("from IPython.display import display\n", "")),
        *_toy(),
        *_small_bets(stored("small-bets")),
        *_locks(stored("locking")),
    ]


def _toy() -> Iterator[Block]:
    bets, raises = toy.BETS, [f"{size}%" for size in toy.RAISES]
    step = bets[1] - bets[0]
    yield Heading("Small raises in the toy game")
    yield Paragraph(
        f"The article lets OOP raise only all in. Give IP the bets from {bets[0]}% to {bets[-1]}% "
        f"of the pot in steps of {step}, and all in, with a stack of ten pots. Then let OOP also "
        f"raise {', '.join(raises)}, and IP re-raise all in. Each game is solved exactly, so what "
        "follows is a fact about these grids, and not a proof for all sizes. The bundled claims "
        "file small-raises proves the closed form at this stack, for any bet and any one raise."
    )
    source = _TOY.format(
        start=bets[0],
        stop=bets[-1] + 1,
        step=step,
        shares=literal(toy.SHARES),
        raises=literal(raises),
    )
    found = toy.thin_bets()
    yield Computed(source, (_table(results.thin_bet_results(found)),))
    smallest = [
        _smallest([bet for bet in found if bet.small_raises is side]) for side in (False, True)
    ]
    yield Paragraph(
        f"Against all-in raises alone, Q {smallest[0]}. Against small raises too, it {smallest[1]}."
    )


def _smallest(bets: Sequence[toy.ThinBet]) -> str:
    sizes = [int(name[4:-2]) for bet in bets for name in bet.actions if name.endswith("%)")]
    return f"bets {min(sizes)}% of the pot at the least" if sizes else "never bets less than all in"


def _small_bets(batch: Batch) -> Iterator[Block]:
    small, half = small_bets.SMALL, small_bets.HALF
    yield Heading("Small bets on real rivers")
    yield Paragraph(
        f"In Sigma's Figures 14 and 15, a bet of {small} loses its frequency once {half} is "
        "offered. The article's ranges are not published, so ours are a rough model of a button "
        "against a big blind. Real spots are solved in floating point, so their figures are "
        "approximate."
    )
    yield Code(_spot(), (f"Here is one spot, first without the size of {half} and then with it.",))
    found = results.small_bet_results(batch)
    yield Paragraph(*_stored("small-bets"), found.caption)
    yield _table(found)
    findings = small_bets.summarise(batch)
    gain = max(finding.gain.mean for finding in findings)
    yield Paragraph(
        f"The small bet adds at most {gain:.2f}% of the pot on average. When OOP may lead and "
        f"raise small, its frequency goes from {_fall(findings[-1])} once {half} is offered. When "
        "OOP can only check and raise all in, as in the toy game, it goes from "
        f"{_fall(findings[0])}."
    )
    with styled():
        drawn = figures.small_bet_figure(batch)
    caption = f"A dot a spot. Below the diagonal, the bet of {half} has taken from that of {small}."
    yield Figure("river-small-bets", (caption,), drawn)


def _fall(finding: small_bets.Finding) -> str:
    return f"{finding.alone.mean:.1f}% to {finding.beside_half.mean:.1f}%"


def _spot() -> str:
    spot = load(library.spots()["checked-down"]).rules
    rules = small_bets.RULES["leads"]
    ranges = {seat: literal(" ".join(spot[seat]["range"].split())) for seat in ("oop", "ip")}
    menus = [small_bets.MENUS["small"], small_bets.MENUS["both"]]
    sizes = {"menus": menus, "leads": rules.bets, "raises": rules.raises}
    return _SPOT.format(
        board=literal(spot["board"]), **ranges, **{k: literal(v) for k, v in sizes.items()}
    )


def _locks(batch: Batch) -> Iterator[Block]:
    found = results.locking_results(batch)
    yield Heading("What a lock costs on real rivers")
    yield Paragraph(
        "This repeats the experiment of GTO Wizard's article on frequency locking. In each spot, "
        "one action's frequency is shifted by some points, by each method in turn. A shift is "
        "impossible if it goes below 0 or above 1."
    )
    yield Paragraph(*_stored("locking"), found.caption)
    yield _table(found)
    with styled():
        drawn = figures.locking_figure(batch)
    yield Figure("river-locking", ("The EV that each method loses, for each shift.",), drawn)


def _stored(name: str) -> Text:
    command = Styled(f"halfstreet experiment {name}", "code")
    return "The table is a stored run of ", command, ", on random boards. "


def _table(found: results.Results) -> Block:
    return table(found.heads, found.rows)

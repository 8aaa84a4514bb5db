"""The experiments' results as tables of text, for any renderer."""

from collections.abc import Sequence
from typing import NamedTuple

from halfstreet.river import experiment, small_bets
from halfstreet.river.batch import Batch
from halfstreet.river.toy import ThinBet


class Results(NamedTuple):
    caption: str
    heads: list[str]
    rows: list[list[str]]


def locking_results(batch: Batch) -> Results:
    rows = [
        [
            f"{shift.points:+}",
            str(len(batch.records) - shift.impossible),
            str(shift.impossible),
            *(sample.text(2) for sample in shift.losses.values()),
        ]
        for shift in experiment.summarise(batch)
    ]
    caption = f"EV lost by the locked player, in percent of the pot. {_source(batch)}"
    return Results(caption, ["Shift", "Spots", "Impossible", *experiment.METHODS.values()], rows)


def small_bet_results(batch: Batch) -> Results:
    small, half = small_bets.SMALL, small_bets.HALF
    heads = [f"Gain from {small}", f"{small} without {half}", f"{small} beside {half}", half]
    rows = [
        [f.rules.title, f.gain.text(3), *(s.text(1) for s in (f.alone, f.beside_half, f.half))]
        for f in small_bets.summarise(batch)
    ]
    caption = (
        "IP's gain from the small size, in percent of the pot, and how often each size is bet, "
        f"in percent of IP's range. {_source(batch)}"
    )
    return Results(caption, ["OOP", *heads], rows)


def thin_bet_results(bets: Sequence[ThinBet]) -> Results:
    def play(bet: ThinBet) -> str:
        shares = (name if f == 1 else f"{name} {f}" for name, f in bet.actions.items())
        return ", ".join(shares) + ("" if bet.unique else " (one of several equilibria)")

    rows = [
        [f"{float(b.p):g}", "small too" if b.small_raises else "all in", play(b), f"{b.ev:.6f}"]
        for b in bets
    ]
    caption = "AKQJT with a stack of ten pots, solved exactly on grids of sizes. EVs are rounded."
    return Results(caption, ["Share of K", "OOP raises", "Q's play", "IP's EV"], rows)


def _source(batch: Batch) -> str:
    settings = batch.settings
    return (
        f"Mean ± standard error; spots: {len(batch.records)}, seed: {settings.seed}, "
        f"combinations a side: {settings.combinations}, "
        f"exploitability: {100 * settings.exploitability:g}% of the pot."
    )

"""Run each comparison side by side, check that the answers agree, and print one table."""

import argparse
import os
import platform
from importlib import import_module

from benchmarks.contest import Contest, Timing

PARTS = ("exact", "symbolic", "commands", "functions", "river")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (all)")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}. Choose from: {', '.join(PARTS)}")
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Time | Peak | Beside | Its time | Its peak | halfstreet is |")
    print("|---|--:|--:|---|--:|--:|---|")
    for part in parts:
        for contest in import_module(f"benchmarks.{part}").contests():
            print(f"| {' | '.join(_row(contest))} |", flush=True)


def _row(contest: Contest) -> list[str]:
    try:
        ours, theirs = contest.run()
    except ModuleNotFoundError as error:
        return [contest.work, "", "", f"skipped: {error.name} is not installed", "", "", ""]
    if theirs is None:
        return [contest.work, *_cells(ours), "", "", "", ""]
    ratio = theirs.seconds / ours.seconds
    outcome = f"{_short(ratio)}× faster" if ratio >= 1 else f"{_short(1 / ratio)}× slower"
    return [contest.work, *_cells(ours), contest.peer, *_cells(theirs), outcome]


def _cells(timing: Timing) -> list[str]:
    seconds = timing.seconds
    time = f"{_short(seconds)} s" if seconds >= 0.1 else f"{_short(1000 * seconds)} ms"
    return [time, f"{timing.megabytes:.0f} MB"]


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 10 else f"{number:#.2g}"


if __name__ == "__main__":
    main()

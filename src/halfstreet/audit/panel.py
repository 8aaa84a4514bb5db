"""Judge many claims, on all cores."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from halfstreet import limits
from halfstreet.audit.claims import Claim
from halfstreet.audit.judge import judge
from halfstreet.audit.verdict import Verdict

FEW = 8  # fewer claims than this are not worth a second process

_docket: Sequence[Claim] = ()  # a worker's claims, which it inherits rather than unpickles


def judge_all(
    claims: Sequence[Claim], time_limit: float | None = limits.DEFAULT_SECONDS
) -> tuple[Verdict, ...]:
    """The verdicts in the claims' order. If interrupted, the rest are undecided."""
    verdicts = [Verdict(claim, "undecided", "It was interrupted.") for claim in claims]
    try:
        for done, (index, verdict) in enumerate(_verdicts(claims, time_limit), start=1):
            verdicts[index] = verdict
            claim = verdict.claim
            limits.progress(f"{done}/{len(claims)} {claim.source} {claim.id}: {verdict.verdict}")
    except KeyboardInterrupt:
        pass
    return tuple(verdicts)


def _verdicts(claims: Sequence[Claim], seconds: float | None) -> Iterator[tuple[int, Verdict]]:
    # Forking is safe only on Linux, and spawning would run the user's script again.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores == 1 or len(claims) < FEW or multiprocessing.current_process().daemon:
        yield from ((index, judge(claim, seconds)) for index, claim in enumerate(claims))
        return
    # The largest games go first, so that no core is left alone with one at the end.
    order = sorted(range(len(claims)), key=lambda index: -_bulk(claims[index]))
    with multiprocessing.get_context("fork").Pool(min(cores, 8), _start, (claims,)) as pool:
        for index, parts in pool.imap_unordered(_judge, [(index, seconds) for index in order]):
            yield index, Verdict(claims[index], *parts)


def _bulk(claim: Claim) -> int:
    game = claim.game
    return len(game.tree.terminals) * len(game.symbols) if game else 0


def _start(claims: Sequence[Claim]) -> None:
    global _docket
    _docket = claims
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _judge(task: tuple[int, float | None]) -> tuple[int, list[Any]]:
    with limits.reporting(lambda _: None):
        verdict = judge(_docket[task[0]], task[1])
    return task[0], [getattr(verdict, field.name) for field in fields(verdict)[1:]]

"""Judge many claims, on all cores."""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import fields
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from halfstreet import limits
from halfstreet.audit.claims import Claim
from halfstreet.audit.judge import judge
from halfstreet.audit.verdict import Verdict
from halfstreet.rules.game import Game

FEW = 8  # fewer claims than this are not worth a second process
MAX_WORKERS = 8


def judge_all(
    claims: Sequence[Claim], time_limit: float | None = limits.DEFAULT_SECONDS
) -> tuple[Verdict, ...]:
    """The verdicts in the claims' order. If interrupted, the rest are undecided."""
    verdicts = [Verdict(claim, "undecided", "It was interrupted.") for claim in claims]
    with suppress(KeyboardInterrupt), closing(_verdicts(claims, time_limit)) as judged:
        for done, (index, verdict) in enumerate(judged, start=1):
            verdicts[index] = verdict
            claim = verdict.claim
            limits.progress(f"{done}/{len(claims)} {claim.source} {claim.id}: {verdict.verdict}")
    return tuple(verdicts)


def _verdicts(
    claims: Sequence[Claim], seconds: float | None
) -> Generator[tuple[int, Verdict], None, None]:
    # Forking is safe only on Linux, and spawning would run the user's script again.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores == 1 or len(claims) < FEW or multiprocessing.current_process().daemon:
        yield from ((index, judge(claim, seconds)) for index, claim in enumerate(claims))
        return
    workers = dict(_hire(claims, seconds) for _ in range(min(cores, MAX_WORKERS)))
    try:
        yield from _dispatch(claims, list(workers))
    finally:
        for worker in workers.values():
            worker.kill()
            worker.join()


def _dispatch(claims: Sequence[Claim], idle: list[Connection]) -> Iterator[tuple[int, Verdict]]:
    # The largest games go first, so that no core is left alone with one at the end.
    waiting = sorted(range(len(claims)), key=lambda index: -_bulk(claims[index]))
    busy: dict[Connection, int] = {}
    solver: dict[Game | None, Connection] = {}

    def rank(pipe: Connection, index: int) -> int:
        """A worker remembers the games that it solved, so each game stays with one if it can."""
        return {pipe: 0, None: 1}.get(solver.get(claims[index].game), 2)

    while busy or (waiting and idle):
        while waiting and idle:
            pipe = idle.pop()
            busy[pipe] = index = min(waiting, key=partial(rank, pipe))
            waiting.remove(index)
            solver.setdefault(claims[index].game, pipe)
            pipe.send(index)
        ready = wait(list(busy))
        for pipe in [pipe for pipe in busy if pipe in ready]:
            index = busy.pop(pipe)
            try:
                answer = pipe.recv()
            except (EOFError, OSError):
                answer = ["undecided", "Its process was ended, perhaps for want of memory."]
            else:
                idle.append(pipe)
            if isinstance(answer, Exception):
                raise answer
            yield index, Verdict(claims[index], *answer)


def _bulk(claim: Claim) -> int:
    game = claim.game
    return len(game.tree.terminals) * len(game.symbols) if game else 0


def _hire(claims: Sequence[Claim], seconds: float | None) -> tuple[Connection, BaseProcess]:
    ours, theirs = multiprocessing.Pipe()
    context = multiprocessing.get_context("fork")
    worker = context.Process(target=_serve, args=(theirs, ours, claims, seconds), daemon=True)
    worker.start()
    theirs.close()
    return ours, worker


def _serve(
    pipe: Connection, other_end: Connection, claims: Sequence[Claim], seconds: float | None
) -> None:
    """A worker inherits the claims, so only their places and the findings are pickled."""
    other_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with limits.reporting(lambda _: None), suppress(EOFError, OSError):
        while True:
            claim = claims[pipe.recv()]
            try:
                verdict = judge(claim, seconds)
                pipe.send([getattr(verdict, field.name) for field in fields(verdict)[1:]])
            except Exception as error:
                error.add_note(traceback.format_exc())
                pipe.send(error)

"""The time limit and the progress reports of the work in hand."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from halfstreet.errors import LimitError

DEFAULT_SECONDS = 300.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def seconds_left() -> float:
    return _deadline.get() - time.monotonic()


def check_time() -> None:
    if seconds_left() <= 0:
        raise LimitError("the time limit was reached")


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise LimitError in the block once the time is up. An inner limit never extends an outer."""
    if seconds is None:
        yield
        return
    with _deadline_at(min(_deadline.get(), time.monotonic() + seconds)):
        yield


@contextmanager
def overtime(seconds: float) -> Iterator[None]:
    """Grant a fresh allowance, in which to put a partial result in order."""
    with _deadline_at(time.monotonic() + seconds):
        yield


@contextmanager
def _deadline_at(moment: float) -> Iterator[None]:
    token = _deadline.set(moment)
    try:
        with _alarm():
            yield
    finally:
        _deadline.reset(token)


@contextmanager
def _alarm() -> Iterator[None]:
    """SymPy never calls check_time, so where there are signals a timer calls it inside SymPy."""
    main = threading.current_thread() is threading.main_thread()
    if not main or not hasattr(signal, "setitimer") or signal.getitimer(signal.ITIMER_VIRTUAL)[0]:
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, lambda *_: _check_overdue())
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _check_overdue() -> None:
    # A second's grace lets code that does call check_time stop at a tidy place first.
    if seconds_left() < -1:
        check_time()


def progress(message: str) -> None:
    """Tell whoever listens what is being worked on."""
    if listener := _listener.get():
        listener(message)


@contextmanager
def reporting(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)

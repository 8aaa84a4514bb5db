"""The last resort against a hang. Time limits rely on the code that they limit; this does not."""

import os
import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import copy_context
from typing import Any

from halfstreet import limits
from halfstreet.cli.streams import Status, tell

GRACE_SECONDS = 20.0  # for putting a partial result in order, which is limited too


@contextmanager
def watchdog(seconds: float | None, *, each_step: bool = False) -> Iterator[None]:
    """Well past the limit, interrupt the work as Ctrl-C would; if that fails, end the process.

    With `each_step`, every report of progress starts the time anew.
    """
    with _lasting_interrupts(), nullcontext() if seconds is None else _watching(seconds, each_step):
        yield


@contextmanager
def _lasting_interrupts() -> Iterator[None]:
    """z3's objects have finalisers, in which Python prints an exception and then drops it."""
    usual = sys.unraisablehook

    def hook(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, interrupt_main).start()
        elif not getattr(dropped.object, "__module__", "").startswith("z3"):
            usual(dropped)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual


@contextmanager
def _watching(seconds: float, each_step: bool) -> Iterator[None]:
    stirred, done = threading.Event(), threading.Event()
    outside = copy_context()

    def listen(message: str) -> None:
        if each_step:
            stirred.set()
        outside.run(limits.progress, message)

    def watch() -> None:
        while not done.is_set():
            _set_alarm(seconds + 3 * GRACE_SECONDS)
            if not stirred.wait(seconds + GRACE_SECONDS):
                _intervene(done)
            stirred.clear()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        with limits.reporting(listen):
            yield
    finally:
        done.set()
        stirred.set()
        thread.join()
        _set_alarm(0)


def _intervene(done: threading.Event) -> None:
    if sys.platform != "win32":
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    if not done.wait(GRACE_SECONDS):
        from multiprocessing import active_children

        tell("Not finished: the time limit was reached in a step that cannot be interrupted.")
        for child in active_children():
            child.kill()
        os._exit(Status.PARTIAL)


def _set_alarm(seconds: float) -> None:
    """Compiled code can keep even the watching thread from running. Then the system ends us."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)

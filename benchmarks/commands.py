"""Whole commands by the wall clock, beside the import of SymPy. Nothing is stored between runs."""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

from benchmarks.contest import Contest


def python(*arguments: str) -> Callable[[], int]:
    for spec in map(find_spec, ("halfstreet", "sympy", "mpmath")):
        assert spec and spec.submodule_search_locations
        compileall.compile_dir(spec.submodule_search_locations[0], quiet=2)
    command = [sys.executable, *arguments]
    return lambda: subprocess.run(command, capture_output=True, check=False).returncode


def contests() -> Iterator[Contest]:
    peer = '`python -c "import sympy"`', partial(python, "-c", "import sympy")
    for command in ("verify sigma", "--help"):
        ours = partial(python, "-m", "halfstreet", *command.split())
        yield Contest(f"`halfstreet {command}`", ours, *peer, clock=time.perf_counter)

"""The figures in the README and the manual that are drawn from bundled games."""

from halfstreet.api import derive
from halfstreet.publish.figures import figures, save

_SOURCES = {
    "best-size.svg": ("akqjt", "best-size"),
    "lock.svg": ("akq-bet-lock", "lock"),
    "bands.svg": ("uniform-sizes", "bands"),
}


def manual_figures() -> dict[str, bytes]:
    """The contents of each file, by its name in docs/figures."""
    return {
        file: save(next(p.figure for p in figures(derive(game)) if p.name == name), "svg")
        for file, (game, name) in _SOURCES.items()
    }

"""Regenerate derivations/, notebooks/ and the manual's figures, or check them for drift."""

import argparse
import json
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from halfstreet import api, library
from halfstreet.audit.claims import load_claims
from halfstreet.errors import LimitError
from halfstreet.publish import exports
from halfstreet.publish.document import Block, Heading, Link, Paragraph, table
from halfstreet.publish.figures import figures, save
from halfstreet.publish.files import write_files
from halfstreet.publish.formats.markdown import GITHUB
from halfstreet.publish.formats.notebook import METADATA, notebook_of
from halfstreet.publish.functions import python_module
from halfstreet.publish.steps.river import river_steps
from halfstreet.publish.steps.tour import tour_steps
from halfstreet.publish.steps.verdicts import findings, verdict_tables
from halfstreet.rules.files import load

FOLDERS = ("derivations", "notebooks")
MEND = "make derivations"
CELL_SECONDS = 600
_MANUAL_FIGURES = {"best-size": "akqjt", "lock": "akq-bet-lock", "bands": "uniform-sizes"}
Files = dict[str, str | bytes]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m halfstreet.publish.refresh", description=__doc__
    )
    parser.add_argument("parts", nargs="*", help=f"games, or any of {', '.join(_EXTRAS)} (all)")
    parser.add_argument("--check", action="store_true", help="write nothing; fail on any drift")
    parser.add_argument("--root", type=Path, default=Path(), help="the checkout (this folder)")
    args = parser.parse_args(arguments)
    known = [*_EXTRAS, *library.games()]
    if unknown := [part for part in args.parts if part not in known]:
        parser.error(f"there is no part {unknown[0]}. Choose from: {', '.join(known)}")
    files = generate(args.parts or known)
    changed = [name for name, new in files.items() if _differs(args.root / name, new)]
    stale = [] if args.parts else sorted(_present(args.root) - files.keys())
    for name in sorted([*changed, *stale]):
        print(f"{name}: {'stale' if name in stale else 'out of date'}")
    if args.check:
        print(
            f"Run `{MEND}`, and commit the result." if changed or stale else "Nothing has drifted."
        )
        return int(bool(changed or stale))
    write_files({args.root / name: files[name] for name in changed})
    for name in stale:
        (args.root / name).unlink()
    return 0


def generate(parts: Sequence[str]) -> Files:
    """Each part has a process to itself, so that no result depends on what was cached before."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(os.cpu_count(), context, max_tasks_per_child=1) as pool:
        return {name: new for files in pool.map(_part, parts) for name, new in files.items()}


def _part(name: str) -> Files:
    files = _EXTRAS[name]() if name in _EXTRAS else _game(name)
    print(f"{name}: generated", file=sys.stderr)
    return files


def _game(name: str) -> Files:
    derivation = api.derive(library.games()[name], time_limit=None)
    if not derivation.complete:
        raise LimitError(f"{name}: {derivation.shortfall}")
    return {
        f"derivations/{name}/README.md": exports.markdown(derivation),
        f"derivations/{name}/derivation.tex": exports.latex(derivation),
        f"derivations/{name}/{name.replace('-', '_')}.py": python_module(derivation),
        f"notebooks/{name}.ipynb": executed(exports.notebook(derivation)),
    }


def _verdicts() -> Files:
    names = list(dict.fromkeys([*library.ARTICLES, *library.claims()]))
    articles, verdicts = [load_claims(name) for name in names], api.verify(*names)
    games = library.games()
    blocks = [
        *findings(articles, verdicts),
        *verdict_tables(
            articles,
            verdicts,
            lambda c: c.game_name.split(" ")[0] * (c.game_name.split(" ")[0] in games),
        ),
    ]
    index: list[Block] = [
        Heading("Derivations", 1),
        Paragraph(
            f"These files are generated from the games' rules by {MEND}. Each folder has the "
            "derivation in Markdown and LaTeX, and its formulas as a Python module."
        ),
        table(
            ("Folder", "Game"),
            ((Link(name, name), load(path).title) for name, path in games.items()),
        ),
    ]
    verdict_link = "\nThe bundled claims are judged in [verdicts.md](verdicts.md).\n"
    return {
        "derivations/README.md": GITHUB.render(index) + verdict_link,
        "derivations/verdicts.md": GITHUB.render(blocks),
    }


def _figures() -> Files:
    return {
        f"docs/figures/{name}.svg": save(plot.figure, "svg")
        for name, game in _MANUAL_FIGURES.items()
        for plot in figures(api.derive(game, time_limit=None))
        if plot.name == name
    }


_EXTRAS: dict[str, Callable[[], Files]] = {
    "verdicts": _verdicts,
    "river": lambda: {"notebooks/toy-to-table.ipynb": executed(notebook_of(river_steps()))},
    "tour": lambda: {"notebooks/00-tour.ipynb": executed(notebook_of(tour_steps()))},
    "figures": _figures,
}


def executed(source: str) -> str:
    """The notebook with its outputs, run in an empty folder by this Python."""
    from nbclient import NotebookClient

    book = nbformat.reads(source, as_version=4)
    with TemporaryDirectory() as folder:
        where = {"metadata": {"path": folder}}
        NotebookClient(
            book, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True, resources=where
        ).execute()
    book.metadata = nbformat.from_dict(METADATA)
    return nbformat.writes(book) + "\n"


def _differs(path: Path, new: str | bytes) -> bool:
    if not path.is_file():
        return True
    if isinstance(new, bytes):
        return path.read_bytes() != new
    old = path.read_text(encoding="utf-8", errors="replace")
    try:
        return list(_exact(old)) != list(_exact(new)) if path.suffix == ".ipynb" else old != new
    except (ValueError, KeyError, TypeError):
        return True


def _exact(source: str) -> Iterator[object]:
    """A notebook's cells and typeset results. Pictures and floats may differ between machines."""
    for cell in json.loads(source)["cells"]:
        yield cell["source"]
        for output in cell.get("outputs", ()):
            data: Mapping[str, object] = output.get("data", {})
            yield output.get("name") == "stdout", data.get("text/markdown"), data.get("text/latex")


def _present(root: Path) -> set[str]:
    paths = (path.relative_to(root) for name in FOLDERS for path in (root / name).rglob("*"))
    own = (p for p in paths if not any(part.startswith((".", "__")) for part in p.parts))
    return {path.as_posix() for path in own if (root / path).is_file()}


if __name__ == "__main__":
    sys.exit(main())

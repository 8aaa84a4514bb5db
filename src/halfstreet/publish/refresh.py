"""Regenerate derivations/, notebooks/ and the manual's figures, or check them for drift."""

import argparse
import json
import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.context import BaseContext
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from matplotlib.figure import Figure

from halfstreet import api, library
from halfstreet.audit.claims import Claim, load_claims
from halfstreet.audit.panel import judge_all
from halfstreet.errors import LimitError
from halfstreet.publish import exports
from halfstreet.publish.document import Block, Heading, Link, Paragraph, Styled, table
from halfstreet.publish.figures import figures, save
from halfstreet.publish.files import write_files
from halfstreet.publish.formats.markdown import GITHUB
from halfstreet.publish.formats.notebook import METADATA, notebook_of
from halfstreet.publish.functions import python_module
from halfstreet.publish.steps.river import river_steps
from halfstreet.publish.steps.tour import tour_steps
from halfstreet.publish.steps.verdicts import findings, game_name, verdict_tables
from halfstreet.rules.files import load

FOLDERS = ("derivations", "notebooks")
MEND = "make derivations"
CELL_SECONDS = 600
_MANUAL_FIGURES = {"best-size": "akqjt", "lock": "akq-bet-lock", "bands": "uniform-sizes"}
_PRELOADED = ["halfstreet.publish.exports", "halfstreet.publish.figures", "nbclient"]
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
    if args.check:
        return _complain(changed, stale)
    write_files({args.root / name: files[name] for name in changed})
    for name in stale:
        _remove(args.root / name)
    print(f"Files written: {len(changed)}. Stale files removed: {len(stale)}.")
    return 0


def _complain(changed: Sequence[str], stale: Sequence[str]) -> int:
    faults = [f"{name}: out of date" for name in changed] + [f"{name}: stale" for name in stale]
    advice = f"Run `{MEND}`, and commit the result." if faults else "Nothing has drifted."
    print(*sorted(faults), advice, sep="\n")
    return int(bool(faults))


def _remove(path: Path) -> None:
    path.unlink()
    if not any(path.parent.iterdir()):
        path.parent.rmdir()


def generate(parts: Sequence[str]) -> Files:
    """Each part has a process to itself, so that no result depends on what was cached before."""
    context: BaseContext = multiprocessing.get_context("spawn")
    if os.name == "posix":  # the processes can then share their imports
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_PRELOADED)
    with ProcessPoolExecutor(os.cpu_count(), context, max_tasks_per_child=1) as pool:
        return {name: new for files in pool.map(_part, parts) for name, new in files.items()}


def _part(name: str) -> Files:
    start = time.monotonic()
    files = _EXTRAS[name]() if name in _EXTRAS else _game(name)
    print(f"{name}: generated in {time.monotonic() - start:.0f} s", file=sys.stderr)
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
    names = dict.fromkeys([*library.ARTICLES, *library.claims()])
    articles = [load_claims(name) for name in names]
    verdicts = judge_all([claim for article in articles for claim in article.claims], None)

    def folder(claim: Claim) -> str:
        return f"{game_name(claim)}/" if game_name(claim) in library.games() else ""

    blocks = [*findings(articles, verdicts), *verdict_tables(articles, verdicts, folder)]
    return {"derivations/verdicts.md": GITHUB.render(blocks)}


def _index() -> Files:
    rows = (
        (Link(name, f"{name}/"), load(path).title, Link("notebook", f"../notebooks/{name}.ipynb"))
        for name, path in library.games().items()
    )
    said = Paragraph(
        "These files are generated from the games' rules by ", Styled(MEND, "code"), ". Each "
        "folder has the derivation in Markdown and LaTeX, and its formulas as a Python module. The "
        "bundled claims are judged in ", Link("verdicts.md", "verdicts.md"), ".",
    )  # fmt: skip
    blocks: list[Block] = [Heading("Derivations", 1), said, table(("Folder", "Game", "Run"), rows)]
    return {"derivations/README.md": GITHUB.render(blocks)}


def _figures() -> Files:
    return {
        f"docs/figures/{name}.svg": save(_widened(plot.figure), "svg")
        for name, game in _MANUAL_FIGURES.items()
        for plot in figures(api.derive(game, time_limit=None))
        if plot.name == name
    }


def _widened(figure: Figure) -> Figure:
    """In the manual a figure has the line to itself."""
    figure.set_size_inches(max(figure.get_figwidth(), 6), max(figure.get_figheight(), 3.3))
    return figure


_EXTRAS: dict[str, Callable[[], Files]] = {
    "verdicts": _verdicts,
    "index": _index,
    "river": lambda: {"notebooks/toy-to-table.ipynb": executed(notebook_of(river_steps()))},
    "tour": lambda: {"notebooks/00-tour.ipynb": executed(notebook_of(tour_steps()))},
    "figures": _figures,
}


def executed(source: str) -> str:
    """The notebook with its outputs, run in an empty folder by this Python."""
    from nbclient import NotebookClient
    from traitlets.config import Config

    book = nbformat.reads(source, as_version=4)
    with TemporaryDirectory() as folder:
        # Sockets in the folder, where the system has them, so that the kernel opens no port.
        sockets = {"transport": "ipc", "ip": f"{folder}/kernel"} if os.name == "posix" else {}
        NotebookClient(
            book,
            config=Config(KernelManager=sockets),
            resources={"metadata": {"path": folder}},
            timeout=CELL_SECONDS,
            record_timing=False,
            coalesce_streams=True,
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
    """A notebook without its pictures and printed digits, which may differ between machines."""
    for cell in json.loads(source)["cells"]:
        yield cell["source"]
        for output in cell.get("outputs", ()):
            yield {kind: x for kind, x in output.get("data", {}).items() if kind != "image/png"}
            if output.get("name") == "stdout":
                yield re.sub(r"\d+", "0", "".join(output["text"]))


def _present(root: Path) -> set[str]:
    paths = (path.relative_to(root) for name in FOLDERS for path in (root / name).rglob("*"))
    own = (p for p in paths if not any(part.startswith((".", "__")) for part in p.parts))
    return {path.as_posix() for path in own if (root / path).is_file()}


if __name__ == "__main__":
    sys.exit(main())

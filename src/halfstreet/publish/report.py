"""The report: what was checked, the errata, the verdicts, and a chapter for each game."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from halfstreet import api, library, limits
from halfstreet.audit.claims import Claim, Claims, load_claims
from halfstreet.audit.panel import judge_all
from halfstreet.audit.verdict import Verdict
from halfstreet.errors import InputError, LimitError
from halfstreet.notation.words import listed
from halfstreet.publish.document import Block, Figure, Heading, Paragraph, shown
from halfstreet.publish.figures import comparisons, figures, save
from halfstreet.publish.figures.view import View
from halfstreet.publish.files import write_files
from halfstreet.publish.formats import latex
from halfstreet.publish.formats.tex import escaped
from halfstreet.publish.steps.derivation import CHAPTER, SUMMARY, Detail, steps
from halfstreet.publish.steps.river import river_steps
from halfstreet.publish.steps.verdicts import beside, findings, verdict_tables
from halfstreet.rules.document import find_file, read_toml
from halfstreet.rules.files import load
from halfstreet.rules.game import Game
from halfstreet.symbolic.derive import Derivation

MAX_CHAPTERS = 8  # with more games, only the first source's are worked through
TEX_SECONDS = 300
INSTALL_TEX = (
    "sudo apt-get install latexmk lmodern texlive-latex-recommended texlive-fonts-recommended "
    "texlive-pictures"
)


@dataclass(frozen=True)
class _Chapter:
    anchor: str
    derivation: Derivation
    detail: Detail


def write_report(
    sources: Sequence[api.Source],
    folder: api.Source,
    *,
    at: Mapping[Any, Any] | None = None,
    pdf: bool = False,
    time_limit: float | None = limits.DEFAULT_SECONDS,
) -> bool:
    """Write report.tex, its figures and perhaps report.pdf. Return whether it is complete.

    Sources are games and claims, by file or bundled name; with none, all that is bundled.
    `at` holds symbols in the figures, and the time limit is for each game and each claim.
    """
    bundled = [*library.ARTICLES, *library.claims(), *library.games()]
    read = [_read(source) for source in dict.fromkeys(sources or bundled)]
    articles = [source for source in read if isinstance(source, Claims)]
    games = list(dict.fromkeys(game for source in read for game in _games(source)))
    held = _held(games, at or {})
    worked = games if len(games) <= MAX_CHAPTERS else _games(read[0])
    chapters = [
        _Chapter(
            f"game-{number}",
            api.derive(game, time_limit=time_limit),
            CHAPTER if game in worked else SUMMARY,
        )
        for number, game in enumerate(games, 1)
    ]
    verdicts = judge_all([claim for source in articles for claim in source.claims], time_limit)
    blocks, complete = _chapters(chapters, verdicts, held, time_limit)
    blocks += river_steps() if not sources else []
    files = _files(read, _opening(articles, verdicts, chapters), blocks)
    write_files({Path(folder, name): content for name, content in files.items()})
    if pdf:
        write_files({Path(folder, "report.pdf"): compile_pdf(files)[0]})
    return complete and all(verdict.verdict != "undecided" for verdict in verdicts)


def _read(source: api.Source) -> Game | Claims:
    path = find_file(Path(source), library.games() | library.claims())
    if "claim" in read_toml(path)[0]:
        return load_claims(path)
    return load(path)


def _games(source: Game | Claims) -> list[Game]:
    """For claims, the games that they name; a variant stands in only if its game is absent."""
    if isinstance(source, Game):
        return [source]
    named: dict[str, Game] = {}
    for claim in source.claims:
        if claim.game and not claim.game.board:
            if claim.game_name == _base(claim):
                named[claim.game_name] = claim.game
            named.setdefault(_base(claim), claim.game)
    return list(named.values())


def _base(claim: Claim) -> str:
    return claim.game_name.removesuffix(" (variant)")


def _held(games: Sequence[Game], at: Mapping[Any, Any]) -> dict[Game, dict[str, Any]]:
    """Each game's part of the values, checked before any time goes into deriving."""
    known = sorted({name for game in games for name in game.symbols})
    if unknown := [str(name) for name in at if str(name) not in known]:
        raise InputError(
            f"no game here has the symbol {listed(unknown)}. They have: {listed(known)}."
        )
    held = {g: {str(name): x for name, x in at.items() if str(name) in g.symbols} for g in games}
    for game in (game for game in games if held[game]):
        View.of(game, held[game])
    return held


def _opening(
    articles: Sequence[Claims], verdicts: Sequence[Verdict], chapters: Sequence[_Chapter]
) -> list[Block]:
    anchors = {chapter.derivation.game: chapter.anchor for chapter in chapters}
    claims = [verdict.claim for verdict in verdicts]
    by_name = {(c.source, _base(c)): anchors[c.game] for c in claims if c.game in anchors}

    def anchor(claim: Claim) -> str:
        return by_name.get((claim.source, _base(claim)), "")

    if not articles:
        return []
    return [*findings(articles, verdicts), *verdict_tables(articles, verdicts, anchor)]


def _chapters(
    chapters: Sequence[_Chapter],
    verdicts: Sequence[Verdict],
    held: Mapping[Game, Mapping[str, Any]],
    time_limit: float | None,
) -> tuple[list[Block], bool]:
    blocks: list[Block] = []
    complete = all(chapter.derivation.complete for chapter in chapters)
    compared = comparisons([c.derivation for c in chapters if c.detail.working])
    for chapter in chapters:
        derivation, game = chapter.derivation, chapter.derivation.game
        limits.progress(f"{game.title}: writing the chapter")
        with limits.time_limit(time_limit):
            blocks += steps(derivation, chapter.detail, chapter.anchor)
            complete &= limits.seconds_left() > 0
        if chapter.detail.working:
            blocks += beside([verdict for verdict in verdicts if verdict.claim.game == game])
        try:
            with limits.time_limit(time_limit):
                plots = figures(derivation, held[game])
        except LimitError as error:
            plots, complete = [], False
            blocks.append(Paragraph(f"The figures are left out: {error}."))
        plots += [plot for group, plot in compared.items() if group[0] is derivation]
        plots = plots if chapter.detail.working else plots[-1:]
        blocks += (Figure(f"{chapter.anchor}-{p.name}", p.caption, p.figure) for p in plots)
    return blocks, complete


def _files(
    sources: Sequence[Game | Claims], opening: Sequence[Block], chapters: Sequence[Block]
) -> dict[str, str | bytes]:
    title = sources[0].title if len(sources) == 1 and sources[0].title else "Poker toy games"
    subtitle = "Derived from the rules" + ", and checked against the print" * bool(opening)
    several = sum(isinstance(block, Heading) and block.level == 1 for block in chapters) > 1
    if not opening and not several:
        chapters = chapters[1:]  # its heading is the title
    parts = [
        rf"\heading{{{escaped(title)}}}{{{subtitle}}}",
        latex.body(opening),
        r"\tableofcontents" * several,
        latex.body(chapters),
    ]
    drawn = {f"figures/{b.name}.pdf": save(b.figure, "pdf") for b in _figures(chapters)}
    return {"report.tex": latex.document(title, "\n\n".join(filter(None, parts))), **drawn}


def _figures(blocks: Sequence[Block]) -> Iterator[Figure]:
    return (block for block in shown(blocks) if isinstance(block, Figure))


def compile_pdf(files: Mapping[str, str | bytes]) -> tuple[bytes, str]:
    """report.tex as a PDF, and TeX's log. It runs in an empty folder, with no shell escape."""
    if not shutil.which("latexmk"):
        raise LimitError(
            f"report.tex is written, but the PDF needs TeX. On Debian or Ubuntu: {INSTALL_TEX}"
        )
    limits.progress("running LaTeX")
    command = ["latexmk", "-norc", "-pdf", "-no-shell-escape", "-interaction=batchmode"]
    with TemporaryDirectory() as folder:
        write_files({Path(folder, name): content for name, content in files.items()})
        try:
            run = subprocess.run(
                [*command, "-halt-on-error", "report.tex"],
                cwd=folder,
                env={"SOURCE_DATE_EPOCH": "0", **os.environ, "max_print_line": "500"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TEX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise LimitError("report.tex is written, but LaTeX did not finish in time.") from None
        path = Path(folder, "report.log")
        log = path.read_text(errors="replace") if path.exists() else ""
        if run.returncode:
            fault = next((line[2:] for line in log.splitlines() if line[:2] == "! "), "no log")
            raise LimitError(
                f"report.tex is written, but LaTeX failed: {fault.rstrip('.')}. If a package is "
                f"missing, on Debian or Ubuntu: {INSTALL_TEX}"
            )
        return Path(folder, "report.pdf").read_bytes(), log

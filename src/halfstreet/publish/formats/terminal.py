"""Write-ups for a terminal. No line breaks inside a token, and text is never markup."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text as Line

from halfstreet.display import defused, printable
from halfstreet.notation.printing import words
from halfstreet.publish.document import (
    Block,
    Break,
    Bullets,
    Formula,
    Grid,
    Heading,
    Link,
    Math,
    Notation,
    Paragraph,
    Span,
    Strategy,
    Styled,
    Table,
    Text,
    about,
    shown,
)

MAX_WIDTH = 100
CELL = 5  # characters across one cell of the grid
_STYLES = {
    **{"strong": "bold", "emphasis": "italic", "code": "", "formula": "cyan"},
    **{"good": "green", "bad": "bold red", "doubt": "yellow"},
    **{"fold": "blue", "check": "green", "call": "green", "bet": "red", "raise": "red"},
}
_ASCII = str.maketrans(
    {"≈": "~", "∂": "d", "“": '"', "”": '"', "─": "-", "│": "|", "├": "|", "└": "`"}
)


def render(blocks: Iterable[Block]) -> str:
    """The same as plain text."""
    text = io.StringIO()
    show(blocks, Console(file=text, width=MAX_WIDTH, color_system=None, force_jupyter=False))
    return defused(text.getvalue().rstrip("\n"))


def plain_text(spans: Text) -> str:
    return "".join(_span(span).plain for span in spans)


def show(blocks: Iterable[Block], console: Console) -> None:
    width, before = max(min(console.width, MAX_WIDTH), 30), None
    for block in shown(blocks):
        lines = list(_lines(block, console, width))
        attached = isinstance(block, Formula | Bullets) and isinstance(before, Paragraph | Formula)
        if lines and before is not None and not attached:
            console.print()
        for line in lines:
            line.rstrip()
            if not console.encoding.startswith("utf"):
                line.plain = (
                    line.plain.translate(_ASCII)
                    .encode(console.encoding, "replace")
                    .decode(console.encoding)
                )
            console.print(line, soft_wrap=True)
        before = block if lines else before


def _lines(block: Block, console: Console, width: int) -> Iterator[Line]:
    match block:
        case Heading(title, level):
            yield from _wrap((Styled(title, "strong"),), width)
            if level < 3:
                yield Line("=-"[level - 1] * min(cell_len(title), width), "dim")
        case Paragraph(spans):
            yield from _wrap(spans, width)
        case Bullets(items):
            for item in items:
                yield from _hang("  - ", _wrap(item, width - 4))
        case Formula(left, right, number):
            typed = " = ".join(_span(side).plain for side in (left, *right)) + about(block, " ≈ ")
            for place, part in enumerate(_break(typed, width - 8)):
                margin = f"({number}) " if number and not place else ""
                yield Line(margin.ljust(8 if place else 4)) + Line(part, _STYLES["formula"])
        case Table():
            yield from _table(block, console, width)
        case Grid():
            yield from _grid(block)
        case Strategy():
            yield from _strategy(block, width)


def _span(span: Span) -> Line:
    match span:
        case str():
            return Line(printable(span))
        case Styled(text, style):
            return Line(printable(text), _STYLES[style])
        case Break():
            return Line("\n")
        case Link(text):
            return Line(printable(text))
        case Notation(_, text):
            return Line(printable(text), _STYLES["formula"])
        case Math(formula, _, names):
            return Line(printable(words(formula, names)), _STYLES["formula"])
    return Line(printable(words(span)), _STYLES["formula"])


def _break(formula: str, width: int) -> list[str]:
    """Break a formula as late and as far outside its brackets as can be."""
    if cell_len(formula) <= width:
        return [formula]
    costs = {}
    for found in re.finditer(
        r" (?=or |and )| (?=[<>=])| (?=[-+] )|(?<=[,;]) |(?<=[)\d])(?=/\()|(?<=\))(?=/|\*\()| ",
        formula,
    ):
        before, rest = formula[: found.start()], formula[found.end() :]
        depth = before.count("(") - before.count(")")
        ranks = (("or ",), ("and ",), ("<", ">", "="), ("+ ", "- "), ("/",), ("*",), ("",))
        rank = next(k for k, starts in enumerate(ranks) if rest.startswith(starts))
        late = cell_len(before) if cell_len(before) > width else 0
        costs[found.span()] = (
            late,
            cell_len(before) < width / 4,
            depth + (rank == 6),
            rank,
            -len(before),
        )
    if not (cuts := [span for span in costs if span[0]]):
        return [formula]
    start, end = min(cuts, key=costs.__getitem__)
    return [formula[:start], *_break(formula[end:], width)]


def _wrap(spans: Text, width: int) -> list[Line]:
    """Prose breaks between words, and a formula in it only if it is longer than a line."""
    if Break() in spans:
        at = spans.index(Break())
        return _wrap(spans[:at], width) + _wrap(spans[at + 1 :], width)
    units = [Line()]
    for span in spans:
        line = _span(span)
        if isinstance(span, str | Styled | Link):
            parts = line.plain.split(" ")
        else:
            parts = _break(line.plain, width - 1)
        units[-1].append(parts[0], line.style)
        units += [Line().append(part, line.style) for part in parts[1:]]
    lines = [Line()]
    for unit in filter(None, units):
        if lines[-1] and lines[-1].cell_len + 1 + unit.cell_len > width:
            lines.append(Line())
        lines[-1].append(" " if lines[-1] else "").append(unit)
    return lines


def _hang(first: str, lines: Sequence[Line]) -> Iterator[Line]:
    for place, line in enumerate(lines):
        yield Line(" " * len(first) if place else first) + line


def _table(block: Table, console: Console, width: int) -> Iterator[Line]:
    made = RichTable(box=None, pad_edge=False)
    for title in block.header:
        made.add_column(Line(printable(title)), overflow="fold")
    for row in block.rows:
        made.add_row(*(Line.assemble(*map(_span, cell)) for cell in row))
    for segments in console.render_lines(made, console.options.update_width(width), pad=False):
        yield Line.assemble(*((part.text, part.style or "") for part in segments))


def _grid(grid: Grid) -> Iterator[Line]:
    """Each cell is coloured by its actions. Its figure tells the same where there is no colour."""
    styles = {action: f"black on {colour}" for action, colour in grid.colours.items()}

    def cell(name: str, label: str) -> Line:
        mix = grid.mixes.get(name, {})
        text, start = Line(label.center(CELL), "" if mix else "dim"), 0
        for action, total in zip(mix, accumulate(mix.values()), strict=True):
            text.stylize(styles[action], start, end := round(total * CELL))
            start = end
        return text

    yield Line(" ").join(Line(f" {a} {f:.1%} ", styles[a]) for a, f in grid.overall.items())
    for row in grid.rows:
        yield Line(" ").join(cell(name, name) for name in row)
        yield Line(" ").join(cell(name, grid.label(name)) for name in row)


def _strategy(strategy: Strategy, width: int) -> Iterator[Line]:
    rows = [
        (Line.assemble((f"  {twig}", "dim"), (plain_text(b.label), _STYLES[b.kind])), below, b)
        for twig, below, b in strategy.outline()
    ]
    margin = min(max((label.cell_len for label, _, _ in rows), default=0) + 2, width // 2)
    for label, below, branch in rows:
        hands = branch.holders
        for place, line in enumerate(x for hand in hands for x in _wrap(hand, width - margin)):
            start = Line(f"  {below}", "dim") if place else label
            yield Line().append(start).append(" " * max(margin - start.cell_len, 1)).append(line)

"""Cut one block of displayed mathematics into rows, each with its labels, tag and conditions."""

import re
from dataclasses import dataclass
from itertools import pairwise

from halfstreet.article.formulas import RELATION
from halfstreet.article.links import (
    IF,
    IN_BRACES,
    ONLY_IF,
    WIDE_GAP,
    arrow_for,
    continuation,
)
from halfstreet.notation.macros import ROW_SPACE
from halfstreet.notation.remarks import may_restrict

#: Environments in which each row has a number of its own, and those with one for all.
ROWWISE = frozenset({"align", "alignat", "xalignat", "flalign", "gather", "eqnarray"})
DISPLAYS = ROWWISE | {"equation", "multline", "displaymath", "dmath"}
NUMBER = r"[(（]([A-Z]?\.?\d[\d.]*[a-z']?)[)）]"
_OUTER = re.compile(rf"\s*\\begin\{{({'|'.join(DISPLAYS)})(\*?)\}}")
_INNER = "aligned|alignedat|split|gathered|multlined"
_WRAPPER = re.compile(
    rf"\\begin\{{(?:{_INNER})\}}(?:\s*\[[tbc]\])?(?:(?<=at\}})\s*\{{\d+\}}|(?<=\])\{{\d+\}})?"
    rf"|\\end\{{(?:{_INNER})\}}"
)
_INTERTEXT = r"\\(?:short)?intertext"
_BETWEEN_ROWS = re.compile(rf"(?:\s|(?:{_INTERTEXT}|\\noalign)\s*\{{{IN_BRACES}\}})*+")
_SIDE_BY_SIDE = re.compile(rf"\\end\{{(?:{_INNER})\}}(?=\s*\\begin\{{(?:{_INNER})\}})")
_BREAK = re.compile(rf"\\\\\*?(?:{ROW_SPACE})?|{_INTERTEXT}|\\begin\b|\\end\b|\\.|[{{}}]")
_TRAILING = re.compile(
    rf"{WIDE_GAP}(?:\s|\\[ ,;:]|~)*(?:\\c?dots\s*)?"
    rf"(?:{NUMBER}|(?:\\text|\\mathrm|(?<=eqno))\{{\s*{NUMBER}\s*\}})[\s.,]*\Z"
)
_MAY_BE_A_FACTOR = re.compile(r"\A(?:\\[,:]\s*){2,3}\(|\(0\.\d")  # which the reader refuses
_MARK = re.compile(
    r"\{\s*\\label\s*\{(?P<braced>[^{}]*)\}\s*\}|\\label\s*(?:\[\w+\])?\{(?P<label>[^{}]*)\}"
    r"|\\(?:(?P<silent>no(?:number|tag))|qedhere|displaybreak(?:\[\d\])?)(?![A-Za-z])"
    r"|(?P<count>\\(?:set|addto|step|refstep)counter)\s*\{(?P<counter>\w+)\}"
    r"(?:\{(?P<amount>[-+]?\d+)\})?"
    rf"|\\(?P<kind>tag|(?:short)?intertext)\s*\*?\s*\{{({IN_BRACES})\}}"
)
_HAS_MARK = re.compile(r"\\(?:label|tag|no[nt]|qedh|displayb|[a-z]*counter|[a-z]*intertext)")
_CONDITION = rf"{IF}(?: that| all)?\s*\$(?P<condition>[^$]+)\$"
_LOOKS_AHEAD = re.compile(
    rf"\s*(?:(?i:and|so|but|while|now|then)\b[\s,]*|(?=[A-Z])){_CONDITION}"
    r"[\s,:]*(?:(?:we (?:have|get|find)|this (?:is|becomes|equals|gives))[\s,:]*)?\Z"
)
_LOOKS_BACK = re.compile(rf"\s*(?=[a-z]){_CONDITION}\s*(?:\.|[,;]?\s*and)\s*\Z")
_NEW_SUBJECT = re.compile(
    r"\b(?:while|whereas)\b|\b(?i:the|its|his|her)\b[^,]*\b(?:is|equals)\W*\Z"
)
_TAIL = " \t\n,."
_MAY_RESTRICT = re.compile(rf"\b{IF}|\botherwise\b|{RELATION}")


@dataclass(slots=True)
class Row:
    start: int  # in the block
    text: str  # with its marks blanked out
    ending: str = ""
    tag: str = ""
    labels: tuple[str, ...] = ()
    typed: bool = False  # its tag is only text, so LaTeX counts the row as well
    silent: bool = False  # it has \nonumber
    counting: tuple[tuple[str, str, str], ...] = ()  # the command, the counter and the amount
    intertext: str = ""  # the words above it
    proviso: str = ""  # a condition that was printed in place of its number, or between the rows
    aside: str = ""  # words beside it that may be a condition
    unclear: str = ""  # why it is not known which conditions it has
    sequel: str = ""  # in LaTeX, what the words or the row beside it may add to it


def blank(text: str) -> str:
    """Spaces in place of text, so that positions and lines stay as they are."""
    return re.sub(r"[^\n]", " ", text) if "\n" in text else " " * len(text)


def unwrapped(body: str) -> tuple[str, str] | None:
    """The environment that fills a Markdown display, and the display without it."""
    found = _OUTER.match(body)
    closer = rf"\end{{{found[1]}{found[2]}}}" if found else ""
    if not found or body.count(closer) != 1:
        return None
    kind = found[1] + found[2]
    if found[1] in ROWWISE and re.search(rf"\\tag|{NUMBER}", body.partition(closer)[2]):
        if not found[2]:
            return None
        kind = "equation*"  # a number after the environment stands for all of its rows
    return kind, blank(found[0]) + body[found.end() :].replace(closer, blank(closer))


def holds_display(body: str) -> bool:
    return any(found[1] in ROWWISE for found in _OUTER.finditer(body))


def rows_of(body: str, *, rowwise: bool) -> list[Row]:
    """The block cut at each row break. LaTeX numbers no row of an inner environment."""
    if not rowwise:
        body = _without_wrappers(body)
    rows, start, depth = [], 0, 0
    for found in _BREAK.finditer(body) if "\\\\" in body or "intertext" in body else ():
        mark = found[0]
        depth += (mark in ("{", r"\begin")) - (mark in ("}", r"\end"))
        if depth == 0 and mark.startswith("\\\\"):
            rows.append(_row(start, body[start : found.start()], mark))
            start = found.end()
        elif depth == 0 and mark.endswith("intertext") and _is_open(body[start : found.start()]):
            rows.append(_row(start, body[start : found.start()], "\\\\"))
            start = found.start()
    rows.append(_row(start, body[start:], ""))
    _place_intertext(rows)
    return rows


def _is_open(row: str) -> bool:
    """Whether a row has begun. Words between the rows then end it, as a row break does."""
    return not _BETWEEN_ROWS.fullmatch(row)


def with_provisos(rows: list[Row]) -> str:
    """The rows as one formula. Conditions on different rows stay apart, each after its own row."""
    marked = [row for row in rows if row.proviso]
    own = {id(row): row.proviso for row in marked} if marked[1:] else {}
    places = own or {id(rows[-1]): row.proviso for row in marked}
    parts = (
        rf"{row.text.rstrip(_TAIL)} \text{{ for }} {places[id(row)]}"
        if id(row) in places
        else row.text
        for row in rows
    )
    return "".join(text + row.ending for text, row in zip(parts, rows, strict=True))


def _without_wrappers(text: str) -> str:
    if r"\begin" not in text:
        return text
    text = _SIDE_BY_SIDE.sub(lambda found: r"\quad".ljust(len(found[0])), text)
    return _WRAPPER.sub(lambda found: blank(found[0]), text)


def _row(start: int, text: str, ending: str) -> Row:
    row = Row(start, text, ending)

    def note(found: re.Match[str]) -> str:
        if label := found["braced"] or found["label"]:
            row.labels += (label.strip(),)
        elif found["count"]:
            row.counting += ((found["count"], found["counter"], found["amount"] or ""),)
        elif found["kind"] == "tag":
            _read_tag(row, found.groups()[-1].strip())
        elif found["kind"]:
            row.intertext += found.groups()[-1]
        row.silent |= bool(found["silent"])
        # Braces round a label may be the argument of what comes before, so they stay there.
        kept = found["braced"] and text[: found.start()].strip()[-1:] in ("^", "_")
        return "{}".ljust(len(found[0])) if kept else blank(found[0])

    if _HAS_MARK.search(text):
        row.text = _MARK.sub(note, text)
    last = row.text.rstrip(" \t\n.,}")[-1:]
    found = None if row.tag or last not in (")", "）") else _TRAILING.search(row.text)
    if found and not _MAY_BE_A_FACTOR.search(found[0]):
        row.tag, row.typed = found[1] or found[2], True
        row.text = row.text[: found.start()] + blank(found[0])
    row.text = _without_wrappers(row.text)
    return row


def _read_tag(row: Row, tag: str) -> None:
    row.silent |= tag in ("", "()")
    row.tag = tag[1:-1] if tag[:1] + tag[-1:] == "()" else tag
    found = re.fullmatch(rf"(?:{IF}(?: all)?)?\s*\$([^$]+)\$[.,]?", row.tag)
    if found and re.search(RELATION, found[1]):
        row.proviso = found[1]
    elif found := re.search(ONLY_IF, row.tag):
        row.sequel = f"{arrow_for(found[0])} {row.tag[found.end() :].replace('$', '')}"
    elif _MAY_RESTRICT.search(row.tag) or (re.search("[ -]", row.tag) and may_restrict(row.tag)):
        row.aside = row.tag


def _place_intertext(rows: list[Row]) -> None:
    """Give a condition between two rows to the one that it plainly speaks of, if there is one."""
    above = ""  # the last such words, which may speak of all the rows below them
    for before, row in pairwise([Row(0, ""), *rows]):
        if not row.intertext:
            row.aside = row.aside or above
            continue
        above = ""
        if found := re.search(ONLY_IF, row.intertext):
            words = row.intertext[found.end() :].strip(" :").replace("$", "")
            before.sequel = f"{arrow_for(found[0])} {words or row.text}"
            if not words and arrow_for(found[0]) == r"\iff":
                row.sequel = rf"\iff {before.text}"
        elif found := _LOOKS_AHEAD.match(row.intertext):
            row.proviso, above = found["condition"], row.intertext
        elif found := _LOOKS_BACK.match(row.intertext):
            before.proviso = found["condition"]
        elif _MAY_RESTRICT.search(row.intertext):
            before.aside = row.aside = above = row.intertext
        elif may_restrict(row.intertext) and re.search(r"bet|pot|siz|stack", row.intertext):
            row.aside = row.intertext
        if _NEW_SUBJECT.search(row.intertext) and continuation(row.text) == "relation":
            row.unclear = "this row may go on from the row above it, or from the words between"

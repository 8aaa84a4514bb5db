"""Cut one block of displayed mathematics into rows, and group the rows into statements."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from halfstreet.article.formulas import RELATION, with_relations
from halfstreet.errors import InputError
from halfstreet.notation.macros import ROW_SPACE, Macro
from halfstreet.notation.remarks import may_restrict
from halfstreet.notation.tokens import displayed, spellings

#: Environments in which each row has a number of its own, and those with one for all.
ROWWISE = frozenset({"align", "alignat", "xalignat", "flalign", "gather", "eqnarray"})
DISPLAYS = ROWWISE | {"equation", "multline", "displaymath", "dmath"}
NUMBER = r"[(（]([A-Z]?\.?\d[\d.]*[a-z']?)[)）]"

_IN_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_OUTER = re.compile(rf"\s*\\begin\{{({'|'.join(DISPLAYS)})(\*?)\}}")
_INNER = "aligned|alignedat|split|gathered|multlined"
_WRAPPER = re.compile(
    rf"\\begin\{{(?:{_INNER})\}}(?:\s*\[[tbc]\])?(?:(?<=at\}})\s*\{{\d+\}}|(?<=\])\{{\d+\}})?"
    rf"|\\end\{{(?:{_INNER})\}}"
)
_BREAK = re.compile(rf"\\\\\*?(?:{ROW_SPACE})?|\\begin\b|\\end\b|\\.|[{{}}]")
_GAP = r"(?:\\q?quad|\\hfill|\\hspace\{[^{}]*\}|\\l?eqno|&&|(?:\\[ ,;:]|~){2})"
_TRAILING = re.compile(
    rf"{_GAP}(?:\s|\\[ ,;:]|~)*(?:\\c?dots\s*)?"
    rf"(?:{NUMBER}|(?:\\text|\\mathrm|(?<=eqno))\{{\s*{NUMBER}\s*\}})[\s.,]*\Z"
)
_MARK = re.compile(
    r"\{\s*\\label\s*\{(?P<braced>[^{}]*)\}\s*\}|\\label\s*(?:\[\w+\])?\{(?P<label>[^{}]*)\}"
    r"|\\(?:(?P<silent>no(?:number|tag))|qedhere|displaybreak(?:\[\d\])?)(?![A-Za-z])"
    r"|(?P<count>\\(?:set|addto|step|refstep)counter)\s*\{(?P<counter>\w+)\}"
    r"(?:\{(?P<amount>[-+]?\d+)\})?"
    rf"|\\(?P<kind>tag|(?:short)?intertext)\*?\s*\{{({_IN_BRACES})\}}"
)
_HAS_MARK = re.compile(r"\\(?:label|tag|no[nt]|qedh|displayb|[a-z]*counter|[a-z]*intertext)")
_IMPLIES = spellings("<implies>")
_JOINS = spellings(r"\cdot", "/", "<iff>")
_OPERATOR = rf"(?:{RELATION}|[+/]|\\cdot(?![A-Za-z])|{_JOINS}|{_IMPLIES})"
#: What may stand before a row's first sign: space, a style, or a mark that is set over the sign.
_SPACE = (
    r"(?:[\s&~]|\{\}?|\\q?quad|\\[ ,;:!]|\\left\."
    r"|\\(?:hspace\*?|[hv]?phantom|(?:text)?color|(?:over|under)set|stackrel)\s*"
    rf"\{{{_IN_BRACES}\}}\}}?"
    r"|\\(?:(?:display|text|script)style|math(?:rel|bin|op|strut)|boxed|allowbreak|not)\b)"
)
_IF = r"(?i:if|for|when|whenever|provided|assuming)\b"
_WORDS = spellings("<if>", "<as>", "<or>", "<where>") + r"|\\text\{\s*\(?[Aa]ssuming\b"
_THEREFORE, _AND = spellings("<therefore>"), spellings("<and>")
#: A reason in the left column, which a name such as \text{EV} is not.
_REASON = (
    r"(?:\(\\(?:text\w*|mbox)\{[^{}]*\}\)|\\[cl]?dots"
    rf"|\\(?:text\w*|mbox)\{{\s*(?:[(\[]|(?i:by|since|from|using)\b){_IN_BRACES}\}})"
)
_GOES_ON = re.compile(
    rf"{_SPACE}*+{_REASON}{_SPACE}*+{_OPERATOR}|"
    rf"{_SPACE}*+(?:{_OPERATOR}|{_WORDS}|{_THEREFORE})|(?=\s*(?:&|\\h|\\q|\\ph)){_SPACE}*+-"
)
_STARTS_WITH_AND = re.compile(rf"{_SPACE}*+{_AND}")
_HEADING = re.compile(rf"{_SPACE}*+(?=(?P<capital>\\\w+\{{\s*[A-Z])?){spellings('<if>')}")
_ARROW = re.compile(rf"{_SPACE}*+(?:{_IMPLIES}|{_THEREFORE})")
_IFF, _ARROWS = re.compile(spellings("<iff>")), re.compile(spellings("<iff>", "<implies>"))
_UNFINISHED = re.compile(rf"(?:{_OPERATOR}|-|{_WORDS}|{_AND}){_SPACE}*+\Z")
_IN_BRACKETS = re.compile(rf"{_SPACE}*+(?:\\left)?\((?:[^()]|\([^()]*\))*+\)[\s.,]*\Z")
_RELATION = re.compile(RELATION)
_CHAIN = re.compile(rf"{_SPACE}*+(?:(?P<relation>{RELATION}|{_IMPLIES})|{_OPERATOR}|(?P<minus>-))")
_ALIGNED = re.compile(rf"\s*-[^&]*&\s*(?:{RELATION})")
_CONDITION = rf"{_IF}(?: that| all)?\s*\$(?P<condition>[^$]+)\$"
_LOOKS_AHEAD = re.compile(
    rf"\s*(?:(?i:and|so|but|while|now|then)\b[\s,]*|(?=[A-Z])){_CONDITION}"
    r"[\s,:]*(?:(?:we (?:have|get|find)|this (?:is|becomes|equals|gives))[\s,:]*)?\Z"
)
_LOOKS_BACK = re.compile(rf"\s*(?=[a-z]){_CONDITION}\s*(?:\.|[,;]?\s*and)\s*\Z")
#: The ways in which text says that a formula holds only under some condition.
ONLY_IF = (
    r"(?:\b(?i:iff|(?:(?:if|when) (?:and|but) )?only (?:if|when|where|while|for|at|then|as long as)"
    r"|only (?:[a-z]+ ){1,3}(?:if|when|for)|just in case|equivalent to|or equivalently"
    r"|(?:exactly|precisely|just) (?:if|when|where|for))\b\)?"
    r"|<[-=]+>|[⇔⟺↔⟷⇕]|\\(?:[Ll]ong)?[Ll]eftrightarrow|\\Updownarrow|\\iff)"
).replace(" ", r"[\s~,(–—-]+")
#: Words or a backward arrow at the start of a row, unless they are a label such as "Bluff:".
_OPENING = re.compile(
    rf"{_SPACE}*+(?:\\(?:text\w*|mbox|mathrm)\{{\s*(?P<words>\(?[a-z][^{{}}:]+)\}}(?!\s*[:_(=&])"
    r"|\\(?:impliedby|(?:Longl|L)eftarrow))"
)
_TAIL = " \t\n,."
_MAY_RESTRICT = re.compile(rf"\b{_IF}|\botherwise\b|{RELATION}")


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
    return found[1] + found[2], blank(found[0]) + body[found.end() :].replace(closer, blank(closer))


def holds_display(body: str) -> bool:
    return any(found[1] in ROWWISE for found in _OUTER.finditer(body))


def rows_of(body: str, *, rowwise: bool) -> list[Row]:
    """The block cut at each row break. LaTeX numbers no row of an inner environment."""
    if not rowwise:
        body = _without_wrappers(body)
    rows, start, depth = [], 0, 0
    for found in _BREAK.finditer(body) if "\\\\" in body else ():
        mark = found[0]
        depth += (mark in ("{", r"\begin")) - (mark in ("}", r"\end"))
        if depth == 0 and mark.startswith("\\\\"):
            rows.append(_row(start, body[start : found.start()], mark))
            start = found.end()
    rows.append(_row(start, body[start:], ""))
    _place_intertext(rows)
    return rows


def statements(rows: list[Row], macros: Mapping[str, Macro]) -> list[list[Row]]:
    """Rows in groups: one that starts in mid-formula belongs with the one before."""
    groups, texts = [rows[:1]], [with_relations(row.text, macros) for row in rows]
    for row, (before, text) in zip(rows[1:], pairwise(texts), strict=True):
        indented = text.lstrip().startswith("&") > groups[-1][0].text.lstrip().startswith("&")
        subtracted = text.lstrip().startswith("-") and not (groups[-1][1:] or _states(before))
        mid_formula = _GOES_ON.match(text) or is_unfinished(before) or subtracted
        mid_formula = mid_formula or _opens_with_macro_reason(row.text, macros)
        if indented or mid_formula or not _states(text) or _ends_a_side(groups[-1], text):
            groups[-1].append(row)
        else:
            groups.append([row])
    if groups[1:] or sum(bool(_HEADING.match(text)) for text in texts) > 1:
        _mark_headings(rows, texts)
    for earlier, group in pairwise(groups):
        # An arrow may follow from several rows, but is read with the last of them only.
        if any(starts_with_arrow(row.text) for row in group[1:]):
            group[0].aside = group[0].aside or _words_of(earlier[-1].text)
        _mark_shared_condition(earlier, group, groups[-1])
        _mark_opening(earlier[-1], group[0])
    return groups


def _opens_with_macro_reason(text: str, macros: Mapping[str, Macro]) -> bool:
    first = re.match(r"\s*(\\[A-Za-z]+)", text)
    with suppress(InputError):  # the formula's reader reports a macro that cannot be expanded
        return bool(first and first[1] in macros and _GOES_ON.match(displayed(text, macros)))
    return False


def _ends_a_side(group: list[Row], text: str) -> bool:
    """Whether "and" joins the row to one side of an arrow, or to a condition."""
    if not starts_with_and(text):
        return False
    before = " ".join(row.text for row in group)
    conditions = has_condition(before) and not has_condition(text)
    return conditions or has_arrow(before) != has_arrow(text)


def _mark_shared_condition(earlier: list[Row], group: list[Row], last: list[Row]) -> None:
    """Rows that no full stop parts may share the condition of the first or of the last."""
    above, below = earlier[-1], group[0]
    if above.text.rstrip().endswith("."):
        return
    if has_condition(last[-1].text) and not has_condition(above.text):
        above.aside = above.aside or _words_of(last[-1].text)
    if has_arrow(below.text) or has_condition(below.text):
        return
    if has_arrow(above.text) and not (starts_with_arrow(above.text) or is_equivalence(above.text)):
        below.aside = below.aside or _words_of(above.text)
    if above.text.rstrip().endswith(",") and "=" not in below.text:
        if is_equivalence(above.text):
            above.sequel = rf"\land {below.text}"
        elif has_condition(above.text):
            above.aside = above.aside or _words_of(below.text)


def _mark_opening(above: Row, below: Row) -> None:
    """Words that open a row may tie it to the row above, whatever they are."""
    if not (found := _OPENING.match(below.text)) or starts_with_and(below.text):
        return
    if link := re.search(ONLY_IF, found["words"] or ""):
        above.sequel = f"{arrow_for(link[0])} {below.text[found.end() :]}"
    else:
        above.aside = above.aside or _words_of(below.text)


def arrow_for(words: str) -> str:
    """The sign for words that ONLY_IF matches."""
    return r"\implies" if words.lower().startswith("only") else r"\iff"


def starts_with_and(text: str) -> bool:
    return bool(_STARTS_WITH_AND.match(text))


def starts_with_arrow(text: str) -> bool:
    return bool(_ARROW.match(text))


def is_equivalence(text: str) -> bool:
    return bool(_IFF.search(text))


def has_arrow(text: str) -> bool:
    return bool(_ARROWS.search(text))


def _words_of(text: str) -> str:
    return " ".join(text.replace("&", " ").split())


def _mark_headings(rows: list[Row], texts: list[str]) -> None:
    """A row such as "for b > 1" is read with the row above, but may head the rows below."""
    for index, (before, text) in enumerate(pairwise([".", *texts[:-1]])):
        if not (found := _HEADING.match(text)):
            continue
        ending = text.rstrip(" \t\n}")
        heads = before.rstrip().endswith(".") or ending.endswith(":") or found["capital"]
        for row in rows[max(index - 1, 0) :] if heads else ():
            row.unclear = "a row with a condition may belong to the row above it or below it"
        for row in rows[index + 1 :] if not _HEADING.match(texts[-1]) else ():
            row.aside = row.aside or _words_of(text)


def is_in_brackets(text: str) -> bool:
    return bool(_IN_BRACKETS.match(text))


def _states(text: str) -> bool:
    """Whether a row can stand alone. One that is all in brackets is a condition."""
    return bool(_RELATION.search(text)) and not is_in_brackets(text)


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


def has_condition(text: str) -> bool:
    return bool(re.search(rf"{_WORDS}|,\s*{_GAP}", text))


def may_go_on(text: str) -> bool:
    """Whether it starts with a sign or a condition, and is not aligned as a statement."""
    return bool(_GOES_ON.match(text) or _CHAIN.match(text)) and not _ALIGNED.match(text)


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text.rstrip()[-40:]))


def continuation(text: str) -> str:
    """How a formula goes on from an earlier one: by a "relation", by a "term", or not at all."""
    found = _CHAIN.match(text)
    if found is None or (
        not found["relation"] and text[found.end() - 1] in "+-" and _RELATION.search(text)
    ):
        return ""
    return "relation" if found["relation"] else "term"


def _without_wrappers(text: str) -> str:
    return _WRAPPER.sub(lambda found: blank(found[0]), text) if r"\begin" in text else text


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
    if not row.tag and last in (")", "）") and (found := _TRAILING.search(row.text)):
        row.tag, row.typed = found[1] or found[2], True
        row.text = row.text[: found.start()] + blank(found[0])
    row.text = _without_wrappers(row.text)
    return row


def _read_tag(row: Row, tag: str) -> None:
    row.tag = tag[1:-1] if tag[:1] + tag[-1:] == "()" else tag
    found = re.fullmatch(rf"(?:{_IF}(?: all)?)?\s*\$([^$]+)\$[.,]?", row.tag)
    if found and _RELATION.search(found[1]):
        row.proviso = found[1]
    elif found := re.search(ONLY_IF, row.tag):
        row.sequel = f"{arrow_for(found[0])} {row.tag[found.end() :].replace('$', '')}"
    elif _MAY_RESTRICT.search(row.tag) or (" " in row.tag and may_restrict(row.tag)):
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

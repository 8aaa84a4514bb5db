"""Verdicts for continuous integration: plain text, JUnit XML and GitHub annotations."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree import ElementTree

import sympy

from halfstreet.article import Equation
from halfstreet.audit.claims import Claims
from halfstreet.audit.verdict import Verdict
from halfstreet.errors import InputError
from halfstreet.files import relative_name
from halfstreet.notation.printing import words
from halfstreet.notation.words import quoted
from halfstreet.publish.steps.claim_words import ORIGINS
from halfstreet.publish.steps.verdicts import SENTENCE, failure


def headline(verdict: Verdict) -> str:
    surprise = f", not {verdict.claim.expect}" if _tag(verdict) == "failure" else ""
    if surprise and verdict.verdict == verdict.claim.expect:
        surprise = ", but its correction is not proved"
    return f"claim {verdict.claim.id} is {verdict.verdict}{surprise}"


def explain(verdict: Verdict) -> str:
    """The verdict and its evidence, an item a line."""
    lines = [
        f"{headline(verdict)}. {verdict.reason}",
        f"{ORIGINS[verdict.claim.origin][1]} {' '.join(verdict.claim.says.split())}",
    ]
    if verdict.read_as:
        lines.append(f"Read as: {verdict.read_as}")
    if verdict.domain is not None and verdict.domain.free_symbols:
        lines.append(f"Domain: {words(verdict.domain)}")
    if verdict.claim.sentence:
        lines.append(f"{SENTENCE} {verdict.claim.sentence}")
    if verdict.derived is not None:
        lines.append(f"Derived: {words(verdict.derived)}")
    if verdict.correction:
        lines.append(f"Right form: {verdict.correction}")
    if verdict.holds_where is not None and verdict.holds_where.free_symbols:
        lines.append(f"Holds where: {words(verdict.holds_where)}")
    if found := verdict.counterexample:
        point = ", ".join(f"{symbol} = {words(value)}" for symbol, value in found.point.items())
        values = f"printed {words(found.printed)}, true {words(found.true)}"
        if found.printed in (sympy.true, sympy.false):
            values = failure(verdict.claim, found)
        lines.append(f"Counterexample{point and ' at '}{point}: {values}")
    return "\n".join(lines)


def uncovered(equation: Equation) -> str:
    if equation.number:
        return f"no claim covers equation ({equation.number})"
    return f"no claim covers the display {quoted(' '.join(equation.text.split()), 40)}"


def coverage(source: Claims) -> Iterator[str]:
    """How many of the article's statements the claims check, and where the others are."""
    if source.article is None:
        return
    counts = []
    for displayed, kind in ((True, "displayed"), (False, "inline")):
        total, left = (
            sum(formula.displayed == displayed for formula in formulas)
            for formulas in (source.article.statements, source.unchecked)
        )
        counts += [f"{total - left} of {total} {kind}"] if total or displayed else []
    yield f"{source.article.file}: the claims check {' and '.join(counts)} statements."
    for formula in _missed(source):
        yield f"{formula.file}:{formula.line}: {uncovered(formula)}"
    inline = (formula for formula in source.unchecked if not (formula.displayed or formula.number))
    for file, formulas in groupby(inline, lambda formula: formula.file):
        lines = list(dict.fromkeys(str(formula.line) for formula in formulas))
        places = f"line{'s' if lines[1:] else ''} {', '.join(lines)}"
        yield f"{file}: inline statements are not checked on {places}"


def _missed(source: Claims) -> list[Equation]:
    """The displays that no claim points at. One whose claim is faulty is reported with that."""
    faulty = {(c.file, c.line) for c in source.claims if c.problems or c.open_names}
    shown = (formula for formula in source.unchecked if formula.displayed or formula.number)
    return [formula for formula in shown if (formula.file, formula.line) not in faulty]


def junit(sources: Sequence[Claims], verdicts: Sequence[Verdict]) -> str:
    """One suite a file. An unexpected verdict is a failure, and an undecided one an error."""
    root = ElementTree.Element("testsuites", _counts(verdicts), name="halfstreet")
    suites = {id(claim): _suite(each, sources) for each in sources for claim in each.claims}
    for source, group in groupby(verdicts, lambda verdict: suites[id(verdict.claim)]):
        own = list(group)
        suite = ElementTree.SubElement(root, "testsuite", _counts(own), name=source)
        for verdict in own:
            claim = verdict.claim
            place = {"file": claim.file, "line": str(claim.line)}
            case = ElementTree.SubElement(suite, "testcase", place, classname=source, name=claim.id)
            tag = _tag(verdict)
            about = (
                {} if verdict.passed else {"message": headline(verdict), "type": verdict.verdict}
            )
            ElementTree.SubElement(case, tag, about).text = explain(verdict)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    legal = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{legal}\n'


def _suite(claims: Claims, sources: Sequence[Claims]) -> str:
    """The file's name, or its path if another file has that name too."""
    namesakes = sum(other.source == claims.source for other in sources)
    return claims.source if namesakes == 1 else relative_name(claims.path)


def _tag(verdict: Verdict) -> str:
    if verdict.passed:
        return "system-out"
    return "error" if verdict.verdict == "undecided" else "failure"


def _counts(verdicts: Sequence[Verdict]) -> dict[str, str]:
    tags = list(map(_tag, verdicts))
    counts = {"tests": len(tags), "failures": tags.count("failure"), "errors": tags.count("error")}
    return {name: str(count) for name, count in counts.items()}


def annotations(sources: Sequence[Claims], verdicts: Sequence[Verdict]) -> Iterator[str]:
    for verdict in verdicts:
        if verdict.problems:
            yield from problem_annotations(InputError(*verdict.problems))
        elif not verdict.passed:
            claim = verdict.claim
            yield _annotation("error", headline(verdict), explain(verdict), claim.file, claim.line)
    for source in sources:
        for equation in _missed(source):
            yield _annotation(
                "notice", "Not checked", uncovered(equation), equation.file, equation.line
            )


def problem_annotations(error: InputError) -> Iterator[str]:
    for problem in error.problems:
        found = re.match(r"(.+?):(\d+)(?::|$)", problem.place)
        file, line = (found[1], int(found[2])) if found else ("", 0)
        yield _annotation("error", "Bad input", str(problem), file, line)


def _annotation(level: str, title: str, message: str, file: str, line: int) -> str:
    # GitHub finds a file by its path from the top of the repository.
    top = os.environ.get("GITHUB_WORKSPACE") or os.curdir
    place = {"file": relative_name(file, top), "line": line} if file else {}
    pairs = (f"{key}={_escaped(value, ':,')}" for key, value in (place | {"title": title}).items())
    return f"::{level} {','.join(pairs)}::{_escaped(message)}"


def _escaped(value: object, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", str(value))

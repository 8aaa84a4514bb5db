"""A file that a person typed: its text, its TOML keys, and the problems found in it."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from halfstreet import library
from halfstreet.errors import InputError, Problem
from halfstreet.files import note_input
from halfstreet.notation.words import listed, quoted, suggestion

MAX_BYTES = 2_000_000
MAX_PROBLEMS = 50

Key = tuple[str | int, ...]  # such as ("lock", 0, "line")


class Document:
    """Gathers problems with their places, so that all are reported together."""

    def __init__(self, name: str = "", text: str = "") -> None:
        self.name, self._text = name, text
        self._lines = _key_lines(text)
        self._problems: dict[Problem, Key] = {}

    def line(self, *key: str | int) -> int:
        """The line of a key, or of the nearest table that holds it; 0 if there is none."""
        starts = (key[:length] for length in range(len(key), 0, -1))
        return next((self._lines[start] for start in starts if start in self._lines), 0)

    def place(self, *key: str | int) -> str:
        file = f"{self.name}:{self.line(*key)}" if self.line(*key) else self.name
        dotted = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in key)
        return ": ".join(filter(None, (file, quoted(dotted[1:])[1:-1])))

    def has_dotted(self, table: str, name: str, *within: str | int) -> bool:
        """Whether a table's text has the key `table.name`, which TOML reads like a whole table."""
        start = self.line(*within)
        outside = (line for key, line in self._lines.items() if key[: len(within)] != within)
        end = min((line - 1 for line in outside if line > start), default=None)
        text = "\n".join(self._text.split("\n")[start - 1 : end])
        return bool(re.search(rf"""{table}["']?\s*\.\s*["']?{re.escape(name)}["']?\s*=""", text))

    def refuse(self, message: str, *key: str | int) -> None:
        self._add(Problem(message, self.place(*key)), key)

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        """Note an InputError from the block as a problem with this key, and go on."""
        try:
            yield
        except InputError as error:
            if len(self._problems) >= MAX_PROBLEMS:
                raise
            for problem in error.problems:
                self._add(Problem(problem.message, problem.place or self.place(*key)), key)

    def table(self, value: Any, known: Collection[str], *key: str | int) -> dict[str, Any]:
        """The known keys of a table. Any other is a problem."""
        if not isinstance(value, Mapping):
            self.refuse(f"a table is needed here, with the keys {listed(known)}.", *key)
            return {}
        for name in value:
            if name not in known:
                hint = suggestion(str(name), known) or f" The keys here are {listed(known)}."
                self.refuse(f"unknown key.{hint}", *key, str(name))
        return {name: item for name, item in value.items() if name in known}

    def sound(self, *names: str) -> bool:
        """Whether no problem has been found under these top-level keys."""
        return not any(key and key[0] in names for key in self._problems.values())

    def finish(self) -> None:
        if self._problems:
            raise InputError(*sorted(self._problems, key=lambda p: self.line(*self._problems[p])))

    def _add(self, problem: Problem, key: Key) -> None:
        self._problems.setdefault(problem, key)
        if len(self._problems) >= MAX_PROBLEMS:
            raise InputError(*self._problems, "there may be more problems. Mend these first.")


def as_text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise InputError(f"text or a number is needed here, not {quoted(value)}.")
    return str(value).strip(" \t\n\u00a0")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def one_of(value: Any, choices: Collection[str]) -> str:
    word = re.sub(r"[\s_]+", "-", as_text(value).lower())
    if word not in choices:
        hint = suggestion(word, choices)
        raise InputError(f"{quoted(value)} is not known.{hint} Choose from {listed(choices)}.")
    return word


def find_file(name: str | Path, bundled: Mapping[str, Path], folder: Path = Path()) -> Path:
    """A file in the folder, or else the bundled file of that name."""
    path = folder / name
    try:
        if path.exists() and not path.is_dir():
            return path
    except (OSError, ValueError):
        raise InputError(f"{quoted(name)} cannot be a file's name.") from None
    if str(name).lower() in bundled:
        return bundled[str(name).lower()]
    kinds = {
        "game": library.games(),
        "river spot": library.spots(),
        "claims file": library.claims(),
    }
    for kind, files in kinds.items():
        if str(name).lower() in files:
            raise InputError(
                f"{quoted(name)} is a bundled {kind}, which cannot be used here. "
                "`halfstreet list` shows the bundled names of each kind."
            )
    nearby = [
        str(Path(name).with_name(p.name)) for p in path.parent.glob("*.toml") if Path(name).name
    ]
    hint = suggestion(str(name), [*bundled, *nearby])
    raise InputError(
        f"{quoted(name, 200)} is neither a file nor a bundled name.{hint} "
        "`halfstreet list` shows the bundled names."
    )


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark and line ends."""
    note_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{quoted(path, 200)} cannot be read: {reason}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(Problem(f"a file may have {MAX_BYTES:,} bytes at most.", str(path)))
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = Problem("this is not UTF-8 text. Save the file as UTF-8.", f"{path}:{line}")
        raise InputError(problem) from None
    return re.sub(r"\r\n?", "\n", text)


def read_toml(path: Path) -> tuple[dict[str, Any], Document]:
    """The keys of a TOML file, with its decimals kept exact."""
    text = read_text(path)
    try:
        return tomllib.loads(text, parse_float=Decimal), Document(str(path), text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        line = min(int(found[1]), len(lines)) if found else len(lines)
        message = f"this is not valid TOML: {error}.{_toml_remedy(lines[line - 1][:500])}"
        raise InputError(Problem(message, f"{path}:{line}")) from None
    except (RecursionError, ValueError, ArithmeticError):
        problem = Problem("a value is nested too deeply, or has too many digits.", str(path))
        raise InputError(problem) from None


_REMEDIES = {
    r"^\s*```": "Remove the Markdown fence lines.",
    r"[“”‘’]": "Use straight quotes, not curly ones.",
    r"[\u00a0\u2000-\u200b\u202f\u3000]": "Use ordinary spaces: this line has a special one.",
    r'^[^\']*"[^"]*\\': "Put LaTeX and Windows paths in single quotes, which keep backslashes.",
    r"=\s*-?\d+,\d": "A decimal comma is not read: write 0.5 with a point.",
    r"^\s*[^\s'\"=]*[\\^(][^=]*=": "Put a key that is LaTeX in single quotes.",
    r"^\s*\w+\s*:": "Write key = value.",
    r"[=\[,]\s*(?:[\d.]*\s*[/%*]|[\d.]*[^\W\d]|\.\d)": 'Put text and formulas in quotes: "1/2".',
}


def _toml_remedy(line: str) -> str:
    return next((f" {remedy}" for sign, remedy in _REMEDIES.items() if re.search(sign, line)), "")


_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''


def _key_lines(text: str) -> dict[Key, int]:
    """The line of each key and table in valid TOML, which tomllib does not keep."""
    lines: dict[Key, int] = {}
    counts: dict[Key, int] = {}
    table: Key = ()
    for line, head in _statements(text):
        key: Key = () if head.startswith("[") else table
        for name in re.findall(rf"{_STRING}|[\w-]+", head):
            key = (*key, counts[key]) if key in counts else key
            key = (*key, name[1:-1] if name[0] in "'\"" else name)
            lines.setdefault(key, line)
        if head.startswith("[["):
            counts[key] = counts.get(key, -1) + 1
            key = (*key, counts[key])
            lines[key] = line
        table = key if head.startswith("[") else table
    return lines


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each table header, and each key before its equals sign, with its line."""
    line, depth, head, in_value = 1, 0, "", False
    for token in re.findall(rf"{_STRING}|#[^\n]*|[\w .-]+|.", text + "\n", re.DOTALL):
        if token == "\n" and depth == 0:
            if head.strip() and not in_value:
                yield line, head.strip()
            head, in_value = "", False
        elif in_value:
            depth += (token in ("[", "{")) - (token in ("]", "}"))
        elif token == "=":
            yield line, head.strip()
            in_value = True
        elif not token.startswith("#"):
            head += token
        line += token.count("\n")

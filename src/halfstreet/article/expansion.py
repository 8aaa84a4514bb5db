"""Do to the source what TeX does before it typesets: expand macros, and follow conditionals."""

import operator
import re

from halfstreet.article.definitions import Definitions, commands_in, joined
from halfstreet.article.source import COMMAND, Source
from halfstreet.errors import InputError
from halfstreet.notation.macros import Macro

CONDITIONAL = re.compile(r"\\(?:if(?!f$)|(?:else|fi|unless)$)")

_MAX_DEPTH = 16
_MAX_EXPANDED = 10_000_000  # characters, with 30 more for each use of a macro
_IN_FORMULA = re.compile(rf"\\(?:begin|end)\s*\{{[^{{}}]*\}}|{COMMAND}|%.*|\$", re.ASCII)
_IN_DEAD_TEXT = re.compile(r"\\(?:[A-Za-z@]+(?:[ \t]*\{)?|.)|%.*")
#: What a macro must hold to bear on where a formula ends, or on its rows and their numbers.
_STRUCTURE = re.compile(
    r"\\(?:[\\\])]|(?:begin|end[a-z]*|label|tag|eqref|refeq|nonumber|notag|(?:short)?intertext|[a-z]*counter"
    r"|if(?!f\b)[A-Za-z@]*|else|fi|[gex]?def|let|(?:re)?newcommand)(?![A-Za-z@]))|\$\$"
)
_PRIMITIVES = frozenset({r"\if", r"\ifx", r"\iftrue", r"\iffalse"})
_COMPARE = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Expander:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.definitions = Definitions(source, self.doubt)
        self.unsure = ""  # why the last formula may have other rows than it seems to
        self._conditionals: list[str] = []  # for each open one, why its outcome is not known
        self._expanded = 0
        self._structural: tuple[int, dict[str, bool]] = (0, {})

    def doubt(self) -> str:
        """Why the text here may not be printed, or nothing if it surely is."""
        for group in self.definitions.groups:
            if group.doubt:
                return group.doubt
        return next(filter(None, self._conditionals), "")

    def expand(self, macro: Macro) -> bool:
        """Put the macro's body in place of its arguments, unless that cannot be done."""
        source = self.source
        line, depth = source.line, source.frames[-1].depth + 1
        if macro.doubt or depth > _MAX_DEPTH:
            return False
        if macro.sized and not source.match(r"\*"):
            source.optional()
        arguments = []
        if macro.default is not None:
            given = source.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [source.argument() for _ in range(macro.arity - len(arguments))]
        values = {f"#{number}": text for number, text in enumerate(arguments, 1)} | {"##": "#"}
        parts = re.split(r"(#[#\d])", macro.body.replace("\n", " "))
        parts = [values.get(part, part) for part in parts]
        self._expanded += sum(map(len, parts)) + 30
        if self._expanded > _MAX_EXPANDED:
            raise InputError("the macros here expand without end, or too far.")
        source.insert(joined(parts), line, depth)
        return True

    def is_structural(self, name: str) -> bool:
        """Whether the macro may end a formula, change its rows or numbers, or hide text."""
        if self._structural[0] != self.definitions.version:
            self._structural = (self.definitions.version, {})
        known, macros = self._structural[1], self.definitions.macros
        if name not in known:
            seen, pending = {name}, [name]
            known[name] = False
            while pending and not known[name]:
                if macro := macros.get(pending.pop()):
                    drops = any(f"#{n + 1}" not in macro.body for n in range(macro.arity))
                    known[name] = drops or bool(_STRUCTURE.search(macro.body))
                    pending += (new := set(commands_in(macro.body)) - seen)
                    seen |= new
        return known[name]

    def reaches(self, text: str, pattern: re.Pattern[str]) -> bool:
        """Whether the text holds the pattern, itself or through the macros that it uses."""
        macros, seen, pending = self.definitions.macros, set[str](), [text]
        while pending:
            if pattern.search(body := pending.pop()):
                return True
            new = (set(commands_in(body)) & macros.keys()) - seen
            pending, seen = pending + [macros[name].body for name in new], seen | new
        return False

    def conditional(self, name: str, *, in_formula: bool = False) -> bool:
        """Follow `\\if...`, `\\else` or `\\fi`. False if it is none, or its outcome is unknown."""
        opened = self._conditionals
        if name == r"\fi" and opened:
            return not opened.pop()
        if name == r"\else" and opened:
            if opened[-1]:
                return False
            self._skip(to_else=False)
            return not opened.pop()
        negated = name == r"\unless"
        name = self._meaning(self.source.token()) if negated else name
        if not _is_conditional(name, braced=bool(self.source.match(r"(?=\{)"))):
            return False
        outcome = self._outcome(name, in_formula)
        if outcome is None:
            opened.append(f"{self.source.place}: the outcome of {name} is not known.")
        elif outcome != negated or self._skip(to_else=True) == r"\else":
            opened.append("")
        return outcome is not None

    def formula(self, opener: str, closers: tuple[str, ...]) -> str:
        """The text up to a closer. Only the macros that give it its shape are expanded."""
        source, definitions, parts, self.unsure = self.source, self.definitions, list[str](), ""
        while token := source.search(_IN_FORMULA, parts):
            if macro := definitions.macros.get(token):
                if self.is_structural(token) and macro.alias:
                    token = macro.body
                else:
                    if not (self.is_structural(token) and self._expand_within(token, macro)):
                        parts.append(token)
                    continue
            if token[-1] == "}" and len(token) > 2:
                token = "".join(token.split())
                if self._environment(token, closers):
                    continue
            if token in closers or (token == "$" and "$$" in closers and source.match(r"\$")):
                text = "".join(parts)
                if token != "$" or _is_balanced(text):
                    return text
                parts.append(token)
            elif token in definitions.commands:
                definitions.commands[token]()
            elif CONDITIONAL.match(token):
                self._conditional_within(token, parts)
            elif token[0] != "%":
                parts.append(token)
                if token == r"\input":
                    self.unsure = f"{source.place}: a file is read within a formula."
        raise InputError(f"{opener} is not closed. Add {closers[0]}.")

    def _expand_within(self, name: str, macro: Macro) -> bool:
        expanded = self.expand(macro)
        if expanded:
            self.source.insert(" ")
        else:
            self.unsure = f"{self.source.place}: {name} could not be expanded."
        return expanded

    def _environment(self, token: str, closers: tuple[str, ...]) -> bool:
        """Expand the start or end of an environment that the author has defined."""
        name = token[:-1].replace("begin{", "").replace("end{", "end")
        macro = self.definitions.macros.get(name)
        if macro is None or (token in closers and macro.alias):
            return False
        if (
            token.startswith(r"\begin")
            and name.replace("\\", r"\end") not in self.definitions.macros
        ):
            return False
        return self._expand_within(name, macro)

    def _conditional_within(self, name: str, parts: list[str]) -> None:
        before = len(self._conditionals)
        if self.conditional(name, in_formula=True):
            parts.append(" ")
            return
        parts.append(f"{name} ")  # the reader of the formula will refuse it
        if len(self._conditionals) > before:
            self.unsure = self._conditionals[-1]

    def _meaning(self, name: str) -> str:
        macro = self.definitions.macros.get(name)
        return name if macro is None else macro.body if macro.alias else ""

    def _outcome(self, name: str, in_formula: bool) -> bool | None:
        source, macros = self.source, self.definitions.macros
        if name in (r"\iftrue", r"\iffalse", r"\ifmmode"):
            return in_formula if name == r"\ifmmode" else name == r"\iftrue"
        if name == r"\ifdefined":
            return source.token() in macros or None  # a package may have defined it
        if name == r"\ifx":
            first, second = source.token(), source.token()
            known = [macros[n] for n in (first, second) if n in macros and not macros[n].doubt]
            if len(known) == 2:
                return known[0] == known[1]
            return False if known and not known[0].alias and "undefined" in first + second else None
        if name == r"\if" and (found := source.match(r"(\w)([\w\s])")):
            return found[1] == found[2]
        number = rf"(-?[0-9]{{1,9}}|{COMMAND})"
        if name == r"\ifnum" and (found := source.match(rf"{number}\s*([<=>])\s*{number}")):
            known_sides = (macros.get(side, Macro(side)) for side in (found[1], found[3]))
            sides = [side.body.strip() for side in known_sides if not side.doubt]
            if len(sides) == 2 and all(re.fullmatch(r"-?[0-9]{1,9}", side) for side in sides):
                return _COMPARE[found[2]](*map(int, sides))
        return None

    def _skip(self, *, to_else: bool) -> str:
        """Pass over a branch that is not taken, and return the command that ends it."""
        depth = 0
        while token := self.source.search(_IN_DEAD_TEXT, []):
            braced = token.endswith("{") and len(token) > 2
            written = token[:-1].rstrip() if braced else token
            name = self._meaning(written)
            if depth == 0 and (name == r"\fi" or (to_else and name == r"\else")):
                self.source.frames[-1].position -= len(token) - len(written)
                return name
            depth += _is_conditional(name, braced=braced) - (name == r"\fi")
        return ""


def _is_conditional(name: str, *, braced: bool) -> bool:
    """`\\ifthenelse{...}` and its kin take arguments, and have no `\\fi`."""
    return name in _PRIMITIVES or (name.startswith(r"\if") and name != r"\iff" and not braced)


def _is_balanced(text: str) -> bool:
    """A dollar sign within braces, as in `\\text{if $x > 0$}`, does not end the formula."""
    return text.count("{") - text.count(r"\{") <= text.count("}") - text.count(r"\}")

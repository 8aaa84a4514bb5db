"""The author's macros: the commands that define them, and the groups that end them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from halfstreet.article.source import COMMAND, Source
from halfstreet.errors import InputError
from halfstreet.notation.macros import FRACTIONS, Macro, expand
from halfstreet.notation.words import GREEK

_BUILT_IN = frozenset({*FRACTIONS[:3], r"\sqrt", *(rf"\{name}" for name in GREEK.values())})
_REMEDY = "Define it once, with \\newcommand."


@dataclass(slots=True)
class Group:
    owner: str  # the environment, or the command that has this group as an argument
    doubt: str = ""  # why its contents may not be printed
    saved: dict[str, Macro | None] = field(default_factory=dict)


class Definitions:
    """Reads each definition from the source, once its command has been taken."""

    def __init__(self, source: Source, doubt: Callable[[], str]) -> None:
        self.macros: dict[str, Macro] = {}
        self.groups: list[Group] = []
        self.version = 0  # grows with each change
        self._source, self._doubt = source, doubt
        self._shared = self._global = False
        self.commands: dict[str, Callable[[], None]] = {
            r"\def": self._def,
            r"\gdef": partial(self._def, everywhere=True),
            r"\edef": partial(self._def, at_once=True),
            r"\xdef": partial(self._def, everywhere=True, at_once=True),
            r"\let": self._let,
            r"\global": self._make_global,
            r"\newif": self._newif,
            r"\newcommand": partial(self._command, new=True),
            r"\providecommand": partial(self._command, new=True, only_new=True),
            r"\DeclareMathOperator": self._operator,
            r"\DeclarePairedDelimiter": self._delimiter,
            r"\DeclarePairedDelimiterX": partial(self._delimiter, with_body=True),
        }
        kinds: dict[str, Callable[[], None]] = {
            "renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd": self._command,
            "newenvironment renewenvironment": self._environment,
            "NewEnviron RenewEnviron": self._environ,
            "NewCommandCopy RenewCommandCopy LetLtxMacro": self._let,
            "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": self._xparse,
            "pgfmathsetmacro pgfmathtruncatemacro foreach appto preto gappto patchcmd apptocmd "
            "pretocmd newcommandx renewcommandx chardef mathchardef futurelet undef": self._other,
            "csdef csgdef csedef csxdef cslet csletcs @namedef": partial(self._other, "\\"),
            "NewDocumentEnvironment RenewDocumentEnvironment": partial(self._xparse, True),
        }
        for names, read in kinds.items():
            self.commands |= {rf"\{name}": read for name in names.split()}

    @property
    def in_table(self) -> bool:
        return bool(self.groups and re.match("longtable|tabu", self.groups[-1].owner))

    def in_force(self) -> Mapping[str, Macro]:
        """The macros as they stand, which later definitions leave alone."""
        self._shared = True
        return self.macros

    def close_group(self) -> Group | None:
        if not self.groups:
            return None
        group = self.groups.pop()
        # A command that we do not know may run its argument outside any group.
        if not (group.doubt and group.owner.startswith("\\")):
            for name, macro in group.saved.items():
                self._set(name, macro)
        return group

    def define(
        self, name: str, macro: Macro, *, new: bool = False, everywhere: bool = False
    ) -> None:
        doubt = self._doubt()
        if doubt and not (new and name not in self.macros) and macro != self.macros.get(name):
            macro = replace(macro, doubt=f"may have either of two meanings: {doubt} {_REMEDY}")
        elif self.in_table and not (self._global or everywhere) and name in self.macros:
            place = self._source.place
            macro = replace(macro, doubt=f"is changed for one cell of a table ({place}). {_REMEDY}")
        if self._global or everywhere:
            for group in self.groups:
                group.saved.pop(name, None)
        elif self.groups:
            self.groups[-1].saved.setdefault(name, self.macros.get(name))
        self._global = False
        self._set(name, macro)

    def _set(self, name: str, macro: Macro | None) -> None:
        if self._shared:
            self.macros, self._shared = dict(self.macros), False
        self.version += 1
        self.macros.pop(name, None)
        if macro:
            self.macros[name] = macro

    def _make_global(self) -> None:
        ahead = r"(?=\\(?:long\s*\\)?(?:e?def|let|[A-Za-z@]+(?:true|false))(?![A-Za-z]))"
        self._global = bool(self._source.match(ahead))

    def _name(self) -> str:
        if found := self._source.match(r"\\csname\s*(.*?)\\endcsname"):
            return rf"\{found[1].strip()}"
        self._source.match(r"\*")
        return self._source.argument().strip()

    def _signature(self) -> tuple[int, str | None]:
        count = (self._source.optional() or "0").strip()
        if not re.fullmatch("[0-9]", count):
            raise InputError("a macro takes from 0 to 9 arguments. Write their number in [ ].")
        return int(count), self._source.optional()

    def _unread(self, body: str) -> Macro:
        place = self._source.place
        return Macro(body, doubt=f"has a kind of definition that is not read ({place}). {_REMEDY}")

    def _other(self, prefix: str = "") -> None:
        """A definition by a package's own means, after which the macro cannot be relied on."""
        name = prefix + self._name()
        if name in self.macros:
            self.define(name, self._unread(self.macros[name].body))

    def _command(self, *, new: bool = False, only_new: bool = False) -> None:
        name, signature = self._name(), self._signature()
        macro = Macro(self._source.argument(), *signature)
        if only_new and name in FRACTIONS:  # a package may have defined it already
            macro = self._unread(macro.body)
        if not (only_new and (name in self.macros or name in _BUILT_IN)):
            self.define(name, macro, new=new)

    def _def(self, *, everywhere: bool = False, at_once: bool = False) -> None:
        name, found = self._name(), self._source.match(r"[^{]*")
        slots, body = found[0] if found else "", self._source.argument()
        macro = Macro(body, slots.count("#"))
        if not re.fullmatch(r"(?:#\d)*\s*", slots):
            macro = self._unread(body)
        elif at_once:
            try:
                parts = [token.text for token in expand(body, self.macros)]
                macro = replace(macro, body=joined(parts))
            except InputError:
                macro = self._unread(body)
        self.define(name, macro, everywhere=everywhere)

    def _let(self) -> None:
        name = self._name()
        self._source.match("=")
        other = self._source.token() if self._source.match(r"(?=\{\s*[^\\])") else self._name()
        self.define(name, self.macros.get(other, Macro(other, alias=True)))

    def _newif(self) -> None:
        name = self._name()
        self.define(name, Macro(r"\iffalse", alias=True), new=True)
        for value in ("true", "false"):
            self.define(rf"\{name[3:]}{value}", Macro(rf"\let{name}\if{value}"), new=True)

    def _operator(self) -> None:
        name = self._name()
        self.define(name, Macro(rf"\operatorname{{{self._source.argument()}}}"), new=True)

    def _delimiter(self, *, with_body: bool = False) -> None:
        name, source = self._name(), self._source
        arity = self._signature()[0] if with_body else 1
        left, right = source.argument(), source.argument()
        inside = source.argument().replace(r"\delimsize", "") if with_body else "#1"
        self.define(name, Macro(rf"\left{left} {inside}\right{right}", arity, sized=True), new=True)

    def _environment(self, signature: tuple[int, str | None] | None = None, name: str = "") -> None:
        """As in LaTeX, the environment `name` is the two macros `\\name` and `\\endname`."""
        name, signature = name or self._name(), signature or self._signature()
        self.define(rf"\{name}", Macro(self._source.argument(), *signature), new=True)
        self.define(rf"\end{name}", Macro(self._source.argument()), new=True)

    def _environ(self) -> None:
        name, signature = self._name(), self._signature()
        before, shown, after = self._source.argument().partition(r"\BODY")
        start = Macro(before if shown else r"\comment", *signature)
        balanced = before.count("{") == before.count("}") and r"\BODY" not in after
        self.define(rf"\{name}", start if balanced else self._unread(before), new=True)
        self.define(rf"\end{name}", Macro(after if balanced else ""), new=True)

    def _xparse(self, environment: bool = False) -> None:
        name, kinds = self._name(), re.sub(r"[\s+]", "", self._source.argument())
        plain = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", kinds)
        if plain is None:
            body = "".join(self._source.argument() for _ in range(1 + environment))
            self.define(rf"\{name}" if environment else name, self._unread(body))
            return
        signature = len(plain[2]) + (plain[1] is not None), plain[1]
        if environment:
            self._environment(signature, name)
        else:
            self.define(name, Macro(self._source.argument(), *signature))


def joined(parts: list[str]) -> str:
    """Pieces of LaTeX side by side, with a space where a command would run into a letter."""
    spaced = (f"{part} " if re.search(r"\\[A-Za-z@]+\Z", part[-40:]) else part for part in parts)
    return "".join(spaced)


def commands_in(text: str) -> list[str]:
    return re.findall(COMMAND, text)

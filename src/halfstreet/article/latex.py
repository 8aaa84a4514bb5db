"""Walk through a LaTeX article as TeX does, and note each formula that it prints.

A parser that builds a tree cannot do this, since a macro may open a display that another closes.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from halfstreet.article import vocabulary
from halfstreet.article.counters import DIVISIONS
from halfstreet.article.definitions import Group
from halfstreet.article.displays import DISPLAYS
from halfstreet.article.expansion import CONDITIONAL, Expander
from halfstreet.article.formulas import HARD_BREAK, UNREAD, Article, Equation
from halfstreet.article.includes import Includes
from halfstreet.article.links import IN_BRACES
from halfstreet.article.notes import END_OF_NOTE, START_OF_NOTE
from halfstreet.article.numbering import WATCHED, Numbering
from halfstreet.article.page import AFTER, Page
from halfstreet.article.source import COMMAND, Frame, Source
from halfstreet.errors import InputError, Problem
from halfstreet.notation.macros import ROW_SPACE, Macro
from halfstreet.rules.document import read_text

_EVENT = re.compile(rf"{COMMAND}|%.*\n?[ \t]*|[${{}}]", re.ASCII)
_NAME = re.compile(r"\{([^{}\\%]*)\}")
_TO_ARGUMENT = re.compile(r"\*?(?:\s|%.*|\[[^\]]*\]|<[^<>]*>)*+\{")
_REFERENCE = re.compile(r"\\(?:(?:no)?eqref|refeq)\s*\{([^{}]*)\}")
_SIGN_BELOW = re.compile(r"[ \t]*\n(?=[ \t]*[-+>])")
#: Authors renew these to change how they look, which leaves the count as it is.
_KEPT = frozenset(rf"\{name}" for name in (*DIVISIONS, "begin", "end", "input", "appendix"))
#: In a preamble, these are only named, as in \titlespacing\section, and start nothing.
_STRUCTURE = frozenset(
    rf"\{name}" for name in (*DIVISIONS, "appendix", "frontmatter", "mainmatter", "backmatter")
)


def read_latex(path: Path) -> Article:
    walker = _Walker(path)
    article = walker.read()
    # Which equations have a number then depends on references that may come later.
    return _Walker(path, walker.references).read() if walker.only_referenced else article


class _Walker:
    def __init__(self, path: Path, referenced: Collection[str] | None = None) -> None:
        self.references: set[str] = set()
        self.only_referenced = False
        self._source = source = Source(Frame(read_text(path), str(path), path.parent))
        self._expander = Expander(source)
        self._definitions = self._expander.definitions
        self._page = Page(referenced)
        self._includes = Includes(source, self._definitions, self._page.warn)
        self._hiding, self._printing = set(vocabulary.HIDING), set(vocabulary.PRINTING)
        self._numbering = Numbering(self._expander, self._page)
        self._hooks, self._owner = "", ""
        self._has_amsmath = True  # a fragment with no class of its own is taken to have it
        self._actions = self._own_actions()
        for part in (self._definitions, self._includes, self._numbering):
            self._actions.update(part.commands)

    def _own_actions(self) -> dict[str, Callable[[], object]]:
        source = self._source
        by_name: dict[str, Callable[[str], object]] = {
            "verb Verb lstinline mintinline url path href": self._verbatim_argument,
            "verbatim comment": lambda _: self._hide(self._environment()),
            "excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment "
            "newtcblisting": lambda _: self._hiding.add(source.argument()),
            "includecomment includeversion newtcolorbox newmdenv newlist declaretheorem "
            "newtheorem": self._declare,
            "documentclass usepackage RequirePackage PassOptionsToPackage mathtoolsset": self._load,
            "eqref refeq noeqref": lambda _: self.references.update(source.argument().split(",")),
            "titleformat titlespacing": self._style_heading,
            "begingroup bgroup": lambda _: self._open_brace(),
            "endgroup egroup": lambda _: self._definitions.close_group(),
            " ".join(DISPLAYS): lambda name: self._display(name, rf"\{name}", rf"\end{name}"),
        }
        actions: dict[str, Callable[[], object]] = {
            rf"\{name}": partial(action, name)
            for names, action in by_name.items()
            for name in names.split()
        }
        return actions | {
            "$": self._dollar,
            "{": self._open_brace,
            "}": self._close_brace,
            r"\(": partial(self._inline, r"\(", r"\)"),
            r"\[": partial(self._display, "", r"\[", r"\]"),
            r"\ensuremath": lambda: source.insert(rf"\({source.argument()}\)"),
            r"\begin": self._begin,
            r"\end": self._end,
            r"\AtBeginDocument": self._add_hook,
        }

    def read(self) -> Article:
        source, words, definitions = self._source, self._page.words, self._definitions
        try:
            while token := source.search(_EVENT, words):
                macro = definitions.macros.get(token)
                if macro and token not in _KEPT:
                    if not macro.alias or macro.doubt:
                        self._use(token, macro)
                        continue
                    token = macro.body
                if token in WATCHED or (macro and token in _KEPT):
                    self._numbering.watch(token)
                if token in _STRUCTURE and self._includes.in_preamble:
                    self._note_owner(token)
                elif action := self._actions.get(token):
                    action()
                elif token[0] != "%":
                    self._other(token)
        except InputError as error:
            placed = (Problem(p.message, p.place or source.place) for p in error.problems)
            raise InputError(*placed) from None
        return self._page.article(self._includes.files, definitions.in_force())

    def _use(self, name: str, macro: Macro) -> None:
        if self._expander.expand(macro):
            return
        if macro.alias:
            self._other(name)
            return
        if self._expander.is_structural(name) and re.search("equation|align|gather", macro.body):
            self._not_understood(f"{name} could not be expanded")
        self._note_owner(name)

    def _other(self, name: str) -> None:
        source = self._source
        if CONDITIONAL.match(name) and (self._expander.conditional(name) or name[1] != "i"):
            return
        if name in vocabulary.SILENT:
            source.match(r"\*")
            source.optional()
            for _ in range(vocabulary.SILENT[name]):
                source.argument()
            return
        if name in vocabulary.MATHEMATICAL and self._includes.in_text:
            self._not_understood(f"{name} stands outside any formula that is understood")
        elif name in vocabulary.BOXING:
            self._owner = name
            return
        elif name == r"\catcode" and source.match(r"`\\?.\s*=?\s*(?:0|9|14)\b"):
            self._not_understood(f"{name} changes how the text is read")
        if name == "\\\\":
            source.match(rf"\*?{ROW_SPACE}")
        space = HARD_BREAK if name == "\\\\" and self._definitions.in_table else " "
        self._page.words.append(name if name[1:2] not in ("\\", "") else space)
        if name not in vocabulary.PRINTS and name[1:2].isalpha():
            self._numbering.watch_unknown(name[1:])
            self._note_owner(name)

    def _not_understood(self, what: str) -> None:
        reason = f"{self._source.place}: {what}."
        self._page.warn(f"{reason} A formula there is not checked.")
        self._page.lose_count(reason)

    def _note_owner(self, name: str) -> None:
        """Remember that the next group is an argument of a command that we do not know."""
        frame = self._source.frames[-1]
        self._owner = name if _TO_ARGUMENT.match(frame.text, frame.position) else ""

    def _open_brace(self) -> None:
        owner, self._owner = self._owner, ""
        doubt = owner and f"{self._source.place}: what {owner} does with its argument is not known."
        self._definitions.groups.append(Group(owner, doubt))
        self._page.words.append("{")

    def _close_brace(self) -> None:
        self._page.words.append("}")
        if (group := self._definitions.close_group()) and group.owner.startswith("\\"):
            self._note_owner(group.owner)

    def _dollar(self) -> None:
        frame = self._source.frames[-1]
        if frame.text.startswith("$", frame.position):
            frame.position += 1
            self._display("", "$$", "$$")
        else:
            self._inline("$", "$")

    def _formula(self, opener: str, *closers: str, displayed: bool) -> Equation:
        source, definitions = self._source, self._definitions
        file, line = source.current.file, source.line
        definitions.groups.append(Group(""))
        try:
            text = self._expander.formula(opener, closers)
        except InputError as error:
            raise InputError(
                *(Problem(p.message, f"{file}:{line}") for p in error.problems)
            ) from None
        if re.search(r"\n[ \t]*\n", text) and opener in ("$", "$$") and "$" in closers[0]:
            self._stray(opener, text, f"{file}:{line}")
        self.references.update(*(found.split(",") for found in _REFERENCE.findall(text)))
        macros, frame = definitions.in_force(), source.current
        definitions.close_group()
        after = AFTER.match(frame.text, frame.position)
        number = after[2] or "" if after else ""
        doubt = self._expander.doubt()
        return Equation(number, file, line, (), text, macros, displayed, doubt)

    def _stray(self, opener: str, text: str, place: str) -> None:
        message = f"{opener} is not closed within its paragraph. Add {opener}, or write \\$."
        if opener == "$$" or re.search(r"\\begin\{(?:equation|align|gather)|\\\[", text):
            raise InputError(Problem(message, place))
        self._page.warn(f"{place}: {message}")

    def _inline(self, opener: str, closer: str) -> None:
        formula = self._formula(opener, closer, displayed=False)
        if self._includes.in_text:
            self._page.add_inline(formula)
            # In Markdown, a sign at the start of the next line would start a list.
            if found := _SIGN_BELOW.match(self._source.current.text, self._source.current.position):
                self._source.current.position = found.end()
                self._page.words.append(" ")

    def _display(self, kind: str, opener: str, *closers: str, unclear: str = "") -> None:
        block = replace(self._formula(opener, *closers, displayed=True), unclear=unclear)
        self._page.lose_count(self._expander.unsure)
        if kind == "equation" and r"\nonumber" in block.text and not self._has_amsmath:
            message = r"without amsmath, \nonumber leaves an equation its number."
            self._page.lose_count(f"{block.file}:{block.line}: {message}")
        if not block.macros.keys().isdisjoint((r"\nonumber", r"\notag", r"\tag")):
            message = r"\nonumber, \notag or \tag has been given another meaning."
            self._page.lose_count(f"{block.file}:{block.line}: {message}")
        self._page.add_display(block, kind)

    def _name(self) -> str:
        found = self._source.match(_NAME)
        return (found[1] if found else self._source.argument()).strip()

    def _environment(self) -> str:
        groups = self._definitions.groups
        return groups[-1].owner if groups else ""

    def _begin(self) -> None:
        source, definitions, name = self._source, self._definitions, self._name()
        macro, plain = definitions.macros.get(rf"\{name}"), name.rstrip("*")
        opener, closer = rf"\begin{{{name}}}", rf"\end{{{name}}}"
        if name == "document":
            self._includes.begin_document()
            source.insert(self._hooks)
        elif macro and not macro.doubt:
            definitions.groups.append(Group(name))
            if macro.alias:
                source.insert(macro.body)
            else:
                self._expander.expand(macro)
        elif plain in DISPLAYS:
            self._display(name, opener, closer)
        elif name == "empheq":
            adds = _adds_text(source.optional())
            unclear = "its `left` or `right` option prints more of it" if adds else ""
            kind = source.argument().partition("=")[0].strip()
            self._display(kind, opener, closer, unclear=unclear)
        elif name == "math":
            self._inline(opener, closer)
        elif plain in self._hiding and not macro:
            source.skip_to(closer)
        elif plain in vocabulary.OTHER_DISPLAYS:
            self._not_understood(f"the environment {name} is not understood")
            self._page.words.append(UNREAD)
            source.skip_to(closer)
        else:
            self._enter(name, known=plain in self._printing and not macro)

    def _enter(self, name: str, *, known: bool) -> None:
        doubt = "" if known else f"{self._source.place}: the environment {name} is not known."
        self._definitions.groups.append(Group(name, doubt))
        self._numbering.enter(name)
        self._page.words.append(START_OF_NOTE if name.rstrip("*") in vocabulary.FIGURES else "\n\n")

    def _end(self) -> None:
        name = self._name()
        macro = self._definitions.macros.get(rf"\end{name}")
        if name == "document":
            self._includes.end_document()
        elif macro and not macro.doubt:
            self._source.insert(rf"{macro.body} \endgroup ")
        else:
            self._numbering.leave(name)
            self._page.words.append(
                END_OF_NOTE if name.rstrip("*") in vocabulary.FIGURES else "\n\n"
            )
            self._definitions.close_group()

    def _hide(self, environment: str) -> None:
        """Pass over the rest of an environment that the author has built on `comment`."""
        if environment and not environment.startswith("\\"):
            frames = self._source.frames
            while frames[-1].last_line is not None:
                frames.pop()
            self._source.skip_to(rf"\end{{{environment}}}")
            self._definitions.close_group()
        else:
            self._note_owner(r"\comment")

    def _verbatim_argument(self, name: str) -> None:
        source = self._source
        if name == "path" and not source.match(r"(?=\{)"):  # TikZ has a \path too
            return
        source.match(r"\*?(?:\[[^\]\n]*\])?" + (r"\{\w+\}" if name == "mintinline" else ""))
        frame = source.current
        found = re.compile(r"\{[^}\n]*\}|(\S).*?\1").match(frame.text, frame.position)
        frame.position = found.end() if found else frame.position

    def _declare(self, command: str) -> None:
        source = self._source
        source.match(r"\*")
        options, name = source.optional() or "", source.argument()
        self._hiding.discard(name)
        self._printing.add(name)
        shared = source.optional() or ""
        if {shared, *re.findall(r"=\s*(\w+)", options + shared)} & self._numbering.stepping:
            self._numbering.stepping.add(name)
        elif command == "newtcolorbox":
            self._numbering.watch_unknown(command)

    def _load(self, command: str) -> None:
        source = self._source
        options, names = source.optional() or "", source.argument()
        if found := re.search(r"showonlyrefs(\s*=\s*false)?", options + names):
            self.only_referenced = not found[1]
        if "showonlyrefs" in names and self._includes.in_document:
            self._page.lose_count(f"{source.place}: showonlyrefs changes within the document.")
        if command == "documentclass":
            self._has_amsmath = names.strip() in vocabulary.WITH_AMSMATH
            self._numbering.use_class(names.strip())
            self._includes.use_class(names.strip())
        elif command in ("usepackage", "RequirePackage"):
            packages = [name.strip() for name in names.split(",")]
            self._has_amsmath |= not vocabulary.WITH_AMSMATH.isdisjoint(packages)
            for name in vocabulary.RENUMBERING.intersection(packages):
                self._page.lose_count(f"{source.place}: the package {name} may renumber equations.")
            self._includes.use_packages(packages)

    def _style_heading(self, command: str) -> None:
        """The heading that it names starts no section."""
        self._source.match(r"\*")
        self._source.argument()
        self._note_owner(rf"\{command}")

    def _add_hook(self) -> None:
        self._hooks += self._source.argument().replace("\n", " ")


def _adds_text(options: str | None) -> bool:
    """Whether the options of `empheq` set more than a brace or a space beside the display."""
    sides = re.findall(
        rf"\b(?:left|right)\s*=((?:[^{{}},\\]|\\.|\{{{IN_BRACES}\}})*)", options or ""
    )
    return any(re.sub(r"\\empheq(?:big)?[lr]\w+|\\q?quad|\\[ ,;:{}]|[\s{}~]", "", x) for x in sides)

"""The LaTeX commands that change how the equations after them are numbered."""

import re
from collections.abc import Callable
from functools import partial

from halfstreet.article import vocabulary
from halfstreet.article.counters import DIVISIONS
from halfstreet.article.expansion import Expander
from halfstreet.article.formulas import HARD_BREAK
from halfstreet.article.links import IN_BRACES
from halfstreet.article.page import Page
from halfstreet.article.source import COMMAND
from halfstreet.notation.macros import Macro

_REGISTER = re.compile(r"\\c@equation\b")
_COUNTER = re.compile(rf"counter\s*\{{equation\}}|\\theequation\b|{_REGISTER.pattern}")
_COUNTED = re.compile(
    r"\\(?:input|include|begin\s*\{(?:equation|align|gather|multline|eqnarray)\})"
)
_ARGUMENTS = re.compile(rf"(?=\*?((?:[ \t]*\n?[ \t]*(?:\[[^\]]*\]|\{{{IN_BRACES}\}}))+))")
_NUMBERS_A_BOX = r"\bams (?:equation|align|gather)\b(?!\*)"  # an option of tcolorbox
#: Commands that name a counter only to print it, or to set how it looks.
_HARMLESS = re.compile(r"(?i)ref|format|name|label|environment|arabic|alph|roman|newcounter")
_DELIMITER = re.compile(r"\\(?:begin|end|arabic|[aA]lph|[rR]oman|value)\s*\{equation\}")
_NAMED = re.compile(r"\bequation\Z")
_REPEATING = frozenset({r"\foreach"})
_ATTACHING = frozenset(
    rf"\{name}" for name in ("pretocmd", "apptocmd", "patchcmd", "preto", "appto", "gappto")
)
#: The commands that `watch` must see, beside those that are kept when the author renews them.
WATCHED = _REPEATING | _ATTACHING | {r"\newaliascnt", r"\let"}


class Numbering:
    def __init__(self, expander: Expander, page: Page) -> None:
        self.stepping = {"equation"}  # the theorems that share the equations' counter
        self._expander, self._page, self._class = expander, page, ""
        self._source, self._definitions = expander.source, expander.definitions
        self.commands: dict[str, Callable[[], None]] = {
            r"\appendix": self._appendix,
            r"\subequations": self._open_subequations,
            r"\endsubequations": page.counters.close_subequations,
        }
        for names, action in {
            "setcounter addtocounter stepcounter refstepcounter": self._change_counter,
            "numberwithin counterwithin counterwithout @addtoreset": self._number_within,
            "frontmatter mainmatter backmatter": self._matter,
            " ".join(DIVISIONS): self._divide,
            "addsec addchap": self._add_division,
            "c@equation @removefromreset": self._not_followed,
            "@input ExecuteMetaData includestandalone": self._not_followed,
        }.items():
            self.commands |= {rf"\{name}": partial(action, name) for name in names.split()}
        self.commands[r"\value"] = self._value
        self.commands[r"\specialsection"] = self.commands[r"\section"]

    def watch(self, command: str) -> None:
        """Give up the count if this command is about to change it in a way that is not followed."""
        source, macros = self._source, self._definitions.macros
        if command in _REPEATING:
            pattern, text = _COUNTED, source.arguments_ahead()
        elif command in _ATTACHING:
            pattern, text = _COUNTER, source.arguments_ahead()
        elif command == r"\newaliascnt":
            pattern, text = _NAMED, source.arguments_ahead()
        elif command == r"\let":
            found = source.match(rf"(?=({COMMAND}\s*=?\s*{COMMAND}))")
            pattern, text = _REGISTER, found[1] if found else ""
        else:  # a heading or the like, which the author has renewed
            pattern, text = _COUNTER, command if command in macros else ""
        if self._expander.reaches(text, pattern):
            self._not_followed(command[1:])

    def watch_unknown(self, name: str) -> None:
        """Give up the count if a command or environment that is not read is given the counter."""
        if _HARMLESS.search(name) or not (ahead := self._source.match(_ARGUMENTS)):
            return
        shared = rf"[\[=]\s*(?:{'|'.join(map(re.escape, self.stepping))})\s*[\]}},]"
        given = rf"\{{equation\}}|{shared}|{_NUMBERS_A_BOX}"
        if re.search(given, _DELIMITER.sub("", ahead[1])):
            self._not_followed(name)

    def _not_followed(self, name: str) -> None:
        reason = f"what \\{name} does to the numbers of equations is not followed."
        self._page.lose_count(f"{self._source.place}: {reason}")

    def _value(self) -> None:
        if self._source.match(r"\{equation\}\s*[=\d]"):
            self._not_followed("value")

    def use_class(self, name: str) -> None:
        self._class = name
        self._page.counters.has_chapters = name in vocabulary.BOOKS

    def enter(self, environment: str) -> None:
        if environment == "subequations":
            self._open_subequations()
        elif environment in ("appendix", "appendices"):
            self._appendix()
        elif environment in self.stepping:
            self._page.counters.step("equation")
        else:
            self.watch_unknown(f"begin{{{environment}}}")

    def leave(self, environment: str) -> None:
        if environment == "subequations":
            self._page.counters.close_subequations()
        elif environment == "appendices" and self._depends_on("section"):
            self._not_followed("end{appendices}")

    def _divide(self, division: str) -> None:
        self._page.words.append(HARD_BREAK)
        if self._source.match(r"\*"):
            return
        self._source.optional()
        if division == "chapter" and self._class not in ("", *vocabulary.BOOKS):
            self._page.lose_count(f"how the class {self._class} numbers equations is not known.")
        if self._depends_on(division):
            self._page.lose_count(self._expander.doubt())
        self._page.counters.divide(division)

    def _add_division(self, name: str) -> None:
        """These headings of KOMA-Script have no number, but may start the count again."""
        self._page.words.append(HARD_BREAK)
        if self._depends_on("chapter" if name == "addchap" else "section"):
            self._not_followed(name)

    def _depends_on(self, counter: str) -> bool:
        """Whether the numbers of equations may depend on this counter."""
        within = len(self._page.counters.parents["equation"]) > 1
        renewed = within or r"\theequation" in self._definitions.macros
        return counter in ("equation", "chapter") or (renewed and counter in DIVISIONS)

    def _matter(self, name: str) -> None:
        self._page.counters.main_matter = name == "mainmatter"

    def _appendix(self) -> None:
        counters = self._page.counters
        top = "chapter" if counters.has_chapters else "section"
        for division in DIVISIONS[DIVISIONS.index(top) :][:2]:
            counters.values[division] = 0
        self._definitions.define(rf"\the{top}", Macro(rf"\Alph{{{top}}}"), everywhere=True)
        if re.match("revtex|elsarticle|aastex|jheppub|iopart", self._class):
            self._page.lose_count(f"the class {self._class} numbers an appendix in its own way.")

    def _change_counter(self, command: str) -> None:
        name = self._source.argument().strip()
        amount = "" if "step" in command else self._source.argument()
        if self._depends_on(name):
            self._page.lose_count(self._expander.doubt())
        self._page.counters.change(command, name, amount, self._source.place)

    def _number_within(self, command: str) -> None:
        source, counters = self._source, self._page.counters
        starred, style = source.match(r"\*"), source.optional() or r"\arabic"
        name, parent = source.argument().strip(), source.argument().strip()
        parents, shown = counters.parents.setdefault(name, set()), f"{style}{{{name}}}"
        if command == "counterwithout":
            parents.discard(parent)
        else:
            parents.add(parent)
            shown = rf"\the{parent}.{shown}"
        if name == "equation":
            unknown = f"{source.place}: the counter {parent} is not followed."
            self._page.lose_count(self._expander.doubt() if parent in DIVISIONS else unknown)
        if not starred and command != "@addtoreset":
            self._definitions.define(rf"\the{name}", Macro(shown), everywhere=True)

    def _open_subequations(self) -> None:
        self._page.counters.open_subequations(self._definitions.macros)
        self._definitions.define(r"\theequation", Macro(r"\theparentequation\alph{equation}"))

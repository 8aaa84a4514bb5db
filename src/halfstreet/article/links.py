"""What the signs and words at the ends of a formula say of its links to other formulas."""

import re
from collections.abc import Mapping

from halfstreet.article.formulas import RELATION
from halfstreet.notation.macros import Macro
from halfstreet.notation.tokens import spellings

_MAX_COLUMN = 300  # characters before the sign of a row
IN_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
WORDS_IN = r"\\(?:text\w*|mbox|emph)\s*\{"  # what opens text within a formula
WIDE_GAP = (
    r"(?:\\q?quad|\\hfill|\\hspace\{[^{}]*\}|\\l?eqno|&&|(?:\\[ ,;:]|~|\u00a0 ?){2}"
    r"|[\u2001-\u2003\u3000])"
)
_IMPLIES = spellings("<implies>")
MINUS = rf"(?:[-－]|{spellings('-')})"
_JOINS = spellings(r"\cdot", "/", "<iff>")
_STAR = rf"(?<![\^{{A-Za-z])(?<!\^ )(?:\*|{spellings('*')})"  # but not that of b^* or b*
_OPERATOR = rf"(?:{RELATION}|[+/＋／]|\\cdot(?![A-Za-z])|{_JOINS}|{_STAR}|{_IMPLIES})"
#: What may stand before a row's first sign: space, a style, or a mark that is set over the sign.
_SPACE = (
    r"(?:[\s&~\u200b-\u200d\ufeff]|\{\}?|\\q?quad|\\[\s,;:!>]|\\left\.|\\(?:mbox|text)\{\s*\}"
    r"|\[[\d.,]+ ?(?:e[mx]|pt|[cm]m)\]|\\(?:m?kern|[hvm]skip) *-?[\d.]+ ?[a-z]{2}"
    r"|\\(?:(?:neg)?(?:thin|med|thick)space|en(?:space|skip)|(?:small|med|big)skip|hfill|strut|null"
    r"|pause|displaybreak|hline|(?:no)?indent|Aboxed|onslide|uncover|only|alert)\b(?:<[\d,+-]+>)?"
    r"|\\(?:[hv]space\*?|noalign|[hv]?phantom|(?:text)?color|(?:over|under)set|stackrel)\s*"
    rf"\{{{IN_BRACES}\}}\}}?"
    r"|\\(?:(?:display|text|script)style|math(?:rel|bin|op|strut)|boxed|allowbreak|not)\b)"
)
IF = r"(?i:if|for|when|whenever|provided|assuming)\b"
_WORDS = spellings("<if>", "<as>", "<or>", "<where>") + r"|\\text\{\s*\(?[Aa]ssuming\b"
_THEREFORE, _AND = spellings("<therefore>"), spellings("<and>")
#: A reason in the left column, which a name such as \text{EV} is not.
_REASON = (
    r"(?:\(\\(?:text\w*|mbox)\{[^{}]*\}\)|\\[cl]?dots"
    rf"|\\(?:text\w*|mbox)\{{\s*(?:[(\[]|(?i:by|since|from|using)\b){IN_BRACES}\}})"
)
GOES_ON = re.compile(
    rf"{_SPACE}*+{_REASON}{_SPACE}*+{_OPERATOR}|"
    rf"{_SPACE}*+(?:{_OPERATOR}|{_WORDS}|{_THEREFORE})|(?=\s*(?:&|\\h|\\q|\\ph)){_SPACE}*+{MINUS}"
)
_LEFT_COLUMN = re.compile(
    rf"(?s).+?&{_SPACE}*+(?={_OPERATOR}|{MINUS})|"
    rf"(?>{WORDS_IN}{IN_BRACES}\}}|.)+?(?={RELATION})"
)
_REASONS = (
    r".*(?::(?!&\Z)|,)\s*\}?",  # but ":&=" is one sign
    r".*\\(?:(?:eq|auto|[cC])?ref|cite)\{[^{}]*\}[)\]}]*",
    rf"(?:{WORDS_IN}|\\because|∵).*{WIDE_GAP}",
    rf"{WORDS_IN}\s*(?i:which|this|after|simplif|expand|rearrang|substitut|factori|cancel)[^{{}}]*\}}",
    r"[(\[]\W*\w{0,6}\W*[)\]]|\d+[.)]",  # a number or a mark
    rf"(?:\\left)?[(\[].*(?:{WORDS_IN}|{RELATION}).*[)\]]",
)
#: A left column that may hold a reason, and no side of an equation.
_LIKE_A_REASON = re.compile(rf"(?s){_SPACE}*+(?:{'|'.join(_REASONS)}){_SPACE}*+\Z")
_STARTS_WITH_AND = re.compile(rf"{_SPACE}*+{_AND}")
HEADING = re.compile(rf"{_SPACE}*+(?=(?P<capital>\\\w+\{{\s*[A-Z])?){spellings('<if>')}")
_ARROW = re.compile(rf"{_SPACE}*+(?:{_IMPLIES}|{_THEREFORE})")
_IFF, _ARROWS = re.compile(spellings("<iff>")), re.compile(spellings("<iff>", "<implies>"))
BLANKS = r"(?:[ \t~]|\\q?quad|\\[ ,;:])*+"  # what prints as space within a line
_SIGN = re.compile(rf"{BLANKS}(?:{RELATION}|{_ARROWS.pattern}){BLANKS}")
_UNFINISHED = re.compile(rf"(?:{_OPERATOR}|{MINUS}|{_WORDS}|{_AND}){_SPACE}*+\Z")
_IN_BRACKETS = re.compile(rf"{_SPACE}*+(?:\\left)?\((?:[^()]|\([^()]*\))*+\)[\s.,]*\Z")
_RELATION = re.compile(RELATION)
_CHAIN = re.compile(
    rf"{_SPACE}*+(?:(?P<relation>{RELATION}|{_IMPLIES})|(?P<sign>\+|{MINUS})|{_OPERATOR})"
)
_ALIGNED = re.compile(rf"\s*{MINUS}[^&]*&\s*(?:{RELATION})")
#: The ways in which text says that a formula holds only under some condition.
ONLY_IF = (
    r"(?:\b(?i:iff|(?:(?:if|when) (?:and|but) )?only "
    r"(?:if|when|where|while|for|at|then|(?:as|so) long as)"
    r"|only (?:[a-z]+ ){1,3}(?:if|when|for)|just in case|equivalent (?:to|with)|or equivalently"
    r"|(?:exactly|precisely|just) (?:if|when|where|for))\b\)?"
    r"|<[-=]+>|[⇔⟺↔⟷⇕]|\\(?:[Ll]ong)?[Ll]eftrightarrow|\\Updownarrow|\\iff)"
).replace(" ", r"[\s~,(–—-]+")
#: Words or a backward arrow at the start of a row, unless they are a label such as "Bluff:".
OPENING = re.compile(
    rf"{_SPACE}*+(?:\\(?:text\w*|mbox|mathrm)\{{\s*(?P<words>\(?[a-z][^{{}}:]+)\}}(?!\s*[:_(=&])"
    r"|\\(?:impliedby|(?:Longl|L)eftarrow))"
)


def with_signs(text: str, macros: Mapping[str, Macro]) -> str:
    """The text with each macro that is only a relation or an arrow written out."""

    def written(command: re.Match[str]) -> str:
        macro = macros.get(command[0])
        known = macro and not (macro.arity or macro.doubt or macro.alias)
        return f"{macro.body} " if macro and known and _SIGN.fullmatch(macro.body) else command[0]

    return re.sub(r"\\[A-Za-z]+|\\.", written, text) if macros else text


def arrow_for(words: str) -> str:
    """The sign for words that ONLY_IF matches."""
    return r"\implies" if words.lower().startswith("only") else r"\iff"


def unaligned(text: str) -> str:
    """On one line, and without the marks that align it."""
    return " ".join(text.replace("&", " ").split())


def after_reason(text: str) -> str:
    """The row from its sign on, if what stands before that may only be the reason for a step."""
    found = _LEFT_COLUMN.match(text[:_MAX_COLUMN])
    return text[found.end() :] if found and _LIKE_A_REASON.match(found[0]) else ""


def starts_with_and(text: str) -> bool:
    return bool(_STARTS_WITH_AND.match(text))


def starts_with_arrow(text: str) -> bool:
    return bool(_ARROW.match(text))


def is_equivalence(text: str) -> bool:
    return bool(_IFF.search(text))


def has_arrow(text: str) -> bool:
    return bool(_ARROWS.search(text))


def is_in_brackets(text: str) -> bool:
    return bool(_IN_BRACKETS.match(text))


def stands_alone(text: str) -> bool:
    """Whether a row can stand alone. One that is all in brackets is a condition."""
    return bool(_RELATION.search(text)) and not is_in_brackets(text)


def has_condition(text: str) -> bool:
    return bool(re.search(rf"{_WORDS}|,\s*{WIDE_GAP}", text))


def may_go_on(text: str) -> bool:
    """Whether it starts with a sign or a condition, and is not aligned as a statement."""
    return bool(GOES_ON.match(text) or _CHAIN.match(text)) and not _ALIGNED.match(text)


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text.rstrip()[-40:]))


def continuation(text: str) -> str:
    """How a formula goes on from an earlier one: by a "relation", by a "term", or not at all."""
    found = _CHAIN.match(text)
    if found is None or (found["sign"] and _RELATION.search(text)):
        return ""
    return "relation" if found["relation"] else "term"

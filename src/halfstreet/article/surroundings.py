"""The prose beside a formula, which may join it to the next one or carry on its arithmetic."""

import re
from functools import lru_cache
from unicodedata import category

from halfstreet.article.displays import NUMBER
from halfstreet.article.formulas import HARD_BREAK, Equation, with_relations
from halfstreet.article.links import MINUS, continuation, is_in_brackets, is_unfinished

_NEAR = 160  # characters of prose that may bear on a formula
_SPACING = (
    r"(?:[\s~{}\\\u200b]|(?<=\\)(?:[,;:!]|(?:q?quad|(?:no)?linebreak|allowbreak|nobreak|newline"
    r"|(?:thin|med|thick|en|x)space|hfill|relax)\b)|<br ?/?>|(?<![^\n>])[ \t]*>)*+"
)
_BLANKS = (
    r"(?:[ \t~\u200b]|\\(?:[ ,;:!]|hspace\*?[\d.]+[a-z]{2}"
    r"|(?:(?:thin|med|thick|en|x)space|(?:no)?linebreak|allowbreak|nobreak|relax)(?![A-Za-z])))*+"
)
#: Space that may hold one line break, unless the next line starts a list item or a quotation.
_GAP = rf"{_BLANKS}(?:\n(?![ \t]*(?:[-+]\s|>)){_BLANKS})?"
#: Markup that changes only the look of the text. A star between blanks is no emphasis.
_STYLE = re.compile(
    r"(?=[\\{}<*_])"
    r"(?:\\(?:text(?:bf|it|rm|s[cfl]|up|normal)?|emph|underline|mbox|bf|it|em|bfseries|itshape|si|unit)\b"
    r"|[{}]|(?<!\s)[*_]+|[*_]++(?!\s))"
)
_SIGNS = {r"\texttimes": "×", r"\textdiv": "÷", r"\textminus": "−", r"\textendash": "–", "---": "—"}
_SIGNS |= {"--": "–", "⋅": "·", "∙": "·", "∗": "*", "\u00a0": " ", "\u2009": " ", "\u202f": " "}
_SIGNS |= {"／": "/", "∕": "/", "－": "−", "＋": "+", "＝": "=", "＜": "<", "＞": ">", r"\-": "-"}
_SIGNS |= {r" \* ": " × ", r"\slash": "/", r"\textpm": "±", r"\textperiodcentered": "·", "✕": "×"}
_SIGNS |= {r"\textless": "<", r"\textgreater": ">", r"\textperthousand": "‰", "⁄": "/"}
_SIGNS |= {rf" \{sign}": f" {sign}" for sign in "+=<>^"}  # as Markdown may escape them
_SIGNS |= {
    "\u00ad": "",
    "ﬀ": "ff",
    "≃": "≈",
    "∼": "≈",
    "<==>": "⇔",
    "<=>": "⇔",
    "==>": "⇒",
    "=>": "⇒",
}
_SPELLED = re.compile("|".join(map(re.escape, _SIGNS)))
_OPERAND = r"(?:\.?\d|\(|[^\W\d_](?![^\W\d_]| +[^\W\d_]))"  # a letter, but not the word "a"
_BETWEEN = re.compile(rf"(?:{_GAP}(?P<sign>[+−×·/=<>≤≥≈≠⇒⟹⇔⟺]))?{_SPACING}")
PERCENT = re.compile(
    rf"(?:(?:[\s~]|\\[ ,;:!])*+{_STYLE.pattern})*+{_SPACING}"
    r"(?:[%％]|(?<=\\)percent\b|\((?:in )?\\?%\)|(?=[Pp]er[\s~]?cent\b|pct\b))"
)
_WORDS = r"(?:times|plus|minus|(?:divided|multiplied)[ ~]by|squared|cubed|to the power)\b"
#: A bracket that holds a sign, and no word.
_ARITHMETIC = r"\((?=[^()]*[-+−–×·/])(?:[-+−–×·/*^%\\\d. ]|[^\W\d_](?![^\W\d_]))+\)"
#: Every sign of arithmetic that is never punctuation. A dash and a colon may be either.
_OPERATOR = r"[+±∓−×÷·/^√∛]"
_RELATION = r"(?:[≈-≽≠]|!=|=(?![=>])|==(?![=>])|<(?![-/!A-Za-z]|=+>)|>)"
_NAME = r"(?:[A-Z]{2,3}|[Pp]ot|bet|rake|stack)\b(?! +[^\W\d_])"  # that no other word follows
_GOES_ON = re.compile(
    rf"(?P<glued>[.,:*]?\d|[^\W\d_](?!\w)(?<=[\0-\u03ff]))|{_GAP}"
    rf"(?P<rest>{_OPERATOR}|{_RELATION}|[⁰-⁾²³¹¼-¾⅐-⅞‰]|<sup\b|\\textsuperscript|{_WORDS}|{_ARITHMETIC}"
    rf"|(?:to|out of|over){_GAP}\.?\d|-+to-|x{_GAP}\d|(?<=[ ~])\*(?=[ ~])"
    rf"|(?:[-–]|(?<=\s):(?=\s)){_GAP}(?:{_OPERAND}|{_NAME}))"
)
_AFTER_OPERAND = r"(?:[\d%)]|(?<![\w\\</'’])[^\W\d_])"
_NUMERAL = "(?i:one|two|three|four|five|ten)"
_LEADS_IN = re.compile(
    rf"(?:[\d%]{_GAP}(?:[-–]|x){_GAP}|\b[a-z] [-–] |−|(?<![^\s(])[-–]"
    r"|\d(?:[:.]|\\,)?|(?<![\w\\])[a-z]|[¼-¾⅐-⅞α-ωΔ∆∂]"
    rf"|{_ARITHMETIC}{_GAP}(?:[-–]{_GAP})?|[^\s>]{_GAP}(?:{_OPERATOR}|(?<=\S )\*(?= )){_GAP}"
    rf"|(?:{_AFTER_OPERAND}|\b{_NUMERAL}){_GAP}(?:{_RELATION}=?|(?<=\s){_WORDS}){_GAP}"
    rf"|\b(?i:twice|thrice){_GAP}|(?:\b(?i:half|third|quarter)|%){_GAP}of{_GAP})\Z"
)
#: That with which the text may go on with the arithmetic of a display.
AFTER_A_DISPLAY = re.compile(rf"\s*(per ?cent\b|\\%|{_WORDS}|[=≈](?= +\w))")
_IN_A_NUMBER = re.compile(
    rf"[\s-]+(?:times?\s+)?(?:in|out\s+of|of(?=\s+every))[\s-]+(?:every\s+)?"
    r"(?!one\b(?![\s-]+(?:hundred|thousand|million)))"
    rf"(?:\d|{_NUMERAL}\b|[a-z] ?\+)|[ ~]\d+/\d|[\s~]*\w*(?:/|\s*per\s+)(?:100|hundred)\b"
    r"|[\s~-]+(?:(?:percentage|basis)\s+point|pp|mbb|cent|half|halves|third|quarter"
    r"|(?:four|fif|six|eigh|ten)th|hundred(?:th)?|thousand|million)s?\b"
)
_TO_A_NUMBER = re.compile(rf"{_GAP}[→⟶]{_GAP}[-+−]?(?:[\d∞]|\\infty|\\[dt]?frac)")
_TENDS = re.compile(rf"{_TO_A_NUMBER.pattern}\S*\s+(?:as|when|for|if)\b")
_MORE_DIGITS = re.compile(r"\.\.\.|…|\\[lc]?dots")
#: Between a statement and a formula, these may be arithmetic, unless that formula is a card.
_LINKS = ("to", "out of", "over", "of", "less")
_CARD = re.compile(r"\s*[AKQJT]{1,2}\s*")
_OPERAND_BEFORE = re.compile(rf"(?:{_AFTER_OPERAND}(?<![a)])|\b{_NAME}){_GAP}\Z")
_WORD_BEFORE = re.compile(rf"(?:[^\W_]|%)+\)?{_GAP}\Z")
_SIGN_FIRST = re.compile(rf"\s*(?:\{{\}}\s*)?(?:(?P<plus>\+)|{MINUS}(?P<apart>\s|\\[ ,;:]|\Z)?)")
#: Text that ends in a relation, unless that is part of an arrow, a tag or a rule under a heading.
_TYPED_SIDE = re.compile(
    r"(?:[^\s<>]*[^\s<>=:!|&-](?:[ \t~]*(?:[≈≠≤≥]|[<>!:]?=|<)|[ \t~]+>)|</\w+> ?[=≈])"
    r"(?:[\s~]|\\[ ,;:])*\Z"
)
_NAME_BEFORE = re.compile(r"(?<![\w\\])[^\W\d_]+\Z")
#: Between two formulas, these may be arithmetic or punctuation.
_DOUBTFUL = re.compile(rf"{_GAP}(?:[-–÷]|{_WORDS}){_GAP}|,{_GAP}{_WORDS}{_GAP}|:|[ ~][:*x][ ~]")
_TYPED_NUMBER = re.compile(rf"\A[\s,*_]*{NUMBER}[ \t*_]*(?=\n)|(?<=\n)[ \t*_]*{NUMBER}[\s*_]*\Z")
_REFERENCE = re.compile(r"\\(?:eq|auto|page|[cC])?ref\s*\{[^{}]*\}")
_SILENT = re.compile(
    r"\\(?:label|index|\w*[Cc]ite\w*|[vh]space\*?)\s*(?:\[[^\[\]]*\])*\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|\[[^\[\]]*(?:@|\d; |\. \d)[^\[\]]*\]"  # a citation
    r"|(?<=\])\([^()]*\)|<sup>[^<>]*</sup>|</?(?!br)[a-z]+>"
)
_LIST_MARK = re.compile(r"\\item\b|\n[ \t]*(?:\*|(?:\d+|[a-z]|[ivx]+)\.)[ \t]")
_THIN = re.compile(_BLANKS)


def between(prose: str) -> re.Match[str] | None:
    """A match if the text prints as space, or as a sign that joins two formulas."""
    near = len(prose) <= _NEAR and HARD_BREAK not in prose
    return _BETWEEN.fullmatch(unstyled(prose)) if near else None


def loose_signs(prose: str) -> str | None:
    """The signs between two formulas. None if words, a full stop or a new item part them."""
    text = unstyled(prose) if len(prose) <= _NEAR else "."
    text = re.sub(r"\([^()]*\)|<br ?/?>|\\(?!item|par|footnote)[a-z]+|(?<=\n)[ \t>]*", " ", text)
    if re.search(r"\w|[.|&]|\n\s*[-+*#]+[ \t]", text):
        return None
    return "".join(c for c in text.replace("~", "") if c in "-–/*·" or category(c) == "Sm")


@lru_cache(maxsize=4)  # several guards look at the same text in turn
def unstyled(prose: str) -> str:
    """The text as it prints, with one spelling for each sign."""
    return _STYLE.sub("", _SPELLED.sub(lambda found: _SIGNS[found[0]], prose))


def without_numbers(prose: str) -> str:
    """The text without the equation numbers that are typed after one formula or before the next."""
    return _TYPED_NUMBER.sub("", prose) if len(prose) <= 4 * _NEAR else prose


def printed_words(prose: str) -> str:
    """The words of the running text, without citations, links, tags or commands."""
    text = _SILENT.sub("", _REFERENCE.sub("(reference)", prose))
    text = text.replace("(~", "(≈").replace(r"\&", "and").replace(r"\noindent", " ")
    text = re.sub(r"\\(?:%|percent\b)|(?<=[\d\ue000-\ue1ff])\s+per ?cent\b", "%", text)
    text = unstyled(_LIST_MARK.sub("\n- ", text))
    text = re.sub(r"(?<=[a-z]\.)(?:~|\\ )", "\u00a0", text)  # so TeX says that it ends no sentence
    return re.sub(r"\\[A-Za-z]+|\\.|(?<=\n)[ \t]*>[ \t>]*|<br ?/?>|[~\[\]]", " ", text)


def possible_rest(formula: Equation, prose: str, following: Equation | None) -> str:
    """What stands after an inline formula, if that may be more of it but is not joined to it."""
    prose = unstyled(prose[:_NEAR])
    inline = following if following and following.inline else None
    if inline and _DOUBTFUL.fullmatch(prose):
        return "" if inline.states else prose.strip()
    if inline and _THIN.fullmatch(prose):
        joined = continuation(inline.text) or is_unfinished(formula.text)
        hidden = with_relations(inline.text, inline.macros).lstrip().startswith("=")
        alone = inline.states and not (hidden or is_in_brackets(inline.text))
        return "" if joined or alone else inline.text.strip()
    operand = inline and not inline.states and not _CARD.fullmatch(inline.text)
    if operand and (word := " ".join(prose.split())) in _LINKS:
        return word
    printed = prose + (inline.text if inline and operand else "")
    if formula.text.rstrip()[-1:].isdigit() and (found := _IN_A_NUMBER.match(printed)):
        return found[0].strip()
    if _TENDS.match(prose) or (operand and _TO_A_NUMBER.match(printed)):
        return "→"
    if re.search(r"\.\d+\s*\Z", formula.text) and _MORE_DIGITS.match(prose):
        return "…"
    found = None if following and between(prose) else _GOES_ON.match(prose)
    return found["glued"] or found["rest"] if found else ""


def possible_start(earlier: Equation | None, prose: str, formula: Equation) -> str:
    """What stands before an inline formula, if that may be the start of it but is not joined."""
    prose = unstyled(prose[-_NEAR:])
    if earlier and earlier.inline and not (earlier.states or is_unfinished(earlier.text)):
        beside = _THIN.fullmatch(prose) and not continuation(formula.text)
        # In a list of names, "$c$ - $c = 1$" explains c, and subtracts nothing.
        explained = formula.text.strip().startswith(earlier.text.strip())
        beside = beside or prose.strip() in ("over", "less")
        if formula.states and (beside or (_DOUBTFUL.fullmatch(prose) and not explained)):
            return f"{earlier.text.strip()} {prose.strip()}".strip()
    if earlier and between(prose):
        return ""
    found = _LEADS_IN.search(prose[-40:])
    if not found and (sign := _SIGN_FIRST.match(formula.text)):
        # Only a minus that touches its operand is usual as the sign of a first term.
        negates = not sign["plus"] and sign["apart"] is None
        found = (_OPERAND_BEFORE if negates else _WORD_BEFORE).search(prose[-40:])
    return " ".join(found[0].split()) if found else ""


def typed_side(prose: str, formula: Equation) -> str:
    """Text such as "MDF =", or the "EV" of "EV$(b) = 1$", with which a statement may start."""
    prose = unstyled(prose[-_NEAR:])[-40:]
    found = re.search("[=<>≈≠≤≥]", prose) and _TYPED_SIDE.search(prose)
    if not found and formula.inline and formula.text.startswith((*"([_^'", r"\left")):
        found = _NAME_BEFORE.search(prose)
    return " ".join(found[0].split()) if found and formula.states else ""

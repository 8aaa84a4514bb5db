"""Values and bounds that a sentence gives for a statement once more, as "(≈ 33%)" does."""

import re

from halfstreet.article.formulas import RELATION, Equation
from halfstreet.article.links import continuation
from halfstreet.article.sentences import ASIDE, ITEM, MARK, Sentence

_FRACTION = "[¼-¾⅐-⅞]"
_LETTER = r"(?<![^\W\d]|\.)[b-z](?![^\W\d]|\.\w)"
_OPERAND = (
    rf"(?:\.?\d(?:[.,]?\d)*+|{_FRACTION}|{MARK}|{_LETTER}"
    rf"|\((?:[-+−×·/^\d.% ]|{MARK}|{_LETTER})++\))[²³]?(?: ?%)?"
)
_OPERATOR = rf" *(?:[-+−–×·/*^]|times|plus|minus|of(?= *{MARK})|(?:divided|multiplied) by) *"
_LINK = re.compile(
    rf"(?:(?P<sign>[<>]=|[=≈≠<>≤≥])[\s|&]*|(?<![\w.]))"
    rf"(?P<value>[-−]?{_OPERAND}(?:(?:{_OPERATOR})?{_OPERAND})*+)"
)
_SHARE = re.compile(rf"[-−]?(?:[\d.,]+\\%|0?[.,]\d+|\d+/\d+|{_FRACTION})")  # seldom a count
_OF_NUMBERS = re.compile(r"\\[a-z]*frac\s*(?:\{(\d+)\}|(\d))\s*(?:\{(\d+)\}|(\d))")
_ONE_IN = re.compile(r"(?<![\w.])(\d+)\s+(?:times?\s+)?(?:in|out\s+of)\s+(?:every\s+)?(\d+)\b")
_BOUNDS = {"less than": "<", "smaller than": "<", "below": "<", "at most": "≤", "at least": "≥"}
_BOUNDS |= {"more than": ">", "greater than": ">", "larger than": ">", "above": ">"}
_BOUND_IN_WORDS = re.compile(
    rf"\A([\s,]*(?:and|but|which)\s+(?:is\s+)?)(?:always\s+|strictly\s+)?({'|'.join(_BOUNDS)})"
    rf"(?=\s+{_OPERAND}(?:/{_OPERAND})?\s*(?:[,.;)]|\Z))"
)
_STYLE = re.compile(r"\\(?:(?:math|text|bold)[a-z]*|bm|boxed|displaystyle|[ ,;]|(?=%))|[{}]")
_NUMBERS_AND_SIGNS = re.compile(r"-?[\d.,/%=≈ ]+|[<>]")
_IS_EQUAL = (
    r"(?:(?:which|and(?:\s+(?:this|so|thus|hence))?|this)\s+)?(?:in\s+turn\s+|(?:also|further|then)\s+)?"
    r"(?:equals|is\s+equal\s+to|is\s+the\s+same\s+as|(?:simplifies|reduces|comes|works\s+out)\s+to"
    r"|(?:(?:we\s+)?(?:can|may)\s+(?:also\s+)?(?:be\s+)?)?(?:re)?writ(?:e|ten)\s+as)"
    r"(?:\s+(?:exactly|just))?"
)
_MAY_BE_EQUAL = (
    r"(?:which\s+is|or,?)\s+(?:exactly|just|(?:more\s+)?simply)|(?:or,?\s+)?in\s+other\s+words"
    r"|which\s+is|i\.e\.|that\s+is|namely|giving|or|is"
)
_PAUSE = r"[\s,:()$—–-]"
_EQUALS = re.compile(rf"{_PAUSE}*(?:{_IS_EQUAL}|(?P<loose>{_MAY_BE_EQUAL})),?[\s:]*")
_THAT_IS = re.compile(
    rf"(?:{_PAUSE}|{_IS_EQUAL}|{_MAY_BE_EQUAL}|or|about|ca\.|around|roughly|approx\w*\.?)*+"
)
#: After one of these, a value may be that of something else.
_NEW_SUBJECT = re.compile(
    rf"{MARK}|{ITEM}|[\d;|&=<>]|(?<![.'’])\b[b-z]\b(?!\.)|\b(?i:if|when|whenever|where|while"
    r"|unless|as|since|because|for|at|with|against|vs|versus|of|to|by|in|on|from|than|over|under"
    r"|above|below|not|never|e\.g|say|the|its|his|her|their)\b"
)
_UNIT = re.compile(r"\bof\s+(?:the|all|his|her|its|their)\s+[^\W\d_]+")  # such as "of the time"
_APPOSITION = re.compile(r"\s*(?:[,:(—–-]|is\b)(?!.*\b(?:and|so)\b)(?:\W+|\w+\W){0,8}+", re.DOTALL)
_ENDS_PHRASE = re.compile(rf"\s*(?:[,.;)—]|\Z|{_UNIT.pattern})")
_CELL = re.compile(r"\s*[|&][\s|]*")
_REASON = re.compile(r"[\s,]*by(?:\s+[^\W\d_]+){1,3}[\s,]*(?:and\s+)?")
_SAME_SUBJECT = re.compile(r"\A\s*is\b|\b(?:and|but|yet)\b(?!\s+this)")
_ALL = re.compile(r"\b(?:every|any|all|each)\b")
_AT_A_SIZE = re.compile(
    r"[^().,;]{0,80}\b(?:if|for|when|at|with|against|vs)\b(?! this)[^().,;]{0,80}"
    r"\b(?:pot|(?:over|under)?bet|size|stack)(?:s|d|sized?)?\b"
)


def further_links(sentence: Sentence) -> str:
    """In LaTeX, the links with which the sentence may go on from the statement."""
    after = re.sub(MARK, lambda mark: _if_numbers(sentence, mark[0]), sentence.after)
    after = _ONE_IN.sub(r"\1/\2", after)
    after = _BOUND_IN_WORDS.sub(lambda found: found[1] + _BOUNDS[found[2]], after)
    links, start = [], 0
    for found in _LINK.finditer(after):
        words = _UNIT.sub(" ", ASIDE.sub(" ", after[start : found.start()]))
        if link := _link(sentence, words, found, after[found.end() :]):
            links.append(link)
            start = found.end()
    return " ".join(links)


def _if_numbers(sentence: Sentence, mark: str) -> str:
    """The formula as it would be typed if it has only numbers and signs, and else its mark."""
    text = _OF_NUMBERS.sub(r"\1\2/\3\4", sentence.others[mark].text.strip().rstrip("."))
    text = re.sub(r"\\(?:approx|sim)(?![a-z])", "≈", _STYLE.sub("", text))
    return text if sentence.others[mark].inline and _NUMBERS_AND_SIGNS.fullmatch(text) else mark


def _link(sentence: Sentence, words: str, found: re.Match[str], rest: str) -> str:
    """The link that this value adds, given the words before it and the rest of the sentence."""
    other = sentence.others.get(found["value"])
    value = re.sub(r"\A\( *([^()]*)\)\Z", r"\1", re.sub(" ?%", r"\\%", found["value"]))
    value = re.sub(MARK, lambda mark: _own_part(sentence, sentence.others[mark[0]]), value)
    if not other and _is_example(sentence.formula, rest):
        return ""
    if found["sign"] or continuation(value) == "relation":
        return _with_subject(sentence, words, f"{found['sign'] or ''} {value}".strip())
    if (equals := _EQUALS.fullmatch(words)) and equals["loose"]:
        # In "which is $K$'s share", the formula only starts a phrase.
        equals = None if re.match(r"[\s'’]*\w", rest) or (other and other.states) else equals
    if equals or (not other and _SHARE.fullmatch(value) and _gives_again(words, rest)):
        return f"≈ {value}" if re.fullmatch(r"\d*\.\d+|[\d.]+\\%", value) else f"= {value}"
    return ""


def _is_example(formula: Equation, rest: str) -> bool:
    """Whether the words after a value say that it is a general formula's value at one size."""
    last = re.sub(r"\\[a-z]*(?:frac|sqrt)|\\left|\\right", "", re.split(RELATION, formula.text)[-1])
    return bool(_AT_A_SIZE.match(rest) and re.search(r"[^\W\d_]", last)) and not _ALL.search(rest)


def _own_part(sentence: Sentence, other: Equation) -> str:
    """An inline formula that goes on from a display has the display's text before its own."""
    text, earlier = other.text.strip().rstrip("."), " ".join(sentence.formula.text.split())
    rest = text.removeprefix(earlier.rstrip(",")).strip()
    goes_on = sentence.formula.displayed and other.inline and continuation(rest) == "relation"
    return rest if goes_on else text


def _with_subject(sentence: Sentence, words: str, link: str) -> str:
    """A relation that has no left side is about the statement, unless the words name another."""
    if any(pattern.fullmatch(words) for pattern in (_CELL, _THAT_IS, _REASON)):
        return link
    if _NEW_SUBJECT.search(words):
        return ""
    subject = re.split(RELATION, sentence.formula.text)[0]
    return rf"\land {subject} {link}" if _SAME_SUBJECT.search(words) else link


def _gives_again(words: str, rest: str) -> bool:
    """Whether a number between these texts may be the same value, as in ", a mere 25%."."""
    beside = _APPOSITION.fullmatch(words) and _ENDS_PHRASE.match(rest)
    return bool(_THAT_IS.fullmatch(words) or (beside and not _NEW_SUBJECT.search(words)))

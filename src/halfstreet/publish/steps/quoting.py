"""A writer's own LaTeX, shown again: typeset if that is safe, and else as the text that it is."""

import re
from collections import deque

from halfstreet.notation.words import GREEK
from halfstreet.publish.document import Notation, Styled

_SPELLINGS = {
    **dict.fromkeys(("le", "leq", "leqslant"), " <= "),
    **dict.fromkeys(("ge", "geq", "geqslant"), " >= "),
    **dict.fromkeys(("ne", "neq"), " != "),
    **dict.fromkeys(("cdot", "times"), "*"),
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "!"), ""),
    **dict.fromkeys(("mathrm", "mathit", "mathbf", "text", "textrm"), ""),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " "), " "),
    **{"to": " -> ", "infty": "oo", "approx": " ≈ ", "simeq": " ≈ ", "partial": "∂", "\\": "; "},
    **{"land": " and ", "wedge": " and ", "lor": " or ", "vee": " or ", "ast": "*", "star": "*"},
    **dict.fromkeys(("implies", "Rightarrow", "Longrightarrow"), " => "),
    **dict.fromkeys(("iff", "Leftrightarrow", "Longleftrightarrow"), " <=> "),
    **dict.fromkeys(("mathbb", "mathcal", "operatorname", "Bigl", "Bigr", "bigg", "Bigg"), ""),
    **{"forall": " for all ", "in": " in ", "sim": " ~ ", "mid": " | ", "prime": "'"},
    **{"langle": "<", "rangle": ">", "int": " integral", "sum": " sum", "arg": "arg"},
    **{name: name for name in ("min", "max", "lim", "sqrt", "bar", "hat", "tilde", "ell")},
    **{name: name for name in GREEK.values() if name.islower() and name != "omicron"},
    **{name: name for name in "Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega".split()},  # noqa: SIM905
}
_COMMAND = r"\\([A-Za-z]+|.)"
_CASES = r"\\begin\{cases\}(.*?)\\end\{cases\}"
_ONE_FACTOR = rf"[\d.]+|([A-Za-z]|{'|'.join(GREEK.values())})(_\w+|\*)?(\(\w+\))?|(sqrt)?\([^()]*\)"
_OPENERS = {"}": "{", r"\right": r"\left", **dict.fromkeys((r"\end", "&", r"\\"), r"\begin")}
_SCRIPT = r"\s*(?:\{[^{}]*\}|\\[A-Za-z]+|[^\s\\{])\s*"
_SLIPS = (
    r"\\(?:left|right|[bB]ig[lr]?)(?![A-Za-z])(?!\s*[][()|./<>])",  # no bracket follows
    rf"\^{_SCRIPT}(?:_{_SCRIPT})?['^]|_{_SCRIPT}(?:\^{_SCRIPT})?_",  # a double script
    r"[_^]\s*(?:$|[}_^]|\\(?:left|sqrt|min|max|bar|hat|tilde))",  # a script that needs braces
    r"\\text(?:rm)?\s*\{[^{}]*(?:[_^]|\\[A-Za-z])",  # mathematics in text
)


def printed(source: str) -> Notation | Styled:
    source = " ".join(source.split())
    return Notation(source, _plain(source)) if _safe(source) else Styled(source, "code")


def _safe(source: str) -> bool:
    """Whether it holds only commands that do nothing but set mathematics."""
    rest = re.sub(_CASES, lambda cases: re.sub(r"&|\\\\", " ", cases[1]), source)
    known = (_SPELLINGS.keys() - {"\\"}) | {"frac", "dfrac", "tfrac"}
    bare = re.sub(r"[^{}]", "", rest)
    while "{}" in bare:
        bare = bare.replace("{}", "")
    odd = re.search(r"""[^ -~]|[%#$&`"@]|\^\^|\\$""", rest)
    return not bare and not odd and set(re.findall(_COMMAND, rest)) <= known and _compiles(source)


def _compiles(source: str) -> bool:
    """Whether TeX will accept it: it has no double script, unmatched bracket or the like."""
    if any(re.search(slip, source) for slip in _SLIPS):
        return False
    opened: list[str] = []  # \left and \right must pair within each group, and each cell
    for mark in re.findall(r"\\(?:left|right)(?![A-Za-z])|\\begin|\\end|\\.|[{}&]", source):
        if mark in ("{", r"\left", r"\begin"):
            opened.append(mark)
        elif mark in _OPENERS:
            if opened[-1:] != [_OPENERS[mark]]:
                return False
            opened = opened if mark in ("&", r"\\") else opened[:-1]
    return not opened


def _plain(source: str) -> str:
    """As it would be typed with no LaTeX."""
    source = re.sub(_CASES, r"(\1)", source).replace("&", " ")
    source = re.sub(r"\\(left|right)\s*\.", "", source)
    source = re.sub(r"\s*(\\cdot|\\times)\s*", "*", source)
    typed = _typed(deque(re.findall(r"\\sqrt\[[^][]*\]|\\[A-Za-z]+|\\.|.", source)))
    typed = re.sub(r"(?<=[\w)*']) *([-+])(?!>) *", r" \1 ", typed.replace("^*", "*"))
    return re.sub(r"(?<=\() | (?=[);])", "", " ".join(typed.split()))


def _typed(tokens: deque[str]) -> str:
    """Takes the tokens up to the end of the group."""
    typed = last = ""
    while tokens and (token := tokens.popleft()) != "}":
        part = _part(token, tokens)
        if token.endswith("frac"):
            spelled = (_SPELLINGS.get(x[1:], x).strip() for x in tokens)
            later = next(filter(None, spelled), ")")[0]
            apart = typed.rstrip()[-1:] in "(=<>+-,;" and later in ")=<>+-,;}"
            part = part if apart else f"({part})"
        words_touch = typed[-1:].isalnum() and part[:1].isalpha() and not last.isdigit()
        typed += f" {part}" if words_touch and max(len(last), len(part)) > 1 else part
        last = part or last
    return typed


def _part(token: str, tokens: deque[str]) -> str:
    """One token, with the arguments that it takes."""
    if token.endswith("frac"):
        top, bottom = _argument(tokens), _argument(tokens)
        if re.fullmatch(r"d(\w|\s\w+)?\S*/d\s?\w+", f"{top}/{bottom}"):
            return f"{top}/{bottom}"  # a derivative
        return f"{top if top.isidentifier() else _bracketed(top)}/{_bracketed(bottom)}"
    if token.startswith((r"\sqrt", r"\bar", r"\hat", r"\tilde")):
        return f"{token[1:]}({_argument(tokens)})"
    if token in ("^", "_"):
        script = _argument(tokens)
        return token + (script if script.isalpha() or script == "*" else _bracketed(script))
    if token == "{":
        return _typed(tokens)
    return _SPELLINGS[token[1:]] if token.startswith("\\") else token


def _argument(tokens: deque[str]) -> str:
    while tokens:
        if typed := _part(tokens.popleft(), tokens).strip():
            return typed
    return ""


def _bracketed(part: str) -> str:
    return part if re.fullmatch(_ONE_FACTOR, part) else f"({part})"

"""Read formulas and conditions in plain syntax, such as `(1 + S)/(2S)` and `0 < p <= 1`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from sympy import Integer, Symbol

from halfstreet.errors import InputError
from halfstreet.notation import arithmetic, syntax
from halfstreet.notation.ambiguity import check_bracket_after, check_commas, check_percentage
from halfstreet.notation.arithmetic import Misread, located
from halfstreet.notation.conversion import Reading, checked, to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.syntax import Node, Term, Test
from halfstreet.notation.words import RESERVED, ascii_name, listed, quoted, suggestion, symbol_name

_NAME = r"[^\W\d_²³][^\W²³]*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TEXT = r"'[^']*'" + r'|"[^"]*"'
_GRAMMAR = rf"""
?start: either
?either: both (("or" | "|" | "∨") both)*
?both: denial (("and" | "&" | "∧") denial)*
?denial: ("not" | "~") chain -> negation
    | chain
?chain: sum (RELATION sum)*
?sum: product (SIGN product)*
?product: signed ((TIMES | OVER) signed)*
?signed: SIGN adjacent | adjacent
?adjacent: power+
?power: atom | atom _POWER exponent | atom SUPERSCRIPT
?exponent: SIGN power -> signed
    | power
?atom: NUMBER -> number
    | NUMBER "%" -> percentage
    | NAME -> name
    | "∞" -> infinity
    | TEXT -> quotation
    | "(" either ")" -> group
    | "√" atom -> root
    | FUNCTION "(" either ("," either)* ")" -> call

%declare FUNCTION
NAME: /{_NAME}/
NUMBER: /{_NUMBER}/
TEXT: /{_TEXT}/
RELATION: /<=|>=|==|!=|[<>=≤≥≠⩽⩾]/
SIGN: /[-+−–]/
_POWER.2: "**" | "^"
SUPERSCRIPT: /[²³]/
TIMES: /[*×·⋅]/
OVER: /[\/÷⁄]/
%ignore /\s+/
"""
_SIGNS = {"==": "=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}
TWO = syntax.Number(Integer(2))


@dataclass(frozen=True)
class Argument:
    """A function's argument, which the function may take as a word or as a formula."""

    text: str  # without its quotes
    read: Callable[[], Term]


Function = Callable[[list[Argument], dict[str, Argument]], Term]


@dataclass(frozen=True)
class Scope:
    """What the names in a formula mean."""

    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)
    terms: Mapping[str, Callable[[], Term]] = field(default_factory=dict)  # read on use
    remedy: str = "Write a number"
    calculus: bool = False  # whether derivatives, limits, oo and symbolic exponents are allowed


def parse_formula(text: str, scope: Scope) -> Term:
    return _read(text, scope, _Reader.formula)


def parse_condition(text: str, scope: Scope) -> Test:
    """A chain is the conjunction of its links."""
    return _read(text, scope, _Reader.condition)


def read_formula(text: str, scope: Scope | None = None) -> Reading:
    """The formula in SymPy."""
    return to_sympy(parse_formula(text, scope or Scope()))


def read_condition(text: str, scope: Scope) -> Reading:
    """The condition in SymPy, with its relations left unevaluated."""
    return to_sympy(parse_condition(text, scope))


def as_variable(term: Term) -> Symbol:
    """The symbol in which a derivative or limit is taken."""
    if not isinstance(variable := syntax.unnamed(term), syntax.Variable):
        raise InputError(f"{quoted(explicit(term))} cannot vary freely. Use one of the symbols.")
    return variable.symbol


def limit(formula: Term, variable: Term, point: Term, side: str = "+-") -> syntax.Limit:
    if as_variable(variable) in point.variables:
        raise InputError("a limit's point cannot hold its variable.")
    return syntax.Limit(formula, as_variable(variable), point, side)


def names_in(text: str) -> list[str]:
    """The words in a formula that could be symbols, as they are typed."""
    words = re.findall(rf"{_TEXT}|{_NUMBER}|({_NAME})", text[: arithmetic.MAX_LENGTH])
    return [w for w in words if w and w not in RESERVED and w not in _BUILT_IN]


def _read(text: str, scope: Scope, kind: Callable[[_Reader, Tree[Token]], Any]) -> Any:
    arithmetic.check_size(text)
    try:
        return kind(_Reader(text, scope), _parse(text, scope))
    except RecursionError:
        raise InputError(f"{quoted(text)} is nested too deeply.") from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _parse(text: str, scope: Scope) -> Tree[Token]:
    functions = {*_BUILT_IN, *scope.functions, *(_CALCULUS if scope.calculus else ())}
    parser: Any = _parser().parse_interactive(text)
    token = None
    try:
        for token in parser.iter_parse():
            # Only a known function is called: any other name before a bracket multiplies it.
            called = ascii_name(token) in functions and text[token.end_pos :].lstrip().startswith(
                "("
            )
            if called and ascii_name(token) not in scope.symbols:
                token.type = "FUNCTION"
        return parser.feed_eof(token)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        position = len(text) if ended else error.pos_in_stream or 0
        raise Misread(_syntax_fault(text, position), text, position) from None


def _syntax_fault(text: str, position: int) -> str:
    if position == len(text):
        unclosed = text.count("(") > text.count(")")
        return "a bracket is not closed." if unclosed else "a number or formula is missing."
    if re.fullmatch(r"\d,\d", text[max(position - 1, 0) : position + 2]):
        return "a comma in a number is ambiguous. Write 0.5 with a point, and 1000 with no comma."
    if text[position] == ",":
        return "a comma is not expected. Give each item by itself, in a list."
    if text[position] in "\\{}":
        return "this key takes plain syntax, such as (1 + S)/(2*S), not LaTeX."
    return f"{quoted(text[position])} is not expected."


class _Reader:
    """Turns Lark's tree into ours, with one method for each rule of the grammar."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.text, self.scope = text, scope

    def formula(self, node: Any) -> Term:
        value = self._value(node)
        if not isinstance(value, Term):
            raise self._fault("a formula is needed here, not a condition.", node)
        return value

    def condition(self, node: Any) -> Test:
        value = self._value(node)
        if not isinstance(value, Test):
            raise self._fault('a condition is needed here, such as "S > 0".', node)
        return value

    def _value(self, node: Any) -> Node:
        with located(self.text, node.meta.start_pos):
            return checked(getattr(self, f"_{node.data}")(*node.children))

    def _fault(self, message: str, node: Any) -> Misread:
        return Misread(message, self.text, node.meta.start_pos)

    def _either(self, *parts: Any) -> Test:
        return syntax.Or(tuple(map(self.condition, parts)))

    def _both(self, *parts: Any) -> Test:
        return syntax.conjunction(map(self.condition, parts))

    def _negation(self, part: Any) -> Test:
        return syntax.negation(self.condition(part), written=True)

    def _chain(self, *parts: Any) -> Test:
        signs = [_SIGNS.get(sign, str(sign)) for sign in parts[1::2]]
        return syntax.chain([self.formula(side) for side in parts[::2]], signs)

    def _sum(self, first: Any, *rest: Any) -> Term:
        return syntax.Sum((self.formula(first), *map(self._signed, rest[::2], rest[1::2])))

    def _signed(self, sign: str, part: Any) -> Term:
        return self.formula(part) if sign == "+" else syntax.Negative(self.formula(part))

    def _product(self, first: Any, *rest: Any) -> Term:
        factors = [self.formula(first)]
        for operator, part in zip(rest[::2], rest[1::2], strict=True):
            factor = self.formula(part)
            if operator.type == "TIMES":
                factors.append(factor)
            elif (part.children[1] if part.data == "signed" else part).data == "adjacent":
                raise self._fault("a/bc is ambiguous. Write a/(b*c) or a/b*c.", part)
            else:
                if self.scope.calculus:  # a game file that was read once must still open
                    check_percentage(factors[-1], factor)
                factors = [checked(syntax.Quotient(syntax.product(factors), factor))]
        return syntax.product(factors)

    def _adjacent(self, *parts: Any) -> Term:
        factors = [self.formula(parts[0])]
        for before, part in pairwise(parts):
            if re.match(_NUMBER, self.text[part.meta.start_pos :]):
                raise self._fault("an operator is missing before this number.", part)
            bracket = part.children[0] if part.data == "power" else part
            if before.data == "name" and bracket.data == "group":
                check_bracket_after(factors[-1], self.formula(bracket), "*")
            factors.append(self.formula(part))
        return syntax.product(factors)

    def _power(self, base: Any, raised: Any) -> Term:
        if isinstance(raised, Token):
            return syntax.Power(self.formula(base), syntax.Number(Integer(2 + "²³".index(raised))))
        if (exponent := self.formula(raised)).variables and not self.scope.calculus:
            raise InputError("an exponent must be a number.")
        return syntax.Power(self.formula(base), exponent)

    def _root(self, part: Any) -> Term:
        if re.match(r"[\w(]", self.text[part.meta.end_pos :]) and part.data != "group":
            raise InputError("it is unclear where this root ends. Write sqrt(...).")
        return syntax.Root(self.formula(part), TWO)

    def _group(self, part: Any) -> Node:
        return self._value(part)

    def _number(self, digits: Token) -> syntax.Number:
        if (letter := re.search("[eE]", digits)) and self._is_declared(letter[0]):
            raise InputError(f"{digits} is ambiguous, since {letter[0]} is a symbol. Use *.")
        return syntax.Number(arithmetic.number(str(digits)), str(digits))

    def _is_declared(self, name: str) -> bool:
        return name in self.scope.symbols or name in self.scope.terms

    def _percentage(self, digits: Token) -> Term:
        return syntax.Number(self._number(digits).value / 100, f"{digits}%")

    def _infinity(self) -> Term:
        if not self.scope.calculus:
            raise InputError("a finite number is needed here.")
        return syntax.Infinity()

    def _quotation(self, text: str) -> Term:
        raise InputError("a formula is needed here. Remove the inner quotes.")

    def _name(self, word: Token) -> Term:
        if word == "oo":
            return self._infinity()
        name, known = ascii_name(word), {*self.scope.symbols, *self.scope.terms}
        if name in self.scope.symbols:
            return syntax.Variable(self.scope.symbols[name])
        if name in self.scope.terms:
            return self.scope.terms[name]()
        if name in _BUILT_IN or name in self.scope.functions:
            raise InputError(f"{name} is a function. Write {name}(...).")
        symbol_name(word)
        hint = suggestion(name, [*sorted(known), *self.scope.functions, "sqrt"])
        if all(letter in known for letter in name):
            hint = f' Did you mean "{"*".join(name)}"?'
        declared = f"; declared: {listed(sorted(known))}" if known else ""
        raise InputError(f'"{name}" is not declared.{hint} {self.scope.remedy}{declared}.')

    def _call(self, word: str, *parts: Any) -> Term:
        name: Any = ascii_name(word)
        if name in self.scope.functions:
            return self.scope.functions[name](*self._arguments(parts))
        name = name.lower()
        counts = {"sqrt": (1,), "abs": (1,), "diff": (2,), "partial": (2,), "limit": (3,)}.get(
            name, range(2, arithmetic.MAX_ARGUMENTS + 1)
        )
        if len(parts) not in counts:
            most = f" to {counts[-1]}" if len(counts) > 1 else ""
            raise InputError(f"{name} takes {counts[0]}{most} argument(s), not {len(parts)}.")
        values = tuple(map(self.formula, parts))
        if name == "limit":
            return limit(values[0], values[1], values[2])
        if name in ("diff", "partial"):
            return syntax.Derivative(values[0], as_variable(values[1]), partial=name == "partial")
        if name == "sqrt":
            return syntax.Root(values[0], TWO)
        starts = [parts[0].meta.start_pos, *(self._after_comma(part) for part in parts[1:])]
        check_commas([self.text[at : p.meta.end_pos] for at, p in zip(starts, parts, strict=True)])
        return syntax.Call(name, values)

    def _after_comma(self, part: Any) -> int:
        return self.text.rindex(",", 0, part.meta.start_pos) + 1

    def _arguments(self, parts: tuple[Any, ...]) -> tuple[list[Argument], dict[str, Argument]]:
        positional, keywords = [], {}
        for part in parts:
            match part.data, part.children:
                case "chain", [Tree(data="name", children=[word]), "=", value]:
                    if symbol_name(str(word)) in keywords:
                        raise self._fault(f"{word} is given twice.", part)
                    keywords[symbol_name(str(word))] = self._argument(value)
                case _:
                    positional.append(self._argument(part))
        return positional, keywords

    def _argument(self, node: Any) -> Argument:
        text = self.text[node.meta.start_pos : node.meta.end_pos]
        word = text[1:-1] if node.data == "quotation" else text
        return Argument(word, partial(self.formula, node))


_CALCULUS = ("diff", "partial", "limit")
# The capitals are SymPy's spelling, so that a printed result reads back.
_BUILT_IN = frozenset({"sqrt", "min", "max", "abs", "Min", "Max", "Abs"})

"""Read formulas and conditions in plain syntax, such as `(1 + S)/(2S)` and `0 < p <= 1`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import sympy
from lark import Lark, Token, Tree, UnexpectedInput
from sympy import Expr
from sympy.logic.boolalg import Boolean

from halfstreet.errors import InputError
from halfstreet.notation import arithmetic
from halfstreet.notation.arithmetic import Arithmetic, Misread, Reading, bounded, located
from halfstreet.notation.words import RESERVED, ascii_name, listed, quoted, suggestion, symbol_name

_NAME = r"[^\W\d_²³][^\W²³]*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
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
TEXT: /'[^']*'|"[^"]*"/
RELATION: /<=|>=|==|!=|[<>=≤≥≠⩽⩾]/
SIGN: /[-+−–]/
_POWER.2: "**" | "^"
SUPERSCRIPT: /[²³]/
TIMES: /[*×·⋅]/
OVER: /[\/÷⁄]/
%ignore /\s+/
"""
_SIGNS = {"==": "=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}


@dataclass(frozen=True)
class Argument:
    """A function's argument, which the function may take as a word or as a formula."""

    text: str  # without its quotes
    read: Callable[[], Reading]


Function = Callable[[list[Argument], dict[str, Argument]], Reading]


@dataclass(frozen=True)
class Scope:
    """What the names in a formula mean."""

    symbols: Mapping[str, Expr] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)
    terms: Mapping[str, Callable[[], Reading]] = field(default_factory=dict)  # read on use
    remedy: str = "Write a number"
    calculus: bool = False  # whether diff, limit, oo and symbolic exponents are allowed


def read_formula(text: str, scope: Scope | None = None) -> Reading:
    return _read(text, scope or Scope(), _Reader.formula)


def read_condition(text: str, scope: Scope) -> Reading:
    """Relations are left unevaluated, and a chain is the conjunction of its links."""
    return _read(text, scope, _Reader.condition)


def names_in(text: str) -> list[str]:
    """The words in a formula that could be symbols, as they are typed."""
    words = re.findall(rf"{_NUMBER}|({_NAME})", text[: arithmetic.MAX_LENGTH])
    return [w for w in words if w and w not in RESERVED and w not in _BUILT_IN]


def _read(text: str, scope: Scope, kind: Callable[[_Reader, Tree[Token]], Any]) -> Reading:
    arithmetic.check_size(text)
    reader = _Reader(text, scope)
    try:
        return Reading(kind(reader, _parse(text, scope)), reader.arithmetic.defined)
    except RecursionError:
        raise InputError(f"{quoted(text)} is nested too deeply.") from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _parse(text: str, scope: Scope) -> Tree[Token]:
    functions = {*_BUILT_IN, *scope.functions, *(("diff", "limit") if scope.calculus else ())}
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
    """Turns a parse tree into SymPy, with one method for each rule of the grammar."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.text, self.scope, self.arithmetic = text, scope, Arithmetic()

    def formula(self, node: Any) -> Expr:
        value = self._value(node)
        if not isinstance(value, Expr):
            raise self._fault("a formula is needed here, not a condition.", node)
        return value

    def condition(self, node: Any) -> Boolean:
        value = self._value(node)
        if isinstance(value, Expr):
            raise self._fault('a condition is needed here, such as "S > 0".', node)
        return value

    def _value(self, node: Any) -> Any:
        with located(self.text, node.meta.start_pos):
            return getattr(self, f"_{node.data}")(*node.children)

    def _fault(self, message: str, node: Any) -> Misread:
        return Misread(message, self.text, node.meta.start_pos)

    def _either(self, *parts: Any) -> Boolean:
        return sympy.Or(*(self._apart(part, _Reader.condition).guarded for part in parts))

    def _both(self, *parts: Any) -> Boolean:
        return sympy.And(*map(self.condition, parts))

    def _negation(self, part: Any) -> Boolean:
        return sympy.Not(self.condition(part))

    def _chain(self, *parts: Any) -> Boolean:
        signs = [_SIGNS.get(sign, str(sign)) for sign in parts[1::2]]
        return arithmetic.chain([self.formula(side) for side in parts[::2]], signs)

    def _sum(self, first: Any, *rest: Any) -> Expr:
        terms = map(self._signed, rest[::2], rest[1::2])
        return bounded(sympy.Add(self.formula(first), *terms))

    def _signed(self, sign: str, part: Any) -> Expr:
        return self.formula(part) if sign == "+" else -self.formula(part)

    def _product(self, first: Any, *rest: Any) -> Expr:
        value = self.formula(first)
        for operator, part in zip(rest[::2], rest[1::2], strict=True):
            factor = self.formula(part)
            if operator.type == "TIMES":
                value = bounded(value * factor)
            elif (part.children[1] if part.data == "signed" else part).data == "adjacent":
                raise self._fault("a/bc is ambiguous. Write a/(b*c) or a/b*c.", part)
            else:
                value = self.arithmetic.divide(value, factor)
        return value

    def _adjacent(self, *parts: Any) -> Expr:
        factors = [self.formula(parts[0])]
        for part in parts[1:]:
            if re.match(_NUMBER, self.text[part.meta.start_pos :]):
                raise self._fault("an operator is missing before this number.", part)
            factors.append(self.formula(part))
        return bounded(sympy.Mul(*factors))

    def _power(self, base: Any, raised: Any) -> Expr:
        superscript = isinstance(raised, Token)
        exponent = sympy.Integer(2 + "²³".index(raised)) if superscript else self.formula(raised)
        if exponent.free_symbols and not self.scope.calculus:
            raise InputError("an exponent must be a number.")
        return self.arithmetic.power(self.formula(base), exponent)

    def _root(self, part: Any) -> Expr:
        if re.match(r"[\w(]", self.text[part.meta.end_pos :]) and part.data != "group":
            raise InputError("it is unclear where this root ends. Write sqrt(...).")
        return self.arithmetic.power(self.formula(part), sympy.S.Half)

    def _group(self, part: Any) -> Any:
        return self._value(part)

    def _number(self, digits: Token) -> Expr:
        if (letter := re.search("[eE]", digits)) and letter[0] in self.scope.symbols:
            raise InputError(f"{digits} is ambiguous, since {letter[0]} is a symbol. Use *.")
        return arithmetic.number(str(digits))

    def _percentage(self, digits: Token) -> Expr:
        return self._number(digits) / 100

    def _infinity(self) -> Expr:
        if not self.scope.calculus:
            raise InputError("a finite number is needed here.")
        return sympy.oo

    def _quotation(self, text: str) -> Expr:
        raise InputError("a formula is needed here. Remove the inner quotes.")

    def _name(self, word: Token) -> Expr:
        if word == "oo":
            return self._infinity()
        name, known = ascii_name(word), {*self.scope.symbols, *self.scope.terms}
        if name in self.scope.symbols:
            return self.scope.symbols[name]
        if name in self.scope.terms:
            return self.arithmetic.take(self.scope.terms[name]())
        if name in _BUILT_IN or name in self.scope.functions:
            raise InputError(f"{name} is a function. Write {name}(...).")
        symbol_name(word)
        hint = suggestion(name, [*sorted(known), *self.scope.functions, "sqrt"])
        if all(letter in known for letter in name):
            hint = f' Did you mean "{"*".join(name)}"?'
        declared = f"; declared: {listed(sorted(known))}" if known else ""
        raise InputError(f'"{name}" is not declared.{hint} {self.scope.remedy}{declared}.')

    def _call(self, word: str, *parts: Any) -> Any:
        name = ascii_name(word)
        if name in self.scope.functions:
            return self.arithmetic.take(self.scope.functions[name](*self._arguments(parts)))
        name = name.lower()
        counts = {"sqrt": (1,), "abs": (1,), "diff": (2,), "limit": (3,)}.get(
            name, range(2, arithmetic.MAX_ARGUMENTS + 1)
        )
        if len(parts) not in counts:
            most = f" to {counts[-1]}" if len(counts) > 1 else ""
            raise InputError(f"{name} takes {counts[0]}{most} argument(s), not {len(parts)}.")
        if name == "limit":
            inner = self._apart(parts[0])
            return self.arithmetic.take(arithmetic.limit(inner, *map(self.formula, parts[1:])))
        values = [self.formula(part) for part in parts]
        if name == "sqrt":
            return self.arithmetic.power(values[0], sympy.S.Half)
        plain = {"min": sympy.Min, "max": sympy.Max, "abs": sympy.Abs}
        return plain.get(name, arithmetic.derivative)(*values)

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
        return Argument(text[1:-1] if node.data == "quotation" else text, lambda: self._apart(node))

    def _apart(self, node: Any, kind: Callable[[_Reader, Any], Any] = formula) -> Reading:
        reader = _Reader(self.text, self.scope)
        return Reading(kind(reader, node), reader.arithmetic.defined)


# The capitals are SymPy's spelling, so that a printed result reads back.
_BUILT_IN = frozenset({"sqrt", "min", "max", "abs", "Min", "Max", "Abs"})

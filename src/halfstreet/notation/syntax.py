"""The syntax tree of a formula or statement, which keeps all that was written.

SymPy simplifies as it builds, so it makes `W - W` zero even where W has no value. These nodes do
nothing of the kind. They are given a meaning twice, by code that shares nothing else: in
`audit.translation` for the proof, and in `check.evaluation` for the second opinion.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Self, TypeGuard, TypeVar

from sympy import Expr, Symbol

OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True, eq=False)
class Node:
    """Nodes are equal if their fields are. A field may hold a node, or tuples of nodes."""

    @cached_property
    def parts(self) -> tuple[Node, ...]:
        return tuple(_nodes(tuple(getattr(self, f.name) for f in fields(self))))

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        """The symbols that its value may depend on."""
        return frozenset().union(*(part.variables for part in self.parts))

    @cached_property
    def length(self) -> int:
        """How many nodes it has when written out."""
        return 1 + sum(part.length for part in self.parts)

    def walk(self) -> Iterator[Node]:
        """Every node in it, each after its parts."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def has(self, *kinds: type[Node]) -> bool:
        return any(isinstance(node, kinds) for node in self.walk())

    def map(self, change: Callable[[Any], Node]) -> Self:
        """The node with each of its parts changed."""
        changed = {f.name: _mapped(getattr(self, f.name), change) for f in fields(self)}
        return replace(self, **changed)

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return type(self), *(getattr(self, f.name) for f in fields(self) if f.compare)

    @cached_property
    def _hash(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Node) and self._key == other._key)

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        # A hash is good in one process only, so nothing that is cached travels.
        return {f.name: getattr(self, f.name) for f in fields(self)}


def _nodes(value: Any) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _nodes(item)


def _mapped(value: Any, change: Callable[[Any], Node]) -> Any:
    if isinstance(value, tuple):
        return tuple(_mapped(item, change) for item in value)
    return change(value) if isinstance(value, Node) else value


class Term(Node):
    """A formula. It has no value where a part that it needs has none."""


class Test(Node):
    """A statement or condition. A relation is false where one of its sides has no value."""

    __test__ = False  # for pytest, which collects classes by their name


AnyNode = TypeVar("AnyNode", bound=Node)
Values = tuple[tuple[Symbol, Term], ...]


@dataclass(frozen=True, eq=False)
class Number(Term):
    value: Expr  # exact
    text: str = field(default="", compare=False)  # as it was written

    @property
    def is_percentage(self) -> bool:
        return self.text.endswith("%")


@dataclass(frozen=True, eq=False)
class RoundingBound(Number):
    """An end of what ≈ allows."""

    rough: Expr = field(kw_only=True)  # the same end, if the page may mean it more roughly
    percent: bool = field(kw_only=True, compare=False)  # the rounded side has a percent sign

    @property
    def is_percentage(self) -> bool:
        return self.percent


@dataclass(frozen=True, eq=False)
class Infinity(Term):
    """It may be compared with a formula, or be the point of a limit, and nothing more."""


@dataclass(frozen=True, eq=False)
class Variable(Term):
    symbol: Symbol

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        return frozenset({self.symbol})


@dataclass(frozen=True, eq=False)
class Named(Term):
    """A name from the writer's notation. The arguments have been put into its meaning."""

    name: str
    arguments: tuple[Term, ...]
    meaning: Term
    sets: frozenset[Symbol] = frozenset()  # the symbols that were given other values in it
    keeps: frozenset[Symbol] = frozenset()  # and those that were left as they are
    bar: Values = ()  # if it stands for `x|_{b=1}`, the values under the bar
    places: tuple[tuple[Symbol, int], ...] = field(default=(), compare=False)  # in `arguments`

    @property
    def settings(self) -> Values:
        """Each symbol that an argument or a bar sets, with its value."""
        return *self.bar, *((symbol, self.arguments[place]) for symbol, place in self.places)

    @classmethod
    def of(
        cls, name: str, arguments: tuple[Term, ...], body: Term, values: Mapping[Symbol, Term]
    ) -> Named:
        kept = body.variables.difference(values)
        # With c(x) = freq(..., p=x), a value for x is one for p too.
        inner = (pair for node in body.walk() if isinstance(node, Answer) for pair in node.at)
        passed_on = (
            symbol
            for symbol, term in inner
            if term.variables & values.keys() and substitute(term, values) != Variable(symbol)
        )
        sets = frozenset((*values, *passed_on))
        places = tuple((s, arguments.index(x)) for s, x in values.items() if x in arguments)
        return cls(name, arguments, substitute(body, values), sets, kept, places=places)


@dataclass(frozen=True, eq=False)
class Label(Term):
    """An argument that is only part of a name, like the Q of EV(Q)."""

    text: str
    ties: frozenset[Symbol] = frozenset()  # if it is an entry too, the symbols of that entry


@dataclass(frozen=True, eq=False)
class Negative(Term):
    term: Term


@dataclass(frozen=True, eq=False)
class Sum(Term):
    terms: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Product(Term):
    factors: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Quotient(Term):
    top: Term
    bottom: Term


@dataclass(frozen=True, eq=False)
class Power(Term):
    """Unless the exponent is a whole number, a negative base gives no value."""

    base: Term
    exponent: Term


@dataclass(frozen=True, eq=False)
class Root(Term):
    """A negative number has a root only if the index is odd."""

    base: Term
    index: Term


@dataclass(frozen=True, eq=False)
class Call(Term):
    function: Literal["min", "max", "abs"]
    arguments: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Cases(Term):
    """The page asserts every case that applies, so where two of them differ there is no value."""

    rows: tuple[tuple[Term, Test], ...]
    otherwise: Term | None = None


@dataclass(frozen=True, eq=False)
class Function(Term):
    """A function of some symbols that must be worked out before values are put in for them."""

    at: Values = field(default=(), kw_only=True)  # put in all at once, afterwards

    @property
    def inputs(self) -> frozenset[Symbol]:
        """The symbols that it is a function of."""
        raise NotImplementedError

    @cached_property
    def arguments(self) -> dict[Symbol, Term]:
        """What each input stands for, which is itself unless `at` says otherwise."""
        return {s: Variable(s) for s in sorted(self.inputs, key=str)} | dict(self.at)

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        return frozenset().union(*(term.variables for term in self.arguments.values()))

    def placed(self, values: Mapping[Symbol, Term]) -> Self:
        """The same function, with other values for some inputs."""
        at = dict(self.at) | dict(values)
        return replace(self, at=tuple((symbol, at[symbol]) for symbol in sorted(at, key=str)))


@dataclass(frozen=True, eq=False)
class Calculus(Function):
    """A function that is found by letting one variable move in a formula."""

    formula: Term
    variable: Symbol

    @property
    def ends(self) -> tuple[Term, ...]:
        """A limit's point, or where an integral starts and stops."""
        return ()


@dataclass(frozen=True, eq=False)
class Derivative(Calculus):
    order: int = 1
    partial: bool = True  # False for a straight d, with which other symbols may move

    @property
    def inputs(self) -> frozenset[Symbol]:
        return self.formula.variables


@dataclass(frozen=True, eq=False)
class Limit(Calculus):
    point: Term
    side: str = "+-"  # from above, from below, or both
    asymptotic: bool = False  # it is the limit of x/y, and was written as x ~ y

    @property
    def inputs(self) -> frozenset[Symbol]:
        return (self.formula.variables - {self.variable}) | self.point.variables

    @property
    def ends(self) -> tuple[Term, ...]:
        return (self.point,)


@dataclass(frozen=True, eq=False)
class Integral(Calculus):
    low: Term
    high: Term

    @property
    def inputs(self) -> frozenset[Symbol]:
        return (self.formula.variables - {self.variable}) | self.low.variables | self.high.variables

    @property
    def ends(self) -> tuple[Term, ...]:
        return self.low, self.high


@dataclass(frozen=True, eq=False)
class Answer(Function):
    """A function whose value only a solver can give, such as a player's EV."""

    def spelled(self, write: Callable[[Term], str]) -> str:
        """Its plain syntax, given a way to write the values in `at`."""
        raise NotImplementedError

    def optimised(
        self, symbols: Collection[Symbol], bounds: Test, greatest: bool, place: bool
    ) -> Term | None:
        """Its greatest or least value as one of these symbols moves, or the place of that value.

        None if a solver cannot give it.
        """
        return None


@dataclass(frozen=True, eq=False)
class Relation(Test):
    left: Term
    sign: str  # one of OPPOSITE
    right: Term
    #: It was written as "not" its opposite, so it holds too where a side has no value.
    negated: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class And(Test):
    tests: tuple[Test, ...] = ()


@dataclass(frozen=True, eq=False)
class Or(Test):
    tests: tuple[Test, ...] = ()
    by_sign: bool = field(default=False, compare=False)  # it was written with ±, and not with "or"


@dataclass(frozen=True)
class Statement:
    """All that one formula on the page says."""

    said: Test
    given: Test = And()  # from "... \text{for } S > 1"
    iff: Test | None = None  # from "b \leq S \iff ..."
    premise: Test | None = None  # a part of `said` that may be meant as a condition
    remarks: tuple[str, ...] = ()  # words beside the formula that were passed over
    captions: tuple[str, ...] = ()  # the words under each brace that spans a whole side
    general: bool = False  # it has a "for all" or ≡, which may belong to one side of an `iff`
    may_link: bool = False  # it has a ≡ between two relations, which may mean "if and only if"
    demanded: bool = False  # it has an = under a "!", which sets an equation to be solved
    lists: tuple[tuple[Test, ...], ...] = ()  # the parts that commas, rows or "and" join

    @property
    def printed(self) -> Test:
        """All of its relations, whether they are claimed or are conditions."""
        return And((self.said, self.given, self.iff or And()))


def total(terms: Iterable[Term]) -> Term:
    first, *rest = terms
    return Sum((first, *rest)) if rest else first


def product(factors: Iterable[Term]) -> Term:
    first, *rest = factors
    return Product((first, *rest)) if rest else first


def conjunction(tests: Iterable[Test]) -> Test:
    parts = tuple(part for test in tests for part in conjuncts(test))
    return parts[0] if len(parts) == 1 else And(parts)


def conjuncts(test: Test) -> tuple[Test, ...]:
    return test.tests if isinstance(test, And) else (test,)


def chain(sides: Iterable[Term], signs: Iterable[str]) -> Test:
    """The links of a chain such as 0 < p <= 1."""
    links = zip(pairwise(sides), signs, strict=True)
    return conjunction(Relation(left, sign, right) for (left, right), sign in links)


def negation(test: Test, written: bool = False) -> Test:
    """What holds where the test fails although its formulas have values.

    A `written` "not" also holds where a quantity has none, as a size has where no bet is best.
    """
    if isinstance(test, Relation):
        negated = written and test.has(Answer) and not test.negated
        return replace(test, sign=OPPOSITE[test.sign], negated=negated)
    assert isinstance(test, And | Or)
    return (Or if isinstance(test, And) else And)(
        tuple(negation(part, written) for part in test.tests)
    )


def sets_symbol(test: Test) -> bool:
    """Whether it is a symbol, an equals sign, and a value that does not depend on that symbol."""
    if not (is_equation(test) and is_symbol(test.left)):
        return False
    return test.left.variables.isdisjoint(test.right.variables)


def unnamed(term: Term) -> Term:
    """What a name stands for, through any number of names."""
    return unnamed(term.meaning) if isinstance(term, Named) else term


def is_equation(node: Node) -> TypeGuard[Relation]:
    return isinstance(node, Relation) and node.sign == "="


def is_symbol(node: Node) -> bool:
    """Whether it is a lone symbol, under its own name or another."""
    return isinstance(node, Term) and isinstance(unnamed(node), Variable)


def rewrite(node: AnyNode, change: Callable[[Any], Any]) -> AnyNode:
    """The tree with every node changed, from the leaves up."""
    return change(node.map(lambda part: rewrite(part, change)))


def substitute(node: AnyNode, values: Mapping[Symbol, Term]) -> AnyNode:
    """The tree with terms in place of variables, all at once."""

    def put(part: Any) -> Any:
        if part.variables.isdisjoint(values):
            return part
        if isinstance(part, Variable):
            return values[part.symbol]
        if not isinstance(part, Function):
            return part.map(put)
        old = dict(part.at)
        new = {s: values[s] for s in part.inputs - old.keys() if s in values}
        if isinstance(part, Calculus):
            part, new = _with_constants(part, new)
        return part.placed({symbol: put(term) for symbol, term in old.items()} | new)

    return put(node)


def _with_constants(
    node: Calculus, values: dict[Symbol, Term]
) -> tuple[Calculus, dict[Symbol, Term]]:
    """Constants may go in before the variable moves, which leaves a smaller problem."""
    early = {s: term for s, term in values.items() if s != node.variable and not term.variables}
    inner = replace(node, at=()).map(lambda part: substitute(part, early))
    return inner, {symbol: term for symbol, term in values.items() if symbol not in early}

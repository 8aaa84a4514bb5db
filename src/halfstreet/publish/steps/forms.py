"""The form in which a game's formulas are shown: in alpha or in chips, with long parts named."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

import sympy
from sympy import Basic, Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from halfstreet.algebra.slices import slices
from halfstreet.notation.arithmetic import has_root
from halfstreet.notation.shapes import alpha, in_alpha, length, shorten
from halfstreet.publish.document import Block, Formula, Paragraph, Text, listing
from halfstreet.publish.steps.phrases import EQUALS, SHORT
from halfstreet.rules.game import Game

alpha_raise = sympy.Function("alpha_raise")
LONG_BOUND = 11  # the `length` from which a region's bound is given a name


class FormulaPrinter:
    """Writes one game's formulas, and remembers the names that it has given to their parts."""

    def __init__(self, game: Game | None) -> None:
        self._game, self._pot = game, game.pot if game else sympy.S.One
        self._taken = set(game.symbols if game else ())
        simple = (
            game is not None
            and game.streets == 1
            and game.total == game.pot
            and "alpha" not in game.symbols
        )
        wagers = list(_wagers(game)) if game and simple and not game.any_size else []
        self._sizes = sorted({amount for amount, _ in wagers if amount.is_Symbol}, key=str)
        self._raises = [pair for pair in dict.fromkeys(wagers) if all(x.is_Symbol for x in pair)]
        free = (pair for pair in ("u v", "s t", "y z") if self._taken.isdisjoint(pair.split()))
        self._u, self._v = sympy.symbols(next(free, "u_1 u_2"))
        self._explained: set[Expr] = set()
        self._functions: set[object] = set()
        self._names: dict[Expr, Symbol] = {}
        self._denominators: dict[Expr, Symbol] = {}
        self._undefined: list[Formula] = []

    def __call__(self, formula: Basic) -> Basic:
        """The shortest form."""
        forms = (
            shorten(formula, sizes, self._pot)
            for sizes in ((self._sizes, ()) if self._denominators else (self._sizes,))
        )
        return self._noted(min((_replaced(form, self._denominators) for form in forms), key=length))

    def plain(self, formula: Basic) -> Basic:
        """For a size or a condition, which a reader wants in chips unless it is long."""
        if isinstance(formula, sympy.And | sympy.Or):
            return formula.func(*map(self.plain, formula.args))
        plain = shorten(formula, (), self._pot)
        named = _replaced(plain, self._denominators)
        return named if length(named) <= 2 * SHORT or named != plain else self(formula)

    def together(self, formulas: Sequence[Expr]) -> list[Expr]:
        """All in alpha or all in chips, with a name for any long denominator that they share."""
        forms = [[shorten(formula, (), self._pot) for formula in formulas]]
        if self._sizes and not any(has_root(x) or x.has(sympy.Piecewise) for x in formulas):
            forms.insert(0, list(map(self._in_alpha, formulas)))
        chosen = min(forms, key=_length_with_names)
        for base in _shared_denominators(chosen):
            self._denominators[base] = self._name(self._noted(base), "D")
        return [_replaced(self._noted(formula), self._denominators) for formula in chosen]

    def region(self, where: Boolean, name_bounds: bool = True) -> Text:
        """A condition, with cases in place of "or" where it has them, and its long bounds named."""
        needs = sympy.And.make_args(self._game.domain if self._game else sympy.true)
        domain = sympy.And(*(need for need in needs if need.free_symbols <= where.free_symbols))

        def said(condition: Boolean) -> Basic:
            return self._with_names(condition) if name_bounds else self.plain(condition)

        cases = slices(where, domain)
        if cases and cases[0][0] == sympy.true:  # one slice covers everything
            return (said(where if cases[0][1] == sympy.true else cases[0][1]),)
        if cases:
            parts = [
                (", or ", when) if bounds == sympy.true else (", or ", said(bounds), " if ", when)
                for when, bounds in cases
            ]
            return tuple(span for part in parts for span in part)[1:]
        return (said(where),)

    def reserve(self, names: Iterable[Symbol]) -> None:
        self._taken |= {name.name for name in names}

    def definitions(self, lead: str = "Here") -> list[Block]:
        """What the names stand for that were given since this was last asked."""
        formulas, self._undefined = self._undefined, []
        return [Paragraph(lead), *formulas] if formulas else []

    def notation(self) -> list[Block]:
        """What each alpha means that has been used, and has not been explained yet."""
        wagers = {
            alpha: ("bet of ", self._u),
            alpha_raise: ("raise to ", self._u, " over a bet of ", self._v),
        }
        fresh = [(name, value) for name, value in self._alphas() if name not in self._explained]
        self._explained |= {name for name, _ in fresh}
        said: Text = ()
        has_equity = self._game and (self._game.upset != 0 or self._game.equities)
        ending = ", if bluffs never win and value hands always do." if has_equity else "."
        for name, value in fresh:
            said += (" A balanced " if said else "A balanced ", *wagers[name.func], " holds ")
            said += (name, EQUALS, value, f" bluffs for each value hand{ending}")
        return [Paragraph(*said)] if said else []

    def reminder(self) -> list[Block]:
        """The formula of each alpha that has been used."""
        meanings = [(name, EQUALS, value) for name, value in self._alphas()]
        return [Paragraph("Here ", *listing(meanings), ".")] if meanings else []

    def _alphas(self) -> Iterator[tuple[Expr, Expr]]:
        u, v = self._u, self._v
        if self._functions:
            yield alpha(u), u / (self._pot + u)
        if alpha_raise in self._functions:
            yield alpha_raise(u, v), (u - v) / (self._pot + u + v)

    def _noted(self, formula: Basic) -> Basic:
        self._functions |= {function for function in (alpha, alpha_raise) if formula.has(function)}
        return formula

    def _in_alpha(self, formula: Expr) -> Expr:
        def written(value: Expr) -> Expr:
            return in_alpha(value, self._sizes, self._pot)

        shapes = [written(formula)]
        for to, over in (pair for pair in self._raises if formula.has(*pair)):
            name, ratio = alpha_raise(to, over), (to - over) / (self._pot + to + over)
            share = sympy.Dummy()
            without = formula.xreplace({to: (over + share * (self._pot + over)) / (1 - share)})
            shapes.append(_replaced(written(without), {share: name}))
            for factor, value in ((name, ratio), (1 - name, 1 - ratio)):
                rest = written(formula / value)
                shapes.append(factor if rest == 1 else sympy.Mul(factor, rest, evaluate=False))
        return min(shapes, key=length)

    def _with_names(self, where: Boolean) -> Basic:
        if isinstance(where, sympy.And | sympy.Or):
            return where.func(*map(self._with_names, sorted(where.args, key=_lower_bounds_first)))
        if isinstance(where, Relational) and where.lhs.is_Symbol:
            bound = shorten(where.rhs, (), self._pot)
            if length(bound) >= LONG_BOUND:
                name = self._name(bound, where.lhs.name, numbered=True)
                return where.func(where.lhs, name, evaluate=False)
        return self.plain(where)

    def _name(self, value: Expr, stem: str, numbered: bool = False) -> Symbol:
        if value not in self._names:
            names = (f"{stem}_{k}" if k > 1 or numbered else stem for k in count(1))
            name = next(name for name in names if name not in self._taken)
            self._taken.add(name)
            self._names[value] = Symbol(name)
            self._undefined.append(Formula(Symbol(name), (value,)))
        return self._names[value]


def _wagers(game: Game) -> Iterator[tuple[Expr, Expr]]:
    """The amount of each bet with 0, and of each raise with the bet that it raises."""
    for decision in game.tree.decisions.values():
        for bet in (action for action in decision.actions if action.kind == "bet"):
            yield bet.amount, sympy.S.Zero
            replies = getattr(bet.node, "actions", ())
            yield from ((reply.amount, bet.amount) for reply in replies if reply.kind == "raise")


def _lower_bounds_first(part: Boolean) -> tuple[bool, str]:
    return not isinstance(part, sympy.Gt | sympy.Ge), str(part)


def _shared_denominators(formulas: Sequence[Expr]) -> list[Expr]:
    below = Counter(
        power.base
        for formula in formulas
        for power in sorted(formula.atoms(sympy.Pow), key=str)
        if power.exp.is_Integer and power.exp < 0 and length(power.base) >= SHORT
    )
    return [base for base, uses in below.items() if uses > 1]


def _length_with_names(formulas: Sequence[Expr]) -> float:
    names = dict.fromkeys(_shared_denominators(formulas), Symbol("D"))
    return sum(map(length, [*names, *(_replaced(formula, names) for formula in formulas)]))


def _replaced(formula: Basic, names: Mapping[Expr, Expr]) -> Basic:
    """Like `xreplace`, which would undo the shape that the formula has been given."""
    if formula in names:
        return names[formula]
    if not (formula.is_Add or formula.is_Mul or formula.is_Pow):
        return formula
    parts = tuple(_replaced(part, names) for part in formula.args)
    return formula if parts == formula.args else formula.func(*parts, evaluate=False)

"""The kinds of statement, each true, false or partly true by the way that it is made."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import sympy
from sympy import Expr, Rational, Symbol

from tools.statements.games import Fact, Subject, b, p, x
from tools.statements.spelling import Author

#: "false" is false but on a set with no interior, and "partly" is true on a part with one.
Truth = Literal["true", "false", "partly"]

_NAMES = ["c", "V", r"\gamma", "q_1", r"\mathrm{EV}_{\text{IP}}", r"\hat{v}", "W^*", "f_{call}"]
_JOINTS = [", ", r" \quad ", r" \\ ", r" \text{ and } ", r",\qquad ", r"\text{, }", "; "]
Q, R, T = sympy.symbols("Q R T")  # the quantities, until they are spelled


@dataclass(frozen=True)
class Written:
    says: str
    truth: Truth
    keys: dict[str, Any] = field(default_factory=dict)
    ambiguous: bool = False  # whether a refusal or `undecided` is a good answer


class Writer:
    """Writes one statement about one fact. Each public method is a kind of statement."""

    def __init__(self, rng: random.Random, subject: Subject) -> None:
        self.rng, self.subject = rng, subject
        self.fact = rng.choice(subject.facts or [Fact("ev(oop)", sympy.S.Zero)])
        self.names = dict(zip((Q, R, T), rng.sample(_NAMES, 3), strict=True))
        self.author = Author(rng, self.names)
        self.true = rng.random() < 0.5
        self.notation = {self.names[Q]: self.fact.quantity}

    def write(self) -> Written:
        written = self.rng.choice(self._kinds())()
        keys = {"notation": self.notation, "where": list(self.fact.where)} | written.keys
        ending = self.rng.choice(["", "", ".", ",", r"\,."])
        return Written(written.says + ending, written.truth, keys, written.ambiguous)

    def _kinds(self) -> list[Callable[[], Written]]:
        if self.subject.values:
            return [self.bounds_at_a_size]
        kinds = [self.equation] * 4 + [self.rearranged] * 3 + [self.inequality] * 2
        kinds += [self.conjunction, self.alternative, self.cancelling, self.misleading]
        kinds += [self.defined]
        if self._variable and not self.fact.value.has(sympy.sqrt(p), 1 / sympy.sqrt(p)):
            kinds += [self.derivative, self.derivative]
        if self.fact.value.has(b) and not self.fact.where:
            kinds += [self.at_a_value, self.rounded, self.limit, self.equivalence, self.proviso]
            kinds += [self.proviso, self.slope_at_a_value, self.summed, self.integrated]
            kinds += [self.quantified, self.two_implications, self.aliased, self.setting]
        kinds += [self.cases, self.one_regime] * 4 if self.fact.elsewhere else []
        return kinds + ([self.family] * 12 if self.subject.family else [])

    @property
    def _variable(self) -> Symbol | None:
        return next((symbol for symbol in (b, x) if self.fact.value.has(symbol)), None)

    @property
    def _truth(self) -> Truth:
        return "true" if self.true else "false"

    def _form(self, value: Expr, true: bool) -> Expr:
        """The value in another form, or with one slip that changes it."""
        shape = self.rng.choice([sympy.factor, sympy.together, sympy.cancel, lambda same: same])
        formula = shape(value)
        for _ in range(0 if true else 10):
            terms = [t for whole in sorted(formula.atoms(sympy.Add), key=str) for t in whole.args]
            term = self.rng.choice([*terms, formula])
            slip = self.rng.choice(
                [-term, 2 * term, term + Rational(1, 10 ** self.rng.randint(0, 9))]
            )
            wrong = formula.xreplace({term: slip})
            if not wrong.has(sympy.zoo, sympy.nan, sympy.I) and _differ(wrong, value):
                return wrong
        return formula if true else formula + 1

    def _equals(self, true: bool, aligned: bool = True) -> str:
        sides = [Q, self._form(self.fact.value, true)]
        sides = sides if self.rng.random() < 0.8 else sides[::-1]
        return self.author.relation(sides[0], "=", sides[1], aligned)

    def equation(self) -> Written:
        says = self._equals(self.true)
        if self.rng.random() < 0.25:
            again = self.author.formula(self._form(self.fact.value, True))
            says += self.rng.choice([" = ", r" \\ &= "]) + again
        return Written(says, self._truth)

    def rearranged(self) -> Written:
        top, bottom = sympy.fraction(sympy.together(self._form(self.fact.value, self.true)))
        left = sympy.Mul(Q, bottom, evaluate=False) if bottom.is_Add else Q * bottom
        if self.rng.random() < 0.5:
            return Written(self.author.relation(left, "=", top), self._truth)
        return Written(self.author.relation(sympy.expand(left - top), "=", "0"), self._truth)

    def inequality(self) -> Written:
        sign = self.rng.choice(["<", "<=", ">", ">="])
        gap = self.rng.choice([0, 1, -1]) * Rational(1, 10 ** self.rng.randint(0, 12))
        right = self._form(self.fact.value, True) + gap
        true = bool(sympy.Rel(0, gap, sign))
        return Written(self.author.relation(Q, sign, right), "true" if true else "false")

    def conjunction(self) -> Written:
        parts = [self._equals(True, False), self._equals(self.true, False)]
        self.rng.shuffle(parts)
        joint = self.rng.choice(_JOINTS)
        # After a row or a gap, a leading minus may go on from before.
        unclear = parts[1][0] in "-−" and joint in (r" \quad ", r" \\ ")
        return Written(joint.join(parts), self._truth, ambiguous=unclear)

    def alternative(self) -> Written:
        parts = [self._equals(False, False), self._equals(self.true, False)]
        self.rng.shuffle(parts)
        return Written(
            self.rng.choice([r" \text{ or } ", r" \lor "]).join(parts),
            self._truth,
            ambiguous=self.true,
        )

    def cancelling(self) -> Written:
        """A part that cancels, and has a value everywhere, nowhere, or but for one point."""
        variable = self._variable if not self.fact.where else None
        lacking = [(r"\sqrt{-1 - N^2}", "false"), (r"\frac{1}{1 + N^2}", "true")]
        lacking += [(r"\frac{1}{b - 3}", "partly"), (r"\sqrt{2 - b}", "partly")] if variable else []
        part, truth = self.rng.choice(lacking)
        part = part.replace("N", self.author.bracket(self.names[Q]))
        idle = self.rng.choice([f"{part} - {part}", rf"0 \cdot {part}"])
        return Written(f"{self._equals(True)} + {idle}", truth)  # type: ignore[arg-type]

    def misleading(self) -> Written:
        """False as a reader takes it, but true if a gap, a bracket or "or" is misread."""
        name, true = self.names[Q], self._equals(True, False)
        value = self.author.bracket(self.author.formula(self.fact.value / 2))
        less = self.author.formula(self.fact.value - sympy.S.Half)
        options = [
            rf"{self._equals(False)} \\ {name} = -7 \text{{ or }} {true}",
            rf"{name} = -7, {name} < -8 \text{{ or }} {true}",
            rf"{name} = {value} \;\;\; (2) > -1",
            rf"{name} = {value}\text{{, }} (2) > -1",
            rf"{name} - 1{{\tfrac{{1}}{{2}}}} = {less}",
        ]
        if self._variable == b and self.fact.value.subs(b, 0) != 0:
            options.append(f"{name}(0) = 0")
        return Written(self.rng.choice(options), "false", ambiguous=True)

    def derivative(self) -> Written:
        variable, name = self._variable, self.names[Q]
        left = self.rng.choice(
            [
                rf"\frac{{\partial {name}}}{{\partial {variable}}}",
                rf"\frac{{d}}{{d{variable}}} {name}",
                rf"\partial {name} / \partial {variable}",
                rf"\frac{{\mathrm{{d}} {name}}}{{\mathrm{{d}} {variable}}}",
            ]
        )
        slope = self._form(sympy.factor(self.fact.value.diff(variable)), self.true)
        return Written(self.author.relation(left, "=", slope), self._truth)

    def at_a_value(self) -> Written:
        size = Rational(self.rng.randint(1, 8), 2)
        self.notation = {f"{self.names[Q]}(b)": self.fact.quantity}
        left = f"{self.names[Q]}({self.author.formula(size)})"
        right = self._form(self.fact.value.subs(b, size), self.true)
        return Written(self.author.relation(left, "=", right), self._truth)

    def rounded(self) -> Written:
        size = Rational(self.rng.randint(1, 12), 3)
        thousandths = round(1000 * self.fact.value.subs(b, size)) + (0 if self.true else 2)
        says = rf"{self.names[Q]} \approx {float(thousandths) / 1000:.3f}"
        where = self.rng.choice([f"b = {size}", f"{size} = b"])
        return Written(says, self._truth, {"where": where})

    def limit(self) -> Written:
        ends = [("0^+", 0), ("2", 2), *([] if self.subject.stack else [(r"\infty", sympy.oo)])]
        spelled, end = self.rng.choice(ends)
        value = self.author.formula(self._form(sympy.limit(self.fact.value, b, end), self.true))
        forms = [
            rf"\lim_{{b \to {spelled}}} {self.names[Q]} = {value}",
            rf"{self.names[Q]} \to {value} \text{{ as }} b \to {spelled}",
        ]
        return Written(self.rng.choice(forms), self._truth)

    def _above(self, size: int, strict: bool) -> str:
        """Each of these quantities is strictly monotonic in b, so this says that b > size."""
        rising = self.fact.value.diff(b).subs(b, 1) > 0
        sign = (">" if rising else "<") + ("" if strict else "=")
        return self.author.relation(Q, sign, self.fact.value.subs(b, size), aligned=False)

    def equivalence(self) -> Written:
        size, strict = self.rng.randint(1, 3), self.rng.random() < 0.5
        other = self.author.relation(b, ">" if strict == self.true else ">=", sympy.S(size), False)
        return Written(rf"{self._above(size, strict)} \iff {other}", self._truth)

    def proviso(self) -> Written:
        size = self.rng.randint(1, 3)
        options: list[tuple[str, Truth]] = [(">", "true"), ("<", "false"), (r"\ge", "partly")]
        sign, truth = self.rng.choice(options)
        said, condition = self._above(size, True), f"b {sign} {size}"
        forms = [
            *(rf"{said} \text{{ {word} }} {condition}" for word in ("for", "if", "when")),
            rf"{condition} \implies {said}",
            rf"\forall {condition}: {said}",
            rf"\text{{if }} {condition} \text{{ then }} {said}",
            rf"{said} \qquad ({condition})",
            rf"{said}, \quad {condition}",
        ]
        return Written(self.rng.choice(forms), truth)

    def quantified(self) -> Written:
        size = self.rng.randint(1, 3)
        opening = self.rng.choice([r"\forall b:", r"\text{for all } b:", r"\forall b > 0,", "∀b:"])
        sides = [self._above(size, True), f"b > {size}" if self.true else f"b < {size}"]
        if self.true:
            self.rng.shuffle(sides)
        return Written(rf"{opening} {sides[0]} \Rightarrow {sides[1]}", self._truth)

    def two_implications(self) -> Written:
        """The second has a slip where the first does not apply, or none."""
        first, second = (
            rf"b = {size} \implies {self._equals_at(size, true)}"
            for size, true in ((1, True), (2, self.true))
        )
        joint = self.rng.choice(_JOINTS)
        return Written(first + joint + second, self._truth, ambiguous=True)

    def _equals_at(self, size: int, true: bool) -> str:
        value = self._form(self.fact.value.subs(b, size), true)
        return self.author.relation(Q, "=", value, aligned=False)

    def setting(self) -> Written:
        """After a mere comma, a value for the size may be a condition or a claim."""
        size = self.rng.randint(1, 3)
        self.notation["s"] = "b"
        joint = self.rng.choice([r" \text{ where } ", r" \text{, with } ", ", ", r", \quad "])
        says = f"{self._equals_at(size, self.true)}{joint}{self.rng.choice('bs')} = {size}"
        return Written(says, self._truth, ambiguous="text" not in joint)

    def aliased(self) -> Written:
        """The writer calls the size s, and may make the quantity a function of it."""
        name, s = self.names[Q], Symbol("s")
        self.notation = {"s": "b", f"{name}(s)": self.fact.quantity}
        left, value = self.rng.choice(
            [
                (f"{name}(s)", self.fact.value),
                (f"{name}(s/2)", self.fact.value.subs(b, b / 2)),
                (rf"\frac{{d}}{{ds}} {name}(s)", self.fact.value.diff(b)),
                (rf"\frac{{d}}{{ds}} {name}(s/2)", self.fact.value.subs(b, b / 2).diff(b)),
                (f"{name}'(s/2)", self.fact.value.diff(b).subs(b, b / 2)),
            ][: 4 if "^" in name else 5]
        )
        right = self._form(sympy.factor(value), self.true).subs(b, s)
        return Written(self.author.relation(left, "=", right), self._truth)

    def defined(self) -> Written:
        """A slip in a chain that defines a name must not become a condition."""
        self.notation[self.names[R]] = str(self.fact.value)
        steps = [self.author.formula(self._form(self.fact.value, x)) for x in (True, self.true)]
        word, chain = self.rng.choice(["where", "with"]), " = ".join([self.names[R], *steps])
        says = rf"{self.names[Q]} = {self.names[R]} \text{{ {word} }} {chain}"
        return Written(says, self._truth, ambiguous=not self.true)

    def slope_at_a_value(self) -> Written:
        size, name = self.rng.randint(1, 3), self.names[Q]
        left = rf"\left. \frac{{d}}{{db}} {name} \right|_{{b = {size}}}"
        if self.rng.random() < 0.5 and "^" not in name:
            self.notation, left = {f"{name}(b)": self.fact.quantity}, f"{name}'({size})"
        slope = self._form(self.fact.value.diff(b).subs(b, size), self.true)
        return Written(self.author.relation(left, "=", slope), self._truth)

    def summed(self) -> Written:
        last, name = self.rng.randint(2, 4), self.names[Q]
        self.notation = {f"{name}(b)": self.fact.quantity}
        total = sum(k * self.fact.value.subs(b, k) for k in range(1, last + 1))
        left = rf"\sum_{{k=1}}^{{{last}}} k \, {name}(k)"
        return Written(self.author.relation(left, "=", self._form(total, self.true)), self._truth)

    def integrated(self) -> Written:
        """The integral of a derivative is a difference."""
        end, name = self.rng.randint(2, 4), self.names[Q]
        change = self.fact.value.subs(b, end) - self.fact.value.subs(b, 1)
        left = rf"\int_1^{end} \frac{{\partial {name}}}{{\partial b}} \, db"
        return Written(self.author.relation(left, "=", self._form(change, self.true)), self._truth)

    def cases(self) -> Written:
        assert self.fact.elsewhere
        edge, above = self.fact.elsewhere
        rows = [self._form(self.fact.value, True), self._form(above, self.true)]
        first, second = map(self.author.formula, rows)
        below = self.author.relation(p, self.rng.choice(["<", "<="]), edge, False)
        rest = self.rng.choice([r"\text{otherwise}", self.author.relation(p, ">=", edge, False)])
        cases = (
            rf"\begin{{cases}} {first} & \text{{if }} {below} \\ {second} & {rest} \end{{cases}}"
        )
        return Written(
            f"{self.names[Q]} = {cases}", "true" if self.true else "partly", {"where": []}
        )

    def one_regime(self) -> Written:
        return Written(self._equals(True), "partly", {"where": []})

    def family(self) -> Written:
        assert self.subject.family
        self.notation = dict(zip(self.names.values(), self.subject.family, strict=True))
        level, third = Rational(self.rng.randint(-2, 8), 12), Rational(1, 3)
        possible = 0 <= level <= third
        left, sign, right, always, sometimes = self.rng.choice(
            [
                (R, "=", 3 * Q, True, True),
                (T - Q, "=", third, True, True),
                (R, "=", 2 * Q, False, True),
                (T, "=", Q + third + Rational(1, 100), False, False),
                (Q, "=", level, False, possible),
                (Q, "<=", level, level >= third, level >= 0),
                (R, ">", 3 * level, level < 0, level < third),
            ]
        )
        some = self.rng.random() < 0.4
        truth: Truth = (
            "true" if always or (some and sometimes) else "partly" if sometimes else "false"
        )
        keys = {"equilibria": "some" if some else "all"}
        return Written(self.author.relation(left, sign, right), truth, keys)

    def bounds_at_a_size(self) -> Written:
        size, value = self.rng.choice(sorted(self.subject.values.items()))
        low = Rational(
            round(value * 10**5) + (-1 if self.true else self.rng.choice([1, -3])), 10**5
        )
        upper = self.author.relation(Q, "<", low + Rational(2, 10**5))
        return Written(
            f"{self.author.formula(low)} < {upper}", self._truth, {"where": f"b = {size}"}
        )


def _differ(one: Expr, other: Expr) -> bool:
    """These formulas are analytic where they are used, so one point tells them apart."""
    point = {
        symbol: Rational(k + 3, 101)
        for k, symbol in enumerate(sorted((one - other).free_symbols, key=str))
    }
    # In floats, since an exact power with a slip such as 2.000000001 in its exponent takes hours.
    gap = (one - other).evalf(60, subs=point)
    return bool(gap.is_real and abs(gap) > 1e-30)

"""The strict reader of LaTeX."""

import contextlib
import time

import pytest
import sympy
from hypothesis import given
from readers import SEEDED, formulas, mangled, same
from sympy import And, Derivative, Eq, Limit, Max, Min, Ne, Rational, oo, sqrt

from halfstreet.errors import InputError
from halfstreet.notation.conversion import to_sympy
from halfstreet.notation.explicit import explicit
from halfstreet.notation.macros import Macro
from halfstreet.notation.names import read_heading
from halfstreet.notation.statements import read_statement
from halfstreet.propositions.glossary import Entry, Glossary

NAMES = "x y z p s b B S N E I beta lambda b2 n_value best ev ev2"
SYMBOLS = sympy.symbols(NAMES)
x, y, z, p, s, b, B, S, N, E, Imaginary, beta, lamda, b2, n, best, ev, ev2 = SYMBOLS
TABLE = {
    r"\alpha(x)": "x/(1 + x)",
    r"\alpha": "alpha(b)",
    r"\alpha_S": "alpha(S)",
    r"\alpha_{\mathrm{raise}}(S, b)": "(S - b)/(1 + S + b)",
    "b^*": "best",
    r"\mathrm{EV}_{\mathrm{IP}}": "ev",
    r"\mathrm{EV}_{\mathrm{IP}}^{(2)}": "ev2",
    r"\hat{x}": "2x",
    "x'": "3x",
}
MACROS = {
    r"\al": Macro(r"\alpha"),
    r"\odds": Macro(r"\frac{#1}{#2+#1}", 2, "b"),
    r"\total": Macro("1+b"),
    r"\loop": Macro(r"\loop\loop"),
}


def parse(text, symbols=SYMBOLS):
    entries = [Entry(key, *read_heading(key, {}), meaning, "") for key, meaning in TABLE.items()]
    glossary = Glossary([entries], {s.name: s for s in symbols}, {})
    return read_statement(text, glossary.notation(MACROS))


def read(text, symbols=SYMBOLS):
    return to_sympy(parse(text, symbols).said)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\frac{s(1-s)}{6(1+s)}", s * (1 - s) / (6 * (1 + s))),
        (r"B/b", B / b),
        (r"S N E I \beta λ", S * N * E * Imaginary * beta * lamda),
        (r"\alpha^2(S)", (S / (1 + S)) ** 2),
        (r"\alpha(S)^2", (S / (1 + S)) ** 2),
        (r"\frac{\alpha}{1-p}", b / (1 + b) / (1 - p)),
        (r"\alpha_S x", S / (1 + S) * x),
        (r"\alpha_\text{raise}(b, S)", (b - S) / (1 + S + b)),
        (r"p(1+b_2)^2", p * (1 + b2) ** 2),
        (r"py(1-y)\cdot(-b_{2})", -p * y * (1 - y) * b2),
        (r"b^* + b^{\ast} + b^{*2} + {b^\star}^3", 2 * best + best**2 + best**3),
        (r"\mathrm{EV}^{(2)}_{\text{IP}} - EV_{IP}^2", ev2 - ev**2),
        (r"\hat x + x' + x^\prime", 8 * x),
        (r"\left(\frac{S}{p + 2S}\right) n_{\text{value}}", S / (p + 2 * S) * n),
        (r"\tfrac12 \left(\sqrt[1/b]{(p + 2 S) / p} - 1\right)", (((p + 2 * S) / p) ** b - 1) / 2),
        (r"\sqrt[3]{p} \times \sqrt2", p ** Rational(1, 3) * sqrt(2)),
        (r"\Bigl[ 1 - p \Bigr]\, b", (1 - p) * b),
        (r"{1 \over 1+b}", 1 / (1 + b)),
        (r"\min\left\{1, p\right\} + \max(0,b)", Min(1, p) + Max(0, b)),
        (r"2|p - b| + \left| s \right|", 2 * abs(p - b) + abs(s)),
        (r"12.5\%.", Rational(1, 8)),
        (r"p \\ &\quad - b \\[2pt] & {}+ 1,", p - b + 1),
        (r"\al(S) + \odds{1} + \odds[p]{2}", S / (1 + S) + b / (1 + b) + p / (2 + p)),
        (r"\frac1\total", 1 / (1 + b)),
    ],
)
def test_formula(text, expected):
    statement = read(f"x &= {text}").value
    assert statement.lhs == x
    assert same(statement.rhs, expected)


def equal(left, right):
    return Eq(left, right, evaluate=False)


def less(left, right):
    return sympy.Lt(left, right, evaluate=False)


def within(low, value, high):
    return And(sympy.Le(Rational(low), value), value <= Rational(high))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"${0 \leq p ≤ 1}$", within(0, p, 1)),
        (r"p \in [0, 1]", within(0, p, 1)),
        (r"0 < x, y, z < 1", And(*(less(0, v) & (v < 1) for v in (x, y, z)))),
        (r"x, y > 0", (x > 0) & (y > 0)),
        (r"x = p, y = b", Eq(x, p) & Eq(y, b)),
        (r"x = 1 \qquad y = 2", Eq(x, 1) & Eq(y, 2)),
        (r"x < 1 \text{ or } y > 2", (x < 1) | (y > 2)),
        (r"\begin{aligned} x &= p \\ &= b \end{aligned}", Eq(x, p) & Eq(p, b)),
        (r"1 = 1", equal(1, 1)),
        (r"b^* \simeq 0.270", within("0.2695", best, "0.2705")),
        (r"b \approx 27\%", within("0.265", b, "0.275")),
        (r"\lim_{S \to \infty} \alpha(S) = 1", equal(Limit(S / (1 + S), S, oo), 1)),
        (r"x \to 0 \text{ as } p \to 0^+", equal(Limit(x, p, 0, "+"), 0)),
        (r"\lim_{p \to 0} x = 0", equal(Limit(x, p, 0, "+-"), 0)),
        (r"\frac{d x}{d b} = 0", equal(Derivative(x, b), 0)),
        (r"\frac{\partial}{\partial b} x + 1 = 0", equal(Derivative(x, b) + 1, 0)),
        (r"\frac{\mathrm{d}^2 x}{\mathrm{d} b^2} < 0", less(Derivative(x, (b, 2)), 0)),
    ],
)
def test_statement(text, expected):
    assert read(text).value == expected


def test_provisos_and_equivalences():
    statement = parse(r"b \le S \iff S \ge 1, \quad \text{for } p > 0")
    parts = statement.iff, statement.said, statement.given
    assert list(map(explicit, parts)) == ["b <= S", "S >= 1", "p > 0"]


def test_what_cancels_is_still_recorded():
    assert read(r"x = \frac{p}{p} \alpha(b-2)").defined == Ne(p, 0) & Ne(b - 1, 0)


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        (r"x = p(1+b) - p(1+b)", "x = p*(1 + b) - p*(1 + b)"),
        (r"x = \frac{p}{p} \cdot 0", "x = (p/p)*0"),
        (r"x = 1 - (p - b)", "x = 1 - (p - b)"),
        (r"x = -p^2 + (-p)^2", "x = -p**2 + (-p)**2"),
        (r"x = 1/2 \cdot p / b", "x = (1/2)*p/b"),
        (r"x = \alpha^2(S) b^*", "x = alpha(S)**2*b_star"),
        (r"x = p(2) + \alpha_S(-b) + \alpha_S(1 - p)", "x = p*2 + alpha_S*(-b) + alpha_S*(1 - p)"),
        (r"x = 2\,p\;b", "x = 2*p*b"),
        (r"x = p\text{, } y = b", "x = p and y = b"),
        (r"x = 1, (y = 2 \text{ or } y = 3)", "x = 1 and (y = 2 or y = 3)"),
        (r"x = 1, \text{ or } x = 2", "x = 1 or x = 2"),
        (r"\frac{d}{db} b/(1+b) = 0", "diff(b/(1 + b), b) = 0"),
        (r"\frac{d}{db}(1+b)(2+b) = 0", "diff((1 + b)*(2 + b), b) = 0"),
        ("dx/db = 0", "diff(x, b) = 0"),
        (r"\frac{\mathop{}\!\mathrm{d}x}{\mathop{}\!\mathrm{d}b} = 0", "diff(x, b) = 0"),
        (r"1 - \partial (bx)/\partial b + p = 0", "1 - partial(b*x, b) + p = 0"),
        (r"(\mathrm{d}^2 x/\mathrm{d}b^2)^3 = 0", "diff(x, b, 2)**3 = 0"),
        (r"\frac{d}{db} 2 \cdot b = 0", "diff(2*b, b) = 0"),
        (r"\frac{d}{db} 2 b p = 0", "diff(2*b*p, b) = 0"),
        (r"\frac{\partial}{\partial b}(b^2) \cdot p = 0", "partial(b**2*p, b) = 0"),
        (r"x = \min(1,2) + \max(0, 1, 100)", "x = min(1, 2) + max(0, 1, 100)"),
        (r"x = \sqrt[3]{-8}", "x = root(-8, 3)"),
        (r"b \approx 0.27", "53/200 <= b and b <= 11/40"),
        (
            r"x = \begin{cases} p & p > 0 \\ 0 & \text{else} \end{cases}",
            "x = (p if p > 0; 0 otherwise)",
        ),
    ],
)
def test_the_tree_keeps_what_is_on_the_page(text, read_as):
    assert explicit(parse(text).said) == read_as


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"x = 1/2p", "ambiguous"),
        (r"x = 1/2(1+b)", "ambiguous"),
        (r"x = 2\frac{1}{2}", "mixed number"),
        (r"x = p^23", "operator is missing"),
        (r"x = 1 000", "operator is missing"),
        (r"x = 1\,000", "operator is missing"),
        (r"x = 0,5", "comma"),
        (r"x = 0{,}5", "comma"),
        (r"0 < x, y < 1", "two ways"),
        (r"x = p, b", "two ways"),
        (r"x = {1+b}^2", "braces do not print"),
        (r"x = 1 - {p + b}", "braces do not print"),
        (r"x = p^2^3", "two superscripts"),
        (r"x = \mathrm{EV}_{IP}^{(3)}", "not declared"),
        (r"x = p^*", r'"p\^\*" is not declared'),
        (r"x = b_3", 'Did you mean "b_2"'),
        (r"x = \alpha^{-1}(b)", "inverse"),
        (r"x = \alpha(S, b)", "not declared for these arguments"),
        (r"x = \alpha(-1)", "not defined"),
        (r"x = \alpha_{raise}", "is a function"),
        (r"x = 50% + p", "hide the rest"),
        (r"x = p!", "not understood"),
        (r"x = p \quad b", "states nothing"),
        (r"x = p \\ - y = 2", "start anew"),
        (r"x = p \text{ at best}", "text or a wide space"),
        (r"x = 1 \text{ for } p > 0 \\ y = 2", "how far"),
        (r"x = \mathrm{EV}_{IP}(b^*)", "not declared as a function"),
        (r"x = \alpha_S(2)", "alpha_S at 2, or alpha_S times 2"),
        (r"x = b^*\left(\frac{1}{2}\right)", "two ways"),
        (r"x = b^*[2p]", "two ways"),
        (r"x = b^*(\sqrt{2} - 1)", "two ways"),
        (r"x = {b^*}(2)", "braces do not print"),
        (r"x = p \;\;\; b > 0", "wide space"),
        (r"x = p ~~ b", "wide space"),
        (r"x = p \phantom{000} b", "wide space"),
        (r"x = p \text{ b } S", "text or a wide space"),
        (r"x = p \ b > 0", "this space reads in two ways"),
        (r"x = p \text{ } b > 0", "this space reads in two ways"),
        (r"x &= 7 \\ y &= 0 \text{ or } y = 1", "two ways"),
        (r"x = 7, y = 0 \text{ or } y = 1", "two ways"),
        (r"x = 0 \text{ or } x = 1 \text{ and } y = 1", "two ways"),
        (r"x = 7, y > 0 \iff p > 0", "two ways"),
        (r"x &= p & y &= b \\ &= S & &= z", "which column"),
        (r"\frac{d}{db}(b^2) \cdot b = 0", "of b..2 alone, or of b..2.b"),
        (r"\frac{d}{db}(b + 1) \cdot (b - 1) = 0", "two ways"),
        (r"\frac{d}{db}(b^2) b = 0", "two ways"),
        (r"\frac{d}{db} \alpha / (1 + b) = 0", "two ways"),
        (r"\frac{d}{db} b \frac{d}{db} b = 0", "two ways"),
        (r"{\frac{d}{db} b} b = 0", "braces do not print"),
        (r"x = 1{\tfrac{1}{2}}", "mixed number"),
        (r"x = 1{1 \over 2}", "mixed number"),
        (r"x = 1{2}", "operator is missing"),
        (r"x = 0.333...", "dots"),
        (r"x = 1. y = 2", "end a sentence"),
        (r"x = \min(5, 1,000)", "part of one number"),
        (r"x = \max(p, 0,5)", "part of one number"),
        (r"x = (p", "not closed"),
        (r"x = p)", "not understood"),
        (r"x \approx \frac13", "needs a decimal"),
        (r"\lim_{S \to \infty} x + 1 = 2", "where the limit ends"),
        (r"\frac{d x}{d \alpha(b)} = 0", "cannot vary"),
        (r"\frac{d x + y}{d b} = 0", "brackets"),
        (r"dx/db \cdot p = 0", "where this derivative ends"),
        ("dx/db/2 = 0", "where this derivative ends"),
        ("dx/db|_{b=1} = 0", "where this derivative ends"),
        ("d/db (bx) = 0", "where this derivative ends"),
        ("dx/db p = 0", "cannot vary"),
        (r"x = \frac{1}{0}", "divides by zero"),
        (r"x = \frac{1}", "argument"),
        ("", "missing"),
    ],
)
def test_refusal(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_declared_letters_make_names_and_derivatives_ambiguous():
    symbols = [*SYMBOLS, *sympy.symbols("V d")]
    with pytest.raises(InputError, match="one name or a product"):
        read("EV_{IP} = 1", symbols)
    with pytest.raises(InputError, match="two ways"):
        read(r"\frac{dx}{db} = 1", symbols)
    assert read(r"\frac{d}{d+1} = 1", symbols).defined == Ne(symbols[-1] + 1, 0)


@pytest.mark.parametrize(
    "text",
    [
        "9^{9^{9^9}}",
        "(" * 5000,
        "{" * 2000 + "1" + "}" * 2000,
        r"\loop",
        r"\lim_{p\to0}" * 400 + "p",
    ],
    ids=lambda text: text[:12],
)
@pytest.mark.usefixtures("timed")
def test_limits_are_quick(text):
    start = time.process_time()
    with pytest.raises(InputError, match=r"at most|too far|too deeply"):
        read(f"x = {text}")
    assert time.process_time() - start < 1


@SEEDED
@given(formulas([p, b, B, S, E, beta, lamda, b2]))
def test_printed_formulas_read_back(formula):
    assert same(read(f"x = {sympy.latex(formula)}").value.rhs, formula)


SAMPLE = (
    r"0 < x, y, z \le \begin{cases} \frac{d\alpha^2(b^*)}{db} & p \in (0, 1] \\ |\odds{2}| & "
    r"\text{else} \end{cases} \lim_{S\to 0^+} \min(\sqrt[3]{S}, x') \approx 0.5"
)


@SEEDED
@given(mangled(SAMPLE, [r"\infty", r"\to", r"\over", r"\quad", r"\left"]))
def test_mangled_text_never_crashes(text):
    with contextlib.suppress(InputError):
        assert not isinstance(read(text).value, sympy.Expr)

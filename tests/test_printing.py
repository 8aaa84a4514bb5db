import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Eq, Max, Piecewise, Rational, sqrt

from halfstreet.algebra.roots import PositiveRoot
from halfstreet.notation.printing import latex, shorten, text, without_alpha, words

S, P, b, p, x = sympy.symbols("S P b p x")
HALF = Rational(1, 2)
POINT = {S: Rational(17, 3), b: Rational(5, 7), p: Rational(2, 11), P: Rational(13, 4)}


def read(written):
    names = {symbol.name: symbol for symbol in (S, P, b, p)} | {"PositiveRoot": PositiveRoot}
    return sympy.sympify(written, locals=names)


@pytest.mark.parametrize(
    ("formula", "written"),
    [
        ((S + 1) / (2 * S), "(1 + S)/(2*S)"),
        (1 / sqrt(2 * p) - 1, "1/sqrt(2*p) - 1"),
        (sqrt(2 * p), "sqrt(2*p)"),
        (sympy.Mul(-1, p - 1, evaluate=False), "1 - p"),
        ((S + 1) ** -2, "1/(1 + S)**2"),
        (-b / (p - 1), "b/(1 - p)"),
        (-(-b - 1) / S, "(1 + b)/S"),
        (-b / 2, "-b/2"),
        (Rational(-3, 4), "-3/4"),
        (sympy.S.Zero, "0"),
        (sympy.oo, "oo"),
        ((1 + 2 * S) ** Rational(1, 3), "(1 + 2*S)**(1/3)"),
        (sympy.expand(1 + p * (1 + S) * (1 + b) ** 2), "1 + p*(1 + S)*(1 + b)**2"),
        ((p < HALF) & (b > 0), "(b > 0) & (p < 1/2)"),
        (Eq(p, HALF) | (b > 1), "(Eq(p, 1/2)) | (b > 1)"),
        (Max(0, 1 - p), "Max(0, 1 - p)"),
        (Piecewise((S, S < 1), (b, True)), "Piecewise((S, S < 1), (b, True))"),
        (sympy.CRootOf(x**3 - x - 1, 0), "CRootOf(x**3 - 1 - x, 0)"),
        (PositiveRoot(1, 1, 0, -p, -1), "PositiveRoot(1, 1, 0, -p, -1)"),
    ],
)
def test_text(formula, written):
    assert text(formula) == written
    assert read(written) == formula or sympy.simplify(read(written) - formula) == 0


@pytest.mark.parametrize(
    ("formula", "said", "typeset"),
    [
        ((p > 0) & (p <= HALF), "0 < p <= 1/2", r"0 < p \le \frac{1}{2}"),
        (
            (p > 1) | ((b > 0) & (S < 1)),
            "(S < 1 and b > 0) or p > 1",
            r"(S < 1\text{ and }b > 0)\text{ or }p > 1",
        ),
        (sympy.true, "always", r"\text{always}"),
        (1 / sqrt(2 * p), "1/sqrt(2*p)", r"\frac{1}{\sqrt{2p}}"),
        (sympy.Symbol("beta_K_2") * b, "b*beta_K_2", r"b\beta_{K,2}"),
        (
            sympy.CRootOf(x**3 - 2 * x - 2, 0),
            "(real root 1 of x**3 - 2 - 2*x, about 1.76929)",
            r"(\text{real root 1 of }x^{3} - 2 - 2x\text{, about 1.76929})",
        ),
    ],
)
def test_words_and_latex(formula, said, typeset):
    assert (words(formula), latex(formula)) == (said, typeset)


@pytest.mark.parametrize(
    ("formula", "pot", "written"),
    [
        ((1 - p - b * p) / ((1 + b) * (1 - p)), 1, "1 - alpha(b)/(1 - p)"),
        ((2 + 3 * S - p - S * p) / (4 * (1 + S)), 1, "(2 - p + alpha(S))/4"),
        (S / (P + S), P, "alpha(S)"),
        ((1 - p) / 2, 1, "(1 - p)/2"),
    ],
)
def test_shorten(formula, pot, written):
    assert text(shorten(formula, [S, b], sympy.sympify(pot))) == written


leaves = st.sampled_from([S, b, p, P, 1 - p, 1 + b, sqrt(2), sqrt(p), sqrt(1 + S), HALF, -S, -HALF])
formulas = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(lambda u, v: u + 2 * v, inner, inner),
        st.builds(lambda u, v: u - v, inner, inner),
        st.builds(lambda u, v: -u * v, inner, inner),
        st.builds(lambda u, v: sympy.expand(u * (v - 3)), inner, inner),
        st.builds(lambda u, v: u / (v - 7), inner, inner),
        st.builds(lambda u, k: (u - 9) ** k, inner, st.sampled_from([-2, 2, 3, HALF, -HALF])),
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(formulas, st.sampled_from([sympy.S.One, P]))
def test_printing_never_changes_a_value(formula, pot):
    for shape in (formula, shorten(formula, [S, b], pot)):
        back = without_alpha(read(text(shape)), pot)
        assert abs(sympy.N(back.subs(POINT), 40) - sympy.N(formula.subs(POINT), 40)) < 1e-25

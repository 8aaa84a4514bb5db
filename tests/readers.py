"""What the readers' property tests share."""

import sympy
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)


def formulas(symbols):
    """Formulas that are defined wherever the symbols are positive."""
    leaves = st.sampled_from([*symbols, *map(sympy.Rational, ("1", "2", "13", "1/2", "7/3"))])
    rules = st.sampled_from(
        [
            lambda x, y: x + y,
            lambda x, y: x - y,
            lambda x, y: x * y,
            lambda x, y: x / (1 + y**2),
            lambda x, y: x * sympy.sqrt(1 + y**2),
            lambda x, y: -(x**2) * y,
            lambda x, y: x + (2 + y**2) ** sympy.Rational(-1, 3),
        ]
    )
    return st.recursive(
        leaves, lambda parts: st.builds(lambda f, x, y: f(x, y), rules, parts, parts), max_leaves=5
    )


def same(one, other):
    symbols = sorted(one.free_symbols | other.free_symbols, key=str)
    point = {symbol: sympy.Rational(3 + 2 * k, 7) for k, symbol in enumerate(symbols)}
    return abs((one - other).xreplace(point).evalf(40)) < 1e-25


@st.composite
def mangled(draw, text, extras=""):
    """The text after a few cuts, insertions and moves."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 6))
        source = draw(st.integers(0, len(text)))
        inserts = ["", text[source : source + 5], *"(){}[]^_\\&,.-0|=%'\" \n", *extras]
        text = text[:start] + draw(st.sampled_from(inserts)) + text[end:]
    return text

"""Claims that are built to tempt the judge into a wrong verdict."""

from fractions import Fraction
from functools import partial

import pytest
import z3
from judging import judge

from halfstreet import InputError
from halfstreet.algebra import prover

TWO_SIZES = {"game": "akq", "with.ip.bets": [1, 2], "with.choose": []}
UNUSED_CALL = TWO_SIZES | {"notation.c": "freq(K, 'check bet(1)', 'call')"}
KUHN = {"game": "kuhn", "notation.t": "freq(Q, '', 'bet')", "notation.a": "freq(A, '', 'bet')"}
KUHN["notation.v"] = "action_ev(K, 'bet', 'fold')"
BLUFFS = {"notation.x": "freq(J, 'check', 'bet(b)')"}
SHOVE = {
    "game": "akq",
    "with.stack": "S",
    "with.assume": ["S > 0"],
    "with.ip.bets": ["b", "all-in"],
}
SHOVE["notation.c"] = "freq(K, 'check bet(all-in)', 'call')"
BOTH = {"notation.u": "freq(A, 'check', 'bet(b)')", "notation.v": "freq(A, 'check', 'bet(all-in)')"}
ALGEBRA = {"game": "", "symbols": ["x", "y"]}


@pytest.fixture
def judged(tmp_path):
    return partial(judge, tmp_path)


@pytest.mark.parametrize(
    ("says", "keys", "expected"),
    [
        # What z3 would accept of an undefined formula.
        (r"\sqrt{x} \geq 0", ALGEBRA, "restricted"),
        (r"\sqrt{-1 - x^2} = 7", ALGEBRA, "refuted"),
        (r"\frac{x}{x} = 1", ALGEBRA, "restricted"),
        (r"\frac{x}{x} = 1", ALGEBRA | {"where": "x > 0"}, "proved"),
        (r"0 \cdot \frac{1}{x - y} = 0", ALGEBRA, "restricted"),
        (r"\sqrt{x^2} = x", ALGEBRA, "restricted"),
        (r"\sqrt{x}\sqrt{y} = \sqrt{xy}", ALGEBRA, "restricted"),
        (r"\sqrt{x}\sqrt{y} = \sqrt{xy}", ALGEBRA | {"where": ["x >= 0", "y >= 0"]}, "proved"),
        (r"\sqrt[3]{x^3} = x", ALGEBRA | {"where": "x > 0"}, "proved"),
        # False at one point only, or by very little.
        (r"x^2 > 0", ALGEBRA, "restricted"),
        (r"(x^2 - 2)^2 > 0", ALGEBRA, "restricted"),
        (r"V = \frac{1 + \alpha(b)}{2} + 10^{-60}", {"game": "akq"}, "refuted"),
        (r"V \geq \frac{1}{2}", {"game": "akq"}, "proved"),
        (r"V < 1 - 10^{-40}", {"game": "akq"}, "restricted"),
        # Edges of a regime, and of the domain.
        (r"V = \frac{1-p}{2}", {"where": "p >= 1/(2*(1 + b))"}, "proved"),
        (r"V > \frac{1-p}{2}", {"where": "p < 1/(2*(1 + b))"}, "proved"),
        (r"V > \frac{1-p}{2}", {"where": "p <= 1/(2*(1 + b))"}, "restricted"),
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", {"where": "0 < p < 1/2"}, "proved"),
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", {"where": "0 < p <= 1/2"}, "restricted"),
        (r"b^* = 1", {"where": "0 < p < 1/2"}, "refuted"),
        (r"b^* = 1", {"where": "p = 1/8"}, "proved"),
        (r"b^* = 1", {"where": "p = 3/4"}, "refuted"),
        (r"V \leq V^*", {}, "proved"),
        (r"V < V^*", {}, "restricted"),
        # Conditions.
        (r"p < \frac{1}{2}", {"iff": "best_ev(ip) > (1 - p)/2"}, "proved"),
        (r"p \leq \frac{1}{2}", {"iff": "best_ev(ip) > (1 - p)/2"}, "refuted"),
        # Calculus, across a kink too.
        (r"\frac{\partial V}{\partial p} < 0", {}, "proved"),
        (r"\frac{\partial V}{\partial b} = 0", {"where": "p > 1/(2*(1 + b))"}, "proved"),
        (r"\frac{\partial V}{\partial b} = 0", {"where": "p >= 1/(2*(1 + b))"}, "restricted"),
        (r"\lim_{b \to \infty} V = \frac{1-p}{2}", {"where": "p > 0"}, "proved"),
        (r"\lim_{b \to \infty} V = \frac{1-p}{2}", {}, "restricted"),
        (r"\lim_{x \to 0} \frac{|x|}{x} = 1", ALGEBRA, "refuted"),
        (r"\lim_{x \to 0^+} \frac{|x|}{x} = 1", ALGEBRA, "proved"),
        # At a jump there is no derivative, even if the slope is the same on both sides.
        (r"\frac{\partial x}{\partial p} = 0", BLUFFS, "restricted"),
        (r"\frac{\partial x}{\partial p} = 0", BLUFFS | {"where": "p < 1/(2 + 2b)"}, "proved"),
        (r"\frac{\partial^2 V}{\partial b^2} \leq 0", {"where": "p > 0"}, "restricted"),
        (r"\frac{d^2}{dx^2} |x| = 0", ALGEBRA, "restricted"),
        (r"\lim_{x \to 0} \left(2 + \frac{|x|}{x}\right) > 0", ALGEBRA, "refuted"),
        # Each side of an equivalence, and each alternative, needs only its own meaning.
        (r"\frac{x^2}{x} \geq 0 \iff x \geq 0", ALGEBRA, "refuted"),
        (r"x > 0 \iff \frac{x^2}{x} \geq 0", ALGEBRA, "proved"),
        (r"(\sqrt{x})^2 = x", ALGEBRA | {"iff": "x^2 >= 0"}, "refuted"),
        (r"\frac{x}{x} = 1", ALGEBRA | {"iff": "x != 0"}, "proved"),
        (r"x = 0 \text{ or } \frac{1}{x^2} > 0", ALGEBRA, "proved"),
        (r"x > 0", ALGEBRA | {"where": "x = 0 or 1/x > 0"}, "restricted"),
        (r"|x| = \begin{cases} x & x > 0 \\ -x & x < 0 \end{cases}", ALGEBRA, "restricted"),
        # Sizes that are held, or that coincide.
        ("W = V", {"notation.W": "best_ev(ip, b=b)"}, "proved"),
        (
            "W = U",
            {
                "notation.W": "best_ev(ip, b=p, p=1/8)",
                "notation.U": "ev(ip, b=p, p=1/8)",
                "where": "p > 0",
            },
            "proved",
        ),
        (r"c = \frac{1}{1+S}", SHOVE | {"where": "b = S"}, "proved"),
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", {"where": "p = 0"}, "undecided"),
        ("u + v = 2", SHOVE | BOTH | {"where": "b = S"}, "undecided"),
        (r"\lim_{x \to -1} (\sqrt{x})^2 = -1", ALGEBRA, "refuted"),
        (r"x^3 > 0 \text{ for all } x > 0", ALGEBRA, "proved"),
        ("b^* = 2 b^*", {"game": "akq"}, "refuted"),
        # Families of equilibria.
        ("a > 0, v = 0", KUHN, "restricted"),
        (r"a > 0 \text{ or } v > 9", KUHN, "restricted"),
        (r"a \geq 0, v = 0", KUHN, "proved"),
        ("a = 0, v = 9", KUHN | {"equilibria": "some"}, "refuted"),
        (r"a = 3t", KUHN, "proved"),
        (r"t = \frac{1}{3}", KUHN, "restricted"),
        (r"t = \frac{1}{3}", KUHN | {"equilibria": "some"}, "proved"),
        (r"t = \frac{1}{2}", KUHN | {"equilibria": "some"}, "refuted"),
        (r"t = \frac{1}{3}, a = 0", KUHN | {"equilibria": "some"}, "refuted"),
        (r"\frac{1}{2} \leq c \leq \frac{2}{3}", UNUSED_CALL, "proved"),
        (r"\frac{1}{2} \leq c < \frac{2}{3}", UNUSED_CALL, "restricted"),
        (r"c = \frac{1}{3}", UNUSED_CALL, "refuted"),
        (r"V = \frac{5}{6}", TWO_SIZES, "proved"),
        (r"c = 1", {"where": "p > 1/2"}, "restricted"),
    ],
)
def test_verdict(judged, says, keys, expected):
    verdict = judged(says, keys)
    assert verdict.verdict == expected, verdict.reason
    assert verdict.passed == (expected == "proved")
    assert verdict.counterexample or expected != "refuted"


def test_a_claim_that_holds_in_some_equilibria_says_so(judged):
    verdict = judged(r"t = \frac{1}{3}", KUHN)
    assert verdict.equilibria == "some" and "some equilibria" in verdict.reason


def test_a_threshold_is_that_of_the_reported_equilibrium(judged):
    keys = {"game": "von-neumann", "notation.a": "threshold(ip, 'check', 1)"}
    verdict = judged(r"a = \frac{1}{2}", keys)
    assert (verdict.verdict, verdict.equilibria) == ("refuted", "reported")


def test_a_counterexample_gives_both_values_and_the_loss(judged):
    found = judged(
        r"c = \frac{1}{4}",
        {"game": "akq", "notation.c": "freq(K, 'check bet', 'call')"} | {"where": "b = 1"},
    ).counterexample
    assert (found.printed, found.true, found.loss) == tuple(Fraction(n, 8) for n in (2, 4, 1))


def test_a_wrong_size_is_priced(judged):
    found = judged("b^* = 2", {"where": "p = 1/8"}).counterexample
    assert (found.printed, found.true, found.loss) == (2, 1, Fraction(9, 16) - Fraction(25, 48))


def test_a_size_that_ties_with_the_best_is_not_refuted(judged):
    keys = {"game": "polar", "where": ["P = 1", "S = 4", "y = 3/4"], "notation.g": "best(B)"}
    assert judged("g = 2", keys).verdict == "undecided"
    assert judged(r"g \leq 2", keys).verdict == "undecided"
    assert judged(r"g = \frac{1}{4}", keys).verdict == "refuted"
    assert judged("g > 2", keys).verdict == "restricted"
    assert judged(r"g \geq \frac{1}{2}", keys).verdict == "proved"
    assert "one of them" in judged("g = 4", keys).reason


def test_a_proof_on_an_edge_says_so_and_agrees_with_itself(judged):
    verdict = judged(r"p < \frac{1}{2(1+b)}", {"iff": "freq(J, 'check', 'bet(b)') > 0"})
    assert (
        "edge p = 1/(2*(1 + b))" in verdict.reason and str(verdict.derived) == "p < 1/(2*(b + 1))"
    )


def test_a_limits_own_variable_has_no_value_in_a_counterexample(judged):
    found = judged(r"\lim_{b \to \infty} V = 2", {"where": "p > 0"}).counterexample
    assert list(map(str, found.point)) == ["p"]


def test_a_variant_may_drop_a_symbol_that_the_figures_name(judged):
    keys = {"game": "akqjt", "with.stack": 10, "with.assume": ["0 < p < 1"], "where": "b = 1"}
    assert judged("V > 0", keys).verdict == "proved"


def test_a_restricted_claim_gets_its_region(judged):
    assert str(judged(r"V = \frac{1-p}{2}").holds_where) == "p >= 1/(2*(b + 1))"


@pytest.mark.parametrize(
    ("correction", "passed"), [(r"V = \frac{1+\alpha(b)}{2}", True), ("V = b", False)]
)
def test_a_correction_must_be_proved(judged, correction, passed):
    verdict = judged("V = 2", {"game": "akq", "expect": "refuted", "correction": correction})
    assert verdict.passed == passed and bool(verdict.correction) == passed


@pytest.mark.parametrize(
    "where", [["p < 1/4", "p > 1/2"], "p > 1", "p = 2", "ev(ip) > 1", "sqrt(-b) > 0"]
)
def test_an_empty_domain_is_an_error_and_no_proof(judged, where):
    with pytest.raises(InputError):
        judged("1 = 2 p", {"where": where})


def test_sampling_is_never_called_proof(judged):
    keys = ALGEBRA | {"where": ["x > 0", "y > 0"]}
    verdict = judged("(1 + x)^y > 1", keys)
    assert verdict.verdict == "checked" and "not proved" in verdict.reason and not verdict.passed
    assert judged("(1 + x)^y > 2", keys).verdict in ("refuted", "undecided")


def test_a_time_out_is_undecided(judged):
    verdict = judged(r"V \geq 0", {"game": "akqjt", "with.pot": 7}, time_limit=0.05)
    assert verdict.verdict == "undecided" and not verdict.passed


def test_unknown_is_never_a_proof(judged, monkeypatch):
    monkeypatch.setattr(prover, "_check", lambda *_: (z3.unknown, None))
    assert judged(r"x^2 + 17 y^2 + 1 > 3 x y", ALGEBRA).verdict == "undecided"


def test_an_integral_with_a_huge_exponent_is_sampled_quickly(judged):
    keys = {"game": "", "symbols": ["x", "y"], "where": "y > 0", "expect": "checked"}
    assert judged(r"\int_0^1 x^y dx = \frac{1}{1+y}", keys, 30).verdict == "checked"

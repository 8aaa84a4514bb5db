"""Statements that a careless reading or a vacuous proof would get wrong."""

import json
from functools import partial

import pytest
import sympy
from commands import run
from judging import NOTATION, judge

from halfstreet import Game, InputError, derive, verify
from tools.statements.__main__ import outcomes

S, b, p = sympy.symbols("S b p")
ALGEBRA = {"game": "", "symbols": ["x", "y"]}
KINKED = ALGEBRA | {"notation": {"g(x)": "min(x, 1)", "h(x)": "x / (1 + x)", "y_+": "1 + y"}}
AKQ = {
    "game": "akq",
    "notation": {"c": "freq(K, 'check bet(b)', 'call')", "f": "freq(Q, 'check', 'bet(b)')"},
}
BLUFFS = {"notation": {"f": "freq(J, 'check', 'bet(b)')"}}
POLAR = {"choose": ["b"], "oop": {"range": ["K"]}, "ip": {"range": ["A", "Q"], "bets": ["b"]}}
RAISED = {"game": POLAR | {"stack": 10, "oop": {"range": ["K"], "raises": ["3x"]}}}
TIED = {"game": POLAR | {"stack": 10, "ip": {"range": {"A": 9, "Q": 1}, "bets": ["b"]}}}
CAPPED = {"with.assume": ["b < 2", "0 < p < 1/2"]}
AT_BEST = CAPPED | {"where": "b = best(b)"}
NO_ROOM = {
    "game": {
        "stack": "S",
        "choose": ["b", "c"],
        "assume": ["S > 0", "c <= 20 - S", "c <= 1/10"],
        "oop": {"range": {"A": 1, "Q": 999}},
        "ip": {"range": ["K", "J"], "bets": ["b", "c"]},
    }
}
KUHN = {
    "game": "kuhn",
    "with": {"pot": "P", "assume": ["P > 0"]},
    "notation": {"a": "freq(Q, '', 'bet(1)')", "a(P)": "freq(Q, '', 'bet(1)')"},
    "equilibria": "some",
}
STREETS = {
    "game": "streets-2",
    "notation": {"g": "best(f2)", "c": "freq(catcher, 'check bet call check bet', 'call')"},
}
UNIFORM = {"game": "von-neumann", "notation": {"c": "threshold(oop, 'check bet', 1)"}}
THREE = {"game": "", "symbols": ["x", "y", "t"]}
TWINS = {
    "game": {
        "stack": 4,
        "choose": ["b", "c"],
        "oop": {"range": {"K": 1, "J": 4}},
        "ip": {"range": {"A": 1, "Q": 2, "T": 7}, "bets": ["b", "c"]},
    },
    "notation": {"B": "best(b)", "C": "best(c)"},
}
SIZED = {"notation": {"V(b)": "ev(ip)", "c(b)": NOTATION["c"]}, "where": "0 < p < 1/4"}
ENVELOPE = r"\frac{\partial V(b^*)}{\partial p}"
FLAT = {"game": "clairvoyance", "notation.X": "best(x)"}
NAMED_BEST = {"symbols": ["x"], "where": ["x = best(b)", "0 < p < 1/2"]}
ACE = {
    "game": "kuhn",
    "notation": {"f": "freq(A, 'check bet', 'fold')"},
    "equilibria": "some",
}
TWO_ALL_INS = {
    "game": {
        **{"stack": "S", "assume": ["S > 1"], "streets": 2, "oop": {"range": ["K"]}},
        "ip": {"range": {"A": 1, "Q": 9}, "bets": [[1], ["pot", "2 pot"]]},
    },
    "notation": {"f": "freq(A, 'check bet call check', 'bet(2*pot)')"},
}
TWO_SIZES = {"choose": ["b", "c"], "oop": {"range": ["K"]}}
ORDERED = {
    "game": TWO_SIZES
    | {"stack": 10, "assume": ["0 < b < c <= 1"], "ip": {"range": "A, Q", "bets": ["b", "c"]}}
}
BUDGET = {
    "game": TWO_SIZES
    | {
        "streets": 2,
        "assume": ["b + c <= 2"],
        "ip": {"range": {"A": 1, "Q": 4}, "bets": [["b"], ["c"]]},
    }
}
USELESS_LEAD = {
    **{"stack": 3, "streets": 2, "choose": ["c"]},
    "oop": {"range": "K", "bets": [[2], []]},
    "ip": {"range": {"A": 1, "Q": 3}, "bets": [[], ["c"]]},
}
USELESS_RAISE = {
    **{"stack": 4, "streets": 2, "choose": ["b", "c"]},
    "oop": {"range": "K", "raises": [["2x"], []]},
    "ip": {"range": {"A": 1, "Q": 3}, "bets": [["b"], ["c"]]},
}
TWO_BETS = {"game": USELESS_RAISE | {"oop": {"range": "K"}}}
CALLS = {"notation": {"c(p)": "freq(Q, 'check bet(b)', 'call')"}}
OF_SIZE = {"V(s)": "ev(ip)", "W(s)": "1 + s*c", "U(s)": "s*freq(K, 'check bet(b)', 'call')"}
ALIAS = AKQ | {"notation": AKQ["notation"] | {"s": "b"} | OF_SIZE}
ODDS = AKQ | {"notation": AKQ["notation"] | {"a": "b/(1 + b)"}}
ONE_CHIP = {
    "game": {
        "stack": "S",
        "assume": ["S > 0"],
        "oop": {"range": "K"},
        "ip": {"range": "A, Q", "bets": 1},
    }
}
WITH_D = {"game": "", "symbols": ["x", "d"], "notation": {"W": "x^2"}}
JAM = {"game": "jam-or-fold-upset", "notation.t": "threshold(ip, '', 1)"}
FLAT_CALL = {"game": "clairvoyance", "notation.c": "freq(catcher, 'check bet', 'call')"}
FOLDS_TO_RAISE = POLAR | {
    "stack": 2,
    "oop": {"range": "K", "raises": "all-in"},
    "lock": [{"line": "check bet raise", "action": "fold", "frequency": 1}],
}
NEVER_RAISES = POLAR | {
    "oop": {"range": "K", "raises": 3},
    "lock": [{"line": "check bet", "action": "raise", "frequency": 0}],
}
MAY_RAISE = NEVER_RAISES | {
    "assume": ["0 <= q <= 1/10"],
    "lock": [{"line": "check bet", "action": "raise", "frequency": "q"}],
}
VANISHING = {
    **{"assume": ["0 < p < 1"], "oop": {"range": "K"}},
    "ip": {"range": "A, Q", "bets": "max(0, 1 - 2p)"},
}
WITH_ALL_IN = {
    **{"stack": 2, "assume": ["b > 0"], "oop": {"range": "K"}},
    "ip": {"range": {"A": 1, "Q": 3}, "bets": ["b", "all-in"]},
}
STACKED = {"stack": "S", "assume": ["S > 0"]}
WITH_STACK = {"stack": "S", "assume": ["S > 0", "0 < p < 1/2"]}
POT_BET = ONE_CHIP["game"] | {"pot": "P", "assume": ["P > 0", "S > 0"]}
POT_BET |= {"ip": {"range": "A, Q", "bets": "P"}}
ON_THE_RIVER = POLAR | STACKED | {"streets": 2, "ip": {"range": "A, Q", "bets": [[], ["b"]]}}
WEIGHT_AS_BET = VANISHING | {"stack": "1/2", "ip": {"range": {"A": "p", "Q": "1 - p"}, "bets": "p"}}
CARD_NAMED_B = POLAR | {
    **{"streets": 2, "assume": ["b <= 1/4"], "runout": [{"cards": ["b"]}, {"cards": ["r"]}]},
    "ip": {"range": "A, Q", "bets": [[], ["b", 1]]},
    "lock": [{"line": "check check deal(b) check", "action": "bet(1)", "frequency": 0}],
}
BY_NUMBER = {"game": {"stack": 5, "oop": {"range": "2"}, "ip": {"range": "1, 3", "bets": "any"}}}
BY_POT_ODDS = {
    **{"streets": 2, "assume": ["0 < a < 1/2"], "stack": "(1/(1 - 2a)^2 - 1)/2"},
    **{"oop": {"range": "K"}, "ip": {"range": {"A": 1, "Q": 9}, "bets": "geometric"}},
}
BY_SIGN = ALGEBRA | {"notation": {r"P_{\le K}": "2/3", r"P_{\ge K}": "1/3", "dx": "1", "dy": "2"}}
STATION = {"game": "traps", "with.lock": [{"line": "check bet", "action": "call", "frequency": 1}]}
PASSED_ON = {"notation": {"c(x)": "freq(Q, 'check bet', 'call', p=x)"}, "where": "b = best(b)"}
COUNTED = ALGEBRA | {
    "notation": {"w": "3", "w^1": "5", "w^2": "7", "w_1": "5", "w_2": "7", "g(x)": "x", "g(2)": "9"}
}
SLOPE = AKQ | {"notation": {"V(b)": "ev(ip)"}}
BOTH_CHOOSE = POLAR | {
    **{"stack": 2, "choose": ["b", "r"], "assume": ["b < r"]},
    "oop": {"range": "K", "raises": ["r"]},
}
APART = {
    **{"choose": ["b"], "assume": ["b <= 1/4 or b >= 3/5"]},
    "oop": {"range": {"A": 1, "Q": 3}},
    "ip": {"range": "K, J", "bets": ["b"]},
}
APART_FOR_ONE_P = APART | {
    "assume": [*APART["assume"], "0 < p < 1/2"],
    "oop": {"range": {"A": "p", "Q": "1 - p"}},
}
REPEATED = {
    "choose": ["b"],
    "oop": {"range": {"A": 1, "Q": 7}},
    "ip": {"range": "K, J", "bets": [1, "b"]},
}
CHECKS = {"line": "check", "action": "check", "frequency": "1/4"}
NO_CHECK = {"never": ["check", "fold"]}
MEETING = {
    "assume": ["b > 0"],
    "oop": {"range": ["K"]},
    "ip": {"range": "A, Q", "bets": ["b", "3/4"]},
    "lock": [CHECKS | {"action": "bet(b)"}],
}
SHORT = {
    "stack": "1/2",
    "assume": ["b >= 1/4"],
    "oop": {"range": {"A": 1, "Q": 9}, "raises": "all-in"},
    "ip": {"range": "K, J", "bets": "b"},
}
DELTA = ALGEBRA | {"notation": {r"\Delta c": "4", r"\Delta": "1", "c": "7"}}
EACH_BETS = TWINS | {
    "game": {
        **{"stack": 2, "choose": ["b", "c"], "oop": {"range": "A, Q", "bets": ["b"]}},
        "ip": {"range": "K, J", "bets": ["c"]},
    }
}
FAMILY = {
    **{"game": "kuhn", "symbols": ["x"], "equilibria": "some"},
    "notation": {"a": "freq(Q, '', 'bet')", "k": "freq(K, 'check bet', 'call')"},
}
NUMBERED = {
    **{"game": "akq", "with": {"choose": ["b1"], "ip": {"bets": ["b1"]}}},
    "notation": {"G(b_1)": "b_1*freq(K, 'check bet', 'call')"},
}
SECOND_SIZE = {
    **{"game": "streets-2", "where": ["y = 1/10", "S = 4", "f1 < 4"]},
    "notation": {"g(f_1)": "best(f2)", "h": "best(f2)"},
}
STATIONARY = "p = 1/(2*(1+b)^2)"


@pytest.fixture
def judged(tmp_path):
    return partial(judge, tmp_path)


@pytest.mark.parametrize(
    ("says", "keys", "expected"),
    [
        # The errors of two players do not cancel into a pair of best sizes.
        ("C < B", EACH_BETS, "proved"),
        ("B C = 4/3", EACH_BETS, "proved"),
        ("C > B", EACH_BETS, "refuted"),
        # "Some equilibrium has this play iff ..." must leave out none that has.
        (r"a = x \iff 0 \le x \le 1/3", FAMILY, "proved"),
        (r"a = x \iff 0 \le x \le 1/6", FAMILY, "restricted"),
        (r"a = x \iff 0 \le x < 1/3", FAMILY, "restricted"),
        (r"a = x \iff 0 \le x \le 1/2", FAMILY, "refuted"),
        (r"a = 1/4 \iff k = 1/2", FAMILY, "restricted"),
        (r"\int_0^b \frac{dt}{(1+t)^2} = f", AKQ, "proved"),
        (r"\int_0^b \frac{\mathrm{d}t}{(1+t)^2} = c", AKQ, "refuted"),
        # A parameter is the game's symbol under either spelling, and holds another chosen size.
        ("G(2) = 2 G(1)", NUMBERED, "refuted"),
        ("G(1) = 1/2", NUMBERED, "proved"),
        (r"g(f_1) = \frac{4 - f_1}{1 + 2 f_1}", SECOND_SIZE, "proved"),
        ("g(f_1) = 1", SECOND_SIZE, "refuted"),
        (r"h = \frac{4 - f_1}{1 + 2 f_1}", SECOND_SIZE, "undecided"),
        # What authors write in a looser sense is not refuted.
        (r"c = \left.\frac{1}{1+b}\right|_{b=1} = \frac12", AKQ, "undecided"),
        (r"c = \left.\frac{1}{2+b}\right|_{b=1}", AKQ, "refuted"),
        (r"c \overset{!}{=} \frac12", AKQ, "undecided"),
        (
            r"c > \begin{cases} 1/2 & b < 1 \\ 1/3 & b < 2 \\ 0 & b \ge 2 \end{cases}",
            AKQ,
            "undecided",
        ),
        (r"c = \begin{cases} 1/2 & b = 1 \\ 1/3 & b = 2 \end{cases}", AKQ, "undecided"),
        (r"c = \frac25 \pm \frac15", AKQ | {"where": "b = 1"}, "undecided"),
        (r"c = \frac15 \pm \frac1{10}", AKQ | {"where": "b = 1"}, "refuted"),
        ("b^* = 0", {"where": "p > 1/2"}, "undecided"),
        ("b^* = 1", {"where": "p > 1/2"}, "refuted"),
        # Nothing cancels until it is known to have a value.
        ("b^* - b^* = 0", {}, "restricted"),
        (r"b^* < 0 \text{ or } b^* \geq 0", {}, "restricted"),
        (r"0 \cdot W = 0", {"notation.W": "ev(ip, b=-1)"}, "refuted"),
        (r"\lim_{x \to \infty} \frac{\max(0, 1-x)}{\max(0, 1-x)} = 1", ALGEBRA, "refuted"),
        (
            r"\lim_{x \to 0} \begin{cases} 1 & x > -1 \\ 2 & x < 1 \end{cases} = 1",
            ALGEBRA,
            "refuted",
        ),
        (r"\frac{1}{x^2} = \infty", ALGEBRA | {"where": "x = 0"}, "refuted"),
        (r"\frac{d}{dx} (\sqrt{x})^2 = 1", ALGEBRA, "restricted"),
        (r"\sqrt[3]{x^3} = x", ALGEBRA, "proved"),
        (r"\lim_{x \to 0} \frac{x}{x+y} = 0", ALGEBRA, "restricted"),
        (r"\lim_{x \to -\infty} \frac{x}{|x|} = -1", ALGEBRA, "proved"),
        (r"\lim_{x \to \infty} x y = \infty", ALGEBRA | {"where": "y > 0"}, "proved"),
        (r"2^x < 10^6", ALGEBRA | {"where": "x > 0"}, "undecided"),
        (
            r"\frac{d}{dx} \begin{cases} x & x > 0 \\ -x & x \leq 0 \end{cases} = -1",
            ALGEBRA | {"where": "x <= 0"},
            "restricted",
        ),
        # A gap or a comma is no product.
        (r"f = \frac{1}{1+b}\text{, } b > 0", AKQ, "refuted"),
        ("c(1+b) = 1", AKQ, "proved"),
        # A partial derivative holds the other symbols, however `where` is written.
        (r"\frac{\partial V}{\partial b} = 0", {"where": STATIONARY}, "proved"),
        (r"\frac{\partial V}{\partial b} > 0", {"where": STATIONARY}, "refuted"),
        (r"\frac{\partial V}{\partial b} > 0", {"where": "1/(2*(1+b)^2) = p"}, "refuted"),
        (r"\frac{\partial V}{\partial b} = 0", {"where": "2p(1+b)^2 = 1"}, "proved"),
        (r"\frac{d V}{d b} = 0", {"where": ["b = best(b)", "0 < p < 1/2"]}, "proved"),
        (r"\frac{\partial (b + p)}{\partial p} = 1", {"where": "b = 1/p"}, "proved"),
        (r"\frac{d}{dx} y = t", THREE | {"where": "y = x t"}, "proved"),
        (
            r"\frac{dV}{db} \leq 0",
            {"where": ["freq(K, 'check', 'bet') = 1", "1/9 < p", "b > 2"]},
            "proved",
        ),
        (r"\frac{d b}{d p} < 0", {"where": ["b = best(b)", "0 < p < 1/2"]}, "proved"),
        (r"\frac{dy}{dx} = 0", ALGEBRA | {"where": "y = x^2"}, "refuted"),
        (r"\frac{dy}{dx} = 2x", ALGEBRA | {"where": "x^2 = y"}, "proved"),
        ("g(1) = 2", ALGEBRA | {"notation": {"g(x)": "diff(x^2, x)"}}, "proved"),
        # No part of the stated domain is dropped.
        (r"V < \frac{9}{10}", RAISED | {"where": "0 < b <= 10"}, "restricted"),
        (r"b^* = \frac{10}{3}", RAISED, "refuted"),
        (r"b = \frac{1}{\sqrt{2p}} - 1", AT_BEST, "restricted"),
        (r"p > \frac{1}{18}", AT_BEST, "restricted"),
        (r"p > \frac{1}{18}", CAPPED | {"where": "best(b) > 1/100"}, "restricted"),
        (r"p > \frac{1}{18}", CAPPED | {"where": ["b = best(b)", "ev(ip) > 0"]}, "restricted"),
        (r"p > \frac{1}{18}", CAPPED | {"where": "best(b) < 1"}, "proved"),
        ("b^* = 2", CAPPED | {"where": "p < 1/20"}, "refuted"),
        ("b^* = S", NO_ROOM | {"where": "0 < S < 400"}, "restricted"),
        (r"V > 0", {"game": "streets-2", "where": "f1 = S"}, "proved"),
        (r"f_1 < S \text{ and } c = \frac{1}{1+f_2}", STREETS, "restricted"),
        ("S < 20", NO_ROOM | {"correction": "V > 0"}, "restricted"),
        # A best size is the best beside any other that is given a value.
        (r"g = \frac{S - 1}{3}", STREETS | {"where": ["f1 = 1", "S > 1"]}, "proved"),
        (r"g = \frac{\sqrt{1+2S} - 1}{2}", STREETS | {"where": ["f1 = 1", "S > 1"]}, "refuted"),
        (r"g \le \frac{S - 1}{3}", STREETS | {"where": ["f1 = 1", "S > 1"]}, "proved"),
        ("g < 0.6", STREETS | {"where": ["S = 1", "y = 1/8"]}, "proved"),
        # One game at the same values has one equilibrium at a time.
        (r"a = 0, a(2) = \frac{1}{3}", KUHN | {"where": "P = 2"}, "refuted"),
        (
            r"a = 0, a(2) = \frac{1}{3}",
            KUHN | {"where": ["P = 2 + x", "x = 0"], "symbols": ["x"]},
            "refuted",
        ),
        (r"a(1 + 1) = a(2)", KUHN | {"equilibria": "all"}, "proved"),
        # Only what is false in every equilibrium, and at every best size, is refuted.
        ("b^* = 1", TIED, "undecided"),
        ("2b^* = 2", TIED, "undecided"),
        ("b = 1", TIED | {"where": "b = best(b)"}, "undecided"),
        (r"b^* = \frac{1}{9}", TIED, "refuted"),
        ("b^* = 10", TIED, "proved"),
        ("b^* > 1", TIED, "restricted"),
        (r"b^* \geq \frac{1}{8}", TIED, "proved"),
        (r"c = \frac{3}{10}", UNIFORM | {"where": "B = 2"}, "undecided"),
        (r"c = \frac{1}{10}", UNIFORM | {"where": "B = 2"}, "refuted"),
        (r"c = \frac{9}{10}", UNIFORM | {"where": "B = 2"}, "refuted"),
        # A counterexample at which the best size is irrational.
        (
            r"W = 1 + y(2 - \sqrt{2t})",
            {
                "game": "traps",
                "notation.W": "ev(oop, catcher)",
                "where": ["b = best(b)", "1/(2*(1 + S)^2) < t < 1/2"],
            },
            "refuted",
        ),
        ("B < C", TWINS, "restricted"),
        ("B + C > 4", TWINS, "proved"),
        (r"\min(X, n/2) = n/2", FLAT | {"where": ["y = 3/4", "n = 10"]}, "restricted"),
        (r"\lim_{n \to \infty} X > 100", FLAT | {"where": "y = 3/4"}, "undecided"),
        (r"\lim_{n \to \infty} X > 100", FLAT | {"where": "y < 1/2"}, "proved"),
        (r"f = \frac{1}{2}", ACE, "refuted"),
        (r"f = \frac{1}{2}", ACE | {"where": "freq(A, '', 'bet') = 1"}, "undecided"),
        ("V^* = 2", NAMED_BEST, "refuted"),
        # An unbounded size equals only a formula that has values, and grows.
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", {"where": "p < 1/2"}, "proved"),
        (r"b^* = \frac{1}{|b| - b}", AKQ, "undecided"),
        (r"b^* = \frac{\sqrt{-1-p}^4}{p}", {"where": "p <= 0"}, "undecided"),
        # A slope may exist where its formula has no value.
        (r"\frac{d}{dx} \sqrt{x^3} = \frac{3}{2}\sqrt{x}", ALGEBRA | {"where": "x >= 0"}, "proved"),
        (r"\frac{d}{dx} \sqrt{x^4} = 2x", ALGEBRA, "proved"),
        (r"\frac{d}{dx} \sqrt{x} > 0", ALGEBRA | {"where": "x >= 0"}, "restricted"),
        (r"\frac{x^y - 1}{x^y - 1} = 1", ALGEBRA | {"where": ["x > 0", "y > 0"]}, "undecided"),
        # The second opinion visits an irrational edge.
        (
            r"q \approx 0.3",
            {"game": "akqj-full", "notation.q": "freq(all, 'check bet', 'call')"},
            "restricted",
        ),
        (r"x^2 \leq 2 + y^2", ALGEBRA | {"where": "0 <= x <= sqrt(2 + y^2)"}, "proved"),
        ("x^3 - x - 1 > 0", ALGEBRA, "restricted"),
        # "So" and "that is" claim what stands before them, and so does a row of its own.
        (r"(x+1)^2 = x^2+1 \therefore 2x = 0", ALGEBRA, "undecided"),
        (r"V = \frac{b}{1+b} + \frac14 \text{ so } b = 2", AKQ, "refuted"),
        (r"c = \frac12 \text{ or equivalently } b = 1", AKQ, "undecided"),
        (r"c = 1 - f \text{, so } f = 1 - c", AKQ, "proved"),
        (r"(x+1)^2 &= x^2+2x+1 \\ x^2 &\geq x", ALGEBRA, "restricted"),
        (r"c = \frac{1}{1+b}, \quad b^2 > b", AKQ, "restricted"),
        # A bar reaches back to its \left., and may go to infinity.
        (r"\lim_{x\to\infty} \left. c \right|_{b=x} = 0", AKQ | {"symbols": ["x"]}, "proved"),
        (r"\frac{d}{dx} \left. x y \right|_{y=x} = 2x", ALGEBRA, "proved"),
        (r"\left. -\frac{1}{1+x} \right|_{x=0}^{\infty} = 1", ALGEBRA, "proved"),
        (r"-2x \big|_{x=0}^{1} + y \big|_{y=0}^{2} = 0", ALGEBRA, "proved"),
        (r"1 - [x^2] \big|_{x=0}^{1} = 0", ALGEBRA, "proved"),
        # Of two decimals, the shorter is the rounded one.
        (r"41\% \approx 0.414", ALGEBRA, "proved"),
        (r"0.416 \approx 41\%", ALGEBRA, "refuted"),
        # Integrals that diverge, or come in pieces.
        (r"\int_0^\infty x \, dx = \infty", ALGEBRA, "proved"),
        (r"\int_0^\infty \frac{1}{1+t} \, dt < 1000", ALGEBRA, "undecided"),
        (r"\int_0^1 (\frac{1}{1+t} + 999 \max(0, 1-999t)) \, dt < 1", ALGEBRA, "undecided"),
        (
            r"\int_0^1 \max(0, x-t) \, dt = \frac{x^2}{2}",
            ALGEBRA | {"where": "0 < x < 1"},
            "proved",
        ),
        (r"\int_0^1 f \, dp = \frac{b}{2(1+b)^2}", BLUFFS, "proved"),
        # Conditions that only a mixture on an edge satisfies.
        (r"0 < f < \alpha(b) \implies p = \frac{1}{2+2b}", BLUFFS, "undecided"),
        # A declared piece of a formula is read only where the page shows it whole.
        (r"1 = \Delta \\ c = 1", DELTA, "refuted"),
        (r"\sqrt\Delta c = 7", DELTA, "proved"),
        (r"\sqrt{\Delta c} = 2", DELTA, "proved"),
        (r"x^2 \not= -1", ALGEBRA, "proved"),
        # A size that becomes all in behind another one is that action.
        ("f = 1", TWO_ALL_INS, "proved"),
        ("f = 0", TWO_ALL_INS | {"where": "S < 4"}, "refuted"),
        ("f = 0", TWO_ALL_INS | {"where": "S = 2"}, "refuted"),
        # An entry's parameter is no symbol of an earlier claim, and it reaches into quantities.
        ("m(3) = 6", {"notation": {"m(x)": "diff(x^2, x)"}}, "proved"),
        ("f(1/2) = 1/8", AKQ | {"notation": {"f(p)": "p*ev(ip, game='akqj', b=1)"}}, "proved"),
        # A size that is not used still bounds the others, and the parameters.
        ("V^* = 3/4", ORDERED, "proved"),
        ("b^* = 10", ORDERED, "refuted"),
        (r"V^* = \frac{4}{(1+\sqrt5)^2}", BUDGET, "proved"),
        ("b^* = S", {"game": POLAR | {"stack": "S", "assume": ["b <= S"]}}, "proved"),
        ("b^* = m", {"game": POLAR | {"assume": ["0 < b <= m"]}}, "proved"),
        ("V^* = 1/2", {"game": POLAR | {"stack": "S", "assume": ["0 < b <= S"]}}, "refuted"),
        # A line that is never played does not bound a size, and neither does the opponent's size.
        ("V^* = 7/16", {"game": USELESS_LEAD}, "proved"),
        ("V^* = 9/16", {"game": USELESS_RAISE}, "proved"),
        ("V^* = 1/2", {"game": BOTH_CHOOSE}, "undecided"),
        # Two sizes that lie apart may both be best.
        ("b^* < 1/2", {"game": APART}, "restricted"),
        ("b^* < 1", {"game": APART}, "proved"),
        (r"b^* = \min(b^*, 1/2)", {"game": APART}, "restricted"),
        # A size that is not needed is as good if it repeats one that is played.
        ("b^* = 1", {"game": REPEATED}, "undecided"),
        ("b^* = 2", {"game": REPEATED}, "refuted"),
        ("b^* < 3", {"game": "akqjt-one-size", "where": ["S = 8", "p = 1/9"]}, "restricted"),
        ("b^* > 1/2", {"game": APART_FOR_ONE_P, "where": "p = 1/4"}, "restricted"),
        # A parameter may be another name for a symbol of the game.
        ("V'(s) = 0", ALIAS, "refuted"),
        (r"W(1) = \frac32", ALIAS, "proved"),
        (r"U(1) = \frac12", ALIAS, "proved"),
        (r"W'(s) = \frac{1}{(1+s)^2}", ALIAS, "proved"),
        # A sum's index reaches whatever its number would.
        (r"\sum_{i=1}^{2} w^i = 12", COUNTED, "proved"),
        (r"\sum_{i=1}^{2} g(i) = 10", COUNTED, "proved"),
        (r"\sum_{i=1}^{2} \sum_{i'=1}^{3} w_i = 36", COUNTED, "proved"),
        (r"p \ge \frac12 \iff V \le \frac{1-p}{2} \text{ for all } b > 0", {}, "undecided"),
        ("c'(p) > 0", PASSED_ON | {"where": ["b = best(b)", "p = 1/8"]}, "proved"),
        # A prime is a total derivative.
        ("c'(p) > 0", CALLS | {"where": ["b = best(b)", "0 < p < 1/2"]}, "proved"),
        ("c'(p) < 0", CALLS | {"where": ["b = 1", "0 < p < 1/4"]}, "proved"),
        # A size that is still chosen is not the claim's symbol of that name: b = 1 gives c = 3.
        (
            "W < 9/16",
            TWO_BETS | {"notation.W": "best_ev(ip, c=3b)", "where": "0 < b <= 1"},
            "restricted",
        ),
        ("b*p = p * b", {}, "proved"),
        # A bracket after a derivative is a factor only if it plainly is one.
        (r"\frac{dc}{db}(1+b)^2 = -1", AKQ, "proved"),
        (r"\frac{d}{db}(V(b) - V(1)) > 0", SLOPE, "proved"),
        (r"25\%/50\% = 1/2", ALGEBRA, "proved"),
        # It need not be possible to leave a size out.
        ("V^* > 0", {"game": POLAR | {"stack": 2, "lock": [CHECKS]}}, "proved"),
        ("V^* > 0", {"game": POLAR | {"stack": 2, "ip": POLAR["ip"] | NO_CHECK}}, "proved"),
        (
            "V = 1",
            {"game": MEETING | {"ip": {"range": "A, Q", "bets": [1, "b"]}}, "where": "b = 1"},
            "undecided",
        ),
        ("W = 1", {"notation": {"W": "interior(b, b=1)"}}, "undecided"),
        # A quantifier ends at its colon, and the steps after "then" are all claimed.
        (r"\forall b: c \le \frac12 \implies b < 1", AKQ, "refuted"),
        (r"\text{for all } b: c < \frac12 \implies b > 1", AKQ, "proved"),
        (r"\forall b > 0, c < \frac12 \implies b > 1", AKQ, "proved"),
        (r"\text{if } x > 1 \text{ then } x < 0 \text{ and } y = y", ALGEBRA, "refuted"),
        (r"\text{if } x > 1 \text{ then } x > 2 \implies x > 0", ALGEBRA, "undecided"),
        # A slip in a definition does not shrink the domain.
        (r"c = 1 - a \text{ where } a = \frac{b}{1+b} = \frac{1}{1+b}", ODDS, "undecided"),
        (r"c = 1 - a \text{ where } a = \frac{b}{1+b} = 1 - \frac{1}{1+b}", ODDS, "proved"),
        (r"y > 0 \text{ where } y = x^2 + 1 = 2x", ALGEBRA, "undecided"),
        (r"V > \frac12 \text{, with } \frac{dV}{db} = \frac{1}{(1+b)^3}", AKQ, "undecided"),
        (r"c = \frac12 \text{ where } s = 1", ALIAS, "proved"),
        # What may be a condition is not held against a statement.
        (r"a = \frac12, \quad b = 1", ODDS, "undecided"),
        (r"c = \frac12, \quad s = 1", ALIAS, "undecided"),
        (r"c < \frac12, \quad s > 1", ALIAS, "proved"),
        (r"c < \frac12, 2b > 2", AKQ, "undecided"),
        (r"V > 0.55, \quad p = 1/8", {}, "undecided"),
        (r"c = \frac12 \text{ and } b = 1", AKQ, "refuted"),
        (r"c = \frac{1}{1+b}, \quad a = \frac{1}{1+b}", ODDS, "refuted"),
        (r"x y \equiv 0 \iff y = 0", ALGEBRA, "undecided"),
        # A fixed bet bounds the stack, which the writer's own conditions may not know.
        ("V = 3/4", ONE_CHIP | {"where": "0 < S < 10"}, "undecided"),
        ("V = 3/4", ONE_CHIP | {"where": "1 < S < 10"}, "proved"),
        ("V = 3/4", ONE_CHIP, "proved"),
        ("V = 3/4", ONE_CHIP | {"with.ip.bets": ["min(1, S)"], "where": "S < 10"}, "restricted"),
        # Another size that is as good may satisfy it on a part of the domain.
        (r"X = \frac{1-y}{2y-1}", FLAT | {"where": ["y > 1/2", "n = 10"]}, "undecided"),
        (r"X = \min(n, 1)", FLAT, "undecided"),
        (r"V \le V^*", AKQ | {"where": "b <= 1"}, "proved"),
        (
            r"t = \frac{2S-3}{4S}",
            {
                "game": "jam-or-fold-upset",
                "notation.t": "threshold(ip, '', 1)",
                "where": "3/2 <= S <= 3",
            },
            "proved",
        ),
        # An upright d is a differential, however it is spelled.
        *(
            (rf"{slope} = 2x", WITH_D, "proved")
            for slope in (
                r"\frac{\text{d}W}{\text{d}x}",
                r"\frac{\mathrm dW}{\mathrm dx}",
                r"\frac{\operatorname{d}}{\operatorname{d}x} W",
                r"{\mathrm{d}W \over \mathrm{d}x}",
            )
        ),
        (r"\frac{{\rm d}c}{{\rm d}b} < 0", AKQ, "proved"),
        (r"{dc \over db} < 0", AKQ, "proved"),
        # Two wrong equations are equivalent, but that proves nothing.
        (r"c(1+b) = 2 \iff c = \frac{3}{1+b}", AKQ, "undecided"),
        (r"1 - c = bc \iff c = \frac{1}{1+b}", AKQ, "proved"),
        (r"\text{if } x : y = 2 : 1 \text{ then } x = 2y", ALGEBRA, "proved"),
        (r"\text{if } x : y = 1 : 2 \text{ then } y = 1", ALGEBRA, "refuted"),
        (r"c = \frac12, \quad a = \frac12", ODDS, "undecided"),
        (r"c < \frac12, \quad a > \frac12", ODDS, "undecided"),
        (r"c = \frac23, \quad 2b = 1", AKQ, "undecided"),
        # A wrong formula within a condition does not just shrink the domain.
        (
            r"\frac{dV}{db} = \frac{1}{(1+b)^2} - p = 0 \implies b = \frac{1}{\sqrt p} - 1",
            {},
            "undecided",
        ),
        (
            r"\frac{dV}{db} = \frac{1}{2(1+b)^2} - p = 0 \implies b = \frac{1}{\sqrt{2p}} - 1",
            {},
            "proved",
        ),
        (r"V = \frac{2+b}{2+2b} = \frac34 \iff b = 1", AKQ, "undecided"),
        (r"V = \frac{1+2b}{2+2b} = \frac34 \iff b = 1", AKQ, "proved"),
        (r"V = V^* \text{ for } b = b^* = \frac{1}{4p} - 1", {"where": "0 < p < 1/2"}, "undecided"),
        (r"V = \frac{1+a}{2} \qquad (a := \frac{1}{1+b})", ODDS, "undecided"),
        (r"V = \frac{1+a}{2} \qquad (a := \frac{b}{1+b})", ODDS, "proved"),
        (r"a = 1 - a \implies b = 1", ODDS, "proved"),
        # A limit is taken from within the game.
        (r"\lim_{p \to 1} \frac{p}{1-p} = \infty", {}, "proved"),
        (r"\lim_{b \to 0} \frac{1}{b} = -\infty", {}, "refuted"),
        (r"\lim_{p \to 1/2} \frac{1}{1-2p} = \infty", {}, "refuted"),
        (r"1/3 \div 2 = 1/6", ALGEBRA, "proved"),
        # At a size that is as good, every equilibrium counts.
        ("c = 0", FLAT_CALL | {"where": ["x = best(x)", "y > 3/4", "n > 1"]}, "restricted"),
        (
            "V + W = 4/3",
            {"game": "jam-or-fold", "with.blinds.ip": "1/3", "notation.W": "ev(oop)"},
            "proved",
        ),
        # Samples do not pass over what has no one value.
        (
            r"\frac{\partial c}{\partial b} = -\frac{1}{(1-p)(1+b)^2}",
            {"where": "p < 1"},
            "undecided",
        ),
        ("t^n > 0", JAM | {"symbols": ["n"], "where": ["1 <= n <= 2", "S < 3"]}, "undecided"),
        ("(1+X)^k \\ge (1+n)^k", FLAT | {"symbols": ["k"], "where": "1 <= k <= 2"}, "undecided"),
        ("c^k < 1", AKQ | {"symbols": ["k"], "where": "1 <= k <= 2"}, "checked"),
        # "Or" may mean "in other words", and a first step may be meant for every size.
        (r"1 - c = bc \quad\text{or}\quad c = \frac{b}{1+b}", AKQ, "undecided"),
        (r"1 - c = bc \quad\text{or}\quad c = \frac{1}{1+b}", AKQ, "proved"),
        (r"x^2 = 1 \implies x = 1 \text{ or } x = -1", ALGEBRA, "proved"),
        (r"c = \frac{b}{1+b} = \frac12 \text{ for } b = 1", AKQ, "undecided"),
        (r"c = \frac{1}{1+b} = \frac12 \text{ for } b = 1", AKQ, "proved"),
        (r"V = 1 - \frac{a}{2} \text{ where } b = \frac{1-a}{a}", ODDS, "undecided"),
        (r"V = 1 - \frac{a}{2} \text{ for } b = \frac{1-a}{a}", ODDS, "undecided"),
        (r"V = \frac{1+a}{2} \text{ where } b = \frac{a}{1-a}", ODDS, "proved"),
        (
            r"\frac{dV^*}{dp} = \left.\frac{\partial V}{\partial p}\right|_{b=b^*}",
            {"where": "0 < p < 1/2"},
            "proved",
        ),
        # A lock neither limits the choice of a size, nor forces a bet.
        ("V^* = 1/2", {"game": FOLDS_TO_RAISE}, "undecided"),
        ("V^* = 1/2", {"game": FOLDS_TO_RAISE | {"assume": ["b < 2"]}}, "proved"),
        ("b^* = S", STATION | {"where": "t > 1/2"}, "refuted"),
        ("b^* = S", STATION | {"where": "t < 1/2"}, "proved"),
        ("V < 7/8", {"game": NEVER_RAISES, "where": "b > 0"}, "undecided"),
        ("V < 7/8", {"game": NEVER_RAISES, "where": "b < 2"}, "proved"),
        ("V < 7/8", {"game": MAY_RAISE, "where": ["q = 0", "b > 0"]}, "undecided"),
        ("V^* = 7/8", {"game": MAY_RAISE, "where": "q = 0"}, "undecided"),
        ("V^* = 7/8", {"game": MAY_RAISE, "where": "q <= 1/20"}, "undecided"),
        ("V^* = 7/8", {"game": MAY_RAISE, "where": "0 < q <= 1/20"}, "proved"),
        ("V = 3P/4", {"game": POT_BET, "where": ["P = 2", "0 < S < 10"]}, "undecided"),
        ("V = 3P/4", {"game": POT_BET, "where": "P <= S < 10"}, "proved"),
        ("V = 3/4", {"game": POLAR | STACKED, "where": ["b = 1", "S < 10"]}, "undecided"),
        ("V > 1/2", {"game": POLAR | STACKED, "where": "S < 10"}, "proved"),
        (r"V = \begin{cases} 7 & S < 1 \\ 3/4 & S \ge 1 \end{cases}", ONE_CHIP, "undecided"),
        (r"V = 3/4 \iff S > 0", ONE_CHIP, "undecided"),
        ("V = 3/4", {"game": ON_THE_RIVER, "where": ["b = 1", "S < 10"]}, "undecided"),
        ("V = 3/4", {"game": ON_THE_RIVER, "where": ["b = 1", "S >= 1"]}, "proved"),
        (r"V \le 2/3", {"game": WEIGHT_AS_BET, "where": "p < 1"}, "undecided"),
        (
            r"V > \begin{cases} 7 & b > S \\ 0 & b \le S \end{cases}",
            {"game": POLAR | STACKED},
            "undecided",
        ),
        (r"V = \max_b V", {"game": POLAR | STACKED, "where": "b = S"}, "proved"),
        ("b^* = b", {"where": "p = 1/(2(1+b)^2)"}, "proved"),
        (r"c &> f, && b < 1 \\ c &< f, && b > 1", AKQ, "undecided"),
        (r"c - f = 0.2 - 0.8 \text{ for } b = 4", AKQ, "proved"),
        ("V^* = 27/40", {"game": CARD_NAMED_B}, "proved"),
        ("c = 1/6", BY_NUMBER | {"notation.c": "freq(2, 'check bet(hand 1)', 'call')"}, "proved"),
        ("V > 1/2", {"game": VANISHING, "where": "0 < p < 1"}, "undecided"),
        ("V > 1/2", {"game": VANISHING, "where": "p < 1/2"}, "proved"),
        (r"V = \frac{1}{10(1-a)^2}", {"game": BY_POT_ODDS}, "proved"),
        # A list of solutions, a rough ≈ and a limit beside a bound may each say less.
        (r"x^2 = 4 \implies x = 2, x = -2", ALGEBRA, "undecided"),
        (r"x^2 = 4 \implies x = 3, x = -3", ALGEBRA, "refuted"),
        (r"x^2 = y^2 \iff x = y \text{ and } x = -y", ALGEBRA, "undecided"),
        (r"x^2 > 4 \implies x < -2, x > 2", ALGEBRA, "undecided"),
        (r"x^2 > 4 \implies x > 2, x > -9", ALGEBRA, "restricted"),
        (r"cf = \frac29 \implies b = \frac12, b = 2", AKQ, "undecided"),
        (r"c = \frac{1}{1+b} \\ c = \frac{1}{2+b}", AKQ, "refuted"),
        (r"x^2 = 2 \implies x = \sqrt2 \approx 1.41, x \approx -1.41", ALGEBRA, "undecided"),
        (r"x^2 = 1 \implies x = \frac22 = 1, x = -\frac22 = -1", ALGEBRA, "undecided"),
        (r"x^2 > 1 \implies x \in (-\infty, -1), 1 < x", ALGEBRA, "undecided"),
        (r"f = c^2 \iff b \approx 0.618", AKQ, "undecided"),
        (r"f = c^2 \iff b \approx 0.718", AKQ, "refuted"),
        (r"b^* = 2 \text{ when } p \approx 5.6\%", {}, "undecided"),
        (r"b^* = 2 \text{ when } p \approx 6.6\%", {}, "refuted"),
        (r"c \approx 0.41 \text{ for } b \approx 1.41", AKQ, "undecided"),
        (r"b \approx 0.618", AKQ | {"where": "f = c^2", "equilibria": "some"}, "proved"),
        (r"c = 0.2 \approx 16.7\% \text{ for } b = 4", AKQ, "refuted"),
        (r"0.5(0.5) = 50\%(50\%) = 0.5 (1) - 0.25", ALGEBRA, "proved"),
        (r"1 - 25\% = 0.75 > 25 - 50 = -25", ALGEBRA, "proved"),
        (r"c = 0.2 \approx 20\% \approx 0.24 \text{ for } b = 4", AKQ, "refuted"),
        (
            r"V > \begin{cases} 0 & b \le S \\ 7 & \text{else} \end{cases}",
            {"game": POLAR | STACKED},
            "undecided",
        ),
        (r"c \approx 0.3 \approx 27\% \text{ for } b = 2", AKQ, "refuted"),
        (r"c \approx 0.3 \approx 33\% \text{ for } b = 2", AKQ, "proved"),
        (r"f > \frac13 = 33\% \iff c > \frac23 = 67\%", AKQ, "undecided"),
        (r"c > \frac13 \approx 33\% \iff b < 2", AKQ, "proved"),
        (r"c < \frac12 \text{ for } b < \frac13 = 0.33 \text{ or } b > 2", AKQ, "undecided"),
        (r"1234 \approx 1.2 \times 10^3", ALGEBRA, "proved"),
        (r"-0.0126 \approx -1.2 \cdot 10^{-2}", ALGEBRA, "refuted"),
        (r"\frac13 \approx 30\%", ALGEBRA, "undecided"),
        (r"1334 \approx 1200", ALGEBRA, "refuted"),
        (r"0.52 \approx \frac12", ALGEBRA, "undecided"),
        (r"\lim_{x \to 1} \frac{1}{1-x} = \infty \text{ for } x < 1", ALGEBRA, "undecided"),
        (r"P_{\le K} = P_{\ge K}", BY_SIGN, "refuted"),
        (r"\sqrt\frac14 = \frac12", ALGEBRA, "proved"),
        # At the best size, the EV has the same slope whether that size moves or is held.
        (f"{ENVELOPE} < 0", SIZED, "proved"),
        (f"{ENVELOPE} > 0", SIZED, "refuted"),
        *((rf"\frac{{\partial c(b^*)}}{{\partial p}} {x} 0", SIZED, "undecided") for x in "<>"),
        (r"c~=~1 - f", AKQ, "proved"),
        # Names.
        ("W = 1", ALGEBRA | {"notation": {"U": "1", "U^+": "2", "W": "U"}}, "proved"),
        (r"\alpha(x) = 2x", ALGEBRA | {"notation": {r"\alpha(y)": "2y"}}, "proved"),
    ],
)
def test_verdict(judged, says, keys, expected):
    verdict = judged(says, keys)
    assert verdict.verdict == expected, verdict.reason
    assert "has a fault" not in verdict.reason


@pytest.mark.parametrize("decimal", ["0.69314718", "0.6931471805599"])
def test_a_rounded_integral_is_not_checked_as_exact(judged, decimal):
    says = rf"\int_0^1 \frac{{1}}{{1+t}} dt SIGN {decimal}"
    exact, rounded = (judged(says.replace("SIGN", s), ALGEBRA) for s in ("=", r"\approx"))
    assert exact.verdict != "checked" == rounded.verdict


def test_an_equivalence_of_equations_says_that_they_are_not_proved(judged):
    verdict = judged(r"c = \frac12 \iff f = \frac12", AKQ)
    assert verdict.verdict == "proved" and "Its equations can fail" in verdict.reason


def test_a_threshold_of_another_equilibrium_is_not_refuted(judged):
    player = {"range": "uniform", "bets": [1], "raises": [2]}
    keys = {
        "game": {"pot": 100, "oop": player, "ip": player},
        "notation.x": "1 - threshold(oop, '', 3)",
    }
    assert judged(r"x = \frac{1}{9}", keys).verdict == "undecided"


@pytest.mark.parametrize(
    ("says", "keys", "readings"),
    [
        *((rf"{label} \quad c = 1 + b", AKQ, "end of a label") for label in ("(1):", r"f\colon")),
        *((rf"(2){gap}c = 2/(1 + b)", AKQ, "or as a number") for gap in (r"\;", " ", "~")),
        *((f"c = 1 - f    {number}", AKQ, "or as a number") for number in ("(2b)", "[2]")),
        ("c = \\frac{1}{1+b}\n\nf = \\frac{b}{1+b}", AKQ, "start of another"),
        (r"V \le \max_b V", AKQ | {"where": "b <= 1"}, "may limit the choice"),
        (r"c > 1/2 \text{ for } b > 3\,bb", AKQ, "big blinds"),
        (r"\big| 2|x| - 1 \big| = 2x", ALGEBRA, "bars pair"),
        (r"\left( x + y \middle/ 2 \right) = x", ALGEBRA, "this slash"),
        ("V(b) < 0", SIZED | {"correction": rf"{ENVELOPE} < 0"}, "move the best size"),
        *((rf"{label}\ c = 1 - c", AKQ, "or as a number") for label in ("(b)", "(f)")),
        (r"c = ~33\%", AKQ, 'or as "about"'),
        (r"\frac14 \times 100 = 25\%", AKQ, "the step to a percentage"),
        (r"\lim_{x \to 0} \frac1x = \pm\infty", ALGEBRA, "both signs"),
        (r"\frac{|x|}{x} \to 1 \text{ as } x \to 0 \text{ from above}", ALGEBRA, "side of a limit"),
        (r"100 \times 1/4 = 25\%", AKQ, "the step to a percentage"),
        ("g'(1-0) = g'(1+0)", KINKED, "a limit from one side"),
        (r"\frac{d g(x)}{dx}|_{x=1+0} = 0", KINKED, "a limit from one side"),
        (r"c \to 1+0 \text{ as } b \to +0", AKQ, "a limit from one side"),
        (r"\lim_{x \to y_{+}} x = y", KINKED, "as that name"),
        ("c ~= 0.33", AKQ, 'or as "about"'),
        ("c =~ 0.33", AKQ, 'or as "about"'),
        (r"c{\left(1 \right)} = 1/2", AKQ, "c at 1"),
        ("{x}{(y)} = x y", ALGEBRA, "x at y"),
        (r"\frac{dc}{db}{(1)} = -1/4", AKQ, "the derivative at 1"),
        (r"\frac{d}{dx}{(x^2)}x = 2x^2", ALGEBRA, "alone, or of"),
        (r"c = \frac{1}{1+b} \textcolor{gray}{(50\%)}", AKQ, "the same value once more"),
        (r"\textcolor{gray}{(3)}\ c = \frac{1}{1+b}", AKQ, "or as a number"),
        (r"\int_0^1 2x\,dx \int_0^x dy = x", ALGEBRA, "it may end at dx"),
        (r"\int_0^1 dx/(1+x)^2 = 1/2", ALGEBRA, "it may end at dx"),
        (r"x \stackrel{y=1}{=} xy", ALGEBRA, "may be a condition or a question"),
        (r"x > 1 \iff 2x > 2 \iff x > 0", ALGEBRA, "Make each step a claim"),
        (r"c = 3 - f \quad -(2)", AKQ, "may go on from before"),
        (r"c = \underbrace{\frac{1}{1+b}}_{1/2}", AKQ, "states something"),
        (r"c \le 1 \quad \text{(equality at the pot)}", AKQ, "this remark"),
        (r"c > 1 \quad \text{(impossible)}", AKQ, "this remark"),
        ("c(0) = 0", AKQ, "c at 0, or c times 0"),
        ("W = 1", {"notation.W": "c(3)"}, "c at 3, or c times 3"),
        (r"\frac{dV}{db} = 0", {"where": STATIONARY}, "p may move with b, or be held"),
        (r"\frac{dy}{dx} = 0", ALGEBRA | {"where": "y - x^2 = 0"}, "y may move with x"),
        ("W = 1", {"notation": {"U^+": "1", "U^-": "2", "W": "U"}}, r"as U\^\+ or as U\^-"),
        ("g(1) = 1", {"notation": {"g(b)": "ev(ip)", "g(p)": "ev(ip)"}}, "by the entry"),
        (r"V > 0 \text{ for } b > 1 \text{ and } c = 7", {}, "one more claim"),
        (
            r"\frac{dc}{da} = 0",
            AKQ | {"symbols": ["a"], "where": "a = b/(1+b)"},
            "b may move with a",
        ),
        (
            r"\frac{\partial c}{\partial a} = 0",
            AKQ | {"symbols": ["a"], "where": "a = b/(1+b)"},
            "b may",
        ),
        (r"\frac{\partial b}{\partial p} < 0", {"where": "b = best(b)"}, "b may move with p"),
        (r"\frac{db}{dS} = 0", {"game": "akqj-full", "where": "S = 2b"}, "b may move with S"),
        (r"\frac{dy}{dx} = 0", THREE | {"where": ["x = t^2", "y = t^3"]}, "t may move with x"),
        (r"\frac{dy}{dx} = 0", THREE | {"where": ["y + t = 1", "t + x = 1"]}, "y may move with x"),
        (r"\frac{dy}{dx} = 0", THREE | {"where": "y^2 = x or y = x"}, "y may move with x"),
        (r"\frac{dy}{dx} = 0", THREE | {"where": "x <= y <= x"}, "y may move with x"),
        (r"\lim_{x \to 0} y > 0", THREE | {"where": ["x = 2t", "y = t^2"]}, "t may move with x"),
        (r"\frac{dv}{db} = 0", {"symbols": ["v"], "where": "2v = ev(ip)"}, "v may move with b"),
        (r"\frac{dV}{dx} = 0", NAMED_BEST, "p may move with x"),
        (r"c < 1/3 \text{ for } b > 1 \text{, i.e. } b > 2", AKQ, "not understood"),
        (r"\lim_{x \to \pm\infty} \frac{x}{|x|} = 1", ALGEBRA, "both signs"),
        (r"x^2 + 2x + 1 = (x \pm 1)^2", ALGEBRA, "both signs"),
        (r"1 = x^3|_{x = \pm 1}", ALGEBRA, "both signs"),
        (r"\lim_{x\to\infty} c|_{b=x} > 0", AKQ | {"symbols": ["x"]}, "before x moves"),
        (r"\frac{d}{db} \left. c \right|_{b=1} = 0", AKQ, "before the derivative"),
        (r"V|_{p=1/8} = \frac{9}{16}", {"where": "b = best(b)"}, "b may move with p"),
        (r"\sum_{i=1}^{2} E[w_i] = 4", {"notation": {"E[w_i]": "2"}}, "each value of i"),
        (r"c = \underbrace{\frac{1}{1+b}}_{\leq 0}", AKQ, "states something of its own"),
        (
            r"c = \begin{cases} 7 & b<1, b>2 \\ \frac1{1+b} & \text{else}\end{cases}",
            AKQ,
            "never applies",
        ),
        (r"\frac{dV}{db}(2) > \frac{dV}{db}(1)", AKQ, "the derivative at 2"),
        (r"\frac{dV}{db}(b) > 0", AKQ, "the derivative at b"),
        (r"\left(\frac{d}{db} V\right)(-1) < 0", AKQ, "the derivative at -1"),
        (r"\frac{\partial V}{\partial b}(\frac{1}{\sqrt p} - 1) = 0", {}, "the derivative at"),
        (r"\frac{dV(1)}{db} = 0", SLOPE, "before the derivative is taken"),
        (r"\frac{d}{db} V(1) = 0", SLOPE, "before the derivative is taken"),
        (r"1/2\% = 50", ALGEBRA, "1/2 of 1%"),
        ("W = 50", {"notation.W": "1/2%"}, "1/2 of 1%"),
        (r"1/x \Big|_{x=1}^{2} = 1", ALGEBRA, "in what comes before too"),
        (r"1 - x^2 \Big|_{x=0}^{1} = -1", ALGEBRA, "in what comes before too"),
        (r"30 \le c \le 100\%", AKQ, "from 30, or from 30%"),
        (r"c \in [30, 100\%]", AKQ, "from 30, or from 30%"),
        ("b* - 1/2 < 0", {}, "as a product, or as part of"),
        ("2b* p > 0", {}, "as a product, or as part of"),
        ("b^* = 1", TWO_BETS | {"where": "2c = 1"}, "c may be held, or be chosen too"),
        ("b^* = 1", TWO_BETS | {"where": "c = b"}, "c may be held, or be chosen too"),
        ("b^* = 1", TWO_BETS | {"where": "c = 1 or c = 3"}, "c may be held, or be chosen too"),
        ("c'(1/8) < 0", PASSED_ON, "b may move with p"),
        ("U'(x) = 0", {"symbols": ["x"], "notation": {"U(x)": "ev(ip)"}}, "does not vary with x"),
        (r"\forall b, \; p < \frac14 \Rightarrow V > 0", {}, "Put a colon"),
        (r"\forall b \; p < \frac14 \Rightarrow V > 0", {}, "Put a colon"),
        (r"b > 1 \Rightarrow c < 1 \text{ and } b < 1 \Rightarrow c > 0", AKQ, "of its own"),
        (r"b = 1 \Rightarrow c = \frac12, b = 2 \Rightarrow c = \frac13", AKQ, "of its own"),
        (r"\text{if } x > 1 \text{ then } y > 0, x > 2 \implies y > 0", ALGEBRA, "of its own"),
        (r"a > 0 \text{ for } b > 0 \text{, and } a < \frac12", ODDS, "one more claim"),
        (r"\max_{b > 0, 0 \le p \le 1} V = V^*", {}, "over all the values of a size"),
        (r"V \not\equiv \frac{1-p}{2}", {}, "not always equal"),
        (r"x y \equiv 0 \implies y = 0", ALGEBRA, "for all values"),
        (r"c = \frac{1}{1+b} \ (3)", AKQ, "as a factor, or as a number"),
        (r"c = \frac{1}{1+b}     (3)", AKQ, "as a factor, or as a number"),
        (
            r"\frac{\partial U(b^*, p)}{\partial p} < 0",
            {"notation": {"U(b, p)": "ev(ip)"}},
            "in one argument",
        ),
        (r"\max_b V = 1 \text{ for } b \le 1", AKQ, "may limit the choice of b"),
        ("b^* = 1", {"where": ["b <= 1", "0 < p < 1/8"]}, "may limit the choice of b"),
        ("b^* = 1", TWO_BETS | {"where": "c < 1"}, "may limit the choice of c"),
        (r"\frac{{\rm d}W}{{\rm d}x} = x", WITH_D, "d is declared"),
        (r"{dW \over dx} = x", WITH_D, "d is declared"),
        ("dW/(dx) = x", WITH_D, "d is declared"),
        (r"\forall b, \; b : (1+b) = f : 1", AKQ, "Put a colon"),
        (r"\text{if } x : y = 2 \text{ then } x = 2y", ALGEBRA, "Put a colon"),
        (r"\text{if } V \equiv \frac{1-p}{2} \text{ then } p \ge \frac12", {}, "for all values"),
        (r"c \to \frac1b \text{ as } b \to \infty", AKQ, "1/b varies with b"),
        (r"c \to \frac1b \text{ as } p \to 0", {"where": "b = best(b)"}, "b varies with p"),
        (r"c = 0 \text{ for } b = \infty", AKQ, "State a limit"),
        (r"V(\infty) = 1", SLOPE, "(?i)limit|infinit"),
        (r"c < \frac12 \tag*{for $b > 1$}", AKQ, "may be a condition"),
        (r"c &= 1 - f, \quad f = \frac{b}{1+b} \\ &= \frac{b}{1+b}", AKQ, "goes on from"),
        ("b(1/8) = 1", {"where": "b = best(b)"}, "b at 1/8"),
        (r"a > 0 \text{ for } b > 0; \; a < \frac12", ODDS, "one more claim"),
        (r"c > 0 \text{ for all } b, \; p < \frac14", {}, "one symbol or on both"),
        (r"1 \div 1/2 = 1/2", ALGEBRA, "division by a fraction"),
        ("1/3 / 2/3 = 1/2", ALGEBRA, "division by a fraction"),
        (r"x = 0.414 \pm 10^{-3}", ALGEBRA, "as a margin"),
        ("V > 0", {"with.oop.range.A": "1/4"}, "Q would be lost"),
        ("V(b) > V(0)", SLOPE, "no bet at b = 0"),
        ("V'(0) > 0", SLOPE, "no bet at b = 0"),
        (r"c = \frac13\ (33\%)", AKQ, "same value once more"),
        (r"c = \frac16 (0.2)", AKQ, "same value once more"),
        (r"c < 10\% \text{ for } b = 50-75\%", AKQ, "as a range"),
        (r"c \ge 0.6-0.7", AKQ, "as a range"),
        (r"45\%-55\% = c", AKQ, "as a range"),
        (r"c \ge 1/3 - 2/3", AKQ, "as a range"),
        (r"b^* = \{10\}", TIED, "may be a set"),
        ("W = 9/16", {"notation.W": "ev(ip, p=1/8, b=best(b))"}, "may hold within"),
        (r"V > 0 \quad \forall b > 0", {"notation.b": "best(b)"}, "cannot vary freely"),
        (
            "c > 0",
            AKQ | {"symbols": "B", "notation": {"c": "freq(K, 'check bet(B)', 'call')"}},
            "b=B",
        ),
        (r"\max_b V = 0", TWO_BETS | {"symbols": "x", "where": ["c = 2x", "b = x"]}, "move too"),
        (r"\max_b V = 3/14", TWO_BETS | {"where": "c = b"}, "may be held, or move too"),
        (r"\max_b V = 3/14", TWO_BETS | {"where": "b = c/3"}, "may be held, or move too"),
        (r"\arg\max_b V = b", {"where": "p = 1/(2(1+b)^2)"}, "may be held, or move too"),
        (r"c = 50\%(1/2)", AKQ, "same value once more"),
        (r"b = 2 (200\%) \implies c = 1/5", AKQ, "same value once more"),
        (r"c = \frac12\ (50\%); f = \frac12", AKQ, "same value once more"),
        (r"c &= 1 - f \qquad +f", AKQ, "done to both sides"),
        (r"c &= 1 - f && +f", AKQ, "done to both sides"),
        ("c = 1/6", BY_NUMBER | {"notation.c": "freq(2, 'check bet(1)', 'call')"}, '"hand 1"'),
        ("1/2 = 0·5", ALGEBRA, "may be a decimal point"),
        (r"\frac{dy}{dx} = 2", BY_SIGN, "declared names"),
        ("V > 0", {"game": "leduc", "with.deck.K": 2}, "would be lost"),
        ("x = 0.3–0.4", ALGEBRA, "as a range"),
        ("W = V", {"notation.W": "ev(ip, p=p/2)", "where": "b = best(b)"}, "b may move with p"),
        ("x³√y = 1", ALGEBRA, "the root's index"),
        ("b_2 = 1", {"symbols": ["b2", "b_2"]}, "as b2 or as b_2"),
    ],
)
def test_what_reads_in_two_ways_is_refused_with_both(judged, says, keys, readings):
    with pytest.raises(InputError, match=readings):
        judged(says, keys)


@pytest.mark.parametrize("sign", ["<", "<="])
def test_an_equivalence_names_the_edge_that_it_cannot_tell(judged, sign):
    verdict = judged("f > 0", BLUFFS | {"iff": f"p {sign} 1/(2*(1+b))"})
    assert [sympy.cancel(edge.rhs - 1 / (2 + 2 * b)) for edge in verdict.edges] == [0]
    assert "edge p = 1/(2*(1 + b))" in verdict.reason and "cannot tell < from <=" in verdict.reason


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        *((f"c = {x}", "undecided") for x in ("1/3-2/3", "(0.25-0.75)b", r"40-75\% \cdot b")),
        *((f"c = {x}", "refuted") for x in ("0.1 - 0.2", "1 - 2b", "1 - 1/3")),
        (r"c = \frac{1}{24} \sum_{i=1}^{3} 2i", "proved"),
    ],
)
def test_a_difference_that_fails_may_be_a_range(judged, says, verdict):
    assert judged(says, AKQ | {"where": "b = 1"}).verdict == verdict


@pytest.mark.parametrize("says", ["f = 0", "f = 1"])
def test_an_unused_size_may_be_the_same_as_one_that_is_played(judged, says):
    game = POLAR | {"stack": 2, "ip": {"range": "A, Q", "bets": ["b", "all-in"]}}
    keys = {"game": game, "notation.f": "freq(A, 'check', 'bet(b)')", "where": "b = best(b)"}
    assert judged(says, keys).verdict == "undecided"


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\lim_{b \to \infty} V = 1", "undecided"),
        (r"\lim_{S \to 0} V = 1/2", "undecided"),
        (r"\lim_{b \to 0} V = 1", "refuted"),
        (r"\lim_{b \to S} V = \frac{1 + 2S}{2 + 2S}", "proved"),
    ],
)
def test_a_limit_that_the_stack_blocks_is_not_refuted(judged, says, verdict):
    assert judged(says, {"game": POLAR | STACKED}).verdict == verdict


def test_a_claim_is_not_checked_if_many_points_cannot_be_judged(judged):
    verdict = judged(r"\lim_{y \to \infty} x^y > 0", ALGEBRA | {"where": "x > 0"})
    assert verdict.verdict == "undecided" and "could not be judged" in verdict.reason


@pytest.mark.parametrize(
    ("says", "notation", "keys"),
    [
        ("W'(S) = 0", {"S": "b", "W(S)": "c"}, {"with": STACKED}),
        ("W(b) > 0", {"b": "b/2", "W(b)": "c"}, {}),
        ("W(1) = 1/2", {"s": "b/2", "W(s)": "s*c"}, {}),
        ("W(1) = 1/4", {"s": "b", "W(s)": "s*c/(1 + b)"}, {}),
        ("W(0) = 1", {"g": "1 - c", "W(c)": "g - c*b"}, {}),
        ("W(1) = 1/2", {"W(s)": "s*c"}, {"symbols": "s", "where": "s = b/2"}),
    ],
)
def test_an_argument_whose_parameter_has_a_meaning_of_its_own_is_refused(
    judged, says, notation, keys
):
    with pytest.raises(InputError, match="reads in two ways"):
        judged(says, AKQ | keys | {"notation": AKQ["notation"] | notation})


@pytest.mark.parametrize(
    ("says", "notation"),
    [
        ("W(0) = 1", {"W(c)": "1 - c - c*b"}),
        ("W(s) = s/(1 + b)", {"s": "b/2", "W(s)": "s*c"}),
        ("W(b) = 1/3", {"b": "2", "W(b)": "c"}),
    ],
)
def test_an_argument_with_one_effect_is_read(judged, says, notation):
    assert judged(says, AKQ | {"notation": AKQ["notation"] | notation}).verdict == "proved"


@pytest.mark.parametrize(
    ("says", "keys"),
    [
        (r"b > 0 \iff p < 3/4", {"where": "b = 1/sqrt(2*p) - 1"}),
        (r"b > 0 \iff p < 3/4", {"where": "b = interior(b)"}),
        (r"b^* = b \text{ for } S > 0", {"where": "b = interior(b)", "with": WITH_STACK}),
        (r"b \le S", {"where": "b = 1", "with": WITH_STACK}),
    ],
)
def test_a_value_for_a_size_does_not_hide_where_it_is_not_legal(judged, says, keys):
    verdict = judged(says, keys)
    assert verdict.verdict == "undecided" and "bet needs" in verdict.reason


@pytest.mark.parametrize(
    ("rest", "verdict"),
    [("< 1/3", "undecided"), (r"\ge 1/3", "undecided"), ("< 1/2", "proved"), ("> 1", "refuted")],
)
def test_a_link_after_a_rounded_number_may_be_about_the_exact_one(judged, rest, verdict):
    assert judged(rf"c \approx 0.33 {rest}", AKQ | {"where": "b = 2"}).verdict == verdict


@pytest.mark.parametrize("says", [r"3^x = 27 \iff x = 4", r"2^x \neq 3"])
def test_samples_do_not_check_what_fails_only_on_an_equation(judged, says):
    assert judged(says, ALGEBRA | {"where": "0 < x < 5"}).verdict == "undecided"


@pytest.mark.parametrize(
    ("chain", "verdict"),
    [("1/(1+b) \\to 0", "proved"), ("1/(2+b) \\to 0", "refuted"), ("1/(1+b) \\to 1", "refuted")],
)
def test_a_limit_may_go_on_from_an_equation(judged, chain, verdict):
    assert judged(rf"c = {chain} \text{{ as }} b \to \infty", AKQ).verdict == verdict


@pytest.mark.parametrize("says", [r"2^x \ge 2x", r"x^x < 0.95 \text{ for } 1/10 < x < 1"])
def test_samples_come_near_the_ends_of_each_span(judged, says):
    assert "the claim fails at" in judged(says, ALGEBRA | {"where": "0 < x < 100"}).reason


def test_a_remark_may_say_where_a_formula_holds(judged):
    says = r"V = 3/4 \quad \text{(with a pot-sized bet)}"
    assert judged(says, AKQ).verdict == "undecided"
    assert judged(says, AKQ | {"where": []}).verdict == "refuted"


def test_a_frequency_that_jumps_where_two_sizes_meet_has_no_derivative_there(judged):
    keys = {"game": WITH_ALL_IN, "notation.u": "freq(A, 'check', 'bet(b)')"}
    assert judged(r"\frac{du}{db} = 0", keys | {"where": "b = 2"}).verdict != "proved"
    assert judged(r"\frac{du}{db} = 0", keys | {"where": "b < 2"}).verdict == "proved"


def test_an_interval_that_is_listed_twice_is_not_counted_once():
    with pytest.raises(InputError, match="listed twice"):
        Game(oop={"range": ["uniform(0, 1/2)"] * 2}, ip={"range": "uniform"})


def test_a_quantity_within_a_keyword_may_be_given_the_same_values(judged):
    keys = {"notation.W": "ev(ip, p=1/8, b=best(b, p=1/8))"}
    assert judged("W = 9/16", keys).verdict == "proved"


@pytest.mark.parametrize("limit", ["x^y = 1", r"y x^y = \infty"])
def test_a_power_that_swings_has_no_limit(judged, limit):
    verdict = judged(rf"\lim_{{y \to \infty}} {limit}", ALGEBRA | {"where": "x = -1"})
    assert verdict.verdict in ("undecided", "refuted")


def test_a_condition_that_the_game_has_too_still_needs_a_size_that_is_played(judged):
    assert judged("p < 1/2", {"where": ["b = best(b)", "b > 0"]}).verdict == "proved"


def test_a_condition_with_a_quantity_does_not_hide_a_short_stack(judged):
    assert "needs S >= 1" in judged("V = 3/4", ONE_CHIP | {"where": "S < 2*ev(ip)"}).reason


def test_an_edge_within_one_regime_is_named(judged):
    """The size b is never used, but where it equals the other size, which is the best."""
    keys = {"with": {"ip": {"bets": ["b", 1]}}, "where": "p = 1/8"}
    verdict = judged("u = 0", keys | {"notation.u": "freq(K, 'check', 'bet(b)')"})
    assert (verdict.verdict, verdict.edges) == ("proved", (sympy.Eq(b, 1),))


def test_an_edge_on_which_the_best_size_jumps_is_named(judged):
    """At p = 1/9, a bet of 2 and all in are both best."""
    keys = {"game": "akqjt-one-size", "where": ["S = 8", "1/16 <= p <= 1/9"]}
    verdict = judged("b^* < S", keys)
    assert (verdict.verdict, verdict.edges) == ("proved", (sympy.Eq(p, sympy.Rational(1, 9)),))
    assert r"\frac{1}{9}$, it fails for another size" in verdict._repr_markdown_().replace("`", "")
    assert judged(r"b^* \leq S", keys).edges == ()


@pytest.mark.parametrize("says", [r"c > 1/2 \iff b < 2", r"b < 2 \iff c > 1/2"])
@pytest.mark.parametrize(
    ("correction", "right"),
    [("c > 1/3", True), ("b < 1", True), ("2c > 1", False), ("2b < 4", False)],
)
def test_a_correction_replaces_the_side_that_is_like_it(judged, says, correction, right):
    verdict = judged(says, AKQ | {"correction": correction, "expect": "refuted"})
    assert (verdict.verdict, verdict.passed) == ("refuted", right)


def test_a_domain_that_is_all_that_the_game_allows_is_written_out(judged):
    shown = " ".join(str(judged("V > 0", TWO_BETS)).split())
    assert "always" not in shown and "c <= 4 - b" in shown


def test_an_edge_that_can_be_solved_is_not_set_aside(judged):
    verdict = judged(r"f = \alpha(b)", AKQ | {"with": {"stack": "S", "assume": ["S > 0"]}})
    assert (verdict.verdict, verdict.edges, verdict.remarks) == ("proved", (), ())


def test_an_edge_where_the_decision_is_missing_leaves_the_domain(judged):
    verdict = judged(r"c = \frac{1}{1+f_2}", STREETS)
    f1 = sympy.Symbol("f1")
    assert verdict.edges == (sympy.Eq(f1, S),) and not verdict.domain.subs(
        {f1: 1, S: 1, "f2": 0.1, "y": 0.1}
    )


def test_the_domain_says_what_a_condition_on_the_game_comes_to(judged):
    verdict = judged("b^* > 0", {"where": "best(b) < 1"})
    assert verdict.read_as == "b_star > 0, where best(b) < 1"
    inside = [bool(verdict.domain.subs(p, sympy.Rational(k, 16))) for k in (1, 2, 3, 7, 8)]
    assert inside == [False, False, True, True, False]


def test_every_output_shows_what_was_proved(judged, tmp_path):
    judged("f > 0", BLUFFS | {"iff": "p < 1/(2*(1+b))", "where": "b <= 3"})
    claims = str(tmp_path / "claims.toml")
    (record,) = json.loads(run(f"verify {claims} --json").out)["claims"]
    assert record["read_as"] == "(f > 0) iff (p < 1/(2*(1 + b)))"
    assert sympy.sympify(record["domain"]).subs({b: 4, p: 0}) == sympy.false
    assert record["edges"] == ["Eq(p, 1/(2*(1 + b)))"]
    run(f"verify {claims} --junit {tmp_path}/junit.xml")
    run(f"report {claims} -o {tmp_path}/report")
    assert "edge p = 1/(2*(1 + b))" in (tmp_path / "junit.xml").read_text()
    for text in (run(f"verify {claims}").out, (tmp_path / "report" / "report.tex").read_text()):
        shown = " ".join(text.split()).lower()
        assert "read as" in shown and "on the edge" in shown and "cannot tell" in shown


@pytest.mark.parametrize("seed", [0, 2, 4, 5, 6])
def test_generated_statements_get_no_false_verdict(seed):
    found = outcomes(seed, count=20)
    assert [case for case in found if case[0] not in ("right", "refused as ambiguous")] == []


@pytest.mark.parametrize(
    ("correction", "proved"), [("b < 2", False), ("b < 1", True), ("c > 1/3", True)]
)
def test_the_true_side_of_an_equivalence_is_the_one_about_the_game(judged, correction, proved):
    verdict = judged("c > 1/2", AKQ | {"iff": "b < 2", "correction": correction})
    assert (verdict.verdict, str(verdict.derived)) == ("refuted", "b < 1")
    assert verdict.counterexample.printed and bool(verdict.correction) == proved


@pytest.mark.parametrize(
    ("says", "keys", "edge"),
    [
        ("u = 0", {"game": WITH_ALL_IN, "notation.u": "freq(A, 'check', 'bet(b)')"}, "2"),
        ("V > 0.65", {"game": MEETING, "where": "1/2 < b < 1"}, "3/4"),
        ("f = 1", {"game": SHORT, "notation": {"f": "freq(A, 'check bet', 'raise')"}}, "1/2"),
        ("f = 0", {"game": SHORT, "notation": {"f": "freq(A, 'check bet', 'call')"}}, "1/2"),
    ],
)
def test_an_edge_on_which_two_actions_are_one_is_left_out(judged, says, keys, edge):
    verdict, there = judged(says, keys | {"equilibria": "some"}), {sympy.Symbol("b"): sympy.S(edge)}
    assert verdict.verdict == "proved" and not verdict.domain.xreplace(there)
    assert any(named.xreplace(there) for named in verdict.edges)


def test_one_claims_dotted_key_does_not_refuse_anothers_whole_range(tmp_path):
    changes = ["with.oop.range.A = 1\nwith.oop.range.Q = 1", "with.oop.range = { A = 1 }"]
    claims = (f"[[claim]]\nid = {k}\nsays = '1 > 0'\n{x}\n" for k, x in enumerate(changes))
    (tmp_path / "claims.toml").write_text('game = "akqj"\n' + "".join(claims))
    assert [verdict.verdict for verdict in verify(tmp_path / "claims.toml")] == ["proved"] * 2


def test_best_sizes_are_found_only_if_a_limiting_lock_always_demands_its_raise():
    assert "Add q > 0 to `assume`" in derive(Game(**MAY_RAISE)).shortfall
    assert derive(Game(**MAY_RAISE | {"assume": ["0 < q <= 1/20"]})).complete


def test_a_raise_that_adds_nothing_is_no_way_round_a_lock():
    lock = {"line": "check bet", "action": "call", "frequency": 0}
    oop, ip = {"range": "K", "raises": "all-in"}, {"range": "A, Q", "bets": "b"}
    game = Game(stack=2, assume=["b >= 1"], oop=oop, ip=ip, lock=[lock])
    there = {sympy.Symbol("b"): sympy.S(2)}
    regimes = derive(game).regimes
    assert {r.ev.ip.xreplace(there) for r in regimes if r.where.xreplace(there)} == {1}


@pytest.mark.parametrize("locked", ["bet(b)", "bet(all-in)"])
def test_a_best_size_is_not_taken_where_it_meets_a_locked_size(locked):
    lock = {"line": "check", "action": locked, "frequency": "1/4"}
    ip = {"range": {"A": 1, "Q": 3}, "bets": ["b", "all-in"]}
    rules = POLAR | {"stack": 2, "ip": ip, "lock": [lock]}
    assert "Keep the sizes apart" in derive(Game(**rules)).shortfall
    apart = derive(Game(**rules, assume=["b < 2"]))
    (best,) = apart.optimum
    (top,) = (r for r in apart.regimes if r.where.subs(b, sympy.Rational(1999, 1000)))
    assert (best.ev.ip, best.kinds[b]) == (top.ev.ip.subs(b, 2), "limit")


@pytest.mark.parametrize(
    ("says", "verdict"), [("s = 1", "restricted"), ("s = f", "proved"), ("s = 2", "refuted")]
)
def test_a_hand_of_weight_0_may_have_any_share(judged, says, verdict):
    ip = {"range": {"A": "p", "Q": 1}, "bets": [1]}
    keys = {
        "game": {"assume": ["0 <= p <= 1"], "oop": {"range": ["K"]}, "ip": ip},
        "notation": {"s": "share(A, 'check', 'bet')", "f": "freq(A, 'check', 'bet')"},
    }
    assert judged(says, keys | {"where": "p = 0"}).verdict == verdict


@pytest.mark.parametrize(
    "call",
    [
        sympy.latex(sympy.Function("V")(1)),
        r"V{\bigl(1\bigr)}",
        r"V\textcolor{red}{(1)}",
        r"V\textcolor[rgb]{1,0,0}{(1)}",
        r"V\underbrace{(1)}_{\text{pot}}",
        "V{{(1)}}",
        r"\frac43 V{(1)^2}",
    ],
)
def test_an_argument_in_braces_is_an_argument(judged, call):
    keys = {"game": "akq", "notation": {"V": "ev(ip)", "V(b)": "ev(ip)"}}
    assert judged(rf"{call} = \frac34", keys).verdict == "proved"
    assert judged(rf"{call} = \frac{{2b + 1}}{{2b + 2}}", keys).verdict == "refuted"


@pytest.mark.parametrize(
    ("says", "keys", "verdict"),
    [
        (r"\frac b{(1+b)} = 1 - c", AKQ, "proved"),
        ("c{(1+b)} = 1", AKQ, "proved"),
        (r"\int_0^1 2x\,dx \int_0^1 x\,dx = \frac12", ALGEBRA, "proved"),
        (r"\left(\int_0^1 2x\,dx\right) x = x", ALGEBRA, "proved"),
        (r"|\int_0^1 2x\,dx\,y| = |y|", ALGEBRA, "proved"),
        (r"c \sim 1 - b + b^2 \text{ as } b \to 0", AKQ, "proved"),
        (r"c \sim 1 - 7b \text{ as } b \to 0", AKQ, "undecided"),
        (r"c \sim \frac1b (1 - \frac7b) \text{ as } b \to \infty", AKQ, "undecided"),
        (r"1 + 5b \sim c \text{ as } b \to 0", AKQ, "undecided"),
        (r"c \sim 2 - b \text{ as } b \to 0", AKQ, "refuted"),
        (r"\lim_{b \to 0} \frac{c}{1 - 7b} = 1", AKQ, "proved"),
    ],
)
def test_what_braces_an_integral_and_a_tilde_take_in(judged, says, keys, verdict):
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\frac{d}{dx} g(2x) = 2g'(2x)", "proved"),
        (r"\lim_{x \to 1^-} g'(x) = 1", "proved"),
        (r"\lim_{x \to 1^-} g'(x) = 0", "refuted"),
        (r"\frac{d}{dx}\max(x^2, 2) + \frac{d}{dx}\min(x^2, 2) = 2x", "proved"),
        (r"\frac{d}{dx}(x|x - 1|) = |x - 1| + x\frac{d}{dx}|x - 1|", "proved"),
        (r"\frac{d}{dx}\max(x, 1) + \frac{d}{dx}\min(x, 1) = 2", "refuted"),
        (r"\frac{d}{dx}\max(x, 1) \ge \frac{d}{dx}\min(x, 1) \text{ for } x \ge 1", "restricted"),
    ],
)
def test_the_slopes_at_a_kink_are_taken_from_one_side_at_a_time(judged, says, verdict):
    assert judged(says, KINKED).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\frac{\partial c}{\partial f_2} = -\frac{1}{(1+f_2)^2}", "proved"),
        (r"\frac{\partial c}{\partial f_2} < 0 \iff f_2 > 0", "proved"),
        (r"\lim_{f_2 \to 0} c = 1", "proved"),
        (r"\int_0^{f_2} c^2\,df_2 = \frac{f_2}{1+f_2}", "proved"),
        (r"\frac{\partial c}{\partial f_2} = -\frac{1}{1+f_2}", "refuted"),
        (r"\lim_{f_2 \to 0} c = 0", "refuted"),
        (r"\lim_{f_1 \to S} c = \frac{1}{1+f_2}", "undecided"),
    ],
)
def test_calculus_sets_aside_the_edge_on_which_a_street_is_not_played(judged, says, verdict):
    found = judged(says, STREETS)
    assert found.verdict == verdict
    all_in = {S: 1, sympy.Symbol("f1"): 1, sympy.Symbol("f2"): 1}
    assert verdict != "proved" or any(edge.subs(all_in) for edge in found.edges)


@pytest.mark.parametrize("mark", ["0^@", "0^{@}", "0_@", "0@", "0{@}", "@0", "0 @ 0"])
@pytest.mark.parametrize(("side", "verdict"), [("+", "proved"), ("-", "refuted")])
def test_each_way_to_mark_the_side_of_a_limit(judged, mark, side, verdict):
    says = rf"\lim_{{x \to {mark.replace('@', side)}}} \frac{{|x|}}{{x}} = 1"
    assert judged(says, ALGEBRA).verdict == verdict


def test_a_limit_is_withheld_if_a_chosen_raise_outgrows_the_stack(judged):
    rules = {
        "stack": "S",
        "assume": ["S > 0", "b > 0"],
        "choose": ["r"],
        "oop": {"range": ["K"], "bets": ["b"], "never": ["check"]},
        "ip": {"range": {"A": 1, "Q": 3}, "raises": ["r"]},
    }
    keys = {"game": rules, "notation": {"c": "freq(K, 'bet raise', 'call')"}}
    verdict = judged(r"\lim_{r \to \infty} c = 0", keys)
    assert verdict.verdict == "undecided" and "cannot hold near the limit" in verdict.reason


@pytest.mark.parametrize(
    "says",
    [
        "h(1 + 0) = 1/2",
        r"\frac{0.5 \cdot 100}{200} = 25\%",
        r"\lim_{x \to (y_+)} x = 1 + y",
        r"\lim_{x \to (y)^+} x = y",
    ],
)
def test_a_zero_a_hundred_and_a_sign_are_read_where_they_are_clear(judged, says):
    assert judged(says, KINKED).verdict == "proved"


TWO_SIZES = {
    "game": {
        "assume": ["b > 0"],
        "oop": {"range": "uniform"},
        "ip": {"range": "uniform", "bets": ["b", 1]},
    },
    "notation": {"t": "threshold(ip, 'check', 1)"},
}


def test_a_threshold_is_not_proved_where_two_sizes_become_one(judged):
    wide = judged(r"t = \frac{2b}{9b^2+19b+8}", TWO_SIZES | {"where": "b >= 1"})
    assert wide.verdict == "proved" and not wide.domain.subs(b, 1)
    assert any(edge.subs(b, 1) for edge in wide.edges)
    assert judged("t = 1/18", TWO_SIZES | {"where": "b/(1 + b) = 1/2"}).verdict == "refuted"


def test_two_equal_sizes_do_not_count_as_a_second_equilibrium(judged):
    ip = {"range": "A, Q", "bets": ["b", "pot"]}
    keys = {
        "game": {"pot": "P", "assume": ["P > 0", "b > 0"], "oop": {"range": "K"}, "ip": ip},
        "notation": {"s": "b/P", "q": "freq(Q, 'check', 'bet(b)')"},
    }
    assert judged(r"q = \frac12 \text{ if } b = P", keys).verdict == "proved"
    assert "no interior" in judged(r"q = \frac12 \text{ if } s = 1", keys).reason


def test_the_edge_on_which_thresholds_are_numbered_anew_is_named(judged):
    ip = {"range": "uniform(0, p)", "bets": [1]}
    rules = {"assume": ["0 < p <= 1"], "oop": {"range": "uniform"}, "ip": ip}
    verdict = judged("t = (4p - 3)/9", TWO_SIZES | {"game": rules, "where": "p >= 3/4"})
    assert verdict.verdict == "proved"
    assert any(edge.subs(p, sympy.Rational(3, 4)) for edge in verdict.edges)


WEIGHTS = {
    "game": {
        "assume": ["p > 0", "q > 0"],
        "oop": {"range": "K"},
        "ip": {"range": {"A": "p", "Q": "q"}, "bets": 1},
    },
    "notation": {"V(p)": "ev(ip)", "V": "ev(ip)"},
}


@pytest.mark.parametrize("tie", ["p + q = 1", "p = 1 - q", "q = 1 - p"])
def test_a_value_is_not_put_in_for_one_of_two_tied_symbols(judged, tie):
    keys = WEIGHTS | {"where": [tie, "p <= 2/3"]}
    for says in ("V(1/2) = 3/4", "V(1 - p) = 3/4", "V|_{p = 1/2} = 3/4"):
        with pytest.raises(InputError, match="q may move with p"):
            judged(says, keys)
    assert judged("V(p) = 3p/2", keys).verdict == "proved"


@pytest.mark.parametrize("where", ["b = best(b)", "2*p*(1 + b)**2 = 1"])
def test_another_size_may_be_tried_against_the_one_in_where(judged, where):
    keys = {"notation": {"V(b)": "ev(ip)"}, "where": [where, "0 < p < 1/2"]}
    assert judged(r"V(b) \ge V(1)", keys).verdict == "proved"


#: Where y > 3/5 the K always folds, so the A may check, although the reported A never does.
ANY_SIZE = {
    "game": {
        "stack": 2,
        "assume": ["0 < y < 1"],
        "oop": {"range": "K"},
        "ip": {"range": {"A": "y", "Q": "1 - y"}, "bets": "any"},
    },
    "notation": {"k": "freq(all, 'check', 'check')", "a": "freq(A, 'check', 'bet')"},
}


@pytest.mark.parametrize("equilibria", ["all", "some"])
@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        (r"k > 0 \implies y < \frac35", [], "undecided"),
        (r"k > 0 \iff y < \frac35", [], "undecided"),
        ("a = 1", ["k > 0"], "undecided"),
        ("a = 1", ["k > 0", "y > 7/10"], "undecided"),
        ("a = 1", ["k > 0", "y < 1/2"], "proved"),
        (r"k > \frac12 \iff y < \frac{3}{10}", ["y < 1/2"], "proved"),
    ],
)
def test_nothing_is_concluded_from_equilibria_that_were_not_found(
    judged, says, where, verdict, equilibria
):
    assert judged(says, ANY_SIZE | {"where": where, "equilibria": equilibria}).verdict == verdict


@pytest.mark.parametrize(("says", "verdict"), [("k > 0", "restricted"), ("a < 1", "refuted")])
def test_a_failing_claim_says_where_other_equilibria_are_not_known(judged, says, verdict):
    found = judged(says, ANY_SIZE | {"equilibria": "some"})
    assert found.verdict == verdict and "every equilibrium" not in found.reason
    assert "3/5, it may yet hold" in found.reason


def test_a_condition_on_a_best_size_takes_in_every_best_size(judged):
    keys = {"game": "clairvoyance", "notation": {"x^*": "best(x)"}}
    says = r"x^* \le 1 \implies n \le 1"
    assert judged(says, keys).verdict == "restricted"
    assert judged(says, keys | {"where": "y < 1/2"}).verdict == "proved"


@pytest.mark.parametrize(
    ("says", "y", "verdict"), [("f = 1", "9/10", "undecided"), ("f = 2/27", "1/10", "proved")]
)
def test_an_unused_size_that_may_be_played_at_no_loss_counts(judged, says, y, verdict):
    keys = {
        "game": "polar",
        "with.ip.bets": ["all-in", "B"],
        "notation": {"f": "freq(air, 'check', 'bet(all-in)')"},
        "where": ["B = best(B)", f"y = {y}", "P = 1", "S = 2"],
    }
    assert judged(says, keys).verdict == verdict


def test_with_any_size_the_quantities_on_an_edge_come_from_one_equilibrium(judged):
    keys = {
        "game": {
            "assume": ["m > 0", "0 < p < 1/2"],
            "oop": {"range": {"A": "p", "Q": "1 - p"}},
            "ip": {"range": ["K", "J"], "bets": "any(m, inf)"},
        },
        "notation": {"k": "freq(K, 'check', 'bet')", "j": "freq(J, 'check', 'bet')"},
        "where": "p = 1/(2*(1 + m))",
        "equilibria": "some",
    }
    assert judged("j > k", keys).verdict == "undecided"
    assert judged(r"j = \frac{m}{1+m} k", keys).verdict == "proved"


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"E < -1 \iff b > 1", "proved"),
        (r"E < -1 \text{ or } b \le 1", "proved"),
        (r"E < -1 \iff b > \frac12", "refuted"),
        (r"E < -1 \iff b > 2", "refuted"),
    ],
)
def test_an_equivalence_is_judged_in_the_equilibria_that_come_to_it(judged, says, verdict):
    keys = {
        "game": {
            "assume": ["b > 0", "1/2 < p < 1"],
            "oop": {"range": {"A": "p", "Q": "1 - p"}},
            "ip": {"range": ["A", "K"], "bets": ["b"]},
        },
        "notation": {"E": "action_ev(Q, 'check bet', 'call')"},
    }
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"E = F \iff a = 3q", "proved"),
        (r"(a > 0 \text{ and } E = F) \iff a = 3q", "restricted"),
        (r"E = F \iff a = 4q", "refuted"),
        (r"E > 9 \iff a = 0", "restricted"),
    ],
)
def test_only_the_part_about_a_decision_is_void_where_play_never_comes_to_it(judged, says, verdict):
    notation = {
        "E": "action_ev(K, 'bet', 'call')",
        "F": "action_ev(K, 'bet', 'fold')",
        "a": "freq(A, '', 'bet')",
        "q": "freq(Q, '', 'bet')",
    }
    assert judged(says, {"game": "kuhn", "notation": notation}).verdict == verdict


@pytest.mark.parametrize(
    ("says", "equilibria", "verdict"),
    [
        (r"a > 0 \implies p \le \frac12", "all", "undecided"),
        (r"a = 1 \text{ and } j = 0", "some", "undecided"),
        (r"\lim_{p \to 1} a = 0", "all", "undecided"),
        (r"\lim_{p \to 1} a = 1", "all", "undecided"),
        (r"\frac{da}{dp} = 0 \text{ for } p > \frac12", "all", "undecided"),
        (r"\frac{da}{dp} = 0 \text{ for } p < \frac12", "all", "proved"),
    ],
)
def test_a_bet_that_costs_nothing_is_not_overlooked(judged, says, equilibria, verdict):
    keys = {
        "game": {
            "stack": 2,
            "assume": ["0 < p < 1", "b >= 1"],
            "choose": ["b"],
            "oop": {"range": {"A": "p", "Q": "1 - p"}},
            "ip": {"range": ["A", "J"], "bets": ["b"]},
        },
        "notation": {"a": "freq(A, 'check', 'bet')", "j": "freq(J, 'check', 'bet')"},
        "where": "b = best(b)",
    }
    assert judged(says, keys | {"equilibria": equilibria}).verdict == verdict


#: Nobody leads. Where y > 3/5, every bet from (1 - y)/(2y - 1) up wins the whole pot.
UNUSED_LEAD = {
    "game": {
        "stack": 2,
        "assume": ["3/5 < y < 1"],
        "choose": ["b", "x"],
        "oop": {"range": "K", "bets": ["b"]},
        "ip": {"range": {"A": "y", "Q": "1 - y"}, "bets": ["x"], "raises": "all-in"},
    },
    "notation": {"q": "freq(Q, 'check', 'bet')", "l": "freq(K, '', 'bet')"},
    "where": ["b = best(b)", "x = best(x)"],
}


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"l = 0 \text{ and } x > 1", "restricted"),
        (r"l = 0 \text{ and } x \ge \frac{1-y}{2y-1}", "proved"),
        (r"q < \frac{y}{1-y} \frac{x}{1+x}", "restricted"),
        (r"q = \frac{y}{1-y} \frac{x}{1+x}", "undecided"),
        (r"l = 1 \text{ and } x = 2", "refuted"),
    ],
)
def test_an_unused_size_does_not_hide_the_ties_of_another(judged, says, verdict):
    assert judged(says, UNUSED_LEAD).verdict == verdict


@pytest.mark.parametrize("size", ["b", "c"])
@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        (r"\frac{dX}{dp} < 0", "p > 1/20", "undecided"),
        (r"\frac{dX}{dp} = 0", "p > 1/20", "undecided"),
        (r"X > 3 \implies p < \frac{1}{20}", [], "restricted"),
    ],
)
def test_sizes_that_can_change_places_get_the_same_verdicts(judged, size, says, where, verdict):
    game = {
        "stack": 4,
        "assume": ["0 < p < 1/8"],
        "choose": ["b", "c"],
        "oop": {"range": {"K": "p", "J": "1 - p"}},
        "ip": {"range": {"A": 1, "Q": 1, "T": 6}, "bets": ["b", "c"]},
    }
    keys = {"game": game, "notation.X": f"best({size})", "where": where}
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "keys", "verdict"),
    [
        (r"c > 0 \implies x = n", {}, "restricted"),
        (r"x \le 1 \implies x = n", {}, "restricted"),
        (r"c > 0 \iff y \le \frac{1+n}{1+2n}", {"equilibria": "some"}, "restricted"),
        (r"x < n \implies y > \frac12", {}, "undecided"),
    ],
)
def test_a_condition_may_be_met_at_another_best_size(judged, says, keys, verdict):
    assert judged(says, FLAT_CALL | {"where": "x = best(x)"} | keys).verdict == verdict


def test_not_betting_may_tie_with_the_reported_size(judged):
    keys = {
        "game": {
            "stack": 2,
            "assume": ["0 < p < 1", "b >= 1"],
            "choose": ["b"],
            "oop": {"range": {"A": "p", "Q": "1 - p"}},
            "ip": {"range": "K, J", "bets": ["b"]},
        }
    }
    assert judged(r"b^* \ge 1 \iff p < \frac14", keys).verdict != "refuted"
    assert judged(r"b^* \ge 1 \iff p < \frac15", keys).verdict == "refuted"
    found = judged(r"b^* \ge 1", keys | {"where": "p <= 1/4"})
    assert found.verdict == "proved" and "p = 1/4" in found.reason


@pytest.mark.parametrize(
    ("says", "where"),
    [
        (r"b^* > 1 \iff p < \frac{1}{20}", "p > 1/20"),
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", []),
        (r"b^* > 0 \implies b^* = 3", "p > 1/20"),
    ],
)
def test_an_unused_size_may_take_the_place_of_one_that_is_not_named(judged, says, where):
    game = {
        "stack": 3,
        "assume": ["0 < p < 1/2"],
        "choose": ["b", "x"],
        "oop": {"range": {"A": "p", "Q": "1 - p"}},
        "ip": {"range": "K, J", "bets": ["b", "x"]},
    }
    found = judged(says, {"game": game, "where": where})
    assert found.verdict == "undecided" and "fault" not in found.reason


def test_a_failing_claim_minds_the_ties_on_a_part_of_its_domain(judged):
    assert judged(r"\frac{dX}{dy} < 0", FLAT).verdict == "undecided"
    found = judged(r"X \ge 1", FLAT | {"where": "n > 1/2"})
    assert found.verdict == "restricted" and "one of them" in found.reason


@pytest.mark.parametrize(
    ("says", "y", "verdict"),
    [
        (r"\lim_{x \to X} c = 0", "3/4", "undecided"),
        (r"\lim_{x \to (X)^-} c = \frac{1}{1+X}", "3/4", "undecided"),
        (r"\int_0^X dt > 1", "3/4", "undecided"),
        (r"\int_0^X dt < 1", "3/4", "undecided"),
        (r"\int_0^X dt > 1", "1/4", "proved"),
    ],
)
def test_a_tied_size_may_be_the_point_of_a_limit_or_the_end_of_an_integral(
    judged, says, y, verdict
):
    keys = FLAT | FLAT_CALL | {"symbols": ["t"], "where": [f"y = {y}", "n = 2"]}
    assert judged(says, keys).verdict == verdict


def test_a_threshold_may_be_the_end_of_an_integral(judged):
    keys = {
        "game": {"pot": 2, "oop": {"range": "uniform"}, "ip": {"range": "uniform", "bets": [2]}},
        "notation.z": "threshold(oop, 'check bet', 1)",
        "symbols": ["t"],
    }
    found = judged(r"\int_z^1 dt = \frac49", keys)
    assert found.verdict == "proved" and "that is reported" in found.reason


#: The best sizes are f1 = f2 = 1, and the best f2 beside f1 is (4 - f1)/(1 + 2 f1).
TWO_STREETS = {
    "game": {
        "stack": 4,
        "streets": 2,
        "choose": ["f1", "f2"],
        "oop": {"range": "K"},
        "ip": {"range": {"A": "1/10", "Q": "9/10"}, "bets": [["f1 pot"], ["f2 pot"]]},
    },
    "notation": {
        "L(f_1)": "best_ev(ip) - best_ev(ip, f1=f1)",
        "U(f_1)": "best_ev(ip)",
        "K(f_1)": "V_star - U(f1)",
        "D(f_1)": "best(f2, f1=f1) - best(f2)",
        "G(f_1)": "best(f2)/f1",
        "g": "best(f2)",
        "h": "best(f2, f1=f1)",
    },
}


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        ("L(2) = 0", "refuted"),
        (r"D(1/2) = \frac34", "proved"),
        (r"L(1/2) = \frac{3}{440}", "proved"),
        (r"K(1/2) = \frac{3}{440}", "proved"),
        (r"\lim_{f_1 \to 1} (V^* - U(f_1)) = 0", "proved"),
        (r"\frac{\partial g}{\partial f_1} = 0", "undecided"),
        (r"\frac{\partial g}{\partial f_1} < 0", "undecided"),
        (r"\lim_{f_1 \to 0} g = 1", "undecided"),
        (r"\lim_{f_1 \to 0} g = 4", "undecided"),
        (r"\lim_{f_1 \to 0} h = 4", "proved"),
    ],
)
def test_one_size_is_held_beside_another_only_where_that_is_surely_meant(judged, says, verdict):
    assert judged(says, TWO_STREETS).verdict == verdict


def test_an_entry_with_a_size_and_the_best_of_another_is_refused(judged):
    with pytest.raises(InputError, match="may be the best beside the argument"):
        judged("G(2) = 1/2", TWO_STREETS)


def test_the_bounds_of_a_maximum_are_set_against_the_stack_of_its_own_game(judged):
    keys = {"game": "polar", "notation": {"W(B, S)": "ev(ip)"}, "where": ["P = 1", "y = 1/10"]}
    assert judged(r"\arg\max_{0 < B \le 2S} W(B, 2S) = 2S", keys).verdict == "proved"
    with pytest.raises(InputError, match="over all the values of a size"):
        judged(r"\arg\max_{0 < B \le S} W(B, 2S) = 2S", keys)


def test_an_integrals_own_variable_is_no_other_symbol(judged):
    assert judged(r"\int_0^b (b - b_+)\,db_+ = \frac{b^2}{2}", AKQ).verdict == "proved"


SHARE_OF_POT = {"game": "polar", "notation": {"s": "B/P", "s^*": "best(B)/P"}}


@pytest.mark.parametrize(
    ("says", "keys"),
    [
        (r"\frac{dV}{dS} = 0 \text{ for } s = s^*", SHARE_OF_POT | {"where": "y < 1/2"}),
        (r"\lim_{p \to 0} c = 0", {"where": "ev(ip) = best_ev(ip)"}),
        (r"\frac{dc}{dp} > 0", {"where": "partial(ev(ip), b) = 0"}),
    ],
)
def test_any_way_to_say_that_a_size_is_best_ties_it_to_the_game(judged, says, keys):
    with pytest.raises(InputError, match="may move with"):
        judged(says, keys)


@pytest.mark.parametrize("tie", ["B >= S", "B >= best(B)", "ev(ip) = y*P*(P + 2*S)/(P + S)"])
def test_conditions_that_leave_no_room_are_a_tie(judged, tie):
    found = judged(r"\frac{dV}{dS} = 0", SHARE_OF_POT | {"where": ["y < 1/2", tie]})
    assert found.verdict == "undecided" and "may move with" in found.reason


def test_an_entry_that_makes_a_size_the_best_may_be_meant_throughout(judged):
    keys = {"notation.b": "best(b)", "where": "0 < p < 1/2"}
    assert judged(r"c = \frac{1}{1-p} \left(\frac{1}{1+b} - p\right)", keys).verdict == "undecided"
    assert judged(r"c = 1 + b", keys).verdict == "refuted"


def test_a_mixed_derivative_is_written_as_two(judged):
    with pytest.raises(InputError, match="mixed derivative"):
        judged(r"\frac{\partial^2 xy}{\partial x \partial y} = 1", ALGEBRA)
    says = r"\frac{\partial}{\partial x} \frac{\partial (xy)}{\partial y} = 1"
    assert judged(says, ALGEBRA).verdict == "proved"


@pytest.mark.parametrize("meaning", ["b/(1 + b)", "1/(1 + b)", "1/b"])
def test_a_size_in_a_denominator_is_no_unit(judged, meaning):
    keys = AKQ | {"notation": AKQ["notation"] | {"a": meaning, "G(a)": "a*c"}}
    with pytest.raises(InputError, match="is also an entry"):
        judged(r"G(1/2) = \frac14", keys)


CALLS_A_SHARE = {
    "game": "polar",
    "where": ["y < 1/2", "2*B < S"],
    "notation": {
        "s": "B/P",
        "k(s, P)": "freq(catcher, 'check bet', 'call')",
        "m(t)": "freq(catcher, 'check bet', 'call', B=t*P)",
    },
}


@pytest.mark.parametrize("says", ["k(s, 2P) > k(s, P)", r"\frac{\partial k(s, P)}{\partial P} > 0"])
def test_an_entry_that_is_part_of_a_name_does_not_move_unseen(judged, says):
    assert judged(r"k(s, P) = \frac{1}{1+s}", CALLS_A_SHARE).verdict == "proved"
    with pytest.raises(InputError, match="s may move with P"):
        judged(says, CALLS_A_SHARE)


SLOPES = {"notation": {"W(b)": "ev(ip)", "x": "freq(J, 'check', 'bet', b=best(b))"}}
SLOPES["where"] = "0 < p < 1/4"


@pytest.mark.parametrize(
    ("says", "keys", "verdict"),
    [
        (r"\frac{\partial m(s)}{\partial P} > 0", CALLS_A_SHARE, "undecided"),
        (r"\frac{\partial W'(b^*)}{\partial p} = -1", SLOPES, "undecided"),
        (
            r"\frac{\partial}{\partial p} \left[\frac{1}{2(1+b^*)^2} - p\right] = 0",
            SLOPES,
            "undecided",
        ),
        (r"\frac{\partial^2}{\partial p^2} (V|_{b=b^*}) = 0", SLOPES, "undecided"),
        (r"\frac{\partial \alpha(b^*)}{\partial p} < 0", SLOPES, "proved"),
        (r"\frac{\partial x}{\partial p} < 0", SLOPES, "proved"),
    ],
)
def test_a_partial_derivative_may_hold_what_stands_beside_its_variable(judged, says, keys, verdict):
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize("beside", [r"&& \text{for } b > 1", r"& c &= \frac{1}{1+b}"])
@pytest.mark.parametrize("sign", ["+", "-", r"\cdot"])
def test_a_row_that_adds_a_term_is_not_joined_to_another_column(judged, beside, sign):
    with pytest.raises(InputError, match="this row"):
        judged(rf"V &= \frac12 {beside} \\ &\quad {sign} \frac{{b}}{{2(1+b)}}", AKQ)


@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        (r"b^* = 0 \iff p \ge \frac12", "p > 0", "undecided"),
        (r"b^* = 0, \quad V^* = \frac{1-p}{2}", "p > 1/2", "undecided"),
        (r"\frac{b^*}{2} = \max(0, \frac{1}{\sqrt{8p}} - \frac12)", "p > 0", "undecided"),
        (r"b^* \le 1 \iff p \ge \frac18", "p > 0", "undecided"),
        (r"b^* = \frac{1}{\sqrt{2p}} - 1", "p > 0", "restricted"),
        (r"b^* = 0, \quad V^* = 1", "p > 1/2", "refuted"),
    ],
)
def test_a_size_of_zero_may_mean_no_bet_in_any_statement(judged, says, where, verdict):
    assert judged(says, {"where": where}).verdict == verdict


@pytest.mark.parametrize(
    ("says", "where", "verdict", "words"),
    [
        (r"f \le \frac34", [], "restricted", "may yet hold"),
        ("f = 3(1-p)", [], "refuted", "may yet hold"),
        (r"f < 1 \iff p < \frac23", [], "undecided", "another may have that play"),
        (r"p < \frac23", "f < 1", "undecided", "was not found"),
        (r"f < \frac34 \iff p < \frac12", "p < 2/3", "proved", "reported"),
    ],
)
def test_a_zero_to_one_frequency_may_differ_from_the_reported_one(
    judged, says, where, verdict, words
):
    game = {
        "assume": ["0 < p < 1"],
        "oop": {"range": "uniform(1/3, 2/3)"},
        "ip": {"range": {"uniform(0, 1/3)": "1 - p", "uniform(2/3, 1)": "p"}, "bets": [1]},
    }
    found = judged(says, {"game": game, "notation.f": "freq(all, 'check', 'bet')", "where": where})
    assert found.verdict == verdict and words in found.reason


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\frac{\partial}{\partial b} [(1-c) - cb] = -c", "undecided"),
        (r"\frac{\partial}{\partial b} [(1-c) - cb] = 0", "undecided"),
        (r"\frac{\partial E}{\partial b} = -c", "undecided"),
        (r"\frac{dE}{db} = 0", "proved"),
        (r"\frac{\partial}{\partial b} (V - c) > 0", "proved"),
    ],
)
def test_a_partial_derivative_may_hold_a_name_beside_its_variable(judged, says, verdict):
    keys = AKQ | {"notation": AKQ["notation"] | {"E": "1 - c - c*b"}}
    assert judged(says, keys).verdict == verdict


def test_not_holds_where_a_size_has_no_value(judged):
    keys = {"game": "traps", "iff": "not (best(b) = S)"}
    found = judged(r"t > \frac{1}{2(1+S)^2}", keys)
    assert found.verdict == "proved" and "not (best(b) = S)" in found.read_as
    keys = {"game": "traps", "where": "not (best(b) = S)"}
    assert judged("V^* > y(1-t)", keys).verdict == "restricted"


def test_an_entry_that_gives_a_size_a_value_may_be_meant_throughout(judged):
    keys = AKQ | {"notation": AKQ["notation"] | {"b": "1"}}
    assert judged(r"c = \frac{1}{1+b}", keys).verdict == "undecided"


@pytest.mark.parametrize(
    "says",
    [
        r"f < b,\; c, f < 1",
        "f < b, c, f < 1",
        r"0 < b,\; c, f < 1",
        r"b < 1 \text{ for } 0 < b < 3, c, f < 1",
        r"\lim_{h \to 0} \frac{c(b+h) - c}{h} = -c^2",
    ],
)
def test_a_list_or_a_step_that_reads_in_two_ways_is_refused(judged, says):
    with pytest.raises(InputError, match="reads in two ways"):
        judged(says, AKQ | {"symbols": ["h"]})


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\frac{d}{dP}(B/P) = -B/P^2", "proved"),
        (r"2/B/P = \frac{2}{BP}", "proved"),
        (r"B/P^2 = \frac{B^2}{P^2}", "refuted"),
        (r"(B/P)^2 = \frac{B^2}{P^2}", "proved"),
    ],
)
def test_a_name_with_a_slash_gets_no_brackets_that_the_page_lacks(judged, says, verdict):
    found = judged(says, {"game": "polar", "notation": {"B/P": "B/P"}})
    assert found.verdict == verdict and ("(B/P)**2" in found.read_as) == says.startswith("(")


def test_a_function_before_a_square_bracket_is_no_factor(judged):
    notation = {"c": AKQ["notation"]["c"], "c(b)": AKQ["notation"]["c"]}
    with pytest.raises(InputError, match="round brackets"):
        judged(r"c[1+b] = \frac{1}{2+b}", {"game": "akq", "notation": notation})


@pytest.mark.parametrize(
    ("where", "verdict"), [("0 <= x < 9", "undecided"), ("0 < x < 9", "checked")]
)
def test_a_claim_is_not_checked_without_the_ends_of_its_domain(judged, where, verdict):
    found = judged(r"\int_0^x \frac{1}{1+t} dt < x", THREE | {"where": where})
    assert found.verdict == verdict


LEADS = {
    "game": {"oop": {"range": {"A": 9, "Q": 1}, "bets": [1]}, "ip": {"range": "K", "bets": [1]}},
    "notation": {"a": "freq(A, '', 'bet')", "c": "freq(A, 'check bet', 'call')"},
    "equilibria": "some",
}
BARRELS = {
    "game": "geometric-2",
    "notation": {
        "t": "freq(value, 'check', 'bet')",
        "r": "freq(value, 'check check check', 'bet')",
    },
    "where": "S = 4",
    "equilibria": "some",
}


@pytest.mark.parametrize(
    ("says", "keys", "verdict"),
    [
        ("a = 1, c = 1", LEADS, "undecided"),
        ("a = 1, c = 2", LEADS, "refuted"),
        ("a = 0, c = 1", LEADS, "refuted"),
        ("t = r = 1", BARRELS, "undecided"),
    ],
)
def test_a_strategy_is_not_refuted_for_its_play_off_the_path(judged, says, keys, verdict):
    assert judged(says, keys).verdict == verdict


SHORT = {"stack": "S", "assume": "S > 0", "oop": {"range": "K"}, "ip": {"range": "A, Q", "bets": 1}}


@pytest.mark.parametrize(
    ("says", "right", "keys"),
    [
        ("V = 1/2", r"V = \begin{cases} 3/4 & S \ge 1 \\ 2 & S < 1 \end{cases}", {"game": SHORT}),
        (
            r"c \sim 1/b^2 \text{ as } b \to \infty",
            r"c \sim 1/b + 1/b^2 \text{ as } b \to \infty",
            AKQ,
        ),
        (r"c(1+b) = 2 \iff c = 1/(1+b)", r"c = \frac{2}{1+b}", AKQ),
        ("c = 1/b", r"c = \frac{1}{1+b} \text{ or } c = \frac{b}{1+b}", AKQ),
        (r"c \approx 0.5", r"c \approx 0.3 \le 0.31", AKQ | {"where": "b = 2"}),
    ],
)
def test_a_correction_meets_the_same_doubts_as_a_claim(judged, says, right, keys):
    found = judged(says, keys | {"correction": right})
    assert (found.verdict, found.correction) == ("refuted", "")
    assert "correction is not proved either: " in found.reason


@pytest.mark.parametrize("names", ["yfn", "vsn", "nfy", "abz"])
def test_samples_reach_the_middle_of_a_domain(judged, names):
    y, f, n = names
    where = [f"0 < {y} < 1/2", f"0 < {f} < 1", f"1 < {n} < 4"]
    says = rf"{y} \left(\frac{{1+2{f}}}{{1+{f}}}\right)^{n} \le 1"
    found = judged(says, {"game": "", "symbols": [*names], "where": where, "notation": {}})
    assert "numerically the claim fails" in found.reason


@pytest.mark.parametrize("first", ["x > 0", "x >= 0", "0 <= x <= 1", "x = 1", "x = 1 or x = 2"])
@pytest.mark.parametrize("second", ["n >= 1", "n > x", "n >= x", "n*x >= 1", "n**2 > 2 and n > 0"])
def test_samples_are_found_in_any_domain(judged, first, second):
    keys = {"game": "", "symbols": ["x", "n"], "where": [first, second]}
    assert judged(r"(1+x)^n \ge 1", keys).verdict in ("checked", "proved")


@pytest.mark.parametrize("remark", ["small bets", "deep stacks", "jam", "capped range", "larger"])
def test_a_remark_may_name_a_case(judged, remark):
    assert judged(rf"c > 1/2 \quad \text{{({remark})}}", AKQ).verdict == "undecided"


def test_a_name_that_is_also_a_function_is_not_called_across_a_space(judged):
    notation = {"c": AKQ["notation"]["c"], "c(b)": AKQ["notation"]["c"]}
    with pytest.raises(InputError, match="reads in two ways"):
        judged(r"c\,(1+b) = 1", {"game": "akq", "notation": notation})


def test_an_unknown_command_after_a_slash_is_named(judged):
    with pytest.raises(InputError, match="Leftarrow"):
        judged(r"c < 1/2 \Leftarrow b > 2", AKQ)


@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        (r"\frac{db^*}{dp} \le 0", "0 < p < 1", "undecided"),
        (r"\frac{db^*}{dp} = 0", "1/2 < p < 1", "undecided"),
        (r"\lim_{p \to 1} b^* = 0", [], "undecided"),
        (r"\lim_{p \to 1} (1 + b^*) = 1", [], "undecided"),
        (r"\lim_{p \to 1} b^* = 1", [], "refuted"),
        (r"\partial b^*/\partial p < 0", "0 < p < 1", "restricted"),
    ],
)
def test_a_size_of_zero_is_seen_in_a_derivative_or_limit(judged, says, where, verdict):
    assert judged(says, {"where": where}).verdict == verdict


@pytest.mark.parametrize("remark", ["to two decimal places", "2dp", "truncated", "at most"])
def test_a_remark_that_loosens_an_equation_is_not_dropped(judged, remark):
    with pytest.raises(InputError, match="may change what the formula says"):
        judged(rf"c = 0.33 \quad \text{{({remark})}}", AKQ | {"where": "b = 2"})


def test_samples_reach_the_corners_of_a_domain(judged):
    keys = {"game": "", "symbols": [*"fny"], "where": ["0 < f <= 1", "1 <= n <= 3", "0 < y <= 1/3"]}
    found = judged(r"\left(\frac{1+2f}{1+f}\right)^n y < 1", keys)
    assert "numerically the claim fails" in found.reason


@pytest.mark.parametrize(
    "label",
    [
        *(
            r"\frac{1}{2+b}",
            "1-2f",
            "b/2",
            r"\sqrt2",
            "2c",
            "c^2",
            r"\to 0",
            r"25\,\%",
            r"\mathbf{0}",
        ),
        *(r"\mathclap{1/4}", "(1/4)", r"\color{red} 0", r"\text{1/4 of the time}", r"\ll b"),
    ],
)
def test_a_value_under_a_brace_is_not_passed_over(judged, label):
    with pytest.raises(InputError, match="states something of its own"):
        judged(rf"\underbrace{{c}}_{{{label}}} + f = 1", AKQ)


@pytest.mark.parametrize(
    "label", [r"\text{semi-bluff on street 2}", "calls", r"\alpha", "EV_1", r"P(\text{call})"]
)
def test_words_or_a_name_under_a_brace_are_passed_over(judged, label):
    assert judged(rf"\underbrace{{c}}_{{{label}}} + f = 1", AKQ).verdict == "proved"


def test_plain_brackets_do_not_group_over(judged):
    assert judged(r"f = \left(b \over 1+b\right)", AKQ).verdict == "proved"
    with pytest.raises(InputError, match="reaches past plain brackets"):
        judged(r"f = (b \over 1+b)", AKQ)


@pytest.mark.parametrize(("end", "verdict"), [("1", "proved"), ("1/2", "restricted")])
def test_a_chain_may_end_in_an_interval(judged, end, verdict):
    assert judged(rf"f = \frac{{b}}{{1+b}} \in (0, {end})", AKQ).verdict == verdict


@pytest.mark.parametrize(
    ("says", "keys", "reason"),
    [
        (r"\int_0^{1/2} x \, dp = 1", {"notation.x": "best(b)"}, "is infinite"),
        (r"\int_1^\infty x^{-y} dx = \frac{1}{y-1}", ALGEBRA | {"where": "y > 2"}, "not be judged"),
        (r"\int_0^1 c \, db \approx 0.69", AKQ, "closely enough"),
    ],
)
def test_an_integral_that_is_out_of_reach_says_why(judged, says, keys, reason):
    assert reason in judged(says, keys).reason


GAIN = r"\frac{d}{dx}(xy - x^2)"


@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        (rf"{GAIN} = y - 2x = 0 \quad\text{{if }} y = 2x", [], "undecided"),
        (rf"{GAIN} > 0 \quad\text{{if }} y = 2x", ["x > 0"], "undecided"),
        (rf"y = 2x \implies {GAIN} = 0", [], "undecided"),
        (rf"{GAIN} = 0, y = 2x", [], "undecided"),
        (rf"{GAIN} = 2x", ["y = 2x"], "proved"),
        (rf"{GAIN} = 1 - 2x \text{{ if }} y = 1", [], "proved"),
        (rf"{GAIN} = -1 \text{{ if }} y = 2x", ["x > 0"], "refuted"),
        (r"\frac{dy}{dx} = 2 \text{ if } y = 2x", [], "proved"),
    ],
)
def test_a_printed_condition_may_be_put_in_after_differentiating(judged, says, where, verdict):
    keys = {"game": "", "symbols": ["x", "y"], "where": where}
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"(1-c) - bc > 0 \iff c < \frac{1}{1+b}", "proved"),
        (r"(1-c) - bc \le 0 \implies c \ge \frac{1}{1+b}", "proved"),
        (r"\frac{c}{1-c} > \frac{1}{b} \iff c > \frac{1}{1+b}", "proved"),
        (r"(1-c) - bc > 0 \iff c > \frac{1}{1+b}", "undecided"),
        (r"(1-c) - bc > 0 \iff c < \frac{1}{2+b}", "undecided"),
        (r"(1-c) - bc \le 0 \iff c \le \frac{1}{1+b}", "undecided"),
        (r"(1-c) - bc \le 0 \implies c \le \frac{1}{1+b}", "undecided"),
        (r"(1-c) - bc \le 0 \text{ if } c \le \frac{1}{1+b}", "undecided"),
        (r"(1-c) - 2bc > 0 \iff c < \frac{1}{7+b}", "undecided"),
        (r"(1-c) - 2bc < 0 \implies c > \frac{1}{1+b} - \frac{1}{100}", "undecided"),
        (r"E > 0 \iff c > \frac{1}{1+b}", "undecided"),
        (r"E = (1-c) - bc \le 0 \implies c \ge \frac{1}{1+b}", "proved"),
        (r"E = (1-c) - bc \le 0 \implies c \le \frac{1}{1+b}", "undecided"),
        (r"(1-c) - bc \le 0 \therefore c \le \frac{1}{1+b}", "undecided"),
        (r"(1-c) - bc > 0 \iff c > 1", "undecided"),
        # These suppose play that is no equilibrium.
        (r"E = (1-c) - bc > 0 \implies c < \frac{1}{1+b}", "undecided"),
        (r"c = 0 \implies E = 1", "undecided"),
        (r"E = 1, \quad c = 0", "undecided"),
        (r"\frac{\partial E}{\partial b} = -c", "undecided"),
        (r"\frac{dE}{db} = -c", "undecided"),
        (r"\frac{dE}{db} = 1", "refuted"),
        (r"E = 1 - c", "refuted"),
        (
            r"f = \begin{cases} 1 & c > \frac{1}{1+b} \\ bc & \text{otherwise} \end{cases}",
            "undecided",
        ),
        (r"1 - c = 2bc \implies c = \frac{1}{1+2b}", "refuted"),
        # These compare the play in games with different sizes, which the equilibrium does test.
        (r"c > \frac12 \iff f < \frac12", "proved"),
        (r"c > \frac12 \iff c > f", "proved"),
        (r"c < \frac13 \implies f > \frac12", "proved"),
        (r"c > 0 \implies f \le bc", "proved"),
    ],
)
def test_indifference_does_not_prove_a_wrongly_solved_inequality(judged, says, verdict):
    notation = AKQ["notation"] | {"E": "action_ev(Q, 'check', 'bet')"}
    assert judged(says, AKQ | {"notation": notation}).verdict == verdict


def test_a_family_of_equilibria_tests_an_inference(judged):
    keys = {"game": "kuhn", "notation": FAMILY["notation"]}
    assert judged(r"a \le 1/6 \implies k \le 1/2", keys).verdict == "proved"


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"V'(b) > 0, \quad b < b^*", "undecided"),
        (r"V(b) < V(b^*), \quad b \neq b^*", "undecided"),
        (r"V'(b) > 0, \quad b \in (0, b^*)", "undecided"),
        (r"V'(b) > 0, \quad b < b^* \\ V'(b) \le 0, \quad b > b^*", "undecided"),
        (r"V'(b) > 0 \text{ for } b < b^*", "proved"),
        (r"V'(b) > 9, \quad b < b^*", "refuted"),
    ],
)
def test_a_bound_by_the_best_size_may_be_a_condition(judged, says, verdict):
    keys = {"notation": {"V(b)": "ev(ip)", "b^*": "best(b)"}, "where": "0 < p < 1/2"}
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"1-c = 2c \iff c \approx 0.67", "undecided"),
        (r"1-c = 2bc \iff c = \frac14 = 25\%", "undecided"),
        (r"1-c = 2bc \text{ and } f = bc \iff c = 1/4 \text{ and } f = 1/4", "undecided"),
        (r"1-c = bc \iff c = \frac12 = 50\%", "proved"),
    ],
)
def test_two_wrong_equations_are_not_proved_equivalent_in_any_form(judged, says, verdict):
    assert judged(says, AKQ | {"where": "b = 1"}).verdict == verdict


@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        ("(1-c) - bc = (1+b)c - 1", [], "refuted"),
        ("(1-c) - bc = 0", "c = 0", "refuted"),
        ("(1-c) - bc = 1", "c = 0", "proved"),
        ("(1-c) - bc > 0", "c < 1/(1+b)", "proved"),
    ],
)
def test_a_free_symbol_is_not_hidden_by_an_entry(judged, says, where, verdict):
    keys = AKQ | {"symbols": ["c"], "where": where}
    hidden = judged(says, keys)
    assert hidden.verdict == "undecided"
    assert """notation = { 'c' = "c" }""" in hidden.reason
    assert judged(says, keys | {"notation": {"c": "c"}}).verdict == verdict


@pytest.mark.parametrize(("factor", "verdict"), [(2, "undecided"), (3, "proved")])
@pytest.mark.parametrize(
    "says",
    [
        r"v = Ka \text{ for } a \in [0, 1/3]",
        r"a = v/K \text{ for } v \in [0, 1]",
        r"v = Ka, \qquad 0 \le a \le 1/3",
        r"a > 0 \implies v = Ka + (3 - K)/3",
    ],
)
def test_a_printed_range_of_play_is_not_proved_from_one_of_its_values(
    judged, says, factor, verdict
):
    notation = {"a": "freq(Q, '', 'bet(1)')", "v": "freq(A, '', 'bet(1)')"}
    keys = {"game": "kuhn", "notation": notation, "equilibria": "some"}
    assert judged(says.replace("K", str(factor)), keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"\frac{1}{1+b} - 4p = 0 \implies b = \frac{1}{4p} - 1", "undecided"),
        (r"\frac{b}{(1+b)^2} = 2p \implies b = \frac{1}{\sqrt{2p}} - 1", "undecided"),
        (r"b = \frac{1}{4p} - 1 \implies 1 + b = \frac{1}{4p}", "undecided"),
        (r"\frac{1}{(1+b)^2} = 2p \implies b = \frac{1}{\sqrt{2p}} - 1", "proved"),
        (r"1 + b = 2 \implies p = 1/8", "proved"),
        (r"8p = 1 \implies b = 1", "proved"),
    ],
)
def test_a_wrong_first_order_condition_does_not_only_shrink_the_domain(judged, says, verdict):
    assert judged(says, {"where": ["0 < p < 1/2", "b = best(b)"]}).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"1 - a = ba \implies a = \frac{1}{1+b}", "undecided"),
        (r"1 - a = ba \implies a = \frac{b}{1+b}", "undecided"),
        (r"a = b(1 - a) \implies a = \frac{b}{1+b}", "proved"),
        (r"1 - a = a \implies b = 1", "proved"),
        (r"a = 1/2 \implies 1 - a = 1/2", "proved"),
        (r"g(1) = \frac{b}{1+b} = \frac12", "undecided"),
        (r"g(1) = \frac{b}{1+b} = \frac13", "refuted"),
    ],
)
def test_steps_with_a_name_that_stands_for_a_formula(judged, says, verdict):
    keys = {"game": "akq", "notation": {"a": "b/(1+b)", "g(b)": "b/(1+b)"}}
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"c(2) = \frac{1}{1+b} = \frac13 \approx 33\%", "undecided"),
        (r"c(2) = \frac{1}{1+b} < \frac12", "undecided"),
        (r"c(2) = \frac{1}{1+b} = \frac14 \approx 25\%", "refuted"),
        (r"V'(1) = \frac{1}{2(1+b)^2} = \frac18", "undecided"),
        (r"V'(1) = \frac{1}{2(1+b)^2} = \frac19", "refuted"),
        (r"V(b) \le V(1) = \frac34", "restricted"),
        (r"c(1+b) = 1", "undecided"),
        (r"c(1+b) = \frac{1}{2+b}", "proved"),
        (r"c(1+b) = 2", "refuted"),
    ],
)
def test_an_argument_may_be_meant_for_the_whole_chain_or_as_a_factor(judged, says, verdict):
    notation = AKQ["notation"] | {"c(b)": AKQ["notation"]["c"], "V(b)": "ev(ip)"}
    assert judged(says, AKQ | {"notation": notation}).verdict == verdict


@pytest.mark.parametrize(
    ("says", "where", "verdict"),
    [
        ("v = 2a", "0 <= a <= 1/3", "undecided"),
        ("v = 3a", "0 <= a <= 1/3", "proved"),
        ("k = 2/3", "1/3 >= a >= 0", "undecided"),
        ("k = 2/3", "a > 0", "proved"),
        ("v = 2a", "a <= 1/3", "undecided"),
        (r"v \le 2a, \quad a \le 1/3", [], "undecided"),
        (r"v \equiv 2a", [], "undecided"),
        ("v = 2a", [], "proved"),
        (r"k = 1/2, \quad 0 < v < 1", [], "undecided"),
        (r"v = 2a \text{ for } a = 0 \text{ or } a = 1/3", [], "undecided"),
        (r"k = 1/2 \text{ for } a \ne 0", [], "undecided"),
        (r"k = \begin{cases} 1/3 & a = 0 \\ 1/2 & a > 0 \end{cases}", [], "undecided"),
        (r"v = 2a, \quad 3a \le 1", [], "undecided"),
        (r"v = 3a, \quad 3a \le 1", [], "proved"),
        (r"v = 3a \text{ for } a \le 1/2", [], "undecided"),
        (r"v = 3a \text{ for } a \in [0, 1]", [], "undecided"),
        (r"k = v/2 + 1/3, \quad 0 \le a \le 1/3", [], "undecided"),
        (r"k = v/3 + 1/3, \quad 0 \le a \le 1/3", [], "proved"),
        (r"v = 3a, \quad 0 \le a \le 1/2", [], "undecided"),
        (r"v = 3a \text{ for } k \in [1/4, 2/3]", [], "undecided"),
        (r"v = 3a \text{ for } k \in [1/3, 2/3]", [], "proved"),
    ],
)
def test_a_family_of_equilibria_must_fill_its_range(judged, says, where, verdict):
    notation = {"a": "freq(Q, '', 'bet')", "v": "freq(A, '', 'bet')"}
    notation["k"] = "freq(K, 'check bet', 'call')"
    keys = {"game": "kuhn", "notation": notation, "equilibria": "some", "where": where}
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (r"V = \frac{1+bc}{2} \implies \frac{\partial V}{\partial b} = \frac{c}{2}", "undecided"),
        (r"\frac{dV}{db} = \frac{\partial V}{\partial b} + \frac b2 \frac{dc}{db}", "undecided"),
        (r"\frac{dV}{db} = \frac{c}{2}", "refuted"),
        (r"\frac{\partial V}{\partial b} = \frac{1}{2(1+b)}", "refuted"),
        (r"\frac{\partial c}{\partial b} = c^2", "refuted"),
    ],
)
def test_a_partial_derivative_may_hold_a_name_that_stands_beside_it(judged, says, verdict):
    assert judged(says, AKQ | {"notation": AKQ["notation"] | {"V": "ev(ip)"}}).verdict == verdict


def test_a_partial_derivative_does_not_move_a_frequency_that_is_an_argument(judged):
    keys = AKQ | {"notation": AKQ["notation"] | {"V(b,c)": "ev(ip)"}}
    assert judged(r"V(b,c) = \frac{1+bc}{2}", keys).verdict == "proved"
    with pytest.raises(InputError, match="c may move with b, or be held"):
        judged(r"\frac{\partial V(b,c)}{\partial b} = \frac{c^2}{2}", keys)


WEIGHTED = {
    "game": {
        "assume": ["p > 0", "r > 0", "p + r < 1"],
        "oop": {"range": ["K"]},
        "ip": {"range": {"A": "p", "Q": "r", "J": "1 - p - r"}, "bets": [1]},
    },
    "notation": {"V": "ev(ip)"},
}
ANY_POT = AKQ | {"with": {"pot": "P", "assume": ["P > 0"]}}


@pytest.mark.parametrize(
    ("says", "keys", "verdict"),
    [
        (r"V \to 1 \text{ as } p \to 1", WEIGHTED, "undecided"),
        (r"V \to 0 \text{ as } p \to 0", WEIGHTED, "proved"),
        (r"\lim_{P \to \infty} c = 1 \text{ for } b > P", ANY_POT, "undecided"),
        (r"\lim_{P \to \infty} c = 1 \text{ for } b < P", ANY_POT, "proved"),
    ],
)
def test_a_limit_is_not_judged_where_another_symbol_has_to_move(judged, says, keys, verdict):
    assert judged(says, keys).verdict == verdict


@pytest.mark.parametrize(("factor", "verdict"), [(2, "undecided"), (3, "refuted")])
def test_a_chain_may_start_by_setting_the_size_to_its_best(judged, factor, verdict):
    says = rf"b = \arg\max_b V(b) = \frac{{1}}{{\sqrt{{{factor}p}}}} - 1"
    assert judged(says, SIZED).verdict == verdict


def test_a_doubt_about_a_slope_quotes_it_as_printed(judged):
    notation = AKQ["notation"] | {"E(b)": "action_ev(A, 'check', 'bet')"}
    assert "E'(1) may suppose" in judged("E'(1) = c", AKQ | {"notation": notation}).reason


@pytest.mark.parametrize("equilibria", ["all", "some"])
def test_an_equivalence_whose_play_is_all_on_an_edge_is_not_proved(judged, equilibria):
    keys = {"game": "akq-call-lock", "notation": {"q": "freq(Q, 'check', 'bet')"}}
    keys["equilibria"] = equilibria
    assert judged(r"0 < q < 1 \iff f = 1 + b", keys).verdict == "undecided"
    mixing = judged(r"0 < q < 1 \text{ or } q > 1/2 \iff f < \frac{1}{1+b}", keys)
    assert (mixing.verdict, len(mixing.edges)) == ("proved", 1)


@pytest.mark.parametrize("link", [r", \quad\text{so}\quad", r"\implies"])
@pytest.mark.parametrize("example", ["b = 1", "1 = b"])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [("c/q = b", "q/c = b"), ("bq - c = 0", "bc - q = 0"), ("c(1+b) = b", "c(1+b) = 1")],
)
def test_a_law_before_its_example_is_judged_for_every_size(judged, link, example, wrong, right):
    notation = {"c": "freq(K, 'check bet(b)', 'call')", "q": "freq(Q, 'check', 'bet(b)')"}
    keys = {"game": "akq", "notation": notation}
    laws = (rf"{law} {link} c = q \text{{ for }} {example}" for law in (wrong, right))
    assert [judged(law, keys).verdict for law in laws] == ["undecided", "proved"]


@pytest.mark.parametrize(("top", "verdict"), [("1", "undecided"), ("b", "proved")])
def test_an_example_may_be_picked_through_an_entry(judged, top, verdict):
    keys = {"game": "akq", "notation": {"V": "ev(ip)", "a": "b/(1+b)"}}
    says = rf"V = \frac12 + \frac{{{top}}}{{2(1+b)}} = \frac34 \text{{ for }} a = \frac12"
    assert judged(says, keys).verdict == verdict

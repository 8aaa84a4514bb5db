"""Faults are put into the engine, and the second opinion must catch each."""

import json
from dataclasses import replace
from functools import partial

import pytest
import sympy
from flint import ctx, fmpq
from judging import judge
from sympy import Rational

import halfstreet
from halfstreet.analysis import derive
from halfstreet.audit import calculus, disproofs, evidence, solving, splitting, ties, translation
from halfstreet.audit.truth import Truth
from halfstreet.check.points import points
from halfstreet.notation.formula import Scope, parse_condition
from halfstreet.results.strategy import EV

S, b, p, x, y = sympy.symbols("S b p x y")
BETTING = r"V = \frac{1}{2}(1+\alpha(b))(1-(1+b)p)"
KUHN = {"game": "kuhn", "notation.t": "freq(Q, '', 'bet')"}


@pytest.fixture
def caught(tmp_path):
    def caught(says, keys=()):
        verdict = judge(tmp_path, says, keys)
        return verdict.verdict == "undecided" and "halfstreet has a fault" in verdict.reason

    return caught


def change_regimes(monkeypatch, change):
    solved = solving.solved
    monkeypatch.setattr(splitting, "solved", lambda game: change(solved(game)))


def change_optima(monkeypatch, change):
    best_sizes = derive.best_sizes
    for module in (derive, solving):
        monkeypatch.setattr(module, "best_sizes", lambda game: tuple(change(best_sizes(game))))


def test_a_wrong_regime(caught, monkeypatch):
    tiny = Rational(1, 10**30)
    change_regimes(
        monkeypatch,
        lambda found: [(w, replace(r, ev=EV(r.ev.oop - tiny, r.ev.ip + tiny))) for w, r in found],
    )
    assert caught(r"V = \frac{1 + \alpha(b)}{2} + 10^{-30}", {"game": "akq"})


def test_a_regime_that_is_given_the_whole_domain(caught, monkeypatch):
    change_regimes(monkeypatch, lambda found: [(sympy.true, found[0][1])])
    assert caught(BETTING)


def test_a_regime_that_is_wrong_only_at_a_large_scale(caught, monkeypatch):
    change_regimes(monkeypatch, lambda found: [(sympy.true, found[0][1])])
    assert caught(BETTING, {"where": "p = 1/10^5"})


def test_a_wrong_region_of_a_restricted_claim(caught, monkeypatch):
    monkeypatch.setattr(disproofs, "describe", lambda *_: p <= 1 / (2 + b))
    assert caught(BETTING)


def test_a_proof_that_is_wrong_only_on_the_edge_of_the_domain(caught, monkeypatch):
    monkeypatch.setattr(Truth, "failures", lambda *_: [])
    assert caught(r"V > \frac{1}{2}", {"game": "akq", "where": "b > 0"}) is False
    assert caught(r"V > \frac{3}{4}", {"game": "akq", "where": "b >= 1"})


@pytest.mark.parametrize("says", ["t > 0", r"t < \frac{1}{3}"])
def test_a_proof_that_misses_an_equilibrium(caught, monkeypatch, says):
    monkeypatch.setattr(Truth, "failures", lambda *_: [])
    assert caught(says, KUHN)


def test_a_proof_for_an_equilibrium_that_does_not_exist(caught, monkeypatch):
    monkeypatch.setattr(Truth, "failures", lambda *_: [])
    assert caught(r"t = \frac{1}{2}", KUHN | {"equilibria": "some"})


def test_a_guard_that_is_dropped(caught, monkeypatch):
    monkeypatch.setattr(translation, "_power", lambda base, n: [(translation.TRUE, base**n)])
    assert caught(r"\frac{x}{x} = 1", {"game": "", "symbols": ["x"]})


def test_a_wrong_counterexample(caught, monkeypatch):
    monkeypatch.setattr(translation.Translation, "holds", lambda _, test: translation.FALSE)
    assert caught("x + 1 = 1 + x", {"game": "", "symbols": ["x"]})


def off_by_a_thousandth(optima):
    return (replace(o, sizes={b: o.sizes[b] and o.sizes[b] * Rational(1001, 1000)}) for o in optima)


def test_a_wrong_best_size_in_a_claim(caught, monkeypatch):
    change_optima(monkeypatch, off_by_a_thousandth)
    assert caught(r"b^* = 1.001 \left(\frac{1}{\sqrt{2p}} - 1\right)", {"where": "0 < p < 1/2"})


@pytest.mark.parametrize(
    ("game", "change"),
    [
        ("akqj", off_by_a_thousandth),
        ("akqj-full", lambda optima: [replace(optima[-1], where=sympy.true)]),  # always all in
        ("akqj", lambda optima: [replace(optima[-1], where=sympy.true)]),  # never used
        ("akqj-full", lambda optima: optima[:1]),  # a region is missing
        ("akqj-full", lambda optima: [replace(o, ev=EV(o.ev.ip, o.ev.oop)) for o in optima]),
    ],
)
def test_a_wrong_best_size_makes_a_derivation_incomplete(monkeypatch, game, change):
    change_optima(monkeypatch, change)
    derivation = halfstreet.derive(game)
    assert not derivation.complete and not derivation.optimum
    assert "halfstreet has a fault" in derivation.shortfall


def test_a_wrong_ev_makes_a_derivation_without_sizes_incomplete(monkeypatch):
    regimes_of = derive.regimes_of

    def swapped(game):
        return tuple(replace(r, ev=EV(r.ev.ip, r.ev.oop)) for r in regimes_of(game))

    monkeypatch.setattr(derive, "regimes_of", swapped)
    derivation = halfstreet.derive("akq-call-lock")
    assert not derivation.regimes and "halfstreet has a fault" in derivation.shortfall


def test_points_lie_inside_on_the_edges_and_at_every_scale():
    read = partial(parse_condition, scope=Scope({"x": x, "y": y}))
    conditions = read("x > 0"), read("3/88 <= y"), read("y*(1 + x) <= 7")
    with ctx.workprec(400):
        found = [(point[x], point[y]) for point in points((x, y), conditions, (), 60)]
    assert all(u > 0 and fmpq(3, 88) <= v <= 7 / (1 + u) for u, v in found)
    assert any(v == fmpq(3, 88) for _, v in found) and any(v * (1 + u) == 7 for u, v in found)
    assert min(u for u, _ in found) <= fmpq(1, 10**6) and max(u for u, _ in found) > 100


CALLER, BETTOR = {"range": ["K"], "raises": [3]}, {"range": {"A": 1, "Q": 3}, "bets": [1]}
TRAPPER = {"range": {"A": 1, "Q": 3}, "raises": ["by 1/2"]}
RULES = {
    "blinds": {"blinds": {"ip": "1/2", "oop": 1}},
    "never": {"oop": CALLER | {"never": ["fold"]}},
    "by": {"oop": TRAPPER},
    "min_raise": {"oop": TRAPPER | {"raises": ["3/2"]}, "min_raise": True},
    "runout": {"runout": [{"cards": ["x"]}, {"cards": ["y"], "ranking": ["Q", "K", "A"]}]},
    "deck": {"deck": {"A": 2}},
    "blocker": {"blocker": [{"oop": "K", "ip": "A", "factor": "1/2"}]},
    "equity": {"equity": [{"oop": "K", "ip": "Q", "share": "9/10"}]},
    "upset": {"upset": "1/10"},
    "intervals": {"oop": {"range": "uniform(0, 3/4)"}, "ip": {"range": "uniform", "bets": [1]}},
}


@pytest.mark.parametrize("key", RULES)
def test_a_wrong_regime_in_a_game_with_each_rule(caught, monkeypatch, tmp_path, key):
    """The engine is given an EV that is a little too large, and proves that."""
    rules = {"pot": "P", "assume": ["1 < P < 2"], "oop": CALLER, "ip": BETTOR} | RULES[key]
    (path := tmp_path / "rules.toml").write_text(
        "".join(f"{k} = {_toml(v)}\n" for k, v in rules.items())
    )
    total = halfstreet.load(path).total
    keys = {"game": str(path), "notation": {"U": "ev(ip) + ev(oop)"}}
    change_regimes(
        monkeypatch,
        lambda found: [
            (w, replace(r, ev=EV(r.ev.oop, r.ev.ip + Rational(1, 1000)))) for w, r in found
        ],
    )
    assert caught(f"U = {sympy.latex(total)} + 0.001", keys)


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def test_a_wrong_derivative_refutes_nothing(caught, monkeypatch):
    monkeypatch.setattr(calculus, "derivative", lambda pieces, _: pieces)
    assert caught(r"\frac{d}{db} b^3 = 3b^2", {"where": "b > 5"})


FLAT = {"game": "clairvoyance", "notation.c": "freq(catcher, 'check bet', 'call')"}
FREE_BET = {
    "game": {
        "stack": 2,
        "assume": ["1/2 < p < 1", "b >= 1"],
        "choose": ["b"],
        "oop": {"range": {"A": "p", "Q": "1 - p"}},
        "ip": {"range": ["A", "J"], "bets": ["b"]},
    },
    "notation.a": "freq(A, 'check', 'check')",
}


@pytest.mark.parametrize(
    ("says", "keys"),
    [
        ("x > 1", FLAT | {"where": ["x = best(x)", "n = 2"]}),
        (r"x \le 1 \implies n \le 1", FLAT | {"where": ["x = best(x)", "y > 9/10"]}),
        ("x < 1", FLAT | {"where": ["x = best(x)", "n = 2", "y = 9/10"]}),
        ("a = 1", FREE_BET | {"where": "b = best(b)"}),
    ],
)
def test_a_tie_between_sizes_that_is_overlooked(caught, monkeypatch, says, keys):
    for module in (ties, evidence):
        monkeypatch.setattr(module, "rivals", lambda *_: ())
    assert caught(says, keys)

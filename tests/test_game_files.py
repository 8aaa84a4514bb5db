"""Games from files and from Python."""

import contextlib
import pickle
import subprocess
import sys
import time
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from readers import SEEDED, mangled
from sympy import Rational, Symbol

from halfstreet import library
from halfstreet.errors import InputError
from halfstreet.rules.files import load
from halfstreet.rules.game import Game
from halfstreet.rules.lookup import find_action, find_decision, find_hand, read_values
from halfstreet.rules.parts import Lock, Seat

AKQJT = """title = "Two-size half-street AKQJT"
description = '''Text may hold
[what] = looks like a key'''
stack = "S"
assume = ["S > 0", "0 < p < 1"]
choose = ["b"]

[oop]
range = { K = "p", J = "1 - p" }
raises = ["all-in"]

[ip]
range = { A = "1/4", Q = "1/4", T = "1/2" }
bets = ["all-in", "b"]
"""
S, b, f, p = sympy.symbols("S b f p")


def game(oop=(), ip=(), **rules):
    ip = {"range": ["A", "Q"], "bets": [1]} | dict(ip)
    return Game(oop={"range": ["K"]} | dict(oop), ip=ip, **rules)


def amounts(built, line):
    return [action.amount for action in built.tree.decisions[line].actions if action.size]


@pytest.fixture
def typed(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "game.toml").write_bytes(text.encode(encoding))
        return load(tmp_path / "game.toml")

    return save


@pytest.mark.parametrize("name", library.games())
def test_bundled_games_rebuild_hash_and_pickle(name):
    loaded = load(name)
    assert len({loaded, Game(**loaded.rules), pickle.loads(pickle.dumps(loaded))}) == 1
    assert loaded.credit
    assert not loaded.warnings


def test_a_changed_game_does_not_keep_stale_rules():
    assert load("akq").substitute({b: Rational(1)}).rules == {}


def test_sympy_symbols_are_mapped_by_name_and_keep_their_sign():
    stack, share = sympy.symbols("S p", positive=True)
    built = Game(
        title="Two-size half-street AKQJT",
        stack=stack,
        assume=[stack > 0, share < 1],
        choose=[b],
        oop={"range": {"K": share, "J": 1 - share}, "raises": ["all-in"]},
        ip={
            "range": {"A": 0.25, "Q": Fraction(1, 4), "T": sympy.Float(0.5)},
            "bets": ["all-in", b],
        },
    )
    assert built.assume == (S > 0, p > 0, p < 1)
    assert built.changed(assume=()) == load("akqjt").changed(assume=())
    assert Game(**built.rules) == built


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("title", "\ufefftitle"),
        ("\n", "\r\n"),
        ('"all-in"', '"All-In"'),
        ('"all-in"', '"allin"'),
        ('["all-in"]', '"ALL IN"'),
        ('["b"]', '"b"'),
        ("1 - p", "1 − p"),
        ('K = "p", J = "1 - p"', 'j = "2 - 2p", k = "2p^1"'),
        ('T = "1/2"', "10 = 0.5"),
        ('A = "1/4", Q = "1/4", T = "1/2"', 'A = "25 %", Q = 0.25, T = "2**-1"'),
    ],
)
def test_files_as_people_type_them(typed, old, new):
    assert old in AKQJT
    assert typed(AKQJT.replace(old, new)) == load("akqjt")


def test_utf16(typed):
    assert typed(AKQJT, "utf-16") == load("akqjt")


def test_greek_letters_are_their_names():
    def built(name, condition):
        return game(assume=[condition], ip={"range": {"A": name, "Q": 1}})

    assert built("λ", "0 ≤ λ") == built("lambda", "0 <= lambda")


def test_weights_are_exact_and_normalised():
    thirds = game(ip={"range": dict.fromkeys("AQJ", 0.333333)})
    assert {hand.weight for hand in thirds.ip.hands} == {Rational(1, 3)}
    assert game(ip={"range": {"Q": 0.55, "A": 0.45}}).ip.hands[0].weight == Rational(9, 20)


def test_ranking_with_ties_and_one_deck():
    built = game(
        ranking=["Nuts", ["top pair", "two pair"], "air"],
        deal="One Deck",
        oop={"range": "top pair"},
        ip={"range": ["air", "two pair", "nuts"]},
    )
    assert [hand.name for hand in built.ip.hands] == ["Nuts", "two pair", "air"]
    assert built.oop.hands[0].strength == built.ip.hands[1].strength
    assert built.oop.hands[0].cards == {"top pair"}


def test_integer_decks_rank_high_first():
    built = game(oop={"range": "9..11"}, ip={"range": [10, 2]})
    assert [hand.name for hand in built.oop.hands] == ["11", "10", "9"]
    assert built.oop.hands[1].strength == built.ip.hands[0].strength


def test_a_numeric_game_needs_no_prover():
    script = (
        "import sys; from halfstreet.rules.game import Game\n"
        "seat = {'range': '1..1000', 'bets': ['1/2', 'all-in'], 'raises': ['3x']}\n"
        "Game(stack=10, deal='one-deck', oop=seat, ip=seat).domain\n"
        "print('z3' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_real_spot_with_a_lock_on_a_class():
    lock = {"line": "check", "action": "bet", "frequency": 1, "hand": "qq"}
    built = game(board="2c2d2h3c3d", oop={"range": "KK"}, ip={"range": "AA, QQ"}, lock=[lock])
    assert (len(built.ip.hands), built.locks[0].hand) == (12, "QQ")


def test_uniform():
    assert game(oop={"range": "uniform"}, ip={"range": "Uniform"}).ip.uniform


@pytest.mark.parametrize(
    ("size", "text", "amount"),
    [
        ("75 %", "75%", 3),
        ("50% pot", "50%", 2),
        ("Pot", "pot", 4),
        ("1/2 pot", "1/2*pot", 2),
        ("f pot", "f*pot", 4 * f),
        ("2 f", "2f", 2 * f),
        (0.45, "0.45", Rational(9, 20)),
        ("Geometric", "geometric", 10),
    ],
)
def test_sizes(size, text, amount):
    built = game(pot=4, stack=10, assume=["f > 0"], ip={"bets": size})
    action = built.tree.decisions["check"].actions[1]
    assert (action.name, action.amount) == (f"bet({text})", amount)


def test_a_size_may_end_in_the_symbol_x():
    built = game(assume=["x > 0"], ip={"bets": ["1/x", "2*x"]}, oop={"raises": "2×"})
    x = built.symbols["x"]
    assert (amounts(built, "check"), amounts(built, "check bet(1/x)")) == ([1 / x, 2 * x], [2 / x])


def test_raises():
    built = game(pot=5, ip={"bets": [3]}, oop={"raises": ["50%", "2.5 X"]})
    assert amounts(built, "check bet(3)") == [Rational(17, 2), Rational(15, 2)]


def test_a_short_all_in_raise_exists():
    built = game(pot=180, stack=500, ip={"bets": [270]}, oop={"raises": ["all-in"]})
    assert amounts(built, "check bet(270)") == [500]


def test_sizes_by_street():
    built = game(streets=2, ip={"bets": [[1], [2, 3]]})
    assert (amounts(built, "check"), amounts(built, "check check check")) == ([1], [2, 3])


def test_warnings():
    assert '"33%"' in game(stack=10, ip={"bets": [33]}).warnings[0]
    assert not game(pot=100, ip={"bets": [33]}).warnings
    assert game(assume=["q > 0"]).warnings == ("q is declared, but no rule uses it.",)
    assert "weight 0" in game(ip={"range": {"A": 1, "Q": 0}}).warnings[0]


def test_locks_take_the_trees_spelling():
    lock = {"line": " Check  BET (75 %)", "action": "Call", "frequency": "25%", "hand": "k"}
    built = game(ip={"bets": ["75%"]}, lock=[lock])
    assert built.locks == (Lock("check bet(75%)", "call", Rational(1, 4), "K"),)


def test_lookups():
    built = game(assume=["B > 0", "b > 0"], ip={"range": ["A", "T"], "bets": ["b", "B", "1/2"]})
    decision = find_decision(built, "check")
    names = [find_action(decision, action).name for action in ("bet(B)", "Bet(b)", "bet(0.5)")]
    assert names == ["bet(B)", "bet(b)", "bet(1/2)"]
    assert find_hand(built, Seat.IP, "10").name == "T"
    with pytest.raises(InputError, match=r"Choose from check, bet\(b\)"):
        find_action(decision, "bet")


def test_values():
    values = read_values(load("akqjt"), {"S": "sqrt(2)", p: 0.2})
    assert values == {S: sympy.sqrt(2), p: Rational(1, 5)}
    with pytest.raises(InputError, match=r'(?s)Did you mean "S".*p: a comma'):
        read_values(load("akqjt"), {"s": 1, "p": "0,2"})


def lock(**keys):
    return {"lock": [{"line": "check", "action": "check", "frequency": 1} | keys]}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"stak": 1}, 'stak: unknown key. Did you mean "stack"'),
        ({"pot": "P"}, 'pot: "P" is not declared. Add it to `choose` or `assume`'),
        ({"pot": 0}, "pot must be positive"),
        ({"pot": True}, "text or a number"),
        ({"pot": float("nan")}, "not declared"),
        ({"pot": sympy.E, "assume": ["E > 0"]}, "only symbols"),
        ({"pot": Symbol("a+b", positive=True)}, "cannot name a symbol"),
        ({"pot": 10**5000}, "digits at most"),
        ({"stack": "S", "assume": ["S >= 0"]}, 'Add "S > 0" to `assume`'),
        ({"stack": "1/S", "assume": ["S >= 0"]}, 'Add "S != 0"'),
        ({"assume": ["p > 1", "p^2 < 1"]}, "cannot all hold"),
        ({"assume": ["2 < 1"]}, "never hold"),
        ({"assume": ["p = 1"]}, "equality"),
        ({"assume": ["p - p < 1"]}, "says nothing of p"),
        ({"assume": ["p"]}, "a condition is needed"),
        ({"assume": ["p > 0"], "ip": {"range": {"A": "p", "Q": "1-p"}}}, 'Add "1 - p >= 0"'),
        ({"assume": ["p >= 0"], "ip": {"range": {"A": "p"}}}, "total weight"),
        ({"deal": "one-deck", "ip": {"range": "K"}}, "possible to deal"),
        (
            {"deal": "one-deck", "assume": ["p >= 0"], "ip": {"range": {"K": 1, "A": "p"}}},
            "possible to deal",
        ),
        ({"choose": ["b"]}, "no bet or raise uses b"),
        ({"choose": ["b"], "ip": {"bets": "b"}, "oop": {"bets": "b"}}, "both players"),
        ({"choose": ["b"], "ip": {"bets": "b"}, "pot": "b"}, "only bets and raises"),
        ({"choose": ["b"], "ip": {"raises": "b"}}, "never on offer"),
        ({"choose": ["b"], "ip": {"bets": "b"}, "assume": ["b < 0"]}, "cannot all hold"),
        ({"choose": ["b", "c"], "stack": 1, "ip": {"bets": ["b + c", "1/b + c"]}}, "legal only if"),
        ({"choose": ["x"], "ip": {"bets": "2x"}}, "ambiguous"),
        ({"assume": ["f > 0"], "ip": {"bets": "1 + f pot"}}, "needs brackets"),
        ({"ip": {"bets": "2x"}}, "multiple of a bet"),
        ({"ip": {"bets": "al-in"}}, 'Did you mean "all-in"'),
        ({"ip": {"bets": "all-in"}}, "ip.bets: .* needs a stack"),
        ({"ip": {"bets": [0, 5]}}, "decimal comma"),
        ({"ip": {"bets": "0,5"}}, "comma"),
        ({"ip": {"bets": [[1], [1]]}}, "`streets` is 1"),
        ({"ip": {"range": ["A", "a"]}}, "listed twice"),
        ({"ip": {"range": ["nuts"]}}, "`ranking`"),
        ({"ip": {"range": "uniform"}}, "must be too"),
        ({"ip": {"range": []}}, "needs hands"),
        ({"ranking": ["nuts", "K"], "ip": {"range": ["nutz"]}}, 'Did you mean "nuts"'),
        ({"board": "AsAs2c3c4c"}, "board: As is on the board"),
        (lock(line="bet(1)"), r'lock\[1\].line: .*"check", "check bet\(1\)"'),
        (lock(line="check check"), "no decision follows"),
        (lock(action="call"), r"Choose from check, bet\(1\)"),
        (lock(hand="K"), "Choose from A, Q"),
        (lock(frequency=25), "from 0 to 1"),
        (lock(frequency="f") | {"assume": ["f > 0"]}, 'Add "f <= 1"'),
    ],
)
def test_refusal(rules, message):
    with pytest.raises(InputError, match=message):
        game(**rules)


WIDE = {"bets": ["10%", "20%", "30%", "40%"], "raises": ["50%", "60%", "70%"]}


@pytest.mark.parametrize(
    "rules",
    [
        {"ip": {"range": "1..1000000000"}},
        {"ip": {"range": range(10**9)}},
        {"pot": "9^9^9^9"},
        {"streets": 10**9},
    ],
)
@pytest.mark.usefixtures("timed")
def test_limits_are_quick(rules):
    start = time.process_time()
    with pytest.raises(InputError, match=r"at most|from 1 to"):
        game(**rules)
    assert time.process_time() - start < 1


def test_trees_are_limited(monkeypatch):
    monkeypatch.setattr("halfstreet.rules.betting.MAX_DECISIONS", 300)
    monkeypatch.setattr("halfstreet.rules.comparing.MAX_COMPARISONS", 5)
    with pytest.raises(InputError, match="more than 300 decisions"):
        game(WIDE, WIDE, streets=10, max_raises=10)
    with pytest.raises(InputError, match="more than 5 symbolic amounts"):
        game(WIDE, WIDE, stack="S", assume=["S > 0"])


def test_all_problems_are_reported_with_their_lines(typed):
    text = AKQJT.replace("stack =", "potz = 1\nstack =").replace('"all-in", "b"', '"b",\n"b2"')
    with pytest.raises(InputError) as caught:
        typed(text.replace('J = "1 - p"', 'J = "1,5"') + "[[lock]]\n[[lock]]\nlin = ''")
    places = [problem.place.split("game.toml:")[1] for problem in caught.value.problems]
    assert places == [
        *("4: potz", "10: oop.range", "15: ip.bets"),
        *("17: lock[1]", "18: lock[2]", "19: lock[2].lin"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pot = 1,5", "game.toml:1: .*decimal comma"),
        ("\npot = 1/2", "game.toml:2: .*in quotes"),
        ("pot = “P”", "straight quotes"),
        ("pot = " + "[" * 5000, "nested too deeply"),
        ("pot = " + "9" * 5000, "too many digits"),
        ("#" * 3_000_000, "bytes at most"),
        ("", "OOP has no range"),
    ],
    ids=range(7),
)
def test_bad_files(typed, text, message):
    with pytest.raises(InputError, match=message):
        typed(text)


def test_missing_and_undecodable_files(typed):
    with pytest.raises(InputError, match='Did you mean "kuhn"'):
        load("khun")
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        typed('title = "é"', "latin-1")


@SEEDED
@given(text=mangled(AKQJT[AKQJT.index("stack =") :]))
def test_mangled_files_never_crash(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "mangled.toml"
    path.write_text(text, encoding="utf-8")
    with contextlib.suppress(InputError):
        assert load(path).tree.decisions


def test_a_symbol_needs_no_space_before_the_sign_of_a_multiple():
    tight, spaced = (game(assume=["z > 2"], oop={"raises": size}) for size in ("z×", "z ×"))
    assert tight.oop.raises == spaced.oop.raises != game().oop.raises

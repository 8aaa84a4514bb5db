import json

import pytest
import sympy

from halfstreet import Game, derive, load, verify
from halfstreet.cli import main
from halfstreet.publish.document import Paragraph, Table, shown
from halfstreet.publish.steps.derivation import steps

AT = ["--at", "b=1", "f=3/5"]


def run(capsys, *words):
    status = main([*words, "--quiet"])
    out, err = capsys.readouterr()
    return status, out, err


def test_locks_as_json(capsys):
    status, out, _ = run(capsys, "locks", "akq-bet-lock", *AT, "--shift", "30%", "--json")
    record = json.loads(out)
    assert status == 0
    assert record["cost"] == {"player": "ip", "ev_lost": "1/20", "baseline_lost": "3/20"}
    bet = next(each for each in record["sharpness"] if each["action"] == "bet(b)")
    assert (bet["frequency"], bet["down"]["ev_lost"], bet["up"]) == ("3/4", "1/10", None)


def test_locks_for_a_reader_with_a_figure(capsys, tmp_path):
    figure = tmp_path / "lock.svg"
    status, out, _ = run(capsys, "locks", "kuhn", "--shift", "0.7", "--figure", str(figure))
    assert status == 0
    assert "impossible" in out
    assert b"<svg" in figure.read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["akq-bet-lock", "--at", "b=1"], "--at f="),
        (["kuhn", "--shift", "5"], "such as 0.05"),
        (["kuhn", "--figure", "lock.jpg"], ".svg"),
        (["von-neumann"], "named hands"),
    ],
)
def test_bad_input(capsys, words, message):
    status, out, err = run(capsys, "locks", *words)
    assert (status, out) == (2, "")
    assert message in err


def test_derive_gives_the_ev_lost(capsys):
    cost = json.loads(run(capsys, "derive", "akq-call-lock", "--json")[1])["cost"]
    assert sympy.sympify(cost["ev_lost"]).subs({"b": 1, "f": "1/4"}) == sympy.Rational(1, 8)
    out = run(capsys, "derive", "akq-call-lock")[1]
    assert (out.count("EV lost ="), out.count("Proved.")) == (2, 2)


def test_a_chapter_ranks_the_actions_and_says_when_a_lock_is_dodged():
    lock = {"line": "check bet(1)", "action": "call", "frequency": "f", "hand": "A"}
    game = Game(**load("kuhn").rules | {"assume": ["0 <= f <= 1"], "lock": [lock]})
    blocks = shown(steps(derive(game)))
    assert any(isinstance(b, Table) and "More often" in b.header for b in blocks)
    assert any(isinstance(b, Paragraph) and "lock is met by never" in str(b.spans) for b in blocks)


def test_the_reference_values_are_proved():
    assert {verdict.verdict for verdict in verify("locking")} == {"proved"}
